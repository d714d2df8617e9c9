# Adapting to transcribed speech before decoding, and adaptation that forgets.
source [file dirname [info script]]/lib/tap.tcl
source [file dirname [info script]]/lib/tones.tcl

tones::train
sys save model
proc errors {corpus words} {dict get [egret::score $corpus $words] errorN}
proc run {args} {
    set run [runEgret decode model {*}$args]
    errors test [egret::readTranscripts [writeFile found.trn [dict get $run out]] -format trn]
}

# The test speakers have an accent that only transcripts explain: each phone has another's upper tone.
set usual $tones::chords
set tones::chords {SIL {} A {400 2200} B {700 2900} C {1000 3300} D {300 2500} E {1700 1400}}
set tones::pieces {}
Corpus test [tones::corpus test 9 2]
tones::corpus enrol 45 3
writeFile enrol/utt2spk [string map {enrol-speaker test-speaker} [readFile enrol/utt2spk]]
set tones::chords $usual
set tones::pieces {}

set unadapted [run test -adapt none]
holds "the accent causes errors" {$unadapted >= 8}
foreach adapt {none incremental batch} {
    holds "-enrol removes most, with -adapt $adapt" {[run test -adapt $adapt -enrol enrol] <= $unadapted / 4}
}

Decoder dec sys
set before [sys.codebooks:A-m.means puts]
dec decode test
set words [egret::decodeUnderMLLR dec test -enrolled [Corpus sentences enrol] -update {-depth 0 -variances 0}]
holds "so does one global MLLR matrix" {[errors test $words] <= $unadapted / 4}
is "after which the means are back" [sys.codebooks:A-m.means puts] $before

like "someone must be enrolled" [dict get [runEgret decode model test/test-000.wav -enrol enrol] err] \
    "*none of the speakers of enrol*-speaker NAME*"
like "-speaker matches audio files with them" \
    [runEgret decode model {*}[lmap id [test ids test-speaker0] {test:$id configure -audio}] -speaker test-speaker0 -enrol enrol] \
    "status 0 out {[test:test-000 configure -words] (test-000)\n*} err {}"
file delete enrol/text
like "enrolment needs transcripts" [dict get [runEgret decode model test -enrol enrol] err] "*enrol has no transcripts*"

# One speaker, whose level falls by 30 dB after 20 utterances.
Corpus talk [tones::corpus talk 40 4]
FeatureSet fs
foreach id [lrange [talk ids] 20 end] {
    fs readADC ADC talk/$id.wav
    fs lin QUIET ADC 0.03 0
    fs writeADC QUIET talk/$id.wav
}
file delete talk/utt2spk
Corpus talk talk -speaker one
proc lastScore {args} {
    egret::decodeIncremental dec talk {*}$args
    tcl::mathop::+ {*}[lmap id [lrange [talk ids] end-4 end] {dict get [dec report $id] score}]
}
foreach {name options} {means {-fsa 0 -vtln 0} "means and matrix" {-vtln 0}} {
    holds "$name that forget fit the new level better" {[lastScore {*}$options -options {-forget 4}] < [lastScore {*}$options] - 500}
}
is "and recognise the end" [dict get [egret::decodeIncremental dec talk -options {-forget 4}] talk-039] [talk:talk-039 configure -words]
is "-forget is for incremental decoding" [dict get [runEgret decode model talk -forget 10] status] 2
done
