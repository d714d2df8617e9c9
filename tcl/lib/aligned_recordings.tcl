# A corpus's alignments, recording by recording: the names of their files, and what goes in them.

# A list of dicts: name, audio, ids, and whether those are segments. Segments of one file are one recording; any other
# utterance is its own.
proc ::egret::Recordings {corpus} {
    set names [if {"recording" in [$corpus attributes]} {$corpus attribute recording}]
    set recordings {}
    foreach id [$corpus ids] {
        set utterance [$corpus item $id]
        set audio [$utterance configure -audio]
        set isSegment [expr {[$utterance configure -start] > 0 || [$utterance configure -end] >= 0}]
        set name [if {!$isSegment} {set id} elseif {[dict exists $names $id]} {dict get $names $id} else {
            regsub -all {\s} [file rootname [lindex [split $audio /] end]] _
        }]
        set key [list $name $audio]
        if {![dict exists $recordings $key]} {dict set recordings $key [dict create name $name audio $audio segments $isSegment]}
        dict update recordings $key recording {dict lappend recording ids $id}
    }
    dict values $recordings
}

# An absolute path without . and .., which would lead a mirror of it out of its folder. Links are not followed.
proc ::egret::PlainPath {path} {
    set parts {}
    foreach part [split $path /] {
        if {$part eq ".."} {set parts [lrange $parts 0 end-1]} elseif {$part ni {"" .}} {lappend parts $part}
    }
    return /[join $parts /]
}

# The deepest folder that holds all the files, as a list of its parts; but not below `top`, if that holds them.
proc ::egret::CommonFolder {paths top} {
    set common [lrange [split [lindex $paths 0] /] 0 end-1]
    foreach path $paths {
        set parts [lrange [split $path /] 0 end-1]
        while {[lrange $parts 0 [llength $common]-1] ne $common} {set common [lrange $common 0 end-1]}
    }
    for {set depth [llength $common]} {$depth > 0} {incr depth -1} {
        if {[file normalize [join [lrange $common 0 $depth-1] /]/.] eq $top} {return [lrange $common 0 $depth-1]}
    }
    return $common
}

# Gives each recording a `path` for its results, with no extension, and makes the names distinct. Paths mirror those of the
# audio, except that a Kaldi-style folder has names of its own.
proc ::egret::NameRecordings {recordings input} {
    set input [file normalize [regsub {^~} $input ./~]/.]
    set byName [expr {[file exists $input/wav.scp] || [file tail $input] eq "wav.scp"}]
    set audios [lmap recording $recordings {
        if {[dict get $recording audio] eq ""} continue
        PlainPath [dict get $recording audio]
    }]
    set depth [if {!$byName} {llength [CommonFolder $audios $input]}]
    set taken {}
    lmap recording $recordings {
        dict with recording {}
        set path [expr {$byName ? "/[fileName $name]" : [file rootname /[join [lrange [split [PlainPath $audio] /] $depth end] /]]}]
        foreach key {name path} {
            set wanted [set $key]
            for {set copy 2} {[dict exists $taken $key [set $key]]} {incr copy} {set $key $wanted-$copy}
            dict set taken $key [set $key] 1
        }
        dict replace $recording name $name path $path
    }
}

# A dict for each of a recording's utterances that has labels, in order of time and in the recording's times.
proc ::egret::AlignedUtterances {labels recording withPhones} {
    set utterances {}
    foreach id [dict get $recording ids] {
        set label [$labels item $id]
        if {![$label configure -frameN]} continue
        set spoken [[$labels.corpus item $id] configure]
        set start [dict get $spoken -start]
        set end [expr {$start + [$label configure -seconds]}]
        if {$start > 0} {set end [expr {round(1e6 * $end) / 1e6}]}
        set words [InRecording [$label words] $start $end]
        lappend utterances [dict create start $start end $end id $id speaker [dict get $spoken -speaker] \
            channel [expr {max([dict get $spoken -channel], 0) + 1}] \
            words $words doubts [doubts $words] phones [if {$withPhones} {InRecording [$label phones] $start $end}] \
            {*}[if {[dict exists [lindex $words 0] confidence]} {list confidence [$label configure -confidence]}]]
    }
    lsort -real -index 1 $utterances
}

proc ::egret::RecordingSeconds {recording utterances} {
    if {[dict get $recording segments]} {audioSeconds [dict get $recording audio]} else {dict get [lindex $utterances 0] end}
}

proc ::egret::RecordingCtm {recording utterances key} {
    join [lmap utterance $utterances {
        ctm [dict get $recording name] [dict get $utterance $key] -channel [dict get $utterance channel]
    }] ""
}

# Each speaker has a set of tiers, and more than one if their utterances overlap.
proc ::egret::RecordingTextGrid {recording utterances} {
    set sets {}
    set ends {}
    foreach utterance $utterances {
        set tiers [Tiers [dict get $utterance words] [dict get $utterance phones]]
        set phones [dict get $tiers phones]
        set owner [set speaker [dict get $utterance speaker]]
        # An utterance that is its own speaker has no name for one.
        if {$speaker eq [dict get $utterance id]} {set owner [set speaker ""]}
        for {set copy 2} {[llength $phones] && [dict exists $ends $owner] && [dict get $ends $owner] > [lindex $phones 0 0] + 1e-6} {incr copy} {
            set owner [string trim "$speaker $copy"]
        }
        if {[llength $phones]} {dict set ends $owner [lindex $phones end 1]}
        dict update sets $owner own {dict for {name intervals} $tiers {dict lappend own $name {*}$intervals}}
        unset own
    }
    dict for {owner tiers} $sets {
        set prefix [expr {[dict size $sets] > 1 && $owner ne "" ? "$owner - " : ""}]
        dict for {name intervals} $tiers {lappend all $prefix$name $intervals}
    }
    PraatGrid $all [RecordingSeconds $recording $utterances]
}

proc ::egret::JsonText {text} {
    set text [string map {\\ \\\\ \" \\\"} $text]
    while {[regexp {[\x00-\x1f]} $text control]} {set text [string map [list $control [format {\u%04x} [scan $control %c]]] $text]}
    return \"$text\"
}

proc ::egret::JsonSpan {entry} {
    string cat [format {"start": %s, "end": %s} [dict get $entry start] [dict get $entry end]] \
        [if {[dict exists $entry confidence]} {format {, "confidence": %.3f} [dict get $entry confidence]}]
}

proc ::egret::JsonArray {items indent} {
    if {![llength $items]} {return {[]}}
    return "\[\n$indent  [join $items ",\n$indent  "]\n$indent\]"
}

proc ::egret::UtteranceJson {utterance} {
    foreach phone [dict get $utterance phones] {
        lappend phones([dict get $phone wordX]) "{\"phone\": [JsonText [dict get $phone phone]], [JsonSpan $phone]}"
    }
    set number -1
    set words [lmap word [dict get $utterance words] {
        incr number
        if {[dict get $word kind] eq "pause" || [dict get $word word] eq ""} continue
        format {{"word": %s, "kind": "%s", %s, "phones": %s}} [JsonText [dict get $word word]] [dict get $word kind] \
            [JsonSpan $word] [JsonArray $phones($number) "    "]
    }]
    set doubts [lmap doubt [dict get $utterance doubts] {
        format {{"problem": "%s", "words": %s, %s}} [dict get $doubt problem] [JsonText [dict get $doubt words]] [JsonSpan $doubt]
    }]
    format {{"id": %s, "speaker": %s, "channel": %d, %s, "words": %s, "check": %s}} [JsonText [dict get $utterance id]] \
        [JsonText [dict get $utterance speaker]] [dict get $utterance channel] [JsonSpan $utterance] \
        [JsonArray $words "  "] [JsonArray $doubts "  "]
}

proc ::egret::RecordingJson {recording utterances} {
    format "{\"recording\": %s, \"audio\": %s, \"duration\": %s, \"utterances\": %s}\n" [JsonText [dict get $recording name]] \
        [JsonText [dict get $recording audio]] [RecordingSeconds $recording $utterances] \
        [JsonArray [lmap utterance $utterances {UtteranceJson $utterance}] ""]
}
