$fes readADC  ADC    $arg(ADC) -rate 16000
$fes spectrum FFT    ADC 25ms -shift 10ms -removeDC 1 -preemphasis 0.97 -window povey
$fes VTLN     WARPED FFT speaker
$fes melscale MEL    WARPED -melN 23 -low 20 -high 7600
$fes log      LOGMEL MEL 1 1
$fes dct      CEP    LOGMEL -coeffN 13 -lifter 22
$fes meansub  CMS    CEP -over speaker -skipRepeats 1

$fes adjacent STACKED CMS -delta 4
$fes matmul   FEAT    STACKED LDA
$fes FSA FEAT FEAT
