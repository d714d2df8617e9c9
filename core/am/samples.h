/* A seeded sample of each codebook's frames, within a budget of memory. Codebooks with few frames keep them all, and
 * the rest keep about equally many. It stays valid while Gaussians change, but not if their feature space does. */
#pragma once

#include "core/am/statistics.h"

typedef struct {
    eg_distrib_set *distribs;
    eg_mixtures *mixtures; /* as they were when it was gathered */
    eg_stats *stats;       /* of all the frames, under those */
    double *rates;         /* by codebook: the chance that a frame is kept */
    uint64_t seed;
    GPtrArray *pieces; /* null until set to the sum of what eg_samples_gather returns */
} eg_samples;

/* With no frames yet. The statistics are those of the frames to come. */
eg_samples *eg_samples_new(const eg_system *system, const eg_stats *stats, size_t bytes, uint64_t seed, GError **err);

/* A pass's `gather`, whose context is the eg_samples, and its `merge`; then the sample takes their sum. */
void *eg_samples_gather(void *context, const eg_posteriors *posteriors, const eg_run *run, GError **err);
bool eg_samples_merge(void *into, const void *from, GError **err);
void eg_samples_fill(eg_samples *samples, const void *sum);

/* Fails, saying what has changed, unless the sample is of the system as it is now. */
bool eg_samples_check(const eg_samples *samples, const eg_system *system, GError **err);

/* The weight of all of a distribution's frames, and a codebook's, whether kept or not. */
double eg_samples_distrib_frames(const eg_samples *samples, int32_t distrib);
double eg_samples_book_frames(const eg_samples *samples, int32_t book);

size_t eg_samples_count(const eg_samples *samples, int32_t book);

/* For g_free: that many visits, in the corpus's order. Their frames belong to the sample. */
eg_visit *eg_samples_visits(const eg_samples *samples, int32_t book, GError **err);
