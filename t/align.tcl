# egret align: its formats, and the names of its files.
source [file dirname [info script]]/lib/tap.tcl
source [file dirname [info script]]/lib/tones.tcl

tones::train 60
sys save model

proc files {folder} {
    lsort [concat {*}[lmap path [glob -nocomplain -directory $folder *] {if {[file isdirectory $path]} {files $path} else {list $path}}]]
}

proc rows {text} {lmap line [split [string trimright $text \n] \n] {split $line " \t"}}
proc column {rows number} {lmap row $rows {lindex $row $number}}

# A dict by tier of each interval as {start end text}.
proc tiers {path} {
    foreach {- name start end text} [regexp -all -inline {name = "([^\n]*)"|xmin = (\S+)\s+xmax = (\S+)\s+text = "([^\n]*)"} [readFile $path]] {
        if {$name ne ""} {set tier $name} else {dict lappend tiers $tier [list $start $end [string map {\"\" \"} $text]]}
    }
    return $tiers
}

proc spoken {intervals} {lsearch -all -inline -not -index 2 -exact $intervals ""}

proc covers {path seconds} {
    foreach intervals [dict values [tiers $path]] {
        if {[linsert [column $intervals 1] 0 0] ne [linsert [column $intervals 0] end $seconds]} {return 0}
    }
    return 1
}

proc seconds {wav} {expr {([file size $wav] - 44) / 16000.0}}

expr {srand(3)}
set written {Cad, "ab" dec. 'Be' cad!}
set truth [tones::speak talks/ann/one.wav {cad ab dec be cad}]
writeFile talks/ann/one.txt $written
tones::speak "talks/bob é/one.wav" {dec ab cad dec ab}
writeFile "talks/bob é/one.txt" "dec ab [string repeat {-be- } 6]cad dec ab"

set run [runEgret align model talks -adapt none]
set words [lrange [rows [dict get $run out]] 0 4]
is "CTM has the user's spelling" [join [column $words 4]] $written
near "and the times" [column $words 2] [column $truth 1] 0.035
holds "and confidences" {[tcl::mathfunc::min {*}[column $words 5]] > 0.5}
is "every word has a line, found or not" [llength [rows [dict get $run out]]] 16
like "what is worth checking is named, with word and time" [dict get $run err] \
    "*1 of 2 utterances worth checking*one, *.* to *.* s, not found in the audio: -be- -be-*"
set phones [rows [dict get [runEgret align model talks/ann -phones] out]]
is "CTM of phones" [lsearch -all -inline -not [column $phones 4] SIL] {C A D A B D E C B E C A D}
near "each starts where the last ends" [lrange [column $phones 2] 1 end] \
    [lmap row [lrange $phones 0 end-1] {expr {[lindex $row 2] + [lindex $row 3]}}] 1e-9

runEgret align model talks -format textgrid -out grids -report to-check.tsv
is "the output mirrors the input" [files grids] [list grids/ann/one.TextGrid "grids/bob é/one.TextGrid"]
set tiers [tiers grids/ann/one.TextGrid]
is "a TextGrid's tiers" [dict keys $tiers] {words phones {word confidence} {phone confidence} check}
is "its words" [join [column [spoken [dict get $tiers words]] 2]] $written
holds "every tier spans exactly the audio" {[covers grids/ann/one.TextGrid [seconds talks/ann/one.wav]]}
like "the tier check marks the bad stretch" [spoken [dict get [tiers "grids/bob é/one.TextGrid"] check]] "*not found in the audio: -be-*"
like "the table has the worst first, and no formulas" [readFile to-check.tsv] "utterance\t*\nbob*\tnot found in the audio\t'-be-*\nann*\t\t\t\t\n"
file mkdir solo
file copy talks/ann solo/ann
runEgret align model solo -out solo-ctm
is "even a single sub-folder is kept" [files solo-ctm] solo-ctm/ann/one.ctm

writeFile talks/ann/list.csv "file,text\none.wav,cad ab dec be cad\n../../solo/./ann/one.wav,cad ab dec be cad\nnone.wav,ab\n"
runEgret align model talks/ann/list.csv -out deep/er/out -report to-check.tsv
is "a path with .. stays inside the output folder" [files deep] {deep/er/out/solo/ann/one.ctm deep/er/out/talks/ann/one.ctm}
like "the table starts with what was skipped" [readFile to-check.tsv] "utterance\t*\twords\nnone\t\t\t\t\tskipped: *none.wav*\t\n*"
file delete talks/ann/list.csv

file copy grids/ann/one.TextGrid solo/ann
like "an annotation beside its recording is never replaced" [runEgret align model solo -format textgrid -out ./solo/] \
    "status 2 *one.TextGrid lies beside its recording*"

set truth [tones::speak talk.wav [lrepeat 4 cad ab dec]]
writeFile cut/wav.scp "talk talk.wav\n"
foreach id {a b c d} speaker {ann bob ann bob} first {0 3 6 6} {
    append segments "$id talk [lindex $truth $first 1] [lindex $truth $first+2 2]\n"
    append text "$id cad ab dec\n"
    append speakers "$id $speaker\n"
}
foreach name {segments text utt2spk} contents [list $segments $text $speakers] {writeFile cut/$name $contents}
runEgret align model cut -format textgrid -out cut-grids
is "segments share their recording's TextGrid" [files cut-grids] cut-grids/talk.TextGrid
set tiers [tiers cut-grids/talk.TextGrid]
is "with tiers for each speaker" [lsearch -all -inline [dict keys $tiers] *words] {{ann - words} {bob - words}}
near "in the recording's times" [column [spoken [dict get $tiers "bob - words"]] 0] [column [lrange $truth 3 8] 1] 0.05
holds "from its start to its end" {[covers cut-grids/talk.TextGrid [seconds talk.wav]]}
set words [rows [dict get [runEgret align model cut] out]]
is "CTM names the recording" [lsort -unique [column $words 0]] talk
near "and has its times too" [lindex $words end 2] [lindex $truth 8 1] 0.05
writeFile cut/utt2spk [string map {bob ann} $speakers]
runEgret align model cut -format textgrid -out cut-grids
is "where one speaker's segments overlap, none is lost" \
    [llength [concat {*}[lmap intervals [dict values [dict filter [tiers cut-grids/talk.TextGrid] key *words]] {spoken $intervals}]]] 12

writeFile talks/ann/one.txt "Cad\\ \"ab\" dec\x01 Be cad"
writeFile all.json [dict get [runEgret align model talks -format json] out]
if {[catch {exec perl -MJSON::PP -e 1}]} {
    skip "JSON" "Perl's JSON::PP is not installed"
} else {
    is "another program reads the JSON" [exec perl -MJSON::PP -0777 -ne {
        my $all = decode_json($_);
        my $words = $all->[0]{utterances}[0]{words};
        print join "|", scalar @$all, map({$_->{word}} @$words[0, 1]), map({$_->{phone}} @{$words->[1]{phones}}),
            $words->[1]{phones}[0]{confidence} > 0.5, $all->[1]{utterances}[0]{check}[0]{problem};
    } all.json] {2|Cad\|"ab"|A|B|1|not found in the audio}
}

writeFile read.praat {form Read
    sentence path
endform
Read from file: path$
tierN = Get number of tiers
end = Get end time
intervalN = Get number of intervals: 1
label$ = Get label of interval: 1, 2
writeInfo: tierN, " ", fixed$ (end, 6), " ", intervalN, " ", label$
}
if {[auto_execok praat] eq ""} {
    skip "Praat opens the TextGrids" "praat is not installed"
} else {
    foreach grid [list grids/ann/one.TextGrid "grids/bob é/one.TextGrid" cut-grids/talk.TextGrid] {
        set first [lindex [set tiers [tiers $grid]] 1]
        is "Praat opens $grid" [exec env HOME=[pwd] praat --no-pref-files --run read.praat [file normalize $grid]] \
            [format "%d %.6f %d %s" [dict size $tiers] [lindex $first end 1] [llength $first] [lindex $first 1 2]]
    }
}

sys.dictionary add Extra {A B}
sys.dictionary write other.dict
writeFile talks/ann/one.txt "cad extra dec be cad"
like "a word with no pronunciation keeps its place" [runEgret align model talks/ann -unknown noise] "status 0 * extra *count as noise: extra*"
like "-dict gives it one" [dict get [runEgret align model talks/ann -dict other.dict -phones] out] "* D * A * B * D *"

tones::speak long/talk.wav [set said [concat {*}[lrepeat 60 cad ab dec be]]]
writeFile long/talk.txt [lreplace $said 50 50]
is "any number of threads gives the same" [runEgret align model long -threads 1] [runEgret align model long -threads 3]
runEgret align model long -format textgrid -out again
runEgret align model long -format textgrid -out again
is "the same result leaves no backup" [glob again/*] again/talk.TextGrid
foreach correction {first second} {
    writeFile again/talk.TextGrid $correction
    like "a corrected TextGrid is reported" [runEgret align model long -format textgrid -out again] "*kept 1 earlier TextGrid in again*"
}
is "and kept" [lmap number {1 2} {readFile again/talk.TextGrid.~$number~}] {first second}
like "TextGrids need a folder" [runEgret align model talks -format textgrid] "status 2 *name a folder for them with -out*"
like "that is no file" [runEgret align model talks -out talk.wav] "status 1 *-out needs a folder*"
done
