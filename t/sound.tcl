# play and record, with scripts in place of the programs that reach a sound card.
source [file dirname [info script]]/lib/tap.tcl
source [file dirname [info script]]/lib/sound.tcl
source [file dirname [info script]]/lib/pictures.tcl

# Makes a folder of programs, each of which logs its call in calls.log and then runs its script with the usual PATH.
proc mocks {args} {
    file delete -force mocks calls.log
    file mkdir mocks
    foreach {name script} $args {
        writeFile mocks/$name "#!/bin/sh\nPATH='$::env(PATH)'\necho $name \"\$@\" >>calls.log\n$script\n"
        file attributes mocks/$name -permissions +x
    }
    return mocks
}
proc samplesOf {file} {
    [set features [egret::local FeatureSet]] readADC ADC $file
    $features:ADC.data column 0
}
keepNotes
unset -nocomplain env(EGRET_PLAYER)

set samples [tone 440 0.1]
set name [writeWav {./|-odd $name.wav} $samples]
set keep {for last; do :; done; cp "$last" played.wav}
withPath [mocks aplay $keep play $keep] {
    play $name
    near "a file is played" [samplesOf played.wav] $samples
    like "by one player" [readFile calls.log] "aplay -q /*.wav\n"
    holds "from a copy that is then removed" {![file exists [lindex [readFile calls.log] end]]}
    [FeatureSet fs] readADC ADC $name
    play fs:ADC -from 10ms -to 20ms
    near "part of a feature" [samplesOf played.wav] [lrange $samples 160 319]
    Corpus corpus -utterances [list [list id u audio $name start 0.05 end 0.1]]
    play corpus:u
    near "an utterance" [samplesOf played.wav] [lrange $samples 800 end]
    fs spectrum FFT ADC 20ms
    fails "a spectrum" {play fs:FFT} TYPE "fs:FFT does not hold samples*"
    fails "a missing file" {play absent.wav} IO "*absent.wav*"
    set env(EGRET_PLAYER) "play -v 2"
    play $name
    like "the user's player" [readFile calls.log] "*\nplay -v 2 /*"
    unset env(EGRET_PLAYER)
}
withPath [mocks paplay {echo no server >&2; exit 1} play $keep] {
    play $name
    like "a player that fails gives way to the next" [readFile calls.log] "paplay *\nplay -q *"
}
withPath [mocks aplay {echo no card >&2; exit 1}] {fails "all fail" {play $name} IO "cannot play: aplay: no card"}
withPath [mocks] {
    fails "no player" {play $name} STATE "*install the package alsa-utils or sox*"
    fails "no recorder" {record new.wav 1s} STATE "*install the package alsa-utils or sox"
}

writeFile microphone [binary format s* $samples] iso8859-1
set endless {while cat microphone; do sleep 0.01; done}
withPath [mocks arecord $endless sox $endless] {
    near "a recording lasts as long as asked" [dict values [record new.wav 250ms]] [list 0.25 [expr {8000 / 32768.0}]]
    near "and holds what was said" [samplesOf new.wav] [concat $samples $samples [lrange $samples 0 799]]
    is "from arecord" [readFile calls.log] "arecord -q -t raw -f S16_LE -c 1 -r 16000\n"
    like "without a duration, Enter ends it" [exec $env(EGRET) -c {record enter.wav} << \n 2>@1] "*press Enter to stop\nseconds 0.*"
    fails "a bare 3 is not three seconds" {record new.wav 3} ARGUMENT "*a time takes a unit, as in 3s"
    fails "a missing folder is found first" {record absent/new.wav 1s} IO "cannot write absent/new.wav*"
}
withPath [mocks arecord {echo no card >&2; exit 1} sox $endless] {
    record slow.flac 0.1s -rate 8000
    like "sox stands in" [readFile calls.log] "arecord *\nsox -q -d * -r 8000 -\n"
    near "at its rate" [samplesOf slow.flac] [lrange $samples 0 799]
}
withPath [mocks arecord {echo no card >&2; exit 1}] {
    fails "a recorder that fails" {record new.wav 1s} IO "cannot record: arecord: no card"
    is "leaves the old file" [llength [samplesOf new.wav]] 4000
}
withPath [mocks arecord {cat microphone; echo unplugged >&2; exit 1}] {
    near "one that stops early loses nothing" [dict get [record new.wav 1s] seconds] 0.1
    is "and says so" [lindex $notes end] "arecord stopped early: unplugged"
}
withPath [mocks arecord {cat /dev/zero}] {record new.wav 0.1s}
like "silence is pointed out" [lindex $notes end] "the recording is silent*"
done
