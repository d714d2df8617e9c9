# egret scripts/bench/long-ctm.tcl MODEL: the time and memory that words with confidences take for an hour of speech in a
# car, as one recording. It needs sox; lib.tcl names the rest.
source [file dirname [info script]]/lib.tcl

if {$argc != 1} {egret::fail USAGE "name a model, as the default recipe trains on libri/train"}
set recordings [lsort [glob [bench::data car/digits-long/wav]/*.wav]]
set hour [bench::cache hour.wav]
exec sox {*}[concat {*}[lrepeat 3 $recordings]] $hour trim 0 3600
set run [bench::egret decode [lindex $argv 0] $hour -format ctm]
file delete $hour
bench::heading "An hour as CTM" "CPU s" "wall s" "peak MB"
bench::row Egret {*}[lmap key {cpu wall mb} {format %.1f [dict get $run $key]}]
