# What the benchmarks share. They read these from the environment:
#   EGRET_DATA     the unpacked corpora
#   EGRET_NOISE    the folder of noise recordings
#   EGRET_PEERS    the folder of the drivers kaldi and pocketsphinx
#   KALDI_PREFIX   where Kaldi is installed
#   EGRET_CACHE    where trained models and graphs are kept; ~/.cache/egret if unset

namespace eval bench {
    variable missedN 0
}

proc bench::need {variable what} {
    if {![info exists ::env($variable)]} {egret::fail USAGE "set $variable to $what"}
    file normalize $::env($variable)
}

proc bench::data {path} {file join [need EGRET_DATA "the folder of the unpacked corpora"] $path}

proc bench::cache {name} {
    set folder [expr {[info exists ::env(EGRET_CACHE)] ? $::env(EGRET_CACHE) : "$::env(HOME)/.cache/egret"}]
    file mkdir $folder
    file join [file normalize $folder] $name
}

proc bench::slurp {path} {
    set channel [open $path]
    try {read $channel} finally {close $channel}
}

# Runs a program from process start. Returns a dict: out, wall and cpu in seconds, and mb, its peak memory.
proc bench::measure {args} {
    set log [cache last-run]
    try {
        set out [exec /usr/bin/time -f "%e %U %S %M" -o $log.time {*}$args 2>$log.err]
    } trap CHILDSTATUS {} {
        egret::fail STATE "$args failed:\n[slurp $log.err]"
    }
    lassign [slurp $log.time] wall user system kb
    dict create out $out wall $wall cpu [expr {$user + $system}] mb [expr {$kb / 1024.0}]
}

proc bench::egret {args} {measure [info nameofexecutable] {*}$args -threads 2}

# As measure, with steps: the CPU seconds of each of the driver's steps.
proc bench::kaldi {args} {
    set run [measure [need EGRET_PEERS "the folder of the peers' drivers"]/kaldi {*}$args --jobs 2]
    foreach line [split [dict get $run out] \n] {dict set run steps [lindex $line 0] [lindex $line 2]}
    return $run
}

# As measure; out is the hypotheses, as trn text.
proc bench::pocketsphinx {folder args} {
    set run [measure [need EGRET_PEERS "the folder of the peers' drivers"]/pocketsphinx $folder [cache last-peer.trn] {*}$args]
    dict replace $run out [slurp [cache last-peer.trn]]
}

# The cached model of that name, which is first trained with CMUdict if it is not there.
proc bench::model {name corpus args} {
    if {![file exists [cache $name]]} {egret train [data $corpus] [data libri/cmudict.dict] [cache $name] {*}$args}
    cache $name
}

proc bench::stepsCpu {run args} {tcl::mathop::+ {*}[lmap step $args {dict get $run steps $step}]}

# The run of middle CPU time among three.
proc bench::median {script} {
    set runs [lmap - {1 2 3} {uplevel 1 $script}]
    lindex [lsort -real -index 1 [lmap run $runs {list $run [dict get $run cpu]}]] 1 0
}

# The score of hypotheses, given as trn text, against a corpus's folder.
proc bench::score {folder trn args} {
    egret::output [cache last.trn] $trn
    egret::score [egret::local Corpus $folder] [egret::readTranscripts [cache last.trn] -format trn] {*}$args
}

proc bench::wer {folder trn args} {dict get [score $folder $trn {*}$args] wer}

proc bench::row {args} {puts "| [join $args " | "] |"}

proc bench::heading {args} {
    puts ""
    row {*}$args
    row {*}[lrepeat [llength $args] ---]
}

proc bench::table {title args} {
    puts "\n### $title"
    heading {*}$args
}

proc bench::plot {file args} {
    if {[auto_execok gnuplot] eq ""} {return [egret::note "$file is not plotted: install the package gnuplot-nox"]}
    egret::plot {*}$args -file $file
    puts "\nPlotted in $file."
}

# Prints whether a condition in the caller's scope holds; `finish` fails if any did not.
proc bench::target {name condition} {
    variable missedN
    set met [uplevel 1 [list expr $condition]]
    puts "[expr {$met ? "met" : "MISSED"}]: $name"
    incr missedN [expr {!$met}]
}

proc bench::finish {} {exit [expr {$bench::missedN > 0}]}
