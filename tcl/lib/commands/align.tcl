# egret align MODEL CORPUS

egret::subcommand align {Find when each word of the transcripts is spoken. Times count from the start of the utterance.
    Example: egret align model an4/test -format textgrid -out grids} {
    {model  file "a model's folder"}
    {corpus file "a folder with wav.scp and text"}
} [concat {
    {-format   {choice ctm textgrid} "CTM lines, or a Praat TextGrid with words and phones" ctm}
    {-out      file                  "a folder for one file for each utterance; without it, CTM goes to standard output"}
    {-phones   boolean               "CTM of phones, not words"}
    {-dict     file                  "pronunciations to use in place of the model's"}
    {-adapt    {choice none batch}   "to each speaker: by cepstral means alone; or by VTLN and FSA, and align again" batch}
    {-encoding text                  "of text files with no byte-order mark, as latin1" utf-8}
    {-trust    boolean               "allow steps written in Tcl in the model's feature description"}
} $::egret::corpusOptions $::egret::unknownOptions] {
    if {$format eq "textgrid" && $out eq ""} {fail USAGE "TextGrids are files: name a folder for them with -out"}
    set sys [local System -load $model -trust $trust]
    if {$dict ne ""} {$sys.dictionary read $dict -replace -encoding $encoding}
    set corpus [OpenCorpus [list $corpus] $given]
    pronounceUnknown $sys $corpus -unknown $unknown
    set labels [local Labels $corpus]
    progress features 0 0.4
    PrepareFeatures $sys $corpus
    progress aligning 0.4 1
    if {$adapt eq "none"} {$labels align $sys} else {alignAdapted $sys $labels}
    progress

    if {$out ne ""} {file mkdir $out}
    foreach id [$labels ids] {
        set label [$labels item $id]
        if {$format eq "textgrid"} {
            output $out/[fileName $id].TextGrid [textGrid $label]
            continue
        }
        set text [ctm $id [$label [expr {$phones ? "phones" : "words"}]]]
        if {$out eq ""} {puts -nonewline $text} else {output $out/[fileName $id].ctm $text}
    }
    NoteSkipped [$labels problems]
    NoteUnknownWords $labels
    if {![llength [$labels ids]]} {fail DATA "no utterance could be aligned"}
}
