#include "core/search/rescore.h"

#include <math.h>

enum { POLL_NODES = 4096 };

/* How much of a language cost, in nats, a better history may win back from the words that follow a node. */
static constexpr double HISTORY_MARGIN = 5.0;

/* A node of the old lattice in one state of the language. */
typedef struct {
    double cost; /* of the best path to it */
    eg_lm_state state;
    int32_t next; /* another copy of the same node, or -1 */
} copy;

/* What the language last said of a word: a node has many links with the same one. */
typedef struct {
    eg_lm_state state, next;
    float language;
    bool known, is_spoken;
    double fixed; /* pronunciation and penalty */
} word_memo;

typedef struct {
    const eg_lattice *old;
    const eg_expansion *how;
    eg_lattice *made;
    eg_interner *keys; /* old node and state, numbered as `copies` */
    GArray *copies;
    int32_t *first_copies; /* by old node */
    double *ceilings;
    uint32_t *starts;
    word_memo *memos;
} expander;

static void clear_expander(expander *x) {
    eg_unref(x->made);
    eg_unref(x->keys);
    g_array_unref(x->copies);
    g_free(x->first_copies);
    g_free(x->ceilings);
    g_free(x->starts);
    g_free(x->memos);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(expander, clear_expander)

static uint32_t arrive(expander *x, uint32_t node, eg_lm_state state, double cost) {
    const uint32_t key[] = {node, state};
    const int32_t number = eg_intern(x->keys, key, sizeof key);
    if ((size_t)number == x->copies->len) {
        g_array_append_vals(x->copies, &(copy){cost, state, x->first_copies[node]}, 1);
        x->first_copies[node] = number;
    }
    copy *reached = &g_array_index(x->copies, copy, number);
    reached->cost = MIN(reached->cost, cost);
    if (!x->how->ceilings)
        x->ceilings[node] = MIN(x->ceilings[node], cost + x->how->beam + HISTORY_MARGIN * x->how->weights.lm_weight);
    return (uint32_t)number;
}

static const word_memo *ask_language(expander *x, eg_lm_state state, int32_t word) {
    word_memo *memo = &x->memos[word];
    if (memo->known && memo->state == state) return memo;
    const eg_language *language = x->how->language;
    memo->known = true;
    memo->state = memo->next = state;
    if (memo->is_spoken)
        memo->language =
            x->how->words[word] < 0 ? INFINITY : language->cost(language, state, x->how->words[word], &memo->next);
    return memo;
}

static bool leave_copy(expander *x, uint32_t node, int32_t number, GError **err) {
    const copy from = g_array_index(x->copies, copy, number);
    const eg_language *language = x->how->language;
    if (from.cost > x->ceilings[node]) return true;
    for (size_t i = x->starts[node]; i < x->starts[node + 1]; i++) {
        eg_link link = x->old->links[i];
        const word_memo *memo = ask_language(x, from.state, link.word);
        const bool ends = link.to == x->old->node_count - 1;
        link.language = memo->language;
        if (ends && x->old->complete && !isinf(link.language))
            link.language += language->end_cost(language, memo->next);
        const double cost = from.cost + link.acoustic + x->how->weights.lm_weight * link.language + memo->fixed;
        if (isinf(link.language) || cost > x->ceilings[link.to]) continue;
        link.from = (uint32_t)number;
        link.to = arrive(x, link.to, ends ? 0 : memo->next, cost);
        if (!eg_lattice_add_link(x->made, link, err)) return false;
    }
    return true;
}

static void order_copies(expander *x) {
    eg_lattice *made = x->made;
    made->frames = g_new(uint32_t, made->node_count = x->copies->len);
    g_autofree uint32_t *numbers = g_new(uint32_t, made->node_count);
    for (uint32_t node = 0, count = 0; node < x->old->node_count; node++)
        for (int32_t i = x->first_copies[node]; i >= 0; i = g_array_index(x->copies, copy, i).next) {
            numbers[i] = count++;
            made->frames[i] = x->old->frames[node];
        }
    eg_lattice_renumber(made, numbers);
}

eg_lattice *eg_lattice_expand(const eg_lattice *lattice, const eg_expansion *how, const eg_run *run, GError **err) {
    const size_t nodes = lattice->node_count, words = eg_interner_count(lattice->words);
    g_auto(expander) x = {lattice,
                          how,
                          eg_lattice_new(lattice),
                          eg_interner_new(),
                          g_array_new(false, false, sizeof(copy)),
                          g_new0(int32_t, nodes),
                          g_new0(double, nodes),
                          eg_lattice_link_starts(lattice),
                          g_new0(word_memo, words)};
    for (size_t node = 0; node < nodes; node++) {
        x.first_copies[node] = -1;
        x.ceilings[node] = how->ceilings ? how->ceilings[node] : INFINITY;
    }
    for (size_t i = 0; i < words; i++) {
        const eg_lattice_word *word = eg_interner_key(lattice->words, (int32_t)i);
        x.memos[i].is_spoken = word->kind == EG_LINK_WORD;
        x.memos[i].fixed = eg_lattice_word_cost(word, &how->weights);
    }
    arrive(&x, 0, how->language->start, 0);
    for (uint32_t node = 0; node < nodes; node++) {
        if (node % POLL_NODES == 0 && !eg_poll(run, (double)node / (double)nodes, err)) return nullptr;
        for (int32_t i = x.first_copies[node]; i >= 0; i = g_array_index(x.copies, copy, i).next)
            if (!leave_copy(&x, node, i, err)) return nullptr;
    }
    if (x.first_copies[nodes - 1] < 0)
        return eg_fail_null(err, EG_EDATA,
                            "the language model allows no path of the lattice; it needs their words, or <unk>");
    order_copies(&x);
    return eg_lattice_prune(x.made, &how->weights, how->beam, err);
}

eg_lattice *eg_lattice_rescore(const eg_lattice *lattice, const eg_language *language, eg_speller *speller,
                               const eg_weights *weights, double beam, const eg_run *run, GError **err) {
    const size_t count = eg_interner_count(lattice->words);
    g_autofree int32_t *words = g_new(int32_t, count);
    for (size_t i = 0; i < count; i++) {
        const eg_lattice_word *word = eg_interner_key(lattice->words, (int32_t)i);
        const char *names[] = {eg_symbols_name(lattice->strings, word->spelling),
                               eg_symbols_name(lattice->strings, word->like), "<unk>"};
        words[i] = -1;
        for (size_t k = 0; word->kind == EG_LINK_WORD && words[i] < 0 && k < G_N_ELEMENTS(names); k++)
            words[i] = eg_speller_find_folded(speller, names[k]);
    }
    return eg_lattice_expand(lattice, &(eg_expansion){language, words, *weights, beam}, run, err);
}
