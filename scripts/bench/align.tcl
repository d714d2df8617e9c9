# egret scripts/bench/align.tcl ?-model MODEL? ?SET? ?PART...?: forced alignment of libri/SET (dev by default), by default
# with the models that libri.tcl leaves in the cache. The parts are speed, long, words, sentences, gaps and flite, all by
# default. It needs sox and flite; lib.tcl names the rest.
source [file dirname [info script]]/lib.tcl

set model [bench::cache libri-default]
if {[lindex $argv 0] eq "-model"} {set argv [lassign $argv - model]}
set parts [lassign $argv set]
if {$set eq ""} {set set dev}
if {![llength $parts]} {set parts {speed long words sentences gaps flite}}
set folder [bench::data libri/$set]
lassign [lmap name [list kaldi-libri align-$set] {bench::cache $name}] kaldi work
file mkdir $work
Corpus corpus $folder
set transcripts [corpus transcripts]

proc pick {items} {lindex $items [expr {int(rand() * [llength $items])}]}
proc percent {part whole} {format %.2f [expr {100.0 * $part / $whole}]}

# A dict by id of {text start end confidence}.
proc parseCtm {text} {
    foreach line [split [string trim $text] \n] {
        lassign [split $line] id - start length word confidence
        dict lappend byId $id [list $word $start [expr {$start + $length}] $confidence]
    }
    return $byId
}

proc audioOf {id} {[corpus item $id] configure -audio}

# Joins the utterances, with further files before some, unless that has been done. Returns the utterance-by-utterance
# result in the times of the whole, as a dict by id.
proc joinAudio {path {before {}}} {
    if {![info exists ::single]} {set ::single [parseCtm [dict get [bench::egret align $::model $::folder] out]]}
    set now 0
    foreach id [corpus ids] {
        if {[dict exists $before $id]} {
            lappend files [dict get $before $id]
            set now [expr {$now + [egret::audioSeconds [lindex $files end]]}]
        }
        dict set expected $id [lmap word [dict get $::single $id] {
            lassign $word text start end
            list $text [expr {$now + $start}] [expr {$now + $end}]
        }]
        lappend files [audioOf $id]
        set now [expr {$now + [egret::audioSeconds [lindex $files end]]}]
    }
    if {![file exists $path]} {exec sox {*}$files $path}
    return $expected
}

# Aligns one file with `words`: {text start end} each, or only the text if it is not spoken. Prints a row, and returns the
# run with its words and the percentage of boundaries within 50 ms.
proc alignLong {name audio words} {
    file mkdir $::work/long
    egret::output $::work/long/wav.scp "all $audio\n"
    egret::output $::work/long/text "all [join [lmap word $words {lindex $word 0}]]\n"
    set run [bench::egret align $::model $::work/long -report $::work/to-check.tsv]
    set found [dict get [parseCtm [dict get $run out]] all]
    if {[lmap word $found {lindex $word 0}] ne [lmap word $words {lindex $word 0}]} {error "$name: the words are not the transcript's"}
    lassign {0 0} nearN boundaryN
    foreach word $words got $found {
        foreach want [lrange $word 1 2] time [lrange $got 1 2] {
            if {$want eq ""} break
            incr boundaryN
            incr nearN [expr {abs($time - $want) <= 0.0505}]
        }
    }
    bench::row $name [percent $nearN $boundaryN] {*}[lmap key {cpu wall mb} {format %.1f [dict get $run $key]}]
    dict replace $run words $found near [percent $nearN $boundaryN]
}

# The percentage of `spans`, each {start end}, of which the last run's report marks at least half.
proc marked {spans} {
    set rows [lmap line [lrange [split [string trim [bench::slurp $::work/to-check.tsv]] \n] 1 end] {lrange [split $line \t] 3 4}]
    percent [llength [lmap span $spans {
        lassign $span from to
        set covered 0
        foreach row $rows {set covered [expr {$covered + max(0, min($to, [lindex $row 1]) - max($from, [lindex $row 0]))}]}
        if {$covered < ($to - $from) / 2} continue
    }]] [llength $spans]
}

proc speed {} {
    bench::heading "libri/$::set, utterance by utterance" "CPU s" "wall s" MB
    set runs [dict create "Egret, unadapted" [bench::median {bench::egret align $::model $::folder -adapt none -unknown noise}] \
        "Egret, adapted" [bench::egret align $::model $::folder -unknown noise] \
        "Kaldi, unadapted" [bench::median {bench::kaldi align $::kaldi $::folder $::work/kaldi.ctm}]]
    file mkdir $::work/one
    set id [lindex [corpus ids] 0]
    egret::output $::work/one/wav.scp "$id [audioOf $id]\n"
    egret::output $::work/one/text "$id [join [dict get $::transcripts $id]]\n"
    set one [bench::median {bench::egret align $::model $::work/one -format textgrid -out $::work/one/grids}]
    dict for {name run} [dict replace $runs "Egret, one file of [format %.1f [egret::audioSeconds [audioOf $id]]] s" $one] {
        bench::row $name {*}[lmap key {cpu wall mb} digits {2 2 0} {format %.${digits}f [dict get $run $key]}]
    }
    set ratio [expr {[dict get $runs "Kaldi, unadapted" cpu] / [dict get $runs "Egret, unadapted" cpu]}]
    bench::target [format "%.1f times as fast as Kaldi (at least 3)" $ratio] {$ratio >= 3}
    bench::target "one short file in under 0.3 s" {[dict get $one wall] < 0.3}
}

proc longHeading {} {bench::heading "libri/$::set as one file" "% within 50 ms" "CPU s" "wall s" MB}

proc long {} {
    longHeading
    set run [alignLong "the true transcript" $::work/all.wav [concat {*}[dict values [joinAudio $::work/all.wav]]]]
    bench::target "98% of boundaries within 50 ms" {[dict get $run near] >= 98}
    bench::target "under 30 s and 1 GB" {[dict get $run wall] < 30 && [dict get $run mb] < 1000}
    puts "[percent [llength [lmap word [dict get $run words] {if {[lindex $word 3] >= 0.1} continue}]] [llength [dict get $run words]]]%\
        of words have a confidence under 0.1"
}

# A change is a list of the places in the new transcript that are within one word of it.
proc words {} {
    expr {srand(1)}
    set all [concat {*}[dict values [joinAudio $::work/all.wav]]]
    set words {}
    foreach word $all {
        set here [llength $words]
        if {[set chance [expr {rand()}]] >= 0.05} {
            lappend words $word
        } elseif {$chance < 0.025} {
            lappend changes [list [expr {$here - 1}] $here]
        } else {
            while {[set other [lindex [pick $all] 0]] eq [lindex $word 0]} {}
            lappend words [list $other]
            lappend changes [list [expr {$here - 1}] $here [expr {$here + 1}]]
        }
    }
    longHeading
    set run [alignLong "5% of words dropped or changed" $::work/all.wav $words]
    set order [lsort -indices -real -index 3 [dict get $run words]]
    foreach place [lrange $order 0 [expr {[llength $order] / 10 - 1}]] {set isLow($place) 1}
    set found [percent [llength [lmap places $changes {
        if {1 ni [lmap place $places {info exists isLow($place)}]} continue
    }]] [llength $changes]]
    set changed [lmap places $changes {if {[llength $places] == 2} continue; lindex [dict get $run words] [lindex $places 1] 3}]
    puts "[percent [llength [lmap confidence $changed {if {$confidence >= 0.1} continue}]] [llength $changed]]% of the changed\
        words have a confidence under 0.1"
    bench::target "95% of the others' boundaries within 50 ms" {[dict get $run near] >= 95}
    bench::target "$found% of [llength $changes] changes within one word of the least confident tenth (at least 70)" {$found >= 70}
}

proc sentences {} {
    expr {srand(2)}
    set strangers [dict values [[egret::local Corpus [bench::data libri/train]] transcripts]]
    set number 0
    dict for {id spoken} [joinAudio $::work/all.wav] {
        # Besides single sentences, twelve in a row are missed, and twelve are added.
        set chance [expr {rand()}]
        for {set count [expr {[incr number] == 200 ? 12 : $chance > 0.95}]} {$count > 0} {incr count -1} {
            foreach word [pick $strangers] {
                lappend added [llength $words]
                lappend words [list $word]
            }
        }
        if {$chance < 0.05 || $number >= 100 && $number < 112} {
            lappend missed [list [lindex $spoken 0 1] [lindex $spoken end 2]]
        } else {
            lappend words {*}$spoken
        }
    }
    longHeading
    set run [alignLong "[llength $missed] sentences missed, [llength $added] words added" $::work/all.wav $words]
    set lowN [llength [lmap place $added {if {[lindex [dict get $run words] $place 3] >= 0.1} continue}]]
    puts "marked: [marked $missed]% of the missed sentences, and [percent $lowN [llength $added]]% of the added words"
    bench::target "95% of the others' boundaries within 50 ms" {[dict get $run near] >= 95}
}

proc gaps {} {
    set sox [list sox -R -n -r 16000 -b 16]
    exec {*}$sox -D $::work/zeroes.wav trim 0 300
    exec {*}$sox $::work/hiss.wav synth 300 pinknoise vol 0.003
    exec {*}$sox $::work/bar.wav synth 0.5 pluck C3 pluck E4 pluck G4 remix - vol 0.5 : synth 0.25 pluck A2 pluck C4 remix - vol 0.5 \
        : synth 0.75 sawtooth F3 square A4 remix - vol 0.2 : synth 0.5 triangle G3 pluck D5 remix - vol 0.4
    exec sox $::work/bar.wav $::work/music.wav repeat 89
    foreach place {0 60 120 180 240} name {music zeroes music hiss bar} {dict set before [lindex [corpus ids] $place] $::work/$name.wav}
    longHeading
    set run [alignLong "with 10 min of silence and 6 of synthetic music" $::work/gaps.wav [concat {*}[dict values [joinAudio $::work/gaps.wav $before]]]]
    bench::target "95% of boundaries within 50 ms" {[dict get $run near] >= 95}
}

# For each phone of `truth` that a longest common subsequence pairs, its place in `found`.
proc pairPhones {truth found} {
    set rows [list [set above [lrepeat [expr {[llength $found] + 1}] 0]]]
    foreach wanted $truth {
        set row 0
        foreach got $found diagonal [lrange $above 0 end-1] up [lrange $above 1 end] {
            lappend row [expr {$got eq $wanted ? $diagonal + 1 : max($up, [lindex $row end])}]
        }
        lappend rows [set above $row]
    }
    set pairs {}
    for {set i [llength $truth]; set k [llength $found]} {$i && $k} {} {
        if {[lindex $truth $i-1] eq [lindex $found $k-1]} {
            dict set pairs [incr i -1] [incr k -1]
        } elseif {[lindex $rows $i-1 $k] >= [lindex $rows $i $k-1]} {incr i -1} else {incr k -1}
    }
    return $pairs
}

# By the number of a true boundary, the error of the one found, where the phones on both sides are the same.
proc boundaryErrors {truth found} {
    set pairs [pairPhones [lmap {phone -} $truth {set phone}] [lmap phone $found {regsub {_[BIES]$} [lindex $phone 0] ""}]]
    set errors {}
    dict for {i k} $pairs {
        if {[dict exists $pairs [expr {$i + 1}]] && [dict get $pairs [expr {$i + 1}]] == $k + 1} {
            dict set errors $i [expr {1000 * ([lindex $found $k 2] - [lindex $truth [expr {2 * $i + 1}]])}]
        }
    }
    return $errors
}

proc flite {} {
    set spoken $::work/flite
    file mkdir $spoken
    set ids [lrange [lmap id [corpus ids] {if {[incr count] % 5 || [llength [dict get $::transcripts $id]] > 25} continue; set id}] 0 39]
    set voices {awb kal16 rms slt}
    foreach voice $voices {
        foreach id $ids {
            set text [join [dict get $::transcripts $id]]
            set said [exec flite -voice $voice -psdur -t $text -o $spoken/$voice-$id.wav]
            dict set truths $voice-$id [split [string toupper [string map {pau: sil: axr: er: ax: ah:} [string trim $said]]] ": "]
            foreach name {wav.scp text utt2spk} value [list $spoken/$voice-$id.wav $text $voice] {append files($name) "$voice-$id $value\n"}
        }
    }
    foreach name [array names files] {egret::output $spoken/$name $files($name)}
    bench::kaldi align $::kaldi $spoken $::work/kaldi.ctm --phones
    set results [dict create Egret [dict get [bench::egret align $::model $spoken -phones] out] \
        "Egret, unadapted" [dict get [bench::egret align $::model $spoken -phones -adapt none] out] Kaldi [bench::slurp $::work/kaldi.ctm]]
    set results [dict map {name ctm} $results {parseCtm $ctm}]
    dict for {id truth} $truths {
        set errors [dict map {name result} $results {if {[dict exists $result $id]} {boundaryErrors $truth [dict get $result $id]}}]
        foreach boundary [dict keys [dict get $errors Egret]] {
            if {0 in [lmap own [dict values $errors] {dict exists $own $boundary}]} continue
            dict for {name own} $errors {dict lappend all $name [dict get $own $boundary]}
        }
    }
    dict set all "Kaldi, 7.5 ms later" [lmap error [dict get $all Kaldi] {expr {$error + 7.5}}]
    bench::heading "[llength [dict get $all Egret]] phone boundaries of [llength $voices] synthetic voices" "mean error, ms" "bias, ms" "% within 20 ms"
    dict for {name errors} $all {
        set count [llength $errors]
        set mean($name) [expr {[tcl::mathop::+ {*}[lmap error $errors {expr {abs($error)}}]] / $count}]
        bench::row $name [format %.2f $mean($name)] [format %.1f [expr {[tcl::mathop::+ {*}$errors] / $count}]] \
            [percent [llength [lmap error $errors {if {abs($error) > 20} continue}]] $count]
    }
    bench::target "a lower mean error than Kaldi's" {$mean(Egret) < $mean(Kaldi)}
}

foreach part $parts {
    if {$part ni {speed long words sentences gaps flite}} {egret::fail USAGE "there is no part $part"}
    $part
}
bench::finish
