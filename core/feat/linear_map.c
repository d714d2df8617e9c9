#include "core/feat/internal.h"

enum { TILE_FRAMES = 48, TILE_COLS = 4 * EG_LANES, MOST_WEIGHTS = 20000000 };

/* Outputs `first` onward, which depend on the inputs from `from` to before `to`. */
typedef struct {
    size_t first, count, from, to;
} band;

struct eg_linear_map {
    size_t inputs, outputs;
    float *weights; /* transposed, with padded rows */
    GArray *bands;
};

static void clear_map(void *object) {
    eg_linear_map *map = object;
    g_free(map->weights);
    g_array_unref(map->bands);
}

static band find_band(const eg_matrix *matrix, size_t first) {
    band found = {first, MIN(EG_LANES, matrix->rows - first), matrix->cols, 0};
    for (size_t i = first; i < first + found.count; i++)
        for (size_t j = 0; j < matrix->cols; j++)
            if (eg_row(matrix, i)[j] != 0) found.from = MIN(found.from, j), found.to = MAX(found.to, j + 1);
    found.from = MIN(found.from, found.to);
    return found;
}

eg_linear_map *eg_linear_map_new(const eg_matrix *matrix, GError **err) {
    float *weights = eg_alloc(matrix->cols, eg_padded(matrix->rows) * sizeof *weights, err);
    if (!weights) return nullptr;
    eg_kernels_best()->transpose(matrix->rows, matrix->cols, matrix->data, matrix->cols, weights,
                                 eg_padded(matrix->rows));
    eg_linear_map *map = eg_object_new(sizeof *map, clear_map);
    *map = (eg_linear_map){matrix->cols, matrix->rows, weights, g_array_new(false, false, sizeof(band))};
    for (size_t first = 0; first < matrix->rows; first += EG_LANES) {
        const band next = find_band(matrix, first);
        band *last = first > 0 ? &g_array_index(map->bands, band, map->bands->len - 1) : nullptr;
        if (last && last->count < TILE_COLS && last->from == next.from && last->to == next.to)
            last->count += next.count;
        else
            g_array_append_val(map->bands, next);
    }
    return map;
}

void eg_linear_map_apply(const eg_linear_map *map, const eg_kernels *kernels, const float *in, size_t count,
                         float *out) {
    alignas(64) float tile[TILE_FRAMES][TILE_COLS];
    const size_t stride = eg_padded(map->outputs);
    for (size_t t = 0; t < count; t += TILE_FRAMES) {
        const size_t frames = MIN(TILE_FRAMES, count - t);
        for (size_t b = 0; b < map->bands->len; b++) {
            const band at = g_array_index(map->bands, band, b);
            kernels->product(frames, at.to - at.from, eg_padded(at.count), in + t * map->inputs + at.from, map->inputs,
                             map->weights + at.from * stride + at.first, stride, tile[0], TILE_COLS);
            for (size_t i = 0; i < frames; i++)
                memcpy(out + (t + i) * map->outputs + at.first, tile[i], at.count * sizeof *out);
        }
    }
}

eg_matrix *eg_weights_new(size_t rows, size_t cols, GError **err) {
    if (rows * cols <= MOST_WEIGHTS) return eg_matrix_new(rows, cols, err);
    return eg_fail_null(err, EG_ESHAPE, "%zu results from %zu coefficients need too large a matrix", rows, cols);
}

bool eg_prepare_linear(eg_step *step, eg_matrix *matrix, GError **err) {
    if (!matrix) return false;
    step->out.kind = EG_FRAMES;
    step->out.cols = matrix->rows;
    step->tables = eg_linear_map_new(matrix, err);
    eg_unref(matrix);
    return step->tables != nullptr;
}

void eg_run_linear(const eg_step *step, const eg_block *block) {
    eg_linear_map_apply(step->tables, block->kernels, block->in[0], block->count, block->out);
}
