# How egret decode and egret listen print what was recognised.

proc ::egret::MakeLatticeFolder {folder} {
    if {[catch {file mkdir $folder} message]} {fail IO "-lattices needs a folder: $message"}
    if {![file writable $folder]} {fail IO "cannot write lattices in $folder: permission denied"}
}

# The options that shape the output, and what they need before anything is decoded.
set ::egret::outputOptions {
    {-format      {choice trn ctm}  "ctm gives a line for each word, with its times and confidence" trn}
    {-nbest       {integer 1 10000} "print up to this many word sequences for each utterance, as \"words (id-rank)\""}
    {-lattices    file              "a folder in which to write each utterance's lattice, as ID.slf"}
    {-latticeBeam {real 1 50000}    "for those three: how far behind the best a path may end" 100}
}

proc ::egret::PrepareOutput {decoder format nbest lattices latticeBeam} {
    if {$nbest ne "" && $format eq "ctm"} {fail USAGE "CTM holds one word sequence; leave out -nbest or -format ctm"}
    if {$format eq "ctm" || $nbest ne "" || $lattices ne ""} {$decoder configure -latticeBeam $latticeBeam}
    $decoder configure -keepLattices [expr {$nbest ne "" || $lattices ne ""}]
    if {$lattices ne ""} {MakeLatticeFolder $lattices}
}

# `key` is a list of what the decoder's methods need to find the result: its id, or nothing.
proc ::egret::WriteLattice {decoder key id folder} {
    [local Lattice $decoder {*}$key] write $folder/[fileName $id].slf -id $id
}

proc ::egret::Nbest {decoder key count} {
    [local Lattice $decoder {*}$key] nbest $count
}

proc ::egret::PrintNbest {id lists count} {
    foreach words [JoinNbest $lists $count] {puts [join [list {*}$words ($id-[incr rank])]]}
}

# Prints each utterance of a corpus, from the results of its parts, and says which were skipped.
proc ::egret::PrintResults {decoder corpus parts results format nbest lattices} {
    set problems [$decoder problems]
    set decodedN 0
    dict for {id offsets} [PartsById $corpus $parts] {
        set usable [dict filter $offsets script {part -} {expr {![dict exists $problems $part]}}]
        if {[dict size $usable] || ![dict size $offsets]} {incr decodedN}
        if {$lattices ne ""} {
            dict for {part -} $usable {WriteLattice $decoder [list $part] $part $lattices}
        }
        if {$format eq "ctm"} {
            dict for {part offset} $usable {puts -nonewline [wordCtm $id [Delayed [$decoder words $part] $offset]]}
        } elseif {$nbest ne ""} {
            PrintNbest $id [lmap {part -} $usable {Nbest $decoder [list $part] $nbest}] $nbest
        } else {
            set words {}
            dict for {part -} $usable {lappend words {*}[dict get $results $part]}
            puts [join [list {*}$words ($id)]]
        }
    }
    NoteSkipped $problems
    set rejectedN [expr {[dict size $results] ? [dict get [$decoder report] rejectedN] : 0}]
    if {$rejectedN} {note "rejected [Plural $rejectedN utterance] of [dict size $results]"}
    if {!$decodedN} {fail DATA "no utterance could be decoded"}
}
