#include "core/search/inspect.h"

#include "core/search/search_state.h"

static double in_nats(int64_t units) { return (double)units / EG_UNITS_PER_NAT; }

eg_census eg_search_census(const eg_search *search) {
    size_t states = 0;
    for (size_t slot = 1; slot < search->count; slot++)
        for (size_t i = 0; i < search->states; i++)
            states += cost_of(instance_at(search, slot, search->states)->tokens[i]) < REACHABLE;
    return (eg_census){search->count - 1, states, search->work.word_ends, in_nats(search->base + search->best),
                       in_nats(search->threshold - search->best)};
}

static int by_cost(const void *a, const void *b) {
    const double x = ((const eg_alive *)a)->behind, y = ((const eg_alive *)b)->behind;
    return (x > y) - (x < y);
}

GArray *eg_search_alive(const eg_search *search) {
    GArray *alive = g_array_new(false, false, sizeof(eg_alive));
    for (size_t slot = 1; slot < search->count; slot++) {
        const instance *active = instance_at(search, slot, search->states);
        eg_alive best = {.behind = INFINITY};
        for (int32_t i = 0; i < search->state_counts[active->hmm]; i++) {
            const int32_t senone = search->models[(size_t)active->hmm * search->states + (size_t)i].senone;
            const double behind = in_nats(cost_of(active->tokens[i]) + search->emissions[senone].ahead - search->best);
            if (behind < best.behind)
                best = (eg_alive){search->network->nodes[active->node].key, i, senone, (uint32_t)active->tokens[i],
                                  behind};
        }
        g_array_append_val(alive, best);
    }
    g_array_sort(alive, by_cost);
    return alive;
}

eg_hypothesis *eg_search_history(const eg_search *search, const eg_alive *path, GError **err) {
    const eg_search_result result = {
        search->ends, search->end_count,       path->word_end, false, in_nats(search->ends[path->word_end].cost),
        search->work, search->network->weights};
    return eg_hypothesis_new(search->network->lexicon, &result, nullptr, err);
}

GArray *eg_phones_to(const eg_lexicon *lexicon, uint32_t place) {
    GArray *phones = g_array_new(false, false, sizeof(int32_t));
    const eg_lexicon_node *goal = &lexicon->nodes[place];
    for (const eg_lexicon_node *node = lexicon->nodes; node != goal;) {
        const bool is_root = node == lexicon->nodes;
        for (node = &lexicon->nodes[node->first_child]; node->end_leaf <= goal->first_leaf;) node++;
        if (!is_root) g_array_append_vals(phones, &(int32_t){node->phone}, 1);
    }
    return phones;
}

/* One frame's tests of the tracked path, in the order in which the search makes them. */
typedef struct {
    const eg_search *search;
    eg_tracker *tracker;
    eg_loss failed; /* the first test that it fails */
    int64_t behind, limit;
} trial;

static void test(trial *t, int64_t behind, int64_t limit, eg_loss cause) {
    double *most = cause == EG_LOST_BY_WORD_BEAM ? &t->tracker->word_behind : &t->tracker->behind;
    *most = MAX(*most, in_nats(behind));
    if (t->failed || behind <= limit) return;
    const bool is_narrowed = cause != EG_LOST_BY_WORD_BEAM && behind <= t->search->beam;
    *t = (trial){t->search, t->tracker, is_narrowed ? EG_LOST_BY_MAX_ACTIVE : cause, behind,
                 cause == EG_LOST_BY_WORD_BEAM || is_narrowed ? limit : t->search->beam};
}

/* The cost in the search of the path in a state of a node; INT64_MAX if there is none. */
static int64_t cost_at(const eg_search *search, uint32_t node, int32_t state) {
    const uint32_t slot = search->network->nodes[node].slot;
    const int32_t cost = slot ? cost_of(instance_at(search, slot, search->states)->tokens[state]) : EG_NEVER;
    return cost < REACHABLE ? search->base + cost : INT64_MAX;
}

/* A path that leaves an HMM is rated with the look-ahead of its last state. */
static int32_t exit_ahead(const eg_search *search, eg_node_key key) {
    const int32_t hmm = key.kind == EG_AT_TAIL ? eg_lexicon_tail(search->network->lexicon, key.model)->hmm : key.model;
    return search->emissions[search->models[(size_t)hmm * search->states + search->state_counts[hmm] - 1].senone].ahead;
}

bool eg_search_step_along(eg_search *search, eg_scorer *scorer, eg_scorer *lookahead, size_t frame,
                          const eg_reference *reference, eg_tracker *tracker, GError **err) {
    const eg_reference_frame *now = &reference->frames[frame];
    /* Before the first frame, the beam counts from the cheapest arc. */
    const int64_t best = frame ? search->base + search->best : search->threshold - search->beam;
    const int64_t width = search->base + search->threshold - best;
    const int64_t leaving = (frame ? now[-1].cost : 0) - tracker->gain + now->exit_cost - best;
    const int32_t ahead = frame ? exit_ahead(search, now[-1].key) : 0;
    if (!eg_search_step(search, scorer, lookahead, frame, err)) return false;
    const uint32_t node = eg_network_node(search->network, now->key, err);
    if (!node) return false;

    trial t = {search, tracker};
    const int32_t next_ahead = search->emissions[now->senone].ahead;
    tracker->behind = tracker->word_behind = 0;
    if (now->enters) {
        test(&t, leaving + ahead, width, EG_LOST_BY_BEAM);
        if (frame && now[-1].key.kind == EG_AT_TAIL) test(&t, leaving + ahead, search->word_beam, EG_LOST_BY_WORD_BEAM);
        test(&t, leaving + ahead + now->peak_cost, width, EG_LOST_BY_BEAM);
        if (frame) test(&t, leaving + now->arc_cost + next_ahead, width, EG_LOST_BY_LOOKAHEAD);
    }
    const int64_t found = tracker->loss ? INT64_MAX : cost_at(search, node, now->state);
    const bool is_alive = found <= now->cost - tracker->gain;
    if (is_alive) tracker->gain = now->cost - found;
    test(&t, now->cost - tracker->gain + next_ahead - search->base - search->best, search->threshold - search->best,
         EG_LOST_BY_BEAM);
    if (!is_alive && !tracker->loss)
        *tracker =
            (eg_tracker){tracker->gain, tracker->behind,   tracker->word_behind, t.failed ? t.failed : EG_LOST_BY_BEAM,
                         frame,         in_nats(t.behind), in_nats(t.limit)};
    return true;
}
