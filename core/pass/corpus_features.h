/* The features of a corpus under one description, its matrices and speakers' values, as they were when this was opened.
 * It never changes, and any number of threads may use it. */
#pragma once

#include "core/corpus/corpus.h"
#include "core/feat/feature_set.h"

typedef struct eg_corpus_features eg_corpus_features;

/* Computes the early features in parallel (see feature_store.h), and gathers each speaker's statistics. Both are kept
 * with the corpus, keyed by the steps that lead to them: other later steps, or another FeatureSet with the same first
 * steps, read no audio again. An unusable utterance never makes this fail. */
eg_corpus_features *eg_corpus_features_open(eg_corpus *corpus, const eg_feature_set *set, const eg_run *run,
                                            GError **err);

const char *eg_corpus_features_problem(const eg_corpus_features *features, size_t utterance); /* null if usable */

/* Of the kept features, and of the audio; 0 if the utterance is unusable. */
size_t eg_corpus_features_frames(const eg_corpus_features *features, size_t utterance);
double eg_corpus_features_seconds(const eg_corpus_features *features, size_t utterance);

/* Seconds between a feature's frames; 0 if it cannot be computed. */
double eg_corpus_features_shift(const eg_corpus_features *features, const char *name);

/* Gives one reference in `out` for each of `names`, which ends in null. Runs only the steps that those need. */
bool eg_corpus_features_get(const eg_corpus_features *features, size_t utterance, const char *const *names,
                            eg_matrix **out, GError **err);

/* The same, for a task that can be interrupted. */
bool eg_corpus_features_run(const eg_corpus_features *features, size_t utterance, const char *const *names,
                            eg_matrix **out, const eg_run *run, GError **err);

/* The means, warp and FSA matrix of an utterance's speaker, borrowed. */
eg_speaker_state eg_corpus_features_state(const eg_corpus_features *features, size_t utterance);

/* As eg_corpus_features_run, under any state. Another warp than the speaker's reads the audio again. */
bool eg_corpus_features_under(const eg_corpus_features *features, size_t utterance, const eg_speaker_state *state,
                              const char *const *names, eg_matrix **out, const eg_run *run, GError **err);

/* Makes the average of the speakers' means the starting means of `set`, which this has just been opened with. */
bool eg_corpus_features_store_means(const eg_corpus_features *features, eg_feature_set *set, GError **err);

/* What picks starting values; null if unknown. */
const char *eg_gender_of(const eg_corpus *corpus, const eg_utterance *utterance);

/* Makes the utterance's features, and its speaker, current in `set`. */
bool eg_corpus_features_eval(const eg_corpus_features *features, size_t utterance, eg_feature_set *set,
                             const eg_run *run, GError **err);

/* For g_free: what a user should hear once about the whole corpus, or null. */
char *eg_corpus_features_warning(const eg_corpus_features *features);
