# The way in to drawing. The code and its declarations, in pictures/, are read when a picture or help first needs them.

namespace eval ::egret::picture {
    namespace path ::egret
    # Every picture goes to the renderer, with its options. A lab puts its own there, to keep copies.
    variable drawingLevel 0 isLoaded 0 renderer ::egret::picture::Render
    # The options of everything that draws.
    variable outputOptions [dict get [Declare "" {} {
        {-file   file              "write this .png, .svg, .pdf or .txt file instead of drawing in the terminal"}
        {-title  text              "the heading"}
        {-width  {integer 30 400}  "in columns, or in tens of pixels; without it, what suits the terminal or file"}
        {-height {integer 6 200}   "in lines, or in twenties of pixels; without it, what suits the picture"}
        {-as     {choice auto text blocks sixel kitty iterm} "the form for the terminal; EGRET_PICTURES sets a default"}
    }] options]
}

# Reads the drawing code, unless that is done.
proc ::egret::LoadPictures {} {
    variable library
    if {$picture::isLoaded} return
    foreach file [lsort [glob -directory $library/pictures *.tcl]] {uplevel #0 [list source -encoding utf-8 $file]}
    set picture::isLoaded 1
}

# Adds the output options to the declaration that the keys lead to.
proc ::egret::AddOutputOptions {table args} {
    upvar #0 ::egret::$table declarations
    dict set declarations {*}$args options \
        [dict merge [dict get $declarations {*}$args options] $::egret::picture::outputOptions]
}

# Stands in for a declared procedure until that replaces it.
proc ::egret::AwaitPictures {name} {
    proc $name args "::egret::LoadPictures; tailcall $name {*}\$args"
}

apply {{} {
    foreach name {plot showConfusions showTraining} {AwaitPictures ::egret::$name}
    foreach {name types} {
        show {
            BBITree Codebook DTW Distrib FMatrix FVector Feature FeatureSet HMM LDA Labels Lattice MLAdapt Path SampleSet
            Search SemiTied SignalAdapt Tree Utterance VTLN
        }
        showFilters FeatureSet
        showWarps FeatureSet
    } {
        foreach type $types {
            ::$type method $name ::egret::Method_${type}_$name
            AwaitPictures ::egret::Method_${type}_$name
        }
    }
} ::egret}
