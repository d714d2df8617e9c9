# The project's own rules: the order of the folders, and a doc for everything that is declared.
source [file dirname [info script]]/lib/tap.tcl
set root [file dirname [file dirname [file normalize [info script]]]]

# A folder may include its own headers, and those of the rows above it.
set rows {
    {core/base}
    {core/simd}
    {core/linalg core/audio core/lm core/eval}
    {core/lex core/corpus core/channel core/feat}
    {core/am}
    {core/graph core/adapt core/import}
    {core/search}
    {core/pass}
    {tcl/runtime}
    {tcl/bind}
    {shell}
}
set libraryUsers {tcl.h {tcl/* shell} sndfile.h core/audio readline/* shell}

proc level {folder} {
    lsearch -regexp $::rows "(^| )${folder}( |$)"
}

proc mayInclude {folder bracket header} {
    if {$bracket eq "\""} {
        set other [file dirname $header]
        return [expr {$other eq $folder || [level $other] >= 0 && [level $other] < [level $folder]}]
    }
    dict for {pattern users} $::libraryUsers {
        if {[string match $pattern $header]} {return [expr {1 in [lmap user $users {string match $user $folder}]}]}
    }
    return 1
}

is "the rule refuses an include from below, or from the same row" \
    [list [mayInclude core/base \" core/am/a.h] [mayInclude core/lm \" core/eval/a.h] \
        [mayInclude core/am < tcl.h]] {0 0 0}

set includes {}
foreach file [lsort [glob -directory $root -tails {{core/*,tcl/*,shell}/*.[ch]}]] {
    foreach {- bracket header} [regexp -all -inline -line {^#\s*include\s*(["<])([^">]+)} [readFile $root/$file]] {
        dict lappend includes [file dirname $file] $file $bracket $header
    }
}
dict for {folder found} $includes {
    holds "$folder has a row" {[level $folder] >= 0}
    is "$folder keeps the order" [lmap {file bracket header} $found {
        if {[mayInclude $folder $bracket $header]} continue
        list $file $header
    }] {}
}

# What is wrong in a declaration and in those inside it.
proc faults {name declaration} {
    set found {}
    if {[string trim [dict get $declaration doc]] eq ""} {lappend found "$name has no doc"}
    set types {}
    if {[dict exists $declaration type]} {lappend types [dict get $declaration type]}
    if {[dict exists $declaration itemType]} {lappend types {*}[dict get $declaration itemType]}
    if {[dict exists $declaration kind]} {
        dict with declaration {}
        if {$kind in {object objects}} {set types $choices}
        if {$kind in {object objects choice} && ![llength $choices]} {lappend found "$name has no choices"}
        if {$kind ni {integer real boolean choice time text file script words object objects value}} {
            lappend found "$name has the kind $kind"
        }
    }
    foreach type $types {
        if {$type ni [types]} {lappend found "$name names the type $type"}
    }
    if {[dict exists $declaration create doc]} {lappend found {*}[faults "$name create" [dict get $declaration create]]}
    foreach key {methods settings parts args options returns} {
        if {![dict exists $declaration $key]} continue
        dict for {inner value} [dict get $declaration $key] {lappend found {*}[faults "$name $inner" $value]}
    }
    return $found
}

is "a missing doc is found" [faults f [egret::Declare Doc. {{a text ""}} {}]] {{f a has no doc}}
foreach type [types] {
    is "$type is documented" [faults $type [dict replace [egret::describeType $type] methods [egret::Methods $type]]] {}
    foreach method [dict keys [egret::Methods $type]] {help $type $method}
    like "and has help" [help $type] "$type: *"
}
dict for {name declaration} [egret::Commands] {
    is "$name is documented" [faults $name $declaration] {}
}
foreach name [egret::SubcommandNames] {
    is "egret $name is documented" [faults $name [egret::DescribeSubcommand $name]] {}
}

is "the reference can be generated" [runEgret $root/scripts/reference.tcl manual] {status 0 out {} err {}}
like "from the declarations" [readFile manual/FMatrix.md] "# FMatrix\n*### get\n*`rowX`*"
done
