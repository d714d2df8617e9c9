title "Dynamic time warping"

step "One word, twice"
prepare {
    lab::model en
    lab::speech speech en -seconds 1200
    [Labels labels speech] align en
    [FeatureSet fs] setDesc [egret::mfccDescription -rate 8000]
    # Cut four examples each of up to eight common words out of their sentences, as the features tokens:WORD-0 and so on.
    FeatureSet tokens
    lassign [apply {{} {
        set places {}
        foreach id [labels ids] {
            foreach item [labels item $id words] {
                dict with item {}
                if {$kind eq "word" && $to - $from >= 22 && [string is alpha $word]} {dict lappend places $word [list $id $from $to]}
            }
        }
        set counts [lsort -stride 2 -index 1 -integer -decreasing [dict map {- list} $places {llength $list}]]
        if {[llength $counts] < 4 || [lindex $counts 3] < 2} {error "the speech needs two long words that are each said twice"}
        foreach {word count} [lrange $counts 0 15] {
            if {$count < 2} break
            set tokenX -1
            foreach place [egret::spread [dict get $places $word] 4] {
                lassign $place id from to
                fs eval [speech item $id]
                tokens set [set name $word-[incr tokenX]] fs:CMS.data
                tokens cut $name $name $from $to
                if {$tokenX} {dict set tests $name $word} else {dict set templates $word tokens:$name.data}
            }
        }
        list $templates $tests
    }}] templates tests
    # The two examples of one word that differ most in length.
    lassign [lindex [lsort -index 2 -real [lmap {name word} $tests {
        list $word-0 $name [expr {abs(log(1.0 * [tokens:$name configure -frameN] / [tokens:$word-0 configure -frameN]))}]
    }]] end] one other
}
say {
    The oldest way to recognise a word is to keep a recording of each, a template, and pick the nearest. But nobody says
    a word twice at the same speed, or stretches it evenly. Dynamic time warping (DTW) finds the best way to line two
    recordings up, and its idea is at the heart of every recogniser since.

    Here are the cepstra (lab 1) of one word, cut out of two sentences. Each is a matrix with a row for each frame.
}
run {
    tokens show $one $other
    [FMatrix a] := tokens:$one.data
    [FMatrix b] := tokens:$other.data
    a configure
    b configure
    a row 0
}
task {
    First we need to compare two frames. Write their Euclidean distance, and type "answer". foreach can walk along two
    lists at once:

        proc distance {x y} {
            foreach p $x q $y {...}
        }
}
hint {Add up ($p - $q) ** 2, and return the square root of the sum.}
solution {
    proc distance {x y} {
        set sum 0
        foreach p $x q $y {set sum [expr {$sum + ($p - $q) ** 2}]}
        return [expr {sqrt($sum)}]
    }
}
check {
    foreach t {0 9} {
        lab::near [distance [a row $t] [b row 3]] [dict get [dtw [list [a row $t]] [list [b row 3]]] cost] \
            -what "distance \[a row $t\] \[b row 3\]"
    }
}

step "Paths"
say {
    Put the distance of every frame i of one recording from every frame j of the other in a grid. An alignment is a path
    from the first pair to the last, whose steps move on in i, in j, or in both. Its cost is the sum of the distances that
    it visits. There are far too many paths to try, but the best path to a cell can only come through one of three others:

        cost(i, j) = distance(i, j) + min(cost(i-1, j), cost(i, j-1), cost(i-1, j-1))

    So we fill in the grid from cost(0, 0) = distance(0, 0), and read the result in the far corner.
}
run {
    set short {1 5 8 2}
    set long {2 2 4 9 4}
}
ask {On paper: each frame of $short and $long is one number, so a distance is just a difference, without its sign. What
    does their best alignment cost?}
hint {Write down the 4 by 5 distances first. The costs of the first row are running sums, since it can be entered only from
    the left.}
solution {dict get [dtw $short $long] cost}

step "The algorithm"
say {Now let the computer do it. "a puts" gives a matrix as a list of rows.}
task {
    Write the cost of the best alignment of two lists of frames, using your distance, and type "answer".

        proc warpCost {as bs} {...}

    An array can hold the grid: "set cost($i,$j) 5". It helps to give it a border at -1 that costs Inf.
}
hint {Loop over i and, inside that, over j. With Inf in every cost($i,-1) and cost(-1,$j), but 0 in cost(-1,-1), no cell is
    a special case.}
hint {An index cannot hold arithmetic, so first "set h [expr {$i - 1}]", and then use $cost($h,$j).}
solution {
    proc warpCost {as bs} {
        # Only the row before is needed. Both rows start with the border.
        set before [list 0 {*}[lrepeat [llength $bs] Inf]]
        foreach x $as {
            set row Inf
            set j 0
            foreach y $bs {
                set best [expr {min([lindex $before $j], [lindex $before $j+1], [lindex $row end])}]
                lappend row [expr {$best + [distance $x $y]}]
                incr j
            }
            set before $row
        }
        return [lindex $row end]
    }
}
check {
    lab::near [warpCost $short $long] [dict get [dtw $short $long] cost] -what {warpCost $short $long}
    lab::near [warpCost [a puts] [b puts]] [dict get [dtw a b] cost] -what {warpCost [a puts] [b puts]}
}
say {
    A DTW object does the same in C. It also walks back from the corner, always to the cheapest of the three cells, to
    find the path. See how that follows the valley of small distances. Where it runs level or upright, one of the
    two lingered.
}
run {
    DTW warp
    warp align a b
    warp show
}

step "Searching less"
say {
    The work is the product of the two lengths, and most of it is spent in corners where no sensible path goes. A band
    allows only the cells near the straight line. If it is too narrow it cuts off the best path, and the cost rises: a
    search error. Every large recogniser makes this bargain, as lab 7 shows.
}
run {
    warp align a b -band 2
    warp show costs
}
ask {What is the narrowest -band, from 1 up, that still finds the best cost of a and b?}
hint {"dict get [dtw a b -band 3] cost" is the cost under one band. Compare it with the cost under none.}
solution {
    set best [dict get [dtw a b] cost]
    set band 1
    while {[dict get [dtw a b -band $band] cost] > $best} {incr band}
    set band
}

step "A recogniser"
say {
    $templates has a matrix for each word, and $tests names other examples, with what was said. Costs cannot be compared
    as they are, since a short template has fewer distances to pay. "dtw" also returns their mean, which can.
}
run {
    set templates
    set tests
    dict get [dtw a b] mean
}
task {
    Write a procedure that returns the word whose template has the least mean distance from a matrix, and type "answer".

        proc recognise {matrix templates} {
            dict for {word template} $templates {...}
        }
}
hint {Keep the least mean so far, starting from Inf, and the word that had it.}
solution {
    proc recognise {matrix templates} {
        set least Inf
        dict for {word template} $templates {
            set mean [dict get [dtw $matrix $template] mean]
            if {$mean < $least} {set least $mean; set best $word}
        }
        return $best
    }
}
check {
    foreach name [dict keys $tests] {
        set means [dict map {- template} $templates {dict get [dtw tokens:$name.data $template] mean}]
        set nearest [lindex [lsort -stride 2 -index 1 -real $means] 0]
        set got [recognise tokens:$name.data $templates]
        lab::require {$got eq $nearest} "For tokens:$name.data it returns \"$got\", but the nearest is \"$nearest\"."
    }
}
run {
    set results [dict map {name -} $tests {recognise tokens:$name.data $templates}]
    egret::showConfusions $tests $results
}

step "Another voice"
prepare {
    Corpus voice -utterances [lmap word [dict keys $templates] {egret::synthesise [lab::scratch $word.wav] [list $word] -voice rms}]
    [Labels voiceLabels voice] align en
    set strangers [apply {{} {
        foreach id [voiceLabels ids] {
            set item [lsearch -inline [voiceLabels item $id words] "* kind word *"]
            fs eval [voice item $id]
            tokens set $id-rms fs:CMS.data
            tokens cut $id-rms $id-rms [dict get $item from] [dict get $item to]
            dict set strangers $id tokens:$id-rms.data
        }
        return $strangers
    }}]
}
say {$strangers holds templates of the same words from a synthetic man's voice. The valley is much shallower.}
run {
    warp align b [dict get $strangers [dict get $tests $other]]
    warp show distances
}
ask {What percentage of $tests is recognised wrongly with these templates?}
hint {Make the results as in the last step, with $strangers for $templates. "egret::score $tests $results" counts errors.}
solution {
    set results [dict map {name -} $tests {recognise tokens:$name.data $strangers}]
    dict get [egret::score $tests $results] wer
}
check {lab::near $answer [lab::worked] -within 0.03}
say {
    A template is one example, and cannot tell which differences matter and which are just another voice. The cure is to
    replace each of its frames by a probability distribution, learnt from many speakers (lab 3), and its steps by
    probabilities too. That is a hidden Markov model, and DTW then becomes the Viterbi algorithm (lab 4).
}
