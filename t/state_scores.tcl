# Frame labels out, and state scores in.
source [file dirname [info script]]/lib/tap.tcl
source [file dirname [info script]]/lib/tones.tcl

tones::train 20
Corpus test [tones::corpus test 4 2]
[Labels aligned test] align sys
set id test-000

proc names {folder} {dict keys [readFile $folder/ali.names]}
proc labelsIn {folder id} {
    set names [names $folder]
    lmap number [[[egret::local Archive $folder/ali.scp] item $id].data row 0] {lindex $names [expr {int($number)}]}
}
foreach format {npy txt ark textArk} {
    set report [egret::writeFrameLabels aligned sys $format -format $format]
    is "$format: each frame has its senone" [labelsIn $format $id] [aligned:$id senones sys]
}
set frames [concat {*}[lmap each [test ids] {aligned:$each senones sys}]]
set classN [llength [sys.distribs:]]
is "the report" [dict remove $report unseenN] [list utteranceN 4 frameN [llength $frames] classN $classN]
[FVector priors] read ark/ali.priors
near "priors are shares of the frames" [priors puts] [lmap name [names ark] {
    expr {([llength [lsearch -all -exact $frames $name]] + 0.5) / ([llength $frames] + 0.5 * $classN)}
}] 1e-6
egret::writeFrameLabels aligned sys phones -unit phone
is "each frame has its phone" [labelsIn phones $id] [concat {*}[lmap phone [aligned:$id phones] {
    lrepeat [expr {[dict get $phone to] - [dict get $phone from] + 1}] [dict get $phone phone]
}]]
like "NumPy gets whole numbers" [readFile phones/$id.ali.npy binary] "*'<i4'*'shape': ([aligned:$id configure -frameN],)*"
fails "nothing to write" {egret::writeFrameLabels [Labels empty test] sys none} STATE "*align first"

# The Gaussians' own scores, in each form that they might come in, must give the Gaussians' own results.
Archive likelihoods
Archive posteriors
Archive sparse
FMatrix m
foreach each [test ids] {
    sys.features eval test:$each
    sys.distribs scores m
    m *= -1
    likelihoods put $each m
    sparse put $each [lmap {row - -} [m puts] {set row}]
    m /= 4
    m += [list [lmap prior [priors puts] {expr {log($prior)}}]]
    posteriors put $each m
}
Decoder dec sys -lookahead 0
set expected [dec decode test]
set cost [dict get [dec report] score]
set timed [dec words $id]
is "log likelihoods give the same words" [dec decode test -scores [StateScores plain likelihoods]] $expected
is "and times" [dec words $id] $timed
priors *= 1000
dec decode test -scores [StateScores scaled posteriors -priors priors -scale 4]
near "log posteriors, with counts for priors and a scale, cost the same" [dict get [dec report] score] $cost 0.5
is "a row for every third frame" [dec decode test -scores [StateScores thirds sparse -step 3]] $expected
is "covers all the frames" [dict get [dec report] frameN] [llength $frames]

likelihoods write files -format txt
writeFile files/test-001.txt [regsub -all -line {\S+$} [readFile files/test-001.txt] -inf]
file delete files/test-002.txt
writeFile files/test-003.txt [join [lrange [split [readFile files/test-003.txt] \n] 9 end] \n]
set results [dec decode test -scores [StateScores patchy [Archive folder files]]]
is "a probability of 0 is allowed" [dict get $results test-001] [dict get $expected test-001]
like "absent scores, or too few, skip only their utterance" [dec problems] \
    "test-002 {files has no scores for it} test-003 {it has * frames, but its scores have * rows*}"
set frameN [aligned:$id configure -frameN]
sparse put $id [lrepeat $frameN [lrepeat $classN [expr {1.0 / $classN}]]]
fails "probabilities are not taken for logarithms" {dec decode test -scores [StateScores raw sparse]} FORMAT "*give their logarithms"
sparse put $id [lrepeat $frameN {-1 -2}]
fails "another system's scores" {dec decode test -scores raw} SHAPE "*2 columns, but the system has $classN*"
fails "logarithms are not taken for priors" {plain configure -priors {-1 -2}} ARGUMENT "*not logarithms"
fails "one utterance" {dec decode test:$id -scores plain} USAGE "*need a whole Corpus"

dec configure -latticeBeam 100
dec decode test
set timed [dec words $id]
dec configure -keepLattices 0
dec decode test
is "confidences outlast their lattice" [dec words $id] $timed
fails "which is gone" {Lattice lat dec $id} STATE "*-keepLattices 1*"

sys save model
posteriors write net
set options {-scores net/feats.scp -priors npy/ali.priors -scoreScale 4}
is "egret decode" [runEgret decode model test {*}$options] [runEgret decode model test -adapt none]
proc timesOf {run} {lmap line [split [string trim [dict get $run out]] \n] {lrange [split $line] 2 3}}
near "egret align" [timesOf [runEgret align model test {*}$options]] [timesOf [runEgret align model test -adapt none]] 0.011
like "which has no confidences for them" [runEgret align model test {*}$options -report r.tsv] "status 2 *-report needs confidences*"
fails "nor tolerance" {aligned align sys -scores plain -tolerant 1} ARGUMENT "-tolerant needs the Gaussians*"
like "such scores cannot be adapted" [runEgret decode model test {*}$options -adapt batch] "status 2 *leave out -adapt*"
like "priors alone" [runEgret decode model test -priors npy/ali.priors] "status 2 *-priors needs -scores*"
done
