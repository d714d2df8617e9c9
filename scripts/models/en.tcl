# egret scripts/models/en.tcl MODEL: trains the shipped English model. EGRET_DATA names the unpacked corpora, and
# EGRET_NOISE the folder of noise recordings. The copies of the speech take 600 MB in TMPDIR while it runs.

set here [file dirname [file normalize [info script]]]
source $here/../bench/lib.tcl
if {[llength $argv] != 1} {egret::fail USAGE "name the model's folder, as in: egret scripts/models/en.tcl models/en"}
lassign $argv model
set sounds [bench::need EGRET_NOISE "the folder of noise recordings"]
set dictionary [bench::data libri/cmudict.dict]

# Each copy is of another share of the utterances: its name, the sample rate of its files, and its Channel. Telephone
# speech comes at both rates, and they differ: above 4 kHz, a file at 16 kHz has its rounding noise, and one at 8 kHz has
# nothing.
set shareN 12
set copies {
    narrow    8000  {}
    mulaw     8000  {-low 300 -high 3400 -codec mulaw}
    gsm       8000  {-low 200 -high 3600 -codec gsm -noise city.flac -snr 15:35}
    alaw      16000 {-low 300 -high 3400 -codec alaw}
    babble    16000 {-noise babble.flac -snr 10:20}
    city      16000 {-noise city.flac -snr 5:20}
    rain      16000 {-noise rain.flac -snr 5:20}
    train     16000 {-noise train.flac -snr 5:20}
    room      16000 {-response room-response.flac -noise city.flac -snr 15:35}
}

# As Corpus -utterances takes them. Means and transforms belong to speakers, so a copy gets speakers of its own.
proc utterances {corpus {prefix ""}} {
    lmap id [$corpus ids] {
        set settings [$corpus item $id configure]
        dict create id $prefix$id speaker $prefix[dict get $settings -speaker] audio [dict get $settings -audio] \
            words [dict get $settings -words]
    }
}

proc makeCopy {originals name rate options folder} {
    foreach option [dict keys $options {-[nr]*}] {dict set options $option [list $::sounds/[dict get $options $option]]}
    [egret::local Channel {*}$options] corpus [egret::local Corpus -utterances $originals] $folder
    set copied [utterances [egret::local Corpus $folder] $name-]
    set fs [egret::local FeatureSet]
    foreach utterance [expr {$rate == 16000 ? {} : $copied}] {
        $fs readADC ADC [dict get $utterance audio] -rate $rate
        $fs writeADC ADC [dict get $utterance audio]
    }
    return $copied
}

proc run {args} {exec [info nameofexecutable] {*}$args -threads [threads] >@stdout 2>@stderr}

set work [exec mktemp -d]
egret::protect {
    set clean [concat [utterances [Corpus train [bench::data libri/train]]] [utterances [Corpus adapt [bench::data libri/adapt]]]]
    set all $clean
    set shareX 0
    foreach {name rate options} $copies {
        set share {}
        for {set i $shareX} {$i < [llength $clean]} {incr i $shareN} {lappend share [lindex $clean $i]}
        lappend all {*}[makeCopy $share $name $rate $options $work/$name]
        incr shareX
    }
    [Corpus speech -utterances $all] write $work/speech
    if {[egret::isNoisy speech]} {egret::fail DATA "most of the speech is noisy, so the recipe would not use the plain features"}
    run train $work/speech $dictionary $work/model -recipe $here/en-recipe.tcl

    set transcripts [lmap utterance $clean {join [dict get $utterance words]}]
    egret::output $work/text [bench::slurp [bench::data libri/novels.txt]][join $transcripts \n]\n
    run lm $work/text $work/lm.bin -vocabulary $dictionary -wordN 20000 -ngramN 112000 -binary
    [System sys -load $work/model] configure -lm [NGramLM lm $work/lm.bin]
    sys save $model
} {
    file delete -force $work
}
