# The default feature description.

egret::command mfccDescription {The first part of the default feature description. It ends in the feature CMS: 13 mel
    cepstra every 10 ms, under the speaker's warp and less the speaker's mean. Recipes append deltas, or stacking and LDA.
    Example: fs setDesc [egret::mfccDescription -rate 8000]} {} {
    {-rate {integer 4000 192000} "the sample rate in Hz, to which all audio is resampled" 16000}
    {-noisy boolean "for speech in noise: filter it, take the means from speech alone, and mask what is 10 dB below them"}
} {
    set cepstra [expr {$noisy ? {
        $fes denoise  CLEAN  MEL
        $fes log      LOGMEL CLEAN 1 1
        $fes meansub  EVEN   LOGMEL -over speaker -skipRepeats 1 -speech 0.25
        $fes mask     MASKED EVEN -2.3
        $fes dct      CMS    MASKED -coeffN 13 -lifter 22
        } : {
        $fes log      LOGMEL MEL 1 1
        $fes dct      CEP    LOGMEL -coeffN 13 -lifter 22
        $fes meansub  CMS    CEP -over speaker -skipRepeats 1
        }}]
    # The bands stop short of half the rate, where resamplers and telephones cut off in different ways.
    string map [list @RATE@ $rate @HIGH@ [expr {min(7600, $rate * 19 / 40)}] "\n        " \n] [string trimleft [string cat {
        $fes readADC  ADC    $arg(ADC) -rate @RATE@
        $fes spectrum FFT    ADC 25ms -shift 10ms -removeDC 1 -preemphasis 0.97 -window povey
        $fes VTLN     WARPED FFT speaker
        $fes melscale MEL    WARPED -melN 23 -low 20 -high @HIGH@} $cepstra]]
}

egret::command isNoisy {Whether most of a corpus has a signal-to-noise ratio below 18 dB, going by a sample. The recipes
    then use the noisy form of egret::mfccDescription.} {
    {corpus {object Corpus} "the speech"}
} {} {
    set ratios [dict get [measureSNR [local Corpus -from $corpus -ids [spread [$corpus ids] 100]]] utterances]
    set lowN [dict size [dict filter $ratios script {- row} {expr {[dict get $row snr] < 18}}]]
    expr {2 * $lowN > [dict size $ratios]}
}

# The steps of a kind in a FeatureSet's description.
proc egret::StepsOf {features kind} {
    lmap step [$features steps] {expr {[dict get $step step] eq $kind ? $step : [continue]}}
}

proc egret::WarpsSpeakers {features} {regexp -line {^[^#]*\mVTLN\s+\S+\s+\S+\s+speaker\M} [$features desc]}

egret::command enableVTLN {Make a description warp each speaker's spectrum, unless it does already. The features of
    speakers with no warp factor stay as they are.
    Example: egret::enableVTLN sys.features} {
    {features {object FeatureSet} "whose description is changed"}
} {} {
    set old [$features desc]
    if {[WarpsSpeakers $features]} return
    if {![regsub -all -line {^([ \t]*)\$fes\s+spectrum\s+(\S+).*[^\\\n]$} $old "&\n\\1\$fes VTLN     \\2 \\2 speaker" new]} {
        fail STATE "the description has no line with a spectrum step, after which the warp would go"
    }
    $features setDesc $new
}

egret::command enableFSA {Make a description apply each speaker's FSA matrix to a feature, unless it has an FSA step
    already. The feature keeps its name, and what it was before gets _RAW added.
    Example: egret::enableFSA sys.features LDA} {
    {features {object FeatureSet} "whose description is changed"}
    {feature  text                "the one that the codebooks use"}
} {} {
    if {[StepsOf $features FSA] ne {}} return
    $features setDesc "[string trimright [$features desc]]\n\$fes [list FSA $feature $feature]\n"
}
