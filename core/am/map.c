#include "core/am/map.h"

#include <math.h>

/* Mixed statistics with less than this have no new frames. Every prior has at least twice as much. */
static constexpr double FEWEST_FRAMES = 1e-3;

const eg_map_adapt_opts eg_map_adapt_defaults = {.prior = 50,
                                                 .weight_prior = 50,
                                                 .variance_floor = 0.01,
                                                 .means = true,
                                                 .variances = true,
                                                 .weights = true,
                                                 .transitions = true};
#define FIELD(name) offsetof(eg_map_adapt_opts, name)
const eg_opt eg_map_adapt_spec[] = {
    {"-prior", EG_REAL, FIELD(prior), 0.01, 1e9, "how many frames each old Gaussian counts as"},
    {"-weightPrior", EG_REAL, FIELD(weight_prior), 0.01, 1e9,
     "how many each distribution's old weights, and each old transition model, count as"},
    {"-weight", EG_REAL, FIELD(weight), 0, 0.999,
     "in place of those two: the share of the new statistics in a mix with the training's; 0 to use them"},
    EG_FLOOR_ROW(FIELD(variance_floor)),
    EG_UPDATED_ROWS(eg_map_adapt_opts),
    {}};

typedef struct {
    const eg_distrib_set *distribs;
    const eg_map_adapt_opts *opts;
    double scale; /* of the training's frames; 0 with prior counts */
    eg_stats *mixed;
} mixer;

static double sum_of(const double *values, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++) sum += MAX(values[i], 0);
    return sum;
}

/* What parameters that were trained on `trained` frames count as. */
static double prior_frames(const mixer *work, double trained, double prior) {
    return work->scale > 0 ? MAX(work->scale * trained, 2 * FEWEST_FRAMES) : prior;
}

static void add_weights(const mixer *work, int32_t number, double *occupancies) {
    const eg_distrib *distrib = eg_distrib_at(work->distribs, number);
    double *counts = eg_stats_distrib(work->mixed, number);
    const double frames =
        sum_of(counts, distrib->weights->cols) > 0 ? prior_frames(work, distrib->frames, work->opts->weight_prior) : 0;
    for (size_t g = 0; g < distrib->weights->cols; g++) {
        counts[g] += frames * distrib->weights->data[g];
        occupancies[g] += distrib->frames * distrib->weights->data[g];
    }
}

static void add_book(const mixer *work, int32_t number, const eg_packed_book *packed) {
    const eg_codebook *book = eg_codebook_at(work->distribs->codebooks, number);
    g_autofree double *occupancies = g_new0(double, packed->count);
    for (size_t i = 0; i < packed->distrib_count; i++) add_weights(work, packed->distribs[i], occupancies);
    const size_t dim = book->means->cols;
    double *row = eg_stats_book(work->mixed, number);
    for (size_t g = 0; g < packed->count; g++, row += eg_terms(dim)) {
        if (!(row[2 * dim] > 0)) continue;
        const double frames = prior_frames(work, occupancies[g], work->opts->prior);
        const float *means = eg_row(book->means, g), *variances = eg_row(book->variances, g);
        for (size_t d = 0; d < dim; d++) {
            row[d] += frames * means[d];
            row[dim + d] += frames * (variances[d] + (double)means[d] * means[d]);
        }
        row[2 * dim] += frames;
    }
}

/* A system does not know how often it used each transition model, so they share the training's frames equally. */
static void add_transitions(const mixer *work, const eg_transition_set *set, double trained) {
    double *moves = eg_stats_moves(work->mixed);
    for (int32_t model = 0; model < (int32_t)set->models->len; model++, moves += EG_OFFSETS) {
        if (!(sum_of(moves, EG_OFFSETS) > 0)) continue;
        const double frames = prior_frames(work, trained / set->models->len, work->opts->weight_prior);
        double shares[EG_OFFSETS];
        for (size_t offset = 0; offset < EG_OFFSETS; offset++)
            shares[offset] = exp(-(double)eg_transition_at(set, model)->cost[offset]);
        const double total = sum_of(shares, EG_OFFSETS);
        for (size_t offset = 0; total > 0 && offset < EG_OFFSETS; offset++)
            moves[offset] += frames * shares[offset] / total;
    }
}

bool eg_map_adapt(eg_system *system, const eg_stats *stats, const eg_map_adapt_opts *opts, eg_update_report *report,
                  GError **err) {
    if (!eg_check_options(eg_map_adapt_spec, opts, err) || !eg_stats_check(stats, system, err)) return false;
    eg_distrib_set *distribs = eg_system_distribs(system);
    const char *problem = eg_stats_problem(stats, distribs->codebooks);
    if (problem) return eg_fail(err, EG_EDATA, "nothing was adapted: %s", problem);
    g_autofree double *frames = g_new0(double, stats->distrib_count);
    double trained = 0, added = 0;
    for (int32_t i = 0; i < (int32_t)stats->distrib_count; i++) {
        const eg_distrib *distrib = eg_distrib_at(distribs, i);
        const double more = sum_of(eg_stats_distrib(stats, i), distrib->weights->cols);
        trained += distrib->frames;
        added += more;
        frames[i] = distrib->frames + (opts->weights ? more : 0);
    }
    if (opts->weight > 0 && !(trained > 0))
        return eg_fail(err, EG_ESTATE, "the model does not say how many frames trained it; use -prior, not -weight");
    eg_auto eg_mixtures *mixtures = eg_mixtures_of(distribs, err);
    eg_auto eg_stats *mixed = mixtures ? eg_stats_new(system, err) : nullptr;
    if (!mixed || !eg_stats_merge(mixed, stats, err)) return false;
    const mixer work = {distribs, opts, opts->weight > 0 ? (1 / opts->weight - 1) * added / trained : 0, mixed};
    for (int32_t i = 0; i < (int32_t)mixtures->book_count; i++) add_book(&work, i, &mixtures->books[i]);
    add_transitions(&work, eg_system_transitions(system), trained * stats->frames / added);
    const eg_update_opts update = {opts->variance_floor,     FEWEST_FRAMES,
                                   .means = opts->means,     .variances = opts->variances,
                                   .weights = opts->weights, .transitions = opts->transitions};
    if (!eg_update(system, mixed, &update, report, err)) return false;
    for (int32_t i = 0; i < (int32_t)stats->distrib_count; i++) eg_distrib_at(distribs, i)->frames = frames[i];
    return true;
}
