/* Matrices by utterance id, as other tools keep them: a Kaldi archive, a Kaldi or HTK script (.scp), or a folder with a
 * file for each. Opening makes only an index, and each matrix is read when it is asked for, from any thread. */
#pragma once

#include "core/base/symbols.h"
#include "core/linalg/formats.h"

typedef struct {
    char *name; /* for messages */
    eg_symbols *ids;
    GArray *entries;
    GStringChunk *paths;
    GBytes *contents; /* of an archive that cannot be read again in place: a pipe, or a compressed file */
} eg_archive;

eg_archive *eg_archive_new(void);

/* `source` may have Kaldi's ark: or scp: in front. No command in it, or in a script, is ever run. */
eg_archive *eg_archive_open(const char *source, const eg_run *run, GError **err);

/* Keeps a copy in memory, in place of any matrix with that id. */
bool eg_archive_put(eg_archive *archive, const char *id, const eg_matrix *matrix, GError **err);

/* A matrix of the caller's own. Its values are finite; eg_archive_get_any does not check that. */
eg_matrix *eg_archive_get(const eg_archive *archive, int32_t number, const eg_run *run, GError **err);
eg_matrix *eg_archive_get_any(const eg_archive *archive, int32_t number, const eg_run *run, GError **err);

/* The values of eg_format, as an option's choices. */
#define EG_ARCHIVE_FORMATS "npy|txt|htk|ark|textArk|compressedArk"

typedef struct {
    const char *folder; /* made if it is missing */
    const char *name;   /* of NAME.scp, and of NAME.ark */
    eg_layout layout;
    const eg_symbols *ids;
    void *context;
    /* Runs in parallel, for each id. It leaves a matrix in task->result, or nothing to leave the id out. */
    bool (*make)(void *context, eg_task *task, GError **err);
} eg_archive_job;

/* Writes one Kaldi archive or a file for each id, and then the script, which gives each id its absolute path.
 * A file is named by its id, percent-encoded as in a URL, so that no id leads out of the folder. Labels get .ali before
 * the extension, so that they can share a folder with features. */
bool eg_archive_write(const eg_archive_job *job, const eg_run *run, GError **err);
