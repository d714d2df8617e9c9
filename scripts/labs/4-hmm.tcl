title "Hidden Markov models: Viterbi, forward and Baum-Welch"

step "States and transitions"
prepare {
    lab::model en
    lab::speech speech en -seconds 180
    [Labels labels speech] align en
    # A rough model on three cepstra is unsure enough to be worth looking at.
    lab::blankSystem sys en [lab::words speech]
    sys.features setDesc [string cat [egret::mfccDescription -rate 8000] \n {$fes split FEAT CMS 0 2}]
    egret::addMonophones sys FEAT 3
    egret::reestimate sys labels
    lassign [lab::example speech -seconds 0.6] audio words
    sys.features eval $audio
}
say {
    A hidden Markov model (HMM) tells a story of how speech is made. At each frame the speaker is in one state, emits a
    frame from that state's Gaussians (lab 3), and then either stays or moves on. We see the frames; the states are
    hidden. Each phone has three states in a row, for its beginning, middle and end, and an utterance's HMM is its phones
    strung together, with optional silence.

    An arc is {from to cost}. As everywhere in Egret, a cost is -ln probability, so costs add up and less is better.
}
run {
    set words
    HMM hmm sys
    set stateN [hmm make $words -variants 0]
    hmm show -level states
    set arcs [hmm arcs]
}
ask {A state that loops with probability p lasts 1 / (1 - p) frames on average. How many frames is that for state 4?}
hint {"lsearch -inline $arcs {4 4 *}" finds its loop.}
hint {The probability is exp(-cost).}
solution {expr {1 / (1 - exp(-[lindex [lsearch -inline $arcs {4 4 *}] 2]))}}
check {lab::near $answer [lab::worked] -within 0.03}

step "The cost of a path"
prepare {
    [FMatrix emissions] := [lmap state [hmm states] {[sys.distribs item [dict get $state senone]] scores}]
    emissions transpose
    set costs [emissions puts]
    proc arcCost {arcs from to} {lindex [lsearch -inline $arcs "$from $to *"] 2}
    [Path path] viterbi hmm
    set best [path states]
}
say {
    $costs has a row for each frame of the recording, with the cost of that frame in each state. A path names a state for
    each frame. Its cost is that of its emissions, plus that of its arcs: from start, from each state to the next, and to
    end. The procedure arcCost looks one up.
}
run {
    lindex $costs 0 3          ;# frame 0 in state 3
    arcCost $arcs start 3
    set best
}
ask {What does the path $best cost?}
hint {Walk along both lists with "foreach state $best row $costs {...}", and remember the state before, which is first
    "start".}
hint {Do not forget the last arc, to "end".}
solution {
    set total 0
    set before start
    foreach state $best row $costs {
        set total [expr {$total + [arcCost $arcs $before $state] + [lindex $row $state]}]
        set before $state
    }
    expr {$total + [arcCost $arcs $before end]}
}
check {
    set total [lab::worked]
    lab::near $answer $total -within [expr {0.1 / $total}] \
        -slips [list [expr {$total - [arcCost $arcs [lindex $best end] end]}] "Nearly: a path must also leave its last state."]
}

step "Viterbi"
say {
    That path is the best of all, and there are far too many to try. The trick is the one of DTW: of all
    the paths that are in state j at frame t, only the best can be part of the best whole. Call its cost alpha:

        alpha(t, j) = emission(t, j) + min over arcs from i to j of  (alpha(t-1, i) + arc's cost)

    One frame's alphas make a dict by state, and before the first frame that is {start 0}. This procedure takes a dict
    along all the arcs. Where two paths meet, it calls the procedure named by "combine" on their costs.
}
run {
    proc advance {alpha arcs combine} {
        set moved {}
        foreach arc $arcs {
            lassign $arc from to cost
            if {![dict exists $alpha $from]} continue
            set cost [expr {[dict get $alpha $from] + $cost}]
            if {[dict exists $moved $to]} {set cost [$combine $cost [dict get $moved $to]]}
            dict set moved $to $cost
        }
        return $moved
    }
    proc least {a b} {expr {min($a, $b)}}
    advance {start 0} $arcs least
}
task {
    Write the rest, and type "answer". For each row of costs: advance, drop the key "end", and add each state's emission.
    After the last row, advance once more, and return the cost at "end".

        proc trellis {arcs costs combine} {
            set alpha {start 0}
            foreach row $costs {...}
            ...
        }
}
hint {"dict remove $alpha end" drops a key, and "dict map {state cost} $alpha {expr {...}}" changes every value.}
hint {A state's emission is [lindex $row $state].}
solution {
    proc trellis {arcs costs combine} {
        set alpha {start 0}
        foreach row $costs {
            set alpha [dict remove [advance $alpha $arcs $combine] end]
            set alpha [dict map {state cost} $alpha {expr {$cost + [lindex $row $state]}}]
        }
        dict get [advance $alpha $arcs $combine] end
    }
}
check {
    set right [[egret::local Path] viterbi hmm -beam 1e9]
    lab::near [trellis $arcs $costs least] $right -within [expr {0.05 / $right}] -what {trellis $arcs $costs least}
}
say {A Path does the same, and remembers which arc won in each cell, so that it can walk back. The result is a forced
    alignment: it says when each phone was spoken. Cells far behind the frame's best are dropped, and left blank here.}
run {
    path viterbi hmm
    path show
}

step "The forward algorithm"
say {
    How likely is the recording under this HMM? For that we must add up the probabilities of all paths, not pick the
    best. The same trellis does it, if paths that meet are added instead of compared:

        both(a, b) = -ln(exp(-a) + exp(-b))

    But exp(-1000) is 0 to a computer, and real costs are larger than that.
}
task {Write "proc both {a b} {...}" so that it works for costs of any size, and type "answer".}
hint {Take the smaller cost out as a factor: exp(-a) + exp(-b) = exp(-a) (1 + exp(a - b)).}
hint {The result is min(a, b) - ln(1 + exp(-|a - b|)).}
solution {proc both {a b} {expr {min($a, $b) - log(1 + exp(-abs($a - $b)))}}}
check {
    foreach {a b} {1.0 2.0 5001.0 5000.0 3.0 9000.0} {
        set low [expr {min($a, $b)}]
        lab::near [both $a $b] [expr {$low - log(exp($low - $a) + exp($low - $b))}] -within 1e-5 -what "both $a $b"
    }
}
say {All the paths together cost less than the best alone, as they must. Egret agrees with you.}
run {
    trellis $arcs $costs least
    trellis $arcs $costs both
    set total [path fwdBwd hmm]
}

step "Backward, and posteriors"
prepare {
    # The cell that is most in doubt.
    lassign [apply {{} {
        set gamma [concat {*}[path.gamma puts]]
        set cell [lindex [lsort -indices -real [lmap g $gamma {expr {abs($g - 0.4)}}]] 0]
        list [expr {$cell / $::stateN}] [expr {$cell % $::stateN}]
    }}] t j
}
say {
    Running the trellis from the end gives beta(t, j), the cost of all the ways to finish from state j after frame t.
    Alpha knows the past and beta the future. Together they cover every path through that cell, and its share of the
    total is gamma: the probability that the speaker was in state j at frame t.
}
run {
    path show alpha beta gamma
    list $t $j
    path.alpha get $t $j
    path.beta get $t $j
}
ask {From those two costs and $total, what is gamma at frame $t in state $j?}
hint {As probabilities, gamma = alpha * beta / total. Multiplying probabilities is adding costs.}
solution {expr {exp(-([path.alpha get $t $j] + [path.beta get $t $j] - $total))}}
check {lab::near $answer [path.gamma get $t $j] -within 0.02}

step "Baum-Welch"
say {
    Gamma shares each frame among the states, just as the posteriors of lab 3 shared it among Gaussians. So EM works here
    too: forward-backward is the E step, and the M step is the one that you know. This is the Baum-Welch algorithm.

        new mean of state j = sum over t of gamma(t, j) x(t)  /  sum over t of gamma(t, j)
}
run {
    path.gamma column $j
    sys.features:FEAT.data column 0
}
ask {From this one recording, what is the new mean of coefficient 0 in state $j?}
hint {Walk along those two columns together, keeping two sums.}
solution {
    set n 0
    set s 0
    foreach g [path.gamma column $j] x [sys.features:FEAT.data column 0] {
        set n [expr {$n + $g}]
        set s [expr {$s + $g * $x}]
    }
    expr {$s / $n}
}

step "Learning from nothing"
prepare {
    lab::blankSystem fresh en [lab::words speech]
    fresh.features setDesc [egret::mfccDescription -rate 8000]
    egret::addMonophones fresh CMS 13
    lassign [lab::example speech -seconds 1.6 -wordN 2] audio words
}
say {
    Nobody has to mark where the phones are. A flat start just shares each utterance evenly among its states, and
    estimates from that. The system fresh starts so, and its alignments are poor.
}
run {
    egret::flatStart fresh [Labels even speech]
    proc look {} {
        fresh.features eval $::audio
        [set hmm [egret::local HMM fresh]] make $::words
        path viterbi $hmm
        fresh.features show FFT -labels path
    }
    look
    set reports [list [egret::reestimate fresh speech]]
}
task {
    "egret::reestimate fresh speech" is one iteration of Baum-Welch over the whole corpus, and returns a dict with the
    score of a frame. Repeat it, adding each result to the list $reports, until the score falls by less than 0.05. Then
    type "answer".
}
hint {"lappend reports [egret::reestimate fresh speech]" is one round. "dict get [lindex $reports end] score" is its score,
    and end-1 is the one before.}
solution {
    while {[llength $reports] < 2 || [dict get [lindex $reports end-1] score] - [dict get [lindex $reports end] score] >= 0.05} {
        lappend reports [egret::reestimate fresh speech]
    }
}
check {
    lab::require {[llength $reports] > 1} {$reports has only its first iteration.}
    set gain [expr {[dict get [lindex $reports end-1] score] - [dict get [lindex $reports end] score]}]
    lab::require {$gain < 0.05} "The last iteration still gained [format %.2f $gain]."
    set now [dict get [[egret::local Statistics fresh] baumWelch speech] score]
    lab::require {$now < [dict get [lindex $reports 0] score] - 0.01} "fresh is no better than it was at the start."
}
run {
    egret::showTraining {*}$reports
    look
}
say {From transcripts alone, the models have found the phones. Egret's recipes mostly count just the best path, which is
    called Viterbi training: it is quicker, and about as good.}
