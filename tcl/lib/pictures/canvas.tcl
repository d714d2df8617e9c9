# Paints one panel's layers on a grid of character cells.
#
# In colour, a cell holds 2 x 4 braille dots, or two heat pixels as a half block; in plain text, one ASCII character.

namespace eval ::egret::picture {
    # For each palette, from low to high: characters by their weight of ink, and numbers in the terminal's 256 colours.
    variable shades {
        heat   {{{ } . : - = + * # % @} {16 17 53 54 90 126 162 161 197 203 209 215 221 227 229 231}}
        counts {{{ } . : - = + * %} {231 230 223 222 215 214 208 202}}
        depths {{. : - = + * # @} {195 153 117 75 39 33 26}}
        signed {{W = ~ - { } . + * #} {20 26 33 75 117 153 195 231 224 217 210 203 196 160 124}}
    }
    variable markers {* o x + @ % & =}
    # The canvas: its size in cells; whether it is in colour; for each cell, from the top left, its character, its dots,
    # its colour, its background, and the background for what is drawn over it; and
    # the map from the axes' coordinates to dots.
    variable columns 0 rows 0 inColour 0 glyphs {} dots {} inks {} papers {} backs {} scale {}
}

proc ::egret::picture::Code {colour} {
    variable seriesCodes
    switch $colour {
        faint {return 244}
        ink {return ""}
        light {return 51}
        default {lindex $seriesCodes [expr {$colour % [llength $seriesCodes]}]}
    }
}

proc ::egret::picture::Marker {layer} {
    variable markers
    switch [set colour [dict get $layer colour]] {
        faint {return .}
        ink {return #}
        light {return o}
        default {lindex $markers [expr {$colour % [llength $markers]}]}
    }
}

# From a flat list in the axes' coordinates to one in dots from the top left.
proc ::egret::picture::ToDots {xy} {
    variable scale
    lassign $scale x0 xFactor y0 yFactor
    set result {}
    foreach {x y} $xy {lappend result [expr {($x - $x0) * $xFactor}] [expr {($y - $y0) * $yFactor}]}
    return $result
}

proc ::egret::picture::Put {column row glyph ink {paper ""}} {
    namespace upvar ::egret::picture columns columns rows rows glyphs glyphs dots dots inks inks papers papers backs backs
    if {$column < 0 || $column >= $columns || $row < 0 || $row >= $rows} return
    set cell [expr {$row * $columns + $column}]
    lset glyphs $cell $glyph
    lset dots $cell 0
    lset inks $cell $ink
    lset papers $cell [expr {$paper eq "" ? [lindex $backs $cell] : $paper}]
}

proc ::egret::picture::PutDots {xy ink marker} {
    namespace upvar ::egret::picture columns columns rows rows glyphs glyphs dots dots inks inks inColour inColour \
        papers papers backs backs
    foreach {x y} $xy {
        if {$x < -0.01 || $x > 2 * $columns + 0.01 || $y < -0.01 || $y > 4 * $rows + 0.01} continue
        set x [expr {min(int($x), 2 * $columns - 1)}]
        set y [expr {min(int($y), 4 * $rows - 1)}]
        set cell [expr {$y / 4 * $columns + $x / 2}]
        lset glyphs $cell $marker
        if {!$inColour} continue
        # A cell has one colour, so a new colour starts it afresh.
        set old [expr {[lindex $inks $cell] eq $ink ? [lindex $dots $cell] : 0}]
        lset dots $cell [expr {$old | [lindex {1 8 2 16 4 32 64 128} [expr {$y % 4 * 2 + $x % 2}]]}]
        lset inks $cell $ink
        lset papers $cell [lindex $backs $cell]
    }
}

# The dots along a path, of which only the parts over the canvas are visited.
proc ::egret::picture::Trace {path} {
    variable columns
    variable rows
    set trace [lrange $path 0 1]
    foreach {x1 y1} [lassign $path x0 y0] {
        set dx [expr {$x1 - $x0}]
        set dy [expr {$y1 - $y0}]
        if {abs($dx) < 1 && abs($dy) < 1} continue
        lassign {0 1} enter leave
        foreach {start step limit} [list $x0 $dx [expr {2 * $columns}] $y0 $dy [expr {4 * $rows}]] {
            if {$step == 0} continue
            set enter [expr {max($enter, min(-$start / $step, ($limit - $start) / $step))}]
            set leave [expr {min($leave, max(-$start / $step, ($limit - $start) / $step))}]
        }
        set stepN [expr {$leave < $enter ? -1 : int(max(abs($dx), abs($dy)) * ($leave - $enter)) + 1}]
        for {set i 0} {$i <= $stepN} {incr i} {
            set t [expr {$enter + ($leave - $enter) * $i / double($stepN)}]
            lappend trace [expr {$x0 + $t * $dx}] [expr {$y0 + $t * $dy}]
        }
        set x0 $x1
        set y0 $y1
    }
    return $trace
}

proc ::egret::picture::PaintBar {box ink marker} {
    namespace upvar ::egret::picture columns columns rows rows inColour inColour
    lassign $box x0 x1 y0 y1
    lassign [ToDots [list $x0 $y0 $x1 $y1]] left base right end
    if {$right < 0 || $left > 2 * $columns} return
    set first [expr {round(max(0, $left) / 2)}]
    set last [expr {max($first, round(min(2 * $columns, $right) / 2) - 1)}]
    for {set row 0} {$row < $rows} {incr row} {
        set filled [expr {max(0, min(4 * $row + 4, max($base, $end)) - max(4 * $row, min($base, $end)))}]
        set eighths [expr {round(2 * $filled)}]
        set rises [expr {max($base, $end) >= 4 * $row + 3.99}]
        if {$eighths < ($inColour && $rises ? 1 : 4)} continue
        set glyph [expr {!$inColour ? $marker : $rises ? [format %c [expr {0x2580 + $eighths}]] : "\u2588"}]
        for {set column $first} {$column <= $last} {incr column} {Put $column $row $glyph $ink}
    }
}

proc ::egret::picture::PutText {column row text ink {paper ""}} {
    variable columns
    set cells [Cells [Clip $text $columns]]
    set column [expr {max(0, min($column, $columns - [llength $cells]))}]
    foreach cell $cells {Put $column $row $cell $ink $paper; incr column}
}

# In colour, neighbours differ in shade; in plain text, a bar starts each span that has room for one.
proc ::egret::picture::PaintSpans {layer} {
    namespace upvar ::egret::picture columns columns inColour inColour
    set shades [lindex {{153 189} {223 216} {157 194} {252 250}} [expr {
        [string is digit [dict get $layer colour]] ? [dict get $layer colour] % 3 : 3}]]
    foreach span [dict get $layer spans] {
        lassign $span from to y text
        lassign [ToDots [list $from $y $to $y]] left row right
        set first [expr {round(max(0, $left) / 2)}]
        set room [expr {round(min(2 * $columns, $right) / 2) - $first}]
        if {$room < 1} continue
        set row [expr {int($row / 4)}]
        set paper [lindex $shades [expr {[incr spanN($row)] % 2}]]
        set cells [Cells $text]
        if {!$inColour && ($room > 1 || $text eq "")} {Put $first $row | ""; incr first; incr room -1}
        # Part of a number would mislead.
        if {[llength $cells] > $room} {set cells [Cells [regsub { [\d.]+$} $text ""]]}
        if {[llength $cells] > $room} {
            set cells [lrange $cells 0 [expr {$room - 1 - ([lindex $cells $room] eq "")}]]
        }
        for {set i 0} {$i < $room} {incr i} {Put [expr {$first + $i}] $row [expr {$inColour ? " " : "_"}] 16 $paper}
        PutText [expr {$first + ($room - [llength $cells]) / 2}] $row [join $cells ""] 16 $paper
    }
}

proc ::egret::picture::HeatShades {layer} {
    variable inColour
    variable shades
    lindex [dict get $shades [dict get $layer palette]] $inColour
}

# Returns the ends of the colour scale.
proc ::egret::picture::PaintHeat {layer panel} {
    namespace upvar ::egret::picture columns columns rows rows inColour inColour glyphs glyphs inks inks papers papers \
        backs backs
    lassign [Pixels $layer $panel $columns [expr {$rows << $inColour}]] pixels low high
    binary scan $pixels f* values
    set shades [HeatShades $layer]
    set top [expr {[llength $shades] - 1}]
    set factor [expr {($top + 1) / ($high - $low)}]
    set levels [lmap value $values {expr {$value == $value ? int(max(0, min($top, ($value - $low) * $factor))) : -1}}]
    for {set cell 0} {$cell < $rows * $columns} {incr cell} {
        set pixel [expr {(($rows - 1 - $cell / $columns) << $inColour) * $columns + $cell % $columns}]
        set below [lindex $levels $pixel]
        if {!$inColour} {
            if {$below >= 0} {lset glyphs $cell [lindex $shades $below]}
            continue
        }
        set above [lindex $levels $pixel+$columns]
        if {$above < 0 && $below < 0} continue
        lset glyphs $cell [expr {$above < 0 ? "\u2584" : "\u2580"}]
        lset inks $cell [lindex $shades [expr {$above < 0 ? $below : $above}]]
        if {$above >= 0} {lset papers $cell [lindex $shades $below]}
        lset backs $cell [lindex $shades [expr {max($above, $below)}]]
    }
    list $low $high
}

proc ::egret::picture::PaintLayer {layer panel} {
    namespace upvar ::egret::picture columns columns rows rows inColour inColour
    if {[dict get $layer kind] eq "wave"} {set layer [Envelope $layer $panel [expr {2 * $columns}]]}
    dict with layer {}
    set ink [expr {$colour eq "ink" && [HeatOf $panel] ne "" && [dict get [HeatOf $panel] palette] eq "counts" ? 16 : [Code $colour]}]
    set marker [Marker $layer]
    switch $kind {
        lines {foreach path $paths {PutDots [Trace [ToDots $path]] $ink $marker}}
        bars {foreach box $boxes {PaintBar $box $ink $marker}}
        spans {PaintSpans $layer}
        points {
            if {$small || !$inColour} {return [PutDots [ToDots $xy] $ink $marker]}
            foreach {x y} [ToDots $xy] {Put [Cell $x 2 $columns] [Cell $y 4 $rows] \u25cf $ink}
        }
        notes {
            foreach note $notes {
                lassign [ToDots [lrange $note 0 1]] x y
                set text [lindex $note 2]
                PutText [expr {[Cell $x 2 $columns] - [Widest [list $text]] / 2}] [Cell $y 4 $rows] $text $ink
            }
        }
    }
}

# The cell that holds a dot, of `count` cells with `size` dots each; -1 if it is outside.
proc ::egret::picture::Cell {dot size count} {
    expr {$dot < -0.01 || $dot > $size * $count + 0.01 ? -1 : min(int($dot / $size + 1e-6), $count - 1)}
}

proc ::egret::picture::Tint {ink {paper ""}} {
    string cat "\x1b\[0" [expr {$ink eq "" ? "" : ";38;5;$ink"}] [expr {$paper eq "" ? "" : ";48;5;$paper"}] m
}

proc ::egret::picture::CanvasLines {} {
    namespace upvar ::egret::picture columns columns inColour inColour glyphs glyphs dots dots inks inks papers papers
    lassign {} lines line
    set look " "
    foreach glyph $glyphs pattern $dots ink $inks paper $papers {
        if {$inColour && $look ne "$ink $paper"} {append line [Tint $ink $paper]; set look "$ink $paper"}
        if {$pattern} {append line [format %c [expr {0x2800 + $pattern}]]} else {append line $glyph}
        if {[incr cellN] % $columns} continue
        lappend lines $line[expr {$look eq " " ? "" : [Tint ""]}]
        set line ""
        set look " "
    }
    return $lines
}

# Returns the panel's lines from the top, and the ends of its colour scale if it has one.
proc ::egret::picture::Paint {panel width height isColoured} {
    set cellN [expr {$width * $height}]
    variable columns $width rows $height inColour $isColoured glyphs [lrepeat $cellN " "] dots [lrepeat $cellN 0] \
        inks [lrepeat $cellN ""] papers [lrepeat $cellN ""] backs [lrepeat $cellN ""]
    lassign [dict get $panel x range] left right
    lassign [dict get $panel y range] bottom top
    variable scale [list $left [expr {2 * $width / ($right - $left)}] $top [expr {4 * $height / ($bottom - $top)}]]
    set ends [if {[HeatOf $panel] ne ""} {PaintHeat [HeatOf $panel] $panel}]
    foreach layer [dict get $panel layers] {PaintLayer $layer $panel}
    list [CanvasLines] $ends
}
