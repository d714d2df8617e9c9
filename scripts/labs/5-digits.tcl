title "Your own digit recogniser"

step "Speech to learn from"
prepare {
    lab::model en
    apply {{} {
        if {[lab::hasCorpus]} {
            lab::speech speech en -seconds 400
            set speakers [speech speakers]
            set outN [expr {([llength $speakers] + 3) / 5}]
            if {$outN} {
                Corpus strangers -from speech -speakers [lrange $speakers 0 $outN-1]
                Corpus speech -from speech -speakers [lrange $speakers $outN end]
            }
            lab::holdOut speech train test -seconds 40
            if {$outN} return
            Corpus strangers -utterances [lmap {id words} [test transcripts] {egret::synthesise [lab::scratch $id.wav] $words}]
            return
        }
        set digits {zero one two three four five six seven eight nine}
        expr {srand(1)}
        for {set i 0} {$i < 76} {incr i} {
            set voice [lindex {slt awb rms kal16} [expr {$i % 4}]]
            lappend [expr {$i < 60 ? "train" : "test"}] [egret::synthesise [lab::scratch $voice-$i.wav] \
                [lmap - [lrepeat [expr {1 + $i / 4 % 5}] -] {lindex $digits [expr {int(10 * rand())}]}] \
                -voice $voice -stretch [expr {0.85 + 0.5 * rand()}]]
        }
        Corpus train -utterances $train
        Corpus test -utterances $test
        Corpus strangers -utterances [lmap prompt [egret::telephonePrompts] {
            if {![regexp {^digits-\d$} [dict get $prompt id]]} continue
            set prompt
        }]
    }}
}
say {
    In this lab you build a whole recogniser from an empty System. It needs four things: transcribed speech, a dictionary,
    features, and a grammar. The corpus train has strings of digits in four synthetic voices, unless you gave a -corpus of
    your own. The corpus test has other strings, and you must never train on it.
}
run {
    train configure
    train speakers
    train transcripts
    [train item [lindex [train ids] end]] show
}
ask {A model is only as good as its examples. How many times does the rarest word occur in train?}
hint {"dict values [train transcripts]" is a list of sentences. "dict incr counts $word" counts a word.}
hint {"tcl::mathfunc::min {*}[dict values $counts]" is the least of the counts.}
solution {
    set counts {}
    foreach sentence [dict values [train transcripts]] {
        foreach word $sentence {dict incr counts $word}
    }
    tcl::mathfunc::min {*}[dict values $counts]
}

step "The dictionary"
prepare {
    set vocabulary [lsort -unique [concat [lab::words train] [lab::words test] [lab::words strangers]]]
    set missing [lindex [lab::words train] end]
    lab::blankSystem sys en [lsearch -all -inline -not -exact -nocase $vocabulary $missing]
}
say {
    We model phones rather than words, so that words share what they have in common: "nine" and "five" both teach the
    vowel AY. The dictionary spells each word in phones. The new system sys has them all but one.
}
run {
    sys.phones:
    sys.dictionary lookup [lindex $vocabulary 0]
    sys.dictionary missing $vocabulary
}
task {Add the missing word, as in "sys.dictionary add cat {K AE T}", and type "answer".}
hint {Say it slowly, and pick from the phones above. IY is the vowel of "see", IH of "sit", OW of "go" and AH of "cup".}
hint {The shipped model knows it: "en.dictionary lookup $missing". "sys.dictionary delete $missing" removes a bad try.}
solution {sys.dictionary add $missing [lindex [en.dictionary lookup $missing] 1]}
check {
    set given [dict values [sys.dictionary lookup $missing]]
    lab::require {[llength $given]} "sys.dictionary does not have \"$missing\" yet."
    set usual [dict values [en.dictionary lookup $missing]]
    lab::require {1 in [lmap phones $given {expr {$phones in $usual}}]} "\"[lindex $given end]\" is not how \"$missing\" is usually said."
}

step "Features"
say {
    In lab 1 you computed features by hand. A description records those steps once, so that Egret can run them on any
    utterance, on all cores. In it, $fes is the FeatureSet and $arg(ADC) the audio. This one works at 8 kHz, so that it
    will also serve for the telephone. With so few voices to learn from, it keeps only 8 cepstra, since finer detail says
    more about the speaker than the word; and its floor hides how quiet the pauses are.
}
run {
    set description {
        $fes readADC ADC $arg(ADC) -rate 8000
        $fes adc2mel MEL ADC 25ms -preemphasis 0.97 -low 100 -high 3800 -floor 1e5
        $fes dct     CEP MEL -coeffN 8
        $fes meansub CMS CEP -over speaker
    }
    sys.features setDesc $description
}
task {Extend the description so that it ends in a feature FEAT of 24 coefficients: CMS with two orders of deltas. Give it to
    sys.features again, and type "answer".}
hint {"append description {...}" adds lines. Each starts with $fes.}
hint {They are "$fes regression D1 CMS", the same from D1 to D2, and "$fes merge FEAT CMS D1 D2".}
solution {
    append description {
        $fes regression D1   CMS
        $fes regression D2   D1
        $fes merge      FEAT CMS D1 D2
    }
    sys.features setDesc $description
}
check {
    set sizes [concat {*}[lmap step [sys.features steps] {list [dict get $step feature] [dict get $step coeffN]}]]
    lab::require {[dict exists $sizes FEAT]} "The description of sys.features has no FEAT."
    lab::near [dict get $sizes FEAT] 24 -what "Counting FEAT's coefficients"
    lab::require {[regexp {regression|delta} [sys.features desc]]} "The description has no deltas."
}

step "Training"
say {
    Now each phone gets three states with one Gaussian each, from a flat start (lab 4). Viterbi training then repeats two
    steps: align the corpus with the models, which gives labels, and estimate the models from the labels.
}
run {
    egret::addMonophones sys FEAT 24
    Labels labels train
    dict get [egret::flatStart sys labels] gaussianN
    Statistics stats sys
    labels align sys
    stats accu labels
    stats update
    stats clear
}
task {
    Those last four commands are one iteration. Do about five more. Then double the Gaussians, with
    "sys.distribs split N", and do five again. Type "answer" when the score has settled.
}
hint {Put the four commands in a procedure, or in "foreach i {1 2 3 4 5} {...}". "sys.codebooks configure -gaussianN" counts
    the Gaussians.}
hint {Statistics belong to the Gaussians that they were made for, so after a split, start with "stats clear".}
solution {
    proc iterate {} {
        labels align sys
        stats clear
        stats accu labels
        stats update
    }
    set reports [lmap i {1 2 3 4 5} iterate]
    sys.distribs split [expr {2 * [sys.codebooks configure -gaussianN]}]
    egret::showTraining {*}$reports {*}[lmap i {1 2 3 4 5} iterate]
}
check {
    lab::require {[sys.codebooks configure -gaussianN] > [sys.codebooks itemN]} "Every mixture still has one Gaussian."
    sys save [lab::scratch copy]
    set copy [egret::local System -load [lab::scratch copy]]
    set own [egret::local Labels train]
    set before [dict get [$own align $copy] score]
    egret::reestimate $copy $own
    set gain [expr {$before - [dict get [$own align $copy] score]}]
    lab::require {$gain < 0.3} "Another iteration would still gain [format %.2f $gain] for each frame."
}
run {labels show [lindex [labels ids] end]}

step "The grammar"
say {
    The decoder must be told what may be said. A grammar in JSGF has rules, in which | separates choices, ( ) groups,
    [ ] is optional, and + means once or more.
}
run {
    Grammar example -text {#JSGF V1.0; grammar g; public <order> = (open | close) [the] door;}
    example sentences 3
    join $vocabulary " | "
}
task {Make a Grammar named digits that allows one or more words of $vocabulary, in any order. Then type "answer".}
hint {Inside double quotes, Tcl fills in commands: "... = ([join $vocabulary { | }]) ...".}
hint {The rule is the choice of all words, in round brackets, followed by +.}
solution {Grammar digits -text "#JSGF V1.0; grammar g; public <digits> = ([join $vocabulary { | }])+;"}
check {
    lab::require {[egret::typeOf digits] eq "Grammar"} "There is no Grammar named digits yet."
    foreach sentence [list [lrange $vocabulary 0 0] [lreverse $vocabulary] [lrepeat 3 [lindex $vocabulary end]]] {
        lab::require {[digits accepts $sentence]} "It does not accept \"[lrange $sentence 0 9]\"."
    }
    lab::require {![digits accepts {}]} "It accepts a sentence of no words."
}

step "Recognition"
say {
    The decoder runs Viterbi through all the sentences of the grammar at once. Its output is compared with the truth by
    the fewest edits that turn one into the other, and the word error rate (WER) is

        100 * (substitutions + deletions + insertions) / words in the truth
}
run {
    Decoder dec sys -lm digits
    set results [dec decode test]
    egret::scoreLine [egret::score test $results]
}
ask {On paper: "one two three four five" is recognised as "one three four nine five six". What is the WER, in percent?}
hint {Line the two up so that as few words as possible are wrong. The lengths need not match.}
hint {"two" is missing, and two words are extra. Or is there a cheaper way? Divide by the length of the truth.}
solution {dict get [egret::score {a {one two three four five}} {a {one three four nine five six}}] wer}

step "Strangers"
say {
    The test speakers were the training speakers, which flatters any recogniser. The corpus strangers has a voice that
    yours has never heard; with the lab's own speech, it is a real woman's.

    The word penalty is a cost for each word recognised. Too little lets noises and long sounds become extra words, and
    too much drops real ones.
}
run {
    egret::showConfusions strangers [dec decode strangers]
    dec configure -wordPenalty
}
ask {Try the word penalties -50, 0, 50, 100 and 200 on strangers. What is the lowest WER that any of them gives?}
hint {"dec configure -wordPenalty 50" sets one, and "dict get [egret::score strangers [dec decode strangers]] wer" measures.}
hint {egret::sweep runs a script for each value: see "help sweep".}
solution {
    Decoder trial sys -lm digits
    set rows [egret::sweep {penalty {-50 0 50 100 200}} {
        trial configure -wordPenalty $penalty
        dict filter [egret::score strangers [trial decode strangers]] key wer insertionN deletionN
    }]
    egret::table $rows
    tcl::mathfunc::min {*}[lmap row $rows {dict get $row wer}]
}
check {lab::near $answer [lab::worked] -within 0.02}
say {
    Having tuned on strangers, you would need yet other speakers to report a fair figure. And no setting makes up for
    too few voices in training. A cheap way to more is to play the speech a little faster and slower, which
    "egret train -speed 0.9:1.1" does.
}

step "Take it home"
say {
    "sys save my-digits" writes the model to a folder, for "egret decode my-digits hello.wav -grammar FILE". With a
    microphone, try your own voice now:

        record me.wav 3s
        dec decode me.wav
        sys.features show MEL -labels dec

    To do better, record thirty strings of digits, with the words of each in a .txt file beside it, and give the folder
    to "egret lab 5 -restart -corpus". "egret train" does all of this lab in one command, and much that the next three
    explain.
}
