title "N-grams, beams, look-ahead and BBI"

step "Counting words"
prepare {
    lab::model en
    lab::speech speech en -seconds 1500
    lab::holdOut speech train heldOut -seconds 200
    lab::holdOut heldOut rest test -seconds 45
    # Move the model to this kind of speech, as lab 8 explains.
    [Labels labels [Corpus some -from train -ids [egret::spread [train ids] 80]]] align en
    egret::estimateMLLR en labels -update {-minCount 2000}
    set sentences [dict values [dict map {- words} [train transcripts] {string tolower $words}]]
    set unseen [dict values [dict map {- words} [heldOut transcripts] {string tolower $words}]]
    set vocabulary [lsort -unique [string tolower [lab::words speech]]]
    lassign [apply {{} {
        foreach words $::sentences {
            foreach a [lrange $words 0 end-1] b [lrange $words 1 end] {dict incr counts [list $a $b]}
        }
        lindex [lsort -stride 2 -index 1 -integer $counts] end-1
    }}] first second
}
say {
    "Press one" and "pressed won" sound nearly alike. A language model tells them apart by how likely each is to be said.
    An n-gram model guesses each word from the n - 1 before it, by counting in a text. Ours is $sentences, the transcripts
    of the training speech.
}
run {
    llength $sentences
    lindex $sentences 10
    list $first $second
}
ask {Of all the times that $first occurs in $sentences, in what fraction is the next word $second?}
hint {"lsearch -all -exact $words $first" gives the places of a word in one sentence, and "lindex $words $i+1" the next word.}
solution {
    set firstN 0
    set pairN 0
    foreach words $sentences {
        foreach i [lsearch -all -exact $words $first] {
            incr firstN
            if {[lindex $words $i+1] eq $second} {incr pairN}
        }
    }
    expr {double($pairN) / $firstN}
}
check {lab::near $answer [lab::worked] -within 0.01}
say {
    Counts alone would give every unseen pair the probability 0, and it could never be recognised. So smoothing takes a
    little from what was seen, and gives it to the rest by backing off to a shorter history. "order" says how long an
    n-gram was found.
}
run {
    foreach n {1 2 3} {NGramLM lm$n -sentences $sentences -words $vocabulary -order $n}
    egret::table [lm2 next [list $first] -wordN 5]
}

step "Perplexity"
prepare {
    # The likeliest of some six words.
    set sentence [lindex [lsort -index 1 -real [lmap words $unseen {
        list $words [expr {[dict get [lm3 sentence $words] score] / [llength $words] + abs([llength $words] - 6)}]
    }]] 0 0]
}
say {
    A good model is not surprised by new text. Its perplexity is exp of the mean score (-ln probability) of a word,
    counting the end of the sentence, </s>, as one. A perplexity of 50 is as hard as choosing among 50 equal words.
}
run {
    set sentence
    egret::table [dict get [lm3 sentence $sentence] words]
}
ask {What is the perplexity of lm3 on this sentence?}
hint {"dict get [lm3 sentence $sentence] score" is the sum of the column score. Divide by the number of rows.}
solution {expr {exp([dict get [lm3 sentence $sentence] score] / ([llength $sentence] + 1))}}
check {
    lab::near $answer [lab::worked] -within 0.02 \
        -slips [list [expr {exp([dict get [lm3 sentence $sentence] score] / [llength $sentence])}] "Count </s> too."]
}
run {egret::table [lmap n {1 2 3} {dict create order $n {*}[dict filter [lm$n perplexity -sentences $unseen] key perplexity]}]}

step "The weight of the language model"
say {
    The decoder looks for the words with the least

        acoustic cost + lmWeight * language cost + wordPenalty * words

    By Bayes' rule the weight should be 1. But an HMM takes its overlapping frames for independent evidence, and so is far
    too sure of itself. The procedure trial decodes the corpus test under some settings, and measures the errors and the
    work: the phone HMMs that were active, and the Gaussians that were evaluated, in an average frame.
}
run {
    proc trial {args} {
        set dec [egret::local Decoder en -lm lm3 {*}$args]
        set wer [dict get [egret::score test [$dec decode test]] wer]
        dict create wer $wer {*}[dict filter [$dec report] key hmms gaussians]
    }
    trial -lmWeight 1
    set usual [trial]
    en configure -lmWeight
}
ask {How many points of WER does the trigram save, against the unigram lm1, at the usual weight?}
hint {A later option overrides an earlier one, so "trial -lm lm1" works.}
solution {expr {[dict get [trial -lm lm1] wer] - [dict get $usual wer]}}
check {lab::near $answer [lab::worked] -within 0.03}

step "Inside the search"
prepare {lassign [lab::example test -seconds 2.5 -wordN 3] audio words}
say {
    The decoder is Viterbi (lab 4) on a tree of all pronunciations, with a copy for each history of words. That is far too
    large to search in full. So after each frame it drops every path that is more than a beam behind the best. A Search
    lets you stop the clock, and see what is alive.
}
run {
    set words
    Decoder dec en -lm lm3
    Search s dec
    s start $audio
    s follow $words
    s step 70
    egret::table [s alive 6]
    s finish
    s show active
}
ask {The work comes in bursts, wherever a word may end and any other begin. At which frame were the most HMMs active?}
hint {"s history" has a dict for each frame, with frameX and hmmN.}
solution {
    set most 0
    foreach frame [s history] {
        if {[dict get $frame hmmN] > $most} {set most [dict get $frame hmmN]; set busiest [dict get $frame frameX]}
    }
    set busiest
}
check {
    set counts [lmap frame [s history] {dict get $frame hmmN}]
    lab::require {[string is digit -strict $answer] && $answer < [llength $counts]} "The frames are numbered from 0 to [expr {[llength $counts] - 1}]."
    lab::require {[lindex $counts $answer] == [tcl::mathfunc::max {*}$counts]} "That frame has [lindex $counts $answer], and another has more."
}

step "Search errors"
say {
    The path that wins in the end is not always ahead. The picture shows how far the true words fell behind the best of
    each frame; a beam below that peak loses them for good. That is a search error, and a wider beam cures it. If a wrong
    sentence really costs less, that is a model error, and no beam will help. "explain" tells which it was.
}
run {
    s show beam
    Decoder hasty en -lm lm3 -beam 60
    egret::explanation [hasty explain $audio $words]
}
ask {Try "trial -beam" with 60, 90, 120, 150 and 200. Which is the narrowest whose WER is at most 3 points above that of 200?}
hint {"egret::table [egret::sweep {beam {60 90}} {trial -beam $beam}]" tries several.}
solution {
    set rows [egret::sweep {beam {60 90 120 150 200}} {trial -beam $beam}]
    egret::table $rows
    set points [lmap row $rows {list [dict get $row hmms] [dict get $row wer]}]
    egret::plot [list beams $points] -style linespoints -logx -xlabel "active HMMs" -xunit "a frame" -ylabel WER -yunit %
    set limit [expr {[dict get [lindex $rows end] wer] + 3}]
    lindex [lmap row $rows {if {[dict get $row wer] > $limit} continue; dict get $row beam}] 0
}
check {
    set beams {60 90 120 150 200}
    lab::require {$answer in $beams} "Choose one of $beams."
    set limit [expr {[dict get [trial -beam 200] wer] + 3}]
    foreach beam $beams {if {$beam == 200 || [dict get [trial -beam $beam] wer] <= $limit} break}
    lab::near $answer $beam
}
say {Past some point, more work buys nothing. Every decoder is tuned along such a curve.}

step "Look-ahead"
say {
    The sooner a bad path is known to be bad, the less is spent on it. Egret looks ahead in two ways. Inside the tree, where
    the word is not yet known, a path already pays for the likeliest word that it can still become. And before a path
    enters a phone, a rough score of the next few frames for that phone is added to its cost, weighted by -lookahead; if
    that puts it outside the beam, it does not enter.
}
run {dec configure -lookahead}
ask {By what factor do the active HMMs grow, against $usual, when phone look-ahead is switched off with a weight of 0?}
hint {Divide the hmms of "trial -lookahead 0" by "dict get $usual hmms".}
solution {expr {[dict get [trial -lookahead 0] hmms] / [dict get $usual hmms]}}
check {lab::near $answer [lab::worked] -within 0.03}

step "Bucket box intersection"
prepare {
    # A codebook in two dimensions, from a dozen of the model's Gaussians, made narrower to be seen apart.
    [CodebookSet flat en.features] add toy [en.codebooks.item(0) configure -feature] 12 2
    flat:toy set {*}[lmap part {means variances} {
        lmap name [egret::spread [en.codebooks:] 12] {lrange [[en.codebooks item $name].$part row 0] 0 1}
    }]
    flat:toy.variances *= 0.1
}
say {
    The other cost is the Gaussians, and most are too far from a frame to matter. Bucket box intersection (BBI) puts a box
    around each, outside which its density is below gamma times its peak. A tree of planes cuts the space into buckets,
    and each bucket lists the Gaussians whose boxes touch it. A frame finds its bucket in a few comparisons, and only that
    list is evaluated. Here are twelve Gaussians in two dimensions; the numbers are the lengths of the lists.
}
run {
    BBITree small flat -depth 3 -gamma 0.1
    small show toy -dims {0 1}
}
ask {With gamma 0.1, how many standard deviations does a box reach from its Gaussian's mean?}
hint {At z deviations, the density is exp(-z^2 / 2) of the peak. Solve for z.}
solution {expr {sqrt(-2 * log([small configure -gamma]))}}
check {
    set reach [expr {[lindex [small boxes toy] 0 1 0] - [flat:toy.means get 0 0]}]
    lab::near $answer [expr {$reach / sqrt([flat:toy.variances get 0 0])}] -within 0.03
}
say {Compare scoring every Gaussian, only those of the active states, and only those that BBI lists as well.}
run {
    BBITree bbi en.codebooks -depth 6 -gamma 0.1
    set ways [list all $usual active [trial -scoring active] BBI [trial -bbi bbi]]
    egret::table [lmap {name result} $ways {list scoring $name {*}$result}]
}
say {
    Fewer Gaussians need not mean less time. A modern processor scores all of them for 64 frames at once far faster, for
    each, than it can pick some out, so BBI pays only for large models. Time it yourself: "time {trial -bbi bbi}".
}
