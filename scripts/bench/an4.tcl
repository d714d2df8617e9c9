# egret scripts/bench/an4.tcl ?-alone?: monophones on AN4, beside Kaldi's unless -alone. lib.tcl names what it needs.
source [file dirname [info script]]/lib.tcl

lassign [lmap name {train test an4.dic an4.lm} {bench::data an4/$name}] train test dictionary lm
set model [bench::cache an4-mono]
set training [bench::median {bench::egret train $train $dictionary $model -recipe mono -unknown noise}]
set hypotheses [dict get [bench::egret decode $model $test -lm $lm -adapt none] out]
set score [bench::score $test $hypotheses -map {oh o}]

bench::heading "AN4 monophones" "WER %" "training CPU s" "wall s" "peak MB"
bench::row Egret [format %.1f [dict get $score wer]] {*}[lmap key {cpu wall mb} {format %.1f [dict get $training $key]}]
if {$argv ne "-alone"} {
    set kaldi [bench::cache kaldi-an4]
    set peer [bench::kaldi train $train $dictionary $kaldi --leaves 1800 --gaussians 9000]
    bench::kaldi graph $kaldi $dictionary $lm $kaldi-graph --stage mono
    bench::kaldi decode $kaldi-graph $test $kaldi.trn --stage mono --beam 20 --lattice-beam 10
    set peerCpu [bench::stepsCpu $peer features mono]
    bench::row Kaldi [format %.1f [bench::wer $test [bench::slurp $kaldi.trn] -map {oh o}]] [format %.1f $peerCpu] "" ""
    set ratio [expr {$peerCpu / [dict get $training cpu]}]
    puts ""
    bench::target [format "training is %.1f times as fast as Kaldi's (at least 5)" $ratio] {$ratio >= 5}
} else {
    puts ""
}
bench::target "WER at most 12%" {[dict get $score wer] <= 12}
bench::target "training in under 300 MB" {[dict get $training mb] < 300}

foreach name {ref hyp} text [list [bench::slurp $test/ref.trn] $hypotheses\n] {
    egret::output [bench::cache $name.trn] [regsub -all -nocase {\moh\M} $text o]
}
set report [exec sctk sclite -r [bench::cache ref.trn] trn -h [bench::cache hyp.trn] trn -i rm -o rsum stdout]
regexp {\| Sum +\| +\d+ +\d+ +\| +\d+ +(\d+) +(\d+) +(\d+)} $report -> substitutionN deletionN insertionN
set counts [lmap key {substitutionN deletionN insertionN} {dict get $score $key}]
bench::target "substitutions, deletions and insertions ($counts) are sclite's" {$counts eq "$substitutionN $deletionN $insertionN"}
bench::finish
