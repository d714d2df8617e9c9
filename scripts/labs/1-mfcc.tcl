title "From waveform to MFCC"

step "The prompt, and a waveform"
prepare {
    lab::model en
    lab::speech speech en
    lassign [lab::example speech -seconds 2 -wordN 3] audio words
    en.features eval $audio
    [HMM hmm en] make $words
    [Path path] viterbi hmm
}
say {
    A recogniser never sees a waveform. It sees a hundred short vectors a second, made to keep what tells one speech
    sound from another and to drop the rest. In this lab you build the usual ones, mel-frequency cepstral coefficients,
    a step at a time.

    The prompt speaks Tcl. A command is a line of words; $name is a variable's value; [ ] is the result of a command;
    { } keeps text as it is; and arithmetic goes in expr. Egret adds objects: "Type name" makes one, "name method" uses
    it, and "name:item" reaches inside. Tab completes, and "help FeatureSet" explains.

    A FeatureSet holds named signals. We read a recording into one, as ADC. The labels underneath come from an
    alignment, named path, which lab 4 explains. "play $audio" lets you hear it.
}
run {
    FeatureSet fs
    fs readADC ADC $audio
    fs:ADC configure
    set rate [fs:ADC configure -rate]
    fs show ADC -labels path
}
ask {How long is the recording, in seconds? Give a number, as in "answer 1.5", or a calculation, as in
    "answer [expr {3 / 2.0}]".}
hint {In a waveform a "frame" is one sample. -frameN counts them, and -rate says how many there are in a second.}
solution {expr {double([fs:ADC configure -frameN]) / $rate}}

step "Pitch"
prepare {
    fs adc2pow POWER ADC 40ms
    set start [expr {[lindex [lsort -indices -real [fs:POWER.data column 0]] end] / 100.0}]
}
say {
    Here are the loudest 40 milliseconds, which lie in a vowel. The vocal folds snap shut at a steady rate, the pitch,
    and each pulse rings in the mouth and throat. The ringing tells which vowel it is. The pitch tells mostly who is
    speaking, and how they feel; English recognisers throw it away.
}
run {
    fs cut VOWEL ADC ${start}s [format %.2fs [expr {$start + 0.04}]]
    fs show VOWEL
}
ask {What is the pitch here, in Hz? Within a tenth is close enough.}
hint {Count how often the pattern repeats in the picture, which is 0.04 s wide.}
hint {Pitch is repeats divided by seconds. The small wiggles inside each repeat are the ringing; do not count them.}
solution {
    # The period is the lag at which the signal is most like itself.
    set x [fs:VOWEL.data column 0]
    set likeness {}
    for {set lag [expr {int($rate / 400)}]} {$lag < $rate / 70} {incr lag} {
        set sum 0
        foreach a [lrange $x 0 end-$lag] b [lrange $x $lag end] {set sum [expr {$sum + $a * $b}]}
        lappend likeness $lag $sum
    }
    expr {$rate / [lindex [lsort -stride 2 -index 1 -real $likeness] end-1]}
}
check {lab::near $answer [lab::worked] -within 0.12}

step "The short-time spectrum"
say {
    Speech changes all the time, but little within some 25 ms. So we cut it into overlapping windows, one every 10 ms,
    taper the ends of each, and take its power spectrum. One window's result is a frame. Pre-emphasis first lifts the
    high frequencies, which are weak in speech.

    The window's length is a bargain. A long one resolves the harmonics of the pitch, as level stripes, and smears
    time. A short one shows single pulses, and blurs the harmonics into the broad resonances called formants.
}
run {
    fs spectrum LONG  ADC 50ms -preemphasis 0.97
    fs spectrum SHORT ADC 5ms -shift 2ms -preemphasis 0.97
    fs show LONG SHORT -labels path
    fs spectrum FFT ADC 25ms -preemphasis 0.97
    fs:FFT configure
}
ask {How many Hz apart are neighbouring coefficients of FFT?}
hint {The first coefficient is at 0 Hz, and the last at half the sample rate.}
hint {Between n coefficients there are n - 1 gaps.}
solution {expr {$rate / 2.0 / ([fs:FFT configure -coeffN] - 1)}}
check {
    set binN [fs:FFT configure -coeffN]
    lab::near $answer [lab::worked] -within 0.001 -slips [list \
        [expr {$rate / 2.0 / $binN}] "Nearly: count the gaps, not the coefficients." \
        [expr {double($rate) / ($binN - 1)}] "Samples can hold frequencies only up to half their rate."]
}

step "The mel scale"
say {
    The ear tells low frequencies apart better than high ones. The mel scale follows it:

        mel = 1127 ln(1 + Hz / 700)

    We add up the spectrum under 23 triangles, evenly spaced in mel. Each starts at the peak of the one before and ends
    at the peak of the next, so 25 frequencies describe them all. The sums also smooth away most of the harmonics.
}
run {
    fs showFilters -melN 23 -rate [expr {int($rate)}]
    fs melscale MEL FFT -melN 23 -low 0
}
ask {
    Work out those 25 frequencies, in Hz, from 0 to half the sample rate. Collect them in a list, and "answer $edges".
    A loop looks like this, and expr has log() and exp():

        set edges {}
        for {set i 0} {$i < 25} {incr i} {lappend edges [expr {$i * 10.0}]}
}
hint {Turn half the sample rate into mel, cut that into 24 equal parts, and turn each cut back into Hz.}
hint {The way back is Hz = 700 (exp(mel / 1127) - 1).}
solution {
    set top [expr {1127 * log(1 + $rate / 2.0 / 700)}]
    set edges {}
    for {set i 0} {$i < 25} {incr i} {lappend edges [expr {700 * (exp($top * $i / 24 / 1127) - 1)}]}
    set edges
}
say {"fs filterbank MINE FFT $edges" would use them. Half of the bands lie in the lowest quarter or so of the spectrum.}

step "The logarithm"
say {
    The bands' energies span many powers of ten, and a few loud frames would swamp all the rest. So we take their
    logarithms. The method log computes m ln(x + a); adding 1 keeps digital silence finite.
}
run {
    fs log LOGMEL MEL 1 1
    fs show MEL LOGMEL -labels path
}
ask {
    The speaker moves nearer to the microphone, and every sample doubles. By how much does a value of LOGMEL rise? Reason
    it out, or try it: "fs lin LOUD ADC 2 0" doubles the samples, and "fs:LOGMEL.data max" is the largest value.
}
hint {The spectrum is of power, which goes with the square of the samples.}
hint {ln(k x) = ln k + ln x.}
solution {
    fs lin LOUD ADC 2 0
    fs spectrum LOUD LOUD 25ms -preemphasis 0.97
    fs melscale LOUD LOUD -melN 23 -low 0
    fs log LOUD LOUD 1 1
    expr {[fs:LOUD.data max] - [fs:LOGMEL.data max]}
}
check {
    lab::near $answer [expr {log(2 ** 2)}] -within 0.01 -slips [list [expr {log(2)}] "That is the rise of the log amplitude." \
        4 "That is the factor before the logarithm." [expr {20 * log10(2)}] "That is in decibels; LOGMEL is a natural logarithm."]
}
say {A gain has become an added constant. So has any fixed filter, such as a microphone, with a constant for each band.
    The last step makes use of that.}

step "The cosine transform"
say {
    Neighbouring bands rise and fall together, as their covariance matrix shows. The Gaussians of lab 3 work best on
    coefficients that do not. A cosine transform of each frame's N bands nearly achieves that:

        c[k] = sqrt(2/N) * sum over n of  band[n] * cos(pi * k * (n + 0.5) / N)       n = 0 ... N-1

    These are the cepstra. c[0] (which is divided by a further sqrt 2) is the loudness, c[1] the tilt of the spectrum,
    and later ones are ever finer ripples. Keeping 13 drops what was left of the pitch.
}
run {
    [FMatrix bands] := [fs:LOGMEL.data covariance]
    bands show -title "Covariance of the log bands"
}
task {
    Write a procedure that computes c[k], for k of 1 or more, from a list of bands. Then type "answer". Start like this;
    pi is acos(-1), and [llength $bands] is N:

        proc cepstrum {bands k} {
            foreach band $bands {...}
            return ...
        }
}
hint {Keep a sum and a counter n, both from 0. "incr n" adds 1.}
hint {Tcl divides whole numbers as whole numbers: write 2.0 / $N, not 2 / $N.}
solution {
    proc cepstrum {bands k} {
        set N [llength $bands]
        set sum 0
        set n 0
        foreach band $bands {
            set sum [expr {$sum + $band * cos(acos(-1) * $k * ($n + 0.5) / $N)}]
            incr n
        }
        return [expr {sqrt(2.0 / $N) * $sum}]
    }
}
check {
    [set own [egret::local FeatureSet]] set BANDS fs:LOGMEL.data
    $own dct CEP BANDS
    foreach t {30 40} k {1 7} {
        lab::near [cepstrum [fs:LOGMEL.data row $t] $k] [$own:CEP.data get $t $k] -within 0.02 \
            -what "cepstrum \[fs:LOGMEL.data row $t\] $k"
    }
}
say {The method dct does the same for every frame. Leaving out the loudness, little is left off the diagonal.}
run {
    fs dct CEP LOGMEL -coeffN 13
    fs split SHAPE CEP 1 12
    [FMatrix cepstra] := [fs:SHAPE.data covariance]
    cepstra show -title "Covariance of cepstra 1 to 12"
}

step "Means and movement"
say {
    Two things remain. A microphone adds a constant to each cepstrum, so subtracting the mean over time removes the
    microphone. And a frame says nothing of which way the sound is moving, so we append each coefficient's slope over five
    frames, its delta, and the slope of that.
}
task {
    Make the feature MFCC in fs, with 39 coefficients: CEP less its mean, then the deltas of that, then their deltas.
    The methods are meansub, regression and merge; "help FeatureSet merge" explains one. Then type "answer".
}
hint {Each method takes the name of its result first, and then its sources: "fs meansub CMS CEP".}
hint {"fs regression D1 CMS" gives the deltas. Do it again to D1, and merge all three.}
solution {
    fs meansub CMS CEP
    fs regression D1 CMS
    fs regression D2 D1
    fs merge MFCC CMS D1 D2
}
check {
    lab::require {"MFCC" in [fs:]} "fs has no feature MFCC yet."
    lab::near [fs:MFCC configure -coeffN] 39 -what "fs:MFCC configure -coeffN"
    [set own [egret::local FeatureSet]] set CEP fs:CEP.data
    $own meansub 0 CEP
    foreach part {1 2} {$own regression $part [expr {$part - 1}]}
    foreach part {0 1 2} name {"CEP less its mean" "the deltas" "the deltas of the deltas"} {
        $own set GIVEN fs:MFCC.data
        $own split GIVEN GIVEN [expr {13 * $part}] [expr {13 * $part + 12}]
        [set error [egret::local FMatrix]] := $own:GIVEN.data
        $error -= $own:$part.data
        lab::require {max([$error max], -[$error min]) < 0.01} "Coefficients from [expr {13 * $part}] on are not $name."
    }
}
run {
    fs meansub EVEN MFCC -a 1          ;# for the picture: every coefficient on one scale
    fs show EVEN -labels path
    en.features desc
}
say {
    That is how the shipped model makes its features. You know nearly every line now; labs 6 and 8 explain the rest.
}
