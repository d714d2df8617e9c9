#include "core/pass/anchors.h"

#include "core/eval/edits.h"
#include "core/search/tolerant.h"

/* A piece ends at the first good pause after USUAL_SECONDS, or else at the best anchor before LONG_SECONDS. */
static constexpr double SHORTEST_SECONDS = 1.0;
static constexpr double USUAL_SECONDS = 5.0;
static constexpr double LONG_SECONDS = 25.0;
static constexpr double PAUSE_SECONDS = 0.15;
enum { ANCHOR_WORDS = 3, NO_MATCH = -1 };

/* Words as the dictionary numbers them. */
typedef struct {
    GArray *numbers; /* int32_t */
    GArray *places;  /* span: in the transcript's words, or in frames */
} sequence;

typedef struct {
    size_t first, end;
} span;

static sequence new_sequence(void) {
    return (sequence){g_array_new(true, true, sizeof(int32_t)), g_array_new(true, true, sizeof(span))};
}

static void clear_sequence(sequence *words) {
    g_array_unref(words->numbers);
    g_array_unref(words->places);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(sequence, clear_sequence)

static void append(sequence *words, int32_t number, span place) {
    g_array_append_val(words->numbers, number);
    g_array_append_val(words->places, place);
}

static int32_t number_of(const eg_dictionary *dictionary, const char *written) {
    const int32_t variant = eg_dictionary_find_written(dictionary, written);
    return variant < 0 ? NO_MATCH : eg_dictionary_variant(dictionary, variant)->word;
}

/* The start of each chunk counts as a word that matches nothing, so that there are places to cut in any sound. */
static void list_heard(sequence *heard, const eg_dictionary *dictionary, const eg_heard_chunk *chunk) {
    append(heard, NO_MATCH - 1, (span){chunk->first, chunk->first});
    for (size_t i = 0; chunk->hypothesis && i < chunk->hypothesis->count; i++) {
        const eg_timed_word *word = &chunk->hypothesis->words[i];
        if (!word->is_filler)
            append(heard, number_of(dictionary, word->spelling),
                   (span){chunk->first + word->start, chunk->first + word->end});
    }
}

typedef enum { GUESSED, ANCHORED, ANCHORED_IN_PAUSE } trust;

typedef struct {
    eg_cut cut;
    trust trust;
    size_t silence; /* frames between the words around it */
} candidate;

static bool is_anchor(const char *edits, size_t edit) {
    size_t before = 0, after = 0;
    while (before < MIN(edit, ANCHOR_WORDS) && edits[edit - 1 - before] == EG_CORRECT) before++;
    while (after < ANCHOR_WORDS && edits[edit + after] == EG_CORRECT) after++;
    return before + after >= 2 * ANCHOR_WORDS - 1;
}

/* One before each word that was heard, except the first. */
static GArray *list_candidates(const char *edits, const sequence *written, const sequence *heard, size_t word_count,
                               double shift) {
    GArray *candidates = g_array_new(false, false, sizeof(candidate));
    const span *positions = (const span *)written->places->data, *times = (const span *)heard->places->data;
    for (size_t edit = 0, i = 0, k = 0; edits[edit]; edit++) {
        if (edits[edit] != EG_DELETION && k > 0) {
            const size_t silence = times[k].first - MIN(times[k - 1].end, times[k].first);
            candidate next = {
                {times[k].first - silence / 2, i < written->places->len ? positions[i].first : word_count},
                GUESSED,
                silence};
            if (is_anchor(edits, edit))
                next.trust = (double)silence * shift >= PAUSE_SECONDS ? ANCHORED_IN_PAUSE : ANCHORED;
            g_array_append_val(candidates, next);
        }
        i += edits[edit] != EG_INSERTION;
        k += edits[edit] != EG_DELETION;
    }
    return candidates;
}

static bool can_search(eg_cut from, eg_cut to) { return eg_is_searchable(to.frame - from.frame, to.word - from.word); }

/* The candidate, from `next` on, that ends the piece after `from`; null if that piece is the last. */
static const candidate *choose(const candidate *next, const candidate *end, eg_cut from, eg_cut last, double shift) {
    const candidate *best = nullptr;
    for (; next < end && (double)(last.frame - MIN(next->cut.frame, last.frame)) * shift >= SHORTEST_SECONDS; next++) {
        const double seconds = ((double)next->cut.frame - (double)from.frame) * shift;
        if (seconds < SHORTEST_SECONDS) continue;
        if (best && (!can_search(from, next->cut) || (seconds > LONG_SECONDS && best->trust != GUESSED))) return best;
        if (next->trust == ANCHORED_IN_PAUSE && seconds >= USUAL_SECONDS) return next;
        if (!best || next->trust > best->trust ||
            (next->trust == best->trust && (next->trust == GUESSED || next->silence >= best->silence)))
            best = next;
    }
    return can_search(from, last) ? nullptr : best;
}

GArray *eg_find_cuts(const eg_dictionary *dictionary, const char *const *words, const eg_heard_chunk *chunks,
                     size_t chunk_count, size_t frames, double shift, const eg_run *run, GError **err) {
    g_auto(sequence) written = new_sequence(), heard = new_sequence();
    const eg_cut last = {frames, g_strv_length((char **)words)};
    for (size_t i = 0; i < last.word; i++)
        if (eg_is_spoken(dictionary, words[i])) append(&written, number_of(dictionary, words[i]), (span){i, i + 1});
    for (size_t i = 0; i < chunk_count; i++) list_heard(&heard, dictionary, &chunks[i]);
    g_autofree char *edits =
        eg_edit_alignment((const int32_t *)written.numbers->data, written.numbers->len,
                          (const int32_t *)heard.numbers->data, heard.numbers->len, eg_sclite_costs, run, err);
    if (!edits) return nullptr;
    g_autoptr(GArray) candidates = list_candidates(edits, &written, &heard, last.word, shift);
    GArray *cuts = g_array_append_vals(g_array_new(false, false, sizeof(eg_cut)), &(eg_cut){}, 1);
    const candidate *next = (const candidate *)candidates->data, *end = next ? next + candidates->len : nullptr;
    while ((next = choose(next, end, g_array_index(cuts, eg_cut, cuts->len - 1), last, shift)))
        g_array_append_vals(cuts, &next++->cut, 1);
    return g_array_append_val(cuts, last);
}
