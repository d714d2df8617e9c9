/* A transcript as a row of slots, each a choice of pronunciations, with jumps over those that are optional. */
#pragma once

#include "core/graph/graph.h"

typedef struct {
    const eg_unit *units;
    size_t count;
    float cost;
} eg_word_choice;

typedef struct {
    size_t to; /* a later slot, or the number of slots for the end */
    float cost;
} eg_jump;

typedef struct {
    size_t first, end; /* choices */
    GArray *jumps;     /* eg_jump: ways to go on without entering this slot; null if there are none */
} eg_word_slot;

typedef struct {
    GArray *choices; /* eg_word_choice, parallel to the graph's words */
    GArray *slots;   /* eg_word_slot */
    eg_unit silence, noise;
} eg_slots;

/* Fills in the words and strings of a graph that has its table. `words` ends in null. */
eg_slots *eg_slots_new(eg_graph *graph, const char *const *words, const eg_graph_opts *opts, GError **err);

static inline eg_word_slot *eg_slot_at(const eg_slots *row, size_t slot) {
    return &g_array_index(row->slots, eg_word_slot, slot);
}
static inline const eg_word_choice *eg_choice_at(const eg_slots *row, size_t choice) {
    return &g_array_index(row->choices, eg_word_choice, choice);
}
