#include "core/lm/phrases.h"

enum { PREFETCH_DISTANCE = 24 };

bool eg_phrases_append(eg_phrases *phrases, const int32_t *words, int count, GError **err) {
    for (int i = 0; i < count; i++)
        if (!eg_phrases_add(phrases, words[i], err)) return false;
    return eg_phrases_add(phrases, EG_STOP, err);
}

void eg_phrase_index_clear(eg_phrase_index *index) {
    g_free(index->positions);
    g_free(index->nodes);
}

static bool find_starts(const eg_phrases *phrases, eg_phrase_starts starts, eg_phrase_index *index, GError **err) {
    size_t capacity = 0;
    for (uint32_t at = 0; at < phrases->size; at++) {
        if (phrases->words[at] == EG_STOP) continue;
        if (starts == EG_FROM_PHRASE_STARTS && at > 0 && phrases->words[at - 1] != EG_STOP) continue;
        if (index->count == capacity &&
            !eg_reserve(&index->positions, &capacity, index->count + 1, sizeof *index->positions, err))
            return false;
        index->positions[index->count++] = at;
    }
    return (index->nodes = eg_alloc(index->count, sizeof *index->nodes, err));
}

static inline size_t sort_key(const eg_phrases *phrases, size_t at) {
    return at < phrases->size ? (size_t)(phrases->words[at] - EG_STOP) : 0;
}

/* A counting sort for each word, the last first. Words past a phrase's end only break ties, which does no harm.
 * `nodes` is the spare array. */
static bool sort_starts(const eg_phrases *phrases, const eg_trie *trie, eg_phrase_index *index, const eg_run *run,
                        GError **err) {
    const size_t key_count = eg_symbols_count(trie->vocabulary) + 1;
    g_autofree uint32_t *keys = eg_alloc(index->count, sizeof *keys, err);
    if (!keys) return false;
    for (int offset = trie->order - 1; offset >= 0; offset--) {
        g_autofree uint32_t *places = g_new0(uint32_t, key_count + 1);
        uint32_t *from = index->positions, *to = index->nodes;
        for (size_t i = 0; i < index->count; i++) keys[i] = (uint32_t)sort_key(phrases, (size_t)from[i] + offset);
        for (size_t i = 0; i < index->count; i++) places[keys[i] + 1]++;
        for (size_t key = 1; key < key_count; key++) places[key] += places[key - 1];
        for (size_t i = 0; i < index->count; i++) to[places[keys[i]]++] = from[i];
        index->positions = to;
        index->nodes = from;
        if (!eg_poll(run, EG_UNKNOWN_FRACTION, err)) return false;
    }
    return true;
}

/* Goes through the sorted starts, numbering the nodes of order n > 1 from next[n]. Only counts until the trie has
 * its arrays; then it also leaves each context's number of children in the entry after its own. */
static void number_nodes(const eg_phrases *phrases, eg_trie *trie, eg_phrase_index *index, uint32_t *next) {
    const int32_t *previous = phrases->words;
    for (size_t i = 0; i < index->count; i++) {
        __builtin_prefetch(phrases->words + index->positions[MIN(i + PREFETCH_DISTANCE, index->count - 1)]);
        const int32_t *words = phrases->words + index->positions[i];
        uint32_t node = 1 + words[0];
        bool shared = i > 0 && words[0] == previous[0];
        for (int n = 2; n <= trie->order && words[n - 1] != EG_STOP; n++) {
            shared = shared && words[n - 1] == previous[n - 1];
            next[n] += !shared;
            if (!trie->words) continue;
            trie->children[node + 1] += !shared;
            node = next[n] - 1;
            trie->words[node] = words[n - 1];
        }
        index->nodes[i] = node;
        previous = words;
    }
}

eg_trie *eg_trie_of_phrases(const eg_phrases *phrases, eg_phrase_starts starts, const eg_symbols *vocabulary, int order,
                            eg_phrase_index *index, const eg_run *run, GError **err) {
    const uint32_t word_count = (uint32_t)eg_symbols_count(vocabulary);
    if (phrases->size * (starts == EG_FROM_EVERY_WORD ? order : 1) + word_count > UINT32_MAX - 2)
        return eg_fail_null(err, EG_ENOMEM, "a model can hold at most 4 billion n-grams; use a lower order");
    eg_auto eg_trie *trie = eg_trie_new(vocabulary, order);
    if (!find_starts(phrases, starts, index, err) || !sort_starts(phrases, trie, index, run, err)) return nullptr;

    uint32_t next[EG_MAX_ORDER + 2] = {1, word_count};
    number_nodes(phrases, trie, index, next);
    for (int n = 0; n <= order; n++) trie->levels[n + 1] = trie->levels[n] + next[n];
    if (!eg_trie_allocate(trie, err)) return nullptr;
    memcpy(next, trie->levels, sizeof next);
    number_nodes(phrases, trie, index, next);

    for (uint32_t word = 0; word < word_count; word++) trie->words[1 + word] = (int32_t)word;
    trie->children[0] = 1;
    trie->children[1] = word_count;
    for (uint32_t context = 0; context < eg_trie_contexts(trie); context++)
        trie->children[context + 1] += trie->children[context];
    return eg_trie_link(trie, run, err) ? eg_ref(trie) : nullptr;
}
