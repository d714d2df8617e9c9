# Pictures of searches: trellises, time warping, and a decoder's work.

# Alpha and beta grow by far more from frame to frame than they differ within one, so each frame's best is taken as 0.
proc ::egret::picture::Trellis {self first second third from to best} {
    set states [$self states]
    set quantities [concat $first $second $third]
    set hasSums [expr {$quantities eq "" && ![catch {$self.gamma configure -colN} stateN]}]
    if {$quantities eq ""} {set quantities [expr {$hasSums ? "gamma" : "alpha"}]}
    if {!$hasSums} {set stateN [$self.alpha configure -colN]}
    set shift [expr {[dict get [lindex [$self phones] end] end] / [llength $states]}]
    set range [lmap end [TimeRange $from $to $shift [expr {[llength $states] * $shift}]] {expr {$end / $shift}}]
    set seen [lrange $states [expr {int([lindex $range 0])}] [expr {int([lindex $range 1])}]]
    set path [concat {*}[lmap {t state} [Numbered $states] {list $t $state [expr {$t + 1}] $state}]]
    set panels [lmap quantity $quantities {
        set matrix $self.$quantity
        set extent [list 0 [llength $states] -0.5 [expr {$stateN - 0.5}]]
        set y [Axis state "" whole 1]
        if {[llength $seen] < [llength $states]} {
            dict set y range [list [expr {max(0, [lindex $seen 0] - 6) - 0.5}] [expr {min($stateN, [lindex $seen end] + 7) - 0.5}]]
        }
        set layers [list [expr {$quantity eq "gamma"
            ? [Heat $matrix $extent pooling highest range {0 1} unit posterior palette counts]
            : [Heat $matrix $extent pooling margin depth [$self configure -beam] unit "nats from the best" palette depths]}]]
        if {$best} {
            lappend layers [Layer lines paths [list $path] small [expr {$quantity eq "gamma"}] \
                colour [expr {$quantity eq "gamma" ? "ink" : 4}] \
                name [expr {[incr panelN] == 1 ? "best path" : ""}]]
        }
        Panel [Axis time frames whole 1 range $range] $y $layers title $quantity
    }]
    Figure "" [concat $panels [Tiers $self {item {list [dict get $item from] [expr {[dict get $item to] + 1}]}}]] \
        lines [expr {20 + 8 * [llength $panels]}] columns [ColumnsFor [lmap end $range {expr {$end * $shift}}]]
}

# Under it go the words of the best path so far.
proc ::egret::picture::Searching {self what} {
    set history [$self history]
    if {![llength $history]} {fail STATE "no frame has been searched yet; use step or finish"}
    set names [dict get {
        active {stateN states hmmN HMMs wordEndN "word ends"}
        beam {beam beam behind "followed words" wordBehind "at their ends"}
    } $what]
    if {$what eq "beam" && [catch {$self loss}]} {set names [lrange $names 0 1]}
    set shift [$self configure -shift]
    set x [expr {$shift > 0 ? [Axis time s] : [Axis time frames whole 1]}]
    if {$shift <= 0} {set shift 1}
    set colour -1
    set layers [lmap {key name} $names {
        set xy [concat {*}[lmap frame $history {
            if {$key eq "wordBehind" && [dict get $frame $key] == 0} continue
            list [expr {([dict get $frame frameX] + 0.5) * $shift}] [dict get $frame $key]
        }]]
        Layer {*}[expr {$key eq "wordBehind" ? [list points xy $xy] : [list lines paths [list $xy]]}] name $name colour [incr colour]
    }]
    set y [expr {$what eq "beam" ? [Axis "behind the best" nats range {0 {}}] : [Axis active count range {0 {}} whole 1]}]
    set words [lmap word [dict get [$self best] words] {
        if {[dict get $word kind] ne "word"} continue
        list [expr {[dict get $word from] * $shift}] [expr {([dict get $word to] + 1) * $shift}] 0 [dict get $word word]
    }]
    dict set x range [list 0 [expr {[llength $history] * $shift}]]
    Figure "" [list [Panel $x $y $layers] [Tier best $words 0]] columns [ColumnsFor [list 0 [expr {[llength $history] / 100.0}]]]
}

proc ::egret::picture::Warping {self matrix} {
    set result [$self result]
    set path [Layer lines paths [list [concat {*}[dict get $result path]]] colour light]
    set extent [list -0.5 [expr {[$self.costs configure -rowN] - 0.5}] -0.5 [expr {[$self.costs configure -colN] - 0.5}]]
    set panels [lmap name [expr {$matrix eq "" ? "distances costs" : $matrix}] {
        Panel [Axis a frames whole 1] [Axis b frames whole 1] [list [Heat $self.$name $extent pooling lowest] $path] title $name
    }]
    Figure [format "DTW: cost %.5g, %.4g for each distance" [dict get $result cost] [dict get $result mean]] $panels across 1
}
