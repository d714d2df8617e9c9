# Noise compensation: the steps, and the recipes' choice of them.
source [file dirname [info script]]/lib/tap.tcl
source [file dirname [info script]]/lib/sound.tcl
source [file dirname [info script]]/lib/tones.tcl

FeatureSet fs
proc after {step rows args} {
    fs set IN $rows
    fs $step OUT IN {*}$args
    fs:OUT.data column 0
}

# A noise of power 2, with a sound of power 200 in frames 50 to 59.
set quiet [lrepeat 50 {2 2}]
set burst [concat $quiet [lrepeat 10 {202 202}] $quiet]
proc samples {column} {list [lindex $column 10] [lindex $column 55]}
near "spectral subtraction leaves the sound, and a floor" [samples [after denoise $burst -method subtract]] {0.02 200} 0.01
near "a Wiener filter's gain is speech / (speech + noise)" [samples [after denoise $burst]] [list 0.02 [expr {200.0 ** 2 / 202}]] 0.01
near "-excess and -floor" [samples [after denoise $burst -method subtract -excess 3 -floor 0.5]] {1 196} 0.01
near "digital silence is not taken for the noise" \
    [lrange [after denoise [concat [lrepeat 20 {0 0}] $burst] -method subtract] 19 21] {0 0.02 0.02} 0.001
near "the estimate follows a noise that changes" \
    [lindex [after denoise [concat [lrepeat 400 {2 2}] [lrepeat 400 {50 50}]] -method subtract] end] 0.5 0.01
is "all silence stays so" [after denoise [lrepeat 3 {0 0}]] {0.0 0.0 0.0}
near "one frame is its own noise" [after denoise {{5 5}}] 0.05
fails "logarithms are no powers" {after denoise {{1 -1}}} ARGUMENT "*must hold powers*negative*"

set values {-100 -2 0 3 80}
near "mask adds powers" [after mask [concat {*}[lrepeat 150 $values]] -2] \
    [concat {*}[lrepeat 150 [lmap x $values {expr {log(exp($x) + exp(-2))}}]]] 1e-4

foreach pauseN {10 200} {
    near "means from speech alone are the same with $pauseN frames of pause" \
        [lindex [after meansub [concat [lrepeat $pauseN {1 1}] [lrepeat 20 {9 9}] [lrepeat 20 {11 11}]] -speech 0.25] end] 1
}
near "frames that are all alike all count" [after meansub {{4 4} {4 4}} -speech 0.25] {0 0}

tones::corpus train 60 1
Corpus test [tones::corpus test 12 2]
tones::dictionary words.dict
writeWav hiss.wav [hiss 3]
is "clean speech is not noisy" [egret::isNoisy test] 0
[Channel car -noise hiss.wav -snr 3:9 -seed 2] corpus test far
is "speech in noise is" [egret::isNoisy [Corpus far far]] 1
is "training on it" [dict get [runEgret train train words.dict model -noise hiss.wav] status] 0
System sys -load model
is "compensates" [lmap step {denoise mask} {llength [egret::StepsOf sys.features $step]}] {1 1}
Decoder dec sys -lm [Grammar loop -words [dict keys $tones::words] -loop 1]
foreach way {egret::decodeIncremental egret::decodeBatch} {
    holds "$way recognises in that noise" {[dict get [egret::score far [$way dec far]] wer] < 5}
}
done
