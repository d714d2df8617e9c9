# egret::plot, and through it the ways of drawing a figure.
source [file dirname [info script]]/lib/tap.tcl
source [file dirname [info script]]/lib/pictures.tcl

is "the drawing code is not read at start-up" [info procs ::egret::picture::*] {}
proc added {} {lmap type [types] {lsort [dict keys [dict get [egret::describeType $type] tclMethods]]}}
set before [added]
like "but help knows it" [help egret::plot] "*-xlabel*-file*"
is "and every method had a stand-in" [added] $before
is "points stand where the axes say" [drawn egret::plot {a {{0 0} {5 10}} b {{10 5}}} -style points -xrange {0 10} \
    -yrange {0 10} -xlabel time -xunit s -ylabel WER -yunit % -title Errors -width 34 -height 10] [join {
    "Errors"
    "WER (%)   * a   o b"
    "10 +               *"
    "   |"
    " 5 +                             o"
    "   |"
    " 0 +*"
    "   ++--------------+-------------+"
    "    0              5            10"
    "               time (s)"} \n]
like "a gap breaks a line" [drawn egret::plot {a {1 1 NaN {} 1 1}} -height 7 -width 40] {*\*\*\*                    *\*\*\**}
like "bars are named in order, and 08 is a name" [drawn egret::plot {a {{b 1} {08 2} {{c d} 3}}} -style bars] "* b * 08 * c d"
like "elsewhere it is eight" [drawn egret::plot {a {{08 1} {010 2}}}] "* 8 * 9 * 10"
like "a logarithmic axis" [drawn egret::plot {a {{1 1} {1000 2} {0 3}}} -logx -width 40] "* 1 * 10 * 100 * 1000"
like "one point is enough" [drawn egret::plot {a 7}] {*7 +*\**}
like "a line far outside the range is cut short" [drawn egret::plot {a {{0 0} {1e12 1e12}}} -xrange {0 1} -yrange {0 1}] {*0 +\*\**}
like "control characters are not passed on" [drawn egret::plot {a 1} -title "a\x1b\[2Jb\nc"] "a\\?\\\[2Jb c\n*"

fails "an odd list" {egret::plot {a}} FORMAT "series must be a dict*"
fails "a word for a number" {egret::plot {a {{1 x}}}} FORMAT {the series "a" has the y "x", which is not a number}
fails "three numbers" {egret::plot {a {{1 2 3}}}} FORMAT "*a point is {x y}, or y alone"
fails "no points" {egret::plot {a {}}} DATA "there are no points to plot"
fails "an empty range" {egret::plot {a 1} -yrange {2 2}} ARGUMENT "-yrange must be two different numbers*"
fails "too many styles" {egret::plot {a 1} -style {lines bars}} ARGUMENT "-style has 2 words for 1 series"
fails "an unknown kind of file" {egret::plot {a 1} -file a.doc} ARGUMENT "*must end in .png, .svg, .pdf or .txt"
withPath . {
    fails "without gnuplot" {egret::plot {a 1} -file a.png} STATE "*gnuplot: install the package gnuplot-nox"
}

proc printed {args} {dict get [runEgret -c [list egret::plot {a {1 3 2}} {*}$args]] out}
is "a pipe gets plain text" [string trimright [printed] \n] [drawn egret::plot {a {1 3 2}}]
like "blocks have colour and braille" [printed -as blocks] "*\x1b\\\[0;38;5;33m\[\u2801-\u28ff\]*"

given gnuplot {
    foreach {name start} {a.png \x89PNG a.PDF %PDF {|a `b` 'c'.svg} <?xml} {
        egret::plot {a {1 3 2}} -file $name
        is "the file $name" [string range [readFile ./$name iso8859-1] 0 [string length $start]-1] $start
    }
    foreach word [list {`touch ran`} {'; system 'touch ran} {"} a_b^{2}@c~ {<b>&#x41;} {50%d} {\U+0041\n} END \u00e9] {
        set texts [svgTexts egret::plot [list $word [list [list $word 1]] b {}] -title $word -xlabel $word -ylabel $word]
        is "$word stays text in five places" [llength [lsearch -all -exact $texts $word]] 5
    }
    holds "and nothing ran" {![file exists ran]}
    like "kitty's images" [printed -as kitty] "\x1b_Ga=T,f=100,q=2,m=1;iVBOR*\x1b_Gm=0;*\x1b\\\\\n"
    like "iTerm's" [printed -as iterm] "\x1b\]1337;File=inline=1;size=*:iVBOR*\a\n"
    like "sixels" [printed -as sixel] "*\x1bP*q*\x1b\\\\*"
}
done
