# egret::plot: from series of points to a figure.

# A decimal number, read so that 08 is eight; or nothing.
proc ::egret::picture::Number {text} {
    if {[regexp {^\s*[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?\s*$} $text] && abs([set value [scan $text %f]]) < 1e300} {
        return $value
    }
}

proc ::egret::picture::GivenRange {option range isLog} {
    if {$range eq ""} {return {{} {}}}
    set ends [lmap end [expr {[string is list $range] ? $range : ""}] {
        set value [Number $end]
        if {$end ne "" && ($value eq "" || $isLog && $value <= 0)} break
        expr {$isLog && $end ne "" ? log10($value) : $value}
    }]
    lassign $ends low high
    if {[llength $ends] != 2 || $low ne "" && $high ne "" && abs($high - $low) <= max(1e-9 * abs($high), 1e-200)} {
        fail ARGUMENT "$option must be two different numbers[expr {$isLog ? " above 0" : ""}], not \"$range\""
    }
    return $ends
}

# A series' points as a flat list, in which a y is a number or empty.
proc ::egret::picture::Points {name points} {
    if {![string is list $points]} {fail FORMAT "the series \"$name\" is not a list of points"}
    set flat {}
    set count -1
    foreach point $points {
        incr count
        if {![string is list $point] || [llength $point] > 2} {
            fail FORMAT "the series \"$name\" has the point \"[Clip $point 40]\"; a point is {x y}, or y alone"
        }
        lassign [expr {[llength $point] == 2 ? $point : [list $count [lindex $point 0]]}] x y
        set value [Number $y]
        if {$value eq "" && ![regexp -nocase {^([-+]?(inf|nan)|-|)$} $y]} {
            fail FORMAT "the series \"$name\" has the y \"[Clip $y 40]\", which is not a number"
        }
        lappend flat $x $value
    }
    return $flat
}

# The place of each x, if they are to be treated as names; else nothing.
proc ::egret::picture::Places {series areNames} {
    set places {}
    foreach {- points} $series {
        foreach {x -} $points {
            if {!$areNames && [Number $x] eq ""} {return [Places $series 1]}
            if {$areNames && ![dict exists $places $x]} {dict set places $x [dict size $places]}
        }
    }
    return $places
}

# The stretches of a series between its gaps, in the axes' coordinates.
proc ::egret::picture::Paths {points places logx logy} {
    lassign {} paths path
    set areNames [dict size $places]
    foreach {x y} [list {*}$points {} {}] {
        if {$y ne ""} {set x [expr {$areNames ? [dict get $places $x] : [scan $x %f]}]}
        if {$y ne "" && !($logx && $x <= 0) && !($logy && $y <= 0)} {
            lappend path [expr {$logx ? log10($x) : $x}] [expr {$logy ? log10($y) : $y}]
        } elseif {[llength $path]} {
            lappend paths $path
            set path {}
        }
    }
    return $paths
}

proc ::egret::picture::Plot {series style xlabel xunit ylabel yunit xrange yrange logx logy} {
    if {![string is list $series] || [llength $series] % 2} {
        fail FORMAT "series must be a dict of names and lists of points, as in {loss {{1 0.5} {2 0.3}}}"
    }
    set seriesN [expr {[llength $series] / 2}]
    if {[llength $style] ni [list 1 $seriesN]} {fail ARGUMENT "-style has [llength $style] words for $seriesN series"}
    set row [DeclareRow {choice lines points linespoints bars} ""]
    set styles [lmap word [expr {[llength $style] == 1 ? [lrepeat $seriesN {*}$style] : $style}] {Convert -style $row $word}]
    set series [concat {*}[lmap {name points} $series {list $name [Points $name $points]}]]
    set barN [llength [lsearch -all $styles bars]]
    set places [Places $series $barN]
    if {[dict size $places]} {set logx 0}
    set allPaths [lmap {- points} $series {Paths $points $places $logx $logy}]
    set xy [concat {*}[concat {*}$allPaths]]
    if {![llength $xy]} {fail DATA "there are no points to plot"}
    set base [expr {$logy ? ceil([tcl::mathfunc::min {*}[Labels $xy]]) - 1 : 0}]
    set isWhole 1
    foreach {x -} $xy {if {$x != floor($x)} {set isWhole 0; break}}

    set layers {}
    lassign {-1 -1} colour barX
    foreach {name -} $series paths $allPaths style $styles {
        set look [list colour [incr colour] name [expr {$seriesN == 1 && $ylabel ne "" ? "" : $name}]]
        if {$style eq "bars"} {
            set offset [expr {0.8 * [incr barX] / $barN - 0.4}]
            lappend layers [Layer bars {*}$look boxes [lmap {x y} [concat {*}$paths] {
                list [expr {$x + $offset}] [expr {$x + $offset + 0.8 / $barN}] $base $y
            }]]
            continue
        }
        # A line of one point would not be seen.
        set marked [concat {*}[lmap path $paths {if {$style eq "lines" && [llength $path] > 2} continue; set path}]]
        if {$style ne "points"} {lappend layers [Layer lines {*}$look paths $paths]; dict set look name ""}
        if {[llength $marked]} {lappend layers [Layer points {*}$look xy $marked small [expr {[llength $marked] > 600}]]}
    }
    set x [Axis $xlabel $xunit range [GivenRange -xrange $xrange $logx] log $logx names [dict keys $places] \
        whole [expr {$isWhole && !$logx}]]
    Figure "" [list [Panel $x [Axis $ylabel $yunit range [GivenRange -yrange $yrange $logy] log $logy] $layers]]
}
