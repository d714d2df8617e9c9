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

# The files that match in the model's folder, or else beside that, or else in a folder lm or etc there.
proc ::egret::FilesBeside {folder args} {
    set above [file dirname [file normalize $folder]]
    foreach place [list $folder $above $above/lm $above/etc] {
        set found [glob -nocomplain -types f -directory $place {*}$args]
        if {[llength $found]} break
    }
    lsort $found
}

proc ::egret::DictionaryBeside {folder} {
    set found [FilesBeside $folder *.dict *.dic]
    if {[llength $found] > 1} {fail USAGE "there are several dictionaries; give -dict with one of [join $found {, }]"}
    if {![llength $found]} {fail USAGE "there is no file *.dict or *.dic in or beside $folder; give the dictionary with -dict"}
    lindex $found 0
}

# Sphinx's models often come with a language model of phones too, which is of no use here. Empty unless one is left.
proc ::egret::LanguageBeside {folder} {
    set found [lsearch -all -inline -not -regexp [FilesBeside $folder *.lm.bin *.lm *.arpa] {phone[^/]*$}]
    if {[llength $found] == 1} {lindex $found 0}
}

egret::subcommand import {Make a model from a CMU Sphinx acoustic model: continuous, tied-mixture or semi-continuous.
    Example: egret import /usr/share/pocketsphinx/model/en-us model} {
    {source file "the folder with mdef and means, or the one above it"}
    {model  file "the folder to make; an older model there is replaced"}
} {
    {-dict     file  "the pronunciations; without it, the *.dict or *.dic in or beside the source" ""}
    {-lm       file  "the default language model, ARPA or *.lm.bin, or \"\" for none; without this and -dict, the one
                      in or beside the source" ""}
    {-settings words "feature settings that override feat.params, as \"-samprate 8000\"" {}}
    {-encoding text  "of a dictionary or language model with no byte-order mark, as latin1" utf-8}
} {
    set sys [local System]
    $sys checkSave $model
    set folder [SphinxFolder $source]
    if {$dict eq ""} {
        set dict [DictionaryBeside $folder]
        if {![dict exists $given -lm]} {set lm [LanguageBeside $folder]}
    }
    set report [readSphinx $sys $folder $dict -settings $settings -encoding $encoding]
    if {$lm ne ""} {$sys configure -lm [local NGramLM $lm -encoding $encoding]}
    $sys save $model
    dict with report {}
    if {$leftOutN} {
        note "left out [Plural $leftOutN pronunciation] with phones that the model lacks:\
            [join [lrange $lacking 0 19]][expr {[llength $lacking] > 20 ? " ..." : ""}]"
    }
    note "saved $model: a $kind model of [Plural [$sys.codebooks configure -gaussianN] Gaussian], with the words of $dict"
    note [expr {$lm eq "" ? "it has no language model, so decoding needs -lm or -grammar" : "its language model is $lm"}]
}
