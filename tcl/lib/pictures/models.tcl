# Pictures of HMMs and decision trees.

proc ::egret::picture::StateNode {hmm state level} {
    dict with state {}
    set shade [expr {$kind eq "word"}]
    switch $level {
        states {Node [list $senone] isNumbered 1 shape ellipse shade $shade group [list $wordX $variant]}
        phones {Node [list $phone] shape ellipse shade $shade group [list $wordX $variant]}
        words {
            set dictionary $hmm.system.dictionary
            Node [list $variant {*}[if {$shade} {list [join [$dictionary item $variant phones]]}]] shade $shade
        }
    }
}

# A node has the number of its first state. The start is -1.
proc ::egret::picture::Transcript {self level from limit} {
    set states [$self states]
    set stateN [llength $states]
    if {$from >= $stateN} {fail ARGUMENT "-from is $from, but the HMM has [Plural $stateN state]"}
    if {$level eq ""} {
        set phoneN [llength [lsort -unique [lmap state $states {dict get $state phoneX}]]]
        set level [expr {$stateN <= 16 ? "states" : $phoneN <= 16 ? "phones" : "words"}]
    }
    set nodes [dict create -1 [Node [expr {$from ? "..." : "start"}] shape plaintext]]
    set owners [dict create start -1 end $stateN]
    set last end
    foreach {stateX state} [Numbered $states] {
        set key [expr {$level eq "states" ? $stateX : [dict get $state [string range $level 0 end-1]X]}]
        if {![info exists firsts($key)]} {
            set firsts($key) [expr {$stateX < $from ? -1 : [dict size $nodes] > $limit ? $stateN : $stateX}]
            if {$firsts($key) == $stateX} {dict set nodes $stateX [StateNode $self $state $level]}
            if {$firsts($key) == $stateN} {set last ...}
        }
        dict set owners $stateX $firsts($key)
    }
    dict set nodes $stateN [Node $last shape plaintext]
    set edges {}
    foreach arc [$self arcs] {
        lassign [lmap end [lrange $arc 0 1] {dict get $owners $end}] tail head
        if {$tail == $head && ($level ne "states" || $tail in [list -1 $stateN])} continue
        dict lappend edges [list $tail $head] [expr {exp(-[lindex $arc 2])}]
    }
    Graph "HMM: [Plural $stateN state]" $nodes [lmap {ends probabilities} $edges {
        set isShown [expr {$level eq "states" && !($from && [lindex $ends 0] == -1)}]
        list {*}$ends [if {$isShown} {format %.2g [tcl::mathop::+ {*}$probabilities]}] 0
    }]
}

# The phones that a name in a question stands for.
proc ::egret::picture::Members {tree name} {
    expr {[$tree.phonesSet index $name] >= 0 ? [lrange [$tree.phonesSet item $name puts] 1 end] : [list $name]}
}

# Goes down from a node for as long as the centre phone alone answers the questions.
proc ::egret::picture::Settled {tree node phone} {
    for {set stepN [$tree itemN]} {$phone ne "" && $stepN > 0} {incr stepN -1} {
        lassign [$tree item $node puts] - question no yes
        set next [expr {[llength $question] ? $yes : "-"}]
        foreach term $question {
            if {![regexp {^[-+]?0=(.*)$} $term -> name] || [$tree.tags index $name] >= 0} {return $node}
            if {$phone ni [Members $tree $name]} {set next $no}
        }
        if {$next eq "-"} break
        set node $next
    }
    return $node
}

proc ::egret::picture::DecisionNode {tree phone node} {
    lassign [$tree item $node puts] - question no yes undefined model
    set children {}
    foreach child [list $no $yes $undefined] answer {no yes unseen} {
        if {$child ne "-"} {dict lappend children [Settled $tree $child $phone] $answer}
    }
    if {![dict size $children]} {return [list [Node [list [expr {$model eq "-" ? $node : $model}]] shade 1]]}
    set classes [lmap term $question {
        set name [regsub {^[^=]*=} $term ""]
        if {[$tree.phonesSet index $name] < 0} continue
        Clip ([join [Members $tree $name]]) 28
    }]
    list [Node [list "[join $question]?" {*}$classes]] {*}[dict map {- answers} $children {join $answers ", "}]
}

proc ::egret::picture::Decisions {self root phone limit} {
    if {![$self itemN]} {fail STATE "the tree is empty"}
    if {$root eq ""} {set root [$self name 0]}
    set phones [$self.phonesSet.phones:]
    if {$phone ne "" && $phone ni $phones} {NoSuch "there is no phone" $phone $phones "the phones are $phones"}
    TreeGraph $root[expr {$phone eq "" ? "" : ", for $phone"}] [Settled $self $root $phone] $limit [list DecisionNode $self $phone]
}
