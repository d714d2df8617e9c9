/* The band limit: a Blackman-windowed sinc, centred so that nothing is delayed. An edge is 6 dB down, and the slope
 * around it is TRANSITION wide. */
#include "core/channel/stages.h"
#include "core/simd/simd.h"

static constexpr double TRANSITION = 200.0; /* Hz */
static constexpr double BLACKMAN_WIDTH = 5.5;

enum { PIECE = 1 << 14 };

/* The ideal low-pass response, for an edge given in cycles a sample. */
static double low_pass(double edge, double at) { return at == 0 ? 2 * edge : sin(2 * G_PI * edge * at) / (G_PI * at); }

static float *design(double low, double high, size_t half) {
    float *taps = g_new(float, 2 * half + 1);
    for (size_t i = 0; i <= half; i++) {
        const double at = (double)i, angle = G_PI * at / (double)(half + 1);
        const double window = 0.42 + 0.5 * cos(angle) + 0.08 * cos(2 * angle);
        taps[half - i] = taps[half + i] = (float)(window * (low_pass(high, at) - low_pass(low, at)));
    }
    return taps;
}

bool eg_limit_band(const eg_stage_context *context, eg_transmission *signal, GError **err) {
    const eg_channel *channel = context->channel;
    const double low = channel->low / signal->rate, high = channel->high > 0 ? channel->high / signal->rate : 0.5;
    if (low == 0 && high >= 0.5) return true;
    if (low >= 0.5)
        return eg_fail(err, EG_EDATA, "-low is %g Hz, but the audio has nothing above %g", channel->low,
                       signal->rate / 2);
    const size_t half = (size_t)ceil(BLACKMAN_WIDTH * signal->rate / TRANSITION / 2), count = signal->samples->rows;
    g_autofree float *taps = design(low, MIN(high, 0.5), half);
    g_autofree float *padded = eg_alloc(count + 2 * half, sizeof *padded, err);
    eg_auto eg_matrix *out = padded ? eg_matrix_new(count, 1, err) : nullptr;
    if (!out) return false;
    memcpy(padded + half, signal->samples->data, count * sizeof *padded);
    const eg_kernels *kernels = eg_kernels_best();
    for (size_t at = 0; at < count; at += PIECE) {
        if (!eg_poll(context->run, EG_UNKNOWN_FRACTION, err)) return false;
        kernels->filter(MIN(PIECE, count - at), 2 * half + 1, taps, padded + at, 1, out->data + at);
    }
    return eg_replace_samples(signal, g_steal_pointer(&out));
}
