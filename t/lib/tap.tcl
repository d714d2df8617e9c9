# Assertions that print TAP. A test file sources this, runs in an empty folder, and ends with `done`.

namespace eval tap {
    variable count 0
    variable failed 0
}

proc ok {name passed {detail ""}} {
    incr tap::count
    puts "[expr {$passed ? "ok" : "not ok"}] $tap::count - [string map {# \\# \n " "} $name]"
    if {!$passed} {
        incr tap::failed
        puts stderr "# failed: $name\n# [string map {\n "\n# "} $detail]"
    }
}

proc is {name got expected} {
    ok $name [expr {$got eq $expected}] "got:      $got\nexpected: $expected"
}

proc like {name got pattern} {
    ok $name [string match $pattern $got] "got:     $got\npattern: $pattern"
}

# The condition is an expression in the caller's scope.
proc holds {name condition} {
    ok $name [uplevel 1 [list expr $condition]] "false: [uplevel 1 [list subst $condition]]"
}

# Numbers, or lists of them nested up to twice, that differ by at most the tolerance.
proc near {name got expected {tolerance 1e-4}} {
    set a [join [join $got]]
    set b [join [join $expected]]
    set passed [expr {[llength $a] == [llength $b]}]
    foreach x $a y $b {
        if {!$passed || !(abs($x - $y) <= $tolerance)} {set passed 0}
    }
    ok $name $passed "got:      [string range $got 0 400]\nexpected: [string range $expected 0 400]"
}

# The script must fail with -errorcode {EGRET code} and a message that matches the pattern.
proc fails {name script code pattern} {
    if {![catch {uplevel 1 $script} message options]} {
        ok $name 0 "no error; result: [string range $message 0 400]"
        return
    }
    set got [dict get $options -errorcode]
    ok $name [expr {$got eq [list EGRET $code] && [string match $pattern $message]}] \
        "got:      $got: $message\nexpected: EGRET $code: $pattern"
}

proc skip {name reason} {
    puts "ok [incr tap::count] - $name # SKIP $reason"
}

proc done {} {
    puts "1..$tap::count"
    exit [expr {$tap::failed > 0}]
}

# From here on, what egret::note would print on standard error goes to the list $notes.
proc keepNotes {} {
    set ::notes {}
    proc ::egret::note {message} {lappend ::notes $message}
}

# Writes a file, with its folder, and returns its name.
proc writeFile {path contents {encoding utf-8}} {
    file mkdir [file dirname $path]
    set channel [open $path w]
    fconfigure $channel -translation lf -encoding $encoding
    puts -nonewline $channel $contents
    close $channel
    return $path
}

proc readFile {path {encoding utf-8}} {
    set channel [open $path]
    fconfigure $channel -translation lf -encoding $encoding
    try {read $channel} finally {close $channel}
}

# Runs the egret program. Returns a dict: status, out, err.
proc runEgret {args} {
    set status 0
    try {
        exec $::env(EGRET) {*}$args >run.out 2>run.err
    } trap CHILDSTATUS {- options} {
        set status [lindex [dict get $options -errorcode] 2]
    }
    dict create status $status out [readFile run.out] err [readFile run.err]
}
