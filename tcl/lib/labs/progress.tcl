# What a student has done in a lab. It is one dict, in a file beside the pictures that were drawn.
#
#   progress  inputs, the -corpus and -model; at, the title of the present step; steps, a record for each by title
#   record    outcome, one of open, solved, shown and skipped; answer; wrongN; hintN; and the events of parts (before the
#             exercise), work (the student's) and then (after it), each a flat list of a kind and its text
#   kind      say, command, result, rejected (an answer), image or drawing (the name of a .png or .txt file)

namespace eval ::lab {
    variable folder "" progress {inputs {} at "" steps {}}
}

# A teacher's lab is known by its file's name and its title, so that it may be moved and corrected.
proc ::lab::ProgressFolder {} {
    variable path
    variable title
    set name [fileName [file rootname [file tail $path]]]-[format %08x [zlib crc32 [encoding convertto utf-8 $title]]]
    foreach {variable below} {XDG_STATE_HOME egret/labs HOME .local/state/egret/labs} {
        if {[info exists ::env($variable)] && [string match /* $::env($variable)]} {return $::env($variable)/$below/$name}
    }
    fail STATE "there is nowhere to keep progress: set HOME or XDG_STATE_HOME"
}

proc ::lab::Contents {file} {
    set channel [open $file rb]
    try {read $channel} finally {close $channel}
}

proc ::lab::LoadProgress {} {
    variable folder [ProgressFolder] progress {inputs {} at "" steps {}}
    if {![file exists $folder/progress]} return
    set progress [encoding convertfrom utf-8 [Contents $folder/progress]]
    if {![dict exists $progress inputs] || ![dict exists $progress at] || [catch {dict size [dict get $progress steps]}]} {
        fail FORMAT "$folder/progress is damaged; -restart starts the lab afresh"
    }
}

proc ::lab::SaveProgress {} {
    variable folder
    variable progress
    output $folder/progress $progress
}

proc ::lab::RecordOf {step} {
    variable progress
    set record {outcome open answer "" wrongN 0 hintN 0 parts {} work {} then {}}
    if {![dict exists $progress steps [dict get $step title]]} {return $record}
    dict merge $record [dict get $progress steps [dict get $step title]]
}

# Changes some keys of the present step's record.
proc ::lab::Update {args} {
    variable progress
    dict set progress steps [dict get [Present] title] [dict replace [RecordOf [Present]] {*}$args]
}

proc ::lab::Recorded {key} {
    dict get [RecordOf [Present]] $key
}

proc ::lab::Tally {} {
    variable steps
    variable progress
    set outcomes [lmap step $steps {if {![dict exists $step ask]} continue; dict get [RecordOf $step] outcome}]
    if {![dict size [dict get $progress steps]]} {return [Plural [llength $outcomes] exercise]}
    return "[llength [lsearch -all $outcomes solved]] of [llength $outcomes] solved"
}

# Returns the event for a picture. Its file is named after its bytes, so drawing it again adds none.
proc ::lab::KeepPicture {picture request} {
    variable folder
    set isImage [expr {[auto_execok [expr {[dict get $picture kind] eq "graph" ? "dot" : "gnuplot"}]] ne ""}]
    set file $folder/newest.[expr {$isImage ? "png" : "txt"}]
    ::egret::picture::Render $picture [dict replace $request file $file width "" height ""]
    set name [format %08x [zlib crc32 [Contents $file]]][file extension $file]
    file rename -force $file $folder/$name
    list [expr {$isImage ? "image" : "drawing"}] $name
}
