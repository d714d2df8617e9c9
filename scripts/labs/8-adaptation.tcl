title "VTLN, FSA and MLLR on a noisy channel"

step "Long and short vocal tracts"
prepare {
    lab::model en
    egret::enableVTLN en.features
    egret::addFSA en
    set sentence {the yellow boat was moving slowly over the deep blue water and we all saw her go away around the hill}
    Corpus voices -utterances [lmap voice {rms slt} name {man woman} {
        dict replace [egret::synthesise [lab::scratch $name.wav] $sentence -voice $voice] speaker $name
    }]
}
say {
    A model is an average of its training speakers and their microphones, and every user differs from that. This lab has
    three ways to adapt, with more and more parameters.

    The first has just one. A shorter vocal tract has all its resonances higher, by up to a fifth between men and women.
    Vocal tract length normalisation (VTLN) stretches the frequency axis to undo that. It finds the factor by trying each
    on some aligned speech, and keeping the likeliest.
}
run {
    en.features showWarps
    VTLN vtln en
    [Labels aligned voices] align en
    vtln accu aligned
    vtln show
}
ask {
    Playing a recording 1.1 times as fast raises every frequency by a tenth, as if the speaker had shrunk. Which factor
    will the man get then? Predict it; or make the speech with "[Channel fast -speed 1.1] corpus voices FOLDER", and measure.
}
hint {A factor above 1 raises the frequencies. The faster playing has done part of that work already.}
hint {Divide his present factor by 1.1.}
solution {
    [Channel fast -speed 1.1] corpus voices [lab::scratch fast]
    [Labels fastLabels [Corpus shrunk [lab::scratch fast]]] align en
    [VTLN fastVtln en] accu fastLabels
    lindex [lsort -stride 2 -index 1 -real [fastVtln scores man]] end-1
}
check {
    set predicted [expr {[lindex [lsort -stride 2 -index 1 -real [vtln scores man]] end-1] / 1.1}]
    lab::near $answer $predicted -within 0.06
}

step "A bad line"
prepare {
    lab::speech speech en -seconds 1500
    lab::speech own en -seconds 200 -oneSpeaker
    lab::holdOut own cleanEnrolment cleanTest -seconds 45
    NGramLM lm -words [lab::words speech] -sentences [dict values [dict remove [speech transcripts] {*}[cleanTest ids]]]
    en configure -lm lm
    # A rumble: white noise through a low-pass filter.
    set noise [apply {{} {
        expr {srand(1)}
        set x 0
        [set fs [egret::local FeatureSet]] set NOISE \
            [lmap - [lrepeat 48000 -] {set x [expr {0.8 * $x + 2000 * (rand() - 0.5)}]}] -kind samples
        $fs writeADC NOISE [lab::scratch rumble.wav]
        lab::scratch rumble.wav
    }}]
    Decoder dec en -beam 170 -maxActive 1500
    set systems {}
    proc measure {name hypotheses} {
        dict set ::systems $name $hypotheses
        egret::table [lmap {name hypotheses} $::systems {
            dict create system $name WER [format %.1f [dict get [egret::score cleanTest $hypotheses] wer]]
        }]
    }
}
say {
    Now a harder case. One speaker calls over a telephone line, from a noisy place. A Channel simulates that. We have
    some transcribed speech of theirs to adapt on, enrolment, and other speech to test on. The procedure measure keeps a
    table of word error rates.
}
run {
    Channel line -low 300 -high 3400 -codec mulaw -noise [list $noise] -snr 15
    foreach name {enrolment test} clean {cleanEnrolment cleanTest} {
        line corpus $clean [lab::scratch $name]
        Corpus $name [lab::scratch $name]
    }
    FeatureSet fs
    fs readADC CLEAN [lindex [lab::example cleanTest] 0]
    line apply fs NOISY CLEAN
    foreach name {CLEAN NOISY} {fs adc2mel $name $name 25ms -preemphasis 0.97}
    fs show CLEAN NOISY
    measure clean [dec decode cleanTest]
    measure noisy [dec decode test]
}
ask {The noise fills in the quiet parts. At a signal-to-noise ratio of 15 dB, how many times the noise's power has the speech?}
hint {A ratio of powers r is 10 log10(r) decibels.}
solution {expr {10 ** ([line configure -snr] / 10.0)}}
check {lab::near $answer [lab::worked] -within 0.03 -slips [list [expr {sqrt([lab::worked])}] "That is the ratio of amplitudes."]}

step "Moving the features: FSA"
say {
    Feature-space adaptation (FSA, also called constrained MLLR) maps each frame x to A x + b, with the A and b that make
    the speaker's aligned frames likeliest. The likelihood includes ln |det A|, or the best map would squash all frames
    onto one mean. The model does not change, so one model serves any number of speakers.
}
run {
    [Labels labels enrolment] align en
    set speaker [lindex [enrolment speakers] 0]
    set feature [en.codebooks item [en.codebooks name 0] configure -feature]
    en.features eval [test item [lindex [test ids] 0]]
    set original [en.features:$feature.data row 20]
}
task {Estimate the map along labels with a SignalAdapt named fsa, and type "answer". Like every estimator in Egret, it first
    accumulates statistics and then computes from them; see "help SignalAdapt".}
hint {"SignalAdapt fsa en" makes it. Then come the methods accu and compute.}
solution {
    SignalAdapt fsa en
    fsa accu labels
    fsa compute
}
check {
    lab::require {[egret::typeOf fsa] eq "SignalAdapt"} "There is no SignalAdapt named fsa yet."
    lab::require {[en.features fsaMatrix $speaker] ne ""} "The speaker has no matrix yet."
}
run {
    fsa show
    measure FSA [dec decode test]
}

step "What the matrix does"
say {Each row of the speaker's matrix is a row of A, with an element of b at its end. $original is one frame from before.}
run {
    set row [lindex [en.features fsaMatrix $speaker] 0]
    list [llength $original] [llength $row]
}
ask {What does coefficient 0 of $original become?}
hint {Multiply $original and $row element by element, add up, and add the last element of $row.}
solution {
    set y [lindex $row end]
    foreach a [lrange $row 0 end-1] value $original {set y [expr {$y + $a * $value}]}
    set y
}
check {
    en.features eval [test item [lindex [test ids] 0]]
    set y [en.features:$feature.data get 20 0]
    lab::near $answer $y -within 0.02 -slips [list [expr {$y - [lindex $row end]}] "That is A x; add b."]
}

step "Moving the model: MLLR"
say {
    Noise changes quiet sounds far more than loud ones, and one map cannot do both. Maximum likelihood linear regression
    (MLLR) maps the Gaussians' means instead, and so can have a matrix for each class of similar Gaussians. The classes
    form a tree: a node gets a matrix of its own if it has -minCount frames, and otherwise uses its parent's. So even
    Gaussians that the speaker never used are moved.
}
run {
    en.features clearSpeakers          ;# without FSA, to compare
    MLAdapt mllr en
    mllr accu labels
    mllr update -minCount 1500
    mllr show
    measure MLLR [dec decode test]
}
ask {"mllr tree" lists the nodes. How many numbers were estimated for the means in all, if each node whose form is not "none"
    has a full matrix and a bias?}
hint {In d dimensions, a matrix and a bias are d (d + 1) numbers. d is [llength $original].}
solution {
    set matrixN [llength [lmap node [mllr tree] {if {[dict get $node form] eq "none"} continue}]]
    expr {$matrixN * [llength $original] * ([llength $original] + 1)}
}
check {lab::near $answer [lab::worked] -within 0}
say {Compare that with the means that they moved, and with the frames that there were to learn from.}
run {
    expr {[en.codebooks configure -gaussianN] * [llength $original]}
    dict get [labels summary] frameN
    mllr undo
}

step "Without transcripts"
say {
    Callers do not bring transcripts. But the recogniser's own output will do, errors and all, since one matrix is shared by
    all sounds and the right frames outvote the wrong. So: decode, align with the result, adapt, and decode again.
}
run {
    set first [dec decode test]
    Labels guesses test
}
task {Adapt to test by FSA, with neither its transcripts nor enrolment. Decode it again, and give the result:
    "answer [dec decode test]". The method alignResult of Labels aligns what a decoder has just recognised.}
hint {"guesses alignResult dec" comes first. The statistics in fsa are still those of enrolment, so clear them.}
hint {Then "fsa accu guesses" and "fsa compute".}
solution {
    guesses alignResult dec
    fsa clear
    fsa accu guesses
    fsa compute
    dec decode test
}
check {
    lab::require {[llength [guesses ids]]} "guesses has no alignments yet."
    lab::require {[en.features fsaMatrix $speaker] ne ""} "The speaker has no matrix yet."
    lab::require {[dict get [fsa speakers] $speaker] <= [dict get [guesses summary] frameN]} "fsa holds more speech than test has."
    lab::require {$answer eq [dec decode test]} "That is not what the decoder now recognises in test."
}
run {measure "FSA, no transcripts" [dec decode test]}

step "Is the gain real?"
say {
    "egret decode" goes further by default: VTLN, FSA and, with enough speech, MLLR, on Gaussians that were themselves
    trained on adapted speech.

    A small test can flatter by luck. A paired bootstrap test draws many new test sets from the utterances that we have,
    and scores both systems on each. If the difference nearly always has one sign, it is real.
}
run {
    en.features clearSpeakers
    measure batch [egret::decodeBatch dec test]
    egret::comparisonLine [egret::compare test [dict get $systems noisy] [dict get $systems batch]]
}
ask {Is MLLR really better or worse than FSA on this test? Answer with the verdict: helps, hurts or unclear.}
hint {Both are in the dict $systems. "help compare" says which argument is the baseline.}
solution {dict get [egret::compare test [dict get $systems FSA] [dict get $systems MLLR]] verdict}
check {lab::require {[string tolower $answer] eq [lab::worked]} "The test does not say \"$answer\"."}
say {An interval narrows with the square root of the test's size. To see a gain of one point takes thousands of words.}
