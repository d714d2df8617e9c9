# Each step at the prompt, on inputs whose results are known.
source [file dirname [info script]]/lib/tap.tcl
source [file dirname [info script]]/lib/sound.tcl
FeatureSet fs

proc result {step args} {
    fs $step Y {*}$args
    fs:Y.data
}

proc peakOf {feature} {
    set frame [fs:$feature.data row 0]
    lsearch -exact -real $frame [tcl::mathfunc::max {*}$frame]
}

fs set X {{1 2} {3 5} {8 4} {4 1}}
near lin [result lin X 2 -1] {1 3 5 9 15 7 7 1}
near log [result log X 2 1] [lmap x {1 2 3 5 8 4 4 1} {expr {2 * log($x + 1)}}]
near "log has a floor" [lindex [result log X 1 -1 -floor 0.5] 0 0] [expr {log(0.5)}]
near exp [result exp X 3 0.5] [lmap x {1 2 3 5 8 4 4 1} {expr {3 * exp($x / 2.0)}}]
near pow [result pow X 2 2] {2 8 18 50 128 32 32 2}
fails "results must be finite" {fs exp X X 1 100} ARGUMENT "exp X: some results are too large or are not numbers"
near meansub [result meansub X] {-3 -1 -1 2 4 1 0 -2}
fs meansub Y X -a 2
near "with variances" [fs:Y.data variance] {0.25 0.25}
fs set FLAT {{7.1 1} {7.1 1} {7.1 3} {7.1 5}}
near "a constant coefficient becomes 0" [lindex [result meansub FLAT -a 1] 0 0] 0
near "-skipRepeats leaves runs out of the mean" [result meansub FLAT -skipRepeats] {0 -3 0 -3 0 -1 0 1}
near delta [result delta X] {2 3 7 2 1 -4 -4 -3}
near "-delta may be a time" [result delta X -delta 20ms] {7 2 3 -1 3 -1 1 -4}
near regression [result regression X] {1.6 0.7 1.3 0 0.7 -0.6 -0.2 -1.1}
near shift [result shift X -delta -1] {3 5 8 4 4 1 4 1}
near adjacent [lindex [result adjacent X -delta 1] 0] {1 2 1 2 3 5}
near preemphasis [result preemphasis X -a 0.5] {0.5 1 2.5 4 6.5 1.5 0 -1}
near dct [lindex [result dct X -coeffN 2] 0] [list [expr {3 / sqrt(2)}] [expr {-1 / sqrt(2)}]]
near split [result split X 1 1] {2 5 4 1}
near merge [result merge X Y X] {1 2 2 1 2 3 5 5 3 5 8 4 4 8 4 4 1 1 4 1}
near "cut includes both ends" [result cut X 1 20ms] {3 5 8 4}
near "or runs to the last frame" [result cut X 3 -1] {4 1}
near "matmul takes a list" [result matmul X {{1 1} {1 -1}} -cut 1] {3 8 12 5}
[FMatrix m] := {{0 1}}
near "an FMatrix" [result matmul X m] {2 5 4 1}
fs matrix M {{1 0}}
near "or a named matrix" [result matmul X M] {1 3 8 4}
near apply [result apply X {frames {lmap frame $frames {tcl::mathop::* {*}$frame}}} -coeffN 1] {2 15 32 4}

fails "a wrong matrix" {fs matmul X X {{1 2 3}}} SHAPE \
    "matmul X: the matrix is 1x3, but needs a column for each of the source's 2 coefficients"
fails "a missing one" {fs matmul X X LDA} NAME {no matrix named "LDA"*}
fails "a missing source" {fs lin X FLAP 1 0} NAME {no feature named "FLAP"; did you mean "FLAT"?}
fails "coefficients out of range" {fs split X X 1 2} SHAPE "*cannot take coefficients 1 to 2: the source has 0 to 1"
fails "frames out of range" {fs cut X X 4 5} SHAPE "cut X: cannot start at frame 4: the source has 4, numbered from 0"
fs cut SHORT X 0 2
fails "unequal lengths" {fs merge X X SHORT} SHAPE "merge X: the sources must be equally long, and have 3 and 4 frames"
fs set SLOW fs:X.data -shift 20ms
fails "unequal shifts" {fs merge X X SLOW} SHAPE "merge X: the sources must have one shift, and have 10ms and 20ms"
fails "the wrong kind of source" {fs spectrum X X 20ms} TYPE "spectrum X: the source must hold samples, as readADC*"
fails "an error in one's own step" {fs apply X X {frames {error oops}}} ARGUMENT "apply X: oops"
fails "or a wrong width" {fs apply X X {frames {list 1 2}}} SHAPE "*1 coefficients, not 2; say so with -coeffN 1"
near "failures change nothing" [fs:X.data] {1 2 3 5 8 4 4 1}

fs:X.data set 0 0 100
near "data can be edited" [lindex [result lin X 1 0] 0] {100 2}
near "without touching a copy" [fs:SLOW.data row 0] {1 2}
fs:X.data := {{1 2 3}}
near "or replaced by another shape" [result split X 2 2] 3
fs:X.data resize 0 3
fails "even an empty one" {fs lin Y X 1 0} DATA "the feature X is empty"

fs set ADC [tone 1000 0.1] -kind samples
fs spectrum FFT ADC 16ms
is "whole windows only" [fs:FFT configure] {-name FFT -kind spectrum -frameN 9 -coeffN 129 -rate 16000.0 -shift 0.01}
set hammingSum [expr {0.54 * 256 - 0.46}]
near "a tone's power, under a Hamming window" [expr {[fs:FFT.data get 0 16] / (4000 * $hammingSum) ** 2}] 1 1e-3
near adc2pow [result adc2pow ADC 16ms -shift 50ms] {3.2e7 3.2e7} 5000
near logEnergy [lindex [result logEnergy ADC 16ms] 0] [expr {log(256 * 3.2e7)}] 1e-3
near zero [lindex [result zero ADC 1025] 0] 2000
fs lin OFFSET ADC 1 5000
near -removeDC [lindex [result adc2pow OFFSET 16ms -removeDC] 0] 3.2e7 5000
fs melscale MEL FFT -melN 16
near "adc2mel is spectrum, melscale and log" [result adc2mel ADC 16ms -melN 16] [result log MEL 1 0 -floor 1] 0
fs set ONES [list [lrepeat 9 1]] -kind spectrum
near "filterbank makes triangles" [result filterbank ONES {0 2000 4000 8000}] {2 3}
foreach {ratio bin} {1.25 20 0.875 14} {
    fs VTLN WARPED FFT $ratio
    is "VTLN by $ratio moves the peak" [peakOf WARPED] $bin
}
near "by 1, nothing" [result VTLN FFT 1] [fs:FFT.data] 0
fs set RAMP {{0 1 2 3 4 5 6 7 8 9 10}} -kind spectrum
near "above the knee, a line leads to the end" [result VTLN RAMP 2] {0 0.5 1 1.5 2 2.5 3 3.5 4 7 10}
fs adc2pow BRIEF ADC 5ms
fs merge BOTH MEL BRIEF
is "merge drops the frames that only a shorter window has" \
    [list [fs:BRIEF configure -frameN] [fs:BOTH configure -frameN]] {10 9}
fails "too many bands" {fs melscale Y FFT -melN 200} ARGUMENT "*use fewer bands or a longer window"
fails "bands past the top" {fs melscale Y FFT -high 9000} ARGUMENT "*within 0 to 8000 Hz*"
fails "a time without its unit" {fs spectrum Y ADC 0.025} ARGUMENT "*a time takes a unit, as in 25ms"
fails "too little audio" {fs spectrum Y ADC 1s} DATA "the audio is too short: 100ms, and one window takes 1000ms"
done
