# The longest wait in each lab: for a step, a worked solution, the check of an answer, or going on from the last step.
source [file dirname [info script]]/lib.tcl

set env(XDG_STATE_HOME) [bench::cache lab-progress]

# Types a line, and returns the seconds until it is done and what it printed.
proc typed {lab line} {
    set start [clock milliseconds]
    puts $lab "$line\nputs DONE; flush stdout"
    while {[gets $lab printed] >= 0 && $printed ne "DONE"} {append text $printed \n}
    if {[eof $lab]} {close $lab; error "the lab ended early"}
    list [expr {([clock milliseconds] - $start) / 1000.0}] $text
}

proc started {args} {
    set lab [open |[list [info nameofexecutable] lab {*}$args] r+]
    fconfigure $lab -buffering line
    return $lab
}

bench::heading lab "longest wait, s" "all waits, s" "going on at the end, s"
set longest 0
foreach number {1 2 3 4 5 6 7 8} {
    set lab [started $number -restart]
    lassign [typed $lab ""] waits text
    while {![string match "*That was the last step*" $text]} {
        foreach line [expr {[string match "*\nExercise\n*" $text] ? {{answer -1} solution} : "next"}] {
            lassign [typed $lab $line] wait text
            lappend waits $wait
        }
    }
    close $lab
    lassign [typed [set lab [started $number]] ""] resuming
    close $lab
    set most [tcl::mathfunc::max {*}$waits]
    bench::row $number {*}[lmap seconds [list $most [tcl::mathop::+ {*}$waits] $resuming] {format %.1f $seconds}]
    set longest [expr {max($longest, $most, $resuming)}]
}
bench::target "no wait is longer than 20 s" {$longest <= 20}
bench::finish
