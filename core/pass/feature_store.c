#include "core/pass/feature_store.h"

#include <glib/gstdio.h>
#include <stdio.h>

enum { STORES_KEPT = 2 }; /* enough to go back and forth between two models */

typedef struct {
    eg_feature_store *stores[STORES_KEPT]; /* the last used first */
} cache;

typedef struct {
    const eg_corpus *corpus;
    const eg_pipeline *pipeline;
    GArray *kept; /* numbers of nodes */
    eg_feature_store *store;
    size_t budget;
    FILE *overflow;
    GPtrArray *spilled; /* the utterances that are in it, in order */
} builder;

eg_recording eg_recording_of(const eg_utterance *utterance) {
    return (eg_recording){
        utterance->audio, {utterance->start, true}, {MAX(utterance->end, -1), true}, utterance->channel};
}

/* A matrix is likely to be estimated anew, unless it is a filter bank; and spectra are too large to keep. */
static bool is_early_step(const eg_step *step) {
    return step && !(step->reads & ~EG_READS_WARP) && (!step->type->takes_matrix || step->in->kind == EG_SPECTRUM) &&
           (step->source_count == 0 || step->in->kind == EG_SAMPLES || step->behind + step->ahead == 0);
}

static GArray *choose_nodes(const eg_pipeline *pipeline) {
    typedef struct {
        bool early, used, used_later;
    } role;
    g_autofree role *roles = g_new0(role, pipeline->count);
    for (size_t i = 0; i < pipeline->count; i++) {
        const eg_node *node = &pipeline->nodes[i];
        roles[i].early = is_early_step(node->step);
        for (size_t k = 0; k < node->source_count; k++) roles[i].early &= roles[node->sources[k]].early;
        for (size_t k = 0; k < node->source_count; k++) {
            roles[node->sources[k]].used = true;
            roles[node->sources[k]].used_later |= !roles[i].early;
        }
    }
    GArray *kept = g_array_new(false, false, sizeof(size_t));
    for (size_t i = 0; i < pipeline->count; i++)
        if (roles[i].early && (roles[i].used_later || !roles[i].used)) g_array_append_val(kept, i);
    return kept;
}

static void clear_store(void *object) {
    eg_feature_store *store = object;
    for (size_t i = 0; i < store->count; i++) eg_unref(store->utterances[i]);
    g_free(store->utterances);
    g_ptr_array_unref(store->keys);
    g_array_unref(store->warps);
    g_hash_table_unref(store->moments);
}

static eg_feature_store *new_store(GPtrArray *keys, size_t count, GArray *warps, GError **err) {
    if (!eg_check_size(count, sizeof(eg_stored_utterance) + keys->len * sizeof(eg_matrix), err)) return nullptr;
    eg_feature_store *store = eg_object_new(sizeof *store, clear_store);
    *store =
        (eg_feature_store){g_ptr_array_ref(keys), count, g_new0(eg_stored_utterance *, count), g_array_ref(warps),
                           g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref)};
    return store;
}

static double warp_in(const eg_feature_store *store, size_t speaker) {
    return g_array_index(store->warps, double, speaker);
}

static void clear_stored(void *object) {
    eg_stored_utterance *stored = object;
    g_free(stored->problem);
    g_ptr_array_unref(stored->owners);
}

static bool compute(void *context, eg_task *task, GError **err) {
    const builder *b = context;
    if (b->store->utterances[task->index]) return true;
    const eg_utterance *utterance = &b->corpus->utterances[task->index];
    eg_stored_utterance *stored = b->store->utterances[task->index] =
        eg_object_new(sizeof *stored + b->kept->len * sizeof(eg_matrix), clear_stored);
    stored->warp = warp_in(b->store, (size_t)utterance->speaker);
    stored->owners = g_ptr_array_new_with_free_func((GDestroyNotify)eg_unref);
    if (utterance->problem) return stored->problem = g_strdup(utterance->problem), true;
    eg_auto eg_job *job = eg_job_new(b->pipeline);
    job->recording = eg_recording_of(utterance);
    job->speaker = &(eg_speaker_state){.warp = stored->warp};
    for (size_t k = 0; k < b->kept->len; k++) job->slots[g_array_index(b->kept, size_t, k)].want = EG_WANTED;
    g_autoptr(GError) error = nullptr;
    if (!eg_pipeline_run(b->pipeline, job, task->run, &error)) {
        if (error->code == EG_ECANCEL) return g_propagate_error(err, g_steal_pointer(&error)), false;
        return stored->problem = g_strdup(error->message), true;
    }
    stored->seconds = job->seconds;
    stored->narrow_rate = job->narrow_rate;
    stored->frames = SIZE_MAX;
    task->result = g_steal_pointer(&job);
    return true;
}

static bool overflow_failed(GError **err) {
    return eg_fail_errno(err, "keep features in the temporary folder (TMPDIR)", g_get_tmp_dir());
}

static bool spill(builder *b, const eg_matrix *matrix, GError **err) {
    if (!b->overflow) {
        g_autofree char *path = g_build_filename(g_get_tmp_dir(), "egret-XXXXXX", nullptr);
        const int descriptor = g_mkstemp(path);
        if (descriptor < 0 || g_unlink(path) != 0 || !(b->overflow = fdopen(descriptor, "wb")))
            return overflow_failed(err);
    }
    return fwrite(matrix->data, matrix->cols * sizeof(float), matrix->rows, b->overflow) == matrix->rows ||
           overflow_failed(err);
}

static bool keep(void *context, size_t index, void *result, GError **err) {
    builder *b = context;
    const eg_job *job = result;
    eg_stored_utterance *stored = b->store->utterances[index];
    for (size_t k = 0; job && k < b->kept->len; k++) {
        const eg_matrix *matrix = job->slots[g_array_index(b->kept, size_t, k)].result;
        const size_t size = matrix->rows * matrix->cols * sizeof(float);
        const bool fits = size <= b->budget;
        stored->matrices[k] = (eg_matrix){matrix->rows, matrix->cols, fits ? matrix->data : nullptr};
        stored->frames = MIN(stored->frames, matrix->rows);
        if (!fits && !spill(b, matrix, err)) return false;
        if (fits) g_ptr_array_add(stored->owners, eg_ref(matrix)), b->budget -= size, stored->bytes += size;
    }
    if (job && stored->owners->len < b->kept->len) g_ptr_array_add(b->spilled, stored);
    return true;
}

static void clear_mapping(void *object) { g_clear_pointer((GMappedFile **)object, g_mapped_file_unref); }

static bool map_overflow(builder *b, GError **err) {
    eg_auto GMappedFile **mapping = eg_object_new(sizeof *mapping, clear_mapping);
    if (fflush(b->overflow) != 0 || !(*mapping = g_mapped_file_new_from_fd(fileno(b->overflow), false, nullptr)))
        return overflow_failed(err);
    float *next = (float *)g_mapped_file_get_contents(*mapping);
    for (size_t i = 0; i < b->spilled->len; i++) {
        eg_stored_utterance *stored = b->spilled->pdata[i];
        g_ptr_array_add(stored->owners, eg_ref(mapping));
        for (eg_matrix *matrix = stored->matrices; matrix < stored->matrices + b->kept->len; matrix++)
            if (!matrix->data) matrix->data = next, next += matrix->rows * matrix->cols;
    }
    return true;
}

static bool fill(builder *b, const eg_run *run, GError **err) {
    g_autoptr(GPtrArray) spilled = b->spilled = g_ptr_array_new();
    const eg_loop loop = {b->corpus->count, b, compute, keep, .bounded = true};
    bool ok = eg_parallel_for(&loop, run, err);
    if (!b->overflow) return ok;
    ok = ok && map_overflow(b, err);
    (void)fclose(b->overflow);
    return ok;
}

static bool has_keys(const eg_feature_store *store, const GPtrArray *keys) {
    bool same = store && store->keys->len == keys->len;
    for (size_t k = 0; same && k < keys->len; k++) same = strcmp(store->keys->pdata[k], keys->pdata[k]) == 0;
    return same;
}

static void clear_cache(void *object) {
    for (size_t i = 0; i < STORES_KEPT; i++) eg_unref(((cache *)object)->stores[i]);
}

/* Takes the utterances that `owner`, the corpus or one that it is a subset of, has with the right warp. */
static void borrow_utterances(builder *b, const eg_corpus *owner) {
    for (size_t at = 0; owner->feature_cache && at < STORES_KEPT; at++) {
        const eg_feature_store *old = ((const cache *)owner->feature_cache)->stores[at];
        if (!has_keys(old, b->store->keys)) continue;
        for (size_t i = 0; i < b->corpus->count; i++) {
            const eg_utterance *utterance = &b->corpus->utterances[i];
            const eg_stored_utterance *stored = old->utterances[eg_symbols_find(owner->ids, utterance->id)];
            if (b->store->utterances[i] || stored->warp != warp_in(b->store, (size_t)utterance->speaker)) continue;
            b->store->utterances[i] = eg_ref(stored);
            b->budget -= MIN(b->budget, stored->bytes);
        }
    }
}

static void borrow_moments(eg_feature_store *store, const eg_feature_store *old) {
    GHashTableIter each;
    g_hash_table_iter_init(&each, old->moments);
    for (void *key = nullptr, *value = nullptr; g_hash_table_iter_next(&each, &key, &value);) {
        const GPtrArray *by_speaker = value;
        GPtrArray *copy = g_ptr_array_new_with_free_func((GDestroyNotify)eg_unref);
        for (size_t i = 0; i < by_speaker->len; i++)
            g_ptr_array_add(copy, warp_in(old, i) == warp_in(store, i) ? eg_ref(by_speaker->pdata[i]) : nullptr);
        g_hash_table_insert(store->moments, g_strdup(key), copy);
    }
}

static bool has_warps(const eg_feature_store *store, const GArray *warps) {
    return warps->len == 0 || memcmp(store->warps->data, warps->data, warps->len * sizeof(double)) == 0;
}

eg_feature_store *eg_feature_store_open(eg_corpus *corpus, const eg_pipeline *pipeline, GArray *warps, size_t budget,
                                        const eg_run *run, GError **err) {
    g_autoptr(GArray) kept = choose_nodes(pipeline);
    g_autoptr(GPtrArray) keys = g_ptr_array_new_with_free_func(g_free);
    for (size_t k = 0; k < kept->len; k++)
        g_ptr_array_add(keys, g_strdup(pipeline->nodes[g_array_index(kept, size_t, k)].key));
    if (!corpus->feature_cache) corpus->feature_cache = eg_object_new(sizeof(cache), clear_cache);
    eg_feature_store **stores = ((cache *)corpus->feature_cache)->stores;
    size_t at = 0;
    while (at < STORES_KEPT - 1 && !has_keys(stores[at], keys)) at++;
    const bool is_kept = has_keys(stores[at], keys);
    if (!is_kept || !has_warps(stores[at], warps)) {
        eg_auto eg_feature_store *store = new_store(keys, corpus->count, warps, err);
        if (!store) return nullptr;
        builder b = {corpus, pipeline, kept, store, budget};
        for (const eg_corpus *owner = corpus; owner; owner = owner->whole) borrow_utterances(&b, owner);
        if (is_kept) borrow_moments(store, stores[at]);
        if (!fill(&b, run, err)) return nullptr;
        eg_assign(&stores[at], store);
    }
    eg_feature_store *found = stores[at];
    memmove(stores + 1, stores, at * sizeof *stores);
    return eg_ref(stores[0] = found);
}

eg_job *eg_feature_store_job(const eg_feature_store *store, const eg_corpus *corpus, const eg_pipeline *pipeline,
                             size_t utterance) {
    eg_job *job = eg_job_new(pipeline);
    job->recording = eg_recording_of(&corpus->utterances[utterance]);
    for (size_t i = 0; i < pipeline->count; i++)
        for (size_t k = 0; k < store->keys->len; k++)
            if (strcmp(pipeline->nodes[i].key, store->keys->pdata[k]) == 0)
                job->slots[i].given = store->utterances[utterance]->matrices[k];
    return job;
}
