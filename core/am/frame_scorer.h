/* The scorer whose vector lanes are Gaussians: it scores one frame's active senones on demand. A codebook is
 * evaluated once for each frame, however many of them share it. */
#pragma once

#include "core/am/bbi_forest.h"
#include "core/am/hmm_table.h"
#include "core/base/scorer.h"

/* Without `senones`, each distribution is a senone. With a forest, which must fit the mixtures' codebooks, only the
 * Gaussians that it lists are evaluated, and the others count as 0. */
eg_scorer *eg_frame_scorer_new(const eg_mixtures *mixtures, const eg_hmm_table *senones, const eg_bbi_forest *forest,
                               GError **err);

/* Begins an utterance, with one matrix for each of mixtures->features. They are borrowed until the next. */
bool eg_frame_scorer_start(eg_scorer *base, const eg_matrix *const *features, GError **err);
