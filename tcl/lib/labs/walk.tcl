# Takes a student through a lab's steps, or goes through them unattended.

namespace eval ::lab {
    # The present step, and how far it has got: unseen (its parts have not all run), asking, answered (what follows the
    # exercise has not all run) or done. Steps before `targetX` are still to be rebuilt.
    variable stepX 0 stage unseen targetX 0
}

proc ::lab::Present {} {
    variable steps
    variable stepX
    lindex $steps $stepX
}

# Files are named in full, since a lab may go on from another folder.
proc ::lab::FullInputs {inputs} {
    dict map {- name} [lsort -stride 2 $inputs] {expr {[file exists $name] ? [file normalize $name] : $name}}
}

proc ::lab::Solve {inputs report student} {
    variable steps
    variable title
    variable stepX
    variable progress [dict create inputs [FullInputs $inputs] at "" steps {}] keepsPictures [expr {$report ne ""}]
    variable folder [exec mktemp -d]
    set ::egret::picture::renderer ::lab::Render
    protect {
        puts [Bold $title]
        for {set stepX 0} {$stepX < [llength $steps]} {incr stepX} {
            PrintHeading
            Perform parts
            if {[dict exists [Present] ask]} SolveExercise
        }
        if {$report ne ""} {WriteReport $report $student}
    } {file delete -force -- $::lab::folder}
}

# It also tests the check, which must refuse nonsense before the work is done, and accept the solution.
proc ::lab::SolveExercise {} {
    PrintQuestion
    Guarded {
        if {[Objection -987654] eq ""} {error "the check accepts a wrong answer"}
        set answer [Demonstrate [dict get [Present] solution]]
        if {[set objection [Objection $answer]] ne ""} {error "the check rejects the solution: $objection"}
    }
    Update outcome shown
    puts \n[Bold Right.]
    Perform then
}

proc ::lab::Begin {inputs restart step} {
    variable steps
    variable folder
    variable progress
    if {$step ne "" && $step > [llength $steps]} {fail USAGE "-step is $step, but the lab has [Plural [llength $steps] step]"}
    set inputs [FullInputs $inputs]
    if {[dict exists $inputs -corpus]} {local Corpus [dict get $inputs -corpus]}
    if {$restart} {file delete -force -- [ProgressFolder]}
    LoadProgress
    if {![dict size [dict get $progress steps]]} {dict set progress inputs $inputs}
    dict for {option name} $inputs {
        if {$name ne [Input $option]} {fail USAGE "the answers so far are for another $option; -restart forgets them"}
    }
    variable targetX [expr {$step ne "" ? $step - 1 : max(0, [lsearch -exact [Titles] [dict get $progress at]])}]
    file delete -force -- $folder/scratch
    file mkdir $folder
    set ::egret::picture::renderer ::lab::Render
    trace add execution ::egret::RunTyped enter ::lab::NoteTyped
    trace add execution ::egret::RunScript enter ::lab::NoteTyped
}

proc ::lab::Titles {} {
    variable steps
    lmap step $steps {dict get $step title}
}

proc ::lab::NoteTyped {call -} {
    variable stage
    set text [string trim [lindex $call 1]]
    if {$stage eq "unseen" || [regexp {^(|next|hint|solution|skip|again|outline|exit|help\M.*)$} $text]} return
    Note command $text
    SaveProgress
}

proc ::lab::Resume {} {
    variable title
    puts \n[Bold $title]
    Print {The lab's commands are next, answer, hint, solution, skip, again and outline; "help answer" explains one.
        Anything else that you type is Tcl. Leave whenever you like: your place is kept.}
    Advance
}

# Later steps may need what a task makes.
proc ::lab::DoTask {} {
    if {[dict exists [Present] task]} {Guarded {uplevel #0 [dict get [Present] solution]}}
}

# Makes the objects of the steps before the one to go on from, with the worked solutions in place of the student's.
proc ::lab::Rebuild {} {
    variable stepX
    variable targetX
    Print "Rebuilding what [expr {$targetX == 1 ? "step 1" : "steps 1 to $targetX"}] made."
    flush stdout
    Quietly {
        for {set stepX 0} {$stepX < $targetX} {incr stepX} {
            Perform parts
            DoTask
            Perform then
        }
    }
    set targetX 0
}

# Does whatever the stage leaves to do, which after Ctrl-C or an error is the same again.
proc ::lab::Advance {} {
    variable stage
    variable targetX
    variable progress
    if {$targetX} Rebuild
    if {$stage eq "unseen"} {
        PrintHeading
        # A lab that cannot start leaves no progress behind.
        set before $progress
        try {Perform parts} on error {message options} {
            set progress $before
            return -options $options $message
        }
        dict set progress at [dict get [Present] title]
        set stage [expr {[dict exists [Present] ask] ? "asking" : "done"}]
        if {$stage eq "asking"} PrintQuestion
    } elseif {$stage eq "answered"} {
        Perform then
        set stage done
    }
    SaveProgress
    PrintWayOn
}

proc ::lab::IsLast {} {
    variable steps
    variable stepX
    expr {$stepX == [llength $steps] - 1}
}

proc ::lab::PrintWayOn {} {
    variable stage
    if {$stage eq "asking"} {
        if {[Recorded outcome] eq "solved"} {return [Print {(You have solved this: "next" goes on.)}]}
        Print "(\"answer[expr {[dict exists [Present] task] ? "" : " VALUE"}]\" checks; \"hint\" helps; \"skip\" goes on.)"
    } elseif {[IsLast]} {
        Print "That was the last step: [Tally]. To hand in your work, leave, and give \"egret lab\" the same lab and\
            \"-report work.html\"."
    } else {
        Print {("next" goes on.)}
    }
}

proc ::lab::NeedExercise {} {
    variable stage
    if {$stage ne "asking"} {fail STATE "no exercise is open; \"next\" goes on"}
}

# The first outcome that is not a skip stands.
proc ::lab::Close {outcome {answer ""}} {
    variable stage answered
    if {[Recorded outcome] in {open skipped}} {Update outcome $outcome answer $answer}
    SaveProgress
}

proc ::lab::Next {} {
    variable stage
    variable stepX
    if {$stage eq "asking"} {
        if {[Recorded outcome] eq "open"} {fail STATE "there is an exercise to do first: \"answer\" it, or \"skip\" it"}
        return [Skip]
    }
    if {$stage eq "done" && ![IsLast]} {
        incr stepX
        set stage unseen
    }
    Advance
}

proc ::lab::Skip {} {
    NeedExercise
    Quietly DoTask
    Close skipped
    if {[llength [dict get [Present] then]] || [IsLast]} Advance else {variable stage done; Next}
}

proc ::lab::Hint {} {
    NeedExercise
    set hints [dict get [Present] hints]
    set hintN [expr {min([Recorded hintN] + 1, [llength $hints])}]
    Update hintN $hintN
    SaveProgress
    Print "Hint $hintN of [llength $hints]: [lindex $hints $hintN-1]"
}

proc ::lab::Answer {answer} {
    NeedExercise
    set objection [Objection $answer]
    if {$objection eq ""} {
        puts [Bold Right.]
        Close solved $answer
        return [Advance]
    }
    if {[Recorded outcome] in {open skipped}} {Update wrongN [expr {[Recorded wrongN] + 1}]}
    Note rejected $objection
    puts -nonewline [Bold "Not yet."]
    Print $objection
    Hint
}

egret::command ::next {In a lab, go on to the next step.} {} {} {::lab::Next}
egret::command ::hint {In a lab, get the exercise's next hint.} {} {} {::lab::Hint}
egret::command ::skip {In a lab, leave the exercise for later. If it was to make something, that is made for you.} {} {} {
    ::lab::Skip
}

egret::command ::answer {In a lab, have your answer to the exercise checked.
    Example: answer 42
    answer [expr {6 * 7}]
    answer {1.5 2.5}} {
    {?value? value "the answer; none if the exercise was to make something"}
} {} {
    ::lab::Answer $value
}

egret::command ::solution {In a lab, see and run the exercise's worked solution. The report says that you did.} {} {} {
    ::lab::NeedExercise
    ::lab::Guarded {::lab::Demonstrate [dict get [::lab::Present] solution]}
    ::lab::Close shown
    ::lab::Advance
}

egret::command ::again {In a lab, print the step's text, commands and exercise again. Nothing is run.} {} {} {
    ::lab::PrintHeading
    foreach {kind text} [dict get [::lab::Present] parts] {
        if {$kind eq "say"} {::lab::Print $text}
        if {$kind eq "run"} {puts \n[regsub -all -line ^ $text "    "]}
    }
    if {[dict exists [::lab::Present] ask]} ::lab::PrintQuestion
}

egret::command ::outline {In a lab, list the steps and how each exercise went. "egret lab N -step K" goes back to one.} {} {} {
    puts [egret::table [lmap step $::lab::steps {
        dict create step [incr stepN] title [dict get $step title] exercise [::lab::Standing $step] \
            " " [expr {$stepN == $::lab::stepX + 1 ? "<- you are here" : ""}]
    }]]
}
