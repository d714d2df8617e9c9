/* An entry of L letters and P phones is a grid in which cell (i, j) has used i letters and j phones, and a step
 * takes one letter and a run of up to `widest` phones. */
#include "core/lex/graphones.h"

#include "core/base/spelling.h"
#include "core/lex/letters.h"
#include "core/lm/vocabulary.h"

enum { LONGEST = 63, ENTRIES_IN_A_TASK = 4096, FEWEST_SYMBOL_USES = 20 };
static_assert(EG_FIRST_GRAPHONE == EG_UNK_WORD + 1, "graphones follow the marks of a vocabulary");

typedef struct {
    uint32_t first_letter, first_run;
    const eg_unit *units;
    int letter_count, phone_count;
} entry;

typedef struct {
    eg_symbols *alphabet;
    GArray *entries;
    GArray *letters;    /* int32_t, of all entries */
    int widest;         /* the most phones of a letter */
    eg_interner *runs;  /* of phones, as int16_t */
    GArray *run_at;     /* int32_t: for each entry, phone position 0..P and width 0..widest */
    int32_t *numbers;   /* by letter and run: the candidate's number; 0 if no entry can use it */
    GArray *candidates; /* eg_graphone; the first is unused */
    double *probabilities;
    int32_t *chosen; /* beside `letters`: the candidates of the likeliest rows, or 0 in an entry that has none */
} aligner;

static void clear_aligner(aligner *a) {
    eg_unref(a->alphabet);
    eg_unref(a->runs);
    g_array_unref(a->entries);
    g_array_unref(a->letters);
    g_array_unref(a->run_at);
    g_array_unref(a->candidates);
    g_free(a->numbers);
    g_free(a->probabilities);
    g_free(a->chosen);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(aligner, clear_aligner)

static entry *entry_at(const aligner *a, size_t index) { return &g_array_index(a->entries, entry, index); }
static const int32_t *letters_of(const aligner *a, const entry *e) {
    return &g_array_index(a->letters, int32_t, e->first_letter);
}
static eg_graphone *candidate_at(const aligner *a, size_t number) {
    return &g_array_index(a->candidates, eg_graphone, number);
}

static void gather_entries(const aligner *a, const eg_dictionary *dictionary, const bool *wanted) {
    for (int32_t i = 0; i < (int32_t)dictionary->variants->len; i++) {
        const eg_variant *variant = eg_dictionary_variant(dictionary, i);
        const char *word = eg_symbols_name(dictionary->words, variant->word);
        int32_t letters[EG_MOST_LETTERS];
        const size_t count = wanted[i] && !eg_names_noise(word) ? eg_letters_add(a->alphabet, word, letters) : 0;
        if (count == 0 || count > LONGEST || variant->unit_count > LONGEST) continue;
        const entry e = {a->letters->len, 0, eg_dictionary_units(dictionary, variant), (int)count, variant->unit_count};
        g_array_append_val(a->entries, e);
        g_array_append_vals(a->letters, letters, (guint)count);
    }
}

/* Two phones, as in x; or what 99% of the entries need, in a script whose letters are syllables. */
static int choose_widest(const aligner *a) {
    int widest = 2;
    for (; widest < EG_MOST_GRAPHONE_PHONES; widest++) {
        size_t misfits = 0;
        for (size_t i = 0; i < a->entries->len; i++)
            misfits += entry_at(a, i)->phone_count > widest * entry_at(a, i)->letter_count;
        if (100 * misfits <= a->entries->len) break;
    }
    return widest;
}

/* The 3 of mp3 teaches nothing about 1339, but that of ma3 is a letter where a dictionary writes tones so. */
static void drop_odd_entries(const aligner *a) {
    g_autofree size_t *uses = g_new0(size_t, eg_symbols_count(a->alphabet) + 1);
    g_autofree bool *is_odd = g_new0(bool, eg_symbols_count(a->alphabet) + 1);
    for (size_t i = 0; i < a->letters->len; i++) uses[g_array_index(a->letters, int32_t, i)]++;
    for (int32_t letter = 0; letter < (int32_t)eg_symbols_count(a->alphabet); letter++)
        is_odd[letter] = eg_letter_kind_of(eg_symbols_name(a->alphabet, letter)) == EG_SYMBOL &&
                         uses[letter] < MAX(FEWEST_SYMBOL_USES, a->entries->len / 100);
    guint kept = 0;
    for (size_t i = 0; i < a->entries->len; i++) {
        const entry *e = entry_at(a, i);
        bool usable = e->phone_count <= a->widest * e->letter_count;
        for (int at = 0; at < e->letter_count; at++) usable &= !is_odd[letters_of(a, e)[at]];
        if (usable) *entry_at(a, kept++) = *e;
    }
    g_array_set_size(a->entries, kept);
}

static void number_runs(const aligner *a, entry *e) {
    int16_t phones[LONGEST];
    int32_t runs[(LONGEST + 1) * (EG_MOST_GRAPHONE_PHONES + 1)], *run = runs;
    for (int j = 0; j < e->phone_count; j++) phones[j] = e->units[j].phone;
    for (int j = 0; j <= e->phone_count; j++)
        for (int width = 0; width <= a->widest; width++)
            *run++ = width && j + width <= e->phone_count ? eg_intern(a->runs, phones + j, width * sizeof *phones) : 0;
    e->first_run = a->run_at->len;
    g_array_append_vals(a->run_at, runs, (guint)(run - runs));
}

typedef struct {
    uint16_t from, to; /* cells; the first is 0 */
    int32_t candidate; /* or, from list_steps, its place in `numbers` */
} step;
enum { MOST_CELLS = (LONGEST + 1) * (LONGEST + 1), MOST_STEPS = MOST_CELLS * (EG_MOST_GRAPHONE_PHONES + 1) };

static int cell_count(const entry *e) { return (e->letter_count + 1) * (e->phone_count + 1); }

/* The steps that lie on some path through the grid, in order of letter. */
static size_t list_steps(const aligner *a, const entry *e, step *steps) {
    const int32_t *runs = &g_array_index(a->run_at, int32_t, e->first_run), *letters = letters_of(a, e);
    const int32_t run_count = (int32_t)eg_interner_count(a->runs);
    const int phones = e->phone_count, widest = a->widest;
    size_t count = 0;
    for (int i = 0; i < e->letter_count; i++) {
        const int least_after = phones - widest * (e->letter_count - i - 1);
        for (int j = MAX(0, least_after - widest); j <= MIN(phones, widest * i); j++)
            for (int width = MAX(0, least_after - j); width <= MIN(widest, phones - j); width++)
                steps[count++] =
                    (step){(uint16_t)(i * (phones + 1) + j), (uint16_t)((i + 1) * (phones + 1) + j + width),
                           letters[i] * run_count + runs[j * (widest + 1) + width]};
    }
    return count;
}

static size_t list_candidate_steps(const aligner *a, const entry *e, step *steps) {
    const size_t count = list_steps(a, e, steps);
    for (size_t s = 0; s < count; s++) steps[s].candidate = a->numbers[steps[s].candidate];
    return count;
}

static bool find_candidates(aligner *a, const eg_run *run, GError **err) {
    eg_intern(a->runs, "", 0);
    for (size_t i = 0; i < a->entries->len; i++) number_runs(a, entry_at(a, i));
    const size_t run_count = eg_interner_count(a->runs), places = eg_symbols_count(a->alphabet) * run_count;
    if (places > INT32_MAX || eg_symbols_count(a->alphabet) > UINT16_MAX)
        return eg_fail(err, EG_EDATA, "the dictionary has too many different letters and phones to learn from");
    if (!(a->numbers = eg_alloc(places, sizeof *a->numbers, err))) return false;
    g_autofree step *steps = g_new(step, MOST_STEPS);
    for (size_t i = 0; i < a->entries->len; i++) {
        for (size_t s = list_steps(a, entry_at(a, i), steps); s-- > 0;) a->numbers[steps[s].candidate] = 1;
        if (!eg_poll_seldom(run, i, err)) return false;
    }
    g_array_set_size(a->candidates, 1);
    for (size_t place = 0; place < places; place++) {
        if (!a->numbers[place]) continue;
        const int32_t phones = (int32_t)(place % run_count);
        eg_graphone candidate = {(uint16_t)(place / run_count),
                                 (uint16_t)(eg_interner_key_size(a->runs, phones) / sizeof *candidate.phones)};
        memcpy(candidate.phones, eg_interner_key(a->runs, phones), eg_interner_key_size(a->runs, phones));
        a->numbers[place] = (int32_t)a->candidates->len;
        g_array_append_val(a->candidates, candidate);
    }
    return true;
}

typedef struct {
    size_t size;
    double of[];
} counts;

static bool add_counts(void *into, const void *from, [[maybe_unused]] GError **err) {
    for (size_t i = 0; i < ((counts *)into)->size; i++) ((counts *)into)->of[i] += ((const counts *)from)->of[i];
    return true;
}

static size_t task_count(const aligner *a) { return (a->entries->len + ENTRIES_IN_A_TASK - 1) / ENTRIES_IN_A_TASK; }
static size_t task_end(const aligner *a, const eg_task *task) {
    return MIN((task->index + 1) * ENTRIES_IN_A_TASK, a->entries->len);
}

static bool count_candidates(void *context, eg_task *task, [[maybe_unused]] GError **err) {
    const aligner *a = context;
    counts *expected = task->result = eg_object_new(sizeof *expected + a->candidates->len * sizeof(double), nullptr);
    expected->size = a->candidates->len;
    g_autofree step *steps = g_new(step, MOST_STEPS);
    double forward[MOST_CELLS], backward[MOST_CELLS];
    for (size_t i = task->index * ENTRIES_IN_A_TASK; i < task_end(a, task); i++) {
        const step *end = steps + list_candidate_steps(a, entry_at(a, i), steps);
        const int cells = cell_count(entry_at(a, i));
        memset(forward, 0, cells * sizeof *forward);
        memset(backward, 0, cells * sizeof *backward);
        forward[0] = 1;
        for (const step *s = steps; s < end; s++) forward[s->to] += forward[s->from] * a->probabilities[s->candidate];
        if (!isnormal(forward[cells - 1])) continue;
        backward[cells - 1] = 1 / forward[cells - 1];
        for (const step *s = end; s-- > steps;) {
            const double onward = a->probabilities[s->candidate] * backward[s->to];
            backward[s->from] += onward;
            expected->of[s->candidate] += forward[s->from] * onward;
        }
    }
    return true;
}

/* The floor keeps the sums clear of subnormal numbers, which are slow. */
static void normalise(const aligner *a, const double *weights) {
    g_autofree double *totals = g_new0(double, eg_symbols_count(a->alphabet));
    for (size_t c = 1; c < a->candidates->len; c++) totals[candidate_at(a, c)->letter] += weights[c];
    for (size_t c = 1; c < a->candidates->len; c++)
        a->probabilities[c] = fmax(weights[c] / fmax(totals[candidate_at(a, c)->letter], 1e-10), 1e-10);
}

static bool estimate(aligner *a, int iterations, const eg_run *run, GError **err) {
    a->probabilities = g_new0(double, a->candidates->len);
    for (size_t c = 1; c < a->candidates->len; c++) a->probabilities[c] = candidate_at(a, c)->count == 1 ? 1 : 0.1;
    for (int i = 0; i < iterations; i++) {
        eg_auto counts *expected =
            eg_parallel_sum(&(eg_loop){task_count(a), a, count_candidates}, add_counts, run, err);
        if (!expected) return false;
        normalise(a, expected->of);
    }
    return true;
}

static bool choose_rows(void *context, eg_task *task, [[maybe_unused]] GError **err) {
    const aligner *a = context;
    g_autofree step *steps = g_new(step, MOST_STEPS);
    double best[MOST_CELLS];
    step arrival[MOST_CELLS] = {};
    for (size_t i = task->index * ENTRIES_IN_A_TASK; i < task_end(a, task); i++) {
        const entry *e = entry_at(a, i);
        const step *end = steps + list_candidate_steps(a, e, steps);
        memset(best, 0, cell_count(e) * sizeof *best);
        best[0] = 1;
        for (const step *s = steps; s < end; s++) {
            /* Rows with the same graphones, as for a doubled letter, must not be told apart by rounding. */
            const double through = best[s->from] * a->probabilities[s->candidate];
            if (through <= best[s->to] * (1 + 1e-9)) continue;
            best[s->to] = through;
            arrival[s->to] = *s;
        }
        for (int cell = cell_count(e) - 1, at = e->letter_count; at > 0 && best[cell] > 0; cell = arrival[cell].from)
            a->chosen[e->first_letter + --at] = arrival[cell].candidate;
    }
    return true;
}

static void clear_text(void *object) {
    eg_graphone_text *text = object;
    eg_unref(text->letters);
    g_array_unref(text->graphones);
    eg_phrases_clear(&text->rows);
}

eg_graphone_text *eg_graphone_text_new(void) {
    eg_graphone_text *text = eg_object_new(sizeof *text, clear_text);
    *text = (eg_graphone_text){eg_symbols_new(), g_array_new(false, false, sizeof(eg_graphone))};
    return text;
}

static eg_graphone_text *write_rows(const aligner *a, GError **err) {
    eg_auto eg_graphone_text *text = eg_graphone_text_new();
    g_autofree int32_t *words = g_new0(int32_t, a->candidates->len);
    for (size_t i = 0; i < a->letters->len; i++) words[a->chosen[i]] = 1;
    for (size_t c = 1; c < a->candidates->len; c++) {
        if (!words[c]) continue;
        eg_graphone graphone = *candidate_at(a, c);
        graphone.letter = (uint16_t)eg_symbols_add(text->letters, eg_symbols_name(a->alphabet, graphone.letter));
        words[c] = EG_FIRST_GRAPHONE + (int32_t)text->graphones->len;
        g_array_append_val(text->graphones, graphone);
    }
    for (size_t i = 0; i < a->entries->len; i++) {
        const entry *e = entry_at(a, i);
        const int32_t *chosen = a->chosen + e->first_letter;
        if (!*chosen) continue;
        int32_t row[LONGEST + 2] = {EG_START_WORD};
        for (int at = 0; at < e->letter_count; at++) row[e->letter_count - at] = words[chosen[at]];
        row[e->letter_count + 1] = EG_END_WORD;
        if (!eg_phrases_append(&text->rows, row, e->letter_count + 2, err)) return nullptr;
        text->row_count++;
    }
    return eg_ref(text);
}

eg_graphone_text *eg_graphones_align(const eg_dictionary *dictionary, const bool *wanted, int iterations,
                                     const eg_run *run, GError **err) {
    g_auto(aligner) a = {.alphabet = eg_symbols_new(),
                         .entries = g_array_new(false, false, sizeof(entry)),
                         .letters = g_array_new(false, false, sizeof(int32_t)),
                         .runs = eg_interner_new(),
                         .run_at = g_array_new(false, false, sizeof(int32_t)),
                         .candidates = g_array_new(false, true, sizeof(eg_graphone))};
    gather_entries(&a, dictionary, wanted);
    a.widest = choose_widest(&a);
    drop_odd_entries(&a);
    if (a.entries->len == 0) return eg_fail_null(err, EG_EDATA, "the dictionary has no word to learn from");
    const bool ok = find_candidates(&a, run, err) && estimate(&a, iterations, run, err) &&
                    (a.chosen = eg_alloc(a.letters->len, sizeof *a.chosen, err)) &&
                    eg_parallel_for(&(eg_loop){task_count(&a), &a, choose_rows}, run, err);
    return ok ? write_rows(&a, err) : nullptr;
}
