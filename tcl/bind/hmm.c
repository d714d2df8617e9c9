#include "tcl/bind/hmm.h"
#include "tcl/bind/alignment.h"
#include "tcl/bind/records.h"

typedef struct {
    eg_system *system;
    char **words;
    eg_graph_opts opts;
    eg_graph *graph;
} hmm;

static void clear_hmm(void *object) {
    hmm *self = object;
    eg_unref(self->system);
    eg_unref(self->graph);
    g_strfreev(self->words);
}

static bool create(eg_call *c) {
    hmm *self = c->created = eg_object_new(sizeof *self, clear_hmm);
    self->system = eg_ref(c->arg[0].object);
    return true;
}

static bool is_current(const hmm *self) {
    return self->graph && self->graph->table->version == eg_system_structure_version(self->system);
}

static bool build(hmm *self, const char *const *words, const eg_graph_opts *opts, GError **err) {
    eg_auto eg_hmm_table *table = is_current(self) ? eg_ref(self->graph->table) : eg_hmm_table_new(self->system, err);
    eg_auto eg_graph *graph = table ? eg_graph_new(table, words, opts, err) : nullptr;
    if (graph) eg_assign(&self->graph, graph);
    return graph != nullptr;
}

const eg_graph *eg_hmm_graph(void *object, GError **err) {
    hmm *self = object;
    if (!self->words) return eg_fail_null(err, EG_ESTATE, "the HMM is empty; give it words with make");
    return is_current(self) || build(self, (const char *const *)self->words, &self->opts, err) ? self->graph : nullptr;
}

static bool make(eg_call *c) {
    hmm *self = c->self;
    if (!build(self, c->arg[0].words, c->opts, c->err)) return false;
    g_strfreev(self->words);
    self->words = g_strdupv((char **)c->arg[0].words);
    self->opts = *(const eg_graph_opts *)c->opts;
    return eg_return_size(c, self->graph->state_count);
}

static bool list_states(eg_call *c) {
    const eg_graph *graph = eg_hmm_graph(c->self, c->err);
    if (!graph) return false;
    Tcl_Obj *states = eg_tcl_list();
    for (int32_t i = 0; i < (int32_t)graph->state_count; i++) {
        g_autofree char *senone = eg_senone_name(graph->table, graph->states[i].senone);
        Tcl_Obj *state = eg_tcl_word(graph->strings, eg_graph_word_of(graph, i));
        eg_tcl_put(state, "phone",
                   eg_tcl_text(eg_symbols_name(graph->table->system->dictionary->phones,
                                               eg_graph_phone_of(graph, i)->unit.phone)));
        eg_tcl_put(state, "wordX", Tcl_NewIntObj(eg_graph_phone_of(graph, i)->word));
        eg_tcl_put(state, "phoneX", Tcl_NewIntObj(graph->states[i].phone));
        eg_tcl_put(state, "stateX", Tcl_NewIntObj(graph->states[i].index));
        eg_tcl_put(state, "senone", eg_tcl_text(senone));
        eg_tcl_append(states, state);
    }
    return eg_return(c, states);
}

static void append_arc(Tcl_Obj *arcs, const eg_graph *graph, size_t from, size_t to, float cost) {
    Tcl_Obj *fields[] = {from > graph->state_count ? eg_tcl_text("start") : eg_tcl_size(from),
                         to == graph->state_count ? eg_tcl_text("end") : eg_tcl_size(to), eg_tcl_float(cost)};
    eg_tcl_append(arcs, Tcl_NewListObj(G_N_ELEMENTS(fields), fields));
}

static bool list_arcs(eg_call *c) {
    const eg_graph *graph = eg_hmm_graph(c->self, c->err);
    if (!graph) return false;
    Tcl_Obj *arcs = eg_tcl_list();
    for (size_t i = 0; i <= graph->state_count; i++) {
        const size_t from = i == 0 ? graph->state_count + 1 : i - 1;
        const eg_state *state = &graph->states[from];
        if (i > 0 && !isinf(state->loop_cost)) append_arc(arcs, graph, from, from, state->loop_cost);
        for (const eg_arc *arc = graph->arcs + state->first_arc, *end = arc + state->arc_count; arc < end; arc++)
            append_arc(arcs, graph, from, (size_t)arc->to, arc->cost);
    }
    return eg_return(c, arcs);
}

static const eg_graph_opts make_defaults = EG_GRAPH_DEFAULTS;
static const eg_opt make_spec[] = {EG_GRAPH_ROWS(0), {}};

static const eg_method methods[] = {
    {"make",
     make,
     "Build the states for a transcript, and return their number.",
     {{"words", EG_WORDS, nullptr, "a list"}},
     {make_spec, &make_defaults, sizeof make_defaults},
     .example = "hmm make {hello world}"},
    {"states", list_states,
     "A dict for each state: word, variant, kind, phone, stateX and senone; and wordX and phoneX, which the states of "
     "one variant or phone share."},
    {"arcs", list_arcs, "All transitions, each as {from to cost}. States are numbers, or start and end."},
    {}};

const eg_type eg_hmm_type = {
    "HMM",
    "The states of one transcript, with every pronunciation and optional pauses.",
    {.run = create, .doc = "Make an empty HMM.", .args = {{"system", EG_OBJECT, "System", "its words and models"}}},
    {methods},
    .parts = (const eg_part[]){{"system", "System", "its words and models", .offset = offsetof(hmm, system)}, {}}};
