/* State scores that were computed elsewhere, as by a neural network: for each utterance, a matrix with a row for each
 * frame and a column for each of a system's distributions. From a value x in column j, the search gets the cost
 *     -scale (x - log prior[j]).
 * With no priors, x is a log likelihood. With them it is a log posterior, or a logit: a constant added to a whole row
 * moves every path alike. */
#pragma once

#include "core/linalg/archive.h"
#include "core/pass/source.h"

typedef struct {
    eg_archive *archive;
    eg_matrix *priors; /* one row or column of counts or probabilities; may be null */
    double scale;
    int step; /* frames for each row */
} eg_outside_scores;

eg_outside_scores *eg_outside_scores_new(eg_archive *archive);

/* Takes a copy of the priors. */
bool eg_outside_scores_configure(eg_outside_scores *scores, const eg_outside_scores *settings, GError **err);

/* A scorer of exactly `frames` frames: other tools round an utterance's length differently, so the last few rows are
 * dropped or repeated. Scores that are absent, of another length or not finite are an EG_EDATA error.
 * The table must have all its senones by now. */
eg_scorer *eg_outside_scorer_new(const eg_outside_scores *scores, const char *id, size_t frames,
                                 const eg_hmm_table *table, const eg_run *run, GError **err);

/* The same for an utterance of a pass. */
eg_scorer *eg_outside_scorer_for(const eg_outside_scores *scores, const eg_source *source, const eg_task *task,
                                 const eg_hmm_table *table, GError **err);
