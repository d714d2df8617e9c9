# A system built by hand from JANUS's description files; its parameters; saving and loading it.
source [file dirname [info script]]/lib/tap.tcl

FeatureSet fs
[PhonesSet classes [Phones phones]] read [writeFile phonesSet "PHONES SIL A B\nSTOP B\n"]
[Tags tags] read [writeFile tags "WB\n"]
[Dictionary words phones tags] read [writeFile dictionary "{ab} {{A WB} {B WB}}\n{a} {{A WB}}\n"]
[CodebookSet cbs fs] read [writeFile codebookSet "SIL X 1 2 DIAGONAL\nA X 2 2 DIAGONAL\nB X 1 2 DIAGONAL\n"]
[DistribSet dss cbs] read [writeFile distribSet "SIL SIL\nA(1) A\nA(2) A\nB B\n"]
[Tree tree phones classes tags dss] read [writeFile tree {
    ; node question no yes undefined model
    ROOT-m {0=SIL} speech leaf-SIL - -
    speech {0=A} leaf-B a - -
    a {+1=STOP 0=WB} - before-stop - A(1)
    before-stop {} - - - A(2)
    leaf-B {} - - - B
    leaf-SIL {} - - - SIL
}]
[TmSet tms] read [writeFile transitions "one {{0 0.5} {1 1}}\n"]
[TopoSet topologies [SenoneSet senones tree] tms] read [writeFile topologies "short {ROOT-m} {one}\n"]
[Tree topoTree phones classes tags topologies] add ROOT {} - - - short
System sys -dictionary words -topoTree topoTree

is "a system reaches the parts that it was made from" [list [sys.codebooks:] [sys configure -dictionary]] {{SIL A B} words}
is "descent" [lmap context {{SIL {A WB} B} {SIL A B} {A {A WB} {}} B} {tree get ROOT-m $context}] {A(2) A(1) A(1) B}
is "the tree's width" [tree configure -width] 1

cbs:A set {{0 0} {4 0}} {{1 1} {1 4}}
cbs:B.means := {{-5 5}}
cbs:SIL.means set 0 1 -9
dss:A(2).weights := {3 1}
is "weights are scaled" [dss:A(2).weights] {0.75 0.25}
fs set X {{0 -9} {0 0} {4 2} {-5 5} {0 -9}}
set log2pi [expr {log(2 * acos(-1))}]
near "a mixture's cost" [lindex [dss:A(2) scores] 2] [expr {$log2pi - log(0.75 * exp(-10) + 0.25 * exp(-0.5) / 2)}]
dss scores [FMatrix scores]
near "all costs" [scores column 2] [dss:A(2) scores]
cbs:B.variances := {{4 4}}
near "an edit takes effect at once" [lindex [dss:B scores] 3] [expr {$log2pi + log(4)}]

[HMM hmm sys] make {AB.}
[Path path] viterbi hmm
is "the path's senones" [path senones sys] {SIL A(2) A(2) B SIL}
is "its word" [lindex [path words] 1] {word AB. variant ab kind word from 1 to 3 start 0.01 end 0.04}
is "its phones" [lmap phone [path phones] {dict get $phone phone}] {SIL A B SIL}
fails "beta needs forward-backward" {path.beta} STATE {Viterbi gives only alpha*}
set total [path fwdBwd hmm]
near "alpha and beta give gamma" [expr {exp($total - [path.alpha get 2 1] - [path.beta get 2 1])}] [path.gamma get 2 1]
fails "alpha cannot be edited" {path.alpha set 0 0 1} STATE {alpha can be read but not changed*}
path.gamma set 1 1 0.25
[Statistics stats sys] accu path
near "an edited gamma is what is accumulated" [tcl::mathop::+ {*}[stats:A.sums column 4]] 1.25 1e-3
tree add a {} - - - A(1)
path viterbi hmm
is "an HMM follows a change of tree" [path senones sys] {SIL A(1) A(1) B SIL}
fails "a word with no pronunciation and no noise phone" {hmm make {ab zebra}} DATA {the dictionary has no word "zebra"*-noise*}

foreach {name script code pattern} {
    "a wrong dimension" {cbs:B.means := {{1 2 3}}} SHAPE {codebook B has 2 dimensions*}
    "a zero variance" {cbs:B.variances set 0 0 0} ARGUMENT {codebook B needs variances*}
    "negative weights" {dss:A(1).weights := {2 -1}} ARGUMENT {*must not be negative*}
    "too few weights" {dss:A(1).weights := 1} SHAPE {*needs 2 weights*}
    "an unknown codebook" {dss add C Q} NAME {no codebook named "Q"*}
    "full covariances" {cbs add C X 1 2 FULL} FORMAT {covariances must be DIAGONAL*}
    "a short record" {cbs read [writeFile bad "C X 1 2\nD X 1\n"]} FORMAT {bad:2: expected "name feature refN dimN DIAGONAL", found 3 fields}
    "a question too wide" {tree add n +3=A - - - B} FORMAT {*position must be from -2 to +2*}
    "an unknown class" {tree add n 0=STOPS - - - B} NAME {*did you mean "STOP"?}
    "a state that cannot be left" {tms add stuck {{0 0}}} FORMAT {stuck needs a transition with offset 1*}
    "a probability for a cost" {tms add odd {{0 -0.5} {1 1}}} ARGUMENT {a transition's cost*}
    "an uneven topology" {topologies add odd {ROOT-m ROOT-m} one} SHAPE {odd has 2 roots and 1 transitions*}
    "a tree of the wrong kind" {sys configure -topoTree tree} TYPE {*must lead to a TopoSet*}
    "a dictionary of other phones" {sys configure -dictionary [Dictionary foreign]} TYPE {*same Phones*}
    "an object of the wrong type" {DistribSet other fs} TYPE {codebooks must be of type CodebookSet, but fs is of type FeatureSet}
} {
    fails $name $script $code $pattern
}
is "those changed nothing" [list [cbs:] [cbs:B.means] [cbs:B.variances] [tms:] [tree index n]] {{SIL A B} {{-5.0 5.0}} {{4.0 4.0}} one -1}
fs set X {{1 2 3}}
fails "a feature of the wrong dimension" {path viterbi hmm} SHAPE {the feature X has 3 dimensions, but its codebooks have 2}
tree add a {} a - - -
fails "a loop in a tree" {hmm states} STATE {the phone A has no distribution: it leads to the node a, which is part of a loop}
tree add a {} - - - A(1)

proc contents {folder} {lmap file [lsort [glob -directory $folder *]] {list [file tail $file] [readFile $file binary]}}
fs setDesc {$fes readADC ADC $arg(ADC) -rate 8000; $fes adc2mel X ADC 20ms -melN 2}
sys configure -lm [NGramLM lm -sentences {{ab a}}] -lmWeight 7.5 -beamScale 1.5 -passN 3
sys save model
foreach object {fs classes phones tags words cbs dss tree tms senones topologies topoTree lm} {$object destroy}
is "parts outlive their names" [sys.tree get ROOT-m B] B
[System loaded -load model] save copy
ok "saving what was loaded gives the same bytes" [expr {[contents model] eq [contents copy]}]
is "with its settings" [lmap setting {-lmWeight -beamScale -passN} {loaded configure $setting}] {7.5 1.5 3}

writeFile model/notes.txt mine
sys configure -lm {}
sys save model
is "saving again keeps the user's files, and drops stale ones" [list [readFile model/notes.txt] [file exists model/lm.bin] [glob model*]] {mine 0 model}
writeFile thesis/chapter.tex words
fails "another folder is never replaced" {sys save thesis} IO {thesis exists and is not a model*}
fails "nor a file" {sys save thesis/chapter.tex} IO {*exists and is not a model*}
is "and is whole" [contents thesis] {{chapter.tex words}}
fails "an empty system is not saved" {[System empty] save model} STATE {there are no distributions yet*}
fails "a missing model" {loaded load absent} IO {there is no model at absent*}
fails "a folder that is not a model" {System other -load thesis} FORMAT {thesis is not a model*}

set library $::egret::library
set ::egret::library [file normalize installed/tcl/lib]
file mkdir installed/models
file copy copy installed/models/tiny
is "a shipped model loads by its name" [[System shipped -load tiny] configure -lmWeight] 7.5
[FeatureSet features] load tiny
is "and so do its features" [features steps] [shipped.features steps]
fails "but not by a path" {shipped load ./tiny} IO {there is no model at ./tiny*}
shipped configure -lmWeight 3
shipped save tiny
ok "saving to its name leaves it alone" [expr {[contents installed/models/tiny] eq [contents copy]}]
is "and the folder here then wins" [[System mine -load tiny] configure -lmWeight] 3.0
set ::egret::library $library

set bytes [readFile copy/codebooks.bin binary]
writeFile copy/codebooks.bin [string range $bytes 0 end-9] binary
fails "a truncated file" {loaded load copy} FORMAT {copy/codebooks.bin is cut short*}
writeFile copy/codebooks.bin [string replace $bytes 100 100 x] binary
fails "an altered file" {loaded load copy} FORMAT {copy/codebooks.bin was altered*}
writeFile copy/egret-model "format 99\n"
fails "a later format" {loaded load copy} FORMAT {copy/egret-model:1: the model has format 99*upgrade Egret}
is "the system is as it was" [loaded.codebooks:B.means] {{-5.0 5.0}}
done
