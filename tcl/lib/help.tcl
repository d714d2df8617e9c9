# Help, made from the declarations.

namespace eval ::egret {
    variable lastHelp ""
}

# The declarations of all commands, in C or in Tcl, by name.
proc ::egret::Commands {} {
    variable commands
    LoadPictures
    dict filter [dict merge [describeCommands] $commands] script {name -} {
        string is lower [string index [namespace tail $name] 0]
    }
}

# The declarations of a type's methods, in C or in Tcl, by name; the common ones last.
proc ::egret::Methods {type} {
    variable methods
    LoadPictures
    set description [describeType $type]
    set all [dict filter [dict get $description methods] script {- method} {expr {![dict get $method common]}}]
    dict for {name prefix} [dict get $description tclMethods] {
        if {$prefix eq [list ::egret::Method_${type}_$name]} {
            dict set all $name [dict get $methods $type $name]
        } else {
            dict set all $name [Declare "Added in Tcl: calls $prefix." {{?args? value "whatever that takes"}} {}]
        }
    }
    dict merge $all [dict get $description methods]
}

proc ::egret::Summary {doc} {
    regsub {\.\s+[A-Z].*} $doc .
}

# Breaks text into lines, for a place `indent` columns from the left.
proc ::egret::Wrap {text {indent 0} {width 100}} {
    set lines [regexp -all -inline "\\S.{0,[expr {$width - $indent - 1}]}(?=\\s|$)|\\S+" $text]
    join $lines \n[string repeat " " $indent]
}

# A heading, then names beside their explanations. Empty if there are none.
proc ::egret::Section {heading pairs} {
    if {![llength $pairs]} return
    set width [expr {min(28, [tcl::mathfunc::max {*}[lmap {name -} $pairs {string length $name}]])}]
    set text "\n\n$heading:"
    foreach {name doc} $pairs {
        if {[string length $name] > $width} {append name \n[string repeat " " [expr {$width + 2}]]}
        append text [format "\n  %-*s  %s" $width $name [Wrap $doc [expr {$width + 4}]]]
    }
    return $text
}

# What a row takes, in words: "integer, 1 to 8; default 2".
proc ::egret::Takes {row} {
    dict with row {}
    set text [switch $kind {
        choice {join $choices |}
        object {join $choices " or "}
        objects {string cat "list of " [join $choices " or "]}
        value - text {}
        default {set kind}
    }]
    if {[llength $range]} {append text ", [join $range { to }]"}
    if {[info exists readOnly] && $readOnly} {
        append text "; read only"
    } elseif {[info exists default] && $default ne ""} {
        append text "; default $default"
    }
    string trimleft $text "; "
}

proc ::egret::RowSection {heading rows} {
    set pairs {}
    dict for {name row} $rows {
        set takes [Takes $row]
        lappend pairs $name [dict get $row doc][expr {$takes eq "" ? "" : " ($takes)"}]
    }
    Section $heading $pairs
}

proc ::egret::SummarySection {heading declarations} {
    Section $heading [dict map {- declaration} $declarations {Summary [dict get $declaration doc]}]
}

proc ::egret::Details {declaration} {
    dict with declaration {}
    string cat [RowSection Arguments $args] [RowSection Options $options] [RowSection "Returns a dict" $returns] \
        [expr {$example eq "" ? "" : "\n\nExample:\n  [string map {\n "\n  "} $example]"}]
}

proc ::egret::Usage {head declaration} {
    join [list $head {*}[Synopsis $declaration]]
}

proc ::egret::CallHelp {head declaration} {
    return "[Usage $head $declaration]\n\n[Wrap [dict get $declaration doc]][Details $declaration]"
}

proc ::egret::TypeHelp {type} {
    set description [describeType $type]
    dict with description {}
    set text [Wrap "$type: $doc"]
    if {$create ne ""} {
        append text "\n\n[Usage "$type name" $create]\n  [Wrap [dict get $create doc] 2]" [Details $create]
    }
    set inside {}
    if {$itemType ne ""} {lappend inside :NAME "an item, also reached as .item(NUMBER) ($itemType)"}
    dict for {name part} $parts {lappend inside .$name "[dict get $part doc] ([dict get $part type])"}
    string cat $text [RowSection Settings $settings] [Section Inside $inside] [SummarySection Methods [Methods $type]] \
        "\n\n\"help $type METHOD\" explains one method."
}

# With arguments in capitals, as is usual for programs.
proc ::egret::CapitalisedSubcommand {name} {
    set declaration [DescribeSubcommand $name]
    dict set declaration args [dict map {key row} [dict get $declaration args] {
        set key [string toupper $key]
        set row
    }]
}

proc ::egret::SubcommandUsage {name} {
    Usage "egret $name" [CapitalisedSubcommand $name]
}

proc ::egret::SubcommandHelp {name} {
    CallHelp "usage: egret $name" [CapitalisedSubcommand $name]
}

proc ::egret::ProgramHelp {} {
    variable programOptions
    set described {}
    foreach name [SubcommandNames] {dict set described $name [DescribeSubcommand $name]}
    string cat "Egret builds, adapts and looks inside HMM speech recognisers." [Section Usage {
        egret                     "the prompt, or a script on standard input"
        "egret FILE.tcl ?ARG...?" "run a script"
        "egret -c COMMANDS"       "run commands"
        "egret SUBCOMMAND ..."    "do a whole job; \"egret SUBCOMMAND -help\" explains it"
        "egret help TOPIC"        "explain a type, method or command"
    }] [SummarySection Subcommands $described] [RowSection Options $programOptions] \
        "\n\nOptions take - or --. Exit status: 0 done, 1 failed, 2 usage, 130 interrupted."
}

proc ::egret::Overview {} {
    set described {}
    foreach type [types] {dict set described $type [describeType $type]}
    string cat "Egret is Tcl 8.6 with objects for speech recognition. Tab completes; Ctrl-C stops; Ctrl-D leaves." \
        [Section Forms {
            "Type name ..."       "make an object"
            "name method ..."     "call a method"
            "name configure ..."  "list, read or change its settings"
            "name:item name.part" "a path to an item or a sub-object; name: and name. list them"
            "help TOPIC ?METHOD?" "explain a type, object, method or command; so does -help after any of them"
        }] [SummarySection Types $described] [SummarySection Commands [Commands]]
}

proc ::egret::NoSuch {what word names otherwise} {
    set meant [closest $word $names]
    fail NAME "$what \"$word\"; [expr {$meant eq "" ? $otherwise : "did you mean \"$meant\"?"}]"
}

proc ::egret::MethodHelp {type name} {
    set methods [Methods $type]
    if {![dict exists $methods $name]} {
        NoSuch "$type has no method" $name [dict keys $methods] "\"help $type\" lists its methods"
    }
    set text [CallHelp "<$type> $name" [dict get $methods $name]]
    if {$name eq "configure"} {append text [RowSection Settings [dict get [describeType $type] settings]]}
    return $text
}

proc ::egret::TopicHelp {topic method} {
    if {$topic eq ""} {return [Overview]}
    set type [typeOf $topic]
    if {$topic in [types]} {set type $topic}
    if {$type ne ""} {return [expr {$method eq "" ? [TypeHelp $type] : [MethodHelp $type $method]}]}
    set commands [Commands]
    set name [string trimleft $topic :]
    if {[dict exists $commands $name]} {return [CallHelp $name [dict get $commands $name]]}
    if {$topic in [SubcommandNames]} {return [SubcommandHelp $topic]}
    if {[dict exists $commands egret::$name]} {return [TopicHelp egret::$name ""]}
    set owners [lmap type [types] {if {![dict exists [Methods $type] $topic]} continue; set type}]
    if {[llength $owners] == 1} {return [MethodHelp [lindex $owners 0] $topic]}
    if {[llength $owners]} {
        return [Wrap "$topic is a method of [join $owners {, }]. \"help TYPE $topic\" explains it."]
    }
    if {[namespace which ::$name] ne ""} {
        return "$topic is not one of Egret's own commands. If it is Tcl's, \"man 3tcl $topic\" explains it."
    }
    NoSuch "there is no help on" $topic [concat [types] [objects] [dict keys $commands] [SubcommandNames]] \
        "\"help\" lists the topics"
}

# Whether a result is the text that help last gave, which is meant to be read whole.
proc ::egret::IsHelp {result} {
    variable lastHelp
    expr {$lastHelp ne "" && $result eq $lastHelp}
}

proc ::egret::help {{topic ""} {method ""}} {
    variable lastHelp [TopicHelp $topic $method]
    return $lastHelp
}

egret::command ::help {Explain a type, object, method or command. Returns the text.
    Example: help FeatureSet spectrum} {
    {?topic?  text "a type, a path, or the name of a command or method; without it, an overview"}
    {?method? text "one of the type's methods"}
} {} {
    egret::help $topic $method
}
