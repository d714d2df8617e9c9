/* Maximum-likelihood updates of a system from its statistics, and growing its mixtures.
 *
 * With n, s and q the sums of g, g x and g x^2:  mean = s/n,  var = (n (q/n - mean^2) + tau pooled) / (n + tau),
 * where pooled is the average variance of all Gaussians of that feature. Variances are then floored. */
#pragma once

#include "core/am/statistics.h"
#include "core/base/options.h"
#include "core/base/random.h"

/* The floor for a dimension with this mean and variance over all frames. Scoring expands (x - mean)^2 in floats, so a
 * constant dimension needs one that grows with its mean. */
static inline double eg_variance_floor(double mean, double variance, double fraction) {
    return MAX(fraction * variance, MAX(1e-5 * mean * mean, 1e-10));
}

typedef struct {
    double variance_floor, min_frames, smoothing;
    bool prune, flat;
    bool means, variances, weights, transitions;
} eg_update_opts;
extern const eg_update_opts eg_update_defaults;
extern const eg_opt eg_update_spec[];

#define EG_FLOOR_ROW(at)                                                                                               \
    {"-varFloor", EG_REAL, (at), 1e-6, 10, "the smallest variance, as a fraction of that of all frames"}

/* For options that hold an eg_update_opts at `base`. */
#define EG_VARIANCE_DEFAULTS .variance_floor = 0.01, .smoothing = 0
#define EG_VARIANCE_ROWS(base)                                                                                         \
    EG_FLOOR_ROW((base) + offsetof(eg_update_opts, variance_floor)),                                                   \
        {"-smoothing",                                                                                                 \
         EG_REAL,                                                                                                      \
         (base) + offsetof(eg_update_opts, smoothing),                                                                 \
         0,                                                                                                            \
         1e9,                                                                                                          \
         "how many frames' worth of the average variance joins each one"}

/* For options of a type with these four flags. */
#define EG_UPDATED_ROWS(type)                                                                                          \
    {"-means", EG_BOOL, offsetof(type, means), 0, 0, "update the means"},                                              \
        {"-variances", EG_BOOL, offsetof(type, variances), 0, 0, "update the variances"},                              \
        {"-weights", EG_BOOL, offsetof(type, weights), 0, 0, "update the mixture weights"},                            \
        {"-transitions", EG_BOOL, offsetof(type, transitions), 0, 0, "update the transitions' costs"}

typedef struct {
    double frames, cost_per_frame;
    size_t gaussians, removed, floored, starved;
} eg_update_report;
extern const eg_opt eg_update_fields[];

bool eg_update(eg_system *system, const eg_stats *stats, const eg_update_opts *opts, eg_update_report *report,
               GError **err);

/* One dimension of a space, over all its frames. */
typedef struct {
    double mean, variance, pooled, floor;
} eg_dimension;

/* For each of the mixtures' spaces, an array of its dimensions. Fails if a feature is so large that its sums overflow,
 * or give parameters that no codebook takes. */
GPtrArray *eg_measure_spaces(const eg_mixtures *mixtures, const eg_stats *stats, double variance_floor, GError **err);

/* Updates one Gaussian from its row of sums, and returns how many variances were floored. */
size_t eg_estimate_gaussian(const eg_update_opts *opts, const double *row, const eg_dimension *all, size_t dim,
                            float *means, float *variances);

typedef struct {
    double power, min_frames, distance;
    int largest;
} eg_split_opts;
extern const eg_split_opts eg_split_defaults;
extern const eg_opt eg_split_spec[];

/* Splits the heaviest Gaussians until there are about `wanted` in all, or the data supports no more. Codebooks get
 * them in proportion to a power of their occupancy at the last update. Sets *total to the number reached. */
bool eg_split(eg_distrib_set *distribs, size_t wanted, const eg_split_opts *opts, size_t *total, GError **err);

/* What a codebook has to show for a share of the Gaussians. */
typedef struct {
    double frames;
    size_t fewest;
    size_t count; /* the result: at least `fewest`, and otherwise no more than the frames and the options allow */
} eg_demand;

void eg_share_gaussians(eg_demand *demands, size_t count, size_t wanted, const eg_split_opts *opts);

/* Makes Gaussian `twin` a copy of `original`, and moves their means apart in a random direction. */
void eg_split_gaussian(const eg_codebook *book, size_t original, size_t twin, double distance, eg_random *random);
