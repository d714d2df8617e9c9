# egret snr INPUT...

egret::subcommand snr {Measure signal-to-noise ratios, and choose microphones by them. Prints each utterance's id and
    SNR in dB; for a file with several channels, also which one that is, and the SNR of each.
    Example: egret snr car/ -best -out car-best/} {
    {input... file "a corpus, or audio files"}
} [concat {
    {-best     boolean          "choose each utterance's channel with the highest SNR"}
    {-out      file             "a folder in which to write the corpus, with the chosen channels and utt2snr"}
} $::egret::corpusOptions] {
    if {$best && [dict exists $given -channel]} {fail USAGE "give either -best or -channel"}
    set result [measureSNR [OpenAudio $input $given] -best $best -out $out]
    set sum 0
    dict for {id row} [dict get $result utterances] {
        set line [format "%s %.2f" $id [dict get $row snr]]
        if {[llength [dict get $row channels]] > 1} {
            append line " channel [dict get $row channel] of [lmap snr [dict get $row channels] {format %.2f $snr}]"
        }
        puts $line
        set sum [expr {$sum + [dict get $row snr]}]
    }
    NoteSkipped [dict get $result skipped]
    set count [dict size [dict get $result utterances]]
    if {$count == 0} {fail DATA "no utterance could be measured"}
    if {$count > 1} {note [format "mean of %d utterances: %.2f dB" $count [expr {$sum / $count}]]}
}
