/* Polyphone statistics, from which trees are grown: one diagonal Gaussian for each root and polyphone that was seen.
 * They may cover several features, side by side. They name no distributions, so they outlast a change of tree, but
 * they remember how their features were computed. Fillers are counted without their contexts. */
#pragma once

#include "core/am/system.h"

/* Some frames: their number, their mean, and then their summed squared deviations from it.
 * Unlike sums of squares, these keep their precision in floats. */
typedef struct {
    double frames;
    float values[];
} eg_spread;

static inline size_t eg_spread_size(size_t dim) { return sizeof(eg_spread) + 2 * dim * sizeof(float); }
static inline eg_spread *eg_spread_at(const void *spreads, size_t index, size_t dim) {
    return (eg_spread *)((const char *)spreads + index * eg_spread_size(dim));
}
void eg_spread_add(eg_spread *into, const eg_spread *from, size_t dim);

typedef struct {
    eg_polyphone polyphone;
    int32_t root; /* among the root_names of the system's topologies */
} eg_context;

typedef struct {
    eg_system *system;
    int width;
    char **features; /* ends in null */
    /* The rest is set by the first frames. */
    char *origin;                      /* how the features were computed */
    size_t starts[EG_MAX_STREAMS + 1]; /* the first dimension of each feature, and then `dim` */
    size_t dim;
    eg_symbols *phones, *tags, *roots; /* what the numbers in the contexts stand for */
    eg_interner *contexts;             /* of eg_context */
    void *spreads;                     /* one for each */
    size_t capacity;
} eg_polyphones;

eg_polyphones *eg_polyphones_new(const eg_system *system, const char *const *features, int width, GError **err);
eg_polyphones *eg_polyphones_like(const eg_polyphones *other); /* empty */
void eg_polyphones_swap(eg_polyphones *a, eg_polyphones *b);

static inline size_t eg_polyphones_count(const eg_polyphones *stats) { return eg_interner_count(stats->contexts); }
static inline const eg_context *eg_context_at(const eg_polyphones *stats, size_t item) {
    return eg_interner_key(stats->contexts, (int32_t)item);
}
static inline const eg_spread *eg_context_spread(const eg_polyphones *stats, size_t item) {
    return eg_spread_at(stats->spreads, item, stats->dim);
}

/* Readies empty statistics for features of these dimensions, as the system computes them now. */
bool eg_polyphones_shape(eg_polyphones *stats, const size_t *dims, GError **err);

/* Adds frames to shaped statistics. What lies beyond their width is ignored. */
bool eg_polyphones_add(eg_polyphones *stats, eg_context context, const eg_spread *spread, GError **err);
bool eg_polyphones_merge(eg_polyphones *into, const eg_polyphones *from, GError **err);

/* Fails if they are empty, or the system's features or phones have changed since they were made. */
bool eg_polyphones_check(const eg_polyphones *stats, GError **err);

/* For g_free: the spread of all frames; and for each dimension, the smallest variance that a Gaussian should have. */
eg_spread *eg_polyphones_total(const eg_polyphones *stats);
float *eg_spread_floors(const eg_spread *total, size_t dim, double fraction);

bool eg_polyphones_save(const eg_polyphones *stats, const char *path, GError **err);
bool eg_polyphones_load(eg_polyphones *stats, const char *path, GError **err);
