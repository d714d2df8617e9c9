# egret check and egret::checkCorpus.
source [file dirname [info script]]/lib/tap.tcl
source [file dirname [info script]]/lib/sound.tcl
source [file dirname [info script]]/lib/corpora.tcl

set clip [tone 440 0.5]
foreach name {good bare blank crowded} {writeWav set/$name.wav $clip}
writeWav set/loud.wav [lmap sample $clip {expr {max(-32768, min(32767, 8 * $sample))}}]
writeWav set/peak.wav [lreplace $clip 0 0 32767]
writeWav set/low.wav [tone 440 0.5 8000] 8000
writeWav set/quiet.wav [lrepeat 16000 0] 16000 2
writeWav set/tiny.wav [tone 440 0.005]
writeWav set/over.wav $clip
folder set broken.wav text good.txt "Yes, Zed \u2014 zed." blank.txt "..." crowded.txt [lrepeat 5 yes] loud.txt no peak.txt "ZED \$x" \
    low.txt no quiet.txt no over.txt "0.0\t2.0\tno" lost.txt no
writeFile words.dict "yes Y EH1 S\nyes Y EH1 EH1 S\nno N OW\nzoo Z UW\nzap Z AE\n"
[Dictionary words] read words.dict
Corpus c set

set report [egret::checkCorpus c -dictionary words]
proc part {name} {dict get $::report $name}
is "sizes" [lmap name {utteranceN speakerN wordN seconds} {part $name}] {11 11 14 4.5}
like "unusable audio" [part unusable] {broken {*broken.wav is not audio*} tiny {*tiny.wav gives 5 ms, which is less than one frame}}
is "rates below the commonest" [part narrow] {low 8000}
is "channels" [part multichannel] {quiet 2}
is "one sample at full scale is not clipping" [dict keys [part clipped]] loud
near "the clipped part of a sine of twice full scale" [dict get [part clipped] loud] 0.66 0.02
is "silence" [part silent] quiet
is "a segment that ends late" [part overruns] {over-0001 1.5}
is "no transcript, and no words" [list [part untranscribed] [part empty]] {bare blank}
is "too many phones, by the shortest variants" [part crowded] {crowded 30.0}
is "unknown words by count, without case or punctuation" [part unknownWords] {zed {3 good} {$x} {1 peak}}
threads 1
is "one thread finds the same" [egret::checkCorpus c -dictionary words] $report
is "with no dictionary, no word is unknown" [dict get [egret::checkCorpus c] unknownWords] {}

egret::readDictionary [System sys] [writeFile small.dict "yes Y EH S\nno N OW\nzed S EH\nooh UW\n"]
sys.features setDesc [egret::mfccDescription -rate 8000]
set report [egret::checkCorpus c -system sys -dictionary words]
is "phones that a system lacks; stress marks do not count" [part unknownPhones] {Z {2 zoo} AE {1 zap}}
is "its rate is the standard" [part narrow] {}
is "and its words are the default" [dict keys [dict get [egret::checkCorpus c -system sys] unknownWords]] {{$x}}

set run [runEgret check set words.dict]
is "faults are no failure" [list [dict get $run status] [dict get $run err]] {0 {}}
like "the report" [dict get $run out] [join {
    "11 utterances, 11 speakers, 14 words, 4.5 s\nlengths: from 0.5 s to 0.5 s\nsample rates: 8000 Hz (1), 16000 Hz (8)\n"
    "unusable, and so skipped (2):\n  broken: " "missing (1):\n  low: 8000 Hz\n" "clipped (1):\n  loud: 6?.? % of the samples\n"
    "silent (1):\n  quiet\n" "over-0001: by 1.50 s\n" "no transcript (1):\n  bare\n" "crowded: 30 phones a second, in 0.50 s\n"
    "unknown words, 28.6 % of the text (2):\n      3  zed  (first in good)\n      1  $x  (first in peak)\n"
    "warnings (1):\n  set/lost.txt has no audio file of the same name\n"} *]
is "unless -strict" [dict get [runEgret check set -strict] status] 1
like "a clean file" [runEgret check set/peak.wav -strict] "status 0 out *no faults found\n\nwords were not checked*"
like "nothing usable" [runEgret check set -where id=tiny] "status 1 * err {egret: the corpus has no usable utterance\n}"
writeFile set/good.txt {a b c d e f g h i j k l}
like "long lists are cut" [dict get [runEgret check set/good.wav words.dict] out] "*  j  (first in good)\n  ... and 2 more*"
like "but for -all" [dict get [runEgret check set/good.wav words.dict -all] out] "*  l  (first in good)\n"
writeFile set/good.txt {ciao 42}
like "letters stand for a dictionary" [dict get [runEgret check set/good.wav letters] out] "*of the text (1):\n      1  42  *"
done
