/* From slots.h to states. Each pronunciation's first and last phones are copied once for every distinct HMM that their
 * neighbours can give them. */
#include "core/graph/graph.h"

#include "core/graph/slots.h"

enum { START = -1 };

/* The last phone of something built, waiting for a word that starts with `next`. */
typedef struct {
    int32_t phone, last, next;
    float cost;
    size_t slot; /* where it waits, while it is among the later ends */
} loose_end;

typedef struct {
    int32_t from, to; /* graph phones, or START; `to` is the number of phones for the end */
    float cost;
} phone_link;

typedef struct {
    eg_graph *graph;
    eg_hmm_table *table;
    const eg_slots *row;
    GArray *links;
    GArray *hmms;              /* int32_t, parallel to the graph's phones */
    GArray *ends, *later_ends; /* loose_end: before the present slot, and before later ones */
    GArray *rights;            /* int32_t: the phones that can follow the present slot */
    size_t slot;
    const eg_graph_opts *opts;
} builder;

static GArray *new_array(size_t element_size) { return g_array_sized_new(false, false, (guint)element_size, 64); }

static void clear_builder(builder *b) {
    GArray *arrays[] = {b->links, b->hmms, b->ends, b->later_ends, b->rights};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++) g_array_unref(arrays[i]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(builder, clear_builder)

/* Without context, every neighbour counts as silence, and nothing is copied. */
static int32_t as_context(const builder *b, eg_unit unit) {
    return b->table->width > 0 ? unit.phone : b->table->silence;
}

static void add_right(builder *b, int32_t phone) {
    for (size_t i = 0; i < b->rights->len; i++)
        if (g_array_index(b->rights, int32_t, i) == phone) return;
    g_array_append_val(b->rights, phone);
}

/* Adds the phones that can come first from a slot on. */
/* NOLINTNEXTLINE(misc-no-recursion): jumps end at a word within two gaps */
static void add_rights(builder *b, size_t from) {
    if (from == b->row->slots->len) {
        add_right(b, b->table->silence);
        return;
    }
    const eg_word_slot *slot = eg_slot_at(b->row, from);
    for (size_t i = slot->first; i < slot->end; i++) add_right(b, as_context(b, eg_choice_at(b->row, i)->units[0]));
    for (size_t i = 0; slot->jumps && i < slot->jumps->len; i++)
        add_rights(b, g_array_index(slot->jumps, eg_jump, i).to);
}

static const eg_graph_word *word_at(const builder *b, int32_t word) {
    return &g_array_index(b->graph->words, eg_graph_word, word);
}

static const eg_graph_phone *phone_at(const builder *b, int32_t phone) {
    return &g_array_index(b->graph->phones, eg_graph_phone, phone);
}

static bool is_unmatched(const builder *b, int32_t phone) {
    return word_at(b, phone_at(b, phone)->word)->kind == EG_UNMATCHED;
}

static void link_phones(builder *b, int32_t from, int32_t to, float cost) {
    g_array_append_vals(b->links, &(phone_link){from, to, cost}, 1);
}

/* The graph phone for a unit in context: one from `reusable` on that has the same HMM, or a new one. -1 on error. */
static int32_t place_phone(builder *b, int32_t word, size_t index, int32_t left, int32_t right, size_t reusable,
                           GError **err) {
    const eg_word_choice *how = eg_choice_at(b->row, (size_t)word);
    if (word_at(b, word)->kind == EG_UNMATCHED) left = right = b->table->silence;
    const int32_t hmm = eg_hmm_table_find(b->table, how->units, how->count, index, left, right, err);
    if (hmm < 0) return -1;
    for (size_t phone = reusable; phone < b->hmms->len; phone++)
        if (g_array_index(b->hmms, int32_t, phone) == hmm) return (int32_t)phone;
    g_array_append_val(b->hmms, hmm);
    g_array_append_vals(b->graph->phones, &(eg_graph_phone){word, how->units[index], index == 0}, 1);
    return (int32_t)b->hmms->len - 1;
}

/* Copies of the word's last phone, for every right context. They are all the graph phones added by this call. */
static bool place_last(builder *b, int32_t word, int32_t left, GError **err) {
    const eg_word_choice *how = eg_choice_at(b->row, (size_t)word);
    const size_t first = b->hmms->len;
    for (size_t i = 0; i < b->rights->len; i++) {
        const int32_t right = g_array_index(b->rights, int32_t, i),
                      phone = place_phone(b, word, how->count - 1, left, right, first, err);
        if (phone < 0) return false;
        const loose_end end = {phone, as_context(b, how->units[how->count - 1]), right, .slot = b->slot + 1};
        g_array_append_val(b->later_ends, end);
    }
    return true;
}

static bool place_one_phone_word(builder *b, int32_t word, GError **err) {
    const eg_word_choice *how = eg_choice_at(b->row, (size_t)word);
    const loose_end *ends = (const loose_end *)b->ends->data;
    const int32_t own = as_context(b, how->units[0]);
    for (size_t i = 0; i < b->ends->len; i++) {
        size_t earliest = 0;
        while (ends[earliest].last != ends[i].last || ends[earliest].next != ends[i].next) earliest++;
        if (ends[i].next != own || earliest < i) continue;
        const int32_t first = (int32_t)b->hmms->len;
        if (!place_last(b, word, ends[i].last, err)) return false;
        for (size_t k = i; k < b->ends->len; k++)
            for (int32_t phone = first;
                 ends[k].next == own && ends[k].last == ends[i].last && phone < (int32_t)b->hmms->len; phone++)
                link_phones(b, ends[k].phone, phone, ends[k].cost + how->cost);
    }
    return true;
}

static bool place_longer_word(builder *b, int32_t word, GError **err) {
    const eg_word_choice *how = eg_choice_at(b->row, (size_t)word);
    int32_t previous = (int32_t)b->hmms->len;
    for (size_t i = 0; i < b->ends->len; i++) {
        const loose_end *end = &g_array_index(b->ends, loose_end, i);
        if (end->next != as_context(b, how->units[0])) continue;
        const int32_t phone = place_phone(b, word, 0, end->last, EG_NO_PHONE, (size_t)previous, err);
        if (phone < 0) return false;
        link_phones(b, end->phone, phone, end->cost + how->cost);
    }
    for (size_t index = 1; index < how->count; index++) {
        const int32_t first = (int32_t)b->hmms->len;
        if (index + 1 < how->count ? place_phone(b, word, index, EG_NO_PHONE, EG_NO_PHONE, (size_t)first, err) < 0
                                   : !place_last(b, word, EG_NO_PHONE, err))
            return false;
        for (; previous < first; previous++)
            for (int32_t phone = first; phone < (int32_t)b->hmms->len; phone++) link_phones(b, previous, phone, 0);
    }
    return true;
}

static void jump_ends(builder *b, const eg_jump *jump) {
    for (size_t i = 0; i < b->ends->len; i++) {
        loose_end end = g_array_index(b->ends, loose_end, i);
        end.cost += jump->cost;
        end.slot = jump->to;
        g_array_append_val(b->later_ends, end);
    }
}

/* Moves on to the next slot, and to the ends that wait for it. */
static void advance(builder *b) {
    b->slot++;
    g_array_set_size(b->ends, 0);
    guint left = 0;
    for (size_t i = 0; i < b->later_ends->len; i++) {
        const loose_end end = g_array_index(b->later_ends, loose_end, i);
        if (end.slot == b->slot)
            g_array_append_val(b->ends, end);
        else
            g_array_index(b->later_ends, loose_end, left++) = end;
    }
    g_array_set_size(b->later_ends, left);
}

static bool place_slots(builder *b, GError **err) {
    add_rights(b, 0);
    for (size_t i = 0; i < b->rights->len; i++)
        g_array_append_vals(b->ends, &(loose_end){START, b->table->silence, g_array_index(b->rights, int32_t, i)}, 1);
    for (; b->slot < b->row->slots->len; advance(b)) {
        const eg_word_slot *slot = eg_slot_at(b->row, b->slot);
        g_array_set_size(b->rights, 0);
        add_rights(b, b->slot + 1);
        for (size_t word = slot->first; word < slot->end; word++)
            if (!(eg_choice_at(b->row, word)->count == 1 ? place_one_phone_word : place_longer_word)(b, (int32_t)word,
                                                                                                     err))
                return false;
        for (size_t i = 0; slot->jumps && i < slot->jumps->len; i++)
            jump_ends(b, &g_array_index(slot->jumps, eg_jump, i));
    }
    for (size_t i = 0; i < b->ends->len; i++) {
        const loose_end *end = &g_array_index(b->ends, loose_end, i);
        if (end->next == b->table->silence) link_phones(b, end->phone, (int32_t)b->hmms->len, end->cost);
    }
    return true;
}

/* Links each gap's unmatched stretch to those 1, 2, 4 ... words later, so that a few frames can pass any number. */
static void link_skips(builder *b) {
    const int32_t phones = (int32_t)b->hmms->len;
    g_autoptr(GArray) firsts = new_array(sizeof(int32_t)); /* by gap: the first of its copies, which stand together */
    for (int32_t phone = 0; phone < phones; phone++)
        if (is_unmatched(b, phone) && (phone == 0 || phone_at(b, phone - 1)->word != phone_at(b, phone)->word))
            g_array_append_val(firsts, phone);
    const int32_t *first = (const int32_t *)firsts->data;
    for (size_t gap = 0; gap < firsts->len; gap++)
        for (int32_t phone = first[gap]; phone < phones && phone_at(b, phone)->word == phone_at(b, first[gap])->word;
             phone++)
            for (size_t words = 1; gap + words < firsts->len; words *= 2)
                link_phones(b, phone, first[gap + words], (float)(b->opts->skip * (double)words));
}

static int by_source(const void *a, const void *b) {
    return ((const phone_link *)a)->from - ((const phone_link *)b)->from;
}

static void add_exits(GArray *arcs, const phone_link *links, const phone_link *end, const int32_t *first_states,
                      float cost, int32_t offset) {
    for (; links < end; links++)
        g_array_append_vals(arcs, &(eg_arc){first_states[links->to], cost + links->cost, offset}, 1);
}

static void expand_phone(const builder *b, int32_t phone, const int32_t *first_states, const phone_link *links,
                         const phone_link *links_end, GArray *arcs) {
    const int32_t count = first_states[phone + 1] - first_states[phone];
    const eg_hmm_state *models = eg_hmm_states(b->table, g_array_index(b->hmms, int32_t, phone));
    static const float free_moves[EG_OFFSETS] = {0, 0, INFINITY};
    const bool unmatched = is_unmatched(b, phone);
    const bool is_any = unmatched || (b->opts->any_sound && phone_at(b, phone)->unit.phone == b->row->noise.phone);
    for (int32_t index = 0; index < count; index++) {
        const float *cost =
            unmatched ? free_moves
                      : eg_transition_at(eg_system_transitions(b->table->system), models[index].transition)->cost;
        eg_state *state = &b->graph->states[first_states[phone] + index];
        *state = (eg_state){is_any ? (int32_t)eg_senone_count(b->table) : models[index].senone,
                            models[index].transition,
                            phone,
                            index,
                            cost[EG_LOOP],
                            arcs->len};
        for (int32_t offset = EG_ADVANCE; offset < EG_OFFSETS; offset++) {
            if (!eg_has_move(cost, offset, (size_t)(count - index))) continue;
            if (index + offset < count)
                g_array_append_vals(arcs, &(eg_arc){first_states[phone] + index + offset, cost[offset], offset}, 1);
            else
                add_exits(arcs, links, links_end, first_states, cost[offset], offset);
        }
        state->arc_count = arcs->len - state->first_arc;
    }
}

static void count_frames_to_end(eg_graph *graph, eg_state *state) {
    state->frames_to_end = UINT32_MAX / 2;
    for (const eg_arc *arc = graph->arcs + state->first_arc; arc < graph->arcs + state->first_arc + state->arc_count;
         arc++) {
        const uint32_t frames = (size_t)arc->to == graph->state_count ? 0 : graph->states[arc->to].frames_to_end + 1;
        state->frames_to_end = MIN(state->frames_to_end, frames);
    }
}

static void expand_states(const builder *b) {
    eg_graph *graph = b->graph;
    const int32_t phones = (int32_t)b->hmms->len;
    g_autofree int32_t *first_states = g_new0(int32_t, (size_t)phones + 1);
    for (int32_t phone = 0; phone < phones; phone++)
        first_states[phone + 1] =
            first_states[phone] + (is_unmatched(b, phone)
                                       ? 1
                                       : (int32_t)eg_hmm_state_count(b->table, g_array_index(b->hmms, int32_t, phone)));
    graph->state_count = (size_t)first_states[phones];
    graph->states = g_new0(eg_state, graph->state_count + 2);
    eg_state *start = &graph->states[graph->state_count + 1];

    g_array_sort(b->links, by_source);
    GArray *arcs = g_array_sized_new(false, false, sizeof(eg_arc), (guint)(2 * graph->state_count));
    const phone_link *links = (const phone_link *)b->links->data, *last = links + b->links->len;
    for (int32_t phone = START; phone < phones; phone++) {
        const phone_link *first = links;
        while (links < last && links->from == phone) links++;
        if (phone == START) {
            add_exits(arcs, first, links, first_states, 0, EG_ADVANCE);
            start->arc_count = arcs->len;
        } else {
            expand_phone(b, phone, first_states, first, links, arcs);
        }
    }
    graph->arcs = (eg_arc *)g_array_free(arcs, false);
    for (size_t state = graph->state_count; state-- > 0;) count_frames_to_end(graph, &graph->states[state]);
    count_frames_to_end(graph, start);
}

static void clear_graph(void *object) {
    eg_graph *graph = object;
    eg_unref(graph->table);
    eg_unref(graph->strings);
    g_array_unref(graph->words);
    g_array_unref(graph->phones);
    g_free(graph->states);
    g_free(graph->arcs);
}

eg_graph *eg_graph_new(eg_hmm_table *table, const char *const *words, const eg_graph_opts *opts, GError **err) {
    eg_auto eg_graph *graph = eg_object_new(sizeof *graph, clear_graph);
    *graph = (eg_graph){eg_ref(table), eg_symbols_new(), new_array(sizeof(eg_graph_word)),
                        new_array(sizeof(eg_graph_phone))};
    eg_auto eg_slots *row = eg_slots_new(graph, words, opts, err);
    if (!row) return nullptr;
    g_auto(builder) b = {graph,
                         table,
                         row,
                         new_array(sizeof(phone_link)),
                         new_array(sizeof(int32_t)),
                         new_array(sizeof(loose_end)),
                         new_array(sizeof(loose_end)),
                         new_array(sizeof(int32_t)),
                         .opts = opts};
    if (!place_slots(&b, err)) return nullptr;
    if (opts->stray > 0) link_skips(&b);
    expand_states(&b);
    return eg_ref(graph);
}
