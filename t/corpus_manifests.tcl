# CSV and TSV manifests, subsets by attribute, and commands in wav.scp.
source [file dirname [info script]]/lib/tap.tcl
source [file dirname [info script]]/lib/sound.tcl
source [file dirname [info script]]/lib/corpora.tcl

folder study audio/08.wav "" {audio/b c.flac} "" audio/caf\u00e9.wav ""
set table [list {File Speaker Transcript {Age (years)} Gender} [list audio/08.wav {Ann Lee} {Well, "yes"; $5 [exit]} 30,5 f] \
    [list {audio\b c.flac} bob "two\nlines" 7 m] [list cafe\u0301 bob caf\u00e9 {} m]]
set expected [list [list 08 Ann_Lee [list Well, {"yes";} {$5} {[exit]}]] {b_c bob {two lines}} [list caf\u00e9 bob caf\u00e9]]

# The table as a spreadsheet saves it.
proc saved {table separator {ending \r\n} {special "\"\n"}} {
    join [lmap row $table {
        join [lmap cell $row {
            if {[regexp "\[$special$separator\]" $cell]} {string cat \" [string map {\" \"\"} $cell] \"} else {set cell}
        }] $separator
    }] $ending
}
set titled [list {{My recordings} {} {}} {{} {} {}} {*}$table {{} {} {} {} {}} [lindex $table 0] [lindex $table 1]]
foreach {name file contents encoding} [list \
    commas             m.csv [saved $table ,]\n                   utf-8 \
    semicolons         m.csv "\ufeffsep=;\r\n[saved $table \;]"   utf-8 \
    {Unicode text}     m.txt \ufeff[saved $table \t]              unicode \
    {all quoted, CR}   m.csv [saved $table , \r a-zA-Z0-9]        utf-8 \
    {titles, repeats}  m.tsv [saved $titled \t]                   utf-8 \
    {spaces and empty columns} m.csv [saved [lmap row $table {list {} {*}[lmap cell $row {string cat " $cell\u00a0"}] {}}] ,] utf-8] {
    Corpus c [writeFile study/$file $contents $encoding]
    is $name [list [rows c -speaker -words] [c problems] [c:08 attributes]] [list $expected {} {age_years 30,5 gender f}]
    c destroy
    file delete study/$file
}
writeFile study/metadata.csv [saved $table ,]
writeFile study/scores.csv "name,score\na,1\n"
is "a folder with one manifest" [rows [Corpus c study] -speaker -words] $expected

foreach {conditions ids} [list gender=m [list b_c caf\u00e9] {gender=m age_years<10} b_c age_years>=30.5 08 age_years>30.5 {} \
    speaker!=bob,eve 08 id=*_?,08 {08 b_c} age_years!=7 [list 08 caf\u00e9] {{gender = f}} 08 id=8 {}] {
    is "-where $conditions" [[egret::local Corpus -from c -where $conditions] ids] $ids
}
is "-where needs no -from" [[Corpus direct study -where gender=f] attribute age_years] {08 30,5}
is "-speakerPattern" [[Corpus named study -speakerPattern {^(.)_} -where speaker=b] attribute gender] {b_c m}
is "which says where it finds nothing" [lindex [named warnings] 0] {^(.)_ finds no speaker in "08"}
c write kaldi
is "columns become Kaldi's attributes" [[Corpus again kaldi] attribute age_years] {08 30,5 b_c 7}

Corpus t [writeFile study/t.csv "path;text;Start (s);End (s);channel\n08;a;0,5;1:02.5;1\n08;b;70;;\n"]
is "times" [rows t -speaker -start -end -channel] {{08-0001 08 0.5 62.5 1} {08-0002 08 70.0 -1.0 0}}
Corpus ms [writeFile study/t.csv "id,wav,offset_ms,duration\nu,08,500,2\n"]
is "milliseconds and durations" [rows ms -start -end -transcribed] {{u 0.5 2.5 0}}
like "no transcripts" [ms warnings] {{study/t.csv has no column of transcripts*}}
like "a comma that may mark thousands" [[Corpus vague [writeFile study/t.csv "wav,end\n08,\"1,200\"\n"]] problems] {*t.csv:2: "1,200" is not a time*}
Corpus voice [writeFile study/t.tsv "client_id\tpath\tsentence\nx\t08\t\"Go,\" he said, \"now.\ny\tb c\tAnd then\"\n"]
is "quotes that nobody escaped" [rows voice -words] [list [list 08 [list {"Go,"} he said, {"now.}]] [list b_c [list And then\"]]]
is "LJ Speech has no heading" [[Corpus lj [writeFile study/t.csv "08|Dr. 1|Doctor one\nb c|a|a\n"]] transcripts] {08 {Doctor one} b_c a}
writeFile study/t.csv "Take,Said,text\n08,yes,no\n"
is "-columns" [[Corpus mine study/t.csv -columns {audio take text Said}] transcripts] {08 yes}

Corpus bad [writeFile study/b.csv "id,audio,start,end,text\nok,08,,,\"a\nb\"\nlong,08,,,one, two\nlost,x.wav\nback,08,2,1\nsoon,08,soon\nok,08\nbare,,,,a\n"]
is "each bad row has its line" [bad problems] [list \
    long {study/b.csv:4: this row has 6 cells, but there are 5 columns; put quotes around a cell that holds the separator} \
    lost {study/b.csv:5: there is no audio file x.wav, in study or in the working folder} \
    back {study/b.csv:6: an utterance cannot run from 2 to 1} soon {study/b.csv:7: "soon" is not a time such as 75.5 or 1:15.5} \
    ok-2 {study/b.csv:8: an earlier row has the id "ok" too} bare {study/b.csv:9: this row names no audio file}]
[Corpus sly [writeFile study/s.csv "audio,/../../escaped\n08,x\n"]] write inside
is "a heading cannot name a file elsewhere" [glob -tails -directory inside utt2e*] utt2escaped
writeFile latin/m.csv "audio,text\na,caf\u00e9\n" iso8859-1
foreach {script code pattern} {
    {Corpus x study/t.csv}                  FORMAT   {study/t.csv has no heading with a column of audio files*-columns*}
    {Corpus x study/t.csv -columns {a b}}   ARGUMENT {-columns takes pairs of a role and a heading*}
    {Corpus x latin}                        FORMAT   {latin/m.csv:2: this is not utf-8 text*}
    {Corpus x -from c -where gendre=f}      NAME     {no attribute named "gendre"; did you mean "gender"?}
    {Corpus x -from c -where gender}        ARGUMENT {"gender" is not a condition*}
    {Corpus x -from c -where gender>f}      ARGUMENT {gender needs a number after >, not "f"}
    {Corpus x -from c -speakerPattern (}    ARGUMENT {*regular expression*}
    {egret::OpenCorpus kaldi {-where gender=F}} DATA {no utterance has gender=F; gender is one of f, m}
} {
    fails $script $script $code $pattern
}

writeWav clip.wav [tone 440 1]
folder piped wav.scp "r echo ran >>log; cat clip.wav |\nq echo no such tape >&2; exit 3 |\nf flac -c -d -s /a.flac |\n" \
    segments "a r 0 0.5\nb r 0.5 1\nc q 0 1\nd f 0 1\n"
is "commands are not run unasked" [list [dict keys [[Corpus wary piped] problems]] [file exists log]] {{a b c} 0}
is "a FLAC file needs no command" [wary:d configure -audio] /a.flac
Corpus piped piped -allowCommands 1
is "each runs once" [list [dict get [egret::checkCorpus piped] durations] [readFile log]] [list {a 0.5 b 0.5} ran\n]
is "a failure spoils only its own" [piped problems] {c {piped/wav.scp:2: the command failed with status 3: no such tape}}
set spool [file dirname [piped:a configure -audio]]
Corpus part -from piped -cut {a {{0 0.1}}}
piped destroy
part write copy
like "commands are written, not their output" [readFile copy/wav.scp] "a-0001 echo ran >>log; cat clip.wav |\n*"
is "which lasts as long as it is needed" [list [file exists $spool] [part destroy] [file exists $spool]] {1 {} 0}
file mkdir temporary
set env(TMPDIR) [pwd]/temporary
runEgret -c {Corpus c piped -allowCommands 1; exit}
is "and no longer than the program" [glob -nocomplain temporary/*] {}
done
