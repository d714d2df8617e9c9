# Flexible transcription alignment, egret::portModel and egret adapt.
source [file dirname [info script]]/lib/tap.tcl
source [file dirname [info script]]/lib/tones.tcl

tones::train
sys save plain
egret::trainSAT sys labels -roundN 1
sys save sat

proc bytes {system} {
    $system.codebooks save now.bin
    readFile now.bin iso8859-1
}
proc spoken {label} {lmap word [$label words] {if {[dict get $word kind] eq "pause"} continue; dict get $word word}}
proc wer {model corpus} {
    [Decoder dec [System tested -load $model]] configure -beam 2000 -wordBeam 2000
    dict get [egret::score $corpus [dec decode $corpus]] wer
}

# Transcripts with words that the audio lacks, and audio with a noise that the transcript lacks.
sys load plain
sys.phonesSet add NOISES {SPN D}
sys.dictionary add <hum> D
dict set tones::words <hum> D
tones::speak clipped.wav {be ab}
tones::speak hum.wav {ab <hum> be}
dict unset tones::words <hum>
Corpus odd -utterances {{id clipped audio clipped.wav words {cad be ab cad}} {id hum audio hum.wav words {ab be}}}
set before [list [bytes sys] [sys.features desc]]
is "flexible alignment counts only the transcripts' words that it kept" [dict get [egret::flexibleAlign sys [Labels flexible odd]] wordN] 4
is "it leaves out words at the edges" [spoken flexible:clipped] {be ab}
is "and adds a noise" [spoken flexible:hum] {ab <hum> be}
holds "the system ends as it was" {[list [bytes sys] [sys.features desc]] eq $before}

# A channel that moves every chord.
set tones::chords {SIL {} A {500 1500} B {800 2400} C {1100 3100} D {200 3500} E {1900 2700}}
set tones::pieces {}
tones::corpus calls 60 2
Corpus test [tones::corpus test 15 3]
holds "the channel ruins the model" {[wer plain test] > 20}
foreach model {plain sat} {
    set run [runEgret adapt $model calls $model-ported]
    is "$model: egret adapt says what it did" $run \
        [list status 0 out {} err "saved $model-ported: adapted by MLLR with one full transform and MAP, from 60 utterances\n"]
    holds "$model: porting cures the channel" {[wer $model-ported test] < 5}
}
is "both sets of Gaussians are kept" [tested gaussianSets] {independent adapted}
tested useGaussians adapted
holds "and the adapted set is ported too" {[dict get [egret::score test [dec decode test]] wer] < 5}
tested useGaussians independent
holds "it decodes incrementally" {[dict get [egret::score test [dec incremental test]] wer] < 5}
holds "and in several passes" {[dict get [egret::score test [egret::decodeBatch dec test]] wer] < 5}
runEgret adapt sat calls threaded -threads 3
is "threads change nothing" [readFile threaded/codebooks.bin iso8859-1] [readFile sat-ported/codebooks.bin iso8859-1]

runEgret adapt sat calls repairing -repair on
[System repairing -load repairing] useGaussians adapted
like "-repair on is kept in the model, with both sets" [repairing.features desc] "*dropouts*"

[Channel line -loss 0.08 -burst 1.5] corpus corpus lossy
like "lost packets bring repair" [dict get [runEgret adapt sat lossy lossy-model] err] "the new model repairs frames *"

# Tiny, constant and useless data.
set run [runEgret adapt sat [tones::corpus one 1 4] tiny]
like "one utterance gets a simple transform" [dict get $run err] "saved tiny: adapted by MLLR with one diagonal transform and MAP, from 1 utterance\n"
holds "which does no harm" {[wer tiny test] <= [wer sat test]}
foreach {name sampleN problem} {silent 16000 "the frames are all alike, as in digital silence" short 10 "no utterance could be aligned"} {
    tones::wav $name/a.wav [binary format x[expr {2 * $sampleN}]]
    writeFile $name/wav.scp "a $name/a.wav\n"
    writeFile $name/text "a ab\n"
    like "$name: a message" [dict get [runEgret adapt sat $name $name-model] err] "*saved $name-model, but nothing was adapted: $problem\n"
    holds "$name: and the model as it was" {[bytes [System same -load $name-model]] eq [bytes [System old -load sat]] &&
        [same gaussianSets] eq [old gaussianSets]}
}
file delete silent/text
like "no transcripts" [runEgret adapt sat silent none] "status 1 *the corpus has no transcripts; adapting needs them*"
done
