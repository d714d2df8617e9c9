/* One frame inside the active phone HMMs: the search's inner loops. */
#include "core/search/search_state.h"

enum { HISTOGRAM_BINS = 128 };

void eg_search_copy_models(eg_search *search, const eg_hmm_table *table) {
    const size_t hmms = eg_interner_count(table->hmms);
    search->state_counts = g_malloc(hmms);
    for (int32_t hmm = 0; hmm < (int32_t)hmms; hmm++) {
        search->state_counts[hmm] = (uint8_t)eg_hmm_state_count(table, hmm);
        search->states = MAX(search->states, search->state_counts[hmm]);
    }
    search->models = g_new0(model_state, hmms * search->states);
    search->is_usual = true;
    for (int32_t hmm = 0; hmm < (int32_t)hmms; hmm++)
        for (size_t i = 0, count = search->state_counts[hmm]; i < count; i++) {
            const eg_hmm_state *from = &eg_hmm_states(table, hmm)[i];
            const float *cost = eg_transition_at(eg_system_transitions(table->system), from->transition)->cost;
            model_state *to = &search->models[(size_t)hmm * search->states + i];
            to->senone = from->senone;
            for (int32_t offset = 0; offset < EG_OFFSETS; offset++)
                to->cost[offset] = eg_has_move(cost, offset, count - i) ? eg_to_units(cost[offset]) : NO_MOVE;
            search->is_usual &= count == USUAL_STATES && to->cost[EG_SKIP] == NO_MOVE;
        }
}

SPECIALISED int32_t advance_hmms(eg_search *search, bool usual) {
    const size_t states = usual ? USUAL_STATES : search->states;
    const emission *emissions = search->emissions;
    const model_state *models = search->models;
    int32_t best = EG_NEVER;
    instance *active = instance_at(search, 1, states);
    for (const instance *end = instance_at(search, search->count, states); active < end;
         active = (instance *)(active->tokens + states)) {
        const model_state *model = models + (size_t)active->hmm * states;
        token *tokens = active->tokens;
        int32_t least = EG_NEVER;
        const int count = usual ? USUAL_STATES : search->state_counts[active->hmm];
#pragma GCC unroll 3
        for (int i = count - 1; i >= 0; i--) {
            const emission *emits = &emissions[model[i].senone];
            token path = tokens[i] + costing(model[i].cost[EG_LOOP]);
            if (i >= 1) path = MIN(path, tokens[i - 1] + costing(model[i - 1].cost[EG_ADVANCE]));
            if (i >= 2 && !usual) path = MIN(path, tokens[i - 2] + costing(model[i - 2].cost[EG_SKIP]));
            path += costing(emits->cost);
            tokens[i] = MIN(path, DEAD);
            least = MIN(least, cost_of(path) + emits->ahead);
        }
        active->best = least;
        best = MIN(best, least);
    }
    return best;
}

static inline int32_t rating(const eg_search *search, const entry *of) {
    return cost_of(of->path) + search->emissions[of->senone].ahead;
}

/* Also drops the entries that are plainly out of the beam, which most are. */
static int32_t score_entries(eg_search *search, int32_t best) {
    const int32_t limit = best + search->beam;
    entry *kept = search->entries;
    for (const entry *each = kept, *end = each + search->entry_count; each < end; each++) {
        *kept = *each;
        kept->path += costing(search->emissions[kept->senone].cost);
        const int32_t cost = rating(search, kept);
        best = MIN(best, cost);
        kept += cost <= limit;
    }
    search->entry_count = (size_t)(kept - search->entries);
    return best;
}

/* The beam, narrowed so that about max_active HMMs stay. */
static int32_t find_threshold(const eg_search *search) {
    if (search->count + search->entry_count <= search->max_active) return search->best + search->beam;
    uint32_t bins[HISTOGRAM_BINS + 1] = {};
    int shift = 0;
    while (search->beam >> shift >= HISTOGRAM_BINS) shift++;
    for (size_t slot = 1; slot < search->count; slot++)
        bins[MIN((instance_at(search, slot, search->states)->best - search->best) >> shift, HISTOGRAM_BINS)]++;
    for (size_t i = 0; i < search->entry_count; i++)
        bins[MIN((rating(search, &search->entries[i]) - search->best) >> shift, HISTOGRAM_BINS)]++;
    int32_t bin = 1;
    for (size_t kept = bins[0]; bin < HISTOGRAM_BINS && (kept += bins[bin]) <= search->max_active;) bin++;
    return search->best + MIN(search->beam, bin << shift);
}

SPECIALISED void activate(eg_search *search, uint32_t number, bool usual) {
    const size_t states = usual ? USUAL_STATES : search->states;
    eg_net_node *node = &search->network->nodes[number];
    instance *fresh = instance_at(search, node->slot = (uint32_t)search->count++, states);
    const model_state *last =
        &search->models[(size_t)node->hmm * states + (usual ? USUAL_STATES : search->state_counts[node->hmm]) - 1];
    *fresh = (instance){number, node->hmm, EG_NEVER, last->cost[EG_ADVANCE], last->senone};
    for (size_t i = 0; i < states; i++) fresh->tokens[i] = DEAD;
}

SPECIALISED bool enter_hmms(eg_search *search, bool usual, GError **err) {
    const size_t states = usual ? USUAL_STATES : search->states;
    eg_network *network = search->network;
    entry *entries = search->entries;
    size_t count = 0;
    for (size_t i = 0; i < search->entry_count; i++) {
        entries[count] = entries[i];
        count += rating(search, &entries[i]) <= search->threshold;
    }
    search->entry_count = 0;
    for (const entry *each = entries; each < entries + count; each++) {
        const uint32_t target = network->arcs[each->arc].target;
        if (target)
            __builtin_prefetch(&network->nodes[target]);
        else
            eg_network_expect(network, each->arc);
    }
    if (!eg_reserve(&search->instances, &search->capacity, search->count + count, instance_size(states), err))
        return false;
    for (const entry *each = entries; each < entries + count; each++) {
        uint32_t number = network->arcs[each->arc].target;
        if (!number && !(number = eg_network_follow(network, each->arc, err))) return false;
        if (!network->nodes[number].slot) activate(search, number, usual);
        instance *active = instance_at(search, network->nodes[number].slot, states);
        active->tokens[0] = MIN(active->tokens[0], each->path);
        active->best = MIN(active->best, rating(search, each));
    }
    return true;
}

/* Drops HMMs outside the beam, and lists the paths that can leave the others. */
SPECIALISED void prune_hmms(eg_search *search, bool usual) {
    const size_t states = usual ? USUAL_STATES : search->states;
    const int32_t threshold = search->threshold;
    eg_net_node *nodes = search->network->nodes;
    departure *leaving = search->exits;
    size_t count = search->count;
    for (size_t slot = count - 1; slot > 0; slot--) {
        instance *active = instance_at(search, slot, states);
        if (active->best > threshold) {
            const uint32_t dropped = active->node;
            if (slot < --count) memcpy(active, instance_at(search, count, states), instance_size(states));
            nodes[active->node].slot = (uint32_t)slot;
            nodes[dropped].slot = 0;
            continue;
        }
        *leaving =
            (departure){exit_of(search, active, usual), active->node, search->emissions[active->exit_senone].ahead};
        leaving += cost_of(leaving->path) + leaving->ahead <= threshold;
    }
    search->count = count;
    search->exit_count = (size_t)(leaving - search->exits);
}

SPECIALISED bool advance(eg_search *search, bool usual, GError **err) {
    const int32_t best = score_entries(search, advance_hmms(search, usual));
    /* With no path left, which takes states that cannot loop, costs stay as they are and everything is dropped. */
    search->best = best < REACHABLE ? best : 0;
    search->threshold = best < REACHABLE ? find_threshold(search) : 0;
    search->exit_count = 0;
    if (!enter_hmms(search, usual, err) ||
        !eg_reserve(&search->exits, &search->exit_capacity, search->count, sizeof(departure), err))
        return false;
    prune_hmms(search, usual);
    return true;
}

bool eg_search_advance(eg_search *search, GError **err) {
    return search->is_usual ? advance(search, true, err) : advance(search, false, err);
}
