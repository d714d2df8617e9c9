#include "core/am/update.h"

#include <math.h>

/* Counts that keep weights and transitions away from zero. */
static constexpr double WEIGHT_FLOOR = 1e-5;
static constexpr double MOVE_PRIOR = 0.5;

const eg_update_opts eg_update_defaults = {EG_VARIANCE_DEFAULTS, .min_frames = 5, .means = true,
                                           .variances = true,    .weights = true, .transitions = true};
#define FIELD(name) offsetof(eg_update_opts, name)
const eg_opt eg_update_spec[] = {
    EG_VARIANCE_ROWS(0),
    {"-minFrames", EG_REAL, FIELD(min_frames), 1e-3, 1e9, "the occupancy that a Gaussian needs in order to move"},
    {"-prune", EG_BOOL, FIELD(prune), 0, 0, "remove Gaussians under -minFrames, unless all of a codebook's are"},
    {"-flat", EG_BOOL, FIELD(flat), 0, 0, "give Gaussians under -minFrames the mean and variance of all frames"},
    EG_UPDATED_ROWS(eg_update_opts),
    {}};

const eg_opt eg_update_fields[] = {
    {"frameN", EG_REAL, offsetof(eg_update_report, frames), 0, 0, "frames in the statistics"},
    {"score", EG_REAL, offsetof(eg_update_report, cost_per_frame), 0, 0, "their average cost before the update"},
    {"gaussianN", EG_SIZE, offsetof(eg_update_report, gaussians), 0, 0, "Gaussians after it"},
    {"removedN", EG_SIZE, offsetof(eg_update_report, removed), 0, 0, "Gaussians pruned"},
    {"flooredN", EG_SIZE, offsetof(eg_update_report, floored), 0, 0, "variances raised to the floor"},
    {"starvedN", EG_SIZE, offsetof(eg_update_report, starved), 0, 0, "codebooks with too few frames to move"},
    {}};

static eg_dimension *measure_space(const eg_mixtures *mixtures, size_t space, const eg_stats *stats,
                                   double variance_floor) {
    const size_t dim = mixtures->spaces[space].dim;
    eg_dimension *all = g_new0(eg_dimension, dim);
    double frames = 0;
    for (int32_t book = 0; book < (int32_t)mixtures->book_count; book++) {
        const double *row = eg_stats_book(stats, book);
        for (size_t g = 0; mixtures->books[book].space == space && g < mixtures->books[book].count;
             g++, row += eg_terms(dim)) {
            if (!(row[2 * dim] > 1e-6)) continue;
            const double share = 1 / row[2 * dim];
            frames += row[2 * dim];
            for (size_t d = 0; d < dim; d++) {
                all[d].mean += row[d];
                all[d].variance += row[dim + d];
                all[d].pooled += row[dim + d] - row[d] * row[d] * share;
            }
        }
    }
    for (eg_dimension *of = all; of < all + dim; of++) {
        const double mean = frames > 0 ? of->mean / frames : 0,
                     variance = frames > 0 ? of->variance / frames - mean * mean : 1;
        const double floor = eg_variance_floor(mean, variance, variance_floor);
        *of = (eg_dimension){mean, MAX(variance, floor), of->pooled / MAX(frames, 1e-6), floor};
    }
    return all;
}

typedef struct {
    eg_distrib_set *distribs;
    const eg_mixtures *mixtures;
    const eg_stats *stats;
    const eg_update_opts *opts;
    eg_update_report *report;
    GPtrArray *spaces; /* of eg_dimension[dim] */
} updater;

size_t eg_estimate_gaussian(const eg_update_opts *opts, const double *row, const eg_dimension *all, size_t dim,
                            float *means, float *variances) {
    size_t floored = 0;
    const double frames = row[2 * dim];
    for (size_t d = 0; d < dim; d++) {
        if (frames < opts->min_frames) {
            if (opts->flat) means[d] = (float)all[d].mean;
            if (opts->flat) variances[d] = (float)all[d].variance;
            continue;
        }
        const double mean = opts->means ? row[d] / frames : means[d];
        const double scatter = eg_scatter_about(row, dim, d, mean);
        const double variance = (scatter + opts->smoothing * all[d].pooled) / (frames + opts->smoothing);
        means[d] = (float)mean;
        if (!opts->variances) continue;
        variances[d] = (float)MAX(variance, all[d].floor);
        floored += variance < all[d].floor;
    }
    return floored;
}

static bool update_weights(const updater *work, int32_t number, const size_t *kept, size_t kept_count, GError **err) {
    eg_distrib *distrib = eg_distrib_at(work->distribs, number);
    const double *counts = eg_stats_distrib(work->stats, number);
    double frames = 0;
    for (size_t g = 0; g < distrib->weights->cols; g++) frames += MAX(counts[g], 0);
    distrib->frames = frames;
    const bool moves = work->opts->weights && frames >= work->opts->min_frames;
    if (!moves && kept_count == distrib->weights->cols) return true;
    g_autofree float *weights = g_new(float, kept_count);
    for (size_t i = 0; i < kept_count; i++)
        weights[i] = (float)MAX(moves ? counts[kept[i]] / frames : distrib->weights->data[kept[i]], WEIGHT_FLOOR);
    return eg_distrib_set_weights(work->distribs, number, weights, kept_count, err);
}

static bool update_book(const updater *work, int32_t number, GError **err) {
    const eg_packed_book *packed = &work->mixtures->books[number];
    const eg_codebook *book = eg_codebook_at(work->distribs->codebooks, number);
    const size_t dim = book->means->cols, terms = eg_terms(dim);
    const double *rows = eg_stats_book(work->stats, number);
    size_t fed = 0, kept_count = 0;
    for (size_t g = 0; g < packed->count; g++) fed += rows[g * terms + 2 * dim] >= work->opts->min_frames;
    g_autofree size_t *kept = g_new0(size_t, packed->count);
    for (size_t g = 0; g < packed->count; g++)
        if (!work->opts->prune || fed == 0 || rows[g * terms + 2 * dim] >= work->opts->min_frames)
            kept[kept_count++] = g;
    work->report->starved += fed == 0;
    work->report->gaussians += kept_count;
    work->report->removed += packed->count - kept_count;

    eg_auto eg_matrix *means = eg_matrix_new(kept_count, dim, err);
    eg_auto eg_matrix *variances = means ? eg_matrix_new(kept_count, dim, err) : nullptr;
    if (!variances) return false;
    for (size_t i = 0; i < kept_count; i++)
        work->report->floored +=
            eg_estimate_gaussian(work->opts, rows + kept[i] * terms, work->spaces->pdata[packed->space], dim,
                                 memcpy(eg_row(means, i), eg_row(book->means, kept[i]), dim * sizeof(float)),
                                 memcpy(eg_row(variances, i), eg_row(book->variances, kept[i]), dim * sizeof(float)));
    if (!eg_codebook_set_gaussians(work->distribs->codebooks, number, means, variances, err)) return false;
    for (size_t i = 0; i < packed->distrib_count; i++)
        if (!update_weights(work, packed->distribs[i], kept, kept_count, err)) return false;
    return true;
}

static void update_transitions(eg_transition_set *set, const double *moves, double min_frames) {
    for (int32_t model = 0; model < (int32_t)set->models->len; model++, moves += EG_OFFSETS) {
        float *cost = eg_transition_at(set, model)->cost;
        double frames = 0, possible = 0;
        for (size_t offset = 0; offset < EG_OFFSETS; offset++) {
            frames += isinf(cost[offset]) ? 0 : MAX(moves[offset], 0);
            possible += !isinf(cost[offset]);
        }
        for (size_t offset = 0; frames >= min_frames && offset < EG_OFFSETS; offset++)
            if (!isinf(cost[offset]))
                cost[offset] = (float)log((frames + possible * MOVE_PRIOR) / (MAX(moves[offset], 0) + MOVE_PRIOR));
    }
    eg_touch(set);
}

GPtrArray *eg_measure_spaces(const eg_mixtures *mixtures, const eg_stats *stats, double variance_floor, GError **err) {
    g_autoptr(GPtrArray) spaces = g_ptr_array_new_with_free_func(g_free);
    for (size_t space = 0; space < mixtures->space_count; space++) {
        eg_dimension *all = measure_space(mixtures, space, stats, variance_floor);
        g_ptr_array_add(spaces, all);
        for (size_t d = 0; d < mixtures->spaces[space].dim; d++)
            if (!(fabs(all[d].mean) < 1e6 && all[d].variance < 1e12))
                return eg_fail_null(
                    err, EG_EDATA,
                    "dimension %zu of the feature %s is too large to model; take its logarithm or scale it", d,
                    mixtures->features[mixtures->spaces[space].feature]);
    }
    return g_steal_pointer(&spaces);
}

bool eg_update(eg_system *system, const eg_stats *stats, const eg_update_opts *opts, eg_update_report *report,
               GError **err) {
    if (!eg_check_options(eg_update_spec, opts, err) || !eg_stats_check(stats, system, err)) return false;
    if (!(stats->frames > 0)) return eg_fail(err, EG_EDATA, "the statistics hold no frames; accumulate some first");
    eg_auto eg_mixtures *mixtures = eg_mixtures_of(eg_system_distribs(system), err);
    g_autoptr(GPtrArray) spaces = mixtures ? eg_measure_spaces(mixtures, stats, opts->variance_floor, err) : nullptr;
    if (!spaces) return false;
    *report = (eg_update_report){stats->frames, stats->cost / stats->frames};
    const updater work = {eg_system_distribs(system), mixtures, stats, opts, report, spaces};
    for (int32_t book = 0; book < (int32_t)mixtures->book_count; book++)
        if (!update_book(&work, book, err)) return false;
    if (opts->transitions) update_transitions(eg_system_transitions(system), eg_stats_moves(stats), opts->min_frames);
    return true;
}
