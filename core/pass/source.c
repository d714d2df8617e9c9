#include "core/pass/source.h"

#include "core/feat/speaker_table.h"

static void clear_source(void *object) {
    eg_source *source = object;
    for (eg_worker *worker = source->workers; worker < source->workers + source->worker_count; worker++) {
        eg_unref(worker->table);
        eg_unref(worker->scorer);
        eg_unref(worker->trellis);
    }
    g_free(source->workers);
    eg_unref(source->mixtures);
    eg_unref(source->features);
}

eg_source *eg_source_new(const eg_system *system, const eg_run *run, GError **err) {
    eg_auto eg_source *source = eg_object_new(sizeof *source, clear_source);
    *source = (eg_source){system, .worker_count = eg_workers(run), .workers = g_new0(eg_worker, eg_workers(run))};
    return (source->mixtures = eg_mixtures_of(eg_system_distribs(system), err)) ? eg_ref(source) : nullptr;
}

static eg_feature_set *under_warp(const eg_feature_set *original, double warp, GError **err) {
    eg_auto eg_feature_set *set = eg_feature_set_new();
    eg_feature_set_assign(set, original);
    set->cache_bytes = original->cache_bytes;
    eg_speaker_clear(set, EG_STARTING_VALUES, nullptr, EG_READS_WARP | EG_READS_FSA);
    return eg_speaker_put_warp(set, EG_STARTING_VALUES, EG_ALL_SPEAKERS, warp, err) ? eg_ref(set) : nullptr;
}

eg_source *eg_source_open(const eg_system *system, eg_corpus *corpus, const eg_run *run, GError **err) {
    return eg_source_open_warped(system, corpus, 0, run, err);
}

eg_source *eg_source_open_warped(const eg_system *system, eg_corpus *corpus, double warp, const eg_run *run,
                                 GError **err) {
    eg_auto eg_feature_set *set =
        warp == 0 ? eg_ref(eg_system_features(system)) : under_warp(eg_system_features(system), warp, err);
    eg_auto eg_source *source = set ? eg_source_new(system, run, err) : nullptr;
    if (!source) return nullptr;
    source->corpus = corpus;
    source->features = eg_corpus_features_open(corpus, set, run, err);
    return source->features ? eg_ref(source) : nullptr;
}

eg_worker *eg_source_worker(const eg_source *source, const eg_task *task, GError **err) {
    eg_worker *worker = &source->workers[task->worker];
    if (!worker->trellis) worker->trellis = eg_trellis_new();
    if (!worker->table && !(worker->table = eg_hmm_table_new(source->system, err))) return nullptr;
    if (!worker->scorer)
        worker->scorer = eg_block_scorer_new(source->mixtures, worker->table, EG_SELECTIVE_BLOCK, true, err);
    return worker->scorer ? worker : nullptr;
}

GPtrArray *eg_source_features(const eg_source *source, size_t utterance, const char *feature, const eg_run *run,
                              GError **err) {
    const char *problem = eg_corpus_features_problem(source->features, utterance);
    if (problem) return eg_fail_null(err, EG_EDATA, "%s", problem);
    g_autoptr(GPtrArray) matrices = g_ptr_array_new_with_free_func((GDestroyNotify)eg_unref);
    g_ptr_array_set_size(matrices, (int)source->mixtures->feature_count);
    const char *const *names =
        feature ? (const char *[]){feature, nullptr} : (const char *const *)source->mixtures->features;
    if (!eg_corpus_features_run(source->features, utterance, names, (eg_matrix **)matrices->pdata, run, err))
        return nullptr;
    for (size_t i = 1; feature && i < matrices->len; i++) matrices->pdata[i] = eg_ref(matrices->pdata[0]);
    return feature || eg_mixtures_check_features(source->mixtures, eg_matrices(matrices), err)
               ? g_steal_pointer(&matrices)
               : nullptr;
}

eg_graph *eg_source_graph(const eg_source *source, eg_worker *worker, size_t utterance, const eg_graph_opts *opts,
                          GError **err) {
    const char *const *words = source->corpus->utterances[utterance].words;
    return words ? eg_graph_new(worker->table, words, opts, err) : eg_fail_null(err, EG_EDATA, "it has no transcript");
}

bool eg_excuse(GError *error, char **problem, GError **err) {
    if (!g_error_matches(error, EG_ERROR, EG_EDATA)) return g_propagate_error(err, error), false;
    *problem = g_strdup(error->message);
    g_error_free(error);
    return true;
}
