# Speech to try things on, from Debian's packages.

egret::command telephonePrompts {Some 20 minutes of English telephone prompts at 8 kHz, spoken by Allison Smith (CC BY-SA 3.0),
    from the packages asterisk-core-sounds-en and asterisk-core-sounds-en-wav. Returns what a Corpus's -utterances takes.
    Example: Corpus prompts -utterances [egret::telephonePrompts]} {} {
    {-transcripts file "the first package's list" /usr/share/doc/asterisk-core-sounds-en/core-sounds-en.txt.gz}
} {
    set sounds /usr/share/asterisk/sounds/en_US_f_Allison
    if {![file exists $sounds/hello.wav]} {fail STATE "there is no recorded speech: install the package asterisk-core-sounds-en-wav"}
    if {![file isfile $transcripts]} {
        fail STATE "there is no $transcripts: install the package asterisk-core-sounds-en, with its documentation,\
            which slim container images leave out"
    }
    set channel [zlib push gunzip [open $transcripts rb]]
    try {set lines [split [encoding convertfrom utf-8 [read $channel]] \n]} finally {close $channel}
    set digits {0 zero 1 one 2 two 3 three 4 four 5 five 6 six 7 seven 8 eight 9 nine - " " ... " "}
    lmap line $lines {
        # Tones are described in brackets, and longer numbers and symbols could be read in several ways.
        if {![regexp {^([\w/-]+): (.+)$} $line -> name text] || [regexp {[][()<>*#@/&]|\d\w|\w\d} $text]} continue
        if {![file exists $sounds/$name.wav]} continue
        dict create id [string map {/ -} $name] audio $sounds/$name.wav speaker allison \
            words [regexp -all -inline {[a-z']+} [string map $digits [string tolower $text]]]
    }
}

egret::command synthesise {Speak some English words into a WAV file, through flite. Returns an utterance as a Corpus's
    -utterances takes it, with the voice as its speaker.
    Example: egret::synthesise hello.wav {hello world} -voice rms} {
    {file  file  "what to write; its name gives the id"}
    {words words "what to say"}
} {
    {-voice   {choice slt awb rms kal16} "slt is a woman's, and the others are men's" slt}
    {-stretch {real 0.3 3}               "how many times as long to take" 1}
} {
    if {[auto_execok flite] eq ""} {
        unset -nocomplain ::auto_execs(flite)
        fail STATE "there are no synthetic voices: install the package flite"
    }
    set file [file normalize $file]
    if {![file writable [file dirname $file]]} {fail IO "cannot write $file: its folder is missing or protected"}
    # The space keeps exec from taking the text for a redirection.
    exec flite -voice $voice --setf duration_stretch=$stretch -t " [join $words]" -o $file
    dict create id [file rootname [file tail $file]] audio $file speaker $voice words $words
}
