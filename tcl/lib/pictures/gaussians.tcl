# Pictures of feature spaces: Gaussians over their data, and BBI's boxes and buckets.

namespace eval ::egret::picture {
    # The most frames drawn under a codebook.
    variable mostPoints 1500
}

# The ellipse at two standard deviations, from the Cholesky factor of the covariance.
proc ::egret::picture::Ellipse {x y varianceX varianceY {covariance 0}} {
    set a [expr {sqrt($varianceX)}]
    set b [expr {$a > 0 ? $covariance / $a : 0}]
    set c [expr {sqrt(max(0, $varianceY - $b * $b))}]
    for {set i 0} {$i <= 40} {incr i} {
        set u [expr {2 * cos($i * acos(-1) / 20)}]
        set v [expr {2 * sin($i * acos(-1) / 20)}]
        lappend path [expr {$x + $a * $u}] [expr {$y + $b * $u + $c * $v}]
    }
    return $path
}

proc ::egret::picture::Dimensions {dims dimN} {
    set row [DeclareRow [list integer 0 [expr {$dimN - 1}]] ""]
    if {[llength $dims] != 2} {fail ARGUMENT "-dims takes two numbers, as in {0 1}"}
    lmap dim $dims {Convert -dims $row $dim}
}

# At most `most` elements, evenly spread.
proc ::egret::picture::Thinned {values most} {
    set count [llength $values]
    if {$count <= $most} {return $values}
    for {set i 0} {$i < $most} {incr i} {lappend kept [lindex $values [expr {$i * $count / $most}]]}
    return $kept
}

proc ::egret::picture::Scatter {matrix dims} {
    variable mostPoints
    lassign [lmap dim $dims {Thinned [$matrix column $dim] $mostPoints}] xs ys
    concat {*}[lmap x $xs y $ys {list $x $y}]
}

# Each row x becomes M x.
proc ::egret::picture::Mapped {frames matrix} {
    set result [Scratch FMatrix]
    $result transpose $matrix
    $result mul $frames $result
    return $result
}

# A codebook's semi-tied transform, or nothing.
proc ::egret::picture::TransformOf {codebook} {
    if {[$codebook configure -classX] >= 0} {return $codebook.transform}
}

# The frames that -data names, as the codebook sees them.
proc ::egret::picture::FramesFor {codebook data} {
    set frames [switch [typeOf $data] {
        SampleSet {string cat [$data item [$codebook configure -name]] .frames}
        Sample {string cat $data .frames}
        Feature {string cat $data .data}
        default {MatrixOf $data}
    }]
    if {[$frames configure -rowN] == 0} return
    if {[$frames configure -colN] != [$codebook configure -dimN]} {
        fail SHAPE "the frames have [$frames configure -colN] coefficients, but the codebook has [$codebook configure -dimN]"
    }
    expr {[TransformOf $codebook] eq "" ? $frames : [Mapped $frames [TransformOf $codebook]]}
}

# The first two axes that a tree cuts on the way to a point.
proc ::egret::picture::FirstCuts {planes point} {
    set axes {}
    for {set node 0} {$node < [llength $planes]} {set node [expr {2 * $node + 1 + ([lindex $point $axis] >= $place)}]} {
        lassign [lindex $planes $node] axis place
        dict set axes $axis {}
    }
    lrange [dict keys [dict merge $axes {0 {} 1 {}}]] 0 1
}

# Cuts the box {x0 x1 y0 y1} by a tree's planes, in the slice through `centre`. Returns a dict of boxes by bucket.
proc ::egret::picture::Slice {planes node box dims centre} {
    if {$node >= [llength $planes]} {return [list [expr {$node - [llength $planes]}] $box]}
    lassign [lindex $planes $node] axis place
    set at [expr {2 * [lsearch $dims $axis]}]
    lassign [expr {$at < 0 ? [lrepeat 2 [lindex $centre $axis]] : [lrange $box $at $at+1]}] low high
    if {$place <= $low || $place > $high} {
        return [Slice $planes [expr {2 * $node + 1 + ($place <= $low)}] $box $dims $centre]
    }
    concat [Slice $planes [expr {2 * $node + 1}] [lreplace $box $at+1 $at+1 $place] $dims $centre] \
        [Slice $planes [expr {2 * $node + 2}] [lreplace $box $at $at $place] $dims $centre]
}

proc ::egret::picture::Rectangle {x0 x1 y0 y1} {
    list $x0 $y0 $x1 $y0 $x1 $y1 $x0 $y1 $x0 $y0
}

# Adds the Gaussians' boxes and the buckets to a panel, and fixes its ranges so that the outer buckets end at its edges.
proc ::egret::picture::WithBuckets {panel bbi name dims centre} {
    set boxes [lmap corners [$bbi boxes $name] {
        set box [concat {*}[lmap dim $dims {list [lindex $corners 0 $dim] [lindex $corners 1 $dim]}]]
        if {abs([lindex $box 0]) > 1e29} continue
        Rectangle {*}$box
    }]
    set layers [dict get $panel layers]
    set boxes [Layer lines paths $boxes name boxes colour 2 small 1]
    dict lappend panel layers $boxes
    set panel [lindex [dict get [Fit [Figure "" [list $panel]]] panels] 0]
    set buckets [Slice [$bbi planes $name] 0 [concat [dict get $panel x range] [dict get $panel y range]] $dims $centre]
    set walls [Layer lines paths [lmap {- box} $buckets {Rectangle {*}$box}] name buckets colour ink small 1]
    dict set panel layers [linsert $layers end-2 $walls $boxes]
    if {[dict size $buckets] > 40} {return $panel}
    dict lappend panel layers [Layer notes colour ink notes [lmap {bucket box} $buckets {
        lassign $box x0 x1 y0 y1
        list [expr {($x0 + $x1) / 2}] [expr {($y0 + $y1) / 2}] [llength [$bbi bucket $name $bucket]]
    }]]
}

# In one dimension: each Gaussian's density, over a histogram of the frames.
proc ::egret::picture::Densities {codebook frames} {
    set layers {}
    if {$frames ne ""} {
        set low [$frames min]
        set width [expr {max(1e-6, [$frames max] - $low) / 30}]
        foreach value [$frames column 0] {incr counts([expr {min(29, int(($value - $low) / $width))}])}
        lappend layers [Layer bars name frames colour faint boxes [lmap {bin count} [array get counts] {
            list [expr {$low + $bin * $width}] [expr {$low + ($bin + 1) * $width}] 0 \
                [expr {$count / $width / [$frames configure -rowN]}]
        }]]
    }
    set paths [lmap mean [$codebook.means column 0] variance [$codebook.variances column 0] {
        set path {}
        for {set z -4} {$z <= 4} {set z [expr {$z + 0.125}]} {
            lappend path [expr {$mean + $z * sqrt($variance)}] [expr {exp(-$z * $z / 2) / sqrt(2 * acos(-1) * $variance)}]
        }
        set path
    }]
    Panel [Axis [$codebook configure -feature]] [Axis density] [lappend layers [Layer lines paths $paths name Gaussians]]
}

proc ::egret::picture::Codebook {self data dims bbi} {
    set name [$self configure -name]
    set title "$name: [Plural [$self configure -refN] Gaussian]"
    set frames [if {$data ne ""} {FramesFor $self $data}]
    if {[$self configure -dimN] == 1} {return [Figure $title [list [Densities $self $frames]]]}
    set centre [$self.means mean]
    if {$dims eq ""} {set dims [expr {$bbi eq "" ? {0 1} : [FirstCuts [$bbi planes $name] $centre]}]}
    lassign [set dims [Dimensions $dims [$self configure -dimN]]] across up
    set layers [if {$frames ne ""} {list [Layer points xy [Scatter $frames $dims] name frames colour faint small 1]}]
    lappend layers [Layer lines name Gaussians paths [lmap x [$self.means column $across] y [$self.means column $up] \
        varianceX [$self.variances column $across] varianceY [$self.variances column $up] {
        Ellipse $x $y $varianceX $varianceY
    }]] [Layer points xy [Scatter $self.means $dims] name means colour 1]
    set panel [Panel {*}[lmap dim $dims {Axis "[$self configure -feature], coefficient $dim"}] $layers]
    if {$bbi ne ""} {set panel [WithBuckets $panel $bbi $name $dims $centre]}
    Figure $title [list $panel] lines 28
}

proc ::egret::picture::Buckets {self codebook data dims} {
    Codebook [$self.codebooks item $codebook] $data $dims $self
}

proc ::egret::picture::Samples {self codebook dims} {
    Codebook [$self.system.codebooks item $codebook] $self $dims ""
}
