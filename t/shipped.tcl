# The shipped model en, by its name, in every subcommand that reads a model.
source [file dirname [info script]]/lib/tap.tcl

set shipped [egret::modelFolder en]
proc checksums {} {lmap file [lsort [glob -directory $::shipped *]] {zlib crc32 [readFile $file binary]}}
proc output {args} {
    set run [runEgret {*}$args]
    if {[dict get $run status] != 0} {return $run}
    string trim [dict get $run out]
}

holds "it has at most 15 MB" {[tcl::mathop::+ {*}[lmap file [glob -directory $shipped *] {file size $file}]] <= 15e6}
System sys -load en
is "both sets of Gaussians fit its features" [sys gaussianSets] {independent adapted}
like "it guesses with its own pronouncer" [runEgret pronounce en -words egrets] "status 0 out {egrets * G R * T S\n*} err {}"

set sounds /usr/share/asterisk/sounds/en_US_f_Allison
if {![file exists $sounds]} {
    skip "recorded speech" "asterisk-core-sounds-en-wav is not installed"
    done
}
set said {Nobody is available to take your call at the moment}
file copy $sounds/vm-nobodyavail.wav [file dirname [writeFile folder/call.txt $said]]/call.wav
file copy $sounds/auth-thankyou.wav talk.wav
is "decode" [output decode en talk.wav] "thank you (talk)"
set rows [lmap line [split [output align en folder/] \n] {split $line}]
is "align" [lmap row $rows {lindex $row 4}] $said
holds "with confidence" {[tcl::mathop::+ {*}[lmap row $rows {lindex $row 5}]] / [llength $rows] > 0.8}
like "check" [output check folder -model en] "1 utterance, 1 speaker, 10 words*low sample rate*"
like "features" [output features folder -model en] "FEAT: 40 coefficients*"
like "explain" [output explain en talk.wav -words {thank you zzyzzyx}] "*zzyzzyx*unknown*"
[FeatureSet fs] readADC ADC talk.wav
fs writeADC ADC talk.raw
like "listen, whose starting means are of another band" [exec $env(EGRET) listen en -rate 8000 <talk.raw 2>listen.err] "*thank you*"

set before [checksums]
is "adapt, to the same name" [list [output adapt en folder en] [file isfile en/egret-model]] {{} 1}
is "leaves the shipped model alone" [checksums] $before
is "and the new one comes first" [egret::modelFolder en] en
done
