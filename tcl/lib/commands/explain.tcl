# egret explain MODEL CORPUS

egret::subcommand explain {Say why each misrecognised utterance is wrong: an unknown word, a search error or a model error.
    It decodes as egret decode -adapt none does.
    Example: egret explain model an4/test -lm an4.lm
    egret explain model hello.wav -words 'hello world'} {
    {model  file "a model's folder, or the name of a shipped one, as en"}
    {corpus file "a corpus with transcripts, or an audio file"}
} [concat {
    {-ids   words "only these utterances"}
    {-words text  "what was said, in place of the transcript"}
} $::egret::decoderOptions $::egret::corpusOptions] {
    set decoder [OpenDecoder $model $given]
    set corpus [OpenCorpus [list $corpus] $given]
    foreach id $ids {$corpus item $id}
    if {![llength $ids]} {set ids [$corpus ids]}
    set transcripts [$corpus transcripts]
    if {[dict exists $given -words]} {
        if {[llength $ids] != 1} {fail USAGE "-words is for one utterance; choose it with -ids"}
        dict set transcripts [lindex $ids 0] [regexp -all -inline {\S+} $words]
    }
    if {![dict size $transcripts]} {fail DATA "there are no transcripts; for an audio file, give one with -words"}
    progress features 0 0.05
    PrepareFeatures $decoder.system $corpus
    progress decoding 0.05 1
    # A speaker's means are those of the whole corpus, so a few utterances are searched within it, and not as a subset.
    set isWhole [expr {[llength $ids] == [llength [$corpus ids]]}]
    set results [if {$isWhole} {$decoder decode $corpus}]
    progress

    set search [local Search $decoder]
    set counts {}
    lassign {0 0} explainedN wrongN
    foreach id $ids {
        if {![dict exists $transcripts $id]} {note "skipped $id: it has no transcript"; continue}
        set said [dict get $transcripts $id]
        if {$isWhole && [llength $said] && [string equal -nocase [join $said] [join [dict get $results $id]]]} {incr explainedN; continue}
        try {
            set result [ExplainWith $search $decoder [$corpus item $id] $said]
        } trap {EGRET DATA} problem {
            note "skipped $id: $problem"
            continue
        }
        incr explainedN
        if {![llength [dict get $result causes]]} continue
        incr wrongN
        foreach cause [dict get $result causes] {dict incr counts [CauseName $cause]}
        puts "$id: [explanation $result]\n"
    }
    if {!$explainedN} {fail DATA "no utterance could be decoded"}
    set causes [lmap {cause count} [lsort -stride 2 -index 1 -integer -decreasing $counts] {string cat $cause " " $count}]
    puts "$wrongN of [Plural $explainedN utterance] wrong[expr {$wrongN ? ": " : ""}][join $causes {, }]"
}
