# egret listen MODEL

egret::subcommand listen {Recognise live speech from standard input. Prints "words (stdin-0001)" as each utterance ends.
    The input is WAV, or raw 16-bit little-endian samples of one channel.
    Example: arecord -f S16_LE -r 16000 | egret listen model} {
    {model file "a model's folder, or the name of a shipped one, as en"}
} [concat $::egret::decoderOptions $::egret::unknownOptions {
    {-rate      {integer 4000 768000}     "of raw samples, in Hz; without it, the model's"}
    {-adapt     {choice none incremental} "to the speaker's earlier utterances: by cepstral means alone, or fully" incremental}
    {-forget    {real 0 1e9}              "the seconds of utterances over which they fade from that; 0 for never; without it, 60"}
    {-speaker   text                      "the name that the ids start with" stdin}
    {-channel   {integer 0 1023}          "of WAV audio with several, from 0" 0}
    {-pause     {real 0.05 60}            "the seconds without speech that end an utterance; without it, 0.5"}
    {-threshold {real 0.1 10000}          "how far speech stands out from the noise: lower finds more; without it, 2.5"}
} $::egret::outputOptions] {
    if {![regexp {^\S+$} $speaker]} {fail USAGE "-speaker needs a name with no white space"}
    set decoder [OpenDecoder $model $given]
    PrepareOutput $decoder $format $nbest $lattices $latticeBeam
    set adapts [expr {$adapt eq "incremental"}]
    if {$adapts && [HasStep $decoder.system spectrum]} {enableVTLN $decoder.system.features}
    if {$adapts} {addFSA $decoder.system}
    set listener [local Listener $decoder -adapt $adapts {*}[dict filter $given key -rate -channel -speaker -forget] \
        -endpointer [local Endpointer {*}[dict filter $given key -pause -threshold]]]
    foreach warning [$listener warnings] {note $warning}

    while {[set utterance [$listener next]] ne {}} {
        dict with utterance {}
        if {$problem ne ""} {note [format "skipped %.2f to %.2f s: %s" $start $end $problem]}
        if {![llength $words]} continue
        set id [format %s-%04d $speaker [incr count]]
        if {$lattices ne ""} {WriteLattice $decoder {} $id $lattices}
        if {$format eq "ctm"} {
            puts -nonewline [wordCtm $speaker [Delayed [$decoder words] $start]]
        } elseif {$nbest ne ""} {
            PrintNbest $id [list [Nbest $decoder {} $nbest]] $nbest
        } else {
            puts [join [list {*}$words ($id)]]
        }
        flush stdout
    }
}
