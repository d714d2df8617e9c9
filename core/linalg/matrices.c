#include "core/linalg/matrices.h"

#include "core/linalg/linalg.h"

#include <math.h>

/* Tall matrices are worked on this many rows at a time, to bound memory and the wait for Ctrl-C. */
enum { BLOCK_ROWS = 256 };

bool eg_to_float(double value, float *result, GError **err) {
    /* Anything smaller rounds to at most FLT_MAX. */
    if (!(fabs(value) < 0x1.ffffffp127)) return eg_fail(err, EG_EARG, "%g is too large for single precision", value);
    *result = (float)value;
    return true;
}

eg_matrix *eg_matrix_resized(const eg_matrix *matrix, size_t rows, size_t cols, GError **err) {
    eg_matrix *result = eg_matrix_new(rows, cols, err);
    for (size_t i = 0; result && i < MIN(rows, matrix->rows); i++)
        memcpy(eg_row(result, i), eg_row(matrix, i), MIN(cols, matrix->cols) * sizeof(float));
    return result;
}

eg_matrix *eg_matrix_transposed(const eg_matrix *matrix, GError **err) {
    eg_matrix *result = eg_matrix_new(matrix->cols, matrix->rows, err);
    for (size_t first = 0; result && first < matrix->rows; first += 16)
        for (size_t j = 0; j < matrix->cols; j++)
            for (size_t i = first; i < MIN(first + 16, matrix->rows); i++) eg_row(result, j)[i] = eg_row(matrix, i)[j];
    return result;
}

static void combine_row(size_t count, const float *a, eg_operation operation, const float *b, float *result) {
#pragma omp simd
    for (size_t i = 0; i < count; i++)
        result[i] = operation == EG_ADD        ? a[i] + b[i]
                    : operation == EG_SUBTRACT ? a[i] - b[i]
                    : operation == EG_MULTIPLY ? a[i] * b[i]
                                               : a[i] / b[i];
}

eg_matrix *eg_matrix_combine(const eg_matrix *a, eg_operation operation, const eg_matrix *b, GError **err) {
    const bool same_shape = a->rows == b->rows && a->cols == b->cols, is_number = b->rows * b->cols == 1;
    if (!same_shape && !is_number && (MIN(b->rows, b->cols) != 1 || b->rows * b->cols != a->cols))
        return eg_fail_null(err, EG_ESHAPE,
                            "cannot combine %zux%zu values with %zux%zu; give that shape, one row of it or one number",
                            a->rows, a->cols, b->rows, b->cols);
    eg_auto eg_matrix *result = eg_matrix_new(a->rows, a->cols, err);
    eg_auto eg_matrix *repeated = result && is_number ? eg_matrix_new(1, a->cols, err) : nullptr;
    if (!result || (is_number && !repeated)) return nullptr;
    for (size_t j = 0; repeated && j < a->cols; j++) repeated->data[j] = b->data[0];
    for (size_t i = 0; i < a->rows; i++)
        combine_row(a->cols, eg_row(a, i), operation, eg_row(repeated ? repeated : b, same_shape ? i : 0),
                    eg_row(result, i));
    if (eg_all_finite(result->data, a->rows * a->cols)) return eg_ref(result);
    return eg_fail_null(err, EG_EARG, "the result would not be finite: it %s",
                        operation == EG_DIVIDE ? "divides by zero or overflows" : "overflows single precision");
}

static eg_matrix block_at(const eg_matrix *matrix, size_t first) {
    return (eg_matrix){MIN(BLOCK_ROWS, matrix->rows - first), matrix->cols, eg_row(matrix, first)};
}

eg_matrix *eg_matrix_product(const eg_matrix *a, const eg_matrix *b, const eg_run *run, GError **err) {
    if (a->cols != b->rows)
        return eg_fail_null(err, EG_ESHAPE, "cannot multiply %zux%zu by %zux%zu: %zu columns need as many rows",
                            a->rows, a->cols, b->rows, b->cols, a->cols);
    eg_auto eg_matrix *result = eg_matrix_new(a->rows, b->cols, err);
    g_autofree double *right = result ? eg_matrix_to_doubles(b, err) : nullptr;
    g_autofree double *sums = right ? eg_alloc(MIN(BLOCK_ROWS, a->rows) * b->cols, sizeof *sums, err) : nullptr;
    if (!sums) return nullptr;
    for (size_t first = 0; first < a->rows; first += BLOCK_ROWS) {
        const eg_matrix block = block_at(a, first);
        g_autofree double *left = eg_matrix_to_doubles(&block, err);
        if (!left || !eg_poll(run, (double)first / (double)a->rows, err)) return nullptr;
        eg_product(block.rows, a->cols, b->cols, left, EG_AS_IS, right, EG_AS_IS, sums);
        for (size_t i = 0; i < block.rows * b->cols; i++)
            if (!eg_to_float(sums[i], eg_row(result, first) + i, err)) return nullptr;
    }
    return eg_ref(result);
}

static double *square_doubles(const eg_matrix *matrix, GError **err) {
    if (matrix->rows == matrix->cols) return eg_matrix_to_doubles(matrix, err);
    return eg_fail_null(err, EG_ESHAPE, "the matrix must be square, but is %zux%zu", matrix->rows, matrix->cols);
}

eg_matrix *eg_matrix_inverse(const eg_matrix *matrix, GError **err) {
    g_autofree double *values = square_doubles(matrix, err);
    if (!values || !eg_invert(matrix->rows, values, nullptr, err)) return nullptr;
    return eg_matrix_from_doubles(values, matrix->rows, matrix->cols, err);
}

bool eg_matrix_log_determinant(const eg_matrix *matrix, double *log_det, int *sign, GError **err) {
    g_autofree double *values = square_doubles(matrix, err);
    return values && eg_log_determinant(matrix->rows, values, log_det, sign, err);
}

/* Allows for the rounding in a product such as A C A'. */
static double *symmetric_doubles(const eg_matrix *matrix, GError **err) {
    g_autofree double *values = square_doubles(matrix, err);
    const size_t n = values ? matrix->rows : 0;
    double largest = 0;
    for (size_t i = 0; i < n * n; i++) largest = MAX(largest, fabs(values[i]));
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < i; j++)
            if (fabs(values[i * n + j] - values[j * n + i]) > 1e-4 * largest)
                return eg_fail_null(err, EG_EARG,
                                    "the matrix must be symmetric, but has %g at %zu,%zu and %g at %zu,%zu",
                                    values[i * n + j], i, j, values[j * n + i], j, i);
    return g_steal_pointer(&values);
}

bool eg_matrix_eigen(const eg_matrix *a, const eg_matrix *b, eg_matrix **values, eg_matrix **vectors, GError **err) {
    const size_t n = a->rows;
    if (b && b->rows != n) return eg_fail(err, EG_ESHAPE, "the matrices have %zu and %zu rows", n, b->rows);
    g_autofree double *left = symmetric_doubles(a, err);
    g_autofree double *right = left && b ? symmetric_doubles(b, err) : nullptr;
    if (!left || (b && !right)) return false;
    g_autofree double *found = eg_alloc(n + n * n, sizeof *found, err);
    if (!found || !eg_eigen(n, left, right, found, found + n, err)) return false;
    eg_auto eg_matrix *row = eg_matrix_from_doubles(found, 1, n, err);
    if (!row || !(*vectors = eg_matrix_from_doubles(found + n, n, n, err))) return false;
    *values = eg_ref(row);
    return true;
}

/* Adds up the squares, or else the outer products, of the rows less their mean. */
static bool sum_deviations(const eg_matrix *matrix, const double *mean, bool outer, double *sums, const eg_run *run,
                           GError **err) {
    const size_t cols = matrix->cols;
    g_autofree double *products = eg_alloc(outer ? cols * cols : 0, sizeof *products, err);
    if (!products) return false;
    for (size_t first = 0; first < matrix->rows; first += BLOCK_ROWS) {
        const eg_matrix block = block_at(matrix, first);
        g_autofree double *x = eg_matrix_to_doubles(&block, err);
        if (!x || !eg_poll(run, (double)first / (double)matrix->rows, err)) return false;
        for (double *row = x; row < x + block.rows * cols; row += cols)
            for (size_t j = 0; j < cols; j++) {
                row[j] -= mean[j];
                if (!outer) sums[j] += row[j] * row[j];
            }
        if (!outer) continue;
        eg_product(cols, block.rows, cols, x, EG_TRANSPOSED, x, EG_AS_IS, products);
        for (size_t i = 0; i < cols * cols; i++) sums[i] += products[i];
    }
    return true;
}

eg_matrix *eg_matrix_moment(const eg_matrix *matrix, eg_moment moment, const eg_run *run, GError **err) {
    if (matrix->rows == 0) return eg_fail_null(err, EG_EDATA, "there are no values to average");
    const size_t cols = matrix->cols, rows = moment == EG_COVARIANCE ? cols : 1;
    g_autofree double *mean = eg_alloc(rows + 1, cols * sizeof *mean, err);
    if (!mean) return nullptr;
    for (size_t i = 0; i < matrix->rows; i++)
        for (size_t j = 0; j < cols; j++) mean[j] += eg_row(matrix, i)[j];
    for (size_t j = 0; j < cols; j++) mean[j] /= (double)matrix->rows;
    if (moment == EG_MEAN) return eg_matrix_from_doubles(mean, 1, cols, err);
    double *sums = mean + cols;
    if (!sum_deviations(matrix, mean, moment == EG_COVARIANCE, sums, run, err)) return nullptr;
    for (size_t i = 0; i < rows * cols; i++) sums[i] /= (double)matrix->rows;
    return eg_matrix_from_doubles(sums, rows, cols, err);
}
