/* Block scorers, on every kernel variant, against the formulas in double precision. */
#include "core/am/scorers.h"
#include "core/am/tied_scorer.h"
#include "core/base/random.h"

#include <float.h>

enum { BOOKS = 19, DISTRIBS = 45, FRAMES = 150 };
static const char *const feature_names[] = {"X", "Y"};
static const size_t dims[] = {39, 5};

static eg_matrix *random_matrix(eg_random *random, size_t rows, size_t cols, bool positive) {
    eg_matrix *matrix = eg_matrix_new(rows, cols, nullptr);
    for (size_t i = 0; i < rows * cols; i++)
        matrix->data[i] = (float)(positive ? 0.2 + eg_random_uniform(random) : 2 * eg_random_normal(random));
    return matrix;
}

/* Codebooks of 1 to 19 Gaussians over two features, each shared by two or three distributions. */
static eg_distrib_set *random_set(eg_random *random) {
    eg_auto eg_feature_set *features = eg_feature_set_new();
    eg_auto eg_codebook_set *books = eg_codebook_set_new(features);
    eg_distrib_set *set = eg_distrib_set_new(books);
    for (int32_t i = 0; i < DISTRIBS; i++) {
        const int32_t book = i % BOOKS;
        const size_t count = (size_t)book + 1, dim = dims[book % 2];
        g_autofree char *name = g_strdup_printf("%d", i), *book_name = g_strdup_printf("%d", book);
        g_autofree char *count_text = g_strdup_printf("%zu", count), *dim_text = g_strdup_printf("%zu", dim);
        eg_auto eg_matrix *means = random_matrix(random, count, dim, false);
        eg_auto eg_matrix *variances = random_matrix(random, count, dim, true);
        eg_auto eg_matrix *weights = random_matrix(random, 1, count, true);
        g_assert_true(eg_records_add(&eg_codebook_records, books,
                                     (const char *[]){book_name, feature_names[book % 2], count_text, dim_text}, 4,
                                     nullptr));
        g_assert_true(eg_codebook_set_gaussians(books, book, means, variances, nullptr));
        g_assert_true(eg_records_add(&eg_distrib_records, set, (const char *[]){name, book_name}, 2, nullptr));
        g_assert_true(eg_distrib_set_weights(set, i, weights->data, count, nullptr));
    }
    return set;
}

/* Two codebooks, of 70 and 65 Gaussians over Y, with 150 and 50 distributions; and one that has none. */
static eg_distrib_set *tied_set(eg_random *random) {
    static const char *const names[] = {"0", "1", "2"};
    eg_auto eg_feature_set *features = eg_feature_set_new();
    eg_auto eg_codebook_set *books = eg_codebook_set_new(features);
    eg_distrib_set *set = eg_distrib_set_new(books);
    for (int32_t book = 0; book < 3; book++) {
        eg_auto eg_matrix *means = random_matrix(random, book == 0 ? 70 : 65, dims[1], false);
        eg_auto eg_matrix *variances = random_matrix(random, means->rows, dims[1], true);
        g_assert_true(
            eg_records_add(&eg_codebook_records, books, (const char *[]){names[book], "Y", "1", "5"}, 4, nullptr));
        g_assert_true(eg_codebook_set_gaussians(books, book, means, variances, nullptr));
    }
    for (int32_t i = 0; i < 200; i++) {
        const int32_t book = i % 4 == 0 ? 2 : 0;
        g_autofree char *name = g_strdup_printf("%d", i);
        eg_auto eg_matrix *weights = random_matrix(random, 1, eg_codebook_at(books, book)->means->rows, true);
        g_assert_true(eg_records_add(&eg_distrib_records, set, (const char *[]){name, names[book]}, 2, nullptr));
        g_assert_true(eg_distrib_set_weights(set, i, weights->data, weights->cols, nullptr));
    }
    return set;
}

/* *magnitude gets the size of the terms that the kernel's expanded form adds up, which bounds its rounding. */
static double reference_cost(const eg_distrib_set *set, int32_t number, const float *frame, double *magnitude) {
    const eg_distrib *distrib = eg_distrib_at(set, number);
    const eg_codebook *book = eg_codebook_at(set->codebooks, distrib->book);
    double log_sum = -INFINITY;
    *magnitude = 0;
    for (size_t g = 0; g < book->means->rows; g++) {
        double log_density = log((double)distrib->weights->data[g]), size = 0;
        for (size_t d = 0; d < book->means->cols; d++) {
            const double mean = eg_row(book->means, g)[d], variance = eg_row(book->variances, g)[d];
            log_density -= (log(2 * G_PI * variance) + pow(frame[d] - mean, 2) / variance) / 2;
            size += 1 + pow(fabs((double)frame[d]) + fabs(mean), 2) / variance / 2;
        }
        log_sum = MAX(log_sum, log_density) + log1p(exp(-fabs(log_sum - log_density)));
        *magnitude = MAX(*magnitude, size);
    }
    return -log_sum;
}

static void check_scorer(const eg_distrib_set *set, const eg_mixtures *mixtures, const eg_matrix *const *features,
                         size_t block, bool selective) {
    eg_auto eg_scorer *scorer = eg_block_scorer_new(mixtures, nullptr, block, selective, nullptr);
    g_assert_true(eg_block_scorer_start(scorer, features, nullptr));
    for (size_t step = 0; step < FRAMES; step++) {
        const size_t frame = step < FRAMES / 2 ? step : step * 37 % FRAMES;
        const int32_t active[] = {(int32_t)(step % DISTRIBS), (int32_t)((step + BOOKS) % DISTRIBS),
                                  (int32_t)((step + 7) % DISTRIBS)};
        const float *costs = scorer->score(scorer, frame, selective ? active : nullptr, G_N_ELEMENTS(active));
        for (int32_t i = 0; i < (selective ? (int32_t)G_N_ELEMENTS(active) : DISTRIBS); i++) {
            const int32_t distrib = selective ? active[i] : i;
            double magnitude = 0;
            const double expected =
                reference_cost(set, distrib, eg_row(features[distrib % BOOKS % 2], frame), &magnitude);
            g_assert_cmpfloat(fabs(costs[distrib] - expected), <=, 1e-5 + 4 * FLT_EPSILON * magnitude);
        }
    }
}

/* With the faint Gaussians made equal. *faint_count gets their number. */
static double levelled_cost(const eg_distrib_set *set, int32_t number, const float *frame, size_t *faint_count) {
    const eg_distrib *distrib = eg_distrib_at(set, number);
    const eg_codebook *book = eg_codebook_at(set->codebooks, distrib->book);
    g_autofree double *densities = g_new(double, book->means->rows);
    double best = 0, sum = 0, faint_density = 0, faint_weight = 0;
    for (size_t g = 0; g < book->means->rows; g++) {
        densities[g] = 1;
        for (size_t d = 0; d < book->means->cols; d++) {
            const double mean = eg_row(book->means, g)[d], variance = eg_row(book->variances, g)[d];
            densities[g] *= exp(-pow(frame[d] - mean, 2) / variance / 2) / sqrt(2 * G_PI * variance);
        }
        best = MAX(best, densities[g]);
    }
    *faint_count = 0;
    for (size_t g = 0; g < book->means->rows; g++)
        if (densities[g] < EG_FAINT_DENSITY * best) {
            faint_density += densities[g];
            faint_weight += distrib->weights->data[g];
            ++*faint_count;
        } else {
            sum += distrib->weights->data[g] * densities[g];
        }
    return -log(sum + faint_weight * faint_density / (double)MAX(*faint_count, 1));
}

static void check_tied_scorer(eg_random *random, eg_matrix *frames) {
    eg_auto eg_distrib_set *set = tied_set(random);
    eg_auto eg_mixtures *mixtures = eg_mixtures_of(set, nullptr);
    g_assert_true(eg_mixtures_are_tied(mixtures));
    eg_auto eg_scorer *scorer = eg_tied_scorer_new(mixtures, nullptr, nullptr);
    g_assert_true(eg_tied_scorer_start(scorer, (const eg_matrix *[]){frames}, nullptr));
    for (size_t step = 0; step < FRAMES; step += 7) {
        const size_t frame = step * 37 % FRAMES;
        const float *costs = scorer->score(scorer, frame, nullptr, 0);
        for (int32_t i = 0; i < (int32_t)scorer->senones; i++) {
            size_t faint_count = 0;
            g_assert_cmpfloat(fabs(costs[i] - levelled_cost(set, i, eg_row(frames, frame), &faint_count)), <=, 2e-4);
            g_assert_cmpuint(faint_count, >, 0);
            g_assert_cmpfloat(fabs(costs[i] - reference_cost(set, i, eg_row(frames, frame), &(double){})), <=, 0.05);
        }
    }
    frames->data[3] = 3e38F;
    g_assert_true(eg_tied_scorer_start(scorer, (const eg_matrix *[]){frames}, nullptr));
    g_assert_true(eg_all_finite(scorer->score(scorer, 0, nullptr, 0), scorer->senones));
}

static void test_variant(const void *variant) {
    g_setenv("EGRET_ISA", ((const eg_kernels *)variant)->name, true);
    eg_random random = {5};
    eg_auto eg_distrib_set *set = random_set(&random);
    eg_auto eg_matrix *x = random_matrix(&random, FRAMES, dims[0], false);
    eg_auto eg_matrix *y = random_matrix(&random, FRAMES, dims[1], false);
    eg_auto eg_mixtures *mixtures = eg_mixtures_of(set, nullptr);
    g_assert_true(mixtures->kernels == variant);
    for (size_t block = EG_LANES; block <= 5 * EG_LANES; block += EG_LANES) {
        check_scorer(set, mixtures, (const eg_matrix *[]){x, y}, block, false);
        check_scorer(set, mixtures, (const eg_matrix *[]){x, y}, block, true);
    }

    x->data[3] = 3e38F;
    eg_auto eg_scorer *scorer = eg_block_scorer_new(mixtures, nullptr, EG_DENSE_BLOCK, false, nullptr);
    g_assert_true(eg_block_scorer_start(scorer, (const eg_matrix *[]){x, y}, nullptr));
    g_assert_true(eg_all_finite(scorer->score(scorer, 0, nullptr, 0), DISTRIBS));
    g_assert_false(eg_mixtures_are_tied(mixtures));
    check_tied_scorer(&random, y);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, nullptr);
    const eg_kernels *kernels = nullptr;
    for (size_t i = 0; (kernels = eg_kernels_variant(i)); i++) {
        g_autofree char *path = g_strconcat("/scorers/", kernels->name, nullptr);
        g_test_add_data_func(path, kernels, test_variant);
    }
    return g_test_run();
}
