title "Context trees, LDA and semi-tied covariances"

step "Phones in context"
prepare {
    lab::model en
    lab::speech speech en -seconds 900
    lab::holdOut speech train test -seconds 200
    [Labels labels train] align en
    lab::blankSystem sys en [lab::words speech]
    sys.features setDesc [string cat [egret::mfccDescription -rate 8000] {
        $fes regression D1   CMS
        $fes merge      FEAT CMS D1
    }]
    egret::addMonophones sys FEAT 26
    egret::reestimate sys labels
    Decoder dec sys -lm [Grammar anyWords -words [lab::words speech] -loop 1] -lmWeight 8 -wordPenalty 15 -beam 120 -wordBeam 70
    set scoreboard {}
    proc measure {name} {
        lappend ::scoreboard [dict create system $name Gaussians [sys.codebooks configure -gaussianN] \
            WER [format %.1f [dict get [egret::score test [dec decode test]] wer]]]
        egret::table $::scoreboard
    }
}
say {
    sys has one Gaussian for each state of each phone, trained along labels on the corpus train. You will improve it in
    three ways. The procedure measure decodes held-out speech with no language model, so that any word may follow any
    other and only the acoustic models count.

    The tongue cannot jump, so a phone sounds like its neighbours: the K of "key" is not that of "coo". We would like a
    model for each phone between each pair of neighbours, a triphone. PolyphoneStats collects the frames of those that
    occur, state by state.
}
run {
    measure monophones
    PolyphoneStats polyphones sys FEAT 1
    polyphones accu labels
    expr {[sys.phones itemN] ** 3 * 3}          ;# states of all possible triphones
    set seen [polyphones list]
    llength $seen
    egret::table [lrange $seen 100 103]
}
ask {Most have never been seen. Of those in $seen, what percentage has fewer than 20 frames, too few for even one Gaussian?}
hint {Each element of $seen is a dict, and "dict get $entry frameN" is its count.}
solution {
    set rareN 0
    foreach entry $seen {if {[dict get $entry frameN] < 20} {incr rareN}}
    expr {100.0 * $rareN / [llength $seen]}
}
check {lab::near $answer [lab::worked] -within 0.02}

step "What a question gains"
prepare {
    # Of the frames at the starts of phones, those that one left neighbour sets furthest apart.
    lassign [apply {{} {
        foreach id [egret::spread [labels ids] 100] {
            sys.features eval [train item $id]
            set before [sys configure -silence]
            foreach item [labels item $id phones] {
                dict with item {}
                for {set t $from} {$t <= $from + ($to - $from) / 3 && $phone ne [sys configure -silence]} {incr t} {
                    dict lappend frames($phone) $before [lrange [sys.features:FEAT.data row $t] 1 2]
                }
                set before $phone
            }
        }
        set questions {}
        foreach phone [lsort [array names frames]] {
            dict for {before yes} $frames($phone) {
                set no [concat {*}[dict values [dict remove $frames($phone) $before]]]
                set size [expr {min([llength $yes], [llength $no])}]
                if {$size < 5} continue
                lassign [lmap rows [list $yes $no] {[FMatrix both] := $rows; both mean}] p q
                lappend questions [list [expr {sqrt($size) * [dict get [dtw [list $p] [list $q]] cost]}] $phone $before $yes $no]
            }
        }
        lassign [lindex [lsort -real -index 0 $questions] end] - phone before yes no
        foreach name {yes no both} rows [list $yes $no [concat $yes $no]] {[FMatrix $name] := $rows}
        list $phone $before
    }}] phone neighbour
}
say {
    So triphones must share models, and a decision tree chooses which. It starts with all the frames of one state, and
    splits them by the question about their neighbours that helps most. A Gaussian fitted to n frames, with the variance
    v[d] in dimension d, gives them the cost

        n/2 * sum over d of ln v[d]    + a constant for each frame

    and a question gains the cost of all the frames, less the costs of its two sides. Here are two cepstra from the start
    of one phone, in the matrices yes, no and both.
}
run {
    set question "-1=$neighbour, for $phone"
    egret::plot [list no [no puts] yes [yes puts]] -style points -title $question -xlabel "cepstrum 1" -ylabel "cepstrum 2"
    yes configure -rowN
    yes variance
}
ask {What does this question gain, in nats?}
hint {Write a procedure for the cost of a matrix. Its name can be a variable: "$matrix variance".}
hint {The gain is cost(both) - cost(yes) - cost(no). The constants cancel.}
solution {
    proc spreadCost {matrix} {
        set sum 0
        foreach v [$matrix variance] {set sum [expr {$sum + log($v)}]}
        expr {[$matrix configure -rowN] / 2.0 * $sum}
    }
    expr {[spreadCost both] - [spreadCost yes] - [spreadCost no]}
}
check {
    set gain 0
    foreach matrix {both yes no} sign {1 -1 -1} {
        set gain [expr {$gain + $sign * [$matrix configure -rowN] * log([tcl::mathop::* {*}[$matrix variance]]) / 2}]
    }
    lab::near $answer $gain -within 0.02 -slips [list [expr {2 * $gain}] "Mind the half." [expr {-$gain}] "Mind the sign."]
}

step "Growing the trees"
prepare {
    set rare [apply {{} {
        foreach entry $::seen {dict incr counts [lindex [dict get $entry phones] 0 0] [expr {int([dict get $entry frameN])}]}
        lindex [lsort -stride 2 -index 1 -integer $counts] 0
    }}]
}
say {
    A question about one phone splits off few frames. Questions about classes, such as "is the left neighbour a nasal?",
    do better, and also give an answer for contexts that were never seen. A phonetician can supply the classes, or Egret
    can find them by clustering phones that sound alike. The best split of all leaves is made again and again; each leaf
    is then a model, called a senone.
}
run {
    polyphones deriveClasses
    [QuestionSet questions sys.phonesSet sys.tags] fill
    polyphones grow questions -leafN 500 -minFrames 50
    sys.tree show ROOT-b -phone $phone -limit 15
    egret::reestimate sys labels
    measure triphones
    list $phone $rare
}
ask {Which senone does the first state of $phone get between two of the rare phone $rare, a context that it has
    surely never had? Follow the picture, or see "help Tree get".}
hint {The first states' tree has the root ROOT-b, and a phone in context is a list of three phones.}
solution {sys.tree get ROOT-b [list $rare $phone $rare]}
check {lab::require {$answer eq [lab::worked]} "The tree does not lead to \"$answer\"."}

step "Linear discriminant analysis"
say {
    Deltas are one guess at what matters in the frames around. We can learn it instead: stack nine frames into 117
    numbers, and find the directions in which the senones lie far apart, for their own spread. That is linear
    discriminant analysis (LDA). Each direction's eigenvalue is the variance between the classes, divided by that within.
}
run {
    sys.features setDesc [string cat [sys.features desc] {$fes adjacent STACKED CMS -delta 4}]
    LDA lda sys STACKED
    lda accu labels
    lda compute
    lda show
    lda show labels
}
ask {"lda.eigenvalues puts" lists them, the largest first. How many does it take to reach 90% of their sum?}
hint {"lda.eigenvalues sum" is the whole. Add them up one by one, counting, until you pass 0.9 of it.}
solution {
    set sum 0
    set dimN 0
    foreach value [lda.eigenvalues puts] {
        if {$sum >= 0.9 * [lda.eigenvalues sum]} break
        set sum [expr {$sum + $value}]
        incr dimN
    }
    set dimN
}
check {lab::near $answer [lab::worked] -within 0}

step "A new feature space"
say {
    We keep 26 directions, as many as FEAT has, so that the comparison is fair. The matrix becomes a step of the
    description. The old Gaussians mean nothing in the new space. But labels name only phones and states, so they outlast
    any change of features or trees, and can train the next generation.
}
run {
    lda compute -dimN 26
    sys.features matrix LDA lda.matrix
    sys.features setDesc [string cat [sys.features desc] \n {$fes matmul PROJECTED STACKED LDA}]
}
task {Grow new trees of 500 leaves on the feature PROJECTED, and type "answer". egret::growTree does in one command what
    step 3 did; "help growTree" explains it.}
hint {It takes the system and the labels, and you need the options -feature and -leafN. "-grow {-minFrames 50}" is as before.}
solution {egret::growTree sys labels -feature PROJECTED -leafN 500 -grow {-minFrames 50}}
check {
    set feature [sys.codebooks item [sys.codebooks name 0] configure -feature]
    lab::require {$feature eq "PROJECTED"} "The Gaussians of sys are on $feature."
    lab::require {[sys.distribs itemN] <= 500} "sys has [sys.distribs itemN] senones."
}
run {
    egret::reestimate sys labels
    measure LDA
}

step "Semi-tied covariances"
say {
    Diagonal Gaussians cannot lean, but the clouds of frames do. Full covariances would cost 26 times 13 more numbers for
    each Gaussian. The middle way is one square matrix A for all of them, chosen so that diagonal Gaussians fit A x as well
    as they can.

    Beware of a trap. Shrinking all features would raise every density, and improve nothing. The true likelihood of x is
    that of A x times |det A|; Egret's scores leave that factor out, as it is the same for every path.
}
run {
    [Statistics stats sys] accu labels
    set before [stats configure -score]
    SemiTied st sys
    st accu labels
    set update [st update]
    st show labels
    egret::reestimate sys labels
    [Statistics stats sys] accu labels
    set after [stats configure -score]
}
ask {How much has the true score of a frame fallen, in nats? $update has ln |det A| as logDet.}
hint {A score is -ln likelihood, so the true score is now $after - logDet.}
solution {expr {$before - ($after - [dict get $update logDet])}}
check {
    lab::near $answer [lab::worked] -within 0.02 -slips [list [expr {$before - $after}] "That leaves out the determinant." \
        [expr {$before - $after - [dict get $update logDet]}] "Mind the determinant's sign."]
}
say {A has been multiplied into the LDA matrix, so it costs nothing to use. A few more rounds, and then mixtures (lab 3),
    finish the job.}
run {
    foreach round {1 2} {egret::estimateSemiTied sys labels; egret::reestimate sys labels}
    measure semi-tied
    egret::initialiseMixtures sys labels -gaussianN 1500 -options {-smoothing 30}
    measure mixtures
}
say {
    With so few test words, a difference of some points may be luck; lab 8 shows how to tell. These are the steps of
    Egret's default recipe, which you can now read: it is scripts/recipes/parts/triphones.tcl.
}
