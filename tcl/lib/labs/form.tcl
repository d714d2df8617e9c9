# Finds labs, and reads a lab's file into steps. Reading runs none of the steps' scripts.
#
#   step      title; parts, a flat list of say, run or prepare and its text; and, if it has an exercise: ask, its
#             text; task, if it makes something; hints; solution; check; and then, the parts that follow it

namespace eval ::lab {
    # Of the lab that has been read.
    variable path "" title "" steps {}
}

namespace eval ::lab::form {
    proc title {text} {set ::lab::title $text}
    proc step {title} {lappend ::lab::steps [dict create title $title parts {} hints {} then {}]}
    proc say {text} {::lab::AddPart say $text}
    proc run {script} {::lab::AddPart run $script}
    proc prepare {script} {::lab::AddPart prepare $script}
    proc ask {text} {::lab::AddToExercise ask $text}
    proc task {text} {ask $text; ::lab::AddToExercise task 1}
    proc hint {text} {::lab::AddToExercise hints $text}
    proc solution {script} {::lab::AddToExercise solution $script}
    proc check {script} {::lab::AddToExercise check $script}
}

# Text without its outer blank lines, and without the indentation that all its lines share.
proc ::lab::Dedented {text} {
    if {![regexp {^[ \t]*\n} $text]} {return [regsub -all {\n[ \t]+} [string trim $text] \n]}
    set text [string map {\t "    "} [string trimright [regsub {^\s*\n} $text ""]]]
    set indents [lmap indent [regexp -all -inline -line {^ *\S} $text] {expr {[string length $indent] - 1}}]
    regsub -all -line "^ {0,[tcl::mathfunc::min 200 {*}$indents]}" $text ""
}

proc ::lab::LastStep {} {
    variable steps
    if {![llength $steps]} {fail FORMAT "this must follow a step"}
    lindex $steps end
}

proc ::lab::AddPart {kind text} {
    variable steps
    set step [LastStep]
    lset steps end [dict lappend step [expr {[dict exists $step ask] ? "then" : "parts"}] $kind [Dedented $text]]
}

proc ::lab::AddToExercise {key text} {
    variable steps
    set step [LastStep]
    if {$key ne "ask" && ![dict exists $step ask]} {fail FORMAT "this must follow an ask or a task"}
    if {$key eq "hints"} {return [lset steps end [dict lappend step hints [Dedented $text]]]}
    if {[dict exists $step $key]} {fail FORMAT "a step can have only one $key"}
    lset steps end [dict replace $step $key [Dedented $text]]
}

proc ::lab::Read {file} {
    variable path [file normalize $file] title "" steps {}
    RunScript [list namespace eval ::lab::form [list source -encoding utf-8 $file]]
    if {$title eq "" || ![llength $steps]} {fail FORMAT "$file is not a lab: it needs a title and a step"}
    foreach step $steps {
        set name [dict get $step title]
        if {[incr seen($name)] > 1} {fail FORMAT "$file has two steps named \"$name\"; progress is kept by their names"}
        if {[dict exists $step ask] && !([dict exists $step solution] && [llength [dict get $step hints]])} {
            fail FORMAT "$file: the exercise of \"$name\" needs a hint and a solution"
        }
    }
}

# The files of the labs that come with Egret, by number.
proc ::lab::Shipped {} {
    set files [lsort -dictionary [glob -directory [dataFile scripts/labs] {[0-9]*.tcl}]]
    concat {*}[lmap file $files {list [scan [file tail $file] %d] $file}]
}

proc ::lab::Find {name} {
    set shipped [Shipped]
    if {[dict exists $shipped $name]} {return [dict get $shipped $name]}
    if {[file isfile $name]} {return $name}
    if {[regexp {[./]} $name]} {fail IO "cannot read the lab $name: there is no such file"}
    fail USAGE "there is no lab \"$name\"; choose from 1 to [dict size $shipped], or give a FILE.tcl"
}

proc ::lab::Listing {} {
    variable title
    set rows [lmap {number file} [Shipped] {
        Read $file
        try {
            LoadProgress
            set tally [Tally]
        } trap {EGRET FORMAT} {} {
            set tally "damaged"
        }
        dict create lab $number title $title progress $tally
    }]
    return "[table $rows]\n\n\"egret lab 1\" starts the first, or goes on with it."
}
