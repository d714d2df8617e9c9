/* Dynamic time warping of two sequences of frames, a and b. With d the distance of a[i] from b[j],
 *     simple      C[i][j] = min(C[i-1][j-1], C[i-1][j], C[i][j-1]) + d
 *     symmetric   the same, but a diagonal step pays d twice, so that all paths have equal weight
 *     asymmetric  C[i][j] = min(C[i-1][j-1], C[i-1][j], C[i-1][j-2]) + d, which uses each frame of a once
 * A path joins the two first frames to the two last. The result never changes. */
#pragma once

#include "core/base/matrix.h"
#include "core/base/options.h"
#include "core/base/parallel.h"

typedef struct {
    int distance, steps; /* choices */
    size_t band;
} eg_dtw_opts;
extern const eg_opt eg_dtw_spec[]; /* the defaults are zeroes */

typedef struct {
    size_t a, b;
} eg_dtw_cell;

typedef struct {
    eg_matrix *distances, *costs; /* a row for each frame of a; EG_PRUNED outside the band, or out of reach */
    GArray *path;                 /* of eg_dtw_cell */
    double cost, mean;            /* the mean is for each distance paid */
} eg_dtw;

eg_dtw *eg_dtw_new(const eg_matrix *a, const eg_matrix *b, const eg_dtw_opts *opts, const eg_run *run, GError **err);
