# Sweeps, tables and CSV.
source [file dirname [info script]]/lib/tap.tcl

keepNotes
proc withoutTimes {rows} {lmap row $rows {dict remove $row seconds}}
proc inScope {} {
    set offset 100
    egret::sweep {a {1 2} b {10 20}} {expr {$offset + $a * $b}} -csv grid.csv -plot grid.txt
}
is "every combination, in the caller's scope" [withoutTimes [inScope]] \
    {{a 1 b 10 result 110} {a 1 b 20 result 120} {a 2 b 10 result 120} {a 2 b 20 result 140}}
like "the CSV file" [readFile grid.csv] "a,b,result,seconds\n1,10,110,0.*\n2,20,140,0.*\n"
like "the plot has a line for each b" [readFile grid.txt] "*b=10*b=20*"
is "a dict of measures, and a run that fails" \
    [withoutTimes [egret::sweep {n {1 0 2}} {dict create wer [expr {4 / $n}]} -csv partial.csv]] {{n 1 wer 4} {n 0 error {divide by zero}} {n 2 wer 2}}
is "which is reported" $notes {{n=0: divide by zero}}
fails "all runs fail" {egret::sweep {n {1 2}} {egret::fail DATA none}} DATA none
fails "a bad plot name is refused before any run" {egret::sweep {n 1} {set ran 1} -plot plot.doc} ARGUMENT "-plot must end in*"
holds "so none ran" {![info exists ran]}
fails "a bad grid" {egret::sweep {n {}} {}} ARGUMENT "n needs a list of values"

is "a table" [egret::table {{word caf\u00e9 rate 12.3456789} {word {a b} rate 1.5 n 08}}] \
    "word   rate   n\ncaf\u00e9  12.35\na b    1.50  08"
foreach {text cell} {
    -1.5 -1.5  =1+1 {"'=1+1"}  +A1 {"'+A1"}  -A1 {"'-A1"}  @SUM(1) {"'@SUM(1)"}  { =1} {"' =1"}  "\t1" "\"'\t1\""
    {a,"b"} {"a,""b"""}  {$x[y]} {"$x[y]"}  "a\n=1" "\"a\n=1\""
} {
    is "CSV of $text" [egret::csv [list [list $text $text]]] $cell\n$cell\n
}
is "UTF-8 is marked" [egret::csv {{w \u00e9}}] \ufeffw\n\u00e9\n

writeFile setup.tcl {set base 7}
writeFile run.tcl {return [list length [string length $word] sum [expr {$base + $x}]]}
set run [runEgret sweep run.tcl x=0:0.2:0.1,5 {word=[exit 3],=A1} -setup setup.tcl -csv out.csv -plot - -y sum]
like "the subcommand plots, and prints a table" [dict get $run out] "*word==A1*  x  word      length  sum  seconds\n  0  \\\[exit 3\\\]       8    7*0.2*  5  =A1*12*"
like "values stay text" [readFile out.csv] "*\n0.1,\"'=A1\",3,7.1,*"
like "a failure names its line" [runEgret sweep run.tcl x=1] {status 1 * err {egret: run.tcl:1: *"word"*}}
like "a bad setting" [runEgret sweep run.tcl x=3:1:1] "status 2 *not FIRST:LAST:STEP*"
done
