# egret scripts/bench/sphinx.tcl ?PART...?: PocketSphinx's en-us model with trigram.arpa. The parts, all by default:
#   peer         PocketSphinx itself on libri/dev; without it, its WER is taken as 27.8% and times are not compared
#   dev          the imported model there, with each kind of -adapt
#   supervised   -enrol and egret adapt, on five speakers of libri/adapt
# lib.tcl names what it needs.
source [file dirname [info script]]/lib.tcl

set parts [expr {[llength $argv] ? $argv : {peer dev supervised}}]
lassign [lmap name {dev trigram.arpa} {bench::data libri/$name}] dev arpa
set model [bench::cache sphinx-en-us]

proc report {name corpus run} {
    dict set run wer [bench::wer $corpus [dict get $run out]]
    bench::row $name [format %.2f [dict get $run wer]] [format %.1f [dict get $run cpu]] [format %.0f [dict get $run mb]]
    return $run
}

proc reportCost {name run} {bench::row $name "" [format %.1f [dict get $run cpu]] [format %.0f [dict get $run mb]]}

proc decode {name model corpus args} {report $name $corpus [bench::egret decode $model $corpus -lm $::arpa {*}$args]}

# A folder with a range of the utterances of each of libri/adapt's first five speakers.
proc excerpt {name first last} {
    set source [bench::data libri/adapt]
    set corpus [egret::local Corpus $source]
    set ids [join [lmap speaker [lrange [$corpus speakers] 0 4] {
        lrange [[egret::local Corpus -from $corpus -speakers $speaker] ids] $first $last
    }]]
    file mkdir [set folder [bench::cache $name]]
    foreach file {wav.scp text utt2spk} {
        egret::output $folder/$file [join [lmap line [split [bench::slurp $source/$file] \n] {
            if {[lindex [split $line] 0] ni $ids} continue
            set line
        }] \n]\n
    }
    return $folder
}

bench::heading "" "WER %" "CPU s" "peak MB"
reportCost "egret import" [bench::egret import /usr/share/pocketsphinx/model/en-us $model -lm ""]
set theirs [expr {"peer" in $parts ? [report "libri/dev, PocketSphinx" $dev [bench::pocketsphinx $dev -lm $arpa]] : {wer 27.8}}]
if {"dev" in $parts} {
    foreach mode {none incremental batch} {set $mode [decode "libri/dev, -adapt $mode" $model $dev -adapt $mode]}
}
if {"supervised" in $parts} {
    set known [excerpt sphinx-enrolment 0 9]
    set heldOut [excerpt sphinx-held-out 10 17]
    set plain [decode "five speakers, -adapt none" $model $heldOut -adapt none]
    set enrolled [decode "five speakers, -adapt none -enrol" $model $heldOut -adapt none -enrol $known -unknown noise]
    reportCost "egret adapt" [bench::egret adapt $model $known $model-adapted -unknown noise]
    set ported [decode "five speakers, -adapt none after egret adapt" $model-adapted $heldOut -adapt none]
}

puts ""
if {"dev" in $parts} {
    bench::target "a WER no higher than PocketSphinx's" {[dict get $none wer] <= [dict get $theirs wer]}
    if {"peer" in $parts} {
        set ratio [expr {[dict get $theirs cpu] / [dict get $none cpu]}]
        bench::target [format "1/%.1f of PocketSphinx's CPU time (at most 1/3)" $ratio] {$ratio >= 3}
    }
    foreach mode {incremental batch} {
        bench::target "-adapt $mode lowers the WER" {[dict get [set $mode] wer] < [dict get $none wer]}
    }
}
if {"supervised" in $parts} {
    bench::target "-enrol lowers the WER" {[dict get $enrolled wer] < [dict get $plain wer]}
    bench::target "egret adapt lowers the WER" {[dict get $ported wer] < [dict get $plain wer]}
}
bench::finish
