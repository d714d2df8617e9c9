# The commands and methods that draw. ../pictures.tcl lists their names.

# Runs the procedure that describes a picture, with the caller's variables as its arguments, and draws the result.
proc ::egret::Draw {describer} {
    set picture::drawingLevel [info level]
    set arguments [lmap name [info args picture::$describer] {uplevel 1 [list set $name]}]
    set request [uplevel 1 {dict create file $file title $title width $width height $height as $as}]
    $picture::renderer [picture::$describer {*}$arguments] $request
}

proc ::egret::PictureCommand {name describer doc argSpecs optionSpecs} {
    command $name $doc $argSpecs $optionSpecs [list Draw $describer]
    AddOutputOptions commands egret::$name
}

proc ::egret::PictureMethod {type name describer doc argSpecs optionSpecs} {
    # The user may have put another in its place already.
    if {[dict get [describeType $type] tclMethods $name] ne "::egret::Method_${type}_$name"} return
    method $type $name $doc $argSpecs $optionSpecs [list Draw $describer]
    AddOutputOptions methods $type $name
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

egret::PictureCommand showTraining Training {Draw the score and the number of Gaussians against the iteration.
    Example: egret::showTraining [egret::trainModels sys labels] [egret::reestimate sys labels]} {
    {reports... value "in order, what trainModels, reestimate or a Statistics' update returned"}
} {}

egret::PictureCommand showConfusions Confusions {Draw how often each word was taken for another, deleted or inserted.
    Example: egret::showConfusions corpus [dec decode corpus]} {
    {reference  value "a Corpus, or a dict of words by id"}
    {hypothesis value "the same, for what was recognised"}
} {
    {-wordN {integer 1 100} "how many words to show: those with the most errors" 15}
}

apply {{} {
    set span {
        {-from time "where to start; a bare number counts frames or samples" 0}
        {-to   time "where to end; without it, at the end"}
    }
    set labels {{-labels {object Path Label Decoder Lattice} "whose words and phones to put underneath"}}
    PictureMethod FeatureSet show Features {Draw features on one time axis: a waveform or curve for one coefficient, a
        spectrogram for a spectrum, and otherwise a heat map.
        Example: sys.features show ADC FFT -labels dec.path -file hello.png} {
        {features... text "their names"}
    } [concat $labels $span]
    PictureMethod Feature show Feature {Draw it against time.} {} [concat $labels $span]
    PictureMethod Utterance show Utterance {Draw its waveform and spectrogram.} {} [concat $labels $span]
    PictureMethod Labels show Labelled {Draw an utterance's waveform and spectrogram, with its words and phones.} {
        {id text "the utterance"}
    } $span
    PictureMethod Path show Trellis {Draw the trellis, with the best path over it.
        Example: path fwdBwd hmm; path show alpha beta gamma} {
        {?first?  {choice alpha beta gamma} "what to draw; without it, gamma after fwdBwd, and alpha after viterbi"}
        {?second? {choice alpha beta gamma} "what to draw below that"}
        {?third?  {choice alpha beta gamma} "and below that"}
    } [concat $span {{-best boolean "draw the best path" 1}}]

    PictureMethod Lattice show Lattice {Draw the likeliest links with their posteriors, and mark the best path.} {} [concat $span {
        {-view  {choice graph time slots} "slots are the confusion network; without it, graph for an image file, and else time"}
        {-limit {integer 1 2000}          "about how many links to draw beside the best path" 20}
    }]

    set plane {{-dims words "the two dimensions to draw; without it, the first two, or those that a BBI tree cuts first"}}
    set data {{-data {object FMatrix Feature Sample SampleSet} "frames to draw underneath"}}
    PictureMethod Codebook show Codebook {Draw its Gaussians in two dimensions, as ellipses at two standard deviations.
        Example: sys.codebooks:AH-m show -data samples -bbi bbi} {} \
        [concat $data $plane {{-bbi {object BBITree} "add the Gaussians' boxes and this tree's buckets"}}]
    PictureMethod BBITree show Buckets {Draw a codebook's Gaussians and their boxes, and the buckets in a slice through its
        centre, each with the number of Gaussians that it lists.} {{codebook text "its name"}} [concat $data $plane]
    PictureMethod SampleSet show Samples {Draw a codebook's Gaussians over its sample.} {{codebook text "its name"}} $plane

    set speech {{alignment {object Labels Path} "the speech; for a Path, the system's current features"}}
    set classes {
        {-phones words "the classes; without it, the four that have the most frames"}
        {-dims   words "the two dimensions to draw; without it, those that show the change best"}
    }
    PictureMethod LDA show Discriminants {Draw the frames of some phones before and after the matrix from compute; or
        without speech, the eigenvalues.
        Example: lda compute; lda show labels -phones {AA IY S N}} [lreplace $speech 0 0 [lreplace {*}$speech 0 0 ?alignment?]] $classes
    PictureMethod SemiTied show Decorrelation {Draw the frames of some phones before and after the last update.
        Example: st accu labels; st update; st show labels} $speech $classes
} ::egret}

egret::PictureMethod FeatureSet showFilters Filters {Draw a filter bank's weights against frequency: the description's,
    or else that of melscale.
    Example: sys.features showFilters -warp 1.1} {
    {?feature? text "which step of the description, if it has several banks"}
} {
    {-warp  {real 0.5 2}         "as they lie on the speaker's spectrum under this warp factor" 1}
    {-melN  {integer 1 1000}     "draw this many mel bands instead"}
    {-edges words                "or the bands that filterbank makes of these frequencies"}
    {-rate  {integer 100 768000} "the sample rate for those" 16000}
}

egret::PictureMethod FeatureSet showWarps Warps {Draw where VTLN moves each frequency.
    Example: fs showWarps -factors {0.9 1.1}} {} {
    {-factors words           "without it, those that the speakers have, or else 0.8 to 1.2"}
    {-edge    {real 0.1 0.99} "the knee, as a part of the whole band" 0.8}
}

egret::PictureMethod VTLN show WarpScores {Draw the log likelihood of the collected speech against the warp factor.} {
    {?speakers? words "a list; without it, the first six"}
} {}

egret::PictureMethod SignalAdapt show SpeakerMatrix {Draw a speaker's FSA matrix, less the identity, and its bias.} {
    {?speaker? text "the name; without it, the current speaker, or else the first that has a matrix"}
} {}

egret::PictureMethod MLAdapt show Regression {Draw the regression tree; or a node's matrix, less the identity, and its bias.} {
    {?nodeX? integer "a node of the tree; 0 is the root"}
} {
    {-stepX integer          "which step, from 0; -1 for the last" -1}
    {-limit {integer 1 2000} "the most nodes to draw" 31}
}

egret::PictureMethod FMatrix show Matrix {Draw it as a heat map, or as a curve if it has one row or column.} {} {}
egret::PictureMethod FVector show Vector {Draw its elements.} {} {}
egret::PictureMethod Distrib show Weights {Draw its weights.} {} {}

egret::PictureMethod DTW show Warping {Draw the distances and the costs, with the path over them.} {
    {?matrix? {choice distances costs} "just this one"}
} {}

egret::PictureMethod Search show Searching {Draw the search so far, frame by frame, over the words of its best path.
    Example: s finish; s show beam} {
    {?what? {choice active beam} "the active HMMs, states and word ends; or the beam, and what the followed words need" active}
} {}

egret::PictureMethod HMM show Transcript {Draw its graph.} {} {
    {-level {choice states phones words} "what a node is; without it, the finest that makes at most 16 nodes"}
    {-from  {integer 0 1000000000}       "the first state to draw" 0}
    {-limit {integer 1 2000}             "the most nodes to draw" 24}
}

egret::PictureMethod Tree show Decisions {Draw the questions and models below a node.
    Example: sys.tree show ROOT-m -phone AH} {
    {?root? text "the node; without it, the first"}
} {
    {-phone text             "leave out the questions that knowing the centre phone answers"}
    {-limit {integer 1 2000} "the most nodes to draw" 31}
}
