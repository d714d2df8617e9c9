#include "core/pass/frame_labels.h"

#include "core/base/file.h"

const eg_opt eg_frame_label_spec[] = {
    {"-unit", EG_CHOICE, offsetof(eg_frame_label_opts, unit), 0, 0, "what is numbered", "senone|phone"},
    {"-format", EG_CHOICE, offsetof(eg_frame_label_opts, format), 0, 0,
     "a NumPy or text file for each utterance, or one Kaldi archive", EG_ARCHIVE_FORMATS},
    {}};

const eg_opt eg_frame_label_fields[] = {
    {"utteranceN", EG_SIZE, offsetof(eg_frame_label_report, utterances), .doc = "utterances written"},
    {"frameN", EG_SIZE, offsetof(eg_frame_label_report, frames), .doc = "their frames"},
    {"classN", EG_SIZE, offsetof(eg_frame_label_report, classes), .doc = "senones or phones, numbered from 0"},
    {"unseenN", EG_SIZE, offsetof(eg_frame_label_report, unseen), .doc = "those that no frame has"},
    {}};

typedef struct {
    const eg_labels *labels;
    const eg_system *system;
    eg_label_unit unit;
    const eg_symbols *names;
    GPtrArray *tables; /* by worker; null until used */
    size_t *counts;    /* by worker and class */
} labeller;

static bool label_stay(void *context, const eg_stay *stay, [[maybe_unused]] GError **err) {
    float *numbers = context;
    for (size_t i = 0; i < stay->count; i++) numbers[stay->first + i] = (float)stay->model.senone;
    return true;
}

static bool label_phones(const eg_alignment *alignment, const eg_symbols *names, float *numbers, GError **err) {
    for (size_t i = 0; i < alignment->phone_count; i++) {
        const int32_t phone =
            eg_symbols_need(names, eg_symbols_name(alignment->phone_names, alignment->units[i].phone), "phone", err);
        if (phone < 0) return false;
        for (size_t frame = alignment->starts[i]; frame < alignment->starts[i + 1]; frame++)
            numbers[frame] = (float)phone;
    }
    return true;
}

static bool label_utterance(void *context, eg_task *task, GError **err) {
    const labeller *work = context;
    const eg_alignment *alignment = work->labels->alignments[task->index];
    if (!alignment) return true;
    void **table = &work->tables->pdata[task->worker];
    eg_auto eg_matrix *numbers = eg_matrix_new(1, alignment->frames, err);
    if (!numbers || (!*table && !(*table = eg_hmm_table_new(work->system, err))) ||
        !(work->unit == EG_LABEL_PHONES ? label_phones(alignment, work->names, numbers->data, err)
                                        : eg_alignment_stays(alignment, *table, label_stay, numbers->data, err)))
        return false;
    size_t *counts = work->counts + task->worker * eg_symbols_count(work->names);
    for (size_t frame = 0; frame < alignment->frames; frame++) counts[(size_t)numbers->data[frame]]++;
    task->result = eg_ref(numbers);
    return true;
}

static bool write_names(const eg_symbols *names, const char *folder, GError **err) {
    g_autoptr(GString) text = g_string_new(nullptr);
    for (int32_t i = 0; i < (int32_t)eg_symbols_count(names); i++)
        g_string_append_printf(text, "%s %d\n", eg_symbols_name(names, i), i);
    g_autofree char *path = g_build_filename(folder, "ali.names", nullptr);
    return eg_file_write(path, text->str, text->len, err);
}

static bool write_priors(const labeller *work, const eg_archive_job *job, eg_frame_label_report *report, GError **err) {
    eg_auto eg_matrix *priors = eg_matrix_new(1, report->classes, err);
    if (!priors) return false;
    for (size_t j = 0; j < report->classes; j++) {
        size_t count = 0;
        for (size_t worker = 0; worker < work->tables->len; worker++)
            count += work->counts[worker * report->classes + j];
        priors->data[j] = (float)(((double)count + 0.5) / ((double)report->frames + 0.5 * (double)report->classes));
        report->unseen += count == 0;
    }
    g_autofree char *path = g_build_filename(job->folder, "ali.priors", nullptr);
    const eg_layout layout = {job->layout.format >= EG_FORMAT_KALDI ? EG_FORMAT_KALDI_TEXT : EG_FORMAT_TEXT,
                              EG_AS_VECTOR};
    return eg_matrix_write(priors, path, &layout, nullptr, err);
}

bool eg_write_frame_labels(const eg_labels *labels, const eg_system *system, const char *folder,
                           const eg_frame_label_opts *opts, eg_frame_label_report *report, const eg_run *run,
                           GError **err) {
    const eg_labels_report summary = eg_labels_summary(labels);
    const size_t streams = eg_system_senones(system)->stream_count;
    if (summary.aligned == 0) return eg_fail(err, EG_ESTATE, "there are no labels to write; align first");
    if (opts->format == EG_FORMAT_HTK) return eg_fail(err, EG_EARG, "HTK's parameter files do not hold labels");
    if (opts->unit == EG_LABEL_SENONES && streams > 1)
        return eg_fail(err, EG_ESHAPE, "the senones of %zu streams have no fixed numbers; write phones", streams);
    const eg_symbols *names =
        opts->unit == EG_LABEL_PHONES ? system->dictionary->phones : eg_system_distribs(system)->names;
    *report = (eg_frame_label_report){summary.aligned, summary.frames, eg_symbols_count(names)};
    g_autoptr(GPtrArray) tables = g_ptr_array_new_with_free_func((GDestroyNotify)eg_unref);
    g_ptr_array_set_size(tables, (int)eg_workers(run));
    g_autofree size_t *counts = g_new0(size_t, tables->len * report->classes + 1);
    labeller work = {labels, system, opts->unit, names, tables, counts};
    const eg_archive_job job = {folder, "ali",          {opts->format, EG_AS_LABELS}, labels->corpus->ids,
                                &work,  label_utterance};
    return eg_archive_write(&job, run, err) && write_names(names, folder, err) &&
           write_priors(&work, &job, report, err);
}
