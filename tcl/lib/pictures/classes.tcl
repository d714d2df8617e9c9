# Pictures of phones' frames before and after LDA or semi-tying.

namespace eval ::egret::picture {
    # The most frames drawn for each class, and the most utterances read to find them.
    variable classPoints 250 mostUtterances 40
}

# Computes an utterance's features in a copy of a FeatureSet, with the warp and matrix that its speaker has there.
proc ::egret::picture::EvalInCopy {copy features utterance} {
    set speaker [$utterance configure -speaker]
    if {[dict exists [$features speakers] $speaker]} {
        set values [dict get [$features speakers] $speaker]
        if {[dict get $values warp] ne ""} {$copy warp $speaker [dict get $values warp]}
        if {[dict get $values fsa]} {$copy fsaMatrix $speaker [$features fsaMatrix $speaker]}
    }
    $copy eval $utterance
}

proc ::egret::picture::Source {alignment id} {
    expr {[typeOf $alignment] eq "Labels" ? [$alignment item $id] : $alignment}
}

# The middle halves of phones in words. Returns a dict by phone of {id frame} pairs; a Path has an empty id.
proc ::egret::picture::PhoneFrames {alignment} {
    variable mostUtterances
    set frames {}
    foreach id [expr {[typeOf $alignment] eq "Labels" ? [lrange [$alignment ids] 0 $mostUtterances-1] : {{}}}] {
        set source [Source $alignment $id]
        set words [$source words]
        foreach item [$source phones] {
            if {[dict get [lindex $words [dict get $item wordX]] kind] ne "word"} continue
            set edge [expr {([dict get $item to] - [dict get $item from] + 1) / 4}]
            for {set t [expr {[dict get $item from] + $edge}]} {$t <= [dict get $item to] - $edge} {incr t} {
                dict lappend frames [dict get $item phone] [list $id $t]
            }
        }
    }
    return $frames
}

# The first frames of each class, as PhoneFrames gives them.
proc ::egret::picture::Classes {alignment phones} {
    variable classPoints
    set frames [PhoneFrames $alignment]
    if {$phones eq ""} {
        set counts [dict map {- list} $frames {llength $list}]
        set phones [dict keys [lrange [lsort -stride 2 -index 1 -integer -decreasing $counts] 0 7]]
    }
    if {$phones eq ""} {fail DATA "the alignment has no words"}
    dict map {phone -} [concat {*}[lmap phone $phones {list $phone {}}]] {
        if {![dict exists $frames $phone]} {NoSuch "the speech has no phone" $phone [dict keys $frames] "it has [dict keys $frames]"}
        lrange [dict get $frames $phone] 0 $classPoints-1
    }
}

# A dict by phone of a matrix of its frames of a feature.
proc ::egret::picture::ClassMatrices {system alignment classes feature} {
    set wanted {}
    dict for {phone frames} $classes {
        foreach frame $frames {dict lappend wanted [lindex $frame 0] $phone [lindex $frame 1]}
    }
    set features $system.features
    if {[typeOf $alignment] eq "Labels"} {[set features [Scratch FeatureSet]] := $system.features}
    dict for {id frames} $wanted {
        set source [Source $alignment $id]
        if {$source ne $alignment} {EvalInCopy $features $system.features [$alignment.corpus item $id]}
        set matrix [$features item $feature].data
        if {[$matrix configure -rowN] != [$source configure -frameN]} {
            fail SHAPE "the alignment has [$source configure -frameN] frames, but $feature has [$matrix configure -rowN]; align again"
        }
        foreach {phone t} $frames {dict lappend rows $phone [$matrix row $t]}
    }
    dict map {phone -} $classes {MatrixOf [dict get $rows $phone]}
}

# Each class's frames and the ellipse of their full covariance.
proc ::egret::picture::ClassPanel {title label matrices dims} {
    lassign $dims across up
    set colour -1
    lassign {} points ellipses
    dict for {phone matrix} $matrices {
        set mean [$matrix mean]
        set covariance [$matrix covariance]
        lappend points [Layer points xy [Scatter $matrix $dims] colour [incr colour] small 1]
        lappend ellipses [Layer lines name $phone colour $colour paths [list [Ellipse [lindex $mean $across] [lindex $mean $up] \
            [lindex $covariance $across $across] [lindex $covariance $up $up] [lindex $covariance $across $up]]]]
    }
    Panel {*}[lmap dim $dims {Axis "$label $dim"}] [concat $points $ellipses] title $title
}

# The dimension in which the classes' means lie farthest apart, for their spread, and the one that adds most to it.
proc ::egret::picture::MostTelling {matrices} {
    set between [[MatrixOf [lmap {- matrix} $matrices {$matrix mean}]] variance]
    set within [[MatrixOf [lmap {- matrix} $matrices {$matrix variance}]] mean]
    set ratios [lmap b $between w $within {expr {$b / max($w, 1e-20)}}]
    set first [lindex [lsort -indices -real $ratios] end]
    set gains [lmap ratio $ratios shared [[Correlations $matrices] row $first] {expr {$ratio * (1 - $shared) ** 2}}]
    lset gains $first -1
    list $first [lindex [lsort -indices -real $gains] end]
}

proc ::egret::picture::Discriminants {self alignment phones dims} {
    if {$alignment eq ""} {
        return [Figure "LDA of [$self configure -feature]" [list [Panel [Axis dimension "" whole 1] \
            [Axis eigenvalue "between / within"] [Profile [$self.eigenvalues puts]]]]]
    }
    set matrix [MatrixOf $self.matrix]
    set feature [$self configure -feature]
    set before [ClassMatrices $self.system $alignment [Classes $alignment $phones] $feature]
    set after [dict map {- frames} $before {Mapped $frames $matrix}]
    set dims [expr {$dims eq "" ? [MostTelling $after] : [Dimensions $dims [$matrix configure -rowN]]}]
    Figure "Phones before and after LDA" [list [ClassPanel before "$feature, coefficient" $before [MostTelling $before]] \
        [ClassPanel after "LDA, dimension" $after $dims]] across 1
}

# For each pair of dimensions, the classes' mean squared correlation.
proc ::egret::picture::Correlations {matrices} {
    set sums [Scratch FMatrix]
    foreach {- matrix} $matrices {
        set squares [MatrixOf [$matrix covariance]]
        $squares *= $squares
        set variances [list [lmap variance [$matrix variance] {expr {max($variance, 1e-15)}}]]
        $squares /= $variances
        $squares transpose
        $squares /= $variances
        $sums [expr {[$sums configure -rowN] ? "+=" : ":="}] $squares
    }
    $sums /= [dict size $matrices]
    return $sums
}

proc ::egret::picture::Decorrelation {self alignment phones dims} {
    set system $self.system
    set classes [Classes $alignment $phones]
    # A phone is drawn as the codebook of its first frame sees it.
    set books [dict map {- frames} $classes {
        lassign [lindex $frames 0] id t
        $system.distribs item [lindex [[Source $alignment $id] senones $system] $t 0] configure -codebook
    }]
    set feature [$system.codebooks item [lindex $books 1] configure -feature]
    set applied [dict map {- book} $books {$self matrix $book}]
    set after [dict map {phone frames} [ClassMatrices $system $alignment $classes $feature] {
        FramesFor [$system.codebooks item [dict get $books $phone]] $frames
    }]
    set before [dict map {phone frames} $after {
        if {[dict get $applied $phone] ne ""} {
            [set inverse [Scratch FMatrix]] inverse [dict get $applied $phone]
            set frames [Mapped $frames $inverse]
        }
        set frames
    }]
    lassign [lmap matrices [list $before $after] {Correlations $matrices}] was is
    set dimN [$is configure -rowN]
    if {$dims eq ""} {
        set falls [lmap old [concat {*}[$was puts]] new [concat {*}[$is puts]] {expr {$old - $new}}]
        set best [lindex [lsort -indices -real $falls] end]
        set dims [lsort -integer [list [expr {$best / $dimN}] [expr {$best % $dimN}]]]
        if {[lindex $dims 0] == [lindex $dims 1]} {set dims [list 0 [expr {$dimN > 1}]]}
    }
    set dims [Dimensions $dims $dimN]
    set panels [lmap when {before after} matrices [list $before $after] squares [list $was $is] {
        ClassPanel [format "%s: correlation %.2f" $when [expr {sqrt([$squares get {*}$dims])}]] \
            "$feature, coefficient" $matrices $dims
    }]
    Figure "Phones before and after semi-tying" $panels across 1
}
