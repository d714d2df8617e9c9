# Supervised adaptation to the speakers who are about to be decoded.

egret::command enrol {Find speakers' warps and matrices from some transcribed speech of theirs. Returns what align does.
    Example: egret::enrol sys [Labels four [Corpus sentences enrol/]]; egret::decodeBatch dec test -enrolled four} {
    {system {object System} "trained"}
    {labels {object Labels} "of that speech; they get its alignments"}
} {} {
    set report [alignAdapted $system $labels]
    if {[dict get $report utteranceN]} {adaptSpeakers $system $labels -vtln 0 -iterationN 1}
    return $report
}

# Enrols those speakers of `corpus` who speak in `input`. Returns their Labels, made in the caller's scope as local does.
proc ::egret::EnrolFrom {system input corpus given} {
    set whole [OpenCorpus [list $input] [dict remove $given -where]]
    if {[$whole configure -wordN] == 0} {fail DATA "-enrol: $input has no transcripts"}
    set known [$whole speakers]
    set others {}
    set speakers [lmap name [$corpus speakers] {if {$name ni $known} {lappend others $name; continue}; set name}]
    if {![llength $speakers]} {
        fail DATA "-enrol: none of the speakers of $input, such as \"[lindex $known 0]\", is in what is decoded;\
            -speaker NAME says who speaks in audio files"
    }
    if {[llength $others]} {note "not enrolled: [Plural [llength $others] speaker], such as \"[lindex $others 0]\""}
    set speech [local Corpus -from $whole -speakers $speakers]
    pronounceUnknown $system $speech {*}[dict filter $given key -unknown]
    set labels [uplevel 1 [list ::egret::local Labels $speech]]
    set report [enrol $system $labels]
    NoteSkipped [$labels problems]
    if {![dict get $report utteranceN]} {fail DATA "-enrol: no utterance of $input could be aligned"}
    return $labels
}
