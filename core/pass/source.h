/* What every pass over a corpus starts from: a system's packed mixtures, the corpus's features, and for each worker
 * the things that only one thread may use. It lasts for one pass, during which the system must not change. */
#pragma once

#include "core/am/scorers.h"
#include "core/pass/corpus_features.h"
#include "core/search/trellis.h"

typedef struct {
    eg_hmm_table *table;
    eg_scorer *scorer; /* selective */
    eg_trellis *trellis;
} eg_worker;

typedef struct {
    const eg_system *system;
    const eg_corpus *corpus;
    eg_mixtures *mixtures;
    eg_corpus_features *features;
    size_t worker_count;
    eg_worker *workers;
} eg_source;

eg_source *eg_source_open(const eg_system *system, eg_corpus *corpus, const eg_run *run, GError **err);

/* With no corpus, for a pass that computes its own features. */
eg_source *eg_source_new(const eg_system *system, const eg_run *run, GError **err);

/* As eg_source_open, with every speaker under this warp factor and no FSA matrix; 0 leaves them their own. */
eg_source *eg_source_open_warped(const eg_system *system, eg_corpus *corpus, double warp, const eg_run *run,
                                 GError **err);

/* The task's own worker, made on first use. */
eg_worker *eg_source_worker(const eg_source *source, const eg_task *task, GError **err);

/* One matrix for each of the mixtures' features, checked against them. If `feature` is not null, each is that
 * feature instead. An unusable utterance is an EG_EDATA error with the reason. */
GPtrArray *eg_source_features(const eg_source *source, size_t utterance, const char *feature, const eg_run *run,
                              GError **err);

/* The graph of an utterance's transcript; EG_EDATA if it has none. */
eg_graph *eg_source_graph(const eg_source *source, eg_worker *worker, size_t utterance, const eg_graph_opts *opts,
                          GError **err);

/* Sorts out the error of one utterance. Too little data only skips it: the reason goes to *problem, for g_free.
 * Any other error goes to `err`, and then this is false. */
bool eg_excuse(GError *error, char **problem, GError **err);
