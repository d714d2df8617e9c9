# egret decode MODEL INPUT...

egret::subcommand decode {Recognise speech. Prints "words (utterance-id)" for every utterance.
    Example: egret decode model an4/test -lm an4.lm
    egret decode model command.wav -grammar commands.gram} {
    {model    file "a model's folder"}
    {input... file "a corpus, or audio files"}
} [concat $::egret::decoderOptions $::egret::unknownOptions {
    {-adapt       {choice none incremental batch}
        "to each speaker: by cepstral means alone; from their earlier utterances; or in several passes over all" batch}
} $::egret::corpusOptions $::egret::outputOptions $::egret::scoreOptions] {
    set scores [OpenScores $given]
    set decoder [OpenDecoder $model $given]
    set corpus [OpenAudio $input $given]
    set isTuned [dict size [dict filter $given key -lmWeight -wordPenalty -beam]]
    PrepareOutput $decoder $format $nbest $lattices $latticeBeam

    progress features 0 0.05
    set parts [if {$scores eq ""} {cutRecordings $corpus} else {set corpus}]
    PrepareFeatures $decoder.system $parts
    progress decoding 0.05 1
    set results [switch [expr {[$parts configure -utteranceN] && $scores eq "" ? $adapt : "none"}] {
        none {$decoder decode $parts -scores $scores}
        incremental {decodeIncremental $decoder $parts}
        batch {decodeBatch $decoder $parts {*}[if {$isTuned} {list -scale 1}]}
    }]
    progress
    PrintResults $decoder $corpus $parts $results $format $nbest $lattices
}
