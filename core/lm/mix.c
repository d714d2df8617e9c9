#include "core/lm/estimate.h"
#include "core/lm/query.h"

#include <math.h>

enum { MOST_EM_STEPS = 1000 };

/* Adds a model's words, and returns their new numbers. A word joins an earlier model's that differs only in case,
 * unless this model tells the two apart. */
static int32_t *merge_words(eg_symbols *merged, const eg_symbols *words) {
    const int32_t count = (int32_t)eg_symbols_count(words);
    int32_t *numbers = g_new(int32_t, count);
    g_autofree bool *taken = g_new0(bool, eg_symbols_count(merged) + 1);
    eg_auto eg_speller *speller = eg_speller_new(merged);
    for (int32_t word = 0; word < count; word++)
        if ((numbers[word] = eg_symbols_find(merged, eg_symbols_name(words, word))) >= 0) taken[numbers[word]] = true;
    for (int32_t word = 0; word < count; word++) {
        const int32_t alike = numbers[word] < 0 ? eg_speller_find_folded(speller, eg_symbols_name(words, word)) : -1;
        if (alike >= 0 && !taken[alike]) taken[numbers[word] = alike] = true;
    }
    for (int32_t word = 0; word < count; word++)
        if (numbers[word] < 0) numbers[word] = eg_symbols_add(merged, eg_symbols_name(words, word));
    return numbers;
}

typedef struct {
    eg_phrases *phrases;
    const int32_t *numbers;
} collector;

static bool collect(void *context, uint32_t node [[maybe_unused]], const int32_t *words, int order, GError **err) {
    const collector *into = context;
    int32_t renumbered[EG_MAX_ORDER];
    for (int i = 0; i < order; i++) renumbered[i] = into->numbers[words[i]];
    return eg_phrases_append(into->phrases, renumbered, order, err);
}

/* The union of the models' n-grams. Adds to `numbers` an array for each model, as merge_words gives it. */
static eg_trie *unite(const eg_ngram *const *models, size_t count, GPtrArray *numbers, const eg_run *run,
                      GError **err) {
    eg_auto eg_symbols *vocabulary = eg_symbols_new();
    g_auto(eg_phrases) phrases = {};
    int order = 1;
    for (size_t i = 0; i < count; i++) {
        const eg_trie *trie = eg_ngram_trie(models[i]);
        g_ptr_array_add(numbers, merge_words(vocabulary, trie->vocabulary));
        order = MAX(order, trie->order);
        for (int n = 2; n <= trie->order; n++)
            if (!eg_trie_visit(trie, n, collect, &(collector){&phrases, numbers->pdata[i]}, run, err)) return nullptr;
    }
    g_auto(eg_phrase_index) index = {};
    return eg_trie_of_phrases(&phrases, EG_FROM_PHRASE_STARTS, vocabulary, order, &index, run, err);
}

/* Adds the model's weighted probability of each n-gram to the mixture's `costs`. */
static bool add_model(eg_trie *mixed, const eg_ngram *model, const int32_t *numbers, double weight, const eg_run *run,
                      GError **err) {
    const size_t word_count = eg_symbols_count(mixed->vocabulary);
    g_autofree int32_t *own_words = g_new(int32_t, word_count);
    for (size_t word = 0; word < word_count; word++) own_words[word] = EG_NO_WORD;
    for (int32_t word = 0; word < (int32_t)eg_symbols_count(eg_ngram_trie(model)->vocabulary); word++)
        own_words[numbers[word]] = word;
    g_autofree uint32_t *own_contexts = eg_alloc(eg_trie_contexts(mixed), sizeof *own_contexts, err);
    if (!own_contexts) return false;
    const int32_t start = eg_markers_of(mixed->vocabulary).start;
    for (uint32_t parent = 0; parent < eg_trie_contexts(mixed); parent++) {
        for (uint32_t node = mixed->children[parent]; node < mixed->children[parent + 1]; node++) {
            const int32_t word = own_words[mixed->words[node]];
            uint32_t context = own_contexts[parent];
            const double cost = eg_ngram_step(model, &context, word).cost;
            if (word != EG_NO_WORD) mixed->costs[node] += (float)(weight * exp(-MAX(cost, 0)));
            if (mixed->words[node] == start) context = eg_ngram_start_context(model);
            if (node < eg_trie_contexts(mixed)) own_contexts[node] = context;
        }
        if (!eg_poll_seldom(run, parent, err)) return false;
    }
    return true;
}

eg_ngram *eg_ngram_mix(const eg_ngram *const *models, const double *weights, size_t count, const eg_run *run,
                       GError **err) {
    double total = 0;
    for (size_t i = 0; i < count; i++) total += weights[i] >= 0 ? weights[i] : NAN;
    if (!(total > 0 && isfinite(total)))
        return eg_fail_null(err, EG_EARG, "the weights must be zero or more, and not all zero");
    g_autoptr(GPtrArray) numbers = g_ptr_array_new_with_free_func(g_free);
    eg_auto eg_trie *mixed = unite(models, count, numbers, run, err);
    if (!mixed) return nullptr;
    for (size_t i = 0; i < count; i++)
        if (!add_model(mixed, models[i], numbers->pdata[i], weights[i] / total, run, err)) return nullptr;
    for (uint32_t node = 1; node < eg_trie_nodes(mixed); node++)
        mixed->costs[node] = MIN(-logf(mixed->costs[node]), EG_NEVER_COST);
    return eg_trie_normalise(mixed, run, err) ? eg_ngram_new(mixed, err) : nullptr;
}

/* One model's column of a table that has a row for each position of the text. */
typedef struct {
    double *first;
    size_t stride;
} column;

static void store_probability(void *context, size_t position, eg_word_score score, bool is_known) {
    const column *into = context;
    if (is_known && score.word != EG_NO_WORD) into->first[position * into->stride] = exp(-MAX(score.cost, 0));
}

/* Each weight becomes its model's mean posterior. Returns the largest change, or NaN if every row is empty. */
static double reestimate(const double *table, size_t rows, size_t count, double *weights) {
    g_autofree double *shares = g_new0(double, count);
    double used = 0, change = 0;
    for (const double *row = table; row < table + rows * count; row += count) {
        double mixed = 0;
        for (size_t i = 0; i < count; i++) mixed += weights[i] * row[i];
        for (size_t i = 0; mixed > 0 && i < count; i++) shares[i] += weights[i] * row[i] / mixed;
        used += mixed > 0;
    }
    if (used == 0) return NAN;
    for (size_t i = 0; i < count; i++) {
        change = MAX(change, fabs(shares[i] / used - weights[i]));
        weights[i] = shares[i] / used;
    }
    return change;
}

bool eg_ngram_tune_weights(const eg_ngram *const *models, size_t count, const eg_sentences *text, double *weights,
                           const eg_run *run, GError **err) {
    g_autofree double *table = eg_alloc(text->phrases.size, count * sizeof *table, err);
    if (!table) return false;
    for (size_t i = 0; i < count; i++) {
        weights[i] = 1 / (double)count;
        if (!eg_ngram_score_text(models[i], text, store_probability, &(column){table + i, count}, run, err))
            return false;
    }
    double change = 1;
    for (int step = 0; step < MOST_EM_STEPS && change > 1e-6; step++) {
        change = reestimate(table, text->phrases.size, count, weights);
        if (!eg_poll(run, EG_UNKNOWN_FRACTION, err)) return false;
    }
    return !isnan(change) || eg_fail(err, EG_EDATA, "the text has no words to tune the weights on");
}
