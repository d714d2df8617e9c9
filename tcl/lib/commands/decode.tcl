# egret decode MODEL INPUT...

egret::subcommand decode {Recognise speech. Prints "words (utterance-id)" for every utterance.
    Example: egret decode model an4/test -lm an4.lm
    egret decode model command.wav -grammar commands.gram} {
    {model    file "a model's folder, or the name of a shipped one, as en"}
    {input... file "a corpus, or audio files"}
} [concat $::egret::decoderOptions $::egret::unknownOptions {
    {-adapt       {choice none incremental batch}
        "to each speaker: by cepstral means alone; from their earlier utterances; or in several passes over all" batch}
    {-enrol       file              "a corpus of transcribed speech of the same speakers, to adapt to first"}
    {-forget      {real 0 1e9}      "with -adapt incremental: the seconds of audio over which the past fades; 0 for never" 0}
} $::egret::corpusOptions $::egret::outputOptions $::egret::scoreOptions] {
    set scores [OpenScores $given]
    if {$scores ne "" && $enrol ne ""} {fail USAGE "scores that were computed elsewhere cannot be adapted; leave out -enrol"}
    if {$forget && $adapt ne "incremental"} {fail USAGE "-forget needs -adapt incremental"}
    set decoder [OpenDecoder $model $given]
    set corpus [OpenAudio $input $given]
    set batch [if {[dict size [dict filter $given key -lmWeight -wordPenalty -beam]]} {list -scale 1}]
    PrepareOutput $decoder $format $nbest $lattices $latticeBeam

    progress features 0 0.05
    set parts [if {$scores eq ""} {cutRecordings $corpus} else {set corpus}]
    PrepareFeatures $decoder.system $parts
    if {$enrol ne "" && [$parts configure -utteranceN]} {
        lappend batch -enrolled [EnrolFrom $decoder.system $enrol $parts $given]
        if {$adapt eq "none"} {set adapt batch; lappend batch -passN 1}
    }
    progress decoding 0.05 1
    set results [switch [expr {[$parts configure -utteranceN] && $scores eq "" ? $adapt : "none"}] {
        none {$decoder decode $parts -scores $scores}
        incremental {decodeIncremental $decoder $parts -options [list -forget $forget]}
        batch {decodeBatch $decoder $parts {*}$batch}
    }]
    progress
    PrintResults $decoder $corpus $parts $results $format $nbest $lattices
}
