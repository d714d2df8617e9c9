# One declaration for each subcommand, library procedure and method written in Tcl. It gives argument checking, -help,
# Tab completion and the reference manual, as an eg_method does in C.
#
#   egret::subcommand NAME doc argSpecs optionSpecs body     egret NAME ...; the only one in commands/NAME.tcl
#   egret::command NAME doc argSpecs optionSpecs body        the procedure egret::NAME, or NAME if it starts with ::
#   egret::method Type NAME doc argSpecs optionSpecs body    a method; $self is the path of the object
#
# Each spec is a list of rows {name kind doc ?default?}:
#
#   egret::subcommand decode {Recognise speech. Prints one line for each utterance.
#       Example: egret decode model/ hello.wav -adapt none} {
#       {model    file "a model's folder"}
#       {input... file "a corpus, or audio files"}
#   } {
#       {-adapt {choice none batch} "how to adapt to each speaker" batch}
#       {-beam  {real 1 1000}       "how far behind the best a path may fall" 200}
#       {-lm    file                "an ARPA file; without it, the model's own"}
#   } {
#       puts "$model [llength $input] $adapt $beam $lm"
#   }
#
# name   An argument is `name`, `?name?` if it may be left out, or `name...` for one word or more, which comes last.
# kind   text, file, script, words, value, boolean; integer, real or time, which may have a lowest and a highest value;
#        {choice a b ...}; {object Type ...} or {objects Type ...}.
# doc    In the declaration's own doc, the first sentence is the summary, and "Example:" starts an example.
# body   It runs in ::egret, with a variable for each row, named without the - ? or ... . What was left out and has no
#        default is "", or 0 if boolean. $given is a dict of the options that the caller gave, to pass on with {*}.
#
# A subcommand's options may stand anywhere among its arguments; it exits with 2 after `egret::fail USAGE`.
# For bodies there are egret::local, fail, note, output, progress and dataFile: see `help`.

namespace eval ::egret {
    # Declarations, in the shape that egret::describeType gives for methods; those of methods by type, then by name.
    variable subcommands {} commands {} methods {}
}

proc ::egret::DeclareRow {kind doc args} {
    set details [lassign $kind kind]
    set isNumber [expr {$kind in {integer real time}}]
    set row [dict create kind $kind doc $doc choices {} range {} readOnly 0]
    dict set row [expr {$isNumber ? "range" : "choices"}] $details
    if {[llength $args]} {dict set row default [lindex $args 0]}
    return $row
}

proc ::egret::Declare {doc argSpecs optionSpecs} {
    set example ""
    regexp {^(.*)\mExample:(.*)$} $doc -> doc example
    set declaration [dict create doc [regsub -all {\s+} [string trim $doc] " "] args {} options {} returns {} \
        example [regsub -all {\n\s*} [string trim $example] \n] common 0]
    foreach spec $argSpecs {
        set row [DeclareRow {*}[lassign $spec name]]
        dict set row arity [switch -glob -- $name {{\?*} {list optional} *... {list repeated} default {list required}}]
        dict set declaration args [string trim $name ?.] $row
    }
    foreach spec $optionSpecs {
        dict set declaration options [lindex $spec 0] [DeclareRow {*}[lrange $spec 1 end]]
    }
    return $declaration
}

# The names of the arguments as a usage line shows them.
proc ::egret::Synopsis {declaration} {
    set words {}
    dict for {name row} [dict get $declaration args] {
        lappend words [format [dict get {required %s optional ?%s? repeated %s...} [dict get $row arity]] $name]
    }
    if {[dict size [dict get $declaration options]]} {lappend words "?-option value ...?"}
    return $words
}

proc ::egret::IsOption {word} {
    regexp {^--?[[:alpha:]]} $word
}

# Takes one option and its value off the front of a list. Returns the declared name and the checked value.
proc ::egret::TakeOption {options wordsVariable} {
    upvar 1 $wordsVariable words
    set words [lassign $words typed]
    set isJoined [regexp {^(--[^=]+)=(.*)$} $typed -> typed value]
    set name [FindOption $typed [dict keys $options]]
    set row [dict get $options $name]
    if {$isJoined} {
        set words [linsert $words 0 $value]
    } elseif {[dict get $row kind] eq "boolean" && [lindex $words 0] ni {0 1 true false yes no on off}} {
        set words [linsert $words 0 1]
    }
    if {![llength $words]} {fail USAGE "$name needs a value"}
    set words [lassign $words value]
    if {$value eq "" && [dict get $row kind] in {file object}} {return [list $name ""]}
    list $name [Convert $name $row $value]
}

# Sorts words into arguments and options. Options follow the required arguments, unless they may be `anywhere`.
proc ::egret::SortWords {declaration words anywhere} {
    set options [dict get $declaration options]
    set requiredN 0
    dict for {- row} [dict get $declaration args] {incr requiredN [expr {[dict get $row arity] ne "optional"}]}
    set arguments {}
    set given {}
    while {[llength $words]} {
        if {$anywhere && [lindex $words 0] eq "--"} {
            lappend arguments {*}[lrange $words 1 end]
            break
        }
        if {($anywhere || [dict size $options] && [llength $arguments] >= $requiredN) && [IsOption [lindex $words 0]]} {
            dict set given {*}[TakeOption $options words]
        } else {
            lappend arguments [lindex $words 0]
            set words [lrange $words 1 end]
        }
    }
    list $arguments $given
}

proc ::egret::DefaultOf {row} {
    if {[dict exists $row default]} {return [dict get $row default]}
    expr {[dict get $row kind] eq "boolean" ? 0 : ""}
}

# Returns the values of the body's variables, as a dict.
proc ::egret::Parse {declaration words {anywhere 0}} {
    lassign [SortWords $declaration $words $anywhere] arguments given
    set values [dict create given $given]
    dict for {name row} [dict get $declaration args] {
        if {![llength $arguments]} {
            if {[dict get $row arity] ne "optional"} {fail USAGE "$name is missing"}
            dict set values $name [DefaultOf $row]
        } elseif {[dict get $row arity] eq "repeated"} {
            dict set values $name [lmap word $arguments {Convert $name $row $word}]
            set arguments {}
        } else {
            set arguments [lassign $arguments word]
            dict set values $name [Convert $name $row $word]
        }
    }
    if {[llength $arguments]} {fail USAGE "\"[string range [lindex $arguments 0] 0 59]\" is one word too many"}
    dict for {name row} [dict get $declaration options] {
        if {![dict exists $given $name]} {dict set given $name [DefaultOf $row]}
        dict set values [string range $name 1 end] [dict get $given $name]
    }
    return $values
}

proc ::egret::SetInCaller {values} {
    dict for {name value} $values {uplevel 2 [list ::set $name $value]}
}

# An object's path, made absolute if a procedure of a namespace has the object's name, as egret::table has.
proc ::egret::Unshadowed {path space} {
    if {![regexp {^[^.:]+} $path root] || [namespace inscope $space {namespace which} $root] in [list "" ::$root]} {return $path}
    return ::$path
}

# The first step of a declared body: sets its variables, or makes it return the help on `topic`.
proc ::egret::Enter {topic head declaration words} {
    if {[lindex $words end] in {-help --help} && ![string match -* [lindex $words end-1]]} {
        return -level 2 [help {*}$topic]
    }
    try {
        set values [Parse $declaration $words]
    } trap {EGRET USAGE} message {
        fail USAGE "$message; usage: [join [concat $head [Synopsis $declaration]]]"
    }
    dict for {name row} [dict merge [dict get $declaration args] [dict get $declaration options]] {
        if {[dict get $row kind] ne "object" || [dict exists $row arity] && [dict get $row arity] eq "repeated"} continue
        set name [string trimleft $name -]
        dict set values $name [Unshadowed [dict get $values $name] [uplevel 1 {namespace current}]]
    }
    SetInCaller $values
}

proc ::egret::EnterCommand {name words} {
    variable commands
    tailcall ::egret::Enter [list $name] [list $name] [dict get $commands $name] $words
}

proc ::egret::EnterMethod {type name self words} {
    variable methods
    tailcall ::egret::Enter [list $type $name] [list $self $name] [dict get $methods $type $name] $words
}

proc ::egret::EnterSubcommand {values} {
    SetInCaller $values
}

proc ::egret::command {name doc argSpecs optionSpecs body} {
    variable commands
    if {![string match *::* $name]} {set name egret::$name}
    set name [string trimleft $name :]
    dict set commands $name [Declare $doc $argSpecs $optionSpecs]
    proc ::$name args "[list ::egret::EnterCommand $name] \$args; $body"
}

proc ::egret::method {type name doc argSpecs optionSpecs body} {
    variable methods
    set declaration [Declare $doc $argSpecs $optionSpecs]
    ::$type method $name [list ::egret::Method_${type}_$name]
    dict set methods $type $name $declaration
    proc Method_${type}_$name {self args} "[list ::egret::EnterMethod $type $name] \$self \$args;\
        set self \[::egret::Unshadowed \$self ::egret\]; $body"
}

proc ::egret::subcommand {name doc argSpecs optionSpecs body} {
    variable subcommands
    lappend optionSpecs {-threads {integer 1 1024} "how many threads to use; without it, one for each core"}
    dict set subcommands $name [Declare $doc $argSpecs $optionSpecs]
    proc Subcommand_$name args "::egret::EnterSubcommand \$args; $body"
}

proc ::egret::SubcommandNames {} {
    variable library
    lmap file [lsort [glob -nocomplain -directory $library/commands -tails *.tcl]] {file rootname $file}
}

# A subcommand's declaration. Its file is read when it is first needed.
proc ::egret::DescribeSubcommand {name} {
    variable library
    variable subcommands
    if {![dict exists $subcommands $name]} {uplevel #0 [list source -encoding utf-8 $library/commands/$name.tcl]}
    dict get $subcommands $name
}
