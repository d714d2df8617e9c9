# The time that each picture of one utterance takes, in the terminal and as a PNG file, and the speed of DTW.
# It uses the longest utterance of libri/dev, and the default model that libri.tcl leaves in the cache.
source [file dirname [info script]]/lib.tcl

System sys -load [bench::cache libri-default]
Corpus corpus [bench::data libri/dev]
set id [lindex [lsort -stride 2 -index 1 -real [dict get [egret::checkCorpus corpus] durations]] end-1]
[Labels labels [Corpus corpus -from corpus -ids [list $id]]] align sys
set utterance [corpus item $id]
[Decoder dec sys -latticeBeam 100] decode $utterance
Lattice lattice dec
[HMM hmm sys] make [$utterance configure -words]
[Path path] fwdBwd hmm
[Search search dec] start $utterance
search finish
[DTW warp] align sys.features:CMS.data sys.features:CEP.data
puts "$id: [path configure -frameN] frames, [llength [hmm states]] states, [lattice configure -linkN] links"

# Milliseconds, the middle of three runs. What is drawn in the terminal is dropped.
proc milliseconds {script} {
    rename puts keptPuts
    proc puts {args} {if {[llength $args] > 1} {keptPuts {*}$args}}
    try {
        set times [lmap - {1 2 3} {lindex [uplevel #0 [list time $script]] 0}]
    } finally {
        rename puts {}
        rename keptPuts puts
    }
    expr {round([lindex [lsort -real $times] 1] / 1000.0)}
}

puts "reading the drawing code: [expr {[lindex [time egret::LoadPictures] 0] / 1000}] ms, once"
bench::heading picture "blocks, ms" "PNG, ms" "sixels, ms"
set slowest 0
foreach call {
    {sys.features show ADC FFT -labels path}
    {labels show $id}
    {path show}
    {path show alpha beta gamma}
    {hmm show}
    {lattice show}
    {search show}
    {warp show}
} {
    set times [lmap options [list {-as blocks -width 140} [list -file [bench::cache picture.png]] {-as sixel}] {
        milliseconds "$call $options"
    }]
    bench::row `$call` {*}$times
    set slowest [tcl::mathfunc::max $slowest {*}$times]
}
set pairN [expr {[path configure -frameN] ** 2}]
puts "\nDTW: $pairN pairs of 13 cepstra in [milliseconds {dtw sys.features:CMS.data sys.features:CEP.data}] ms"
bench::target "every picture takes under 0.5 s" {$slowest < 500}
bench::finish
