# Draws figures with characters: the axes, keys and headings around the panels that canvas.tcl paints.

proc ::egret::picture::Visible {line} {
    llength [Cells [regsub -all {\x1b\[[\d;]*m} $line ""]]
}

proc ::egret::picture::Padding {line width} {
    string repeat " " [expr {$width - [Visible $line]}]
}

# Sets pieces of text side by side, in as many lines as they need.
proc ::egret::picture::Flow {pieces width} {
    set lines {}
    foreach piece $pieces {
        if {$piece eq ""} continue
        if {[llength $lines] && [Visible "[lindex $lines end]   $piece"] <= $width} {
            lset lines end "[lindex $lines end]   $piece"
        } else {
            lappend lines $piece
        }
    }
    return $lines
}

# What stands above a panel: its title, the y axis's caption, the colour scale and the key.
proc ::egret::picture::Heading {panel ends width inColour} {
    dict with panel {}
    set pieces [list [Clip $title $width]]
    if {!([dict get $y bare] && $lines)} {lappend pieces [Clip [Caption $y] $width]}
    if {[llength $ends]} {
        set shades [HeatShades [HeatOf $panel]]
        if {$inColour} {set shades [list {*}[lmap code $shades {string cat [Tint $code] \u2588}] [Tint ""]]}
        lappend pieces [string trimright \
            [format "%.3g \[%s\] %.3g %s" [lindex $ends 0] [join $shades ""] [lindex $ends 1] [dict get [HeatOf $panel] unit]]]
    }
    foreach layer $layers {
        if {[dict get $layer name] eq ""} continue
        set sample [expr {$inColour ? "[Tint [Code [dict get $layer colour]]]\u25a0[Tint {}]" : [Marker $layer]}]
        lappend pieces "$sample [Clip [dict get $layer name] [expr {$width - 2}]]"
    }
    Flow $pieces $width
}

# The label of each line of a panel, from the top.
proc ::egret::picture::RowLabels {panel height} {
    set y [dict get $panel y]
    set labels [lrepeat $height ""]
    if {[dict get $y bare] && [dict get $panel lines]} {return [lreplace $labels 0 0 [Clip [Caption $y] 14]]}
    lassign [dict get $y range] bottom top
    foreach {place label} [Ticks $y [expr {[llength [dict get $y names]] ? $height : min(8, max(3, $height / 2))}]] {
        lset labels [Cell [expr {($top - $place) * $height / ($top - $bottom)}] 1 $height] [Clip $label 14]
    }
    return $labels
}

# The rule under a panel, the labels of its ticks, and its caption. Names that collide go on further lines.
proc ::egret::picture::XAxisLines {axis width inColour} {
    lassign [expr {$inColour ? "\u2500 \u252c" : "- +"}] dash tick
    lassign [dict get $axis range] left right
    set areNames [llength [dict get $axis names]]
    set rule [lrepeat $width $dash]
    set lines [lrepeat [expr {$areNames ? 3 : 1}] ""]
    foreach {place label} [Ticks $axis [expr {$areNames ? $width : $width / 8}]] {
        set column [Cell [expr {($place - $left) * $width / ($right - $left)}] 1 $width]
        set label [Clip $label 14]
        set start [expr {max(0, min($column - ([Visible $label] - 1) / 2, $width - [Visible $label]))}]
        for {set i 0} {$i < [llength $lines]} {incr i} {
            set line [lindex $lines $i]
            if {$line ne "" && [Visible $line] >= $start} continue
            lset lines $i $line[Padding $line $start]$label
            lset rule $column $tick
            break
        }
    }
    set caption [Clip [Caption $axis] $width]
    if {$caption ne ""} {lappend lines [string repeat " " [expr {($width - [Visible $caption]) / 2}]]$caption}
    list [join $rule ""] {*}[lsearch -all -inline -not -exact $lines ""]
}

# Panels above one another, on one x axis.
proc ::egret::picture::Stack {panels inColour width height} {
    lassign [expr {$inColour ? "\u2502 \u2524 \u2514" : "| + +"}] wall tick corner
    foreach panel $panels {if {![dict get $panel lines]} {incr height -1}}
    set heights [Heights $panels [expr {$height - 3}] 1]
    set allLabels [lmap panel $panels tall $heights {RowLabels $panel $tall}]
    set margin [expr {[Widest [concat {*}$allLabels]] + 1}]
    set inner [expr {max(4, $width - $margin - 1)}]
    set lines {}
    foreach panel $panels tall $heights labels $allLabels {
        lassign [Paint $panel $inner $tall $inColour] painted ends
        lappend lines {*}[Heading $panel $ends $width $inColour]
        foreach line $painted label $labels {
            set edge [expr {$label eq "" || [dict get $panel y bare] ? $wall : $tick}]
            lappend lines "[Padding "$label " $margin]$label $edge$line"
        }
    }
    foreach line [XAxisLines [dict get [lindex $panels 0] x] $inner $inColour] {
        lappend lines [string repeat " " $margin]$corner$line
        set corner " "
    }
    return $lines
}

proc ::egret::picture::TitleLine {title inColour width} {
    format [expr {$inColour ? "\x1b\[1m%s\x1b\[0m" : "%s"}] [Clip $title $width]
}

proc ::egret::picture::Cellular {figure inColour width height} {
    dict with figure {}
    set text {}
    if {$title ne ""} {
        lappend text [TitleLine $title $inColour $width]
        incr height -1
    }
    if {!$across} {
        lappend text {*}[Stack $panels $inColour $width $height]
    } else {
        set share [expr {$width / [llength $panels]}]
        set stacks [lmap panel $panels {Stack [list $panel] $inColour [expr {$share - 2}] $height}]
        set tallest [tcl::mathfunc::max {*}[lmap stack $stacks {llength $stack}]]
        for {set i [expr {$tallest - 1}]} {$i >= 0} {incr i -1} {
            lappend text [join [lmap stack $stacks {set line [lindex $stack end-$i]; string cat $line [Padding $line $share]}] ""]
        }
    }
    join [lmap line $text {string trimright $line " "}] \n
}
