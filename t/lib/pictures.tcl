# What the tests of pictures share.

# The plain text that a drawing command makes.
proc drawn {args} {
    uplevel 1 [list {*}$args -file drawn.txt]
    string trimright [readFile drawn.txt] \n
}

# The texts in the SVG file that a drawing command makes.
proc svgTexts {args} {
    uplevel 1 [list {*}$args -file drawn.svg]
    lmap {- text} [regexp -all -inline {<text[^>]*>(?:<tspan[^>]*>)?([^<]*)<} [readFile drawn.svg]] {
        string map [list &lt\; < &gt\; > &amp\; & &quot\; \" &#39\; ' &#45\; - \u2060 ""] $text
    }
}

# Runs the script, or skips it if the program is not installed.
proc given {program script} {
    if {[auto_execok $program] eq ""} {skip "the tests with $program" "it is not installed"} else {uplevel 1 $script}
}

# Runs the script with nothing on the PATH but the folder.
proc withPath {folder script} {
    set saved $::env(PATH)
    set ::env(PATH) [file normalize $folder]
    array unset ::auto_execs
    try {uplevel 1 $script} finally {set ::env(PATH) $saved; array unset ::auto_execs}
}
