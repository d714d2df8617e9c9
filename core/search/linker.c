#include "core/search/linker.h"

#include "core/search/hypothesis.h"
#include "core/search/rescore.h"

#include <math.h>

/* Added to the beam until the language has been applied: the search rounds its costs. */
static constexpr double ROUNDING = 0.25;

/* Word ends that the same words can follow. Junctions are numbered from the utterance's end, which is 0. */
typedef struct {
    uint32_t frame;
    int32_t left, groups; /* the latter a row of the lexicon's group_sets; -1 for all */
} junction_key;

typedef struct {
    double after;    /* the least of its word ends' */
    size_t last_run; /* of segments that it was linked to */
} junction;

/* What is known of a word end that lies within the beam. */
typedef struct {
    double after; /* an estimate of the cost from here to the end */
    uint32_t junction;
} survivor;

/* A word between two frames, in its contexts. */
typedef struct {
    uint32_t place; /* of its leaf */
    int32_t model;  /* of its first phone */
    uint32_t junction;
    float acoustic;
    double onward; /* acoustic + after */
} segment;

typedef struct {
    const eg_lexicon *lexicon;
    const eg_search_result *result;
    double limit; /* on the cost of a path */
    eg_lattice *made;
    GArray *language_words;     /* int32_t, for each word of the lattice */
    GHashTable *words_by_place; /* the lattice's */
    eg_interner *junction_keys;
    GArray *junctions;
    GArray **starting;   /* by frame: its segments, or null */
    survivor *survivors; /* for the word ends of the present frame; junction 0 marks the others */
    size_t survivor_capacity, run_count;
    double most_gain; /* from a language cost so far: positive back-off weights can make one negative */
} linker;

static void clear_linker(linker *k) {
    eg_unref(k->made);
    eg_unref(k->junction_keys);
    g_array_unref(k->language_words);
    g_array_unref(k->junctions);
    g_hash_table_unref(k->words_by_place);
    for (size_t frame = 0; frame <= k->result->work.frames; frame++)
        if (k->starting[frame]) g_array_unref(k->starting[frame]);
    g_free(k->starting);
    g_free(k->survivors);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(linker, clear_linker)

static double cost_of(const eg_word_end *end) { return (double)end->cost / EG_UNITS_PER_NAT; }

static const eg_leaf *leaf_at(const eg_lexicon *lexicon, uint32_t place) {
    return &lexicon->leaves[lexicon->nodes[place].first_leaf];
}

static const eg_lexicon_node *child_towards(const eg_lexicon *lexicon, const eg_lexicon_node *parent, uint32_t place) {
    const eg_lexicon_node *child = &lexicon->nodes[parent->first_child];
    while (child->end_leaf <= lexicon->nodes[place].first_leaf) child++;
    return child;
}

static junction_key key_of(const linker *k, const eg_word_end *end) {
    if (end == k->result->ends) return (junction_key){0, k->lexicon->silence, -1};
    return (junction_key){end->end, leaf_at(k->lexicon, end->key.place)->last,
                          eg_lexicon_tail(k->lexicon, end->key.model)->groups};
}

static int32_t word_at(linker *k, uint32_t place) {
    int32_t number = GPOINTER_TO_INT(g_hash_table_lookup(k->words_by_place, &k->lexicon->nodes[place]));
    if (number != EG_EMPTY_WORD) return number;
    eg_symbols *strings = k->made->strings;
    const eg_leaf *leaf = leaf_at(k->lexicon, place);
    const eg_timed_word named = eg_word_at(k->lexicon, (eg_node_key){.place = place & 0x3fffffff}, strings);
    eg_lattice_word word = {eg_symbols_find(strings, named.spelling), eg_symbols_find(strings, named.variant), 0,
                            leaf->variant < 0 ? EG_LINK_PAUSE : EG_LINK_NOISE, leaf->cost};
    if (leaf->word >= 0) {
        word.kind = EG_LINK_WORD;
        word.like = eg_symbols_add(strings, eg_symbols_name(k->lexicon->language->words, leaf->word));
    }
    number = eg_intern(k->made->words, &word, sizeof word);
    if ((size_t)number == k->language_words->len) g_array_append_val(k->language_words, leaf->word);
    g_hash_table_insert(k->words_by_place, &k->lexicon->nodes[place], GINT_TO_POINTER(number));
    return number;
}

static double fixed_cost(linker *k, uint32_t place) {
    return eg_lattice_word_cost(eg_interner_key(k->made->words, word_at(k, place)), &k->result->weights);
}

/* Weighted; infinite if the word is impossible. */
static double language_cost(const linker *k, eg_lm_state state, uint32_t place) {
    const eg_language *language = k->lexicon->language;
    const int32_t word = leaf_at(k->lexicon, place)->word;
    const float cost = word < 0 ? 0 : language->cost(language, state, word, &state);
    return isinf(cost) ? INFINITY : k->result->weights.lm_weight * cost;
}

/* Records that a path can go on from a word end at this cost, and returns the word end's junction. */
static uint32_t survive(linker *k, const eg_word_end *end, survivor *known, double after) {
    /* No path beats the best: estimates that say so would widen the beam word by word. */
    after = MAX(after, k->result->cost - cost_of(end));
    if (!known->junction) {
        const junction_key key = key_of(k, end);
        *known = (survivor){after, (uint32_t)eg_intern(k->junction_keys, &key, sizeof key)};
        if (known->junction == k->junctions->len) g_array_append_vals(k->junctions, &(junction){after}, 1);
    }
    junction *at = &g_array_index(k->junctions, junction, known->junction);
    known->after = MIN(known->after, after);
    at->after = MIN(at->after, after);
    return known->junction;
}

/* True once for each junction and run. */
static bool first_visit(linker *k, uint32_t number) {
    junction *at = &g_array_index(k->junctions, junction, number);
    const bool is_first = at->last_run != k->run_count;
    at->last_run = k->run_count;
    return is_first;
}

static bool link_to_end(linker *k, const eg_word_end *ends, size_t count, GError **err) {
    const eg_search_result *result = k->result;
    k->run_count++;
    for (size_t i = 0; i < count; i++) {
        const eg_word_end *end = &ends[i];
        if (result->complete ? end->end < result->work.frames : end != &result->ends[result->best]) continue;
        const int32_t units = result->complete ? eg_end_cost(k->lexicon, &result->weights, end->key) : 0;
        const double unfinished = result->complete ? 0 : result->cost - cost_of(end);
        const double after = unfinished + (double)units / EG_UNITS_PER_NAT;
        if (units == EG_NEVER || cost_of(end) + after > k->limit) continue;
        const uint32_t from = survive(k, end, &k->survivors[i], after);
        if (first_visit(k, from) &&
            !eg_lattice_add_link(k->made, (eg_link){from, 0, EG_EMPTY_WORD, (float)unfinished}, err))
            return false;
    }
    return true;
}

static bool allows(const eg_lexicon *lexicon, int32_t groups, const eg_lexicon_node *group) {
    if (groups < 0) return true;
    size_t count = 0;
    const int32_t *members = eg_lexicon_row(lexicon->group_sets, groups, &count);
    for (size_t i = 0; i < count; i++)
        if (members[i] == group - lexicon->nodes) return true;
    return false;
}

/* A run is the segments that share a first frame, a leaf and a first HMM, so the same word ends can precede them. */
static bool link_run(linker *k, const segment *run, size_t length, const eg_word_end *ends, size_t count,
                     GError **err) {
    const eg_lexicon *lexicon = k->lexicon;
    const eg_lexicon_node *group = child_towards(lexicon, lexicon->nodes, run->place);
    const eg_lexicon_node *first = child_towards(lexicon, group, run->place);
    const int32_t word = word_at(k, run->place);
    double onward = INFINITY;
    for (size_t i = 0; i < length; i++) onward = MIN(onward, run[i].onward);
    onward += fixed_cost(k, run->place);
    k->run_count++;
    for (size_t i = 0; i < count; i++) {
        const eg_word_end *end = &ends[i];
        if (cost_of(end) + onward > k->limit + k->most_gain) continue;
        const junction_key key = key_of(k, end);
        if (!allows(lexicon, key.groups, group) || eg_lexicon_model(lexicon, first, key.left) != run->model) continue;
        const double after = language_cost(k, end->key.state, run->place) + onward;
        if (cost_of(end) + after > k->limit) continue;
        const uint32_t from = survive(k, end, &k->survivors[i], after);
        if (!first_visit(k, from)) continue;
        for (const segment *s = run; s < run + length; s++)
            if ((s == run || s->junction != s[-1].junction) &&
                !eg_lattice_add_link(k->made, (eg_link){from, s->junction, word, s->acoustic}, err))
                return false;
    }
    return true;
}

static int by_run(const void *a, const void *b) {
    const segment *x = a, *y = b;
    if (x->place != y->place) return x->place < y->place ? -1 : 1;
    if (x->model != y->model) return x->model < y->model ? -1 : 1;
    if (x->junction != y->junction) return x->junction < y->junction ? -1 : 1;
    return (x->acoustic > y->acoustic) - (x->acoustic < y->acoustic);
}

static bool link_segments(linker *k, const eg_word_end *ends, size_t count, GError **err) {
    g_autoptr(GArray) segments = g_steal_pointer(&k->starting[ends->end]);
    if (!segments) return true;
    g_array_sort(segments, by_run);
    const segment *run = (const segment *)segments->data, *last = run + segments->len;
    for (const segment *next = run; run < last; run = next) {
        while (next < last && next->place == run->place && next->model == run->model) next++;
        if (!link_run(k, run, (size_t)(next - run), ends, count, err)) return false;
    }
    return true;
}

static void add_segment(linker *k, const eg_word_end *end, survivor known) {
    const eg_lexicon *lexicon = k->lexicon;
    const eg_word_end *before = &k->result->ends[end->previous];
    const uint32_t place = end->key.place;
    const eg_lexicon_node *first = child_towards(lexicon, child_towards(lexicon, lexicon->nodes, place), place);
    const double language = language_cost(k, before->key.state, place);
    const double acoustic = cost_of(end) - cost_of(before) - language - fixed_cost(k, place);
    const segment added = {place, eg_lexicon_model(lexicon, first, key_of(k, before).left), known.junction,
                           (float)acoustic, acoustic + known.after};
    k->most_gain = MAX(k->most_gain, -language);
    if (!k->starting[before->end]) k->starting[before->end] = g_array_new(false, false, sizeof added);
    g_array_append_val(k->starting[before->end], added);
}

/* The word ends of one frame, when those of all later ones are done. */
static bool link_frame(linker *k, const eg_word_end *ends, size_t count, GError **err) {
    const eg_search_result *result = k->result;
    if (!eg_reserve(&k->survivors, &k->survivor_capacity, count, sizeof(survivor), err)) return false;
    memset(k->survivors, 0, count * sizeof(survivor));
    if (ends->end == result->ends[result->best].end && !link_to_end(k, ends, count, err)) return false;
    if (!link_segments(k, ends, count, err)) return false;
    for (size_t i = 0; i < count && ends->end > 0; i++)
        if (k->survivors[i].junction) add_segment(k, &ends[i], k->survivors[i]);
    return true;
}

static eg_lattice *apply_language(linker *k, GError **err) {
    eg_lattice *made = k->made;
    const size_t count = made->node_count = k->junctions->len;
    g_autofree uint32_t *numbers = g_new(uint32_t, count);
    g_autofree double *ceilings = g_new(double, count);
    made->frames = g_new(uint32_t, count);
    for (size_t i = 0; i < count; i++) {
        made->frames[i] = ((const junction_key *)eg_interner_key(k->junction_keys, (int32_t)i))->frame;
        numbers[i] = (uint32_t)(count - 1 - i);
        ceilings[count - 1 - i] = k->limit - g_array_index(k->junctions, junction, i).after;
    }
    eg_lattice_renumber(made, numbers);
    const eg_expansion how = {k->lexicon->language, (const int32_t *)k->language_words->data, k->result->weights,
                              k->result->lattice_beam, ceilings};
    return eg_lattice_expand(made, &how, nullptr, err);
}

eg_lattice *eg_lattice_link(const eg_lexicon *lexicon, const eg_search_result *result, const eg_run *run,
                            GError **err) {
    g_auto(linker) k = {lexicon,
                        result,
                        result->cost + result->lattice_beam + ROUNDING,
                        eg_lattice_new(nullptr),
                        g_array_new(false, true, sizeof(int32_t)),
                        g_hash_table_new(nullptr, nullptr),
                        eg_interner_new(),
                        g_array_new(false, true, sizeof(junction)),
                        g_new0(GArray *, result->work.frames + 1)};
    k.made->complete = result->complete;
    g_array_set_size(k.language_words, 1);
    g_array_set_size(k.junctions, 1);
    eg_intern(k.junction_keys, &(junction_key){(uint32_t)result->work.frames, -1, -1}, sizeof(junction_key));
    for (size_t end = result->count, first = end; end > 0; end = first) {
        while (first > 0 && result->ends[first - 1].end == result->ends[end - 1].end) first--;
        if (!eg_poll(run, EG_UNKNOWN_FRACTION, err) || !link_frame(&k, result->ends + first, end - first, err))
            return nullptr;
    }
    return apply_language(&k, err);
}
