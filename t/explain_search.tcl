# The path that a Search follows, and the beam that it blames, against the decoder itself on small random systems.
source [file dirname [info script]]/lib/tap.tcl
source [file dirname [info script]]/lib/random_systems.tcl

set wide {-beam 5000 -wordBeam 5000 -maxActive 1000000}
set blamed {}
proc sum {path kind} {tcl::mathop::+ {*}[lmap word [dict get $path words] {dict get $word $kind}]}

for {set seed 1} {$seed <= 30} {incr seed} {
    expr {srand(104729 * $seed)}
    makeModels [expr {$seed % 3}] [expr {$seed % 5 ? 1 : 2}] [lindex {{1 2 3} 3 {2 3} 2} [expr {$seed % 4}]]
    makeWords
    makeLanguage
    [FMatrix m] := [lmap - [lrepeat 40 -] {lmap - [lrepeat 12 -] {uniform 0 12}}]
    Decoder dec sys -lm lm -lmWeight 2 -wordPenalty -4 -pausePenalty 1 -fillerPenalty 3 {*}$wide
    set words [dec decode m]
    set least [dict get [dec report] score]
    [Search s dec] start m
    set path [s follow $words]
    is "system $seed: the best words' path is the decoder's" [dict get $path score] $least
    set penalties [lmap word [dict get $path words] {
        switch [dict get $word word] {SIL {list 1} <noise> {list 3} default {
            set phones [dict get [sys.dictionary lookup [dict get $word word]] [dict get $word variant]]
            expr {2 * [lindex [lsearch -inline -index 1 [lsearch -all -inline -index 0 $variants [dict get $word word]] $phones] 2] - 4}
        }}
    }]
    near "its language costs are the model's" [expr {[sum $path language] + [dict get $path end]}] \
        [tcl::mathop::+ [expr {2 * [dict get [lm sentence $words] score]}] {*}$penalties] 0.02
    is "other words are a model error" [dict get [dec explain m [lrange {u v u} [expr {$words eq "u v u"}] end]] causes] modelError

    set wrong {}
    foreach {setting value} {beam 3 beam 8 beam 14 wordBeam 2 wordBeam 6 maxActive 3 maxActive 12} {
        dec configure {*}$wide -$setting $value
        if {$setting eq "maxActive"} {dec configure -beam 100}
        set narrow [dec decode m]
        set isFound [expr {[dict get [dec report] score] == $least && ![dict get [dec report] incompleteN]}]
        set result [dec explain m $words]
        set loss [dict get $result loss]
        if {[dict get $result recognised] ne $narrow || $isFound != ($loss eq "")} {lappend wrong "-$setting $value: $loss"}
        if {$loss eq ""} continue
        dict incr blamed [dict get $loss cause]
        if {[dict get $loss cause] ne $setting || [dict get $loss behind] <= [dict get $loss limit] ||
            [dict get $result causes] ne [expr {$narrow eq $words ? "" : "searchError"}]} {
            lappend wrong "-$setting $value: [dict get $result causes] $loss"
        }
    }
    is "it is lost just when the decoder misses it, by the beam that was narrowed" $wrong {}

    dec configure {*}$wide
    set needs [dict get [dec explain m $words] needs]
    dec configure -beam [expr {[dict get $needs beam] + 1}] -wordBeam [expr {[dict get $needs wordBeam] + 1}]
    dec decode m
    is "the beams that it needs find it" [dict get [dec report] score] $least
}
holds "every beam was to blame several times" {[dict size $blamed] == 3 && [tcl::mathfunc::min {*}[dict values $blamed]] > 10}
done
