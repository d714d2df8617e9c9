#include "core/feat/feature_set.h"

#include "core/feat/speaker_table.h"

static void clear_feature(void *element) {
    eg_feature *feature = element;
    g_clear_pointer(&feature->data, eg_unref);
    g_clear_pointer(&feature->key, g_free);
    g_clear_error(&feature->absence);
}

static void clear_set(void *object) {
    eg_feature_set *set = object;
    eg_unref(set->names);
    g_array_unref(set->features);
    g_hash_table_unref(set->matrices);
    eg_unref(set->pipeline);
    g_free(set->warning);
    eg_unref(set->speakers);
    g_free(set->speaker);
    g_free(set->gender);
    g_free(set->file_speaker);
    g_free((char *)set->recording.path);
    eg_unref(set->used.fsa);
}

/* A copy of `others`, which may be null. */
static eg_named_matrices *new_matrices(eg_named_matrices *others) {
    eg_named_matrices *matrices = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)eg_unref);
    if (!others) return matrices;
    GHashTableIter each;
    g_hash_table_iter_init(&each, others);
    for (void *name = nullptr, *matrix = nullptr; g_hash_table_iter_next(&each, &name, &matrix);)
        g_hash_table_insert(matrices, g_strdup(name), eg_ref(matrix));
    return matrices;
}

eg_feature_set *eg_feature_set_new(void) {
    eg_feature_set *set = eg_object_new(sizeof *set, clear_set);
    *set = (eg_feature_set){
        eg_symbols_new(),          g_array_new(false, true, sizeof(eg_feature)),     new_matrices(nullptr),
        eg_pipeline_new("", true), .cache_bytes = (size_t)EG_DEFAULT_CACHE_MB << 20, eg_speaker_table_new()};
    g_array_set_clear_func(set->features, clear_feature);
    return set;
}

static eg_feature *feature_at(const eg_feature_set *set, int32_t number) {
    return &g_array_index(set->features, eg_feature, number);
}

const eg_feature *eg_feature_set_feature(const eg_feature_set *set, const char *name, GError **err) {
    if (eg_symbols_find(set->names, name) < 0 && eg_pipeline_find(set->pipeline, name))
        return eg_fail_null(err, EG_ESTATE, "the feature %s is not computed yet; eval computes it", name);
    const int32_t number = eg_symbols_need(set->names, name, "feature", err);
    if (number < 0) return nullptr;
    const eg_feature *feature = feature_at(set, number);
    return feature->data ? feature : (g_propagate_error(err, g_error_copy(feature->absence)), nullptr);
}

const eg_matrix *eg_feature_set_need(const eg_feature_set *set, const char *name, GError **err) {
    const eg_feature *feature = eg_feature_set_feature(set, name, err);
    return feature ? feature->data : nullptr;
}

double eg_feature_set_shift(const eg_feature_set *set, const char *name) {
    const eg_feature *feature = eg_feature_set_feature(set, name, nullptr);
    const eg_node *node = eg_pipeline_find(set->pipeline, name);
    return feature ? feature->form.shift : node ? node->form.shift : 0;
}

static eg_feature *replace(eg_feature_set *set, const char *name, eg_matrix *data, eg_form form) {
    const int32_t number = eg_symbols_add(set->names, name);
    g_array_set_size(set->features, (unsigned)eg_symbols_count(set->names));
    eg_feature *feature = feature_at(set, number);
    eg_ref(data);
    clear_feature(feature);
    *feature = (eg_feature){.data = data, .form = form};
    return feature;
}

bool eg_feature_set_put(eg_feature_set *set, const char *name, eg_matrix *data, const eg_form *form, GError **err) {
    if (!*name) return eg_fail(err, EG_ENAME, "a feature's name cannot be empty");
    replace(set, name, data, *form);
    return true;
}

bool eg_feature_set_step(eg_feature_set *set, const eg_step_type *type, const eg_step_params *params, const char *name,
                         const char *const *sources, const eg_matrix *matrix, const eg_run *run, GError **err) {
    eg_auto eg_pipeline *pipeline = eg_pipeline_new("", true);
    for (const char *const *source = sources; *source; source++) {
        const eg_feature *feature = eg_feature_set_feature(set, *source, err);
        if (!feature) return false;
        eg_form form = feature->form;
        form.cols = feature->data->cols;
        if (feature->data->rows * form.cols == 0) return eg_fail(err, EG_EDATA, "the feature %s is empty", *source);
        eg_pipeline_add_input(pipeline, *source, &form);
    }
    g_autoptr(GHashTable) matrices = new_matrices(nullptr);
    if (matrix) g_hash_table_insert(matrices, g_strdup(params->text), eg_ref(matrix));
    const size_t last = pipeline->count;
    if (!eg_pipeline_add(pipeline, type, params, name, sources, matrices, err)) return false;
    eg_auto eg_job *job = eg_job_new(pipeline);
    for (size_t i = 0; i < last; i++) job->slots[i].given = *eg_feature_set_need(set, sources[i], nullptr);
    job->slots[last].want = EG_WANTED;
    const eg_speaker_state speaker = eg_speaker_current(set);
    job->speaker = &speaker;
    return eg_pipeline_run(pipeline, job, run, err) &&
           eg_feature_set_put(set, name, job->slots[last].result, &pipeline->nodes[last].form, err);
}

static void expire(eg_feature_set *set, int32_t number, const char *cause) {
    eg_feature *feature = feature_at(set, number);
    clear_feature(feature);
    g_set_error(&feature->absence, EG_ERROR, EG_ESTATE, "the feature %s is out of date, because %s changed; eval again",
                eg_symbols_name(set->names, number), cause);
}

void eg_feature_set_check_speaker(eg_feature_set *set) {
    const eg_speaker_state now = eg_speaker_current(set);
    const unsigned changed =
        (now.warp != eg_warp_of(&set->used) ? EG_READS_WARP : 0) | (now.fsa != set->used.fsa ? EG_READS_FSA : 0);
    for (int32_t i = 0; changed && i < (int32_t)set->features->len; i++) {
        const eg_node *node = eg_pipeline_find(set->pipeline, eg_symbols_name(set->names, i));
        if (feature_at(set, i)->key && node && node->depends & changed)
            expire(set, i, node->depends & changed & EG_READS_WARP ? "the speaker's warp" : "the speaker's FSA matrix");
    }
}

void eg_feature_set_describe(eg_feature_set *set, const eg_pipeline *pipeline) {
    eg_speaker_follow(set, pipeline);
    eg_assign(&set->pipeline, pipeline);
    for (int32_t i = 0; i < (int32_t)set->features->len; i++) {
        const char *key = feature_at(set, i)->key;
        const eg_node *node = eg_pipeline_find(pipeline, eg_symbols_name(set->names, i));
        if (key && !(node && strcmp(node->key, key) == 0)) expire(set, i, "the description or a matrix");
    }
    eg_feature_set_check_speaker(set);
    eg_touch(set);
}

static void adopt(eg_feature_set *set, const eg_pipeline *pipeline, eg_named_matrices *matrices) {
    g_hash_table_unref(set->matrices);
    set->matrices = matrices;
    eg_feature_set_describe(set, pipeline);
}

void eg_feature_set_assign(eg_feature_set *set, const eg_feature_set *other) {
    eg_auto eg_speaker_table *speakers = eg_speaker_table_new();
    eg_speaker_table_add(speakers, other->speakers, EG_STARTING_VALUES);
    if (set != other) eg_assign(&set->speakers, speakers);
    adopt(set, other->pipeline, new_matrices(other->matrices));
}

bool eg_feature_set_put_matrix(eg_feature_set *set, const char *name, const eg_matrix *matrix, GError **err) {
    if (!*name) return eg_fail(err, EG_ENAME, "a matrix's name cannot be empty");
    if (matrix->rows * matrix->cols == 0 || !eg_all_finite(matrix->data, matrix->rows * matrix->cols))
        return eg_fail(err, EG_EARG, "the matrix %s must hold at least one number, and only finite ones", name);
    eg_matrix *copy = eg_matrix_from(matrix->data, matrix->rows, matrix->cols, err);
    if (!copy) return false;
    g_autoptr(GHashTable) matrices = new_matrices(set->matrices);
    g_hash_table_insert(matrices, g_strdup(name), copy);
    eg_auto eg_pipeline *pipeline = eg_pipeline_with(set->pipeline, matrices);
    for (const eg_node *node = pipeline->nodes; node < pipeline->nodes + pipeline->count; node++)
        if (node->problem && node->type->takes_matrix && strcmp(node->params.text, name) == 0 &&
            !pipeline->nodes[node->sources[0]].problem)
            return g_propagate_error(err, g_error_copy(node->problem)), false;
    adopt(set, pipeline, g_steal_pointer(&matrices));
    return true;
}

static int by_name(const void *a, const void *b) { return strcmp(*(const char *const *)a, *(const char *const *)b); }

GPtrArray *eg_sorted_names(GHashTable *table) {
    GPtrArray *names = g_ptr_array_new();
    GHashTableIter each;
    g_hash_table_iter_init(&each, table);
    for (void *name = nullptr; g_hash_table_iter_next(&each, &name, nullptr);) g_ptr_array_add(names, name);
    g_ptr_array_sort(names, by_name);
    return names;
}

GPtrArray *eg_feature_set_matrix_names(const eg_feature_set *set) { return eg_sorted_names(set->matrices); }

const eg_matrix *eg_feature_set_matrix(const eg_feature_set *set, const char *name, GError **err) {
    const eg_matrix *matrix = g_hash_table_lookup(set->matrices, name);
    if (matrix) return matrix;
    g_autoptr(GPtrArray) names = eg_feature_set_matrix_names(set);
    eg_auto eg_symbols *symbols = eg_symbols_new();
    for (size_t i = 0; i < names->len; i++) eg_symbols_add(symbols, names->pdata[i]);
    eg_symbols_need(symbols, name, "matrix", err);
    return nullptr;
}

static void take_result(eg_feature_set *set, const eg_node *node, eg_matrix *result) {
    eg_feature *feature = replace(set, node->name, result, node->form);
    feature->key = g_strdup(node->key);
    if (node->problem)
        feature->absence = g_error_copy(node->problem);
    else if (!result)
        g_set_error(&feature->absence, EG_ERROR, EG_ESTATE,
                    "the feature %s was too large to keep; eval a part of the recording, with FROM and TO", node->name);
}

static void remember(eg_feature_set *set, const eg_recording *recording, const eg_speaker_state *speaker) {
    g_autofree char *old_path = (char *)set->recording.path;
    set->recording = *recording;
    set->recording.path = g_strdup(recording->path);
    set->used.warp = eg_warp_of(speaker);
    eg_assign(&set->used.fsa, speaker ? speaker->fsa : nullptr);
}

bool eg_feature_set_eval(eg_feature_set *set, const eg_pipeline *pipeline, const eg_recording *recording,
                         const eg_speaker_state *speaker, const eg_run *run, GError **err) {
    if (!eg_pipeline_check(pipeline, err)) return false;
    eg_auto eg_job *job = eg_job_new(pipeline);
    job->recording = *recording;
    job->speaker = speaker;
    for (size_t i = 0; i < pipeline->count; i++) {
        const eg_node *node = &pipeline->nodes[i];
        if (node->problem || eg_pipeline_find(pipeline, node->name) != node) continue;
        job->slots[i].want = node->form.kind == EG_FRAMES || i + 1 == pipeline->count ? EG_WANTED : EG_WANTED_IF_SMALL;
    }
    if (!eg_pipeline_run(pipeline, job, run, err)) {
        const bool is_named = !err || strstr((*err)->message, recording->path) || (*err)->code == EG_ECANCEL;
        return !is_named && eg_fail_within(err, "%s: ", recording->path);
    }
    for (size_t i = 0; i < pipeline->count; i++) take_result(set, &pipeline->nodes[i], job->slots[i].result);
    set->seconds = job->seconds;
    g_autofree char *subject = g_strconcat(recording->path, " is", nullptr);
    g_free(set->warning);
    set->warning = job->narrow_rate ? eg_narrow_band_warning(pipeline, subject, job->narrow_rate) : nullptr;
    remember(set, recording, speaker);
    return true;
}

bool eg_feature_set_eval_recording(eg_feature_set *set, const eg_pipeline *pipeline, const eg_recording *recording,
                                   const eg_run *run, GError **err) {
    const char *name = set->file_speaker ? set->file_speaker : recording->path;
    const eg_speaker_state speaker = eg_speaker_resolve(set, name, nullptr);
    return eg_feature_set_eval(set, pipeline, recording, &speaker, run, err) &&
           (eg_speaker_select(set, name, nullptr), true);
}

bool eg_feature_set_eval_file(eg_feature_set *set, const char *audio_path, const eg_run *run, GError **err) {
    return eg_feature_set_eval_recording(set, set->pipeline, &(eg_recording){audio_path, .to = {-1}}, run, err);
}
