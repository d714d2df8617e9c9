#include "core/lex/missing.h"

#include "core/base/spelling.h"
#include "core/base/text.h"
#include "core/eval/edits.h"

enum { WORDS_IN_A_TASK = 32, LONGEST_WORD = 1000 };

/* Counts distinct texts. */
typedef struct {
    eg_symbols *texts;
    GArray *counts;
} tally;

static tally new_tally(void) { return (tally){eg_symbols_new(), g_array_new(false, true, sizeof(size_t))}; }

static void clear_tally(tally *t) {
    eg_unref(t->texts);
    g_array_unref(t->counts);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(tally, clear_tally)

static void add_to_tally(const tally *t, const char *text, size_t count) {
    const guint number = (guint)eg_symbols_add(t->texts, text);
    if (number == t->counts->len) g_array_set_size(t->counts, number + 1);
    g_array_index(t->counts, size_t, number) += count;
}

static void clear_missing(void *word) { g_free(((eg_missing_word *)word)->spelling); }

/* Ties go by spelling, with small letters before capitals. */
static int by_falling_count(const void *left, const void *right) {
    const eg_missing_word *a = left, *b = right;
    if (a->count != b->count) return a->count < b->count ? 1 : -1;
    const int order = g_ascii_strcasecmp(a->spelling, b->spelling);
    return order ? order : strcmp(b->spelling, a->spelling);
}

static GArray *new_missing_words(void) {
    GArray *words = g_array_new(false, false, sizeof(eg_missing_word));
    g_array_set_clear_func(words, clear_missing);
    return words;
}

static GArray *missing_spellings(const eg_dictionary *dictionary, const char *const *written) {
    g_auto(tally) all = new_tally(), bare = new_tally();
    for (; *written; written++) add_to_tally(&all, *written, 1);
    for (int32_t i = 0; i < (int32_t)all.counts->len; i++) {
        const char *word = eg_symbols_name(all.texts, i);
        if (eg_is_unspoken(word) || eg_dictionary_find_written(dictionary, word) >= 0) continue;
        g_autofree char *spelling = eg_names_noise(word) ? g_strdup(word) : eg_spelling_bare(word);
        if (*spelling) add_to_tally(&bare, spelling, g_array_index(all.counts, size_t, i));
    }
    GArray *spellings = new_missing_words();
    for (int32_t i = 0; i < (int32_t)bare.counts->len; i++) {
        const eg_missing_word each = {g_strdup(eg_symbols_name(bare.texts, i)), g_array_index(bare.counts, size_t, i)};
        g_array_append_val(spellings, each);
    }
    g_array_sort(spellings, by_falling_count);
    return spellings;
}

GArray *eg_dictionary_missing(const eg_dictionary *dictionary, const char *const *written) {
    g_autoptr(GArray) spellings = missing_spellings(dictionary, written);
    eg_auto eg_symbols *keys = eg_symbols_new();
    GArray *words = new_missing_words();
    for (size_t i = 0; i < spellings->len; i++) {
        eg_missing_word *each = &g_array_index(spellings, eg_missing_word, i);
        g_autofree char *key = eg_spelling_key(each->spelling);
        const guint word = (guint)eg_symbols_add(keys, key);
        if (word == words->len) g_array_append_vals(words, &(eg_missing_word){g_steal_pointer(&each->spelling)}, 1);
        g_array_index(words, eg_missing_word, word).count += each->count;
    }
    g_array_sort(words, by_falling_count);
    return words;
}

/* A model beside a dictionary, whose phones may be numbered otherwise. */
typedef struct {
    const eg_joint_model *model;
    const eg_dictionary *dictionary;
    int16_t *phones; /* the dictionary's number for each of the model's; EG_NO_PHONE if it has none */
} guesser;

static void clear_guesser(guesser *g) { g_free(g->phones); }
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(guesser, clear_guesser)

static guesser new_guesser(const eg_joint_model *model, const eg_dictionary *dictionary) {
    int16_t *phones = g_new(int16_t, eg_symbols_count(model->phones) + 1);
    for (int32_t i = 0; i < (int32_t)eg_symbols_count(model->phones); i++)
        phones[i] = (int16_t)eg_phones_find(dictionary->phones, eg_symbols_name(model->phones, i));
    return (guesser){model, dictionary, phones};
}

/* In the dictionary's phones. A guess that needs others ends the list, since a worse one is no substitute for it. */
static size_t guess_word(const guesser *g, const char *word, eg_guess *guesses, size_t most) {
    const size_t count = eg_joint_model_guess(g->model, word, guesses, most);
    for (size_t i = 0; i < count; i++)
        for (int16_t *phone = guesses[i].phones; phone < guesses[i].phones + guesses[i].count; phone++)
            if ((*phone = g->phones[*phone]) == EG_NO_PHONE) return i;
    return count;
}

static const char *end_of_part(const char *at) {
    for (; *at; at = g_utf8_next_char(at)) {
        const gunichar character = g_utf8_get_char(at);
        if (strchr("/_,;:", *at) || character == 0x2026 /* an ellipsis */ || g_unichar_isspace(character) ||
            g_unichar_type(character) == G_UNICODE_DASH_PUNCTUATION)
            break;
    }
    return at;
}

static bool append_part(const guesser *g, const char *part, eg_guess *whole) {
    eg_guess sounds = {};
    const int32_t known = eg_dictionary_find_written(g->dictionary, part);
    if (known >= 0) {
        const eg_variant *variant = eg_dictionary_variant(g->dictionary, known);
        for (; sounds.count < variant->unit_count; sounds.count++)
            sounds.phones[sounds.count] = eg_dictionary_units(g->dictionary, variant)[sounds.count].phone;
    } else if (!guess_word(g, part, &sounds, 1)) {
        return false;
    }
    if (whole->count + sounds.count > EG_LONGEST_PRONUNCIATION) return false;
    memcpy(whole->phones + whole->count, sounds.phones, sounds.count * sizeof *sounds.phones);
    whole->count += sounds.count;
    return true;
}

static bool guess_compound(const guesser *g, const char *word, eg_guess *whole) {
    *whole = (eg_guess){1};
    for (const char *start = word, *end = word; *end; start = g_utf8_next_char(end)) {
        end = end_of_part(start);
        g_autofree char *part = g_strndup(start, end - start);
        if (!eg_is_punctuation(part) && !append_part(g, part, whole)) return false;
    }
    return whole->count > 0;
}

typedef struct {
    int32_t word;
    float probability;
    uint32_t first_unit, unit_count;
} new_variant;

typedef struct {
    GArray *variants, *units;
} additions;

static void clear_additions(void *object) {
    g_array_unref(((additions *)object)->variants);
    g_array_unref(((additions *)object)->units);
}

typedef struct {
    guesser guesser;
    const char *const *words;
    size_t word_count;
    const eg_guess_opts *opts;
    GPtrArray *results; /* additions, of each task */
} guessing;

static bool guess_words(void *context, eg_task *task, [[maybe_unused]] GError **err) {
    const guessing *job = context;
    additions *found = task->result = eg_object_new(sizeof *found, clear_additions);
    *found = (additions){g_array_new(false, false, sizeof(new_variant)), g_array_new(false, false, sizeof(eg_unit))};
    for (size_t w = task->index * WORDS_IN_A_TASK; w < MIN((task->index + 1) * WORDS_IN_A_TASK, job->word_count); w++) {
        const char *word = job->words[w];
        if (eg_names_noise(word) || strlen(word) > LONGEST_WORD ||
            eg_dictionary_find_written(job->guesser.dictionary, word) >= 0)
            continue;
        eg_guess guesses[EG_MOST_GUESSES];
        const size_t count = *end_of_part(word) ? guess_compound(&job->guesser, word, guesses)
                                                : guess_word(&job->guesser, word, guesses, job->opts->variants);
        for (const eg_guess *guess = guesses; guess < guesses + count; guess++) {
            const double share = guess->probability / guesses->probability;
            if (share < job->opts->least) break;
            const new_variant variant = {(int32_t)w, (float)share, found->units->len, (uint32_t)guess->count};
            g_array_append_val(found->variants, variant);
            for (size_t i = 0; i < guess->count; i++)
                g_array_append_vals(found->units, &(eg_unit){guess->phones[i]}, 1);
        }
    }
    return true;
}

static bool keep_additions(void *context, [[maybe_unused]] size_t index, void *result, [[maybe_unused]] GError **err) {
    g_ptr_array_add(((guessing *)context)->results, eg_ref(result));
    return true;
}

static bool add_phones(eg_symbols *into, const eg_symbols *from, GError **err) {
    for (int32_t i = 0; i < (int32_t)eg_symbols_count(from); i++)
        if (!eg_records_add(&eg_phone_records, into, (const char *[]){eg_symbols_name(from, i)}, 1, err)) return false;
    return true;
}

bool eg_dictionary_add_guesses(eg_dictionary *dictionary, const eg_joint_model *model, const char *const *words,
                               const eg_guess_opts *opts, bool *added, const eg_run *run, GError **err) {
    if (eg_symbols_count(dictionary->phones) == 0 && !add_phones(dictionary->phones, model->phones, err)) return false;
    g_auto(guesser) g = new_guesser(model, dictionary);
    g_autoptr(GPtrArray) results = g_ptr_array_new_with_free_func((GDestroyNotify)eg_unref);
    guessing job = {g, words, g_strv_length((char **)words), opts, results};
    const size_t task_count = (job.word_count + WORDS_IN_A_TASK - 1) / WORDS_IN_A_TASK;
    if (!eg_parallel_for(&(eg_loop){task_count, &job, guess_words, keep_additions}, run, err)) return false;
    for (size_t task = 0; task < results->len; task++) {
        const additions *found = results->pdata[task];
        for (size_t i = 0; i < found->variants->len; i++) {
            const new_variant *each = &g_array_index(found->variants, new_variant, i);
            eg_dictionary_add(dictionary, words[each->word], &g_array_index(found->units, eg_unit, each->first_unit),
                              each->unit_count, fmaxf(each->probability, 1e-10F));
            added[each->word] = true;
        }
    }
    return true;
}

typedef struct {
    guesser guesser;
    const GArray *words; /* int32_t */
    eg_guess_score *score;
} testing;

static bool count_edits(const guesser *g, const eg_variant *variant, const eg_guess *guess, size_t *count,
                        GError **err) {
    int32_t reference[EG_LONGEST_PRONUNCIATION] = {}, hypothesis[EG_LONGEST_PRONUNCIATION] = {};
    for (size_t i = 0; i < variant->unit_count; i++)
        reference[i] = eg_dictionary_units(g->dictionary, variant)[i].phone;
    for (size_t i = 0; i < guess->count; i++) hypothesis[i] = g->phones[guess->phones[i]];
    g_autofree char *edits =
        eg_edit_alignment(reference, variant->unit_count, hypothesis, guess->count, eg_unit_costs, nullptr, err);
    *count = 0;
    for (const char *edit = edits; edit && *edit; edit++) *count += *edit != EG_CORRECT;
    return edits != nullptr;
}

static bool test_word(const guesser *g, int32_t word, eg_guess_score *score, GError **err) {
    eg_guess guess = {};
    eg_joint_model_guess(g->model, eg_symbols_name(g->dictionary->words, word), &guess, 1);
    size_t fewest = SIZE_MAX, length = 0;
    for (int32_t i = g_array_index(g->dictionary->first_variants, int32_t, word); i >= 0;) {
        const eg_variant *variant = eg_dictionary_variant(g->dictionary, i);
        size_t errors = 0;
        if (!count_edits(g, variant, &guess, &errors, err)) return false;
        if (errors < fewest) length = variant->unit_count;
        fewest = MIN(fewest, errors);
        i = variant->next;
    }
    score->wrong_words += fewest > 0;
    score->phones += length;
    score->errors += fewest;
    return true;
}

static bool test_words(void *context, eg_task *task, GError **err) {
    const testing *job = context;
    task->result = eg_object_new(sizeof(eg_guess_score), nullptr);
    for (size_t i = task->index * WORDS_IN_A_TASK; i < MIN((task->index + 1) * WORDS_IN_A_TASK, job->words->len); i++)
        if (!test_word(&job->guesser, g_array_index(job->words, int32_t, i), task->result, err)) return false;
    return true;
}

static bool add_score(void *context, [[maybe_unused]] size_t index, void *result, [[maybe_unused]] GError **err) {
    eg_guess_score *total = ((testing *)context)->score;
    const eg_guess_score *part = result;
    total->wrong_words += part->wrong_words;
    total->phones += part->phones;
    total->errors += part->errors;
    return true;
}

bool eg_joint_model_test(const eg_joint_model *model, const eg_dictionary *dictionary, int tenth, size_t most,
                         eg_guess_score *score, const eg_run *run, GError **err) {
    g_autoptr(GArray) words = g_array_new(false, false, sizeof(int32_t));
    const size_t step = tenth ? 10 : 1, count = (eg_symbols_count(dictionary->words) + step - MAX(tenth, 1)) / step;
    const size_t taken = most ? MIN(most, count) : count;
    for (size_t i = 0; i < taken; i++) {
        const int32_t word = (int32_t)(i * count / taken * step) + MAX(tenth, 1) - 1;
        if (!eg_names_noise(eg_symbols_name(dictionary->words, word))) g_array_append_val(words, word);
    }
    *score = (eg_guess_score){words->len};
    g_auto(guesser) g = new_guesser(model, dictionary);
    const size_t task_count = (words->len + WORDS_IN_A_TASK - 1) / WORDS_IN_A_TASK;
    if (!eg_parallel_for(&(eg_loop){task_count, &(testing){g, words, score}, test_words, add_score}, run, err))
        return false;
    score->phone_error_rate = 100.0 * (double)score->errors / (double)MAX(score->phones, 1);
    score->word_error_rate = 100.0 * (double)score->wrong_words / (double)MAX(score->words, 1);
    return true;
}
