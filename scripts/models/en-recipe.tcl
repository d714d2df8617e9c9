# The recipe of the shipped model en: the default one, at a size that leaves the model's folder under 15 MB.

set leafN 2000
set gaussianN 10000
egret::recipe default

# With the default's 25, a model this small deletes twice as many words as it inserts, on speakers held out of libri/adapt.
$sys configure -wordPenalty 15
