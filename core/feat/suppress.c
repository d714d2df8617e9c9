#include "core/feat/suppress.h"

#include <glib.h>

static constexpr float MOST_GAIN = 20.0F;
static constexpr float PEAK_DECAY = 0.85F;
static constexpr float MASKED_SHARE = 0.2F;
enum { NEIGHBOURS = 4 };

static inline float follow_troughs(float level, float energy) {
    return level + (energy >= level ? 0.005F : 0.5F) * (energy - level);
}

void eg_suppress_frame(size_t bands, const float *in, bool is_first, float *state, float *out) {
    float *power = state, *noise = power + bands, *floors = noise + bands, *peaks = floors + bands,
          *gains = peaks + bands;
    for (size_t i = 0; is_first && i < bands; i++) {
        power[i] = in[i];
        noise[i] = floors[i] = in[i] / MOST_GAIN;
        peaks[i] = 0;
    }
#pragma omp simd
    for (size_t i = 0; i < bands; i++) {
        /* The bound keeps digital silence from decaying into subnormal numbers, which are slow. */
        power[i] = MAX(0.7F * power[i] + 0.3F * in[i], 1e-10F);
        noise[i] = follow_troughs(noise[i], power[i]);
        const float signal = MAX(power[i] - noise[i], 1.0F), peak = PEAK_DECAY * peaks[i];
        const float masked = signal < PEAK_DECAY * peak ? MASKED_SHARE * peak : signal;
        floors[i] = follow_troughs(floors[i], signal);
        peaks[i] = MAX(peak, signal);
        const float gain = MAX(masked, floors[i]) / power[i];
        gains[i] = CLAMP(gain, 1 / MOST_GAIN, MOST_GAIN);
    }
    for (size_t i = 0; i < bands; i++) {
        const size_t first = MAX(i, NEIGHBOURS) - NEIGHBOURS, end = MIN(i + NEIGHBOURS + 1, bands);
        float sum = 0;
        for (size_t k = first; k < end; k++) sum += gains[k];
        out[i] = in[i] * sum / (float)(end - first);
    }
}
