# egret scripts/bench/car.tcl: commands and digits in a simulated car, beside PocketSphinx; and long recordings of them.
source [file dirname [info script]]/lib.tcl

set model [bench::model car-default-Matched car/train-far]

proc decode {set task args} {bench::egret decode $::model [bench::data car/$set] -grammar [bench::data car/$task.gram] {*}$args}
proc report {name set run} {
    set wer [bench::wer [bench::data car/$set] [dict get $run out]]
    bench::row $set $name [format %.2f $wer] [format %.1f [dict get $run cpu]] [format %.0f [dict get $run mb]]
    return $wer
}

bench::heading Set Decoder "WER %" "CPU s" "Peak MB"
foreach task {digits commands} most {10 35} {
    set ours [bench::median {decode $task-far $task}]
    set wer [report Egret $task-far $ours]
    set peer [bench::pocketsphinx [bench::data car/$task-far] -jsgf [bench::data car/$task.gram]]
    report PocketSphinx $task-far $peer
    set ratio [expr {[dict get $peer cpu] / [dict get $ours cpu]}]
    lappend targets "$task-far: at most $most% WER" "$wer <= $most" \
        [format "$task-far: %.1f times as fast as PocketSphinx (at least 5)" $ratio] "$ratio >= 5"
}
report "Egret, -enrol" digits-far [decode digits-far digits -enrol [bench::data car/enrol-far]]

set cut [report Egret digits-cut [decode digits-cut digits]]
set long [report Egret digits-long [set run [decode digits-long digits]]]
foreach {name condition} $targets {bench::target $name $condition}
bench::target "automatic end-points cost at most 1.5 points" {$long - $cut <= 1.5}

Corpus recordings [bench::data car/digits-long]
egret::output [bench::cache long.trn] [dict get $run out]
set found [egret::readTranscripts [bench::cache long.trn] -format trn]
foreach id [recordings ids] {
    if {![llength [recordings:$id configure -words]]} {bench::target "$id, which is noise, gives no words" {![llength [dict get $found $id]]}}
}

# The delay is the audio that had been read when an utterance was recognised, less the end of the last word that was
# said in it. That comes from aligning the true transcript.
foreach line [split [string trim [dict get [bench::egret align $model [bench::data car/digits-long]] out]] \n] {
    lassign $line id - start duration
    dict lappend wordEnds $id [expr {$start + $duration}]
}
Decoder dec [System sys -load $model] -lm [Grammar digits [bench::data car/digits.gram]]
dict for {id ends} $wordEnds {
    Listener ear dec [recordings:$id configure -audio]
    while {[set heard [ear next]] ne {}} {
        set last [lindex $ends [lsearch -real -bisect $ends [dict get $heard end]]]
        if {$last > [dict get $heard start]} {lappend delays [expr {[dict get $heard heard] - $last}]}
    }
}
set delays [lsort -real $delays]
puts [format "listen: %d utterances, printed %.2f s after their last word (median), %.2f s (95%%), %.2f s (most)" [llength $delays] \
    {*}[lmap share {0.5 0.95 1} {lindex $delays [expr {round($share * ([llength $delays] - 1))}]}]]
set promptN [expr {[lsearch -real -bisect $delays 0.7] + 1}]
bench::target "listen prints within 0.7 s ($promptN utterances do)" {[lindex $delays end] <= 0.7}
bench::finish
