/* The denominator of discriminative training: a bigram of senones, which stands for all that might have been said.
 * Tied states know their neighbouring phones, so it is about as tight as a trigram of phones, and needs no words.
 *
 * A path has one senone in each frame, and weighs the product of
 *     exp(-scale cost + boost [its phone is not the reference's])  for each frame, and
 *     EG_LEAK + (1 to stay, or the bigram's probability to move)    for each step.
 * Transition models are left out: they would be scaled as the costs are, and then hardly differ. */
#pragma once

#include "core/base/parallel.h"
#include "core/base/scorer.h"

/* Lets any senone follow any other, so that pruning never leaves a frame with no path. */
static constexpr float EG_LEAK = 1e-7F;
enum { EG_MOST_LOOP_SENONES = UINT16_MAX };

typedef struct {
    uint32_t to;
    float weight;
} eg_loop_arc;

/* It never changes once it is finished, so threads may share it. */
typedef struct {
    size_t count;
    int32_t *phones;      /* by senone; -1 if it was never seen */
    uint32_t *first_arcs; /* one more than count */
    eg_loop_arc *arcs;
    GArray *moves; /* until it is finished */
} eg_senone_loop;

eg_senone_loop *eg_senone_loop_new(size_t count);
void eg_senone_loop_count(eg_senone_loop *loop, int32_t from, int32_t to);
void eg_senone_loop_finish(eg_senone_loop *loop);

/* The senones that compete in each frame of an utterance: a lattice whose links are those of the loop. */
typedef struct {
    size_t frames;
    uint32_t *starts; /* one more than frames */
    uint16_t *senones;
} eg_rivals;

typedef struct {
    double scale, boost, beam;
} eg_loop_opts;

/* The result of forward-backward. Its cells are those of `rivals`. */
typedef struct {
    eg_rivals *rivals;
    float *posteriors;
    double loss; /* -log of the reference's share of the weight of all paths */
} eg_loop_sums;

/* Sums over the paths within `rivals`, or if that is null over those within opts->beam. Either way they include the
 * reference, which has a senone for each of the scorer's frames. */
eg_loop_sums *eg_senone_loop_sum(const eg_senone_loop *loop, const eg_rivals *rivals, const int32_t *reference,
                                 eg_scorer *scorer, const eg_loop_opts *opts, const eg_run *run, GError **err);

/* The reference's cells, and those with at least this posterior. */
eg_rivals *eg_rivals_above(const eg_loop_sums *sums, const int32_t *reference, float least);

/* In each frame, the senones that the reference has within so many frames of it. */
eg_rivals *eg_rivals_near(const int32_t *reference, size_t frames, size_t tolerance);
