# A teacher's own lab: answers, hints, progress, the report, and mistakes in the lab's file.
source [file dirname [info script]]/lib/tap.tcl

set source {
    title "Sums <&>"
    step "Adding"
    prepare {set numbers {1 2 4}; puts preparing}
    say {Here are
        some numbers.

            kept   as it is}
    run {egret::plot [list numbers $numbers] -title "The numbers"}
    ask {What is their sum?}
    hint {First hint.}
    hint {Second hint.}
    solution {set sum [tcl::mathop::+ {*}$numbers]}
    say {Well added.}

    step "Doubling"
    task {Write double.}
    hint {Multiply.}
    solution {proc double {x} {expr {2 * $x}}}
    check {lab::near [double 4] 8 -what "double 4" -slips {16 "That is the square."}}

    step "The end"
    run {double [llength $numbers]}
}
writeFile sums.tcl $source

# What the lab prints when these lines are typed.
proc sitting {lines args} {
    set run [runEgret lab sums.tcl {*}$args << [join $lines \n]\n]
    string cat [dict get $run out] [dict get $run err]
}

like "nothing to report yet" [sitting {} -report work.html] "*you have not started*"
set text [sitting {{answer 6} {answer 9} {answer 7,0} {answer {1 2}} {info exists sum} {puts "sum: [info exists sum]"} next}]
like "a step shows its text, commands and pictures" $text "*Step 1 of 3: Adding*Here are some numbers.*egret% egret::plot*The numbers*"
like "a wrong answer gets a hint" $text "*Not yet.*too low*Hint 1 of 2: First hint.*too high*Hint 2 of 2: Second hint.*"
like "and a malformed one, the cause" $text {*"7,0" is not a number*is 1 number, not 2*}
like "checking gives nothing away" $text "*sum: 0*"
like "an exercise cannot be passed over by mistake" $text "*there is an exercise to do first*"
holds "what follows it is still hidden" {![string match "*Well added*" $text]}

set text [sitting {{answer [expr {3 + 4}]} next answer {proc double x {expr {$x * $x}}} answer {proc double x {list 3}} answer}]
like "a right answer" $text "*Right.*Well added.*Step 2 of 3*"
like "a check says what went wrong" $text {*invalid command name "double"*That is the square.*double 4 gives "3", and should give "8".*}

set text [sitting {outline again {egret::plot {<b> {3 1}}} {set note "<script>"} skip next next}]
like "the lab goes on where it was left" $text "*Rebuilding what step 1 made*Step 2 of 3*"
holds "and rebuilds unseen" {![regexp {preparing|The numbers} $text]}
like "the outline" $text "*1  Adding    solved, 4 wrong answers, 2 hints*2  Doubling  not done*you are here*"
like "a skipped solution serves later steps" $text "*Step 3 of 3*\n6\n*last step: 1 of 2 solved*"

set text [sitting {{proc double x {expr {$x + $x}}} answer} -step 2]
like "a skipped exercise can be done later" $text "*Step 2 of 3*Right.*"
like "a solved one need not be done again" [sitting {solution next} -step 1] "*You have solved this*Step 2 of 3*"

sitting {} -report work.html -student "A <i> B"
set page [readFile work.html]
like "the report has the name, and how each exercise went" $page "*A &lt;i&gt; B*2 of 2 solved*1. Adding<td>solved, 4 wrong answers, 2 hints<td>7*"
like "and what was typed" $page {*% proc double x {expr {$x + $x}}*}
is "and both pictures" [regexp -all {<img |<pre class=drawing>} $page] 2
holds "as text only" {![regexp {<script|<i>|<&>|<b> } $page]}

like "other speech needs a new start" [sitting {} -model other] "*another -model; -restart forgets them*"
like "a step that is not there" [sitting {} -step 9] "*the lab has 3 steps*"
set before [readFile [set progress [glob ~/.local/state/egret/labs/sums-*/progress]]]
set run [runEgret lab sums.tcl -solve -report worked.html]
like "-solve runs it all" $run "status 0 out *egret% set sum*Right.*Well added.*Step 3 of 3* err {}"
like "and reports the worked solution" [readFile worked.html] "*solution shown*% set sum*"
is "but leaves the progress alone" [readFile $progress] $before
writeFile $progress "inputs \{"
like "damaged progress" [sitting {}] "*progress is damaged; -restart*"
like "a new start" [sitting outline -restart] "*1  Adding    not done *"

foreach {name from to message} {
    "a solution that its check rejects" {2 * $x} {3 * $x} {*step 2, "Doubling": the check rejects the solution: double 4 gives*}
    "a check that takes anything" {lab::near [double 4] 8} {list} {*step 2, "Doubling": the check accepts a wrong answer*}
    "an error in a script" {double [llength} {treble [llength} {*step 3, "The end": invalid command name "treble"*}
    "no hint" {hint {Multiply.}} {} {*bad.tcl: the exercise of "Doubling" needs a hint and a solution*}
    "a hint with no question" {task {Write double.}} {} {*bad.tcl:18: this must follow an ask*}
    "two steps of one name" {step "The end"} {step Adding} {*two steps named "Adding"*}
    "no title" {title "Sums <&>"} {} {*bad.tcl is not a lab*}
} {
    set run [runEgret lab [writeFile bad.tcl [string map [list $from $to] $source]] -solve]
    like $name "[dict get $run status] [dict get $run err]" "1 $message"
}
like "a file as Windows saves it" [runEgret lab [writeFile windows.tcl \ufeff[string map {\n \r\n} $source]] -solve] "status 0 *"
like "a number that is no lab's" [runEgret lab 99] "status 2 *choose from 1 to 8*"
like "the list" [dict get [runEgret lab] out] "*  1  From waveform to MFCC *exercises*  8  VTLN*"
done
