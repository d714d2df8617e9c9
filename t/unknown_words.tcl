# Unknown words and letters in the subcommands, and the cache of pronouncers.
source [file dirname [info script]]/lib/tap.tcl
source [file dirname [info script]]/lib/tones.tcl

set env(XDG_CACHE_HOME) [pwd]/cache
proc cached {} {glob -nocomplain cache/egret/pronouncers/*}
proc field {ctm index} {lmap line [split [string trim $ctm] \n] {lindex [split $line] $index}}

# Every word of one or two letters, so cad and dec are unknown.
proc shortWords {path phones} {
    set lines [lmap {letter phone} $phones {list $letter $phone}]
    foreach {first a} $phones {foreach {second b} $phones {lappend lines "$first$second $a $b"}}
    writeFile $path [join $lines \n]\n
}
shortWords short.dict {a A b B c C d D e E}
tones::corpus train 24 1
writeFile quick.tcl {egret::stage monophones 0 1 {egret::startMonophones $sys $labels}}
proc train {dict model args} {runEgret train train $dict $model -recipe quick.tcl {*}$args}

like "-unknown noise guesses nothing" [train short.dict plain -unknown noise] "status 0 *(2 different) have no pronunciation*"
is "and trains no pronouncer" [concat [cached] [glob -nocomplain plain/pronouncer.bin]] {}
like "train guesses, and says so" [train short.dict model] "status 0 *guessed how to say 2 words: *cad (C A D)*"
is "the pronouncer is cached, and stored with the model" [lmap file [cached] {readFile $file binary}] [list [readFile model/pronouncer.bin binary]]

dict set tones::words dace {D A C E}
file mkdir new
tones::speak new/one.wav {ab dace be}
writeFile new/one.txt "Ab, Dace be."
tones::speak said.wav {dec cad}
like "guessed words are recognised" [runEgret decode model said.wav -adapt none] "status 0 out {dec cad (said)*"

file delete -force cache
set run [runEgret align model new -phones -adapt none]
like "align guesses" [dict get $run err] "guessed how to say 1 word: Dace (D A C E)*"
is "and aligns the phones" [lsearch -all -inline -not [field [dict get $run out] 4] SIL] {A B D A C E B E}
is "with the model's own pronouncer" [cached] {}
like "unless told not to" [runEgret align model new -unknown noise] "status 0 *count as noise: Dace*"
like "adapt guesses" [runEgret adapt model new ported] "status 0 *Dace (D A C E)*"
is "and keeps the word" [[System ported -load ported].dictionary lookup dace] {Dace {D A C E}}

tones::speak dace.wav dace
writeFile phrases.txt "ab\nbe\ndace\n"
like "a list's words are guessed" [runEgret decode model dace.wav -list phrases.txt -adapt none] "status 0 out {dace (dace)*(D A C E)*"
like "or else refused" [runEgret decode model dace.wav -list phrases.txt -unknown noise] {status 1 *lacks the grammar's "dace"*}

System sys -load model
sys.dictionary read [shortWords other.dict {a E b D c C d B e A}] -replace
egret::preparePronouncer sys
is "another dictionary's spelling is learnt afresh" [lindex [sys.pronouncer guess deca] 0] {B A C E}
sys.dictionary read [writeFile odd.dict "ab C\ncd E E\nbe D A\nad B\n"] -replace
like "one without rules teaches nothing" [egret::preparePronouncer sys] "the dictionary's 4 words show too little*"
is "and leaves no pronouncer" [sys configure -pronouncer] ""

file delete -force cache
set expected [dict create status 0 out "dace D A C E\n" err "guesses from only 30 pronunciations are rough; please check them
no pronunciation for 2 words, such as digits and noises: 42 zebra\n"]
proc pronounce {} {runEgret pronounce short.dict -words "ab dace 42 zebra" -variants 1}
is "pronounce prints the missing words" [pronounce] $expected
set file [lindex [cached] 0]
[Dictionary other] read other.dict
[Pronouncer backwards other] save $file
like "the cache is used" [pronounce] "*dace B E C A*"
writeFile $file [string range [readFile $file binary] 0 99] binary
is "a damaged cache is harmless" [pronounce] $expected
holds "and mended" {[file size $file] > 100}
set env(XDG_CACHE_HOME) [pwd]/short.dict
is "so is one that cannot be written" [pronounce] $expected
set env(XDG_CACHE_HOME) [pwd]/cache
like "a model and a list" [runEgret pronounce model -list [writeFile list.txt "ab\nab dace\n"]] "status 0 out {dace D A C E\n*"

file copy model broken
writeFile broken/pronouncer.bin damaged
like "a model's pronouncer is not read until it is needed" [runEgret align broken train -adapt none] "status 0 *"
like "and is then refused by name" [runEgret align broken new] "status 1 *broken/pronouncer.bin is not a file of*"

like "letters need no dictionary" [train letters spelt] "status 0 *the phones are the letters a b c d e\n*"
writeFile new/one.txt "Ab, D\u2019àce be."
set run [runEgret align spelt new -phones -adapt none]
is "and spell out new words" [lsearch -all -inline -not [field [dict get $run out] 4] SIL] {a b d a c e b e}
is "their dictionary can be written" [runEgret pronounce letters train] \
    [dict create status 0 out "ab a b\nbe b e\ncad c a d\ndec d e c\ne e\n" err ""]
writeFile letters "ab A B\n"
like "a file named letters is not passed over" [train letters spelt] "status 2 *write ./letters*"
like "whole words have no pronouncer" [runEgret train train short.dict whole -recipe words] "status 0 *"
like "and teach none" [runEgret align whole new] "status 0 *no pronunciations are guessed*"
done
