# A second stream, on a feature that a Bottleneck has learnt.

proc ::egret::AppendSteps {features steps} {
    $features setDesc "[string trimright [$features desc]]\n[join [lmap step $steps {string cat {$fes } $step}] \n]\n"
}

egret::command trainBottleneck {Train a Bottleneck on five frames of the codebooks' feature, 3 apart, and append to the
    description the steps that compute its result, NARROW. The models do not change. Returns the score of each pass.
    Example: egret::trainBottleneck sys labels; egret::trainStream sys labels NARROW} {
    {system {object System} "with one stream, on a feature from LDA"}
    {labels {object Labels} "of the training corpus"}
} {
    {-passN   {integer 1 1000}    "how many times to go over the speech" 4}
    {-rate    {real 1e-9 0.1}     "the size of the first step; it falls evenly to nothing" 3e-3}
    {-classN  {integer 1 1000000} "the most classes: the leaves of a tree that is grown for the purpose" 1500}
    {-jitter  {real 0 0.2}        "each pass moves the warps of speakers who have one by up to this share, as if there were more" 0.05}
    {-shape   words               "options for the Bottleneck" {}}
    {-options words               "more options for each pass" {-noise 0.5}}
} {
    NeedOneStream $system
    set feature [$system.codebooks.item(0) configure -feature]
    set plain [$system.features desc]
    set models [local SenoneSet $system.tree]
    set weights [$system.senones.weights puts]
    set steps [lmap name {BEFORE6 BEFORE3 AFTER3 AFTER6} delay {6 3 -3 -6} {list shift $name $feature -delta $delay}]
    lappend steps [list merge AROUND BEFORE6 BEFORE3 $feature AFTER3 AFTER6]
    set warps [dict filter [dict map {- values} [$system.features speakers] {dict get $values warp}] value ?*]
    protect {
        AppendSteps $system.features $steps
        growTree $system $labels -leafN $classN -derive 0
        set net [local Bottleneck $system AROUND {*}$shape]
        for {set i 0} {$i < $passN} {incr i} {
            lassign [list [expr {1.0 * $i / $passN}] [expr {($i + 1.0) / $passN}]] from to
            StageProgress $from $to
            JitterWarps $system.features $warps $jitter $i
            set rates [list -rate [expr {$rate * (1 - $from)}] -lastRate [expr {$rate * (1 - $to)}]]
            lappend scores [dict get [$net train $labels {*}$rates {*}$options] score]
        }
    } {
        $system.senones streams [list $models.tree] $weights
        $system.features setDesc $plain
        JitterWarps $system.features $warps 0 0
    }
    set matrices [$net store LAYER]
    set source AROUND
    foreach matrix [lrange $matrices 0 end-1] {lappend steps [list layer [set result HIDDEN[incr layerX]] $source $matrix]; set source $result}
    AppendSteps $system.features [lappend steps [list matmul LEARNT $source [lindex $matrices end]]]

    # LDA gives the result the scale that variance floors and semi-tied updates expect.
    set lda [local LDA $system LEARNT]
    $lda accu $labels -fraction [ShareOf $labels 1.5]
    $lda compute -dimN [llength [$system.features matrix [lindex $matrices end]]]
    $system.features matrix NARROW_LDA $lda.matrix
    AppendSteps $system.features {{matmul NARROW LEARNT NARROW_LDA}}
    return $scores
}

# Steps of the golden ratio spread the factors evenly, both over the speakers and over the passes.
proc ::egret::JitterWarps {features warps jitter passX} {
    foreach speaker [lsort [dict keys $warps]] {
        set factor [expr {1 + $jitter * (2 * fmod(([incr speakerX] + $passX) * 0.618034, 1) - 1)}]
        $features warp $speaker [expr {max(0.5, min(2, [dict get $warps $speaker] * $factor))}]
    }
}

# The share of the labels that has about so many hours.
proc ::egret::ShareOf {labels hours} {expr {min(1, $hours * 360000.0 / max(1, [dict get [$labels summary] frameN]))}}

proc ::egret::NeedOneStream {system} {
    if {![$system.codebooks itemN]} {fail STATE "there are no codebooks yet; load a model or train one"}
    if {[$system.senones configure -streamN] > 1} {fail STATE "the system must have one stream, and it has more"}
}

egret::command trainStream {Give a system a second stream, with the first one's tree, and train both along labels. The new
    codebooks and distributions are named as the old, with /FEATURE added. Only the Gaussians in use remain, so
    egret::trainIndependent should follow if those are the adapted ones. Returns what the last update did.
    Example: egret::trainStream sys labels NARROW} {
    {system  {object System} "with one stream"}
    {labels  {object Labels} "of the training corpus"}
    {feature text            "what the new Gaussians model; its last step is a matmul, which gets a semi-tied transform"}
} {
    {-refN    {integer 1 65536} "the Gaussians in a new codebook, on average" 3}
    {-weights words             "of the two streams" {0.66 0.34}}
} {
    NeedOneStream $system
    $system.features eval [$labels.corpus item [lindex [$labels ids] 0]]
    set dimN [[$system.features item $feature] configure -coeffN]
    set gaussianN [expr {[$system.codebooks configure -gaussianN] + $refN * [$system.distribs itemN]}]
    set tree [local Tree $system.phones $system.phonesSet $system.tags $system.distribs]
    foreach node [$system.tree:] {
        set record [[$system.tree item $node] puts]
        if {[lindex $record end] ne "-"} {lset record end [lindex $record end]/$feature}
        lappend records $record
    }
    foreach name [$system.distribs:] {
        $system.codebooks add $name/$feature $feature 1 $dimN
        $system.distribs add $name/$feature $name/$feature
    }
    foreach record $records {$tree add {*}$record}
    $system.senones streams [list $system.tree $tree] $weights
    for {set i 1} {$i <= 4} {incr i} {
        StageProgress [expr {($i - 1) / 4.0}] [expr {$i / 4.0}]
        set report [reestimate $system $labels -update {-smoothing 30 -transitions 0}]
        if {$i <= 2} {estimateSemiTied $system $labels -feature $feature -fraction [ShareOf $labels 1] -silenceWeight 0}
        if {$i == 1} {$system.distribs split $gaussianN}
    }
    return $report
}
