# The steps that training recipes are made of.

egret::command readDictionary {Give an empty system its words, and the phones, tags and classes that go with them.
    A silence phone and a noise phone are added, unless the dictionary has its own.
    Example: egret::readDictionary [System sys] cmudict.dict} {
    {system {object System} "with no phones yet"}
    {file   file            "the dictionary"}
} {
    {-encoding text "of a file with no byte-order mark" utf-8}
} {
    $system.tags add WB WE
    $system.dictionary read $file -encoding $encoding
    AddSilenceAndNoise $system
}

proc ::egret::AddSilenceAndNoise {system} {
    set noises [$system.dictionary noisePhones]
    foreach {setting usual} {-silence {SIL sil} -noise {SPN spn}} {
        set phone [lindex $usual [expr {[lindex $usual 1] in $noises}]]
        # A name that real words use, as SIL in a dictionary of syllables, cannot also mean silence.
        while {[$system.phones index $phone] >= 0 && $phone ni $noises} {append phone _}
        $system.phones add $phone
        $system configure $setting $phone
    }
    $system.phonesSet add SILENCES [list [$system configure -silence]]
    $system.phonesSet add NOISES [lsearch -all -inline -not -exact [lsort -unique [list {*}$noises [$system configure -noise]]] \
        [$system configure -silence]]
}

egret::command useWholeWords {Give each word of a corpus units that no other word shares, one for each phone of its first
    pronunciation, so that what is trained next are whole-word models. Words that it lacks leave the dictionary.
    Example: egret::useWholeWords sys corpus; egret::startMonophones sys labels} {
    {system {object System} "with its dictionary read, and no models yet"}
    {corpus {object Corpus} "the training speech"}
} {} {
    if {[$system.distribs itemN]} {fail STATE "the system has models already; whole words must be chosen before them"}
    set spellings [KnownSpellings $system.dictionary $corpus]
    if {![llength $spellings]} {fail DATA "the dictionary has none of the words of the transcripts"}
    set fillers [$system.dictionary noisePhones]
    set whole [local System]
    $whole.features := $system.features
    $whole.tags add WB WE
    foreach word $spellings {
        set units [$system.dictionary item $word phones]
        if {[lindex $units 0] ni $fillers} {
            set unitX 0
            set units [lmap - $units {string cat [fileName $word] _ [incr unitX]}]
        }
        $whole.phones add {*}$units
        $whole.dictionary add $word $units
    }
    AddSilenceAndNoise $whole
    $system configure {*}[dict filter [$whole configure] key -silence -noise] -dictionary $whole.dictionary -topoTree $whole.topoTree \
        -pronouncer ""
}

# The dictionary's words that the transcripts use.
proc ::egret::KnownSpellings {dictionary corpus} {
    set written {}
    dict for {- words} [$corpus transcripts] {
        foreach word $words {dict set written $word {}}
    }
    lsort -unique [concat {*}[lmap word [dict keys $written] {lrange [$dictionary lookup $word] 0 0}]]
}

# b, m and e, as in JANUS, or else numbers.
proc ::egret::StateNames {stateN} {
    if {$stateN == 3} {return {b m e}}
    for {set i 1} {$i <= $stateN} {incr i} {lappend names $i}
    return $names
}

# Adds a chain of nodes from `root` that ask for each phone in turn, and lead to the node PHONE$suffix.
proc ::egret::AddPhoneChain {tree root suffix phones} {
    set node $root
    set last [lindex $phones end]
    foreach phone $phones {
        set next [expr {$phone eq $last ? "-" : "$root-not-$phone"}]
        $tree add $node [list 0=$phone] $next $phone$suffix - -
        set node $next
    }
}

egret::command addMonophones {Give every phone of a system a left-to-right HMM of its own, with one Gaussian in each state.
    Example: egret::addMonophones sys FEAT 39} {
    {system  {object System}  "with phones, and no models yet"}
    {feature text             "what the Gaussians model"}
    {dimN    {integer 1 4096} "its dimension"}
} {
    {-stateN {integer 1 32} "states in each HMM" 3}
} {
    set states [StateNames $stateN]
    foreach state $states {AddPhoneChain $system.tree ROOT-$state -$state [$system.phones:]}
    AddPhoneChain $system.topoTree ROOT -topology [$system.phones:]
    foreach phone [$system.phones:] {
        set names [lmap state $states {string cat $phone - $state}]
        foreach name $names {
            $system.codebooks add $name $feature 1 $dimN
            $system.distribs add $name $name
            $system.tree add $name {} - - - $name
            $system.transitions add $name {{0 0.405} {1 1.1}}
        }
        $system.topologies add $phone-hmm [lmap state $states {string cat ROOT- $state}] $names
        $system.topoTree add $phone-topology {} - - - $phone-hmm
    }
}

egret::command reestimate {One step of training: accumulate statistics, and update the system from them.
    Returns what update does.
    Example: egret::reestimate sys labels} {
    {system {object System}        "what is trained"}
    {data   {object Labels Corpus} "labels, for Viterbi training; or a corpus, for Baum-Welch"}
} {
    {-update words "options for the update"}
    {-warps  words "with labels: use the speech once under each of these warp factors, as if it had more speakers"}
} {
    set stats [local Statistics $system]
    if {$warps eq ""} {$stats [expr {[typeOf $data] eq "Labels" ? "accu" : "baumWelch"}] $data}
    foreach warp $warps {$stats accuWarped $data $warp}
    $stats update {*}$update
}

egret::command flatStart {Start models from nothing: share each utterance evenly among the states of its transcript,
    and estimate the Gaussians from that. States that get no frames have the Gaussian of all speech.} {
    {system {object System} "with untrained models"}
    {labels {object Labels} "get the even alignment"}
} {
    {-limit time "use only this much, shortest utterances first; 0 for all" 0}
} {
    $labels align $system -evenly -limit $limit
    reestimate $system $labels -update {-flat 1 -transitions 0}
}

egret::command trainModels {Train for some iterations, growing the mixtures by splitting in the first three quarters.
    Returns what the last update did, with history: the score and gaussianN of every iteration, for showTraining.
    Example: egret::trainModels sys labels -iterationN 20 -gaussianN 1000} {
    {system {object System} "what is trained"}
    {labels {object Labels} "of the training corpus"}
} {
    {-iterationN {integer 1 10000}          "how many times to update" 10}
    {-gaussianN  {integer 0 100000000}      "how many Gaussians to grow to; 0 for no growth" 0}
    {-growFrom   {integer 1 10000}          "the first iteration after which to split" 1}
    {-algorithm  {choice viterbi baumWelch} "baumWelch sums over all paths, and leaves the labels alone" viterbi}
    {-realign    {integer 0 10000}          "with viterbi, align before every so many iterations; 0 for never" 1}
    {-limit      time                       "align only this much, shortest utterances first; 0 for all" 0}
    {-update     words                      "options for each update" {-prune 1 -smoothing 20}}
    {-split      words                      "options for each split" {}}
} {
    set first [$system.codebooks configure -gaussianN]
    set growingN [expr {max(1, ($iterationN - $growFrom + 1) * 3 / 4)}]
    for {set i 1} {$i <= $iterationN} {incr i} {
        if {$algorithm eq "viterbi" && $realign && ($i - 1) % $realign == $realign - 1} {
            StageProgress [expr {($i - 1.0) / $iterationN}] [expr {($i - 0.5) / $iterationN}]
            $labels align $system -limit $limit
        }
        StageProgress [expr {($i - 0.5) / $iterationN}] [expr {1.0 * $i / $iterationN}]
        set report [reestimate $system [expr {$algorithm eq "viterbi" ? $labels : "$labels.corpus"}] -update $update]
        lappend history [dict filter $report key score gaussianN]
        set step [expr {$i - $growFrom + 1}]
        if {$gaussianN > $first && $step >= 1 && $step <= $growingN && $i < $iterationN} {
            $system.distribs split [expr {$first + ($gaussianN - $first) * $step / $growingN}] {*}$split
        }
    }
    dict replace $report history $history
}

egret::command modelRate {The sample rate to train at: that of most of a corpus's audio, but no more than 16 kHz.} {
    {corpus {object Corpus} "the training speech"}
} {} {
    set rates [dict values [$corpus rates]]
    set median [lindex [lsort -integer $rates] [expr {[llength $rates] / 2}]]
    expr {$median eq "" ? 16000 : max(4000, min($median, 16000))}
}


egret::command estimateVariants {Set the probabilities of words' variants from how often labels use each, plus one. The
    commonest variant of a word gets 1, so that having several costs a word nothing.} {
    {system {object System} "whose dictionary is changed"}
    {labels {object Labels} "of the training corpus"}
} {} {
    set counts {}
    foreach id [$labels ids] {
        foreach word [$labels item $id words] {
            if {[dict get $word kind] eq "word"} {dict incr counts [dict get $word variant]}
        }
    }
    foreach used [dict keys $counts] {
        set variants [dict keys [$system.dictionary lookup $used]]
        if {[llength $variants] < 2} continue
        set uses [lmap variant $variants {expr {[dict exists $counts $variant] ? [dict get $counts $variant] + 1 : 1}}]
        foreach variant $variants count $uses {
            $system.dictionary item $variant configure -probability [expr {double($count) / [tcl::mathfunc::max {*}$uses]}]
        }
    }
}

egret::command startMonophones {The first steps of a recipe: cepstra with two orders of deltas, as the feature FEAT, and
    monophones with a few Gaussians each, from a flat start.} {
    {system {object System} "with its dictionary read"}
    {labels {object Labels} "of the training corpus"}
} {
    {-limit time "use only this much, shortest utterances first: models this rough gain nothing from more" 2400s}
} {
    set cepstra [mfccDescription -rate [modelRate $labels.corpus] -noisy [isNoisy $labels.corpus]]
    $system.features setDesc [string cat $cepstra [string map {"\n        " \n} {
        $fes regression D1   CMS
        $fes regression D2   D1
        $fes merge      FEAT CMS D1 D2
        }]]
    PrepareFeatures $system $labels.corpus
    addMonophones $system FEAT 39
    flatStart $system $labels -limit $limit
    trainModels $system $labels -iterationN 15 -gaussianN 400 -limit $limit -growFrom 4
}

egret::command trainOverWarps {Train Gaussians for speakers that nothing is known of, on the speech as it is and as
    longer and shorter vocal tracts would have said it. Returns what the last update did.} {
    {system {object System} "if its description has no speaker's warp, the speech is used only as it is"}
    {labels {object Labels} "of the training corpus"}
} {
    {-warps      words             "the factors" {1 0.9 1.1}}
    {-iterationN {integer 1 10000} "how many times to update" 3}
    {-update     words             "options for each update" {-smoothing 30}}
} {
    if {![WarpsSpeakers $system.features]} {set warps {}}
    for {set i 0} {$i < $iterationN} {incr i} {
        StageProgress [expr {1.0 * $i / $iterationN}] [expr {($i + 1.0) / $iterationN}]
        set report [reestimate $system $labels -warps $warps -update $update]
        # The corpus keeps the cepstra of the last factor.
        set warps [lreverse $warps]
    }
    return $report
}
