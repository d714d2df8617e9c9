# egret check CORPUS ?DICT?

egret::subcommand check {Report what is wrong with a corpus: unreadable audio, sample rates, clipping, missing
    transcripts, unknown words and phones, and transcripts that are too long for their audio.
    Example: egret check recordings/ words.dict
    egret check recordings/ -model model -all} {
    {corpus file "a corpus in any layout, or one audio file"}
    {?dict? file "pronunciations, or the word letters; without them, the model's"}
} [concat {
    {-model  file    "whose phones, words and sample rate the corpus must suit"}
    {-all    boolean "list every case, not just the first ten of each kind"}
    {-strict boolean "fail if there is any fault; without it, only if nothing is usable"}
    {-trust  boolean "allow steps written in Tcl in the model's feature description"}
} $::egret::corpusOptions] {
    set corpus [OpenCorpus [list $corpus] $given 1]
    set options {}
    if {$model ne ""} {lappend options -system [local System -load $model -trust $trust]}
    if {[MeansLetters $dict]} {
        set spelt [local System]
        SpellOut $spelt [WordsOf $corpus]
        lappend options -dictionary $spelt.dictionary
    } elseif {$dict ne ""} {
        set dictionary [local Dictionary]
        $dictionary.tags add WB WE
        $dictionary read $dict -encoding $encoding
        lappend options -dictionary $dictionary
    }
    progress checking 0 1
    set report [checkCorpus $corpus {*}$options]
    progress

    puts [join [CheckSummary $report] \n]
    set faults [CheckFaults $report]
    foreach {heading lines} $faults {
        puts "\n$heading"
        set shown [lrange $lines 0 [expr {$all ? "end" : 9}]]
        foreach line $shown {puts "  $line"}
        if {[llength $shown] < [llength $lines]} {puts "  ... and [expr {[llength $lines] - 10}] more, which -all lists"}
    }
    if {![llength $faults]} {puts "\nno faults found"}
    if {![llength $options]} {puts "\nwords were not checked: name a dictionary, or a model with -model"}
    if {![dict size [dict get $report durations]]} {fail DATA "the corpus has no usable utterance"}
    if {$strict && [llength $faults]} {fail DATA "the corpus has faults"}
}

proc ::egret::CheckDuration {seconds} {
    if {$seconds < 120} {return [format "%.1f s" $seconds]}
    if {$seconds < 7200} {return [format "%.1f min" [expr {$seconds / 60}]]}
    format "%.1f h" [expr {$seconds / 3600}]
}

proc ::egret::CheckSummary {report} {
    dict with report {}
    set lines [list "[Plural $utteranceN utterance], [Plural $speakerN speaker], [Plural $wordN word], [CheckDuration $seconds]"]
    if {![dict size $durations]} {return $lines}
    set sorted [lsort -real [dict values $durations]]
    lappend lines "lengths: from [CheckDuration [lindex $sorted 0]] to [CheckDuration [lindex $sorted end]]"
    foreach rate [dict values $rates] {dict incr counts $rate}
    lappend lines "sample rates: [join [lmap {rate count} [lsort -stride 2 -integer $counts] {string cat "$rate Hz ($count)"}] {, }]"
    if {[dict size $multichannel]} {
        lappend lines "several channels: [Plural [dict size $multichannel] utterance]; -channel chooses which is used"
    }
    return $lines
}

# Pairs of a heading and its lines, for each kind of fault that was found. Within a kind, the worst come first.
proc ::egret::CheckFaults {report} {
    dict with report {}
    set worst {lsort -stride 2 -index 1 -real -decreasing}
    set unknownN [tcl::mathop::+ {*}[lmap {- entry} $unknownWords {lindex $entry 0}]]
    set kinds [list \
        "unusable, and so skipped" [lmap {id reason} $unusable {string cat "$id: $reason"}] \
        "low sample rate, so the upper band is missing" [lmap {id rate} $narrow {string cat "$id: $rate Hz"}] \
        clipped [lmap {id part} [{*}$worst $clipped] {format "%s: %.1f %% of the samples" $id [expr {100 * $part}]}] \
        silent $silent \
        "ending after their recordings" [lmap {id time} [{*}$worst $overruns] {format "%s: by %.2f s" $id $time}] \
        "no transcript" $untranscribed \
        "empty transcript" $empty \
        "transcript too long for its audio" [lmap {id rate} [{*}$worst $crowded] {
            format "%s: %.0f phones a second, in %.2f s" $id $rate [dict get $durations $id]
        }] \
        [format "unknown words, %.1f %% of the text" [expr {100.0 * $unknownN / max($wordN, 1)}]] \
            [lmap {word entry} $unknownWords {format "%5d  %s  (first in %s)" [lindex $entry 0] $word [lindex $entry 1]}] \
        "phones that the model lacks" \
            [lmap {phone entry} $unknownPhones {format "%5d  %s  (first in %s)" [lindex $entry 0] $phone [lindex $entry 1]}] \
        warnings $warnings]
    concat {*}[lmap {heading lines} $kinds {
        if {[llength $lines]} {list "$heading ([llength $lines]):" $lines} else continue
    }]
}
