# egret adapt MODEL CORPUS NEWMODEL

egret::subcommand adapt {Port a model to the channel or speaker of some transcribed speech: anything from one utterance
    to hours. The model's training audio is not needed.
    Example: egret adapt model calls phone-model} {
    {model    file "a model's folder, or the name of a shipped one, as en"}
    {corpus   file "transcribed speech, in any layout"}
    {newModel file "the folder to make; an older model there is replaced"}
} [concat {
    {-repair   {choice auto on cut off} "interpolate frames that lost packets damaged; auto does if the corpus has many,
                 and cut removes them, after which times are not the audio's" auto}
    {-dict     file                 "pronunciations to use in place of the model's; the new model keeps them"}
    {-trust    boolean              "allow steps written in Tcl in the model's feature description"}
} $::egret::unknownOptions $::egret::corpusOptions] {
    set sys [local System -load $model -trust $trust]
    $sys checkSave $newModel
    if {$dict ne ""} {$sys.dictionary read $dict -replace -encoding $encoding}
    set corpus [OpenCorpus [list $corpus] $given]
    if {[$corpus configure -wordN] == 0} {fail DATA "the corpus has no transcripts; adapting needs them, and \"egret check\" shows what was read"}
    pronounceUnknown $sys $corpus -unknown $unknown
    set labels [local Labels $corpus]
    set report [portModel $sys $labels -repair $repair]
    $sys save $newModel
    NoteSkipped [$labels problems]
    NoteUnknownWords $labels
    dict with report {}
    if {$problem ne ""} {return [note "saved $newModel, but nothing was adapted: $problem"]}
    if {$repaired} {note "the new model repairs frames that lost packets damaged"}
    set transforms [expr {$matrixN == 1 ? "one $form transform" : "$matrixN transforms"}]
    note "saved $newModel: adapted by MLLR with $transforms[expr {$semiTied ? ", semi-tied covariances" : ""}] and MAP, from\
        [Plural [llength [$labels ids]] utterance]"
}
