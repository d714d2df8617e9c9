#include "core/graph/splice.h"

struct eg_splice {
    eg_system *system;
    eg_symbols *strings;
    GArray *words, *weights;              /* by word, as in eg_alignment */
    GArray *units, *starts, *confidences; /* by phone */
    GArray *states;                       /* by frame */
};

static void clear_splice(void *object) {
    eg_splice *splice = object;
    eg_unref(splice->system);
    eg_unref(splice->strings);
    GArray *arrays[] = {splice->words,  splice->weights,     splice->units,
                        splice->starts, splice->confidences, splice->states};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++) g_array_unref(arrays[i]);
}

static GArray *new_array(size_t element_size) { return g_array_new(false, true, (guint)element_size); }

eg_splice *eg_splice_new(const eg_system *system) {
    eg_splice *splice = eg_object_new(sizeof *splice, clear_splice);
    *splice = (eg_splice){eg_ref(system),           eg_symbols_new(),           new_array(sizeof(eg_aligned_word)),
                          new_array(sizeof(float)), new_array(sizeof(eg_unit)), new_array(sizeof(uint32_t)),
                          new_array(sizeof(float)), new_array(sizeof(uint8_t))};
    return splice;
}

size_t eg_splice_frames(const eg_splice *splice) { return splice->states->len; }

void eg_splice_reach(eg_splice *splice, size_t frames) {
    const uint8_t state = g_array_index(splice->states, uint8_t, splice->states->len - 1);
    while (splice->states->len < frames) g_array_append_val(splice->states, state);
}

/* The last word, if it is of this kind. */
static eg_graph_word *last_if(const eg_splice *splice, eg_word_kind kind) {
    if (splice->words->len == 0) return nullptr;
    eg_graph_word *last = &g_array_index(splice->words, eg_aligned_word, splice->words->len - 1).word;
    return last->kind == kind ? last : nullptr;
}

static void add_word(eg_splice *splice, eg_graph_word word, float confidence) {
    g_array_append_vals(splice->words, &(eg_aligned_word){word, splice->units->len}, 1);
    g_array_append_val(splice->weights, confidence);
}

static void add_phone(eg_splice *splice, eg_unit unit, float confidence) {
    g_array_append_val(splice->units, unit);
    g_array_append_vals(splice->starts, &(uint32_t){splice->states->len}, 1);
    g_array_append_val(splice->confidences, confidence);
}

static void add_unmatched(eg_splice *splice, const char *text, int32_t position, size_t frames) {
    eg_graph_word *word = last_if(splice, EG_UNMATCHED);
    if (!word) {
        const eg_system *system = splice->system;
        add_word(splice,
                 (eg_graph_word){EG_UNMATCHED, eg_symbols_add(splice->strings, text),
                                 eg_symbols_add(splice->strings, system->noise), position},
                 0);
        add_phone(splice, (eg_unit){(int16_t)eg_phones_find(system->dictionary->phones, system->silence)}, 0);
    } else if (*text) {
        const char *before = eg_symbols_name(splice->strings, word->written);
        g_autofree char *both = g_strconcat(before, *before ? " " : "", text, nullptr);
        if (!*before) word->position = position;
        word->written = eg_symbols_add(splice->strings, both);
    }
    g_array_set_size(splice->states, splice->states->len + (guint)frames);
}

void eg_splice_unmatched(eg_splice *splice, const char *const *transcript, size_t first, size_t end, size_t frames) {
    g_autoptr(GString) text = g_string_new("");
    for (size_t i = first; i < end; i++)
        if (eg_is_spoken(splice->system->dictionary, transcript[i]))
            g_string_append_printf(text, "%s%s", text->len ? " " : "", transcript[i]);
    add_unmatched(splice, text->str, text->len ? (int32_t)first : -1, frames);
}

static void copy_word(eg_splice *splice, const eg_alignment *from, size_t number, size_t position) {
    eg_graph_word word = from->words[number].word;
    const char *written = eg_symbols_name(from->strings, word.written);
    const size_t frames = eg_aligned_word_start(from, number + 1) - eg_aligned_word_start(from, number);
    if (word.position >= 0) word.position += (int32_t)position;
    if (word.kind == EG_UNMATCHED) {
        add_unmatched(splice, written, word.position, frames);
        return;
    }
    if (word.kind == EG_PAUSE && last_if(splice, EG_PAUSE)) {
        eg_splice_reach(splice, splice->states->len + frames);
        return;
    }
    word.written = eg_symbols_add(splice->strings, written);
    word.variant = eg_symbols_add(splice->strings, eg_symbols_name(from->strings, word.variant));
    add_word(splice, word, from->weights[number]);
    for (size_t i = from->words[number].first_phone; i < from->words[number + 1].first_phone; i++) {
        add_phone(splice, from->units[i], from->confidences[i]);
        g_array_append_vals(splice->states, from->states + from->starts[i], from->starts[i + 1] - from->starts[i]);
    }
}

void eg_splice_words(eg_splice *splice, const eg_alignment *from, size_t first, size_t end, size_t position) {
    for (size_t i = first; i < end; i++) copy_word(splice, from, i, position);
}

static void copy_array(void *to, GArray *from) {
    memcpy(to, from->data, (size_t)from->len * g_array_get_element_size(from));
}

eg_alignment *eg_splice_finish(const eg_splice *splice, double cost) {
    eg_alignment *alignment = eg_alignment_blank(splice->strings, splice->system->dictionary->phones,
                                                 splice->words->len, splice->units->len, splice->states->len);
    alignment->cost = cost;
    copy_array(alignment->words, splice->words);
    copy_array(alignment->units, splice->units);
    copy_array(alignment->starts, splice->starts);
    copy_array(alignment->states, splice->states);
    copy_array(alignment->weights = g_new(float, alignment->word_count), splice->weights);
    copy_array(alignment->confidences = g_new(float, alignment->phone_count), splice->confidences);
    return alignment;
}
