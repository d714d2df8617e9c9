#include "core/lm/dfa.h"

#include <math.h>

/* A step is an edge of the NFA looked at, so their number bounds the time and the memory. */
enum { MOST_STATES = 500000, MOST_STEPS = 10000000, POLL_STATES = 256 };

/* How many more states exact costs may take. */
enum { EXACT_FACTOR = 16, EXACT_MARGIN = 2000 };

/* A state of the DFA is the members that its words lead to, before any empty edges, in order. */
typedef struct {
    int32_t state;
    float owed; /* how much more than the cheapest member it has cost */
} member;

typedef struct {
    int32_t word, to;
    double cost;
} move;

typedef struct {
    const eg_nfa *nfa;
    eg_dfa *dfa;
    bool keeps_debts;
    eg_interner *subsets;
    GArray *reached; /* int32_t: states of the NFA, again whenever they are reached more cheaply */
    double *costs;   /* by state of the NFA; INFINITY unless reached */
    GArray *moves, *members;
    size_t steps;
} builder;

static void reach(builder *b, int32_t state, double cost) {
    if (cost >= b->costs[state]) return;
    b->costs[state] = cost;
    g_array_append_val(b->reached, state);
}

static void follow_empty_edges(builder *b, int32_t subset) {
    const member *members = eg_interner_key(b->subsets, subset);
    g_array_set_size(b->reached, 0);
    for (size_t i = 0; i < eg_interner_key_size(b->subsets, subset) / sizeof *members; i++)
        reach(b, members[i].state, members[i].owed);
    for (size_t i = 0; i < b->reached->len && b->steps <= MOST_STEPS; i++) {
        const int32_t state = g_array_index(b->reached, int32_t, i);
        for (int32_t next = b->nfa->first_edges[state]; next >= 0; b->steps++) {
            const eg_nfa_edge *edge = eg_nfa_edge_at(b->nfa, next);
            if (edge->word == EG_NFA_EMPTY) reach(b, edge->to, b->costs[state] + edge->cost);
            next = edge->next;
        }
    }
}

static int by_word(const void *a, const void *b) {
    const move *x = a, *y = b;
    if (x->word != y->word) return x->word - y->word;
    return x->to != y->to ? x->to - y->to : (x->cost > y->cost) - (x->cost < y->cost);
}

/* Also leaves no state reached. */
static void list_moves(builder *b) {
    g_array_set_size(b->moves, 0);
    for (size_t i = 0; i < b->reached->len; i++) {
        const int32_t state = g_array_index(b->reached, int32_t, i);
        for (int32_t next = b->nfa->first_edges[state]; next >= 0 && !isinf(b->costs[state]);) {
            const eg_nfa_edge *edge = eg_nfa_edge_at(b->nfa, next);
            const move along = {edge->word, edge->to, b->costs[state] + edge->cost};
            if (edge->word != EG_NFA_EMPTY) g_array_append_val(b->moves, along);
            next = edge->next;
        }
        b->costs[state] = INFINITY;
    }
    g_array_sort(b->moves, by_word);
}

/* From all the moves that read one word. */
static void add_arc(builder *b, const move *moves, size_t count) {
    double least = INFINITY;
    for (size_t i = 0; i < count; i++) least = MIN(moves[i].cost, least);
    g_array_set_size(b->members, 0);
    for (size_t i = 0; i < count; i++) {
        if (i > 0 && moves[i].to == moves[i - 1].to) continue;
        const member added = {moves[i].to, b->keeps_debts ? (float)(moves[i].cost - least) : 0};
        b->dfa->is_exact &= b->keeps_debts || moves[i].cost == least;
        g_array_append_val(b->members, added);
    }
    const uint32_t target = (uint32_t)eg_intern(b->subsets, b->members->data, b->members->len * sizeof(member));
    const float cost = (float)least;
    g_array_append_val(b->dfa->words, moves->word);
    g_array_append_val(b->dfa->costs, cost);
    g_array_append_val(b->dfa->targets, target);
}

static void add_state(builder *b, int32_t subset) {
    follow_empty_edges(b, subset);
    const float end_cost = (float)(b->costs[EG_NFA_END] + b->nfa->least_cost);
    g_array_append_val(b->dfa->end_costs, end_cost);
    list_moves(b);
    const move *moves = (const move *)b->moves->data;
    for (size_t first = 0, end = 0; first < b->moves->len; first = end) {
        while (end < b->moves->len && moves[end].word == moves[first].word) end++;
        add_arc(b, moves + first, end - first);
    }
    g_array_append_val(b->dfa->first_arcs, b->dfa->words->len);
}

static void clear_dfa(void *object) {
    eg_dfa *dfa = object;
    GArray *arrays[] = {dfa->first_arcs, dfa->end_costs, dfa->words, dfa->costs, dfa->targets};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++) g_array_unref(arrays[i]);
}

static GArray *new_array(guint element_size) { return g_array_new(false, true, element_size); }

static eg_dfa *determinise(const eg_nfa *nfa, bool keeps_debts, size_t most_states, const eg_run *run, GError **err) {
    eg_auto eg_dfa *dfa = eg_object_new(sizeof *dfa, clear_dfa);
    *dfa = (eg_dfa){new_array(sizeof(uint32_t)), new_array(sizeof(float)),    new_array(sizeof(int32_t)),
                    new_array(sizeof(float)),    new_array(sizeof(uint32_t)), true};
    g_array_set_size(dfa->first_arcs, 1);
    eg_auto eg_interner *subsets = eg_interner_new();
    g_autoptr(GArray) reached = new_array(sizeof(int32_t));
    g_autoptr(GArray) moves = new_array(sizeof(move));
    g_autoptr(GArray) members = new_array(sizeof(member));
    g_autofree double *costs = g_new0(double, nfa->state_count);
    for (int32_t state = 0; state < nfa->state_count; state++) costs[state] = INFINITY;
    builder b = {nfa, dfa, keeps_debts, subsets, reached, costs, moves, members};
    eg_intern(subsets, &(member){nfa->start}, sizeof(member));
    for (int32_t subset = 0; (size_t)subset < eg_interner_count(subsets); subset++) {
        if (subset % POLL_STATES == 0 && !eg_poll(run, EG_UNKNOWN_FRACTION, err)) return nullptr;
        add_state(&b, subset);
        if (eg_interner_count(subsets) > most_states || b.steps > MOST_STEPS)
            return eg_fail_null(err, EG_ENOMEM,
                                "the grammar is too large: its automaton takes more than %d states or %d steps to "
                                "make; simplify it, or use an n-gram model",
                                MOST_STATES, MOST_STEPS);
    }
    return eg_ref(dfa);
}

/* Forgetting what members owe always ends, and in most grammars they owe nothing. */
eg_dfa *eg_dfa_new(const eg_nfa *nfa, const eg_run *run, GError **err) {
    eg_auto eg_dfa *plain = determinise(nfa, false, MOST_STATES, run, err);
    if (!plain || plain->is_exact) return eg_ref(plain);
    const size_t most_states = MIN((size_t)plain->end_costs->len * EXACT_FACTOR + EXACT_MARGIN, MOST_STATES);
    g_autoptr(GError) error = nullptr;
    eg_dfa *exact = determinise(nfa, true, most_states, run, &error);
    if (g_error_matches(error, EG_ERROR, EG_ENOMEM)) return eg_ref(plain);
    if (!exact) g_propagate_error(err, g_steal_pointer(&error));
    return exact;
}
