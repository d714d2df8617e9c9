# egret scripts/bench/network.tcl: on AN4, features and labels out to a NumPy network, and its scores back in.
# It needs python3-numpy; lib.tcl names the rest.
source [file dirname [info script]]/lib.tcl

lassign [lmap name {train test an4.dic an4.lm} {bench::data an4/$name}] train test dictionary lm
lassign [lmap name {model train test posteriors} {bench::cache an4-network-$name}] model trainFiles testFiles posteriors
bench::egret train $train $dictionary $model
bench::egret features $train -model $model -out $trainFiles
bench::egret features $test -model $model -out $testFiles
bench::egret align $model $train -format npy -out $trainFiles
bench::measure /usr/bin/python3 [egret::dataFile scripts/experiments/network.py] $trainFiles $testFiles $posteriors

set network [list -scores $posteriors -priors $trainFiles/ali.priors]
bench::heading Scores "WER %" "decoding CPU s"
foreach {name options} [list Gaussians {-adapt none} network $network "network, -scoreScale 1.5" [list {*}$network -scoreScale 1.5]] {
    set run [bench::egret decode $model $test -lm $lm {*}$options]
    bench::row $name [format %.1f [bench::wer $test [dict get $run out] -map {oh o}]] [format %.1f [dict get $run cpu]]
}
