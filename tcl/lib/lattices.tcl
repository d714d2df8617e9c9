# What is made from lattices and confidences.

egret::command wordCtm {Recognised words as CTM lines, without fillers, and with a sixth column where there are confidences.
    Example: puts [egret::wordCtm utt1 [dec words]]} {
    {id    text  "the utterance"}
    {words value "from the words method of a Decoder or Lattice"}
} {} {
    ctm $id [lmap word $words {if {[dict get $word kind] ne "word"} continue; set word}]
}

egret::command tuneWeights {Score a decoded corpus's lattices over a grid of weights. Returns a dict for each point, with
    lmWeight, wordPenalty and wer; the best comes first.
    Example: dec decode heldOut; lindex [egret::tuneWeights dec heldOut -lmWeights {10 12 14}] 0} {
    {decoder   {object Decoder} "that has decoded the corpus with a -latticeBeam"}
    {reference value            "a Corpus, or a dict of words by id"}
} {
    {-lmWeights     words            "a list; without it, the one used in decoding"}
    {-wordPenalties words            "the same"}
    {-lm            {object NGramLM} "a language model to apply first"}
    {-consensus     boolean          "take the consensus, not the best path"}
} {
    lsort -real -index end [lmap point [$decoder rescore {*}$given] {
        set counts [score $reference [dict get $point words] -replicates 1 -confusions 0]
        dict replace [dict remove $point words] wer [dict get $counts wer]
    }]
}
