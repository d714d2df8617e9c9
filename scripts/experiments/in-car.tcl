# egret scripts/experiments/in-car.tcl ?FOLDER?
#
# The experiments of the paper on hands-free recognition in a car, with its word recognition rates beside ours: first with
# its own system, then with the default one. Its corpus is not public: car/* stands in for it, with one simulated far
# microphone for its Mic2. Figure 2 goes to FOLDER (.).
# It needs EGRET_DATA and EGRET_NOISE, and trains the eight models that ../bench/lib.tcl's cache lacks.
source [file dirname [info script]]/../bench/lib.tcl

set folder [lindex [concat $argv .] 0]
set tasks {digits commands}
set speeds {stop low high}

# None of these is in the simulated car. The last has the same source as its engine.
set noises [lmap name {babble city rain train engine-b} {
    file join [bench::need EGRET_NOISE "the folder of noise recordings"] $name.flac
}]
set trainings [dict create Matched car/train-far Contam [list libri/train -noise $noises] \
    "Contam, no engine" [list libri/train -noise [lrange $noises 0 end-1]] Clean libri/train]

# Makes a corpus of that name with the attribute snr, and returns its mean.
proc measure {name set} {
    file delete -force [bench::cache car-snr-$name]
    set rows [dict get [egret::measureSNR [egret::local Corpus [bench::data $set]] -out [bench::cache car-snr-$name]] utterances]
    Corpus $name [bench::cache car-snr-$name]
    format %.1f [expr {[tcl::mathop::+ {*}[lmap {- row} $rows {dict get $row snr}]] / [dict size $rows]}]
}

bench::table "Table 2: mean SNR in dB" "" close paper far paper
bench::row training [measure train-close libri/train] 25.9 [measure train-far car/train-far] 9.3
foreach task $tasks paperClose {25.9 25.7} paperFar {9.2 8.9} {
    bench::row $task [measure $task-close car/$task-close] $paperClose [measure $task-far car/$task-far] $paperFar
    Grammar $task [bench::data car/$task.gram]
}

set speedOf [commands-far attribute speed]
dict for {id snr} [commands-far attribute snr] {
    foreach curve [list all [dict get $speedOf $id]] {incr histogram($curve,[expr {round($snr)}])}
}
foreach curve [list all {*}$speeds] {
    for {set snr -20} {$snr <= 40} {incr snr} {dict lappend curves $curve [list $snr [incr histogram($curve,$snr) 0]]}
}
bench::plot $folder/in-car-figure2.svg $curves -title "Commands at the far microphone" -xlabel SNR -xunit dB -ylabel utterances

# Only the digits' speakers have sentences to enrol with. Each speaker of commands enrols with their first four words,
# so those are left out of that test, before adaptation and after.
Corpus digits-enrol [bench::data car/enrol-far]
Corpus digits-rest -from digits-far
set first {}
set rest {}
foreach speaker [commands-far speakers] {
    lappend first {*}[lrange [commands-far ids $speaker] 0 3]
    lappend rest {*}[lrange [commands-far ids $speaker] 4 end]
}
Corpus commands-enrol -from commands-far -ids $first
Corpus commands-rest -from commands-far -ids $rest

# The paper's system decodes once, and enrols by one global matrix for the means.
proc recognise-in-car {corpus {enrolled ""}} {
    set words [dec decode $corpus]
    if {$enrolled eq ""} {return $words}
    egret::decodeUnderMLLR dec $corpus -enrolled $enrolled -update {-depth 0 -variances 0}
}

# The default one does as egret decode does.
proc recognise-default {corpus {enrolled ""}} {
    sys.features clearSpeakers
    if {$enrolled eq ""} {return [egret::decodeBatch dec $corpus]}
    egret::enrol sys [set labels [egret::local Labels $enrolled]]
    egret::decodeBatch dec $corpus -enrolled $labels
}

# The word recognition rate, 100 - WER: in all, or a list with one for each value of an attribute.
proc rate {corpus words} {format %.1f [expr {100 - [dict get [egret::score $corpus $words -replicates 1] wer]}]}
proc ratesBy {corpus words by {order ""}} {
    set groups [dict get [egret::score $corpus $words -replicates 1 -by $by] by $by]
    lmap name [expr {$order ne "" ? $order : [dict keys $groups]}] {format %.1f [expr {100 - [dict get $groups $name wer]}]}
}

# Our rates, each with the paper's in brackets if it has one.
proc beside {ours table task training} {
    set theirs [if {[dict exists $::paper $table $task $training]} {dict get $::paper $table $task $training}]
    lmap rate $ours their $theirs {expr {$their in {{} -} ? $rate : "$rate ($their)"}}
}

set paper {
    3 {digits {Matched {99.1 95.3} Contam {- 80.7} Clean {95.5 30.5}} commands {Matched {99.1 97.5} Contam {- 91.2} Clean {95.7 31.9}}}
    4 {digits {Matched {90.9 96.2 98.4}} commands {Matched {96.8 97.3 98.7}}}
    5 {digits {Matched {96.2 95.8 93.1 95.3} Contam {86.4 82.5 70.0 80.7}} commands {Matched {97.6 97.6 97.0 97.5} Contam {92.3 92.5 85.7 91.2}}}
    6 {digits {Matched {96.9 96.6 94.8 96.3} Contam {95.5 93.0 87.0 92.2}} commands {Matched {98.7 97.7 97.5 97.8} Contam {98.6 97.2 95.4 97.0}}}
}

foreach recipe {in-car default} title {"The paper's system" "The default system"} {
    dict for {training arguments} $trainings {
        set name [expr {"$recipe $training" eq "default Clean" ? "libri-default" : "car-$recipe-[join [string map {, {}} $training] -]"}]
        System sys -load [bench::model $name {*}$arguments -recipe $recipe]
        foreach task $tasks {
            Decoder dec sys -lm $task
            set words($task,$training,far) [recognise-$recipe $task-far]
            # A microphone's matched models are trained on its own kind of speech: for the close one, the clean models.
            if {$training eq "Clean"} {set words($task,close) [recognise-$recipe $task-close]}
            if {$training ni {Matched Contam}} continue
            set words($task,$training,before) [if {$task eq "digits"} {set words($task,$training,far)} {recognise-$recipe $task-rest}]
            set words($task,$training,enrolled) [recognise-$recipe $task-rest $task-enrol]
        }
    }

    puts "\n## $title\n\nWord recognition rates in percent, with the paper's in brackets."
    bench::table "Table 3: by training and microphone" Task Models close far
    foreach task $tasks {
        foreach training [dict keys $trainings] {
            set close [expr {$training in {Matched Clean} ? [rate $task-close $words($task,close)] : ""}]
            bench::row $task $training {*}[beside [list $close [rate $task-far $words($task,$training,far)]] 3 $task $training]
        }
    }

    bench::table "Table 4: matched models, by SNR" Task "below 5 dB" "5 to 15 dB" "above 15 dB"
    foreach task $tasks {bench::row $task {*}[beside [ratesBy $task-far $words($task,Matched,far) snr:5:15] 4 $task Matched]}

    foreach table {5 6} heading {"by speed" "after enrolment"} set {far rest} kind {far enrolled} {
        bench::table "Table $table: $heading" Task Models {*}$speeds all {*}[if {$table == 6} {list "all, before"}]
        foreach task $tasks {
            foreach training {Matched Contam} {
                set found $words($task,$training,$kind)
                bench::row $task $training \
                    {*}[beside [list {*}[ratesBy $task-$set $found speed $speeds] [rate $task-$set $found]] $table $task $training] \
                    {*}[if {$table == 6} {rate $task-rest $words($task,$training,before)}]
            }
        }
    }

    bench::table "The gap between clean and matched models that contamination wins back, in percent" Task Contam "Contam, no engine"
    foreach task $tasks {
        lassign [lmap training [dict keys $trainings] {rate $task-far $words($task,$training,far)}] matched all noEngine clean
        bench::row $task {*}[lmap rate [list $all $noEngine] {format %.0f [expr {100 * ($rate - $clean) / ($matched - $clean)}]}]
    }
}
