# A result of egret::score as one HTML page, which has no scripts and loads nothing.

set ::egret::pageStyle {
:root { color-scheme: light dark; --line: #8884; --faint: #777; --S: #e69f0040; --D: #d5402040; --I: #0072b240 }
body { font: 15px/1.45 system-ui, sans-serif; max-width: 62rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere }
h1 { margin: 0 } h2 { margin: 2rem 0 .5rem; border-bottom: 1px solid var(--line) } h3 { font-size: 1em; margin: 0 }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .15rem .7rem; text-align: right; border-bottom: 1px solid var(--line); overflow-wrap: normal }
th:first-child, td:first-child { text-align: left; padding-left: 0 }
.faint, h3 span { color: var(--faint); font-weight: normal }
.columns { display: flex; flex-wrap: wrap; gap: 1rem 3rem; align-items: start } .wide { overflow-x: auto }
.bar { display: flex; width: 16rem; height: .9rem } .bar span { filter: saturate(3) }
.S { background: var(--S) } .D { background: var(--D) } .I { background: var(--I) }
article { margin: 1rem 0; content-visibility: auto; contain-intrinsic-size: auto 5rem } article p { margin: .2rem 0; word-spacing: .25em }
.pair { display: inline-grid; vertical-align: top; text-align: center; padding: 0 .3em; margin: 0 0 .3em; border-radius: .25em }
.pair > * { unicode-bidi: isolate } .pair > :last-child { font-style: italic }
}

proc ::egret::Html {text} {
    string map {& &amp; < &lt; > &gt; \" &quot; ' &#39;} [regsub -all {[\x00-\x1f\x7f\u202a-\u202e\u2066-\u2069]} $text \ufffd]
}

proc ::egret::PageHead {title {moreStyle ""}} {
    variable pageStyle
    string cat "<!DOCTYPE html>\n<html lang=en><meta charset=utf-8><meta name=viewport content=\"width=device-width\">\n" \
        "<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; style-src 'unsafe-inline'; img-src data:\">\n" \
        "<title>[Html $title]</title><style>$pageStyle$moreStyle</style>\n"
}

# The cells are HTML already.
proc ::egret::HtmlTable {headings rows} {
    set html "<div class=wide><table><tr><th>[join $headings <th>]\n"
    foreach cells $rows {append html <tr><td> [join $cells <td>] \n}
    return $html</table></div>\n
}

proc ::egret::GroupTable {heading groups} {
    set most [tcl::mathfunc::max 1 {*}[lmap {- row} $groups {dict get $row wer}]]
    set kinds [lmap edit {S D I} kind {substituted deleted inserted} {string cat "<span class=$edit>$kind</span>"}]
    HtmlTable [list [Html $heading] utterances words {*}$kinds "WER&nbsp;%" ""] [lmap {name row} $groups {
        dict with row {}
        set bar [lmap edit {S D I} count [list $substitutionN $deletionN $insertionN] {
            format {<span class=%s style="width:%.1f%%"></span>} $edit [expr {1e4 * $count / max($wordN, 1) / $most}]
        }]
        list [Html [expr {$name eq "" ? "(none)" : $name}]] $utteranceN $wordN $substitutionN $deletionN $insertionN \
            [format %.2f $wer] "<div class=bar>[join $bar {}]</div>"
    }]
}

proc ::egret::ConfusionTables {confusions count} {
    set html ""
    foreach edit {S D I} heading {"said &rarr; recognised" deleted inserted} {
        set rows [lmap confusion [lrange [lsearch -all -inline -exact -index 1 $confusions $edit] 0 $count-1] {
            set words [lmap word [lrange $confusion 2 3] {if {$word eq ""} continue; string cat <bdi> [Html $word] </bdi>}]
            list [join $words " &rarr; "] [lindex $confusion 0]
        }]
        if {[llength $rows]} {append html [HtmlTable [list $heading times] $rows]}
    }
    return "<div class=columns>$html</div>\n"
}

proc ::egret::PairHtml {edit said recognised} {
    string cat "<span class=\"pair $edit\"><span>" [expr {$edit eq "I" ? "&ndash;" : [Html $said]}] </span><span> \
        [expr {$edit eq "D" ? "&ndash;" : [Html $recognised]}] </span></span>
}

proc ::egret::ErrorArticles {utterances} {
    set wrong [lmap {id row} $utterances {if {![dict get $row errorN]} continue; list [dict get $row errorN] $id $row}]
    set html "<p class=faint>[llength $wrong] of [Plural [dict size $utterances] utterance], those with most errors first.\
        <p class=faint>What was said stands above what was recognised: [PairHtml S substituted by] [PairHtml D deleted {}] [PairHtml I {} inserted]\n"
    foreach entry [lsort -integer -decreasing -index 0 $wrong] {
        lassign $entry errorN id row
        set words [lmap pair [dict get $row alignment] {
            if {[lindex $pair 0] eq "C"} {Html [lindex $pair 1]} else {PairHtml {*}$pair}
        }]
        append html "<article><h3><bdi>[Html $id]</bdi> <span>[Plural $errorN error] in [Plural [dict get $row wordN] word]</span></h3>" \
            "<p dir=auto>[join $words]</article>\n"
    }
    return $html
}

egret::command scorePage {A result of egret::score as a self-contained HTML page: totals, speakers, confusions and, if it has
    alignments, the errors of every utterance.
    Example: egret::output test.html [egret::scorePage [egret::score test $hypothesis -alignments -confusions 1000]]} {
    {score value "what egret::score returned"}
} {
    {-title      text            "what was scored" "Word errors"}
    {-comparison value           "what egret::compare returned"}
    {-confusions {integer 1 1e9} "how many of each kind to list" 20}
} {
    append html [PageHead $title] [format "<h1>WER %.2f&nbsp;%%</h1>\n" [dict get $score wer]] "<p class=faint>[Html $title]\n"
    if {[llength [dict get $score interval]]} {append html [format "<p>95%% interval: %.2f to %.2f\n" {*}[dict get $score interval]]}
    if {$comparison ne ""} {append html <p> [Html [comparisonLine $comparison]] \n}
    foreach {key what} {missing "With no hypothesis, and counted as deletions" extra "Not in the reference, and not scored"} {
        set ids [dict get $score $key]
        if {[llength $ids]} {append html "<details><summary>$what: [Plural [llength $ids] utterance]</summary>[Html [join $ids]]</details>\n"}
    }
    append html [GroupTable "" [list all $score]] <h2>Speakers</h2> [GroupTable speaker [dict get $score speakers]]
    foreach {name groups} [expr {[dict exists $score by] ? [dict get $score by] : ""}] {
        set name [lindex [split $name :] 0]
        append html "<h2>By [Html $name]</h2>" [GroupTable $name $groups]
    }
    if {[llength [dict get $score confusions]]} {append html <h2>Confusions</h2> [ConfusionTables [dict get $score confusions] $confusions]}
    if {[dict exists $score utterances]} {append html <h2>Errors</h2> [ErrorArticles [dict get $score utterances]]}
    return $html</html>\n
}
