# Pronunciations for the words that a dictionary lacks.

# Rows for a subcommand's declaration.
set ::egret::unknownOptions {
    {-unknown {choice guess noise} "words that the dictionary lacks: guess their pronunciations; or take them as noise,
        which a grammar's words cannot be" guess}
}

egret::command pronounceUnknown {Find the words of transcripts or of a grammar that a system's dictionary lacks.
    Example: egret::pronounceUnknown sys corpus} {
    {system {object System}         "whose dictionary is searched"}
    {source {object Corpus Grammar} "whose words are needed"}
} $::egret::unknownOptions {
    set words [expr {[typeOf $source] eq "Grammar" ? [$source words] : [concat {*}[dict values [$source transcripts]]]}]
    lmap word [lsort -unique $words] {if {[llength [$system.dictionary lookup $word]]} continue; set word}
}
