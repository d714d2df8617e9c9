# The command line of the egret program.

namespace eval ::egret {
    variable programOptions [dict get [Declare "" {} {
        {-c       value            "run Tcl commands, and print the result of the last"}
        {-threads {integer 1 1024} "how many threads to use; without it, one for each core"}
        {-version boolean          "print the version"}
        {-help    boolean          "print this text; after a subcommand, explain that"}
    }] options]
    # A subcommand that goes on at the prompt sets this to what must run there first.
    variable promptScript ""
}

# Runs a script, and turns a failure to understand the command line into a usage error.
proc ::egret::AsUsage {hint script} {
    try {uplevel 1 $script} trap EGRET {message options} {
        if {[lindex [dict get $options -errorcode] 1] ni {USAGE ARGUMENT NAME}} {return -options $options $message}
        fail USAGE "$message\n$hint"
    }
}

proc ::egret::RunSubcommand {name words} {
    set declaration [DescribeSubcommand $name]
    foreach word $words {
        if {$word eq "--"} break
        if {$word in {-help --help -h}} {return [puts [SubcommandHelp $name]]}
    }
    set values [AsUsage "usage: [SubcommandUsage $name]\n\"egret $name -help\" says more." {
        Parse $declaration $words 1
    }]
    if {[dict exists $values given -threads]} {threads [dict get $values threads]}
    dict unset values given -threads
    Subcommand_$name {*}$values
}

# Where a script failed: "FILE:LINE: " for the front of the message, and the bodies that it was in, innermost first.
proc ::egret::Whereabouts {trace} {
    variable library
    set place ""
    set bodies ""
    foreach {- frame} [regexp -all -inline -line {^    \((.* line \d+)\)$} $trace] {
        if {[regexp {^file "(.*)" line (\d+)$} $frame -> file line]} {
            if {![string match $library/* $file]} {return [list "$file:$line: " $bodies]}
        } elseif {[regexp {^procedure "(.*)" line} $frame -> name] &&
                  ([string match *egret::* $name] || [namespace which ::$name] eq "")} {
            set bodies ""
        } elseif {![string match {"uplevel"*} $frame] && [string length $bodies] < 500} {
            append bodies "\n    in $frame"
        }
    }
    list "" ""
}

# Evaluates the user's code at the global level. Its errors say where they arose, and are never usage errors.
proc ::egret::RunScript {script {place ""}} {
    if {[catch {uplevel #0 $script} message options] in {0 2}} {return $message}
    if {[dict get $options -code] != 1} {throw {EGRET SCRIPT} "${place}break or continue outside a loop"}
    if {[lindex [dict get $options -errorcode] 1] eq "EPIPE"} {return -options $options $message}
    lassign [Whereabouts [dict get $options -errorinfo]] file bodies
    if {$file ne ""} {set place $file}
    return -code error -errorcode {EGRET SCRIPT} -errorinfo [dict get $options -errorinfo] $place$message$bodies
}

proc ::egret::RunFile {file words} {
    if {[file isdirectory $file]} {fail IO "cannot read $file: it is a folder, not a script"}
    if {[catch {open $file} channel options]} {fail IO "cannot read $file: [lindex [dict get $options -errorcode] 2]"}
    close $channel
    set ::argv0 $file
    set ::argv $words
    set ::argc [llength $words]
    RunScript [list source -encoding utf-8 $file]
}

# Each command runs as soon as it is complete, so that another program can converse through a pipe.
proc ::egret::RunInput {} {
    set script ""
    for {set lineN 1} {[gets stdin line] >= 0} {incr lineN} {
        if {$lineN == 1} {set line [string trimleft $line \ufeff]}
        if {$script eq ""} {set place "standard input:$lineN: "}
        append script $line \n
        if {![info complete $script]} continue
        set result [RunScript $script $place]
        if {[IsHelp $result]} {puts $result}
        set script ""
    }
    if {$script ne ""} {RunScript $script $place}
}

proc ::egret::RunWords {given words isTerminal} {
    variable promptScript
    set rest [lassign $words first]
    if {[dict exists $given -version]} {
        puts "egret [package present egret]"
    } elseif {[dict exists $given -c]} {
        set ::argv $words
        set ::argc [llength $words]
        set result [RunScript [dict get $given -c]]
        if {$result ne ""} {puts $result}
    } elseif {$first in [SubcommandNames]} {
        RunSubcommand $first [expr {[dict exists $given -help] ? "-help" : $rest}]
        if {$promptScript ne "" && $isTerminal} {return prompt}
        if {$promptScript ne ""} {RunScript $promptScript; RunInput}
    } elseif {[dict exists $given -help] || $words eq "help"} {
        puts [ProgramHelp]
    } elseif {$first eq "help"} {
        puts [AsUsage {"egret -help" lists the subcommands.} {help {*}$rest}]
    } elseif {![llength $words] && $isTerminal} {
        return prompt
    } elseif {![llength $words] || $words eq "-"} {
        RunInput
    } elseif {[regexp {[./]} $first] || [file isfile $first]} {
        RunFile $first $rest
    } else {
        set meant [closest $first [SubcommandNames]]
        set hint [expr {$meant eq "" ? "\"egret -help\" lists them" : "did you mean \"$meant\"?"}]
        fail USAGE "there is no subcommand \"$first\"; $hint"
    }
    return 0
}

# Returns the exit status, or "prompt".
proc ::egret::Main {isTerminal args} {
    variable programOptions
    interp alias {} ::unknown {} ::egret::Unknown
    # Tcl takes a terminal for a serial line, and would end each line with two carriage returns.
    foreach channel [chan names {std[oe]*}] {fconfigure $channel -translation lf}
    try {
        set given {}
        if {[lindex $args 0] eq "-h"} {lset args 0 -help}
        AsUsage {"egret -help" shows the usage.} {
            while {[IsOption [lindex $args 0]]} {dict set given {*}[TakeOption $programOptions args]}
        }
        if {[dict exists $given -threads]} {threads [dict get $given -threads]}
        RunWords $given $args $isTerminal
    } on error {message options} {
        # A reader that has seen enough is no news; 141 is the status of other programs that SIGPIPE ends.
        if {[lindex [dict get $options -errorcode] 1] eq "EPIPE" && [string match {*"stdout"*} $message]} {return 141}
        if {[info exists ::env(EGRET_TRACE)]} {set message [dict get $options -errorinfo]}
        catch {note "egret: $message"}
        expr {[dict get $options -errorcode] eq {EGRET USAGE} ? 2 : 1}
    }
}
