/* Terms are written out backwards: each is given the state that follows it, and returns the state that starts it.
 * A rule that refers to itself at its very end is given the same following state again, and becomes a loop. */
#include "core/lm/nfa.h"

#include <math.h>

enum { MOST_TERMS = 2000000, DEEPEST_TERM = 3000, FAILED = -1 };
static constexpr double COST_STEPS = 65536.0;

typedef struct {
    const eg_rules *rules;
    eg_nfa *nfa;
    eg_interner *uses; /* a rule and the state that follows it */
    GArray *starts;    /* int32_t, for each of those */
    bool *is_open;     /* by rule: it is being written out */
    size_t term_count, depth;
    GError **err;
} writer;

static int32_t new_state(const writer *w) { return w->nfa->state_count++; }

/* Returns `from`, unless `to` has failed. */
static int32_t add_edge(const writer *w, int32_t from, int32_t to, int32_t word, double cost) {
    if (to == FAILED) return FAILED;
    const eg_nfa_edge edge = {from, to, word, -1, round(cost * COST_STEPS) / COST_STEPS};
    g_array_append_val(w->nfa->edges, edge);
    return from;
}

static int32_t join(const writer *w, int32_t from, int32_t to) { return add_edge(w, from, to, EG_NFA_EMPTY, 0); }

static int32_t write_term(writer *w, int32_t number, int32_t after);

static int32_t write_rule(writer *w, const eg_rule_term *term, int32_t after) {
    const int32_t rule = term->value, key[] = {rule, after}, use = eg_intern(w->uses, key, sizeof key);
    if ((size_t)use < w->starts->len) return g_array_index(w->starts, int32_t, use);
    if (w->is_open[rule]) {
        g_set_error(w->err, EG_ERROR, EG_EFORMAT,
                    "%s:%zu: the rule <%s> has left or embedded recursion; a rule may lead back to itself only at its "
                    "very end, so move the reference there, or use + or *",
                    w->rules->source, term->line, eg_symbols_name(w->rules->names, rule));
        return FAILED;
    }
    const int32_t start = new_state(w);
    g_array_append_val(w->starts, start);
    w->is_open[rule] = true;
    const int32_t body = write_term(w, g_array_index(w->rules->bodies, int32_t, rule), after);
    w->is_open[rule] = false;
    return join(w, start, body);
}

static int32_t write_sequence(writer *w, const eg_rule_term *term, int32_t after) {
    for (int32_t part = term->value; part != EG_NO_TERM && after != FAILED; part = eg_term_at(w->rules, part)->previous)
        after = write_term(w, part, after);
    return after;
}

static int32_t write_choice(writer *w, const eg_rule_term *term, int32_t after) {
    double total = 0;
    for (int32_t part = term->value; part != EG_NO_TERM; part = eg_term_at(w->rules, part)->previous)
        total += eg_term_at(w->rules, part)->weight;
    int32_t start = new_state(w);
    for (int32_t part = term->value; part != EG_NO_TERM && start != FAILED; part = eg_term_at(w->rules, part)->previous)
        start = add_edge(w, start, write_term(w, part, after), EG_NFA_EMPTY,
                         total > 0 ? log(total) - log(eg_term_at(w->rules, part)->weight) : INFINITY);
    return start;
}

static int32_t write_kind(writer *w, const eg_rule_term *term, int32_t after) {
    if (term->kind == EG_TERM_RULE) return write_rule(w, term, after);
    if (term->kind == EG_TERM_SEQUENCE) return write_sequence(w, term, after);
    if (term->kind == EG_TERM_CHOICE) return write_choice(w, term, after);
    const int32_t state = new_state(w);
    if (term->kind == EG_TERM_WORD) return add_edge(w, state, after, term->value, 0);
    join(w, state, after);
    if (term->kind == EG_TERM_OPTIONAL) return join(w, state, write_term(w, term->value, after));
    const int32_t again = write_term(w, term->value, state);
    join(w, state, again);
    return again;
}

static bool check_size(const writer *w, const eg_rule_term *term) {
    if (w->depth > DEEPEST_TERM)
        return eg_fail(w->err, EG_EFORMAT, "%s:%zu: rules and groups are nested more than %d levels deep",
                       w->rules->source, term->line, DEEPEST_TERM);
    return w->term_count <= MOST_TERMS ||
           eg_fail(w->err, EG_ENOMEM,
                   "%s: the grammar is too large: with its rules written out, it has more than %d terms; simplify it, "
                   "or use an n-gram model",
                   w->rules->source, MOST_TERMS);
}

static int32_t write_term(writer *w, int32_t number, int32_t after) {
    const eg_rule_term *term = eg_term_at(w->rules, number);
    w->term_count++;
    w->depth++;
    const int32_t start = check_size(w, term) ? write_kind(w, term, after) : FAILED;
    w->depth--;
    return start;
}

/* An edge is added after those that follow it, so only recursion calls for more than one round. */
static bool find_costs_to_end(const eg_nfa *nfa, double *to_end, const eg_run *run, GError **err) {
    for (int32_t state = 0; state < nfa->state_count; state++) to_end[state] = state == EG_NFA_END ? 0 : INFINITY;
    for (bool changed = true; changed;) {
        if (!eg_poll(run, EG_UNKNOWN_FRACTION, err)) return false;
        changed = false;
        for (int32_t i = 0; i < (int32_t)nfa->edges->len; i++) {
            const eg_nfa_edge *edge = eg_nfa_edge_at(nfa, i);
            const double cost = edge->cost + to_end[edge->to];
            changed |= cost < to_end[edge->from];
            to_end[edge->from] = MIN(cost, to_end[edge->from]);
        }
    }
    return true;
}

static bool push_costs(eg_nfa *nfa, const eg_run *run, GError **err) {
    g_autofree double *to_end = g_new0(double, nfa->state_count);
    if (!find_costs_to_end(nfa, to_end, run, err)) return false;
    nfa->least_cost = to_end[nfa->start];
    nfa->first_edges = g_new(int32_t, nfa->state_count);
    for (int32_t state = 0; state < nfa->state_count; state++) nfa->first_edges[state] = -1;
    for (int32_t i = 0; i < (int32_t)nfa->edges->len; i++) {
        eg_nfa_edge *edge = eg_nfa_edge_at(nfa, i);
        if (isinf(edge->cost + to_end[edge->to])) continue;
        edge->cost += to_end[edge->to] - to_end[edge->from];
        edge->next = nfa->first_edges[edge->from];
        nfa->first_edges[edge->from] = i;
    }
    return true;
}

static void clear_nfa(void *object) {
    g_array_unref(((eg_nfa *)object)->edges);
    g_free(((eg_nfa *)object)->first_edges);
}

eg_nfa *eg_nfa_new(const eg_rules *rules, const eg_run *run, GError **err) {
    eg_auto eg_nfa *nfa = eg_object_new(sizeof *nfa, clear_nfa);
    *nfa = (eg_nfa){g_array_new(false, false, sizeof(eg_nfa_edge)), .state_count = 1};
    eg_auto eg_interner *uses = eg_interner_new();
    g_autoptr(GArray) starts = g_array_new(false, false, sizeof(int32_t));
    g_autofree bool *is_open = g_new0(bool, rules->bodies->len + 1);
    nfa->start = write_term(&(writer){rules, nfa, uses, starts, is_open, .err = err}, rules->root, EG_NFA_END);
    if (nfa->start == FAILED || !push_costs(nfa, run, err)) return nullptr;
    if (isinf(nfa->least_cost)) return eg_fail_null(err, EG_EDATA, "%s: the grammar has no sentence", rules->source);
    return eg_ref(nfa);
}
