# Alignments as the text that other programs read.

egret::command ctm {One utterance's words or phones as CTM lines: id, channel, start, duration, text and any confidence.
    Pauses between words are left out. The words of an unmatched stretch share its time equally.
    Example: puts [egret::ctm utt1 [path words]]} {
    {id      text  "the utterance"}
    {entries value "from the words or phones method of a Path, Label or Decoder"}
} {
    {-channel {integer 1 1024} "the second column" 1}
} {
    set lines ""
    foreach entry $entries {
        if {[dict exists $entry phone]} {
            set texts [list [dict get $entry phone]]
        } elseif {[dict get $entry kind] eq "pause"} {
            continue
        } else {
            set texts [split [dict get $entry word] " "]
        }
        set confidence [if {[dict exists $entry confidence]} {format " %.3f" [dict get $entry confidence]}]
        # In whole milliseconds, so that one line ends just where the next starts.
        set from [expr {int([dict get $entry start] * 1000 + 0.501)}]
        set end [expr {int([dict get $entry end] * 1000 + 0.501)}]
        set left [llength $texts]
        foreach text $texts {
            set length [expr {($end - $from) / $left}]
            append lines [format "%s %d %.3f %.3f %s" $id $channel [expr {$from / 1e3}] [expr {$length / 1e3}] $text] $confidence \n
            incr from $length
            incr left -1
        }
    }
    return $lines
}

# Words or phones in the times of a recording, in which their utterance runs from `start` to `end`. The last frame ends a
# little before the audio does.
proc ::egret::InRecording {entries start end} {
    if {$start > 0} {
        set entries [lmap entry $entries {
            dict replace $entry start [expr {round(1e6 * ([dict get $entry start] + $start)) / 1e6}] \
                end [expr {round(1e6 * ([dict get $entry end] + $start)) / 1e6}]
        }]
    }
    if {$end > 0} {lset entries end [dict replace [lindex $entries end] end $end]}
    return $entries
}

# A dict by tier of the {start end text} that are not empty. Without confidences there are only words and phones.
proc ::egret::Tiers {words phones} {
    set tiers {words {} phones {}}
    if {[set rated [dict exists [lindex $words 0] confidence]]} {lappend tiers "word confidence" {} "phone confidence" {} check {}}
    foreach key {word phone} entries [list $words $phones] {
        foreach entry $entries {
            set word [expr {$key eq "word" ? $entry : [lindex $words [dict get $entry wordX]]}]
            if {[dict get $word kind] eq "pause" || [dict get $entry $key] eq ""} continue
            set times [list [dict get $entry start] [dict get $entry end]]
            dict lappend tiers ${key}s [list {*}$times [dict get $entry $key]]
            if {$rated} {dict lappend tiers "$key confidence" [list {*}$times [format %.3f [dict get $entry confidence]]]}
        }
    }
    foreach doubt [doubts $words] {
        dict lappend tiers check [list [dict get $doubt start] [dict get $doubt end] [DescribeDoubt $doubt]]
    }
    return $tiers
}

proc ::egret::PraatText {text} {string cat \" [string map {\" \"\"} $text] \"}

# Empty intervals fill the gaps, so that the tier covers all the time.
proc ::egret::PraatTier {number name intervals end} {
    set now 0
    set count 0
    foreach interval [list {*}$intervals [list $end $end ""]] {
        lassign $interval from to label
        foreach time [list $from $to] text [list "" $label] {
            if {$time > $end - 2e-6} {set time $end}
            if {$time < $now + 2e-6} continue
            append body "        intervals \[[incr count]\]:\n            xmin = $now\n            xmax = $time\n" \
                "            text = [PraatText $text]\n"
            set now $time
        }
    }
    string cat "    item \[$number\]:\n        class = \"IntervalTier\"\n        name = [PraatText $name]\n" \
        "        xmin = 0\n        xmax = $end\n        intervals: size = $count\n" $body
}

# `tiers` is a list of names and intervals.
proc ::egret::PraatGrid {tiers end} {
    set text "File type = \"ooTextFile\"\nObject class = \"TextGrid\"\n\nxmin = 0\nxmax = $end\ntiers? <exists>\n"
    append text "size = [expr {[llength $tiers] / 2}]\nitem \[\]:\n"
    foreach {name intervals} $tiers {append text [PraatTier [incr number] $name $intervals $end]}
    return $text
}

egret::command textGrid {An alignment as a Praat TextGrid, with the tiers words and phones. Pauses are empty intervals. If it has
    confidences, the tiers "word confidence", "phone confidence" and check follow.
    Example: egret::output hello.TextGrid [egret::textGrid path]} {
    {alignment {object Path Label} "one utterance"}
} {
    {-seconds {real 0 1e9} "the length of the audio, which a Path does not know" 0}
} {
    if {[$alignment type] eq "Label" && $seconds == 0} {set seconds [$alignment configure -seconds]}
    set words [$alignment words]
    set end [expr {max($seconds, [dict get [lindex $words end] end])}]
    PraatGrid [Tiers [InRecording $words 0 $end] [InRecording [$alignment phones] 0 $end]] $end
}
