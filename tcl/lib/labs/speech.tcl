# The model and the speech of a lab: Debian's and the shipped ones, or those that -corpus and -model name.

proc ::lab::Input {option {default ""}} {
    variable progress
    expr {[dict exists $progress inputs $option] ? [dict get $progress inputs $option] : $default}
}

egret::command lab::hasCorpus {Whether -corpus was given.} {} {} {
    expr {[Input -corpus] ne ""}
}

egret::command lab::scratch {A name for a file or folder of the lab's own. What has it is removed when the lab next starts.} {
    {name text "its last part"}
} {} {
    variable folder
    file mkdir $folder/scratch
    return $folder/scratch/[fileName $name]
}

egret::command lab::model {Make a System of the lab's model: en, unless -model names another.} {
    {name text "for the object"}
} {} {
    uplevel #0 [list System $name -load [Input -model en]]
}

egret::command lab::speech {Make a Corpus of the lab's speech: Debian's telephone prompts, unless -corpus names other. It is
    an even sample of the utterances whose words are all known, and which last from 0.5 to 20 seconds.} {
    {name   text            "for the object"}
    {system {object System} "whose dictionary must have the words"}
} {
    {-seconds {real 1 1e6} "about the most speech to take" 600}
    {-oneSpeaker boolean   "take only the speaker who has the most utterances"}
} {
    set all [local Corpus {*}[if {[hasCorpus]} {list [Input -corpus]} else {list -utterances [telephonePrompts]}]]
    set transcripts [$all transcripts]
    set ids [$all ids]
    if {$oneSpeaker} {
        set counts [lmap speaker [$all speakers] {list $speaker [llength [$all ids $speaker]]}]
        set ids [$all ids [lindex [lsort -integer -decreasing -index 1 $counts] 0 0]]
    }
    set ids [spread [lmap id $ids {
        if {![dict exists $transcripts $id] || ![llength [dict get $transcripts $id]]} continue
        if {[dict size [$system.dictionary missing [dict get $transcripts $id]]]} continue
        set id
    }] 600]
    set durations [if {[llength $ids]} {dict get [checkCorpus [local Corpus -from $all -ids $ids]] durations}]
    set durations [dict filter $durations script {- length} {expr {$length >= 0.5 && $length <= 20}}]
    if {[dict size $durations] < 8} {
        fail DATA "this lab needs 8 transcribed utterances[expr {$oneSpeaker ? " of one speaker" : ""}] that last from 0.5 to\
            20 seconds and have only words that the model knows, but [Input -corpus] has [dict size $durations]"
    }
    set count [expr {max(8, int([dict size $durations] * $seconds / [tcl::mathop::+ {*}[dict values $durations]]))}]
    uplevel #0 [list Corpus $name -from $all -ids [spread [dict keys $durations] $count]]
}

egret::command lab::holdOut {Share a corpus between two new ones, evenly.} {
    {corpus {object Corpus} "what is shared"}
    {rest   text            "the name for what is not held out"}
    {test   text            "the name for what is"}
} {
    {-seconds {real 1 1e6} "about how much to hold out; it is never more than a third" 60}
} {
    set ids [$corpus ids]
    set count [expr {int([llength $ids] * min(1 / 3.0, $seconds / [dict get [checkCorpus $corpus] seconds]))}]
    set held [spread $ids [expr {max(2, $count)}]]
    uplevel #0 [list Corpus $rest -from $corpus -ids [lmap id $ids {if {$id in $held} continue; set id}]]
    uplevel #0 [list Corpus $test -from $corpus -ids $held]
}

egret::command lab::example {Copy one utterance of a corpus to a WAV file: of those with enough words, the one nearest to
    some length. Returns the file's name and the words.
    Example: lassign [lab::example speech -seconds 2 -wordN 3] audio words} {
    {corpus {object Corpus} "where to look"}
} {
    {-seconds {real 0 1e6}     "the length" 2}
    {-wordN   {integer 1 1000} "enough words" 1}
} {
    set misfits [dict map {id length} [dict get [checkCorpus $corpus] durations] {
        expr {abs($length - $seconds) + 100 * ([llength [$corpus item $id configure -words]] < $wordN)}
    }]
    set utterance [$corpus item [lindex [lsort -stride 2 -index 1 -real $misfits] 0]]
    ReadUtterance [set features [local FeatureSet]] ADC $utterance
    $features writeADC ADC [scratch example.wav]
    list [scratch example.wav] [$utterance configure -words]
}

egret::command lab::words {The different words of a corpus's transcripts, in order.} {
    {corpus {object Corpus} "the speech"}
} {} {
    lsort -unique [concat {*}[dict values [$corpus transcripts]]]
}

egret::command lab::blankSystem {Make a System that has a model's phones, and its pronunciations of some words, but neither
    features nor Gaussians. Labels that the model made can train it.} {
    {name  text            "for the object"}
    {model {object System} "to copy from"}
    {words words           "which words"}
} {} {
    set system [uplevel #0 [list System $name]]
    $system.tags add WB WE
    $system.phones add {*}[$model.phones:]
    $system configure {*}[dict filter [$model configure] key -silence -noise]
    foreach word $words {
        if {[$system.dictionary lookup $word] ne ""} continue
        set variants [$model.dictionary lookup $word]
        foreach phones [dict values $variants] {$system.dictionary add [lindex $variants 0] $phones}
    }
    return $system
}
