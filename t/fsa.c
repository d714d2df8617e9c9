/* FSA on frames drawn from known Gaussians and then moved by the inverse of a known matrix. */
#include "core/adapt/fsa.h"

#include "core/base/random.h"
#include "core/linalg/linalg.h"
#include "core/linalg/matrices.h"

enum { DIM = 6, COLS = DIM + 1, BOOKS = 24, PLENTY = 40000 };

static eg_matrix *random_matrix(eg_random *random, size_t rows, size_t cols, double low, double high) {
    eg_matrix *matrix = eg_matrix_new(rows, cols, nullptr);
    for (size_t i = 0; i < rows * cols; i++) matrix->data[i] = (float)(low + (high - low) * eg_random_uniform(random));
    return matrix;
}

/* Near the identity, with three blocks in the block form. */
static eg_matrix *random_transform(eg_random *random, size_t cols, eg_fsa_form form) {
    eg_matrix *matrix = random_matrix(random, DIM, cols, -0.25, 0.25);
    for (size_t i = 0; i < DIM; i++)
        for (size_t j = 0; j < DIM; j++) {
            const bool is_free[] = {true, i / 2 == j / 2, i == j, false};
            eg_row(matrix, i)[j] = (float)is_free[form] * eg_row(matrix, i)[j] + (float)(i == j);
        }
    return matrix;
}

/* Codebooks of one to eight Gaussians. With semi-tied classes, some codebooks have none. */
static eg_system *random_system(eg_random *random, int32_t classes) {
    eg_auto eg_feature_set *features = eg_feature_set_new();
    eg_system *system = eg_system_new_empty(features);
    eg_codebook_set *books = eg_system_codebooks(system);
    for (int32_t i = 0; i < classes; i++) {
        eg_tied_class tied = {random_transform(random, DIM, EG_FSA_FULL)};
        g_assert_true(eg_matrix_log_determinant(tied.transform, &tied.log_det, &(int){}, nullptr));
        g_array_append_val(books->tied_classes, tied);
    }
    for (int32_t i = 0; i < BOOKS; i++) {
        const size_t count = (size_t)i % 8 + 1;
        g_autofree char *name = g_strdup_printf("%d", i), *count_text = g_strdup_printf("%zu", count);
        eg_auto eg_matrix *means = random_matrix(random, count, DIM, -6, 8);
        eg_auto eg_matrix *variances = random_matrix(random, count, DIM, 0.3, 1.5);
        g_assert_true(
            eg_records_add(&eg_codebook_records, books, (const char *[]){name, "X", count_text, "6"}, 4, nullptr));
        g_assert_true(eg_codebook_set_gaussians(books, i, means, variances, nullptr));
        eg_codebook_at(books, i)->tied_class = i % (classes + 1) - 1;
        g_assert_true(
            eg_records_add(&eg_distrib_records, eg_system_distribs(system), (const char *[]){name, name}, 2, nullptr));
    }
    return system;
}

/* Applies [A b], a square matrix or null to a frame, or undoes it. */
static void move(const eg_matrix *matrix, bool undo, float *frame) {
    if (!matrix) return;
    double a[DIM * DIM], in[DIM], out[DIM], bias[DIM] = {};
    for (size_t i = 0; i < DIM; i++) {
        for (size_t j = 0; j < DIM; j++) a[i * DIM + j] = eg_row(matrix, i)[j];
        if (matrix->cols > DIM) bias[i] = eg_row(matrix, i)[DIM];
        out[i] = (in[i] = frame[i]) - bias[i];
    }
    if (undo)
        g_assert_true(eg_solve(DIM, 1, a, out, nullptr));
    else
        eg_product(DIM, DIM, 1, a, EG_AS_IS, in, EG_AS_IS, out);
    for (size_t i = 0; i < DIM; i++) frame[i] = (float)(out[i] + (undo ? 0 : bias[i]));
}

/* Frame t is of the codebook t % BOOKS. */
static eg_matrix *draw_frames(eg_random *random, const eg_system *system, const eg_matrix *planted, size_t count) {
    const eg_codebook_set *books = eg_system_codebooks(system);
    eg_matrix *frames = eg_matrix_new(count, DIM, nullptr);
    for (size_t t = 0; t < count; t++) {
        const eg_codebook *book = eg_codebook_at(books, (int32_t)(t % BOOKS));
        const size_t g = eg_random_bits(random) % book->means->rows;
        for (size_t d = 0; d < DIM; d++)
            eg_row(frames, t)[d] =
                eg_row(book->means, g)[d] + sqrtf(eg_row(book->variances, g)[d]) * (float)eg_random_normal(random);
        if (book->tied_class >= 0)
            move(g_array_index(books->tied_classes, eg_tied_class, book->tied_class).transform, true,
                 eg_row(frames, t));
        move(planted, true, eg_row(frames, t));
    }
    return frames;
}

static eg_posteriors *posteriors_of(const eg_system *system, const eg_matrix *frames, const eg_matrix *present) {
    eg_auto eg_mixtures *mixtures = eg_mixtures_of(eg_system_distribs(system), nullptr);
    eg_auto eg_matrix *moved = eg_matrix_from(frames->data, frames->rows, DIM, nullptr);
    eg_posteriors *posteriors = eg_posteriors_new(mixtures, system);
    eg_posteriors_begin(posteriors, (const eg_matrix *[]){moved});
    posteriors->visits = g_new(eg_visit, moved->rows);
    for (size_t t = 0; t < moved->rows; t++) {
        move(present, false, eg_row(moved, t));
        posteriors->visits[posteriors->count++] = (eg_visit){eg_row(moved, t), (int32_t)(t % BOOKS), 1};
    }
    return posteriors;
}

static eg_fsa_report improve(const eg_system *system, const eg_matrix *frames, const eg_fsa_opts *opts,
                             const eg_matrix *start, eg_matrix **matrix) {
    eg_auto eg_fsa *fsa = eg_fsa_new(system, nullptr, nullptr);
    eg_auto eg_posteriors *posteriors = posteriors_of(system, frames, *matrix);
    eg_auto eg_tally *tally = eg_fsa_gather(fsa, posteriors, *matrix, nullptr, nullptr);
    eg_fsa_report report;
    g_assert_true(eg_fsa_update(fsa, tally, opts, start, matrix, &report, nullptr, nullptr));
    return report;
}

static bool add_cost(void *sum, const eg_batch *batch, [[maybe_unused]] GError **err) {
    *(double *)sum += batch->cost;
    return true;
}

static double likelihood(const eg_system *system, const eg_matrix *frames, const eg_matrix *matrix) {
    eg_auto eg_posteriors *posteriors = posteriors_of(system, frames, matrix);
    eg_auto eg_matrix *a = matrix ? eg_matrix_resized(matrix, DIM, DIM, nullptr) : nullptr;
    double cost = 0, log_det = 0;
    g_assert_true(eg_posteriors_batches(posteriors, true, add_cost, &cost, nullptr, nullptr));
    g_assert_true(!a || eg_matrix_log_determinant(a, &log_det, &(int){}, nullptr));
    return log_det - cost / (double)frames->rows;
}

static void assert_near(const eg_matrix *found, const eg_matrix *wanted, double tolerance) {
    for (size_t i = 0; i < (size_t)DIM * COLS; i++)
        g_assert_cmpfloat_with_epsilon(found->data[i], wanted->data[i], tolerance);
}

static void test_planted(const void *data) {
    eg_random random = {1};
    eg_auto eg_system *system = random_system(&random, GPOINTER_TO_INT(data));
    eg_fsa_opts opts = eg_fsa_defaults;
    for (opts.form = EG_FSA_FULL; opts.form < EG_FSA_NONE; opts.form++) {
        eg_auto eg_matrix *planted = random_transform(&random, COLS, opts.form), *found = nullptr;
        eg_auto eg_matrix *frames = draw_frames(&random, system, planted, PLENTY);
        for (int round = 0; round < 4; round++) {
            const double before = likelihood(system, frames, found);
            const eg_fsa_report report = improve(system, frames, &opts, nullptr, &found);
            g_assert_cmpfloat_with_epsilon(report.before, before, 1e-3);
            g_assert_cmpfloat(report.after, >=, report.before);
            g_assert_cmpfloat(likelihood(system, frames, found), >, report.after - 1e-3);
            g_assert_true(round > 0 || (report.form == opts.form && report.frames == PLENTY));
        }
        assert_near(found, planted, 0.02);
        for (size_t i = 0; i < (size_t)DIM * COLS; i++) g_assert_true(planted->data[i] != 0 || found->data[i] == 0);
    }
}

/* A simple form goes on top of a starting matrix of any form. */
static void test_start(void) {
    eg_random random = {2};
    eg_auto eg_system *system = random_system(&random, 1);
    eg_auto eg_matrix *start = random_transform(&random, COLS, EG_FSA_FULL), *found = eg_ref(start);
    eg_auto eg_matrix *planted = eg_matrix_from(start->data, DIM, COLS, nullptr);
    for (size_t j = 0; j < COLS; j++) eg_row(planted, 2)[j] *= 1.2F;
    eg_auto eg_matrix *frames = draw_frames(&random, system, planted, PLENTY);
    eg_fsa_opts opts = eg_fsa_defaults;
    opts.form = EG_FSA_DIAGONAL;
    for (int round = 0; round < 2; round++) improve(system, frames, &opts, start, &found);
    assert_near(found, planted, 0.02);
}

static void test_backing_off(void) {
    static const struct {
        size_t frames;
        eg_fsa_form form;
        const char *note;
    } cases[] = {{0, EG_FSA_NONE, "no frames"},
                 {20, EG_FSA_NONE, "too few frames"},
                 {35, EG_FSA_BIAS, "too few frames"},
                 {50, EG_FSA_DIAGONAL, "too few frames"},
                 {100, EG_FSA_FULL, ""}};
    eg_random random = {3};
    eg_auto eg_system *system = random_system(&random, 0);
    eg_auto eg_matrix *planted = random_transform(&random, COLS, EG_FSA_FULL);
    eg_auto eg_matrix *unseen = draw_frames(&random, system, planted, 2000);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        eg_auto eg_matrix *frames = draw_frames(&random, system, planted, cases[i].frames), *found = nullptr;
        const eg_fsa_report report = improve(system, frames, &eg_fsa_defaults, nullptr, &found);
        g_assert_cmpint(report.form, ==, cases[i].form);
        g_assert_cmpstr(report.note, ==, cases[i].note);
        g_assert_true(report.form == EG_FSA_NONE
                          ? !found
                          : likelihood(system, unseen, found) > likelihood(system, unseen, nullptr));
    }
}

static void test_refusals(void) {
    eg_random random = {4};
    eg_auto eg_system *system = random_system(&random, 0);
    eg_auto eg_matrix *planted = random_transform(&random, COLS, EG_FSA_FULL), *found = eg_ref(planted);
    eg_auto eg_matrix *frames = draw_frames(&random, system, planted, 3000);
    eg_fsa_opts opts = eg_fsa_defaults;
    opts.form = EG_FSA_BIAS;
    g_assert_cmpstr(improve(system, frames, &opts, nullptr, &found).note, ==, "the estimate is no better");
    for (size_t i = DIM; i < frames->rows * DIM; i++) frames->data[i] = frames->data[i - DIM];
    g_assert_cmpstr(improve(system, frames, &eg_fsa_defaults, nullptr, &found).note, ==, "the frames hardly vary");
    g_assert_true(found == planted);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, nullptr);
    g_test_add_data_func("/fsa/planted", GINT_TO_POINTER(0), test_planted);
    g_test_add_data_func("/fsa/planted-semi-tied", GINT_TO_POINTER(3), test_planted);
    g_test_add_func("/fsa/start", test_start);
    g_test_add_func("/fsa/backing-off", test_backing_off);
    g_test_add_func("/fsa/refusals", test_refusals);
    return g_test_run();
}
