# Playing and recording, through the system's own programs.

# A time such as 25ms or 2s in seconds; a bare number counts steps of `shift`.
proc ::egret::Seconds {time shift} {
    regexp {^(.*?)(m?s(?:ec)?|)$} $time -> number unit
    expr {[scan $number %f] * ($unit eq "" ? $shift : [string match m* $unit] ? 0.001 : 1)}
}

proc ::egret::ReadUtterance {features name utterance} {
    set settings [$utterance configure]
    dict with settings {}
    $features readADC $name ${-audio} -channel ${-channel} -from ${-start}s {*}[if {${-end} >= 0} {list -to ${-end}s}]
}

egret::command ::play {Play audio through the system's player: the command in EGRET_PLAYER, or else the first of pw-play,
    paplay, aplay and sox's play that works.
    Example: play hello.wav; play fs:ADC -from 0.5s -to 1s} {
    {source text "an audio file, an Utterance, or a Feature of samples"}
} {
    {-from time "where to start; a bare number counts samples" 0}
    {-to   time "where to end; without it, at the end"}
} {
    egret::Play $source $from $to
}

proc ::egret::Play {source from to} {
    set features [local FeatureSet]
    switch [typeOf $source] {
        Utterance {ReadUtterance $features ADC $source}
        Feature {
            if {[$source configure -kind] ne "samples"} {fail TYPE "$source does not hold samples, so it cannot be played"}
            $features set ADC $source.data -kind samples -rate [expr {int([$source configure -rate])}]
        }
        default {$features readADC ADC $source}
    }
    if {$from ne "0" || $to ne ""} {
        set lastX [expr {[$features:ADC configure -frameN] - 1}]
        set shift [$features:ADC configure -shift]
        $features cut ADC ADC $from [expr {$to eq "" ? $lastX : min($lastX, round([Seconds $to $shift] / $shift) - 1)}]
    }
    close [file tempfile path egret.wav]
    protect {$features writeADC ADC $path; RunPlayer $path} {file delete -- $path}
}

proc ::egret::RunPlayer {path} {
    set players {pw-play paplay {aplay -q} {play -q}}
    if {[info exists ::env(EGRET_PLAYER)]} {set players [list [regexp -all -inline {\S+} $::env(EGRET_PLAYER)]]}
    set problems {}
    foreach player $players {
        if {[auto_execok [lindex $player 0]] eq ""} continue
        try {
            exec {*}$player $path </dev/null 2>@1
            return
        } trap CHILDKILLED {} {
            fail CANCEL "[lindex $player 0] was stopped"
        } on error message {
            lappend problems "[lindex $player 0]: [lindex [split [string trim $message] \n] 0]"
        }
    }
    if {[llength $problems]} {fail IO "cannot play: [join $problems {; }]"}
    array unset ::auto_execs
    if {[info exists ::env(EGRET_PLAYER)]} {fail STATE "EGRET_PLAYER names no program: \"$::env(EGRET_PLAYER)\""}
    fail STATE "there is no player: install the package alsa-utils or sox, or name a command in EGRET_PLAYER"
}

egret::command ::record {Record from the microphone into an audio file, through arecord or sox. Returns a dict: seconds, and
    peak, as a part of full scale.
    Example: record hello.wav 3s} {
    {file       file            "a WAV file, unless its name says otherwise; a failure leaves an older one as it was"}
    {?duration? {time 0 100000000} "how long; without it, until Enter is pressed"}
} {
    {-rate {integer 4000 192000} "samples a second" 16000}
} {
    egret::Record $file $duration $rate
}

proc ::egret::Record {file duration rate} {
    set size [expr {$duration eq "" ? Inf : 2 * round([Seconds $duration [expr {1.0 / $rate}]] * $rate)}]
    if {$size < $rate / 50} {fail ARGUMENT "$duration is too short a recording; a time takes a unit, as in 3s"}
    if {![file writable [file dirname [file normalize $file]]]} {fail IO "cannot write $file: its folder is missing or protected"}
    set bytes [RunRecorder $rate $size]
    set features [local FeatureSet]
    close [file tempfile path]
    protect {OutputBytes $path $bytes; $features readADC ADC $path -rawRate $rate} {file delete -- $path}
    $features writeADC ADC $file
    set peak [expr {max([$features:ADC.data max], -[$features:ADC.data min]) / 32768.0}]
    if {$peak == 0} {note "the recording is silent: is the microphone muted?"}
    if {$peak > 0.999} {note "the recording is clipped: speak more softly, or turn the microphone down"}
    dict create seconds [expr {[string length $bytes] / 2.0 / $rate}] peak $peak
}

# Reads `size` bytes or, if that is Inf, until a line arrives on standard input. Returns them, and whether that was all.
proc ::egret::ReadRecorder {pipe size blockSize} {
    set bytes ""
    while {[string length $bytes] < $size} {
        append bytes [read $pipe [expr {int(min($blockSize, $size - [string length $bytes]))}]]
        if {[eof $pipe]} {return [list $bytes 0]}
        if {$size == Inf && [IsLineTyped]} break
    }
    list $bytes 1
}

proc ::egret::IsLineTyped {} {
    fconfigure stdin -blocking 0
    protect {expr {[gets stdin line] >= 0 || [eof stdin]}} {fconfigure stdin -blocking 1}
}

# Returns 16-bit little-endian samples. A recorder ends when its pipe is closed.
proc ::egret::RunRecorder {rate size} {
    set problems {}
    foreach recorder [list "arecord -q -t raw -f S16_LE -c 1 -r $rate" "sox -q -d -t raw -e signed -b 16 -L -c 1 -r $rate -"] {
        if {[auto_execok [lindex $recorder 0]] eq ""} continue
        set pipe [open |[list {*}$recorder </dev/null] rb]
        if {![llength $problems]} {note [expr {$size == Inf ? "recording; press Enter to stop" : "recording"}]}
        protect {
            lassign [ReadRecorder $pipe $size [expr {$rate / 20 * 2}]] bytes isWhole
            if {![catch {close $pipe} message]} {set message "it ended early"}
        } {catch {close $pipe}}
        if {$isWhole} {return $bytes}
        if {[string length $bytes] > 1} {
            note "[lindex $recorder 0] stopped early: [lindex [split [string trim $message] \n] 0]"
            return [string range $bytes 0 end-[expr {[string length $bytes] % 2}]]
        }
        lappend problems "[lindex $recorder 0]: [lindex [split [string trim $message] \n] 0]"
    }
    if {[llength $problems]} {fail IO "cannot record: [join $problems {; }]"}
    array unset ::auto_execs
    fail STATE "there is no recorder: install the package alsa-utils or sox"
}
