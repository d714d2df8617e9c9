# Audio files as users bring them.
source [file dirname [info script]]/lib/tap.tcl
source [file dirname [info script]]/lib/sound.tcl
FeatureSet fs

proc samplesOf {args} {
    fs readADC READ {*}$args
    fs:READ.data column 0
}

set clip [tone 440 0.1]
near "samples are in 16-bit scale" [samplesOf [writeWav clip.wav $clip]] $clip 0
fs readADC ADC clip.wav
is "they know their rate" [fs:ADC configure] \
    {-name ADC -kind samples -frameN 1600 -coeffN 1 -rate 16000.0 -shift 6.25e-5}
foreach {file coding} {a.wav pcm16 b.wav pcm24 c.wav float d.flac pcm16 e.flac pcm24 f.sph pcm16 g.sph pcm16be h.aiff
                       pcm16 i.au pcm16} {
    fs writeADC ADC $file -coding $coding
    near "$file as $coding gives the same samples" [samplesOf $file] $clip 0
}
is "a WAV file is written as others write it" [readFile a.wav iso8859-1] [readFile clip.wav iso8859-1]
is "the extension picks the kind of file" [string range [readFile d.flac iso8859-1] 0 3] fLaC
fs writeADC ADC phone.wav -coding mulaw
near "mu-law is within its step" [samplesOf phone.wav] $clip 128
fs writeADC ADC gsm.wav -coding gsm
near "a file that cannot seek still has -from" [samplesOf gsm.wav -from 1100 -to 1200] \
    [lrange [samplesOf gsm.wav] 1100 1199] 0
fs set LOUD {40000 -40000 1.6} -kind samples
is "clipping is counted" [fs writeADC LOUD loud.wav] {clippedN 2}
near "and does not wrap around" [samplesOf loud.wav] {32767 -32768 2} 0

near "-from and -to take times" [samplesOf clip.wav -from 10ms -to 0.02s] [lrange $clip 160 319] 0
near "-to may pass the end" [samplesOf clip.wav -from 1590 -to 9s] [lrange $clip 1590 end] 0
fails "-from may not" {fs readADC A clip.wav -from 1s} ARGUMENT "cannot start at 1s: clip.wav ends at 0.1s"
fails "nor follow -to" {fs readADC A clip.wav -from 20ms -to 10ms} ARGUMENT "*the end is before the start"

writeWav stereo.wav {1 10 2 20 3 30} 16000 2
near "of two channels, the first is the default" [samplesOf stereo.wav] {1 2 3} 0
near "-channel picks another" [samplesOf stereo.wav -channel 1] {10 20 30} 0
near "or the mean" [samplesOf stereo.wav -channel -1] {5.5 11 16.5} 0
fails "a missing channel" {fs readADC A stereo.wav -channel 2} ARGUMENT \
    "stereo.wav has no channel 2: it has 2, numbered from 0"
fs set TWO {{1 10} {2 20} {3 30}} -kind samples
fs writeADC TWO two.wav
is "columns are written as channels" [readFile two.wav iso8859-1] [readFile stereo.wav iso8859-1]

writeFile big.adc [binary format S* $clip] iso8859-1
near "a file with no header" [samplesOf big.adc -rawRate 8000 -rawCoding pcm16be] $clip 0
is "has the rate that it is given" [fs:READ configure -rate] 8000.0
fails "and is never guessed at" {fs readADC A big.adc} FORMAT "big.adc is not audio that can be read*-rawRate"
fs writeADC ADC out.raw
is "it can be written too" [readFile out.raw iso8859-1] [binary format s* $clip]

exec mkfifo pipe
foreach claimed {0 0x7fffffff 0xffffffff} {
    writeWav piped.wav $clip 16000 1 $claimed
    near "a header that claims $claimed bytes" [samplesOf piped.wav] $clip 0
    near "with -from" [samplesOf piped.wav -from 1500] [lrange $clip 1500 end] 0
    exec cp piped.wav pipe &
    near "and through a pipe" [samplesOf pipe] $clip 0
}

foreach rate {8000 22050 48000} {
    set got [samplesOf [writeWav other.wav [tone 440 0.5 $rate] $rate] -rate 16000]
    is "$rate Hz is resampled to the exact length" [llength $got] 8000
    near "with no delay" [lrange $got 7000 7500] [lrange [tone 440 0.5] 7000 7500] 2
    fs readADC OTHER other.wav
    fs resample STEP OTHER 16000
    near "as the step resample does it" [fs:STEP.data column 0] $got 0.01
}
fs readADC HIGH [writeWav high.wav [tone 6000 0.2]] -rate 8000
near "what the new rate cannot hold is removed" [lrange [fs:HIGH.data column 0] 500 599] [lrepeat 100 0] 1

writeFile short.sph [format %-1024s "NIST_1A\n   1024\nsample_count -i 100\nsample_n_bytes -i 2\nchannel_count -i 1
sample_byte_format -s2 01\nsample_rate -i 16000\nsample_coding -s26 pcm,embedded-shorten-v2.00\nend_head\n"]ajkg
fails "shorten is named, with the cure" {fs readADC ADC short.sph} FORMAT "short.sph*shorten*sph2pipe*"
fails "so is a phone's voice memo" {fs readADC ADC [writeFile memo.m4a "\0\0\0\x18ftypM4A \0\0\0\0"]} FORMAT "memo.m4a is MP4*ffmpeg"
fails "no samples" {fs readADC ADC [writeWav none.wav {}]} DATA "none.wav has no samples"
fails "no bytes" {fs readADC ADC [writeFile empty.wav ""]} FORMAT "empty.wav is empty"
fails "no file" {fs readADC ADC absent.wav} IO "cannot read absent.wav: No such file or directory"
fails "a folder" {fs readADC ADC .} IO "cannot read .: Is a directory"
writeFile nan.raw [binary format i* {0 0x7fc00000}] iso8859-1
fails "NaN" {fs readADC ADC nan.raw -rawRate 8000 -rawCoding float} FORMAT "nan.raw holds samples that are not finite*"
fs set NOISE [hiss 1] -kind samples
fs writeADC NOISE whole.flac
writeFile cut.flac [string range [readFile whole.flac iso8859-1] 0 15000] iso8859-1
fails "a FLAC file that is cut short" {fs readADC ADC cut.flac} FORMAT "cut.flac is damaged or cut short*"
near "failures change nothing" [fs:ADC.data column 0] $clip 0
fs adc2pow POWER ADC 10ms
fails "only samples are audio" {fs writeADC POWER p.wav} TYPE "POWER does not hold samples*"
fails "a coding that the file cannot hold" {fs writeADC ADC p.flac -coding mulaw} ARGUMENT "cannot write p.flac*"
done
