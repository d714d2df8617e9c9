# Pictures of signals: features and their labels against time, filter banks and warps.

namespace eval ::egret::picture {
    # How far below its peak a spectrogram turns black.
    variable decibels 70
}

# The range that -from and -to ask for, of something that lasts until `end`.
proc ::egret::picture::TimeRange {from to shift end} {
    set first [expr {max(0, [Seconds $from $shift])}]
    set last [expr {$to eq "" ? $end : min($end, [Seconds $to $shift])}]
    if {$last - $first <= 1e-9 * $end} {
        fail ARGUMENT "there is nothing from $from to [expr {$to eq "" ? "the end" : $to}]; it lasts [format %g $end]s"
    }
    list $first $last
}

proc ::egret::picture::Tier {name spans colour} {
    Panel [Axis ""] [Axis $name "" bare 1] [list [Layer spans spans $spans colour $colour]] lines 1
}

# A line of labels for words, and one for phones if there are any. `ends` makes a span's ends of a word's dict.
proc ::egret::picture::Tiers {source {ends {item {list [dict get $item start] [dict get $item end]}}}} {
    if {$source eq ""} return
    if {[typeOf $source] eq "Decoder"} {set source $source.path}
    set colour -1
    lmap key [expr {[typeOf $source] eq "Lattice" ? "word" : "word phone"}] {
        set spans [lmap item [$source ${key}s] {
            if {$key eq "word" && [dict get $item kind] eq "pause"} continue
            list {*}[apply $ends $item] 0 [dict get $item $key]
        }]
        Tier ${key}s $spans [incr colour]
    }
}

proc ::egret::picture::FeaturePanel {feature x} {
    variable decibels
    set settings [$feature configure]
    dict with settings {}
    set matrix $feature.data
    $matrix type
    if {${-frameN} * ${-coeffN} == 0} {fail DATA "the feature ${-name} is empty"}
    set extent [list 0 [expr {${-frameN} * ${-shift}}]]
    if {${-coeffN} == 1} {
        set y [expr {${-kind} eq "samples" ? [Axis ${-name} "16-bit"] : [Axis ${-name}]}]
        return [Panel $x $y [list [Layer wave matrix $matrix extent $extent]] weight 0.55]
    }
    if {${-kind} eq "spectrum"} {
        set half [expr {${-rate} / 4.0 / (${-coeffN} - 1)}]
        set heat [Heat $matrix [list {*}$extent -$half [expr {${-rate} / 2.0 + $half}]] pooling decibels unit dB depth $decibels]
        return [Panel $x [Axis ${-name} Hz] [list $heat]]
    }
    Panel $x [Axis ${-name} [expr {${-kind} eq "samples" ? "channel" : "coefficient"}] whole 1] \
        [list [Heat $matrix [list {*}$extent -0.5 [expr {${-coeffN} - 0.5}]]]]
}

proc ::egret::picture::TimeFigure {title features labels from to} {
    set panels [lmap feature $features {FeaturePanel $feature [Axis time s]}]
    set end [tcl::mathfunc::max {*}[lmap panel $panels {lindex [dict get [lindex [dict get $panel layers] 0] extent] 1}]]
    set range [TimeRange $from $to [[lindex $features 0] configure -shift] $end]
    set panels [lmap panel $panels {dict set panel x range $range}]
    set tiers [Tiers $labels]
    set weights [tcl::mathop::+ {*}[lmap panel $panels {dict get $panel weight}]]
    Figure $title [concat $panels $tiers] lines [expr {min(60, 8 + int(10 * $weights) + [llength $tiers])}] \
        columns [expr {[llength $tiers] ? [ColumnsFor $range] : 90}]
}

proc ::egret::picture::Features {self features labels from to} {
    TimeFigure "" [lmap name $features {$self item $name}] $labels $from $to
}

proc ::egret::picture::Feature {self labels from to} {
    TimeFigure "" [list $self] $labels $from $to
}

proc ::egret::picture::Utterance {self labels from to} {
    set features [Scratch FeatureSet]
    ReadUtterance $features waveform $self
    $features spectrum spectrum waveform 20ms -shift 5ms -preemphasis 0.97
    TimeFigure [$self configure -id] [list $features:waveform $features:spectrum] $labels $from $to
}

proc ::egret::picture::Labelled {self id from to} {
    Utterance [$self.corpus item $id] [$self item $id] $from $to
}

# A FeatureSet whose spectrum LINES has a frame for each bin, with power 1 in that bin.
proc ::egret::picture::Probe {binN rate} {
    set probe [Scratch FeatureSet]
    set identity [Scratch FMatrix]
    $identity identity $binN
    $probe set LINES $identity -kind spectrum -rate [expr {int($rate)}]
    return $probe
}

# A matrix of the weights of a bank's filters, with a row for each bin; then its sample rate and its name.
proc ::egret::picture::Bank {features feature melN edges rate} {
    foreach step [$features steps] {
        dict update step feature name step kind {}
        if {$melN eq "" && $edges eq "" && ($feature eq "" ? $kind in {melscale filterbank} : $feature eq $name)} {
            return [list [MatrixOf [$features response $name]] [dict get $step rate] $name]
        }
    }
    if {$feature ne ""} {
        fail NAME "give either a step of the description, which \"$feature\" may not be, or -melN or -edges"
    }
    set probe [Probe 513 $rate]
    if {$edges ne ""} {
        $probe filterbank BANK LINES $edges
    } else {
        $probe melscale BANK LINES {*}[expr {$melN eq "" ? "" : "-melN $melN"}]
    }
    list $probe:BANK.data $rate [expr {$edges eq "" ? "melscale" : "filterbank"}]
}

# The spoken frequency that each bin of a warped spectrum holds. It is measured, as the weighted mean of those it comes from.
proc ::egret::picture::Unwarped {binN rate factor args} {
    set probe [Scratch FeatureSet]
    for {set bin 0} {$bin < $binN} {incr bin} {lappend ramp [expr {$bin * $rate / 2.0 / max(1, $binN - 1)}]}
    if {$factor == 1} {return $ramp}
    $probe set RAMP [list $ramp [lrepeat $binN 1]] -kind spectrum -rate [expr {int($rate)}]
    $probe VTLN WARPED RAMP $factor {*}$args
    lmap sum [$probe:WARPED.data row 0] weight [$probe:WARPED.data row 1] {expr {$weight > 0 ? $sum / $weight : $rate / 2.0}}
}

proc ::egret::picture::Filters {self feature warp melN edges rate} {
    lassign [Bank $self $feature $melN $edges $rate] bank rate name
    set binN [$bank configure -rowN]
    set title "$name: [Plural [$bank configure -colN] filter]"
    if {$warp != 1} {append title ", warp factor $warp"}
    set frequencies [Unwarped $binN $rate $warp]
    for {set band 0} {$band < [$bank configure -colN]} {incr band} {
        set weights [$bank column $band]
        set used [lsearch -all -not -exact -real $weights 0]
        if {![llength $used]} continue
        set first [expr {max(0, [lindex $used 0] - 1)}]
        set bins [list $first [lindex $used end]+1]
        set path [concat {*}[lmap x [lrange $frequencies {*}$bins] y [lrange $weights {*}$bins] {list $x $y}]]
        lappend layers [Layer lines paths [list $path] colour [expr {$band % 3}] small 1]
    }
    Figure $title [list [Panel [Axis frequency Hz range [list 0 [expr {$rate / 2.0}]]] [Axis weight] [lappend layers]]] lines 16
}

proc ::egret::picture::Warps {self factors edge} {
    if {$factors eq ""} {
        set factors [lsort -real -unique [concat {*}[lmap {- values} [$self speakers] {dict get $values warp}]]]
    }
    if {$factors eq ""} {set factors {0.8 0.9 1.0 1.1 1.2}}
    set rate 16000
    foreach step [$self steps] {if {[dict get $step step] eq "VTLN"} {set rate [dict get $step rate]}}
    set colour -1
    set layers [lmap factor $factors {
        set path [lmap spoken [Unwarped 257 $rate $factor -edge $edge] moved [Unwarped 257 $rate 1] {list $spoken $moved}]
        Layer lines paths [list [concat {*}$path]] name $factor colour [incr colour]
    }]
    Figure "Warp factors" [list [Panel [Axis "spoken frequency" Hz] [Axis "warped frequency" Hz] $layers]]
}
