# egret sweep SCRIPT SETTING...

# FIRST:LAST:STEP as a list; any other text as a list of itself.
proc ::egret::SweepValues {text} {
    set parts [split $text :]
    if {[llength $parts] != 3 || 0 in [lmap part $parts {IsDecimal $part}]} {return [list $text]}
    lassign [lmap part $parts {scan $part %f}] first last step
    if {$step == 0 || ($last - $first) / $step < 0 || ($last - $first) / $step > 100000} {
        fail USAGE "$text is not FIRST:LAST:STEP, with at most 100000 steps from the first to the last"
    }
    set values {}
    for {set i 0} {$i <= ($last - $first) / $step + 1e-9} {incr i} {
        set value [expr {$first + $i * $step}]
        lappend values [format %.12g [expr {abs($value) < 1e-9 * abs($step) ? 0 : $value}]]
    }
    return $values
}

egret::subcommand sweep {Run a Tcl script for every combination of some settings, and print a table. The script sees the
    settings as variables, and its last command gives a number or a dict of measures.
    Example: egret sweep wer.tcl beam=100:200:25 lmWeight=12,15 -csv beams.csv -plot beams.png} {
    {script     file "the script"}
    {setting... text "NAME=VALUE,VALUE,...; a value may be FIRST:LAST:STEP"}
} {
    {-setup file "a script to run once before, as to load a model"}
    {-csv   file "a file for the table, written after every run"}
    {-plot  file "a .png, .svg, .pdf or .txt file for a plot; - for the terminal"}
    {-x     text "the plot's x: any column; without it, the first setting"}
    {-y     text "its y; without it, wer or else the first measure"}
} {
    foreach word $setting {
        if {![regexp {^-*(\w+)=(.+)$} $word -> name values]} {fail USAGE "\"$word\" is not NAME=VALUE,VALUE,..."}
        lappend grid $name [concat {*}[lmap value [split $values ,] {SweepValues [string trim $value]}]]
    }
    if {![file isfile $script]} {fail IO "cannot read $script: there is no such file"}
    if {$setup ne ""} {RunFile $setup {}}
    set rows [uplevel #0 [list ::egret::sweep $grid [list ::egret::RunFile $script {}] {*}[dict remove $given -setup]]]
    puts [table $rows]
    set failedN [llength [lmap row $rows {if {![dict exists $row error]} continue}]]
    if {$failedN} {fail DATA "[Plural $failedN run] of [llength $rows] failed"}
}
