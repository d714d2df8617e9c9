# How subcommands take a corpus.

# Rows for a subcommand's declaration.
set ::egret::corpusOptions {
    {-channel {integer 0 1023} "of audio with several, from 0" 0}
}

# Makes a Corpus in the caller's scope, as local does. `given` is a dict of options, of which those in corpusOptions
# count, with -speaker and -encoding.
proc ::egret::OpenCorpus {inputs given} {
    set folders [lmap input $inputs {if {[file isdirectory $input]} {set input} else continue}]
    if {[llength $folders] && [llength $inputs] > 1} {fail USAGE "give one corpus, or any number of audio files"}
    foreach input $inputs {
        if {![file exists $input]} {fail IO "cannot read $input: there is no such file or folder"}
    }
    set source [expr {[llength $folders] ? $folders : [list -audio $inputs]}]
    set corpus [uplevel 1 [list ::egret::local Corpus {*}$source {*}[dict filter $given key -channel -speaker -encoding]]]
    foreach warning [$corpus warnings] {note $warning}
    return $corpus
}
