# Pictures of lattices: as graphs, and as words against time.

# By node, the link on the best path to it from the start; with the ends swapped and the links reversed, from it to the end.
proc ::egret::picture::BestLinks {links order tail head} {
    set best {}
    foreach linkX $order {
        set link [lindex $links $linkX]
        set from [dict get $link $tail]
        set to [dict get $link $head]
        set cost [expr {([info exists costs($from)] ? $costs($from) : 0) + [dict get $link score]}]
        if {![info exists costs($to)] || $cost < $costs($to)} {set costs($to) $cost; dict set best $to $linkX}
    }
    return $best
}

# A dict from the numbers of the links to draw to whether they are on the best path. Each brings its own best path along,
# as far as that is in view. `inView` is a dict by the numbers of the links that are.
proc ::egret::picture::ChosenLinks {links inView lastNode limit} {
    set order [lsort -indices -integer [lmap link $links {dict get $link fromX}]]
    set into [BestLinks $links $order fromX toX]
    set onward [BestLinks $links [lreverse $order] toX fromX]
    set chosen {}
    for {set node $lastNode} {[dict exists $into $node]} {set node [dict get [lindex $links $linkX] fromX]} {
        if {[dict exists $inView [set linkX [dict get $into $node]]]} {dict set chosen $linkX 1}
    }
    incr limit [dict size $chosen]
    foreach linkX [lsort -indices -real -decreasing [lmap link $links {dict get $link posterior}]] {
        if {[dict size $chosen] >= $limit} break
        if {[dict exists $chosen $linkX] || ![dict exists $inView $linkX]} continue
        dict set chosen $linkX 0
        foreach best [list $into $onward] end {fromX toX} {
            for {set at $linkX} {[dict exists $best [set node [dict get [lindex $links $at] $end]]]} {} {
                if {[dict exists $chosen [set at [dict get $best $node]]] || ![dict exists $inView $at]} break
                dict set chosen $at 0
            }
        }
    }
    return $chosen
}

# Words against time, each {start end label} in the first line that has room for it.
proc ::egret::picture::WordLines {title range best others} {
    set lines [list $best]
    foreach word $others {
        lassign $word start end
        for {set y 1} {$y < [llength $lines]} {incr y} {
            if {1 ni [lmap other [lindex $lines $y] {expr {[lindex $other 0] < $end && $start < [lindex $other 1]}}]} break
        }
        lset lines $y [list {*}[lindex $lines $y] $word]
    }
    set spans [lmap {y words} [Numbered $lines] {lmap word [lsort -real -index 0 $words] {linsert $word 2 $y}}]
    set layers [list [Layer spans spans [lindex $spans 0] colour 1] [Layer spans spans [concat {*}[lrange $spans 1 end]]]]
    set y [Axis words "" bare 1 range [list [expr {[llength $lines] - 0.5}] -0.5]]
    Figure $title [list [Panel [Axis time s range $range] $y $layers lines [llength $lines]]] lines [expr {[llength $lines] + 4}] \
        columns [ColumnsFor $range]
}

proc ::egret::picture::WordLabel {word posterior} {
    format "%s %.2f" [expr {$word eq "" ? "-" : $word}] $posterior
}

proc ::egret::picture::Slots {lattice range limit} {
    lassign {} best others
    foreach slot [$lattice confusionNetwork] {
        if {[dict get $slot end] <= [lindex $range 0] || [dict get $slot start] >= [lindex $range 1]} continue
        set words [lmap {word posterior} [dict get $slot words] {
            if {$posterior < 0.005 && $word ne [lindex [dict get $slot words] 0]} break
            list $posterior [list [dict get $slot start] [dict get $slot end] [WordLabel $word $posterior]]
        }]
        if {[lindex [dict get $slot words] 0] eq "" && [lindex $words 0 0] > 0.99} continue
        lappend best [lindex $words 0 1]
        lappend others {*}[lrange $words 1 end]
    }
    set others [lmap word [lrange [lsort -real -decreasing -index 0 $others] 0 $limit-1] {lindex $word 1}]
    WordLines "Confusion network, with posteriors" $range $best $others
}

# The words of the chosen links against time. Links with the same word that span a link's middle count as one with it.
proc ::egret::picture::Timeline {links times chosen range} {
    foreach {linkX link} [Numbered $links] {
        lappend spans([dict get $link word]) $linkX [lindex $times [dict get $link fromX]] [lindex $times [dict get $link toX]] \
            [dict get $link posterior]
    }
    lassign {} best others
    dict for {linkX isBest} $chosen {
        set link [lindex $links $linkX]
        dict with link {}
        if {$kind in {pause empty} || !$isBest && [info exists isCounted($linkX)]} continue
        set middle [expr {([lindex $times $fromX] + [lindex $times $toX]) / 2}]
        set sum 0
        foreach {otherX start end posterior} $spans($word) {
            if {$start <= $middle && $middle < $end} {set sum [expr {$sum + $posterior}]; set isCounted($otherX) 1}
        }
        lappend [expr {$isBest ? "best" : "others"}] [list [lindex $times $fromX] [lindex $times $toX] [WordLabel $word $sum]]
    }
    WordLines "Lattice: the likeliest words, with posteriors" $range $best $others
}

proc ::egret::picture::Lattice {self view limit from to file} {
    if {$view eq ""} {set view [expr {[string tolower [file extension $file]] in {"" .txt} ? "time" : "graph"}]}
    set links [$self links]
    if {![llength $links]} {fail STATE "the lattice has no links"}
    set times [lmap node [$self nodes] {dict get $node time}]
    set end [expr {max(0.01, [lindex $times end])}]
    lassign [set range [TimeRange $from $to [expr {$end / max(1, [$self configure -frameN])}] $end]] first last
    if {$view eq "slots"} {return [Slots $self $range $limit]}
    set inView [dict map {linkX link} [Numbered $links] {
        if {[lindex $times [dict get $link toX]] < $first || [lindex $times [dict get $link fromX]] > $last} continue
    }]
    set chosen [ChosenLinks $links $inView [expr {[llength $times] - 1}] $limit]
    if {$view eq "time"} {return [Timeline $links $times $chosen $range]}
    lassign {} nodes edges
    dict for {linkX isBest} $chosen {
        set link [lindex $links $linkX]
        dict with link {}
        foreach node [list $fromX $toX] {dict set nodes $node [Node [format %.2fs [lindex $times $node]] shape ellipse]}
        lappend edges [list $fromX $toX [WordLabel [expr {$kind eq "pause" ? "(pause)" : $kind eq "empty" ? "(no word)" : $word}] $posterior] $isBest]
    }
    Graph "Lattice: [dict size $chosen] of [Plural [llength $links] link], with posteriors" \
        [lsort -stride 2 -integer $nodes] $edges
}
