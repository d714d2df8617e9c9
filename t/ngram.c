/* The search's view of an n-gram model against the recursive definition, on seeded random ARPA files in which any
 * prefix, suffix, weight or sentence marker may be missing. */
#include "core/lm/ngram.h"
#include "core/base/random.h"
#include "core/lm/estimate.h"

#include <stdio.h>
#include <zlib.h>

/* A word is one letter; S and E stand for the markers. */
enum { WORDS = 6, LONGEST = 12 };
static const char letters[] = "abcdSE";

typedef struct {
    double log_probability, log_backoff;
} entry;

typedef struct {
    int order;
    bool has_start, has_end;
    GHashTable *entries; /* by their letters */
} reference;

static const char *spelling(char letter) {
    static const char *const names[WORDS] = {"a", "b", "c", "d", "<s>", "</s>"};
    return names[strchr(letters, letter) - letters];
}

static double reference_cost(const reference *model, const char *ngram) {
    const size_t length = strlen(ngram);
    if (length > (size_t)model->order) return reference_cost(model, ngram + 1);
    const entry *found = g_hash_table_lookup(model->entries, ngram);
    if (found) return -G_LN10 * found->log_probability;
    g_autofree char *history = g_strndup(ngram, length - 1);
    found = g_hash_table_lookup(model->entries, history);
    return (found ? -G_LN10 * found->log_backoff : 0) + reference_cost(model, ngram + 1);
}

static void add_entry(reference *model, const char *ngram, eg_random *random, GString *arpa) {
    if (g_hash_table_contains(model->entries, ngram) || (!model->has_start && strchr(ngram, 'S')) ||
        (!model->has_end && strchr(ngram, 'E')))
        return;
    entry values = {-3 * eg_random_uniform(random), eg_random_below(random, 4) ? 0.5 - eg_random_uniform(random) : 0};
    g_hash_table_insert(model->entries, g_strdup(ngram), g_memdup2(&values, sizeof values));
    g_string_append_printf(arpa, "%.9f", values.log_probability);
    for (const char *letter = ngram; *letter; letter++) g_string_append_printf(arpa, " %s", spelling(*letter));
    g_string_append_printf(arpa, values.log_backoff != 0 ? " %.9e\n" : "\n", values.log_backoff);
}

static reference write_random_model(int order, eg_random *random, const char *path) {
    reference model = {order, eg_random_below(random, 4) > 0, eg_random_below(random, 4) > 0,
                       g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    g_autoptr(GString) arpa = g_string_new("\\data\\\n\\1-grams:\n");
    for (int i = 0; i < WORDS; i++) add_entry(&model, (char[]){letters[i], 0}, random, arpa);
    for (int n = 2; n <= order; n++) {
        g_string_append_printf(arpa, "\\%d-grams:\n", n);
        for (size_t left = eg_random_below(random, (size_t)4 << n); left > 0; left--) {
            char ngram[LONGEST] = {};
            for (int i = 0; i < n; i++) ngram[i] = letters[eg_random_below(random, 4)];
            if (eg_random_below(random, 5) == 0) ngram[0] = 'S';
            if (eg_random_below(random, 5) == 0) ngram[n - 1] = 'E';
            add_entry(&model, ngram, random, arpa);
        }
    }
    g_string_append(arpa, "\\end\\\n");
    g_assert_true(g_file_set_contents_full(path, arpa->str, -1, G_FILE_SET_CONTENTS_NONE, 0600, nullptr));
    return model;
}

static void check_sentence(const eg_language *language, const reference *model, eg_random *random) {
    char text[LONGEST + 3] = {model->has_start ? 'S' : 0};
    double expected = 0, total = 0;
    eg_lm_state state = language->start;
    for (size_t left = eg_random_below(random, LONGEST); left > 0; left--) {
        const char letter = text[strlen(text)] = letters[eg_random_below(random, 4)];
        expected += reference_cost(model, text);
        total += language->cost(language, state, eg_symbols_find(language->words, spelling(letter)), &state);
    }
    text[strlen(text)] = 'E';
    if (model->has_end) expected += reference_cost(model, text);
    g_assert_cmpfloat_with_epsilon(total + language->end_cost(language, state), expected, 1e-4);
}

/* To the last bit. */
static void check_arcs(const eg_language *language, eg_lm_state state) {
    const eg_lm_arcs arcs = language->arcs(language, state);
    size_t arc = 0;
    for (int32_t word = 0; word < (int32_t)eg_symbols_count(language->words); word++) {
        eg_lm_state next = 0, shorter_next = 0;
        const float cost = language->cost(language, state, word, &next);
        g_assert_cmpuint(next, <, language->state_count);
        if (arc < arcs.count && arcs.words[arc] == word) {
            g_assert_cmpfloat(cost, ==, arcs.costs[arc++]);
            continue;
        }
        g_assert_true(arcs.backs_off && arcs.shorter < state);
        g_assert_cmpfloat(cost, ==, arcs.backoff_cost + language->cost(language, arcs.shorter, word, &shorter_next));
        g_assert_cmpuint(next, ==, shorter_next);
    }
    g_assert_cmpuint(arc, ==, arcs.count);
}

static void check_model(const char *path, const reference *model, eg_random *random) {
    eg_auto eg_ngram *ngram = eg_ngram_open(path, nullptr, nullptr, nullptr);
    const eg_language *language = (const eg_language *)ngram;
    g_assert_nonnull(language);
    for (int i = 0; i < 40; i++) check_sentence(language, model, random);
    for (eg_lm_state state = 0; state < language->state_count; state++) {
        check_arcs(language, state);
        g_assert_true(language->arcs(language, state).count > 0 || state == language->start || !model->has_end);
    }
}

static void test_random_models(const void *order) {
    for (uint64_t seed = 0; seed < 40; seed++) {
        eg_random random = {seed};
        const reference model = write_random_model(GPOINTER_TO_INT(order), &random, "random.arpa");
        check_model("random.arpa", &model, &random);
        eg_auto eg_ngram *ngram = eg_ngram_open("random.arpa", nullptr, nullptr, nullptr);
        g_assert_true(eg_ngram_save(ngram, "saved", nullptr) && eg_ngram_write(ngram, "written.gz", nullptr, nullptr));
        check_model("saved", &model, &random);
        check_model("written.gz", &model, &random);
        g_assert_true(remove("saved") == 0 && remove("written.gz") == 0);
        g_hash_table_unref(model.entries);
    }
}

/* Each number of a binary file is changed in turn, under a right checksum: it is refused, or it works. */
static void test_damaged_binary(void) {
    enum { CHECKSUM = 9, HEADER = 12 }; /* in 32-bit numbers */
    eg_random random = {5};
    g_hash_table_unref(write_random_model(3, &random, "random.arpa").entries);
    eg_auto eg_ngram *sound = eg_ngram_open("random.arpa", nullptr, nullptr, nullptr);
    g_autofree char *bytes = nullptr;
    size_t size = 0, refused = 0;
    g_assert_true(eg_ngram_save(sound, "saved", nullptr) && g_file_get_contents("saved", &bytes, &size, nullptr));
    for (size_t trial = 4 * HEADER; trial < size; trial++) {
        g_autofree uint32_t *numbers = g_memdup2(bytes, size);
        uint32_t *number = &numbers[trial / 4];
        *number = (uint32_t[]){0, *number + 1, *number - 1, UINT32_MAX}[trial % 4];
        numbers[CHECKSUM] = (uint32_t)crc32_z(0, (const Bytef *)(numbers + HEADER), size - 4 * HEADER);
        g_assert_true(g_file_set_contents_full("damaged", (char *)numbers, (gssize)size, 0, 0600, nullptr));
        g_autoptr(GError) error = nullptr;
        eg_auto eg_ngram *ngram = eg_ngram_open("damaged", nullptr, nullptr, &error);
        const eg_language *language = (const eg_language *)ngram;
        for (eg_lm_state state = 0; language && state < language->state_count; state++) check_arcs(language, state);
        eg_auto eg_ngram *pruned = ngram ? eg_ngram_prune(ngram, 0, 12, nullptr, nullptr) : nullptr;
        eg_auto eg_ngram *mixed =
            ngram ? eg_ngram_mix((const eg_ngram *[]){ngram, pruned}, (double[]){1, 1}, 2, nullptr, nullptr) : nullptr;
        if (ngram) g_assert_true(eg_ngram_write(mixed, "/dev/null", nullptr, nullptr));
        if (error) g_assert_cmpstr(error->message, ==, "damaged is damaged: its contents do not fit together");
        refused += !ngram;
        g_assert_true(remove("damaged") == 0);
    }
    g_assert_cmpuint(refused, >, size / 4);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, nullptr);
    for (int order = 1; order <= 5; order++) {
        g_autofree char *name = g_strdup_printf("/ngram/order%d", order);
        g_test_add_data_func(name, GINT_TO_POINTER(order), test_random_models);
    }
    g_test_add_func("/ngram/damaged-binary", test_damaged_binary);
    return g_test_run();
}
