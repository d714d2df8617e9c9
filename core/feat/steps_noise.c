/* Noise compensation in the features: taking each band's noise off, and hiding what is left of it. */
#include "core/feat/internal.h"

#include <math.h>

enum { WIENER, SUBTRACT };
enum { MASK_TILE = 256 };

static constexpr double LEVEL_SECONDS = 0.04; /* a level is the mean power over this long on both sides of a frame */
static constexpr float QUIET = 6.0F;          /* a level up to this many times the lowest one nearby is noise */
static constexpr float TINY = 1e-20F;         /* keeps sums from becoming subnormal, and divisors from being 0 */

static size_t frames_in(const eg_step *step, eg_time time) {
    return (size_t)CLAMP(eg_time_units(time, 1 / step->in->shift) + 0.5, 1, 1e9);
}

static bool is_silent(const eg_matrix *power, size_t t) { return eg_row(power, t)[power->cols / 2] == 0; }

/* Digital silence says nothing of the noise, so it counts in no level, and its own is infinite. */
static void measure_levels(const eg_matrix *power, size_t reach, eg_matrix *levels) {
    for (size_t t = 0; t < power->rows; t++) {
        float *level = eg_row(levels, t), count = 0;
        for (size_t u = MAX(t, reach) - reach; u < MIN(t + reach + 1, power->rows); u++) {
            const float *x = eg_row(power, u);
            count += (float)!is_silent(power, u);
#pragma omp simd
            for (size_t i = 0; i < power->cols; i++) level[i] += x[i];
        }
        const float scale = 1 / MAX(count, 1), offset = is_silent(power, t) ? INFINITY : 0;
#pragma omp simd
        for (size_t i = 0; i < power->cols; i++) level[i] = level[i] * scale + offset;
    }
}

/* Replaces each level by 1 if it is noise, or else by 0. Each block of frames is judged with its two neighbours. */
static void mark_noise(eg_matrix *levels, size_t block, eg_matrix *lowest) {
    const size_t cols = levels->cols;
    for (size_t t = 0; t < levels->rows; t++) {
        const float *level = eg_row(levels, t);
        float *least = eg_row(lowest, t / block);
#pragma omp simd
        for (size_t i = 0; i < cols; i++) least[i] = t % block == 0 ? level[i] : MIN(least[i], level[i]);
    }
    for (size_t t = 0; t < levels->rows; t++) {
        const size_t at = t / block;
        const float *before = eg_row(lowest, MAX(at, 1) - 1), *own = eg_row(lowest, at),
                    *after = eg_row(lowest, MIN(at + 1, lowest->rows - 1));
        float *level = eg_row(levels, t);
#pragma omp simd
        for (size_t i = 0; i < cols; i++) level[i] = level[i] < QUIET * MIN(own[i], MIN(before[i], after[i]));
    }
}

static void add_row(size_t cols, const float *restrict from, float share, float *restrict to) {
#pragma omp simd
    for (size_t i = 0; i < cols; i++) to[i] += share * from[i] + TINY;
}

/* Each row becomes the sum of all rows, weighted by `decay` to the power of their distance (up to a constant). */
static void blur(eg_matrix *m, float decay) {
    for (size_t t = 1; t < m->rows; t++) add_row(m->cols, eg_row(m, t - 1), decay, eg_row(m, t));
    for (size_t t = m->rows - 1; t-- > 0;) add_row(m->cols, eg_row(m, t + 1), decay, eg_row(m, t));
}

/* The mean power of the noise frames, of which the nearest count most. */
static eg_matrix *estimate_noise(const eg_step *step, const eg_matrix *power, GError **err) {
    const size_t block = frames_in(step, step->params.window), size = power->rows * power->cols;
    eg_auto eg_matrix *marks = eg_matrix_new(power->rows, power->cols, err);
    eg_auto eg_matrix *lowest = marks ? eg_matrix_new((power->rows - 1) / block + 1, power->cols, err) : nullptr;
    eg_matrix *noise = lowest ? eg_matrix_new(power->rows, power->cols, err) : nullptr;
    if (!noise) return nullptr;
    measure_levels(power, frames_in(step, (eg_time){LEVEL_SECONDS, true}), marks);
    mark_noise(marks, block, lowest);
#pragma omp simd
    for (size_t i = 0; i < size; i++) noise->data[i] = marks->data[i] * power->data[i];
    const float decay = expf(-2 / (float)block);
    blur(noise, decay);
    blur(marks, decay);
#pragma omp simd
    for (size_t i = 0; i < size; i++) noise->data[i] = noise->data[i] / (marks->data[i] + TINY) + TINY;
    return noise;
}

static bool prepare_denoise(eg_step *step, GError **err) {
    return step->in->kind != EG_SAMPLES ||
           eg_fail(err, EG_ETYPE, "the source must hold powers, as spectrum and melscale make, but it holds samples");
}

static eg_matrix *denoise(const eg_step *step, const eg_matrix *in, [[maybe_unused]] const eg_run *run, GError **err) {
    const size_t size = in->rows * in->cols;
    if (size == 0) return eg_matrix_new(0, in->cols, err);
    int negative = 0;
#pragma omp simd reduction(| : negative)
    for (size_t i = 0; i < size; i++) negative |= in->data[i] < 0;
    if (negative) return eg_fail_null(err, EG_EARG, "the source must hold powers, but it has negative values");
    eg_matrix *out = estimate_noise(step, in, err);
    if (!out) return nullptr;
    const float excess = (float)step->params.a, floor = (float)step->params.floor;
    const bool filters = step->params.shape == WIENER;
#pragma omp simd
    for (size_t i = 0; i < size; i++) {
        const float x = in->data[i], noise = out->data[i], speech = MAX(x - excess * noise, 0);
        const float gain = speech / (speech + noise);
        out->data[i] = MAX(filters ? gain * gain * x : speech, x > 0 ? floor * noise : 0);
    }
    return out;
}

static bool prepare_mask(eg_step *step, [[maybe_unused]] GError **err) {
    step->scratch = (size_t)3 * MASK_TILE;
    return true;
}

static void mask(const eg_step *step, const eg_block *block) {
    const size_t size = block->count * step->out.cols;
    const float level = (float)step->params.a;
    float *x = block->scratch, *floors = x + MASK_TILE, *peaks = floors + MASK_TILE;
    for (size_t first = 0; first < size; first += MASK_TILE) {
        const size_t count = MIN(MASK_TILE, size - first);
        memcpy(x, block->in[0] + first, count * sizeof *x);
        for (size_t i = 0; i < MASK_TILE; i++) floors[i] = level;
        block->kernels->exp_from_peak(2, MASK_TILE, x, peaks);
        for (size_t i = 0; i < MASK_TILE; i++) x[i] += floors[i];
        block->kernels->log(count, x, 1);
#pragma omp simd
        for (size_t i = 0; i < count; i++) block->out[first + i] = peaks[i] + x[i];
    }
}

const eg_step_type eg_noise_steps[] = {
    {"denoise",
     "Take the noise out of a power spectrum or its bands. It is estimated from the quiet stretches nearby.",
     "fs denoise CLEAN MEL",
     1,
     .opts =
         ROWS({"-method", EG_CHOICE, PARAM(shape), 0, 0, "a Wiener filter, or spectral subtraction", "wiener|subtract"},
              {"-excess", EG_REAL, PARAM(a), 0, 100, "the speech is the power less this many times the noise"},
              {"-floor", EG_REAL, PARAM(floor), 0, 1, "no power falls below this share of the noise"},
              {"-span", EG_TIME, PARAM(window), 0, 1e6, "noise is looked for at least this far on both sides"}),
     {.a = 1, .floor = 0.01, .window = {1, true}},
     .prepare = prepare_denoise,
     .run_whole = denoise},
    {"mask", "Hide all that lies well below a level, in log powers: log(exp(x) + exp(level)).",
     "fs mask MASKED LEVELLED -2.3", 1,
     ROWS({"level", EG_REAL, PARAM(a), -1000, 1000, "a natural logarithm; -2.3 is 10 dB below 0"}),
     .prepare = prepare_mask, mask},
    {}};
