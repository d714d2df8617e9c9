/* Steps on the coefficients of one frame at a time. */
#include "core/feat/internal.h"

#include <math.h>

static size_t values_in(const eg_step *step, const eg_block *block) { return block->count * step->out.cols; }

static void scale_and_add(size_t count, const float *in, double m, double a, float *out) {
    const float factor = (float)m, term = (float)a;
#pragma omp simd
    for (size_t i = 0; i < count; i++) out[i] = factor * in[i] + term;
}

static void run_lin(const eg_step *step, const eg_block *block) {
    scale_and_add(values_in(step, block), block->in[0], step->params.m, step->params.a, block->out);
}

static void run_log(const eg_step *step, const eg_block *block) {
    const size_t count = values_in(step, block);
    scale_and_add(count, block->in[0], 1, step->params.a, block->out);
    block->kernels->log(count, block->out, (float)step->params.floor);
    if (step->params.m != 1) scale_and_add(count, block->out, step->params.m, 0, block->out);
}

static void run_exp(const eg_step *step, const eg_block *block) {
    const float m = (float)step->params.m, a = (float)step->params.a;
    for (size_t i = 0; i < values_in(step, block); i++) block->out[i] = m * expf(a * block->in[0][i]);
}

static void run_pow(const eg_step *step, const eg_block *block) {
    const float m = (float)step->params.m, a = (float)step->params.a;
    for (size_t i = 0; i < values_in(step, block); i++) block->out[i] = m * powf(block->in[0][i], a);
}

static bool prepare_dct(eg_step *step, GError **err) {
    const size_t rows = (size_t)step->params.count, cols = step->in->cols;
    if (rows > cols)
        return eg_fail(err, EG_ESHAPE, "-coeffN is %zu, but the source has only %zu coefficients", rows, cols);
    const double lifter = step->params.lifter;
    eg_matrix *basis = eg_weights_new(rows, cols, err);
    for (size_t k = 0; basis && k < rows; k++) {
        const double lift = lifter > 0 ? 1 + lifter / 2 * sin(G_PI * (double)k / lifter) : 1;
        const double scale = lift * sqrt((k == 0 ? 1 : 2) / (double)cols);
        for (size_t n = 0; n < cols; n++)
            eg_row(basis, k)[n] = (float)(scale * cos(G_PI * (double)k * ((double)n + 0.5) / (double)cols));
    }
    return eg_prepare_linear(step, basis, err);
}

static bool prepare_matmul(eg_step *step, GError **err) {
    const eg_matrix *matrix = step->matrix;
    const size_t rows = step->params.count > 0 ? (size_t)step->params.count : matrix->rows;
    if (matrix->cols != step->in->cols)
        return eg_fail(err, EG_ESHAPE,
                       "the matrix is %zux%zu, but needs a column for each of the source's %zu coefficients",
                       matrix->rows, matrix->cols, step->in->cols);
    if (rows > matrix->rows)
        return eg_fail(err, EG_ESHAPE, "-cut is %zu, but the matrix has only %zu rows", rows, matrix->rows);
    return eg_prepare_linear(step, eg_matrix_from(matrix->data, rows, matrix->cols, err), err);
}

static bool prepare_layer(eg_step *step, GError **err) {
    const eg_matrix *matrix = step->matrix;
    const size_t inputs = step->in->cols;
    if (matrix->cols != inputs + 1)
        return eg_fail(err, EG_ESHAPE,
                       "the matrix is %zux%zu, but needs a column for each of the source's %zu coefficients, and one "
                       "for the bias",
                       matrix->rows, matrix->cols, inputs);
    eg_matrix *weights = eg_matrix_new(matrix->rows, inputs, err);
    for (size_t i = 0; weights && i < matrix->rows; i++)
        memcpy(eg_row(weights, i), eg_row(matrix, i), inputs * sizeof(float));
    step->scratch = matrix->rows;
    return eg_prepare_linear(step, weights, err);
}

static void run_layer(const eg_step *step, const eg_block *block) {
    const size_t units = step->out.cols;
    float *bias = block->scratch;
    for (size_t i = 0; i < units; i++) bias[i] = eg_row(step->matrix, i)[step->in->cols];
    eg_run_linear(step, block);
    for (float *out = block->out; out < block->out + values_in(step, block); out += units) {
#pragma omp simd
        for (size_t i = 0; i < units; i++) out[i] = MAX(out[i] + bias[i], 0);
    }
}

static void copy_columns(size_t rows, size_t cols, const float *from, size_t from_stride, float *to, size_t to_stride) {
    for (size_t t = 0; t < rows; t++) memcpy(to + t * to_stride, from + t * from_stride, cols * sizeof *to);
}

static bool prepare_split(eg_step *step, GError **err) {
    const int first = step->params.first, last = step->params.last;
    if (first > last || (size_t)last >= step->in->cols)
        return eg_fail(err, EG_ESHAPE, "cannot take coefficients %d to %d: the source has 0 to %zu", first, last,
                       step->in->cols - 1);
    step->out.cols = (size_t)(last - first) + 1;
    if (step->out.kind == EG_SPECTRUM) step->out.kind = EG_FRAMES;
    return true;
}

static void split(const eg_step *step, const eg_block *block) {
    const size_t cols = step->out.cols;
    copy_columns(block->count, cols, block->in[0] + step->params.first, step->in->cols, block->out, cols);
}

static bool prepare_merge(eg_step *step, GError **err) {
    for (size_t i = 1; i < step->source_count; i++) {
        const eg_form *next = &step->in[i];
        if (fabs(next->shift - step->out.shift) > 1e-9 * next->shift)
            return eg_fail(err, EG_ESHAPE, "the sources must have one shift, and have %gms and %gms",
                           1000 * step->out.shift, 1000 * next->shift);
        step->out.cols += next->cols;
        step->out.window = MAX(step->out.window, next->window);
        if (step->out.kind != EG_SAMPLES || next->kind != EG_SAMPLES) step->out.kind = EG_FRAMES;
    }
    return true;
}

/* A shorter window fits a few more times into the same audio. Those frames are dropped. */
static bool merged_length(const eg_step *step, const size_t *source_rows, size_t *rows, GError **err) {
    *rows = SIZE_MAX;
    for (size_t i = 0; i < step->source_count; i++) *rows = MIN(*rows, source_rows[i]);
    for (size_t i = 0; i < step->source_count; i++)
        if ((double)(source_rows[i] - *rows) > ceil((step->out.window - step->in[i].window) / step->out.shift))
            return eg_fail(err, EG_ESHAPE, "the sources must be equally long, and have %zu and %zu frames", *rows,
                           source_rows[i]);
    return true;
}

static void merge(const eg_step *step, const eg_block *block) {
    float *out = block->out;
    for (size_t i = 0; i < step->source_count; out += step->in[i++].cols)
        copy_columns(block->count, step->in[i].cols, block->in[i], step->in[i].cols, out, step->out.cols);
}

#define M_AND_A(role)                                                                                                  \
    ROWS({"m", EG_REAL, PARAM(m), -1e30, 1e30, "the factor"}, {"a", EG_REAL, PARAM(a), -1e30, 1e30, role})

const eg_step_type eg_number_steps[] = {
    {"lin", "Each value x becomes m x + a.", "fs lin QUIET ADC 0.5 0", 1, M_AND_A("the term added"), .run = run_lin},
    {"log",
     "Each value x becomes m log(x + a), with the natural logarithm.",
     "fs log LOGMEL MEL 1 1",
     1,
     M_AND_A("the term added first"),
     ROWS({"-floor", EG_REAL, PARAM(floor), 1e-37, 1e30, "x + a is raised to at least this"}),
     {.floor = 1e-10},
     .run = run_log},
    {"exp", "Each value x becomes m exp(a x).", "fs exp MEL LOGMEL 1 1", 1, M_AND_A("the factor in the exponent"),
     .may_overflow = true, .run = run_exp},
    {"pow", "Each value x becomes m x^a.", "fs pow MAGNITUDE FFT 1 0.5", 1, M_AND_A("the exponent"),
     .may_overflow = true, .run = run_pow},
    {"dct",
     "The orthonormal cosine transform (DCT-II) of each frame: cepstra, if it holds log energies.",
     "fs dct CEP LOGMEL -coeffN 13",
     1,
     .opts = ROWS({"-coeffN", EG_INT, PARAM(count), 1, 4096, "how many to keep, from the 0th"},
                  {"-lifter", EG_REAL, PARAM(lifter), 0, 1000, "L: coefficient k is scaled by 1 + L/2 sin(pi k/L)"}),
     {.count = 13},
     .prepare = prepare_dct,
     eg_run_linear},
    {"matmul", "Each frame x becomes M x.", "fs matmul F STACKED LDA -cut 32", 1,
     ROWS({"matrix", EG_TEXT, PARAM(text),
           .doc = "the name of one of this set's matrices; outside a description, also any FMatrix"}),
     ROWS({"-cut", EG_INT, PARAM(count), 0, EG_WIDEST, "use only this many rows; 0 is all"}), .takes_matrix = true,
     .prepare = prepare_matmul, eg_run_linear},
    {"layer", "Each frame x becomes max(0, M x + b): a layer of rectified units.", "fs layer HIDDEN STACKED LAYER1", 1,
     ROWS({"matrix", EG_TEXT, PARAM(text), .doc = "as for matmul, with b as its last column"}), .may_overflow = true,
     .takes_matrix = true, .prepare = prepare_layer, run_layer},
    {"merge", "Put the coefficients of several features side by side.", "fs merge F CMS D DD", EG_ANY_SOURCES,
     .prepare = prepare_merge, merge, .length = merged_length},
    {"split", "Take a range of coefficients.", "fs split NOENERGY CEP 1 12", 1,
     ROWS({"first", EG_INT, PARAM(first), 0, EG_WIDEST, "the first to keep, from 0"},
          {"last", EG_INT, PARAM(last), 0, EG_WIDEST, "the last to keep"}),
     .prepare = prepare_split, split},
    {}};
