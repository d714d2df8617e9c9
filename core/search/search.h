/* Time-synchronous Viterbi beam search in one pass, with the full language model and cross-word contexts.
 * A search belongs to one thread, and serves any number of utterances, a frame at a time. */
#pragma once

#include "core/base/scorer.h"
#include "core/search/network.h"

typedef struct {
    double beam;         /* behind the frame's best */
    double word_beam;    /* the same, for leaving a word */
    int max_active;      /* phone HMMs */
    double lattice_beam; /* above 0, no word end is ever discarded; otherwise memory stays bounded */
} eg_beams;

/* A path's leaving a word. Number 0 stands for the start of the utterance. */
typedef struct {
    uint32_t previous;
    uint32_t end;    /* the frame after the word's last */
    eg_node_key key; /* the leaf, its tail, and the language's state after it */
    int64_t cost;    /* of the whole path so far, in EG_UNITS_PER_NAT */
} eg_word_end;

typedef struct {
    size_t frames, hmms, word_ends; /* summed over frames */
    size_t refused;                 /* phones within the beam that look-ahead kept a path from entering */
} eg_search_work;

typedef struct eg_search eg_search;

eg_search *eg_search_new(const eg_lexicon *lexicon, const eg_weights *weights, GError **err);

bool eg_search_start(eg_search *search, const eg_beams *beams, GError **err);

/* Takes the scorer's frame `frame` as the utterance's next. `lookahead`, which may be null, gives each senone a
 * further cost, which is not negative and counts only in pruning. */
bool eg_search_step(eg_search *search, eg_scorer *scorer, eg_scorer *lookahead, size_t frame, GError **err);

typedef struct {
    const eg_word_end *ends; /* in order of time; valid until the search is used again */
    size_t count;
    uint32_t best; /* the last word end of the best path */
    bool complete; /* false if no path reached the end of a sentence, and this is the best of the others */
    double cost;
    eg_search_work work;
    eg_weights weights;
    double lattice_beam;
} eg_search_result;

/* Ends the utterance. */
bool eg_search_finish(eg_search *search, eg_search_result *result, GError **err);

/* The weighted cost of ending the utterance after a word end, in EG_UNITS_PER_NAT; EG_NEVER if it cannot. */
int32_t eg_end_cost(const eg_lexicon *lexicon, const eg_weights *weights, eg_node_key key);
