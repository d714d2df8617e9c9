/* Scorers whose vector lanes are frames, and one that reads costs computed elsewhere. */
#pragma once

#include "core/am/hmm_table.h"
#include "core/am/mixtures.h"
#include "core/base/parallel.h"
#include "core/base/scorer.h"

enum { EG_DENSE_BLOCK = 64, EG_SELECTIVE_BLOCK = 32 };

/* Scores `block` (padded) frames at a time. A selective scorer does so only for the codebooks that are asked for;
 * otherwise it scores all that the senones have. Without `senones`, each distribution is a senone. */
eg_scorer *eg_block_scorer_new(const eg_mixtures *mixtures, const eg_hmm_table *senones, size_t block, bool selective,
                               GError **err);

/* Begins an utterance, with one matrix for each of mixtures->features. They are borrowed until the next. */
bool eg_block_scorer_start(eg_scorer *base, const eg_matrix *const *features, GError **err);

/* A frame in each row, and a distribution in each column. The table must have all its senones by now. */
eg_scorer *eg_costs_scorer_new(const eg_matrix *costs, const eg_hmm_table *senones, GError **err);

/* All of an utterance's costs, in that form. */
eg_matrix *eg_scorer_costs(eg_scorer *scorer, const eg_run *run, GError **err);
