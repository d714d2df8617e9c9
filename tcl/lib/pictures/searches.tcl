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
            lappend layers [Layer lines paths [list $path] small 1 colour [expr {$quantity eq "gamma" ? "ink" : 1}] \
                name [expr {[incr panelN] == 1 ? "best path" : ""}]]
        }
        Panel [Axis time frames whole 1 range $range] $y $layers title $quantity
    }]
    Figure "" [concat $panels [Tiers $self {item {list [dict get $item from] [expr {[dict get $item to] + 1}]}}]] \
        lines [expr {20 + 8 * [llength $panels]}]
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
