# Pronunciations for the words that a dictionary lacks, and dictionaries of letters.

# Rows for a subcommand's declaration.
set ::egret::unknownOptions {
    {-unknown {choice guess noise} "words that the dictionary lacks: guess how they are said, or not" guess}
}

egret::command pronounceUnknown {Add guessed pronunciations to a system's dictionary for the words of transcripts or of a
    grammar that it lacks, and report them. Returns a dict of each such word's pronunciations. The words that cannot
    be guessed stay unknown.
    Example: egret::pronounceUnknown sys corpus} {
    {system {object System}         "whose dictionary grows"}
    {source {object Corpus Grammar} "whose words are needed"}
} $::egret::unknownOptions {
    if {$unknown ne "guess"} return
    set guesses [GuessMissing $system [WordsOf $source]]
    set shown [lmap {word variants} [lrange $guesses 0 11] {string cat $word " (" [join [lindex $variants 0]] )}]
    if {[dict size $guesses] > [llength $shown]} {lappend shown "... (\"egret pronounce\" lists them)"}
    if {![llength $shown]} return
    note "guessed how to say [Plural [dict size $guesses] word]: [join $shown {, }]"
    NoteRoughGuesses $system.pronouncer
    return $guesses
}

proc ::egret::NoteRoughGuesses {pronouncer} {
    set exampleN [dict get [$pronouncer summary] exampleN]
    if {$exampleN > 0 && $exampleN < 1000} {note "guesses from only [Plural $exampleN pronunciation] are rough; please check them"}
}

proc ::egret::WordsOf {source} {
    if {[typeOf $source] eq "Grammar"} {return [$source words]}
    concat {*}[dict values [$source transcripts]]
}

proc ::egret::GuessMissing {system words} {
    set missing [dict keys [$system.dictionary missing $words]]
    # Digits and marked noises are no reason to train.
    if {[lsearch -regexp $missing {^(?![<[+!]).*[^ -@[-`\x7b-\x7f]}] < 0} return
    if {[set problem [preparePronouncer $system]] ne ""} {return [note "no pronunciations are guessed: $problem"]}
    set guesses {}
    foreach word [$system.pronouncer extend $system.dictionary $missing] {
        dict set guesses $word [dict values [$system.dictionary lookup $word]]
    }
    return $guesses
}

egret::command preparePronouncer {Give a system a Pronouncer for its dictionary: the one that it has, if that agrees with
    the dictionary; else one from the user's cache; else a new one, which is then cached. Returns nothing, or the reason
    why the dictionary cannot teach one.
    Example: egret::preparePronouncer sys; sys.pronouncer guess egrets} {
    {system {object System} "with its dictionary read"}
} {} {
    set dictionary $system.dictionary
    if {[$system configure -pronouncer] ne ""} {
        if {[dict get [$system.pronouncer test $dictionary -wordN 64] per] <= 20} return
        $system configure -pronouncer ""
    }
    set file [PronouncerCacheFile $dictionary]
    if {$file ne "" && [file isfile $file] && ![catch {local Pronouncer -load $file} cached]} {
        $system configure -pronouncer $cached
        return
    }
    set start [clock milliseconds]
    set wordN [$dictionary configure -wordN]
    try {
        if {$wordN < 5000 && [HeldOutErrorRate $dictionary] > 50} {
            return "the dictionary's [Plural $wordN word] show too little of how spelling is said"
        }
        progress "learning spellings" 0 0.01
        $system configure -pronouncer [local Pronouncer $dictionary]
    } trap {EGRET DATA} problem {
        return $problem
    }
    if {$wordN >= 1000} {
        note [format "learnt spelling from the dictionary's %d words in %.1f s" $wordN [expr {([clock milliseconds] - $start) / 1e3}]]
    }
    if {$file ne ""} {catch {file mkdir [file dirname $file]; $system.pronouncer save $file}}
    return
}

# The phone error rate of guesses for about 200 of a dictionary's words, each from a model that has not seen it.
proc ::egret::HeldOutErrorRate {dictionary} {
    set total {wordN 0 errorN 0 phoneN 0}
    for {set tenth 1} {$tenth <= 10 && [dict get $total wordN] < 200} {incr tenth} {
        set score [[local Pronouncer $dictionary -holdOut $tenth] test $dictionary -heldOut $tenth]
        foreach key [dict keys $total] {dict incr total $key [dict get $score $key]}
    }
    expr {100.0 * [dict get $total errorN] / max(1, [dict get $total phoneN])}
}

# Empty if the user has no cache. The XDG specification has relative paths ignored.
proc ::egret::PronouncerCacheFile {dictionary} {
    foreach {variable below} {XDG_CACHE_HOME egret HOME .cache/egret} {
        if {![info exists ::env($variable)] || ![string match /* $::env($variable)]} continue
        return [file join $::env($variable) $below pronouncers [package present egret]-[$dictionary checksum].bin]
    }
}

egret::command useLetters {Give an empty system a dictionary in which each letter of a word is a phone, and a pronouncer
    that spells out other words in the same way. It takes the place of readDictionary.
    Example: egret::useLetters [System sys] corpus} {
    {system {object System} "with no phones yet"}
    {corpus {object Corpus} "whose transcripts give the letters and the words"}
} {} {
    SpellOut $system [WordsOf $corpus]
    $system.tags add WB WE
    AddSilenceAndNoise $system
}

proc ::egret::SpellOut {system words} {
    $system configure -pronouncer [local Pronouncer -letters $words]
    $system.pronouncer extend $system.dictionary [lsort -dictionary [dict keys [$system.dictionary missing $words]]]
}

# Whether a subcommand's DICT asks for letters.
proc ::egret::MeansLetters {dict} {
    if {$dict eq "letters" && [file isfile $dict]} {
        fail USAGE "\"letters\" asks for a dictionary of letters, but there is also a file of that name; write ./letters\
            to use the file, or rename it"
    }
    expr {$dict eq "letters"}
}
