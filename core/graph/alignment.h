/* The words, phones and states of an utterance, in time. It names no distributions, so it stays good when trees,
 * features or Gaussians change: that is how one generation of models trains the next. It never changes. */
#pragma once

#include "core/am/posteriors.h"
#include "core/base/binary.h"
#include "core/graph/graph.h"

typedef struct {
    eg_graph_word word;
    uint32_t first_phone;
} eg_aligned_word;

typedef struct {
    eg_symbols *strings, *phone_names;
    size_t word_count, phone_count, frames;
    eg_aligned_word *words; /* one more than word_count, whose first_phone is phone_count */
    eg_unit *units;         /* by phone */
    uint32_t *starts;       /* the first frame of each phone, and then `frames` */
    uint8_t *states;        /* by frame: the state within its phone */
    double cost;
    float *weights;     /* by word, as a recogniser's confidences; null if all are 1 */
    float *confidences; /* by phone; null unless it is rated, and then the weights are the words' confidences */
} eg_alignment;

/* Zeroed, except for the ends of `words` and `starts`, for its maker to fill in. */
eg_alignment *eg_alignment_blank(const eg_symbols *strings, const eg_symbols *phone_names, size_t words, size_t phones,
                                 size_t frames);

/* From one state of the graph for each frame. */
eg_alignment *eg_alignment_new(const eg_graph *graph, const int32_t *states, size_t frames, double cost, GError **err);

static inline size_t eg_aligned_word_start(const eg_alignment *alignment, size_t word) {
    return alignment->starts[alignment->words[word].first_phone];
}

/* A run of frames in one state. */
typedef struct {
    size_t word, phone, first, count;
    int32_t index;  /* of the state in its phone */
    int32_t offset; /* of the move that ends the run */
    eg_hmm_state model;
} eg_stay;

/* Visits the stays in order, with the models that the table's system gives them. An unmatched stretch is one stay
 * in the first state of silence. */
typedef bool (*eg_stay_visitor)(void *context, const eg_stay *stay, GError **err);
bool eg_alignment_stays(const eg_alignment *alignment, eg_hmm_table *table, eg_stay_visitor visit, void *context,
                        GError **err);

/* A phone of a word in its context, as trees see it. */
eg_polyphone eg_alignment_polyphone(const eg_alignment *alignment, const eg_hmm_table *table, size_t word,
                                    size_t phone);

/* Adds the frames to the posteriors' present utterance: those of words with their weights, and those of pauses, fillers
 * and unknown words with `filler_weight`. Unmatched stretches are left out. */
bool eg_alignment_posteriors(const eg_alignment *alignment, eg_hmm_table *table, float filler_weight,
                             eg_posteriors *posteriors, GError **err);

void eg_alignment_write(const eg_alignment *alignment, eg_writer *writer);
eg_alignment *eg_alignment_read(eg_reader *reader, eg_symbols *phone_names, GError **err);
