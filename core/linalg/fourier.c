#include "core/linalg/fourier.h"

#include "core/base/options.h"

#include <fftw3.h>

GMutexLocker *eg_lock_fftw(void) {
    static GMutex lock;
    return g_mutex_locker_new(&lock);
}

typedef struct {
    size_t size;
    float *block;
    fftwf_complex *spectrum, *response;
    fftwf_plan forward, backward; /* from the block to the spectrum, and back */
} convolver;

static void clear_convolver(void *object) {
    convolver *c = object;
    g_autoptr(GMutexLocker) locker = eg_lock_fftw();
    g_clear_pointer(&c->forward, fftwf_destroy_plan);
    g_clear_pointer(&c->backward, fftwf_destroy_plan);
    g_free(c->block);
    g_free(c->spectrum);
    g_free(c->response);
}

static void plan(convolver *c) {
    g_autoptr(GMutexLocker) locker = eg_lock_fftw();
    c->forward = fftwf_plan_dft_r2c_1d((int)c->size, c->block, c->spectrum, FFTW_ESTIMATE);
    c->backward = fftwf_plan_dft_c2r_1d((int)c->size, c->spectrum, c->block, FFTW_ESTIMATE);
}

static convolver *convolver_new(const eg_matrix *taps, GError **err) {
    if (!eg_check_range("the length of a response, in samples,", (double)taps->rows, 1, 1 << 28, err)) return nullptr;
    eg_auto convolver *c = eg_object_new(sizeof *c, clear_convolver);
    c->size = 1024;
    while (c->size < 2 * taps->rows) c->size *= 2;
    const size_t bins = c->size / 2 + 1;
    c->block = eg_alloc(c->size, sizeof *c->block, err);
    c->spectrum = c->block ? eg_alloc(bins, sizeof *c->spectrum, err) : nullptr;
    c->response = c->spectrum ? eg_alloc(bins, sizeof *c->response, err) : nullptr;
    if (!c->response) return nullptr;
    plan(c);
    for (size_t k = 0; k < taps->rows; k++) c->block[k] = taps->data[k] / (float)c->size;
    fftwf_execute_dft_r2c(c->forward, c->block, c->response);
    return g_steal_pointer(&c);
}

static void filter_block(const convolver *c) {
    fftwf_execute(c->forward);
    fftwf_complex *z = c->spectrum, *h = c->response;
#pragma omp simd
    for (size_t k = 0; k < c->size / 2 + 1; k++) {
        const float real = z[k][0] * h[k][0] - z[k][1] * h[k][1];
        z[k][1] = z[k][0] * h[k][1] + z[k][1] * h[k][0];
        z[k][0] = real;
    }
    fftwf_execute(c->backward);
}

/* Overlap and add. */
eg_matrix *eg_convolve(const eg_matrix *x, const eg_matrix *taps, size_t lead, const eg_run *run, GError **err) {
    eg_auto convolver *c = convolver_new(taps, err);
    eg_auto eg_matrix *y = c ? eg_matrix_new(x->rows, 1, err) : nullptr;
    if (!y) return nullptr;
    const size_t hop = c->size - taps->rows + 1;
    for (size_t at = 0; at < x->rows; at += hop) {
        if (!eg_poll(run, EG_UNKNOWN_FRACTION, err)) return nullptr;
        const size_t count = MIN(hop, x->rows - at), end = MIN(at + c->size, x->rows + lead);
        memcpy(c->block, x->data + at, count * sizeof(float));
        memset(c->block + count, 0, (c->size - count) * sizeof(float));
        filter_block(c);
#pragma omp simd
        for (size_t t = MAX(at, lead); t < end; t++) y->data[t - lead] += c->block[t - at];
    }
    return g_steal_pointer(&y);
}
