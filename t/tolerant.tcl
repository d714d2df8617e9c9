# Tolerant alignment and long recordings, at the prompt.
source [file dirname [info script]]/lib/tap.tcl
source [file dirname [info script]]/lib/tones.tcl

tones::train 60

proc field {key entries} {lmap entry $entries {dict get $entry $key}}
proc ofKind {kind words} {lmap word $words {if {[dict get $word kind] ne $kind} continue; set word}}
proc times {words} {lmap word $words {list [dict get $word start] [dict get $word end]}}
proc trueTimes {truth} {lmap word $truth {lrange $word 1 2}}

# Aligns a file with some words, leaving the Labels `found`. Returns its words, without the pauses.
proc align {audio words args} {
    Labels found [egret::local Corpus -utterances [list [list id u audio $audio words $words]]]
    egret::alignRecordings sys found -adapt 0 {*}$args
    lmap word [found:u words] {if {[dict get $word kind] eq "pause"} continue; set word}
}

# Every word of the transcript, in order, whether it was found or not.
proc spelled {words} {concat {*}[field word $words]}

proc isContiguous {entries} {
    expr {[lindex [field from $entries] 0] == 0 && [lrange [field start $entries] 1 end] eq [lrange [field end $entries] 0 end-1]}
}

expr {srand(5)}
set said {cad ab dec be cad ab e dec ab cad}
set truth [tones::speak short.wav $said]
set words [align short.wav $said]
near "a true transcript is aligned" [times $words] [trueTimes $truth] 0.035
holds "with high confidences" {[tcl::mathop::+ {*}[field confidence $words]] > 7 && [egret::doubts $words] eq ""}
holds "for phones too" {[llength [field confidence [found:u phones]]] > 24}
set phone [lindex [found:u phones] 1]
near "a boundary lies between the centres of two windows" [dict get $phone start] [expr {0.01 * [dict get $phone from] + 0.0075}] 1e-9
sys.features eval short.wav
[HMM hmm sys] make $said
[Path path] viterbi hmm
is "as in a Path" [dict get [lindex [path phones] 1] start] [dict get $phone start]
[Decoder dec sys] decode short.wav
is "and for the decoder" [dict get [lindex [ofKind word [dec words]] 0] start] [dict get $phone start]

set words [align short.wav [lreplace $said 4 4 be]]
is "a wrong word has the lowest confidence" [lindex [lsort -indices -real [field confidence $words]] 0] 4
like "and is marked" [egret::doubts $words] "*words be *"
near "the others keep their times" [times [lreplace $words 3 5]] [trueTimes [lreplace $truth 3 5]] 0.035

set words [align short.wav [lreplace $said end end be]]
holds "a pause does not take a wrong word's speech" {[dict get [lindex $words end] start] < [lindex $truth end 1] + 0.05}

proc doubtsAround {pause} {
    egret::doubts [list {word a kind word start 0 end 1 confidence 0} [list word SIL kind pause start 1 end [expr {1 + $pause}]] \
        [list word b kind word start [expr {1 + $pause}] end [expr {2 + $pause}] confidence 0]]
}
is "only a long pause divides a doubt" [list [field words [doubtsAround 0.5]] [field words [doubtsAround 60]]] {{{a b}} {a b}}

set words [align short.wav [lreplace $said 2 4]]
near "words that the transcript misses do not move the others" [times [ofKind word $words]] [trueTimes [lreplace $truth 2 4]] 0.035
set doubts [egret::doubts $words]
is "they are marked" [field problem $doubts] {{not in the transcript}}
near "with their time" [times $doubts] [list [lindex $truth 2 1] [lindex $truth 4 2]] 0.2
holds "and their neighbours are less sure" {[dict get [lindex $words 1] confidence] <= 0.5}

set extra [lrepeat 25 be be]
set written [linsert $said 7 {*}$extra]
set words [align short.wav $written]
is "words that the audio lacks are kept" [spelled $words] $written
is "and counted" [dict get [found summary] wordN] [llength $written]
near "they do not move the others" [times [ofKind word $words]] [trueTimes $truth] 0.06
is "and are marked" [lmap key {problem words} {field $key [egret::doubts $words]}] [list {{not found in the audio}} [list $extra]]
is "every frame has a senone" [llength [found:u senones sys]] [found:u configure -frameN]
found save labels.bin
[Labels loaded found.corpus] load labels.bin
is "all of it is saved" [list [loaded:u words] [loaded:u phones] [loaded:u configure]] [list [found:u words] [found:u phones] [found:u configure]]
is "an empty transcript leaves all the speech unmatched" [lsort -unique [field kind [align short.wav {}]]] unmatched

set said [concat {*}[lmap - [lrepeat 90 -] {concat [tones::sentence] ab dec}]]
set said [lmap word $said before [linsert [lrange $said 0 end-1] 0 cad] {
    if {[lindex [dict get $tones::words $word] 0] eq [lindex [dict get $tones::words $before] end]} continue
    set word
}]
set truth [tones::speak long.wav $said]
proc share {words truth} {
    tcl::mathop::/ [llength [lmap got [concat {*}[times $words]] want [concat {*}[trueTimes $truth]] {
        if {abs($got - $want) > 0.04} continue
    }]] [expr {2.0 * [llength $truth]}]
}
set words [align long.wav $said]
is "a long recording keeps its words" [spelled $words] $said
holds "and their times, to its end" {[share $words $truth] > 0.97}
holds "its pieces leave no seams" {[isContiguous [found:u phones]] && ![string match "*pause pause*" [field kind [found:u words]]]}
sys.features eval long.wav
is "and have all its frames" [found:u configure -frameN] [sys.features:CMS configure -frameN]

set words [align long.wav [lreplace $said 200 279]]
holds "half a minute can be missing from the transcript" {[share [ofKind word $words] [lreplace $truth 200 279]] > 0.95}
set written [linsert $said 300 {*}[lrepeat 3000 be]]
set words [align long.wav $written]
is "or it can have far more words than the audio" [spelled $words] $written
holds "while its start and end are in place" {[share [lrange $words 0 249] [lrange $truth 0 249]] > 0.95
    && [share [lrange $words end-99 end] [lrange $truth end-99 end]] > 0.95}
is "a long recording with no known word" [spelled [align long.wav {xyzzy plugh}]] {xyzzy plugh}
is "or with no word at all" [spelled [align long.wav {}]] {}

Corpus both -utterances [list [list id a audio long.wav words $said] {id b audio short.wav words {ab}} {id c audio none.wav words {ab}}]
Pieces pieces sys both
is "only long utterances are cut" [pieces.long ids] a
Labels whole both
fails "joining needs cuts" {pieces join whole whole} STATE "there are no pieces yet*"
dec decode both
fails "cuts need the chunks decoded" {pieces cut dec} STATE "*give it the part chunks first"
dec decode pieces.chunks
holds "there are many pieces" {[pieces cut dec] > 8}
is "which share out the words" [concat {*}[lrange [dict values [pieces.corpus transcripts]] 0 end-2]] $said
[Labels parts pieces.corpus] align sys
fails "their labels need confidences" {pieces join parts whole} STATE "*-tolerant 1"
fails "and must be theirs" {pieces join whole whole} ARGUMENT "the first labels must be*"
parts align sys -tolerant 1
pieces join parts whole
is "the others pass through" [list [whole ids] [dict keys [whole problems]]] {{a b} c}
done
