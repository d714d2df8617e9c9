# Speaker-adaptive training, labels from hypotheses, and decoding in several passes.
source [file dirname [info script]]/lib/tap.tcl
source [file dirname [info script]]/lib/tones.tcl

tones::train
Corpus test [tones::corpus test 12 2]
Decoder dec sys
proc means {} {sys.codebooks:A-m.means puts}

Labels found test
fails "labels need a result" {found alignResult dec} STATE "*decode one first"
dec decode test
fails "of their corpus" {labels alignResult dec} STATE "train-000 is not in the corpus that was last decoded"
is "they follow the hypotheses" [found alignResult dec] [[Labels true test] align sys]

# Two words sound the same, so neither is sure.
sys.dictionary add bee {B E}
NGramLM both -text [writeFile sentences "ab cad dec be e\nab cad dec bee e\n"] -order 1
Decoder unsure sys -lm both -latticeBeam 100
unsure decode test
found alignResult unsure
set expected 0
foreach id [test ids] {
    set recognised [lmap word [unsure words $id] {if {[dict get $word kind] ne "word"} continue; set word}]
    foreach word [found:$id words] {
        if {[dict get $word kind] ne "word"} continue
        set recognised [lassign $recognised next]
        set expected [expr {$expected + [dict get $next confidence] * ([dict get $word to] - [dict get $word from] + 1)}]
    }
}
proc weight {labels} {
    set stats [egret::local Statistics sys]
    $stats accu $labels -silenceWeight 0
    $stats configure -frameN
}
near "a word's frames weigh its confidence" [weight found] $expected 0.01
holds "which is less than 1" {$expected < [weight true] - 10}
found save weighted
true load weighted
is "weights are saved" [weight true] [weight found]

is "a model with no SAT and no FSA step" [egret::decodeBatch dec test] [test transcripts]
is "adapts every speaker" [lmap speaker [test speakers] {dict get [sys.features speakers] $speaker fsa}] {1 1 1}
is "and leaves the decoder's settings" [dec configure] [[Decoder fresh sys] configure]
fails "it has one set of Gaussians" {sys useGaussians adapted} STATE "the system has no adapted Gaussians*"

sys.features clearSpeakers
sys save plain
egret::trainOverWarps [System plain -load plain] labels
set before [dict get [[Labels ofPlain corpus] align plain] score]
egret::trainSAT sys labels -gaussianN 45
is "SAT ends as a loaded model starts" [list [sys gaussianSets] [sys configure -gaussians] [sys.features speakers]] \
    {{independent adapted} independent {}}
holds "the independent Gaussians fit as well as with no SAT" {[dict get [labels align sys] score] < $before + 0.1}
set independent [means]
is "useGaussians returns the former set" [sys useGaussians adapted] independent
set adapted [means]
holds "the sets differ" {$adapted ne $independent}
sys save model
sys load model
is "a model loads with the independent set in use" [list [sys configure -gaussians] [means]] [list independent $independent]
is "and decodes" [dec decode test] [test transcripts]

is "batch decoding" [egret::decodeBatch dec test -passN 3] [test transcripts]
is "ends with the adapted set" [list [sys configure -gaussians] [means]] [list adapted $adapted]
Corpus long -utterances [lmap id [concat {*}[lrepeat 5 [test ids]]] {
    dict create id u[incr n] audio [test:$id configure -audio] words [test:$id configure -words] speaker [expr {$n % 30 ? "long" : "short"}]
}]
set updateN 0
trace add execution egret::RedecodeSpeaker enter {apply {{command op} {incr ::updateN}}}
is "with a speaker who has enough for MLLR" [list [egret::decodeBatch dec long] $updateN] [list [long transcripts] 1]
is "the decoder has every result" [dict get [dec report] frameN] [dict get [sys.features prepare long] frameN]
is "and the Gaussians are back" [means] $adapted

tones::wav empty.wav ""
tones::wav quiet.wav [string repeat \0 16000]
set results [egret::decodeBatch dec [Corpus odd -audio {empty.wav quiet.wav test/test-000.wav}]]
is "empty and silent speakers harm no other" [list [dict get $results test-000] [dict keys [dec problems]]] \
    [list [test:test-000 configure -words] empty]
is "nothing usable at all" [egret::decodeBatch dec [Corpus none -audio empty.wav]] {empty {}}
is "backs off to the independent set" [sys configure -gaussians] independent

sys load model
is "adapted alignment" [dict filter [egret::alignAdapted sys found] key utteranceN skippedN] {utteranceN 12 skippedN 0}
near "finds the words" [lmap word [found:test-000 words] {if {[dict get $word kind] ne "word"} continue; dict get $word start}] \
    [lmap word [dict get $tones::times test-000] {lindex $word 1}] 0.06

egret::reestimate sys labels
sys.distribs split 70
fails "splitting leaves the other set behind" {sys useGaussians independent} STATE "the independent Gaussians are from before*"
fails "and such a model is not saved" {sys save model} STATE "*egret::trainIndependent makes new ones"
egret::trainIndependent sys labels
is "until it has a new one" [sys gaussianSets] {independent adapted}
sys.distribs split 90
sys save model
is "an adapted set that no longer fits is left out" [[System again -load model] gaussianSets] independent
done
