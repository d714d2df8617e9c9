# Lists of dicts as tables, for people and for spreadsheets.

# Every key of any row, in order of arrival.
proc ::egret::TableColumns {rows} {
    if {[catch {dict keys [dict merge {*}$rows]} columns]} {fail FORMAT "a table is a list of dicts, one for each row"}
    return $columns
}

proc ::egret::RowCells {row columns} {
    lmap column $columns {if {[dict exists $row $column]} {dict get $row $column}}
}

proc ::egret::IsDecimal {text} {
    regexp {^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$} $text
}

# Lines of cells in columns. A column of numbers, below its heading, is flush right.
proc ::egret::ColumnLines {table} {
    set lines [lrepeat [llength $table] ""]
    for {set columnX 0} {$columnX < [llength [lindex $table 0]]} {incr columnX} {
        set cells [lmap row $table {regsub -all {[[:cntrl:]]} [lindex $row $columnX] " "}]
        set width [tcl::mathfunc::max {*}[lmap cell $cells {TextWidth $cell}]]
        set isText [expr {0 in [lmap cell [lrange $cells 1 end] {expr {$cell eq "" || [IsDecimal $cell]}}]}]
        set lines [lmap line $lines cell $cells {
            set padding [string repeat " " [expr {$width - [TextWidth $cell]}]]
            if {$isText} {string cat $line $cell $padding "  "} else {string cat $line $padding $cell "  "}
        }]
    }
    lmap line $lines {string trimright $line}
}

# A column's numbers, all with as many decimals as show four digits of the largest, or as they need if that is fewer.
proc ::egret::RoundedColumn {cells} {
    set numbers [lsearch -all -inline -not -exact $cells ""]
    if {0 in [lmap cell $numbers {IsDecimal $cell}] || [lsearch -regexp $numbers {\.\d{5}}] < 0} {return $cells}
    set largest [tcl::mathfunc::max {*}[lmap cell $numbers {expr {abs([scan $cell %f])}}]]
    if {$largest < 1e-4 || $largest > 1e15} {return [lmap cell $cells {if {$cell ne ""} {format %.3e [scan $cell %f]}}]}
    set decimalN [expr {max(0, 3 - int(floor(log10($largest))))}]
    lmap cell $cells {if {$cell ne ""} {format %.*f $decimalN [scan $cell %f]}}
}

egret::command table {A list of dicts as a table in text, with a line for each and a column for each key. Long fractions are
    rounded.
    Example: puts [egret::table [s alive 5]]} {
    {rows value "a list of dicts"}
} {} {
    set columns [TableColumns $rows]
    set table [list $columns {*}[lrepeat [llength $rows] {}]]
    foreach column $columns {
        set rowX 0
        foreach cell [RoundedColumn [lmap row $rows {lindex [RowCells $row [list $column]] 0}]] {lset table [incr rowX] end+1 $cell}
    }
    join [ColumnLines $table] \n
}

proc ::egret::CsvCell {text} {
    if {[IsDecimal $text]} {return $text}
    if {[regexp {^(\s*[-=+@\uff0b\uff0d\uff1d\uff20]|[\t\r\n])} $text]} {set text '$text}
    if {[regexp {^[[:alnum:]_.]*$} $text]} {return $text}
    string cat \" [string map {\" \"\"} $text] \"
}

egret::command csv {A list of dicts as CSV text, with a heading. Text that a spreadsheet would run as a formula gets ' in
    front, and text beyond ASCII brings the byte-order mark by which spreadsheets know UTF-8.
    Example: egret::output search.csv [egret::csv [s history]]} {
    {rows value "a list of dicts"}
} {} {
    set columns [TableColumns $rows]
    foreach cells [list $columns {*}[lmap row $rows {RowCells $row $columns}]] {
        append text [join [lmap cell $cells {CsvCell $cell}] ,] \n
    }
    if {[string is ascii $text]} {return $text}
    return \ufeff$text
}
