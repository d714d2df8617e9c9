# egret scripts/bench/pronunciations.tcl ?PART...?: guessed pronunciations and dictionaries of letters. The parts are
# cmudict, start and italian, all by default. start uses the model that libri.tcl's part train leaves in the cache, and
# italian the Debian packages asterisk-core-sounds-it and asterisk-core-sounds-it-wav. lib.tcl names what else it needs.
source [file dirname [info script]]/lib.tcl

set root [file normalize [file dirname [info script]]/../..]
set env(XDG_CACHE_HOME) [bench::cache pronunciations]

# The settings were chosen on the first tenth.
proc cmudictPart {} {
    set file [bench::cache held-out.bin]
    set read "\[Dictionary words\] read [list [bench::data libri/cmudict.dict]]"
    set run [bench::measure [info nameofexecutable] -threads 2 -c "$read; \[Pronouncer p words -holdOut 10\] save [list $file]"]
    eval $read
    Pronouncer p -load $file
    set microseconds [lindex [time {set score [p test words -heldOut 10]}] 0]
    dict with score {}
    bench::heading "CMUdict's last tenth" "phone errors %" "word errors %" "training CPU s" "wall s" "peak MB" "file MB" "words a second"
    bench::row "$wordN words" {*}[format "%.2f %.1f %.1f %.1f %.0f %.1f %.0f" $per $wer {*}[lmap key {cpu wall mb} {dict get $run $key}] \
        [expr {[file size $file] / 1e6}] [expr {1e6 * $wordN / $microseconds}]]
    puts ""
    bench::target "a phone error rate of at most 8%" {$per <= 8}
    bench::target "at most 4 MB" {[file size $file] <= 4e6}
}

proc startPart {} {
    System sys -load [bench::cache libri-default]
    egret::preparePronouncer sys
    sys save [set model [bench::cache libri-pronouncing]]
    Corpus dev [bench::data libri/dev]
    dict for {id words} [dev transcripts] {
        if {[llength $words] <= 12 && [dict size [sys.dictionary missing $words]]} break
    }
    file delete -force [set corpus [bench::cache one-unknown]]
    [Corpus one -from dev -ids [list $id]] write $corpus
    bench::heading "Aligning $id from process start" "wall s"
    foreach unknown {noise guess} {
        set seconds [dict get [bench::median {bench::egret align $model $corpus -unknown $unknown}] wall]
        bench::row "-unknown $unknown" $seconds
    }
    puts ""
    bench::target "a short file with an unknown word aligns in under 0.3 s" {$seconds < 0.3}
}

# Runs the manual's own commands. Then a model that has not heard every tenth prompt recognises those.
proc italianPart {} {
    regexp {```sh\n(sounds=[^`]*)```} [bench::slurp $::root/docs/pronunciations.md] -> commands
    file delete -force [set folder [bench::cache italian]]
    file mkdir $folder
    set run [bench::measure bash -ec "cd \"\$1\"; egret() { \"\$0\" \"\$@\" -threads 2; }\n$commands" [info nameofexecutable] $folder]
    Corpus all $folder/italian.tsv -speaker carlo
    set gridN [llength [glob -directory $folder/grids *.TextGrid */*.TextGrid]]

    foreach id [dict keys [all rates]] {lappend ids([expr {[incr n] % 10 ? "train" : "test"}]) $id}
    foreach part {train test} {[Corpus $part -from all -ids $ids($part)] write $folder/$part}
    bench::egret train $folder/train letters $folder/held-out
    egret::output $folder/words.txt [join [lmap line [split [string trim [bench::slurp $folder/italian.dict]] \n] {lindex [split $line] 0}] \n]
    set decoding [bench::egret decode $folder/held-out $folder/test -list $folder/words.txt -loop]

    bench::heading "Italian from letters" prompts aligned "wall s" "held-out WER %, a loop of all words"
    bench::row "" [all itemN] $gridN [dict get $run wall] [format %.1f [bench::wer $folder/test [dict get $decoding out]]]
    puts ""
    bench::target "every prompt that has audio is aligned, but for the three beeps" {$gridN >= [dict size [all rates]] - 3}
}

foreach part [expr {[llength $argv] ? $argv : {cmudict start italian}}] {
    if {$part ni {cmudict start italian}} {egret::fail USAGE "the parts are cmudict, start and italian, not $part"}
    ${part}Part
}
bench::finish
