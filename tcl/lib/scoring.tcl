# The results of egret::score and egret::compare as text for people.

egret::command scoreLine {One line that sums up a result of egret::score.
    Example: puts [egret::scoreLine [egret::score test $hypothesis]]} {
    {score value "what egret::score returned"}
} {} {
    dict with score {}
    set line [format "WER %.2f %% (%d / %d words: %d sub, %d del, %d ins" \
        $wer $errorN $wordN $substitutionN $deletionN $insertionN]
    if {[llength $interval]} {append line [format "; 95%% interval %.2f to %.2f" {*}$interval]}
    return $line)
}

egret::command comparisonLine {One line that sums up a result of egret::compare.} {
    {comparison value "what egret::compare returned"}
} {} {
    dict with comparison {}
    format "Against the baseline's %.2f %%: %+.2f points (95%% interval %+.2f to %+.2f; p = %.2g): %s" \
        $baseline $difference {*}$interval $p $verdict
}

# Columns on a terminal: combining marks take none, and East Asian characters two.
proc ::egret::TextWidth {text} {
    if {[string is ascii $text]} {return [string length $text]}
    expr {[string length $text] - [regexp -all {[\u0300-\u036f]} $text] +
          [regexp -all {[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\uff00-\uff60]} $text]}
}

proc ::egret::PadText {text width} {
    return $text[string repeat " " [expr {$width - [TextWidth $text]}]]
}

# A table of the counts of speakers, or of the values of another attribute.
proc ::egret::GroupLines {heading groups} {
    set width [tcl::mathfunc::max 7 {*}[lmap name [list $heading {*}[dict keys $groups]] {TextWidth $name}]]
    set lines [list [format "%s %6s %7s %6s %6s %6s %7s" [PadText $heading $width] utts words sub del ins "WER %"]]
    dict for {name row} $groups {
        if {$name eq ""} {set name (none)}
        dict with row {}
        lappend lines [format "%s %6d %7d %6d %6d %6d %7.2f" [PadText $name $width] \
            $utteranceN $wordN $substitutionN $deletionN $insertionN $wer]
    }
    return $lines
}

# The reference above the hypothesis, with a mark under each error, folded at 100 columns.
proc ::egret::AlignmentLines {alignment} {
    set lines {}
    set used Inf
    foreach pair $alignment {
        lassign $pair edit reference hypothesis
        set width [expr {max([TextWidth $reference], [TextWidth $hypothesis], 1)}]
        if {$used + $width > 100} {
            lappend lines "  ref:" "  hyp:" "      "
            set used 7
        }
        set gap [string repeat * $width]
        set cells [list [expr {$edit eq "I"}] $reference [expr {$edit eq "D"}] $hypothesis 0 [string trim $edit C]]
        foreach row {end-2 end-1 end} {isGap cell} $cells {
            if {$isGap} {set cell $gap}
            lset lines $row "[lindex $lines $row] [PadText $cell $width]"
        }
        incr used [expr {$width + 1}]
    }
    lmap line $lines {string trimright $line}
}

proc ::egret::ConfusionLines {confusions} {
    lmap confusion $confusions {
        lassign $confusion count edit reference hypothesis
        switch $edit {
            S {format "%6d  %s -> %s" $count $reference $hypothesis}
            D {format "%6d  %s deleted" $count $reference}
            I {format "%6d  %s inserted" $count $hypothesis}
        }
    }
}
