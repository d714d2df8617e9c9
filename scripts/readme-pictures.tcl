# egret readme-pictures.tcl FOLDER: draws the pictures of the README and the manual, which are kept in docs/pictures.
# The speech is Debian's telephone prompts, spoken by Allison Smith (CC BY-SA 3.0), and the model is en.

if {$argc != 1} {egret::fail USAGE "usage: egret readme-pictures.tcl FOLDER"}
set folder [lindex $argv 0]
file mkdir $folder

System sys -load en
Corpus prompts -utterances [egret::telephonePrompts]
set id all-circuits-busy-now
[Labels labels prompts] align sys
egret::estimateMLLR sys labels -update {-minCount 2000}
labels align sys
labels show $id -title "labels show $id" -file $folder/speech.png -width 90 -height 24

sys.features eval prompts:$id
[HMM hmm sys] make [prompts:$id configure -words] -variants 0
[Path path] fwdBwd hmm -beam 400
path show alpha -title "path show alpha" -file $folder/trellis.png -width 90 -height 20

Decoder dec sys -latticeBeam 120
dec decode prompts:please-try-again
[Lattice lattice dec] show -limit 8 -title "lattice show" -file $folder/lattice.png -width 110
