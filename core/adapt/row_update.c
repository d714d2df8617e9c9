#include "core/adapt/row_update.h"

#include "core/linalg/linalg.h"

#include <math.h>

/* A sweep that gains less than this for a frame is the last. */
static constexpr double SMALLEST_GAIN = 1e-5;

/* The gradient of Q in row i, without the determinant's part. */
static void find_gradient(const eg_row_problem *problem, const double *w, size_t i, double *gradient) {
    const size_t cols = eg_row_cols(problem), area = cols * cols;
    for (size_t k = 0; k < cols; k++) gradient[k] = problem->linear ? problem->linear[i * cols + k] : 0;
    for (size_t j = 0; j < problem->dim; j++) {
        if (j != i && !problem->cross) continue;
        const double *square =
            j == i ? problem->squares + i * area : problem->cross + eg_row_pair(MAX(i, j), MIN(i, j)) * area;
        for (size_t k = 0; k < cols; k++) gradient[k] -= eg_dot(cols, square + k * cols, w + j * cols);
    }
}

/* For g_free. */
static double *transpose_of_a(const eg_row_problem *problem, const double *w) {
    const size_t dim = problem->dim, area = dim * dim;
    double *transposed = g_new(double, area);
    for (size_t i = 0; i < area; i++) transposed[i] = w[i % dim * eg_row_cols(problem) + i / dim];
    return transposed;
}

bool eg_row_objective(const eg_row_problem *problem, const double *w, double *objective, GError **err) {
    const size_t cols = eg_row_cols(problem);
    g_autofree double *a = transpose_of_a(problem, w), *gradient = g_new(double, cols);
    if (!eg_log_determinant(problem->dim, a, objective, &(int){}, err)) return false;
    *objective *= problem->frames;
    for (size_t i = 0; i < problem->dim; i++) {
        find_gradient(problem, w, i, gradient);
        *objective += eg_dot(cols, w + i * cols, gradient) / 2;
        if (problem->linear) *objective += eg_dot(cols, w + i * cols, problem->linear + i * cols) / 2;
    }
    return true;
}

/* Inverts the part of a matrix whose rows and columns are not fixed. The rest of `inverse` stays zero. */
static bool invert_free_part(size_t cols, const double *square, const bool *fixed, double *inverse, GError **err) {
    g_autofree size_t *places = g_new(size_t, cols);
    size_t count = 0;
    for (size_t k = 0; k < cols; k++)
        if (!fixed[k]) places[count++] = k;
    if (count == 0) return true;
    g_autofree double *part = g_new(double, count *count);
    for (size_t j = 0; j < count; j++)
        for (size_t k = 0; k < count; k++) part[j * count + k] = square[places[j] * cols + places[k]];
    if (!eg_invert(count, part, nullptr, err)) return false;
    for (size_t j = 0; j < count; j++)
        for (size_t k = 0; k < count; k++) inverse[places[j] * cols + places[k]] = part[j * count + k];
    return true;
}

/* Keeps `cofactors` the transpose of the inverse of A, after row i has multiplied the determinant by `ratio`. */
static void follow_row(size_t dim, size_t i, const double *row, double ratio, double *cofactors) {
    double *own = cofactors + i * dim;
    for (size_t j = 0; j < dim; j++) own[j] /= ratio;
    for (double *other = cofactors; other < cofactors + dim * dim; other += dim) {
        if (other == own) continue;
        const double overlap = eg_dot(dim, row, other);
#pragma omp simd
        for (size_t j = 0; j < dim; j++) other[j] -= overlap * own[j];
    }
}

/* Returns the gain. `scratch` has room for three rows. */
static double update_row(const eg_row_problem *problem, size_t i, const double *inverse, double *w, double *cofactors,
                         double *scratch) {
    const size_t dim = problem->dim, cols = eg_row_cols(problem);
    const double *own = cofactors + i * dim;
    double *gradient = scratch, *along = gradient + cols, *step = along + cols;
    find_gradient(problem, w, i, gradient);
    for (size_t k = 0; k < cols; k++) {
        along[k] = eg_dot(dim, inverse + k * cols, own);
        step[k] = eg_dot(cols, inverse + k * cols, gradient);
    }
    const double plain = 1 + eg_dot(dim, step, own),
                 ratio = (plain + sqrt(plain * plain + 4 * problem->frames * eg_dot(dim, along, own))) / 2,
                 alpha = problem->frames / ratio;
    for (size_t k = 0; k < cols; k++) {
        step[k] += alpha * along[k];
        w[i * cols + k] += step[k];
    }
    follow_row(dim, i, w + i * cols, ratio, cofactors);
    return problem->frames * log(ratio) + (eg_dot(cols, step, gradient) - alpha * (ratio - 1)) / 2;
}

bool eg_row_update(const eg_row_problem *problem, const bool *fixed, int sweeps, double *w, const eg_run *run,
                   GError **err) {
    const size_t dim = problem->dim, cols = eg_row_cols(problem), area = cols * cols;
    g_autofree double *inverses = eg_alloc(dim, area * sizeof *inverses, err);
    if (!inverses) return false;
    for (size_t i = 0; i < dim; i++)
        if (!invert_free_part(cols, problem->squares + i * area, fixed + i * cols, inverses + i * area, err) ||
            !eg_poll(run, EG_UNKNOWN_FRACTION, err))
            return false;
    g_autofree double *cofactors = transpose_of_a(problem, w), *scratch = g_new(double, 3 * cols);
    if (!eg_invert(dim, cofactors, nullptr, err)) return false;
    for (int sweep = 0; sweep < sweeps; sweep++) {
        double gain = 0;
        for (size_t i = 0; i < dim; i++) gain += update_row(problem, i, inverses + i * area, w, cofactors, scratch);
        if (!eg_poll(run, EG_UNKNOWN_FRACTION, err)) return false;
        if (!(gain >= SMALLEST_GAIN * problem->frames)) break;
    }
    return true;
}
