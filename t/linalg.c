/* Each factorisation against the equation that defines it, on seeded matrices. */
#include "core/linalg/linalg.h"

#include "core/base/random.h"

enum { N = 13, COLS = 5 };

static void fill(size_t count, double *values, uint64_t seed) {
    eg_random random = {seed};
    for (size_t i = 0; i < count; i++) values[i] = eg_random_normal(&random);
}

static void fill_definite(double *a, uint64_t seed) {
    double factor[N * 2 * N];
    fill(G_N_ELEMENTS(factor), factor, seed);
    eg_product(N, 2 * N, N, factor, EG_AS_IS, factor, EG_TRANSPOSED, a);
}

static void assert_near(size_t count, const double *got, const double *expected) {
    for (size_t i = 0; i < count; i++) g_assert_cmpfloat_with_epsilon(got[i], expected[i], 1e-9);
}

/* null stands for ones. */
static void assert_diagonal(const double *a, const double *diagonal) {
    double expected[N * N] = {};
    for (size_t i = 0; i < N; i++) expected[i * N + i] = diagonal ? diagonal[i] : 1;
    assert_near(N * N, a, expected);
}

static void test_product(void) {
    const double a[] = {1, 2, 3, 4, 5, 6}, a_turned[] = {1, 4, 2, 5, 3, 6};
    const double b[] = {1, 0, 2, 0, 0, 1, 0, 3, 1, 1, 1, 1}, b_turned[] = {1, 0, 1, 0, 1, 1, 2, 0, 1, 0, 3, 1};
    double c[8];
    for (int turn = 0; turn < 4; turn++) {
        eg_product(2, 3, 4, turn & 1 ? a_turned : a, turn & 1, turn & 2 ? b_turned : b, turn >> 1, c);
        assert_near(8, c, (double[]){4, 5, 5, 9, 10, 11, 14, 21});
    }
    eg_product(2, 0, 4, a, EG_AS_IS, b, EG_AS_IS, c);
    assert_near(8, c, (double[8]){});
}

static void test_invert_and_solve(void) {
    double a[N * N], inverse[N * N], product[N * N], x[N * COLS], b[N * COLS];
    fill(N * N, a, 1);
    memcpy(inverse, a, sizeof a);
    g_assert_true(eg_invert(N, inverse, nullptr, nullptr));
    eg_product(N, N, N, a, EG_AS_IS, inverse, EG_AS_IS, product);
    assert_diagonal(product, nullptr);
    fill(N * COLS, x, 2);
    eg_product(N, N, COLS, a, EG_AS_IS, x, EG_AS_IS, b);
    g_assert_true(eg_solve(N, COLS, a, b, nullptr));
    assert_near(N * COLS, b, x);
}

static void test_determinant(void) {
    double a[] = {0, 2, 1, 3, 0, 0, 1, 1, 4}, log_det = 0;
    int sign = 0;
    g_assert_true(eg_log_determinant(3, a, &log_det, &sign, nullptr));
    g_assert_cmpfloat_with_epsilon(sign * exp(log_det), -21, 1e-12);
    g_assert_true(eg_invert(3, a, &log_det, nullptr));
    g_assert_cmpfloat_with_epsilon(log_det, log(21), 1e-12);
    g_assert_true(eg_log_determinant(2, (double[]){1, 2, 2, 4}, &log_det, &sign, nullptr));
    g_assert_cmpint(sign, ==, 0);
}

static void test_cholesky(void) {
    double a[N * N], lower[N * N], product[N * N];
    fill_definite(a, 3);
    memcpy(lower, a, sizeof a);
    g_assert_true(eg_cholesky(N, lower, nullptr));
    for (size_t i = 0; i < N * N; i++) g_assert_true(i % N <= i / N || lower[i] == 0);
    eg_product(N, N, N, lower, EG_AS_IS, lower, EG_TRANSPOSED, product);
    assert_near(N * N, product, a);
}

/* V M V' is diagonal; null stands for M = I. */
static void assert_diagonalises(const double *vectors, const double *m, const double *diagonal) {
    double half[N * N], whole[N * N];
    if (m) eg_product(N, N, N, vectors, EG_AS_IS, m, EG_AS_IS, half);
    eg_product(N, N, N, m ? half : vectors, EG_AS_IS, vectors, EG_TRANSPOSED, whole);
    assert_diagonal(whole, diagonal);
}

static void test_eigen(const void *generalised) {
    double a[N * N], b[N * N], values[N], vectors[N * N];
    fill_definite(a, 4);
    fill_definite(b, 5);
    g_assert_true(eg_eigen(N, a, generalised ? b : nullptr, values, vectors, nullptr));
    assert_diagonalises(vectors, a, values);
    assert_diagonalises(vectors, generalised ? b : nullptr, nullptr);
    for (size_t i = 0; i < N; i++) {
        g_assert_true(i == 0 || values[i] < values[i - 1]);
        double largest = 0;
        for (size_t j = 0; j < N; j++)
            if (fabs(vectors[i * N + j]) > fabs(largest)) largest = vectors[i * N + j];
        g_assert_cmpfloat(largest, >, 0);
    }
}

static void assert_refused(bool done, GError **error) {
    g_assert_false(done);
    g_assert_error(*error, EG_ERROR, EG_EDATA);
    g_clear_error(error);
}

static void test_refusals(void) {
    GError *error = nullptr;
    double values[2], vectors[4];
    assert_refused(eg_invert(3, (double[]){1, 2, 3, 4, 5, 6, 7, 8, 9}, nullptr, &error), &error);
    assert_refused(eg_solve(2, 1, (double[]){1, 2, 2, 4}, (double[]){1, 1}, &error), &error);
    assert_refused(eg_cholesky(2, (double[]){1, 2, 2, 1}, &error), &error);
    assert_refused(eg_eigen(2, (double[]){1, 0, 0, 1}, (double[]){1, 2, 2, 1}, values, vectors, &error), &error);
    assert_refused(eg_eigen(2, (double[]){NAN, 0, 0, 1}, nullptr, values, vectors, &error), &error);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, nullptr);
    g_test_add_func("/linalg/product", test_product);
    g_test_add_func("/linalg/invert-and-solve", test_invert_and_solve);
    g_test_add_func("/linalg/determinant", test_determinant);
    g_test_add_func("/linalg/cholesky", test_cholesky);
    g_test_add_data_func("/linalg/eigen", nullptr, test_eigen);
    g_test_add_data_func("/linalg/generalised-eigen", "yes", test_eigen);
    g_test_add_func("/linalg/refusals", test_refusals);
    return g_test_run();
}
