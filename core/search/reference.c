#include "core/search/reference.h"

#include "core/search/search_state.h"

/* The first try drops only paths this far behind; the second drops none. */
#define WIDE_BEAM ((int64_t)1500 * EG_UNITS_PER_NAT)
#define NO_BEAM (INT64_MAX / 2)

/* A node of the network that emits, after so many of the words. Vertex 0 is the start, and emits nothing. */
typedef struct {
    uint32_t node, position;
} vertex;

typedef struct {
    uint32_t to;
    int32_t cost, peak;
} edge;

/* A state of a vertex at one frame. */
typedef struct {
    int64_t cost;
    size_t from;
    uint32_t vertex, state;
    int32_t edge; /* that it came along, or -1 */
} cell;

typedef struct {
    eg_search *search;
    GPtrArray *leaves;     /* for each spoken word, a GArray of its leaves */
    eg_interner *vertices; /* vertex */
    GArray *edges, *first_edges;
    cell *cells;
    size_t cell_count, cell_capacity;
    size_t *latest; /* by vertex and state: its newest cell */
} finder;

static void clear_finder(finder *f) {
    g_ptr_array_unref(f->leaves);
    eg_unref(f->vertices);
    g_array_unref(f->edges);
    g_array_unref(f->first_edges);
    g_free(f->cells);
    g_free(f->latest);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(finder, clear_finder)

/* Adds a word's leaves, of which a filler has none. */
static eg_word_gap find_leaves(const eg_lexicon *lexicon, const char *word, GArray *leaves) {
    const eg_system *system = lexicon->table->system;
    const eg_dictionary *dictionary = system->dictionary;
    const int32_t first = eg_dictionary_find_written(dictionary, word);
    if (first < 0) return eg_is_unspoken(word) ? EG_KNOWN : EG_NOT_IN_DICTIONARY;
    const eg_variant *variant = eg_dictionary_variant(dictionary, first);
    for (uint32_t i = 0; i < lexicon->leaf_count; i++)
        if (lexicon->leaves[i].word >= 0 &&
            eg_dictionary_variant(dictionary, lexicon->leaves[i].variant)->word == variant->word)
            g_array_append_val(leaves, i);
    return leaves->len > 0 || eg_system_is_filler(system, eg_dictionary_units(dictionary, variant), variant->unit_count)
               ? EG_KNOWN
               : EG_NOT_IN_LANGUAGE;
}

eg_word_gap eg_word_gap_of(const eg_lexicon *lexicon, const char *word) {
    g_autoptr(GArray) leaves = g_array_new(false, false, sizeof(uint32_t));
    return find_leaves(lexicon, word, leaves);
}

static bool find_words(finder *f, const char *const *words, const eg_run *run, GError **err) {
    for (; *words; words++) {
        if (!eg_poll(run, EG_UNKNOWN_FRACTION, err)) return false;
        g_autoptr(GArray) leaves = g_array_new(false, false, sizeof(uint32_t));
        const eg_word_gap gap = find_leaves(f->search->network->lexicon, *words, leaves);
        if (gap != EG_KNOWN)
            return eg_fail(err, EG_ENAME, "the %s has no word \"%s\"",
                           gap == EG_NOT_IN_DICTIONARY ? "dictionary" : "language model", *words);
        if (leaves->len > 0) g_ptr_array_add(f->leaves, g_steal_pointer(&leaves));
    }
    return true;
}

static bool leads_to_word(const finder *f, const eg_lexicon_node *node, uint32_t position) {
    const GArray *leaves = position < f->leaves->len ? f->leaves->pdata[position] : nullptr;
    for (size_t i = 0; leaves && i < leaves->len; i++)
        if (g_array_index(leaves, uint32_t, i) >= node->first_leaf &&
            g_array_index(leaves, uint32_t, i) < node->end_leaf)
            return true;
    return false;
}

/* As the search's own spreading, along only those arcs that lead to a filler or the next word. */
static bool add_edges(finder *f, uint32_t arc, uint32_t position, edge so_far, GError **err) {
    eg_network *network = f->search->network;
    for (; network->arcs[arc].cost != EG_NEVER; arc++) {
        const eg_node_key key = network->arc_keys[arc];
        const eg_lexicon_node *node = &network->lexicon->nodes[key.place];
        if (!node->is_filler && key.kind != EG_AT_TAIL && !leads_to_word(f, node, position)) continue;
        const uint32_t target = eg_network_follow(network, arc, err);
        if (!target) return false;
        const vertex reached = {target, position + (key.kind == EG_AT_WORD && !node->is_filler)};
        edge onward = {0, so_far.cost + network->arcs[arc].cost};
        onward.peak = MAX(so_far.peak, onward.cost);
        if (network->arcs[arc].senone < 0) {
            if (!add_edges(f, target, reached.position, onward, err)) return false;
            continue;
        }
        onward.to = (uint32_t)eg_intern(f->vertices, &reached, sizeof reached);
        g_array_append_val(f->edges, onward);
    }
    return true;
}

static vertex vertex_at(const finder *f, uint32_t number) {
    return *(const vertex *)eg_interner_key(f->vertices, (int32_t)number);
}

static const eg_net_node *node_of(const finder *f, uint32_t number) {
    return &f->search->network->nodes[vertex_at(f, number).node];
}

static int32_t end_cost_of(const finder *f, uint32_t number) {
    const eg_network *network = f->search->network;
    return number > 0 && vertex_at(f, number).position == f->leaves->len && node_of(f, number)->key.kind == EG_AT_TAIL
               ? eg_end_cost(network->lexicon, &network->weights, node_of(f, number)->key)
               : EG_NEVER;
}

static bool make_graph(finder *f, const eg_run *run, GError **err) {
    eg_network *network = f->search->network;
    bool can_end = false;
    eg_intern(f->vertices, &(vertex){}, sizeof(vertex));
    for (uint32_t number = 0; number < eg_interner_count(f->vertices); number++) {
        const vertex from = vertex_at(f, number);
        g_array_append_val(f->first_edges, f->edges->len);
        const uint32_t arcs = number ? eg_network_expand(network, from.node, err) : eg_network_start(network, err);
        if (!arcs || !eg_poll(run, EG_UNKNOWN_FRACTION, err) ||
            !add_edges(f, arcs, from.position, (edge){.peak = -EG_NEVER}, err))
            return false;
        can_end |= end_cost_of(f, number) != EG_NEVER;
    }
    g_array_append_val(f->first_edges, f->edges->len);
    return can_end || eg_fail(err, EG_EDATA, "the language does not allow this sentence");
}

static const model_state *model_of(const finder *f, const cell *at) {
    return &f->search->models[(size_t)node_of(f, at->vertex)->hmm * f->search->states + at->state];
}

/* NO_MOVE if the HMM cannot be left from this state. */
static int32_t exit_cost_of(const finder *f, const cell *at) {
    if (at->vertex == 0) return 0;
    const uint32_t offset = f->search->state_counts[node_of(f, at->vertex)->hmm] - at->state;
    return offset < EG_OFFSETS ? model_of(f, at)->cost[offset] : NO_MOVE;
}

/* `first` is the first cell of the new frame. There is room for one cell for each state. */
static void arrive(finder *f, size_t first, cell arrival) {
    size_t *latest = &f->latest[arrival.vertex * f->search->states + arrival.state];
    if (*latest < first)
        f->cells[ *latest = f->cell_count++] = arrival;
    else if (arrival.cost < f->cells[*latest].cost)
        f->cells[*latest] = arrival;
}

static void leave_cell(finder *f, size_t number, size_t first) {
    const cell from = f->cells[number];
    const uint32_t count = from.vertex ? f->search->state_counts[node_of(f, from.vertex)->hmm] : 0;
    for (uint32_t offset = 0; offset < EG_OFFSETS && from.state + offset < count; offset++) {
        const int32_t cost = model_of(f, &from)->cost[offset];
        if (cost != NO_MOVE) arrive(f, first, (cell){from.cost + cost, number, from.vertex, from.state + offset, -1});
    }
    const int32_t exit_cost = exit_cost_of(f, &from);
    const guint *bounds = &g_array_index(f->first_edges, guint, from.vertex);
    for (guint i = bounds[0]; exit_cost != NO_MOVE && i < bounds[1]; i++) {
        const edge *along = &g_array_index(f->edges, edge, i);
        arrive(f, first, (cell){from.cost + exit_cost + along->cost, number, along->to, 0, (int32_t)i});
    }
}

/* Leaves the last frame's cells from *first on. */
static bool run_viterbi(finder *f, eg_scorer *scorer, int64_t beam, size_t *first, const eg_run *run, GError **err) {
    const size_t states = eg_interner_count(f->vertices) * f->search->states;
    g_free(f->latest);
    if (!(f->latest = eg_alloc(states, sizeof *f->latest, err)) ||
        !eg_reserve(&f->cells, &f->cell_capacity, 1, sizeof(cell), err))
        return false;
    f->cells[ *first = 0] = (cell){};
    f->cell_count = 1;
    int64_t best = 0;
    for (size_t frame = 0; frame < scorer->frames; frame++) {
        const size_t end = f->cell_count;
        if (!eg_poll(run, (double)frame / (double)scorer->frames, err) ||
            !eg_reserve(&f->cells, &f->cell_capacity, end + states, sizeof(cell), err))
            return false;
        for (size_t i = *first; i < end; i++)
            if (f->cells[i].cost - best <= beam) leave_cell(f, i, end);
        const float *costs = scorer->score(scorer, frame, nullptr, 0);
        best = NO_BEAM;
        for (cell *each = f->cells + (*first = end); each < f->cells + f->cell_count; each++) {
            each->cost += eg_to_units(costs[model_of(f, each)->senone]);
            best = MIN(best, each->cost);
        }
    }
    return true;
}

/* The cost of the path on leaving a word's last phone, without the look-ahead into the next. */
static int64_t word_end_cost(const finder *f, const cell *at) {
    return at->cost + exit_cost_of(f, at) - node_of(f, at->vertex)->ahead;
}

static const cell *best_ending(const finder *f, size_t first, int64_t *least) {
    const cell *best = nullptr;
    for (const cell *each = f->cells + first; each < f->cells + f->cell_count; each++) {
        const int32_t end_cost = end_cost_of(f, each->vertex);
        if (end_cost == EG_NEVER || exit_cost_of(f, each) == NO_MOVE) continue;
        const int64_t cost = word_end_cost(f, each) + end_cost;
        if (best && cost >= *least) continue;
        best = each;
        *least = cost;
    }
    return best;
}

static void clear_reference(void *object) {
    eg_unref(((eg_reference *)object)->words);
    g_free(((eg_reference *)object)->frames);
}

static eg_reference *trace_back(const finder *f, const cell *at, int64_t cost, size_t frames, GError **err) {
    eg_auto eg_reference *reference = eg_object_new(sizeof *reference, clear_reference);
    reference->frames = g_new(eg_reference_frame, frames);
    /* The word ends are listed from the last, so each one's predecessor is the next. */
    g_autoptr(GArray) ends = g_array_new(false, true, sizeof(eg_word_end));
    const eg_network *network = f->search->network;
    g_array_append_vals(ends, &(eg_word_end){.key.state = network->lexicon->language->start}, 1);
    bool leaves_node = true;
    for (size_t frame = frames; frame-- > 0; at = &f->cells[at->from]) {
        const eg_node_key key = node_of(f, at->vertex)->key;
        if (leaves_node && key.kind == EG_AT_TAIL)
            g_array_append_vals(ends, &(eg_word_end){ends->len + 1, (uint32_t)frame + 1, key, word_end_cost(f, at)}, 1);
        leaves_node = at->edge >= 0;
        const edge along = leaves_node ? g_array_index(f->edges, edge, at->edge) : (edge){};
        reference->frames[frame] =
            (eg_reference_frame){key,        (int32_t)at->state, model_of(f, at)->senone,
                                 at->cost,   leaves_node,        leaves_node ? exit_cost_of(f, &f->cells[at->from]) : 0,
                                 along.cost, along.peak};
    }
    g_array_index(ends, eg_word_end, ends->len - 1).previous = 0;
    const eg_search_result result = {(const eg_word_end *)ends->data,
                                     ends->len,
                                     1,
                                     true,
                                     (double)cost / EG_UNITS_PER_NAT,
                                     {frames},
                                     network->weights};
    return (reference->words = eg_hypothesis_new(network->lexicon, &result, nullptr, err)) ? eg_ref(reference)
                                                                                           : nullptr;
}

eg_reference *eg_reference_new(eg_search *search, const char *const *words, eg_scorer *scorer, const eg_run *run,
                               GError **err) {
    g_auto(finder) f = {search, g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref), eg_interner_new(),
                        g_array_new(false, false, sizeof(edge)), g_array_new(false, false, sizeof(guint))};
    if (!find_words(&f, words, run, err) || !make_graph(&f, run, err)) return nullptr;
    const int64_t beams[] = {WIDE_BEAM, NO_BEAM};
    for (size_t i = 0; i < G_N_ELEMENTS(beams); i++) {
        size_t first = 0;
        int64_t cost = 0;
        if (!run_viterbi(&f, scorer, beams[i], &first, run, err)) return nullptr;
        const cell *last = best_ending(&f, first, &cost);
        if (last) return trace_back(&f, last, cost, scorer->frames, err);
    }
    return eg_fail_null(err, EG_EDATA, "%zu frames are too few for this sentence", scorer->frames);
}
