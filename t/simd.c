/* Every kernel variant against plain double-precision loops, on seeded data and odd sizes. */
#include "core/simd/simd.h"
#include "core/base/random.h"

#include <complex.h>
#include <float.h>

static float *normals(eg_random *random, size_t count, double scale) {
    float *values = g_new(float, count);
    for (size_t i = 0; i < count; i++) values[i] = (float)(scale * eg_random_normal(random));
    return values;
}

static void check_product(const eg_kernels *kernels, size_t rows, size_t inner, size_t cols) {
    eg_random random = {rows * 1000 + cols};
    const size_t a_stride = inner + 3, b_stride = cols + 1;
    g_autofree float *a = normals(&random, rows * a_stride, 1);
    g_autofree float *b = normals(&random, inner * b_stride, 1);
    g_autofree float *c = normals(&random, rows * cols, 1);
    kernels->product(rows, inner, cols, a, a_stride, b, b_stride, c, cols);
    for (size_t i = 0; i < rows; i++)
        for (size_t j = 0; j < cols; j++) {
            double sum = 0, magnitude = 0;
            for (size_t k = 0; k < inner; k++) {
                const double term = (double)a[i * a_stride + k] * b[k * b_stride + j];
                sum += term;
                magnitude += fabs(term);
            }
            g_assert_cmpfloat(fabs(c[i * cols + j] - sum), <=, (double)inner * FLT_EPSILON * magnitude);
        }
}

static void test_product(const void *kernels) {
    for (size_t rows = 1; rows <= 15; rows++)
        for (size_t cols = EG_LANES; cols <= 7 * EG_LANES; cols += EG_LANES) check_product(kernels, rows, 27, cols);
}

static void test_transpose(const void *variant) {
    const eg_kernels *kernels = variant;
    eg_random random = {1};
    for (size_t rows = 1; rows < 50; rows += 3)
        for (size_t cols = 1; cols < 50; cols += 5) {
            g_autofree float *from = normals(&random, rows * cols, 1);
            g_autofree float *to = g_new(float, cols *rows);
            kernels->transpose(rows, cols, from, cols, to, rows);
            for (size_t i = 0; i < rows * cols; i++) g_assert_cmpfloat(to[i % cols * rows + i / cols], ==, from[i]);
        }
}

static void test_log_sum_exp(const void *variant) {
    enum { ROWS = 7, COLS = 3 * EG_LANES };
    const eg_kernels *kernels = variant;
    const float weights[ROWS] = {0.3F, 1e-6F, 0.2F, 0.1F, 0.05F, 0.15F, 0.2F};
    eg_random random = {2};
    for (int power = -1; power < 4; power++) {
        g_autofree float *logs = normals(&random, ROWS * COLS, pow(10, power));
        g_autofree float *values = g_memdup2(logs, sizeof(float[ROWS][COLS]));
        float peak[COLS], cost[COLS];
        kernels->exp_from_peak(ROWS, COLS, values, peak);
        kernels->mixture_cost(ROWS, COLS, weights, values, peak, cost);
        for (size_t j = 0; j < COLS; j++) {
            double highest = -INFINITY, sum = 0;
            for (size_t i = 0; i < ROWS; i++) highest = MAX(highest, logs[i * COLS + j]);
            for (size_t i = 0; i < ROWS; i++) sum += weights[i] * exp(logs[i * COLS + j] - highest);
            g_assert_cmpfloat(fabs(cost[j] + highest + log(sum)), <=, 1e-5 + 2 * FLT_EPSILON * fabs(highest));
        }
    }
}

static void test_shared_costs(const void *variant) {
    enum { COUNT = 53, ROWS = 9, COLS = 5 * EG_LANES };
    const eg_kernels *kernels = variant;
    eg_random random = {3};
    g_autofree float *weights = normals(&random, COUNT * ROWS, 1), *values = normals(&random, ROWS * COLS, 30);
    for (size_t i = 0; i < COUNT * ROWS; i++) weights[i] = fabsf(weights[i]);
    float peak[COLS], costs[COUNT][COLS], alone[COLS], sum[COLS];
    kernels->exp_from_peak(ROWS, COLS, values, peak);
    kernels->shared_costs(COUNT, ROWS, COLS, weights, values, peak, costs[0]);
    for (size_t i = 0; i < COUNT; i++) {
        kernels->mixture_cost(ROWS, COLS, weights + i * ROWS, values, peak, alone);
        for (size_t j = 0; j < COLS; j++) g_assert_cmpfloat(fabsf(costs[i][j] - alone[j]), <=, 2e-5);
    }
    kernels->weighted_sum(COLS, 2, (const float[]){0.5F, 2}, (const float *[]){costs[7], costs[3]}, sum);
    for (size_t j = 0; j < COLS; j++) g_assert_cmpfloat(sum[j], ==, 0.5F * costs[7][j] + 2 * costs[3][j]);
}

static void test_log(const void *variant) {
    enum { COUNT = 1001 };
    const eg_kernels *kernels = variant;
    eg_random random = {3};
    g_autofree float *logs = normals(&random, COUNT, 8);
    float values[COUNT];
    double sums[COUNT] = {};
    for (size_t i = 0; i < COUNT; i++) values[i] = expf(logs[i]);
    kernels->log(COUNT, values, 1e-6F);
    kernels->add_to_doubles(COUNT, values, sums);
    for (size_t i = 0; i < COUNT; i++) {
        const double expected = MAX(logs[i], log(1e-6));
        g_assert_cmpfloat(fabs(sums[i] - expected), <=, 3 * FLT_EPSILON * (1 + fabs(expected)));
    }
}

static void test_filter(const void *variant) {
    enum { TAPS = 5, STRIDE = 13, MOST = 70 };
    const eg_kernels *kernels = variant;
    eg_random random = {4};
    g_autofree float *weights = normals(&random, TAPS, 1);
    for (size_t count = 1; count <= MOST; count++) {
        g_autofree float *in = normals(&random, count + (TAPS - 1) * STRIDE, 1);
        g_autofree float *out = g_new(float, count);
        kernels->filter(count, TAPS, weights, in, STRIDE, out);
        for (size_t i = 0; i < count; i++) {
            double sum = 0;
            for (size_t k = 0; k < TAPS; k++) sum += (double)weights[k] * in[i + k * STRIDE];
            g_assert_cmpfloat(fabs(out[i] - sum), <=, 20 * FLT_EPSILON);
        }
    }
}

static void test_scaled_difference(const void *variant) {
    const eg_kernels *kernels = variant;
    eg_random random = {9};
    for (size_t count = 1; count <= 50; count++) {
        g_autofree float *a = normals(&random, count, 1);
        g_autofree float *b = normals(&random, count, 1);
        g_autofree float *out = g_new(float, count);
        kernels->scaled_difference(count, a, b, 0.5F, out);
        for (size_t i = 0; i < count; i++) g_assert_cmpfloat(out[i], ==, (a[i] - b[i]) / 2);
    }
}

static void test_taper(const void *variant) {
    const eg_kernels *kernels = variant;
    eg_random random = {5};
    for (size_t count = 2; count <= 100; count++) {
        g_autofree float *x = normals(&random, count, 1);
        g_autofree float *window = normals(&random, count, 1);
        g_autofree float *out = g_new(float, count);
        const bool centred = count % 3 > 0;
        kernels->taper(count, x, centred, 0.75F, window, out);
        double mean = 0;
        for (size_t i = 0; centred && i < count; i++) mean += x[i] / (double)count;
        for (size_t i = 0; i < count; i++) {
            const double expected = window[i] * (x[i] - mean - 0.75 * (x[i > 0 ? i - 1 : 0] - mean));
            g_assert_cmpfloat(fabs(out[i] - expected), <=, 20 * FLT_EPSILON);
        }
    }
}

/* Term k of the transform of `count` numbers that lie `stride` apart. */
static double complex fourier(const float *x, size_t count, size_t stride, size_t k) {
    double complex sum = 0;
    for (size_t n = 0; n < count; n++) sum += x[n * stride] * cexp(-2 * G_PI * I * (double)(k * n) / (double)count);
    return sum;
}

static void test_real_power(const void *variant) {
    enum { MOST = 128 };
    const eg_kernels *kernels = variant;
    eg_random random = {6};
    for (size_t half = 1; half <= MOST; half *= 2) {
        g_autofree float *x = normals(&random, 2 * half, 1);
        float z[2 * MOST + 2], cosines[MOST + 1], sines[MOST + 1], power[MOST + 1];
        for (size_t k = 0; k <= half; k++) {
            const double complex term = fourier(x, half, 2, k) + I * fourier(x + 1, half, 2, k);
            z[2 * k] = (float)creal(term), z[2 * k + 1] = (float)cimag(term);
            cosines[k] = (float)cos(G_PI * (double)k / (double)half);
            sines[k] = (float)sin(G_PI * (double)k / (double)half);
        }
        kernels->real_power(half, z, cosines, sines, power);
        for (size_t k = 0; k <= half; k++)
            g_assert_cmpfloat(fabs(power[k] - pow(cabs(fourier(x, 2 * half, 1, k)), 2)), <=,
                              100 * FLT_EPSILON * (double)half);
    }
}

static void add_test(const eg_kernels *kernels, const char *name, GTestDataFunc test) {
    g_autofree char *path = g_strdup_printf("/simd/%s/%s", kernels->name, name);
    g_test_add_data_func(path, kernels, test);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, nullptr);
    const eg_kernels *kernels = nullptr;
    for (size_t i = 0; (kernels = eg_kernels_variant(i)); i++) {
        add_test(kernels, "product", test_product);
        add_test(kernels, "transpose", test_transpose);
        add_test(kernels, "log-sum-exp", test_log_sum_exp);
        add_test(kernels, "shared-costs", test_shared_costs);
        add_test(kernels, "log", test_log);
        add_test(kernels, "filter", test_filter);
        add_test(kernels, "scaled-difference", test_scaled_difference);
        add_test(kernels, "taper", test_taper);
        add_test(kernels, "real-power", test_real_power);
    }
    return g_test_run();
}
