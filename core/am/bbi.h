/* Gaussian selection by Bucket Box Intersection (Fritsch and Rogina, 1996).
 *
 * A Gaussian's box is  mean +- sqrt(-2 ln gamma) deviations;  outside it the density is under gamma times its peak.
 * A k-d tree cuts each space into buckets, and for a frame only the Gaussians that its bucket lists are evaluated.
 * Plain lists hold those whose boxes touch the bucket; optimised ones, those that matter to the frames in it.
 *
 * When the Gaussians or their space change, plain trees are built again, and optimised ones are refused. */
#pragma once

#include "core/am/bbi_forest.h"
#include "core/base/options.h"
#include "core/base/parallel.h"

typedef struct {
    int depth;
    double gamma;
} eg_bbi_opts;
extern const eg_bbi_opts eg_bbi_defaults;
extern const eg_opt eg_bbi_spec[];

typedef struct {
    eg_codebook_set *codebooks;
    eg_bbi_opts opts;
    eg_bbi_forest *forest; /* null until needed, and perhaps stale: use eg_bbi_current */
    uint64_t checked;      /* the version of the codebooks that it is known to fit */
} eg_bbi;

eg_bbi *eg_bbi_new(eg_codebook_set *codebooks);

/* Any change makes the trees plain again. */
bool eg_bbi_configure(eg_bbi *bbi, const eg_bbi_opts *opts, GError **err);

/* A reference to trees that fit the codebooks as they are now. Ask before starting threads. */
eg_bbi_forest *eg_bbi_current(eg_bbi *bbi, const eg_run *run, GError **err);

/* Builds plain trees in place of any others. */
bool eg_bbi_make(eg_bbi *bbi, const eg_run *run, GError **err);

typedef struct {
    double coverage;
    int bucket_frames;
} eg_bbi_optimise_opts;
extern const eg_bbi_optimise_opts eg_bbi_optimise_defaults;
extern const eg_opt eg_bbi_optimise_spec[];

static inline size_t eg_bbi_frames_wanted(const eg_bbi *bbi, const eg_bbi_optimise_opts *opts) {
    return (size_t)opts->bucket_frames << bbi->opts.depth;
}

/* Builds optimised trees from one matrix for each feature of the codebooks, or from null. Frames are taken evenly
 * from those, and any that are still wanted are drawn from the Gaussians. */
bool eg_bbi_optimise(eg_bbi *bbi, const eg_matrix *const *features, const eg_bbi_optimise_opts *opts, const eg_run *run,
                     GError **err);

/* Also takes the file's depth and gamma. A file made for other Gaussians is refused. */
bool eg_bbi_load(eg_bbi *bbi, const char *path, GError **err);

/* Half the width of a box, in standard deviations. */
float eg_bbi_radius(double gamma);

typedef struct {
    size_t trees, buckets, gaussians, frames, bytes;
    bool optimised;
    double listed, saved;
} eg_bbi_report;
extern const eg_opt eg_bbi_fields[];
eg_bbi_report eg_bbi_summary(const eg_bbi_forest *forest);
