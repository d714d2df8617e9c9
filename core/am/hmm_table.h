/* The HMMs that a system gives to phones in context, found as they are asked for and numbered so that equal HMMs
 * have equal numbers. A table belongs to one thread while it grows, and is good until the system's structure
 * changes. With one stream a senone's number is that of its distribution. */
#pragma once

#include "core/am/system.h"

typedef struct {
    int32_t senone, transition;
} eg_hmm_state;

typedef struct {
    eg_system *system;
    uint64_t version; /* of the system's structure */
    int width;        /* how far from the centre any tree looks */
    int32_t silence;  /* the phone; it is also the context beyond an utterance's ends */
    eg_edge_tags edges;
    size_t stream_count;
    float stream_weights[EG_MAX_STREAMS];
    eg_interner *polyphones, *hmms, *senones;
    GArray *polyphone_hmms; /* int32_t */
    GArray *hmm_phones;     /* int32_t: the phone that each HMM was first found for */
    int32_t topology_root;
    /* By phone, null until needed: where it enters the topology tree, then each stream's tree from each root name. */
    GPtrArray *entries;
    GArray *fillers; /* null until needed */
} eg_hmm_table;

eg_hmm_table *eg_hmm_table_new(const eg_system *system, GError **err);

/* The HMM of unit `index` of a word, between the phones `left` and `right`; -1 on error. */
int32_t eg_hmm_table_find(eg_hmm_table *table, const eg_unit *units, size_t count, size_t index, int32_t left,
                          int32_t right, GError **err);

/* The dictionary's variants (int32_t) that are fillers: one for each pronunciation other than a plain pause. */
const GArray *eg_hmm_table_fillers(eg_hmm_table *table);

/* The topology of a polyphone whose HMM the table has found. */
const eg_topology *eg_hmm_table_topology(const eg_hmm_table *table, const eg_polyphone *polyphone);

/* The same without remembering the polyphone, for callers that ask for each only once. */
int32_t eg_hmm_table_find_once(eg_hmm_table *table, const eg_unit *units, size_t count, size_t index, int32_t left,
                               int32_t right, GError **err);

/* What the trees can see of a polyphone, as a key. */
static inline int32_t eg_intern_polyphone(eg_interner *interner, const eg_polyphone *polyphone, int width) {
    return eg_intern(interner, &polyphone->at[EG_MAX_CONTEXT - width], (2 * (size_t)width + 1) * sizeof(eg_unit));
}

static inline size_t eg_hmm_state_count(const eg_hmm_table *table, int32_t hmm) {
    return eg_interner_key_size(table->hmms, hmm) / sizeof(eg_hmm_state);
}

static inline const eg_hmm_state *eg_hmm_states(const eg_hmm_table *table, int32_t hmm) {
    return eg_interner_key(table->hmms, hmm);
}

/* One more than the highest senone number so far. */
size_t eg_senone_count(const eg_hmm_table *table);

static inline int32_t eg_senone_distrib(const eg_hmm_table *table, int32_t senone, size_t stream) {
    return table->stream_count == 1 ? senone : ((const int32_t *)eg_interner_key(table->senones, senone))[stream];
}

/* Whether each senone is just a distribution, with the same number and cost. */
static inline bool eg_senones_are_distribs(const eg_hmm_table *table) {
    return table->stream_count == 1 && table->stream_weights[0] == 1;
}

static inline float eg_senone_cost(const eg_hmm_table *table, int32_t senone, const float *distrib_costs) {
    float cost = 0;
    for (size_t stream = 0; stream < table->stream_count; stream++)
        cost += table->stream_weights[stream] * distrib_costs[eg_senone_distrib(table, senone, stream)];
    return cost;
}

/* The names of its distributions, joined by +; for g_free. */
char *eg_senone_name(const eg_hmm_table *table, int32_t senone);
