#include "core/pass/vtln.h"

#include "core/feat/speaker_table.h"
#include "core/pass/feature_store.h"

static void clear_speaker(void *element) {
    eg_vtln_speaker *speaker = element;
    eg_unref(speaker->sample);
    g_free(speaker->gender);
}

static void clear_vtln(void *object) {
    eg_vtln *vtln = object;
    eg_unref(vtln->system);
    eg_unref(vtln->names);
    g_array_unref(vtln->speakers);
}

eg_vtln *eg_vtln_new(eg_system *system) {
    eg_vtln *vtln = eg_object_new(sizeof *vtln, clear_vtln);
    *vtln = (eg_vtln){eg_ref(system), eg_warp_defaults, eg_symbols_new(),
                      g_array_new(false, false, sizeof(eg_vtln_speaker))};
    g_array_set_clear_func(vtln->speakers, clear_speaker);
    return vtln;
}

void eg_vtln_clear(eg_vtln *vtln) {
    eg_unref(vtln->names);
    vtln->names = eg_symbols_new();
    g_array_set_size(vtln->speakers, 0);
}

static eg_speech_sample *sample_of(eg_vtln *vtln, const char *name, const char *gender) {
    const size_t number = (size_t)eg_symbols_add(vtln->names, name);
    if (number == vtln->speakers->len)
        g_array_append_vals(vtln->speakers, &(eg_vtln_speaker){eg_speech_sample_new(), g_strdup(gender)}, 1);
    return eg_vtln_speaker_at(vtln, number)->sample;
}

void eg_vtln_add_labels(eg_vtln *vtln, const eg_labels *labels) {
    const eg_corpus *corpus = labels->corpus;
    for (size_t i = 0; i < corpus->count; i++) {
        const eg_utterance *utterance = &corpus->utterances[i];
        const eg_recording recording = eg_recording_of(utterance);
        eg_speech_sample *sample = sample_of(vtln, eg_speaker_of(corpus, utterance), eg_gender_of(corpus, utterance));
        if (labels->alignments[i] && !utterance->problem)
            eg_speech_sample_add(sample, &recording, labels->alignments[i]);
    }
}

bool eg_vtln_add_path(eg_vtln *vtln, const eg_path *path, GError **err) {
    const eg_feature_set *set = eg_system_features(vtln->system);
    if (!path->alignment) return eg_fail(err, EG_ESTATE, "the path is empty; run viterbi or fwdBwd first");
    g_autoptr(GPtrArray) features = eg_codebook_features(eg_system_codebooks(vtln->system), err);
    if (!features) return false;
    const eg_matrix *now = features->len > 0 ? features->pdata[0] : nullptr;
    const eg_matrix *then = path->features ? path->features->pdata[0] : nullptr;
    if (!set->recording.path || !now || !then || now->rows != then->rows || now->cols != then->cols ||
        memcmp(now->data, then->data, now->rows * now->cols * sizeof(float)) != 0)
        return eg_fail(err, EG_ESTATE,
                       "the path is not that of the audio that was last evaluated; eval it and align again");
    eg_speech_sample_add(sample_of(vtln, set->speaker, set->gender), &set->recording, path->alignment);
    return true;
}

typedef struct {
    const eg_vtln *vtln;
    const eg_source *source;
    eg_warp_report *reports;
} updater;

static eg_speaker_state state_of(const eg_vtln *vtln, size_t speaker) {
    return eg_speaker_resolve(eg_system_features(vtln->system), eg_symbols_name(vtln->names, (int32_t)speaker),
                              eg_vtln_speaker_at(vtln, speaker)->gender);
}

static eg_source *open_source(const eg_vtln *vtln, const eg_run *run, GError **err) {
    const bool ok = eg_pipeline_reader(eg_system_features(vtln->system)->pipeline, EG_READS_WARP, err);
    return ok ? eg_source_new(vtln->system, run, err) : nullptr;
}

static eg_warp_search *search_for(const eg_vtln *vtln, const eg_source *source, const eg_task *task, GError **err) {
    const eg_worker *worker = eg_source_worker(source, task, err);
    return worker ? eg_warp_search_new(eg_vtln_speaker_at(vtln, task->index)->sample, source->mixtures, worker->table,
                                       state_of(vtln, task->index).fsa, &vtln->opts, task->run, err)
                  : nullptr;
}

bool eg_vtln_scores(const eg_vtln *vtln, size_t speaker, double *likelihoods, const eg_run *run, GError **err) {
    if (eg_vtln_speaker_at(vtln, speaker)->sample->speech == 0)
        return eg_fail(err, EG_EDATA, "no words of %s have been aligned",
                       eg_symbols_name(vtln->names, (int32_t)speaker));
    eg_auto eg_source *source = open_source(vtln, run, err);
    eg_auto eg_warp_search *search = source ? search_for(vtln, source, &(eg_task){speaker, .run = run}, err) : nullptr;
    for (size_t i = 0; search && i < eg_warp_count(&vtln->opts); i++)
        if (!eg_warp_likelihood(search, eg_warp_at(&vtln->opts, i), &likelihoods[i], err)) return false;
    return search != nullptr;
}

static bool choose(void *context, eg_task *task, GError **err) {
    const updater *work = context;
    eg_auto eg_warp_search *search = search_for(work->vtln, work->source, task, err);
    return search && eg_warp_choose(search, state_of(work->vtln, task->index).warp, &work->reports[task->index], err);
}

bool eg_vtln_update(const eg_vtln *vtln, eg_warp_report *reports, const eg_run *run, GError **err) {
    eg_auto eg_source *source = open_source(vtln, run, err);
    updater work = {vtln, source, reports};
    if (!source || !eg_parallel_for(&(eg_loop){vtln->speakers->len, &work, choose}, run, err)) return false;
    for (size_t i = 0; i < vtln->speakers->len; i++)
        if (reports[i].frames >= (size_t)MIN(vtln->opts.min_frames, vtln->opts.frames) &&
            !eg_speaker_put_warp(eg_system_features(vtln->system), EG_OWN_VALUES,
                                 eg_symbols_name(vtln->names, (int32_t)i), reports[i].warp, err))
            return false;
    return true;
}
