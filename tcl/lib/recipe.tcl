# Running a recipe in stages, so that an interrupted run can go on from the last stage that it finished.

# Links the caller's variable recipeRun to that of the innermost runRecipe; false if there is none. It is a dict of
# system, labels, folder, fingerprint, stageX and doneN; the name, from and to of the present stage; and the share of
# the progress bar that the present recipe has.
proc ::egret::InRecipe {} {
    for {set level [expr {[info level] - 2}]} {$level > 0} {incr level -1} {
        if {[namespace tail [lindex [info level $level] 0]] eq "runRecipe"} {
            uplevel 1 [list upvar #$level recipeRun recipeRun]
            return 1
        }
    }
    return 0
}

egret::command runRecipe {Train a system by a recipe: a script in which $sys, $corpus and $labels name the objects.
    Example: egret::runRecipe mono sys labels} {
    {recipe text            "a Tcl file, or the name of one in scripts/recipes"}
    {system {object System} "with its dictionary read"}
    {labels {object Labels} "of the training corpus; they end up as its last alignment"}
} {
    {-checkpoints file "a folder in which to save each stage, and from which to resume"}
    {-origin      text "for a corpus that each run makes afresh: a text that differs whenever its contents would"}
} {
    set file [RecipeFile $recipe]
    set recipeRun [dict create system $system labels $labels folder $checkpoints stageX 0 doneN 0 share 1]
    if {$checkpoints ne ""} {
        Resume [Fingerprint $system [expr {$origin ne "" ? $origin : [CorpusChecksum $labels.corpus]}] $file]
    }
    apply {{sys corpus labels file} {source -encoding utf-8 $file}} $system $labels.corpus $labels $file
    progress
}

proc ::egret::RecipeFile {recipe} {
    set folder [dataFile scripts/recipes]
    if {[string match parts/* $recipe] && [file isfile $folder/$recipe.tcl]} {return $folder/$recipe.tcl}
    if {[file extension $recipe] eq ".tcl" || [llength [file split $recipe]] > 1} {
        if {![file isfile $recipe]} {fail IO "cannot read the recipe $recipe: there is no such file"}
        return $recipe
    }
    set names [lmap file [lsort [glob -directory $folder -tails *.tcl]] {file rootname $file}]
    if {$recipe ni $names} {fail USAGE "there is no recipe \"$recipe\"; choose from [join $names {, }], or give a FILE.tcl"}
    file join $folder $recipe.tcl
}

egret::command recipe {Within a recipe, run another one, to build on it.
    Example: egret::recipe mono} {
    {name text "a Tcl file, or the name of one in scripts/recipes"}
} {
    {-to {real 0 1} "the part of this recipe's time that is over when that one ends, for the progress bar" 1}
} {
    set script [list source -encoding utf-8 [RecipeFile $name]]
    if {![InRecipe]} {return [uplevel 1 $script]}
    set share [dict get $recipeRun share]
    dict set recipeRun share [expr {$share * $to}]
    uplevel 1 $script
    dict set recipeRun share $share
    return
}

egret::command stage {Run one stage of a recipe, report it, and save the system and the labels after it.
    A resumed run skips the stages that it has, so stages should pass on nothing but those two objects.
    Example: egret::stage "monophones" 0.1 0.4 {egret::trainModels $sys $labels}} {
    {name text       "what it does, for the progress bar"}
    {from {real 0 1} "the part of the whole recipe's time that is over when it starts"}
    {to   {real 0 1} "and when it ends"}
    {body value      "its script; if that returns what update does, the figures are reported"}
} {} {
    if {![InRecipe]} {return [uplevel 1 $body]}
    dict incr recipeRun stageX
    if {[dict get $recipeRun stageX] <= [dict get $recipeRun doneN]} return
    set recipeRun [dict replace $recipeRun name $name from $from to $to]
    StageProgress 0 1
    set result [uplevel 1 $body]
    if {[string is list $result] && [llength $result] % 2 == 0 && [dict exists $result gaussianN]} {
        note [format "%s: %d Gaussians, score %.2f a frame" $name [dict get $result gaussianN] [dict get $result score]]
    }
    if {[dict get $recipeRun folder] ne ""} SaveStage
}

# The next command does this part of the present stage, if there is one.
proc ::egret::StageProgress {start end} {
    if {![InRecipe] || ![dict exists $recipeRun name]} return
    set from [expr {[dict get $recipeRun share] * [dict get $recipeRun from]}]
    set span [expr {[dict get $recipeRun share] * [dict get $recipeRun to] - $from}]
    progress [dict get $recipeRun name] [expr {$from + $span * $start}] [expr {$from + $span * $end}]
}

proc ::egret::FileChecksum {path} {
    set channel [open $path rb]
    try {zlib crc32 [read $channel]} finally {close $channel}
}

# Differs whenever the same stages could give another result.
proc ::egret::Fingerprint {system speech recipe} {
    set recipes [lmap file [list $recipe {*}[lsort [glob -directory [dataFile scripts/recipes] *.tcl */*.tcl]]] {FileChecksum $file}]
    list [package present egret] $recipes [$system.dictionary checksum] $speech
}

proc ::egret::CorpusChecksum {corpus} {
    set speech 0
    for {set i 0} {$i < [$corpus itemN]} {incr i} {
        set utterance [$corpus.item($i) configure]
        if {![catch {file stat [dict get $utterance -audio] status}]} {lappend utterance $status(size) $status(mtime)}
        set speech [zlib crc32 [encoding convertto utf-8 $utterance] $speech]
    }
    return $speech
}

proc ::egret::SavedStages {folder} {
    lsort -dictionary [glob -nocomplain -directory $folder -types d {stage-[0-9]*}]
}

proc ::egret::Resume {fingerprint} {
    InRecipe
    set folder [dict get $recipeRun folder]
    dict set recipeRun fingerprint $fingerprint
    foreach saved [lreverse [SavedStages $folder]] {
        if {![file exists $saved/finished]} continue
        set channel [open $saved/finished]
        set matches [try {string equal [read $channel] $fingerprint} finally {close $channel}]
        if {!$matches} {
            note "starting afresh: the stages in $folder were trained from other data or by another recipe"
            break
        }
        # The run's own files, and a recipe is a script already, so its Tcl steps are trusted.
        [dict get $recipeRun system] load $saved -trust
        if {[file exists $saved/labels.bin]} {[dict get $recipeRun labels] load $saved/labels.bin}
        [dict get $recipeRun system].features loadSpeakers $saved/speakers.bin
        dict set recipeRun doneN [scan [file tail $saved] stage-%d]
        note "resuming after stage [dict get $recipeRun doneN], from $folder"
        return
    }
    RemoveStages $folder
}

proc ::egret::SaveStage {} {
    InRecipe
    dict with recipeRun {}
    if {![$system.distribs itemN]} return
    set saved [file join $folder stage-$stageX]
    $system save $saved
    if {[llength [$labels ids]]} {$labels save $saved/labels.bin}
    $system.features saveSpeakers $saved/speakers.bin
    output $saved/finished $fingerprint
    RemoveStages $folder $saved
}

# Removes what SaveStage wrote, but for one stage, and then the folder if that leaves it empty.
proc ::egret::RemoveStages {folder {kept ""}} {
    foreach saved [SavedStages $folder] {
        if {$saved ne $kept && ([file exists $saved/egret-model] || [string match *.saving-* $saved])} {file delete -force -- $saved}
    }
    if {[file isdirectory $folder] && ![llength [glob -nocomplain -directory $folder *]]} {catch {file delete -- $folder}}
}
