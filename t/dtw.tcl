# Dynamic time warping, against trying every path.
source [file dirname [info script]]/lib/tap.tcl
source [file dirname [info script]]/lib/pictures.tcl

is "a stretched copy costs nothing" [dtw {1 2 2 3} {1 2 3 3}] {cost 0.0 mean 0.0 path {{0 0} {1 1} {2 1} {3 2} {3 3}}}
[DTW warp] align {0 4 5} {1 5}
near "the distances" [warp.distances puts] {{1 5} {3 1} {4 0}}
near "the costs" [warp.costs puts] {{1 6} {4 2} {8 2}}
near "the mean is for each cell of the path" [dict get [warp result] mean] 0.66667
near "or, with symmetric steps, for each frame" [dict get [dtw {0 4 5} {1 5} -steps symmetric] mean] 0.8
foreach {distance cost} {euclidean 5 squared 25 manhattan 7 cosine 1} {
    near "the $distance distance" [dict get [dtw {{3 0}} {{0 4}} -distance $distance] cost] $cost
}

set moves {simple {1 1 1 1 0 1 0 1 1} symmetric {1 1 2 1 0 1 0 1 1} asymmetric {1 1 1 1 0 1 1 2 1}}
proc distance {i j} {
    set line [expr {round($i * ([llength $::b] - 1.0) / ([llength $::a] - 1))}]
    if {$::band && abs($j - $line) > $::band} {return Inf}
    expr {hypot([lindex $::a $i 0] - [lindex $::b $j 0], [lindex $::a $i 1] - [lindex $::b $j 1])}
}
proc cheapest {steps i j} {
    if {$i < 0 || $j < 0} {return Inf}
    if {$i + $j == 0} {return [expr {[lindex $steps 2] * [distance 0 0]}]}
    tcl::mathfunc::min {*}[lmap {di dj weight} $steps {
        expr {[cheapest $steps [expr {$i - $di}] [expr {$j - $dj}]] + $weight * [distance $i $j]}
    }]
}
proc costAlong {steps path} {
    lassign {-1 -1 0} i0 j0 sum
    foreach cell $path {
        lassign $cell i j
        set weight Inf
        foreach {di dj w} $steps {if {$i - $i0 == $di && $j - $j0 == $dj} {set weight $w}}
        set sum [expr {$sum + $weight * [distance $i $j]}]
        lassign $cell i0 j0
    }
    return $sum
}
expr {srand(1)}
dict for {name steps} $moves {
    lassign {} got along expected
    foreach {n m band} {5 6 0 6 3 0 4 7 0 6 6 1 5 7 1} {
        lassign [lmap count [list $n $m] {lmap - [lrepeat $count -] {list [expr {rand()}] [expr {rand()}]}}] a b
        set result [dtw $a $b -steps $name -band $band]
        lappend got [dict get $result cost]
        lappend along [costAlong $steps [dict get $result path]]
        lappend expected [cheapest $steps [expr {$n - 1}] [expr {$m - 1}]]
    }
    near "$name steps find the cheapest path" $got $expected
    near "and return that path" $along $expected
}

fails "frames of two sizes" {dtw {{1 2}} {{1 2 3}}} SHAPE "the frames of a have 2 coefficients, but those of b have 3"
fails "no frames" {dtw [FMatrix empty] {1 2}} DATA "a sequence has no frames"
fails "no path" {warp align {1 2} {1 2 3 4} -steps asymmetric} DATA "no path joins 2 frames to 4*"
near "which leaves the last result" [dict get [warp result] cost] 2
fails "distances that overflow" {dtw {1e30 1} {-1e30 1}} DATA "frame 0 of a is too far*"
empty resize 20000 1
fails "too many pairs" {dtw empty empty} MEMORY "20000 by 20000 frames are too many*"
fails "nothing to show" {[DTW fresh] show} STATE "nothing has been warped*"
like "the picture" [drawn warp show] "DTW: cost 2, *distances*costs*ooo*a (frames)*a (frames)"
done
