# The picture of a Search.

egret::method Search show {Draw the search so far, frame by frame.
    Example: s finish; s show beam} {
    {?what? {choice active beam} "the active HMMs, states and word ends; or the beam, and what the followed words need" active}
} {} {
    set shift [$self configure -shift]
    set names [dict get {
        active {stateN states hmmN HMMs wordEndN "word ends"}
        beam {beam beam behind "followed words" wordBehind "at their ends"}
    } $what]
    if {$what eq "beam" && [catch {$self loss}]} {set names [lrange $names 0 1]}
    set history [$self history]
    if {![llength $history]} {fail STATE "no frame has been searched yet; use step or finish"}
    foreach {key name} $names {
        lappend styles [expr {$key eq "wordBehind" ? "points" : "lines"}]
        lappend series $name [lmap frame $history {
            if {$key eq "wordBehind" && [dict get $frame $key] == 0} continue
            list [expr {[dict get $frame frameX] * ($shift > 0 ? $shift : 1)}] [dict get $frame $key]
        }]
    }
    plot $series -style $styles -yrange {0 {}} {*}$given {*}[expr {$shift > 0 ? "-xlabel time -xunit s" : "-xlabel frame"}] \
        {*}[expr {$what eq "beam" ? {-ylabel "behind the best" -yunit nats} : {-ylabel active -yunit count}}]
}
egret::AddOutputOptions methods Search show
