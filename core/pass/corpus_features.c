#include "core/pass/corpus_features.h"

#include "core/feat/speaker_table.h"
#include "core/pass/feature_store.h"

struct eg_corpus_features {
    eg_corpus *corpus;
    eg_pipeline *pipeline;
    eg_feature_store *store;
    const eg_moments **moments; /* speakers x nodes; the store holds them */
    GPtrArray *matrices;        /* each speaker's for FSA, or null */
};

static void clear_features(void *object) {
    eg_corpus_features *features = object;
    eg_unref(features->corpus);
    eg_unref(features->pipeline);
    eg_unref(features->store);
    g_free(features->moments);
    g_ptr_array_unref(features->matrices);
}

eg_speaker_state eg_corpus_features_state(const eg_corpus_features *features, size_t utterance) {
    const size_t speaker = (size_t)features->corpus->utterances[utterance].speaker;
    return (eg_speaker_state){features->moments + speaker * features->pipeline->count,
                              g_array_index(features->store->warps, double, speaker),
                              features->matrices->pdata[speaker]};
}

static bool check_usable(const eg_corpus_features *features, size_t utterance, GError **err) {
    const char *problem = eg_corpus_features_problem(features, utterance);
    return !problem || eg_fail(err, EG_EDATA, "%s: %s", features->corpus->utterances[utterance].id, problem);
}

/* The moments of one step's source, for each speaker. */
typedef struct {
    const eg_corpus_features *features;
    const eg_node *node;
    const GPtrArray *known; /* by speaker, or null */
    GPtrArray *by_speaker;
} gathering;

static bool measure(void *context, eg_task *task, GError **err) {
    const gathering *g = context;
    const eg_corpus_features *features = g->features;
    const int32_t speaker = features->corpus->utterances[task->index].speaker;
    if ((g->known && g->known->pdata[speaker]) || eg_corpus_features_problem(features, task->index)) return true;
    eg_auto eg_job *job = eg_feature_store_job(features->store, features->corpus, features->pipeline, task->index);
    const eg_speaker_state state = eg_corpus_features_state(features, task->index);
    job->speaker = &state;
    eg_slot *source = &job->slots[g->node->sources[0]];
    source->want = EG_WANTED;
    /* An utterance that fails here fails again, with its reason, for whoever asks for its features. */
    if (!source->given.data && !eg_pipeline_run(features->pipeline, job, task->run, nullptr))
        return eg_poll(task->run, EG_UNKNOWN_FRACTION, err);
    task->result = eg_moments_new(g->node->form.cols);
    eg_moments_accumulate(task->result, source->result ? source->result : &source->given, &g->node->params);
    return true;
}

static bool add_to_speaker(void *context, size_t index, void *result, [[maybe_unused]] GError **err) {
    const gathering *g = context;
    const eg_moments *moments = result;
    if (moments) eg_moments_merge(g->by_speaker->pdata[g->features->corpus->utterances[index].speaker], moments);
    return true;
}

static bool gather_moments(eg_corpus_features *features, size_t number, const eg_run *run, GError **err) {
    const eg_node *node = &features->pipeline->nodes[number];
    const size_t speakers = eg_symbols_count(features->corpus->speakers);
    GPtrArray *known = g_hash_table_lookup(features->store->moments, node->key);
    if (!known || g_ptr_array_find(known, nullptr, nullptr)) {
        g_autoptr(GPtrArray) sums = g_ptr_array_new_with_free_func((GDestroyNotify)eg_unref);
        for (size_t i = 0; i < speakers; i++)
            g_ptr_array_add(sums, known && known->pdata[i] ? eg_ref(known->pdata[i]) : eg_moments_new(node->form.cols));
        gathering g = {features, node, known, sums};
        if (!eg_parallel_for(&(eg_loop){features->corpus->count, &g, measure, add_to_speaker}, run, err)) return false;
        g_hash_table_insert(features->store->moments, g_strdup(node->key), known = g_steal_pointer(&sums));
    }
    for (size_t i = 0; i < speakers; i++) {
        const eg_moments *moments = known->pdata[i];
        features->moments[i * features->pipeline->count + number] = moments->frames > 0 ? moments : nullptr;
    }
    return true;
}

const char *eg_gender_of(const eg_corpus *corpus, const eg_utterance *utterance) {
    return eg_corpus_attribute(corpus, utterance, "gender");
}

/* Fills in the speakers' matrices, and returns their warps. */
static GArray *resolve_speakers(eg_corpus_features *features, const eg_feature_set *set) {
    const eg_corpus *corpus = features->corpus;
    GArray *warps = g_array_new(false, false, sizeof(double));
    for (const eg_utterance *first = corpus->utterances; first < corpus->utterances + corpus->count; first++) {
        if ((size_t)first->speaker < warps->len) continue;
        const eg_speaker_state state =
            eg_speaker_resolve(set, eg_speaker_of(corpus, first), eg_gender_of(corpus, first));
        g_array_append_val(warps, state.warp);
        g_ptr_array_add(features->matrices, eg_ref(state.fsa));
    }
    return warps;
}

eg_corpus_features *eg_corpus_features_open(eg_corpus *corpus, const eg_feature_set *set, const eg_run *run,
                                            GError **err) {
    const eg_pipeline *pipeline = set->pipeline;
    if (!eg_pipeline_check(pipeline, err)) return nullptr;
    eg_auto eg_corpus_features *features = eg_object_new(sizeof *features, clear_features);
    features->corpus = eg_ref(corpus);
    features->pipeline = eg_ref(pipeline);
    features->matrices = g_ptr_array_new_with_free_func((GDestroyNotify)eg_unref);
    g_autoptr(GArray) warps = resolve_speakers(features, set);
    if (!(features->moments = eg_alloc(eg_symbols_count(corpus->speakers), pipeline->count * sizeof(void *), err)) ||
        !(features->store = eg_feature_store_open(corpus, pipeline, warps, set->cache_bytes, run, err)))
        return nullptr;
    for (size_t i = 0; i < pipeline->count; i++) {
        const eg_step *step = pipeline->nodes[i].step;
        if (step && step->reads & EG_READS_MOMENTS && !gather_moments(features, i, run, err)) return nullptr;
    }
    return g_steal_pointer(&features);
}

const char *eg_corpus_features_problem(const eg_corpus_features *features, size_t utterance) {
    return features->store->utterances[utterance]->problem;
}

size_t eg_corpus_features_frames(const eg_corpus_features *features, size_t utterance) {
    return features->store->utterances[utterance]->frames;
}

double eg_corpus_features_seconds(const eg_corpus_features *features, size_t utterance) {
    return features->store->utterances[utterance]->seconds;
}

double eg_corpus_features_shift(const eg_corpus_features *features, const char *name) {
    const eg_node *node = eg_pipeline_find(features->pipeline, name);
    return node ? node->form.shift : 0;
}

bool eg_corpus_features_under(const eg_corpus_features *features, size_t utterance, const eg_speaker_state *state,
                              const char *const *names, eg_matrix **out, const eg_run *run, GError **err) {
    const eg_pipeline *pipeline = features->pipeline;
    if (!check_usable(features, utterance, err)) return false;
    eg_auto eg_job *job = eg_feature_store_job(features->store, features->corpus, pipeline, utterance);
    job->speaker = state;
    const bool is_rewarped = eg_warp_of(state) != features->store->utterances[utterance]->warp;
    for (size_t i = 0; is_rewarped && i < pipeline->count; i++)
        if (pipeline->nodes[i].depends & EG_READS_WARP) job->slots[i].given.data = nullptr;
    if (!eg_job_want(job, pipeline, names, err)) return false;
    if (!eg_pipeline_run(pipeline, job, run, err))
        return eg_fail_within(err, "%s: ", features->corpus->utterances[utterance].id);
    for (size_t i = 0; names[i]; i++) out[i] = eg_ref(eg_job_result(job, pipeline, names[i]));
    return true;
}

bool eg_corpus_features_run(const eg_corpus_features *features, size_t utterance, const char *const *names,
                            eg_matrix **out, const eg_run *run, GError **err) {
    const eg_speaker_state state = eg_corpus_features_state(features, utterance);
    return eg_corpus_features_under(features, utterance, &state, names, out, run, err);
}

bool eg_corpus_features_get(const eg_corpus_features *features, size_t utterance, const char *const *names,
                            eg_matrix **out, GError **err) {
    return eg_corpus_features_run(features, utterance, names, out, nullptr, err);
}

bool eg_corpus_features_eval(const eg_corpus_features *features, size_t utterance, eg_feature_set *set,
                             const eg_run *run, GError **err) {
    const eg_corpus *corpus = features->corpus;
    const eg_utterance *spoken = &corpus->utterances[utterance];
    const eg_recording recording = eg_recording_of(spoken);
    const eg_speaker_state state = eg_corpus_features_state(features, utterance);
    if (!check_usable(features, utterance, err) ||
        !eg_feature_set_eval(set, features->pipeline, &recording, &state, run, err))
        return false;
    eg_speaker_select(set, eg_speaker_of(corpus, spoken), eg_gender_of(corpus, spoken));
    return true;
}

bool eg_corpus_features_store_means(const eg_corpus_features *features, eg_feature_set *set, GError **err) {
    const eg_pipeline *pipeline = features->pipeline;
    for (size_t i = 0; i < pipeline->count; i++) {
        if (!eg_node_reads(&pipeline->nodes[i], EG_READS_MOMENTS)) continue;
        eg_auto eg_moments *sum = eg_moments_new(pipeline->nodes[i].form.cols);
        for (size_t speaker = 0; speaker < features->matrices->len; speaker++) {
            const eg_moments *own = features->moments[speaker * pipeline->count + i];
            if (own) eg_moments_add_as(sum, own, 1);
        }
        if (sum->frames == 0) return eg_fail(err, EG_EDATA, "the corpus has no usable sound to take means from");
        eg_speaker_put_starting_means(set, &pipeline->nodes[i], sum);
    }
    return true;
}

char *eg_corpus_features_warning(const eg_corpus_features *features) {
    const eg_feature_store *store = features->store;
    size_t count = 0, first = 0;
    for (size_t i = store->count; i-- > 0;)
        if (store->utterances[i]->narrow_rate) count++, first = i;
    if (count == 0) return nullptr;
    const char *id = features->corpus->utterances[first].id;
    g_autofree char *subject =
        count == 1 ? g_strdup_printf("%s is", id) : g_strdup_printf("%s (like %zu more) is", id, count - 1);
    return eg_narrow_band_warning(features->pipeline, subject, store->utterances[first]->narrow_rate);
}
