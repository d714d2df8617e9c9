# Running a script over a grid of settings.

# Every combination, as a dict. The last setting changes fastest.
proc ::egret::GridPoints {grid} {
    if {![string is list $grid] || [llength $grid] % 2 || ![llength $grid]} {
        fail ARGUMENT "the grid must be a dict of names and lists of values, as {beam {100 200} lmWeight {12 15}}"
    }
    set points {{}}
    foreach {name values} $grid {
        if {![regexp {^\w+$} $name]} {fail ARGUMENT "\"$name\" cannot be a variable's name; use letters, digits and _"}
        if {[dict exists [lindex $points 0] $name]} {fail ARGUMENT "the grid has $name twice"}
        if {![string is list $values] || ![llength $values]} {fail ARGUMENT "$name needs a list of values"}
        if {[llength $points] * [llength $values] > 100000} {fail ARGUMENT "the grid has more than 100000 points"}
        set points [concat {*}[lmap point $points {lmap value $values {dict replace $point $name $value}}]]
    }
    return $points
}

# What a script returned, as a dict.
proc ::egret::Measures {result} {
    if {[string is list $result] && [llength $result] % 2 == 0} {return $result}
    dict create result $result
}

proc ::egret::PointName {point} {
    join [lmap {name value} $point {string cat $name = $value}] ", "
}

# A line for each combination of the other settings.
proc ::egret::PlotSweep {rows settings x y file} {
    set columns [TableColumns $rows]
    if {$x eq ""} {set x [lindex $settings 0]}
    if {$y eq ""} {set y [expr {"wer" in $columns ? "wer" : [FirstMeasure $rows $settings]}]}
    foreach name [list $x $y] {
        if {$name ni $columns} {fail NAME "there is no column \"$name\" to plot, only [join $columns {, }]"}
    }
    # Against a measure, as time, the first setting still runs along each line.
    set others [expr {$x in $settings ? [lsearch -all -inline -not -exact $settings $x] : [lrange $settings 1 end]}]
    set series {}
    foreach row $rows {
        if {![dict exists $row $x]} continue
        set name [PointName [dict filter $row script {key -} {expr {$key in $others}}]]
        dict lappend series $name [RowCells $row [list $x $y]]
    }
    plot $series -style linespoints -xlabel $x -ylabel $y -file [expr {$file eq "-" ? "" : $file}]
}

proc ::egret::FirstMeasure {rows settings} {
    foreach row $rows {
        dict for {name value} $row {if {$name ni $settings && [IsDecimal $value]} {return $name}}
    }
}

egret::command sweep {Run a script for every combination of some settings, which it sees as variables. The script returns a
    number, or a dict of measures. Returns a dict for each run: its settings, its measures (a number is "result") and the
    seconds that it took. A run that fails has "error" instead, and the others go on.
    Example: puts [egret::table [egret::sweep {beam {100 150 200} lmWeight {12 15}} {
        dec configure -beam $beam -lmWeight $lmWeight
        dict filter [egret::score test [dec decode test]] key wer
    } -csv beams.csv -plot beams.png]]} {
    {grid   value "a dict of each setting's values"}
    {script value "runs in the caller's scope, as the body of foreach does"}
} {
    {-csv  file "a file for the table, written after every run"}
    {-plot file "a .png, .svg, .pdf or .txt file for a plot; - for the terminal"}
    {-x    text "the plot's x: any column; without it, the first setting"}
    {-y    text "its y; without it, wer or else the first measure"}
} {
    set points [GridPoints $grid]
    CheckSweepFiles $csv $plot
    set rows {}
    set failedN 0
    foreach point $points {
        dict for {name value} $point {uplevel 1 [list set $name $value]}
        set start [clock microseconds]
        try {
            set measures [Measures [uplevel 1 $script]]
        } on return result {
            set measures [Measures $result]
        } on continue {} {
            continue
        } on break {} {
            break
        } trap {EGRET CANCEL} {message options} {
            return -options $options $message
        } on error {message options} {
            if {[incr failedN] == [llength $points]} {return -options $options $message}
            note "[PointName $point]: $message"
            set measures [list error $message]
        }
        if {![dict exists $measures seconds] && ![dict exists $measures error]} {
            dict set measures seconds [format %.3f [expr {([clock microseconds] - $start) / 1e6}]]
        }
        lappend rows [dict merge $point $measures $point]
        if {$csv ne ""} {output $csv [csv $rows]}
    }
    # The runs may have taken hours, so a plot that fails must not lose them.
    if {$plot ne ""} {try {PlotSweep $rows [dict keys $grid] $x $y $plot} trap EGRET message {note "no plot: $message"}}
    return $rows
}

proc ::egret::CheckSweepFiles {csv plot} {
    if {$plot ni {"" -} && [string tolower [file extension $plot]] ni {.png .svg .pdf .txt}} {
        fail ARGUMENT "-plot must end in .png, .svg, .pdf or .txt, or be -"
    }
    foreach file [list $csv $plot] {
        if {$file ni {"" -} && ![file isdirectory [file dirname $file]]} {fail IO "cannot write $file: there is no such folder"}
    }
}
