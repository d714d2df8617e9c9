# Word error scoring, at the prompt and as egret score.
source [file dirname [info script]]/lib/tap.tcl

proc counts {row} {lmap key {correctN substitutionN deletionN insertionN} {dict get $row $key}}
proc errors {args} {dict get [egret::score {*}$args] errorN}
proc trn {path transcripts} {writeFile $path [join [lmap {id words} $transcripts {string cat "$words ($id)\n"}] ""]}

set reference {a-1 {one two three} a-2 {oh five} b_1 {six} b_2 {} c {seven eight}}
set hypothesis {b_2 {uh} a-2 {O five} a-1 {ONE too three four} b_1 {} stray {nine}}
set score [egret::score $reference $hypothesis -alignments]
is "counts" [list [counts $score] [dict get $score wer] [dict get $score wrongN]] {{3 2 3 2} 87.5 5}
is "unpaired ids" [list [dict get $score missing] [dict get $score extra]] {c stray}
is "speakers come from ids" [dict map {- row} [dict get $score speakers] {counts $row}] \
    {a {3 2 0 1} b {0 0 1 1} c {0 0 2 0}}
is "an alignment keeps the spelling" [dict get $score utterances a-1 alignment] \
    {{C one ONE} {S two too} {C three three} {I {} four}}
is "confusions, most frequent first" [dict get [egret::score {u {a x A y b}} {u {c x C y}} -confusions 2] confusions] \
    {{2 S a c} {1 D b {}}}
is "one utterance has no interval" [dict get [egret::score {u a} {u b}] interval] {}
is "a reference of no words" [lrange [egret::score {u {}} {u {a b}}] 0 5] {wer 200.0 errorN 2 wordN 0}
is "case and composition are folded" [errors [list u "Caf\u00e9 Stra\u00dfe"] [list u "CAFE\u0301 strasse"]] 0
is "a map joins, splits and drops" [errors {u {OH alright}} {u {o uh all right}} -map {oh o alright {all right} uh {}}] 0
is "punctuation counts" [errors {u {Stella. - it's $5}} {u {stella its 5}}] 4
is "unless it is ignored" [errors {u {Stella. - it's $5}} {u {stella its 5}} -ignorePunctuation] 2

fails "an empty reference" {egret::score {} {u a}} DATA "the reference has no transcripts*"
fails "an id twice" {egret::score {u a} {u a u b}} NAME {the hypothesis has the utterance "u" twice}
fails "a file's name" {egret::score ref {}} NAME "reference must be a Corpus, or a dict *"
fails "half a pair" {egret::score {u a} {u a} -map oh} ARGUMENT {the map must be pairs*"oh"}

# The second system mends one word in every tenth utterance, which matters only when the pairs are kept together.
for {set i 0} {$i < 200} {incr i} {
    dict set truth u$i {a b c d}
    dict set first u$i [expr {$i % 2 ? "a b c d" : "x x x x"}]
    dict set second u$i [expr {$i % 10 ? [dict get $first u$i] : "a x x x"}]
}
set interval [dict get [egret::score $truth $first] interval]
near "the interval is 50 +- 1.96 standard errors" $interval {43.07 56.93} 0.6
is "and does not depend on order" [dict get [egret::score [lsort -stride 2 -decreasing $truth] $first] interval] $interval
set comparison [egret::compare $truth $first $second]
near "the paired interval" [dict get $comparison interval] {-3.54 -1.46} 0.13
is "a small steady gain helps" [dict remove $comparison interval p] {baseline 50.0 wer 47.5 difference -2.5 verdict helps}
is "the other way it hurts" [dict get [egret::compare $truth $second $first] verdict] hurts
holds "with a small p" {[dict get $comparison p] < 0.01}
is "two utterances prove nothing" [dict filter [egret::compare {u a v a} {u b v b} {u a v a}] key verdict p] {verdict unclear p 0.5}
is "no change is unclear" [dict get [egret::compare $truth $first $first] verdict] unclear

set long [lmap - [lrepeat 10000 0] {incr word}]
is "an hour in one utterance" [counts [egret::score [list u $long] \
    [list u [linsert [lreplace [lreplace $long 9000 9000 x] 100 599] 5000 y z]]]] {9499 1 500 2}

foreach {name contents expected} {
    "trn"            ";; comment\na (b) c (u1)\n (u2)\nd(u(3))\ne (u4 -123)\n" {u1 {a (b) c} u2 {} u(3) d u4 e}
    "text"           "u1 a (laughs)\nu2\nu3 b\n"                               {u1 {a (laughs)} u2 {} u3 b}
    "saved by Word"  "\ufeffa\u00a0b\t( u1 ) \r\n\r\na\u00a0b\t( u1 )"         {u1 {a b}}
    "an empty file"  ""                                                        {}
} {
    is "reads $name" [egret::readTranscripts [writeFile t $contents]] $expected
}
writeFile t "a (u1)\nb\n"
fails "a line with no id" {egret::readTranscripts t} FORMAT "t:2: expected WORDS... (ID), as on other lines; *"
is "-format settles it" [egret::readTranscripts t -format text] {a (u1) b {}}
fails "two transcripts" {egret::readTranscripts [writeFile t "u a\nu b\n"]} FORMAT {t:1: line 2 gives "u" again*}

writeFile corpus/wav.scp "u1 /1.wav\nu2 a command |\nu3 /3.wav\n"
writeFile corpus/text "u1 oh two three\nu2 four\nu3 five\n"
writeFile corpus/utt2spk "u1 ann\nu2 bob\nu3 bob\n"
set run [runEgret score corpus - -map "oh o" -errors -confusions 1 << "o to three more (u1)\nfive (u3)\nx (u9)\n"]
is "egret score prints" [dict get $run out] {u1: 2 / 3 words
  ref: o two three ****
  hyp: o to  three more
         S         I

u2: 1 / 1 words
  ref: four
  hyp: ****
       D

     1  more inserted

speaker   utts   words    sub    del    ins   WER %
ann          1       3      1      0      1   66.67
bob          2       2      0      1      0   50.00
WER 60.00 % (3 / 5 words: 1 sub, 1 del, 1 ins; 95% interval 0.00 to 100.00)
}
is "and reports unpaired ids" [list [dict get $run status] [dict get $run err]] [list 0 \
{standard input: utterances with no hypothesis, counted as deletions (1): u2
standard input: utterances that the reference lacks, not scored (1): u9
}]
like "-baseline" [dict get [runEgret score [trn r $truth] [trn h $second] -baseline [trn b $first]] out] \
    "*\nAgainst the baseline's 50.00 %: -2.50 points (95% interval -3.* to -1.*; p = 0.00*): helps\nWER 47.50 % (*)\n"
like "punctuation gets a hint" [dict get [runEgret score [trn r {u Hello.}] [trn h {u hello}]] err] *-ignorePunctuation*
is "a missing file" [runEgret score r nothing] \
    [list status 1 out "" err "egret: cannot read nothing: No such file or directory\n"]
is "standard input twice" [dict get [runEgret score - -] status] 2

# Few distinct words make many ties.
proc randomWords {most kinds} {
    lmap - [lrepeat [expr {int(rand() * $most)}] 0] {string index abcdefgh [expr {int(rand() * $kinds)}]}
}
set turns {a-1 yes a-2 {uh no} b-1 {one two three four} b-2 {} b-3 stop}
set guesses {a-1 {yes sir} a-2 no b-1 {one to tree for} b-2 {} c-1 extra}
proc selected {args} {
    set score [egret::score $::turns $::guesses {*}$args]
    lmap key {utteranceN wordN substitutionN deletionN insertionN missing extra} {dict get $score $key}
}
is "one-word utterances" [selected -only oneWord] {2 2 0 1 1 b-3 c-1}
is "are counted after the map" [selected -only oneWord -map {uh {}}] {3 3 0 1 1 b-3 c-1}
is "first and last words" [selected -only firstLast] {5 6 1 2 1 b-3 c-1}
is "in a comparison" [dict get [egret::compare $turns $guesses $turns -only oneWord] baseline] 100.0
fails "no one-word utterance" {egret::score {u {a b}} {u a} -only oneWord} DATA \
    "no utterance of the reference has exactly one word"
like "egret score -only" [dict get [runEgret score [trn turns $turns] [trn guesses $guesses] -only firstLast] out] \
    "*WER 66.67 % (4 / 6 words*"

if {[auto_execok sctk] eq ""} {
    skip "alignments agree with sclite" "sctk is not installed"
    done
}
expr {srand(1)}
foreach side {said heard} {
    for {set i 1000} {$i < 3000} {incr i} {
        dict set $side s-$i [randomWords [expr {$i % 200 ? 14 : 400}] [expr {2 + $i % 7}]]
    }
}
set report [exec sctk sclite -r [trn r $said] trn -h [trn h $heard] trn -i rm -o sgml stdout]
set ours [dict get [egret::score $said $heard -alignments] utterances]
set agreeing 0
foreach {- id path} [regexp -all -inline {<PATH id="\(([^)]*)\)"[^>]*>([^<]*)<} $report] {
    incr agreeing [expr {[regexp -all -inline {[CSDI]} $path] eq
                         [lmap pair [dict get $ours $id alignment] {lindex $pair 0}]}]
}
is "alignments agree with sclite, edit for edit" $agreeing 2000
done
