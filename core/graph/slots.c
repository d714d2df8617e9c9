/* Before, between and after the words stands a gap:  ?pause? ?noise ?pause?? ?unmatched ?pause??. */
#include "core/graph/slots.h"

#include <math.h>

enum { MOST_WORDS = 1000000 };

typedef struct {
    eg_slots *row;
    eg_graph *graph;
    const eg_system *system;
    const eg_graph_opts *opts;
} builder;

static float cost_of(double probability) { return (float)log(1 / probability); }

static void add_choice(const builder *b, eg_word_kind kind, const char *written, const char *variant, int32_t position,
                       eg_word_choice how) {
    const eg_graph_word word = {kind, eg_symbols_add(b->graph->strings, written),
                                eg_symbols_add(b->graph->strings, variant), position};
    g_array_append_val(b->graph->words, word);
    g_array_append_val(b->row->choices, how);
}

/* Makes a slot of the choices since the last one, and returns its number. */
static size_t close_slot(eg_slots *row) {
    const size_t number = row->slots->len;
    g_array_append_vals(row->slots, &(eg_word_slot){number ? eg_slot_at(row, number - 1)->end : 0, row->choices->len},
                        1);
    return number;
}

static void add_jump(const eg_slots *row, size_t from, size_t to, float cost) {
    eg_word_slot *slot = eg_slot_at(row, from);
    if (!slot->jumps) slot->jumps = g_array_new(false, false, sizeof(eg_jump));
    g_array_append_vals(slot->jumps, &(eg_jump){to, cost}, 1);
}

static void add_pause(const builder *b, double probability) {
    if (probability <= 0) return;
    add_choice(b, EG_PAUSE, b->system->silence, b->system->silence, -1,
               (eg_word_choice){&b->row->silence, 1, cost_of(probability)});
    const size_t slot = close_slot(b->row);
    if (probability < 1) add_jump(b->row, slot, slot + 1, cost_of(1 - probability));
}

/* Adds the dictionary's fillers, and the noise phone unless it is one of them. Returns how many that makes. */
static size_t add_noises(const builder *b) {
    const eg_dictionary *dictionary = b->system->dictionary;
    const GArray *fillers = eg_hmm_table_fillers(b->graph->table);
    bool bare = b->row->noise.phone != EG_NO_PHONE;
    for (size_t i = 0; i < fillers->len; i++) {
        const int32_t number = g_array_index(fillers, int32_t, i);
        const eg_variant *variant = eg_dictionary_variant(dictionary, number);
        const eg_unit *units = eg_dictionary_units(dictionary, variant);
        g_autofree char *spelling = eg_dictionary_spelling(dictionary, number);
        add_choice(b, EG_FILLER, spelling, eg_symbols_name(dictionary->names, number), -1,
                   (eg_word_choice){units, variant->unit_count});
        bare &= variant->unit_count > 1 || units->phone != b->row->noise.phone;
    }
    if (bare) add_choice(b, EG_FILLER, b->system->noise, b->system->noise, -1, (eg_word_choice){&b->row->noise, 1});
    return fillers->len + bare;
}

static void add_noise(const builder *b, double pause) {
    const size_t count = b->opts->noise > 0 ? add_noises(b) : 0;
    if (count == 0) return;
    const size_t slot = close_slot(b->row);
    for (size_t i = eg_slot_at(b->row, slot)->first; i < b->row->choices->len; i++)
        g_array_index(b->row->choices, eg_word_choice, i).cost = cost_of(b->opts->noise / (double)count);
    add_pause(b, pause);
    add_jump(b->row, slot, b->row->slots->len, cost_of(1 - b->opts->noise));
}

static void add_unmatched(const builder *b, double pause, int32_t position) {
    if (b->opts->stray <= 0) return;
    add_choice(b, EG_UNMATCHED, "", b->system->noise, position,
               (eg_word_choice){&b->row->silence, 1, (float)b->opts->stray});
    const size_t slot = close_slot(b->row);
    add_pause(b, MIN(pause, 0.5));
    add_jump(b->row, slot, b->row->slots->len, 0);
}

/* `position` is that of the word after it. */
static void add_gap(const builder *b, double pause, int32_t position) {
    add_pause(b, pause);
    add_noise(b, pause);
    add_unmatched(b, pause, position);
}

bool eg_is_spoken(const eg_dictionary *dictionary, const char *written) {
    return !eg_is_unspoken(written) || (*written != '<' && eg_dictionary_find_written(dictionary, written) >= 0);
}

static bool add_word(const builder *b, const char *written, int32_t variant, int32_t position, GError **err) {
    const eg_dictionary *dictionary = b->system->dictionary;
    const bool has_noise = b->row->noise.phone != EG_NO_PHONE;
    if (variant < 0 && (b->opts->unknown == EG_UNKNOWN_IS_ERROR || !has_noise))
        return eg_fail(err, EG_EDATA, "the dictionary has no word \"%.100s\"; add it%s", written,
                       has_noise ? "" : ", or give the system a -noise phone");
    if (variant < 0)
        add_choice(b, EG_UNKNOWN, written, b->system->noise, position, (eg_word_choice){&b->row->noise, 1});
    while (variant >= 0) {
        const eg_variant *how = eg_dictionary_variant(dictionary, variant);
        const eg_unit *units = eg_dictionary_units(dictionary, how);
        add_choice(b, eg_system_is_filler(b->system, units, how->unit_count) ? EG_FILLER : EG_WORD, written,
                   eg_symbols_name(dictionary->names, variant), position,
                   (eg_word_choice){units, how->unit_count, eg_variant_cost(how)});
        variant = b->opts->variants ? how->next : -1;
    }
    return true;
}

/* `words` are the slots of the words. Fewer than half can go at each end, so one always stays. */
static void add_drops(const builder *b, const size_t *words, size_t count) {
    for (size_t dropped = 1; dropped <= (size_t)b->opts->edge_words && 2 * dropped < count; dropped++) {
        const float cost = (float)dropped * cost_of(b->opts->drop);
        add_jump(b->row, words[0], words[dropped], cost);
        add_jump(b->row, words[count - 1 - dropped] + 1, words[count - 1] + 1, cost);
    }
}

static bool add_slots(const builder *b, const char *const *words, GError **err) {
    g_autoptr(GArray) spoken = g_array_new(false, false, sizeof(size_t));
    int32_t position = 0;
    for (; words[position]; position++) {
        if (position == MOST_WORDS) return eg_fail(err, EG_EDATA, "a transcript can have at most %d words", MOST_WORDS);
        if (!eg_is_spoken(b->system->dictionary, words[position])) continue;
        const int32_t variant = eg_dictionary_find_written(b->system->dictionary, words[position]);
        add_gap(b, spoken->len ? b->opts->pause : b->opts->edge_pause, position);
        if (!add_word(b, words[position], variant, position, err)) return false;
        g_array_append_vals(spoken, &(size_t){close_slot(b->row)}, 1);
    }
    add_gap(b, spoken->len ? b->opts->edge_pause : 1, position);
    add_drops(b, (const size_t *)spoken->data, spoken->len);
    return true;
}

static void clear_slot(void *slot) { g_clear_pointer(&((eg_word_slot *)slot)->jumps, g_array_unref); }

static void clear_row(void *object) {
    g_array_unref(((eg_slots *)object)->choices);
    g_array_unref(((eg_slots *)object)->slots);
}

eg_slots *eg_slots_new(eg_graph *graph, const char *const *words, const eg_graph_opts *opts, GError **err) {
    const eg_system *system = graph->table->system;
    eg_auto eg_slots *row = eg_object_new(sizeof *row, clear_row);
    *row = (eg_slots){g_array_sized_new(false, false, sizeof(eg_word_choice), 64),
                      g_array_sized_new(false, false, sizeof(eg_word_slot), 64),
                      {(int16_t)graph->table->silence},
                      {(int16_t)eg_phones_find(system->dictionary->phones, system->noise)}};
    g_array_set_clear_func(row->slots, clear_slot);
    return add_slots(&(builder){row, graph, system, opts}, words, err) ? eg_ref(row) : nullptr;
}
