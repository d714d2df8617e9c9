/* Steps on samples. */
#include "core/feat/internal.h"

#include <math.h>

enum { DEFAULT_RATE = 16000, LONGEST_WINDOW = 1 << 16, MEL_BATCH = 24 };

static bool prepare_audio(eg_step *step, GError **err) {
    int *rate = &step->params.audio.rate;
    if (*rate == 0) *rate = DEFAULT_RATE;
    step->out = (eg_form){EG_SAMPLES, 1, *rate, 1.0 / *rate};
    return eg_check_range("-rate", *rate, EG_LOWEST_RATE, EG_HIGHEST_RATE, err);
}

const eg_step_type eg_audio_step = {
    "readADC",
    "Read samples from an audio file, in 16-bit scale. In a description, this is the utterance's audio.",
    "fs readADC ADC talk.wav -from 2s -to 3.5s -channel 1",
    .args = ROWS({"file", EG_FILE, PARAM(text), .doc = "WAV, FLAC, SPHERE, or anything else that libsndfile reads"}),
    .opts = eg_audio_spec,
    .defaults = {.audio = {.to = {-1}, .raw_channels = 1}},
    .prepare = prepare_audio};

static bool prepare_resample(eg_step *step, GError **err) {
    step->out.rate = step->params.count;
    step->out.shift = 1 / step->out.rate;
    return eg_need_kind(step, EG_SAMPLES, err);
}

static eg_matrix *resample(const eg_step *step, const eg_matrix *in, const eg_run *run, GError **err) {
    return eg_resample(in, step->in->rate, step->out.rate, run, err);
}

static bool prepare_preemphasis(eg_step *step, [[maybe_unused]] GError **err) {
    step->behind = 1;
    return true;
}

static void preemphasis(const eg_step *step, const eg_block *block) {
    const size_t cols = step->out.cols;
    const float weights[] = {(float)-step->params.emphasis, 1};
    block->kernels->filter(block->count * cols, 2, weights, block->in[0] - cols, cols, block->out);
}

bool eg_prepare_windows(eg_step *step, GError **err) {
    if (!eg_need_kind(step, EG_SAMPLES, err)) return false;
    const double rate = step->in->rate, window = floor(eg_time_units(step->params.window, rate) + 1e-6);
    step->hop = eg_time_units(step->params.shift, rate);
    if (window < 2 || window > LONGEST_WINDOW)
        return eg_fail(err, EG_EARG,
                       "the window must hold from 2 to %d samples, not %.0f; a time takes a unit, as in 25ms",
                       LONGEST_WINDOW, window);
    if (step->hop < 1 || step->hop > LONGEST_WINDOW)
        return eg_fail(err, EG_EARG, "-shift must be from 1 to %d samples, not %g; a time takes a unit, as in 10ms",
                       LONGEST_WINDOW, step->hop);
    step->windowed = true;
    step->ahead = (size_t)window - 1;
    step->out = (eg_form){EG_FRAMES, 1, rate, step->hop / rate, window / rate};
    return true;
}

static const float *window_at(const eg_step *step, const eg_block *block, size_t t) {
    return block->in[0] + (eg_step_origin(step, block->first + t) - eg_step_origin(step, block->first));
}

static bool prepare_spectrum(eg_step *step, GError **err) {
    if (!eg_prepare_windows(step, err)) return false;
    step->tables = eg_analyser_new(step->ahead + 1, &step->params);
    step->scratch = eg_analyser_scratch(step->tables);
    step->out.kind = EG_SPECTRUM;
    step->out.cols = eg_analyser_bins(step->tables);
    return true;
}

static void spectrum(const eg_step *step, const eg_block *block) {
    for (size_t t = 0; t < block->count; t++)
        eg_analyse(step->tables, block->kernels, window_at(step, block, t), block->scratch,
                   block->out + t * step->out.cols);
}

typedef struct {
    eg_analyser *analyser;
    eg_linear_map *filters;
} mel_tables;

static void clear_mel_tables(void *object) {
    eg_unref(((mel_tables *)object)->analyser);
    eg_unref(((mel_tables *)object)->filters);
}

static bool prepare_adc2mel(eg_step *step, GError **err) {
    if (!prepare_spectrum(step, err)) return false;
    mel_tables *tables = eg_object_new(sizeof *tables, clear_mel_tables);
    tables->analyser = step->tables;
    step->tables = tables;
    step->scratch += MEL_BATCH * step->out.cols;
    eg_auto eg_matrix *filters = eg_mel_filters(&step->out, &step->params, err);
    step->out.kind = EG_FRAMES;
    step->out.cols = (size_t)step->params.bands;
    return filters && (tables->filters = eg_linear_map_new(filters, err));
}

static void adc2mel(const eg_step *step, const eg_block *block) {
    const mel_tables *tables = step->tables;
    const size_t bins = eg_analyser_bins(tables->analyser), cols = step->out.cols;
    float *powers = block->scratch + eg_analyser_scratch(tables->analyser);
    for (size_t first = 0; first < block->count; first += MEL_BATCH) {
        const size_t count = MIN(MEL_BATCH, block->count - first);
        for (size_t t = 0; t < count; t++)
            eg_analyse(tables->analyser, block->kernels, window_at(step, block, first + t), block->scratch,
                       powers + t * bins);
        eg_linear_map_apply(tables->filters, block->kernels, powers, count, block->out + first * cols);
    }
    block->kernels->log(block->count * cols, block->out, (float)step->params.floor);
}

static void energies(const eg_step *step, const eg_block *block, double scale) {
    const size_t window = step->ahead + 1;
    for (size_t t = 0; t < block->count; t++) {
        const float *x = window_at(step, block, t);
        double sum = 0, squares = 0;
#pragma omp simd reduction(+ : sum, squares)
        for (size_t i = 0; i < window; i++) sum += x[i], squares += (double)x[i] * x[i];
        if (step->params.centred) squares = MAX(squares - sum * sum / (double)window, 0);
        block->out[t] = (float)(scale * squares);
    }
}

static void adc2pow(const eg_step *step, const eg_block *block) {
    energies(step, block, 1 / (double)(step->ahead + 1));
}

static void log_energy(const eg_step *step, const eg_block *block) {
    energies(step, block, 1);
    block->kernels->log(block->count, block->out, (float)step->params.floor);
}

static void zero_crossings(const eg_step *step, const eg_block *block) {
    for (size_t t = 0; t < block->count; t++) {
        const float *x = window_at(step, block, t);
        int crossings = 0;
#pragma omp simd reduction(+ : crossings)
        for (size_t i = 0; i < step->ahead; i++) crossings += (x[i] < 0) != (x[i + 1] < 0);
        block->out[t] = (float)(crossings * step->in->rate / (double)step->ahead);
    }
}

/* clang-format off */
#define WINDOW ROWS({"window", EG_TIME, PARAM(window), .doc = "the length of each window, as 25ms"})
#define SHIFT {"-shift", EG_TIME, PARAM(shift), .doc = "from the start of one window to the next"}
#define REMOVE_DC {"-removeDC", EG_BOOL, PARAM(centred), .doc = "first subtract each window's mean"}
#define FLOOR {"-floor", EG_REAL, PARAM(floor), 1e-37, 1e30, "lower energies are raised to this"}
#define ANALYSIS SHIFT, REMOVE_DC, \
    {"-preemphasis", EG_REAL, PARAM(emphasis), 0, 1, "then subtract this much of the sample before, in each window"}, \
    {"-window", EG_CHOICE, PARAM(shape), 0, 0, "the window's shape; povey is Kaldi's", EG_WINDOW_SHAPES}
#define TEN_MS .shift = {0.01, true}
/* clang-format on */

const eg_step_type eg_audio_steps[] = {
    {"resample", "Change the sample rate.", "fs resample NARROW ADC 8000", 1,
     ROWS({"rate", EG_INT, PARAM(count), EG_LOWEST_RATE, EG_HIGHEST_RATE, "the new rate, in Hz"}),
     .prepare = prepare_resample, .run_whole = resample},
    {"preemphasis",
     "Raise the high frequencies: x(t) - a x(t-1).",
     "fs preemphasis BRIGHT ADC -a 0.95",
     1,
     .opts = ROWS({"-a", EG_REAL, PARAM(emphasis), 0, 1, "the weight of the sample before"}),
     {.emphasis = 0.97},
     .prepare = prepare_preemphasis,
     preemphasis},
    {"spectrum",
     "The power spectrum of each whole window, padded with zeros to a power of two.",
     "fs spectrum FFT ADC 20ms",
     1,
     WINDOW,
     ROWS(ANALYSIS, {"-fftN", EG_SIZE, PARAM(points), 0, LONGEST_WINDOW, "pad it to at least this many samples"}),
     {TEN_MS},
     .prepare = prepare_spectrum,
     spectrum},
    {"adc2mel",
     "The log energies in mel bands: spectrum, melscale and log in one step.",
     "fs adc2mel MEL ADC 16ms",
     1,
     WINDOW,
     ROWS(ANALYSIS, EG_MEL_ROWS, FLOOR),
     {TEN_MS, EG_MEL_DEFAULTS, .floor = 1},
     .prepare = prepare_adc2mel,
     adc2mel},
    {"adc2pow",
     "The power in each window: the mean of the squared samples.",
     "fs adc2pow POWER ADC 16ms",
     1,
     WINDOW,
     ROWS(SHIFT, REMOVE_DC),
     {TEN_MS},
     .prepare = eg_prepare_windows,
     adc2pow},
    {"logEnergy",
     "The natural log of the sum of the squared samples in each window.",
     "fs logEnergy E ADC 25ms",
     1,
     WINDOW,
     ROWS(SHIFT, REMOVE_DC, FLOOR),
     {TEN_MS, .floor = 1},
     .prepare = eg_prepare_windows,
     log_energy},
    {"zero",
     "The zero-crossing rate in each window: changes of sign per second.",
     "fs zero ZCR ADC 16ms",
     1,
     WINDOW,
     ROWS(SHIFT),
     {TEN_MS},
     .prepare = eg_prepare_windows,
     zero_crossings},
    {}};
