# egret scripts/bench/sphinx.tcl ?-alone?: PocketSphinx's en-us model on libri/dev with trigram.arpa, imported and in
# PocketSphinx itself. With -alone, PocketSphinx is not run, and its figures are those of docs/importing.md.
# lib.tcl names what it needs.
source [file dirname [info script]]/lib.tcl

lassign [lmap name {dev trigram.arpa} {bench::data libri/$name}] dev arpa
set model [bench::cache sphinx-en-us]

proc report {name run} {
    dict set run wer [bench::wer $::dev [dict get $run out]]
    bench::row $name [format %.2f [dict get $run wer]] [format %.1f [dict get $run cpu]] [format %.0f [dict get $run mb]]
    return $run
}

bench::heading "libri/dev" "WER %" "CPU s" "peak MB"
set run [bench::egret import /usr/share/pocketsphinx/model/en-us $model]
bench::row "egret import" "" [format %.1f [dict get $run cpu]] [format %.0f [dict get $run mb]]
set theirs [expr {"-alone" in $argv ? "" : [report PocketSphinx [bench::pocketsphinx $dev -lm $arpa]]}]
foreach mode {none incremental batch} {
    set $mode [report "egret decode -adapt $mode" [bench::egret decode $model $dev -lm $arpa -adapt $mode]]
}

puts ""
bench::target "a WER no higher than PocketSphinx's" {[dict get $none wer] <= [dict get $theirs wer]}
set ratio [expr {[dict get $theirs cpu] / [dict get $none cpu]}]
bench::target [format "1/%.1f of PocketSphinx's CPU time (at most 1/3)" $ratio] {$ratio >= 3}
foreach mode {incremental batch} {
    bench::target "-adapt $mode lowers the WER" {[dict get [set $mode] wer] < [dict get $none wer]}
}
bench::finish
