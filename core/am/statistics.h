/* Sufficient statistics for a system's Gaussians, mixture weights and transitions, in double precision.
 * A frame x with posterior g for a Gaussian adds  g [x, x^2, 1]  to that Gaussian's row, and g to its count in the
 * frame's distribution. Statistics remember the sizes of the codebooks and the feature space that they were made
 * for, and are refused anywhere else. Threads may share a system, but not statistics. */
#pragma once

#include "core/am/posteriors.h"

typedef struct {
    uint64_t space; /* eg_codebook_space */
    size_t book_count, distrib_count, move_count;
    /* Where in `sums` each codebook's rows begin, then each distribution's counts, then the transitions' counts. */
    size_t *starts;
    double *sums;
    double frames, cost; /* cost: of the frames under their distributions */
} eg_stats;

/* Zeroes, shaped for the system as it is now. */
eg_stats *eg_stats_new(const eg_system *system, GError **err);

static inline double *eg_stats_book(const eg_stats *stats, int32_t book) { return stats->sums + stats->starts[book]; }
static inline double *eg_stats_distrib(const eg_stats *stats, int32_t distrib) {
    return stats->sums + stats->starts[stats->book_count + (size_t)distrib];
}
static inline double *eg_stats_moves(const eg_stats *stats) {
    return eg_stats_distrib(stats, (int32_t)stats->distrib_count);
}
static inline size_t eg_stats_size(const eg_stats *stats) {
    return stats->starts[stats->book_count + stats->distrib_count] + stats->move_count;
}

/* The sum of g (x - mean)^2 in dimension d, from a Gaussian's row. */
static inline double eg_scatter_about(const double *row, size_t dim, size_t d, double mean) {
    return row[dim + d] - 2 * mean * row[d] + row[2 * dim] * mean * mean;
}

/* Why adapting the codebooks that they were made for would ruin them, or null. `stats` may be null. */
const char *eg_stats_problem(const eg_stats *stats, const eg_codebook_set *set);

/* Fails, saying what has changed, unless they were made for the system as it is now. */
bool eg_stats_check(const eg_stats *stats, const eg_system *system, GError **err);

/* The posteriors must be of the system that the statistics were just made for. */
bool eg_stats_accumulate(eg_stats *stats, const eg_posteriors *posteriors, const eg_run *run, GError **err);

/* into += weight from. */
bool eg_stats_add(eg_stats *into, const eg_stats *from, double weight, GError **err);
bool eg_stats_merge(void *into, const void *from, GError **err); /* weight 1, as an eg_merge */

bool eg_stats_save(const eg_stats *stats, const char *path, GError **err);
eg_stats *eg_stats_load(const eg_system *system, const char *path, GError **err);
