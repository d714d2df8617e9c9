# egret score REF HYP

proc ::egret::NoteIds {file what ids} {
    if {![llength $ids]} return
    set more [expr {[llength $ids] > 10 ? " ..." : ""}]
    if {$file eq "-"} {set file "standard input"}
    note "$file: $what ([llength $ids]): [join [lrange $ids 0 9]]$more"
}

proc ::egret::NoteUnpaired {file score} {
    NoteIds $file "utterances with no hypothesis, counted as deletions" [dict get $score missing]
    NoteIds $file "utterances that the reference lacks, not scored" [dict get $score extra]
}

# A reference that was written for people has punctuation, which a recogniser never prints.
proc ::egret::NotePunctuation {confusions} {
    foreach confusion $confusions {
        lassign $confusion - edit reference hypothesis
        if {$edit eq "S" && [string trim $reference {.,;:!?"}] eq $hypothesis} {
            return [note "\"$hypothesis\" for \"$reference\" counts as an error; -ignorePunctuation would accept it"]
        }
    }
}

proc ::egret::PrintErrors {utterances} {
    dict for {id row} $utterances {
        if {[dict get $row errorN] == 0} continue
        puts "$id: [dict get $row errorN] / [dict get $row wordN] words"
        puts [join [AlignmentLines [dict get $row alignment]] \n]\n
    }
}

egret::subcommand score {Count word errors as sclite does. Prints a row for each speaker, and last the word error rate
    with its 95% bootstrap interval.
    Example: egret decode model/ an4/test | egret score an4/test - -map 'oh o' -errors} {
    {ref file "what was said: a corpus, a trn file or a Kaldi text file"}
    {hyp file "what was recognised: a trn file or a Kaldi text file; - is standard input"}
} [concat {
    {-map               words   "pairs of a word and the words, or none, that replace it on both sides, as 'oh o'"}
    {-ignorePunctuation boolean "compare words without the punctuation at either end"}
    {-only              {choice all oneWord firstLast} "score just one-word utterances, or first and last words" all}
    {-by                words   "in place of speakers, rows for these attributes of a corpus, as 'gender snr:5:15'"}
    {-errors            boolean "show the alignment of each utterance that has an error"}
    {-confusions        {integer 0 1e9} "list this many of the most frequent errors" 0}
    {-baseline          file    "another system's hypotheses, to test whether HYP is better"}
    {-html              file    "also write a page with totals, speakers, confusions and aligned errors"}
    {-seed              {integer 0 1e9} "of the bootstrap's random numbers" 1}
    {-refFormat         {choice auto trn text} "trn is WORDS... (ID), and text is ID WORDS..." auto}
    {-hypFormat         {choice auto trn text} "the same, for HYP and the baseline" auto}
} [egret::CorpusOptionsForText]] {
    if {[llength [lsearch -all -exact [list $ref $hyp $baseline] -]] > 1} {
        fail USAGE "only one file can be standard input"
    }
    if {$html ne "" && [file normalize $html] in [lmap input [list $ref $hyp $baseline] {file normalize $input}]} {
        fail USAGE "-html needs a file to write, and $html is one to read"
    }
    if {[file isdirectory $ref] || $refFormat eq "auto" && [isCorpus $ref]} {
        set reference [OpenCorpus [list $ref] $given 1]
        set transcripts [$reference transcripts]
        dict for {id problem} [$reference problems] {
            if {![dict exists $transcripts $id]} {note "$id is not scored: $problem"}
        }
        set referenceN [dict size $transcripts]
    } else {
        if {[dict exists $given -where]} {fail USAGE "-where chooses from a corpus, which $ref is not"}
        set reference [readTranscripts $ref -format $refFormat -encoding $encoding]
        set referenceN [dict size $reference]
    }
    if {$referenceN == 0} {fail DATA "$ref has no transcripts to score against"}
    set hypothesis [readTranscripts $hyp -format $hypFormat -encoding $encoding]
    set options [list -map $map -ignorePunctuation $ignorePunctuation -only $only -seed $seed]
    set score [score $reference $hypothesis {*}$options -by $by -alignments [expr {$errors || $html ne ""}] \
        -confusions [expr {$html ne "" ? 1000000 : max($confusions, 100)}]]
    NoteUnpaired $hyp $score
    NotePunctuation [dict get $score confusions]
    set comparison ""
    if {$baseline ne ""} {
        set other [readTranscripts $baseline -format $hypFormat -encoding $encoding]
        NoteUnpaired $baseline [score $reference $other {*}$options -replicates 1 -confusions 0]
        set comparison [compare $reference $other $hypothesis {*}$options]
    }

    if {$html ne ""} {
        set title "[expr {$hyp eq "-" ? "standard input" : $hyp}] against $ref"
        output $html [scorePage $score -title $title -comparison $comparison {*}[if {$confusions} {list -confusions $confusions}]]
    }
    if {$errors} {PrintErrors [dict get $score utterances]}
    set frequent [lrange [dict get $score confusions] 0 $confusions-1]
    if {[llength $frequent]} {puts [join [ConfusionLines $frequent] \n]\n}
    set tables [expr {[llength $by] ? [dict get $score by] : [list speaker [dict get $score speakers]]}]
    puts [join [lmap {name groups} $tables {join [GroupLines [lindex [split $name :] 0] $groups] \n}] \n\n]
    if {$baseline ne ""} {puts [comparisonLine $comparison]}
    puts [scoreLine $score]
}
