#include "core/pass/accumulate.h"

/* Enough chunks to share among threads, and enough frames in each to fill the batches. */
enum { CHUNKS = 16, SMALLEST_CHUNK = 4000, LARGEST_CHUNK = 64000 };

const eg_opt eg_pass_fields[] = {
    {"utteranceN", EG_SIZE, offsetof(eg_pass_report, utterances), 0, 0, "utterances used"},
    {"skippedN", EG_SIZE, offsetof(eg_pass_report, skipped), 0, 0, "those that could not be"},
    {"frameN", EG_REAL, offsetof(eg_pass_report, frames), 0, 0, "frames used"},
    {"score", EG_REAL, offsetof(eg_pass_report, cost_per_frame), 0, 0,
     "the paths' average cost for a frame, when they were found"},
    {}};

typedef struct {
    size_t frames;
    double cost;
    char *problem;
} outcome;

typedef struct {
    const eg_pass *pass;
    const eg_source *source;
    GArray *chunk_starts; /* size_t utterances, and then their count */
    outcome *outcomes;    /* by utterance */
} chunked_pass;

static bool is_left_out(const eg_pass *pass, size_t utterance) {
    return floor((double)(utterance + 1) * pass->left_out) > floor((double)utterance * pass->left_out);
}

static size_t frames_of(const chunked_pass *work, size_t utterance) {
    const eg_labels *labels = work->pass->labels;
    if (!labels) return eg_corpus_features_frames(work->source->features, utterance);
    const eg_alignment *alignment = labels->alignments[utterance];
    return alignment && !is_left_out(work->pass, utterance) ? alignment->frames : 0;
}

static void cut_chunks(const chunked_pass *work) {
    const size_t count = work->source->corpus->count;
    size_t total = 0;
    for (size_t i = 0; i < count; i++) total += frames_of(work, i);
    const size_t size = CLAMP(total / CHUNKS, SMALLEST_CHUNK, LARGEST_CHUNK);
    g_array_append_vals(work->chunk_starts, &(size_t){}, 1);
    for (size_t i = 0, frames = 0; i < count; frames += frames_of(work, i++))
        if (frames >= size * work->chunk_starts->len) g_array_append_val(work->chunk_starts, i);
    g_array_append_val(work->chunk_starts, count);
}

static bool add_utterance(const chunked_pass *work, eg_worker *worker, size_t utterance, eg_posteriors *posteriors,
                          const eg_run *run, GError **err) {
    const eg_pass *pass = work->pass;
    g_autoptr(GPtrArray) features = eg_source_features(work->source, utterance, pass->feature, run, err);
    if (!features) return false;
    eg_posteriors_begin(posteriors, eg_matrices(features));
    if (pass->labels) {
        const eg_alignment *alignment = pass->labels->alignments[utterance];
        if (!eg_alignment_posteriors(alignment, worker->table, pass->filler_weight, posteriors, err)) return false;
        work->outcomes[utterance] = (outcome){alignment->frames, alignment->cost};
        return true;
    }
    eg_auto eg_graph *graph = eg_source_graph(work->source, worker, utterance, &pass->baum_welch->graph, err);
    if (!graph || !eg_block_scorer_start(worker->scorer, eg_matrices(features), err) ||
        !eg_forward_backward(worker->trellis, graph, worker->scorer, pass->baum_welch->beam, run, err))
        return false;
    work->outcomes[utterance] = (outcome){worker->trellis->frames, worker->trellis->cost};
    return eg_trellis_posteriors(worker->trellis, pass->filler_weight, posteriors, err);
}

static bool sum_chunk(void *context, eg_task *task, GError **err) {
    const chunked_pass *work = context;
    const eg_pass *pass = work->pass;
    eg_worker *worker = eg_source_worker(work->source, task, err);
    if (!worker) return false;
    eg_auto eg_posteriors *posteriors = eg_posteriors_new(work->source->mixtures, pass->system);
    const size_t *range = &g_array_index(work->chunk_starts, size_t, task->index);
    for (size_t utterance = range[0]; utterance < range[1]; utterance++) {
        if (pass->labels && frames_of(work, utterance) == 0) continue;
        GError *error = nullptr;
        if (!(eg_poll(task->run, EG_UNKNOWN_FRACTION, &error) &&
              add_utterance(work, worker, utterance, posteriors, task->run, &error)) &&
            !eg_excuse(error, &work->outcomes[utterance].problem, err))
            return false;
    }
    task->result = pass->gather(pass->context, posteriors, task->run, err);
    return task->result != nullptr;
}

static bool summarise(const chunked_pass *work, eg_pass_report *report, GError **err) {
    const eg_corpus *corpus = work->source->corpus;
    g_autofree char *example = nullptr;
    *report = (eg_pass_report){};
    for (size_t i = 0; i < corpus->count; i++) {
        const outcome *got = &work->outcomes[i];
        const char *problem = got->problem || !work->pass->labels ? got->problem : work->pass->labels->problems[i];
        if (problem && !example) example = g_strdup_printf("%s, for one: %s", corpus->utterances[i].id, problem);
        report->utterances += got->frames > 0;
        report->skipped += problem != nullptr;
        report->frames += (double)got->frames;
        report->cost_per_frame += got->cost;
    }
    report->cost_per_frame /= MAX(report->frames, 1);
    return report->utterances > 0 || eg_fail(err, EG_EDATA, "no utterance can be used; %s",
                                             example              ? example
                                             : work->pass->labels ? "align first"
                                                                  : "the corpus is empty");
}

static void *sum_path(const eg_pass *pass, eg_pass_report *report, const eg_run *run, GError **err) {
    eg_auto eg_posteriors *posteriors =
        eg_path_posteriors(pass->path, pass->system, pass->feature, pass->filler_weight, err);
    if (!posteriors) return nullptr;
    const double frames = (double)pass->path->alignment->frames;
    *report = (eg_pass_report){1, 0, frames, pass->path->trellis->cost / frames};
    return pass->gather(pass->context, posteriors, run, err);
}

void *eg_pass_sum(const eg_pass *pass, eg_pass_report *report, const eg_run *run, GError **err) {
    if (pass->path) return sum_path(pass, report, run, err);
    eg_auto eg_source *source =
        eg_source_open_warped(pass->system, pass->labels ? pass->labels->corpus : pass->corpus, pass->warp, run, err);
    if (!source) return nullptr;
    g_autoptr(GArray) chunk_starts = g_array_new(false, false, sizeof(size_t));
    g_autofree outcome *outcomes = g_new0(outcome, source->corpus->count + 1);
    chunked_pass work = {pass, source, chunk_starts, outcomes};
    cut_chunks(&work);
    eg_auto void *sum = eg_parallel_sum(&(eg_loop){chunk_starts->len - 1, &work, sum_chunk}, pass->merge, run, err);
    const bool ok = sum && summarise(&work, report, err);
    for (size_t i = 0; i < source->corpus->count; i++) g_free(outcomes[i].problem);
    return ok ? eg_ref(sum) : nullptr;
}

static void *gather_stats(void *system, const eg_posteriors *posteriors, const eg_run *run, GError **err) {
    eg_auto eg_stats *stats = eg_stats_new(system, err);
    return stats && eg_stats_accumulate(stats, posteriors, run, err) ? eg_ref(stats) : nullptr;
}

eg_stats *eg_pass_stats(const eg_pass *pass, eg_pass_report *report, const eg_run *run, GError **err) {
    eg_pass of_stats = *pass;
    of_stats.gather = gather_stats;
    of_stats.merge = eg_stats_merge;
    of_stats.context = (void *)pass->system;
    return eg_pass_sum(&of_stats, report, run, err);
}
