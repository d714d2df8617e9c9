/* Moments, and the steps that normalise by them or by maxima. */
#include "core/feat/internal.h"

#include <math.h>

enum { OVER_UTTERANCE, OVER_SPEAKER };

eg_moments *eg_moments_new(size_t cols) {
    eg_moments *moments = eg_object_new(sizeof *moments + 2 * cols * sizeof(double), nullptr);
    double *values = (double *)(moments + 1);
    *moments = (eg_moments){cols, 0, values, values + cols};
    return moments;
}

static bool repeats(const eg_matrix *frames, size_t t) {
    return t > 0 && t < frames->rows && eg_row(frames, t)[0] == eg_row(frames, t - 1)[0] &&
           memcmp(eg_row(frames, t), eg_row(frames, t - 1), frames->cols * sizeof(float)) == 0;
}

/* Such frames are digital silence. */
static bool is_skipped(const eg_matrix *frames, size_t t, const eg_step_params *params) {
    return params->skip_repeats && (repeats(frames, t) || repeats(frames, t + 1));
}

static float loudness(const eg_matrix *frames, size_t t) {
    const float *x = eg_row(frames, t);
    float sum = 0;
    for (size_t i = 0; i < frames->cols; i++) sum += x[i];
    return sum;
}

static int compare_floats(const void *a, const void *b) {
    const float x = *(const float *)a, y = *(const float *)b;
    return (x > y) - (x < y);
}

typedef struct {
    float low, width;
} range;

/* From the quietest tenth of the frames to the loudest fiftieth. */
static range loudness_range(const eg_matrix *frames, const eg_step_params *params) {
    g_autofree float *sorted = g_new(float, frames->rows + 1);
    size_t count = 0;
    for (size_t t = 0; t < frames->rows; t++)
        if (!is_skipped(frames, t, params)) sorted[count++] = loudness(frames, t);
    if (count == 0) return (range){};
    qsort(sorted, count, sizeof *sorted, compare_floats);
    return (range){sorted[count / 10], sorted[count - 1 - count / 50] - sorted[count / 10]};
}

/* With params->ratio, the weight rises from 0 to 1 over a fifth of the range, around that part of it. */
void eg_moments_accumulate(eg_moments *moments, const eg_matrix *frames, const eg_step_params *params) {
    const range levels = params->ratio > 0 ? loudness_range(frames, params) : (range){};
    for (size_t t = 0; t < frames->rows; t++) {
        if (is_skipped(frames, t, params)) continue;
        const double share = levels.width > 0 ? (loudness(frames, t) - levels.low) / levels.width : INFINITY;
        const double weight = CLAMP(5 * (share - params->ratio) + 0.5, 0, 1);
        const float *x = eg_row(frames, t);
#pragma omp simd
        for (size_t i = 0; i < frames->cols; i++)
            moments->sums[i] += weight * x[i], moments->squares[i] += weight * x[i] * x[i];
        moments->frames += weight;
    }
}

void eg_moments_merge(eg_moments *into, const eg_moments *from) {
    into->frames += from->frames;
    for (size_t i = 0; i < into->cols; i++) into->sums[i] += from->sums[i], into->squares[i] += from->squares[i];
}

void eg_moments_scale(eg_moments *moments, double factor) {
    moments->frames *= factor;
    for (size_t i = 0; i < 2 * moments->cols; i++) moments->sums[i] *= factor;
}

void eg_moments_add_as(eg_moments *into, const eg_moments *from, double frames) {
    into->frames += frames;
    for (size_t i = 0; i < 2 * into->cols; i++) into->sums[i] += from->sums[i] * frames / from->frames;
}

/* `scratch` holds two frames. A constant coefficient becomes 0, and is not scaled. */
static void normalise(const eg_step *step, const eg_moments *moments, const float *in, size_t count, float *scratch,
                      float *out) {
    const size_t cols = moments->cols;
    float *means = scratch, *scales = scratch + cols;
    for (size_t i = 0; i < cols; i++) {
        const double mean = moments->sums[i] / moments->frames, square = moments->squares[i] / moments->frames;
        const double variance = square - mean * mean;
        means[i] = (float)mean;
        scales[i] =
            step->params.a > 0 && variance > 1e-11 * square ? (float)(1 / (step->params.a * sqrt(variance))) : 1;
    }
    for (size_t t = 0; t < count; t++, in += cols, out += cols) {
#pragma omp simd
        for (size_t i = 0; i < cols; i++) out[i] = (in[i] - means[i]) * scales[i];
    }
}

static bool prepare_meansub(eg_step *step, [[maybe_unused]] GError **err) {
    if (step->params.over == OVER_UTTERANCE) step->reads = 0;
    step->scratch = 2 * step->out.cols;
    return true;
}

static void meansub_by_speaker(const eg_step *step, const eg_block *block) {
    normalise(step, block->moments, block->in[0], block->count, block->scratch, block->out);
}

static eg_matrix *meansub(const eg_step *step, const eg_matrix *in, [[maybe_unused]] const eg_run *run, GError **err) {
    eg_matrix *out = eg_matrix_new(in->rows, in->cols, err);
    if (!out || in->rows == 0) return out;
    eg_auto eg_moments *moments = eg_moments_new(in->cols);
    eg_moments_accumulate(moments, in, &step->params);
    if (moments->frames == 0) eg_moments_accumulate(moments, in, &(eg_step_params){});
    g_autofree float *scratch = g_new(float, step->scratch);
    normalise(step, moments, in->data, in->rows, scratch, out->data);
    return out;
}

static eg_matrix *maxsub([[maybe_unused]] const eg_step *step, const eg_matrix *in, [[maybe_unused]] const eg_run *run,
                         GError **err) {
    eg_matrix *out = eg_matrix_new(in->rows, in->cols, err);
    for (size_t i = 0; out && i < in->cols; i++) {
        float largest = -INFINITY;
        for (size_t t = 0; t < in->rows; t++) largest = MAX(largest, eg_row(in, t)[i]);
        for (size_t t = 0; t < in->rows; t++) eg_row(out, t)[i] = eg_row(in, t)[i] - largest;
    }
    return out;
}

const eg_step_type eg_mean_steps[] = {
    {"maxsub", "Subtract from each coefficient its largest value in the utterance.", "fs maxsub ENERGY LOGE", 1,
     .run_whole = maxsub},
    {"meansub", "Subtract the mean from each coefficient, and optionally even out the variances.",
     "fs meansub CMS CEP -over speaker", 1,
     .opts = ROWS({"-a", EG_REAL, PARAM(a), 0, 1e6, "divide by this many standard deviations; 0 does not divide"},
                  {"-over", EG_CHOICE, PARAM(over), 0, 0,
                   "whose frames give the statistics; without a corpus, the utterance is its own speaker",
                   "utterance|speaker"},
                  {"-speech", EG_REAL, PARAM(ratio), 0, 1,
                   "of log bands: count only frames above this share of the utterance's range of loudness; 0 for all"},
                  {"-skipRepeats", EG_BOOL, PARAM(skip_repeats),
                   .doc = "leave runs of identical frames, which digital silence gives, out of the statistics"}),
     .reads = EG_READS_MOMENTS, .prepare = prepare_meansub, meansub_by_speaker, meansub},
    {}};
