# egret scripts/bench/en.tcl ?PART...?: the figures on the card of the shipped model. The parts are start, clean,
# conditions and prompts, all by default. prompts needs the Debian packages asterisk-core-sounds-en and
# asterisk-core-sounds-en-wav, and lib.tcl names what the others need. EGRET_MODEL names another model to measure.
source [file dirname [info script]]/lib.tcl

set root [file normalize [file dirname [info script]]/../..]
set model [egret::modelFolder [expr {[info exists env(EGRET_MODEL)] ? $env(EGRET_MODEL) : "en"}]]

# Prints a row, and returns its WER.
proc decodingRow {name folder args} {
    set run [bench::egret decode $::model $folder {*}$args]
    set wer [bench::wer $folder [dict get $run out]]
    bench::row $name [[egret::local Corpus $folder] configure -wordN] {*}[format "%.2f %.1f" $wer [dict get $run cpu]]
    return $wer
}

proc emptyCache {name} {
    file delete -force [bench::cache $name]
    bench::cache $name
}

proc startPart {} {
    set bytes [tcl::mathop::+ {*}[lmap file [glob -directory $::model *] {file size $file}]]
    set script "puts \[lindex \[time [list [list System sys -load $::model]]\] 0\]"
    set ms [expr {[dict get [bench::median {bench::measure [info nameofexecutable] -threads 2 -c $script}] out] / 1e3}]
    bench::heading MB "ms to load"
    bench::row {*}[format "%.2f %.0f" [expr {$bytes / 1e6}] $ms]
    puts ""
    bench::target "at most 15 MB" {$bytes <= 15e6}
    bench::target "it loads in at most 150 ms" {$ms <= 150}
}

proc cleanPart {} {
    set dev [bench::data libri/dev]
    bench::heading libri/dev words "WER %" "CPU s"
    set wer [decodingRow trigram.arpa $dev -lm [bench::data libri/trigram.arpa]]
    decodingRow "trigram.arpa, -adapt none" $dev -lm [bench::data libri/trigram.arpa] -adapt none
    decodingRow "its own language model" $dev
    puts ""
    bench::target "fewer errors than PocketSphinx's 27.8%" {$wer < 27.8}
}

# Training heard neither of these noises.
proc conditionsPart {} {
    set dev [egret::local Corpus [bench::data libri/dev]]
    set part [egret::local Corpus -from $dev -ids [egret::spread [$dev ids] [expr {[$dev itemN] / 3}]]]
    set sounds [bench::need EGRET_NOISE "the folder of noise recordings"]
    bench::heading "A third of libri/dev, with trigram.arpa" words "WER %" "CPU s"
    foreach {name options} [list \
        "as it is" {} \
        "300 to 3400 Hz, G.711" {-low 300 -high 3400 -codec mulaw} \
        "an engine or wind at 10 dB" [list -noise [list $sounds/engine-a.flac $sounds/wind.flac] -snr 10] \
    ] {
        [egret::local Channel {*}$options] corpus $part [set folder [emptyCache en-condition]]
        decodingRow $name $folder -lm [bench::data libri/trigram.arpa]
    }
}

# The language model is the demo's: it has the words of all the prompts, and the sentences of those that are not tested.
proc promptsPart {} {
    file mkdir [set folder [emptyCache en-prompts]]
    exec [info nameofexecutable] $::root/scripts/demo-corpus.tcl $folder /usr/share/doc/asterisk-core-sounds-en/core-sounds-en.txt.gz
    bench::egret lm $folder/train.txt $folder/prompts.arpa -vocabulary $folder/words.txt
    bench::heading "Telephone prompts at 8 kHz" words "WER %" "CPU s"
    decodingRow "a trigram of other prompts" $folder/test -lm $folder/prompts.arpa
    decodingRow "its own language model" $folder/test
}

set parts {start clean conditions prompts}
foreach part [expr {[llength $argv] ? $argv : $parts}] {
    if {$part ni $parts} {egret::fail USAGE "the parts are [join $parts {, }], not $part"}
    ${part}Part
}
bench::finish
