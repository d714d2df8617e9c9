/* A FeatureSet: the named features of one utterance, the description that computes them, and the matrices that it uses.
 * eg_version changes with the description and the matrices, but not when features are computed. */
#pragma once

#include "core/base/binary.h"
#include "core/feat/pipeline.h"

typedef struct eg_speaker_table eg_speaker_table;

typedef struct {
    eg_matrix *data; /* the set's own, so it may be edited */
    GError *absence; /* why `data` is null */
    eg_form form;    /* but `data` has the true number of columns */
    char *key;       /* of the node that computed it; null if none did */
} eg_feature;

typedef struct {
    eg_symbols *names;
    GArray *features; /* of eg_feature, numbered as the names are */
    eg_named_matrices *matrices;
    eg_pipeline *pipeline;
    double seconds;     /* of the audio last evaluated */
    char *warning;      /* about that audio, or null */
    size_t cache_bytes; /* how much of a corpus's features stays in memory */

    eg_speaker_table *speakers; /* see speaker_table.h */
    char *speaker, *gender;     /* the current speaker's; null at first */
    char *file_speaker;         /* who speaks in audio files; null: each is its own speaker, named as the file is */
    eg_recording recording;     /* last evaluated, with its own copy of the path */
    eg_speaker_state used;      /* its warp, and a reference to its matrix */
} eg_feature_set;

enum { EG_DEFAULT_CACHE_MB = 512 };

eg_feature_set *eg_feature_set_new(void);

/* A current feature, borrowed. */
const eg_feature *eg_feature_set_feature(const eg_feature_set *set, const char *name, GError **err);
const eg_matrix *eg_feature_set_need(const eg_feature_set *set, const char *name, GError **err);

/* Seconds between the frames of a current feature, or else of one in the description; 0 if there is neither. */
double eg_feature_set_shift(const eg_feature_set *set, const char *name);

/* Makes or replaces a feature. The set takes a reference to `data`, which nothing else may keep using. */
bool eg_feature_set_put(eg_feature_set *set, const char *name, eg_matrix *data, const eg_form *form, GError **err);

/* Runs one step on current features. `sources` ends in null; `matrix` is for a step that takes one. */
bool eg_feature_set_step(eg_feature_set *set, const eg_step_type *type, const eg_step_params *params, const char *name,
                         const char *const *sources, const eg_matrix *matrix, const eg_run *run, GError **err);

/* Features that the old description computed, and the new one would not, go out of date. So too with matrices. */
void eg_feature_set_describe(eg_feature_set *set, const eg_pipeline *pipeline);

/* Copies the matrix. One that does not fit its own step is refused; later steps that no longer fit wait for theirs. */
bool eg_feature_set_put_matrix(eg_feature_set *set, const char *name, const eg_matrix *matrix, GError **err);
const eg_matrix *eg_feature_set_matrix(const eg_feature_set *set, const char *name, GError **err);
GPtrArray *eg_feature_set_matrix_names(const eg_feature_set *set); /* sorted; the names are borrowed */

/* Makes all that `pipeline` computes current, except for samples and spectra that take more than 64 MB. */
bool eg_feature_set_eval(eg_feature_set *set, const eg_pipeline *pipeline, const eg_recording *recording,
                         const eg_speaker_state *speaker, const eg_run *run, GError **err);

/* Selects the speaker of audio files, and runs `pipeline` with that warp and matrix, and the recording's own means. */
bool eg_feature_set_eval_recording(eg_feature_set *set, const eg_pipeline *pipeline, const eg_recording *recording,
                                   const eg_run *run, GError **err);
bool eg_feature_set_eval_file(eg_feature_set *set, const char *audio_path, const eg_run *run, GError **err);

/* Puts current features out of date if the current speaker's warp or matrix is not what they were computed with. */
void eg_feature_set_check_speaker(eg_feature_set *set);

GPtrArray *eg_sorted_names(GHashTable *table); /* its keys, borrowed */

/* Writes features.tcl, the description, and features.bin, its matrices and starting values, in a folder that exists. */
bool eg_feature_set_save(const eg_feature_set *set, const char *folder, GError **err);

/* Adds the matrices of a folder's features.bin, if it has one, to a set with no description. */
bool eg_feature_set_load_matrices(eg_feature_set *set, const char *folder, GError **err);

/* Gives `set` the description, matrices and starting values of `other`. It forgets its speakers. */
void eg_feature_set_assign(eg_feature_set *set, const eg_feature_set *other);
