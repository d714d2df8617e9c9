# demo-corpus.tcl FOLDER TRANSCRIPTS: writes FOLDER/train and FOLDER/test from Debian's asterisk-core-sounds-en-wav,
# telephone prompts spoken by Allison Smith (CC BY-SA 3.0). Every tenth prompt is held out for the test.

lassign $argv folder transcripts
set utterances {train {} test {}}
foreach prompt [egret::telephonePrompts -transcripts $transcripts] {
    lappend vocabulary {*}[dict get $prompt words]
    dict lappend utterances [expr {[incr count] % 10 ? "train" : "test"}] $prompt
}
dict for {name list} $utterances {
    set count [[Corpus corpus -utterances $list] write $folder/$name]
    puts "$folder/$name: $count telephone prompts"
}

# A language model learns from the training prompts only, but has the words of all.
egret::output $folder/train.txt [join [lmap utterance [dict get $utterances train] {join [dict get $utterance words]}] \n]\n
egret::output $folder/words.txt [join [lsort -unique $vocabulary] \n]\n
