/* Puts a language's costs on a lattice, in place of those it has. Each node is split by the states in which paths
 * reach it, so the cost of every path is exact, whatever the language's order. */
#pragma once

#include "core/base/spelling.h"
#include "core/search/lattice.h"

typedef struct {
    const eg_language *language;
    const int32_t *words; /* the language's word for each of the lattice's; -1 makes a spoken word impossible */
    eg_weights weights;
    double beam; /* of the result */
    /* By node, the highest cost at which a path may arrive. If null, a path may be a little more than the beam behind
     * the best at that node. */
    const double *ceilings;
} eg_expansion;

eg_lattice *eg_lattice_expand(const eg_lattice *lattice, const eg_expansion *how, const eg_run *run, GError **err);

/* The same, matching words by spelling. One that the language lacks is scored as the word that stood for it in
 * decoding, or else as <unk>; failing that, its links are dropped. `speller` is of the language's words. */
eg_lattice *eg_lattice_rescore(const eg_lattice *lattice, const eg_language *language, eg_speller *speller,
                               const eg_weights *weights, double beam, const eg_run *run, GError **err);
