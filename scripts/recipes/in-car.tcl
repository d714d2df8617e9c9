# ITC-irst's hands-free in-car system: context-independent phones with 16 Gaussians in each state, on 27 features.
# $sys has its dictionary, $corpus is the speech, and $labels are its alignments, none as yet.

egret::stage "flat start" 0 0.15 {
    $sys.features setDesc [string map [list @RATE@ [egret::modelRate $corpus]] {
$fes readADC    ADC    $arg(ADC) -rate @RATE@
$fes spectrum   FFT    ADC 20ms -shift 10ms -removeDC 1 -preemphasis 0.97 -window hamming
$fes melscale   MEL    FFT -melN 24
$fes log        LOGMEL MEL 1 1
$fes dct        CEP    LOGMEL -coeffN 9
$fes split      MCC    CEP 1 8
$fes meansub    CMS    MCC -over utterance
$fes logEnergy  LOGE   ADC 20ms -shift 10ms -removeDC 1
$fes maxsub     ENERGY LOGE
$fes merge      STATIC CMS ENERGY
$fes regression D1     STATIC
$fes regression D2     D1
$fes merge      FEAT   STATIC D1 D2
}]
    egret::PrepareFeatures $sys $corpus
    egret::addMonophones $sys FEAT 27
    egret::flatStart $sys $labels -limit 2400s
    egret::trainModels $sys $labels -iterationN 10 -limit 2400s
}

egret::stage "Baum-Welch" 0.15 1 {
    $sys configure -lmWeight 8 -wordPenalty 30
    set report [egret::trainModels $sys $labels -algorithm baumWelch -iterationN 16 \
        -gaussianN [expr {16 * [$sys.distribs itemN]}] -split {-power 0 -refN 16} -update {-smoothing 20}]
    $labels align $sys
    set report
}
