# The three Sphinx models that Debian ships, against Sphinx's own tools and on real speech.
source [file dirname [info script]]/lib/tap.tcl
source [file dirname [info script]]/lib/sound.tcl

set english /usr/share/pocketsphinx/model/en-us
set data /usr/share/pocketsphinx/test/data
if {![file exists $english] || ![file exists $data] || [auto_execok sphinx_fe] eq ""} {
    skip "Debian's Sphinx models" "they need pocketsphinx-en-us, pocketsphinx-testdata and sphinxbase-utils"
    done
}

proc fromRaw {raw wav} {
    binary scan [readFile $raw iso8859-1] s* samples
    writeWav $wav $samples
}

# The RMS difference from the cepstra of sphinx_fe, as a share of their RMS.
proc disagreement {settings} {
    set wav $::data/cards/005.wav
    set params [dict remove [readFile $::data/an4_ci_cont/feat.params] -feat -agc -cmn -varnorm]
    exec -ignorestderr sphinx_fe {*}[dict merge $params $settings] -remove_silence no -mswav yes -i $wav -o cepstra -ofmt text 2>log
    egret::readSphinx [set sys [egret::local System]] $::data/an4_ci_cont $::data/turtle.dic -settings $settings
    $sys.features eval $wav
    set theirs [split [readFile cepstra] \n]
    lassign {0 0} error size
    for {set t 0} {$t < [$sys.features:CEP configure -frameN]} {incr t} {
        foreach x [lindex $theirs $t] y [$sys.features:CEP.data row $t] {
            set error [expr {$error + ($x - $y) ** 2}]
            set size [expr {$size + $x ** 2}]
        }
    }
    expr {sqrt($error / $size)}
}
foreach settings {
    {} {-remove_noise no} {-transform dct -lifter 21 -nfilt 25} {-transform htk -remove_dc yes -unit_area no}
    {-round_filters no -nfft 1024 -wlen 0.02 -frate 90 -alpha 0.9} {-doublebw yes -lowerf 200}
} {
    holds "the cepstra are sphinx_fe's with {$settings}" {[disagreement $settings] < 0.003}
}

exec -ignorestderr sphinx_lm_convert -i $data/turtle.lm.bin -ofmt arpa -o turtle.arpa 2>log
NGramLM direct $data/turtle.lm.bin
NGramLM converted turtle.arpa
set sentences {"go forward ten meters" "turn left ninety degrees" "meters go go left ten" "stop"}
near "a binary language model has the costs of its ARPA form" [lmap words $sentences {dict get [direct sentence $words] score}] \
    [lmap words $sentences {dict get [converted sentence $words] score}] 0.002
writeFile cut.lm.bin [string range [readFile $data/turtle.lm.bin iso8859-1] 0 end-700] iso8859-1
fails "one that is cut short" {NGramLM cut cut.lm.bin} FORMAT {cut.lm.bin is cut short*}

fromRaw $data/goforward.raw go.wav
like "continuous" [runEgret import $data/an4_ci_cont an4 -dict $data/turtle.dic -lm $data/turtle.lm.bin] {status 0 *a continuous*}
foreach mode {none incremental batch} {
    is "it decodes with -adapt $mode" [dict get [runEgret decode an4 go.wav -adapt $mode] out] "go forward ten meters (go)\n"
}

fromRaw $data/tidigits/dhd.2934z.raw digits.wav
like "semi-continuous" [runEgret import $data/tidigits digits -lm $data/tidigits/lm/tidigits.lm.bin] {status 0 *a semi-continuous*}
foreach mode {none incremental batch} {
    is "it decodes with -adapt $mode" [dict get [runEgret decode digits digits.wav -adapt $mode] out] \
        "two nine three four zero (digits)\n"
}

foreach line [split [string trim [readFile $data/cards/cards.transcription]] \n] {
    regexp {<s> (.*?) +</s> \((\d+)\)$} $line - words id
    append text "$id $words\n"
    append truth "$words ($id)\n"
    append scp "$id $data/cards/$id.wav\n"
    append speakers "$id player\n"
}
foreach name {text wav.scp utt2spk} contents [list $text $scp $speakers] {writeFile cards/$name $contents}
exec grep -E {^(ace|two|three|four|five|six|seven|eight|nine|ten|jack|queen|king|lady|of|clubs|hearts|diamonds|spades)[ (]} \
    $english/cmudict-en-us.dict > cards.dict
like "tied-mixture" [runEgret import $english english -dict cards.dict] {status 0 *a tied-mixture model of 16128 Gaussians*}
foreach mode {none incremental batch} {
    is "it decodes with -adapt $mode" [dict get [runEgret decode english cards -grammar $data/cards/cards.gram -adapt $mode] out] $truth
}
like "it aligns" [runEgret align english cards] {status 0 out {001 *ten*001 *of*001 *clubs*}*}

System sys -load english
Labels labels [Corpus corpus cards]
proc cost {} {dict get [labels align sys] score}
set plain [cost]
set weight [lindex [regexp -inline {streams (\S+)} [readFile english/egret-model]] 1]
SignalAdapt fsa sys -prior 100
set report [fsa adapt labels]
holds "FSA fits the speaker better" {[cost] - [dict get $report logDet] * $weight < $plain}
set matrix [sys.features fsaMatrix player]
holds "with a block for each stream" {[lindex $matrix 14 15] != 0 && [lindex $matrix 30 39] != 0 && [lindex $matrix 14 12] == 0}
holds "and the next estimate goes on from it" {[dict get [fsa adapt labels] before] > [dict get $report before]}
lset matrix 14 12 0.1
sys.features fsaMatrix player $matrix
fails "one that mixes streams is not refined" {fsa adapt labels} STATE {*mixes streams*}
like "it adapts" [runEgret adapt english cards mine] {status 0 *adapted by MLLR*MAP*}
sys load mine
holds "which fits better too" {[cost] < $plain}
done
