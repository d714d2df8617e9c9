# Draws figures through gnuplot.
#
# gnuplot runs what it finds in backquotes, and reads markup in labels. So no text ever stands in its commands: texts are
# the lines of a data block, which the commands refer to by number, and markup is off.

namespace eval ::egret::picture {
    variable palettes {
        heat   {0 '#000004', 1 '#3b0f70', 2 '#8c2981', 3 '#de4968', 4 '#fe9f6d', 5 '#fcfdbf'}
        counts {0 '#ffffff', 1 '#fdd0a2', 2 '#fd8d3c', 3 '#e6550d'}
        depths {0 '#f0f4fa', 1 '#c6dbef', 2 '#6baed6', 3 '#2171b5'}
        signed {0 '#2166ac', 1 '#92c5de', 2 '#ffffff', 3 '#f4a582', 4 '#b2182b'}
    }
    # Of the script being written: its texts, its data blocks and its temporary files.
    variable texts {} blocks {} temporaries {}
    # About how many pixels a character takes.
    variable characterWidth 8.5
}

# An expression for a text. A word joiner breaks up the two escapes that gnuplot reads even with markup off.
proc ::egret::picture::Text {text} {
    variable texts
    lappend texts =[string map [list &# &\u2060# \\U+ \\\u2060U+] [Clip $text 200]]
    return "phrase([llength $texts])"
}

proc ::egret::picture::Block {lines} {
    variable blocks
    set name "\$data[llength $blocks]"
    lappend blocks "$name << END\n[join $lines \n]\nEND"
    return $name
}

proc ::egret::picture::Pairs {xy} {
    join [lmap {x y} $xy {string cat $x " " $y}] \n
}

proc ::egret::picture::Rgb {colour} {
    variable seriesColours
    switch $colour {
        faint {return #b0b0b0}
        ink {return #000000}
        light {return #40ffd0}
        default {lindex $seriesColours [expr {$colour % [llength $seriesColours]}]}
    }
}

proc ::egret::picture::TicsCommand {name ticks {options ""}} {
    if {![llength $ticks]} {return "unset ${name}tics"}
    set list [lmap {place label} $ticks {string cat {"".} [Text [string map {% %%} [Clip $label 24]]] " ($place)"}]
    return "set ${name}tics out nomirror scale 0.5 textcolor rgb '#000000' $options ([join $list {, }])"
}

proc ::egret::picture::HeatClause {layer panel width height commandsVariable} {
    variable palettes
    variable temporaries
    upvar 1 $commandsVariable commands
    foreach axis {x y} {dict set panel $axis range [lsort -real [dict get $panel $axis range]]}
    lassign [concat [dict get $panel x range] [dict get $panel y range]] x0 x1 y0 y1
    set columnN [expr {min($width, 1000)}]
    set rowN [expr {min($height, 600)}]
    lassign [Pixels $layer $panel $columnN $rowN] pixels low high
    lappend temporaries [Temporary $pixels]
    set ticks [Ticks [Axis "" "" range [list $low $high] whole [dict get $layer whole]] [expr {min(6, $height / 25)}]]
    lappend commands "set palette defined ([dict get $palettes [dict get $layer palette]])" \
        "set cbrange \[$low:$high\]" [TicsCommand cb $ticks] \
        "set label [Text [dict get $layer unit]] at graph [expr {1 + 92.0 / $width}], graph 0.5 center rotate by 90"
    # Lines between named cells guide the eye.
    foreach axis {x y} line {"first %s, graph 0 to first %s, graph 1" "graph 0, first %s to graph 1, first %s"} {
        for {set at 0.5} {$at < [llength [dict get $panel $axis names]] - 1} {set at [expr {$at + 1}]} {
            lappend commands "set arrow from [format $line $at $at] nohead front linecolor rgb '#e0e0e0'"
        }
    }
    set dx [expr {($x1 - $x0) / $columnN}]
    set dy [expr {($y1 - $y0) / $rowN}]
    return "[Text [lindex $temporaries end]] binary array=($columnN,$rowN) format='%float' dx=$dx dy=$dy\
        origin=([expr {$x0 + $dx / 2}],[expr {$y0 + $dy / 2}]) with image"
}

# The size, up to 10 points, at which a text fits in some pixels. Capitals are a quarter wider.
proc ::egret::picture::FontSize {text pixels} {
    variable characterWidth
    set width [expr {max(1, [Widest [list $text]] + [regexp -all {[[:upper:]]} $text] / 4.0)}]
    expr {min(10, int(10.5 * ($pixels - 2) / $characterWidth / $width))}
}

# Returns the layer's clause of the plot command, if it has one, and adds to the commands that come before that.
proc ::egret::picture::Clause {layer panel width height commandsVariable} {
    variable characterWidth
    upvar 1 $commandsVariable commands
    if {[dict get $layer kind] eq "wave"} {set layer [dict replace [Envelope $layer $panel $width] small 1]}
    dict with layer {}
    set paint "linecolor rgb '[Rgb $colour]'"
    switch $kind {
        heat {HeatClause $layer $panel $width $height commands}
        lines {
            if {![llength [concat {*}$paths]]} return
            return "[Block [lmap path $paths {string cat [Pairs $path] \n}]] with lines $paint\
                linewidth [expr {$small ? 1 : 2}]"
        }
        points {
            if {![llength $xy]} return
            set shape [lindex {7 5 9 13 11} [expr {[string is digit $colour] && !$small ? $colour % 5 : 0}]]
            return "[Block [list [Pairs $xy]]] with points $paint pointtype $shape pointsize [expr {$small ? 0.35 : 0.9}]"
        }
        bars {
            if {![llength $boxes]} return
            return "[Block $boxes] using 1:3:1:2:3:4 with boxxyerror $paint fillstyle solid 0.85 noborder"
        }
        spans {
            lassign [dict get $panel x range] low high
            set boxes [lmap span $spans {
                lassign $span from to y text
                lassign [list [expr {max($from, $low)}] [expr {min($to, $high)}]] from to
                if {$from >= $to} continue
                set room [expr {($to - $from) * $width / ($high - $low)}]
                # A word matters more than the number after it.
                if {[FontSize $text $room] < 8} {regsub { [\d.]+$} $text "" text}
                set size [FontSize $text $room]
                if {$size >= 5} {
                    lappend commands "set label [Text $text] at [expr {($from + $to) / 2.0}],$y center front font ',$size'"
                }
                list $from $to [expr {$y - 0.45}] [expr {$y + 0.45}]
            }]
            if {![llength $boxes]} return
            return "[Block $boxes] using 1:3:1:2:3:4 with boxxyerror $paint fillstyle solid 0.15 border"
        }
        notes {
            foreach note $notes {
                lassign $note x y text
                lappend commands "set label [Text $text] at $x,$y center front font ',9' textcolor rgb '[Rgb $colour]'"
            }
        }
    }
}

# The ticks of an x axis, and the pixels that they need below it. Names that do not fit side by side stand upright.
proc ::egret::picture::XTicks {axis width} {
    variable characterWidth
    set names [dict get $axis names]
    set longest [expr {min(24, [Widest $names]) * $characterWidth}]
    if {[llength $names] * ($longest + 4) > $width} {
        return [list [Ticks $axis [expr {$width / 13}]] "rotate by 90 right" [expr {int($longest) + 12}]]
    }
    list [Ticks $axis [expr {[llength $names] ? [llength $names] : $width / 65}]] norotate 26
}

proc ::egret::picture::YTicks {axis height} {
    Ticks $axis [expr {[llength [dict get $axis names]] ? $height / 13 : max(3, min(8, $height / 28))}]
}

# The commands for a panel whose plotting area is the box {left bottom width height margin}, in pixels.
proc ::egret::picture::PanelCommands {panel box size hasXLabels} {
    lassign $box left bottom width height margin
    lassign $size pageWidth pageHeight
    dict with panel {}
    set across [list apply {{page pixels} {expr {double($pixels) / $page}}} $pageWidth]
    set up [lreplace $across end end $pageHeight]
    lassign [XTicks $x $width] ticks rotation below
    if {!$hasXLabels} {set ticks [concat {*}[lmap {place -} $ticks {list $place ""}]]}
    set commands [list "unset label; unset grid; unset arrow" \
        "set lmargin at screen [{*}$across $left]; set rmargin at screen [{*}$across [expr {$left + $width}]]" \
        "set bmargin at screen [{*}$up $bottom]; set tmargin at screen [{*}$up [expr {$bottom + $height}]]" \
        "set xrange \[[join [dict get $x range] :]\]; set yrange \[[join [dict get $y range] :]\]" \
        [TicsCommand x [expr {$hasXLabels || !$lines ? $ticks : ""}] $rotation] [TicsCommand y [YTicks $y $height]] \
        "set label [Text $title] at graph 0.5, graph 1 offset 0,0.7 center" \
        "set key at screen [{*}$across [expr {$left + $width + 8}]], graph 1 left top Left reverse samplen 1.5" \
        "set colorbox user origin screen [{*}$across [expr {$left + $width + 10}]], screen [{*}$up $bottom]\
            size screen [{*}$across 14], screen [{*}$up $height]"]
    if {$hasXLabels} {
        lappend commands "set label [Text [Caption $x]] at graph 0.5, screen [{*}$up [expr {$bottom - $below - 12}]] center"
    }
    if {[dict get $y bare] && $lines} {
        lappend commands "set label [Text [Caption $y]] at graph 0, graph 0.5 offset -1,0 right"
    } else {
        lappend commands "set label [Text [Caption $y]] at screen [{*}$across [expr {$left - $margin + 14}]], graph 0.5\
            center rotate by 90 font ',[expr {max(7, [FontSize [Caption $y] [expr {1.2 * $height + 20}]])}]'"
    }
    if {[HeatOf $panel] ne ""} {
        lappend commands "set key at graph 0.01, graph 0.98 left top opaque"
    } elseif {!$lines} {
        lappend commands "set grid [expr {[llength [dict get $x names]] ? "noxtics" : "xtics"}] ytics back\
            linetype 1 linecolor rgb '#ececec'"
    }
    set clauses {}
    foreach layer $layers {
        set clause [Clause $layer $panel $width $height commands]
        set name [dict get $layer name]
        if {$clause ne ""} {lappend clauses "$clause [expr {$name eq "" ? "notitle" : "title [Text [Clip $name 40]]"}]"}
    }
    lappend commands "plot [join [expr {[llength $clauses] ? $clauses : {{NaN notitle}}}] {, }]"
}

proc ::egret::picture::YMargin {panel height} {
    variable characterWidth
    set y [dict get $panel y]
    if {[dict get $y bare] && [dict get $panel lines]} {
        return [expr {int(16 + $characterWidth * [Widest [list [Caption $y]]])}]
    }
    expr {int(42 + $characterWidth * min(24, [Widest [Labels [YTicks $y $height]]]))}
}

proc ::egret::picture::RightMargin {panel} {
    variable characterWidth
    if {[HeatOf $panel] ne ""} {return 106}
    set longest [expr {min(40, [Widest [lmap layer [dict get $panel layers] {dict get $layer name}]])}]
    expr {$longest ? int(56 + $characterWidth * $longest) : 24}
}

# The plotting area of each panel.
proc ::egret::picture::Boxes {figure width height} {
    dict with figure {}
    set top [expr {$height - ($title eq "" ? 14 : 38)}]
    set share [expr {$across ? $width / [llength $panels] : $width}]
    set bottom [expr {30 + [lindex [XTicks [dict get [lindex $panels 0] x] [expr {max(40, $share - 200)}]] 2]}]
    if {$across} {
        set tall [expr {max(40, $top - 16 - $bottom)}]
        set start -$share
        return [lmap panel $panels {
            set left [YMargin $panel $tall]
            list [expr {[incr start $share] + $left}] $bottom [expr {max(40, $share - $left - [RightMargin $panel])}] $tall $left
        }]
    }
    set gaps [lmap panel $panels {expr {[dict get $panel title] ne "" ? 28 : [dict get $panel lines] ? 6 : 12}}]
    set heights [Heights $panels [expr {$top - $bottom - [tcl::mathop::+ {*}$gaps]}] 22]
    set left [tcl::mathfunc::max {*}[lmap panel $panels tall $heights {YMargin $panel $tall}]]
    set wide [expr {max(40, $width - $left - [tcl::mathfunc::max {*}[lmap panel $panels {RightMargin $panel}]])}]
    lmap tall $heights gap $gaps {list $left [incr top [expr {-$tall - $gap}]] $wide $tall $left}
}

proc ::egret::picture::TerminalCommand {format width height} {
    set common "noenhanced background '#ffffff'"
    switch $format {
        png {return "set terminal pngcairo size $width,$height font 'sans,10' $common"}
        sixel {return "set terminal sixelgd truecolor size $width,$height font 'sans,10' $common"}
        svg {return "set terminal svg size $width,$height font 'sans-serif,10' fontscale 1.3 $common"}
        pdf {
            return "set terminal pdfcairo size [expr {$width / 100.0}],[expr {$height / 100.0}] font 'sans,10'\
                fontscale 0.68 pointscale 0.6 $common"
        }
    }
}

proc ::egret::picture::RunGnuplot {commands} {
    variable texts
    variable blocks
    Filter [list {*}[Need gnuplot gnuplot-nox] --default-settings /dev/stdin] [join [list "set encoding utf8" \
        "\$texts << END" {*}$texts END {phrase(n) = $texts[n][2:*]} {*}$blocks {*}$commands ""] \n]
}

# Runs a script that writes gnuplot's commands, with fresh texts, blocks and temporary files.
proc ::egret::picture::WithGnuplot {script} {
    variable texts {} blocks {} temporaries {}
    protect {RunGnuplot [uplevel 1 $script]} {file delete -- {*}$::egret::picture::temporaries}
}

# Turns a PNG image into sixels.
proc ::egret::picture::Sixels {png} {
    variable temporaries
    binary scan $png @16II width height
    WithGnuplot {
        lappend temporaries [Temporary $png]
        list "set terminal sixelgd truecolor size $width,$height" "set margins 0,0,0,0; unset tics; unset border" \
            "set autoscale fix" "plot [Text [lindex $temporaries end]] binary filetype=png with rgbimage notitle"
    }
}

# The bytes of a figure as png, svg, pdf or sixel.
proc ::egret::picture::Gnuplot {figure format width height} {
    dict with figure {}
    WithGnuplot {
        set commands [list [TerminalCommand $format $width $height] "set border linecolor rgb '#606060' front" \
            "set clip two" "set multiplot"]
        foreach panel $panels box [Boxes $figure $width $height] {
            set isLast [expr {[incr panelN] == [llength $panels]}]
            set more [PanelCommands $panel $box [list $width $height] [expr {$across || $isLast}]]
            if {$isLast} {
                set more [linsert $more end-1 \
                    "set label [Text $title] at screen 0.5, screen [expr {1 - 18.0 / $height}] center font ',12'"]
            }
            lappend commands {*}$more
        }
        lappend commands "unset multiplot"
    }
}
