# egret score -html, and what a browser makes of it.
source [file dirname [info script]]/lib/tap.tcl

set script <script>document.write(6*7)</script>
writeFile ref.trn "one two three (<b>-1)\n$script caf\u00e9 &amp; (anna-1)\nright (anna-2)\nlost (anna-3)\n"
writeFile hyp.trn "one too three <img/src=x> (<b>-1)\ncaf\u00e9 &amp; (anna-1)\nright (anna-2)\n"
set run [runEgret score ref.trn hyp.trn -html page.html -baseline ref.trn]
like "the usual output stays" [dict get $run out] "*WER 50.00 %*"
set page [readFile page.html]
like "totals, speakers, confusions and errors" $page \
    "*WER 50.00*Against the baseline*anna-3*Speakers*<td>anna<td>3<td>5<td>0<td>2<td>0<td>40.00*Confusions*two</bdi> &rarr; <bdi>too*Errors*3 of 4 utterances*"
holds "no word becomes markup" {![regexp {<(script|img|b)\M} $page]}
holds "nothing is fetched" {![regexp {https?:|href|url\(|@import} $page]}
like "an input is never overwritten" [runEgret score ref.trn hyp.trn -html ./hyp.trn] "status 2 *is one to read*"

set browser [auto_execok chromium]
if {$browser eq ""} {
    skip "in a browser" "chromium is not installed"
    done
}
set flags {--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync}
if {[exec id -u] == 0} {lappend flags --no-sandbox}
exec {*}$browser {*}$flags --user-data-dir=[pwd]/profile --dump-dom file://[pwd]/page.html >dom.html 2>browser.log
set dom [readFile dom.html]
is "the browser sees only the page's own elements" [lsort -unique [dict values [concat {*}[lmap {tag name} [regexp -all -inline {<(\w+)} $dom] {list $tag $name}]]]] \
    {article bdi body details div h1 h2 h3 head html meta p span style summary table tbody td th title tr}
like "and the words as they were" $dom "*&lt;script&gt;document.write(6\\*7)&lt;/script&gt;*caf\u00e9 &amp;amp;*"
is "an article for each wrong utterance" [regexp -all <article $dom] 3
done
