# egret train CORPUS DICT MODEL

egret::subcommand train {Train a recogniser. Each stage is saved in MODEL.partial, so that running the same command
    again goes on where an interrupted run stopped.
    Example: egret train an4/train an4.dic model
    egret train italian.tsv letters model} {
    {corpus file "transcribed speech, in any layout"}
    {dict   file "the pronunciations; or the word letters, to take each letter as a phone"}
    {model  file "the folder to make; an older model there is replaced"}
} [concat {
    {-recipe   text "mono, lda, default, best, in-car, words, or a Tcl file like those in scripts/recipes" default}
    {-noise    text "add noise to the speech from these: audio files, folders or patterns, as 'fan.wav cars/*.flac'"}
    {-snr      text "dB of speech above that noise: a number, or a range from which each utterance draws" 0:12}
    {-response text "convolve each utterance with one of these impulse responses, named as for -noise"}
    {-speed    text "play each utterance faster by this factor, or by one drawn from a range, as 0.9:1.1"}
    {-seed     {integer 0 1e9} "of those draws" 1}
} $::egret::unknownOptions $::egret::corpusOptions] {
    RecipeFile $recipe
    if {[dict exists $given -snr] && ![dict exists $given -noise]} {fail USAGE "-snr needs -noise, the recordings to add"}
    set contamination [dict filter $given key -noise -response -speed]
    foreach option [dict keys $contamination {-[nr]*}] {
        dict set contamination $option [AudioFiles $option [dict get $contamination $option]]
    }
    set room [local Channel {*}$contamination -snr $snr -seed $seed]
    set sys [local System]
    $sys checkSave $model
    set corpus [OpenCorpus [list $corpus] $given]
    if {[$corpus configure -wordN] == 0} {fail DATA "the corpus has no transcripts; training needs them, and \"egret check\" shows what was read"}
    if {[MeansLetters $dict]} {
        useLetters $sys $corpus
        note "the phones are the letters [join [lrange [lsort [lrange [$sys.phones:] 0 end-2]] 0 99]]"
    } else {
        readDictionary $sys $dict -encoding $encoding
        if {![llength [KnownSpellings $sys.dictionary $corpus]]} {
            fail DATA "$dict has none of the words of the transcripts; is it the right dictionary?"
        }
        # The model keeps a pronouncer even if these transcripts need none.
        if {$unknown eq "guess"} {preparePronouncer $sys}
        pronounceUnknown $sys $corpus -unknown $unknown
    }
    set spellings [KnownSpellings $sys.dictionary $corpus]
    set checkpoints [file normalize [file join . $model]].partial
    # A run that was killed may have left its audio.
    RemoveScratchAudio $checkpoints
    protect {
        set speech $corpus
        set origin ""
        if {[dict size $contamination]} {
            progress contaminating 0 0.01
            NoteSkipped [dict get [$room corpus $corpus $checkpoints/scratch-audio] skipped]
            set speech [local Corpus $checkpoints/scratch-audio]
            set origin [ContaminationChecksum $room $corpus]
        }
        set labels [local Labels $speech]
        runRecipe $recipe $sys $labels -checkpoints $checkpoints -origin $origin
    } {
        RemoveScratchAudio $checkpoints
    }

    if {[$sys configure -lm] eq ""} {$sys configure -lm [local NGramLM -text $corpus -words $spellings -wordN [llength $spellings]]}
    $sys save $model
    RemoveStages $checkpoints
    NoteSkipped [$labels problems]
    NoteUnknownWords $labels
    NoteUntrainedPhones $sys
    set summary [$labels summary]
    note "saved $model: [$sys.distribs itemN] distributions and [$sys.codebooks configure -gaussianN] Gaussians, from\
        [Plural [dict get $summary utteranceN] utterance]"
}

# The files that an option's value names. It is one file or folder, whatever its name holds, or a list that may also
# have patterns.
proc ::egret::AudioFiles {option value} {
    set files {}
    foreach name [expr {[file exists $value] || ![string is list $value] ? [list $value] : $value}] {
        if {[file isdirectory $name]} {
            set found [lsearch -all -inline -nocase -regexp [glob -nocomplain -directory $name *] \
                {\.(wav|flac|ogg|opus|mp3|sph|aiff?|au)$}]
        } else {
            set found [expr {[file exists $name] ? [list [file normalize $name]] : [glob -nocomplain -- $name]}]
        }
        if {![llength $found]} {fail IO "$option: there is no audio file at $name"}
        lappend files {*}[lsort $found]
    }
    if {![llength $files]} {fail USAGE "$option names no file"}
    return $files
}

proc ::egret::ContaminationChecksum {channel corpus} {
    set settings [$channel configure]
    foreach option {-noise -response} {dict set settings $option [lmap file [dict get $settings $option] {FileChecksum $file}]}
    list [CorpusChecksum $corpus] $settings
}

# Removes the contaminated copy of the corpus, and then the folder of checkpoints if that leaves it empty.
proc ::egret::RemoveScratchAudio {checkpoints} {
    if {![file isdirectory $checkpoints/scratch-audio]} return
    file delete -force -- $checkpoints/scratch-audio
    catch {file delete -- $checkpoints}
}

proc ::egret::NoteUntrainedPhones {system} {
    set starved {}
    foreach name [$system.distribs:] {
        if {[$system.distribs item $name configure -frameN] < 5} {dict set starved [regsub -- {-[^-]*$} $name ""] 1}
    }
    dict unset starved [$system configure -noise]
    if {[dict size $starved]} {
        note "too little speech for [Plural [dict size $starved] phone], which keep rough models: [join [dict keys $starved]]"
    }
}
