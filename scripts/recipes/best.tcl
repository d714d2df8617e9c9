# The default recipe, and then a second stream on a feature that is learnt from each speaker's adapted frames.
# $sys has its dictionary, $corpus is the speech, and $labels are its alignments, none as yet.

egret::recipe default -to 0.25
$sys configure -beamScale 1.33 -passN 3

# The layers need more speech than this to learn anything that holds for other speakers.
set hours [expr {[dict get [$labels summary] frameN] / 360000.0}]
if {$hours < 0.25} return

egret::stage "a bottleneck feature" 0.25 0.8 {
    egret::alignAdapted $sys $labels
    egret::trainBottleneck $sys $labels -passN [expr {max(2, round(14 / $hours ** 0.5))}]
}

egret::stage "a stream on that feature" 0.8 1 {
    $sys useGaussians adapted
    set report [egret::trainStream $sys $labels NARROW]
    $sys configure -lmWeight 18 -wordPenalty 20
    egret::trainIndependent $sys $labels -iterationN 1
    set report
}
