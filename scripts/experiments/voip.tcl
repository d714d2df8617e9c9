# egret scripts/experiments/voip.tcl ?SPEAKERS? ?FOLDER?
#
# The experiments of the paper on recognising speech over NetMeeting connections, with its word accuracies beside ours.
# Its corpus is not public: libri/* stands in for its clean speech, and voip/* for the same speech after the channel.
# The test is SPEAKERS (9) of the 20 in */dev, about as many words as the paper's. Figure 2 goes to FOLDER (.).
# It needs EGRET_DATA, and trains the default model unless ../bench/lib.tcl's cache has it.
source [file dirname [info script]]/../bench/lib.tcl

lassign [concat $argv [lrange {9 .} [llength $argv] end]] speakerN folder
set model [bench::model libri-default libri/train]
NGramLM lm [bench::data libri/trigram.arpa]
Decoder dec [System sys -load $model] -lm lm

foreach {name set} {clean libri channel voip} {
    Corpus whole [bench::data $set/dev]
    Corpus $name -from whole -speakers [egret::spread [whole speakers] $speakerN]
    Labels ${name}Labels [Corpus ${name}Adapt [bench::data $set/adapt]]
}
cleanLabels align sys
egret::flexibleAlign sys channelLabels

# As in the paper, every result comes from incremental, delayed adaptation.
proc recognise {corpus args} {egret::decodeIncremental dec $corpus {*}$args}
proc accuracy {corpus words args} {format %.1f [expr {100 - [dict get [egret::score $corpus $words {*}$args] wer]}]}
proc test {corpus args} {accuracy $corpus [recognise $corpus {*}$args]}

# Starts again from the clean model, and runs the script on each of its sets of Gaussians, the adapted one last.
proc adapt {script} {
    sys load $::model
    foreach set {independent adapted} {
        sys useGaussians $set
        set result [uplevel 1 $script]
    }
    return $result
}

# The two sets share their weights and transitions, which must move only once.
proc map {weight} {
    set moves [expr {[sys configure -gaussians] eq "adapted"}]
    egret::estimateMAP sys channelLabels -update [list -weight $weight -weights $moves -transitions $moves]
}

proc mllr {minCount} {dict get [egret::estimateMLLR sys channelLabels -update [list -minCount $minCount]] matrixN}

# Adapts, aligns with the result, and adapts that again. The labels end as they were.
proc iterate {script} {
    channelLabels save [bench::cache voip-labels]
    adapt $script
    channelLabels align sys
    foreach set {independent adapted} {
        sys useGaussians $set
        uplevel 1 $script
    }
    channelLabels load [bench::cache voip-labels]
}

# Changes the description in a way that both sets of Gaussians should live with.
proc describe {script} {
    sys useGaussians independent
    uplevel 1 $script
    sys acceptFeatures
}

puts "Word accuracy in percent, on [clean configure -wordN] words of [llength [clean speakers]] speakers."

bench::table "Table 2: without supervised adaptation" "" clean paper channel paper
foreach {name options paperClean paperChannel} {
    "Baseline" {} 67.7 30.8   "VTLN only" {-fsa 0} 65.0 27.2   "FSA only" {-vtln 0} 65.5 28.4
    "Plain models" {-vtln 0 -fsa 0} 60.9 24.5   "The same, with the independent Gaussians" {-vtln 0 -fsa 0} "" ""
} {
    sys load $model
    # The paper has only speaker-adaptively trained Gaussians.
    if {$name eq "Plain models"} {sys useGaussians adapted}
    foreach corpus {clean channel} {set words($name,$corpus) [recognise $corpus {*}$options]}
    bench::row $name [accuracy clean $words($name,clean)] $paperClean [accuracy channel $words($name,channel)] $paperChannel
}
set baseline [accuracy channel $words(Baseline,channel)]
sys useGaussians adapted
[SignalAdapt fsa sys] accu channelLabels
fsa compute -by all
bench::row "Starting from the channel's FSA matrix" "" "" [test channel] 31.5

bench::table "Table 3: MAP" "Weighting factor" channel paper
bench::row "no MAP" $baseline 30.8
foreach {weight paper} {0.4 47.0 0.6 49.0 0.8 48.2} {
    adapt {map $weight}
    bench::row $weight [set mapped($weight) [test channel]] $paper
}

bench::table "Table 4: MLLR" "Minimum count" matrices channel "paper's matrices" paper
bench::row "no MLLR" "" $baseline "" 30.8
foreach {minCount paperMatrixN paper} {4000 89 52.3 12000 35 52.0 8000 48 53.1} {
    set matrixN [adapt {mllr $minCount}]
    set words(mllr) [recognise channel]
    bench::row $minCount $matrixN [accuracy channel $words(mllr)] $paperMatrixN $paper
}
set ported [bench::cache voip-mllr]
sys save $ported

bench::table "What did not help in the paper" "" channel "one pass, plain features"
iterate {map 0.6}
bench::row "MAP, iterated" [test channel] $mapped(0.6)
iterate {mllr 8000}
bench::row "MLLR, iterated" [test channel] [accuracy channel $words(mllr)]
adapt {
    if {[sys configure -gaussians] eq "adapted"} {egret::adaptSpeakers sys channelLabels}
    mllr 8000
    sys.features clearSpeakers
}
bench::row "MLLR in speaker-normalised space" [test channel] [accuracy channel $words(mllr)]

bench::table "Acoustic mapping" Models Speech Mapping ours paper
sys load $model
AcousticMap mapping sys [egret::mappingFeature sys]
mapping accu cleanLabels clean
mapping accu channelLabels channel
mapping compute
[FMatrix reverse] := mapping.reverse
describe {egret::addMapping sys mapping.forward}
bench::row clean channel none $baseline 30.8
bench::row clean channel forward [test channel] 42.6
sys load $ported
bench::row MLLR clean none [test clean] 59.8
describe {egret::addMapping sys reverse}
bench::row MLLR clean reverse [test clean] 64.4

bench::table "Missing frames, with the MLLR models" "" channel paper
bench::row "left alone" [accuracy channel $words(mllr)] 53.1
foreach {name cut paper} {interpolated 0 "" "cut and interpolated" 1 53.6} {
    sys load $ported
    describe {egret::addFrameRepair sys -cut $cut}
    set words(repaired) [recognise channel]
    bench::row $name [accuracy channel $words(repaired)] $paper
}

# For each speaker: frames cut or interpolated in a second, and accuracy before and after.
set speakerOf [channel attribute speaker]
dict for {id counts} [egret::missingFrames sys channel] {
    incr frameN([dict get $speakerOf $id]) [dict get $counts frameN]
    incr missingN([dict get $speakerOf $id]) [expr {[dict get $counts cutN] + [dict get $counts interpolatedN]}]
}
bench::table "Figure 2: missing frames and accuracy" Speaker "missing frames a second" "left alone" "cut and interpolated"
set points [lsort -real -index 1 [lmap speaker [channel speakers] {
    Corpus one -from channel -speakers [list $speaker]
    list $speaker [format %.1f [expr {100.0 * $missingN($speaker) / $frameN($speaker)}]] [accuracy one $words(mllr)] [accuracy one $words(repaired)]
}]]
foreach point $points {bench::row {*}$point}
bench::plot $folder/voip-figure2.svg [dict create "left alone" [lmap point $points {lrange $point 1 2}] \
    "cut and interpolated" [lmap point $points {lreplace [lrange $point 1 3] 1 1}]] \
    -style points -xlabel "missing frames a second" -ylabel "word accuracy" -yunit %

# The paper's turns went through NetMeeting's gate; here single words go through a simulated channel, with a gate and
# without. Like the paper's, the language model has seen such turns, from other speakers.
Corpus commands [bench::data car/commands-close]
Corpus turns -from commands -speakers [egret::spread [commands speakers] 15]
Corpus otherTurns -from commands -speakers [lmap name [commands speakers] {if {$name in [turns speakers]} continue; set name}]
NGramLM turnLM -text otherTurns -models lm
foreach {name gate} {gatedTurns 25 openTurns 0} {
    file delete -force [bench::cache voip-$name]
    [Channel line -low 300 -high 3400 -codec mulaw -loss 0.04 -gate $gate] corpus turns [bench::cache voip-$name]
    Corpus $name [bench::cache voip-$name]
}
proc testTurns {models corpus} {
    sys load $models
    dec configure -lm turnLM
    try {accuracy $corpus [recognise $corpus] -only oneWord} finally {dec configure -lm lm}
}
bench::table "Table 5: segmentation" "" all paper "one-word turns" paper "first and last words" paper
bench::row channel [accuracy channel $words(mllr)] 53.1 [testTurns $ported gatedTurns] 65.9 [accuracy channel $words(mllr) -only firstLast] 55.1
bench::row "channel with no gate" "" "" [testTurns $ported openTurns] "" "" ""
set plain $words(Baseline,clean)
bench::row clean [accuracy clean $plain] 67.7 [testTurns $model turns] 80.2 [accuracy clean $plain -only firstLast] 68.0

bench::table "All together" "" channel paper
sys load $model
egret::portModel sys [Labels labels channelAdapt]
bench::row "egret adapt" [test channel] 53.6
