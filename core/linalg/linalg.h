/* Dense linear algebra in double precision, on LAPACKE and CBLAS. Matrices are stored by rows with no padding.
 * An input must be finite. Outputs may not overlap inputs, and are undefined after a failure.
 * A matrix that is singular to working precision, or not positive definite where it must be, is EG_EDATA. */
#pragma once

#include "core/base/matrix.h"

/* Newly allocated, for g_free. */
double *eg_matrix_to_doubles(const eg_matrix *matrix, GError **err);

/* Fails if a value is not finite as a float. */
eg_matrix *eg_matrix_from_doubles(const double *values, size_t rows, size_t cols, GError **err);

static inline double eg_dot(size_t count, const double *a, const double *b) {
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t i = 0; i < count; i++) sum += a[i] * b[i];
    return sum;
}

typedef enum { EG_AS_IS, EG_TRANSPOSED } eg_side;

/* c = a b, which is rows x cols. With EG_TRANSPOSED, a is stored as inner x rows, or b as cols x inner. */
void eg_product(size_t rows, size_t inner, size_t cols, const double *a, eg_side a_side, const double *b,
                eg_side b_side, double *c);

/* Replaces a by its inverse. If not null, *log_det gets log |det a|. */
bool eg_invert(size_t n, double *a, double *log_det, GError **err);

/* det a = sign exp(log_det). A singular matrix is no failure: it has sign 0 and log_det -INFINITY. */
bool eg_log_determinant(size_t n, const double *a, double *log_det, int *sign, GError **err);

/* Replaces b, which is n x cols, by the x of a x = b. */
bool eg_solve(size_t n, size_t cols, const double *a, double *b, GError **err);

/* Replaces a symmetric positive definite a by the lower triangular L of a = L L'. */
bool eg_cholesky(size_t n, double *a, GError **err);

/* The n solutions of a v = value b v, for symmetric a and symmetric positive definite b; null stands for b = I.
 * Values fall. Row i of `vectors` belongs to values[i], has v' b v = 1, and its largest element is positive. */
bool eg_eigen(size_t n, const double *a, const double *b, double *values, double *vectors, GError **err);
