# Forced alignment of recordings as people have them: long, and with transcripts that are not quite right.

# Decodes the chunks with a trigram of their own transcripts, which needs no wide beam, and cuts where the two agree.
# So few states are active that scoring only those takes a quarter of the time.
proc ::egret::CutPieces {system pieces} {
    if {![$pieces configure -knownN]} {return [$pieces cut]}
    set decoder [local Decoder $system -lm [local NGramLM -text $pieces.long] -scoring active]
    WithScaled $decoder {-beam 0.6 -wordBeam 0.6 -maxActive 0.25} {$decoder decode $pieces.chunks}
    $pieces cut $decoder
}

egret::command alignRecordings {Align a corpus as egret align does: long utterances in pieces, with errors in the transcripts
    allowed for, and with confidences. Returns the labels' summary.
    Example: egret::alignRecordings sys [Labels labels corpus]} {
    {system {object System} "trained"}
    {labels {object Labels} "get the alignments"}
} {
    {-adapt      boolean      "adapt to the speakers and align again, as alignAdapted does" 1}
    {-longerThan {real 1 1e9} "utterances of at most this many seconds stay whole" 40}
    {-align      words        "further options for align" {}}
} {
    set pieces [local Pieces $system $labels.corpus -longerThan $longerThan]
    set parts $labels
    if {[$pieces.long itemN]} {
        progress "finding anchors" 0.2 0.6
        ChooseFirstGaussians $system $pieces.chunks
        CutPieces $system $pieces
        set parts [local Labels $pieces.corpus]
    }
    progress aligning [expr {$parts eq $labels ? 0.2 : 0.6}] 1
    set options [list -tolerant 1 -beam 80 {*}$align]
    if {$adapt} {alignAdapted $system $parts -align $options} else {$parts align $system {*}$options}
    if {$parts ne $labels} {$pieces join $parts $labels}
    progress
    $labels summary
}

egret::command doubts {The stretches of an alignment that are worth checking. Returns a dict for each: start and end in seconds,
    words (as text), the least confidence, and problem.
    Example: egret::doubts [labels:u1 words]} {
    {words value "from the words method of a Label that was aligned with -tolerant 1"}
} {
    {-below {real 0 1} "a word with a lower confidence fits badly" 0.1}
} {
    set doubts {}
    set last ""
    foreach word $words {
        if {[dict get $word kind] eq "pause"} {
            if {[dict get $word end] - [dict get $word start] > 1} {set last ""}
            continue
        }
        if {![dict exists $word confidence] || [dict get $word confidence] >= $below && [dict get $word kind] ne "unmatched"} {
            set last ""
            continue
        }
        set doubt [Doubt $word [expr {[dict get $word kind] ne "unmatched" ? "fits badly"
            : [dict get $word word] eq "" ? "not in the transcript" : "not found in the audio"}]]
        if {$last ne "" && [dict get $last problem] eq [dict get $doubt problem]} {
            lset doubts end [set last [dict replace $last end [dict get $doubt end] \
                words [string trim "[dict get $last words] [dict get $doubt words]"] \
                confidence [expr {min([dict get $last confidence], [dict get $doubt confidence])}]]]
        } else {
            lappend doubts [set last $doubt]
        }
    }
    return $doubts
}

proc ::egret::Doubt {word problem} {
    dict create start [dict get $word start] end [dict get $word end] words [dict get $word word] \
        confidence [dict get $word confidence] problem $problem
}

# About how many seconds of speech are in doubt. Words that were not found take no time, so they count for themselves.
proc ::egret::DoubtSeconds {doubt} {
    expr {max([dict get $doubt end] - [dict get $doubt start], 0.3 * [regexp -all {[^ ]+} [dict get $doubt words]])}
}

proc ::egret::DescribeDoubt {doubt {mostWords Inf}} {
    set words [split [dict get $doubt words]]
    if {[llength $words] > $mostWords} {set words [list {*}[lrange $words 0 $mostWords-2] ... [lindex $words end]]}
    string cat [dict get $doubt problem] [expr {[llength $words] ? ": " : ""}] [join $words]
}
