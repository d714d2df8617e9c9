title "Gaussian mixtures and EM"

step "One Gaussian"
prepare {
    lab::model en
    lab::speech speech en -seconds 360
    lab::holdOut speech train test -seconds 120
    set values [apply {{} {
        [set fs [egret::local FeatureSet]] setDesc {$fes readADC ADC $arg(ADC); $fes logEnergy ENERGY ADC 25ms}
        foreach id [egret::spread [train ids] 20] {
            $fs eval [train item $id]
            lappend values {*}[$fs:ENERGY.data column 0]
        }
        lmap value [egret::spread $values 500] {format %.3f $value}
    }}]
    proc draw {values mixture} {
        foreach x $values {dict incr counts [expr {int(floor($x))}]}
        set bins [lsort -integer [dict keys $counts]]
        for {set x [expr {[lindex $bins 0] - 1.0}]} {$x < [lindex $bins end] + 2} {set x [expr {$x + 0.125}]} {
            set parts [lmap gaussian $mixture {
                lassign $gaussian weight mean variance
                expr {$weight * exp(-0.5 * ($x - $mean) ** 2 / $variance) / sqrt(2 * acos(-1) * $variance)}
            }]
            lappend curve [list $x [tcl::mathop::+ {*}$parts]]
        }
        foreach bin $bins {
            set density [expr {[dict get $counts $bin] / double([llength $values])}]
            dict lappend series frames "$bin 0" "$bin $density" "[incr bin] $density" "$bin 0"
        }
        if {[llength $mixture]} {lappend series model $curve}
        egret::plot $series -xlabel "log energy" -xunit nats -ylabel density -yunit "per nat"
    }
}
say {
    A recogniser needs to know how likely a frame is for each speech sound, and learns that from examples. We start in
    one dimension: $values is the log energy of 500 frames, some of speech and some of the pauses. The procedure draw
    plots their histogram, and a model if it is given one.
}
run {draw $values {}}
ask {The Gaussian that makes data most likely has the data's mean, and their mean squared distance from it as its variance.
    Find both, and give them as a list: "answer [list $mean $variance]".}
hint {"foreach x $values {...}" visits each, and "llength $values" counts them. Or put them in an FVector, and ask that.}
solution {
    [FVector energies] := $values
    list [energies mean] [energies variance]
}
check {
    [set vector [egret::local FVector]] := $values
    lab::near $answer [list [$vector mean] [$vector variance]] \
        -slips [list [list [$vector mean] [expr {sqrt([$vector variance])}]] "That is the standard deviation; square it."]
}
say {We will write a model as a list of Gaussians, each {weight mean variance}. This one fits badly: it puts much of its
    mass where there are few frames.}
run {
    [FVector energies] := $values
    set single [list [list 1 [energies mean] [energies variance]]]
    draw $values $single
}

step "Mixtures"
say {
    A weighted sum of Gaussians can take any shape. The weights add up to 1.

        N(x) = exp(-(x - mean)^2 / (2 variance)) / sqrt(2 pi variance)
        p(x) = sum over Gaussians of  weight * N(x)
}
task {
    Write a procedure that returns the list of the terms weight * N(x), one for each Gaussian. Then type "answer". pi is
    acos(-1).

        proc terms {x mixture} {
            lmap gaussian $mixture {
                lassign $gaussian weight mean variance
                expr {...}
            }
        }
}
hint {Mind the brackets: exp(-($x - $mean) ** 2 / ...) squares the minus sign too in Tcl. Write -0.5 * ($x - $mean) ** 2.}
solution {
    proc terms {x mixture} {
        lmap gaussian $mixture {
            lassign $gaussian weight mean variance
            expr {$weight * exp(-0.5 * ($x - $mean) ** 2 / $variance) / sqrt(2 * acos(-1) * $variance)}
        }
    }
}
check {
    set peak [expr {1 / sqrt(2 * acos(-1))}]
    lab::near [terms 0.0 {{1.0 0.0 1.0}}] $peak -what "terms 0.0 {{1.0 0.0 1.0}}"
    lab::near [terms 3.0 {{0.25 1.0 4.0} {0.75 3.0 9.0}}] [list [expr {0.25 * $peak / 2 * exp(-0.5)}] [expr {0.75 * $peak / 3}]] \
        -what "terms 3.0 {{0.25 1.0 4.0} {0.75 3.0 9.0}}"
}
say {Probabilities of many frames multiply to nothing, so Egret works with scores: negative natural logarithms, in nats.
    Scores add, and less is better. Here is a model's score for an average frame.}
run {
    proc score {values mixture} {
        set sum 0
        foreach x $values {set sum [expr {$sum - log([tcl::mathop::+ {*}[terms $x $mixture]])}]}
        expr {$sum / [llength $values]}
    }
    score $values $single
}

step "The E step"
say {
    If we knew which Gaussian had made each frame, we could estimate each from its own frames. If we knew the Gaussians,
    we could tell which had made each frame. Expectation-maximisation (EM) breaks the circle by guessing, and then doing
    the two in turn. Our guess is the single Gaussian, split in two.

    The E step shares each frame among the Gaussians, by Bayes' rule: a Gaussian's posterior is its term divided by the
    sum of all the terms.
}
run {
    lassign [lindex $single 0] - mean variance
    set guess [lmap side {-0.5 0.5} {list 0.5 [expr {$mean + $side * sqrt($variance)}] $variance}]
}
task {Write "proc posteriors {x mixture} {...}", which returns the list of posteriors, and type "answer".}
hint {Call terms once. "tcl::mathop::+ {*}$list" adds up a list, and lmap makes a new list from an old one.}
solution {
    proc posteriors {x mixture} {
        set terms [terms $x $mixture]
        set sum [tcl::mathop::+ {*}$terms]
        lmap term $terms {expr {$term / $sum}}
    }
}
check {
    foreach x {9.0 20.0} {
        lassign [terms $x $guess] a b
        lab::near [posteriors $x $guess] [list [expr {$a / ($a + $b)}] [expr {$b / ($a + $b)}]] -what "posteriors $x \$guess"
    }
}

step "The M step"
say {
    The M step estimates each Gaussian from all the frames, each counted by its posterior g. Three sums are enough:

        n = sum of g        s = sum of g x        q = sum of g x^2

        weight = n / frames        mean = s / n        variance = q / n - mean^2

    Because they are only sums, many computers can each gather some, and add them up afterwards.
}
task {Write "proc improve {values mixture} {...}", which does one E step and one M step and returns the new mixture. Then type
    "answer".}
hint {Take one Gaussian k at a time. For each x, g is [lindex [posteriors $x $mixture] $k].}
hint {Start n, s and q at 0.0 for each Gaussian, and lappend [list $weight $mean $variance] to the result.}
solution {
    proc improve {values mixture} {
        set shares [lmap x $values {posteriors $x $mixture}]
        for {set k 0} {$k < [llength $mixture]} {incr k} {
            lassign {0.0 0.0 0.0} n s q
            foreach x $values share $shares {
                set g [lindex $share $k]
                set n [expr {$n + $g}]
                set s [expr {$s + $g * $x}]
                set q [expr {$q + $g * $x * $x}]
            }
            lappend better [list [expr {$n / [llength $values]}] [expr {$s / $n}] [expr {$q / $n - ($s / $n) ** 2}]]
        }
        return $better
    }
}
check {
    [set x [egret::local FVector]] := $values
    [set squares [egret::local FVector]] := $values
    $squares *= $x
    set right [lmap k {0 1} {
        [set g [egret::local FVector]] := [lmap value $values {lindex [posteriors $value $guess] $k}]
        $g /= [set n [$g sum]]
        list [expr {$n / [llength $values]}] [$g dot $x] [expr {[$g dot $squares] - [$g dot $x] ** 2}]
    }]
    lab::near [improve $values $guess] $right -what {improve $values $guess}
}
say {Now repeat it. EM can never make the score worse, though it may settle on less than the best. Nobody told it about
    loud and quiet frames, but it finds them.}
run {
    set mixture $guess
    set scores [lmap - [lrepeat 25 -] {score $values [set mixture [improve $values $mixture]]}]
    egret::plot [list EM $scores] -style linespoints -xlabel iteration -ylabel score -yunit "nats a frame"
    draw $values $mixture
}

step "Too good to be true"
say {Maximum likelihood has a flaw, which you can exploit. Take just ten of the frames.}
run {
    set few [lrange $values 100 109]
    score $few $mixture
}
ask {Give any mixture for which "score $few" is below 0, as in "answer {{0.5 10 4} {0.5 20 4}}".}
hint {A density can be far above 1. What happens to N(mean) as the variance shrinks?}
hint {Put one very thin Gaussian, with a variance such as 1e-60, exactly on one frame, and let a broad one cover the rest.}
solution {list [list 0.5 [lindex $few 0] 1e-60] [list 0.5 [energies mean] [energies variance]]}
check {
    foreach gaussian $answer {
        lab::require {[llength $gaussian] == 3 && [lindex $gaussian 0] >= 0 && [lindex $gaussian 2] > 0} \
            "A Gaussian is {weight mean variance}, with a weight and a variance above 0."
    }
    lab::near [tcl::mathop::+ {*}[lmap gaussian $answer {lindex $gaussian 0}]] 1 -what "Adding up the weights"
    lab::require {[score $few $answer] < 0} "That scores [format %.3g [score $few $answer]]."
}
say {EM finds such spikes by itself when a Gaussian is left with few frames, and they are useless on new data. So every
    trainer puts a floor under the variances, and removes Gaussians that starve.}

step "Mixtures for speech sounds"
prepare {
    [Labels labels train] align en
    [Labels testLabels test] align en
    lab::blankSystem sys en [lab::words speech]
    sys.features setDesc [egret::mfccDescription -rate 8000]
    egret::addMonophones sys CMS 13
    [SampleSet samples sys] gather labels
    set state [apply {{} {
        set counts [lmap name [sys.codebooks:] {
            if {![string match *-m $name] || $name eq "[sys configure -silence]-m"} continue
            list $name [samples:$name.frames configure -rowN]
        }]
        lindex [lsort -index 1 -integer $counts] end 0
    }}]
}
say {
    Real frames have many dimensions. A Gaussian then has a mean and a variance for each, and its density is the product
    of theirs. Such a diagonal Gaussian is cheap, but its ellipse cannot lean; a mixture can follow a leaning cloud.

    The system sys has a mixture over 13 cepstra for the beginning, middle and end of each phone. Its Gaussians are in
    sys.codebooks, and its weights in sys.distribs. labels says which frames of the corpus train belong to which, and
    samples holds them. mergeAndSplit runs your EM, splitting the heaviest Gaussians as it goes.
}
run {
    samples mergeAndSplit -refN 1
    samples show $state
    samples mergeAndSplit -refN 6
    samples show $state
    sys.distribs:$state.weights puts
}
ask {How many free parameters does the mixture $state have now?}
hint {Each Gaussian has a mean and a variance in each dimension, and a weight. "sys.codebooks:$state configure" gives the
    sizes.}
hint {The last weight is not free, since they add up to 1.}
solution {
    set refN [sys.codebooks:$state configure -refN]
    expr {$refN * 2 * [sys.codebooks:$state configure -dimN] + $refN - 1}
}
check {lab::near $answer [lab::worked] -within 0 -slips [list [expr {[lab::worked] + 1}] "Nearly: one of them follows from the others."]}

step "How many Gaussians?"
say {
    More Gaussians always fit the training frames better. Only frames that were held out, here testLabels, can tell
    whether the model is better. This procedure measures both; it switches off the guard against starving Gaussians.
}
run {
    proc fit {refN} {
        samples mergeAndSplit -refN $refN -minFrames 1
        dict map {name speech} {train labels heldOut testLabels} {
            [set stats [egret::local Statistics sys]] accu $speech
            $stats configure -score
        }
    }
    fit 2
}
ask {Of 1, 2, 4, 8, 16, 32 and 64 Gaussians for each mixture, which is best on the held-out speech?}
hint {"egret::table [egret::sweep {refN {1 2 4}} {fit $refN}]" tries several, and makes a table.}
hint {Less is better, and only the column heldOut counts.}
solution {
    set rows [egret::sweep {refN {1 2 4 8 16 32 64}} {fit $refN}]
    egret::table $rows
    lindex [lsort -real -index 1 [lmap row $rows {list [dict get $row refN] [dict get $row heldOut]}]] 0 0
}
run {
    set rows [egret::sweep {refN {1 2 4 8 16 32 64}} {fit $refN}]
    set curves [dict map {name -} {train - heldOut -} {lmap row $rows {list [dict get $row refN] [dict get $row $name]}}]
    egret::plot $curves -style linespoints -logx -xlabel "Gaussians in a mixture" -ylabel score -yunit "nats a frame"
}
say {Past the turning point the model is learning its training frames by heart. More speech moves that point to the right,
    which is why Egret's recipes choose a model's size by the hours that they are given.}
