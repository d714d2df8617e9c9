/* make bench-scoring: full scoring of 2,500 mixtures of 6 Gaussians in 40 dimensions on one core, with each kernel
 * variant, against the multiply-add peak that the same variant reaches in the same run. */
#include "core/am/scorers.h"
#include "core/base/random.h"

#include <stdio.h>
#include <time.h>

#define GAUSSIANS 6
#define DIM 40
enum { MIXTURES = 2500, FRAMES = 6400, PEAK_ROUNDS = 20000000, REPEATS = 7 };

static double cpu_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void fill(eg_matrix *matrix, eg_random *random, double lowest, double highest) {
    for (size_t i = 0; i < matrix->rows * matrix->cols; i++)
        matrix->data[i] = (float)(lowest + (highest - lowest) * eg_random_uniform(random));
}

static eg_mixtures *random_mixtures(eg_random *random) {
    eg_auto eg_codebook_set *books = eg_codebook_set_new(nullptr);
    eg_auto eg_distrib_set *distribs = eg_distrib_set_new(books);
    for (int32_t i = 0; i < MIXTURES; i++) {
        g_autofree char *name = g_strdup_printf("%d", i);
        eg_records_add(&eg_codebook_records, books,
                       (const char *[]){name, "X", G_STRINGIFY(GAUSSIANS), G_STRINGIFY(DIM)}, 4, nullptr);
        eg_records_add(&eg_distrib_records, distribs, (const char *[]){name, name}, 2, nullptr);
        fill(eg_codebook_at(books, i)->means, random, -2, 2);
        fill(eg_codebook_at(books, i)->variances, random, 0.5, 1.5);
    }
    return eg_mixtures_of(distribs, nullptr);
}

static int by_value(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double *values) {
    qsort(values, REPEATS, sizeof *values, by_value);
    return values[REPEATS / 2];
}

static void measure(const eg_kernels *kernels) {
    g_setenv("EGRET_ISA", kernels->name, true);
    eg_random random = {1};
    eg_auto eg_mixtures *mixtures = random_mixtures(&random);
    eg_auto eg_matrix *frames = eg_matrix_new(FRAMES, DIM, nullptr);
    eg_auto eg_scorer *scorer = eg_block_scorer_new(mixtures, nullptr, EG_DENSE_BLOCK, false, nullptr);
    fill(frames, &random, -2, 2);
    double peaks[REPEATS], rates[REPEATS];
    for (size_t repeat = 0; repeat < REPEATS; repeat++) {
        const double start = cpu_seconds(), operations = kernels->peak_load(PEAK_ROUNDS), middle = cpu_seconds();
        eg_block_scorer_start(scorer, (const eg_matrix *[]){frames}, nullptr);
        for (size_t frame = 0; frame < FRAMES; frame++) scorer->score(scorer, frame, nullptr, 0);
        peaks[repeat] = operations / (middle - start);
        rates[repeat] = (double)FRAMES * MIXTURES * GAUSSIANS / (cpu_seconds() - middle);
    }
    /* A Gaussian needs two multiply-adds for each dimension. Mixing, and all else, counts as overhead. */
    const double peak = median(peaks), rate = median(rates), useful = rate * 4 * DIM;
    printf("| %s | %.0f | %.1f | %.1f | %.0f%% |\n", kernels->name, rate / 1e6, useful / 1e9, peak / 1e9,
           100 * useful / peak);
}

int main(void) {
    puts("| Kernels | M Gaussians a second | GFLOP/s | peak GFLOP/s | of peak |\n| --- | --- | --- | --- | --- |");
    for (size_t i = 0; eg_kernels_variant(i); i++) measure(eg_kernels_variant(i));
    return 0;
}
