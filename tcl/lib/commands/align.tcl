# egret align MODEL CORPUS

# The TextGrid beside a recording is its transcript, or someone's annotation.
proc ::egret::CheckAlignmentFolder {folder recordings extension} {
    if {[catch {file mkdir $folder} message]} {fail IO "-out needs a folder: $message"}
    if {![file writable $folder]} {fail IO "cannot write in $folder: permission denied"}
    foreach recording $recordings {
        set target $folder[dict get $recording path].$extension
        if {$extension eq "TextGrid" && [file exists $target]
            && [file normalize $target] eq [file normalize [file rootname [dict get $recording audio]].TextGrid]} {
            fail USAGE "$target lies beside its recording, and would be replaced; name another folder with -out"
        }
    }
}

# A TextGrid that is in the way may have been corrected by hand. If it differs from `text`, this gives it a backup's name,
# and is true.
proc ::egret::KeepEarlier {target text} {
    if {![file isfile $target] || [FileChecksum $target] == [zlib crc32 [encoding convertto utf-8 $text]]} {return 0}
    while {[file exists [set backup $target.~[incr number]~]]} {}
    file rename -- $target $backup
    return 1
}

# What the list to check needs of an utterance: {seconds in doubt, confidence, id, recording, doubts}.
proc ::egret::CheckEntry {recording utterance} {
    set doubts [dict get $utterance doubts]
    list [tcl::mathop::+ {*}[lmap doubt $doubts {DoubtSeconds $doubt}]] [dict get $utterance confidence] \
        [dict get $utterance id] [dict get $recording name] $doubts
}

# A spreadsheet would take some text for a formula.
proc ::egret::CheckCell {text} {
    regsub {^[-=+@]} $text {'&} text
    if {[string first \" $text] < 0} {return $text}
    string cat \" [string map {\" \"\"} $text] \"
}

# `skipped` is a dict of reasons by id.
proc ::egret::CheckTable {entries skipped} {
    set text "utterance\tconfidence\trecording\tstart\tend\tproblem\twords\n"
    dict for {id reason} $skipped {
        append text [CheckCell $id] \t\t\t\t\t [CheckCell "skipped: [regsub -all {\s} $reason { }]"] \t\n
    }
    foreach entry $entries {
        lassign $entry - confidence id name doubts
        set head [format "%s\t%.3f\t%s" [CheckCell $id] $confidence [CheckCell $name]]
        if {![llength $doubts]} {append text $head \t\t\t\t\n}
        foreach doubt $doubts {
            append text $head [format "\t%.3f\t%.3f\t%s\t%s\n" [dict get $doubt start] [dict get $doubt end] \
                [dict get $doubt problem] [CheckCell [dict get $doubt words]]]
        }
    }
    return $text
}

proc ::egret::NoteWorthChecking {entries report} {
    set doubted [lmap entry $entries {if {[llength [lindex $entry 4]]} {set entry} else continue}]
    if {![llength $doubted]} return
    note "[llength $doubted] of [Plural [llength $entries] utterance] worth checking, the worst first\
        ([expr {$report eq "" ? "-report FILE lists all" : "all are in $report"}]):"
    set shown [lrange $doubted 0 4]
    foreach entry $shown {
        set bySize [lsort -real -decreasing -index 0 [lmap doubt [lindex $entry 4] {list [DoubtSeconds $doubt] $doubt}]]
        foreach pair [lrange $bySize 0 [expr {9 / [llength $shown] - 1}]] {
            set doubt [lindex $pair 1]
            note [format "  %s, %.2f to %.2f s, %s" [lindex $entry 2] [dict get $doubt start] [dict get $doubt end] [DescribeDoubt $doubt 8]]
        }
    }
}

egret::subcommand align {Find when each word and phone of the transcripts is spoken, and how well it fits. Recordings may be
    long, and transcripts imperfect. Times count from the start of the recording.
    Example: egret align model interviews -format textgrid -out grids} {
    {model  file "a model's folder, or the name of a shipped one, as en"}
    {corpus file "recordings with their transcripts"}
} [concat {
    {-format {choice ctm textgrid json npy ark}
        "CTM lines; Praat TextGrids; JSON; or a senone's number for each frame, as NumPy files or a Kaldi archive" ctm}
    {-out    file                "a folder for one file for each recording; without it, CTM and JSON go to standard output"}
    {-phones boolean             "CTM or frame labels of phones"}
    {-report file                "for a table of all the utterances and their bad stretches, the worst first"}
    {-dict   file                "pronunciations to use in place of the model's"}
    {-adapt  {choice none batch} "to each speaker: by cepstral means alone; or by VTLN and FSA, and align again" batch}
    {-trust  boolean             "allow steps written in Tcl in the model's feature description"}
} $::egret::corpusOptions $::egret::unknownOptions $::egret::scoreOptions] {
    if {$format eq "textgrid" && $out eq ""} {fail USAGE "TextGrids are files: name a folder for them with -out"}
    if {$format in {npy ark} && $out eq ""} {fail USAGE "frame labels are files: name a folder for them with -out"}
    set scores [OpenScores $given]
    if {$scores ne "" && $report ne ""} {fail USAGE "-report needs confidences, which -scores does not give"}
    set sys [local System -load $model -trust $trust]
    if {$dict ne ""} {$sys.dictionary read $dict -replace -encoding $encoding}
    set input $corpus
    set corpus [OpenCorpus [list $input] $given]
    set recordings [NameRecordings [Recordings $corpus] $input]
    set extension [string map {textgrid TextGrid} $format]
    if {$out ne ""} {CheckAlignmentFolder $out $recordings $extension}
    pronounceUnknown $sys $corpus -unknown $unknown

    set labels [local Labels $corpus]
    progress features 0 0.2
    PrepareFeatures $sys $corpus
    if {$scores ne ""} {$labels align $sys -scores $scores} else {alignRecordings $sys $labels -adapt [expr {$adapt ne "none"}]}
    if {$format in {npy ark}} {return [OutputFrameLabels $labels $sys $out $format $phones]}

    set entries {}
    set keptN 0
    set isArray [expr {$format eq "json" && $out eq ""}]
    foreach recording $recordings {
        set utterances [AlignedUtterances $labels $recording [expr {$phones || $format ne "ctm"}]]
        if {![llength $utterances]} continue
        set text [switch $format {
            ctm      {RecordingCtm $recording $utterances [expr {$phones ? "phones" : "words"}]}
            textgrid {RecordingTextGrid $recording $utterances}
            json     {RecordingJson $recording $utterances}
        }]
        if {$isArray} {puts [expr {[incr recordingN] > 1 ? "," : "\["}]}
        if {$out eq ""} {
            puts -nonewline $text
        } else {
            set target $out[dict get $recording path].$extension
            file mkdir [file dirname $target]
            if {$format eq "textgrid"} {incr keptN [KeepEarlier $target $text]}
            output $target $text
        }
        if {$scores eq ""} {foreach utterance $utterances {lappend entries [CheckEntry $recording $utterance]}}
    }
    if {$keptN} {note "kept [Plural $keptN {earlier TextGrid}] in $out, as NAME.TextGrid.~1~ or the next number"}
    NoteSkipped [$labels problems]
    NoteUnknownWords $labels
    if {![llength [$labels ids]]} {fail DATA "no utterance could be aligned"}
    if {$isArray} {puts \]}
    set entries [lsort -real -decreasing -index 0 [lsort -real -index 1 $entries]]
    if {$report ne ""} {output $report [CheckTable $entries [$labels problems]]}
    NoteWorthChecking $entries $report
}
