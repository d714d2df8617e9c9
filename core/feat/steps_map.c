/* Acoustic mapping:  y = sum over k of p(k|x) (a_k x + b_k),  where p(k|x) is proportional to
 * (w_k N(x; mean_k, variance_k))^sharpness. A row of the matrix is  [w, mean, variance, a, b].
 * Frames lie in the vector lanes, so both the densities and the sums over k are one product for a block. */
#include "core/feat/internal.h"

#include <math.h>

enum { FRAMES = 64 };

typedef struct {
    eg_matrix *gaussians; /* a row for each prototype, against [x, x^2, 1] */
    eg_matrix *moves;     /* a column for each: a, then b */
    eg_matrix *ones;
} map_tables;

static void clear_tables(void *object) {
    map_tables *tables = object;
    eg_unref(tables->gaussians);
    eg_unref(tables->moves);
    eg_unref(tables->ones);
}

static bool pack(const float *prototype, size_t dim, double sharpness, float *row) {
    const float *means = prototype + 1, *variances = means + dim;
    double constant = logf(prototype[0]);
    for (size_t i = 0; i < dim; i++) {
        row[i] = (float)(sharpness * means[i] / variances[i]);
        row[dim + i] = (float)(-sharpness / 2 / variances[i]);
        constant -= (logf(variances[i]) + (double)means[i] * means[i] / variances[i]) / 2;
    }
    row[2 * dim] = (float)(sharpness * constant);
    return eg_all_finite(row, 2 * dim + 1);
}

static bool prepare_map(eg_step *step, GError **err) {
    const eg_matrix *matrix = step->matrix;
    const size_t dim = step->in->cols, count = matrix->rows;
    if (matrix->cols != 4 * dim + 1 || count == 0)
        return eg_fail(err, EG_ESHAPE, "the matrix is %zux%zu, but a map of %zu coefficients has rows of %zu", count,
                       matrix->cols, dim, 4 * dim + 1);
    map_tables *tables = step->tables = eg_object_new(sizeof *tables, clear_tables);
    if (!(tables->gaussians = eg_weights_new(count, 2 * dim + 1, err)) ||
        !(tables->moves = eg_weights_new(2 * dim, count, err)) || !(tables->ones = eg_weights_new(1, count, err)))
        return false;
    for (size_t k = 0; k < count; k++) {
        tables->ones->data[k] = 1;
        if (!pack(eg_row(matrix, k), dim, step->params.m, eg_row(tables->gaussians, k)))
            return eg_fail(err, EG_EARG, "row %zu of the matrix needs a positive weight and positive variances", k);
    }
    eg_kernels_best()->transpose(count, 2 * dim, matrix->data + 2 * dim + 1, matrix->cols, tables->moves->data, count);
    step->scratch = FRAMES * (4 * dim + 1 + count);
    return true;
}

static void map_frames(const eg_step *step, const eg_block *block, size_t first, size_t frames) {
    const map_tables *tables = step->tables;
    const eg_kernels *kernels = block->kernels;
    const size_t dim = step->out.cols, count = tables->gaussians->rows, lanes = eg_padded(frames), size = dim * lanes;
    float *terms = block->scratch, *ones = terms + 2 * size, *moves = ones + lanes, *shares = moves + 2 * size;
    float peak[FRAMES];
    if (frames < lanes) memset(terms, 0, size * sizeof *terms);
    kernels->transpose(frames, dim, block->in[0] + first * dim, dim, terms, lanes);
    kernels->square(size, terms, terms + size);
    for (size_t lane = 0; lane < lanes; lane++) ones[lane] = 1;
    kernels->product(count, 2 * dim + 1, lanes, tables->gaussians->data, 2 * dim + 1, terms, lanes, shares, lanes);
    kernels->exp_from_peak(count, lanes, shares, peak);
    kernels->mixture_shares(count, lanes, tables->ones->data, shares, ones);
    kernels->product(2 * dim, count, lanes, tables->moves->data, count, shares, lanes, moves, lanes);
#pragma omp simd
    for (size_t i = 0; i < size; i++) terms[i] = moves[i] * terms[i] + moves[size + i];
    kernels->transpose(dim, frames, terms, lanes, block->out + first * dim, dim);
}

static void map(const eg_step *step, const eg_block *block) {
    for (size_t first = 0; first < block->count; first += FRAMES)
        map_frames(step, block, first, MIN(FRAMES, block->count - first));
}

const eg_step_type eg_map_steps[] = {
    {"map",
     "Move each frame toward another channel, by the posterior-weighted sum of prototypes' transformations.",
     "fs map MAPPED CENTRED MAP",
     1,
     ROWS({"matrix", EG_TEXT, PARAM(text), .doc = "as for matmul; an AcousticMap's forward or reverse"}),
     ROWS({"-sharpness", EG_REAL, PARAM(m), 1e-6, 100, "the power to which the prototypes' densities are raised"}),
     {.m = 0.5},
     .may_overflow = true,
     .takes_matrix = true,
     .prepare = prepare_map,
     map},
    {}};
