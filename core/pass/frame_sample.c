#include "core/pass/frame_sample.h"

typedef struct {
    const eg_corpus_features *features;
    const eg_labels *labels;
    const char **names; /* ends in null */
    double share;       /* of the frames */
    GPtrArray *sample;  /* eg_matrix, by feature */
    size_t *capacities; /* of those, in floats */
} sampler;

static size_t usable_frames(const sampler *work, size_t utterance) {
    return work->labels && !work->labels->alignments[utterance] ? 0
                                                                : eg_corpus_features_frames(work->features, utterance);
}

static void clear_features(void *object) {
    for (eg_matrix **feature = object; *feature; feature++) eg_unref(*feature);
}

static bool compute_features(void *context, eg_task *task, GError **err) {
    const sampler *work = context;
    if (usable_frames(work, task->index) == 0) return true;
    eg_auto eg_matrix **features = eg_object_new((work->sample->len + 1) * sizeof(eg_matrix *), clear_features);
    GError *error = nullptr;
    g_autofree char *problem = nullptr;
    if (!eg_corpus_features_run(work->features, task->index, work->names, features, task->run, &error))
        return eg_excuse(error, &problem, err);
    task->result = eg_ref(features);
    return true;
}

static bool take_frames(void *context, [[maybe_unused]] size_t index, void *result, GError **err) {
    const sampler *work = context;
    const eg_matrix *const *features = result;
    for (size_t i = 0; features && i < work->sample->len; i++) {
        const eg_matrix *from = features[i];
        eg_matrix *to = work->sample->pdata[i];
        const size_t count = MIN(from->rows, (size_t)((double)from->rows * work->share) + 1);
        if (to->rows > 0 && to->cols != from->cols)
            return eg_fail(err, EG_ESHAPE, "the feature %s has %zu dimensions in one utterance, and %zu in another",
                           work->names[i], to->cols, from->cols);
        to->cols = from->cols;
        if (!eg_reserve(&to->data, &work->capacities[i], (to->rows + count) * to->cols, sizeof(float), err))
            return false;
        for (size_t k = 0; k < count; k++)
            memcpy(eg_row(to, to->rows++), eg_row(from, (2 * k + 1) * from->rows / (2 * count)),
                   to->cols * sizeof(float));
    }
    return true;
}

GPtrArray *eg_sample_frames(const eg_codebook_set *codebooks, eg_corpus *corpus, const eg_labels *labels, size_t wanted,
                            const eg_run *run, GError **err) {
    const size_t count = eg_symbols_count(codebooks->feature_names);
    if (count == 0) return eg_fail_null(err, EG_ESTATE, "there are no codebooks yet; load a model or train one");
    eg_auto eg_corpus_features *features = eg_corpus_features_open(corpus, codebooks->features, run, err);
    if (!features) return nullptr;
    g_autofree const char **names = g_new0(const char *, count + 1);
    g_autofree size_t *capacities = g_new0(size_t, count);
    g_autoptr(GPtrArray) sample = g_ptr_array_new_with_free_func((GDestroyNotify)eg_unref);
    for (size_t i = 0; i < count; i++) {
        names[i] = eg_symbols_name(codebooks->feature_names, (int32_t)i);
        g_ptr_array_add(sample, eg_matrix_new(0, 0, nullptr));
    }
    sampler work = {features, labels, names, .sample = sample, .capacities = capacities};
    size_t total = 0;
    for (size_t i = 0; i < corpus->count; i++) total += usable_frames(&work, i);
    work.share = (double)wanted / (double)MAX(total, 1);
    if (!eg_parallel_for(&(eg_loop){corpus->count, &work, compute_features, take_frames, true}, run, err))
        return nullptr;
    if (eg_matrices(sample)[0]->rows > 0) return g_steal_pointer(&sample);
    const char *problem = corpus->count > 0 ? eg_corpus_features_problem(features, 0) : "the corpus is empty";
    return eg_fail_null(err, EG_EDATA, "no utterance can be used; %s",
                        problem  ? problem
                        : labels ? "align first"
                                 : "they are too short");
}
