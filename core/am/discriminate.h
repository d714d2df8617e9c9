/* The extended Baum-Welch update of Gaussians, from the statistics of a numerator and a denominator.
 *
 * With n, s and q the differences of their sums of g, g (x - mean) and g (x - mean)^2:
 *     step = s / (n + D),    mean += step,    variance = (q + D variance) / (n + D) - step^2.
 * D frames of the Gaussian as it is hold it back: `damping` times the denominator's count, or twice as many as keep
 * every variance positive if that is more, plus `smoothing`. */
#pragma once

#include "core/am/statistics.h"
#include "core/base/options.h"

typedef struct {
    double damping, smoothing;
    bool variances;
} eg_discriminate_opts;
extern const eg_discriminate_opts eg_discriminate_defaults;
extern const eg_opt eg_discriminate_spec[];

bool eg_discriminate(eg_system *system, const eg_stats *numerator, const eg_stats *denominator,
                     const eg_discriminate_opts *opts, GError **err);
