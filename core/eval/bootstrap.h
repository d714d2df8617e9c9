/* The percentile bootstrap for a rate, sum(errors) / sum(words), over utterances. */
#pragma once

#include "core/base/parallel.h"

typedef struct {
    int32_t errors; /* for a paired test, one system's less the other's */
    int32_t words;
} eg_error_count;

typedef struct {
    int replicates; /* 0: 10,000, falling to 1,000 for 100,000 tallies, whose interval is narrow anyway */
    int seed;
} eg_bootstrap_opts;

typedef struct {
    double low, high;
    double p; /* for a paired test: two-sided, that the difference is 0 */
} eg_interval;

/* In percent. With no words, each error counts as 100%. */
static inline double eg_error_rate(double errors, double words) { return 100 * errors / MAX(words, 1); }

/* Each replicate draws `count` tallies with replacement. The interval holds the middle 95% of their rates. */
bool eg_bootstrap(const eg_error_count *tallies, size_t count, const eg_bootstrap_opts *opts, eg_interval *interval,
                  const eg_run *run, GError **err);
