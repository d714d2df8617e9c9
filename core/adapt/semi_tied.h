/* Semi-tied covariances (Gales 1999): a matrix A under which diagonal Gaussians fit better, for all the codebooks of a
 * feature or for each class of them. A frame y with posterior g for a Gaussian adds
 *     g (y - mean) (y - mean)' / variance[i]   to G[i],   and A comes from row_update.h.
 * y is what the codebook sees now, so A goes on top of any earlier transform. Means become A mean. Variances stay:
 * they are those that A was fitted to.
 *
 * A global A is multiplied into the matrix of the feature's last step. The matrix B of each semi-tied class becomes
 * A B inv(A), so that its codebooks too see A y. */
#pragma once

#include "core/adapt/tally.h"
#include "core/am/posteriors.h"
#include "core/base/options.h"

/* What is estimated, for a set of codebooks as it was when this was made. */
typedef struct {
    eg_codebook_set *codebooks;
    int32_t feature;
    size_t dim;
    bool global;
    size_t class_count;
    int32_t *classes; /* by codebook; -1 for one that takes no part */
    eg_tally_shape shape;
    double prune; /* for gathering: smaller posteriors are pooled into a few of this size */
} eg_semi_tied;

/* The number of a feature of the codebooks, or -1. `name` may be null if they have only one. */
int32_t eg_semi_tied_feature(const eg_codebook_set *set, const char *name, GError **err);

/* `classes` is as in book_classes.h, or null for a global transform. */
eg_semi_tied *eg_semi_tied_new(const eg_system *system, const char *feature, const GArray *classes, GError **err);

/* A new eg_tally: the frames of each class, then the triangles of their G. As a pass's `gather`, its context is the
 * eg_semi_tied. */
void *eg_semi_tied_gather(void *semi_tied, const eg_posteriors *posteriors, const eg_run *run, GError **err);

/* The node of the description whose matrix a global transform joins; null, and why, if there is none. */
const eg_node *eg_semi_tied_step(const eg_semi_tied *self, GError **err);

typedef struct {
    double min_frames, smoothing;
    int sweeps;
} eg_semi_tied_opts;
extern const eg_semi_tied_opts eg_semi_tied_defaults;
extern const eg_opt eg_semi_tied_spec[];

typedef struct {
    double frames, gain, log_det;
    size_t transforms, starved;
} eg_semi_tied_report;
extern const eg_opt eg_semi_tied_fields[];

/* Estimates the transforms, and moves the system under them. Classes with too few frames share one transform, or
 * stay as they are if even together they have too few. `applied` gets, by codebook, a reference to its A or null. */
bool eg_semi_tied_update(const eg_semi_tied *self, const eg_tally *tally, const eg_semi_tied_opts *opts,
                         eg_semi_tied_report *report, GPtrArray *applied, const eg_run *run, GError **err);
