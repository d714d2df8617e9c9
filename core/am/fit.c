#include "core/am/fit.h"

/* Variances this much smaller make posteriors 0 or 1, and so turn EM into k-means. */
static constexpr float SHARPNESS = 1e-4F;
static constexpr double GROWTH = 1.5;
enum { SPARE_ROUNDS = 2 }; /* to make up for merges */

typedef struct {
    const eg_fit_problem *problem;
    const eg_fit_opts *opts;
    const eg_kernels *kernels;
    size_t dim, terms, stride; /* stride is terms padded */
    /* The frames, in blocks of EG_BATCH, ordered so that the first few are a fair sample. */
    size_t frames;
    float *columns, *rows, *weights; /* their terms, one frame to a column and one to a row */
    int32_t *owners;
    /* The mixture. Its matrices have room for all the Gaussians that are wanted. */
    eg_matrix means, variances;
    double *sums; /* as in eg_stats */
    float *mixture, *parameters, *shares, *products, *common_variances;
    size_t merged;
} fitter;

static void clear_fitter(fitter *work) {
    g_free(work->columns);
    g_free(work->owners);
    g_free(work->sums);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(fitter, clear_fitter)

static size_t frames_for(const fitter *work, size_t gaussians) {
    const double each = MAX(work->opts->frames_per_gaussian, 4 * work->opts->min_frames);
    return (size_t)MIN(each * (double)gaussians, (double)work->problem->visit_count);
}

static float *take(float **next, size_t count) { return (*next += eg_padded(count)) - eg_padded(count); }

static bool allocate(fitter *work, GError **err) {
    const size_t lanes = (work->frames + EG_BATCH - 1) / EG_BATCH * EG_BATCH, most = eg_padded(work->problem->wanted);
    float *next = eg_alloc(lanes * (work->terms + work->stride + 1) + eg_padded(work->dim) +
                               most * (2 * work->dim + 1 + work->terms + EG_BATCH + work->stride),
                           sizeof *next, err);
    if (!next) return false;
    work->columns = take(&next, lanes * work->terms);
    work->rows = take(&next, lanes * work->stride);
    work->weights = take(&next, lanes);
    work->means = (eg_matrix){1, work->dim, take(&next, most * work->dim)};
    work->variances = (eg_matrix){1, work->dim, take(&next, most * work->dim)};
    work->mixture = take(&next, most);
    work->parameters = take(&next, most * work->terms);
    work->shares = take(&next, most * EG_BATCH);
    work->products = take(&next, most * work->stride);
    work->common_variances = take(&next, work->dim);
    return (work->owners = eg_alloc(lanes, sizeof *work->owners, err)) &&
           (work->sums = eg_alloc(most, work->terms * sizeof *work->sums, err));
}

static size_t common_divisor(size_t a, size_t b) {
    while (b > 0) {
        const size_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

/* Steps through the visits by the golden section of their number, which reaches each once and spreads evenly. */
static void lay_out_frames(const fitter *work) {
    const eg_fit_problem *problem = work->problem;
    size_t step = (size_t)(0.618034 * (double)problem->visit_count), at = problem->seed % problem->visit_count;
    while (common_divisor(problem->visit_count, step) != 1) step++;
    for (size_t first = 0; first < work->frames; first += EG_BATCH) {
        const size_t count = MIN(EG_BATCH, work->frames - first);
        float *rows = work->rows + first * work->stride, *columns = work->columns + first * work->terms;
        for (size_t i = 0; i < count; i++, at = (at + step) % problem->visit_count) {
            memcpy(rows + i * work->stride, problem->visits[at].frame, work->dim * sizeof *rows);
            work->weights[first + i] = problem->visits[at].weight;
            work->owners[first + i] = problem->visits[at].distrib;
        }
        eg_expand_frames(work->kernels, problem->space, rows, count, work->stride, EG_BATCH, columns);
        work->kernels->transpose(work->terms, EG_BATCH, columns, EG_BATCH, rows, work->stride);
    }
}

static double *sums_of(const fitter *work, size_t gaussian) { return work->sums + gaussian * work->terms; }
static double frames_of(const fitter *work, size_t gaussian) { return sums_of(work, gaussian)[2 * work->dim]; }
static void resize(fitter *work, size_t count) { work->means.rows = work->variances.rows = count; }

static void pack(fitter *work) {
    for (size_t g = 0; work->opts->k_means && g < work->means.rows; g++)
        for (size_t d = 0; d < work->dim; d++) eg_row(&work->variances, g)[d] = SHARPNESS * work->common_variances[d];
    eg_pack_gaussians(work->kernels, &(eg_codebook){.means = &work->means, .variances = &work->variances}, 0,
                      work->parameters);
}

static void find_shares(const fitter *work, size_t first) {
    const size_t count = work->means.rows;
    float peak[EG_BATCH];
    work->kernels->product(count, work->terms, EG_BATCH, work->parameters, work->terms,
                           work->columns + first * work->terms, EG_BATCH, work->shares, EG_BATCH);
    work->kernels->exp_from_peak(count, EG_BATCH, work->shares, peak);
    work->kernels->mixture_shares(count, EG_BATCH, work->mixture, work->shares, work->weights + first);
}

static bool accumulate(const fitter *work, size_t frames, const eg_run *run, GError **err) {
    const size_t count = work->means.rows;
    memset(work->sums, 0, count * work->terms * sizeof *work->sums);
    for (size_t first = 0; first < frames; first += EG_BATCH) {
        find_shares(work, first);
        work->kernels->product(count, EG_BATCH, work->stride, work->shares, EG_BATCH, work->rows + first * work->stride,
                               work->stride, work->products, work->stride);
        for (size_t g = 0; g < count; g++)
            work->kernels->add_to_doubles(work->terms, work->products + g * work->stride, sums_of(work, g));
        if (first % 4096 == 0 && !eg_poll(run, EG_UNKNOWN_FRACTION, err)) return false;
    }
    return true;
}

/* How far a small Gaussian is from another, in that one's variances; a light one has less to lose by moving. */
static double merging_cost(const fitter *work, size_t small, size_t other) {
    const float *mean = eg_row(&work->means, small), *other_mean = eg_row(&work->means, other);
    double cost = 0;
    for (size_t d = 0; d < work->dim; d++)
        cost += (double)(mean[d] - other_mean[d]) * (mean[d] - other_mean[d]) / eg_row(&work->variances, other)[d];
    return cost * frames_of(work, other) / (frames_of(work, other) + frames_of(work, small) + 1e-30);
}

static void merge_starved(fitter *work) {
    const size_t dim = work->dim;
    for (size_t last = work->means.rows - 1; last > 0; resize(work, last--), work->merged++) {
        size_t small = 0, nearest = 0;
        for (size_t g = 1; g <= last; g++)
            if (frames_of(work, g) < frames_of(work, small)) small = g;
        if (frames_of(work, small) >= work->opts->min_frames) return;
        double lowest = INFINITY;
        for (size_t g = 0; g <= last; g++) {
            const double cost = g == small ? INFINITY : merging_cost(work, small, g);
            if (cost < lowest) lowest = cost, nearest = g;
        }
        for (size_t i = 0; i < work->terms; i++) sums_of(work, nearest)[i] += sums_of(work, small)[i];
        memmove(sums_of(work, small), sums_of(work, last), work->terms * sizeof *work->sums);
        memmove(eg_row(&work->means, small), eg_row(&work->means, last), dim * sizeof(float));
        memmove(eg_row(&work->variances, small), eg_row(&work->variances, last), dim * sizeof(float));
    }
}

static bool iterate(fitter *work, int iterations, size_t frames, const eg_run *run, GError **err) {
    eg_update_opts update = work->opts->update;
    update.min_frames = G_MINFLOAT;
    for (int i = 0; i < iterations; i++) {
        pack(work);
        if (!accumulate(work, frames, run, err)) return false;
        merge_starved(work);
        for (size_t g = 0; g < work->means.rows; g++) {
            eg_estimate_gaussian(&update, sums_of(work, g), work->problem->dimensions, work->dim,
                                 eg_row(&work->means, g), eg_row(&work->variances, g));
            work->mixture[g] = (float)MAX(frames_of(work, g), 1e-10);
        }
    }
    return true;
}

/* Returns whether any Gaussian had enough frames for two. */
static bool split_heaviest(fitter *work, size_t count, eg_random *random) {
    const size_t before = work->means.rows;
    for (size_t twin = before; twin < count; resize(work, ++twin)) {
        size_t heaviest = 0;
        for (size_t g = 1; g < twin; g++)
            if (work->mixture[g] > work->mixture[heaviest]) heaviest = g;
        if (work->mixture[heaviest] < 2 * work->opts->min_frames) break;
        work->mixture[twin] = work->mixture[heaviest] /= 2;
        eg_split_gaussian(&(eg_codebook){.means = &work->means, .variances = &work->variances}, heaviest, twin,
                          work->opts->distance, random);
    }
    return work->means.rows > before;
}

static bool begin(fitter *work, const eg_run *run, GError **err) {
    for (size_t d = 0; d < work->dim; d++) work->variances.data[d] = work->common_variances[d] = 1;
    work->mixture[0] = 1;
    if (!iterate(work, 1, frames_for(work, 2), run, err)) return false;
    memcpy(work->common_variances, work->variances.data, work->dim * sizeof(float));
    const eg_codebook *start = work->problem->start;
    if (!start) return true;
    const size_t count = start->means->rows;
    resize(work, count);
    memcpy(work->means.data, start->means->data, count * work->dim * sizeof(float));
    memcpy(work->variances.data, start->variances->data, count * work->dim * sizeof(float));
    memcpy(work->mixture, work->problem->start_weights, count * sizeof(float));
    return iterate(work, 1, frames_for(work, count), run, err);
}

static bool grow(fitter *work, const eg_run *run, GError **err) {
    const size_t wanted = work->problem->wanted;
    eg_random random = {work->problem->seed};
    const int rounds = (int)ceil(log((double)wanted / (double)work->means.rows) / log(GROWTH)) + SPARE_ROUNDS;
    for (int round = 0; round < rounds; round++) {
        if (!split_heaviest(work, MIN(wanted, (size_t)ceil(GROWTH * (double)work->means.rows)), &random)) break;
        if (!iterate(work, work->opts->iterations, frames_for(work, work->means.rows), run, err)) return false;
    }
    return iterate(work, work->means.rows > 1 ? work->opts->last_iterations : 1, work->frames, run, err);
}

static eg_matrix *count_frames(fitter *work, GError **err) {
    const size_t owners = work->problem->owner_count, count = work->means.rows;
    eg_matrix *counts = eg_matrix_new(owners + 1, count, err);
    if (!counts) return nullptr;
    memcpy(eg_row(counts, owners), work->mixture, count * sizeof(float));
    if (owners == 1) return memcpy(counts->data, work->mixture, count * sizeof(float)), counts;
    pack(work);
    for (size_t first = 0; first < work->frames; first += EG_BATCH) {
        find_shares(work, first);
        for (size_t g = 0; g < count; g++)
            for (size_t i = 0; i < EG_BATCH; i++)
                eg_row(counts, (size_t)work->owners[first + i])[g] += work->shares[g * EG_BATCH + i];
    }
    return counts;
}

static void clear_fitted(void *object) {
    const eg_fitted *fitted = object;
    eg_unref(fitted->means);
    eg_unref(fitted->variances);
    eg_unref(fitted->counts);
}

eg_fitted *eg_fit(const eg_fit_problem *problem, const eg_fit_opts *opts, const eg_run *run, GError **err) {
    const size_t dim = problem->space->dim;
    g_auto(fitter) work = {problem, opts, eg_kernels_best(), dim, eg_terms(dim), eg_padded(eg_terms(dim))};
    work.frames = frames_for(&work, MAX(problem->wanted, 2));
    if (!allocate(&work, err)) return nullptr;
    lay_out_frames(&work);
    if (!begin(&work, run, err) || !grow(&work, run, err)) return nullptr;
    eg_auto eg_fitted *fitted = eg_object_new(sizeof *fitted, clear_fitted);
    fitted->merged = work.merged;
    const bool ok = (fitted->means = eg_matrix_from(work.means.data, work.means.rows, dim, err)) &&
                    (fitted->variances = eg_matrix_from(work.variances.data, work.means.rows, dim, err)) &&
                    (fitted->counts = count_frames(&work, err));
    return ok ? eg_ref(fitted) : nullptr;
}
