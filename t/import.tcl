# Sphinx models of the test's own: each form of each file, and their faults.
source [file dirname [info script]]/lib/tap.tcl
source [file dirname [info script]]/lib/sound.tcl
source [file dirname [info script]]/lib/sphinx_models.tcl

System sys
proc load {folder args} {egret::readSphinx sys $folder $folder/words.dict {*}$args}
proc import {args} {load [sphinx::write source {*}$args]}
proc rows {matrix} {lmap i [sphinx::count [$matrix configure -rowN]] {$matrix row $i}}
proc expected {function book stream length} {
    lmap g {0 1} {lmap d [sphinx::count $length] {sphinx::$function $book $stream $g $d}}
}
writeWav hiss.wav [hiss 1]

# The senones that Sphinx gives a phone: its triphone at any position, then with pauses beyond the word, then its own.
proc senones {base left right position} {
    lassign [lmap phone [list $left $right] {expr {[sphinx::isFiller $phone] ? "SIL" : $phone}}] left right
    set paused [list [expr {$position in {b s} ? "SIL" : $left}] [expr {$position in {e s} ? "SIL" : $right}]]
    foreach context [list [list $left $right] $paused {- -}] {
        foreach place [list $position i b e s -] {
            foreach hmm [sphinx::hmms] {
                if {[lrange $hmm 0 3] eq [list $base {*}$context $place]} {return [lindex $hmm end]}
            }
        }
    }
}

proc wrongContexts {} {
    set wrong {}
    foreach base $sphinx::phones {foreach left $sphinx::phones {foreach right $sphinx::phones {
        foreach {position before own} {i {} {}  b {WB WE} WB  e {} {WB WE}  s {WB WE} {WB WE}} {
            set polyphone [list [list $left {*}$before] [list $base {*}$own] $right]
            set got [lmap state {0 1 2} {sys.tree get ROOT-$state $polyphone}]
            if {$got ne [lmap senone [senones $base $left $right $position] {string cat $base ($senone)-1}]} {
                lappend wrong $polyphone
            }
        }
    }}}
    return $wrong
}

foreach order {little big} {
    foreach {mdef weights} {text exact binary 8 binary 4} {
        set form "$order-endian, $mdef, $weights weights"
        is "$form: the kind" [dict get [import -order $order -mdef $mdef -weights $weights] kind] tied-mixture
        is "$form: every context has its senones" [wrongContexts] {}
        near "$form: Gaussians" [list [rows sys.codebooks:B-3.means] [rows sys.codebooks:A-2.variances]] \
            [list [expected mean 2 2 13] [expected variance 1 1 13]]
        near "$form: weights" [lmap name {B(21)-2 B(26)-3 A(16)-1} {sys.distribs:$name.weights puts}] \
            [lmap {senone stream} {21 1 26 2 16 0} {
                lassign [lmap g {0 1} {sphinx::weight $senone $stream $g}] a b
                list [expr {$a / ($a + $b)}] [expr {$b / ($a + $b)}]
            }]
    }
}
is "a triphone may have transitions of its own" \
    [list [sys.topoTree get ROOT {{SIL WB WE} {A WB WE} SIL}] [sys.topoTree get ROOT {B A C}]] {tmat2 tmat1}
sys.transitions write transitions
near "counts become costs, with skips" [lindex [lsearch -inline [split [readFile transitions] \n] {tmat0-0 *}] 1] \
    [list [list 0 [expr {log(4)}]] [list 1 [expr {log(2)}]] [list 2 [expr {log(4)}]]]
is "fillers come from noisedict, but not sentence marks" [lsort [sys.dictionary:]] [lsort {<sil> {[NOISE]} a ab bac bac(2)}]
is "a filler stands for unknown words" [sys configure -noise] +NSN+

is "a codebook for each senone" [dict get [import -bookN 27 -lengths 39 -params ""] kind] continuous
near "with its own means" [rows sys.codebooks:B(22).means] [expected mean 22 0 39]
is "one codebook" [dict get [import -bookN 1 -lengths {12 24 3 12} -params "-feat s2_4x"] kind] semi-continuous
near "with streams of their own lengths" [rows sys.codebooks:ALL-3.means] [expected mean 0 2 3]

# Features, from the normalised cepstra by their definitions.
proc c {t} {sys.features:CMS.data row [expr {20 + $t}]}
proc minus {a b} {lmap x $a y $b {expr {$x - $y}}}
proc d {k {t 0}} {minus [c [expr {$t + $k}]] [c [expr {$t - $k}]]}
proc dd {} {minus [d 2 1] [d 2 -1]}
proc frame {feature} {sys.features:$feature.data row 20}
proc rest {args} {join [lmap vector $args {lrange $vector 1 end}]}
proc firsts {args} {lmap vector $args {lindex $vector 0}}
sys.features eval hiss.wav
near "s2_4x" [lmap stream {1 2 3 4} {frame FEAT$stream}] \
    [list [rest [c 0]] [rest [d 2] [d 4]] [firsts [c 0] [d 2] [dd]] [rest [dd]]]
foreach {params lengths script} {
    "-feat 1s_c_d_dd"    39 {list [c 0] [d 2] [dd]}
    "-feat 1s_c_d_ld_dd" 52 {list [c 0] [d 2] [d 4] [dd]}
    "-feat 1s_c_d"       26 {list [c 0] [d 2]}
    "-feat 1s_3c"        91 {lmap t {-3 -2 -1 0 1 2 3} {c $t}}
    "-feat s3_1x39"      39 {list [rest [c 0] [d 2]] [firsts [c 0] [d 2] [dd]] [rest [dd]]}
    "-feat cep -cmn none -agc max" 13 {c 0}
    "-svspec 1-12/0,13,26 -varnorm yes" {12 3} {list [rest [c 0]] [firsts [c 0] [d 2] [dd]]}
} {
    import -params $params -lengths $lengths
    sys.features eval hiss.wav
    near $params [frame FEAT] [eval $script]
}
sphinx::write source -params "-feat 1s_c -ncep 3 -cmninit 40,3" -lengths 2
sphinx::writeArray source/feature_transform big {1 3 3} {1 2 0  0 0 -1  9 9 9} 0
load source
sys.features eval hiss.wav
lassign [c 0] x y z
near "feature_transform, cut to the means' length" [frame FEAT] [list [expr {$x + 2 * $y}] [expr {-$z}]]
near "-cmninit gives the starting means" [dict get [sys.features startingMeans] CMS] {40 3 0}
load [sphinx::write source] -settings {-samprate 8000 -upperf 3500 -nfilt 31}
sys.features eval hiss.wav
is "-settings override, and the transform keeps Sphinx's 512 points" [sys.features:FFT configure -coeffN] 257
load [writeFile source/feat.params "\ufeff# mine\r\n-svspec\t0-12/13-25/26-38  -nfft 1024 # finer\r\n\r\n"; set _ source]
like "feat.params as editors save it" [sys.features desc] "*-fftN 1024*"

# Faults.
proc refuses {name file edit pattern args} {
    sphinx::write source {*}$args
    set bytes [expr {[file exists source/$file] ? [readFile source/$file iso8859-1] : ""}]
    sphinx::put source/$file [eval $edit]
    ok $name [expr {[catch {load source} message] && [string match source/$file$pattern $message]}] $message
}
refuses "a cut" means {string range $bytes 0 end-9} {: the file is cut short*}
refuses "a changed byte" variances {string replace $bytes 100 100 \x55} {: *its checksum is wrong}
refuses "more bytes" mixture_weights {string cat $bytes abc} {: the file has 3 bytes more*}
refuses "another kind of file" means {string cat hello} {: this is not a Sphinx parameter file*}
refuses "an empty file" transition_matrices {} {: the file is empty}
refuses "a huge shape" means {string replace $bytes 40 43 \xff\xff\xff\x7f} {: the header is damaged*}
refuses "a short sendump" sendump {string range $bytes 0 end-1} {: the file is cut short*} -weights 4
refuses "another model's sendump" sendump {sphinx::sendump big 2 8} {: it is for 27 senones, 2 streams*} -weights 8
refuses "a short binary mdef" mdef {string range $bytes 0 end-1} {: the file is cut short*} -mdef binary
refuses "a senone out of range" mdef {string map {"25 26 N" "25 27 N"} $bytes} {:23: there is no senone 27*}
refuses "an unknown phone" mdef {string map {"A B C b" "A Q C b"} $bytes} {:16: no phone named "Q"*}
refuses "a missing line" mdef {regsub {B C C.*} $bytes ""} {:*has 13 phones and triphones, but its header counts 14}
refuses "a senone of two codebooks" mdef {string map {"25 26 N" "25 20 N"} $bytes} {: the phones A and B * share senone 20}
refuses "an unknown setting" feat.params {string cat $bytes "-warp_params 1.1"} {:2: "-warp_params" is not a feature setting*}
refuses "an unknown -feat" feat.params {string cat "-feat 13,13"} {:1: -feat must be one of*}
refuses "a setting with no value" feat.params {string cat "-nfilt"} {:1: -nfilt has no value}
refuses "other features than the means have" feat.params {} {: the settings give 39 coefficients, but *has 13 + 13 + 13}
refuses "a bad -svspec" feat.params {string cat "-svspec 0-12/13-39"} {: -svspec must cut*}
refuses "bands beyond half the rate" feat.params {string cat $bytes "-samprate 8000"} {: -lowerf and -upperf must rise*}
refuses "a filler with no phone" noisedict {string cat "++UM++ +UM+\n"} {: the model has no phone +UM+}
sphinx::writeArray [sphinx::write source]/transition_matrices little {5 3 4} [join [lrepeat 5 {1 1 0 0  1 1 1 0  0 0 1 1}]]
fails "a move backward" {load source} FORMAT {source/transition_matrices: in matrix 0, state 1 leads to state 0*}
file delete [sphinx::write source]/mixture_weights
fails "no weights" {load source} IO {source has neither mixture_weights nor sendump}
is "a refusal leaves the system as it was" [sys.codebooks itemN] 15

expr {srand(1)}
set unnamed {}
foreach {file weights} {mdef 8 sendump 8 sendump 4 transition_matrices 8} {
    set good [readFile [sphinx::write source -mdef binary -weights $weights]/$file iso8859-1]
    foreach - [lrepeat 60 0] {
        set at [expr {int(rand() * [string length $good])}]
        sphinx::put source/$file [expr {rand() < 0.2 ? [string range $good 0 $at]
            : [string replace $good $at $at [format %c [expr {int(rand() * 256)}]]]}]
        if {[catch {load source} message] && ![string match source/* $message]} {lappend unnamed $message}
    }
}
is "random damage never crashes, and each refusal names a file" $unnamed {}

# The subcommand.
sphinx::write top/hmm
file rename top/hmm/words.dict top/all.dic
writeFile top/all.dic "[readFile top/all.dic]queue Q A\n"
set run [runEgret import top model]
like "import finds the model and its dictionary" $run {status 0 *left out 1 pronunciation *: Q*saved model: a tied-mixture*needs -lm*}
like "the model decodes" [runEgret decode model hiss.wav -list [writeFile list "bac\n"]] "status 0 out {bac (hiss)\n}*"
foreach name {words.lm words-phone.lm} {writeFile top/$name "\\data\\\n\\1-grams:\n-99 <s>\n-1 </s>\n-1 bac\n\\end\\\n"}
like "and the language model of words" [runEgret import top model] {status 0 *its language model is */top/words.lm*}
like "which is then the default" [runEgret decode model hiss.wav] "status 0 out {*(hiss)\n}*"
like "unless none is wanted" [runEgret import top model -lm ""] {status 0 *needs -lm*}
like "or the dictionary is another" [runEgret import top model -dict top/all.dic] {status 0 *needs -lm*}
writeFile top/other.dict "a A\n"
like "two dictionaries" [runEgret import top model] {status 2 *several dictionaries; give -dict*}
like "a dictionary of other phones" [runEgret import top model -dict [writeFile q.dic "q Q\n"]] {status 1 *q.dic has no word*}
like "not a model" [runEgret import model other] {status 1 *model is not a Sphinx model*}
like "the source is never replaced" [runEgret import top/hmm top/hmm -dict top/all.dic] {status 1 *not a model*}
sphinx::put old.lm.DMP [binary format ia*x 17 "Darpa Trigram LM"]
fails "a DMP model's converter is named" {NGramLM lm old.lm.DMP} FORMAT {*sphinx_lm_convert*}
done
