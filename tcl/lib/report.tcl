# What subcommands tell their users on standard error.

proc ::egret::Plural {count noun} {
    string cat $count " " $noun [expr {$count == 1 ? "" : "s"}]
}

proc ::egret::NoteSkipped {problems} {
    dict for {id problem} $problems {note "skipped $id: $problem"}
}

proc ::egret::NoteUnknownWords {labels} {
    set words [$labels unknownWords]
    if {![llength $words]} return
    set counts {}
    foreach word $words {dict incr counts $word}
    set commonest [dict keys [lrange [lsort -stride 2 -index 1 -integer -decreasing $counts] 0 15]]
    set more [expr {[dict size $counts] > [llength $commonest] ? " ..." : ""}]
    note "[llength $words] of [dict get [$labels summary] wordN] words ([dict size $counts] different) have no\
        pronunciation, and count as noise: [join $commonest]$more"
}

# Computes the features, which the corpus keeps, and passes on any warning about them.
proc ::egret::PrepareFeatures {system corpus} {
    set summary [$system.features prepare $corpus]
    foreach warning [dict get $summary warnings] {note $warning}
    return $summary
}
