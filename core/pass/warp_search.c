#include "core/pass/warp_search.h"

#include "core/linalg/linalg.h"

#include <math.h>

/* Read beyond the last frame that is scored, for the steps that look ahead. */
static constexpr double SPARE_SECONDS = 0.5;
static constexpr double SMALLEST_GAIN = 1e-4;  /* anything less is rounding */
static constexpr double VARIANCE_FLOOR = 1e-4; /* keeps the determinant of constant features finite */

const eg_warp_opts eg_warp_defaults = EG_WARP_DEFAULTS(1.5);
#define FIELD(name) offsetof(eg_warp_opts, name)
const eg_opt eg_warp_spec[] = {
    {"-lowest", EG_REAL, FIELD(lowest), EG_LEAST_WARP, EG_MOST_WARP, "the first factor"},
    {"-highest", EG_REAL, FIELD(highest), EG_LEAST_WARP, EG_MOST_WARP, "the last"},
    {"-step", EG_REAL, FIELD(step), 0.001, 1, "between factors"},
    {"-frameN", EG_INT, FIELD(frames), 1, 1e6, "the most frames of a speaker's words that are scored"},
    {"-jacobian", EG_REAL, FIELD(jacobian), 0, 10, "the weight of the term that makes up for shrinking features"},
    {"-minFrames", EG_INT, FIELD(min_frames), 1, 1e6, "with fewer, the factor stays"},
    {"-minGain", EG_REAL, FIELD(min_gain), 0, 1e3, "it stays too, unless another gains this much for each frame"},
    {"-maxStep", EG_REAL, FIELD(max_step), 0, 1.5, "the farthest that one update moves it"},
    {"-exhaustive", EG_BOOL, FIELD(exhaustive), .doc = "try every factor, and do not climb from the present one"},
    {}};

bool eg_warp_opts_check(const eg_warp_opts *opts, GError **err) {
    return eg_check_options(eg_warp_spec, opts, err) &&
           (opts->lowest <= opts->highest ||
            eg_fail(err, EG_EARG, "-lowest is %g, which is above -highest, %g", opts->lowest, opts->highest));
}

size_t eg_warp_count(const eg_warp_opts *opts) {
    return (size_t)((opts->highest - opts->lowest) / opts->step + 1e-6) + 1;
}

double eg_warp_at(const eg_warp_opts *opts, size_t index) {
    return round(1e6 * (opts->lowest + (double)index * opts->step)) / 1e6;
}

/* A run of frames of a word. */
typedef struct {
    size_t utterance, first, count;
    int32_t senone;
} stretch;

struct eg_warp_search {
    const eg_pipeline *pipeline;
    const eg_mixtures *mixtures;
    const eg_hmm_table *table;
    const eg_matrix *fsa;
    const eg_warp_opts *opts;
    const eg_run *run;
    GPtrArray *spectra; /* stages, by utterance */
    GArray *lengths;    /* of their alignments */
    GArray *stretches;
    size_t frames;
    const eg_alignment *alignment; /* while its stretches are collected */
};

static void clear_search(void *object) {
    eg_warp_search *search = object;
    g_ptr_array_unref(search->spectra);
    g_array_unref(search->lengths);
    g_array_unref(search->stretches);
}

static bool collect(void *context, const eg_stay *stay, [[maybe_unused]] GError **err) {
    eg_warp_search *search = context;
    const size_t count = MIN(stay->count, (size_t)search->opts->frames - search->frames);
    if (count == 0 || search->alignment->words[stay->word].word.kind != EG_WORD) return true;
    g_array_append_vals(search->stretches, &(stretch){search->spectra->len, stay->first, count, stay->model.senone}, 1);
    search->frames += count;
    return true;
}

eg_warp_search *eg_warp_search_new(const eg_speech_sample *sample, const eg_mixtures *mixtures, eg_hmm_table *table,
                                   const eg_matrix *fsa, const eg_warp_opts *opts, const eg_run *run, GError **err) {
    const eg_pipeline *pipeline = eg_system_features(table->system)->pipeline;
    const eg_node *feature = eg_pipeline_need(pipeline, mixtures->features[0], err);
    if (!feature) return nullptr;
    eg_auto eg_warp_search *search = eg_object_new(sizeof *search, clear_search);
    *search = (eg_warp_search){pipeline,
                               mixtures,
                               table,
                               fsa,
                               opts,
                               run,
                               g_ptr_array_new_with_free_func((GDestroyNotify)eg_unref),
                               g_array_new(false, false, sizeof(size_t)),
                               g_array_new(false, false, sizeof(stretch))};
    for (size_t i = 0; i < sample->utterances->len && search->frames < (size_t)opts->frames; i++) {
        const eg_aligned_recording *spoken = &g_array_index(sample->utterances, eg_aligned_recording, i);
        const size_t before = search->frames;
        search->alignment = spoken->alignment;
        if (!spoken->alignment) continue;
        if (!eg_alignment_stays(spoken->alignment, table, collect, search, err)) return nullptr;
        if (search->frames == before) continue;
        const stretch *last = &g_array_index(search->stretches, stretch, search->stretches->len - 1);
        const double seconds = (double)(last->first + last->count) * feature->form.shift + SPARE_SECONDS;
        eg_job *spectra = eg_stage_spectra(pipeline, &spoken->recording, seconds, run, err);
        if (!spectra) return nullptr;
        g_ptr_array_add(search->spectra, spectra);
        g_array_append_val(search->lengths, spoken->alignment->frames);
    }
    return eg_ref(search);
}

/* Adds the frames of the utterance whose stretches start at *next, and moves that past them. */
static bool add_frames(const eg_warp_search *search, const GPtrArray *features, const stretch **next,
                       eg_posteriors *posteriors, GError **err) {
    if (!eg_mixtures_check_features(search->mixtures, eg_matrices(features), err)) return false;
    eg_posteriors_begin(posteriors, eg_matrices(features));
    const stretch *at = *next, *end = &g_array_index(search->stretches, stretch, search->stretches->len);
    const eg_job *spectra = search->spectra->pdata[at->utterance];
    const size_t rows = eg_matrices(features)[0]->rows;
    const bool is_whole = spectra->enough == 0 || spectra->seconds < spectra->enough;
    for (; at < end && at->utterance == (*next)->utterance; at++) {
        if (at->first + at->count > rows || (is_whole && rows != g_array_index(search->lengths, size_t, at->utterance)))
            return eg_fail(err, EG_ESHAPE, "the alignment of %s is not as long as its features are now; align again",
                           spectra->recording.path);
        if (!eg_posteriors_add(posteriors, search->table, at->senone, at->first, at->count, 1, err)) return false;
    }
    *next = at;
    return true;
}

static eg_posteriors *posteriors_under(const eg_warp_search *search, double warp, GError **err) {
    const eg_pipeline *pipeline = search->pipeline;
    g_autoptr(GPtrArray) stages = g_ptr_array_new_with_free_func((GDestroyNotify)eg_unref);
    g_autoptr(GPtrArray) moments = eg_speaker_moments_new(pipeline);
    for (size_t i = 0; i < search->spectra->len; i++) {
        g_ptr_array_add(stages, eg_stage_warp(pipeline, search->spectra->pdata[i], warp, search->run, err));
        if (!stages->pdata[i] || !eg_stage_measure(pipeline, stages->pdata[i], moments, search->run, err))
            return nullptr;
    }
    eg_auto eg_posteriors *posteriors = eg_posteriors_new(search->mixtures, search->table->system);
    const stretch *next = &g_array_index(search->stretches, stretch, 0);
    for (size_t i = 0; i < stages->len; i++) {
        g_autoptr(GPtrArray) features =
            eg_stage_finish(pipeline, stages->pdata[i], moments, search->fsa,
                            (const char *const *)search->mixtures->features, search->run, err);
        if (!features || !add_frames(search, features, &next, posteriors, err)) return nullptr;
    }
    return eg_ref(posteriors);
}

static bool add_cost(void *total, const eg_batch *batch, [[maybe_unused]] GError **err) {
    *(double *)total += batch->cost;
    return true;
}

/* Adds 1/2 log det of the covariance of the frames that codebooks see in one feature, times their weight. */
static bool add_volume(const eg_posteriors *posteriors, int32_t feature, double *total, GError **err) {
    const eg_mixtures *mixtures = posteriors->mixtures;
    const size_t dim = eg_matrices(posteriors->features)[feature]->cols;
    g_autofree double *frames = eg_alloc(posteriors->count + dim + 1, dim * sizeof *frames, err);
    if (!frames) return false;
    double *scatter = frames + posteriors->count * dim, *sums = scatter + dim * dim, weight = 0, log_det = 0;
    size_t count = 0;
    for (const eg_visit *visit = posteriors->visits; visit < posteriors->visits + posteriors->count; visit++) {
        const eg_packed_book *book = &mixtures->books[mixtures->distribs[visit->distrib].book];
        if (mixtures->spaces[book->space].feature != feature) continue;
        double *row = frames + count++ * dim;
#pragma omp simd
        for (size_t i = 0; i < dim; i++) sums[i] += row[i] = visit->frame[i];
        weight += visit->weight;
    }
    if (count <= dim) return true;
    eg_product(dim, count, dim, frames, EG_TRANSPOSED, frames, EG_AS_IS, scatter);
    for (size_t i = 0; i < dim; i++)
        for (size_t j = 0; j < dim; j++)
            scatter[i * dim + j] = (scatter[i * dim + j] - sums[i] * sums[j] / (double)count) / (double)count +
                                   (i == j ? VARIANCE_FLOOR : 0);
    if (!eg_log_determinant(dim, scatter, &log_det, &(int){}, err)) return false;
    *total += weight * log_det / 2;
    return true;
}

bool eg_warp_likelihood(eg_warp_search *search, double warp, double *likelihood, GError **err) {
    *likelihood = 0;
    if (search->frames == 0) return true;
    double cost = 0, volume = 0;
    eg_auto eg_posteriors *posteriors = posteriors_under(search, warp, err);
    if (!posteriors || !eg_posteriors_batches(posteriors, true, add_cost, &cost, search->run, err)) return false;
    for (size_t i = 0; search->opts->jacobian > 0 && i < search->mixtures->feature_count; i++)
        if (!add_volume(posteriors, (int32_t)i, &volume, err)) return false;
    *likelihood = (search->opts->jacobian * volume - cost) / (double)search->frames;
    return true;
}

typedef struct {
    eg_warp_search *search;
    double present, baseline;
    bool *tried; /* by factor */
    long best;   /* whose likelihood is `peak` */
    double peak;
} climber;

/* Factors off the grid or out of reach are passed over. */
static bool try_factor(climber *c, long index, GError **err) {
    const eg_warp_opts *opts = c->search->opts;
    if (index < 0 || index >= (long)eg_warp_count(opts) || c->tried[index]) return true;
    c->tried[index] = true;
    const double warp = eg_warp_at(opts, (size_t)index);
    if (fabs(warp - c->present) > opts->max_step + 1e-9) return true;
    double likelihood = c->baseline;
    if (warp != c->present && !eg_warp_likelihood(c->search, warp, &likelihood, err)) return false;
    if (likelihood > c->peak) c->peak = likelihood, c->best = index;
    return true;
}

/* Strides of about 0.04 pass over ripples, and then they halve. */
static bool climb(climber *c, GError **err) {
    const eg_warp_opts *opts = c->search->opts;
    const long count = (long)eg_warp_count(opts);
    c->best = CLAMP(lround((c->present - opts->lowest) / opts->step), 0, count - 1);
    for (long i = 0; i < count; i++)
        if ((opts->exhaustive || i == c->best) && !try_factor(c, i, err)) return false;
    for (long stride = MAX(lround(0.04 / opts->step), 1); stride > 0;) {
        const long from = c->best;
        if (!try_factor(c, from - stride, err) || (c->best == from && !try_factor(c, from + stride, err))) return false;
        if (c->best == from) stride /= 2;
    }
    return true;
}

bool eg_warp_choose(eg_warp_search *search, double present, eg_warp_report *report, GError **err) {
    const eg_warp_opts *opts = search->opts;
    *report = (eg_warp_report){present, 0, search->frames, "too little speech, so the factor stays"};
    if (search->frames < (size_t)MIN(opts->min_frames, opts->frames)) return true;
    g_autofree bool *tried = g_new0(bool, eg_warp_count(opts));
    climber c = {search, present, .tried = tried, .peak = -INFINITY};
    if (!eg_warp_likelihood(search, present, &c.baseline, err) || !climb(&c, err)) return false;
    const double best = eg_warp_at(opts, (size_t)c.best), gain = c.peak - c.baseline;
    if (!(gain > MAX(opts->min_gain, SMALLEST_GAIN))) {
        report->note = best == present ? "" : "no other factor fits clearly better, so it stays";
        return true;
    }
    const bool is_outermost = c.best == 0 || (size_t)c.best + 1 == eg_warp_count(opts);
    const bool is_limited = fabs(best - present) + opts->step > opts->max_step + 1e-9;
    *report = (eg_warp_report){best, gain, search->frames, is_limited ? "-maxStep limits the move" : "", is_limited};
    if (is_outermost) report->note = "the best factor is at the end of the range";
    return true;
}
