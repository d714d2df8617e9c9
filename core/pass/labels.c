#include "core/pass/labels.h"

#include "core/graph/times.h"
#include "core/search/background.h"
#include "core/search/tolerant.h"

#define FILE_KIND "labels"
enum { FILE_VERSION = 2 };

/* What a file has for an utterance. */
enum { NO_ALIGNMENT, PLAIN_ALIGNMENT, WEIGHTED_ALIGNMENT, RATED_ALIGNMENT };

const eg_align_opts eg_align_defaults = {EG_GRAPH_DEFAULTS, EG_ALIGNMENT_BEAM};
const eg_opt eg_align_spec[] = {
    EG_GRAPH_ROWS(offsetof(eg_align_opts, graph)),
    EG_BEAM_ROW(offsetof(eg_align_opts, beam)),
    {"-limit", EG_TIME, offsetof(eg_align_opts, limit), 0, 1e12,
     "align only this much, shortest utterances first; 0 for all"},
    {"-scores", EG_OBJECT, offsetof(eg_align_opts, scores), 0, 0, "scores to use in place of the Gaussians'",
     "StateScores"},
    {"-evenly", EG_BOOL, offsetof(eg_align_opts, evenly), 0, 0,
     "ignore the models, and give all states equal time: a flat start"},
    {"-tolerant", EG_BOOL, offsetof(eg_align_opts, tolerant), 0, 0,
     "allow for words that the transcript adds or misses, and give words and phones confidences"},
    {}};

const eg_opt eg_labels_fields[] = {
    {"utteranceN", EG_SIZE, offsetof(eg_labels_report, aligned), 0, 0, "utterances with labels"},
    {"skippedN", EG_SIZE, offsetof(eg_labels_report, skipped), 0, 0, "those that could not be aligned"},
    {"frameN", EG_SIZE, offsetof(eg_labels_report, frames), 0, 0, "labelled frames"},
    {"wordN", EG_SIZE, offsetof(eg_labels_report, words), 0, 0, "words of the transcripts"},
    {"unknownN", EG_SIZE, offsetof(eg_labels_report, unknown_words), 0, 0,
     "those with no pronunciation, aligned as noise"},
    {"score", EG_REAL, offsetof(eg_labels_report, cost_per_frame), 0, 0, "the paths' average cost for a frame"},
    {}};

static void clear_labels(void *object) {
    eg_labels *labels = object;
    for (size_t i = 0; i < labels->corpus->count; i++) {
        eg_unref(labels->alignments[i]);
        g_free(labels->problems[i]);
    }
    g_free(labels->alignments);
    g_free(labels->problems);
    g_free(labels->seconds);
    eg_unref(labels->corpus);
}

eg_labels *eg_labels_new(eg_corpus *corpus) {
    eg_labels *labels = eg_object_new(sizeof *labels, clear_labels);
    *labels = (eg_labels){eg_ref(corpus), g_new0(eg_alignment *, corpus->count), g_new0(char *, corpus->count),
                          g_new0(double, corpus->count)};
    return labels;
}

void eg_labels_swap(eg_labels *labels, eg_labels *fresh) {
    const eg_labels old = *labels;
    *labels = *fresh;
    *fresh = old;
    eg_touch(labels);
}

typedef struct {
    const eg_source *source;
    const eg_align_opts *opts;
    eg_hypothesis *const *hypotheses; /* null: the transcripts */
    double power;
    size_t longest; /* frames */
    eg_labels *labels;
    const eg_background *background; /* null unless tolerant */
    eg_scorer **background_scorers;  /* EG_MAX_STREAMS for each worker */
} aligner;

static eg_graph *graph_of(const aligner *work, eg_worker *worker, size_t utterance, GError **err) {
    static const eg_graph_opts no_choices = {.pause = 0, .edge_pause = 1};
    const eg_graph_opts *opts = work->opts->evenly ? &no_choices : &work->opts->graph;
    if (!work->hypotheses) return eg_source_graph(work->source, worker, utterance, opts, err);
    if (!work->hypotheses[utterance]) return eg_fail_null(err, EG_EDATA, "it could not be decoded");
    if (work->hypotheses[utterance]->rejected) return eg_fail_null(err, EG_EDATA, "the decoder rejected it");
    g_autofree const char **words = eg_hypothesis_words(work->hypotheses[utterance]);
    return eg_graph_new(worker->table, words, opts, err);
}

static void weigh_words(eg_alignment *alignment, const eg_hypothesis *hypothesis, double power) {
    g_autofree float *by_position = g_new(float, hypothesis->count);
    for (size_t i = 0, position = 0; i < hypothesis->count; i++)
        if (!hypothesis->words[i].is_filler)
            by_position[position++] = (float)pow(CLAMP(hypothesis->words[i].confidence, 0, 1), power);
    alignment->weights = g_new(float, alignment->word_count);
    for (size_t i = 0; i < alignment->word_count; i++) {
        const int32_t position = alignment->words[i].word.position;
        alignment->weights[i] = position < 0 ? 1 : by_position[position];
    }
}

static eg_alignment *align_tolerantly(const aligner *work, const eg_task *task, const eg_worker *worker,
                                      const eg_matrix *const *features, GError **err) {
    const char *const *words = work->source->corpus->utterances[task->index].words;
    if (!words) return eg_fail_null(err, EG_EDATA, "it has no transcript");
    g_autofree float *background = g_new(float, features[0]->rows + 1);
    const eg_hearing hearing = {worker->table, worker->trellis, worker->scorer, features, background};
    return eg_background_costs(work->background, work->background_scorers + EG_MAX_STREAMS * task->worker, features,
                               background, task->run, err)
               ? eg_align_tolerantly(&hearing, words, &work->opts->graph, work->opts->beam, task->run, err)
               : nullptr;
}

static eg_alignment *align_to_scores(const aligner *work, const eg_task *task, eg_worker *worker, GError **err) {
    eg_auto eg_graph *graph = graph_of(work, worker, task->index, err);
    eg_auto eg_scorer *scorer =
        graph ? eg_outside_scorer_for(work->opts->scores, work->source, task, worker->table, err) : nullptr;
    return scorer ? eg_viterbi(worker->trellis, graph, scorer, work->opts->beam, task->run, err) : nullptr;
}

static eg_alignment *align_utterance(const aligner *work, const eg_task *task, GError **err) {
    eg_worker *worker = eg_source_worker(work->source, task, err);
    if (worker && work->opts->scores) return align_to_scores(work, task, worker, err);
    g_autoptr(GPtrArray) features =
        worker ? eg_source_features(work->source, task->index, nullptr, task->run, err) : nullptr;
    if (!features) return nullptr;
    if (work->background) return align_tolerantly(work, task, worker, eg_matrices(features), err);
    eg_auto eg_graph *graph = graph_of(work, worker, task->index, err);
    if (!graph || !eg_block_scorer_start(worker->scorer, eg_matrices(features), err)) return nullptr;
    return work->opts->evenly ? eg_align_evenly(graph, worker->scorer->frames, err)
                              : eg_viterbi(worker->trellis, graph, worker->scorer, work->opts->beam, task->run, err);
}

static bool align_task(void *context, eg_task *task, GError **err) {
    const aligner *work = context;
    if (eg_corpus_features_frames(work->source->features, task->index) > work->longest) return true;
    work->labels->seconds[task->index] = eg_corpus_features_seconds(work->source->features, task->index);
    GError *error = nullptr;
    eg_alignment *alignment = work->labels->alignments[task->index] = align_utterance(work, task, &error);
    if (!alignment) return eg_excuse(error, &work->labels->problems[task->index], err);
    if (work->hypotheses && eg_has_confidences(work->hypotheses[task->index]))
        weigh_words(alignment, work->hypotheses[task->index], work->power);
    return true;
}

static int by_size(const void *a, const void *b) {
    return (*(const size_t *)a > *(const size_t *)b) - (*(const size_t *)a < *(const size_t *)b);
}

/* The length up to which utterances together reach `frames`. */
static size_t longest_within(const aligner *work, double frames) {
    const eg_source *source = work->source;
    g_autoptr(GArray) lengths = g_array_new(false, false, sizeof(size_t));
    for (size_t i = 0; frames > 0 && i < source->corpus->count; i++)
        if (work->hypotheses ? work->hypotheses[i] != nullptr : source->corpus->utterances[i].words != nullptr)
            g_array_append_vals(lengths, &(size_t){eg_corpus_features_frames(source->features, i)}, 1);
    g_array_sort(lengths, by_size);
    for (size_t i = 0; i < lengths->len; i++)
        if ((frames -= (double)g_array_index(lengths, size_t, i)) <= 0) return g_array_index(lengths, size_t, i);
    return SIZE_MAX;
}

bool eg_labels_align(eg_labels *labels, const eg_system *system, const eg_align_opts *opts, const eg_run *run,
                     GError **err) {
    return eg_labels_align_hypotheses(labels, system, nullptr, 0, opts, run, err);
}

bool eg_labels_align_hypotheses(eg_labels *labels, const eg_system *system, eg_hypothesis *const *hypotheses,
                                double power, const eg_align_opts *opts, const eg_run *run, GError **err) {
    if (opts->tolerant && opts->scores)
        return eg_fail(err, EG_EARG, "-tolerant needs the Gaussians, so it cannot go with -scores");
    eg_auto eg_source *source =
        eg_check_options(eg_align_spec, opts, err) ? eg_source_open(system, labels->corpus, run, err) : nullptr;
    if (!source) return false;
    eg_auto eg_labels *fresh = eg_labels_new(labels->corpus);
    fresh->shift = eg_corpus_features_shift(source->features, source->mixtures->features[0]);
    fresh->offset = eg_system_offset(system);
    eg_auto eg_background *background = nullptr;
    if (opts->tolerant && !opts->evenly && !hypotheses && !(background = eg_background_new(system, err))) return false;
    g_autoptr(GPtrArray) scorers = g_ptr_array_new_with_free_func((GDestroyNotify)eg_unref);
    g_ptr_array_set_size(scorers, (int)(EG_MAX_STREAMS * source->worker_count));
    aligner work = {source, opts, hypotheses, power, .labels = fresh, background, (eg_scorer **)scorers->pdata};
    work.longest = longest_within(&work, eg_time_units(opts->limit, fresh->shift > 0 ? 1 / fresh->shift : 0));
    if (!eg_parallel_for(&(eg_loop){labels->corpus->count, &work, align_task}, run, err)) return false;
    eg_labels_swap(labels, fresh);
    return true;
}

eg_labels_report eg_labels_summary(const eg_labels *labels) {
    eg_labels_report report = {};
    for (size_t i = 0; i < labels->corpus->count; i++) {
        const eg_alignment *alignment = labels->alignments[i];
        report.skipped += labels->problems[i] != nullptr;
        if (!alignment) continue;
        report.aligned++;
        report.frames += alignment->frames;
        report.cost_per_frame += alignment->cost;
        for (size_t word = 0; word < alignment->word_count; word++) {
            const eg_graph_word *is = &alignment->words[word].word;
            report.words += is->position >= 0;
            for (const char *at = eg_symbols_name(alignment->strings, is->written); is->kind == EG_UNMATCHED && *at;
                 at++)
                report.words += *at == ' ';
            report.unknown_words += is->kind == EG_UNKNOWN;
        }
    }
    report.cost_per_frame /= (double)MAX(report.frames, 1);
    return report;
}

static void write_alignment(eg_writer *writer, const eg_alignment *alignment) {
    eg_write_size(writer, alignment->confidences ? RATED_ALIGNMENT
                          : alignment->weights   ? WEIGHTED_ALIGNMENT
                                                 : PLAIN_ALIGNMENT);
    eg_alignment_write(alignment, writer);
    if (alignment->weights) eg_write_array(writer, alignment->weights, alignment->word_count, sizeof(float));
    if (alignment->confidences) eg_write_array(writer, alignment->confidences, alignment->phone_count, sizeof(float));
}

bool eg_labels_save(const eg_labels *labels, const char *path, GError **err) {
    size_t first = 0;
    while (first < labels->corpus->count && !labels->alignments[first]) first++;
    if (first == labels->corpus->count) return eg_fail(err, EG_ESTATE, "there are no labels to save; align first");
    eg_auto eg_writer *writer = eg_writer_new(FILE_KIND, FILE_VERSION);
    eg_write_array(writer, (const double[]){labels->shift, labels->offset}, 2, sizeof(double));
    eg_write_symbols(writer, labels->alignments[first]->phone_names);
    eg_write_size(writer, labels->corpus->count);
    for (size_t i = 0; i < labels->corpus->count; i++) {
        eg_write_string(writer, labels->corpus->utterances[i].id);
        eg_write_string(writer, labels->problems[i] ? labels->problems[i] : "");
        eg_write_array(writer, &labels->seconds[i], 1, sizeof(double));
        if (labels->alignments[i])
            write_alignment(writer, labels->alignments[i]);
        else
            eg_write_size(writer, NO_ALIGNMENT);
    }
    return eg_writer_save(writer, path, err);
}

static bool read_fractions(eg_reader *reader, size_t count, float **copy, GError **err) {
    const float *values = eg_read_array(reader, count, sizeof *values);
    bool usable = values != nullptr;
    for (size_t i = 0; usable && i < count; i++) usable = values[i] >= 0 && values[i] <= 1;
    if (usable) *copy = g_memdup2(values, count * sizeof *values);
    return eg_reader_check(reader, usable, err);
}

static bool read_utterance(eg_reader *reader, eg_symbols *phone_names, eg_labels *labels, GError **err) {
    const int32_t utterance = eg_symbols_find(labels->corpus->ids, eg_read_string(reader));
    const char *problem = eg_read_string(reader);
    const double *seconds = eg_read_array(reader, 1, sizeof *seconds);
    if (!seconds || !(*seconds >= 0 && *seconds < 1e9)) return eg_reader_check(reader, false, err);
    eg_auto eg_alignment *alignment = nullptr;
    const size_t has = eg_read_size(reader);
    if (has != NO_ALIGNMENT && !(alignment = eg_alignment_read(reader, phone_names, err))) return false;
    if (has >= WEIGHTED_ALIGNMENT && !read_fractions(reader, alignment->word_count, &alignment->weights, err))
        return false;
    if (has >= RATED_ALIGNMENT && !read_fractions(reader, alignment->phone_count, &alignment->confidences, err))
        return false;
    if (utterance >= 0) labels->seconds[utterance] = *seconds;
    if (utterance >= 0) eg_assign(&labels->alignments[utterance], alignment);
    if (utterance >= 0 && *problem && !labels->problems[utterance]) labels->problems[utterance] = g_strdup(problem);
    return eg_reader_check(reader, true, err);
}

bool eg_labels_load(eg_labels *labels, const char *path, GError **err) {
    eg_auto eg_reader *reader = eg_reader_open(path, FILE_KIND, FILE_VERSION, err);
    if (!reader) return false;
    const double *times = eg_read_array(reader, 2, sizeof *times);
    if (!times || !(times[0] >= 0 && times[1] >= 0 && times[0] + times[1] < 1e6))
        return eg_reader_check(reader, false, err);
    eg_auto eg_symbols *phone_names = eg_read_symbols(reader);
    eg_auto eg_labels *fresh = eg_labels_new(labels->corpus);
    fresh->shift = times[0];
    fresh->offset = times[1];
    for (size_t count = eg_read_size(reader); count > 0; count--)
        if (!read_utterance(reader, phone_names, fresh, err)) return false;
    if (eg_labels_summary(fresh).aligned == 0)
        return eg_fail(err, EG_EDATA, "%s has labels for no utterance of this corpus", path);
    eg_labels_swap(labels, fresh);
    return true;
}
