/* Steps across frames. */
#include "core/feat/internal.h"

#include <math.h>

enum { LONGEST_REACH = 1 << 16 };

static double in_rows(const eg_step *step, eg_time time) { return round(eg_time_units(time, 1 / step->in->shift)); }

static bool reach_both_ways(eg_step *step, double least, GError **err) {
    const double delta = in_rows(step, step->params.delta);
    if (!eg_check_range("-delta, in frames,", delta, least, LONGEST_REACH, err)) return false;
    step->behind = step->ahead = (size_t)delta;
    if (step->out.kind == EG_SPECTRUM) step->out.kind = EG_FRAMES;
    return true;
}

static bool prepare_delta(eg_step *step, GError **err) { return reach_both_ways(step, 1, err); }

static void delta(const eg_step *step, const eg_block *block) {
    const size_t span = step->ahead * step->out.cols;
    block->kernels->filter(block->count * step->out.cols, 2, (const float[]){-1, 1}, block->in[0] - span, 2 * span,
                           block->out);
}

static bool prepare_regression(eg_step *step, GError **err) {
    if (!reach_both_ways(step, 1, err)) return false;
    const double d = (double)step->ahead, squares = d * (d + 1) * (2 * d + 1) / 3;
    float *weights = step->tables = eg_object_new((2 * step->ahead + 1) * sizeof *weights, nullptr);
    for (size_t k = 0; k <= 2 * step->ahead; k++) weights[k] = (float)(((double)k - d) / squares);
    return true;
}

static void regression(const eg_step *step, const eg_block *block) {
    const size_t cols = step->out.cols;
    block->kernels->filter(block->count * cols, 2 * step->ahead + 1, step->tables, block->in[0] - step->behind * cols,
                           cols, block->out);
}

static bool prepare_adjacent(eg_step *step, GError **err) {
    if (!reach_both_ways(step, 0, err)) return false;
    step->out.kind = EG_FRAMES;
    step->out.cols *= 2 * step->ahead + 1;
    return true;
}

static void adjacent(const eg_step *step, const eg_block *block) {
    const size_t cols = step->in->cols, width = step->out.cols;
    const float *in = block->in[0] - step->behind * cols;
    for (size_t t = 0; t < block->count; t++) memcpy(block->out + t * width, in + t * cols, width * sizeof *in);
}

static bool prepare_shift(eg_step *step, GError **err) {
    const double delay = in_rows(step, step->params.delta);
    if (!eg_check_range("-delta, in frames,", delay, -LONGEST_REACH, LONGEST_REACH, err)) return false;
    step->behind = (size_t)MAX(delay, 0);
    step->ahead = (size_t)MAX(-delay, 0);
    return true;
}

/* Copies the rows at the far end of the step's reach. */
static void copy_rows(const eg_step *step, const eg_block *block) {
    const size_t cols = step->out.cols;
    memcpy(block->out, block->in[0] + step->ahead * cols - step->behind * cols, block->count * cols * sizeof(float));
}

static bool prepare_cut(eg_step *step, GError **err) {
    const double first = in_rows(step, step->params.from), last = in_rows(step, step->params.to);
    if (step->params.to.value >= 0 && last < first)
        return eg_fail(err, EG_EARG, "cannot take frames %.0f to %.0f: the end is before the start", first, last);
    step->offset = (size_t)first;
    step->limit = step->params.to.value < 0 ? SIZE_MAX : (size_t)(last - first) + 1;
    return true;
}

static bool cut_length(const eg_step *step, const size_t *source_rows, size_t *rows, GError **err) {
    if (step->offset >= *source_rows)
        return eg_fail(err, EG_ESHAPE, "cannot start at frame %zu: the source has %zu, numbered from 0", step->offset,
                       *source_rows);
    *rows = MIN(*source_rows - step->offset, step->limit);
    return true;
}

#define DELTA ROWS({"-delta", EG_TIME, PARAM(delta), .doc = "d, in frames or as a time"})

const eg_step_type eg_time_steps[] = {
    {"delta",
     "The difference x(t+d) - x(t-d), unscaled.",
     "fs delta D CEP -delta 2",
     1,
     .opts = DELTA,
     {.delta = {1}},
     .prepare = prepare_delta,
     delta},
    {"regression",
     "The slope, per frame, of the least-squares line through frames t-d to t+d.",
     "fs regression D CEP",
     1,
     .opts = DELTA,
     {.delta = {2}},
     .prepare = prepare_regression,
     regression},
    {"shift",
     "The frame x(t-d).",
     "fs shift BEFORE CEP -delta 1",
     1,
     .opts = DELTA,
     {.delta = {1}},
     .prepare = prepare_shift,
     copy_rows},
    {"adjacent",
     "Frames t-d to t+d, side by side.",
     "fs adjacent STACKED CMS -delta 4",
     1,
     .opts = DELTA,
     {.delta = {1}},
     .prepare = prepare_adjacent,
     adjacent},
    {"cut", "Take a range of frames or samples.", "fs cut WORD MEL 1.2s 1.7s", 1,
     ROWS({"from", EG_TIME, PARAM(from), 0, 1e12, "the first to keep, from 0"},
          {"to", EG_TIME, PARAM(to), -1, 1e12, "the last to keep; -1, or anything later, is the last there is"}),
     .prepare = prepare_cut, copy_rows, .length = cut_length},
    {}};
