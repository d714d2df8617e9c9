# egret import SOURCE MODEL

# The folder with the file mdef: the source itself, or the only such one just inside it.
proc ::egret::SphinxFolder {source} {
    if {![file isdirectory $source]} {fail IO "there is no folder $source"}
    set inside [lsort [lmap mdef [glob -nocomplain -directory $source */mdef] {file dirname $mdef}]]
    if {[file exists $source/mdef]} {return $source}
    if {![llength $inside]} {fail IO "$source is not a Sphinx model, which is a folder with a file named mdef"}
    if {[llength $inside] > 1} {fail USAGE "$source holds several models; name one of [join $inside {, }]"}
    lindex $inside 0
}

# The only dictionary in the model's folder, or else beside that, or else in a folder lm or etc there.
proc ::egret::DictionaryBeside {folder} {
    set above [file dirname [file normalize $folder]]
    foreach place [list $folder $above $above/lm $above/etc] {
        set found [lsort [glob -nocomplain -types f -directory $place *.dict *.dic]]
        if {[llength $found] == 1} {return [lindex $found 0]}
        if {[llength $found]} {fail USAGE "there are several dictionaries; give -dict with one of [join $found {, }]"}
    }
    fail USAGE "there is no file *.dict or *.dic in or beside $folder; give the dictionary with -dict"
}

egret::subcommand import {Make a model from a CMU Sphinx acoustic model: continuous, tied-mixture or semi-continuous.
    Example: egret import /usr/share/pocketsphinx/model/en-us model -lm trigram.arpa} {
    {source file "the folder with mdef and means, or the one above it"}
    {model  file "the folder to make; an older model there is replaced"}
} {
    {-dict     file  "the pronunciations; without it, the *.dict or *.dic in or beside the source" ""}
    {-lm       file  "the model's default language model: ARPA, or Sphinx's *.lm.bin" ""}
    {-settings words "feature settings that override feat.params, as \"-samprate 8000\"" {}}
    {-encoding text  "of a dictionary or language model with no byte-order mark, as latin1" utf-8}
} {
    set sys [local System]
    $sys checkSave $model
    set folder [SphinxFolder $source]
    if {$dict eq ""} {set dict [DictionaryBeside $folder]}
    set report [readSphinx $sys $folder $dict -settings $settings -encoding $encoding]
    if {$lm ne ""} {$sys configure -lm [local NGramLM $lm -encoding $encoding]}
    $sys save $model
    dict with report {}
    if {$leftOutN} {
        note "left out [Plural $leftOutN pronunciation] with phones that the model lacks:\
            [join [lrange $lacking 0 19]][expr {[llength $lacking] > 20 ? " ..." : ""}]"
    }
    note "saved $model: a $kind model of [Plural [$sys.codebooks configure -gaussianN] Gaussian], with the words of $dict"
    if {$lm eq ""} {note "it has no language model, so decoding needs -lm or -grammar"}
}
