#include "core/lm/trie.h"

#include <math.h>

/* Less probability than this, left over from a sum of floats, may be nothing but rounding. */
static constexpr double LEAST_LEFT_OVER = 1e-6;

static void clear_trie(void *object) {
    eg_trie *trie = object;
    eg_unref(trie->vocabulary);
    if (trie->mapping) {
        eg_unref(trie->mapping);
        return;
    }
    g_free(trie->words);
    g_free(trie->costs);
    g_free(trie->suffixes);
    g_free(trie->children);
    g_free(trie->backoffs);
}

eg_trie *eg_trie_new(const eg_symbols *vocabulary, int order) {
    eg_trie *trie = eg_object_new(sizeof *trie, clear_trie);
    trie->vocabulary = eg_ref(vocabulary);
    trie->order = order;
    return trie;
}

bool eg_trie_allocate(eg_trie *trie, GError **err) {
    const size_t nodes = eg_trie_nodes(trie), contexts = eg_trie_contexts(trie);
    return (trie->words = eg_alloc(nodes, sizeof *trie->words, err)) &&
           (trie->costs = eg_alloc(nodes, sizeof *trie->costs, err)) &&
           (trie->suffixes = eg_alloc(nodes, sizeof *trie->suffixes, err)) &&
           (trie->children = eg_alloc(contexts + 1, sizeof *trie->children, err)) &&
           (trie->backoffs = eg_alloc(contexts, sizeof *trie->backoffs, err));
}

bool eg_trie_link(eg_trie *trie, const eg_run *run, GError **err) {
    for (uint32_t parent = 1; parent < eg_trie_contexts(trie); parent++) {
        for (uint32_t node = trie->children[parent]; node < trie->children[parent + 1]; node++)
            eg_trie_cost(trie, trie->suffixes[parent], trie->words[node], &trie->suffixes[node]);
        if (!eg_poll_seldom(run, parent, err)) return false;
    }
    return true;
}

eg_trie *eg_trie_subset(const eg_trie *trie, const bool *kept, const eg_run *run, GError **err) {
    g_autofree uint32_t *kept_before = eg_alloc((size_t)eg_trie_nodes(trie) + 1, sizeof *kept_before, err);
    if (!kept_before) return nullptr;
    for (uint32_t node = 0; node < eg_trie_nodes(trie); node++) kept_before[node + 1] = kept_before[node] + kept[node];
    eg_auto eg_trie *subset = eg_trie_new(trie->vocabulary, trie->order);
    for (int n = 0; n <= trie->order + 1; n++) subset->levels[n] = kept_before[trie->levels[n]];
    if (!eg_trie_allocate(subset, err)) return nullptr;
    for (uint32_t node = 0; node < eg_trie_nodes(trie); node++) {
        if (!kept[node]) continue;
        const uint32_t copy = kept_before[node];
        subset->words[copy] = trie->words[node];
        subset->costs[copy] = trie->costs[node];
        if (node >= eg_trie_contexts(trie)) continue;
        subset->children[copy] = kept_before[trie->children[node]];
        subset->backoffs[copy] = trie->backoffs[node];
    }
    subset->children[eg_trie_contexts(subset)] = eg_trie_nodes(subset);
    return eg_trie_link(subset, run, err) ? eg_ref(subset) : nullptr;
}

static void normalise_context(eg_trie *trie, uint32_t context) {
    const uint32_t first = trie->children[context], end = trie->children[context + 1];
    double listed = 0, shorter_left = context ? 1 : 0;
    for (uint32_t node = first; node < end; node++) {
        listed += exp(-(double)MAX(trie->costs[node], -EG_NEVER_COST));
        if (context) shorter_left -= exp(-(double)eg_trie_shorter_cost(trie, context, node));
    }
    const bool can_back_off = shorter_left > LEAST_LEFT_OVER;
    const double left = can_back_off ? MAX(1 - listed, LEAST_LEFT_OVER) : 0;
    trie->backoffs[context] = can_back_off ? (float)log(shorter_left / left) : 0;
    if (left == 1 - listed) return;
    const float excess = (float)log(MAX(listed, 1e-99) / (1 - left));
    for (uint32_t node = first; node < end; node++)
        if (trie->costs[node] < EG_NEVER_COST) trie->costs[node] += excess;
}

bool eg_trie_normalise(eg_trie *trie, const eg_run *run, GError **err) {
    for (uint32_t context = 0; context < eg_trie_contexts(trie); context++) {
        normalise_context(trie, context);
        if (!eg_poll_seldom(run, context, err)) return false;
    }
    return true;
}

int eg_trie_order_of(const eg_trie *trie, uint32_t node) {
    int order = 0;
    while (node >= trie->levels[order + 1]) order++;
    return order;
}

bool eg_trie_visit(const eg_trie *trie, int order, eg_trie_visitor visit, void *context, const eg_run *run,
                   GError **err) {
    uint32_t path[EG_MAX_ORDER + 2]; /* the node's prefix of each length; these only ever move forward */
    int32_t words[EG_MAX_ORDER];
    memcpy(path, trie->levels, sizeof path);
    for (; path[order] < trie->levels[order + 1]; path[order]++) {
        for (int n = order; n > 0; n--) {
            while (trie->children[path[n - 1] + 1] <= path[n]) path[n - 1]++;
            words[n - 1] = trie->words[path[n]];
        }
        if (!visit(context, path[order], words, order, err) || !eg_poll_seldom(run, path[order], err)) return false;
    }
    return true;
}
