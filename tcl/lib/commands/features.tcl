# egret features CORPUS

egret::subcommand features {Compute the features of a corpus, and summarise them or write them to files.
    Example: egret features an4/train
    egret features an4/test -out feats/ -format ark
    egret features an4/test -model model/ -feature CMS -out feats/} {
    {corpus file "a corpus, or one audio file"}
} [concat {
    {-out     file                     "the folder to write to; without it, nothing is written"}
    {-format  {choice npy txt htk ark textArk compressedArk}
        "a NumPy, text or HTK file for each utterance, or one Kaldi archive" npy}
    {-feature text                     "which feature of the description; without it, the last"}
    {-desc    file                     "a feature description; without it, 13 cepstra less the speaker's mean"}
    {-model   file                     "use this model's description and matrices"}
    {-rate    {integer 4000 192000}    "the sample rate of the default description" 16000}
    {-trust   boolean                  "allow steps that run the description's own Tcl code"}
} $::egret::corpusOptions] {
    set choices [dict keys [dict filter $given key -desc -model -rate]]
    if {[llength $choices] > 1} {fail USAGE "give only one of [join $choices { and }]"}
    if {$out eq "" && [dict exists $given -format]} {fail USAGE "-format needs -out"}
    set fs [local FeatureSet]
    if {[file tail $desc] eq "features.tcl"} {set model [file dirname $desc]}
    if {$model ne ""} {
        $fs load $model -trust $trust
    } elseif {$desc ne ""} {
        $fs read $desc -trust $trust
    } else {
        $fs setDesc [mfccDescription -rate $rate]
    }
    set step [StepThatMakes $fs $feature]
    set feature [dict get $step feature]

    set utterances [OpenAudio [list $corpus] $given]
    progress "computing features" 0 [expr {$out eq "" ? 1 : 0.8}]
    set summary [$fs prepare $utterances]
    if {$out ne "" && [dict get $summary utteranceN] > 0} {
        progress "writing features" 0.8 1
        set summary [$fs export $utterances $feature $out -format $format]
    }
    progress

    dict with summary {}
    foreach warning $warnings {note "warning: $warning"}
    dict for {id reason} $skipped {note "skipped $id: $reason"}
    if {$utteranceN == 0} {fail DATA "$corpus has no usable utterance"}
    puts [format "%s: %d coefficients every %g ms; %d frames from %.1f s of audio in %d utterances; %d skipped" \
        $feature [dict get $step coeffN] [expr {1000 * [dict get $step shift]}] $frameN $seconds $utteranceN \
        [dict size $skipped]]
}

# The last step that makes the feature; for no name, the last of all.
proc ::egret::StepThatMakes {fs feature} {
    foreach step [lreverse [$fs steps]] {
        if {$feature ni [list "" [dict get $step feature]]} continue
        if {[dict get $step problem] ne ""} {fail STATE [dict get $step problem]}
        return $step
    }
    if {$feature eq ""} {fail STATE "the description has no steps"}
    fail NAME "the description makes no feature \"$feature\", only [join [lmap step [$fs steps] {
        dict get $step feature
    }] {, }]"
}
