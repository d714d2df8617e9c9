/* What happens before the microphone: another speed, a room, and noise. */
#include "core/base/text.h"
#include "core/channel/snr.h"
#include "core/channel/stages.h"
#include "core/linalg/fourier.h"

static constexpr double LARGEST_SAMPLE = 32767.0;

/* "LOW:HIGH", or one number. */
static bool parse_range(const char *name, const char *text, double lowest, double highest, double range[2],
                        GError **err) {
    g_auto(GStrv) ends = g_strsplit(text, ":", 2);
    if (!ends[0] || !eg_parse_real(ends[0], &range[0]) || !eg_parse_real(ends[ends[1] != nullptr], &range[1]) ||
        range[0] > range[1])
        return eg_fail(err, EG_EARG, "%s must be a number or a rising range LOW:HIGH, not \"%.60s\"", name, text);
    return eg_check_range(name, range[0], lowest, highest, err) && eg_check_range(name, range[1], lowest, highest, err);
}

static bool snr_range(const eg_channel *channel, double range[2], GError **err) {
    return parse_range("-snr", channel->snr, EG_LOWEST_SNR, EG_HIGHEST_SNR, range, err);
}

static bool speed_range(const eg_channel *channel, double range[2], GError **err) {
    return parse_range("-speed", channel->speed, 0.5, 2, range, err);
}

bool eg_check_contamination(const eg_channel *channel, GError **err) {
    double range[2];
    return snr_range(channel, range, err) && speed_range(channel, range, err);
}

/* In hundredths, which print exactly and are quick ratios for the resampler. */
static double draw(const eg_stage_context *context, const char *process, const double range[2]) {
    eg_random random = eg_stage_random(context, process);
    const double value = round(100 * (range[0] + (range[1] - range[0]) * eg_random_uniform(&random))) / 100;
    return CLAMP(value, range[0], range[1]);
}

static void amplify(eg_matrix *samples, double gain) {
    const float factor = (float)gain;
#pragma omp simd
    for (size_t i = 0; i < samples->rows; i++) samples->data[i] *= factor;
}

static bool change_speed(const eg_stage_context *context, eg_transmission *signal, GError **err) {
    double range[2];
    if (!speed_range(context->channel, range, err)) return false;
    signal->speed = draw(context, "speed", range);
    return signal->speed == 1 || eg_replace_samples(signal, eg_resample(signal->samples, signal->speed * signal->rate,
                                                                        signal->rate, context->run, err));
}

/* The response's peak is taken for the direct sound, so nothing is delayed. The power stays as it was. */
static bool reverberate(const eg_stage_context *context, eg_transmission *signal, GError **err) {
    eg_sounds *responses = context->channel->responses;
    if (eg_sounds_count(responses) == 0) return true;
    eg_random random = eg_stage_random(context, "response");
    const size_t index = eg_random_below(&random, eg_sounds_count(responses));
    const eg_matrix *taps = eg_sound_at(responses, index, signal->rate, context->run, err);
    if (!taps) return false;
    size_t direct = 0;
    for (size_t k = 1; k < taps->rows; k++)
        if (fabsf(taps->data[k]) > fabsf(taps->data[direct])) direct = k;
    eg_matrix *out = eg_convolve(signal->samples, taps, direct, context->run, err);
    if (!out) return false;
    const double power = eg_level_of(out->data, out->rows).power;
    if (power > 0) amplify(out, sqrt(eg_level_of(signal->samples->data, out->rows).power / power));
    return eg_replace_samples(signal, out);
}

/* Fills `out` from `start` on, going round as often as need be, and passing over stretches of digital silence. */
static eg_level take_noise(const eg_matrix *noise, size_t start, eg_matrix *out) {
    eg_level level = {};
    for (size_t tried = 0; level.power == 0 && tried < noise->rows; tried += out->rows) {
        for (size_t done = 0, count = 0; done < out->rows; done += count, start = (start + count) % noise->rows) {
            count = MIN(out->rows - done, noise->rows - start);
            memcpy(out->data + done, noise->data + start, count * sizeof(float));
        }
        level = eg_level_of(out->data, out->rows);
    }
    return level;
}

static bool add_noise(const eg_stage_context *context, eg_transmission *signal, GError **err) {
    eg_sounds *noises = context->channel->noises;
    if (eg_sounds_count(noises) == 0) return true;
    const eg_matrix *clean = signal->samples;
    const eg_speech_span speech = eg_find_speech(clean, signal->rate);
    const double power = eg_level_of(clean->data + speech.start, speech.end - speech.start).power;
    if (power == 0) return true;
    eg_random random = eg_stage_random(context, "noise");
    const size_t index = eg_random_below(&random, eg_sounds_count(noises));
    const char *path = eg_sounds_paths(noises)[index];
    const eg_matrix *noise = eg_sound_at(noises, index, signal->rate, context->run, err);
    eg_auto eg_matrix *out = noise ? eg_matrix_new(clean->rows, 1, err) : nullptr;
    double range[2];
    if (!out || !snr_range(context->channel, range, err)) return false;
    const eg_level level = take_noise(noise, eg_random_below(&random, noise->rows), out);
    if (level.power == 0) return eg_fail(err, EG_EDATA, "%s is silent", path);
    signal->noise = path;
    signal->snr = draw(context, "snr", range);
    const float gain = (float)sqrt(power / level.power * pow(10, -signal->snr / 10)), mean = (float)level.mean;
#pragma omp simd
    for (size_t i = 0; i < out->rows; i++) out->data[i] = clean->data[i] + gain * (out->data[i] - mean);
    return eg_replace_samples(signal, g_steal_pointer(&out));
}

bool eg_contaminate(const eg_stage_context *context, eg_transmission *signal, GError **err) {
    if (!change_speed(context, signal, err) || !reverberate(context, signal, err) || !add_noise(context, signal, err))
        return false;
    if (signal->speed == 1 && !signal->noise && eg_sounds_count(context->channel->responses) == 0) return true;
    /* Clipping would add a noise of its own. These samples are new, so they may be edited. */
    const double peak = eg_level_of(signal->samples->data, signal->samples->rows).peak;
    if (peak > LARGEST_SAMPLE) amplify(signal->samples, LARGEST_SAMPLE / peak);
    return true;
}
