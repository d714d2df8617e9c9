# Matrices in and out: our own round trips, damaged files, and agreement with NumPy and Kaldi where they are installed.
source [file dirname [info script]]/lib/tap.tcl

expr {srand(1)}
proc random {rowN colN} {
    lmap - [lrepeat $rowN 0] {lmap - [lrepeat $colN 0] {expr {round(2000 * rand() - 1000) / 64.0}}}
}
proc values {archive} {concat {*}[lmap id [$archive ids] {[$archive item $id].data puts}]}
proc valuesIn {source} {values [egret::local Archive $source]}
proc matrixIn {path} {set m [egret::local FMatrix]; $m read $path; $m puts}
proc binaryFile {path format args} {writeFile $path [binary format $format {*}$args] binary}

Archive ours
set first [random 40 3]
foreach {id rows} [list ../up $first 08 [random 1 3] {caf\u00e9[x]} [random 700 3]] {ours put [subst -nocommands $id] $rows}
set all [values ours]
foreach {format tolerance} {npy 0 txt 0 htk 0 ark 0 textArk 0 compressedArk 0.1} {
    ours write $format -format $format
    Archive back $format/feats.scp
    is "$format: the script keeps the ids" [back ids] [ours ids]
    near "$format: and the values" [values back] $all $tolerance
    near "$format: so does the [expr {[string match -nocase *ark $format] ? "archive" : "folder"}] alone" \
        [valuesIn [lindex [concat [glob -nocomplain $format/*.ark] $format] 0]] $all $tolerance
    back destroy
}
[FMatrix m] := [list {*}[lrepeat 40 {3 0 -1}] {3 5 -1} {3 -2 4}]
m write flat.mat -format kaldiCompressed
near "columns that are constant, or nearly, survive compression" [matrixIn flat.mat] [m puts] 0.001
holds "no id leads out of the folder" {![file exists up.npy]}
holds "compression takes a byte for each value" {[file size compressedArk/feats.ark] < 741 * 3 + 200}
near "Kaldi's prefixes are understood" [valuesIn ark,t:textArk/feats.ark] $all 0
writeFile packed.ark.gz [zlib gzip [readFile ark/feats.ark binary]] binary
near "a gzipped archive" [valuesIn packed.ark.gz] $all 0
near "ranges of rows and columns, and a path from the script's folder" \
    [valuesIn [writeFile ark/part.scp "a feats.ark:6\[1:2\]\r\n\nb\tfeats.ark:6\[39:41,1:1\]\r\n"]] \
    [list {*}[lrange $first 1 2] [lindex $first 39 1]] 0
is "an HTK script has only paths" [[Archive listed [writeFile htk.scp htk/08.htk\n]] ids] 08

[FMatrix m] := $first
foreach {name format} {m.npy auto m.htk auto m.mat kaldi m.text kaldiText} {
    m write $name -format $format
    near "one matrix as $name" [matrixIn $name] $first 0
}
m := [list [list 0 1 -10 0.001 0.1 999999.9 1e6 {*}[lmap - [lrepeat 3000 0] {expr {(rand() - 0.5) * 10 ** (16 * rand() - 8)}}]]]
m write digits.txt
is "text reads back exactly" [matrixIn digits.txt] [m puts]
like "with no more digits than that takes" [readFile digits.txt] "0 1 -10 0.001 0.1 999999.9 1000000 *"
is "lines may end in CR" [valuesIn [writeFile cr.ark "a \[\r1 2\r3 4 \]\rb 5 6\r"]] {{1.0 2.0} {3.0 4.0} {5.0 6.0}}
[FVector v] := {1 2.5 3}
v write v.vec -format kaldiText
is "a vector in Kaldi's text" [readFile v.vec] " \[ 1 2.5 3 \]\n"
near "a compressed HTK file with a checksum" \
    [matrixIn [binaryFile c.mfc IISSR4S5 6 100000 4 [expr {6 | 0x400 | 0x1000}] {2 4 1 0} {3 8 -5 -4 0}]] {2 2 -2 -1}
near "a little-endian HTK file" [matrixIn [binaryFile le.htk iissr2 1 100000 8 9 {1.5 -2}]] {1.5 -2}

set whole [readFile ark/feats.ark binary]
foreach {name contents code pattern} [list \
    cut.ark [string range $whole 0 100] FORMAT "cut.ark: ../up: it is cut short*40x3*" \
    huge.ark [binary format a8ciciw "a \0BFM " 4 2000000000 4 2000000000 0] FORMAT "huge.ark: a: *" \
    twice.ark "a \[ 1 \]\na \[ 2 \]\n" FORMAT "twice.ark: the id a comes twice" \
    ragged.ark "a \[\n1 2\n3 \]\n" FORMAT "ragged.ark: a: row 1 has 1 numbers, but row 0 has 2" \
    open.ark "a \[ 1 2\n" FORMAT "*has no \\]" \
    nan.ark "a \[ 1 nan \]\n" FORMAT {nan.ark: a: row 0: "nan" is not a finite number} \
    piped.scp "a touch ran |\n" FORMAT "piped.scp:1: *never run*" \
    far.scp "a ark/feats.ark:999999\n" FORMAT "far.scp: a: *ends before byte 999999" \
    wide.scp "a ark/feats.ark:6\[0:50\]\n" SHAPE "*does not lie within its 40x3 matrix" \
    gone.scp "a nothing.npy\n" IO "gone.scp: a: cannot read *nothing.npy*" \
    folder.scp "a ark\n" IO "*not a regular file" \
    empty.ark "" DATA "empty.ark holds no matrices" \
    zipped.npz "PK\3\4\0\0" FORMAT "*unzip it"] {
    fails $name {valuesIn [writeFile $name $contents binary]} $code $pattern
}
fails "an archive is not one matrix" {m read ark/feats.ark} FORMAT "*open it as an Archive"
Archive stale [writeFile changing.ark "one \[ 1 \]\n"]
writeFile changing.ark "two \[ 2 \]\n"
fails "an archive that was rewritten" {stale:one.data puts} STATE "*has changed*"

set codes {}
foreach path {m.npy m.htk m.mat m.text compressedArk/feats.ark} {
    set whole [string range [readFile $path binary] 0 700]
    for {set i 0} {$i < 140} {incr i} {
        foreach damaged [list [string range $whole 0 $i] [string replace $whole $i $i \xff]] {
            writeFile damaged $damaged binary
            if {[catch {if {[string match *.ark $path]} {valuesIn damaged} else {m read damaged}} - options]} {
                dict set codes [dict get $options -errorcode] 1
            }
        }
    }
}
is "damage anywhere is an error of format or shape" [lsearch -all -inline -not -regexp [dict keys $codes] {^EGRET (FORMAT|SHAPE|ARGUMENT|DATA)$}] {}

set python [lsearch -inline -not -exact [lmap python {python3 /usr/bin/python3} {
    expr {[catch {exec $python -c "import numpy"}] ? "" : $python}
}] ""]
if {$python eq ""} {
    skip NumPy "python3-numpy is not installed"
} else {
    v write v.npy
    set printed [exec $python << {
import numpy as np
m = np.load('m.npy')
print(m.dtype, m.shape, np.load('v.npy').shape)
print(*m.ravel())
for name, array in dict(f8=m.astype('f8'), big=m.astype('>f4'), half=m.astype('f2'), fortran=np.asfortranarray(m),
                        batch=m[None], i8=(m * 64).astype('i8'), i2=(m * 64).astype('>i2'), cube=np.zeros((2, 2, 2)),
                        objects=np.array([{}]), nan=m * np.nan).items():
    np.save(name, array)
np.savetxt('saved.txt', m)
}]
    is "NumPy reads our shapes" [lindex [split $printed \n] 0] "float32 (40, 3) (3,)"
    near "and our values" [lindex [split $printed \n] 1] $first 1e-6
    foreach name {f8.npy big.npy half.npy fortran.npy batch.npy saved.txt} {near "we read its $name" [matrixIn $name] $first 0}
    foreach name {i8.npy i2.npy} {m read $name; m /= 64; near "we read its $name" [m puts] $first 0}
    fails "three dimensions" {m read cube.npy} SHAPE "cube.npy: *more than two dimensions*"
    fails "pickled objects" {m read objects.npy} FORMAT "objects.npy: *not of real or whole numbers*"
    fails "NaN" {m read nan.npy} FORMAT "nan.npy: row 0, column 0 (from 0) is NaN*"
}

if {[info exists env(KALDI_PREFIX)]} {append env(PATH) :$env(KALDI_PREFIX)/bin}
if {[auto_execok copy-feats] eq ""} {
    skip Kaldi "copy-feats is neither on the PATH nor under KALDI_PREFIX"
} else {
    proc kaldi {args} {exec {*}$args 2>kaldi.log}
    foreach {format options} {ark {} textArk {} compressedArk {} htk --htk-in} {
        kaldi copy-feats {*}$options scp:$format/feats.scp ark:theirs.ark
        near "Kaldi reads our $format" [valuesIn theirs.ark] [valuesIn $format/feats.scp] 1e-4
    }
    foreach {method token} {2 CM 3 CM2 5 CM3} {
        kaldi copy-feats --compress --compression-method=$method ark:ark/feats.ark ark,scp:small.ark,small.scp
        kaldi copy-feats ark:small.ark ark,t:theirs.ark
        like "Kaldi writes $token" [readFile small.ark binary] "*B$token *"
        near "which we expand as it does" [valuesIn small.scp] [valuesIn theirs.ark] 1e-4
    }
    kaldi copy-matrix m.text theirs.mat
    near "one matrix through copy-matrix" [matrixIn theirs.mat] $first 0
    kaldi copy-vector v.vec theirs.vec
    near "one vector through copy-vector" [matrixIn theirs.vec] {1 2.5 3} 0
    kaldi copy-int-vector ark:[writeFile ali.txt "a 3 3 70000\nb 1\n"] ark:theirs.ark
    near "its alignments" [valuesIn theirs.ark] {3 3 70000 1} 0
    file mkdir fromKaldi
    kaldi copy-feats-to-htk --output-dir=fromKaldi --output-ext=htk ark:[writeFile one.ark "a \[\n1 2\n3 4 \]\n"]
    near "its HTK files" [valuesIn fromKaldi] {1 2 3 4} 0
}
done
