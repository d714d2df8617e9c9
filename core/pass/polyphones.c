#include "core/pass/polyphones.h"

typedef struct {
    eg_polyphones *stats;
    const eg_alignment *alignment;
    const eg_hmm_table *table;
    eg_matrix *const *features;
    eg_spread *spread; /* scratch */
    size_t phone;      /* the last one visited, with its polyphone and topology */
    eg_polyphone polyphone;
    const eg_topology *topology;
} collector;

static void enter_phone(collector *work, const eg_stay *stay) {
    const eg_system *system = work->table->system;
    work->phone = stay->phone;
    work->polyphone = eg_alignment_polyphone(work->alignment, work->table, stay->word, stay->phone);
    work->topology = eg_hmm_table_topology(work->table, &work->polyphone);
    const eg_unit centre = eg_polyphone_at(&work->polyphone, 0);
    if (!eg_system_is_filler(system, &centre, 1)) return;
    for (size_t i = 0; i < G_N_ELEMENTS(work->polyphone.at); i++) work->polyphone.at[i] = (eg_unit){EG_NO_PHONE};
    work->polyphone.at[EG_MAX_CONTEXT].phone = centre.phone;
}

static void measure_stay(const eg_matrix *feature, const eg_stay *stay, float *restrict mean, float *restrict scatter) {
    for (size_t i = 0; i < stay->count; i++) {
        const float *frame = eg_row(feature, stay->first + i), share = 1 / (float)(i + 1);
#pragma omp simd
        for (size_t d = 0; d < feature->cols; d++) {
            const float step = frame[d] - mean[d];
            mean[d] += share * step;
            scatter[d] += step * (frame[d] - mean[d]);
        }
    }
}

static bool collect_stay(void *context, const eg_stay *stay, GError **err) {
    collector *work = context;
    eg_polyphones *stats = work->stats;
    if (!work->topology || stay->phone != work->phone) enter_phone(work, stay);
    memset(work->spread, 0, eg_spread_size(stats->dim));
    work->spread->frames = (double)stay->count;
    for (size_t i = 0; stats->features[i]; i++) {
        float *mean = work->spread->values + stats->starts[i];
        measure_stay(work->features[i], stay, mean, mean + stats->dim);
    }
    return eg_polyphones_add(stats, (eg_context){work->polyphone, work->topology->roots[stay->index]}, work->spread,
                             err);
}

static eg_polyphones *sum_utterance(const eg_polyphones *like, const eg_alignment *alignment, eg_hmm_table *table,
                                    eg_matrix *const *features, GError **err) {
    size_t dims[EG_MAX_STREAMS] = {};
    for (size_t i = 0; like->features[i]; i++) {
        if (features[i]->rows != alignment->frames)
            return eg_fail_null(err, EG_ESHAPE, "the alignment has %zu frames, but %s has %zu; align again",
                                alignment->frames, like->features[i], features[i]->rows);
        dims[i] = features[i]->cols;
    }
    eg_auto eg_polyphones *stats = eg_polyphones_like(like);
    if (!eg_polyphones_shape(stats, dims, err)) return nullptr;
    g_autofree eg_spread *spread = g_malloc(eg_spread_size(stats->dim));
    collector work = {stats, alignment, table, features, spread};
    return eg_alignment_stays(alignment, table, collect_stay, &work, err) ? eg_ref(stats) : nullptr;
}

static void count_utterance(eg_pass_report *report, const eg_alignment *alignment) {
    report->utterances++;
    report->frames += (double)alignment->frames;
    report->cost_per_frame += alignment->cost;
}

static eg_polyphones *sum_path(const eg_polyphones *like, const eg_path *path, eg_pass_report *report, GError **err) {
    if (!path->alignment) return eg_fail_null(err, EG_ESTATE, "the path is empty; run viterbi or fwdBwd first");
    eg_matrix *features[EG_MAX_STREAMS] = {};
    for (size_t i = 0; like->features[i]; i++)
        if (!(features[i] = (eg_matrix *)eg_feature_set_need(eg_system_features(like->system), like->features[i], err)))
            return nullptr;
    eg_auto eg_hmm_table *table = eg_hmm_table_new(like->system, err);
    count_utterance(report, path->alignment);
    return table ? sum_utterance(like, path->alignment, table, features, err) : nullptr;
}

typedef struct {
    const eg_polyphones *like;
    const eg_labels *labels;
    const eg_corpus_features *features;
    GPtrArray *tables; /* by worker */
    eg_polyphones *sum;
    eg_pass_report *report;
} corpus_pass;

static bool sum_labelled(void *context, eg_task *task, GError **err) {
    const corpus_pass *work = context;
    const eg_alignment *alignment = work->labels->alignments[task->index];
    if (!alignment || eg_corpus_features_problem(work->features, task->index)) return true;
    void **table = &work->tables->pdata[task->worker];
    if (!*table && !(*table = eg_hmm_table_new(work->like->system, err))) return false;
    eg_matrix *features[EG_MAX_STREAMS] = {};
    if (!eg_corpus_features_run(work->features, task->index, (const char *const *)work->like->features, features,
                                task->run, err))
        return false;
    task->result = sum_utterance(work->like, alignment, *table, features, err);
    for (size_t i = 0; i < EG_MAX_STREAMS; i++) eg_unref(features[i]);
    return task->result || eg_fail_within(err, "%s: ", work->labels->corpus->utterances[task->index].id);
}

static bool add_labelled(void *context, size_t index, void *result, GError **err) {
    const corpus_pass *work = context;
    if (result)
        count_utterance(work->report, work->labels->alignments[index]);
    else
        work->report->skipped += work->labels->alignments[index] || work->labels->problems[index];
    return !result || eg_polyphones_merge(work->sum, result, err);
}

static eg_polyphones *sum_labels(const eg_polyphones *like, const eg_labels *labels, eg_pass_report *report,
                                 const eg_run *run, GError **err) {
    eg_auto eg_corpus_features *features =
        eg_corpus_features_open(labels->corpus, eg_system_features(like->system), run, err);
    if (!features) return nullptr;
    g_autoptr(GPtrArray) tables = g_ptr_array_new_with_free_func((GDestroyNotify)eg_unref);
    g_ptr_array_set_size(tables, (int)eg_workers(run));
    eg_auto eg_polyphones *sum = eg_polyphones_like(like);
    corpus_pass work = {like, labels, features, tables, sum, report};
    if (!eg_parallel_for(&(eg_loop){labels->corpus->count, &work, sum_labelled, add_labelled, true}, run, err))
        return nullptr;
    return report->utterances > 0 ? eg_ref(sum)
                                  : eg_fail_null(err, EG_EDATA, "no utterance has labels and features; align first");
}

bool eg_polyphones_accumulate(eg_polyphones *stats, const eg_pass *pass, eg_pass_report *report, const eg_run *run,
                              GError **err) {
    const bool is_empty = eg_polyphones_count(stats) == 0;
    if (!is_empty && !eg_polyphones_check(stats, err)) return false;
    *report = (eg_pass_report){};
    eg_auto eg_polyphones *sum =
        pass->path ? sum_path(stats, pass->path, report, err) : sum_labels(stats, pass->labels, report, run, err);
    if (!sum) return false;
    report->cost_per_frame /= report->frames;
    if (!is_empty) return eg_polyphones_merge(stats, sum, err);
    eg_polyphones_swap(stats, sum);
    return true;
}
