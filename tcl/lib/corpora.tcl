# How subcommands take a corpus.

# Rows for a subcommand's declaration.
set ::egret::corpusOptions {
    {-where          words             "only utterances that meet all these conditions, as 'gender=f speaker!=ann,bob age>=30'"}
    {-speaker        text              "who speaks wherever the corpus does not say; without it, each file is its own speaker"}
    {-speakerPattern text              "a regular expression that finds the speaker in an utterance's id, as '^[^_]+'"}
    {-channel        {integer -1 1023} "of audio with several, from 0; -1 is the mean of all" 0}
    {-tiers          words             "the tiers of TextGrids that hold speech; without it, all but phones, notes and the like"}
    {-columns        words             "pairs of a role and a manifest's heading for it, as 'audio Take text Said'"}
    {-allowCommands  boolean           "run the commands in wav.scp, which can do whatever you can"}
    {-encoding       text              "of text files with no byte-order mark, as latin1" utf-8}
}

# Those of them that matter when only the transcripts are used.
proc ::egret::CorpusOptionsForText {} {
    variable corpusOptions
    lsearch -all -inline -not -regexp -index 0 $corpusOptions {^-(channel|allowCommands)$}
}

# Makes a Corpus in the caller's scope, as local does, from one corpus or any number of audio files. `given` is a dict
# of options, of which those in corpusOptions count. Its warnings are printed, unless it is `quiet`.
proc ::egret::OpenCorpus {inputs given {quiet 0}} {
    variable corpusOptions
    foreach input $inputs {
        if {![file exists $input]} {fail IO "cannot read $input: there is no such file or folder"}
        if {[llength $inputs] > 1 && [isCorpus $input]} {fail USAGE "give one corpus, or any number of audio files"}
    }
    set options [dict filter $given key -audioOnly {*}[lmap row $corpusOptions {lindex $row 0}]]
    dict unset options -where
    if {[dict exists $given -channel]} {dict set options -oneChannel 1}
    set source [expr {[llength $inputs] > 1 ? [list -audio $inputs] : [list [AsArgument [lindex $inputs 0]]]}]
    set corpus [uplevel 1 [list ::egret::local Corpus {*}$source {*}$options]]
    if {!$quiet} {NoteWarnings [$corpus warnings]}
    if {![dict exists $given -where]} {return $corpus}
    set subset [uplevel 1 [list ::egret::local Corpus -from $corpus -where [dict get $given -where]]]
    if {[$subset itemN] == 0} {fail DATA [ExplainNoMatch $corpus [dict get $given -where]]}
    return $subset
}

# The same for subcommands that need no transcripts.
proc ::egret::OpenAudio {inputs given} {
    tailcall ::egret::OpenCorpus $inputs [dict replace $given -audioOnly 1]
}

# A path that cannot be taken for an option.
proc ::egret::AsArgument {path} {
    regsub {^-} $path ./-
}

proc ::egret::NoteWarnings {warnings} {
    foreach warning [lrange $warnings 0 9] {note $warning}
    if {[llength $warnings] > 10} {note "... and [expr {[llength $warnings] - 10}] more, which \"egret check -all\" lists"}
}

proc ::egret::ExplainNoMatch {corpus conditions} {
    set message "no utterance has [join $conditions { and }]"
    foreach condition $conditions {
        set name [string trim [lindex [split $condition =!<>] 0]]
        set values [lsort -unique -dictionary [if {$name eq "id"} {$corpus ids} else {dict values [$corpus attribute $name]}]]
        append message "; $name is one of [join [lrange $values 0 7] {, }][expr {[llength $values] > 8 ? " ..." : ""}]"
    }
    return $message
}
