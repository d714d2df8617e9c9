/* The early features of a whole corpus, computed once and kept with it: in memory up to a budget, and the rest in a
 * mapped temporary file. A node is early if neither it nor any source reads more of the speaker's state than
 * the warp, uses a matrix on anything but a spectrum, or widens its view to other frames. Those that later nodes use,
 * or that nothing uses, are kept. A store for other warps, or for a subset, shares the utterances that are the same. */
#pragma once

#include "core/corpus/corpus.h"
#include "core/feat/pipeline.h"

typedef struct {
    char *problem; /* why the utterance is unusable, or null */
    double seconds;
    int narrow_rate;
    size_t frames;
    double warp;
    GPtrArray *owners;    /* of the matrices' data */
    size_t bytes;         /* of that in memory */
    eg_matrix matrices[]; /* one for each key */
} eg_stored_utterance;

typedef struct {
    GPtrArray *keys; /* of the kept nodes */
    size_t count;
    eg_stored_utterance **utterances;
    GArray *warps;       /* by speaker */
    GHashTable *moments; /* by a node's key: a GPtrArray with each speaker's eg_moments; users fill what is null */
} eg_feature_store;

/* A reference to the store for these steps and each speaker's warp. Only what the corpus lacks is computed. */
eg_feature_store *eg_feature_store_open(eg_corpus *corpus, const eg_pipeline *pipeline, GArray *warps, size_t budget,
                                        const eg_run *run, GError **err);

/* A job for one utterance, with its audio and all that the store has for it. */
eg_job *eg_feature_store_job(const eg_feature_store *store, const eg_corpus *corpus, const eg_pipeline *pipeline,
                             size_t utterance);

eg_recording eg_recording_of(const eg_utterance *utterance);
