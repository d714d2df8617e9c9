/* Pipelines against plain double-precision formulas, on signals long enough to cross many of the stream's pieces. */
#include "core/base/random.h"
#include "core/feat/feature_set.h"

#include <complex.h>

enum { RATE = 16000, WINDOW = 400, BINS = 257, BANDS = 23, CEPSTRA = 13 };

static const eg_step_type *type_named(const char *name) {
    size_t i = 0;
    while (strcmp(eg_step_type_at(i)->name, name) != 0) i++;
    return eg_step_type_at(i);
}

/* ADD(pipeline, "step", "RESULT", "SOURCE", p.field = value, ...) */
#define ADD(pipeline, step, name, source, ...)                                                                         \
    do {                                                                                                               \
        eg_step_params p = type_named(step)->defaults;                                                                 \
        __VA_ARGS__;                                                                                                   \
        g_assert_true(eg_pipeline_add(pipeline, type_named(step), &p, name, (const char *[]){source, nullptr},         \
                                      nullptr, nullptr));                                                              \
    } while (0)

static eg_matrix *noise(size_t rows, size_t cols, double scale) {
    eg_random random = {rows};
    eg_matrix *matrix = eg_matrix_new(rows, cols, nullptr);
    for (size_t i = 0; i < rows * cols; i++) matrix->data[i] = (float)(scale * (1 + eg_random_normal(&random)));
    return matrix;
}

static eg_pipeline *starting_with(eg_form form) {
    eg_pipeline *pipeline = eg_pipeline_new("", true);
    eg_pipeline_add_input(pipeline, "X", &form);
    return pipeline;
}

/* The last node's result. */
static eg_matrix *run(const eg_pipeline *pipeline, const eg_matrix *input) {
    eg_auto eg_job *job = eg_job_new(pipeline);
    job->slots[0].given = *input;
    job->slots[job->count - 1].want = EG_WANTED;
    g_assert_true(eg_pipeline_run(pipeline, job, nullptr, nullptr));
    return eg_ref(job->slots[job->count - 1].result);
}

static void reference_power(const float *x, double *power) {
    double mean = 0, y[WINDOW];
    for (size_t n = 0; n < WINDOW; n++) mean += x[n] / (double)WINDOW;
    for (size_t n = 0; n < WINDOW; n++)
        y[n] = (x[n] - mean - 0.97 * (x[n > 0 ? n - 1 : 0] - mean)) * pow(sin(G_PI * (double)n / (WINDOW - 1)), 1.7);
    for (size_t k = 0; k < BINS; k++) {
        const double complex turn = cexp(-G_PI * I * (double)k / (BINS - 1));
        double complex sum = 0;
        for (size_t n = WINDOW; n-- > 0;) sum = sum * turn + y[n];
        power[k] = pow(cabs(sum), 2);
    }
}

static double mel(double hertz) { return 2595 * log10(1 + hertz / 700); }

static void reference_bands(const float *x, double *bands) {
    double power[BINS];
    reference_power(x, power);
    const double spacing = (mel(RATE / 2.0) - mel(20)) / (BANDS + 1);
    for (size_t i = 0; i < BANDS; i++) {
        bands[i] = 0;
        for (size_t k = 0; k < BINS; k++) {
            const double distance = (mel(31.25 * (double)k) - mel(20)) / spacing - (double)(i + 1);
            bands[i] += MAX(1 - fabs(distance), 0) * power[k];
        }
    }
}

static eg_pipeline *starting_with_spectrum(void) {
    eg_pipeline *pipeline = starting_with((eg_form){EG_SAMPLES, 1, RATE, 1.0 / RATE});
    ADD(pipeline, "spectrum", "FFT", "X", p.window = (eg_time){0.025, true}, p.centred = true, p.emphasis = 0.97,
        p.shape = 2);
    return pipeline;
}

static void test_mfcc(void) {
    eg_auto eg_matrix *samples = noise(30001, 1, 1000);
    eg_auto eg_pipeline *pipeline = starting_with_spectrum();
    ADD(pipeline, "melscale", "MEL", "FFT", p.bands = BANDS);
    ADD(pipeline, "log", "MEL", "MEL", p.m = 1);
    ADD(pipeline, "dct", "CEP", "MEL", p.lifter = 22);
    eg_auto eg_matrix *cepstra = run(pipeline, samples);
    g_assert_cmpuint(cepstra->rows, ==, 1 + (30001 - WINDOW) / 160);
    for (size_t t = 0; t < cepstra->rows; t++) {
        double bands[BANDS];
        reference_bands(samples->data + 160 * t, bands);
        for (size_t k = 0; k < CEPSTRA; k++) {
            double sum = 0;
            for (size_t i = 0; i < BANDS; i++) sum += log(bands[i]) * cos(G_PI / BANDS * ((double)i + 0.5) * (double)k);
            const double expected = sum * sqrt((k ? 2.0 : 1.0) / BANDS) * (1 + 11 * sin(G_PI * (double)k / 22));
            g_assert_cmpfloat(fabs(eg_row(cepstra, t)[k] - expected), <=, 1e-3);
        }
    }
}

/* The all-pole model that PLP's cepstra describe must have the same first autocorrelations as the loudness spectrum. */
static void test_plp(void) {
    enum { POINTS = 512, TERMS = 64 };
    eg_auto eg_matrix *samples = noise(WINDOW, 1, 1000);
    eg_auto eg_pipeline *pipeline = starting_with_spectrum();
    ADD(pipeline, "plp", "PLP", "FFT", p.order = 4, p.count = TERMS);
    eg_auto eg_matrix *cepstra = run(pipeline, samples);
    double loudness[BANDS];
    reference_bands(samples->data, loudness);
    for (size_t i = 0; i < BANDS; i++) {
        const double centre = mel(20) + (mel(RATE / 2.0) - mel(20)) * (double)(i + 1) / (BANDS + 1);
        const double f2 = pow(700 * (pow(10, centre / 2595) - 1), 2);
        loudness[i] = pow(loudness[i] * f2 * f2 * (f2 + 1.44e6) / (pow(f2 + 1.6e5, 2) * (f2 + 9.61e6)), 0.33);
    }
    for (int lag = 0; lag <= 4; lag++) {
        double expected = (loudness[0] + loudness[BANDS - 1] * cos(G_PI * lag)) / 2 / (BANDS + 1), got = 0;
        for (int i = 0; i < BANDS; i++) expected += loudness[i] * cos(G_PI * lag * (i + 1) / (BANDS + 1)) / (BANDS + 1);
        for (int j = 0; j < POINTS; j++) {
            double log_power = cepstra->data[0];
            for (int n = 1; n < TERMS; n++) log_power += 2.0 * cepstra->data[n] * cos(2 * G_PI * n * j / POINTS);
            got += exp(log_power) * cos(2 * G_PI * lag * j / POINTS) / POINTS;
        }
        g_assert_cmpfloat(fabs(got - expected), <=, 1e-4 * loudness[BANDS - 1]);
    }
}

/* At 22,050 Hz, 10 ms is 220.5 samples. */
static void test_no_drift(void) {
    eg_auto eg_matrix *samples = noise(22050 * 20, 1, 1);
    eg_auto eg_pipeline *pipeline = starting_with((eg_form){EG_SAMPLES, 1, 22050, 1.0 / 22050});
    ADD(pipeline, "adc2pow", "POWER", "X", p.window = (eg_time){2});
    eg_auto eg_matrix *power = run(pipeline, samples);
    g_assert_cmpuint(power->rows, ==, 2000);
    for (size_t t = 0; t < power->rows; t++) {
        const float *x = samples->data + t * 441 / 2;
        g_assert_cmpfloat(fabs(power->data[t] - (pow(x[0], 2) + pow(x[1], 2)) / 2), <=, 1e-5);
    }
}

static double value_at(const eg_matrix *x, long t, size_t i) {
    return eg_row(x, (size_t)CLAMP(t, 0, (long)x->rows - 1))[i];
}

static double slope_at(const eg_matrix *x, long t, size_t i) {
    t = CLAMP(t, 0, (long)x->rows - 1);
    return (value_at(x, t + 1, i) - value_at(x, t - 1, i) + 2 * (value_at(x, t + 2, i) - value_at(x, t - 2, i))) / 10;
}

/* Each step repeats the first and last frame of its own source. */
static void check_reach(size_t rows, long delay, long context) {
    enum { COLS = 3 };
    eg_auto eg_matrix *x = noise(rows, COLS, 1);
    eg_auto eg_pipeline *pipeline = starting_with((eg_form){EG_FRAMES, COLS, RATE, 0.01});
    ADD(pipeline, "regression", "D", "X", p.delta.value = 2);
    ADD(pipeline, "shift", "LATE", "D", p.delta.value = (double)delay);
    ADD(pipeline, "adjacent", "STACKED", "LATE", p.delta.value = (double)context);
    eg_auto eg_matrix *y = run(pipeline, x);
    g_assert_cmpuint(y->rows, ==, rows);
    for (long t = 0; t < (long)rows; t++)
        for (size_t j = 0; j < y->cols; j++) {
            const long neighbour = t + (long)(j / COLS) - context;
            const double expected = slope_at(x, CLAMP(neighbour, 0, (long)rows - 1) - delay, j % COLS);
            g_assert_cmpfloat(fabs(eg_row(y, (size_t)t)[j] - expected), <=, 1e-6);
        }
}

static void test_reach(void) {
    static const size_t lengths[] = {1, 2, 5, 191, 192, 193, 384, 1000};
    for (size_t i = 0; i < G_N_ELEMENTS(lengths); i++) {
        check_reach(lengths[i], 3, 4);
        check_reach(lengths[i], -250, 0);
        check_reach(lengths[i], 250, 200);
    }
}

static void test_matmul(void) {
    for (size_t outputs = 1; outputs < 150; outputs += 13) {
        eg_auto eg_matrix *x = noise(301, 37, 1), *m = noise(outputs, 37, 1);
        eg_auto eg_feature_set *set = eg_feature_set_new();
        const uint64_t version = eg_version(set);
        eg_feature_set_put(set, "X", x, &(eg_form){EG_FRAMES, 37, RATE, 0.01}, nullptr);
        g_assert_true(eg_feature_set_step(set, type_named("matmul"), &(eg_step_params){.text = "M"}, "Y",
                                          (const char *[]){"X", nullptr}, m, nullptr, nullptr));
        const eg_matrix *y = eg_feature_set_need(set, "Y", nullptr);
        for (size_t i = 0; i < x->rows * outputs; i++) {
            double sum = 0;
            for (size_t k = 0; k < x->cols; k++) sum += (double)eg_row(m, i % outputs)[k] * eg_row(x, i / outputs)[k];
            g_assert_cmpfloat(fabs(y->data[i] - sum), <=, 1e-4);
        }
        g_assert_cmpuint(eg_version(set), ==, version);
        g_assert_true(eg_feature_set_put_matrix(set, "M", m, nullptr));
        g_assert_cmpuint(eg_version(set), >, version);
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, nullptr);
    g_test_add_func("/features/mfcc", test_mfcc);
    g_test_add_func("/features/plp", test_plp);
    g_test_add_func("/features/no-drift", test_no_drift);
    g_test_add_func("/features/reach", test_reach);
    g_test_add_func("/features/matmul", test_matmul);
    return g_test_run();
}
