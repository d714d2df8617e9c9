# How subcommands give frame labels, and take state scores that were computed elsewhere.

# Rows for a subcommand's declaration.
set ::egret::scoreOptions {
    {-scores     file              "log likelihoods to use in place of the model's: a .scp, an .ark or a folder of ID.npy"}
    {-priors     file              "the states' priors, if those scores are log posteriors"}
    {-scoreScale {real 0.001 100}  "multiplies those scores" 1}
    {-scoreStep  {integer 1 100}   "how many frames each of their rows stands for" 1}
}

# Makes StateScores in the caller's scope, as local does, or returns "" if `given`, a dict of options, has no -scores.
proc ::egret::OpenScores {given} {
    if {![dict exists $given -scores]} {
        foreach option {-priors -scoreScale -scoreStep} {
            if {[dict exists $given $option]} {fail USAGE "$option needs -scores"}
        }
        return ""
    }
    if {[dict exists $given -adapt] && [dict get $given -adapt] ne "none"} {
        fail USAGE "scores that were computed elsewhere cannot be adapted; leave out -adapt"
    }
    set settings {}
    foreach {option setting} {-scoreScale -scale -scoreStep -step} {
        if {[dict exists $given $option]} {lappend settings $setting [dict get $given $option]}
    }
    if {[dict exists $given -priors]} {
        lappend settings -priors [set priors [local FVector]]
        $priors read [dict get $given -priors]
    }
    uplevel 1 [list ::egret::local StateScores [local Archive [dict get $given -scores]] {*}$settings]
}

# How egret align ends when it is asked for frame labels.
proc ::egret::OutputFrameLabels {labels system folder format phones} {
    progress
    NoteSkipped [$labels problems]
    NoteUnknownWords $labels
    if {![llength [$labels ids]]} {fail DATA "no utterance could be aligned"}
    set report [writeFrameLabels $labels $system $folder -format $format -unit [expr {$phones ? "phone" : "senone"}]]
    dict with report {}
    note "labelled [Plural $frameN frame] of [Plural $utteranceN utterance] with $classN classes, of which $unseenN never occur"
}
