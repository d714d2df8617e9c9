#include "core/lm/ngram.h"

#include "core/base/binary.h"
#include "core/base/file.h"
#include "core/lm/formats.h"
#include "core/lm/sphinx_lm.h"

#include <math.h>

typedef struct {
    uint32_t first, end; /* its arcs are these nodes of the trie */
    eg_lm_state shorter;
    float backoff_cost;
} ngram_state;

struct eg_ngram {
    eg_language language;
    const eg_trie *trie;
    eg_markers markers;
    eg_speller *speller;
    ngram_state *states;
    /* For each node. */
    float *arc_costs;
    eg_lm_state *arc_targets;
};

static float word_cost(const eg_language *language, eg_lm_state from, int32_t word, eg_lm_state *next) {
    const eg_ngram *ngram = (const eg_ngram *)language;
    const ngram_state *state = &ngram->states[from];
    if ((uint32_t)word >= ngram->states[0].end - 1) return INFINITY;
    const uint32_t node = eg_trie_search(ngram->trie, state->first, state->end, word);
    /* By recursion, so that the sum is rounded exactly as the back-off rule has it. */
    if (!node) return state->backoff_cost + word_cost(language, state->shorter, word, next);
    *next = ngram->arc_targets[node];
    return ngram->arc_costs[node];
}

static float end_cost(const eg_language *language, eg_lm_state state) {
    const int32_t end = ((const eg_ngram *)language)->markers.end;
    return end < 0 ? 0 : word_cost(language, state, end, &state);
}

static eg_lm_arcs state_arcs(const eg_language *language, eg_lm_state from) {
    const eg_ngram *ngram = (const eg_ngram *)language;
    const ngram_state *state = &ngram->states[from];
    return (eg_lm_arcs){.count = state->end - state->first,
                        .words = ngram->trie->words + state->first,
                        .costs = ngram->arc_costs + state->first,
                        .backs_off = from != 0,
                        .shorter = state->shorter,
                        .backoff_cost = state->backoff_cost};
}

static int32_t find_marker(const eg_symbols *vocabulary, const char *name) {
    g_autofree char *capitals = g_ascii_strup(name, -1);
    const int32_t word = eg_symbols_find(vocabulary, name);
    return word >= 0 ? word : eg_symbols_find(vocabulary, capitals);
}

eg_markers eg_markers_of(const eg_symbols *vocabulary) {
    return (eg_markers){find_marker(vocabulary, EG_SENTENCE_START), find_marker(vocabulary, EG_SENTENCE_END),
                        find_marker(vocabulary, EG_UNKNOWN_WORD)};
}

eg_markers eg_ngram_markers(const eg_ngram *ngram) { return ngram->markers; }

const eg_trie *eg_ngram_trie(const eg_ngram *ngram) { return ngram->trie; }

int32_t eg_ngram_find(const eg_ngram *ngram, const char *written) { return eg_speller_find(ngram->speller, written); }

uint32_t eg_ngram_start_context(const eg_ngram *ngram) {
    return ngram->markers.start < 0 ? 0 : eg_trie_context(ngram->trie, 1 + ngram->markers.start);
}

static bool is_state(const eg_ngram *ngram, uint32_t context) {
    const eg_trie *trie = ngram->trie;
    if (trie->children[context] < trie->children[context + 1]) return true;
    return trie->backoffs[context] != 0 && (ngram->markers.end < 0 || context == eg_ngram_start_context(ngram));
}

static bool build_automaton(eg_ngram *ngram, GError **err) {
    const eg_trie *trie = ngram->trie;
    const uint32_t nodes = eg_trie_nodes(trie), contexts = eg_trie_contexts(trie);
    for (uint32_t context = 0; context < contexts; context++) ngram->language.state_count += is_state(ngram, context);
    g_autofree float *folded = nullptr; /* the weights between each context and its state */
    if (!(ngram->states = eg_alloc(ngram->language.state_count, sizeof *ngram->states, err)) ||
        !(ngram->arc_costs = eg_alloc(nodes, sizeof *ngram->arc_costs, err)) ||
        !(ngram->arc_targets = eg_alloc(nodes, sizeof *ngram->arc_targets, err)) ||
        !(folded = eg_alloc(contexts, sizeof *folded, err)))
        return false;
    for (uint32_t node = 0, state = 0; node < nodes; node++) {
        const uint32_t suffix = trie->suffixes[node];
        float weight = folded[suffix] + (node < contexts ? trie->backoffs[node] : 0);
        eg_lm_state target = ngram->arc_targets[suffix];
        if (node < contexts && is_state(ngram, node)) {
            ngram->states[state] = (ngram_state){trie->children[node], trie->children[node + 1], target, weight};
            target = state++;
            weight = 0;
        }
        if (node < contexts) folded[node] = weight;
        ngram->arc_targets[node] = target;
        ngram->arc_costs[node] = trie->costs[node] + (trie->words[node] == ngram->markers.end ? 0 : weight);
    }
    ngram->language.start = ngram->arc_targets[eg_ngram_start_context(ngram)];
    return true;
}

static void clear_ngram(void *object) {
    eg_ngram *ngram = object;
    eg_unref(ngram->trie);
    eg_unref(ngram->speller);
    g_free(ngram->states);
    g_free(ngram->arc_costs);
    g_free(ngram->arc_targets);
}

eg_ngram *eg_ngram_new(const eg_trie *trie, GError **err) {
    eg_auto eg_ngram *ngram = eg_object_new(sizeof *ngram, clear_ngram);
    ngram->language =
        (eg_language){.words = trie->vocabulary, .cost = word_cost, .end_cost = end_cost, .arcs = state_arcs};
    ngram->trie = eg_ref(trie);
    ngram->markers = eg_markers_of(trie->vocabulary);
    ngram->speller = eg_speller_new(trie->vocabulary);
    return build_automaton(ngram, err) ? eg_ref(ngram) : nullptr;
}

static eg_trie *read_trie(const char *path, const char *encoding, const eg_run *run, GError **err) {
    /* A pipe can be opened only once, and gzip is known by its contents, whatever the name. */
    const bool regular = g_file_test(path, G_FILE_TEST_IS_REGULAR);
    g_autoptr(GBytes) bytes = regular ? eg_file_map(path, err) : eg_file_read(path, err);
    if (!bytes) return nullptr;
    if (eg_is_binary(bytes))
        return regular ? eg_trie_load(path, err)
                       : eg_fail_null(err, EG_EIO, "%s: the binary form is mapped, so it must be a plain file", path);
    if (eg_is_sphinx_lm(bytes)) {
        g_autoptr(GBytes) binary = bytes;
        if (!(bytes = eg_sphinx_lm_to_arpa(binary, path, run, err))) return nullptr;
    }
    const bool gzipped = g_bytes_get_size(bytes) > 2 && memcmp(g_bytes_get_data(bytes, nullptr), "\x1f\x8b", 2) == 0;
    eg_auto eg_text *text =
        gzipped ? eg_text_open(path, encoding, err) : eg_text_from_bytes(bytes, path, encoding, err);
    g_clear_pointer(&bytes, g_bytes_unref);
    return text ? eg_arpa_read(text, run, err) : nullptr;
}

eg_ngram *eg_ngram_open(const char *path, const char *encoding, const eg_run *run, GError **err) {
    eg_auto eg_trie *trie = read_trie(path, encoding, run, err);
    return trie ? eg_ngram_new(trie, err) : nullptr;
}

bool eg_ngram_save(const eg_ngram *ngram, const char *path, GError **err) {
    return eg_trie_save(ngram->trie, path, err);
}

bool eg_ngram_write(const eg_ngram *ngram, const char *path, const eg_run *run, GError **err) {
    return eg_arpa_write(ngram->trie, path, run, err);
}
