# What the prompt does with a command, and what the egret program does with an unknown one.

namespace eval ::egret {
    # The most characters and lines of a result that the prompt shows.
    variable resultLength 2000 resultLines 40
}

proc ::egret::HintForUnknown {name} {
    if {[regexp {^([^.:]+)([.:].*)} $name -> root rest] && ![string match ::* $rest]} {
        set meant [closest $root [objects]]
        return [expr {$meant eq "" ? "; there is no object \"$root\"" : "; did you mean \"$meant$rest\"?"}]
    }
    if {$name in [SubcommandNames]} {
        return "; \"egret $name\" is for the system's shell, and \"help $name\" explains it"
    }
    if {$name in {quit q bye}} {return "; \"exit\" leaves"}
    if {[dict exists [Commands] egret::$name]} {return "; did you mean \"egret::$name\"?"}
    set meant [closest $name [concat [objects] [types] [dict keys [Commands]] [lsort [uplevel #0 {info commands}]]]]
    if {$meant ne ""} {return "; did you mean \"$meant\"?"}
    if {[auto_execok $name] ne ""} {return "; \"exec $name\" runs the program"}
}

# Stands in for Tcl's `unknown`, which at a prompt would run programs and guess at abbreviations.
proc ::egret::Unknown {name args} {
    if {[auto_load $name [uplevel 1 {::namespace current}]]} {tailcall ::eval [list $name {*}$args]}
    return -code error -errorcode [list TCL LOOKUP COMMAND $name] \
        "invalid command name \"[string range $name 0 199]\"[HintForUnknown $name]"
}

proc ::egret::ShowBackgroundError {message options} {
    if {[dict exists $options -errorcode] && [string match "TCL CANCEL *" [dict get $options -errorcode]]} return
    puts stderr "error in an event: $message"
}

proc ::egret::StartPrompt {} {
    variable promptScript
    interp bgerror {} ::egret::ShowBackgroundError
    set ::tcl_interactive 1
    puts "Egret [package present egret]. \"help\" explains; Tab completes; Ctrl-D leaves."
    if {[info exists ::env(HOME)] && [file exists [set rc $::env(HOME)/.egretrc]]} {
        if {[catch {RunScript [list source -encoding utf-8 $rc]} message]} {puts stderr "error: $message"}
    }
    RunTyped $promptScript
}

proc ::egret::Shortened {result} {
    variable resultLength
    variable resultLines
    set lines [split [string range $result 0 $resultLength-1] \n]
    set shown [join [lrange $lines 0 $resultLines-1] \n]
    if {$shown eq $result || [IsHelp $result]} {return $result}
    return "$shown ...\n([string length $result] characters; \"puts \$_\" shows them all)"
}

# Runs what was typed or pasted, one command at a time, and shows each result.
proc ::egret::RunTyped {text} {
    set script ""
    foreach line [split $text \n] {
        append script $line \n
        if {![info complete $script]} continue
        set code [catch {uplevel #0 $script} result]
        set script ""
        progress
        if {$code == 1} {
            puts stderr "error: [string range $result 0 3999]"
        } elseif {$code > 2} {
            puts stderr "error: break or continue outside a loop"
        } elseif {$result ne ""} {
            if {![array exists ::_]} {set ::_ $result}
            puts [Shortened $result]
        }
    }
    flush stdout
}
