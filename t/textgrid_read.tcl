# Reading TextGrids.
source [file dirname [info script]]/lib/tap.tcl

set long {File type = "ooTextFile"
Object class = "TextGrid"

xmin = 0
xmax = 2.5 ! a comment with 1 number and "quotes"
tiers? <exists>
size = 3
item []:
    item [1]:
        class = "IntervalTier"
        name = "zed"
        xmin = 0
        xmax = 2.5
        intervals: size = 2
        intervals [1]:
            xmin=0
            xmax = 1e-05
            text = "say ""$x [exit]"" ! 3
xmin = 7"
        intervals [2]:
            xmin = 1e-05
            xmax = 2.5
            text = "@"
    item [2]:
        class = "TextTier"
        name = "bell"
        xmin = 0
        xmax = 2.5
        points: size = 1
        points [1]:
            number = 1.25
            mark = "H*"
    item [3]:
        class = "IntervalTier"
        name = "zed"
        xmin = 0
        xmax = 2.5
        intervals: size = 1
        intervals [1]:
            xmin = 0
            xmax = 2.5
            text = ""
}
set label t\u02b0e\u0301
set long [string map [list @ $label] $long]
set expected [list start 0.0 end 2.5 tiers [list \
    [list name zed kind intervals start 0.0 end 2.5 entries [list [list 0.0 1e-5 "say \"\$x \[exit\]\" ! 3\nxmin = 7"] [list 1e-5 2.5 $label]]] \
    {name bell kind points start 0.0 end 2.5 entries {{1.25 H*}}} {name zed kind intervals start 0.0 end 2.5 entries {{0.0 2.5 {}}}}]]
is "the long form" [egret::readTextGrid [writeFile a.TextGrid $long]] $expected
is "UTF-16 and CRLF" [egret::readTextGrid [writeFile b.TextGrid \ufeff[string map {\n \r\n} $long] unicode]] $expected
is "no tiers" [egret::readTextGrid [writeFile b.TextGrid {"ooTextFile short" "TextGrid" 0 1 <absent>}]] {start 0.0 end 1.0 tiers {}}

if {[auto_execok praat] eq ""} {
    skip "what Praat saves" "praat is not installed"
} else {
    writeFile save.praat [string map [list @ $label] {
        Create TextGrid: 0, 2.5, "zed bell zed", "bell"
        Insert boundary: 1, 0.00001
        Set interval text: 1, 1, "say ""$x [exit]"" ! 3" + newline$ + "xmin = 7"
        Set interval text: 1, 2, "@"
        Insert point: 2, 1.25, "H*"
        Save as text file: "long.TextGrid"
        Save as short text file: "short.TextGrid"
        Save as chronological text file: "chronological.TextGrid"
        Save as binary file: "binary.TextGrid"
    }]
    exec env HOME=[pwd] praat --no-pref-files --run save.praat 2>@1
    is "Praat saves UTF-16" [string range [readFile long.TextGrid iso8859-1] 0 1] \xfe\xff
    foreach form {long short chronological binary} {is "Praat's $form form" [egret::readTextGrid $form.TextGrid] $expected}
    set bytes [readFile binary.TextGrid binary]
    is "which is refused if it is cut short anywhere" [lmap - [split $bytes ""] {
        if {[catch {egret::readTextGrid [writeFile b.TextGrid [string range $bytes 0 end-[incr lostN]] binary]}]} continue
        set lostN
    }] {}
}

foreach {name change pattern} {
    "a decimal comma"  {1.25 1,25}                {:31: expected a time, not 1,25}
    "a lone quote"     {H* H"x}                   {:32: this text is not closed properly*}
    "a wrong count"    {{size = 2} {size = 9e99}} {:14: tier "zed" should have 9e+99 entries, but has 2}
    "too few tiers"    {{size = 3} {size = 4}}    {:43: the file ends where a tier's class*}
    "too many"         {{size = 3} {size = 2}}    {:34: more follows the 2 tiers*}
    "another object"   {{"TextGrid"} {"Pitch 1"}} { is not a TextGrid*}
} {
    fails $name {egret::readTextGrid [writeFile b.TextGrid [string map $change $long]]} FORMAT b.TextGrid$pattern
}
set accepted {}
for {set size 0} {$size < [string length $long] - 1} {incr size} {
    if {![catch {egret::readTextGrid [writeFile b.TextGrid [string range $long 0 $size-1]]}]} {lappend accepted $size}
}
is "a file that is cut short anywhere is refused" $accepted {}
done
