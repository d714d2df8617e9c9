# Folders of audio with transcripts beside it, LibriSpeech's layout and Sphinx's.
source [file dirname [info script]]/lib/tap.tcl
source [file dirname [info script]]/lib/sound.tcl
source [file dirname [info script]]/lib/corpora.tcl

Corpus c [folder talks \
    ann/one.wav "" ann/one.txt "\ufeffPlease call\r\n\r\nStella,\u00a0\"\[exit\]\" \$now.\r\n" \
    ann/08.WAV "" ann/08.LAB "yes" ann/._one.wav "" ann/one.mp3 "" ann/one.TextGrid "not read" \
    {bob b/wav/one.flac} "" {bob b/wav/one.txt} "" \
    loose.wav "" cafe\u0301.wav "" caf\u00e9.txt "e\u0301" \
    README.txt "about" lost.txt "words" __MACOSX/a.wav "" .cache/b.wav ""]
is "sub-folders are speakers, and words are as typed" [rows c -speaker -words -transcribed] [list \
    {08 ann yes 1} [list ann-one ann [list Please call Stella, {"[exit]"} {$now.}] 1] {wav-one bob_b {} 1} \
    [list caf\u00e9 caf\u00e9 e\u0301 1] {loose loose {} 0}]
is "the best of several formats is taken" [file tail [c:ann-one configure -audio]] one.wav
is "a transcript with no audio is reported" [c warnings] {{talks/lost.txt has no audio file of the same name}}
is "-speaker is for files in no sub-folder" [[Corpus me talks/ -speaker me] speakers] {ann bob_b me}
is "-audioOnly" [[Corpus bare talks/ann/08.WAV -audioOnly 1] transcripts] {}
is "one file has its transcript" [[Corpus single talks/ann/08.WAV] transcripts] {08 yes}
is "and so have several" [dict keys [[Corpus two -audio {talks/ann/08.WAV talks/loose.wav}] transcripts]] 08
file link -symbolic talks/ann/again [pwd]/talks
is "a link back is not followed twice" [[Corpus looped talks] ids] [c ids]

folder prose a.wav "" a.txt "said\u2014\u201cwait...no,yes--so\u2026on well-known 1,000 a.d. \u2014too end,\""
is "dashes and ellipses divide words, and stay" [join [[Corpus prose prose] item a configure -words] |] \
    "said\u2014|\u201cwait...|no,|yes--|so\u2026|on|well-known|1,000|a.d.|\u2014too|end,\""

Corpus apart [folder apart wav48/p1/p1_a.wav "" txt/p1/p1_a.txt "one" wav48/p1/b.wav "" wav48/p2/b.wav "" txt/p1/b.txt "two"]
is "transcripts in a tree of their own are matched where the name leaves no doubt" [rows apart -speaker -words] \
    {{p1-b p1 {}} {p1_a p1 one} {p2-b p2 {}}}

Corpus timed [folder timed digits.wav "" digits.txt "0 5 7" htk.wav "" \
    htk.lab "0 1200000 sil\n1200000 5000000 hello\n5000000 9000000 there\n" timit.wav "" timit.txt "0 46797 She had it." \
    labels.wav "" labels.txt "0.500000\t2.100000\tgood morning\n2.100000\t3.000000\t\n3.000000\t4.250000\tbye\n"]
is "times are not words, and Audacity's cut the file" [rows timed -speaker -start -end -words] [list \
    {digits digits 0.0 -1.0 {0 5 7}} {htk htk 0.0 -1.0 {hello there}} {labels-0001 labels 0.5 2.1 {good morning}} \
    {labels-0002 labels 3.0 4.25 bye} {timit timit 0.0 -1.0 {She had it.}}]

writeFile old/a.txt "one\ncaf\u00e9" iso8859-1
folder old a.wav "" b.wav "" b.txt fine
like "another encoding spoils one utterance" [[Corpus old old] problems] {a {old/a.txt:2: *-encoding}}
like "unless only the audio matters" [[Corpus heard old -audioOnly 1] warnings] {{old/a.txt:2: *}}
is "-encoding" [dict get [[Corpus latin old -encoding latin1] transcripts] a] "one caf\u00e9"
fails "an unknown encoding" {Corpus x old -encoding klingon} ARGUMENT {no encoding named "klingon"*}

# A short TextGrid of five seconds. Each tier is a name and a list of {start end label}.
proc grid {args} {
    set text "File type = \"ooTextFile\"\nObject class = \"TextGrid\"\n0 5 <exists> [expr {[llength $args] / 2}]\n"
    foreach {name intervals} $args {
        append text "\"IntervalTier\" \"$name\" 0 5 [llength $intervals]\n"
        foreach interval $intervals {append text "[lrange $interval 0 1] \"[lindex $interval 2]\"\n"}
    }
    return $text
}
set turns {{0 1 {}} {1 2 {Hello there!}} {2 3 { }} {3 5 Bye.}}
Corpus grids [folder grids \
    a.wav "" a.TextGrid [grid Ann $turns notes {{0 5 noisy}}] \
    b.wav "" b.textgrid [grid transcript $turns] \
    c.wav "" c.TextGrid [grid words {{0 1 sil} {1 2 one} {2 4 {}} {4 5 two}} phones {{0 5 W}}] \
    d.wav "" d.TextGrid [grid {Ann - words} {{0 1 a} {1.5 2 b} {4 5 c}} {Ann - phones} {{0 5 A}} {Bo B - words} {{2 3 d}}] \
    e.wav "" e.TextGrid [grid sentence {{0 5 {all of it}}} words {{0 5 all}}] \
    f.wav "" f.TextGrid [grid empty {{0 5 {}}}] g.wav "" g.TextGrid "words" \
    h.wav "" h.TextGrid [grid Ann {{0 1 a} {2 2 b}}] sub/i.wav "" sub/i.TextGrid [grid Mary {{1 2 a}}]]
is "TextGrids" [rows grids -speaker -start -end -words] [list \
    {a-0001 Ann 1.0 2.0 {Hello there!}} {a-0002 Ann 3.0 5.0 Bye.} {b-0001 b 1.0 2.0 {Hello there!}} {b-0002 b 3.0 5.0 Bye.} \
    {c c 0.0 -1.0 {one two}} {d-Ann-0001 Ann 0.0 2.0 {a b}} {d-Ann-0002 Ann 4.0 5.0 c} {d-Bo_B-0001 Bo_B 2.0 3.0 d} \
    {e e 0.0 -1.0 {all of it}} {f f 0.0 -1.0 {}} {g g 0.0 -1.0 {}} {h-0001 Ann 0.0 1.0 a} {h-0002 Ann 0.0 -1.0 b} \
    {i-0001 sub 1.0 2.0 a}]
is "a part knows its recording and tier" [grids:a-0002 attributes] {recording a tier Ann}
is "bad ones spoil only themselves" [grids problems] [list \
    g {grids/g.TextGrid is not a TextGrid: it does not start as Praat's do} \
    h-0002 {grids/h.TextGrid:6: an utterance cannot run from 2 to 2}]
is "one with no text is reported" [grids warnings] {{grids/f.TextGrid: no tier of utterances or words has any text}}
is "-tiers" [[Corpus noted grids/a.wav -tiers notes] transcripts] {a noisy}

writeWav [file dirname [writeFile call/x.TextGrid [grid A {{0 1 hi}} B {{1 2 ho}}]]]/x.wav {1 2 3 4} 8000 2
is "two speakers have a channel each" [rows [Corpus call call] -channel] {{x-A-0001 0} {x-B-0001 1}}
is "unless one is chosen" [rows [egret::OpenCorpus call {-channel 0}] -channel] {{x-A-0001 0} {x-B-0001 0}}

folder LibriSpeech SPEAKERS.TXT ";ID |SEX| SUBSET\n19   | F | dev | 25.19 | A\n26 | M | dev | 1 | |B|\n" \
    dev/19/198/19-198-0000.flac "" dev/19/198/19-198-0001.flac "" dev/26/495/26-495-0000.flac "" \
    dev/19/198/19-198.trans.txt "19-198-0000 IT IS\n19-198-0001 SO\n19-198-0002 GONE\n" \
    dev/26/495/26-495.trans.txt "26-495-0000 NO\n"
Corpus libri LibriSpeech/dev
is "LibriSpeech" [rows libri -speaker -words] {{19-198-0000 19 {IT IS}} {19-198-0001 19 SO} {26-495-0000 26 NO}}
is "its attributes" [libri:26-495-0000 attributes] {chapter 495 gender m}
is "a line with no audio" [libri warnings] {{LibriSpeech/dev/19/198/19-198.trans.txt:3: "19-198-0002" has no audio file}}
is "one chapter alone" [[Corpus chapter LibriSpeech/dev/19/198] attribute gender] {19-198-0000 f 19-198-0001 f}

folder an4 wav/s1/a.1.wav "" wav/s1/b.sph "" wav/s2/b.wav "" \
    etc/an4_train.fileids "s1/a.1\ns1/b\ns2\\b\ns2/gone\n" \
    etc/an4_train.transcription "<s> YES <sil> </s> (A.1)\n<s> NO </s> (b)\n<s> GO(2) </s> (b)\nLOST (gone)\n"
Corpus sphinx an4
is "Sphinx" [rows sphinx -speaker -words] {{a.1 s1 YES} {s1-b s1 NO} {s2-b s2 GO(2)} {gone s2 LOST}}
like "a missing file" [sphinx problems] {gone {an4/etc/an4_train.fileids:4: there is no audio file for s2/gone in *}}
folder an4 etc/an4_test.fileids "s1/a.1 0 150 first\ns1/a.1 150 -1 second\ns1/b\n" etc/an4_test.transcription "two (second)\none (first)\n"
Corpus parts an4/etc/an4_test.fileids
is "frames, and a missing line shifts nothing" [rows parts -start -end -words] \
    {{first 0.0 1.5 one} {second 1.5 -1.0 two} {b 0.0 -1.0 {}}}
fails "two lists are a choice" {Corpus x an4} ARGUMENT {an4 has several lists*an4_test.fileids, *an4_train.fileids}
is "lines without ids pair in order" \
    [[Corpus bare2 [folder list fileids "b\na\n" transcription "bee\nay\n" a.wav "" b.wav ""]] transcripts] {b bee a ay}

fails "a folder of corpora" {Corpus x [folder sets train/wav.scp ""]} FORMAT {sets is not a corpus: *sets/train is a Kaldi-style*}
done
