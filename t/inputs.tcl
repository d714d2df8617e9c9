# What users bring, through the subcommands: each gives the result of the clean input, or costs only itself.
source [file dirname [info script]]/lib/tap.tcl
source [file dirname [info script]]/lib/sound.tcl
source [file dirname [info script]]/lib/tones.tcl
source [file dirname [info script]]/lib/corpora.tcl

tones::corpus train 45 1
tones::dictionary words.dict
runEgret train train words.dict model -recipe mono
set said {ab cad be dec e}
set times [tones::speak clip.wav $said]
FeatureSet fs
fs readADC ADC clip.wav
set samples [lmap sample [fs:ADC.data column 0] {expr {round($sample)}}]

proc output {args} {
    set run [runEgret {*}$args]
    if {[dict get $run status] != 0} {return $run}
    string trim [dict get $run out]
}

# The start, duration and word of each line of CTM, by id.
proc aligned {args} {
    set words {}
    foreach line [split [output align model {*}$args] \n] {
        lassign [split $line] id - start duration word
        dict lappend words $id [list $start $duration $word]
    }
    return $words
}
proc column {rows number} {lmap row $rows {lindex $row $number}}

# Audio.
file mkdir kinds
foreach {file coding} {a16.wav pcm16 a24.wav pcm24 float.wav float flac.flac pcm24 sphere.sph pcm16be} {
    fs writeADC ADC kinds/$file -coding $coding
}
writeWav kinds/piped0.wav $samples 8000 1 0
writeWav kinds/pipedhuge.wav $samples 8000 1 0xffffffff
writeWav kinds/stereo.wav [concat {*}[lmap sample $samples {list $sample 0}]] 8000 2
foreach rate {22050 48000} {
    fs resample OTHER ADC $rate
    fs writeADC OTHER kinds/r$rate.wav
}
foreach file [glob kinds/*] {writeFile [file rootname $file].txt $said}
runEgret features kinds -model model -out features
set same {a24 float flac sphere piped0 pipedhuge stereo}
is "every coding gives the same features" [lmap id $same {
    if {[readFile features/$id.npy binary] ne [readFile features/a16.npy binary]} continue
    set id
}] $same
is "and every rate the same words" [lsort -unique [lmap line [split [output decode model kinds] \n] {lrange $line 0 end-1}]] [list $said]
set words [aligned kinds]
near "words start where they were spoken" [column [dict get $words a16] 0] [column $times 1] 0.031
foreach rate {22050 48000} {near "at $rate Hz too" [column [dict get $words r$rate] 0] [column $times 1] 0.031}
writeWav right.wav [concat {*}[lmap sample $samples {list 0 $sample}]] 8000 2
is "-channel" [lmap channel {1 -1} {output decode model right.wav -channel $channel}] [lrepeat 2 "$said (right)"]
fs resample LOW ADC 7000
foreach id {a b} {fs writeADC LOW [file dirname [writeFile low/$id.txt $said]]/$id.wav}
foreach command {decode align} {
    set run [runEgret $command model low]
    is "$command says once that the upper band is missing" [list [dict get $run status] [regexp -all {upper band} $run]] {0 1}
}

# One bad utterance never ends a run.
file mkdir mixed
foreach {id words} [[Corpus train train] transcripts] {
    file copy train/$id.wav [file dirname [writeFile mixed/s/$id.lab $words]]
}
writeWav mixed/s/none.wav {} 8000
writeWav mixed/s/short.wav [lrange $samples 0 39] 8000
writeWav mixed/zero/zero.wav [lrepeat 8000 0] 8000
writeWav mixed/brief/brief.wav [lrange $samples 1000 5000] 8000
folder mixed s/junk.wav junk s/packed.sph [format %-1024s "NIST_1A\n   1024\nsample_coding -s26 pcm,embedded-shorten-v2.00\nend_head\n"] \
    s/none.txt ab s/short.txt ab s/junk.txt ab s/packed.txt ab zero/zero.txt "" brief/brief.txt ab
foreach command {
    {train mixed words.dict second -recipe mono} {decode model mixed} {decode model mixed -adapt incremental}
    {align model mixed} {adapt model mixed third} {features mixed -model model}
} {
    set run [runEgret {*}$command]
    set skipped [lmap {- id} [regexp -all -inline -line {^skipped (\S+):} [dict get $run err]] {set id}]
    is "egret $command" [list [dict get $run status] [lsort $skipped] [regexp {shorten.*sph2pipe} $run] \
        [regexp -nocase {\m(nan|inf)\M} $run]] {0 {junk none packed short} 1 0}
}
foreach model {second third} {is "the $model model works" [output decode $model clip.wav] "$said (clip)"}

# Text.
file mkdir typed
file copy clip.wav typed/08.wav
set typed [list \"Ab, CAD! (be) \u201cd\u00e9c\u201d e...]
writeFile typed/08.txt "\ufeff[join [lrange $typed 0 1] \u00a0] \u2014\r\n\r\n[join [lrange $typed 2 end]]\r\n" unicode
writeFile accents.dict [string map {dec de\u0301c} [readFile words.dict]]
is "case, punctuation and composition are ignored, and kept" [column [dict get [aligned typed -dict accents.dict] 08] 2] $typed
set odd [list {[exit]} {$x} \{ \\ {a"b}]
writeFile typed/08.txt [join $odd]
writeFile odd.dict [join [lmap word $odd plain $said {string cat $word \t [dict get $tones::words $plain]}] \n]
is "words are never Tcl" [column [dict get [aligned typed -dict odd.dict] 08] 2] $odd
writeFile odd.gram "#JSGF V1.0; grammar g; public <a> = [join [lmap word $odd {string cat \" [string map {\\ \\\\ \" \\\"} $word] \"}]];"
writeFile odd.trn [output decode model typed -dict odd.dict -grammar odd.gram]
is "nor in decoding" [readFile odd.trn] "[join $odd] (08)"
like "or scoring" [output score typed odd.trn] "*WER 0.00 %*"
writeFile typed/08.txt "ab\nd\u00e9c" iso8859-1
like "other bytes" [runEgret align model typed] "status 1 *typed/08.txt:2: *-encoding*"
is "do not stop decoding" [output decode model typed] "$said (08)"

# Layouts and subsets.
set middle [lindex $times 2 1]
set end [expr {[llength $samples] / 8000.0}]
file copy clip.wav [file dirname [writeFile grid/talk.TextGrid "\"ooTextFile\" \"TextGrid\" 0 $end <exists> 1
    \"IntervalTier\" \"ann\" 0 $end 2 0 $middle \"ab cad\" $middle $end \"be dec e\""]]/talk.wav
is "a TextGrid's utterances are decoded" [output decode model grid] "ab cad (talk-0001)\nbe dec e (talk-0002)"
is "but a loose file is whole" [output decode model grid/talk.wav] "$said (talk)"
writeFile list.csv "file;text;room\nclip.wav;$said;hall\nkinds/a16.wav;be;car\n"
writeFile list.trn [output decode model list.csv -where room=hall]
is "-where, in decoding" [readFile list.trn] "$said (clip)"
like "scoring" [output score list.csv list.trn -where room=hall] "*WER 0.00 %*"
is "aligning" [dict keys [aligned list.csv -where room=hall]] clip
like "features" [output features list.csv -where room=car -rate 8000] "* in 1 utterances; 0 skipped"
runEgret lm list.csv car.arpa -where room=car
is "and language models" [lrange [[NGramLM car car.arpa]:] 3 end] be
folder piped wav.scp "u cat clip.wav |\n"
like "a command needs leave" [runEgret decode model piped] "status 1 *-allowCommands*"
is "and then runs" [output decode model piped -allowCommands] "$said (u)"
done
