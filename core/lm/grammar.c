#include "core/lm/grammar.h"

#include "core/base/spelling.h"

#include <math.h>

struct eg_grammar {
    eg_language language;
    eg_dfa *dfa;
    eg_speller *speller;
};

static const eg_dfa *dfa_of(const eg_language *language) { return ((const eg_grammar *)language)->dfa; }

static uint32_t first_arc(const eg_dfa *dfa, size_t state) { return g_array_index(dfa->first_arcs, uint32_t, state); }
static uint32_t target_of(const eg_dfa *dfa, size_t arc) { return g_array_index(dfa->targets, uint32_t, arc); }

static eg_lm_arcs state_arcs(const eg_language *language, eg_lm_state state) {
    const eg_dfa *dfa = dfa_of(language);
    const uint32_t first = first_arc(dfa, state), count = first_arc(dfa, state + 1) - first;
    if (count == 0) return (eg_lm_arcs){};
    return (eg_lm_arcs){count, &g_array_index(dfa->words, int32_t, first), &g_array_index(dfa->costs, float, first)};
}

static int by_number(const void *a, const void *b) { return *(const int32_t *)a - *(const int32_t *)b; }

static float word_cost(const eg_language *language, eg_lm_state state, int32_t word, eg_lm_state *next) {
    const eg_lm_arcs arcs = state_arcs(language, state);
    const int32_t *found = arcs.count ? bsearch(&word, arcs.words, arcs.count, sizeof word, by_number) : nullptr;
    if (!found) return INFINITY;
    const size_t index = (size_t)(found - arcs.words);
    *next = target_of(dfa_of(language), first_arc(dfa_of(language), state) + index);
    return arcs.costs[index];
}

static float end_cost(const eg_language *language, eg_lm_state state) {
    return g_array_index(dfa_of(language)->end_costs, float, state);
}

/* Leaves out the words that are on no arc, and renumbers the rest in their order. */
static eg_symbols *keep_used_words(eg_dfa *dfa, const eg_symbols *written) {
    eg_symbols *used = eg_symbols_new();
    g_autofree int32_t *numbers = g_new0(int32_t, eg_symbols_count(written) + 1);
    int32_t *words = (int32_t *)dfa->words->data;
    for (size_t arc = 0; arc < dfa->words->len; arc++) numbers[words[arc]] = true;
    for (int32_t word = 0; word < (int32_t)eg_symbols_count(written); word++)
        if (numbers[word]) numbers[word] = eg_symbols_add(used, eg_symbols_name(written, word));
    for (size_t arc = 0; arc < dfa->words->len; arc++) words[arc] = numbers[words[arc]];
    return used;
}

static void clear_grammar(void *object) {
    eg_grammar *grammar = object;
    eg_unref(grammar->language.words);
    eg_unref(grammar->dfa);
    eg_unref(grammar->speller);
}

eg_grammar *eg_grammar_new(const eg_rules *rules, const eg_run *run, GError **err) {
    eg_auto eg_nfa *nfa = eg_nfa_new(rules, run, err);
    if (!nfa) return nullptr;
    eg_dfa *dfa = eg_dfa_new(nfa, run, err);
    if (!dfa) {
        g_prefix_error(err, "%s: ", rules->source);
        return nullptr;
    }
    const eg_symbols *words = keep_used_words(dfa, rules->words);
    eg_grammar *grammar = eg_object_new(sizeof *grammar, clear_grammar);
    *grammar = (eg_grammar){{words, dfa->end_costs->len, 0, word_cost, end_cost, state_arcs, .is_strict = true},
                            dfa,
                            eg_speller_new(words)};
    return grammar;
}

const eg_dfa *eg_grammar_automaton(const eg_grammar *grammar) { return grammar->dfa; }

double eg_grammar_cost(const eg_grammar *grammar, const char *sentence) {
    g_autofree char *copy = g_strdup(sentence);
    eg_lm_state state = grammar->language.start;
    double cost = 0;
    for (char *cursor = copy, *written = nullptr; (written = eg_next_field(&cursor));) {
        const int32_t word = eg_speller_find(grammar->speller, written);
        if (word != EG_PUNCTUATION) cost += word_cost(&grammar->language, state, word, &state);
    }
    return cost + end_cost(&grammar->language, state);
}

typedef struct {
    const eg_dfa *dfa;
    size_t longest;
    eg_sentence_visitor visit;
    void *context;
    const eg_run *run;
    size_t *fewest; /* by state: words to the end of a sentence, or more than `longest` */
    int32_t words[EG_LONGEST_LISTED_SENTENCE];
} walker;

static bool count_fewest(const walker *w, GError **err) {
    const eg_dfa *dfa = w->dfa;
    for (size_t state = 0; state < dfa->end_costs->len; state++)
        w->fewest[state] = isinf(g_array_index(dfa->end_costs, float, state)) ? w->longest + 1 : 0;
    for (bool changed = true; changed;) {
        if (!eg_poll(w->run, EG_UNKNOWN_FRACTION, err)) return false;
        changed = false;
        for (size_t state = dfa->end_costs->len; state-- > 0;)
            for (size_t arc = first_arc(dfa, state); arc < first_arc(dfa, state + 1); arc++) {
                const size_t onward = w->fewest[target_of(dfa, arc)] + 1;
                changed |= onward < w->fewest[state];
                w->fewest[state] = MIN(onward, w->fewest[state]);
            }
    }
    return true;
}

static bool walk(walker *w, size_t state, size_t length, GError **err) {
    if (w->fewest[state] == 0 &&
        !(eg_poll(w->run, EG_UNKNOWN_FRACTION, err) && w->visit(w->context, w->words, length, err)))
        return false;
    for (size_t arc = first_arc(w->dfa, state); length < w->longest && arc < first_arc(w->dfa, state + 1); arc++) {
        const size_t target = target_of(w->dfa, arc);
        w->words[length] = g_array_index(w->dfa->words, int32_t, arc);
        if (length + w->fewest[target] < w->longest && !walk(w, target, length + 1, err)) return false;
    }
    return true;
}

bool eg_grammar_sentences(const eg_grammar *grammar, size_t longest, eg_sentence_visitor visit, void *context,
                          const eg_run *run, GError **err) {
    if (!eg_check_range("the length", (double)longest, 0, EG_LONGEST_LISTED_SENTENCE, err)) return false;
    g_autofree size_t *fewest = g_new0(size_t, grammar->language.state_count);
    walker w = {grammar->dfa, longest, visit, context, run, fewest};
    return count_fewest(&w, err) && walk(&w, grammar->language.start, 0, err);
}
