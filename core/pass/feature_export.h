/* A corpus's features as files for other tools. */
#pragma once

#include "core/linalg/archive.h"
#include "core/pass/corpus_features.h"

typedef struct {
    eg_format format;
} eg_export_opts;
extern const eg_opt eg_export_spec[];

typedef struct {
    size_t count;
    struct {
        char *problem; /* why it was not written, or null */
        size_t frames;
    } utterances[];
} eg_exported;

/* As eg_archive_write does, under the name feats. */
eg_exported *eg_export_features(const eg_corpus *corpus, const eg_corpus_features *features, const char *name,
                                const char *folder, const eg_export_opts *opts, const eg_run *run, GError **err);
