# The object system: names, paths, arguments, methods in Tcl, and lifetimes.
source [file dirname [info script]]/lib/tap.tcl

proc corpusOf {name args} {
    Corpus $name -utterances [lmap id $args {dict create id $id audio a.wav speaker s words [list $id]}]
}

is "a constructor returns the name" [FMatrix m 2 3] m
is "configure lists" [m configure] {-rowN 2 -colN 3}
is "and reads, with one dash or two" [m configure --colN] 3
fails "a read-only setting" {m configure -rowN 1} ARGUMENT "-rowN can be read but not set"
fails "an unknown setting" {m configure -rows} NAME {no option named "-rows"; did you mean "-rowN"?}
fails "an unknown method" {m transpos} NAME {FMatrix has no method "transpos"; did you mean "transpose"?}
fails "a missing argument" {m get 0} USAGE "colX is missing; usage: m get rowX colX"
fails "a word too many" {m get 0 0 0} USAGE {"0" is one word too many; *}
fails "not a number" {m set 0 0 nan} ARGUMENT {* must be a finite number, not "nan"}
is "010 is ten" [[FVector v 010] configure -dimN] 10
fails "a command's name" {FMatrix dict} NAME {"dict" is already a command; *}
foreach name {a.b a:b -x ""} {
    fails "the name \"$name\"" [list FMatrix $name] NAME "* cannot name an object: *"
}
fails "a type of items" {Utterance u} TYPE "objects of type Utterance exist only inside others; *"
fails "a failed constructor" {FMatrix m -1} ARGUMENT "rowN must be from 0 *"
is "leaves the old object" [m configure -rowN] 2

m := {{1 2} {3 4}}
[FMatrix n] := m
n += m
n += [lrepeat 2 [list 1 1]]
is ":= copies and += adds" [list [m] [n]] {{{1.0 2.0} {3.0 4.0}} {{3.0 5.0} {7.0 9.0}}}
n := [list m]
is "a name that is also a list" [n] [m]
n := @[writeFile n.txt "{5 6}\n"]
is "@file" [n] "{5.0 6.0}"
fails "an unknown object" {n := mmm} NAME {no object named "mmm"*}

foreach call {{FMatrix -help} FMatrix {m -help} {help m}} {
    like $call [{*}$call] "FMatrix: *Settings:*Methods:*"
}
like "a method's help" [m get --help] "<FMatrix> get rowX colX\n*"
fails "help on nothing" {help FMatrx} NAME {there is no help on "FMatrx"; did you mean "FMatrix"?}

set bird [encoding convertfrom utf-8 \xf0\x9f\x90\xa6]
set ids [list a a.d. a: a:b 08 {$x[y]} \{ item(0) é $bird]
corpusOf c {*}$ids
is "set: lists the items" [lsort [c:]] [lsort $ids]
foreach id $ids {
    is "the item $id" [list [c:$id configure -id] [c item $id configure -id] [c.item([c index $id]) configure -id]] \
        [lrepeat 3 $id]
}
fails "a wrong type" {n := c} TYPE "* must be of type FMatrix*, but c is of type Corpus"
fails "an unknown item" {c:zzzz type} NAME {no Utterance named "zzzz"*}
fails "a number out of range" {c.item(10) type} NAME "no item 10: there are 10, numbered from 0"
fails "no items" {m:a} TYPE "an object of type FMatrix has no items"
fails "no sub-objects" {m.a} NAME "an object of type FMatrix has no sub-objects"
fails "a listing with a method" {c: type} USAGE {a path that ends in ":" *}
fails "destroying an item" {c:a destroy} STATE "this Utterance belongs to another object*"
is "an object's name beyond U+FFFF" [[corpusOf $bird x]:x type] Utterance
$bird destroy
egret::output $bird.txt é$bird
is "output is UTF-8" [readFile $bird.txt binary] \xc3\xa9\xf0\x9f\x90\xa6

FeatureSet fs -cacheMB 7
is "a constructor takes settings" [fs configure -cacheMB] 7
fails "a failed configure" {fs configure -cacheMB 9 -rate 1} ARGUMENT "-rate can be read but not set"
is "changes nothing" [fs configure -cacheMB] 7
fs set F {{1 2}}
fs set F.data {{3 4}}
is "path. lists the sub-objects" [fs:F.] data
is "the longest name wins" [list [fs:F.data type] [fs:F.data.data] [[fs item F].data]] {Feature {{3.0 4.0}} {{1.0 2.0}}}
fs.item(0).data += fs:F.data.data
is "a path as an argument, and an edit through one" [fs.item(0).data] {{4.0 6.0}}
fails "an unknown sub-object" {fs:F.date} NAME {no sub-object named "date"; did you mean "data"?}

proc tag {label self args} {list $label [$self configure -id] $args}
Utterance method tag {tag label}
is "a method in Tcl" [c:a.d. tag 1 2] {label a.d. {1 2}}
like "has help" [c:a tag -help] "*calls tag label*"
fails "and replaces none in C" {FMatrix method get tag} NAME "FMatrix already has a built-in method get; *"
FMatrix method vanish {apply {{self} {$self destroy; objects FMatrix}}}
is "a method may destroy its object" [n vanish] m

egret::method FMatrix scaled {A scaled element.} {{rowX {integer 0 1} "a row"} {?colX? integer "a column" 1}} {
    {-by real "the factor" 2}
    {-negate boolean "change the sign"}
} {
    expr {[$self get $rowX $colX] * $by * ($negate ? -1 : 1)}
}
is "a declared method" [list [m scaled 0] [m scaled 1 0 -by 10] [m scaled 0 -negate]] {4.0 30.0 -4.0}
fails "checks ranges" {m scaled 2} ARGUMENT "rowX must be from 0 to 1, not 2"
fails "and shows its usage" {m scaled} USAGE "rowX is missing; usage: m scaled rowX ?colX? ?-option value ...?"
like "and its help" [m scaled -help] "<FMatrix> scaled *the factor (real; default 2)*"
egret::command ::idsOf {Ids.} {{corpus... {object Corpus} corpora}} {} {lmap each $corpus {$each itemN}}
is "a declared command" [idsOf c c] {10 10}
fails "checks types" {idsOf c m} TYPE "corpus must be of type Corpus, but m is of type FMatrix"
like "has help" [idsOf -help] "idsOf corpus...\n*"
foreach code {MEMORY IO FORMAT ARGUMENT SHAPE NAME TYPE STATE DATA USAGE CANCEL} {
    fails "egret::fail $code" [list egret::fail $code {50% [sure]}] $code {50% \[sure\]}
}

set before [objects]
proc scratch {script} {
    set first [egret::local FVector 1]
    set second [egret::local FVector 2]
    eval $script
}
is "local objects" [scratch {list [$first] [$second]}] {0.0 {0.0 0.0}}
catch {scratch {error boom}}
scratch {$first destroy}
is "go with their procedure" [objects] $before
scratch {rename $second kept}
is "unless renamed" [kept] {0.0 0.0}

namespace eval space {
    proc read {} {c:a configure -id}
    FVector inner 1
}
is "paths in a namespace's procedure" [space::read] a
is "objects are global" [namespace which inner] ::inner
is "a path may start with ::" [::c:a type] Utterance
rename c d
is "rename" [list [d:a type] [egret::typeOf c:a] [objects Corpus]] {Utterance {} d}
rename d space::d
is "into a namespace" [list [space::d:a: configure -id] [objects Corpus]] {a: space::d}
Corpus few -from space::d -ids a.d.
namespace delete space
is "an object outlives its source" [list [objects Corpus] [few:a.d. configure -speaker]] {few s}
Corpus few -from few -ids a.d.
is "an object may replace its own source" [few:] a.d.
FVector few 1
is "or one of another type" [list [few type] [objects Corpus]] {FVector {}}
proc few {} {return procedure}
is "a procedure may replace an object" [list [few] [egret::typeOf few]] {procedure {}}

foreach order {{x y z} {x z y} {y x z} {y z x} {z x y} {z y x}} {
    corpusOf x 1 2
    Corpus y -from x -ids {1 2}
    Corpus z -from y -ids 2
    is "destroying $order" [lmap name $order {try {$name:2 configure -words} finally {$name destroy}}] {2 2 2}
}

interp create child
child eval [list package ifneeded egret [package present egret] [package ifneeded egret [package present egret]]]
is "a child interpreter has objects of its own" [child eval {package require egret; FMatrix m 1 1; objects}] m
interp alias child quit {} interp delete child
child eval {FMatrix method quit {apply {self quit}}}
catch {child eval {apply {{} {egret::local FVector; m quit}}}}
is "and may be deleted within a call" [list [interp exists child] [m get 1 1]] {0 4.0}
is "an object may have the name of a library procedure" [egret::modelRate [Corpus table -utterances {{id a audio absent.wav}}]] 16000
done
