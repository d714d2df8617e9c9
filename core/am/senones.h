/* A senone is one distribution from each stream, and its cost is the weighted sum of theirs.
 * A stream is a tree; all the trees lead to the same set of distributions. */
#pragma once

#include "core/am/distribs.h"
#include "core/am/tree.h"

enum { EG_MAX_STREAMS = 4 };

typedef struct {
    eg_tree *trees[EG_MAX_STREAMS + 1]; /* ends in null */
    float weights[EG_MAX_STREAMS];
    size_t stream_count;
} eg_senone_set;

/* Weights may be null, for ones. */
eg_senone_set *eg_senone_set_new(eg_tree *const *trees, size_t count, const float *weights, GError **err);

/* Replaces the streams by others over the same phones, classes and tags. This is how a system moves from one
 * generation of models to the next. */
bool eg_senone_set_streams(eg_senone_set *set, eg_tree *const *trees, size_t count, const float *weights, GError **err);

static inline eg_distrib_set *eg_senone_distribs(const eg_senone_set *set) { return set->trees[0]->model_set; }
