# A second stream on a learnt feature, and the recipe best.
source [file dirname [info script]]/lib/tap.tcl
source [file dirname [info script]]/lib/tones.tcl

FeatureSet fs
fs set X {{1 2} {-3 1}}
fs layer Y X {{1 0 0.5} {-1 -1 0}}
is "a layer adds its bias, and rectifies" [fs:Y.data puts] {{1.5 0.0} {0.0 2.0}}
fails "and needs a column for the bias" {fs layer Y X {{1 0}}} SHAPE "*and one for the bias"

tones::corpus train 60 1
Corpus test [tones::corpus test 6 2]
tones::dictionary words.dict
# The recipe itself, without the line that spares small corpora.
writeFile small.tcl [regsub -line {^if .*return$} [readFile [egret::dataFile scripts/recipes/best.tcl]] {set hours 9}]
foreach threadN {1 2} {
    is "it trains on $threadN" [dict get [runEgret train train words.dict model$threadN -recipe small.tcl -threads $threadN] status] 0
}
foreach file {features.bin codebooks.bin adapted.bin} {
    is "$file is the same for any number of threads" [zlib crc32 [readFile model1/$file binary]] [zlib crc32 [readFile model2/$file binary]]
}
foreach adapt {none incremental batch} {
    writeFile heard.trn [dict get [runEgret decode model1 test -adapt $adapt] out]
    is "it recognises with -adapt $adapt" [dict get [egret::score test [egret::readTranscripts heard.trn]] errorN] 0
}
is "it aligns" [llength [split [string trim [dict get [runEgret align model1 test] out]] \n]] [test configure -wordN]
is "it can be ported" [dict get [runEgret adapt model1 train ported] status] 0

System two -load model1
is "there are two streams, and two sets of Gaussians" [list [two.senones configure -streamN] [two gaussianSets]] {2 {independent adapted}}
is "its decoders start with wider beams" [[Decoder wide two] configure -beam] [expr {195 * [two configure -beamScale]}]
is "the second tree is the first, with other names" [two.senones.tree2 get ROOT-m {C A D}] [two.tree get ROOT-m {C A D}]/NARROW
fails "there is no third" {egret::trainStream two [Labels none test] NARROW} STATE "the system must have one stream*"

is "little speech gets the default model" [dict get [runEgret train train words.dict plain -recipe best] status] 0
System sys -load plain
is "of one stream" [sys.senones configure -streamN] 1
Labels labels [Corpus corpus train]
Bottleneck net sys FEAT -unitN 20 -layerN 1 -dimN 6
fails "training needs labels" {net train labels} DATA "*align first"
labels align sys
set before [dict get [net train labels -rate 0 -lastRate 0] score]
is "a rate of 0 changes nothing" [format %.4f [dict get [net train labels -rate 0 -lastRate 0] score]] [format %.4f $before]
foreach - {1 2 3} {set after [dict get [net train labels -batch 64] score]}
holds "training lowers the score" {$after < $before / 2}
is "the matrices are stored" [lmap name [net store M] {list $name [llength [sys.features matrix $name]]}] {{M1 20} {M2 6}}
fails "the feature must exist" {Bottleneck other sys NOTHING} NAME *NOTHING*

set distribs [sys.distribs:]
egret::trainBottleneck sys labels -passN 1 -classN 1 -shape {-unitN 8 -dimN 4}
is "the models outlast the tree of classes" [list [sys.distribs:] [sys gaussianSets]] [list $distribs {independent adapted}]
sys.distribs add extra [lindex [sys.codebooks:] 0]
fails "other classes are refused" {net train labels} STATE "the system has other distributions*"
done
