/* Paths through a lattice. A path is a GArray of the numbers (uint32_t) of its links, from first to last. */
#pragma once

#include "core/search/lattice.h"

static inline const eg_link *eg_link_along(const eg_lattice *lattice, const GArray *path, size_t position) {
    return &lattice->links[g_array_index(path, uint32_t, position)];
}

GArray *eg_lattice_best(const eg_lattice *lattice, const eg_weights *weights);

/* The best path of each of the `count` best sequences of spellings, best first. Fillers and variants make no
 * difference to a sequence. */
GPtrArray *eg_lattice_nbest(const eg_lattice *lattice, const eg_weights *weights, size_t count, const eg_run *run,
                            GError **err);

/* A path with the fewest substitutions, deletions and insertions against `reference`, which ends in null. Words are
 * compared without case. Time and memory grow as the lattice's size times the reference's. */
GArray *eg_lattice_oracle(const eg_lattice *lattice, const char *const *reference, size_t *errors, const eg_run *run,
                          GError **err);

/* The spellings (int32_t) of the words that are not fillers. */
GArray *eg_lattice_spoken(const eg_lattice *lattice, const GArray *path);
