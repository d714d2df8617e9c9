#include "core/search/network.h"

enum { FIRST_INDEX_SIZE = 1 << 12 };

typedef struct eg_index_entry {
    uint32_t hash, node;
} index_entry;

typedef struct eg_draft_arc {
    int32_t cost;
    eg_node_key key;
} draft_arc;

static void clear_network(void *object) {
    eg_network *network = object;
    eg_unref(network->lexicon);
    eg_unref(network->lookahead);
    g_free(network->nodes);
    g_free(network->arcs);
    g_free(network->arc_keys);
    g_free(network->drafts);
    g_free(network->first_senones);
    g_free(network->index);
}

eg_network *eg_network_new(const eg_lexicon *lexicon, const eg_weights *weights, GError **err) {
    eg_lookahead *lookahead = eg_lookahead_new(lexicon, err);
    if (!lookahead) return nullptr;
    eg_network *network = eg_object_new(sizeof *network, clear_network);
    *network = (eg_network){eg_ref(lexicon),
                            *weights,
                            lookahead,
                            .node_count = 1,
                            .arc_count = 1,
                            .index = g_new0(index_entry, FIRST_INDEX_SIZE),
                            .index_mask = FIRST_INDEX_SIZE - 1};
    const int32_t hmms = (int32_t)eg_interner_count(lexicon->table->hmms);
    network->first_senones = g_new(int32_t, hmms);
    for (int32_t hmm = 0; hmm < hmms; hmm++) network->first_senones[hmm] = eg_hmm_states(lexicon->table, hmm)->senone;
    return network;
}

size_t eg_network_bytes(const eg_network *network) {
    return network->node_count * sizeof(eg_net_node) + network->arc_count * (sizeof(eg_net_arc) + sizeof(eg_node_key)) +
           network->index_mask * sizeof(index_entry) + eg_lookahead_bytes(network->lookahead);
}

void eg_network_forget(eg_network *network) {
    network->node_count = network->arc_count = 1;
    memset(network->index, 0, (network->index_mask + 1) * sizeof *network->index);
    if (eg_lookahead_bytes(network->lookahead) > network->arc_capacity * sizeof(eg_net_arc) / 2)
        eg_lookahead_forget(network->lookahead);
}

static uint32_t hash_key(eg_node_key key) {
    const uint64_t odd = 0x9e3779b97f4a7c15U;
    return (uint32_t)((((uint64_t)key.state << 32 | key.place) * odd + ((uint64_t)key.model << 2 | key.kind)) * odd >>
                      32);
}

static bool grow_index(eg_network *network, GError **err) {
    const size_t mask = 2 * network->index_mask + 1;
    index_entry *index = eg_alloc(mask + 1, sizeof *index, err);
    if (!index) return false;
    for (const index_entry *old = network->index; old <= network->index + network->index_mask; old++) {
        size_t i = old->hash & mask;
        while (old->node && index[i].node) i = (i + 1) & mask;
        if (old->node) index[i] = *old;
    }
    g_free(network->index);
    network->index = index;
    network->index_mask = mask;
    return true;
}

static int32_t hmm_of(const eg_lexicon *lexicon, eg_node_key key) {
    return key.kind == EG_AT_TAIL ? eg_lexicon_tail(lexicon, key.model)->hmm : key.kind == EG_AT_PHONE ? key.model : -1;
}

void eg_network_expect(const eg_network *network, uint32_t arc) {
    __builtin_prefetch(&network->index[hash_key(network->arc_keys[arc]) & network->index_mask]);
}

uint32_t eg_network_node(eg_network *network, eg_node_key key, GError **err) {
    if (network->node_count > network->index_mask / 4 * 3 && !grow_index(network, err)) return 0;
    const uint32_t hash = hash_key(key);
    size_t i = hash & network->index_mask;
    for (; network->index[i].node; i = (i + 1) & network->index_mask)
        if (network->index[i].hash == hash &&
            memcmp(&network->nodes[network->index[i].node].key, &key, sizeof key) == 0)
            return network->index[i].node;
    if (!eg_reserve(&network->nodes, &network->node_capacity, network->node_count + 1, sizeof(eg_net_node), err))
        return 0;
    network->nodes[network->node_count] = (eg_net_node){key, hmm_of(network->lexicon, key)};
    network->index[i] = (index_entry){hash, (uint32_t)network->node_count};
    return (uint32_t)network->node_count++;
}

static int32_t weigh(const eg_network *network, float lm_cost) {
    return eg_to_units((float)network->weights.lm_weight * lm_cost);
}

/* Paths pay this share of the look-ahead in advance. The whole of it, paid at once, drops rare words before their
 * acoustics have had a say. */
static int32_t weigh_ahead(const eg_network *network, float lm_cost) { return weigh(network, 0.8F * lm_cost); }

/* Looking ahead into the next word ranks a fan's tails: each pays the gap between its best word and the best of all.
 * EG_NEVER if nothing can follow it. */
static int32_t tail_ahead(eg_network *network, eg_lm_state state, int32_t tail) {
    const eg_lexicon *lexicon = network->lexicon;
    const float *costs = eg_lookahead_groups(network->lookahead, state);
    size_t count = 0;
    const int32_t *groups = eg_lexicon_row(lexicon->group_sets, eg_lexicon_tail(lexicon, tail)->groups, &count);
    float least = INFINITY;
    for (size_t i = 0; i < count; i++) {
        if (lexicon->nodes[groups[i]].is_filler) return 0;
        least = MIN(costs[groups[i]], least);
    }
    return isinf(least) ? EG_NEVER : weigh(network, least - costs[0]);
}

/* The penalty for what lies below a node. A filler pays it at its leaf, where its kind is known. */
static int32_t penalty_ahead(const eg_network *network, const eg_lexicon_node *node) {
    const eg_weights *weights = &network->weights;
    return eg_to_units(
        (float)(node->is_filler ? MIN(weights->pause_penalty, weights->filler_penalty) : weights->word_penalty));
}

static int32_t ahead_of(eg_network *network, eg_node_key key) {
    if (key.kind == EG_AT_WORD) return 0;
    if (key.kind == EG_AT_TAIL) return tail_ahead(network, key.state, key.model);
    const eg_lexicon_node *node = &network->lexicon->nodes[key.place];
    return penalty_ahead(network, node) +
           (node->is_filler ? 0 : weigh_ahead(network, eg_lookahead_below(network->lookahead, key.state, node).ahead));
}

/* Keeps the drafts sorted by cost, and equal ones in their order. There are few, and most come in order. */
static void add_arc(eg_network *network, eg_node_key key, int32_t cost) {
    draft_arc *at = network->drafts + network->draft_count++;
    for (; at > network->drafts && at[-1].cost > cost; at--) *at = at[-1];
    *at = (draft_arc){cost, key};
}

static void enter_leaf(eg_network *network, eg_node_key key, const eg_leaf *leaf) {
    const eg_language *language = network->lexicon->language;
    const float cost = leaf->word < 0 ? 0 : language->cost(language, key.state, leaf->word, &key.state);
    const double penalty = eg_leaf_penalty(leaf, &network->weights);
    if (!isinf(cost)) add_arc(network, key, weigh(network, cost + leaf->cost) + eg_to_units((float)penalty));
}

static void enter_branch(eg_network *network, eg_node_key key) {
    const eg_lexicon_node *node = &network->lexicon->nodes[key.place];
    const eg_outlook outlook =
        node->is_filler ? (eg_outlook){key.state} : eg_lookahead_below(network->lookahead, key.state, node);
    key.state = outlook.state;
    if (!isinf(outlook.ahead))
        add_arc(network, key,
                penalty_ahead(network, node) + weigh(network, outlook.paid) + weigh_ahead(network, outlook.ahead));
}

static void enter_children(eg_network *network, eg_node_key from) {
    const eg_lexicon *lexicon = network->lexicon;
    const eg_lexicon_node *parent = &lexicon->nodes[from.place];
    for (uint32_t place = parent->first_child; place < parent->first_child + parent->child_count; place++) {
        const eg_lexicon_node *child = &lexicon->nodes[place];
        const eg_node_key key = eg_key(child->child_count ? EG_AT_PHONE : EG_AT_WORD, place,
                                       eg_lexicon_model(lexicon, child, from.model), from.state);
        if (key.kind == EG_AT_WORD)
            enter_leaf(network, key, &lexicon->leaves[child->first_leaf]);
        else
            enter_branch(network, key);
    }
}

static void enter_tails(eg_network *network, eg_node_key from) {
    size_t count = 0;
    const int32_t *tails = eg_lexicon_row(network->lexicon->fans, from.model, &count);
    for (size_t i = 0; i < count; i++) {
        const int32_t ahead = tail_ahead(network, from.state, tails[i]);
        if (ahead != EG_NEVER) add_arc(network, eg_key(EG_AT_TAIL, from.place, tails[i], from.state), ahead);
    }
}

static void enter_groups(eg_network *network, eg_node_key from) {
    const eg_lexicon *lexicon = network->lexicon;
    const int32_t left = lexicon->leaves[lexicon->nodes[from.place].first_leaf].last;
    size_t count = 0;
    const int32_t *groups = eg_lexicon_row(lexicon->group_sets, eg_lexicon_tail(lexicon, from.model)->groups, &count);
    for (size_t i = 0; i < count; i++)
        enter_branch(network, eg_key(EG_AT_GROUP, (uint32_t)groups[i], left, from.state));
}

static bool make_room(eg_network *network, size_t children, GError **err) {
    const size_t most = MAX(children, network->lexicon->group_count) + 1;
    return eg_reserve(&network->drafts, &network->draft_capacity, most, sizeof(draft_arc), err) &&
           eg_reserve(&network->arcs, &network->arc_capacity, network->arc_count + most, sizeof(eg_net_arc), err) &&
           eg_reserve(&network->arc_keys, &network->key_capacity, network->arc_count + most, sizeof(eg_node_key), err);
}

static uint32_t close_arcs(eg_network *network, int32_t ahead) {
    const size_t first = network->arc_count;
    for (const draft_arc *draft = network->drafts; draft < network->drafts + network->draft_count; draft++) {
        const int32_t hmm = hmm_of(network->lexicon, draft->key);
        network->arc_keys[network->arc_count] = draft->key;
        network->arcs[network->arc_count++] =
            (eg_net_arc){draft->cost - ahead, hmm < 0 ? -1 : network->first_senones[hmm]};
    }
    network->arcs[network->arc_count++] = (eg_net_arc){.cost = EG_NEVER};
    network->draft_count = 0;
    return (uint32_t)first;
}

uint32_t eg_network_expand(eg_network *network, uint32_t number, GError **err) {
    eg_net_node *node = &network->nodes[number];
    if (node->arcs) return node->arcs;
    if (!make_room(network, network->lexicon->nodes[node->key.place].child_count, err)) return 0;
    switch (node->key.kind) {
    case EG_AT_WORD: enter_tails(network, node->key); break;
    case EG_AT_TAIL: enter_groups(network, node->key); break;
    default: enter_children(network, node->key); break;
    }
    node->ahead = ahead_of(network, node->key);
    return node->arcs = close_arcs(network, node->ahead);
}

uint32_t eg_network_follow(eg_network *network, uint32_t arc, GError **err) {
    uint32_t target = eg_network_node(network, network->arc_keys[arc], err);
    if (target && network->arcs[arc].senone < 0) target = eg_network_expand(network, target, err);
    return network->arcs[arc].target = target;
}

uint32_t eg_network_start(eg_network *network, GError **err) {
    if (!make_room(network, 0, err)) return 0;
    const eg_lexicon *lexicon = network->lexicon;
    for (uint32_t group = 1; group <= lexicon->group_count; group++)
        enter_branch(network, eg_key(EG_AT_GROUP, group, lexicon->silence, lexicon->language->start));
    return close_arcs(network, 0);
}
