/* Maximum-likelihood linear regression of a system's Gaussians (regression.h), on a regression tree. Each Gaussian
 * takes the transform of the deepest node above it that has enough frames; a root with too few backs off to a simpler
 * form.
 *
 * Steps go on top of each other. Each keeps the Gaussians that it replaced, so that undoing it is exact. */
#pragma once

#include "core/adapt/regression_tree.h"
#include "core/am/statistics.h"
#include "core/base/options.h"

typedef enum { EG_MLLR_FULL, EG_MLLR_BLOCK, EG_MLLR_DIAGONAL, EG_MLLR_BIAS, EG_MLLR_NONE } eg_mllr_form;
const char *eg_mllr_form_name(eg_mllr_form form);

/* What a step has at one node. */
typedef struct {
    double frames;
    eg_mllr_form form;
    eg_matrix *matrix, *scales; /* null if the form is none */
} eg_mllr_transform;

typedef struct {
    eg_regression_tree *tree;
    eg_mllr_transform *transforms; /* by node */
    eg_codebook_set *before;       /* a draft; null until the step is applied */
} eg_mllr_step;

eg_mllr_step *eg_mllr_step_new(eg_regression_tree *tree); /* with no transforms */

/* The node whose transform a Gaussian takes, or -1. */
int32_t eg_mllr_node_of(const eg_mllr_step *step, size_t gaussian);

/* Transforms the set's Gaussians: all, or after an error none. */
bool eg_mllr_apply(eg_mllr_step *step, const eg_regressors *all, eg_codebook_set *set, GError **err);

typedef struct {
    eg_system *system;
    GPtrArray *steps;
    uint64_t after;           /* the fingerprint of the Gaussians as the last step left them */
    eg_regression_tree *tree; /* a cache, */
    uint64_t tree_mark;       /* for these unadapted Gaussians and depth */
} eg_mllr;

eg_mllr *eg_mllr_new(eg_system *system);

/* Of the means, the variances and their space. */
uint64_t eg_gaussians_fingerprint(const eg_codebook_set *set);

/* The Gaussians before the first step; the system's own if there is none, or if something else has changed them. */
const eg_codebook_set *eg_mllr_unadapted(const eg_mllr *mllr);

typedef struct {
    int form, blocks, depth;
    double min_count, frames_per_column, smoothing;
    bool means, variances;
} eg_mllr_opts;
extern const eg_mllr_opts eg_mllr_defaults;
extern const eg_opt eg_mllr_spec[];

typedef struct {
    double frames, gain;
    size_t matrices;
    const char *form, *problem;
} eg_mllr_report;
extern const eg_opt eg_mllr_fields[];

/* Estimates a step and applies it. Data that supports none, as null statistics do, is no error: the report says why.
 * If something else has changed the Gaussians since the last step, the earlier steps are forgotten. */
bool eg_mllr_update(eg_mllr *mllr, const eg_stats *stats, const eg_mllr_opts *opts, eg_mllr_report *report,
                    const eg_run *run, GError **err);

/* Takes back the last `count` steps, or as many as there are. */
bool eg_mllr_undo(eg_mllr *mllr, size_t count, GError **err);

/* All the steps. Loading replaces the present ones, and needs the same unadapted Gaussians. */
bool eg_mllr_save(const eg_mllr *mllr, const char *path, GError **err);
bool eg_mllr_load(eg_mllr *mllr, const char *path, GError **err);
