/* Feature-space adaptation, or constrained MLLR (Gales 1998): the matrix [A b], of dim rows, under which the codebooks
 * of a feature best fit a speaker's frames  y = A x + b,  with log|det A| in the likelihood.
 * With e = [x 1], a frame with posterior g for a Gaussian adds
 *     g e e' / variance[i]  to G[i],   and   g e mean[i] / variance[i]  to k[i],
 * in sums of the Gaussian's semi-tied class. They are sums of x, whichever matrix the frames came through, so those
 * gathered under different matrices can be added, and an estimate replaces the speaker's matrix.
 *
 * If the codebooks see ranges of y, as streams do, each range is a part with sums of its own, and A is block-diagonal.
 *
 * A null matrix is the identity. Any number of threads may share an eg_fsa. */
#pragma once

#include "core/adapt/tally.h"
#include "core/am/posteriors.h"
#include "core/base/options.h"

/* What is estimated, for a set of codebooks as it was when this was made. */
typedef struct {
    size_t dim, class_count;
    GArray *classes;       /* as in book_classes.h */
    GPtrArray *transforms; /* by class: its semi-tied matrix, or null */
    eg_tally_shape shape;
    /* Either null, or an eg_fsa for each range. Then there are no classes, and a tally is those of the parts in turn.
     */
    GPtrArray *parts;
    size_t first, first_sum; /* where a part lies in the whole: in y, and in a tally */
} eg_fsa;

/* `feature` is that of codebooks, or else the source of split steps that make theirs. It may be null if they have only
 * one. */
eg_fsa *eg_fsa_new(const eg_system *system, const char *feature, GError **err);

/* A new tally, from posteriors whose frames all came through the matrix `present`. eg_tally_merge adds tallies. */
eg_tally *eg_fsa_gather(const eg_fsa *fsa, const eg_posteriors *posteriors, const eg_matrix *present, const eg_run *run,
                        GError **err);

/* A tally holds the frames, the part of their log likelihood that no matrix changes, every k, and every G. */
static inline double eg_fsa_frames(const eg_tally *tally) { return tally ? tally->sums[0] : 0; }
static inline double *eg_fsa_constant(const eg_tally *tally) { return tally->sums + 1; }
static inline double *eg_fsa_linear(const eg_fsa *fsa, const eg_tally *tally, size_t class) {
    return tally->sums + 2 + class * fsa->dim * eg_padded(fsa->dim + 1);
}
static inline double *eg_fsa_triangles(const eg_fsa *fsa, const eg_tally *tally) {
    return eg_fsa_linear(fsa, tally, fsa->class_count);
}

/* A part's share of the whole's tally, which it borrows. */
static inline eg_tally eg_fsa_part_tally(const eg_fsa *part, const eg_tally *whole) {
    return (eg_tally){.shape = part->shape, .sums = whole->sums + part->first_sum};
}

/* For g_free: [A b] over a last row [0 1], so that such matrices can be multiplied and inverted. */
double *eg_fsa_square(const eg_fsa *fsa, const eg_matrix *matrix, GError **err);

/* The block of a whole matrix that is a part's, in *block; null for null. Fails if its rows reach outside the block. */
bool eg_fsa_block(const eg_fsa *whole, const eg_fsa *part, const eg_matrix *matrix, eg_matrix **block, GError **err);

typedef enum { EG_FSA_FULL, EG_FSA_BLOCK, EG_FSA_DIAGONAL, EG_FSA_BIAS, EG_FSA_NONE } eg_fsa_form;

typedef struct {
    eg_fsa_form form;
    int blocks, sweeps;
    double min_frames, prior;
} eg_fsa_opts;
extern const eg_fsa_opts eg_fsa_defaults;
extern const eg_opt eg_fsa_spec[];

typedef struct {
    double frames, before, after, log_det; /* the last three are for one frame */
    eg_fsa_form form;                      /* EG_FSA_NONE: the matrix stays */
    const char *note;                      /* static: why the form is not the one asked for; else "" */
} eg_fsa_report;

/* Replaces the reference at `matrix` by one to a better matrix, if the tally, which may be null, gives one. The form
 * applies on top of `start`, towards which the prior pulls. Too little data is no error: the form is then simpler. */
bool eg_fsa_update(const eg_fsa *fsa, const eg_tally *tally, const eg_fsa_opts *opts, const eg_matrix *start,
                   eg_matrix **matrix, eg_fsa_report *report, const eg_run *run, GError **err);
