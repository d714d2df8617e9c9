#include "core/pass/speaker_fsa.h"

#include "core/feat/speaker_table.h"

/* The most frames whose features wait for their sums. */
enum { LARGEST_CHUNK = 64000 };

eg_fsa *eg_fsa_of(const eg_system *system, GError **err) {
    const eg_pipeline *pipeline = eg_system_features(system)->pipeline;
    const eg_node *step = eg_pipeline_reader(pipeline, EG_READS_FSA, err);
    if (!step) return nullptr;
    if (eg_pipeline_find(pipeline, step->name) != step)
        return eg_fail_null(
            err, EG_ESTATE,
            "no codebook models the result of the FSA step, %s; make FSA the last step to their feature", step->name);
    return eg_fsa_new(system, step->name, err);
}

typedef struct {
    const eg_system *system;
    const eg_fsa *fsa;
    const eg_fsa_opts *update;
    eg_fsa_grouping grouping;
    GPtrArray *speakers;
    /* While accumulating: */
    const eg_source *source;
    const eg_labels *labels;
    const eg_fsa_accu_opts *opts;
    GPtrArray *utterances; /* by speaker: a GArray of the numbers of those with labels */
} adapter;

static bool estimate(const adapter *work, eg_fsa_speaker *speaker, const eg_run *run, GError **err) {
    const eg_feature_set *set = eg_system_features(work->system);
    const bool is_own = work->grouping == EG_BY_SPEAKER;
    const eg_speaker_state start = eg_speaker_resolve(set, nullptr, speaker->gender),
                           present = is_own ? eg_speaker_resolve(set, speaker->name, speaker->gender) : start;
    if (is_own && present.warp != speaker->warp)
        return eg_fail(err, EG_ESTATE,
                       "the statistics of %s were made under another warp; clear them and accumulate again",
                       speaker->name);
    eg_auto eg_tally *tally = g_steal_pointer(&speaker->tally);
    eg_assign(&speaker->matrix, present.fsa);
    return eg_fsa_update(work->fsa, tally, work->update, is_own ? start.fsa : nullptr, &speaker->matrix,
                         &speaker->report, run, err);
}

/* Leaves the utterances that make up about `limit` frames, evenly spread. */
static void thin_out(const eg_labels *labels, GArray *utterances, double limit) {
    size_t *numbers = (void *)utterances->data, kept = 0;
    double total = 0, due = 0;
    for (size_t i = 0; i < utterances->len; i++) total += (double)labels->alignments[numbers[i]]->frames;
    if (!(limit > 0 && limit < total)) return;
    for (size_t i = 0; i < utterances->len; i++) {
        const double frames = (double)labels->alignments[numbers[i]]->frames;
        due += frames * limit / total;
        if (due <= 0) continue;
        numbers[kept++] = numbers[i];
        due -= frames;
    }
    g_array_set_size(utterances, (guint)kept);
}

/* Adds the utterances from *next on, until there is a chunk of them. */
static bool add_chunk(const adapter *work, const eg_task *task, size_t *next, GError **err) {
    const GArray *utterances = work->utterances->pdata[task->index];
    eg_fsa_speaker *speaker = work->speakers->pdata[task->index];
    eg_worker *worker = eg_source_worker(work->source, task, err);
    if (!worker) return false;
    eg_auto eg_posteriors *posteriors = eg_posteriors_new(work->source->mixtures, work->system);
    for (size_t frames = 0; *next < utterances->len && frames < LARGEST_CHUNK; ++*next) {
        const size_t utterance = g_array_index(utterances, size_t, *next);
        const eg_alignment *alignment = work->labels->alignments[utterance];
        g_autoptr(GPtrArray) features = eg_source_features(work->source, utterance, nullptr, task->run, err);
        if (!features) return false;
        eg_posteriors_begin(posteriors, eg_matrices(features));
        if (!eg_alignment_posteriors(alignment, worker->table, (float)work->opts->silence_weight, posteriors, err))
            return false;
        frames += alignment->frames;
    }
    const eg_matrix *present = eg_speaker_resolve(eg_system_features(work->system), speaker->name, speaker->gender).fsa;
    eg_auto eg_tally *sum = eg_fsa_gather(work->fsa, posteriors, present, task->run, err);
    if (!sum || (speaker->tally && !eg_tally_merge(sum, speaker->tally, err))) return false;
    eg_assign(&speaker->tally, sum);
    return true;
}

static bool adapt_speaker(void *context, eg_task *task, GError **err) {
    const adapter *work = context;
    const GArray *utterances = work->utterances ? work->utterances->pdata[task->index] : nullptr;
    for (size_t next = 0; utterances && next < utterances->len;)
        if (!add_chunk(work, task, &next, err)) return false;
    return !work->update || estimate(work, work->speakers->pdata[task->index], task->run, err);
}

static void add_speaker(const adapter *work, const char *name, const char *gender, const eg_tally *tally) {
    const double warp = eg_speaker_resolve(eg_system_features(work->system), name, gender).warp;
    g_ptr_array_add(work->speakers, eg_fsa_speaker_new(name, gender, warp, tally));
}

static void list_speakers(const adapter *work) {
    const eg_corpus *corpus = work->labels->corpus;
    for (size_t i = 0; i < corpus->count; i++) {
        const eg_utterance *utterance = &corpus->utterances[i];
        if ((size_t)utterance->speaker == work->speakers->len) {
            add_speaker(work, eg_speaker_of(corpus, utterance), eg_gender_of(corpus, utterance), nullptr);
            g_ptr_array_add(work->utterances, g_array_new(false, false, sizeof(size_t)));
        }
        if (work->labels->alignments[i] && !eg_corpus_features_problem(work->source->features, i))
            g_array_append_val(work->utterances->pdata[utterance->speaker], i);
    }
    const double limit = eg_time_units(work->opts->limit, work->labels->shift > 0 ? 1 / work->labels->shift : 0);
    for (size_t i = 0; i < work->utterances->len; i++) thin_out(work->labels, work->utterances->pdata[i], limit);
}

/* A path does not say whose its frames are, or which matrix they came through. The current features do. */
static bool check_current(const eg_system *system, const eg_path *path, GError **err) {
    g_autoptr(GPtrArray) features = eg_codebook_features(eg_system_codebooks(system), nullptr);
    bool same = features && eg_system_features(system)->speaker;
    for (size_t i = 0; same && i < features->len; i++) {
        const eg_matrix *now = features->pdata[i], *then = path->features->pdata[i];
        same = now->rows == then->rows && now->cols == then->cols &&
               memcmp(now->data, then->data, now->rows * now->cols * sizeof *now->data) == 0;
    }
    return same || eg_fail(err, EG_ESTATE,
                           "the path is of another utterance than the current one, or the speaker's warp or matrix has "
                           "changed since; decode or align it again");
}

static bool add_path(const adapter *work, const eg_path *path, const eg_run *run, GError **err) {
    const eg_feature_set *set = eg_system_features(work->system);
    eg_auto eg_posteriors *posteriors =
        eg_path_posteriors(path, work->system, nullptr, (float)work->opts->silence_weight, err);
    eg_auto eg_tally *tally = posteriors && check_current(work->system, path, err)
                                  ? eg_fsa_gather(work->fsa, posteriors, eg_speaker_current(set).fsa, run, err)
                                  : nullptr;
    if (tally) add_speaker(work, set->speaker, set->gender, tally);
    return tally != nullptr;
}

static GPtrArray *run_speakers(adapter *work, const eg_run *run, GError **err) {
    return eg_parallel_for(&(eg_loop){work->speakers->len, work, adapt_speaker}, run, err)
               ? g_ptr_array_ref(work->speakers)
               : nullptr;
}

GPtrArray *eg_fsa_accumulate(const eg_pass *along, const eg_fsa_accu_opts *opts, const eg_fsa_opts *update,
                             const eg_run *run, GError **err) {
    eg_auto eg_fsa *fsa = eg_fsa_of(along->system, err);
    if (!fsa) return nullptr;
    g_autoptr(GPtrArray) speakers = eg_fsa_speakers_new();
    adapter work = {along->system, fsa, update, EG_BY_SPEAKER, speakers, .labels = along->labels, .opts = opts};
    if (along->path) return add_path(&work, along->path, run, err) ? run_speakers(&work, run, err) : nullptr;
    eg_auto eg_source *source = eg_source_open(along->system, along->labels->corpus, run, err);
    if (!source) return nullptr;
    g_autoptr(GPtrArray) utterances = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    work.source = source;
    work.utterances = utterances;
    list_speakers(&work);
    return run_speakers(&work, run, err);
}

GPtrArray *eg_fsa_estimate(const eg_system *system, const GPtrArray *speakers, eg_fsa_grouping grouping,
                           const eg_fsa_opts *opts, const eg_run *run, GError **err) {
    eg_auto eg_fsa *fsa = eg_fsa_of(system, err);
    if (!fsa) return nullptr;
    g_autoptr(GPtrArray) members = eg_fsa_speakers_new();
    for (size_t i = 0; i < speakers->len; i++) {
        const eg_fsa_speaker *own = speakers->pdata[i];
        const char *group = grouping == EG_BY_GENDER ? own->gender : EG_ALL_SPEAKERS;
        if (!group)
            return eg_fail_null(err, EG_EDATA, "the gender of %s is unknown; give the corpus a spk2gender", own->name);
        g_ptr_array_add(members, grouping == EG_BY_SPEAKER
                                     ? eg_fsa_speaker_new(own->name, own->gender, own->warp, own->tally)
                                     : eg_fsa_speaker_new(group, group, 1, own->tally));
    }
    g_autoptr(GPtrArray) groups = eg_fsa_add(members, nullptr, err);
    return groups ? run_speakers(&(adapter){system, fsa, opts, grouping, groups}, run, err) : nullptr;
}

bool eg_fsa_install(const eg_system *system, const GPtrArray *estimates, eg_fsa_grouping grouping, GError **err) {
    for (size_t i = 0; i < estimates->len; i++) {
        const eg_fsa_speaker *speaker = estimates->pdata[i];
        if (speaker->report.form != EG_FSA_NONE &&
            !eg_speaker_put_fsa(eg_system_features(system),
                                grouping == EG_BY_SPEAKER ? EG_OWN_VALUES : EG_STARTING_VALUES, speaker->name,
                                speaker->matrix, err))
            return false;
    }
    return true;
}
