#include "core/search/dtw.h"

#include "core/linalg/matrices.h"
#include "core/search/trellis.h"

#include <math.h>

enum { EUCLIDEAN, SQUARED, MANHATTAN, COSINE };
enum { MOVE_COUNT = 3, MOST_CELLS = 1 << 28 };

const eg_opt eg_dtw_spec[] = {
    {"-distance", EG_CHOICE, offsetof(eg_dtw_opts, distance), 0, 0, "between two frames",
     "euclidean|squared|manhattan|cosine"},
    {"-steps", EG_CHOICE, offsetof(eg_dtw_opts, steps), 0, 0,
     "symmetric pays twice for a diagonal step; asymmetric moves one frame in a, and 0, 1 or 2 in b",
     "simple|symmetric|asymmetric"},
    {"-band", EG_SIZE, offsetof(eg_dtw_opts, band), 0, 1e9,
     "how many frames of b a path may stray from the straight line; 0 for any"},
    {}};

typedef struct {
    size_t a, b;
    float weight;
} move;

/* By -steps. The first of each wins ties, and weighs the first cell. */
static const move all_moves[][MOVE_COUNT] = {
    {{1, 1, 1}, {1, 0, 1}, {0, 1, 1}}, {{1, 1, 2}, {1, 0, 1}, {0, 1, 1}}, {{1, 1, 1}, {1, 0, 1}, {1, 2, 1}}};

static void clear_dtw(void *object) {
    eg_dtw *self = object;
    eg_unref(self->distances);
    eg_unref(self->costs);
    g_array_unref(self->path);
}

/* The distances of one frame from frames first to end - 1 of b, which is transposed so that they fill the lanes. */
static void measure(const float *frame, const eg_matrix *b, int kind, size_t first, size_t end, float *restrict sums) {
    for (size_t j = first; j < end; j++) sums[j] = 0;
    for (size_t k = 0; k < b->rows; k++) {
        const float x = frame[k], *y = eg_row(b, k);
        if (kind == MANHATTAN) { /* NOLINT(bugprone-branch-clone): it does not look inside OpenMP's loops */
#pragma omp simd
            for (size_t j = first; j < end; j++) sums[j] += fabsf(x - y[j]);
        } else {
#pragma omp simd
            for (size_t j = first; j < end; j++) sums[j] += (x - y[j]) * (x - y[j]);
        }
    }
    for (size_t j = first; j < end && kind == EUCLIDEAN; j++) sums[j] = sqrtf(sums[j]);
}

/* For the cosine distance, a copy whose frames have the length sqrt(1/2): their squared distance is then 1 - cos. */
static eg_matrix *prepared(const eg_matrix *frames, int kind, GError **err) {
    eg_matrix *copy = eg_matrix_from(frames->data, frames->rows, frames->cols, err);
    for (size_t t = 0; copy && kind == COSINE && t < copy->rows; t++) {
        float *x = eg_row(copy, t);
        double squares = 0;
        for (size_t k = 0; k < copy->cols; k++) squares += (double)x[k] * x[k];
        for (size_t k = 0; k < copy->cols && squares > 0; k++) x[k] = (float)(x[k] / sqrt(2 * squares));
    }
    return copy;
}

/* The cheapest move into a cell, and the cost after it. */
static inline const move *best_move(const eg_dtw *self, const move *moves, size_t i, size_t j, float *cost) {
    const float distance = eg_row(self->distances, i)[j];
    const move *best = moves;
    *cost = i + j == 0 ? fminf(moves->weight * distance, EG_PRUNED) : EG_PRUNED;
    for (const move *m = moves; m < moves + MOVE_COUNT; m++) {
        if (m->a > i || m->b > j) continue;
        const float sum = eg_row(self->costs, i - m->a)[j - m->b] + m->weight * distance;
        best = sum < *cost ? m : best;
        *cost = sum < *cost ? sum : *cost;
    }
    return best;
}

static bool fill(eg_dtw *self, const eg_matrix *a, const eg_matrix *b, const eg_dtw_opts *opts, const eg_run *run,
                 GError **err) {
    const size_t width = b->cols, band = opts->band && a->rows > 1 ? opts->band : width;
    for (size_t i = 0; i < a->rows; i++) {
        if (i % 64 == 0 && !eg_poll(run, (double)i / (double)a->rows, err)) return false;
        const size_t line = a->rows > 1 ? (2 * i * (width - 1) + a->rows - 1) / (2 * (a->rows - 1)) : 0;
        const size_t first = line - MIN(line, band), end = MIN(width, line + band + 1);
        float *distances = eg_row(self->distances, i), *costs = eg_row(self->costs, i);
        for (size_t j = 0; j < width; j++) distances[j] = costs[j] = EG_PRUNED;
        measure(eg_row(a, i), b, opts->distance, first, end, distances);
        for (size_t j = first; j < end; j++) {
            if (!(distances[j] < EG_PRUNED / MOST_CELLS))
                return eg_fail(err, EG_EDATA, "frame %zu of a is too far from frame %zu of b; scale them down", i, j);
            float cost = 0;
            best_move(self, all_moves[opts->steps], i, j, &cost);
            costs[j] = cost;
        }
    }
    return true;
}

static void trace_back(eg_dtw *self, const move *moves) {
    double weights = 0;
    for (eg_dtw_cell at = {self->costs->rows - 1, self->costs->cols - 1};;) {
        g_array_append_val(self->path, at);
        const move *last = best_move(self, moves, at.a, at.b, &(float){});
        weights += last->weight;
        if (at.a + at.b == 0) break;
        at = (eg_dtw_cell){at.a - last->a, at.b - last->b};
    }
    eg_dtw_cell *cells = &g_array_index(self->path, eg_dtw_cell, 0);
    for (size_t i = 0, j = self->path->len - 1; i < j; i++, j--) {
        const eg_dtw_cell early = cells[i];
        cells[i] = cells[j], cells[j] = early;
    }
    self->mean = self->cost / weights;
}

eg_dtw *eg_dtw_new(const eg_matrix *a, const eg_matrix *b, const eg_dtw_opts *opts, const eg_run *run, GError **err) {
    if (!eg_check_options(eg_dtw_spec, opts, err)) return nullptr;
    if (a->rows * a->cols == 0 || b->rows == 0) return eg_fail_null(err, EG_EDATA, "a sequence has no frames");
    if (a->cols != b->cols)
        return eg_fail_null(err, EG_ESHAPE, "the frames of a have %zu coefficients, but those of b have %zu", a->cols,
                            b->cols);
    if (a->rows > MOST_CELLS / b->rows)
        return eg_fail_null(err, EG_ENOMEM, "%zu by %zu frames are too many to warp; the most is %d pairs", a->rows,
                            b->rows, MOST_CELLS);
    eg_auto eg_dtw *self = eg_object_new(sizeof *self, clear_dtw);
    self->path = g_array_new(false, false, sizeof(eg_dtw_cell));
    eg_auto eg_matrix *first = prepared(a, opts->distance, err);
    eg_auto eg_matrix *second = first ? prepared(b, opts->distance, err) : nullptr;
    eg_auto eg_matrix *lanes = second ? eg_matrix_transposed(second, err) : nullptr;
    if (!lanes || !(self->distances = eg_matrix_new(a->rows, b->rows, err)) ||
        !(self->costs = eg_matrix_new(a->rows, b->rows, err)) || !fill(self, first, lanes, opts, run, err))
        return nullptr;
    self->cost = eg_row(self->costs, a->rows - 1)[b->rows - 1];
    if (self->cost >= EG_PRUNED)
        return eg_fail_null(err, EG_EDATA, "no path joins %zu frames to %zu; widen the -band, or use other -steps",
                            a->rows, b->rows);
    trace_back(self, all_moves[opts->steps]);
    return eg_ref(self);
}
