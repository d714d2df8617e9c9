#include "core/feat/offsets.h"

#include "core/feat/internal.h"

enum { TILE = 96 }; /* frames whose activities stay in the cache together */

static size_t inputs_of(size_t dim, size_t units, size_t layer) { return layer ? units : EG_TAPS * dim; }

/* Where a layer starts among the rows of the weights, and where its input does among a frame's activities. */
static size_t first_input(size_t dim, size_t units, size_t layer) {
    return layer ? EG_TAPS * dim + (layer - 1) * units : 0;
}
static size_t first_row(size_t dim, size_t units, size_t layer) { return first_input(dim, units, layer) + layer; }

eg_matrix *eg_offsets_start(size_t dim, size_t units, size_t layers, eg_random *random, GError **err) {
    eg_matrix *weights = eg_weights_new(first_row(dim, units, layers) + dim, units, err);
    for (size_t layer = 0; weights && layer < layers; layer++) {
        const size_t inputs = inputs_of(dim, units, layer);
        float *row = eg_row(weights, first_row(dim, units, layer));
        for (size_t i = 0; i < inputs * units; i++) row[i] = (float)(eg_random_normal(random) / sqrt((double)inputs));
    }
    return weights;
}

static void clear_offsets(void *object) {
    eg_unref(((eg_offsets *)object)->weights);
    eg_unref(((eg_offsets *)object)->transposed);
}

eg_offsets *eg_offsets_new(const eg_matrix *weights, size_t dim, GError **err) {
    const size_t units = weights->cols;
    size_t layers = 1;
    while (layers < EG_MOST_LAYERS && first_row(dim, units, layers) + dim < weights->rows) layers++;
    if (units == 0 || units % EG_LANES || first_row(dim, units, layers) + dim != weights->rows)
        return eg_fail_null(err, EG_ESHAPE, "a matrix of %zux%zu is not one that FeatureMMI makes for %zu coefficients",
                            weights->rows, units, dim);
    eg_auto eg_offsets *offsets = eg_object_new(sizeof *offsets, clear_offsets);
    /* The spare columns let V' be read to a padded width. */
    *offsets = (eg_offsets){eg_kernels_best(), eg_ref(weights), eg_matrix_new(units, weights->rows + EG_LANES, err),
                            dim, layers};
    if (!offsets->transposed) return nullptr;
    offsets->kernels->transpose(weights->rows, units, weights->data, units, offsets->transposed->data,
                                offsets->transposed->cols);
    return eg_ref(offsets);
}

size_t eg_offsets_width(const eg_offsets *offsets) {
    return first_input(offsets->dim, offsets->weights->cols, offsets->layers + 1) + eg_padded(offsets->dim);
}

static void apply_tile(const eg_offsets *offsets, const float *in, size_t count, float *activities, float *out) {
    const size_t dim = offsets->dim, units = offsets->weights->cols, width = eg_offsets_width(offsets);
    for (size_t t = 0; t < count; t++)
        for (size_t tap = 0; tap < EG_TAPS; tap++)
            memcpy(activities + t * width + tap * dim, in - EG_OFFSET_REACH * dim + (t + tap * EG_TAP_STEP) * dim,
                   dim * sizeof *in);
    float *h = activities;
    for (size_t layer = 0; layer < offsets->layers; layer++) {
        const size_t inputs = inputs_of(dim, units, layer);
        const float *weights = eg_row(offsets->weights, first_row(dim, units, layer)), *bias = weights + inputs * units;
        offsets->kernels->product(count, inputs, units, h, width, weights, units, h + inputs, width);
        h += inputs;
        for (float *row = h; row < h + count * width; row += width) {
#pragma omp simd
            for (size_t i = 0; i < units; i++) row[i] = MAX(row[i] + bias[i], 0);
        }
    }
    offsets->kernels->product(count, units, eg_padded(dim), h, width,
                              offsets->transposed->data + first_row(dim, units, offsets->layers),
                              offsets->transposed->cols, h + units, width);
    for (size_t t = 0; t < count; t++) {
#pragma omp simd
        for (size_t d = 0; d < dim; d++) out[t * dim + d] = in[t * dim + d] + h[t * width + units + d];
    }
}

void eg_offsets_apply(const eg_offsets *offsets, const float *in, size_t count, float *activities, float *out) {
    for (size_t t = 0; t < count; t += TILE)
        apply_tile(offsets, in + t * offsets->dim, MIN(TILE, count - t), activities + t * eg_offsets_width(offsets),
                   out + t * offsets->dim);
}

enum { GRADIENT_TILE = 192 };

typedef struct {
    const eg_offsets *offsets;
    float *by_unit, *by_input; /* derivatives, with a row for each frame */
    float *turned, *products;
} backward;

/* sums += a' b, where both have `count` rows and b has a column for each unit. */
static void add_product(const backward *work, size_t count, size_t a_cols, const float *a, size_t a_stride,
                        const float *b, size_t b_stride, float *sums) {
    const eg_kernels *kernels = work->offsets->kernels;
    const size_t units = work->offsets->weights->cols;
    kernels->transpose(count, a_cols, a, a_stride, work->turned, count);
    kernels->product(a_cols, count, units, work->turned, count, b, b_stride, work->products, units);
#pragma omp simd
    for (size_t i = 0; i < a_cols * units; i++) sums[i] += work->products[i];
}

static void add_tile(backward work, const float *activities, const float *slopes, size_t count, eg_matrix *gradient) {
    const eg_offsets *offsets = work.offsets;
    const size_t dim = offsets->dim, units = gradient->cols, width = eg_offsets_width(offsets);
    const size_t output_row = first_row(dim, units, offsets->layers);
    const float *h = activities + first_input(dim, units, offsets->layers);
    add_product(&work, count, dim, slopes, dim, h, width, eg_row(gradient, output_row));
    offsets->kernels->product(count, dim, units, slopes, dim, eg_row(offsets->weights, output_row), units,
                              work.by_input, units);
    for (size_t layer = offsets->layers; layer-- > 0;) {
        const size_t inputs = inputs_of(dim, units, layer), row = first_row(dim, units, layer);
        float *bias = eg_row(gradient, row + inputs);
        for (size_t t = 0; t < count; t++) {
#pragma omp simd
            for (size_t i = 0; i < units; i++) {
                const float slope = work.by_input[t * units + i];
                bias[i] += work.by_unit[t * units + i] = h[t * width + i] > 0 ? slope : 0;
            }
        }
        h -= inputs;
        add_product(&work, count, inputs, h, width, work.by_unit, units, eg_row(gradient, row));
        if (layer > 0)
            offsets->kernels->product(count, units, units, work.by_unit, units, offsets->transposed->data + row,
                                      offsets->transposed->cols, work.by_input, units);
    }
}

bool eg_offsets_gradient(const eg_offsets *offsets, const float *activities, const eg_matrix *slopes,
                         eg_matrix *gradient, GError **err) {
    const size_t units = gradient->cols, widest = MAX(units, EG_TAPS * offsets->dim), tile = GRADIENT_TILE;
    g_autofree float *memory = eg_alloc(2 * tile * units + widest * (tile + units), sizeof *memory, err);
    if (!memory) return false;
    float *turned = memory + 2 * tile * units;
    const backward work = {offsets, memory, memory + tile * units, turned, turned + widest * tile};
    for (size_t t = 0; t < slopes->rows; t += tile)
        add_tile(work, activities + t * eg_offsets_width(offsets), eg_row(slopes, t), MIN(tile, slopes->rows - t),
                 gradient);
    return true;
}

static bool prepare_offsets(eg_step *step, GError **err) {
    if (!(step->tables = eg_offsets_new(step->matrix, step->in->cols, err))) return false;
    step->behind = step->ahead = EG_OFFSET_REACH;
    step->scratch = TILE * eg_offsets_width(step->tables);
    return true;
}

static void run_offsets(const eg_step *step, const eg_block *block) {
    const size_t dim = step->out.cols;
    for (size_t t = 0; t < block->count; t += TILE)
        apply_tile(step->tables, block->in[0] + t * dim, MIN(TILE, block->count - t), block->scratch,
                   block->out + t * dim);
}

const eg_step_type eg_offset_steps[] = {
    {"offsets", "Add to each frame the offset that feature-space MMI has learnt for it and its neighbours.",
     "fs offsets MOVED FEAT OFFSETS", 1, ROWS({"matrix", EG_TEXT, PARAM(text), .doc = "as for matmul; a FeatureMMI's"}),
     .may_overflow = true, .takes_matrix = true, .prepare = prepare_offsets, run_offsets},
    {}};
