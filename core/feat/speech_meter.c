#include "core/feat/speech_meter.h"

#include "core/feat/internal.h"

#include <float.h>

enum { BANDS = 16, LOWEST_RATE = 4000, LOWEST_HZ = 100, HIGHEST_HZ = 6000, HANN = 1 };
/* In frames: those in one level; in a floor; in the first floor; and what the first and the latest m count for. */
enum { SMOOTHED = 8, FLOOR_SPAN = 150, FIRST_SPAN = 80, PRIOR_WEIGHT = 30, MOST_WEIGHT = 300 };
enum { FADING = 1000 }; /* frames */
static constexpr double WINDOW_SECONDS = 0.032;
static constexpr float DEVIATIONS = 2.2F;    /* from the floor of noise to its mean */
static constexpr float WARY_EXCESS = 0.9F;   /* about 4 dB, as for a rough engine */
static constexpr float LEAST_EXCESS = 0.25F; /* about 1 dB: keeps a pure hum from making every ripple count */

typedef struct {
    float level[BANDS], floor[BANDS];
} frame_levels;

struct eg_speech_meter {
    const eg_kernels *kernels;
    eg_analyser *analyser;
    eg_linear_map *filters;
    size_t window, hop, filled;
    float *samples, *scratch, *spectrum;
    float powers[SMOOTHED][BANDS]; /* of the last windows */
    size_t windows, frames, capacity;
    frame_levels *ring;
    float excess[BANDS]; /* m */
    size_t weight;
};

static void clear_meter(void *object) {
    eg_speech_meter *meter = object;
    eg_unref(meter->analyser);
    eg_unref(meter->filters);
    g_free(meter->samples);
    g_free(meter->scratch);
    g_free(meter->spectrum);
    g_free(meter->ring);
}

eg_speech_meter *eg_speech_meter_new(int rate, double seconds, GError **err) {
    if (rate < LOWEST_RATE || rate > EG_HIGHEST_RATE)
        return eg_fail_null(err, EG_EARG, "speech can be found in audio of %d to %d Hz, not of %d Hz", LOWEST_RATE,
                            EG_HIGHEST_RATE, rate);
    const eg_step_params params = {
        .low = LOWEST_HZ, .high = MIN(rate / 2.0, HIGHEST_HZ), .bands = BANDS, .shape = HANN, .centred = true};
    eg_auto eg_speech_meter *meter = eg_object_new(sizeof *meter, clear_meter);
    meter->kernels = eg_kernels_best();
    meter->window = (size_t)(WINDOW_SECONDS * rate);
    meter->hop = (size_t)rate / 100;
    meter->weight = PRIOR_WEIGHT;
    meter->capacity = (size_t)(seconds * rate) / meter->hop + FLOOR_SPAN + FIRST_SPAN;
    meter->analyser = eg_analyser_new(meter->window, &params);
    const size_t bins = eg_analyser_bins(meter->analyser);
    meter->samples = g_new(float, meter->window);
    meter->spectrum = g_new0(float, eg_padded(bins));
    eg_auto eg_matrix *filters = eg_mel_filters(&(eg_form){EG_SPECTRUM, bins, rate}, &params, err);
    if (!filters || !(meter->filters = eg_linear_map_new(filters, err)) ||
        !(meter->scratch = eg_alloc(eg_analyser_scratch(meter->analyser), sizeof(float), err)) ||
        !(meter->ring = eg_alloc(meter->capacity, sizeof *meter->ring, err)))
        return nullptr;
    for (size_t band = 0; band < BANDS; band++) meter->excess[band] = WARY_EXCESS;
    return eg_ref(meter);
}

static frame_levels *frame_at(const eg_speech_meter *meter, size_t frame) {
    return &meter->ring[frame % meter->capacity];
}

/* A floor is sought afresh only when the level that gave it leaves the span. */
static void find_floor(const eg_speech_meter *meter, size_t frame) {
    frame_levels *now = frame_at(meter, frame);
    const float *before = frame > 0 ? frame_at(meter, frame - 1)->floor : now->level;
    const float *leaving = frame >= FLOOR_SPAN ? frame_at(meter, frame - FLOOR_SPAN)->level : now->level;
    for (size_t band = 0; band < BANDS; band++) {
        const bool is_lost = leaving[band] == before[band] && now->level[band] > before[band];
        float lowest = is_lost ? now->level[band] : MIN(before[band], now->level[band]);
        for (size_t back = 1; is_lost && back < FLOOR_SPAN; back++)
            lowest = MIN(lowest, frame_at(meter, frame - back)->level[band]);
        now->floor[band] = lowest;
    }
}

static void add_window(eg_speech_meter *meter) {
    eg_analyse(meter->analyser, meter->kernels, meter->samples, meter->scratch, meter->spectrum);
    eg_linear_map_apply(meter->filters, meter->kernels, meter->spectrum, 1, meter->powers[meter->windows % SMOOTHED]);
    if (++meter->windows < SMOOTHED) return;
    float *level = frame_at(meter, meter->frames)->level;
    for (size_t band = 0; band < BANDS; band++) {
        float sum = 0;
        for (size_t i = 0; i < SMOOTHED; i++) sum += meter->powers[i][band];
        level[band] = sum < FLT_MAX ? sum : FLT_MAX;
    }
    /* Nothing is quieter than the last bit of 16. */
    meter->kernels->log(BANDS, level, (float)(SMOOTHED * meter->window));
    find_floor(meter, meter->frames++);
}

size_t eg_speech_meter_take(eg_speech_meter *meter, const float *samples, size_t count) {
    const size_t taken = MIN(count, meter->window - meter->filled);
    memcpy(meter->samples + meter->filled, samples, taken * sizeof *samples);
    if ((meter->filled += taken) < meter->window) return taken;
    add_window(meter);
    meter->filled -= meter->hop;
    memmove(meter->samples, meter->samples + meter->hop, meter->filled * sizeof *samples);
    return taken;
}

size_t eg_speech_meter_frames(const eg_speech_meter *meter, bool ended) {
    return ended || meter->frames >= FIRST_SPAN ? meter->frames : 0;
}

size_t eg_speech_meter_hop(const eg_speech_meter *meter) { return meter->hop; }

size_t eg_speech_meter_centre(const eg_speech_meter *meter, size_t frame) {
    return frame * meter->hop + ((SMOOTHED - 1) * meter->hop + meter->window) / 2;
}

float eg_speech_meter_loudness(const eg_speech_meter *meter, size_t frame) {
    const float *level = frame_at(meter, frame)->level;
    float sum = 0;
    for (size_t band = 0; band < BANDS; band++) sum += level[band];
    return sum;
}

static const float *floor_at(const eg_speech_meter *meter, size_t frame) {
    return frame_at(meter, MAX(frame, MIN(meter->frames, FIRST_SPAN) - 1))->floor;
}

static float score_over(const eg_speech_meter *meter, size_t frame, const float *floor) {
    const float *level = frame_at(meter, frame)->level;
    float sum = 0;
    for (size_t band = 0; band < BANDS; band++) {
        const float z = DEVIATIONS * ((level[band] - floor[band]) / meter->excess[band] - 1);
        sum += z > 0 ? z * z : 0;
    }
    return sum / (2 * BANDS);
}

float eg_speech_meter_score(const eg_speech_meter *meter, size_t frame) {
    return score_over(meter, frame, floor_at(meter, frame));
}

float eg_speech_meter_hindsight(const eg_speech_meter *meter, size_t frame) {
    float highest[BANDS] = {};
    for (size_t later = frame; later < MIN(frame + FLOOR_SPAN, meter->frames); later++) {
        const float *floor = floor_at(meter, later);
        for (size_t band = 0; band < BANDS; band++) highest[band] = MAX(highest[band], floor[band]);
    }
    return score_over(meter, frame, highest);
}

void eg_speech_meter_learn(eg_speech_meter *meter, size_t frame) {
    const float *level = frame_at(meter, frame)->level, *floor = floor_at(meter, frame);
    meter->weight = MIN(meter->weight + 1, MOST_WEIGHT);
    for (size_t band = 0; band < BANDS; band++) {
        float *excess = &meter->excess[band];
        *excess = MAX(*excess + (level[band] - floor[band] - *excess) / (float)meter->weight, LEAST_EXCESS);
    }
}

void eg_speech_meter_doubt(eg_speech_meter *meter) {
    for (size_t band = 0; band < BANDS; band++)
        meter->excess[band] += MAX(WARY_EXCESS - meter->excess[band], 0) / FADING;
}
