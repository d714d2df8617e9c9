#include "core/pass/incremental_state.h"

#include "core/feat/speaker_table.h"
#include "core/pass/feature_store.h"

#include <math.h>

static constexpr double FAINTEST = 1e-3; /* the share of the past that outlasts one utterance, at least */
/* The growth of the data between estimates, whose total cost is then a fixed multiple of the last one's. */
static constexpr double GROWTH = 1.25;

const eg_incremental_opts eg_incremental_defaults = {.cms = true,
                                                     .vtln = true,
                                                     .fsa = true,
                                                     .own_means = true,
                                                     .mean_prior = 100,
                                                     .silence_weight = 0.1,
                                                     .warp = EG_WARP_DEFAULTS(0.06),
                                                     .fsa_prior = 500};
#define FIELD(name) offsetof(eg_incremental_opts, name)
const eg_opt eg_incremental_spec[] = {
    {"-cms", EG_BOOL, FIELD(cms), .doc = "update the means"},
    {"-vtln", EG_BOOL, FIELD(vtln), .doc = "update the warp factor"},
    {"-fsa", EG_BOOL, FIELD(fsa), .doc = "update the FSA matrix"},
    {"-ownMeans", EG_BOOL, FIELD(own_means), .doc = "a speaker's first utterance joins the means before it is decoded"},
    {"-meanPrior", EG_REAL, FIELD(mean_prior), 0, 1e9, "how many frames the starting means count for"},
    {"-frameN", EG_INT, FIELD(warp.frames), 1, 1e6, "the frames of words after which the warp factor stays"},
    {"-minGain", EG_REAL, FIELD(warp.min_gain), 0, 1e3, "it moves only for this gain in a frame's log likelihood"},
    {"-maxStep", EG_REAL, FIELD(warp.max_step), 0, 1.5, "and no farther than this in one update"},
    {"-form", EG_CHOICE, FIELD(form), 0, 0, "which elements of the matrix are estimated", "full|block|diagonal|bias"},
    {"-prior", EG_REAL, FIELD(fsa_prior), 1e-3, 1e9, "how many frames the starting matrix counts for"},
    {"-silenceWeight", EG_REAL, FIELD(silence_weight), 0, 1, "the weight of pauses in estimating it"},
    {"-forget", EG_REAL, FIELD(forget), 0, 1e9,
     "the seconds of audio over which the past fades from the means and the matrix; 0 for never"},
    {}};

void eg_follow_clear(listener *l) {
    g_clear_pointer(&l->moments, g_ptr_array_unref);
    eg_unref(l->matrix);
    eg_unref(l->tally);
    eg_unref(l->past);
}

/* The starting means are far from those of audio that lacks the upper band, so there they count as one frame. */
static GPtrArray *starting_moments(const incremental_pass *pass, bool is_narrow) {
    const double frames = !pass->opts->cms ? 1 : is_narrow ? MIN(pass->opts->mean_prior, 1) : pass->opts->mean_prior;
    const eg_pipeline *pipeline = pass->set->pipeline;
    GPtrArray *moments = eg_speaker_moments_new(pipeline);
    for (size_t i = 0; i < pipeline->count; i++) {
        const eg_node *node = &pipeline->nodes[i];
        const eg_moments *start =
            eg_node_reads(node, EG_READS_MOMENTS) ? eg_speaker_starting_means(pass->set, node) : nullptr;
        if (start) eg_speaker_moments_add(moments, i, start, frames);
    }
    return moments;
}

static GPtrArray *features_from(const listener *l, const eg_job *cepstra, const GPtrArray *moments, GError **err) {
    const eg_mixtures *mixtures = l->pass->source->mixtures;
    g_autoptr(GPtrArray) features = eg_stage_finish(l->pipeline, cepstra, moments, l->matrix,
                                                    (const char *const *)mixtures->features, l->task->run, err);
    return features && eg_mixtures_check_features(mixtures, eg_matrices(features), err) ? g_steal_pointer(&features)
                                                                                        : nullptr;
}

/* Leaves null if there are no words, or they do not fit. */
static bool align(const listener *l, const eg_hypothesis *hypothesis, const GPtrArray *features,
                  eg_alignment **alignment, GError **err) {
    g_autofree const char **words = eg_hypothesis_words(hypothesis);
    if (!*words) return true;
    const eg_worker *worker = l->worker;
    GError *error = nullptr;
    eg_auto eg_graph *graph = eg_graph_new(worker->table, words, &(eg_graph_opts)EG_GRAPH_DEFAULTS, &error);
    if (graph && eg_block_scorer_start(worker->scorer, eg_matrices(features), &error))
        *alignment = eg_viterbi(worker->trellis, graph, worker->scorer, EG_ALIGNMENT_BEAM, l->task->run, &error);
    g_autofree char *problem = nullptr;
    return *alignment || eg_excuse(error, &problem, err);
}

static bool add_frames(const listener *l, const GPtrArray *features, const eg_alignment *alignment,
                       eg_posteriors *posteriors, GError **err) {
    eg_posteriors_begin(posteriors, eg_matrices(features));
    return eg_alignment_posteriors(alignment, l->worker->table, (float)l->pass->opts->silence_weight, posteriors, err);
}

static eg_posteriors *new_posteriors(const listener *l) {
    return eg_posteriors_new(l->pass->source->mixtures, l->pass->source->system);
}

static bool update_matrix(listener *l, const eg_posteriors *posteriors, GError **err) {
    const incremental_pass *pass = l->pass;
    eg_auto eg_tally *more = eg_fsa_gather(pass->fsa, posteriors, l->matrix, l->task->run, err);
    if (!more || (l->tally && !eg_tally_merge(more, l->tally, err))) return false;
    eg_assign(&l->tally, more);
    if (eg_fsa_frames(more) < GROWTH * l->fitted) return true;
    l->fitted = eg_fsa_frames(more);
    eg_fsa_opts opts = eg_fsa_defaults;
    opts.form = pass->opts->form;
    opts.prior = pass->opts->fsa_prior;
    return eg_fsa_update(pass->fsa, more, &opts, l->start, &l->matrix, &(eg_fsa_report){}, l->task->run, err);
}

static bool update_warp(listener *l, GError **err) {
    eg_auto eg_warp_search *search = eg_warp_search_new(l->past, l->pass->source->mixtures, l->worker->table, l->start,
                                                        &l->pass->opts->warp, l->task->run, err);
    eg_warp_report report;
    if (!search || !eg_warp_choose(search, l->warp, &report, err)) return false;
    if (report.warp != l->warp) eg_assign(&l->matrix, l->start);
    l->warp = report.warp;
    l->is_held_back = report.is_limited;
    return true;
}

/* Estimates the warp, then the means under it, then the matrix under both, from all of the speaker's past. */
static bool review(listener *l, GError **err) {
    const eg_incremental_opts *opts = l->pass->opts;
    if (opts->vtln && !update_warp(l, err)) return false;
    const eg_aligned_recording *past = (const eg_aligned_recording *)l->past->utterances->data;
    g_autoptr(GPtrArray) stages = g_ptr_array_new_with_free_func((GDestroyNotify)eg_unref);
    g_ptr_array_unref(l->moments);
    l->moments = starting_moments(l->pass, l->is_narrow);
    for (size_t i = 0; i < l->past->utterances->len; i++) {
        g_ptr_array_add(stages, eg_stage_cepstra(l->pipeline, &past[i].recording, l->warp, l->task->run, err));
        if (!stages->pdata[i] ||
            (opts->cms && !eg_stage_measure(l->pipeline, stages->pdata[i], l->moments, l->task->run, err)))
            return false;
    }
    if (!opts->fsa) return true;
    eg_auto eg_posteriors *posteriors = new_posteriors(l);
    for (size_t i = 0; i < stages->len; i++) {
        if (!past[i].alignment) continue;
        g_autoptr(GPtrArray) features = features_from(l, stages->pdata[i], l->moments, err);
        if (!features || !add_frames(l, features, past[i].alignment, posteriors, err)) return false;
    }
    eg_assign(&l->tally, nullptr);
    l->fitted = 0;
    return update_matrix(l, posteriors, err);
}

static double seconds_in(const listener *l, size_t frames) {
    return (double)frames * eg_pipeline_find(l->pipeline, l->pass->source->mixtures->features[0])->form.shift;
}

static void fade(listener *l, double share) {
    for (size_t i = 0; i < l->moments->len; i++)
        if (l->moments->pdata[i]) eg_moments_scale(l->moments->pdata[i], share);
    for (size_t i = 0; l->tally && i < l->tally->shape.size; i++) l->tally->sums[i] *= share;
    l->fitted *= share;
}

static bool learn(listener *l, const eg_job *cepstra, const GPtrArray *features, const eg_hypothesis *hypothesis,
                  GError **err) {
    const eg_incremental_opts *opts = l->pass->opts;
    eg_auto eg_alignment *alignment = nullptr;
    if ((l->past || opts->fsa) && !align(l, hypothesis, features, &alignment, err)) return false;
    const size_t frames = eg_matrices(features)[0]->rows;
    const bool forgets = opts->forget > 0;
    l->frames += frames;
    if (l->past) eg_speech_sample_add(l->past, &cepstra->recording, alignment);
    const bool is_old = forgets && seconds_in(l, l->frames) >= opts->forget;
    const bool settles = l->past && (l->past->speech >= (size_t)opts->warp.frames || is_old);
    if (settles || (l->past && (double)l->frames >= GROWTH * (double)l->reviewed)) {
        l->reviewed = l->frames;
        if (!review(l, err)) return false;
        if (settles && !l->is_held_back) eg_assign(&l->past, nullptr);
        return true;
    }
    if (forgets) fade(l, fmax(exp(-seconds_in(l, frames) / opts->forget), FAINTEST));
    if (opts->cms && (forgets || !opts->fsa) && !eg_stage_measure(l->pipeline, cepstra, l->moments, l->task->run, err))
        return false;
    if (!opts->fsa) return true;
    eg_auto eg_posteriors *posteriors = new_posteriors(l);
    return !alignment || (add_frames(l, features, alignment, posteriors, err) && update_matrix(l, posteriors, err));
}

/* Audio that cannot be used is an EG_EDATA error, whatever the cause. */
static eg_job *hear(const listener *l, const eg_utterance *utterance, GError **err) {
    if (utterance->problem) return eg_fail_null(err, EG_EDATA, "%s", utterance->problem);
    const eg_recording recording = eg_recording_of(utterance);
    eg_job *cepstra = eg_stage_cepstra(l->pipeline, &recording, l->warp, l->task->run, err);
    if (!cepstra && (*err)->code != EG_ECANCEL) (*err)->code = EG_EDATA;
    return cepstra;
}

static eg_hypothesis *recognise(const listener *l, const GPtrArray *features, GError **err) {
    const incremental_pass *pass = l->pass;
    const eg_mixtures *mixtures = pass->source->mixtures;
    eg_hypothesis *hypothesis = eg_decode_on_worker(pass->decoder, l->task->worker, mixtures,
                                                    (eg_scorer **)&pass->scorers->pdata[l->task->worker],
                                                    eg_matrices(features), l->task->run, err);
    if (hypothesis) hypothesis->shift = seconds_in(l, 1);
    return hypothesis;
}

static GPtrArray *features_to_decode(listener *l, const eg_job *cepstra, GError **err) {
    const eg_incremental_opts *opts = l->pass->opts;
    if (l->frames > 0 || !opts->cms || !opts->own_means) return features_from(l, cepstra, l->moments, err);
    l->is_narrow = cepstra->narrow_rate > 0;
    g_ptr_array_unref(l->moments);
    l->moments = starting_moments(l->pass, l->is_narrow);
    g_autoptr(GPtrArray) own = starting_moments(l->pass, l->is_narrow);
    return eg_stage_measure(l->pipeline, cepstra, own, l->task->run, err) ? features_from(l, cepstra, own, err)
                                                                          : nullptr;
}

static bool decode_next(listener *l, size_t index, GError **err) {
    const incremental_pass *pass = l->pass;
    eg_hypothesis **hypothesis = &pass->transcripts->hypotheses[index];
    const bool is_last = pass->opens || pass->next[index] == 0;
    if (pass->transcripts->problems[index] || (*hypothesis && is_last)) return true;
    GError *error = nullptr;
    eg_auto eg_job *cepstra = hear(l, &pass->transcripts->corpus->utterances[index], &error);
    g_autoptr(GPtrArray) features = cepstra ? features_to_decode(l, cepstra, &error) : nullptr;
    if (features && !*hypothesis) *hypothesis = recognise(l, features, &error);
    if (!features || !*hypothesis) return eg_excuse(error, &pass->transcripts->problems[index], err);
    return is_last || learn(l, cepstra, features, *hypothesis, err);
}

bool eg_follow_step(listener *l, const eg_recording *recording, eg_hypothesis **hypothesis, GError **err) {
    eg_auto eg_job *cepstra = eg_stage_cepstra(l->pipeline, recording, l->warp, l->task->run, err);
    g_autoptr(GPtrArray) features = cepstra ? features_to_decode(l, cepstra, err) : nullptr;
    if (!features) return false;
    if (*hypothesis) return learn(l, cepstra, features, *hypothesis, err);
    return (*hypothesis = recognise(l, features, err)) != nullptr;
}

listener eg_follow_from(const incremental_pass *pass, const eg_speaker_state *start) {
    return (listener){pass,
                      pass->set->pipeline,
                      .start = start->fsa,
                      start->warp,
                      .moments = starting_moments(pass, false),
                      eg_ref(start->fsa),
                      .past = pass->opts->vtln || pass->opts->fsa ? eg_speech_sample_new() : nullptr};
}

static bool decode_speaker(void *context, eg_task *task, GError **err) {
    const incremental_pass *pass = context;
    const eg_corpus *corpus = pass->transcripts->corpus;
    size_t index = pass->first[task->index];
    const eg_utterance *first = &corpus->utterances[index];
    const eg_speaker_state start =
        eg_speaker_resolve(pass->set, eg_speaker_of(corpus, first), eg_gender_of(corpus, first));
    if (pass->opens && (start.warp != 1 || start.fsa)) return true;
    g_auto(listener) l = eg_follow_from(pass, &start);
    l.task = task;
    l.worker = eg_source_worker(pass->source, task, err);
    bool ok = l.worker && decode_next(&l, index, err);
    while (ok && !pass->opens && (index = pass->next[index]) != 0) ok = decode_next(&l, index, err);
    return ok;
}

static bool check_steps(const eg_source *source, const eg_incremental_opts *opts, eg_fsa **fsa, GError **err) {
    const eg_pipeline *pipeline = eg_system_features(source->system)->pipeline;
    for (size_t i = 0; i < source->mixtures->feature_count; i++)
        if (!eg_pipeline_need(pipeline, source->mixtures->features[i], err)) return false;
    if (opts->vtln && !eg_pipeline_reader(pipeline, EG_READS_WARP, err)) return false;
    if (!opts->fsa) return true;
    const eg_node *adapted = eg_pipeline_reader(pipeline, EG_READS_FSA, err);
    return adapted && (*fsa = eg_fsa_new(source->system, adapted->name, err));
}

bool eg_follow_open(incremental_pass *pass, const eg_run *run, GError **err) {
    pass->scorers = g_ptr_array_new_with_free_func((GDestroyNotify)eg_unref);
    g_ptr_array_set_size(pass->scorers, (int)eg_workers(run));
    return eg_decoder_prepare(pass->decoder, run, err) &&
           (pass->source = eg_source_new(pass->decoder->system, run, err)) &&
           check_steps(pass->source, pass->opts, &pass->fsa, err);
}

void eg_follow_close(incremental_pass *pass) {
    g_clear_pointer(&pass->scorers, g_ptr_array_unref);
    g_clear_pointer(&pass->fsa, eg_unref);
    g_clear_pointer(&pass->source, eg_unref);
}

bool eg_follow_uses_both(const incremental_pass *pass) {
    const eg_system *system = pass->decoder->system;
    return (pass->opts->vtln || pass->opts->fsa) && eg_system_gaussians(system, EG_INDEPENDENT, nullptr) &&
           eg_system_gaussians(system, EG_ADAPTED, nullptr);
}

/* With the Gaussians that are in use. */
static bool decode_speakers(incremental_pass *pass, const eg_run *run, GError **err) {
    const eg_loop loop = {eg_symbols_count(pass->transcripts->corpus->speakers), pass, decode_speaker};
    const bool ok = eg_follow_open(pass, run, err) && eg_parallel_for(&loop, run, err);
    eg_follow_close(pass);
    return ok;
}

static bool decode_with_both_sets(incremental_pass *pass, const eg_run *run, GError **err) {
    eg_system *system = pass->decoder->system;
    const eg_gaussians in_use = system->gaussians.in_use;
    pass->opens = true;
    bool ok = eg_system_use_gaussians(system, EG_INDEPENDENT, err) && decode_speakers(pass, run, err);
    pass->opens = false;
    ok = ok && eg_system_use_gaussians(system, EG_ADAPTED, err) && decode_speakers(pass, run, err);
    eg_system_use_gaussians(system, in_use, nullptr);
    return ok;
}

eg_transcripts *eg_decode_incrementally(eg_decoder *decoder, eg_corpus *corpus, const eg_incremental_opts *opts,
                                        const eg_run *run, GError **err) {
    if (!eg_check_options(eg_incremental_spec, opts, err) || !eg_warp_opts_check(&opts->warp, err)) return nullptr;
    g_autofree size_t *first = g_new0(size_t, eg_symbols_count(corpus->speakers)),
                      *next = g_new0(size_t, corpus->count);
    for (size_t i = corpus->count; i-- > 0;) {
        next[i] = first[corpus->utterances[i].speaker];
        first[corpus->utterances[i].speaker] = i;
    }
    const eg_system *system = decoder->system;
    eg_auto eg_transcripts *transcripts = eg_transcripts_new(corpus);
    incremental_pass pass = {decoder, opts, eg_system_features(system), .first = first, next, transcripts};
    const bool uses_both = eg_follow_uses_both(&pass);
    return (uses_both ? decode_with_both_sets : decode_speakers)(&pass, run, err) ? eg_ref(transcripts) : nullptr;
}
