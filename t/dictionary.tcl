# Phones, tags, classes and dictionaries, and the forms in which people have them.
source [file dirname [info script]]/lib/tap.tcl

proc entries {text args} {
    [Dictionary words [Phones phones] [Tags tags WB]] read [writeFile words.dict $text] {*}$args
    lmap name [words:] {words item $name puts}
}

set clean {{read {R IY D}} {read(2) {R EH D}} {a.d. {EY D IY}}}
foreach {form text} [list \
    plain "read R IY D\nread(2) R EH D\na.d. EY D IY\n" \
    {repeated words} "read R IY D\nread R EH D\nread R IY D\na.d. EY D IY" \
    {tabs, CRLF and a byte-order mark} "\ufeffread\tR IY D\r\n\r\nread(2)\tR\tEH\tD\r\na.d.\tEY D IY \r\n" \
    {no-break spaces} "read\u00a0R IY\u00a0D\nread(2) R EH D\u00a0\na.d. EY D IY\n" \
    comments ";;; CMUdict\n# a note\nread  R IY D # verb\nread(2)  R EH D\na.d.  EY D IY\n" \
    {probabilities of 1} "read 1 R IY D\nread 1.0 R EH D\na.d. 1 EY D IY\n" \
    {HTK's output symbols} "read \[READ\] R IY D\nread \[\] R EH D\na.d. EY D IY\n" \
    commas "read,R IY D\nread(2), R EH D\na.d.,EY,D,IY\n" \
    semicolons "read;R IY D\nread(2);R EH D\na.d.;EY D IY;\n" \
    JANUS "; a note\n{read} {R IY D}\n{read(2)} {{R} EH D}\na.d. {EY D IY}\n"] {
    is $form [entries $text] $clean
}
is "probability columns" [entries "the\t0.5\t0.1\t1.2\t0.9\tDH AH\nthe\tDH IY\n"] {{the {DH AH} 0.5} {the(2) {DH IY}}}
is "as a spreadsheet saves them" [entries "the\t0,5\t0\t1\t2,5\tDH AH\nthe\t1\t0,1\t1\t1\tDH IY\na\t0,25\tAH\n"] \
    {{the {DH AH} 0.5} {the(2) {DH IY}} {a {AH} 0.25}}
is "digits as phones" [entries "oeuf 9 f\neux 2\nun 1 n\n"] {{oeuf {9 f}} {eux {2}} {un {1 n}}}
is "a tab lets a word hold spaces" [entries "new york\tN Y\nnew\tN\n"] {{{new york} {N Y}} {new {N}}}
is "words that look like comments" [entries "#hash H\n;semi S\n"] {{#hash {H}} {{;semi} {S}}}
is "tags" [entries "{it} {{IH WB} {T WB}}\n"] {{it {{IH WB} {T WB}}}}
writeFile wide.dict "\ufeff\u00e9t\u00e9 e t e\n" unicode
is "UTF-16" [list [[Dictionary wide] read wide.dict] [wide:]] [list 1 \u00e9t\u00e9]

entries "cat k \{ t\nlen\u0303gua t\u02b0 a: e\u0301\n\$x\[ \\ \" \}\n'tis t I z\na.d. e d\nAs A s\n"
is "X-SAMPA and IPA" [list [words item cat phones] [words.item(1) phones]] [list [list k \{ t] "t\u02b0 a: \u00e9"]
words write odd.dict
[Dictionary again] read odd.dict
is "odd names survive writing" [lmap name [again:] {list $name [again item $name phones]}] [lmap name [words:] {list $name [words item $name phones]}]
is "look-up ignores case, composition and punctuation" \
    [lmap word [list CAT. "(cat)," "LE\u00d1GUA" "\u2019Tis," "(a.d.)" cat(7) dog] {dict size [words lookup $word]}] {1 1 1 1 1 1 0}
is "phones keep their case" [list [expr {"A" in [phones:]}] [phones index a]] {1 -1}
is "a name with dots is a path" [words:a.d. phones] {e d}

entries "one W AH N\nread R IY D\nread R EH D\n"
words read [writeFile more.dict "none N AH1 N\n"]
is "stress digits are dropped where the phones have none" [words:none phones] {N AH N}
fails "an unknown phone" {words read [writeFile bad.dict "red R EH D\n\nzoo Z UW\n"]} NAME {bad.dict:3: no phone named "Z"*}
fails "a word with no phones" {words read [writeFile bad.dict "red R EH D\nlonely\n"]} FORMAT {bad.dict:2: "lonely" has no phones*}
fails "a bad probability" {words read [writeFile bad.dict "red 1.5 R EH D\n"]} FORMAT {bad.dict:1: the probability of "red" must be*}
fails "an empty file" {words read [writeFile bad.dict "\n"] -replace} FORMAT {bad.dict has no words}
fails "Latin-1" {words read [writeFile bad.dict "red R EH D\nr\u00e9d R EH D\n" iso8859-1]} FORMAT {bad.dict:2: *-encoding}
fails "a missing file" {words read absent} IO {cannot read absent: No such file*}
is "errors changed nothing" [list [words:] [phones itemN]] {{one read read(2) none} 7}
words read bad.dict -encoding latin1
words add one {W IY N} 0.25
is "add makes a variant" [words:one(2)] {one(2) {W IY N} 0.25}
words delete one(2)
words delete READ
is "delete takes a variant or a word" [words:] "one none red r\u00e9d"
fails "deleting nothing" {words delete nome} NAME {no word named "nome"; did you mean "none"?}

entries "<unk> spn\n!SIL sil\n\[cough\] NSN\n+plus P\npi P\n"
is "noise phones" [words noisePhones] {spn sil NSN}
egret::readDictionary [System sys] words.dict
is "a system takes the dictionary's own silence and noise" [list [sys configure -silence] [sys.phonesSet:NOISES]] {sil {NOISES spn NSN}}

PhonesSet classes [Phones phones]
classes read [writeFile classes "; classes\nPHONES @ A B # 1\nVOWEL A @\n"]
is "PHONES defines the phones" [list [phones:] [classes:VOWEL]] {{@ A B # 1} {VOWEL @ A}}
fails "a class with an unknown phone" {classes read [writeFile classes "STOP B\nNASAL M\n"]} NAME {classes:2: no phone named "M"*}
fails "a class defined twice" {classes read [writeFile classes "STOP B\nSTOP A\n"]} FORMAT {classes:2: "STOP" is defined twice}
fails "an open brace" {classes read [writeFile classes "STOP \{B\n"]} FORMAT {classes:1: an opening brace is never closed}
is "and those added no class" [classes:] {PHONES VOWEL}
fails "too many tags" {Tags many {a b c d e f g h i j k l m n o p q}} ARGUMENT {*at most 16*}
done
