#include "core/pass/feature_export.h"

const eg_opt eg_export_spec[] = {{"-format", EG_CHOICE, offsetof(eg_export_opts, format), 0, 0,
                                  "a NumPy, text or HTK file for each utterance, or one Kaldi archive",
                                  EG_ARCHIVE_FORMATS},
                                 {}};

typedef struct {
    const eg_corpus *corpus;
    const eg_corpus_features *features;
    const char *name;
    eg_exported *exported;
} exporter;

static bool compute(void *context, eg_task *task, GError **err) {
    const exporter *e = context;
    char **problem = &e->exported->utterances[task->index].problem;
    if ((*problem = g_strdup(eg_corpus_features_problem(e->features, task->index)))) return true;
    eg_matrix *matrix = nullptr;
    g_autoptr(GError) error = nullptr;
    if (!eg_corpus_features_run(e->features, task->index, (const char *[]){e->name, nullptr}, &matrix, task->run,
                                &error)) {
        g_autofree char *label = g_strconcat(e->corpus->utterances[task->index].id, ": ", nullptr);
        *problem = g_strdup(error->message + (g_str_has_prefix(error->message, label) ? strlen(label) : 0));
        return eg_poll(task->run, EG_UNKNOWN_FRACTION, err);
    }
    task->result = matrix;
    e->exported->utterances[task->index].frames = matrix->rows;
    return true;
}

static void clear_exported(void *object) {
    eg_exported *exported = object;
    for (size_t i = 0; i < exported->count; i++) g_free(exported->utterances[i].problem);
}

eg_exported *eg_export_features(const eg_corpus *corpus, const eg_corpus_features *features, const char *name,
                                const char *folder, const eg_export_opts *opts, const eg_run *run, GError **err) {
    eg_auto eg_exported *exported =
        eg_object_new(sizeof *exported + corpus->count * sizeof *exported->utterances, clear_exported);
    exported->count = corpus->count;
    const eg_layout layout = {opts->format, EG_AS_MATRIX, eg_corpus_features_shift(features, name)};
    const eg_archive_job job = {folder, "feats", layout, corpus->ids, &(exporter){corpus, features, name, exported},
                                compute};
    return eg_archive_write(&job, run, err) ? eg_ref(exported) : nullptr;
}
