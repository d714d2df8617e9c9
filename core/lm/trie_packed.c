/* The order, `levels`, and then a packed_node for each node. The tree's shape is in two marks: whether a node has
 * children, and whether it is the last of its siblings. */
#include "core/lm/trie_packed.h"

#include "core/lm/formats.h"

#include <math.h>

enum { LAST_SIBLING = EG_MOST_PACKED_WORDS, CHILDLESS = 0, STEPS_PER_UNIT = 10, ZERO_BACKOFF = 64 };

typedef struct {
    uint16_t word; /* plus LAST_SIBLING */
    uint8_t cost;
    uint8_t backoff; /* from ZERO_BACKOFF, since pruning leaves some negative; or CHILDLESS */
} packed_node;

static uint8_t to_steps(float cost, int zero, int lowest) {
    return (uint8_t)fminf(fmaxf(roundf(cost * STEPS_PER_UNIT) + (float)zero, (float)lowest), UINT8_MAX);
}

void eg_trie_pack(const eg_trie *trie, eg_writer *writer) {
    g_autofree packed_node *nodes = g_new0(packed_node, eg_trie_nodes(trie));
    for (uint32_t node = 1; node < eg_trie_nodes(trie); node++)
        nodes[node] = (packed_node){(uint16_t)trie->words[node], to_steps(trie->costs[node], 0, 0), CHILDLESS};
    for (uint32_t context = 0; context < eg_trie_contexts(trie); context++) {
        if (trie->children[context] == trie->children[context + 1]) continue;
        nodes[context].backoff = to_steps(trie->backoffs[context], ZERO_BACKOFF, CHILDLESS + 1);
        nodes[trie->children[context + 1] - 1].word |= LAST_SIBLING;
    }
    eg_write_size(writer, trie->order);
    eg_write_array(writer, trie->levels, trie->order + 2, sizeof *trie->levels);
    eg_write_array(writer, nodes, eg_trie_nodes(trie), sizeof *nodes);
}

static bool unpack_nodes(eg_trie *trie, const packed_node *nodes) {
    const uint32_t count = eg_trie_nodes(trie);
    bool sound = true;
    for (uint32_t node = 1; node < count; node++) {
        trie->words[node] = nodes[node].word % LAST_SIBLING;
        trie->costs[node] = (float)nodes[node].cost / STEPS_PER_UNIT;
        sound &= (uint32_t)trie->words[node] < trie->levels[2] - 1 &&
                 (node == 1 || nodes[node - 1].word & LAST_SIBLING || trie->words[node - 1] < trie->words[node]);
    }
    uint32_t next = trie->children[0] = 1;
    for (uint32_t context = 0; context < eg_trie_contexts(trie); context++) {
        if (nodes[context].backoff != CHILDLESS) {
            trie->backoffs[context] = (float)(nodes[context].backoff - ZERO_BACKOFF) / STEPS_PER_UNIT;
            for (bool is_last = false; !is_last && next < count; next++) is_last = nodes[next].word & LAST_SIBLING;
        }
        trie->children[context + 1] = next;
    }
    return sound && eg_trie_is_tree(trie);
}

eg_trie *eg_trie_unpack(eg_reader *reader, GError **err) {
    eg_auto eg_trie *trie = eg_trie_new(nullptr, 0);
    const packed_node *nodes =
        eg_trie_read_levels(reader, trie) ? eg_read_array(reader, eg_trie_nodes(trie), sizeof *nodes) : nullptr;
    const bool ok = eg_reader_check(reader, nodes, err) && nodes && eg_trie_allocate(trie, err) &&
                    eg_reader_check(reader, unpack_nodes(trie, nodes), err) && eg_trie_link(trie, nullptr, err);
    return ok ? eg_ref(trie) : nullptr;
}
