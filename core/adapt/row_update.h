/* The matrix W, which is a square A or else [A b], that maximises
 *     Q(W) = frames log|det A| + sum over rows i of w[i] k[i]' - 1/2 sum over rows i, j of w[i] G[i][j] w[j]',
 * found a row at a time (Gales 1998, 1999). With c row i of inv(A)' and r the gradient of the other terms, that row
 * moves by  d = (alpha c + r) inv(G[i][i]),  where  alpha (1 + d c') = frames.  No step lowers Q. */
#pragma once

#include "core/base/parallel.h"

typedef struct {
    size_t dim;
    double frames;
    const double *squares; /* the dim matrices G[i][i], each cols x cols */
    const double *linear;  /* the dim rows k, and then W is [A b]; or null */
    const double *cross;   /* the symmetric G[i][j] for j < i, in the order of eg_row_pair; null if they are zero */
} eg_row_problem;

static inline size_t eg_row_cols(const eg_row_problem *problem) { return problem->dim + (problem->linear != nullptr); }
static inline size_t eg_row_pair(size_t i, size_t j) { return i * (i - 1) / 2 + j; }

bool eg_row_objective(const eg_row_problem *problem, const double *w, double *objective, GError **err);

/* Improves the elements of `w` that are not `fixed`, by up to `sweeps` sweeps over the rows. G[i][i] must be positive
 * definite on those of row i. */
bool eg_row_update(const eg_row_problem *problem, const bool *fixed, int sweeps, double *w, const eg_run *run,
                   GError **err);
