# Why an utterance was misrecognised.

proc ::egret::SpokenWords {path} {
    lmap word [dict get $path words] {if {[dict get $word kind] ne "word"} continue; dict get $word word}
}

proc ::egret::AlignWords {said recognised} {
    dict get [score [list u $said] [list u $recognised] -alignments 1 -confusions 0] utterances u alignment
}

# What was said, but with what was recognised in place of each run of errors that holds an unknown word.
proc ::egret::AroundUnknownWords {search said recognised} {
    lassign {} words runSaid runRecognised
    foreach pair [list {*}[AlignWords $said $recognised] {C {} {}}] {
        lassign $pair edit reference hypothesis
        if {$edit in {S D}} {lappend runSaid $reference}
        if {$edit in {S I}} {lappend runRecognised $hypothesis}
        if {$edit ne "C"} continue
        lappend words {*}[expr {[dict size [$search unknownWords $runSaid]] ? $runRecognised : $runSaid}]
        if {$reference ne ""} {lappend words $hypothesis}
        lassign {} runSaid runRecognised
    }
    return $words
}

# The beams that would have kept the followed words all the way, and whether -maxActive stood in their way too.
proc ::egret::NeededBeams {history} {
    lassign {0 0 0} beamNeeded wordBeamNeeded isCrowded
    set widest [tcl::mathfunc::max {*}[lmap frame $history {dict get $frame beam}]]
    foreach frame $history {
        dict with frame {}
        set beamNeeded [expr {max($beamNeeded, $behind)}]
        set wordBeamNeeded [expr {max($wordBeamNeeded, $wordBehind)}]
        if {$beam < $widest && $behind > $beam} {set isCrowded 1}
    }
    dict create beam [expr {int(ceil($beamNeeded))}] wordBeam [expr {int(ceil($wordBeamNeeded))}] crowded $isCrowded
}

egret::method Search explain {Search the utterance to its end, and say why the result is not what was said. The dict has causes
    (of unknownWord, impossible, searchError and modelError; none if it is right), said and recognised (the words), unknown
    (as unknownWords gives), problem (why the words are impossible), reference and hypothesis (paths, as best gives),
    loss, and needs (the beams that would keep the reference). The search goes on following the reference.
    Example: s start test:utt1; puts [egret::explanation [s explain {hello world}]]} {
    {words words "what was said"}
} {} {
    set unknown [$self unknownWords $words]
    set result [dict create causes {} said $words recognised {} unknown $unknown problem {} reference {} hypothesis {} loss {} needs {}]
    if {[dict size $unknown]} {
        dict lappend result causes unknownWord
        set words [AroundUnknownWords $self $words [$self finish]]
    }
    try {
        dict set result reference [set reference [$self follow $words]]
    } trap {EGRET DATA} problem {
        dict set result problem $problem
    }
    dict set result recognised [set recognised [$self finish]]
    dict set result hypothesis [set hypothesis [$self best]]
    if {[dict get $result problem] ne ""} {return [dict lappend result causes impossible]}
    dict set result loss [set loss [$self loss]]
    dict set result needs [NeededBeams [$self history]]
    if {[SpokenWords $reference] eq $recognised} {return $result}
    set isBetter [expr {![dict get $hypothesis complete] || [dict get $reference score] < [dict get $hypothesis score]}]
    dict lappend result causes [expr {$isBetter && $loss ne "" ? "searchError" : "modelError"}]
}

egret::method Decoder explain {Say why an utterance is misrecognised. Returns what a Search's explain does; the first cause
    is "rejected" if -reject took the words away.
    Example: puts [egret::explanation [dec explain test:utt1]]} {
    {input   value "an audio file, an Utterance, or an FMatrix of costs"}
    {?words? words "what was said; an Utterance has its transcript"}
} {} {
    if {[llength $args] < 2} {
        if {[catch {[Convert input [DeclareRow {object Utterance} ""] $input] configure -transcribed} isTranscribed] || !$isTranscribed} {
            fail USAGE "$input has no transcript; give the words that were said after it"
        }
        set words [$input configure -words]
    }
    ExplainWith [local Search $self] $self $input $words
}

# A search has no loop of phones, so only the decoder can tell of a rejection.
proc ::egret::ExplainWith {search decoder input words} {
    $search start $input
    set result [$search explain $words]
    if {[$decoder configure -reject] == 0} {return $result}
    $decoder decode $input
    if {![dict get [$decoder report] rejectedN]} {return $result}
    dict replace $result causes [list rejected {*}[dict get $result causes]]
}

# The words of two paths, cut wherever both end a word in the same frame: a list of pairs of lists.
proc ::egret::SharedStretches {reference hypothesis} {
    set ends [lmap word [dict get $hypothesis words] {dict get $word to}]
    set cuts [lmap word [dict get $reference words] {if {[dict get $word to] ni $ends} continue; dict get $word to}]
    set stretches [lrepeat [expr {[llength $cuts] + 1}] {{} {}}]
    foreach path [list $reference $hypothesis] side {0 1} {
        set at 0
        foreach word [dict get $path words] {
            lset stretches $at $side end+1 $word
            if {[dict get $word to] eq [lindex $cuts $at]} {incr at}
        }
        if {[dict get $path complete]} {lset stretches end $side end+1 [list word </s> acoustic 0 language [dict get $path end]]}
    }
    return $stretches
}

# How much more a stretch's first side costs than its second.
proc ::egret::Excess {stretch kind} {
    tcl::mathop::- {*}[lmap words $stretch {tcl::mathop::+ {*}[lmap word $words {dict get $word $kind}]}]
}

proc ::egret::WordCells {word} {
    if {$word eq ""} {return {{} {} {} {}}}
    list [if {[dict exists $word from]} {dict get $word from}] [dict get $word word] \
        [format %.1f [dict get $word acoustic]] [format %.1f [dict get $word language]]
}

proc ::egret::CostLines {stretches} {
    set table {{frame said acoustic language | frame recognised acoustic language | acoustic+ language+}}
    foreach stretch $stretches {
        set excess [lmap kind {acoustic language} {Excess $stretch $kind}]
        lassign [lmap words $stretch {lmap word $words {dict get $word word}}] said recognised
        if {$said eq $recognised && abs([lindex $excess 0]) + abs([lindex $excess 1]) < 0.05} continue
        foreach first [lindex $stretch 0] second [lindex $stretch 1] {
            lappend table [list {*}[WordCells $first] | {*}[WordCells $second] | {} {}]
        }
        lset table end [lreplace [lindex $table end] end-1 end {*}[lmap cost $excess {format %+.1f [expr {round(10 * $cost) / 10.0}]}]]
    }
    ColumnLines $table
}

proc ::egret::LossLines {result} {
    set loss [dict get $result loss]
    dict with loss {}
    set words [dict get $result reference words]
    # A word that fails the word beam is gone in the frame after its last.
    set word [lindex [lmap word $words {if {[dict get $word to] < $frameX - ($cause eq "wordBeam")} continue; set word}] 0]
    set shift [expr {([dict get $word end] - [dict get $word start]) / ([dict get $word to] - [dict get $word from] + 1)}]
    set time [expr {$shift > 0 ? [format " (%.2f s)" [expr {$frameX * $shift}]] : ""}]
    set needs [dict get $result needs]
    list [format {-%s lost it at frame %d%s, %s "%s": it was %.1f behind the best, and the limit was %.1f.} \
            $cause $frameX $time [expr {$cause eq "wordBeam" ? "after" : "in"}] [dict get $word word] $behind $limit] \
        [format "To keep it takes about -beam %d and -wordBeam %d%s." [dict get $needs beam] [dict get $needs wordBeam] \
            [expr {[dict get $needs crowded] ? ", and a higher -maxActive" : ""}]]
}

proc ::egret::CauseLines {result cause} {
    dict with result {}
    switch $cause {
        rejected {return {"A loop of phones fitted better than these words, so -reject took them away."}}
        impossible {return [list "No path can have what was said: $problem."]}
        unknownWord {
            return [lmap {word lacks} $unknown {
                string cat \" $word "\" is not in the " [expr {$lacks eq "language" ? "language model" : $lacks}] .
            }]
        }
    }
    set stretches [SharedStretches $reference $hypothesis]
    set subject [expr {[dict size $unknown] ? "Apart from that, what was said" : "What was said"}]
    if {![dict get $hypothesis complete]} {
        return [list "$subject has a path, but none within the beams reached the end of a sentence." {*}[LossLines $result]]
    }
    set excess [expr {[dict get $reference score] - [dict get $hypothesis score]}]
    set lines [list [format "%s costs %.1f %s than what was recognised (acoustic %+.1f, language %+.1f)%s." $subject \
        [expr {abs($excess)}] [expr {$excess < 0 ? "less" : "more"}] \
        {*}[lmap kind {acoustic language} {tcl::mathop::+ {*}[lmap stretch $stretches {Excess $stretch $kind}]}] \
        [expr {$cause eq "modelError" ? ", so no beam would find it" : ""}]]]
    if {$cause eq "searchError"} {lappend lines {*}[LossLines $result]}
    list {*}$lines "" {*}[CostLines $stretches]
}

proc ::egret::CauseName {cause} {
    string map {unknownWord "unknown word" impossible "impossible sentence" Error " error"} $cause
}

egret::command explanation {What explain returned, as text for people.
    Example: puts [egret::explanation [dec explain hello.wav {hello world}]]} {
    {result value "from the explain method of a Decoder or Search"}
} {} {
    set causes [dict get $result causes]
    if {![llength $causes]} {return correct}
    set lines [list [join [lmap cause $causes {CauseName $cause}] ", "]]
    lappend lines {*}[AlignmentLines [AlignWords [dict get $result said] [dict get $result recognised]]]
    foreach cause $causes {lappend lines {*}[lmap line [CauseLines $result $cause] {string trimright "  $line"}]}
    join $lines \n
}
