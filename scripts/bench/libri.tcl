# egret scripts/bench/libri.tcl ?PART...?: trained on libri/train and tested on libri/dev with trigram.arpa, beside Kaldi.
# The parts are train, decode, pruning, adapt, alone and port, all by default; the later ones use the models that train left in the cache.
# Kaldi takes unknown words as noise, so Egret does too. lib.tcl names what it needs.
source [file dirname [info script]]/lib.tcl

lassign [lmap name {train dev cmudict.dict trigram.arpa} {bench::data libri/$name}] train dev dictionary arpa
lassign [lmap name {libri-lda libri-default libri-ported kaldi-libri kaldi-libri-graph} {bench::cache $name}] lda full ported kaldi graph

proc figures {run} {lmap key {cpu wall mb} digits {1 1 0} {format %.${digits}f [dict get $run $key]}}

proc ratio {what theirs ours least} {
    bench::target [format "%s: %.1f times as fast as Kaldi (at least %g)" $what [expr {$theirs / $ours}] $least] {$theirs >= $least * $ours}
}

# Adds the word error rate to a run, and prints its row.
proc report {name corpus run} {
    dict set run wer [bench::wer $corpus [dict get $run out]]
    bench::row $name [format %.2f [dict get $run wer]] {*}[figures $run]
    return $run
}

proc decode {name model corpus args} {report $name $corpus [bench::egret decode $model $corpus -lm $::arpa {*}$args]}

# Decodes libri/dev with a command on the objects dec and corpus, in a process of its own.
proc decodeByScript {model command args} {
    bench::measure [info nameofexecutable] -threads 2 -c [list apply {{model arpa folder command settings} {
        Decoder dec [System sys -load $model] -lm [NGramLM lm $arpa] {*}$settings
        Corpus corpus $folder
        join [lmap {id words} [eval $command] {string cat [join $words] " ($id)"}] \n
    }} $model $::arpa $::dev $command $args]
}

proc kaldiDecode {name stage args} {
    if {![file exists $::graph/$stage/HCLG.fst]} {
        set run [bench::kaldi graph $::kaldi $::dictionary $::arpa $::graph --stage $stage]
        bench::row "Kaldi, building the $stage graph (not counted)" "" {*}[figures $run]
    }
    set run [bench::kaldi decode $::graph $::dev $::graph/dev.trn --stage $stage --dither 0 {*}$args]
    report $name $::dev [dict replace $run out [bench::slurp $::graph/dev.trn]]
}

# "No higher" allows this many points.
proc noHigher {what wer limit} {bench::target [format "%s: WER %.2f is no higher than %.2f" $what $wer $limit] {$wer <= $limit + 0.3}}

proc compared {baseline run} {
    set sides [lmap each [list $baseline $run] {
        egret::output [bench::cache last.trn] [dict get $each out]
        egret::readTranscripts [bench::cache last.trn] -format trn
    }]
    egret::compare [egret::local Corpus $::dev] {*}$sides
}

proc trainPart {} {
    bench::heading Training "CPU s" "wall s" "peak MB"
    foreach recipe {lda default} model [list $::lda $::full] {
        file delete -force $model.partial
        set ours($recipe) [bench::egret train $::train $::dictionary $model -recipe $recipe -unknown noise]
        bench::row "Egret, $recipe" {*}[figures $ours($recipe)]
    }
    file delete -force $::graph
    set peer [bench::kaldi train $::train $::dictionary $::kaldi]
    set toLda [bench::stepsCpu $peer prepare features mono mono-align deltas deltas-align lda]
    bench::row "Kaldi, to lda" [format %.1f $toLda] "" ""
    bench::row "Kaldi, to sat" {*}[figures $peer]
    puts ""
    ratio "training to LDA" $toLda [dict get $ours(lda) cpu] 5
    ratio "default training" [dict get $peer cpu] [dict get $ours(default) cpu] 5
}

proc decodePart {} {
    bench::heading "One pass" "WER %" "CPU s" "wall s" "peak MB"
    set ours [decode "Egret, lda" $::lda $::dev -adapt none]
    set peer [kaldiDecode "Kaldi, fast setting" lda --one-best --lm-weight 15 --beam 10.5]
    puts ""
    noHigher "against Kaldi's best at lda" [dict get $ours wer] 26.7
    noHigher "against its fast setting" [dict get $ours wer] [dict get $peer wer]
    ratio decoding [dict get $peer cpu] [dict get $ours cpu] 2
    bench::target "under 300 MB" {[dict get $ours mb] < 300}

    [NGramLM lm $::arpa] save [bench::cache trigram.bin]
    foreach form {ARPA binary} file [list $::arpa [bench::cache trigram.bin]] limit {2 0.2} {
        set script "[list System sys -load $::lda]; [list NGramLM lm $file]; \[Decoder dec sys -lm lm\] prepare"
        set seconds [dict get [bench::median {bench::measure [info nameofexecutable] -c $script}] wall]
        bench::target "ready to decode in $seconds s from process start, with the $form model (at most $limit)" {$seconds <= $limit}
    }
}

proc pruningPart {} {
    bench::heading "Phone look-ahead" "WER %" "CPU s" "wall s" "peak MB"
    foreach {lookahead beam wordBeam} {0 165 120 0.5 165 120 0 195 140 0.5 195 140} {
        report "-lookahead $lookahead -beam $beam -wordBeam $wordBeam" $::dev \
            [decodeByScript $::lda {dec decode corpus} -lookahead $lookahead -beam $beam -wordBeam $wordBeam]
    }
}

proc adaptPart {} {
    bench::heading Adaptation "WER %" "CPU s" "wall s" "peak MB"
    foreach mode {none incremental batch} {set ours($mode) [decode "Egret, -adapt $mode" $::full $::dev -adapt $mode]}
    set peer [kaldiDecode "Kaldi, sat" sat --lm-weight 17]
    puts ""
    lassign [lmap mode {none incremental batch} {dict get $ours($mode) wer}] none incremental batch
    noHigher "-adapt none" $none 26.7
    noHigher "-adapt batch" $batch [dict get $peer wer]
    ratio "-adapt batch" [dict get $peer cpu] [dict get $ours(batch) cpu] 3
    set share [expr {($none - $incremental) / ($none - $batch)}]
    bench::target [format "incremental gives %.0f%% of batch's gain (at least 50%%)" [expr {100 * $share}]] {$share >= 0.5}
    egret::output [bench::cache clean-incremental.wer] $incremental
}

proc alonePart {} {
    set commands {
        "no adaptation" {dec decode corpus}
        "batch, VTLN" {
            dec decode corpus
            [Labels labels corpus] alignResult dec
            sys useGaussians adapted
            egret::estimateWarps sys labels
            dec decode corpus
        }
        "batch, FSA" {egret::decodeBatch dec corpus -vtln 0 -mllr 0}
        "incremental, VTLN" {egret::decodeIncremental dec corpus -fsa 0}
        "incremental, FSA" {egret::decodeIncremental dec corpus -vtln 0}
    }
    bench::heading "VTLN or FSA alone" "WER %" "CPU s" "wall s" "peak MB"
    dict for {name command} $commands {set runs($name) [report $name $::dev [decodeByScript $::full $command]]}
    puts ""
    foreach name [lrange [dict keys $commands] 1 end] {
        set comparison [compared $runs(no\ adaptation) $runs($name)]
        bench::target "$name: [egret::comparisonLine $comparison]" {[dict get $comparison verdict] eq "helps"}
    }
}

proc portPart {} {
    set channel [bench::data voip/dev]
    set clean [bench::slurp [bench::cache clean-incremental.wer]]
    bench::heading Porting "WER %" "CPU s" "wall s" "peak MB"
    set porting [bench::egret adapt $::full [bench::data voip/adapt] $::ported -unknown noise]
    bench::row "egret adapt on voip/adapt" "" {*}[figures $porting]
    set before [dict get [decode "voip/dev, unported, incremental" $::full $channel -adapt incremental] wer]
    set after [dict get [decode "voip/dev, ported, incremental" $::ported $channel -adapt incremental] wer]
    set batch [dict get [decode "voip/dev, ported, batch" $::ported $channel -adapt batch] wer]
    puts ""
    set share [expr {($before - $after) / ($before - $clean)}]
    bench::target [format "porting wins back %.0f%% of what the channel cost (at least 62%%)" [expr {100 * $share}]] {$share >= 0.62}
    noHigher "against Kaldi retrained" $batch 43.3
    bench::target "porting takes under a minute" {[dict get $porting wall] < 60}
}

foreach part [expr {[llength $argv] ? $argv : {train decode pruning adapt alone port}}] {
    if {$part ni {train decode pruning adapt alone port}} {egret::fail USAGE "the parts are train, decode, pruning, adapt, alone and port, not $part"}
    ${part}Part
}
bench::finish
