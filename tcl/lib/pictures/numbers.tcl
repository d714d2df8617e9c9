# Pictures of numbers: matrices, vectors, adaptation, training curves and confusions.

# The layers for a list of values: bars if they are few, else a line.
proc ::egret::picture::Profile {values} {
    if {![llength $values]} {fail DATA "there are no numbers to draw"}
    if {[llength $values] > 64} {return [list [Layer lines paths [list [Numbered $values]]]]}
    list [Layer bars boxes [lmap {x y} [Numbered $values] {list [expr {$x - 0.4}] [expr {$x + 0.4}] 0 $y}]]
}

# A matrix as it is written, with row 0 at the top.
proc ::egret::picture::MatrixPanel {matrix args} {
    set right [expr {[$matrix configure -colN] - 0.5}]
    set bottom [expr {[$matrix configure -rowN] - 0.5}]
    Panel [Axis column "" whole 1] [Axis row "" whole 1 range [list $bottom -0.5]] \
        [list [Heat $matrix [list -0.5 $right -0.5 $bottom] transposed 1 {*}$args]]
}

proc ::egret::picture::Vector {self} {
    Figure $self [list [Panel [Axis element "" whole 1] [Axis value] [Profile [$self puts]]]] lines 16
}

proc ::egret::picture::Weights {self} {
    Figure [$self configure -name] [list [Panel [Axis Gaussian "" whole 1] [Axis weight] [Profile [$self.weights puts]]]] lines 16
}

proc ::egret::picture::Matrix {self} {
    lassign [dict values [dict filter [$self configure] key -rowN -colN]] rowN colN
    set title "$self: $rowN x $colN"
    if {min($rowN, $colN) <= 1} {
        set x [Axis [expr {$rowN == 1 ? "column" : "row"}] "" whole 1]
        return [Figure $title [list [Panel $x [Axis value] [Profile [concat {*}[$self puts]]]]] lines 16]
    }
    Figure $title [list [MatrixPanel $self palette [expr {[$self min] < 0 && [$self max] > 0 ? "signed" : "heat"}]]]
}

# From the rows of A, each with its element of b at the end.
proc ::egret::picture::Affine {title rows} {
    set change [MatrixOf [lmap row $rows {lrange $row 0 end-1}]]
    [set identity [Scratch FMatrix]] identity [llength $rows]
    $change -= $identity
    set bias [Panel [Axis coefficient "" whole 1] [Axis b] [Profile [lmap row $rows {lindex $row end}]] title bias]
    Figure $title [list [dict replace [MatrixPanel $change palette signed] title "A - I"] $bias] across 1
}

proc ::egret::picture::SpeakerMatrix {self speaker} {
    set features $self.system.features
    set adapted [dict keys [dict filter [$features speakers] script {- values} {dict get $values fsa}]]
    if {$speaker eq ""} {set speaker [$features configure -currentSpeaker]; set isChosen 1}
    if {[info exists isChosen] && $speaker ni $adapted} {set speaker [lindex $adapted 0]}
    if {![llength $adapted]} {fail STATE "no speaker has a matrix; accu and compute first"}
    if {$speaker ni $adapted} {NoSuch "there is no matrix for" $speaker $adapted "the FeatureSet's speakers lists those with one"}
    Affine "FSA for $speaker" [$features fsaMatrix $speaker]
}

# Branches that hold no matrix are left out.
proc ::egret::picture::RegressionNode {nodes children fertile nodeX} {
    set node [dict get $nodes $nodeX]
    dict with node {}
    set lines [list "node $nodeX[expr {$form eq "none" ? "" : ": $form"}]" [Plural $gaussianN Gaussian] [format "%.0f frames" $frameN]]
    list [Node $lines shade [expr {$form ne "none"}]] {*}[if {[dict exists $fertile $nodeX]} {dict get $children $nodeX}]
}

proc ::egret::picture::Regression {self nodeX stepX limit} {
    if {$nodeX ne ""} {return [Affine "MLLR, node $nodeX" [$self matrix $nodeX -stepX $stepX]]}
    lassign {} children fertile
    foreach node [lreverse [$self tree -stepX $stepX]] {
        dict with node {}
        dict set nodes $nodeX $node
        dict update children $parentX siblings {lappend siblings; set siblings [list $nodeX "" {*}$siblings]}
        if {$form ne "none" || [dict exists $fertile $nodeX]} {dict set fertile $parentX {}}
    }
    TreeGraph "MLLR's regression tree" 0 $limit [list RegressionNode $nodes $children $fertile]
}

proc ::egret::picture::WarpScores {self speakers} {
    if {$speakers eq ""} {set speakers [lrange [dict keys [$self speakers]] 0 5]}
    if {$speakers eq ""} {fail STATE "there is no speech; accu first"}
    set colour -1
    foreach speaker $speakers {
        set scores [$self scores $speaker]
        lassign [lsort -stride 2 -index 1 -real -decreasing $scores] best top
        set path [dict map {- score} $scores {expr {$score - $top}}]
        lappend layers [Layer lines paths [list $path] colour [incr colour] name "$speaker: $best"] \
            [Layer points xy [list $best 0] colour $colour]
    }
    Figure "Likelihood against warp factor" \
        [list [Panel [Axis "warp factor"] [Axis "log likelihood, less the best" "nats a frame"] $layers]]
}

proc ::egret::picture::Training {reports} {
    lassign {} scores sizes
    foreach report $reports {
        foreach step [expr {[dict exists $report history] ? [dict get $report history] : [list $report]}] {
            foreach key {score gaussianN} list {scores sizes} {
                if {![dict exists $step $key] || [Number [dict get $step $key]] eq ""} {
                    fail FORMAT "\"[Clip $step 60]\" is not a report of training: it has no number for $key"
                }
                lappend $list [Number [dict get $step $key]]
            }
        }
    }
    set panels [lmap values [list $scores $sizes] y [list [Axis score "nats a frame"] [Axis Gaussians "" whole 1]] colour {0 1} {
        set xy [Numbered $values 1]
        Panel [Axis iteration "" whole 1] $y [list [Layer lines paths [list $xy] colour $colour] [Layer points xy $xy colour $colour]] \
            weight [expr {2 - $colour}]
    }]
    Figure Training [lrange $panels 0 [expr {[llength [lsort -unique $sizes]] > 1}]]
}

# Counts by {said recognised}, of which one is empty for a deletion or an insertion.
proc ::egret::picture::CountPairs {result} {
    set counts {}
    dict for {- utterance} [dict get $result utterances] {
        foreach step [dict get $utterance alignment] {
            lassign $step kind said heard
            dict incr counts [string tolower [list $said [expr {$kind eq "C" ? $said : $heard}]]]
        }
    }
    return $counts
}

proc ::egret::picture::Confusions {reference hypothesis wordN} {
    set result [score $reference $hypothesis -alignments -replicates 1 -confusions 0]
    set counts [CountPairs $result]
    set errors {}
    dict for {pair count} $counts {
        foreach word $pair {
            if {$word ne ""} {dict incr errors $word [expr {[lindex $pair 0] eq [lindex $pair 1] ? 0 : $count}]}
        }
    }
    if {![dict size $errors]} {fail DATA "there are no words"}
    set words [lsort -dictionary [dict keys [lrange [lsort -stride 2 -index 1 -integer -decreasing $errors] 0 [expr {2 * $wordN - 1}]]]]
    set others [expr {[dict size $errors] > $wordN ? "(others)" : ""}]
    set size [expr {[llength $words] + [llength $others] + 1}]
    set cells {}
    dict for {pair count} $counts {
        set place [lmap word $pair {
            expr {$word eq "" ? $size - 1 : $word in $words ? [lsearch -exact $words $word] : $size - 2}
        }]
        if {[lindex $pair 0] ne [lindex $pair 1] || [lindex $pair 0] in $words} {dict incr cells $place $count}
    }
    # Colour is for errors, which correct words and the sums of the other words would swamp.
    [set matrix [Scratch FMatrix]] resize $size $size
    set notes [lmap {place count} $cells {
        lassign $place row column
        if {$row != $column && min($row, $column) < [llength $words]} {$matrix set $row $column $count}
        list $column $row $count
    }]
    set panel [MatrixPanel $matrix range [list 0 [expr {max(1, [$matrix max])}]] palette counts unit errors whole 1]
    dict lappend panel layers [Layer notes notes $notes colour ink]
    dict set panel x [Axis recognised "" names [list {*}$words {*}$others (deleted)]]
    dict set panel y [Axis said "" names [list {*}$words {*}$others (inserted)] range [dict get $panel y range]]
    Figure [format "Confusions: WER %.2f %%" [dict get $result wer]] [list [dict replace $panel lines $size]] \
        lines [expr {$size + 8}]
}
