/* The window's samples are transformed as half as many complex numbers, which FFTW does more than twice as fast as
 * its real transform; a kernel untangles the result as it takes the powers. */
#include "core/feat/internal.h"

#include "core/linalg/fourier.h"

#include <fftw3.h>
#include <math.h>

struct eg_analyser {
    size_t window, half;
    bool centred;
    float emphasis;
    float *taper, *cosines, *sines;
    fftwf_plan plan;
};

static void clear_analyser(void *object) {
    eg_analyser *analyser = object;
    g_autoptr(GMutexLocker) locker = eg_lock_fftw();
    fftwf_destroy_plan(analyser->plan);
    g_free(analyser->taper);
    g_free(analyser->cosines);
    g_free(analyser->sines);
}

static double window_height(int shape, double position) {
    const double hann = 0.5 - 0.5 * cos(2 * G_PI * position);
    const double heights[] = {0.08 + 0.92 * hann, hann, pow(hann, 0.85), 1};
    return heights[shape];
}

static fftwf_complex *transform_in(const eg_analyser *analyser, float *scratch) {
    return (fftwf_complex *)(scratch + eg_padded(2 * analyser->half));
}

eg_analyser *eg_analyser_new(size_t window, const eg_step_params *params) {
    size_t half = 1;
    while (2 * half < MAX(window, params->points)) half *= 2;
    eg_analyser *analyser = eg_object_new(sizeof *analyser, clear_analyser);
    *analyser = (eg_analyser){window,
                              half,
                              params->centred,
                              (float)params->emphasis,
                              eg_alloc(window, sizeof(float), nullptr),
                              g_new(float, half),
                              g_new(float, half)};
    for (size_t i = 0; i < window; i++)
        analyser->taper[i] = (float)window_height(params->shape, (double)i / (double)(window - 1));
    for (size_t k = 0; k < half; k++) {
        analyser->cosines[k] = (float)cos(G_PI * (double)k / (double)half);
        analyser->sines[k] = (float)sin(G_PI * (double)k / (double)half);
    }
    g_autofree float *scratch = eg_alloc(eg_analyser_scratch(analyser), sizeof *scratch, nullptr);
    g_autoptr(GMutexLocker) locker = eg_lock_fftw();
    analyser->plan = fftwf_plan_dft_1d((int)half, (fftwf_complex *)scratch, transform_in(analyser, scratch),
                                       FFTW_FORWARD, FFTW_ESTIMATE | FFTW_PRESERVE_INPUT);
    return analyser;
}

size_t eg_analyser_bins(const eg_analyser *analyser) { return analyser->half + 1; }

size_t eg_analyser_scratch(const eg_analyser *analyser) { return 2 * eg_padded(2 * analyser->half) + EG_LANES; }

void eg_analyse(const eg_analyser *analyser, const eg_kernels *kernels, const float *samples, float *scratch,
                float *power) {
    fftwf_complex *z = transform_in(analyser, scratch);
    kernels->taper(analyser->window, samples, analyser->centred, analyser->emphasis, analyser->taper, scratch);
    fftwf_execute_dft(analyser->plan, (fftwf_complex *)scratch, z);
    memcpy(z[analyser->half], z[0], sizeof *z);
    kernels->real_power(analyser->half, z[0], analyser->cosines, analyser->sines, power);
}
