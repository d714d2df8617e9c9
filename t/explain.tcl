# Stepping a search, and explaining errors, at the prompt and as a subcommand.
source [file dirname [info script]]/lib/tap.tcl
source [file dirname [info script]]/lib/tones.tcl

tones::train 20
Corpus test [tones::corpus test 4 2]
set utterance test:test-001
set said [$utterance configure -words]
Decoder dec sys
Search s dec
fails "a search needs an utterance" {s step} STATE "*give it one with start"
set frameN [s start $utterance]
is "nothing is alive before the first frame" [s alive] {}
is "a step is one frame" [dict get [s step] frameX] 0
set word [lindex [lsearch -all -inline -index 5 [dict get [s follow $said] words] word] 1]
set frame [s step [expr {[dict get $word to] - 2}]]
set alive [s alive]
is "alive lists every active HMM" [llength $alive] [dict get $frame hmmN]
is "the best is in the last phone of the word being said" [dict filter [lindex $alive 0] key behind history phones word] \
    [list behind 0.0 history [lrange $said 0 0] phones [dict get $tones::words [lindex $said 1]] word [lindex $said 1]]
is "best has the finished words" [egret::SpokenWords [s best]] [lrange $said 0 0]
is "the end is the decoder's" [list [s finish] [dict get [s best] score]] [list [dec decode $utterance] [dict get [dec report] score]]
near "and so is the work" [expr {[tcl::mathop::+ {*}[lmap frame [s history] {dict get $frame hmmN}]] / double($frameN)}] \
    [dict get [dec report] hmms]
fails "there is no step after the last" {s step} STATE "all $frameN frames *"
foreach {what label} {active states beam "followed words"} {
    s show $what -file $what.txt
    like "the picture of $what" [readFile $what.txt] "*$label*"
}

is "a right result has no causes" [egret::explanation [dec explain $utterance]] correct
is "punctuation and capitals are no errors" [dict get [dec explain test/test-001.wav "[string totitle $said]."] causes] {}
set result [dec explain $utterance [lreplace $said 0 0 be]]
is "a wrong transcript is a model error" [dict get $result causes] modelError
like "with the costs word by word" [egret::explanation $result] \
    "model error\n  ref: be *costs * more than*no beam would find it.*said*acoustic*language*| * be *|* [lindex $said 0] *"
sys.dictionary add ace {A C E}
fails "a change of the dictionary ends a search" {s alive} STATE "*start the search again"
set result [dec explain $utterance [list ace {$x[y]} {*}[lrange $said 1 end]]]
is "unknown words, and what lacks them" [dict filter $result key causes unknown] \
    [list causes unknownWord unknown [list ace language {$x[y]} dictionary]]
is "the rest is judged without them" [dict get [dec explain $utterance [list zzz {*}[lrange $said 1 end-1] e]] causes] {unknownWord modelError}
like "too many words" [egret::explanation [dec explain $utterance [lrepeat 30 cad]]] "impossible sentence*too few*"
fails "an audio file has no transcript" {dec explain test/test-001.wav} USAGE "*give the words*"

dec configure -beam 5
set result [dec explain $utterance]
is "a narrow beam is a search error" [dict get $result causes] searchError
like "with its frame" [egret::explanation $result] "search error*lost it at frame [dict get $result loss frameX] (*s), in *limit was 5.0.*"

set grammar [Grammar grammar -list [writeFile list.txt "ab ab\ncad dec\n"]]
Decoder strict sys -lm grammar
like "a sentence outside the grammar" [egret::explanation [strict explain $utterance {ab dec}]] "*does not allow this sentence*"
strict configure -reject 1
is "a rejection" [lindex [dict get [strict explain $utterance {cad dec}] causes] 0] rejected

sys save model
writeFile test/text [regsub {test-002 \S+} [readFile test/text] {test-002 zebra}]
like "the subcommand" [dict get [runEgret explain model test] out] \
    "test-002: unknown word\n*\"zebra\" is not in the dictionary.\n\n1 of 4 utterances wrong: unknown word 1\n"
like "for one file" [dict get [runEgret explain model test/test-001.wav -words "be be"] out] "test-001: model error\n*"
like "for some utterances" [dict get [runEgret explain model test -ids test-000] out] "0 of 1 utterance wrong\n"
done
