# The labs that come with Egret. -solve also tries a wrong answer at every exercise, and fails if that is accepted.
source [file dirname [info script]]/lib/tap.tcl

if {[catch {egret::telephonePrompts; egret::synthesise hello.wav hello} reason]} {
    skip "the labs" $reason
    done
}
foreach number {1 2 3 4 5 6 7 8} {
    set run [runEgret lab $number -solve]
    is "lab $number runs" [dict remove $run out] {status 0 err {}}
    set text [dict get $run out]
    holds "and all its exercises are solved" {[regexp -all {\nExercise\n} $text] == [regexp -all {\nRight\.\n} $text]}
    dict set texts $number $text
}

# The last figure of the last line that starts so.
proc figure {number start} {
    lindex [regexp -all -inline -line "^$start .*?(\[\\d.\]+)$" [dict get $::texts $number]] end
}
holds "lab 6's improvements help" {[figure 6 mixtures] < [figure 6 triphones] && [figure 6 triphones] < [figure 6 monophones]}
holds "lab 8's channel hurts, and adaptation helps" {[figure 8 noisy] > max([figure 8 clean], [figure 8 FSA], [figure 8 MLLR])}

foreach {number lastStep} {3 7 4 7} {
    like "lab $number can be taken up at its end" [dict get [runEgret lab $number -step $lastStep << skip] out] "*That was the last step*"
}
set run [runEgret lab 1 << "answer 1000\nanswer \[expr {\[fs:ADC configure -frameN\] / \$rate}\]\nnext\n"]
like "a student's wrong and right answers" [dict get $run out] "*Not yet.*too high*Hint 1 of 1*Right.*Step 2 of 7*"
like "the list shows the progress" [dict get [runEgret lab] out] "*MFCC  *1 of 7 solved*"

Corpus own -utterances [lmap word {red green blue yellow orange purple black white} {
    egret::synthesise $word.wav [list shining $word window] -voice kal16
}]
own write own
set run [runEgret lab 2 -solve -corpus own]
like "a lab takes other speech" "[dict get $run status] [dict get $run out]" "0 *window-1*Step 6 of 6*"
[Corpus few -from own -ids red] write few
like "but not too little" [runEgret lab 3 -solve -corpus few] "status 1 *needs 8 transcribed utterances*few has 1*"
done
