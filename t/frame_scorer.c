/* Scoring on demand, with every kernel variant and with and without BBI, against double-precision sums. The models
 * have two features, a semi-tied class, codebooks of awkward sizes, and distributions that share them. */
#include "core/am/frame_scorer.h"
#include "core/am/bbi.h"
#include "core/base/random.h"

enum { FRAMES = 20, BOOKS = 9, DISTRIBS = 14, OTHER_DIM = 3 };
static const size_t book_sizes[BOOKS] = {1, 3, 16, 17, 48, 7, 33, 70, 5};
static const size_t dims[] = {1, 5, 8, 13, 32, 39};

static eg_matrix *uniform_matrix(eg_random *random, size_t rows, size_t cols, double low, double high) {
    eg_matrix *matrix = eg_matrix_new(rows, cols, nullptr);
    for (size_t i = 0; i < rows * cols; i++) matrix->data[i] = (float)(low + (high - low) * eg_random_uniform(random));
    return matrix;
}

static void add_record(const eg_records *kind, void *set, const char *text) {
    g_auto(GStrv) fields = g_strsplit(text, " ", -1);
    g_assert_true(eg_records_add(kind, set, (const char *const *)fields, g_strv_length(fields), nullptr));
}

/* Codebooks take turns: the feature X, X through the class, and Y. */
static eg_codebook_set *random_codebooks(eg_random *random, size_t dim) {
    eg_auto eg_feature_set *features = eg_feature_set_new();
    eg_codebook_set *set = eg_codebook_set_new(features);
    eg_matrix *transform = uniform_matrix(random, dim, dim, -0.1, 0.1);
    for (size_t d = 0; d < dim; d++) eg_row(transform, d)[dim - 1 - d] = 1;
    g_array_append_vals(set->tied_classes, &(eg_tied_class){transform, 0.25}, 1);
    for (int32_t i = 0; i < BOOKS; i++) {
        const size_t cols = i % 3 == 2 ? OTHER_DIM : dim;
        g_autofree char *record = g_strdup_printf("b%d %s %zu %zu", i, i % 3 == 2 ? "Y" : "X", book_sizes[i], cols);
        add_record(&eg_codebook_records, set, record);
        eg_codebook_at(set, i)->tied_class = i % 3 == 1 ? 0 : -1;
        eg_auto eg_matrix *means = uniform_matrix(random, book_sizes[i], cols, -2, 2);
        eg_auto eg_matrix *variances = uniform_matrix(random, book_sizes[i], cols, 0.5, 2);
        g_assert_true(eg_codebook_set_gaussians(set, i, means, variances, nullptr));
    }
    return set;
}

static eg_distrib_set *random_distribs(eg_random *random, size_t dim) {
    eg_auto eg_codebook_set *codebooks = random_codebooks(random, dim);
    eg_distrib_set *set = eg_distrib_set_new(codebooks);
    for (int32_t i = 0; i < DISTRIBS; i++) {
        g_autofree char *record = g_strdup_printf("d%d b%d", i, i % BOOKS);
        add_record(&eg_distrib_records, set, record);
        eg_auto eg_matrix *counts = uniform_matrix(random, 1, book_sizes[i % BOOKS], 0.01, 1);
        g_assert_true(eg_distrib_set_weights(set, i, counts->data, counts->cols, nullptr));
    }
    return set;
}

/* Also counts the Gaussians that the forest, if there is one, lists. */
static double reference_cost(const eg_distrib_set *set, int32_t number, const eg_bbi_forest *forest,
                             const eg_matrix *const *features, size_t frame, size_t *listed) {
    const eg_distrib *distrib = eg_distrib_at(set, number);
    const eg_codebook *book = eg_codebook_at(set->codebooks, distrib->book);
    const eg_tied_class *tied =
        book->tied_class < 0 ? nullptr : &g_array_index(set->codebooks->tied_classes, eg_tied_class, 0);
    const size_t dim = book->means->cols, index = (size_t)distrib->book;
    const float *raw = eg_row(features[book->feature], frame);
    g_autofree float *x = g_new0(float, dim);
    for (size_t d = 0; d < dim; d++)
        for (size_t k = 0; k < dim; k++) x[d] += raw[k] * (tied ? eg_row(tied->transform, d)[k] : (float)(k == d));
    const uint16_t *list =
        forest ? eg_bbi_list(forest, index, eg_bbi_bucket(forest, forest->books[index].tree, x)) : nullptr;
    double sum = 0;
    *listed = 0;
    for (size_t g = 0; g < book->means->rows; g++) {
        if (list && !eg_bbi_listed(list, g)) continue;
        double exponent = 0;
        for (size_t d = 0; d < dim; d++) {
            const double variance = eg_row(book->variances, g)[d];
            exponent += pow(x[d] - eg_row(book->means, g)[d], 2) / variance + log(2 * G_PI * variance);
        }
        sum += distrib->weights->data[g] * exp(-exponent / 2);
        ++*listed;
    }
    return -log(sum) - (tied ? tied->log_det : 0);
}

/* Asks for a random half of the distributions in each frame. Returns the share of their Gaussians that was evaluated.
 */
static double check_scores(eg_random *random, eg_distrib_set *set, const eg_kernels *kernels,
                           const eg_bbi_forest *forest) {
    eg_auto eg_mixtures *mixtures = eg_mixtures_of(set, nullptr);
    mixtures->kernels = kernels;
    eg_auto eg_matrix *x = uniform_matrix(random, FRAMES, mixtures->spaces[0].dim, -2, 2);
    eg_auto eg_matrix *y = uniform_matrix(random, FRAMES, OTHER_DIM, -2, 2);
    const eg_matrix *features[] = {x, y};
    eg_auto eg_scorer *scorer = eg_frame_scorer_new(mixtures, nullptr, forest, nullptr);
    g_assert_true(eg_frame_scorer_start(scorer, features, nullptr));
    size_t expected = 0, all = 0;
    for (size_t frame = 0; frame < FRAMES; frame++) {
        int32_t active[DISTRIBS];
        size_t count = 0, listed[BOOKS] = {};
        for (int32_t i = DISTRIBS; i-- > 0;)
            if (frame == 0 || (frame > 1 && eg_random_below(random, 2))) active[count++] = i;
        const float *costs = scorer->score(scorer, frame, frame == 0 ? nullptr : active, count);
        for (size_t i = 0; i < count; i++) {
            const double cost = reference_cost(set, active[i], forest, features, frame, &listed[active[i] % BOOKS]);
            g_assert_cmpfloat(fabs(costs[active[i]] - cost), <=, 2e-5 + 2e-6 * fabs(cost));
        }
        for (size_t book = 0; book < BOOKS; book++) {
            expected += listed[book];
            all += listed[book] ? book_sizes[book] : 0;
        }
        g_assert_cmpuint(scorer->evaluated, ==, expected);
    }
    return (double)expected / (double)all;
}

static void test_scores(const void *kernels) {
    for (size_t i = 0; i < G_N_ELEMENTS(dims); i++) {
        eg_random random = {i};
        eg_auto eg_distrib_set *set = random_distribs(&random, dims[i]);
        g_assert_cmpfloat(check_scores(&random, set, kernels, nullptr), ==, 1);
        eg_auto eg_bbi *bbi = eg_bbi_new(set->codebooks);
        g_assert_true(eg_bbi_configure(bbi, &(eg_bbi_opts){4, 0}, nullptr) && eg_bbi_make(bbi, nullptr, nullptr));
        g_assert_cmpuint(bbi->forest->tree_count, ==, 3);
        g_assert_cmpfloat(check_scores(&random, set, kernels, bbi->forest), ==, 1);
        g_assert_true(eg_bbi_configure(bbi, &(eg_bbi_opts){4, 0.7}, nullptr) && eg_bbi_make(bbi, nullptr, nullptr));
        g_assert_cmpfloat(check_scores(&random, set, kernels, bbi->forest), <, 0.8);
        g_assert_true(eg_bbi_optimise(bbi, nullptr, &(eg_bbi_optimise_opts){1, 64}, nullptr, nullptr));
        g_assert_cmpfloat(check_scores(&random, set, kernels, bbi->forest), >, 0.9);
        g_assert_true(eg_bbi_optimise(bbi, nullptr, &(eg_bbi_optimise_opts){0.6, 64}, nullptr, nullptr));
        g_assert_cmpfloat(check_scores(&random, set, kernels, bbi->forest), <, 0.6);
    }
}

static void test_changed_class(void) {
    eg_random random = {1};
    eg_auto eg_codebook_set *set = random_codebooks(&random, 4);
    eg_auto eg_bbi *bbi = eg_bbi_new(set);
    g_assert_true(eg_bbi_optimise(bbi, nullptr, &(eg_bbi_optimise_opts){0.9, 32}, nullptr, nullptr));
    g_array_index(set->tied_classes, eg_tied_class, 0).transform->data[0] += 1;
    eg_touch(set);
    g_autoptr(GError) error = nullptr;
    g_assert_null(eg_bbi_current(bbi, nullptr, &error));
    g_assert_error(error, EG_ERROR, EG_ESTATE);
    g_assert_nonnull(strstr(error->message, "other features or semi-tied transforms"));
}

static bool refuse([[maybe_unused]] void *context, [[maybe_unused]] double fraction) { return false; }

static void test_interruption(void) {
    eg_random random = {2};
    eg_auto eg_codebook_set *set = random_codebooks(&random, 4);
    eg_auto eg_bbi *bbi = eg_bbi_new(set);
    eg_auto eg_bbi_forest *before = eg_bbi_current(bbi, nullptr, nullptr);
    g_autoptr(GError) error = nullptr;
    g_assert_false(eg_bbi_optimise(bbi, nullptr, &eg_bbi_optimise_defaults, &(eg_run){1, refuse}, &error));
    g_assert_error(error, EG_ERROR, EG_ECANCEL);
    g_assert_true(bbi->forest == before);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, nullptr);
    const eg_kernels *kernels = nullptr;
    for (size_t i = 0; (kernels = eg_kernels_variant(i)); i++) {
        g_autofree char *path = g_strdup_printf("/frame-scorer/%s", kernels->name);
        g_test_add_data_func(path, kernels, test_scores);
    }
    g_test_add_func("/bbi/changed-class", test_changed_class);
    g_test_add_func("/bbi/interruption", test_interruption);
    return g_test_run();
}
