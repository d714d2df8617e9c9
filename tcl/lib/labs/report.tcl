# A student's progress as one HTML page, which has no scripts and loads nothing.

set ::lab::pageStyle {
pre { margin: 0; padding: .1rem .6rem; white-space: pre-wrap; font-size: .9em; background: #8881 }
pre.command { font-weight: bold } pre.rejected { background: var(--D) } pre.verbatim { background: none }
pre.drawing { white-space: pre; overflow-x: auto; line-height: 1.1 } img { display: block; max-width: 100%; margin: .5rem 0 }
th, td { text-align: left } section { border-left: .3rem solid #0072b2; margin: 1rem 0; padding: .1rem 0 .1rem 1rem }
}

# How a step's exercise went, in words.
proc ::lab::Standing {step} {
    if {![dict exists $step ask]} return
    set record [RecordOf $step]
    dict with record {}
    set text [dict get {open "not done" solved solved shown "solution shown" skipped skipped} $outcome]
    if {$wrongN} {append text ", " [Plural $wrongN "wrong answer"]}
    if {$hintN} {append text ", " [Plural $hintN hint]}
    return $text
}

proc ::lab::Preformatted {class text} {
    return "<pre class=$class>[join [lmap line [split [string map {\t "    "} $text] \n] {Html $line}] \n]</pre>\n"
}

proc ::lab::EventsHtml {events} {
    variable folder
    set html ""
    foreach {kind text} $events {
        append html [switch $kind {
            say {
                join [lmap {form paragraph} [Paragraphs $text] {
                    expr {$form eq "prose" ? "<p>[Html $paragraph]</p>\n" : [Preformatted verbatim $paragraph]}
                }] ""
            }
            command {Preformatted command "% [string map {\n "\n  "} $text]"}
            result - rejected {Preformatted $kind $text}
            drawing {Preformatted drawing [encoding convertfrom utf-8 [Contents $folder/[fileName $text]]]}
            image {
                string cat {<img alt="what the command above drew" src="data:image/png;base64,} \
                    [binary encode base64 [Contents $folder/[fileName $text]]] "\">\n"
            }
        }]
    }
    return $html
}

proc ::lab::StepHtml {step} {
    set record [RecordOf $step]
    dict with record {}
    set html [EventsHtml $parts]
    if {[dict exists $step ask]} {
        append html "<section><h3>Exercise <span>[Standing $step]</span></h3>\n" \
            [EventsHtml [list say [dict get $step ask] {*}$work]] \
            [expr {$answer eq "" ? "" : "<p>Answer: <b>[Html $answer]</b></p>"}] "</section>\n"
    } else {
        append html [EventsHtml $work]
    }
    append html [EventsHtml $then]
}

proc ::lab::WriteReport {file student} {
    variable title
    variable steps
    variable progress
    variable pageStyle
    if {![dict size [dict get $progress steps]]} {fail STATE "there is nothing to report: you have not started this lab"}
    if {[string tolower [file extension $file]] ni {.html .htm}} {fail USAGE "the report is a page, so its name must end in .html"}
    lassign {} rows body
    foreach step $steps {
        set heading "[incr stepN]. [Html [dict get $step title]]"
        if {[dict exists $step ask]} {
            lappend rows [list $heading [Standing $step] [Html [string range [dict get [RecordOf $step] answer] 0 59]]]
        }
        if {[dict exists $progress steps [dict get $step title]]} {append body "<h2>$heading</h2>\n" [StepHtml $step]}
    }
    set facts [list $student [clock format [clock seconds] -format %Y-%m-%d] [Tally] \
        {*}[lmap {option name} [dict get $progress inputs] {string cat [string range $option 1 end] " " [file tail $name]}]]
    output $file [string cat [PageHead $title $pageStyle] "<h1>[Html $title]</h1>\n" \
        "<p class=faint>[Html [join [lsearch -all -inline -not -exact $facts {}] {; }]]</p>\n" \
        [HtmlTable {step exercise answer} $rows] $body "</html>\n"]
}
