# Decoding and aligning in several passes, each after adapting to what the one before found.

egret::command adaptSpeakers {Estimate each speaker's warp and FSA matrix along labels, for the adapted Gaussians if the
    system has them; those stay in use, unless no speaker had enough speech. Returns what the SignalAdapt last did.
    Example: egret::adaptSpeakers sys labels} {
    {system {object System} "whose features get the speakers' values"}
    {labels {object Labels} "of their speech"}
} {
    {-vtln       boolean          "first estimate warps, if the description applies them" 1}
    {-iterationN {integer 1 1000} "how many times to refine the matrices" 2}
    {-fsa        words            "options for the SignalAdapt" {}}
    {-enrolled   {object Labels}  "of more speech of the same speakers, which counts too"}
} {
    addFSA $system
    UseAdapted $system
    if {$vtln && [WarpsSpeakers $system.features]} {
        # A matrix would hold its speaker to the warp that it was estimated under.
        foreach speaker [$labels.corpus speakers] {$system.features clearSpeakers $speaker -only fsa}
        set warps [local VTLN $system]
        foreach speech [list {*}$enrolled $labels] {$warps accu $speech}
        $warps update
    }
    set adapter [local SignalAdapt $system {*}$fsa]
    for {set i 0} {$i < $iterationN} {incr i} {
        if {$enrolled eq ""} {set report [$adapter adapt $labels]; continue}
        $adapter clear
        foreach speech [list $enrolled $labels] {$adapter accu $speech}
        set report [$adapter compute]
    }
    if {![CountAdapted $system $labels.corpus]} {$system useGaussians independent}
    return $report
}

# How many speakers of a corpus have a matrix of their own.
proc ::egret::CountAdapted {system corpus} {
    set known [$system.features speakers]
    tcl::mathop::+ {*}[lmap speaker [$corpus speakers] {expr {[dict exists $known $speaker] && [dict get $known $speaker fsa]}}]
}

# The adapted Gaussians need matrices, so a first pass can use them only if every speaker has one already.
proc ::egret::ChooseFirstGaussians {system corpus} {
    if {[CountAdapted $system $corpus] == [llength [$corpus speakers]]} {UseAdapted $system} else {$system useGaussians independent}
}

# Runs a script with some of the decoder's settings multiplied, each by its factor in a dict.
proc ::egret::WithScaled {decoder factors script} {
    set usual [$decoder configure]
    protect {
        dict for {setting factor} $factors {
            set value [expr {$factor * [dict get $usual $setting]}]
            # A value that would leave its range stays.
            catch {$decoder configure $setting [expr {$setting eq "-maxActive" ? round($value) : $value}]}
        }
        uplevel 1 $script
    } {
        $decoder configure {*}[dict filter $usual key -latticeBeam {*}[dict keys $factors]]
    }
}

# A lower LM weight lets the beams shrink with few search errors, and a grammar's costs vary less than an n-gram's. The
# lattices give confidences.
proc ::egret::DecodeRoughly {decoder corpus} {
    set beams [expr {[dict get [$decoder prepare] grammar] ? {-beam 0.35 -wordBeam 0.4} : {-beam 0.6 -wordBeam 0.65}}]
    WithScaled $decoder [list -lmWeight 0.7 -wordPenalty 0.7 -maxActive 0.25 {*}$beams] {
        $decoder configure -latticeBeam 40
        $decoder decode $corpus
    }
}

# Decodes one speaker again, under MLLR along their speech in `enrolled`, if that is a corpus, and their last results.
proc ::egret::RedecodeSpeaker {decoder corpus speaker mllr enrolled usesResults update} {
    set part [local Corpus -from $corpus -speakers [list $speaker]]
    $mllr clear
    if {$enrolled ne ""} {
        set labels [local Labels [local Corpus -from $enrolled -speakers [list $speaker]]]
        if {[dict get [$labels align $decoder.system] utteranceN]} {$mllr accu $labels}
    }
    if {$usesResults} {
        set labels [local Labels $part]
        $labels alignResult $decoder
        $mllr accu $labels
    }
    protect {
        $mllr update {*}$update
        $decoder redecode $part
    } {
        if {[$mllr configure -stepN]} {$mllr undo -all}
    }
}

egret::command decodeUnderMLLR {Decode a corpus again, with the means moved by MLLR for each speaker in turn. Returns what
    the decoder's decode does. Speakers with no speech to adapt to keep the means as they are.
    Example: dec decode test; egret::decodeUnderMLLR dec test -enrolled [Corpus four enrol/] -update {-depth 0 -variances 0}} {
    {decoder {object Decoder} "whose last result is of the corpus"}
    {corpus  {object Corpus}  "the speech"}
} {
    {-enrolled {object Corpus} "transcribed speech to adapt to, of speakers with the same names"}
    {-speakers words           "those who are adapted to what was last recognised of them" {}}
    {-update   words           "options for the MLAdapt's update" {-minCount 1500 -smoothing 200 -variances 0}}
    {-from     {real 0 1}      "the part of the progress bar that is over" 0}
} {
    set known [expr {$enrolled ne "" ? [$enrolled speakers] : {}}]
    set mllr [local MLAdapt $decoder.system]
    set results [dict create]
    foreach id [$corpus ids] {dict set results $id {}}
    set step [expr {(1.0 - $from) / max(1, [llength [$corpus speakers]])}]
    set rest {}
    foreach speaker [$corpus speakers] {
        if {$speaker ni $known && $speaker ni $speakers} {lappend rest $speaker; continue}
        progress "last pass" $from [set from [expr {min(1, $from + $step)}]]
        set speech [expr {$speaker in $known ? $enrolled : ""}]
        dict for {id words} [RedecodeSpeaker $decoder $corpus $speaker $mllr $speech [expr {$speaker in $speakers}] $update] {
            dict set results $id $words
        }
    }
    progress "last pass" $from 1
    expr {[llength $rest] ? [dict merge $results [$decoder redecode [local Corpus -from $corpus -speakers $rest]]] : $results}
}

egret::command decodeBatch {Decode a corpus in several passes. After each but the last, every speaker is adapted to what was
    recognised. Returns what the decoder's decode does, and the decoder holds the last pass's results. The speakers keep
    their warps and matrices, and the Gaussians that go with those stay in use.
    Example: egret::decodeBatch dec corpus} {
    {decoder {object Decoder} "set up as for one pass; the early ones are narrower"}
    {corpus  {object Corpus}  "the speech"}
} {
    {-passN {integer 1 100} "how many passes in all; 1 adapts only to enrolled speech; without it, the system's own"}
    {-scale {real 0.1 10}   "multiplies the last pass's weights and beams if it has adapted Gaussians, which are sharper" 1.2}
    {-vtln  boolean         "estimate warps, if the description applies them" 1}
    {-mllr  boolean         "in the last pass, also move the means for each speaker with enough speech" 1}
    {-fsa   words           "options for the SignalAdapt" {}}
    {-enrolled {object Labels} "of transcribed speech of the speakers, from egret::enrol, which counts in every estimate"}
} {
    set system $decoder.system
    if {$passN eq ""} {set passN [$system configure -passN]}
    set also [dict filter $given key -enrolled]
    set labels [local Labels $corpus]
    ChooseFirstGaussians $system $corpus
    for {set pass 1} {$pass < $passN} {incr pass} {
        progress "pass $pass" [expr {($pass - 1.0) / ($passN + 1)}] [expr {1.0 * $pass / ($passN + 1)}]
        DecodeRoughly $decoder $corpus
        $labels alignResult $decoder
        adaptSpeakers $system $labels -vtln [expr {$vtln && $pass == 1}] -fsa $fsa {*}$also
    }
    # The last pass goes over an earlier result.
    if {$passN == 1} {DecodeRoughly $decoder $corpus}
    set from [expr {($passN - 1.0) / ($passN + 1)}]
    progress "last pass" $from 1
    if {[$system configure -gaussians] ne "adapted"} {set scale 1}
    foreach setting {-lmWeight -wordPenalty -fillerPenalty -reject -beam -wordBeam -latticeBeam -maxActive} {lappend factors $setting $scale}
    # MLLR adds to FSA only with a good deal of speech.
    set ample [dict keys [dict filter [$labels speakers] script {- frameN} {expr {$frameN >= 3000}}]]
    set results [WithScaled $decoder $factors {
        if {$mllr && [$decoder configure -bbi] eq ""} {
            decodeUnderMLLR $decoder $corpus -speakers $ample -from $from {*}[if {$enrolled ne ""} {list -enrolled $enrolled.corpus}]
        } else {
            $decoder decode $corpus
        }
    }]
    progress
    return $results
}

egret::command alignAdapted {Align a corpus, adapt each speaker along the labels, and align again. Returns what align does.
    The speakers keep their warps and matrices, and the Gaussians that go with those stay in use.
    Example: egret::alignAdapted sys labels} {
    {system {object System} "trained"}
    {labels {object Labels} "get the alignments"}
} {
    {-vtln  boolean "estimate warps, if the description applies them" 1}
    {-fsa   words   "options for the SignalAdapt" {}}
    {-align words   "options for align" {}}
} {
    ChooseFirstGaussians $system $labels.corpus
    $labels align $system {*}$align
    adaptSpeakers $system $labels -vtln $vtln -fsa $fsa
    $labels align $system {*}$align
}
