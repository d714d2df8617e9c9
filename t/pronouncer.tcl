# Pronouncer: planted spelling rules are recovered, letters are Unicode's, and no file crashes it.
source [file dirname [info script]]/lib/tap.tcl

proc pick {choices} {lindex $choices [expr {int(rand() * [llength $choices])}]}

# c is S before e or i, a last e is silent, ph and tt are one phone, x is two, and o is one of two by chance.
proc say {word} {
    set spaced [string map {ph "F " tt "T " x "K S " ce "S E " ci "S I " c "K " ' "" é "EY " a "A " b "B " e "E " i "I " p "P " t "T "
        u "U " o "o "} $word]
    if {[string match *e $word]} {set spaced [lrange $spaced 0 end-1]}
    lmap phone $spaced {expr {$phone ne "o" ? $phone : rand() < 0.7 ? "OW" : "AA"}}
}

proc invent {vowels} {
    for {set n [pick {2 3 4}]} {$n > 0} {incr n -1} {append word [pick {b c p ph t tt x}] [pick $vowels]}
    return $word[pick {"" "" t 't}]
}

proc plant {name vowels count} {
    for {set i 0} {$i < $count} {incr i} {dict set entries [set word [invent $vowels]] [say $word]}
    set lines [lmap {word phones} $entries {concat $word $phones}]
    [Dictionary $name] read [writeFile $name.dict [join [list {*}$lines "<unk> SPN" "ba3 B A T I" "tb T U B E U T U"] \n]]
}

proc best {pronouncer word} {lindex [$pronouncer guess $word] 0}

expr {srand(1)}
plant words {a e i u é} 1500
Pronouncer p words -holdOut 3
set score [p test words -heldOut 3]
holds "a tenth is held out" {abs([dict get $score wordN] - [words configure -wordN] / 10.0) <= 1}
near "and not learnt from" [dict get [p summary] exampleN] [expr {[words configure -wordN] - [dict get $score wordN]}] 4
holds "its words are pronounced" {[dict get $score per] < 1}
is "by the rules" [lmap word {cixa phace cuttat ba't} {best p $word}] {{S I K S A} {F A S} {K U T A T} {B A T}}
is "in any case and composition" [lmap word [list BÉTA be\u0301ta] {best p $word}] {{B EY T A} {B EY T A}}
is "an unknown accent is dropped" [best p bàta] {B A T A}
is "a curly apostrophe and a soft hyphen are silent" [best p ba\u00adta\u2019t] {B A T A T}
is "digits, symbols, other letters and marks alone have no guess" \
    [lmap word [list ba3 b&b bata\u0431 zaba ' "" [string repeat ba 200]] {p guess $word}] [lrepeat 7 {}]

[Dictionary answers words.phones] add bata {B A T U}
answers add bata {B A T A T A}
answers add cixa {S I K S A}
is "errors count against the closest variant" [dict filter [p test answers] key *N wer] {wer 50.0 wordN 2 phoneN 9 errorN 1}

plant vague {a o} 3000
Pronouncer chance vague -order 2
set guesses [chance guess bota -variantN 2]
is "variants come in order" [dict keys $guesses] {{B OW T A} {B AA T A}}
near "with their planted probabilities" [dict values $guesses] {0.7 0.3} 0.07
chance extend vague tobabababa
near "of which the best becomes 1" [lmap name {tobabababa tobabababa(2)} {vague item $name configure -probability}] {1 0.43} 0.12

Pronouncer small words -ngramN 300
is "pruning keeps to its limit" [dict get [small summary] ngramN] 300
is "and the main rules" [best small cixa] {S I K S A}

plant many {a e i u} 12000
foreach count {1 3} {threads $count; [Pronouncer by$count many -order 4] save $count.bin}
ok "the same bytes for any number of threads" [expr {[readFile 1.bin binary] eq [readFile 3.bin binary]}]

is "missing words are counted under their commonest spelling" \
    [answers missing {Bata, “Tuba tuba.” TUBA! tuba -- <s> 12 [cough] Élan}] {tuba 4 12 1 {[cough]} 1 Élan 1}
is "extend returns what it could pronounce" [p extend answers {tuba 12 [cough] bata bata-tuba tuba/zaba}] {tuba bata-tuba}
is "a compound uses the dictionary's parts" [answers lookup Bata-Tuba,] {bata-tuba {B A T U T U B A}}
[Dictionary few].phones add B A
is "a guess that needs another phone is not added" [p extend few {baba bata}] baba

foreach {word phones} {か {K A} き {K I} つ {T S U} ち {T S I} な {N A}} {dict set kana $word $phones}
for {set lines {}} {[llength $lines] < 200} {} {
    set syllables [lmap - {1 2 3} {pick [dict keys $kana]}]
    lappend lines [concat [join $syllables ""] {*}[lmap each $syllables {dict get $kana $each}]]
}
[Dictionary syllabary] read [writeFile kana.dict [join $lines \n]]
is "a letter may be a syllable" [best [Pronouncer japanese syllabary] つちかなつ] {T S U T S I K A N A T S U}

Pronouncer letters -accentN 2 -letters [list È gia\u0300 è L'ora, Straße h2 {[buzz]} हिंदी 한 ΟΔΟΣ]
is "letters are phones" [lmap word [list È e\u0300 L\u2019ORA straße οδος] {best letters $word}] \
    {è è {l o r a} {s t r a s s e} {ο δ ο σ}}
is "a rare or new accent is dropped" [lmap word {già tôt} {best letters $word}] {{g i a} {t o t}}
is "vowel signs and jamo are letters" [lmap word {हिंदी 한} {llength [best letters $word]}] {5 3}
is "words that are noise bring no letters" [lmap word {ho bu} {letters guess $word}] {{} {}}

fails "nothing to make one of" {Pronouncer q} USAGE {give just one of a dictionary, -load and -letters}
fails "an empty dictionary" {Pronouncer q [Dictionary empty]} DATA {the dictionary has no word to learn from}
fails "no letters" {Pronouncer q -letters {12 ...}} DATA {there is no word with letters*}
fails "another file" {Pronouncer q -load words.dict} FORMAT {words.dict is not a file of spelling rules*}

small save small.bin
is "a saved one guesses the same" [[Pronouncer again -load small.bin] guess cixatta] [small guess cixatta]
set bytes [readFile small.bin binary]
set outcomes {}
for {set i 0} {$i < 400} {incr i} {
    set at [expr {48 + int(rand() * ([string length $bytes] - 48))}]
    set altered [string replace $bytes $at $at [binary format c [expr {int(rand() * 256)}]]]
    writeFile altered.bin [string replace $altered 36 39 [binary format i [zlib crc32 [string range $altered 48 end]]]] binary
    if {[catch {Pronouncer altered -load altered.bin} - options]} {
        dict set outcomes [dict get $options -errorcode] 1
        continue
    }
    dict set outcomes usable [altered test words -wordN 10]
    altered destroy
}
is "a file altered under its checksum is refused or usable" [lsort [dict keys $outcomes]] {{EGRET FORMAT} usable}
done
