/* A scorer for codebooks that many distributions share, where mixing would cost far more than the Gaussians do.
 *
 * All Gaussians are evaluated. In each frame, those under EG_FAINT_DENSITY of their codebook's best then count as
 * equal, with their mean density r. So a mixture is  r + the sum of w (density - r)  over the few others, and the
 * vector lanes are a codebook's distributions. */
#pragma once

#include "core/am/hmm_table.h"
#include "core/am/mixtures.h"
#include "core/base/scorer.h"

static constexpr float EG_FAINT_DENSITY = 0.005F;

/* Whether the codebooks are large enough, and shared widely enough, for this scorer to pay. */
static inline bool eg_mixtures_are_tied(const eg_mixtures *mixtures) {
    return mixtures->gaussian_count >= 64 * mixtures->book_count &&
           mixtures->distrib_count >= 32 * mixtures->book_count;
}

/* It scores all senones. Without `senones`, each distribution is one. */
eg_scorer *eg_tied_scorer_new(const eg_mixtures *mixtures, const eg_hmm_table *senones, GError **err);

/* Begins an utterance, with one matrix for each of mixtures->features. They are borrowed until the next. */
bool eg_tied_scorer_start(eg_scorer *base, const eg_matrix *const *features, GError **err);
