/* LAPACK stores by columns, so it sees the transpose of each matrix. The inverse of the transpose is the transpose
 * of the inverse, and a symmetric matrix is its own, so nothing here needs to be transposed but a right-hand side. */
#include "core/linalg/linalg.h"

#include <cblas.h>
#include <float.h>
#include <lapacke.h>
#include <math.h>

double *eg_matrix_to_doubles(const eg_matrix *matrix, GError **err) {
    const size_t count = matrix->rows * matrix->cols;
    double *values = eg_alloc(count, sizeof *values, err);
    for (size_t i = 0; values && i < count; i++) values[i] = matrix->data[i];
    return values;
}

eg_matrix *eg_matrix_from_doubles(const double *values, size_t rows, size_t cols, GError **err) {
    eg_auto eg_matrix *matrix = eg_matrix_new(rows, cols, err);
    for (size_t i = 0; matrix && i < rows * cols; i++) {
        if (!(fabs(values[i]) <= FLT_MAX))
            return eg_fail_null(err, EG_EARG,
                                "the result at row %zu, column %zu is not a finite single-precision number", i / cols,
                                i % cols);
        matrix->data[i] = (float)values[i];
    }
    return eg_ref(matrix);
}

void eg_product(size_t rows, size_t inner, size_t cols, const double *a, eg_side a_side, const double *b,
                eg_side b_side, double *c) {
    if (rows == 0 || cols == 0) return;
    const size_t a_stride = a_side == EG_TRANSPOSED ? rows : inner, b_stride = b_side == EG_TRANSPOSED ? inner : cols;
    cblas_dgemm(CblasRowMajor, a_side == EG_TRANSPOSED ? CblasTrans : CblasNoTrans,
                b_side == EG_TRANSPOSED ? CblasTrans : CblasNoTrans, (int)rows, (int)cols, (int)inner, 1, a,
                (int)MAX(a_stride, 1), b, (int)MAX(b_stride, 1), 0, c, (int)cols);
}

/* LAPACK would print a complaint about NaN, or loop on it. */
static bool check_finite(size_t count, const double *values, GError **err) {
    for (size_t i = 0; i < count; i++)
        if (!isfinite(values[i])) return eg_fail(err, EG_EDATA, "the matrix holds a number that is not finite");
    return true;
}

static double *finite_copy(size_t n, const double *a, GError **err) {
    double *copy = check_finite(n * n, a, err) ? eg_alloc(n * n, sizeof *copy, err) : nullptr;
    return copy && n > 0 ? memcpy(copy, a, n * n * sizeof *copy) : copy;
}

typedef struct {
    int n, stride; /* LAPACK wants a stride of at least 1, even for no rows */
    double *lu;
    int *pivots;
    double norm, log_det;
    int sign;
} factors;

static void clear_factors(factors *f) {
    g_free(f->lu);
    g_free(f->pivots);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(factors, clear_factors)

static bool factorise(size_t n, const double *a, factors *f, GError **err) {
    *f = (factors){(int)n, (int)MAX(n, 1), finite_copy(n, a, err), g_new(int, n + 1), .sign = 1};
    if (!f->lu) return false;
    f->norm = LAPACKE_dlange_work(LAPACK_COL_MAJOR, '1', f->n, f->n, f->lu, f->stride, nullptr);
    LAPACKE_dgetrf_work(LAPACK_COL_MAJOR, f->n, f->n, f->lu, f->stride, f->pivots);
    for (size_t i = 0; i < n; i++) {
        const double pivot = f->lu[i * n + i];
        f->log_det += log(fabs(pivot));
        f->sign *= ((pivot > 0) - (pivot < 0)) * (f->pivots[i] == (int)i + 1 ? 1 : -1);
    }
    return true;
}

static bool check_regular(const factors *f, GError **err) {
    double inverse_condition = 0;
    if (f->sign != 0 && isfinite(f->norm))
        LAPACKE_dgecon(LAPACK_COL_MAJOR, '1', f->n, f->lu, f->stride, f->norm, &inverse_condition);
    return inverse_condition >= DBL_EPSILON ||
           eg_fail(err, EG_EDATA,
                   "the matrix is singular: to working precision, some row is a combination of the others");
}

bool eg_invert(size_t n, double *a, double *log_det, GError **err) {
    g_auto(factors) f = {};
    if (!factorise(n, a, &f, err) || !check_regular(&f, err)) return false;
    if (n > 0 && LAPACKE_dgetri(LAPACK_COL_MAJOR, f.n, f.lu, f.stride, f.pivots) != 0)
        return eg_fail(err, EG_ENOMEM, "no memory to invert a matrix of %zu rows", n);
    if (n > 0) memcpy(a, f.lu, n * n * sizeof *a);
    if (log_det) *log_det = f.log_det;
    return true;
}

bool eg_log_determinant(size_t n, const double *a, double *log_det, int *sign, GError **err) {
    g_auto(factors) f = {};
    if (!factorise(n, a, &f, err)) return false;
    *log_det = f.log_det;
    *sign = f.sign;
    return true;
}

bool eg_solve(size_t n, size_t cols, const double *a, double *b, GError **err) {
    g_auto(factors) f = {};
    if (!factorise(n, a, &f, err) || !check_regular(&f, err) || !check_finite(n * cols, b, err)) return false;
    if (n == 0 || cols == 0) return true;
    g_autofree double *columns = eg_alloc(n * cols, sizeof *columns, err);
    if (!columns) return false;
    cblas_domatcopy(CblasRowMajor, CblasTrans, f.n, (int)cols, 1, b, (int)cols, columns, f.n);
    LAPACKE_dgetrs_work(LAPACK_COL_MAJOR, 'T', f.n, (int)cols, f.lu, f.n, f.pivots, columns, f.n);
    cblas_domatcopy(CblasRowMajor, CblasTrans, (int)cols, f.n, 1, columns, f.n, b, (int)cols);
    return true;
}

static bool not_definite(int row, GError **err) {
    return eg_fail(err, EG_EDATA, "the matrix is not positive definite, from row %d on", row);
}

bool eg_cholesky(size_t n, double *a, GError **err) {
    if (!check_finite(n * n, a, err)) return false;
    const int status = LAPACKE_dpotrf_work(LAPACK_COL_MAJOR, 'U', (int)n, a, (int)MAX(n, 1));
    if (status != 0) return not_definite(status - 1, err);
    for (size_t i = 0; i < n; i++)
        for (size_t j = i + 1; j < n; j++) a[i * n + j] = 0;
    return true;
}

/* Among elements that are equally large but for rounding, the first decides. */
static double sign_of_largest(size_t n, const double *vector) {
    size_t largest = 0;
    for (size_t i = 1; i < n; i++)
        if (fabs(vector[i]) > fabs(vector[largest]) * (1 + 1e-9)) largest = i;
    return vector[largest] < 0 ? -1 : 1;
}

bool eg_eigen(size_t n, const double *a, const double *b, double *values, double *vectors, GError **err) {
    if (n == 0) return true;
    g_autofree double *rising = finite_copy(n, a, err);
    g_autofree double *metric = rising && b ? finite_copy(n, b, err) : nullptr;
    if (!rising || (b && !metric)) return false;
    g_autofree double *rising_values = g_new(double, n);
    const int size = (int)n;
    const int status =
        b ? LAPACKE_dsygvd(LAPACK_COL_MAJOR, 1, 'V', 'U', size, rising, size, metric, size, rising_values)
          : LAPACKE_dsyevd(LAPACK_COL_MAJOR, 'V', 'U', size, rising, size, rising_values);
    if (b && status > size) return not_definite(status - size - 1, err);
    if (status != 0) return eg_fail(err, EG_EDATA, "the eigenvalues could not be found (LAPACK status %d)", status);
    for (size_t i = 0; i < n; i++) {
        const double *vector = rising + (n - 1 - i) * n;
        const double sign = sign_of_largest(n, vector);
        values[i] = rising_values[n - 1 - i];
        for (size_t j = 0; j < n; j++) vectors[i * n + j] = sign * vector[j];
    }
    return true;
}
