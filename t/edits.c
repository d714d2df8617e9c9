/* Edit alignment against the whole table of costs, and the bootstrap against the normal approximation. */
#include "core/eval/edits.h"

#include "core/base/random.h"
#include "core/eval/bootstrap.h"

static char *align_plainly(const int32_t *a, size_t n, const int32_t *b, size_t m, eg_edit_costs costs) {
    const size_t stride = m + 1;
    g_autofree int *cost = g_new0(int, (n + 1) * stride);
    g_autofree char *came = g_new0(char, (n + 1) * stride);
    for (size_t at = 1; at < (n + 1) * stride; at++) {
        const size_t i = at / stride, j = at % stride;
        const bool same = i > 0 && j > 0 && a[i - 1] == b[j - 1];
        const int paired = i > 0 && j > 0 ? cost[at - stride - 1] + (same ? 0 : costs.substitution) : INT_MAX;
        const int inserted = j > 0 ? cost[at - 1] + costs.gap : INT_MAX;
        const int deleted = i > 0 ? cost[at - stride] + costs.gap : INT_MAX;
        cost[at] = MIN(paired, MIN(inserted, deleted));
        came[at] = cost[at] == paired ? (same ? 'C' : 'S') : cost[at] == inserted ? 'I' : 'D';
    }
    GString *edits = g_string_new("");
    for (size_t at = n * stride + m; at > 0; at -= (came[at] != 'I') * stride + (came[at] != 'D'))
        g_string_prepend_c(edits, came[at]);
    return g_string_free(edits, false);
}

static void test_against_table(void) {
    static const size_t lengths[] = {0, 1, 2, 7, 127, 128, 129, 256, 400};
    eg_random random = {1};
    int32_t a[400], b[400];
    for (size_t n = 0; n < G_N_ELEMENTS(lengths); n++)
        for (size_t m = 0; m < G_N_ELEMENTS(lengths); m++)
            for (size_t kinds = 2; kinds <= 20; kinds += 9) {
                for (size_t i = 0; i < G_N_ELEMENTS(a); i++) {
                    a[i] = (int32_t)eg_random_below(&random, kinds);
                    b[i] = (int32_t)eg_random_below(&random, kinds);
                }
                const eg_edit_costs costs = kinds == 11 ? eg_unit_costs : eg_sclite_costs;
                g_autofree char *got = eg_edit_alignment(a, lengths[n], b, lengths[m], costs, nullptr, nullptr);
                g_autofree char *expected = align_plainly(a, lengths[n], b, lengths[m], costs);
                g_assert_cmpstr(got, ==, expected);
            }
}

static bool stop([[maybe_unused]] void *context, [[maybe_unused]] double fraction) { return false; }

static void test_cancel(void) {
    static const int32_t zeros[1000];
    g_autoptr(GError) error = nullptr;
    g_assert_null(eg_edit_alignment(zeros, 1000, zeros, 1000, eg_unit_costs, &(eg_run){1, stop}, &error));
    g_assert_error(error, EG_ERROR, EG_ECANCEL);
}

/* 401 utterances of 10 words, of which 100 have 4 errors: the rate is 40% of a binomial proportion. */
static void test_bootstrap(void) {
    eg_error_count tallies[401];
    for (size_t i = 0; i < 401; i++) tallies[i] = (eg_error_count){i < 100 ? 4 : 0, 10};
    const double p = 100.0 / 401, half_width = 1.96 * 40 * sqrt(p * (1 - p) / 401);
    eg_interval one, two;
    g_assert_true(eg_bootstrap(tallies, 401, &(eg_bootstrap_opts){10000, 1}, &one, nullptr, nullptr));
    g_assert_cmpfloat_with_epsilon(one.low, 40 * p - half_width, 0.12); /* rates come in steps of 0.1 */
    g_assert_cmpfloat_with_epsilon(one.high, 40 * p + half_width, 0.12);
    g_assert_true(eg_bootstrap(tallies, 401, &(eg_bootstrap_opts){10000, 1}, &two, &(eg_run){3}, nullptr));
    g_assert_true(one.low == two.low && one.high == two.high);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, nullptr);
    g_test_add_func("/edits/against-table", test_against_table);
    g_test_add_func("/edits/cancel", test_cancel);
    g_test_add_func("/edits/bootstrap", test_bootstrap);
    return g_test_run();
}
