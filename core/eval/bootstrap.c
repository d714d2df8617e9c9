#include "core/eval/bootstrap.h"

#include "core/base/random.h"

#include <stdlib.h>

enum { REPLICATES_PER_TASK = 50 };

typedef struct {
    const eg_error_count *tallies;
    size_t count;
    size_t replicates;
    int seed;
    double *rates;
} job;

static double replicate(const eg_error_count *tallies, size_t count, eg_random *random) {
    int64_t errors = 0, words = 0;
    /* Each half of a random number picks a tally, by a product instead of a division. */
    for (size_t i = 0; i < count; i += 2) {
        const uint64_t bits = eg_random_bits(random);
        const eg_error_count first = tallies[(bits >> 32) * count >> 32];
        const eg_error_count second = i + 1 < count ? tallies[(bits & UINT32_MAX) * count >> 32] : (eg_error_count){};
        errors += first.errors + second.errors;
        words += first.words + second.words;
    }
    return eg_error_rate((double)errors, (double)words);
}

static bool run_replicates(void *context, eg_task *task, [[maybe_unused]] GError **err) {
    const job *j = context;
    eg_random random = {eg_random_bits(&(eg_random){(uint64_t)j->seed << 32 | task->index})};
    const size_t first = task->index * REPLICATES_PER_TASK;
    for (size_t i = first; i < MIN(first + REPLICATES_PER_TASK, j->replicates); i++)
        j->rates[i] = replicate(j->tallies, j->count, &random);
    return true;
}

static int compare_rates(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Twice the share of the replicates on the rarer side of 0. Resampling a few differences makes them look certain, so it
 * is at least the chance that all of them have one sign. */
static double p_value(const job *j) {
    size_t at_most = 1, at_least = 1;
    for (size_t i = 0; i < j->replicates; i++) {
        at_most += j->rates[i] <= 0;
        at_least += j->rates[i] >= 0;
    }
    double one_sign = 2;
    for (size_t i = 0; i < j->count; i++) one_sign /= j->tallies[i].errors != 0 ? 2 : 1;
    const double p = MAX(2 * (double)MIN(at_most, at_least) / (double)(j->replicates + 1), one_sign);
    return MIN(p, 1);
}

bool eg_bootstrap(const eg_error_count *tallies, size_t count, const eg_bootstrap_opts *opts, eg_interval *interval,
                  const eg_run *run, GError **err) {
    const size_t replicates =
        opts->replicates > 0 ? (size_t)opts->replicates : CLAMP(100000000 / MAX(count, 1), 1000, 10000);
    g_autofree double *rates = eg_alloc(replicates, sizeof *rates, err);
    job j = {tallies, count, replicates, opts->seed, rates};
    const eg_loop loop = {(replicates + REPLICATES_PER_TASK - 1) / REPLICATES_PER_TASK, &j, run_replicates};
    if (!rates || !eg_parallel_for(&loop, run, err)) return false;
    qsort(rates, replicates, sizeof *rates, compare_rates);
    const size_t tail = replicates / 40;
    *interval = (eg_interval){rates[tail], rates[replicates - 1 - tail], p_value(&j)};
    return true;
}
