/* The HMM of one transcript: its words' variants, optional pauses and noises, optional words at its edges, and phones
 * in every context that they can have.
 * States are numbered so that every arc but a loop leads to a higher number. A graph never changes. */
#pragma once

#include "core/am/hmm_table.h"

/* An unmatched stretch is one state that stands for any sound. Its unit is silence, which is what its neighbours hear.
 * In a graph, its position is that of the next word. In an alignment it is `written` as the words, if any, whose place
 * it takes. */
typedef enum { EG_WORD, EG_UNKNOWN, EG_FILLER, EG_PAUSE, EG_UNMATCHED } eg_word_kind;

/* One way to say a word. Its strings are in the graph's `strings`. */
typedef struct {
    eg_word_kind kind;
    int32_t written;  /* as in the transcript */
    int32_t variant;  /* its name in the dictionary, or that of the phone of a pause or an unknown word */
    int32_t position; /* in the transcript; -1 for a pause or a noise that it does not have */
} eg_graph_word;

typedef struct {
    int32_t word;
    eg_unit unit;
    bool starts_word;
} eg_graph_phone;

typedef struct {
    int32_t to;
    float cost;
    int32_t offset; /* in the topology */
} eg_arc;

typedef struct {
    int32_t senone, transition;
    int32_t phone, index; /* state `index` of that graph phone */
    float loop_cost;
    uint32_t first_arc, arc_count;
    uint32_t frames_to_end; /* the fewest that must follow one spent here */
} eg_state;

typedef struct {
    eg_hmm_table *table;
    eg_symbols *strings;
    GArray *words, *phones;
    /* Two more than state_count: the one at state_count is the end, which emits nothing. After it stands the
     * start, which has only arcs. */
    eg_state *states;
    size_t state_count;
    eg_arc *arcs;
} eg_graph;

static inline const eg_state *eg_graph_start(const eg_graph *graph) { return &graph->states[graph->state_count + 1]; }
static inline const eg_graph_phone *eg_graph_phone_of(const eg_graph *graph, int32_t state) {
    return &g_array_index(graph->phones, eg_graph_phone, graph->states[state].phone);
}
static inline const eg_graph_word *eg_graph_word_of(const eg_graph *graph, int32_t state) {
    return &g_array_index(graph->words, eg_graph_word, eg_graph_phone_of(graph, state)->word);
}

typedef struct {
    double pause, edge_pause;
    bool variants;
    int unknown; /* a choice */
    double noise, drop;
    int edge_words;
    /* For core/search/tolerant.h, whose scorer has one senone more than the table, for any sound. */
    bool any_sound; /* the noise phone uses that senone */
    double stray;   /* if not 0, the cost of an unmatched stretch, which every gap then offers */
    double skip;    /* the cost of each word that a path leaves out, by going from one of those to a later one */
} eg_graph_opts;
enum { EG_UNKNOWN_IS_NOISE, EG_UNKNOWN_IS_ERROR };

#define EG_GRAPH_DEFAULTS {.pause = 0.3, .edge_pause = 0.8, .variants = true, .drop = 1e-12}
/* The rows, for a struct that holds these options at `at`. */
#define EG_GRAPH_ROWS(at)                                                                                                \
    {"-pause", EG_REAL, (at) + offsetof(eg_graph_opts, pause), 0, 1, "the probability of a pause between words"},        \
        {"-edgePause", EG_REAL, (at) + offsetof(eg_graph_opts, edge_pause), 0, 1, "that of a pause at either end"},      \
        {"-noise",                                                                                                       \
         EG_REAL,                                                                                                        \
         (at) + offsetof(eg_graph_opts, noise),                                                                          \
         0,                                                                                                              \
         0.99,                                                                                                           \
         "that of a noise between words or at either end: a filler of the dictionary, or the noise phone"},              \
        {"-edgeWordN",                                                                                                   \
         EG_INT,                                                                                                         \
         (at) + offsetof(eg_graph_opts, edge_words),                                                                     \
         0,                                                                                                              \
         100,                                                                                                            \
         "how many words at either end may be missing from the audio"},                                                  \
        {"-drop", EG_REAL, (at) + offsetof(eg_graph_opts, drop),                                                         \
         1e-100,  1,       "the factor on a path's probability for each of them that it leaves out"},                    \
        {"-variants", EG_BOOL, (at) + offsetof(eg_graph_opts, variants),                                                 \
         0,           0,       "offer every pronunciation, not only the first"},                                         \
        {"-unknown",   EG_CHOICE, (at) + offsetof(eg_graph_opts, unknown), 0, 0, "what a word with no pronunciation is", \
         "noise|error"}

/* Whether a word of a transcript gets a place in its graph. */
bool eg_is_spoken(const eg_dictionary *dictionary, const char *written);

/* `words` ends in null. The table grows. */
eg_graph *eg_graph_new(eg_hmm_table *table, const char *const *words, const eg_graph_opts *opts, GError **err);
