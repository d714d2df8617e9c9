# egret scripts/bench/best.tcl ?PART...?: the recipe best, beside the default and Kaldi. The parts are libri, folds and an4,
# all by default. Kaldi's hypotheses stay in the cache, and the part kaldi makes only those. lib.tcl names what it needs.
source [file dirname [info script]]/lib.tcl

set foldN 5
lassign [lmap name {an4.dic an4.lm} {bench::data an4/$name}] an4Dictionary an4Lm

proc transcripts {trn} {
    egret::output [bench::cache best-last.trn] $trn
    egret::readTranscripts [bench::cache best-last.trn] -format trn
}

proc interval {comparison} {format "%+.2f (%+.2f to %+.2f)" [dict get $comparison difference] {*}[dict get $comparison interval]}

proc libriPart {} {
    lassign [lmap name {train dev cmudict.dict trigram.arpa} {bench::data libri/$name}] train dev dictionary arpa
    set model [bench::cache libri-best]
    file delete -force $model.partial
    set training [bench::egret train $train $dictionary $model -recipe best -unknown noise]
    set runs [lmap each [list [bench::model libri-default libri/train -unknown noise] $model] {bench::egret decode $each $dev -lm $arpa}]
    set comparison [egret::compare [egret::local Corpus $dev] {*}[lmap run $runs {transcripts [dict get $run out]}]]
    bench::heading libri/dev "WER %" "against the default" "decoding CPU s" "training CPU s" "wall s" "peak MB"
    bench::row default [format %.2f [dict get $comparison baseline]] "" [format %.1f [dict get [lindex $runs 0] cpu]] "" "" ""
    bench::row best [format %.2f [dict get $comparison wer]] [interval $comparison] [format %.1f [dict get [lindex $runs 1] cpu]] \
        {*}[lmap key {cpu wall mb} {format %.0f [dict get $training $key]}]
    puts ""
    bench::target "WER at most 18.8%" {[dict get $comparison wer] <= 18.8}
    set kaldiCpu [dict get [bench::kaldi train $train $dictionary [bench::cache kaldi-libri]] cpu]
    bench::target [format "training in no more than Kaldi's %.0f s" $kaldiCpu] {[dict get $training cpu] <= $kaldiCpu}
}

# All of AN4.
Corpus an4 -utterances [concat {*}[lmap part {train test} {
    set corpus [Corpus $part-part [bench::data an4/$part]]
    lmap id [$corpus ids] {
        set utterance [$corpus item $id configure]
        dict create id $id {*}[concat {*}[lmap key {audio speaker words} {list $key [dict get $utterance -$key]}]]
    }
}]]

# The folders of a fold's training and test speech. In the order of their names, every fifth speaker is a test speaker.
proc fold {foldX} {
    set sides {train {} test {}}
    set speakerX -1
    foreach speaker [lsort [an4 speakers]] {dict lappend sides [expr {[incr speakerX] % $::foldN == $foldX ? "test" : "train"}] $speaker}
    lmap {side speakers} $sides {
        set folder [bench::cache an4-fold$foldX-$side]
        if {![file exists $folder]} {[egret::local Corpus -from an4 -speakers $speakers] write $folder}
        set folder
    }
}

proc kaldiHears {name train test} {
    set kaldi [bench::cache kaldi-an4-$name]
    if {![file exists $kaldi.trn]} {
        bench::kaldi train $train $::an4Dictionary $kaldi --leaves 1800 --gaussians 9000
        bench::kaldi graph $kaldi $::an4Dictionary $::an4Lm $kaldi-graph --stage sat
        bench::kaldi decode $kaldi-graph $test $kaldi.trn --stage sat --beam 20 --lattice-beam 10
        file delete -force $kaldi $kaldi-graph
    }
    transcripts [bench::slurp $kaldi.trn]
}

proc egretHears {name train test} {
    set model [bench::cache an4-best-$name]
    bench::egret train $train $::an4Dictionary $model -recipe best -unknown noise
    transcripts [dict get [bench::egret decode $model $test -lm $::an4Lm] out]
}

proc an4Row {name corpus theirs ours} {
    set comparison [egret::compare $corpus $theirs $ours -map {oh o}]
    bench::row $name {*}[lmap key {baseline wer} {format %.2f [dict get $comparison $key]}] [interval $comparison]
    return $comparison
}

proc kaldiPart {} {
    for {set i 0} {$i < $::foldN} {incr i} {kaldiHears fold$i {*}[fold $i]}
    kaldiHears test [bench::data an4/train] [bench::data an4/test]
}

proc an4Heading {} {bench::heading AN4 "Kaldi, WER %" "best, WER %" difference}

proc foldsPart {} {
    an4Heading
    for {set i 0} {$i < $::foldN} {incr i} {
        set sides [fold $i]
        lappend ours {*}[egretHears fold$i {*}$sides]
        lappend theirs {*}[kaldiHears fold$i {*}$sides]
        set tested [egret::local Corpus -from an4 -ids [dict keys $ours]]
        set comparison [an4Row "[expr {$i + 1}] of $::foldN folds" $tested $theirs $ours]
        flush stdout
    }
    set gain [expr {100 * (1 - [dict get $comparison wer] / [dict get $comparison baseline])}]
    puts ""
    bench::target [format "%.1f%% fewer errors than Kaldi (at least 20%%)" $gain] {$gain >= 20}
}

proc an4Part {} {
    an4Heading
    set sides [list [bench::data an4/train] [bench::data an4/test]]
    an4Row an4/test test-part [kaldiHears test {*}$sides] [egretHears test {*}$sides]
}

foreach part [expr {$argv eq "" ? {libri folds an4} : $argv}] {${part}Part}
bench::finish
