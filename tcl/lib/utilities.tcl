# Small tools for library procedures and recipes.

egret::command dataFile {The full name of a file that comes with Egret, in the source tree or the installation.
    Example: source [egret::dataFile scripts/recipes/mono.tcl]} {
    {path text "its name in the source tree"}
} {} {
    variable library
    set file [file join [file dirname [file dirname $library]] $path]
    if {![file exists $file]} {fail IO "$path does not come with Egret: there is no $file"}
    return $file
}

egret::command local {Make an object with a fresh name, and return the name. It is destroyed when the calling procedure
    ends, even by an error or Ctrl-C, unless it has been renamed.
    Example: set fs [egret::local FeatureSet]} {
    {words... value "a type, then what it takes after the object's name"}
} {} {
    variable localN
    set rest [lassign $words type]
    describeType $type
    while {[namespace which ::[set name $type#[incr localN]]] ne ""} {}
    # In this order, Ctrl-C cannot come between an object and its end.
    uplevel 1 [list ::egret::DestroyOnReturn $name]
    uplevel 1 [list ::$type $name {*}$rest]
    return $name
}

egret::command note {Print a line of diagnostics on standard error, clear of the progress bar.} {
    {message value "the line"}
} {} {
    puts stderr $message
}

namespace eval ::egret {
    # The clean-ups of the protect commands now running, and the local objects that an interrupt has left for them.
    variable cleanups {} orphans {}
}

egret::command protect {Run a script and then a clean-up, as try and finally do, but also after Ctrl-C at the prompt. Then
    the clean-up sees the caller's variables as they were at the start.
    Example: egret::protect {$mllr update; $dec decode $corpus} {$mllr undo}} {
    {body    value "the script, whose result is returned"}
    {cleanup value "what puts things back"}
} {} {
    variable cleanups
    set names [lmap name [uplevel 1 {info locals}] {
        if {$name eq "args" || [uplevel 1 [list array exists $name]] || ![uplevel 1 [list info exists $name]]} continue
        set name
    }]
    set values [lmap name $names {uplevel 1 [list set $name]}]
    lappend cleanups [list apply [list [lmap name $names {list $name}] $cleanup [uplevel 1 {namespace current}]] {*}$values]
    try {
        uplevel 1 $body
    } finally {
        try {uplevel 1 $cleanup} finally {set cleanups [lrange $cleanups 0 end-1]}
    }
}

proc ::egret::FinishInterrupted {} {
    variable cleanups
    variable orphans
    # One can fail if it was itself interrupted; the outer ones must still run.
    foreach cleanup [lreverse $cleanups] {catch $cleanup}
    foreach object $orphans {catch {$object destroy}}
    lassign {} cleanups orphans
}

egret::command spread {Up to so many elements of a list, evenly spread.
    Example: Corpus few -from corpus -ids [egret::spread [corpus ids] 100]} {
    {list  words           "what to choose from"}
    {count {integer 0 1e9} "how many"}
} {} {
    set length [llength $list]
    lmap element $list {if {[incr i] * $count / $length == ($i - 1) * $count / $length} continue; set element}
}
