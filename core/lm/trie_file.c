/* The binary form: the order, `levels`, the words' spellings, then the trie's five arrays. */
#include "core/base/binary.h"
#include "core/lm/formats.h"

#include <math.h>

#define KIND "n-grams"
enum { FORMAT_VERSION = 1 };

/* More than any chain of back-off weights adds up to, and far from overflow. */
static constexpr float LARGEST_COST = 1e6F;

bool eg_trie_save(const eg_trie *trie, const char *path, GError **err) {
    const size_t nodes = eg_trie_nodes(trie), contexts = eg_trie_contexts(trie);
    eg_auto eg_writer *writer = eg_writer_new(KIND, FORMAT_VERSION);
    eg_write_size(writer, trie->order);
    eg_write_array(writer, trie->levels, trie->order + 2, sizeof *trie->levels);
    for (int32_t word = 0; word < (int32_t)eg_symbols_count(trie->vocabulary); word++)
        eg_write_string(writer, eg_symbols_name(trie->vocabulary, word));
    eg_write_array(writer, trie->words, nodes, sizeof *trie->words);
    eg_write_array(writer, trie->costs, nodes, sizeof *trie->costs);
    eg_write_array(writer, trie->suffixes, nodes, sizeof *trie->suffixes);
    eg_write_array(writer, trie->children, contexts + 1, sizeof *trie->children);
    eg_write_array(writer, trie->backoffs, contexts, sizeof *trie->backoffs);
    return eg_writer_save(writer, path, err);
}

bool eg_trie_read_levels(eg_reader *reader, eg_trie *trie) {
    const size_t order = eg_read_size(reader);
    if (order < 1 || order > EG_MAX_ORDER) return false;
    const uint32_t *levels = eg_read_array(reader, order + 2, sizeof *levels);
    if (!levels) return false;
    trie->order = (int)order;
    memcpy(trie->levels, levels, (order + 2) * sizeof *levels);
    for (size_t n = 0; n <= order; n++)
        if (levels[n] > levels[n + 1]) return false;
    return levels[0] == 0 && levels[1] == 1 && levels[2] > 1;
}

static bool read_vocabulary(eg_reader *reader, eg_trie *trie) {
    for (uint32_t word = 0; word < trie->levels[2] - 1; word++) {
        const char *name = eg_read_string(reader);
        if (!*name || (uint32_t)eg_symbols_add(trie->vocabulary, name) != word) return false;
    }
    return true;
}

static bool read_arrays(eg_reader *reader, eg_trie *trie) {
    const size_t nodes = eg_trie_nodes(trie), contexts = eg_trie_contexts(trie);
    trie->words = (int32_t *)eg_read_array(reader, nodes, sizeof *trie->words);
    trie->costs = (float *)eg_read_array(reader, nodes, sizeof *trie->costs);
    trie->suffixes = (uint32_t *)eg_read_array(reader, nodes, sizeof *trie->suffixes);
    trie->children = (uint32_t *)eg_read_array(reader, contexts + 1, sizeof *trie->children);
    trie->backoffs = (float *)eg_read_array(reader, contexts, sizeof *trie->backoffs);
    return trie->backoffs != nullptr;
}

bool eg_trie_is_tree(const eg_trie *trie) {
    for (int n = 0; n <= trie->order; n++)
        if (trie->children[trie->levels[n]] != trie->levels[n + 1]) return false;
    bool sound = true;
    for (uint32_t context = 0; context < eg_trie_contexts(trie); context++)
        sound &= trie->children[context] <= trie->children[context + 1];
    for (uint32_t context = 0; sound && context < eg_trie_contexts(trie); context++)
        for (uint32_t node = trie->children[context] + 1; node < trie->children[context + 1]; node++)
            sound &= trie->words[node - 1] < trie->words[node];
    return sound;
}

static bool is_in_range(const eg_trie *trie) {
    const uint32_t word_count = trie->levels[2] - 1;
    bool sound = trie->suffixes[0] == 0;
    for (int n = 1; n <= trie->order; n++)
        for (uint32_t node = trie->levels[n]; node < trie->levels[n + 1]; node++)
            sound &= (uint32_t)trie->words[node] < word_count && trie->suffixes[node] < trie->levels[n] &&
                     fabsf(trie->costs[node]) < LARGEST_COST;
    for (uint32_t context = 0; context < eg_trie_contexts(trie); context++)
        sound &= fabsf(trie->backoffs[context]) < LARGEST_COST;
    return sound;
}

eg_trie *eg_trie_load(const char *path, GError **err) {
    eg_auto eg_reader *reader = eg_reader_open(path, KIND, FORMAT_VERSION, err);
    if (!reader) return nullptr;
    eg_auto eg_symbols *vocabulary = eg_symbols_new();
    eg_auto eg_trie *trie = eg_trie_new(vocabulary, 0);
    trie->mapping = eg_ref(reader);
    const bool sound = eg_trie_read_levels(reader, trie) && read_vocabulary(reader, trie) &&
                       read_arrays(reader, trie) && eg_trie_is_tree(trie) && is_in_range(trie);
    return eg_reader_check(reader, sound, err) ? eg_ref(trie) : nullptr;
}
