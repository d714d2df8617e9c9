#include "core/search/consensus.h"

#include "core/search/paths.h"

#include <math.h>

enum { BAND = 24, MOST_ROUNDS = 10, POLL_LINKS = 1 << 14 };

/* Among alignments with as many errors, the one whose words are nearest in time to their slots wins; and a word in an
 * empty slot, where it can be counted, wins over one that is left out. */
static constexpr float PER_FRAME = 0.001F;
static constexpr float FARTHEST = 0.05F;
#define UNSLOTTED (1 + 2 * FARTHEST)
static constexpr double NEGLIGIBLE = 1e-9;

typedef enum { PAIRED, WORD_ALONE, SLOT_ALONE } move;

/* Position q comes after q slots. A node has a row for the `width` positions from its `lowest`. */
typedef struct {
    const eg_lattice *lattice;
    const double *shares; /* by link: its part of all that arrives at its node */
    const GArray *words;  /* eg_rival: the hypothesis */
    size_t slot_count, width;
    int32_t *wanted; /* by position: the spelling in the slot before it */
    float *middles;  /* and that slot's time */
    uint32_t *lowest;
    float *errors;  /* rows: expected, up to here */
    double *visits; /* rows: the probability that the alignment passes here */
    float *link_errors;
    uint8_t *link_moves;
} aligner;

static void clear_round(aligner *a) {
    void *arrays[] = {a->wanted, a->middles, a->lowest, a->errors, a->visits, a->link_errors, a->link_moves};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++) g_free(arrays[i]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(aligner, clear_round)

static double *arrival_shares(const eg_lattice *lattice, const eg_lattice_opts *opts) {
    double *shares = eg_lattice_posteriors(lattice, opts);
    g_autofree double *arriving = g_new0(double, lattice->node_count);
    for (size_t i = 0; i < lattice->link_count; i++) arriving[lattice->links[i].to] += shares[i];
    for (size_t i = 0; i < lattice->link_count; i++)
        if (shares[i] > 0) shares[i] /= arriving[lattice->links[i].to];
    return shares;
}

static void lay_out_slots(aligner *a) {
    double gap_start = 0;
    for (size_t i = 0; i < a->words->len; i++) {
        const eg_rival *word = &g_array_index(a->words, eg_rival, i);
        a->wanted[2 * i + 2] = word->spelling;
        a->middles[2 * i + 1] = (float)(gap_start + word->start) / 2;
        a->middles[2 * i + 2] = (float)(word->start + word->end) / 2;
        gap_start = word->end;
    }
    a->middles[a->slot_count] = (float)(gap_start + a->lattice->frames[a->lattice->node_count - 1]) / 2;
}

/* Centres each node's row on its time. A later frame never gets a lower row, whatever the order of the words' times. */
static void place_rows(aligner *a) {
    const eg_lattice *lattice = a->lattice;
    const size_t highest = a->slot_count + 1 - a->width;
    for (size_t node = 1; node < lattice->node_count; node++) {
        size_t low = 0, high = a->words->len;
        while (low < high) {
            const size_t middle = (low + high) / 2;
            if (g_array_index(a->words, eg_rival, middle).start < lattice->frames[node])
                low = middle + 1;
            else
                high = middle;
        }
        a->lowest[node] = (uint32_t)MIN(MAX(2 * low, BAND / 2) - BAND / 2, highest);
    }
    a->lowest[lattice->node_count - 1] = (uint32_t)highest;
}

/* Extends the row of the link's first node by its word, as far as the end of its second node's row. The results are
 * indexed from the first row's lowest position; returns how many there are. */
static size_t align_link(const aligner *a, const eg_link *link, int32_t word) {
    const size_t lowest = a->lowest[link->from], count = a->lowest[link->to] - lowest + a->width;
    const float *before = a->errors + link->from * a->width, alone = word ? UNSLOTTED : 0;
    const int32_t *wanted = a->wanted + lowest;
    const float *middles = a->middles + lowest, per_frame = word ? PER_FRAME : 0;
    const float middle = (float)(a->lattice->frames[link->from] + a->lattice->frames[link->to]) / 2;
    float least = a->link_errors[0] = before[0] + alone;
    a->link_moves[0] = WORD_ALONE;
    for (size_t q = 1; q < count; q++) {
        const float apart = MIN(per_frame * fabsf(middle - middles[q]), FARTHEST);
        const float paired = q <= a->width ? before[q - 1] + (float)(word != wanted[q]) + apart : INFINITY;
        const float word_alone = q < a->width ? before[q] + alone : INFINITY;
        const float slot_alone = least + (float)(wanted[q] != 0), consumed = MIN(paired, word_alone);
        least = a->link_errors[q] = MIN(consumed, slot_alone);
        a->link_moves[q] = slot_alone < consumed ? SLOT_ALONE : word_alone < paired ? WORD_ALONE : PAIRED;
    }
    return count;
}

static bool align_forward(aligner *a, const eg_run *run, GError **err) {
    for (size_t q = 1; q < a->width; q++) a->errors[q] = a->errors[q - 1] + (float)(a->wanted[q] != 0);
    for (size_t i = 0; i < a->lattice->link_count; i++) {
        if (i % POLL_LINKS == 0 && !eg_poll(run, EG_UNKNOWN_FRACTION, err)) return false;
        const eg_link *link = &a->lattice->links[i];
        const float *errors = a->link_errors + align_link(a, link, eg_link_spoken(a->lattice, link)) - a->width;
        float *row = a->errors + link->to * a->width;
#pragma omp simd
        for (size_t q = 0; q < a->width; q++) row[q] += (float)a->shares[i] * errors[q];
    }
    return true;
}

static void vote(GArray *slot, int32_t spelling, double posterior, double start, double end) {
    size_t i = 0;
    while (i < slot->len && g_array_index(slot, eg_rival, i).spelling != spelling) i++;
    if (i == slot->len) g_array_append_vals(slot, &(eg_rival){spelling}, 1);
    eg_rival *rival = &g_array_index(slot, eg_rival, i);
    *rival = (eg_rival){spelling, rival->posterior + posterior, rival->start + posterior * start,
                        rival->end + posterior * end};
}

/* Sends what passes through a link back along its alignment, and counts its word in the slots it is paired with. */
static void count_link(aligner *a, size_t number, GPtrArray *slots) {
    const eg_lattice *lattice = a->lattice;
    const eg_link *link = &lattice->links[number];
    const int32_t word = eg_link_spoken(lattice, link);
    const size_t count = align_link(a, link, word), offset = count - a->width;
    double *before = a->visits + link->from * a->width, passing = 0;
    for (size_t q = count; q-- > 0;) {
        if (q >= offset) passing += a->shares[number] * a->visits[link->to * a->width + q - offset];
        if (passing == 0 || a->link_moves[q] == SLOT_ALONE) continue;
        before[q - (a->link_moves[q] == PAIRED)] += passing;
        if (word && a->link_moves[q] == PAIRED)
            vote(slots->pdata[a->lowest[link->from] + q - 1], word, passing, lattice->frames[link->from],
                 lattice->frames[link->to]);
        passing = 0;
    }
}

static int by_posterior(const void *a, const void *b) {
    const eg_rival *x = a, *y = b;
    return x->posterior != y->posterior ? (x->posterior < y->posterior) - (x->posterior > y->posterior)
                                        : x->spelling - y->spelling;
}

static void close_slot(GArray *slot) {
    double rest = 1;
    for (size_t i = 0; i < slot->len; i++) {
        eg_rival *rival = &g_array_index(slot, eg_rival, i);
        rest -= rival->posterior;
        *rival = (eg_rival){rival->spelling, MIN(rival->posterior, 1), rival->start / rival->posterior,
                            rival->end / rival->posterior};
    }
    if (rest > NEGLIGIBLE) g_array_append_vals(slot, &(eg_rival){0, rest}, 1);
    g_array_sort(slot, by_posterior);
}

static GPtrArray *align_with(const eg_lattice *lattice, const double *shares, const GArray *words, const eg_run *run,
                             GError **err) {
    const size_t count = 2 * (size_t)words->len + 1, width = MIN(count + 1, BAND), nodes = lattice->node_count;
    g_auto(aligner) a = {lattice,
                         shares,
                         words,
                         count,
                         width,
                         g_new0(int32_t, count + 1),
                         g_new0(float, count + 1),
                         g_new0(uint32_t, nodes),
                         .link_errors = g_new0(float, count + 1),
                         .link_moves = g_new0(uint8_t, count + 1)};
    if (!(a.errors = eg_alloc(nodes, width * sizeof(float), err)) ||
        !(a.visits = eg_alloc(nodes, width * sizeof(double), err)))
        return nullptr;
    lay_out_slots(&a);
    place_rows(&a);
    if (!align_forward(&a, run, err)) return nullptr;
    g_autoptr(GPtrArray) slots = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (size_t i = 0; i < count; i++) g_ptr_array_add(slots, g_array_new(false, false, sizeof(eg_rival)));
    a.visits[nodes * width - 1] = 1;
    for (size_t i = lattice->link_count; i-- > 0;) {
        if (i % POLL_LINKS == 0 && !eg_poll(run, EG_UNKNOWN_FRACTION, err)) return nullptr;
        count_link(&a, i, slots);
    }
    for (size_t i = 0; i < count; i++) close_slot(slots->pdata[i]);
    return g_steal_pointer(&slots);
}

static const eg_rival *winner_of(const GArray *slot) { return (const eg_rival *)slot->data; }

/* Makes the winners of the slots the hypothesis, and says whether that changed it. */
static bool take_winners(const GPtrArray *slots, GArray *words) {
    bool changed = false;
    for (size_t i = 0; i < slots->len; i++)
        changed |= winner_of(slots->pdata[i])->spelling != (i % 2 ? g_array_index(words, eg_rival, i / 2).spelling : 0);
    g_array_set_size(words, 0);
    for (size_t i = 0; i < slots->len; i++)
        if (winner_of(slots->pdata[i])->spelling) g_array_append_vals(words, winner_of(slots->pdata[i]), 1);
    return changed;
}

static GArray *best_words(const eg_lattice *lattice, const eg_weights *weights) {
    g_autoptr(GArray) path = eg_lattice_best(lattice, weights);
    GArray *words = g_array_new(false, false, sizeof(eg_rival));
    for (size_t i = 0; i < path->len; i++) {
        const eg_link *link = eg_link_along(lattice, path, i);
        const eg_rival word = {eg_link_spoken(lattice, link), 1, lattice->frames[link->from],
                               lattice->frames[link->to]};
        if (word.spelling) g_array_append_val(words, word);
    }
    return words;
}

GPtrArray *eg_lattice_confusions(const eg_lattice *lattice, const eg_lattice_opts *opts, const eg_run *run,
                                 GError **err) {
    g_autofree double *shares = arrival_shares(lattice, opts);
    g_autoptr(GArray) words = best_words(lattice, &opts->weights);
    for (int round = 1;; round++) {
        g_autoptr(GPtrArray) slots = align_with(lattice, shares, words, run, err);
        if (!slots) return nullptr;
        if (take_winners(slots, words) && round < MOST_ROUNDS) continue;
        GPtrArray *used = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
        for (size_t i = 0; i < slots->len; i++) {
            GArray *slot = slots->pdata[i];
            if (slot->len > 1 || winner_of(slot)->spelling) g_ptr_array_add(used, g_array_ref(slot));
        }
        return used;
    }
}

GArray *eg_lattice_consensus(const eg_lattice *lattice, const eg_lattice_opts *opts, const eg_run *run, GError **err) {
    g_autoptr(GPtrArray) slots = eg_lattice_confusions(lattice, opts, run, err);
    if (!slots) return nullptr;
    GArray *spellings = g_array_new(false, false, sizeof(int32_t));
    for (size_t i = 0; i < slots->len; i++)
        if (winner_of(slots->pdata[i])->spelling)
            g_array_append_vals(spellings, &winner_of(slots->pdata[i])->spelling, 1);
    return spellings;
}
