# Writes small CMU Sphinx models. `order` is little or big.

namespace eval sphinx {
    variable phones {+NSN+ A B C SIL}
    variable stateN 3
    variable senoneN 27
    variable gaussianN 2
    # base left right position matrix senones
    variable triphones {
        {A B C i 1 {15 16 17}} {A B C b 1 {18 16 17}} {A SIL B b 1 {18 19 17}} {A SIL SIL s 2 {15 19 20}}
        {A C SIL e 1 {3 16 20}} {B A A e 2 {21 22 23}} {B A C e 2 {24 22 23}} {B C A e 2 {24 25 8}} {B C C e 2 {21 25 26}}
    }
}

proc sphinx::pack {order format args} {
    binary format [expr {$order eq "big" ? [string map {i I s S r R} $format] : $format}] {*}$args
}

proc sphinx::put {path bytes} {writeFile $path $bytes iso8859-1}

proc sphinx::writeArray {path order shape values {summed 1}} {
    binary scan [binary format r* $values] iu* floats
    set words [concat $shape [llength $values] $floats]
    set sum 0
    foreach word $words {set sum [expr {(($sum << 20 | $sum >> 12) + $word) & 0xffffffff}]}
    if {$summed} {lappend words $sum}
    put $path "s3\nversion 1.0\n[expr {$summed ? "chksum0 yes\n" : ""}]  endhdr\n[pack $order ii* 0x11223344 $words]"
}

proc sphinx::hmms {} {
    set number -1
    concat [lmap phone $sphinx::phones {
        list $phone - - - [incr number] [lmap state {0 1 2} {expr {3 * $number + $state}}]
    }] $sphinx::triphones
}

proc sphinx::isFiller {phone} {expr {$phone in {+NSN+ SIL}}}

proc sphinx::textMdef {} {
    set lines [lmap hmm [hmms] {
        lassign $hmm base left right position matrix senones
        string cat "$base $left $right $position [expr {[isFiller $base] ? "filler" : "n/a"}] $matrix $senones N\n"
    }]
    string cat "# a comment\n0.3\n5 n_base\n[llength $sphinx::triphones] n_tri\n[expr {4 * [llength $lines]}] n_state_map\n" \
        "$sphinx::senoneN n_tied_state\n15 n_tied_ci_state\n5 n_tied_tmat\n#\n" {*}$lines
}

proc sphinx::binaryMdef {order} {
    set count [llength [hmms]]
    set names [join $sphinx::phones \0]\0
    set bytes [pack $order iiia8i*a[expr {([string length $names] + 3) / 4 * 4}]a16 0x46444d42 1 8 format \
        [list 5 $count 3 15 $sphinx::senoneN 5 $count 3 2 4] $names ""]
    set number -1
    foreach hmm [hmms] {
        lassign $hmm base left right position matrix
        set attributes [expr {$position eq "-" ? [list [isFiller $base] 0 0 0]
            : [concat [lsearch {i b e s} $position] [lmap phone [lrange $hmm 0 2] {lsearch -exact $sphinx::phones $phone}]]}]
        append bytes [pack $order iic4 [incr number] $matrix $attributes]
    }
    string cat $bytes [pack $order is* [expr {3 * $count}] [join [lmap hmm [hmms] {lindex $hmm end}]]]
}

# Every parameter is a different function of its place.
proc sphinx::mean {book stream gaussian d} {expr {$book + 0.25 * $stream - 0.5 * $gaussian + 0.125 * $d}}
proc sphinx::variance {book stream gaussian d} {expr {20 + $book + 2 * $stream + 0.5 * $gaussian + $d}}
proc sphinx::cluster {senone stream gaussian} {expr {(7 * $senone + 3 * $stream + 5 * $gaussian * $senone) % 15}}
proc sphinx::weight {args} {expr {1.0001 ** (-1024 * 2 * [cluster {*}$args])}}

proc sphinx::count {n} {lsearch -all [lrepeat $n 0] 0}

proc sphinx::writeGaussians {path order function bookN lengths} {
    foreach book [count $bookN] {
        foreach stream [count [llength $lengths]] length $lengths {
            foreach gaussian [count $sphinx::gaussianN] {
                foreach d [count $length] {lappend values [$function $book $stream $gaussian $d]}
            }
        }
    }
    writeArray $path $order [list $bookN [llength $lengths] $sphinx::gaussianN {*}$lengths] $values
}

proc sphinx::sendump {order streamN bits} {
    set strings [list "a title" "cluster_count centroids" "feature_count $streamN"]
    if {$bits == 4} {lappend strings "mixture_count $sphinx::gaussianN" "cluster_count 15" "cluster_bits 4"}
    foreach string $strings {append bytes [pack $order ia*x [expr {[string length $string] + 1}] $string]}
    append bytes [pack $order i 0] [expr {$bits == 4 ? [binary format c* [lmap k [count 16] {expr {2 * $k}}]]
        : [pack $order ii $sphinx::gaussianN $sphinx::senoneN]}]
    foreach stream [count $streamN] {
        foreach gaussian [count $sphinx::gaussianN] {
            set row [lmap senone [count $sphinx::senoneN] {cluster $senone $stream $gaussian}]
            append bytes [expr {$bits == 4 ? [binary format h* [join [lmap k $row {format %x $k}] ""]]
                : [binary format c* [lmap k $row {expr {2 * $k}}]]}]
        }
    }
    return $bytes
}

# Options: -bookN, -lengths (of the streams), -params, -order, -mdef (text or binary) and -weights (exact, 8 or 4).
proc sphinx::write {folder args} {
    set is [dict merge {-bookN 5 -lengths {13 13 13} -params "-svspec 0-12/13-25/26-38\n" -order little -mdef text -weights exact} $args]
    lassign [lmap key {-order -lengths} {dict get $is $key}] order lengths
    set streamN [llength $lengths]
    file delete -force $folder
    writeFile $folder/feat.params [dict get $is -params]
    writeFile $folder/noisedict "<s> SIL\n</s> SIL\n<sil> SIL\n\[NOISE\] +NSN+\n"
    writeFile $folder/words.dict "ab A B\nbac B A C\nbac(2) B A\na A\n"
    put $folder/mdef [expr {[dict get $is -mdef] eq "text" ? [textMdef] : [binaryMdef $order]}]
    writeGaussians $folder/means $order mean [dict get $is -bookN] $lengths
    writeGaussians $folder/variances $order variance [dict get $is -bookN] $lengths
    writeArray $folder/transition_matrices $order {5 3 4} [join [lmap k {1 2 3 4 5} {list $k 2 1 0  0 3 1 0  0 0 1 1}]]
    if {[dict get $is -weights] ne "exact"} {
        put $folder/sendump [sendump $order $streamN [dict get $is -weights]]
        return $folder
    }
    foreach senone [count $sphinx::senoneN] {
        foreach stream [count $streamN] {
            foreach gaussian [count $sphinx::gaussianN] {lappend counts [expr {50 * [weight $senone $stream $gaussian]}]}
        }
    }
    writeArray $folder/mixture_weights $order [list $sphinx::senoneN $streamN $sphinx::gaussianN] $counts
    return $folder
}
