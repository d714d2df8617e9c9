# Corpus and Utterance.
source [file dirname [info script]]/lib/tap.tcl
source [file dirname [info script]]/lib/corpora.tcl

proc everything {corpus} {
    lmap id [$corpus ids] {list [$corpus item $id configure] [$corpus item $id attributes]}
}

set here [pwd]
foreach file {here.wav {plain/two words.wav} plain/here.wav} {writeFile $file ""}
set files {
    wav.scp    "b-1 /audio/b 1.wav\n08 here.wav\na-1 two words.wav\n"
    text       "a-1 \[exit\] \{x \$y \"caf\u00e9\nb-1\n08 Hello world\n"
    utt2spk    "a-1 ann\nb-1 bob\n08 bob\n"
    spk2gender "ann f\nbob m\n"
    utt2room   "08 the hall\n"
}
Corpus c [folder plain {*}$files]
is "utterances are sorted by id" [c:] {08 a-1 b-1}
is "counts" [c configure] {-utteranceN 3 -speakerN 2 -wordN 6 -problemN 0}
is "an utterance" [c:08 configure] [list -id 08 -audio $here/here.wav -channel 0 -start 0.0 -end -1.0 -speaker bob \
    -words {Hello world} -transcribed 1 -problem {}]
is "the corpus folder is searched second" [c:a-1 configure -audio] "$here/plain/two words.wav"
is "words stay text" [dict get [c transcripts] a-1] [list {[exit]} \{x {$y} \"caf\u00e9]
is "an empty transcript is one" [c:b-1 configure -transcribed] 1
is "speakers" [list [c speakers] [c ids bob]] {{bob ann} {08 b-1}}
is "attributes" [list [c attributes] [c attribute gender] [c:08 attributes]] \
    {{speaker gender room} {08 m a-1 f b-1 m} {gender m room {the hall}}}
is "nothing to warn of" [c warnings] {}

set expected [everything c]
foreach {file contents} $files {
    set lines [lreverse [split [string trim $contents] \n]]
    writeFile plain/$file \ufeff[join [lmap line [concat $lines $lines] {regsub " |$" $line "\t\u00a0"}] " \r\n\r\n"] unicode
}
writeFile plain/utt2spk.old "08 nobody\n"
is "UTF-16, CRLF, odd spaces, repeats and line order change nothing" [everything [Corpus saved plain]] $expected

is "write counts the utterances" [c write copy] 3
is "a written corpus reads back" [everything [Corpus copy copy]] $expected
is "spk2utt is sorted" [readFile copy/spk2utt] "ann a-1\nbob 08 b-1\n"
file delete copy/utt2spk
is "spk2utt can stand for utt2spk" [everything [Corpus turned copy]] $expected
fails "write replaces no corpus" {c write copy} IO "copy already holds a corpus's *; write to a new folder"

Corpus bad [folder bad \
    wav.scp "good /a.wav\npiped touch ran |\ntwice /a.wav\ntwice /b.wav\nbare\nlost lost.wav\nvague /a.wav\n" \
    text "good yes\nsilent no\npiped yes\ntwice yes\nbare yes\nlost yes\n" \
    utt2spk "good s\npiped s\ntwice s\nbare s\nlost s\nvague s t\nghost s\n" spk2age "t 30\n"]
is "each bad utterance has its reason" [bad problems] [list \
    bare {bad/wav.scp:5: no audio file follows "bare"} \
    lost {bad/wav.scp:6: lost.wav is neither in the working folder nor in bad} \
    piped {bad/wav.scp:2: this is a command; if you trust the corpus, -allowCommands runs it} \
    silent {bad/text:2: "silent" has a transcript but is not in wav.scp} \
    twice {bad/wav.scp:3: line 4 gives "twice" again, differently; remove one of them} \
    vague {bad/utt2spk:6: expected UTTERANCE SPEAKER, with no space in either}]
is "the command did not run" [file exists ran] 0
is "lesser faults are warnings" [bad warnings] [list \
    {bad/utt2spk: "silent" is missing, so it is its own speaker} {bad/text: "vague" has no transcript} \
    {bad/utt2spk:7: there is no utterance "ghost"} {bad/spk2age:1: there is no speaker "t"}]
is "only usable utterances are written" [list [bad write rest] [readFile rest/wav.scp]] [list 1 "good /a.wav\n"]

Corpus cut [folder cut wav.scp "r \"/long one.wav\"\n" \
    segments "u1 r 0 1.25\nu2 r 1.25 -1 1\nu3 r 2 1\nu4 q 0 1\nu5 r 0,5 1\n"]
is "a segment" [lrange [cut:u2 configure] 2 11] {-audio {/long one.wav} -channel 1 -start 1.25 -end -1.0 -speaker u2}
is "bad segments" [dict values [cut problems]] [list {cut/segments:3: a segment cannot run from 2 to 1} \
    {cut/segments:4: wav.scp has no recording "q"} \
    {cut/segments:5: expected UTTERANCE RECORDING START END, in seconds such as 1.25}]
cut write cut2
is "segments read back" [everything [Corpus cut2 cut2]] [lrange [everything cut] 0 1]

Corpus loose -audio {b.wav {my talk.1.flac} x/a.wav y/a.wav y/a.flac z/x-a.wav}
is "ids from file names are distinct" [loose:] {b my_talk.1 x-a-2 y-a y-a-2 x-a}
is "each file is its own speaker" [loose speakers] [loose:]
is "paths are absolute" [loose:b configure -audio] $here/b.wav
is "-speaker" [[Corpus one -audio {a.wav b.wav} -speaker me] attribute speaker] {a me b me}
[Corpus mixed -audio a.wav -channel -1] write mixed
is "-channel survives writing" [[Corpus reread mixed] item a configure -channel] -1

Corpus made -utterances {{id z audio z.wav speaker s words {a b} start 1 end 2} {id y audio /y.wav}}
is "from dicts" [list [made:] [made speakers] [made transcripts] [made:z configure -end]] {{z y} {s y} {z {a b}} 2.0}

Corpus bob -from c -speakers bob
Corpus some -from c -ids {b-1 a-1}
is "an empty choice is an empty corpus" [[Corpus none -from c -ids {}] itemN] 0
c destroy
is "a subset by speaker outlives its source" [everything bob] [lreplace $expected 1 1]
is "a subset by id numbers its own speakers" [list [some:] [some speakers]] {{a-1 b-1} {ann bob}}

writeFile old/text "u caf\u00e9\n" iso8859-1
folder old wav.scp "u /u.wav\n"
is "-encoding" [[Corpus old old -encoding latin1] transcripts] "u caf\u00e9"

foreach {script code pattern} {
    {Corpus x nowhere}                 IO     {cannot read the corpus nowhere: No such file or directory}
    {Corpus x [folder void a.doc ""]}  FORMAT {void is not a corpus: it has no wav.scp*}
    {Corpus x old}                     FORMAT {old/text:1: this is not utf-8 text; *-encoding}
    {Corpus x plain -audio a.wav}      USAGE  {give only one of *}
    {Corpus x plain -ids 08}           USAGE  {*name it with -from}
    {Corpus x -from bob -speakers ann} NAME   {no speaker named "ann"; choose from bob}
    {Corpus x -utterances {{id a}}}    ARGUMENT {utterance 0: expected a dict with an id and audio*}
    {Corpus x -utterances {{id a wav b}}}       ARGUMENT {utterance 0: a key must be id or audio or *, not "wav"}
    {Corpus x -utterances {{id {a b} audio b}}} ARGUMENT {utterance 0: an id cannot be empty or hold white space*}
    {Corpus x -utterances {{id a audio b} {id a audio c}}} NAME {utterance 1: there is already an utterance named "a"}
    {bob attribute gendre}             NAME   {no attribute named "gendre"; did you mean "gender"?}
    {bob:08 configure -speaker x}      ARGUMENT {-speaker can be read but not set}
} {
    fails $script $script $code $pattern
}
is "no failure made an object" [info commands x] ""
done
