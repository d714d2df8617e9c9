# The picture of each kind of object.
source [file dirname [info script]]/lib/tap.tcl
source [file dirname [info script]]/lib/pictures.tcl
source [file dirname [info script]]/lib/sound.tcl
source [file dirname [info script]]/lib/tones.tcl

proc lineWith {text pattern} {lsearch -inline [split $text \n] $pattern}

[FeatureSet fs] set MAP {{0 9} {9 4}} -shift 0.5s
is "a heat map" [drawn fs show MAP -width 30 -height 6] [join {
    "MAP (coefficient)"
    "0 [ .:-=+*#%@] 9"
    "1 +@@@@@@@@@@@@@=============="
    "0 +             @@@@@@@@@@@@@@"
    "  ++------------+------------+"
    "   0           0.5           1"
    "            time (s)"} \n]
fs set ADC [concat [tone 2000 0.2] [tone 6000 0.2]] -kind samples
fs spectrum FFT ADC 20ms
set picture [drawn fs show FFT -height 25]
like "a spectrogram has each tone at its frequency" [lineWith $picture "2000 +*"] "2000 +[string repeat @ 38]"
like "and its time" [lineWith $picture "6000 +*"] "6000 +    *\[%@\]"
like "a part of it" [drawn fs:FFT show -from 100ms -to 0.2s] "* 0.1 * 0.2\n*"
fails "a part that is not there" {fs show FFT -from 2s} ARGUMENT "there is nothing from 2s to the end; it lasts 0.39s"
fails "a feature that is not there" {fs show FFT MEL} NAME "*MEL*"

tones::train 12
set words [corpus:train-001 configure -words]
[Decoder dec sys -latticeBeam 300] decode corpus:train-001
Lattice lattice dec
[HMM hmm sys] make $words
[Path path] fwdBwd hmm
set picture [drawn sys.features show ADC LOGMEL -labels dec -width 120]
like "words are under the features" [lineWith $picture " words |*"] *[join $words *]*
like "and phones" [lineWith $picture "phones |*"] *SIL*[join [dict get $tones::words [lindex $words 0]] *]*SIL*

set weights [sys.features response MEL]
[FMatrix bands] mul sys.features:WARPED.data $weights
near "a step's response is its filter bank" [[FMatrix ratio] := bands; ratio /= sys.features:MEL.data; list [ratio min] [ratio max]] {1 1}
fails "which needs a spectrum" {sys.features response CEP} TYPE "CEP is not computed from a spectrum"
like "one filter" [drawn fs showFilters -edges {0 4000 8000} -width 45] {*1 filter*  1 +                  *\*\**}

[SampleSet samples sys] gather labels
BBITree bbi sys.codebooks -depth 3
[LDA lda sys CMS] accu labels
lda compute -dimN 4
[VTLN vtln sys -step 0.1] accu labels
[MLAdapt mllr sys] accu labels
mllr update -minCount 300 -backOff 1
set nodeX [lindex [mllr nodes A-m] 0]
[System adapted] load [sys save model; list model]
egret::addFSA adapted
[SignalAdapt fsa adapted] adapt labels
System tied -load model
[SemiTied semiTied tied] byPhone
fails "semi-tying has nothing to show at first" {semiTied show labels} STATE "there are no transforms*"
semiTied accu labels
semiTied update -minFrames 50
near "the update's matrix is the one in force" [semiTied matrix A-m] [tied.codebooks:A-m.transform puts]
regexp {before: correlation (\S+).*after: correlation (\S+)} [drawn semiTied show labels -width 140] -> before after
holds "and lowers the correlation" {$after < $before}
set report [egret::trainModels [System trained -load model] labels -iterationN 3]

is "a tree" [drawn sys.tree show ROOT-m -limit 3] "ROOT-m\n0=A?\n|- no: 0=B?  ...\n`- yes: A-m"
is "for one phone" [drawn sys.tree show ROOT-m -phone D] "ROOT-m, for D\nD-m"
[HMM short sys] make e
is "an HMM" [drawn short show -level words] [join {
    "HMM: 9 states"
    "  -1  start  -> 0, 3"
    "   0  SIL    -> 3"
    "   3  e  E   -> 6, 9"
    "   6  SIL    -> 9"
    "   9  end"} \n]
set picture [drawn egret::showConfusions {u {a a a b b c} v {b}} {u {a a a c c c} v {b d}} -width 62]
is "confusions are counted by row and column" [lmap word {a b c (inserted)} {regexp -all -inline {\d} [lineWith $picture "*$word +*"]}] \
    {3 {1 2} 1 1}
fails "a report that is not one" {egret::showTraining {wer 3}} FORMAT "*it has no number for score"
fails "a dimension too high" {samples show A-m -dims {0 13}} ARGUMENT "-dims *12*"
fails "frames of another size" {sys.codebooks:A-m show -data {{1 2}}} SHAPE "the frames have 2 coefficients*"
fails "an unknown phone" {lda show labels -phones {A Q}} NAME "the speech has no phone \"Q\"*"

# Each call, the program that makes its file, and what its text must hold.
set calls [list \
    {labels show train-001}                   gnuplot "train-001*waveform*spectrum (Hz)*dB*words*phones*time (s)" \
    {corpus:train-001 show -labels lattice}   gnuplot "*words*[lindex $words 0]*time (s)" \
    {sys.features showFilters -warp 1.1}      gnuplot "MEL: 23 filters, warp factor 1.1*frequency (Hz)" \
    {sys.features showWarps}                  gnuplot "*warped frequency (Hz)*0.8*1.2*4000*spoken frequency (Hz)" \
    {samples show A-m}                        gnuplot "A-m: *CMS, coefficient 1*frames*Gaussians*CMS, coefficient 0" \
    {bbi show A-m -data samples}              gnuplot "*buckets*boxes*####*" \
    {lda show}                                gnuplot "*eigenvalue*dimension" \
    {lda show labels -phones {A B}}           gnuplot "*before*A*B*CMS, coefficient*LDA, dimension*" \
    {lda show path}                           gnuplot "*before*LDA, dimension*" \
    {semiTied show labels}                    gnuplot "*correlation*" \
    {vtln show}                               gnuplot "*train-speaker0: 1.0*warp factor" \
    {fsa show train-speaker1}                 gnuplot "FSA for train-speaker1*A - I*bias*" \
    [list mllr show $nodeX]                   gnuplot "MLLR, node $nodeX*A - I*" \
    {path show alpha beta gamma}              gnuplot "alpha*best path*beta*gamma*posterior*phones*time (frames)" \
    {dec.path show -from 10 -to 40}           gnuplot "alpha* 10 * 40\n*" \
    {lattice show -view slots}                gnuplot "Confusion network*[join $words *]*" \
    {lattice show -view time}                 gnuplot "Lattice*[join $words *]*" \
    [list egret::showTraining $report]        gnuplot "*score (nats a frame)*Gaussians* 1 * 2 * 3\n*iteration" \
    {egret::showConfusions {u {a b}} {u a}}   gnuplot "Confusions: WER 50.00 %*(deleted)*" \
    {lda.within show}                         gnuplot "lda.within: 13 x 13*row*column" \
    {lda.eigenvalues show}                    gnuplot "*element" \
    {sys.distribs:A-m show}                   gnuplot "A-m*weight*Gaussian" \
    {mllr show}                               dot     "*node 0*Gaussians*frames*" \
    {short show}                              dot     "*E-m *-> 4 (0.*), 5 (0.*" \
    {hmm show -level phones -from 3 -limit 2} dot     "*-1  ... *  ..." \
    {sys.tree show}                           dot     "ROOT-b*yes: A-b*" \
    {lattice show}                            dot     "Lattice*[join $words *]*"]
set objects [objects]
foreach {call program pattern} $calls {
    like $call [drawn {*}$call] $pattern
    given $program {holds "also as SVG" {[llength [svgTexts {*}$call]] > 3}}
}
is "drawing leaves no objects behind" [objects] $objects

withPath . {
    fails "without Graphviz" {hmm show -file a.png} STATE "*dot: install the package graphviz"
    like "text needs no program" [drawn hmm show] HMM:*
}
given dot {
    foreach word [list {"];x->y} {<b>x</b>} {\N\G\l} &amp\; &x\; a|b\{c \u00e9 \\] {
        sys.dictionary add $word E
        short make [list $word]
        holds "$word stays text in a graph" {$word in [svgTexts short show -level words]}
    }
}
done
