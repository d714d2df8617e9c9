#include "core/search/lookahead.h"

#include <stdlib.h>

/* A history with more than this share of the leaves gets a table over all nodes. */
enum { DENSE_SHARE = 4 };

typedef struct {
    uint32_t leaf;
    float cost;
} successor;

typedef struct history history;
struct history {
    eg_lm_state state;
    const history *shorter; /* null if it does not back off */
    float backoff_cost;
    uint32_t count;
    successor *successors; /* by leaf */
    float *by_node;        /* may be null */
    float groups[];
};

struct eg_lookahead {
    const eg_lexicon *lexicon;
    history **histories; /* by state */
    size_t bytes;
};

void eg_lookahead_forget(eg_lookahead *lookahead) {
    for (size_t state = 0; lookahead->bytes > 0 && state < lookahead->lexicon->language->state_count; state++)
        g_clear_pointer(&lookahead->histories[state], g_free);
    lookahead->bytes = 0;
}

static void clear_lookahead(void *object) {
    eg_lookahead *lookahead = object;
    eg_lookahead_forget(lookahead);
    g_free(lookahead->histories);
    eg_unref(lookahead->lexicon);
}

eg_lookahead *eg_lookahead_new(const eg_lexicon *lexicon, GError **err) {
    history **histories = eg_alloc(lexicon->language->state_count, sizeof *histories, err);
    if (!histories) return nullptr;
    eg_lookahead *lookahead = eg_object_new(sizeof *lookahead, clear_lookahead);
    *lookahead = (eg_lookahead){eg_ref(lexicon), histories};
    return lookahead;
}

size_t eg_lookahead_bytes(const eg_lookahead *lookahead) { return lookahead->bytes; }

/* The least cost among the history's own words below the node. */
static float own_cost(const eg_lexicon *lexicon, const history *of, const eg_lexicon_node *node) {
    if (of->by_node) return of->by_node[node - lexicon->nodes];
    const successor *at = of->successors, *end = at + of->count;
    for (size_t span = of->count; span > 1; span -= span / 2)
        at += at[span / 2].leaf <= node->first_leaf ? span / 2 : 0;
    at += at < end && at->leaf < node->first_leaf;
    float least = INFINITY;
    for (; at < end && at->leaf < node->end_leaf; at++) least = MIN(at->cost, least);
    return least;
}

static void fill_by_node(const eg_lexicon *lexicon, history *of, float *by_node) {
    for (size_t i = lexicon->node_count; i-- > 0;) {
        const eg_lexicon_node *node = &lexicon->nodes[i];
        by_node[i] = node->child_count ? INFINITY : own_cost(lexicon, of, node);
        for (size_t child = node->first_child; child < node->first_child + node->child_count; child++)
            by_node[i] = MIN(by_node[child], by_node[i]);
    }
    of->by_node = by_node;
}

static void fill_groups(const eg_lexicon *lexicon, history *of) {
    const successor *next = of->successors, *end = next + of->count;
    of->groups[0] = INFINITY;
    for (size_t group = 1; group <= lexicon->group_count; group++) {
        float least = of->shorter ? of->backoff_cost + of->shorter->groups[group] : INFINITY;
        for (; next < end && next->leaf < lexicon->nodes[group].end_leaf; next++) least = MIN(next->cost, least);
        of->groups[group] = least;
        of->groups[0] = MIN(least, of->groups[0]);
    }
}

static int by_leaf(const void *a, const void *b) {
    return (int)((const successor *)a)->leaf - (int)((const successor *)b)->leaf;
}

static const history *history_of(eg_lookahead *lookahead, eg_lm_state state) {
    if (lookahead->histories[state]) return lookahead->histories[state];
    const eg_lexicon *lexicon = lookahead->lexicon;
    const eg_lm_arcs arcs = lexicon->language->arcs(lexicon->language, state);
    size_t count = 0;
    for (size_t i = 0; i < arcs.count; i++)
        count += lexicon->word_starts[arcs.words[i] + 1] - lexicon->word_starts[arcs.words[i]];
    const size_t dense = count > lexicon->leaf_count / DENSE_SHARE ? lexicon->node_count : 0;
    const size_t size =
        sizeof(history) + (lexicon->group_count + 1 + dense) * sizeof(float) + count * sizeof(successor);
    history *made = lookahead->histories[state] = g_malloc(size);
    lookahead->bytes += size;
    *made = (history){state, arcs.backs_off ? history_of(lookahead, arcs.shorter) : nullptr, arcs.backoff_cost,
                      (uint32_t)count, (successor *)(made->groups + lexicon->group_count + 1)};
    successor *next = made->successors;
    for (size_t i = 0; i < arcs.count; i++)
        for (size_t k = lexicon->word_starts[arcs.words[i]]; k < lexicon->word_starts[arcs.words[i] + 1]; k++)
            *next++ = (successor){lexicon->word_leaves[k], MIN(arcs.costs[i], G_MAXFLOAT)};
    qsort(made->successors, count, sizeof(successor), by_leaf);
    if (dense) fill_by_node(lexicon, made, (float *)next);
    fill_groups(lexicon, made);
    return made;
}

eg_outlook eg_lookahead_below(eg_lookahead *lookahead, eg_lm_state state, const eg_lexicon_node *node) {
    const history *at = history_of(lookahead, state);
    eg_outlook outlook = {};
    while (isinf(outlook.ahead = own_cost(lookahead->lexicon, at, node)) && at->shorter) {
        outlook.paid += at->backoff_cost;
        at = at->shorter;
    }
    outlook.state = at->state;
    for (float backoff = 0; at->shorter; at = at->shorter) {
        backoff += at->backoff_cost;
        const float cost = backoff + own_cost(lookahead->lexicon, at->shorter, node);
        outlook.ahead = MIN(cost, outlook.ahead);
    }
    return outlook;
}

const float *eg_lookahead_groups(eg_lookahead *lookahead, eg_lm_state state) {
    return history_of(lookahead, state)->groups;
}
