# Channel's speed, impulse response and noise, and training with them.
source [file dirname [info script]]/lib/tap.tcl
source [file dirname [info script]]/lib/sound.tcl
source [file dirname [info script]]/lib/tones.tcl

FeatureSet fs
proc put {samples} {fs set IN [lmap x $samples {list $x}] -kind samples -rate 8000}
proc send {id args} {
    set ::report [[egret::local Channel {*}$args] apply fs OUT IN -id $id]
    fs:OUT.data column 0
}
proc power {samples} {expr {[tcl::mathop::+ {*}[lmap x $samples {expr {double($x) * $x}}]] / [llength $samples]}}
proc minus {a b} {lmap x $a y $b {expr {$x - $y}}}
proc contents {folder} {lmap file [lsort [glob -directory $folder *]] {list [file tail $file] [readFile $file binary]}}

writeWav noises/hiss.wav [hiss 0.2]
writeWav noises/hum.wav [tone 100 0.1 8000] 8000
writeFile noises/README "not audio"
set speech [tone 500 1 8000 2000]
put [set in [concat [lrepeat 6000 0] $speech [lrepeat 6000 0]]]
foreach snr {-5 20} {
    set added [minus [send a -noise noises/hiss.wav -snr $snr] $in]
    near "noise is $snr dB below the speech, whatever the pauses" [expr {10 * log10([power $speech] / [power $added])}] $snr 0.4
}
near "a short noise goes round, at the speech's rate" [lrange $added 0 99] [lrange $added 1600 1699] 0.01
ok "another utterance gets another stretch" [expr {[send a -noise noises/hiss.wav -snr 5] ne [send b -noise noises/hiss.wav -snr 5]}]
writeWav gaps.wav [concat [lrepeat 30000 0] [hiss 0.01]] 8000
put $speech
near "silence in a noise is passed over" [power [minus [send a -noise gaps.wav -snr 20] $speech]] [expr {[power $speech] / 100}] 10
put [tone 500 0.1 8000 30000]
near "a loud result is turned down" [tcl::mathfunc::max {*}[lmap x [send a -noise noises/hiss.wav -snr 0] {expr {abs($x)}}]] 32767 0.01
put {0 0 0}
is "digital silence gets no noise" [list [send a -noise gaps.wav] [dict get $report snr]] {{0.0 0.0 0.0} {}}

put [tone 500 0.01 8000]
Channel ch -noise {noises/hiss.wav noises/hum.wav} -snr 3:9
for {set i 0} {$i < 200} {incr i} {lappend draws [ch apply fs OUT IN -id u$i]}
set snrs [lsort -real [lmap draw $draws {dict get $draw snr}]]
near "SNRs are even over the range" [lmap i {0 100 199} {lindex $snrs $i}] {3 6 9} 0.5
is "every file is used" [lsort -unique [lmap draw $draws {dict get $draw noise}]] {noises/hiss.wav noises/hum.wav}

put $speech
near "speed changes tempo and pitch" [lrange [send a -speed 1.25] 300 end-300] [lrange [tone 625 0.8 8000 2000] 300 end-300] 3
is "and the later stages keep the new length" [llength [send a -speed 0.8 -codec alaw]] 10000

writeWav echo.wav [concat 0 -2000 10000 [lrepeat 299 0] 5000] 8000
put [set in [hiss 0.2]]
set padded [concat [lrepeat 300 0] $in 0]
set expected [lmap x $in early [lrange $padded 301 end] late [lrange $padded 0 end-301] {expr {$x - 0.2 * $early + 0.5 * $late}}]
set gain [expr {sqrt([power $in] / [power $expected])}]
near "a response is convolved, with no delay or gain" [send a -response echo.wav] [lmap x $expected {expr {$gain * $x}}] 1

writeWav silent.wav {0 0 0}
fails "a falling range" {ch configure -snr 12:0} ARGUMENT {-snr must be a number or a rising range LOW:HIGH, not "12:0"}
fails "a range with a dash" {ch configure -snr 0-12} ARGUMENT {-snr must be a number or *}
fails "no speed" {ch configure -speed 0} ARGUMENT {-speed *0.5*}
fails "a missing noise" {ch configure -snr 1 -noise absent.wav} IO {cannot read absent.wav*}
fails "a silent one" {ch configure -response silent.wav} DATA {silent.wav is silent}
is "a failure changes nothing" [ch apply fs OUT IN -id u0] [dict replace [lindex $draws 0] seconds 0.4]

Corpus clean [tones::corpus train 20 1]
foreach threads {1 3} {threads $threads; ch corpus clean noisy$threads}
ok "the same bytes for any number of threads" [expr {[contents noisy1/wav] eq [contents noisy3/wav]}]
Corpus noisy noisy1
set drawn [ch file train/train-007.wav one.wav]
is "the draws are attributes" [noisy:train-007 attributes] \
    [list noise [file tail [dict get $drawn noise]] snr [format %.2f [dict get $drawn snr]]]

tones::dictionary words.dict
writeFile halting.tcl {
    egret::stage first 0 0.5 {egret::startMonophones $sys $labels}
    if {![file exists go]} {error "stopped"}
    egret::stage second 0.5 1 {egret::trainModels $sys $labels -iterationN 2}
}
proc train {corpus model args} {runEgret train $corpus words.dict $model -recipe halting.tcl {*}$args}
train train model -noise noises -snr 3:9
is "a failed run keeps its stage, and no audio" [glob -tails -directory model.partial *] stage-1
file copy model.partial other.partial
writeFile go ""
writeFile model.partial/scratch-audio/wav/left.wav "by a run that was killed"
like "the same command resumes" [train train model -noise noises -snr 3:9] "status 0 out {} err {resuming after stage 1*"
train noisy1 written
ok "and gives the bytes that the written corpus does" [expr {[contents model] eq [contents written]}]
writeWav noises/hum.wav [tone 200 0.1 8000] 8000
writeFile train/wav.scp "[readFile train/wav.scp]lost words.dict\n"
like "an unusable utterance is named" [train train fresh -noise noises/*.wav -speed 0.9:1.1] "status 0 *skipped lost: *"
writeFile train/wav.scp [string map {"lost words.dict\n" ""} [readFile train/wav.scp]]
like "another noise starts afresh" [train train other -noise noises -snr 3:9] "status 0 out {} err {starting afresh*"
like "-snr alone" [train train m -snr 5] "status 2 *-snr needs -noise*"
like "a pattern that matches nothing" [train train m -noise *.flac] {status 1 *-noise: there is no audio file at \*.flac*}
writeFile waiting.tcl {puts ready; flush stdout; while 1 {after 10}}
set pipe [open |[list $env(EGRET) train train words.dict stopped -noise noises -recipe waiting.tcl 2>stopped.err]]
gets $pipe
holds "the audio is there during training" {[file isdirectory stopped.partial/scratch-audio]}
exec sh -c "kill -INT [pid $pipe]"
catch {close $pipe} - options
is "Ctrl-C ends it" [lindex [dict get $options -errorcode] 2] 130
is "nothing is left behind" [glob -nocomplain *.partial m] {}
done
