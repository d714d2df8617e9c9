/* The search network: the prefix tree crossed with the language's states. Nothing is compiled; a node's arcs are
 * made when a path first leaves it, and kept. So the search itself needs no hashing and no language model.
 * A network belongs to one thread, and what it has kept never changes a result.
 *
 * Costs are integers. An arc's cost includes the change in look-ahead, so along a path the look-ahead cancels. */
#pragma once

#include "core/search/lookahead.h"

enum { EG_UNITS_PER_NAT = 256, EG_HIGHEST_COST = 1 << 24, EG_NEVER = 1 << 30 };

static inline int32_t eg_to_units(float cost) {
    const float units = cost * EG_UNITS_PER_NAT, below = units < EG_HIGHEST_COST ? units : EG_HIGHEST_COST;
    return (int32_t)((below > -EG_HIGHEST_COST ? below : -EG_HIGHEST_COST) + 0.5F);
}

typedef struct {
    double lm_weight, word_penalty, pause_penalty, filler_penalty;
} eg_weights;

static inline bool eg_same_weights(const eg_weights *a, const eg_weights *b) {
    return a->lm_weight == b->lm_weight && a->word_penalty == b->word_penalty && a->pause_penalty == b->pause_penalty &&
           a->filler_penalty == b->filler_penalty;
}

/* The penalty for a leaf's kind. */
static inline double eg_leaf_penalty(const eg_leaf *leaf, const eg_weights *weights) {
    return leaf->word >= 0     ? weights->word_penalty
           : leaf->variant < 0 ? weights->pause_penalty
                               : weights->filler_penalty;
}

typedef enum {
    EG_AT_GROUP, /* emits nothing: before a word's first phone; `model` is the left context */
    EG_AT_PHONE, /* an inner node; `model` is its HMM */
    EG_AT_WORD,  /* emits nothing: at a leaf, with the word's cost paid; `model` is its fan */
    EG_AT_TAIL,  /* a word's last phone; `model` is the tail */
} eg_node_kind;

typedef struct {
    uint32_t place : 30; /* in the prefix tree */
    uint32_t kind : 2;
    int32_t model;
    eg_lm_state state;
} eg_node_key;

static inline eg_node_key eg_key(eg_node_kind kind, uint32_t place, int32_t model, eg_lm_state state) {
    return (eg_node_key){place & 0x3fffffff, kind & 3, model, state};
}

typedef struct {
    eg_node_key key;
    int32_t hmm;   /* -1 if it emits nothing */
    int32_t ahead; /* the look-ahead that paths in it have paid; set with `arcs` */
    uint32_t arcs; /* 0 until they are made */
    uint32_t slot; /* for the search: 0 unless it is active */
} eg_net_node;

/* A node's arcs are sorted by cost, and end in one that costs EG_NEVER. */
typedef struct {
    int32_t cost;
    int32_t senone;  /* of the first state that it leads to; -1 if that node emits nothing */
    uint32_t target; /* 0 until followed; then the node, or the node's arcs if it emits nothing */
} eg_net_arc;

typedef struct {
    const eg_lexicon *lexicon;
    eg_weights weights;
    eg_lookahead *lookahead;
    int32_t *first_senones; /* by HMM */
    eg_net_node *nodes;     /* the arrays move as they grow */
    eg_net_arc *arcs;
    eg_node_key *arc_keys; /* where each arc leads; apart, since the search never reads them */
    size_t node_count, node_capacity, arc_count, arc_capacity, key_capacity;
    struct eg_draft_arc *drafts;
    size_t draft_count, draft_capacity;
    struct eg_index_entry *index; /* nodes by key, open addressing */
    size_t index_mask;
} eg_network;

eg_network *eg_network_new(const eg_lexicon *lexicon, const eg_weights *weights, GError **err);

/* These return 0 when memory runs out. */
uint32_t eg_network_node(eg_network *network, eg_node_key key, GError **err);
uint32_t eg_network_expand(eg_network *network, uint32_t number, GError **err); /* its arcs */
uint32_t eg_network_follow(eg_network *network, uint32_t arc, GError **err);    /* sets and returns its target */
uint32_t eg_network_start(eg_network *network, GError **err);                   /* the arcs into an utterance */

/* Starts fetching what following an arc for the first time will need. */
void eg_network_expect(const eg_network *network, uint32_t arc);

size_t eg_network_bytes(const eg_network *network);

/* Drops all nodes and arcs, to bound memory. */
void eg_network_forget(eg_network *network);
