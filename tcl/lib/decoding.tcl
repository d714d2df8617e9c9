# What the subcommands that recognise speech share.

# Rows for a subcommand's declaration.
set ::egret::decoderOptions {
    {-lm          file              "a language model, ARPA or binary; without it, the model's own"}
    {-grammar     file              "in its place, a JSGF grammar: only its sentences are recognised"}
    {-rule        text              "the grammar's rule to use; without it, all its public ones"}
    {-list        file              "in place of a grammar, words or phrases, one on each line, of which one is said"}
    {-loop        boolean           "let any number of the grammar's or the list's sentences follow each other"}
    {-reject      {real 0 1000}     "give no words if a loop of phones, each at this cost, fits better; try 70" 0}
    {-dict        file              "pronunciations to use in place of the model's"}
    {-lmWeight    {real 0 100}      "multiplies the language model's costs; without it, the model's own"}
    {-wordPenalty {real -1000 1000} "added for each word; without it, the model's own"}
    {-beam        {real 1 50000}    "how far behind the best a path may fall: wider is slower and safer"}
    {-encoding    text              "of text files with no byte-order mark, as latin1" utf-8}
    {-trust       boolean           "allow steps written in Tcl in the model's feature description"}
}

# Makes a prepared Decoder in the caller's scope, as local does; the model is its part `system`. `given` is a dict of
# options, of which those in decoderOptions and unknownOptions count.
proc ::egret::OpenDecoder {model given} {
    set encoding [dict filter $given key -encoding]
    set files [dict filter $given script {option value} {expr {$value ne ""}}]
    set languages [dict keys [dict filter $files key -lm -grammar -list]]
    if {[llength $languages] > 1} {fail USAGE "give only one of [join $languages { and }]"}
    set grammar [concat [dict values [dict filter $files key -grammar]] [dict filter $files key -list]]
    set variation [dict filter $given key -rule -loop]
    if {$grammar eq "" && $variation ne ""} {fail USAGE "[lindex $variation 0] needs a grammar; give one with -grammar"}
    set settings [dict filter $given key -lmWeight -wordPenalty -beam -reject]
    if {$grammar ne ""} {lappend settings -lm [local Grammar {*}$grammar {*}$variation {*}$encoding]}
    set sys [local System -load $model {*}[dict filter $given key -trust]]
    if {[dict exists $files -dict]} {$sys.dictionary read [dict get $files -dict] -replace {*}$encoding}
    if {[dict exists $files -lm]} {$sys configure -lm [local NGramLM [dict get $files -lm] {*}$encoding]}
    if {$grammar ne ""} {pronounceUnknown $sys [dict get $settings -lm] {*}[dict filter $given key -unknown]}
    set decoder [uplevel 1 [list ::egret::local Decoder $sys {*}$settings]]
    set unpronouncedN [dict get [$decoder prepare] unpronouncedN]
    if {$unpronouncedN} {note "[Plural $unpronouncedN word] of the language model cannot be recognised: the dictionary lacks them"}
    return $decoder
}
