# How a picture is described, whatever draws it. All of these are dicts.
#
#   figure   title; panels, stacked on one x axis, or side by side if `across`; lines, the height that suits it; columns,
#            the width that suits it in a file
#   panel    title; x and y, its axes; layers; weight, its share of the height, or else lines, a fixed height
#   axis     label, unit; range, which may run backwards or have {} at an end; names for the places 0, 1, ...;
#            log, if the coordinates are logarithms; whole, if only integers make sense; bare, for no ticks
#   layer    kind; name, for the key; colour, a number in the palette or faint, ink, or light for use on heat;
#            and by kind:
#     lines   paths, each a flat list x y x y ...
#     points  xy, a flat list; small
#     bars    boxes, each {x0 x1 y0 y1}
#     spans   spans, each {from to y text}: labelled stretches of x, one unit high
#     notes   notes, each {x y text}
#     heat    matrix, whose rows run along x unless `transposed`; extent, {x0 x1 y0 y1}; pooling, as for Raster;
#             unit, whole, and range or depth, for the colour scale; palette, which is heat, counts (from white), depths or
#             signed (white at zero). One to a panel, and first
#     wave    matrix, of one column; extent, {x0 x1}
#
# Graphs are described in graphs.tcl.

namespace eval ::egret::picture {
    # Colours for series, which the colour-blind can tell apart: for files, and in a terminal's 256.
    variable seriesColours {#0072b2 #d55e00 #009e73 #cc79a7 #e69f00 #56b4e9 #7b3294 #8c6d31}
    variable seriesCodes {33 202 36 175 214 117 98 137}
}

proc ::egret::picture::Figure {title panels args} {
    dict create kind figure title $title panels $panels across 0 lines 22 columns 90 {*}$args
}

proc ::egret::picture::Panel {x y layers args} {
    dict create title "" x $x y $y layers $layers weight 1 lines 0 {*}$args
}

proc ::egret::picture::Axis {label {unit ""} args} {
    dict create label $label unit $unit range {{} {}} names {} log 0 whole 0 bare 0 {*}$args
}

proc ::egret::picture::Layer {kind args} {
    dict create kind $kind name "" colour 0 small 0 {*}$args
}

proc ::egret::picture::Heat {matrix extent args} {
    Layer heat matrix $matrix extent $extent transposed 0 pooling mean unit "" range {} depth Inf palette heat whole 0 {*}$args
}

# Makes an object that lasts until the picture has been drawn.
proc ::egret::picture::Scratch {args} {
    variable drawingLevel
    uplevel #$drawingLevel [list ::egret::local {*}$args]
}

proc ::egret::picture::MatrixOf {source} {
    set matrix [Scratch FMatrix]
    $matrix := $source
    return $matrix
}

# Columns enough for the labels of a range of seconds.
proc ::egret::picture::ColumnsFor {range} {
    expr {max(90, min(200, int(26 * ([lindex $range 1] - [lindex $range 0]))))}
}

# The flat list of the points 0 y0 1 y1 ..., with x counted from `first` by `step`.
proc ::egret::picture::Numbered {values {first 0} {step 1}} {
    set xy {}
    set i -1
    foreach value $values {lappend xy [expr {$first + $step * [incr i]}] $value}
    return $xy
}

proc ::egret::picture::Caption {axis} {
    dict with axis {}
    expr {$unit eq "" || $label eq "" ? "$label$unit" : "$label ($unit)"}
}

# All the x and all the y that a layer must have in view.
proc ::egret::picture::Reach {layer} {
    dict with layer {}
    set xs {}
    set ys {}
    switch $kind {
        lines - points {
            foreach {x y} [expr {$kind eq "lines" ? [concat {*}$paths] : $xy}] {lappend xs $x; lappend ys $y}
        }
        bars {
            foreach box $boxes {
                lassign $box x0 x1 y0 y1
                lappend xs [expr {$x0 - ($x1 - $x0) / 8.0}] [expr {$x1 + ($x1 - $x0) / 8.0}]
                lappend ys $y0 $y1
            }
        }
        spans {
            foreach span $spans {
                lassign $span from to y
                lappend xs $from $to
                lappend ys [expr {$y - 0.5}] [expr {$y + 0.5}]
            }
        }
        heat {return [list [lrange $extent 0 1] [lrange $extent 2 3]]}
        wave {
            return [list $extent [lmap end {lowest highest} {lindex [Raster $matrix {0 1 1} {0 1 1} $end 0] 1}]]
        }
    }
    list $xs $ys
}

# Fills in the open ends of a range, with a margin that is a fraction of it.
proc ::egret::picture::FitAxis {axis values margin} {
    lassign [dict get $axis range] low high
    if {[llength [dict get $axis names]]} {
        set values [list -0.5 [expr {[llength [dict get $axis names]] - 0.5}]]
        set margin 0
    }
    set values [concat $values $low $high]
    if {![llength $values]} {set values {0 1}}
    set least [tcl::mathfunc::min {*}$values]
    set most [tcl::mathfunc::max {*}$values]
    set room [expr {$margin * ($most - $least)}]
    if {$most - $least <= max(1e-9 * abs($most), 1e-200)} {set room [expr {max(0.05 * abs($most), 0.5)}]}
    if {$low eq ""} {set low [expr {$least == 0 && $most > 0 ? 0 : $least - $room}]}
    if {$high eq ""} {set high [expr {$most + $room}]}
    dict replace $axis range [list [expr {double($low)}] [expr {double($high)}]]
}

# Gives every axis its range. Stacked panels share the x axis of the first.
proc ::egret::picture::Fit {figure} {
    set allXs {}
    set panels [lmap panel [dict get $figure panels] {
        lassign {} xs ys
        set kinds [lmap layer [dict get $panel layers] {
            lassign [Reach $layer] moreXs moreYs
            lappend xs {*}$moreXs
            lappend ys {*}$moreYs
            dict get $layer kind
        }]
        lappend allXs {*}$xs
        set isFull [expr {"heat" in $kinds || "spans" in $kinds}]
        set margin [expr {"points" in $kinds && !$isFull ? 0.03 : 0}]
        dict set panel y [FitAxis [dict get $panel y] $ys [expr {$isFull ? 0 : 0.05}]]
        if {[dict get $figure across]} {dict set panel x [FitAxis [dict get $panel x] $xs $margin]}
        set panel
    }]
    if {![dict get $figure across]} {
        set x [FitAxis [dict get [lindex $panels 0] x] $allXs $margin]
        set panels [lmap panel $panels {dict replace $panel x $x}]
    }
    dict replace $figure panels $panels
}

# Round places on an axis, about `most` of them at most, as a flat list of places and their labels.
proc ::egret::picture::Ticks {axis most} {
    dict with axis {}
    if {$bare} return
    lassign [lsort -real $range] low high
    set ticks {}
    if {[llength $names]} {
        set step [expr {max(1, int(ceil(($high - $low) / max(1, $most))))}]
        for {set i [expr {max(0, int(ceil($low)))}]} {$i <= $high && $i < [llength $names]} {incr i $step} {
            lappend ticks $i [lindex $names $i]
        }
        return $ticks
    }
    if {$log && $high - $low >= 1} {return [LogTicks $low $high $most]}
    if {$log} {
        set plain [Ticks [dict replace $axis log 0 range [list [expr {10 ** $low}] [expr {10 ** $high}]]] $most]
        foreach {value text} $plain {lappend ticks [expr {log10($value)}] $text}
        return $ticks
    }
    set least [expr {max(($high - $low) / max(2, $most), $whole)}]
    foreach factor {1 2 5 10} {
        if {[set step [expr {$factor * 10.0 ** floor(log10($least))}]] >= $least} break
    }
    for {set i [expr {entier(ceil($low / $step - 1e-9))}]} {$i <= $high / $step + 1e-9} {incr i} {
        lappend ticks [expr {$i * $step}] [format %.10g [expr {$i * $step}]]
    }
    return $ticks
}

proc ::egret::picture::LogTicks {low high most} {
    set factors [expr {3 * ($high - $low) <= $most ? {1 2 5} : 1}]
    set step [expr {int(ceil(($high - $low) / max(2, $most)))}]
    set ticks {}
    for {set power [expr {int(floor($low))}]} {$power <= $high} {incr power $step} {
        foreach factor $factors {
            set place [expr {$power + log10($factor)}]
            if {$place >= $low - 1e-9 && $place <= $high + 1e-9} {lappend ticks $place [format %g ${factor}e$power]}
        }
    }
    return $ticks
}

# The part of an axis that is in view, for a matrix that lies from `from` to `to`, as Raster takes it.
proc ::egret::picture::View {axis from to pixelN} {
    list {*}[lmap end [dict get $axis range] {expr {($end - $from) / ($to - $from)}}] $pixelN
}

# A heat layer's pixels, as binary floats from the bottom line up, and the two ends of its colour scale.
proc ::egret::picture::Pixels {layer panel width height} {
    dict with layer {}
    lassign [Raster $matrix [View [dict get $panel x] {*}[lrange $extent 0 1] $width] \
        [View [dict get $panel y] {*}[lrange $extent 2 3] $height] $pooling $transposed] pixels low high
    set low [expr {max($low, $high - $depth)}]
    if {$palette eq "signed"} {set low [expr {-[set high [expr {max(-$low, $high)}]]}]}
    if {[llength $range]} {lassign $range low high}
    if {$high - $low <= 1e-6 * abs($high)} {set high [expr {$low + max(1, abs($low))}]}
    list $pixels [expr {double($low)}] [expr {double($high)}]
}

# A wave layer as a lines layer. It goes through the values, or if they are many, through the lowest and highest in each of
# `width` columns.
proc ::egret::picture::Envelope {layer panel width} {
    set matrix [dict get $layer matrix]
    set view [View [dict get $panel x] {*}[dict get $layer extent] $width]
    set rowN [$matrix configure -rowN]
    lassign [lmap end [lrange $view 0 1] margin {-1 1} {expr {max(0, min($rowN - 1, int($end * $rowN) + $margin))}}] first last
    if {$last > $first && $last - $first < $width} {
        set step [expr {double([lindex [dict get $layer extent] 1]) / $rowN}]
        for {set row $first} {$row <= $last} {incr row} {lappend path [expr {($row + 0.5) * $step}] [$matrix get $row 0]}
        return [dict replace $layer kind lines paths [list $path]]
    }
    foreach end {lowest highest} {binary scan [lindex [Raster $matrix $view {0 1 1} $end 0] 0] f* $end}
    lassign [dict get $panel x range] from to
    set path {}
    set column -0.5
    foreach low $lowest high $highest {
        set x [expr {$from + ($to - $from) * [set column [expr {$column + 1}]] / $width}]
        if {$low == $low} {lappend path $x $low $x $high}
    }
    dict replace $layer kind lines paths [list $path]
}

# Shares `total` among stacked panels: `unit` for each line of those with a fixed height, and the rest by weight.
proc ::egret::picture::Heights {panels total unit} {
    set weights 0
    foreach panel $panels {
        dict with panel {}
        if {$lines} {set total [expr {$total - $lines * $unit}]} else {set weights [expr {$weights + $weight}]}
    }
    lmap panel $panels {
        dict with panel {}
        expr {$lines ? $lines * $unit : max(2 * $unit, int($total * $weight / $weights))}
    }
}

proc ::egret::picture::HeatOf {panel} {
    set first [lindex [dict get $panel layers] 0]
    if {$first ne "" && [dict get $first kind] eq "heat"} {return $first}
}

# Text without control characters, cut to a number of a terminal's cells.
proc ::egret::picture::Clip {text most} {
    set cells [Cells $text]
    if {[llength $cells] <= $most} {return [join $cells ""]}
    set kept [lrange $cells 0 $most-2]
    if {[lindex $cells $most-1] eq ""} {set kept [lrange $kept 0 end-1]}
    return [join $kept ""]~
}

proc ::egret::picture::Widest {texts} {
    tcl::mathfunc::max 0 {*}[lmap text $texts {llength [Cells $text]}]
}

proc ::egret::picture::Labels {ticks} {
    lmap {- label} $ticks {set label}
}

proc ::egret::picture::Need {program package {purpose "this picture"}} {
    set path [auto_execok $program]
    if {$path eq ""} {
        unset -nocomplain ::auto_execs($program)
        fail STATE "$purpose needs the program $program: install the package $package"
    }
    return $path
}
