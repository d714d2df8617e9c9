/* The best path of given words through a search's own network, with no pruning that matters. It has the nodes, costs
 * and language-model look-ahead that the search would give it, so the two can be compared frame by frame. */
#pragma once

#include "core/search/hypothesis.h"

/* Where the path is at one frame. Costs are in EG_UNITS_PER_NAT. */
typedef struct {
    eg_node_key key;
    int32_t state, senone; /* of the node's HMM */
    int64_t cost;          /* so far, with this frame's emission */
    /* If it has just come from another node: the cost of leaving that one's HMM, that of the arcs between the two, and
     * the most that those add up to on the way. */
    bool enters;
    int32_t exit_cost, arc_cost, peak_cost;
} eg_reference_frame;

typedef struct {
    eg_hypothesis *words;
    eg_reference_frame *frames;
} eg_reference;

/* Why a search can never give a word of a transcript. Pauses, noises and punctuation count as known. */
typedef enum { EG_KNOWN, EG_NOT_IN_DICTIONARY, EG_NOT_IN_LANGUAGE } eg_word_gap;
eg_word_gap eg_word_gap_of(const eg_lexicon *lexicon, const char *word);

/* `words` ends in null. An unknown word is an EG_ENAME error; a sentence that the language forbids, or that the
 * frames are too few for, is EG_EDATA. The search must be started afresh afterwards. */
eg_reference *eg_reference_new(eg_search *search, const char *const *words, eg_scorer *scorer, const eg_run *run,
                               GError **err);
