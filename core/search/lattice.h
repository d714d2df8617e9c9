/* A word lattice: an acyclic graph of the likely paths through an utterance. It holds its own words, and never
 * changes once it is made, so threads may share it.
 *
 * Every link leads to a node with a higher number and no earlier frame, and lies on a path from the first node to the
 * last. Links are in order of their `from`. A link costs
 *     acoustic + lm_weight (language + pronunciation) + the penalty of its word's kind. */
#pragma once

#include "core/search/network.h"

typedef enum { EG_LINK_WORD, EG_LINK_PAUSE, EG_LINK_NOISE, EG_LINK_EMPTY } eg_link_kind;

typedef struct {
    int32_t spelling, variant; /* in `strings` */
    int32_t like;              /* the same: the language's word that stood for it */
    eg_link_kind kind;
    float pronunciation;
} eg_lattice_word;

enum { EG_EMPTY_WORD = 0 }; /* the word of links that say nothing; its strings are number 0, "" */

typedef struct {
    uint32_t from, to;
    int32_t word;
    float acoustic;
    float language; /* a link into the last node also pays for the end of the sentence */
} eg_link;

typedef struct {
    eg_symbols *strings;
    eg_interner *words; /* eg_lattice_word; both tables are shared with the lattices made from this one */
    uint32_t *frames;   /* by node: how many frames come before it */
    eg_link *links;
    size_t node_count, link_count, link_capacity;
    bool complete; /* false: its paths stop short of a sentence's end */
} eg_lattice;

/* A path's probability is proportional to exp(-scale cost / max(lm_weight, 1)). */
typedef struct {
    eg_weights weights;
    double scale;
} eg_lattice_opts;
#define EG_POSTERIOR_SCALE 0.6

static inline const eg_lattice_word *eg_link_word(const eg_lattice *lattice, const eg_link *link) {
    return eg_interner_key(lattice->words, link->word);
}

/* The number of the link's spelling; 0 for fillers and empty links. */
static inline int32_t eg_link_spoken(const eg_lattice *lattice, const eg_link *link) {
    const eg_lattice_word *word = eg_link_word(lattice, link);
    return word->kind == EG_LINK_WORD ? word->spelling : 0;
}

/* What a word costs besides its link's acoustic and language costs. */
double eg_lattice_word_cost(const eg_lattice_word *word, const eg_weights *weights);
double eg_link_cost(const eg_lattice *lattice, const eg_link *link, const eg_weights *weights);

/* These three are for g_free. The cost of each link; the least cost from each node to the last, given those; and
 * the probability that a path takes each link. */
double *eg_lattice_costs(const eg_lattice *lattice, const eg_weights *weights);
double *eg_lattice_costs_to_end(const eg_lattice *lattice, const double *costs);
double *eg_lattice_posteriors(const eg_lattice *lattice, const eg_lattice_opts *opts);

/* For g_free: node n's links are those from starts[n] up to starts[n + 1]. */
uint32_t *eg_lattice_link_starts(const eg_lattice *lattice);

/* The links of the paths that cost at most `beam` more than the best. Some links of `lattice` may be on no path. */
eg_lattice *eg_lattice_prune(const eg_lattice *lattice, const eg_weights *weights, double beam, GError **err);

/* Making a lattice that nobody else has seen yet. */

/* One with no nodes or links, and the words of `source`, or if that is null only the empty word. */
eg_lattice *eg_lattice_new(const eg_lattice *source);
bool eg_lattice_add_link(eg_lattice *lattice, eg_link link, GError **err);

/* Gives node n the number numbers[n], and sorts the links, keeping the order of those from one node. */
void eg_lattice_renumber(eg_lattice *lattice, const uint32_t *numbers);
