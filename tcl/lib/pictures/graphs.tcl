# Describes graphs, and draws them through Graphviz or as an outline in text.
#
#   graph   title; isTree; nodes, a dict by number; edges
#   node    lines, of its label; shape, box, ellipse, circle or plaintext; shade, 0 or 1; group, a number and a label;
#           isNumbered, if an image must show its number, as an outline always does
#   edge    {from to label isBold}

proc ::egret::picture::Graph {title nodes edges args} {
    dict create kind graph title $title nodes $nodes edges $edges isTree 0 {*}$args
}

proc ::egret::picture::Node {lines args} {
    dict create lines $lines shape box shade 0 group {} isNumbered 0 {*}$args
}

# A graph of the nodes nearest a root. `expand` is called with a node's key, and returns a Node, and then each child's key
# and the label of the edge to it. A key that comes again is the same node.
proc ::egret::picture::TreeGraph {title root limit expand} {
    lassign {} nodes edges
    set queue [list $root]
    set numbers [dict create $root 0]
    for {set i 0} {$i < [llength $queue]} {incr i} {
        set children [lassign [{*}$expand [lindex $queue $i]] node]
        if {$i > 0 && [llength $children] && [llength $queue] + [llength $children] / 2 > $limit} {
            dict lappend node lines ...
            set children {}
        }
        dict set nodes $i $node
        foreach {child label} $children {
            if {![dict exists $numbers $child]} {dict set numbers $child [llength $queue]; lappend queue $child}
            lappend edges [list $i [dict get $numbers $child] $label 0]
        }
    }
    Graph $title $nodes $edges isTree 1
}

# A string that Graphviz takes literally. A word joiner breaks up what its SVG would pass on as an entity.
proc ::egret::picture::Quoted {lines} {
    set lines [lmap line $lines {
        string map {\\ \\\\ \" \\\" & &amp;} [regsub -all {&(?=[#\w]*;)} [Clip $line 200] "\\&\u2060"]
    }]
    return \"[join $lines \\n]\"
}

proc ::egret::picture::Dot {graph size} {
    dict with graph {}
    set font "fontname=\"sans-serif\" fontsize"
    set text [list "digraph egret \{" "graph \[label=[Quoted [list $title]] labelloc=t $font=14 pad=0.15 nodesep=0.18\
        ranksep=0.22 rankdir=[expr {$isTree ? "TB ordering=out" : "LR"}] nslimit=4 mclimit=0.5 $size\]" \
        "node \[$font=11 style=\"filled,rounded\" color=\"#606060\" margin=\"0.08,0.04\" width=0.2 height=0.2\]" \
        "edge \[$font=10 color=\"#808080\" arrowsize=0.6\]"]
    dict for {number node} $nodes {
        dict with node {}
        if {$isNumbered} {set lines [list $number {*}$lines]}
        set line "$number \[label=[Quoted $lines] shape=$shape fillcolor=\"[lindex {#ffffff #dcecf7} $shade]\"\]"
        if {[llength $group]} {
            set line "subgraph cluster[lindex $group 0] {label=[Quoted [lrange $group 1 1]] fontsize=11\
                color=\"#c0c0c0\" $line}"
        }
        lappend text $line
    }
    foreach edge $edges {
        lassign $edge from to label isBold
        lappend text "$from -> $to \[[if {$label ne ""} {string cat label= [Quoted [list " $label "]]}]\
            [expr {$isBold ? {color="#d55e00" fontcolor="#a04000" penwidth=2 weight=10} : ""}]\]"
    }
    join [lappend text "\}\n"] \n
}

# The bytes of a graph as png, svg, pdf or sixel. It shrinks to the width and height, if they are given.
proc ::egret::picture::Graphviz {graph format width height} {
    if {$format eq "sixel"} {return [Sixels [Graphviz $graph png $width $height]]}
    set inches [lmap pixels [list [expr {$width eq "" ? 8000 : 10 * $width}] [expr {$height eq "" ? 8000 : 20 * $height}]] {
        expr {$pixels / 96.0}
    }]
    Filter [list {*}[Need dot graphviz] -T$format] [Dot $graph "size=\"[join $inches ,]\""]
}

proc ::egret::picture::NodeText {graph number} {
    join [dict get $graph nodes $number lines] "  "
}

# The lines of a tree from a node down. `seen` names an array of the nodes that have been drawn.
proc ::egret::picture::Branches {graph onward number lead indent joints} {
    upvar 1 seen seen
    if {[incr seen($number)] > 1} {return [list "$lead[NodeText $graph $number]  (as above)"]}
    set lines [list $lead[NodeText $graph $number]]
    set edges [expr {[dict exists $onward $number] ? [dict get $onward $number] : ""}]
    foreach edge $edges {
        lassign $edge - child label
        lassign [lindex $joints [expr {[incr edgeN] == [llength $edges]}]] joint wall
        lappend lines {*}[Branches $graph $onward $child $indent$joint[expr {$label eq "" ? "" : "$label: "}] $indent$wall $joints]
    }
    return $lines
}

# A line for each node: its number, its label, and where it leads.
proc ::egret::picture::Successors {graph onward arrow} {
    set nodes [dict get $graph nodes]
    set labels [dict map {number node} $nodes {
        join [concat [lrange [dict get $node group] 1 1] [dict get $node lines]] "  "
    }]
    set widest [Widest [dict values $labels]]
    lmap {number label} $labels {
        set line [format "%4d  %s" $number $label]
        if {[dict exists $onward $number]} {
            append line [Padding $label $widest] "  $arrow " [join [lmap edge [dict get $onward $number] {
                lassign $edge - to label
                expr {$label eq "" ? $to : "$to ($label)"}
            }] ", "]
        }
        set line
    }
}

proc ::egret::picture::Outline {graph inColour width} {
    set onward {}
    foreach edge [dict get $graph edges] {dict lappend onward [lindex $edge 0] $edge}
    if {[dict get $graph isTree]} {
        set joints [expr {$inColour ? "{{\u251c\u2500 } {\u2502  }} {{\u2514\u2500 } {   }}" : {{{|- } {|  }} {{`- } {   }}}}]
        set lines [Branches $graph $onward 0 "" "" $joints]
    } else {
        set lines [Successors $graph $onward [expr {$inColour ? "\u2192" : "->"}]]
    }
    join [list [TitleLine [dict get $graph title] $inColour $width] {*}[lmap line $lines {Clip $line $width}]] \n
}
