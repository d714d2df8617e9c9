#include "core/audio/audio.h"

#include <math.h>
#include <soxr.h>

enum { PIECE = 1 << 16 };

struct eg_resampler {
    soxr_t state;
};

static void clear_resampler(void *object) { soxr_delete(((eg_resampler *)object)->state); }

eg_resampler *eg_resampler_new(double from, double to, GError **err) {
    if (!eg_check_range("a sample rate", from, EG_LOWEST_RATE, EG_HIGHEST_RATE, err) ||
        !eg_check_range("a sample rate", to, EG_LOWEST_RATE, EG_HIGHEST_RATE, err))
        return nullptr;
    /* libsoxr builds shared tables when a resampler is made. */
    static GMutex lock;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    soxr_error_t error = nullptr;
    soxr_t state = soxr_create(from, to, 1, &error, nullptr, nullptr, nullptr);
    if (!state) return eg_fail_null(err, EG_EARG, "cannot resample from %g Hz to %g Hz: %s", from, to, error);
    eg_resampler *resampler = eg_object_new(sizeof *resampler, clear_resampler);
    resampler->state = state;
    return resampler;
}

size_t eg_resampler_run(eg_resampler *resampler, const float **in, size_t *count, float *out, size_t room) {
    size_t taken = 0, given = 0;
    soxr_process(resampler->state, *in, *count, &taken, out, room, &given);
    if (*in) *in += taken;
    *count -= taken;
    return given;
}

eg_matrix *eg_resample(const eg_matrix *samples, double from, double to, const eg_run *run, GError **err) {
    if (from == to) return eg_matrix_from(samples->data, samples->rows, 1, err);
    eg_auto eg_resampler *resampler = eg_resampler_new(from, to, err);
    eg_auto eg_matrix *out =
        resampler ? eg_matrix_new((size_t)round((double)samples->rows * to / from), 1, err) : nullptr;
    if (!out) return nullptr;
    const float *in = samples->data;
    for (size_t left = samples->rows, done = 0; done < out->rows;) {
        if (!eg_poll(run, (double)done / (double)out->rows, err)) return nullptr;
        if (left == 0) in = nullptr;
        const size_t given = eg_resampler_run(resampler, &in, &left, out->data + done, MIN(out->rows - done, PIECE));
        if (given == 0 && !in) break;
        done += given;
    }
    return g_steal_pointer(&out);
}
