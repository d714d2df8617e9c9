# From monophones and their labels to triphones on LDA features with a global semi-tied transform.

# Model size follows the amount of speech: five hours get about 3,300 leaves and 26,000 Gaussians. A recipe that
# has set leafN or gaussianN keeps its own.
set hours [expr {[dict get [$labels summary] frameN] / 360000.0}]
# Noise hides the finer distinctions, and a model that draws them anyway carries over worse to other kinds of speech.
set noisy [egret::HasStep $sys denoise]
if {![info exists leafN]} {set leafN [expr {int(($noisy ? 450 : 1450) * $hours ** 0.5) + 1}]}
if {![info exists gaussianN]} {set gaussianN [expr {int(($noisy ? 3500 : 7500) * $hours ** 0.75) + 1}]}
set dimN [expr {$noisy ? 32 : 40}]
set smoothing {-smoothing 30}

egret::stage "triphones" 0.2 0.3 {
    $sys configure -lmWeight 15 -wordPenalty 25
    egret::growTree $sys $labels -leafN [expr {$leafN / 2 + 1}]
    egret::initialiseMixtures $sys $labels -gaussianN [expr {$gaussianN / 3 + 1}] -options $smoothing
    egret::trainModels $sys $labels -iterationN 2 -update $smoothing
}

# With less than three minutes, the 117 dimensions that LDA starts from would fit the training speech only.
if {$hours < 0.05} return

# Grows a new tree along the labels, and trains its Gaussians and the semi-tied transform in turn.
set generation {
    egret::growTree $sys $labels -leafN $leafN -feature FEAT
    egret::initialiseMixtures $sys $labels -gaussianN [expr {$gaussianN / 3 + 1}] -options $smoothing
    foreach realign {0 0 1 0} {
        egret::estimateSemiTied $sys $labels -fraction [expr {min(1, 2 / $hours)}] -silenceWeight 0
        egret::trainModels $sys $labels -iterationN 1 -realign $realign -update $smoothing
    }
    egret::initialiseMixtures $sys $labels -gaussianN $gaussianN -continue -options $smoothing
    egret::trainModels $sys $labels -iterationN 2 -update $smoothing
}

egret::stage "LDA and semi-tied covariances" 0.3 0.5 {
    $sys.features setDesc [string cat [egret::mfccDescription -rate [egret::modelRate $corpus] -noisy $noisy] {
$fes adjacent STACKED CMS -delta 4
$fes matmul   FEAT    STACKED LDA
}]
    egret::estimateLDA $sys $labels -feature STACKED -dimN $dimN
    eval $generation
}

egret::stage "a new tree from better labels" 0.5 0.7 {
    egret::estimateVariants $sys $labels
    egret::estimateLDA $sys $labels -feature STACKED -dimN $dimN
    eval $generation
}
