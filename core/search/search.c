/* The search's frame loop, and the paths' way from one HMM to the next. */
#include "core/search/search_state.h"

#define NETWORK_BUDGET ((size_t)48 << 20)
enum { FIRST_CAPACITY = 1024 };

static void clear_search(void *object) {
    eg_search *search = object;
    eg_unref(search->network);
    void *arrays[] = {search->models,    search->state_counts, search->instances, search->exits, search->entries,
                      search->emissions, search->listed,       search->is_listed, search->ends};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++) g_free(arrays[i]);
}

eg_search *eg_search_new(const eg_lexicon *lexicon, const eg_weights *weights, GError **err) {
    eg_network *network = eg_network_new(lexicon, weights, err);
    if (!network) return nullptr;
    const size_t senones = eg_senone_count(lexicon->table);
    eg_search *search = eg_object_new(sizeof *search, clear_search);
    *search = (eg_search){network,
                          .count = 1,
                          .emissions = g_new0(emission, senones),
                          .listed = g_new(int32_t, senones + 1),
                          .is_listed = g_malloc0(senones),
                          .senone_count = senones};
    eg_search_copy_models(search, lexicon->table);
    search->instances = g_malloc_n(search->capacity = FIRST_CAPACITY, instance_size(search->states));
    search->entries = g_new(entry, search->entry_capacity = FIRST_CAPACITY);
    return search;
}

/* Lists the HMMs that a path can enter along these arcs for no more than `limit`, through nodes that emit nothing. */
static bool spread(eg_search *search, uint32_t arc, token path, int32_t limit, GError **err) {
    eg_network *network = search->network;
    for (const int32_t slack = limit - cost_of(path); network->arcs[arc].cost <= slack; arc++) {
        const eg_net_arc *along = &network->arcs[arc];
        const token onward = path + costing(along->cost);
        if (along->senone < 0) {
            const uint32_t arcs = along->target ? along->target : eg_network_follow(network, arc, err);
            if (!arcs || !spread(search, arcs, onward, limit, err)) return false;
            continue;
        }
        if (search->entry_count == search->entry_capacity &&
            !eg_reserve(&search->entries, &search->entry_capacity, search->entry_count + 1, sizeof(entry), err))
            return false;
        search->entries[search->entry_count] = (entry){onward, arc, along->senone};
        const bool is_promising = cost_of(onward) + search->emissions[along->senone].ahead <= search->threshold;
        search->entry_count += is_promising;
        search->work.refused += !is_promising;
    }
    return true;
}

static bool leave_hmms(eg_search *search, GError **err) {
    eg_network *network = search->network;
    for (size_t i = 0; i < search->exit_count; i++)
        __builtin_prefetch(&network->arcs[network->nodes[search->exits[i].node].arcs]);
    for (size_t i = 0; i < search->exit_count; i++) {
        departure leaving = search->exits[i];
        const eg_net_node *node = &network->nodes[leaving.node];
        const bool ends_word = node->key.kind == EG_AT_TAIL;
        if (ends_word && cost_of(leaving.path) + leaving.ahead > search->best + search->word_beam) continue;
        const uint32_t arcs = node->arcs ? node->arcs : eg_network_expand(network, leaving.node, err);
        if (!arcs || (ends_word && !eg_search_end_word(search, node, &leaving.path, err)) ||
            !spread(search, arcs, leaving.path, search->threshold - leaving.ahead, err))
            return false;
    }
    return true;
}

static inline size_t list_senone(eg_search *search, size_t listed, int32_t senone) {
    search->listed[listed] = senone;
    listed += !search->is_listed[senone];
    search->is_listed[senone] = true;
    return listed;
}

/* Emissions are stored less the last frame's best, which keeps all costs near zero. */
static void score_frame(eg_search *search, eg_scorer *scorer, size_t frame) {
    const int32_t best = search->best;
    emission *emissions = search->emissions;
    search->base += best;
    if (!scorer->selective) {
        const float *costs = scorer->score(scorer, frame, nullptr, 0);
#pragma omp simd
        for (size_t senone = 0; senone < search->senone_count; senone++)
            emissions[senone].cost = eg_to_units(costs[senone]) - best;
        return;
    }
    size_t listed = 0;
    for (size_t i = 0; i < search->entry_count; i++) listed = list_senone(search, listed, search->entries[i].senone);
    for (size_t slot = 1; slot < search->count; slot++) {
        const int32_t hmm = instance_at(search, slot, search->states)->hmm;
        for (size_t i = 0; i < search->state_counts[hmm]; i++)
            listed = list_senone(search, listed, search->models[(size_t)hmm * search->states + i].senone);
    }
    const float *costs = scorer->score(scorer, frame, search->listed, listed);
    for (const int32_t *senone = search->listed; senone < search->listed + listed; senone++) {
        emissions[*senone].cost = eg_to_units(costs[*senone]) - best;
        search->is_listed[*senone] = false;
    }
}

static void look_ahead(eg_search *search, eg_scorer *lookahead, size_t frame) {
    const float *costs = lookahead->score(lookahead, frame, nullptr, 0);
    emission *emissions = search->emissions;
#pragma omp simd
    for (size_t senone = 0; senone < search->senone_count; senone++)
        emissions[senone].ahead = eg_to_units(costs[senone]);
}

/* Starts the network afresh from the active nodes. */
static bool shrink_network(eg_search *search, GError **err) {
    eg_network *network = search->network;
    g_autofree eg_node_key *keys = g_new(eg_node_key, search->count);
    for (size_t slot = 1; slot < search->count; slot++)
        keys[slot] = network->nodes[instance_at(search, slot, search->states)->node].key;
    for (size_t i = 0; i < search->exit_count; i++) search->exits[i].node = network->nodes[search->exits[i].node].slot;
    eg_network_forget(network);
    for (uint32_t slot = 1; slot < search->count; slot++) {
        /* No memory is needed, and nodes are numbered as they come: each one's number is its slot. */
        if (!eg_network_node(network, keys[slot], err)) return false;
        network->nodes[slot].slot = instance_at(search, slot, search->states)->node = slot;
    }
    return true;
}

bool eg_search_start(eg_search *search, const eg_beams *beams, GError **err) {
    while (search->count > 1)
        search->network->nodes[instance_at(search, --search->count, search->states)->node].slot = 0;
    memset(search->emissions, 0, search->senone_count * sizeof(emission));
    search->threshold = search->beam = eg_to_units((float)beams->beam);
    search->word_beam = eg_to_units((float)beams->word_beam);
    search->max_active = (size_t)beams->max_active;
    search->lattice_beam = beams->lattice_beam;
    search->base = search->best = 0;
    search->exit_count = search->entry_count = 0;
    search->work = (eg_search_work){};
    const uint32_t arcs = eg_search_begin_words(search, err) ? eg_network_start(search->network, err) : 0;
    if (arcs) search->threshold += search->network->arcs[arcs].cost;
    return arcs && spread(search, arcs, 0, search->threshold, err);
}

bool eg_search_step(eg_search *search, eg_scorer *scorer, eg_scorer *lookahead, size_t frame, GError **err) {
    if (scorer->senones < search->senone_count)
        return eg_fail(err, EG_ESHAPE, "there are scores for %zu senones, but the system has %zu", scorer->senones,
                       search->senone_count);
    if (lookahead) look_ahead(search, lookahead, frame);
    if (!leave_hmms(search, err)) return false;
    score_frame(search, scorer, frame);
    if (!eg_search_advance(search, err)) return false;
    search->work.frames++;
    search->work.hmms += search->count - 1;
    if (search->end_count > search->collect_at) eg_search_collect_words(search);
    return eg_network_bytes(search->network) < NETWORK_BUDGET || shrink_network(search, err);
}
