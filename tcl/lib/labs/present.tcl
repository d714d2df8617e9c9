# Prints and runs the parts of a step, and notes for the report what was shown.

namespace eval ::lab {
    # Which list of the step's record events go to; whether nothing is printed or noted; whether pictures are kept.
    variable log work isQuiet 0 keepsPictures 1
}

proc ::lab::Note {args} {
    variable log
    variable isQuiet
    if {!$isQuiet} {Update $log [list {*}[Recorded $log] {*}$args]}
}

# Stands between drawing commands and the terminal.
proc ::lab::Render {picture request} {
    variable isQuiet
    variable keepsPictures
    if {$isQuiet} return
    ::egret::picture::Render $picture $request
    if {!$keepsPictures} return
    Note {*}[KeepPicture $picture $request]
    SaveProgress
}

# A transformation of a channel that drops what is written.
proc ::lab::Discard {method args} {
    if {$method eq "initialize"} {return {initialize finalize write}}
}

# Runs a script that prints and draws nothing.
proc ::lab::Quietly {script} {
    variable isQuiet
    if {$isQuiet} {return [uplevel 1 $script]}
    set isQuiet 1
    chan push stdout ::lab::Discard
    protect {uplevel 1 $script} {chan pop stdout; set ::lab::isQuiet 0}
}

proc ::lab::Bold {text} {
    LoadPictures
    expr {[::egret::picture::BestForm] eq "text" ? $text : "\x1b\[1m$text\x1b\[0m"}
}

# Returns a flat list of prose or verbatim, and its text. A paragraph that is indented is verbatim.
proc ::lab::Paragraphs {text} {
    concat {*}[lmap paragraph [split [regsub -all {\n\s*\n} $text \0] \0] {
        expr {[string match " *" $paragraph] ? [list verbatim $paragraph] : [list prose [regsub -all {\s+} $paragraph " "]]}
    }]
}

proc ::lab::Print {text} {
    set columns [lindex [concat [TerminalSize] 81] 0]
    set width [expr {$columns ? max(30, min($columns - 1, 96)) : 80}]
    foreach {kind paragraph} [Paragraphs $text] {
        puts \n[expr {$kind eq "prose" ? [Wrap $paragraph 0 $width] : $paragraph}]
    }
}

# A script's commands, each with its comments.
proc ::lab::Statements {script} {
    set commands {}
    set command ""
    foreach line [split $script \n] {
        append command $line \n
        if {![info complete $command]} continue
        if {[string trim $command] ne ""} {lappend commands [string trimright $command]}
        set command ""
    }
    if {$command ne ""} {lappend commands $command}
    return $commands
}

# An object's name and a value that was just given are not, and a long list in a variable is for the student to explore.
proc ::lab::IsNews {command result} {
    if {$result eq "" || [typeOf $result] ne "" && [string first $result $command] >= 0} {return 0}
    if {![regexp {^(?:set|append|lappend) \w+ (.*)$} $command -> value]} {return 1}
    expr {[string length $result] <= 200 && [string trim $value "{}"] ne $result}
}

# Runs a script as if it were typed, and returns the last result.
proc ::lab::Demonstrate {script} {
    set result ""
    puts ""
    foreach command [Statements $script] {
        puts [Bold "egret% [string map {\n "\n       "} $command]"]
        flush stdout
        Note command $command
        set result [uplevel #0 $command]
        progress
        if {![IsNews $command $result]} continue
        set shown [Shortened [regsub -all -line {^(.{200}).+$} $result {\1 ...}]]
        puts $shown
        Note result $shown
    }
    return $result
}

# Presents the present step's parts, or what follows its exercise.
proc ::lab::Perform {key} {
    variable isQuiet
    variable log $key
    if {!$isQuiet} {Update $key {}}
    protect {
        foreach {kind text} [dict get [Present] $key] {
            switch $kind {
                say {Print $text; Note say $text}
                run {Guarded {Demonstrate $text}}
                prepare {Guarded {uplevel #0 $text}}
            }
        }
    } {set ::lab::log work}
}

# Makes an error in a lab's script say where it arose.
proc ::lab::Guarded {script} {
    variable stepX
    try {uplevel 1 $script} on error {message options} {
        return -code error -errorcode {EGRET SCRIPT} -errorinfo [dict get $options -errorinfo] \
            "step [expr {$stepX + 1}], \"[dict get [Present] title]\": $message"
    }
}

proc ::lab::PrintHeading {} {
    variable stepX
    variable steps
    puts \n[Bold "== Step [expr {$stepX + 1}] of [llength $steps]: [dict get [Present] title] =="]
}

proc ::lab::PrintQuestion {} {
    puts -nonewline \n[Bold Exercise]
    Print [dict get [Present] ask]
}
