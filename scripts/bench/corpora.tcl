# The time to read each layout, and to check libri/train: egret scripts/bench/corpora.tcl
source [file dirname [info script]]/lib.tcl

Corpus train [bench::data libri/train]
set folder [bench::cache layouts]
file delete -force $folder
set rows "audio\tspeaker\ttext\n"
dict for {id words} [train transcripts] {
    set utterance [train item $id configure]
    set home $folder/beside/[dict get $utterance -speaker]
    file mkdir $home
    file link $home/$id.wav [dict get $utterance -audio]
    egret::output $home/$id.txt [join $words]
    append rows [join [list $home/$id.wav [dict get $utterance -speaker] [join $words]] \t] \n
}
egret::output $folder/manifest.tsv $rows

bench::heading "[train itemN] utterances as" "read, ms" "egret check, wall s" "CPU s" MB
foreach {name path} [list "a Kaldi folder" [bench::data libri/train] "a folder of audio" $folder/beside "a manifest" $folder/manifest.tsv] {
    set read [lindex [time {[Corpus c $path] destroy} 5] 0]
    set run [bench::median {bench::egret check $path [bench::data libri/cmudict.dict]}]
    bench::row $name [format %.1f [expr {$read / 1000.0}]] {*}[lmap key {wall cpu mb} {format %.2f [dict get $run $key]}]
}
file delete -force $folder
