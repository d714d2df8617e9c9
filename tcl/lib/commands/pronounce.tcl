# egret pronounce DICT ?CORPUS?

egret::subcommand pronounce {Guess pronunciations for the words that a dictionary lacks. Prints dictionary lines, to be
    checked and added to it.
    Example: egret pronounce cmudict.dict corpus > new.dict
    egret pronounce model -words 'egrets heron-like'
    egret pronounce letters corpus > italian.dict} {
    {dict     file "a dictionary; a model; or the word letters, for a whole dictionary in which each letter is a phone"}
    {?corpus? file "whose transcripts have the words"}
} [concat {
    {-words    text           "the words themselves, with spaces between"}
    {-list     file           "a file of words or phrases, one on each line"}
    {-variants {integer 1 32} "the most pronunciations of a word; those far less likely than the best are left out" 3}
    {-trust    boolean        "allow steps written in Tcl in the model's feature description"}
} $::egret::corpusOptions] {
    if {$corpus eq "" && $words eq "" && $list eq ""} {fail USAGE "give the words: a corpus, -words or -list"}
    set text [regexp -all -inline {\S+} $words]
    if {$list ne ""} {lappend text {*}[[local Grammar -list $list -encoding $encoding] words]}
    if {$corpus ne ""} {lappend text {*}[WordsOf [OpenCorpus [list $corpus] $given]]}
    if {![llength $text]} {fail DATA "there are no words to pronounce: no transcripts, or an empty list"}

    if {[MeansLetters $dict]} {
        set sys [local System]
        set guessed [SpellOut $sys $text]
    } else {
        set isModel [expr {![file isfile $dict] && [file isdirectory [modelFolder $dict]]}]
        set sys [local System {*}[if {$isModel} {list -load $dict -trust $trust}]]
        if {!$isModel} {readDictionary $sys $dict -encoding $encoding}
        set missing [dict keys [$sys.dictionary missing $text]]
        if {![llength $missing]} {return [note "$dict has all the words"]}
        if {[set problem [preparePronouncer $sys]] ne ""} {fail DATA "cannot guess from $dict: $problem"}
        progress
        set guessed [$sys.pronouncer extend $sys.dictionary $missing -variantN $variants]
        if {[llength $guessed]} {NoteRoughGuesses $sys.pronouncer}
    }
    foreach word $guessed {
        foreach phones [dict values [$sys.dictionary lookup $word]] {puts "$word [join $phones]"}
    }
    set left [dict keys [$sys.dictionary missing $text]]
    if {[llength $left]} {note "no pronunciation for [Plural [llength $left] word], such as digits and noises: [join $left]"}
}
