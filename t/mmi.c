/* The denominator's sums against every path, and the derivatives of feature-space MMI against differences. */
#include "core/am/discriminate.h"
#include "core/pass/feature_mmi.h"

enum { SENONES = 4, FRAMES = 7, DIM = 5, BOOKS = 3 };

static eg_matrix *random_matrix(eg_random *random, size_t rows, size_t cols, double low, double high) {
    eg_matrix *matrix = eg_matrix_new(rows, cols, nullptr);
    for (size_t i = 0; i < rows * cols; i++) matrix->data[i] = (float)(low + (high - low) * eg_random_uniform(random));
    return matrix;
}

typedef struct {
    eg_scorer base;
    const eg_matrix *costs;
} table_scorer;

static const float *read_row(eg_scorer *scorer, size_t frame, [[maybe_unused]] const int32_t *active,
                             [[maybe_unused]] size_t count) {
    return eg_row(((table_scorer *)scorer)->costs, frame);
}

typedef struct {
    double steps[SENONES][SENONES];
    int32_t reference[FRAMES];
    const eg_matrix *costs;
    eg_loop_opts opts;
} problem;

static int32_t phone_of(int32_t senone) { return senone / 2; }

static bool has_cell(const eg_rivals *rivals, size_t frame, int32_t senone) {
    for (size_t cell = rivals->starts[frame]; cell < rivals->starts[frame + 1]; cell++)
        if (rivals->senones[cell] == senone) return true;
    return false;
}

static double weight_of(const problem *of, const eg_rivals *rivals, const int32_t *path) {
    double weight = 1;
    for (size_t t = 0; t < FRAMES; t++)
        weight *= has_cell(rivals, t, path[t]) * (t ? of->steps[path[t - 1]][path[t]] + EG_LEAK : 1) *
                  exp(of->opts.boost * (phone_of(path[t]) != phone_of(of->reference[t])) -
                      of->opts.scale * eg_row(of->costs, t)[path[t]]);
    return weight;
}

static void check_by_enumeration(const problem *of, const eg_loop_sums *sums) {
    double total = 0, through[FRAMES][SENONES] = {};
    for (int32_t number = 0; number < (int32_t)pow(SENONES, FRAMES); number++) {
        int32_t path[FRAMES];
        for (int32_t t = 0, rest = number; t < FRAMES; t++, rest /= SENONES) path[t] = rest % SENONES;
        const double weight = weight_of(of, sums->rivals, path);
        total += weight;
        for (size_t t = 0; t < FRAMES; t++) through[t][path[t]] += weight;
    }
    g_assert_cmpfloat_with_epsilon(sums->loss, log(total / weight_of(of, sums->rivals, of->reference)), 1e-4);
    for (size_t t = 0; t < FRAMES; t++)
        for (size_t cell = sums->rivals->starts[t]; cell < sums->rivals->starts[t + 1]; cell++)
            g_assert_cmpfloat_with_epsilon(sums->posteriors[cell], through[t][sums->rivals->senones[cell]] / total, 1e-5);
}

/* The last senone is never left, and the reference may make moves that were never counted. */
static eg_senone_loop *random_loop(eg_random *random, problem *of) {
    eg_senone_loop *loop = eg_senone_loop_new(SENONES);
    for (int32_t from = 0; from < SENONES; from++) {
        loop->phones[from] = phone_of(from);
        of->steps[from][from] = 1;
        for (int i = 0; from < SENONES - 1 && i < 3; i++) {
            const int32_t to = (from + 1 + (int32_t)eg_random_below(random, SENONES - 1)) % SENONES;
            eg_senone_loop_count(loop, from, to);
            of->steps[from][to] += 1.0 / 3;
        }
    }
    eg_senone_loop_finish(loop);
    return loop;
}

static void test_enumeration(void) {
    size_t outside_beam = 0, pruned = 0;
    for (uint64_t seed = 0; seed < 12; seed++) {
        eg_random random = {seed};
        eg_auto eg_matrix *costs = random_matrix(&random, FRAMES, SENONES, 30, 70);
        problem of = {.costs = costs, .opts = {.scale = 0.1, .boost = 0.3, .beam = seed % 2 ? 2 : 100}};
        eg_auto eg_senone_loop *loop = random_loop(&random, &of);
        for (size_t t = 0; t < FRAMES; t++) of.reference[t] = (int32_t)eg_random_below(&random, SENONES);
        table_scorer scorer = {{FRAMES, SENONES, .score = read_row}, costs};
        eg_auto eg_loop_sums *wide =
            eg_senone_loop_sum(loop, nullptr, of.reference, &scorer.base, &of.opts, nullptr, nullptr);
        outside_beam += FRAMES * SENONES - wide->rivals->starts[FRAMES];
        check_by_enumeration(&of, wide);

        eg_auto eg_rivals *lattice = eg_rivals_above(wide, of.reference, 0.1F);
        pruned += wide->rivals->starts[FRAMES] - lattice->starts[FRAMES];
        eg_auto eg_matrix *later = random_matrix(&random, FRAMES, SENONES, 30, 70);
        of.costs = scorer.costs = later;
        eg_auto eg_loop_sums *rescored =
            eg_senone_loop_sum(loop, lattice, of.reference, &scorer.base, &of.opts, nullptr, nullptr);
        check_by_enumeration(&of, rescored);
    }
    g_assert_cmpuint(outside_beam, >, 5);
    g_assert_cmpuint(pruned, >, 50);
}

/* Codebook i has i + 1 Gaussians, and the last is in a semi-tied class. */
static eg_system *random_system(eg_random *random) {
    eg_auto eg_feature_set *features = eg_feature_set_new();
    eg_system *system = eg_system_new_empty(features);
    eg_codebook_set *books = eg_system_codebooks(system);
    g_array_append_vals(books->tied_classes, &(eg_tied_class){random_matrix(random, DIM, DIM, -1, 1)}, 1);
    for (int32_t i = 0; i < BOOKS; i++) {
        const char *name = (const char *[]){"1", "2", "3"}[i];
        eg_auto eg_matrix *means = random_matrix(random, (size_t)i + 1, DIM, -1, 1);
        eg_auto eg_matrix *variances = random_matrix(random, (size_t)i + 1, DIM, 0.5, 2);
        g_assert_true(eg_records_add(&eg_codebook_records, books, (const char *[]){name, "X", name, "5"}, 4, nullptr));
        g_assert_true(eg_codebook_set_gaussians(books, i, means, variances, nullptr));
        eg_codebook_at(books, i)->tied_class = i == BOOKS - 1 ? 0 : -1;
        g_assert_true(
            eg_records_add(&eg_distrib_records, eg_system_distribs(system), (const char *[]){name, name}, 2, nullptr));
    }
    return system;
}

static bool subtract_cost(void *sum, const eg_batch *batch, [[maybe_unused]] GError **err) {
    *(double *)sum -= batch->cost;
    return true;
}

/* A signed sum of the moved frames' log likelihoods. Its derivative by the weights is added to `gradient`. */
static double objective(const eg_system *system, const eg_matrix *weights, const eg_matrix *frames,
                        eg_matrix *gradient) {
    eg_auto eg_offsets *offsets = eg_offsets_new(weights, DIM, nullptr);
    eg_auto eg_matrix *moved = eg_matrix_new(frames->rows - 2 * (size_t)EG_OFFSET_REACH, DIM, nullptr);
    g_autofree float *activities = g_new(float, moved->rows *eg_offsets_width(offsets));
    eg_offsets_apply(offsets, eg_row(frames, EG_OFFSET_REACH), moved->rows, activities, moved->data);
    eg_auto eg_mixtures *mixtures = eg_mixtures_of(eg_system_distribs(system), nullptr);
    eg_auto eg_posteriors *posteriors = eg_posteriors_new(mixtures, system);
    eg_posteriors_begin(posteriors, (const eg_matrix *[]){moved});
    posteriors->visits = g_new(eg_visit, 2 * moved->rows);
    for (size_t i = 0; i < 2 * moved->rows; i++)
        posteriors->visits[posteriors->count++] =
            (eg_visit){eg_row(moved, i / 2), (int32_t)(i % BOOKS), i % 2 ? 0.8F : -0.3F};
    double sum = 0;
    g_assert_true(eg_posteriors_batches(posteriors, true, subtract_cost, &sum, nullptr, nullptr));
    eg_auto eg_matrix *slopes = eg_frame_slopes(posteriors, moved, nullptr, nullptr);
    g_assert_true(!gradient || eg_offsets_gradient(offsets, activities, slopes, gradient, nullptr));
    return sum;
}

/* Along the signs of the gradient in each row of the weights in turn. There are frames for more than one tile. */
static void test_gradient(void) {
    eg_random random = {1};
    eg_auto eg_system *system = random_system(&random);
    eg_auto eg_matrix *frames = random_matrix(&random, 230, DIM, -2, 2);
    eg_auto eg_matrix *start = eg_offsets_start(DIM, EG_LANES, 2, &random, nullptr);
    eg_auto eg_matrix *weights = random_matrix(&random, start->rows, start->cols, -0.3, 0.3);
    eg_auto eg_matrix *gradient = eg_matrix_new(weights->rows, weights->cols, nullptr);
    objective(system, weights, frames, gradient);
    for (size_t row = 0; row < weights->rows; row++) {
        const double step = 5e-4;
        double expected = 0, found = 0;
        for (size_t i = 0; i < weights->cols; i++) expected += fabsf(eg_row(gradient, row)[i]);
        for (int side = -1; side <= 1; side += 2) {
            eg_auto eg_matrix *near = eg_matrix_from(weights->data, weights->rows, weights->cols, nullptr);
            for (size_t i = 0; i < near->cols; i++)
                eg_row(near, row)[i] += (float)(side * copysign(step, eg_row(gradient, row)[i]));
            found += side * objective(system, near, frames, nullptr) / (2 * step);
        }
        g_assert_cmpfloat_with_epsilon(found / expected, 1, 0.03);
    }
}

/* With no denominator and next to no smoothing, the update is that of maximum likelihood. With a denominator whose
 * frames are wider and more numerous than the numerator's, the variances shrink but stay positive. */
static void test_update(void) {
    eg_random random = {2};
    eg_auto eg_system *system = random_system(&random);
    eg_auto eg_stats *own = eg_stats_new(system, nullptr), *rivals = eg_stats_new(system, nullptr);
    double *row = eg_stats_book(own, 0), *other = eg_stats_book(rivals, 0);
    row[2 * (size_t)DIM] = 1000;
    for (size_t d = 0; d < DIM; d++) row[d] = 1000 * 0.25, row[DIM + d] = 1000 * (1.5 + 0.25 * 0.25);
    g_assert_true(eg_discriminate(system, own, rivals, &(eg_discriminate_opts){2, 1e-3, true}, nullptr));
    const eg_codebook *book = eg_codebook_at(eg_system_codebooks(system), 0);
    for (size_t d = 0; d < DIM; d++) {
        g_assert_cmpfloat_with_epsilon(book->means->data[d], 0.25, 1e-4);
        g_assert_cmpfloat_with_epsilon(book->variances->data[d], 1.5, 1e-4);
        other[d] = 5000 * 3, other[DIM + d] = 5000 * (40 + 3 * 3);
    }
    other[2 * (size_t)DIM] = 5000;
    g_assert_true(eg_discriminate(system, own, rivals, &eg_discriminate_defaults, nullptr));
    book = eg_codebook_at(eg_system_codebooks(system), 0);
    for (size_t d = 0; d < DIM; d++)
        g_assert_true(book->means->data[d] < 0.25 && book->variances->data[d] > 0.5 && book->variances->data[d] < 1.5);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, nullptr);
    g_test_add_func("/mmi/enumeration", test_enumeration);
    g_test_add_func("/mmi/gradient", test_gradient);
    g_test_add_func("/mmi/update", test_update);
    return g_test_run();
}
