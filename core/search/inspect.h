/* Looking into a search between two frames. None of this is on the decoder's own path. */
#pragma once

#include "core/search/reference.h"

/* The search after a frame. Costs that are compared in pruning include both kinds of look-ahead. */
typedef struct {
    size_t hmms, states;
    size_t word_ends; /* since the start */
    double best;      /* the least of those costs */
    double width;     /* the beam, as max_active may have narrowed it */
} eg_census;
eg_census eg_search_census(const eg_search *search);

/* An active HMM, as its best state shows it. */
typedef struct {
    eg_node_key key;
    int32_t state, senone;
    uint32_t word_end; /* its path's last */
    double behind;     /* the frame's best */
} eg_alive;

/* Of eg_alive, the best first. */
GArray *eg_search_alive(const eg_search *search);

/* The words that a living path has finished. */
eg_hypothesis *eg_search_history(const eg_search *search, const eg_alive *path, GError **err);

/* The phones (int32_t) from the root of the prefix tree to a place. */
GArray *eg_phones_to(const eg_lexicon *lexicon, uint32_t place);

typedef enum {
    EG_NOT_LOST,
    EG_LOST_BY_BEAM,
    EG_LOST_BY_WORD_BEAM,
    EG_LOST_BY_MAX_ACTIVE,
    EG_LOST_BY_LOOKAHEAD
} eg_loss;

/* A reference path, as the search goes along it. A cheaper path that joins it takes its place: from there on, that is
 * what pruning must keep. Zero it at the start of an utterance. */
typedef struct {
    int64_t gain;               /* of the path in its place */
    double behind, word_behind; /* the least beams that would keep it in the last frame; the latter 0 within a word */
    eg_loss loss;
    size_t lost_frame;
    double lost_behind, lost_limit;
} eg_tracker;

/* As eg_search_step, and also tracks the reference. */
bool eg_search_step_along(eg_search *search, eg_scorer *scorer, eg_scorer *lookahead, size_t frame,
                          const eg_reference *reference, eg_tracker *tracker, GError **err);
