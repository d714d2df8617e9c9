/* Labels: an alignment for each utterance of a corpus that has one. Training runs along them. */
#pragma once

#include "core/pass/outside_scores.h"
#include "core/search/hypothesis.h"

typedef struct {
    eg_corpus *corpus;
    eg_alignment **alignments; /* by utterance; null where there is none */
    char **problems;           /* why, if it was tried */
    double *seconds;           /* of each utterance's audio */
    double shift, offset;      /* core/graph/times.h */
} eg_labels;

eg_labels *eg_labels_new(eg_corpus *corpus);

/* Exchanges the contents of two labels of one corpus. */
void eg_labels_swap(eg_labels *labels, eg_labels *fresh);

typedef struct {
    eg_graph_opts graph;
    double beam;
    eg_time limit;
    bool evenly, tolerant;
    const eg_outside_scores *scores; /* null: the Gaussians' */
} eg_align_opts;
extern const eg_align_opts eg_align_defaults;
extern const eg_opt eg_align_spec[];

/* Replaces all the labels. An utterance that cannot be aligned gets a problem, and never ends the pass. */
bool eg_labels_align(eg_labels *labels, const eg_system *system, const eg_align_opts *opts, const eg_run *run,
                     GError **err);

/* The same, to the words of a hypothesis for each utterance; one that is null gets no labels. Where a hypothesis has a
 * lattice, each word's weight is its confidence to this power. */
bool eg_labels_align_hypotheses(eg_labels *labels, const eg_system *system, eg_hypothesis *const *hypotheses,
                                double power, const eg_align_opts *opts, const eg_run *run, GError **err);

typedef struct {
    size_t aligned, skipped, frames, words, unknown_words;
    double cost_per_frame;
} eg_labels_report;
extern const eg_opt eg_labels_fields[];
eg_labels_report eg_labels_summary(const eg_labels *labels);

/* Utterances are matched by id; those that the file lacks get no labels. */
bool eg_labels_save(const eg_labels *labels, const char *path, GError **err);
bool eg_labels_load(eg_labels *labels, const char *path, GError **err);
