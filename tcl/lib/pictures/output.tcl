# Chooses the form of a picture, and delivers it to a file or the terminal.

namespace eval ::egret::picture {
    # The terminal's answer to the question of what it can do, once it has been asked.
    variable attributes ""
}

proc ::egret::picture::Environment {name} {
    if {[info exists ::env($name)]} {return $::env($name)}
}

# The best form that standard output takes.
proc ::egret::picture::BestForm {} {
    variable attributes
    set term [Environment TERM]
    if {[TerminalSize] eq "" || $term in {"" dumb} || [Environment NO_COLOR] ne ""} {return text}
    # Multiplexers drop images, and inherit the variables of the terminal that started them.
    if {[regexp {^(screen|tmux)} $term] || [Environment TMUX] ne ""} {return blocks}
    if {$term in {xterm-kitty xterm-ghostty}} {return kitty}
    if {[Environment LC_TERMINAL] eq "iTerm2" || [Environment TERM_PROGRAM] in {iTerm.app WezTerm}} {return iterm}
    if {$attributes eq ""} {flush stdout; set attributes [TerminalAttributes]}
    expr {4 in [lrange $attributes 1 end] ? "sixel" : "blocks"}
}

proc ::egret::picture::TerminalForm {picture as} {
    variable outputOptions
    if {$as eq "" && [Environment EGRET_PICTURES] ne ""} {
        set as [Convert EGRET_PICTURES [dict get $outputOptions -as] [Environment EGRET_PICTURES]]
    }
    if {$as ni {"" auto}} {return $as}
    set form [BestForm]
    set programs [expr {[dict get $picture kind] eq "figure" ? "gnuplot" : $form eq "sixel" ? "dot gnuplot" : "dot"}]
    expr {$form ne "text" && "" in [lmap program $programs {auto_execok $program}] ? "blocks" : $form}
}

# Runs a program on text, and returns the bytes that it prints.
proc ::egret::picture::Filter {program text} {
    set pipe [open |[list {*}$program << $text] rb]
    set bytes [read $pipe]
    try {close $pipe} trap NONE {} {
        # It only warned.
    } on error message {
        fail IO "[file tail [lindex $program 0]] failed: [string trim $message]"
    }
    return $bytes
}

# The name of a new file, which the caller deletes.
proc ::egret::picture::Temporary {bytes} {
    set channel [file tempfile path]
    fconfigure $channel -translation binary
    try {puts -nonewline $channel $bytes} finally {close $channel}
    return $path
}

proc ::egret::picture::Image {picture format width height} {
    if {[dict get $picture kind] eq "graph"} {return [Graphviz $picture $format $width $height]}
    Gnuplot $picture $format [expr {10 * ($width eq "" ? [dict get $picture columns] : $width)}] \
        [expr {20 * ($height eq "" ? [dict get $picture lines] + 2 : $height)}]
}

proc ::egret::picture::Characters {picture inColour width height} {
    if {[dict get $picture kind] eq "graph"} {return [Outline $picture $inColour $width]}
    Cellular $picture $inColour $width [expr {$height eq "" ? [dict get $picture lines] : $height}]
}

# The escape sequence that makes a terminal show an image.
proc ::egret::picture::InlineImage {picture form width height} {
    if {$form eq "sixel"} {return [string trimright [Image $picture sixel $width $height] \n]}
    set png [Image $picture png $width $height]
    if {$form eq "iterm"} {return "\x1b\]1337;File=inline=1;size=[string length $png]:[binary encode base64 $png]\a"}
    set chunks [split [binary encode base64 -maxlen 4096 $png] \n]
    set keys a=T,f=100,q=2,
    foreach chunk $chunks {
        append sequence "\x1b_G${keys}m=[expr {[incr chunkN] < [llength $chunks]}];$chunk\x1b\\"
        set keys ""
    }
    return $sequence
}

proc ::egret::picture::Render {picture request} {
    dict with request {}
    if {$title ne ""} {dict set picture title $title}
    if {[dict get $picture kind] eq "figure"} {set picture [Fit $picture]}
    if {$file ne ""} {
        switch -- [set format [string tolower [string range [file extension $file] 1 end]]] {
            png - svg - pdf {OutputBytes $file [Image $picture $format $width $height]}
            txt {output $file [Characters $picture 0 [expr {$width eq "" ? 80 : $width}] $height]\n}
            default {fail ARGUMENT "cannot tell what to write to $file: its name must end in .png, .svg, .pdf or .txt"}
        }
        return
    }
    set form [TerminalForm $picture $as]
    lassign [concat [TerminalSize] 0 0 0] columns lines pixels
    progress
    if {$form in {text blocks}} {
        if {$width eq ""} {set width [expr {$columns ? max(30, min($columns - 1, 140)) : 80}]}
        if {$lines && [dict exists $picture lines]} {
            dict set picture lines [expr {min([dict get $picture lines], max($lines - 2, 8))}]
        }
        puts [Characters $picture [expr {$form eq "blocks"}] $width $height]
    } else {
        if {$width eq ""} {set width [expr {$pixels ? max(30, min($pixels / 10, 100)) : 90}]}
        puts [InlineImage $picture $form $width $height]
    }
    flush stdout
}
