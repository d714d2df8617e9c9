/* What a FeatureSet knows of speakers. None of it is part of the features' space (eg_node.space), nor of the set's
 * eg_version. Current features that a change affects go out of date. */
#pragma once

#include "core/feat/feature_set.h"

/* Speakers' own values are by their names, and are never saved with a model. Starting values stand in for each part
 * that a speaker lacks; they are by gender, or under EG_ALL_SPEAKERS, and are saved with it. */
typedef enum { EG_OWN_VALUES, EG_STARTING_VALUES } eg_speaker_scope;
#define EG_ALL_SPEAKERS "all"

typedef struct {
    double warp;    /* 0: none */
    eg_matrix *fsa; /* or null; never edited */
} eg_speaker_values;

/* A FeatureSet's `speakers`. It is changed only by the functions here. */
struct eg_speaker_table {
    GHashTable *values[2]; /* by scope, from names to eg_speaker_values */
    char *fsa_space;       /* of the feature that all the matrices are for */
    GHashTable *means;     /* from a feature's space to the eg_moments that a new speaker's start from */
};

eg_speaker_table *eg_speaker_table_new(void);

/* Exactly what is stored under a name, borrowed. */
eg_speaker_values eg_speaker_get(const eg_feature_set *set, eg_speaker_scope scope, const char *name);
GPtrArray *eg_speaker_names(const eg_feature_set *set, eg_speaker_scope scope); /* sorted and borrowed */

/* The warp and matrix in force for a speaker, borrowed. `name` and `gender` may be null. */
eg_speaker_state eg_speaker_resolve(const eg_feature_set *set, const char *name, const char *gender);
eg_speaker_state eg_speaker_current(const eg_feature_set *set);

/* Makes a speaker the current one; `gender` may be null. */
void eg_speaker_select(eg_feature_set *set, const char *name, const char *gender);

/* These need the description to have the step. A warp of 0, or no matrix, removes the value. The matrix is copied; it
 * is [A b], of dim x (dim + 1), for the present source of the FSA step. */
bool eg_speaker_put_warp(eg_feature_set *set, eg_speaker_scope scope, const char *name, double warp, GError **err);
bool eg_speaker_put_fsa(eg_feature_set *set, eg_speaker_scope scope, const char *name, const eg_matrix *fsa,
                        GError **err);

/* Removes `parts` (eg_speaker_part bits) of one name, or of all if it is null. */
void eg_speaker_clear(eg_feature_set *set, eg_speaker_scope scope, const char *name, unsigned parts);

/* The starting moments for the meansub step `node`; null if there are none for its source as that is now. */
const eg_moments *eg_speaker_starting_means(const eg_feature_set *set, const eg_node *node);
void eg_speaker_put_starting_means(eg_feature_set *set, const eg_node *node, const eg_moments *moments);

/* For a change of description or matrices, before `set` takes `next`. If the FSA step's source x becomes T x, each
 * matrix becomes [T A inv(T), T b]; after any other change to it, they are dropped. Without the step they wait. */
void eg_speaker_follow(eg_feature_set *set, const eg_pipeline *next);

/* One scope in a file. Loading adds to what is there, and refuses matrices that are for another feature. */
bool eg_speakers_save(const eg_feature_set *set, eg_speaker_scope scope, const char *path, GError **err);
bool eg_speakers_load(eg_feature_set *set, eg_speaker_scope scope, const char *path, GError **err);

/* For feature_set.c and feature_file.c. */
void eg_speakers_write(const eg_feature_set *set, eg_speaker_scope scope, eg_writer *writer);
eg_speaker_table *eg_speakers_read(eg_reader *reader, eg_speaker_scope scope, GError **err);
void eg_speaker_table_add(eg_speaker_table *into, const eg_speaker_table *from, eg_speaker_scope scope);
eg_speaker_values *eg_speaker_table_entry(eg_speaker_table *table, eg_speaker_scope scope, const char *name);
