# The way in to drawing. The code itself, in pictures/, is read when the first picture is drawn.

namespace eval ::egret::picture {
    namespace path ::egret
    # The options of everything that draws.
    variable outputOptions [dict get [Declare "" {} {
        {-file   file              "write this .png, .svg, .pdf or .txt file instead of drawing in the terminal"}
        {-title  text              "the heading"}
        {-width  {integer 30 400}  "in columns, or in tens of pixels; without it, what suits the terminal or file"}
        {-height {integer 6 200}   "in lines, or in twenties of pixels; without it, what suits the picture"}
        {-as     {choice auto text blocks sixel kitty iterm} "the form for the terminal; EGRET_PICTURES sets a default"}
    }] options]
}

# Runs the procedure that describes a picture, with the caller's variables as its arguments, and draws the result.
proc ::egret::Draw {describer} {
    variable library
    if {[namespace which picture::Render] eq ""} {
        foreach file [lsort [glob -directory $library/pictures *.tcl]] {uplevel #0 [list source -encoding utf-8 $file]}
    }
    set arguments [lmap name [info args picture::$describer] {uplevel 1 [list set $name]}]
    set output [uplevel 1 {dict create file $file title $title width $width height $height as $as}]
    picture::Render [picture::$describer {*}$arguments] $output
}

# Adds the output options to the declaration that the keys lead to.
proc ::egret::AddOutputOptions {table args} {
    upvar #0 ::egret::$table declarations
    dict set declarations {*}$args options \
        [dict merge [dict get $declarations {*}$args options] $::egret::picture::outputOptions]
}

proc ::egret::PictureCommand {name describer doc argSpecs optionSpecs} {
    command $name $doc $argSpecs $optionSpecs [list Draw $describer]
    AddOutputOptions commands egret::$name
}

egret::PictureCommand plot Plot {Draw named series as lines, points or bars, in the terminal or in a file.
    Example: egret::plot {none {{0 61} {10 32}} FSA {{0 45} {10 20}}} -xlabel SNR -xunit dB -ylabel WER -yunit %} {
    {series value "a dict of lists of points; a point is {x y}, or y alone. An x may be a name; an empty y leaves a gap"}
} {
    {-style  words   "lines, points, linespoints or bars; or a list, with one for each series" lines}
    {-xlabel text    "what x is"}
    {-xunit  text    "its unit"}
    {-ylabel text    "what y is"}
    {-yunit  text    "its unit"}
    {-xrange value   "{low high}; without it, or where one is {}, what the points need"}
    {-yrange value   "the same for y"}
    {-logx   boolean "a logarithmic x axis"}
    {-logy   boolean "a logarithmic y axis"}
}
