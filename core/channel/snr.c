#include "core/channel/snr.h"

#include <math.h>
#include <stdlib.h>

static constexpr double FRAME = 0.01;      /* seconds */
static constexpr double BACKGROUND = 0.05; /* seconds */
static constexpr double LOW_RATE = 2000.0; /* Hz */
static constexpr double WIDEST_CONTRAST = 50.0;
static constexpr double LEAST_RISE = 3.0; /* dB */
static constexpr double RISE_SHARE = 0.3; /* of the contrast */

enum { WINDOW = 5 }; /* frames */

eg_level eg_level_of(const float *samples, size_t count) {
    if (count == 0) return (eg_level){};
    double sum = 0, squares = 0;
    float peak = 0;
#pragma omp simd reduction(+ : sum, squares) reduction(max : peak)
    for (size_t i = 0; i < count; i++) {
        const float size = fabsf(samples[i]);
        sum += samples[i], squares += (double)samples[i] * samples[i];
        peak = size > peak ? size : peak;
    }
    const double mean = sum / (double)count;
    return (eg_level){mean, fmax(squares / (double)count - mean * mean, 0), peak};
}

/* The level in dB of each window of frames. Differences of samples leave out the rumble that hides speech in a car. */
static double *window_levels(const float *samples, size_t frame, size_t windows) {
    double *levels = g_new0(double, windows + WINDOW);
    for (size_t t = 0; t < windows + WINDOW - 1; t++, samples += frame) {
        double sum = 0;
#pragma omp simd reduction(+ : sum)
        for (size_t i = 1; i < frame; i++) {
            const double step = (double)samples[i] - samples[i - 1];
            sum += step * step;
        }
        levels[t] = 10 * log10(sum + 1e-10);
    }
    /* A mean of decibels, so that a click counts for little. */
    for (size_t t = 0; t < windows; t++) {
        for (size_t k = 1; k < WINDOW; k++) levels[t] += levels[t + k];
        levels[t] /= WINDOW;
    }
    return levels;
}

static int compare_levels(const void *first, const void *second) {
    const double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

static eg_speech_span find_loud_span(const float *samples, size_t count, double rate) {
    const size_t frame = (size_t)MAX(round(FRAME * rate), 2), frames = count / frame;
    if (frames <= WINDOW) return (eg_speech_span){0, count};
    const size_t windows = frames - WINDOW + 1;
    g_autofree double *levels = window_levels(samples, frame, windows);
    g_autofree double *sorted = g_memdup2(levels, windows * sizeof *levels);
    qsort(sorted, windows, sizeof *sorted, compare_levels);
    const double loud = sorted[windows - 1], contrast = fmin(loud - sorted[windows / 10], WIDEST_CONTRAST);
    const double threshold = loud - contrast + fmax(RISE_SHARE * contrast, LEAST_RISE);
    if (threshold >= loud) return (eg_speech_span){0, count, contrast};
    size_t first = 0, last = windows - 1;
    while (levels[first] < threshold) first++;
    while (levels[last] < threshold) last--;
    return (eg_speech_span){first * frame, (last + WINDOW) * frame, contrast};
}

/* Hiss hides speech in the full band, so the low band, from sums of neighbouring samples, is tried too. */
eg_speech_span eg_find_speech(const eg_matrix *samples, double rate) {
    const size_t block = (size_t)MAX(round(rate / LOW_RATE), 1), count = samples->rows / block;
    g_autofree float *sums = g_new0(float, count + 1);
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < block; k++) sums[i] += samples->data[i * block + k] / (float)block;
    const eg_speech_span full = find_loud_span(samples->data, samples->rows, rate);
    const eg_speech_span low = find_loud_span(sums, count, rate / (double)block);
    return low.contrast > full.contrast ? (eg_speech_span){low.start * block, low.end * block, low.contrast} : full;
}

static double background_power(const eg_matrix *samples, double rate, eg_speech_span speech) {
    const size_t before = speech.start, after = samples->rows - speech.end;
    const size_t least = MIN((size_t)ceil(BACKGROUND * rate), samples->rows);
    if (before + after >= least)
        return ((double)before * eg_level_of(samples->data, before).power +
                (double)after * eg_level_of(samples->data + speech.end, after).power) /
               (double)(before + after);
    double quietest = INFINITY;
    for (size_t at = 0; at + least <= samples->rows; at += least)
        quietest = fmin(quietest, eg_level_of(samples->data + at, least).power);
    return quietest;
}

double eg_snr(const eg_matrix *samples, double rate, eg_speech_span speech) {
    const double total = eg_level_of(samples->data + speech.start, speech.end - speech.start).power;
    const double noise = background_power(samples, rate, speech);
    if (total <= noise) return EG_LOWEST_SNR;
    return noise > 0 ? fmax(fmin(10 * log10((total - noise) / noise), EG_HIGHEST_SNR), EG_LOWEST_SNR) : EG_HIGHEST_SNR;
}
