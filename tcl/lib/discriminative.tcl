# Discriminative training: of the Gaussians, and of offsets to the features.

egret::command trainMMI {Move the Gaussians in use by boosted MMI. Returns the score before each update.
    Example: egret::trainMMI [Denominator den sys labels]} {
    {denominator {object Denominator} "of the system and the training labels"}
} {
    {-iterationN {integer 1 1000} "how many times to update" 3}
    {-update     words            "options for each update" {}}
} {
    set both [list [local Statistics $denominator.system] [local Statistics $denominator.system]]
    for {set i 0} {$i < $iterationN} {incr i} {
        StageProgress [expr {1.0 * $i / $iterationN}] [expr {($i + 1.0) / $iterationN}]
        lappend scores [dict get [$denominator accu {*}$both] score]
        $denominator update {*}$both {*}$update
        foreach stats $both {$stats clear}
    }
    return $scores
}

egret::command trainOffsets {Feature-space MMI: learn offsets to the features for the Gaussians in use, and keep them in the
    system, where egret::withOffsets finds them. Returns the score of each pass.
    Example: sys useGaussians adapted; egret::trainOffsets [Denominator den sys labels]} {
    {denominator {object Denominator} "of the system and the training labels"}
} {
    {-passN {integer 1 1000} "how many times to go over the speech" 4}
    {-rate  {real 1e-9 0.1}  "the size of the first step; it falls evenly to nothing" 2e-3}
    {-shape words            "options for the FeatureMMI" {}}
    {-train words            "more options for each pass" {}}
} {
    set trainer [local FeatureMMI $denominator.system {*}$shape]
    for {set i 0} {$i < $passN} {incr i} {
        lassign [list [expr {1.0 * $i / $passN}] [expr {($i + 1.0) / $passN}]] from to
        StageProgress $from $to
        set rates [list -rate [expr {$rate * (1 - $from)}] -lastRate [expr {$rate * (1 - $to)}]]
        lappend scores [dict get [$trainer train $denominator {*}$rates {*}$train] score]
    }
    keepOffsets $denominator.system $trainer.matrix
    return $scores
}

egret::command keepOffsets {Make offsets a part of a system, for the Gaussians in use and no others.
    Example: egret::keepOffsets sys fmmi.matrix} {
    {system {object System}  "whose features get the matrices OFFSETS and OFFSETS_FOR"}
    {matrix {object FMatrix} "from a FeatureMMI"}
} {} {
    $system.features matrix OFFSETS $matrix
    $system.features matrix OFFSETS_FOR [GaussiansMark $system]
}

# A few sums of means, which change when the Gaussians are trained, ported or exchanged for the other set.
proc ::egret::GaussiansMark {system} {
    set mark [local FMatrix]
    $mark := [list [lmap name [spread [$system.codebooks:] 64] {[$system.codebooks item $name].means sum}]]
    $mark puts
}

egret::command hasOffsets {Whether a system has offsets from feature-space MMI for the Gaussians in use.} {
    {system {object System} "trained"}
} {} {
    expr {"OFFSETS_FOR" in [$system.features matrix] && [$system.features matrix OFFSETS_FOR] eq [GaussiansMark $system]}
}

egret::command withOffsets {Run a script with the system's offsets added to its features, if it has any for the Gaussians in
    use. Warps and FSA matrices must be estimated outside it. Returns what the script does.
    Example: egret::adaptSpeakers sys labels; egret::withOffsets sys {dec decode corpus}} {
    {system {object System} "trained"}
    {script value           "what decodes, aligns or trains"}
} {} {
    if {![hasOffsets $system] || [HasStep $system offsets]} {return [uplevel 1 $script]}
    set plain [$system.features desc]
    set feature [$system.codebooks.item(0) configure -feature]
    protect {
        $system.features setDesc "[string trimright $plain]\n\$fes [list offsets $feature $feature OFFSETS]\n"
        uplevel 1 $script
    } {
        $system.features setDesc $plain
    }
}
