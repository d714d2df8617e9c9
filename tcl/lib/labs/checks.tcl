# Judges an answer, and the commands with which a lab's checks do so.

# Runs a script with copies of the global variables, so that it changes none of the student's.
proc ::lab::Privately {script args} {
    set values {}
    foreach name [info globals] {
        if {[regexp {^\w+$} $name] && $name ne "args" && [info exists ::$name] && ![array exists ::$name]} {
            dict set values $name [set ::$name]
        }
    }
    set values [dict merge $values $args]
    apply [list [dict keys $values] $script ::] {*}[dict values $values]
}

# Returns why an answer to the present exercise is wrong, or nothing.
proc ::lab::Objection {answer} {
    set step [Present]
    set check [expr {[dict exists $step check] ? [dict get $step check] : {lab::near $answer [lab::worked]}}]
    try {
        Quietly {Privately $check answer $answer}
    } trap {EGRET WRONG} message {
        return $message
    } on error message {
        return "Trying it gave an error: [string range $message 0 499]"
    }
    return
}

egret::command lab::wrong {In a lab's check, reject the answer.} {
    {reason text "what the student is told"}
} {} {
    throw {EGRET WRONG} $reason
}

egret::command lab::require {In a lab's check, reject the answer unless a condition holds.
    Example: lab::require {[fs:MFCC configure -coeffN] == 39} "MFCC should have 39 coefficients."} {
    {condition value "an expression"}
    {reason    text  "what the student is told"}
} {} {
    if {![uplevel 1 [list expr $condition]]} {wrong $reason}
}

# The numbers in a list, or in a list of lists. 08 is eight, and 12,5 is refused rather than guessed at.
proc ::lab::Numbers {value} {
    lmap word [regexp -all -inline {[^\s{}]+} $value] {
        if {![IsDecimal $word]} {wrong "\"[string range $word 0 39]\" is not a number, such as 12.5."}
        scan $word %f
    }
}

proc ::lab::IsNear {got expected tolerance} {
    foreach x $got y $expected {if {abs($x - $y) > $tolerance * abs($y) + 1e-6} {return 0}}
    return 1
}

egret::command lab::near {In a lab's check, reject the answer unless some numbers are close to others.
    Example: lab::near $answer $seconds -slips [list [expr {int($seconds)}] "Tcl has divided whole numbers."]} {
    {got      value "a number, or a list of them"}
    {expected value "what is right"}
} {
    {-within {real 0 1} "how close, as a part of each right number" 0.005}
    {-slips  words      "pairs of a likely wrong value and what to say to it"}
    {-what   text       "what was tried, if it is not the answer itself; the student is then told the right value"}
} {
    set numbers [Numbers $got]
    set right [Numbers $expected]
    if {[llength $numbers] == [llength $right]} {
        if {[IsNear $numbers $right $within]} return
        foreach {slip reason} $slips {if {[IsNear $numbers [Numbers $slip] $within]} {wrong $reason}}
    }
    if {$what ne ""} {
        lassign [lmap list [list $numbers $right] {join [lmap x [lrange $list 0 8] {format %.6g $x}]}] got expected
        wrong "$what gives \"$got\", and should give \"$expected\"."
    }
    if {[llength $numbers] != [llength $right]} {wrong "The answer is [Plural [llength $right] number], not [llength $numbers]."}
    if {[llength $right] > 1} {wrong "Not all of these numbers are right."}
    wrong "That is too [expr {[lindex $numbers 0] > [lindex $right 0] ? "high" : "low"}]."
}

egret::command lab::worked {In a lab's check, the result of the exercise's solution, which runs unseen and on copies of the
    variables. It suits solutions that change no object or procedure.} {} {} {
    Privately [dict get [Present] solution]
}
