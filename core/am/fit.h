/* Fits one mixture to frames that are all at hand. It grows in rounds: the heaviest Gaussians are split, a few
 * iterations follow, and a Gaussian left with too few frames is merged into the nearest.
 * An iteration is a step of EM, or of k-means with distances measured in the standard deviations of all the frames. */
#pragma once

#include "core/am/update.h"

typedef struct {
    bool k_means;
    int iterations, last_iterations; /* after each round, and after the last */
    int frames_per_gaussian;         /* an iteration uses no more, evenly spread */
    double min_frames, distance;
    eg_update_opts update; /* for the variances */
} eg_fit_opts;

typedef struct {
    const eg_space *space;
    const eg_dimension *dimensions;
    const eg_visit *visits; /* at least one with any weight; each `distrib` is a number below owner_count */
    size_t visit_count, owner_count;
    size_t wanted;            /* Gaussians */
    const eg_codebook *start; /* no more than are wanted; null to start from one */
    const float *start_weights;
    uint64_t seed;
} eg_fit_problem;

typedef struct {
    eg_matrix *means, *variances;
    eg_matrix *counts; /* the frames of each Gaussian: a row for each owner, and a last one for them all */
    size_t merged;
} eg_fitted;

eg_fitted *eg_fit(const eg_fit_problem *problem, const eg_fit_opts *opts, const eg_run *run, GError **err);
