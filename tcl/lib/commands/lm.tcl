# egret lm TEXT ARPA

egret::subcommand lm {Train an n-gram language model by modified Kneser-Ney. It can also interpolate, prune and convert
    existing models.
    Example: egret lm novels.txt novels.arpa -wordN 20000 -test heldout.txt
    egret lm calls.txt calls.arpa -mix novels.arpa -tune heldout.txt
    egret lm novels.arpa small.lm -ngramN 500000 -binary} {
    {text file "a text file, one sentence a line; a corpus; or a model to start from"}
    {arpa file "the model to write; compressed if the name ends in .gz"}
} [concat {
    {-order      {integer 1 255} "the longest n-gram" 3}
    {-vocabulary file            "a word list or dictionary; other words become <unk>"}
    {-wordN      integer         "keep only the text's most frequent words"}
    {-cutoffs    words           "for each order from 1, leave out what occurs at most so often, as '0 0 1'"}
    {-verbatim   boolean         "let case and punctuation tell words apart"}
    {-mix        words           "models to interpolate with, as 'a.arpa b.arpa'"}
    {-weights    words           "one for the text's model, then one for each of -mix; without them, equal"}
    {-tune       file            "choose the weights on this held-out text or corpus"}
    {-prune      {real 0 1}      "drop n-grams that lower perplexity by a smaller fraction, as 1e-7"}
    {-ngramN     integer         "prune to this many n-grams, of all orders"}
    {-test       file            "print the perplexity and OOV rate on this text or corpus"}
    {-binary     boolean         "write the binary form, which opens without parsing"}
} [egret::CorpusOptionsForText]] {
    if {![LmMayReplace $arpa]} {fail IO "$arpa exists and is not a language model; remove it, or choose another name"}
    if {$mix eq "" && "$weights$tune" ne ""} {fail USAGE "-weights and -tune need -mix"}
    if {$weights ne "" && $tune ne ""} {fail USAGE "give -weights or -tune, not both"}
    if {[file isfile $mix]} {set mix [list $mix]}
    set models [lmap file $mix {local NGramLM $file -encoding $encoding}]

    set training [dict filter $given key -order -vocabulary -wordN -cutoffs -verbatim]
    if {[dict exists $given -where] && ![isCorpus $text]} {fail USAGE "-where chooses from a corpus, which $text is not"}
    set source $text
    if {[isCorpus $text]} {set source [OpenCorpus [list $text] $given]}
    try {
        set model [local NGramLM -text $source -encoding $encoding {*}$training]
    } trap {EGRET TYPE} {} {
        if {[dict size $training]} {fail USAGE "[lindex $training 0] is for training, but $text is a model already"}
        set model [local NGramLM $text -encoding $encoding]
    }

    set models [list $model {*}$models]
    set changes [dict filter $given key -weights -prune -ngramN]
    if {$tune ne ""} {
        dict set changes -weights [mixWeights $models $tune -encoding $encoding]
        note "weights: [lmap weight [dict get $changes -weights] {format %.4f $weight}]"
    }
    if {$mix ne "" || [dict size $changes]} {set model [local NGramLM -models $models {*}$changes]}

    if {$test ne ""} {set report [$model perplexity $test -encoding $encoding]}
    $model [expr {$binary ? "save" : "write"}] $arpa
    note "$arpa: [join [lmap count [$model counts] {format {%d %d-grams} $count [incr n]}] {, }]"
    if {$test ne ""} {
        dict with report {
            puts [format "perplexity %.2f, OOV %.2f %% (%d of %d words)" $perplexity $oovRate $oovN $wordN]
        }
    }
}

# Only a model or an empty file is replaced, so that swapped arguments cannot destroy a text.
proc ::egret::LmMayReplace {path} {
    if {![file isfile $path] || [file size $path] == 0 || [regexp {^/dev/(std|fd/)} $path]} {return 1}
    set channel [open $path rb]
    try {
        set isGzip [expr {[read $channel 2] eq "\x1f\x8b"}]
        seek $channel 0
        if {$isGzip} {zlib push gunzip $channel}
        regexp {^EGRETBINn-grams|\\data\\} [read $channel 65536]
    } finally {
        close $channel
    }
}
