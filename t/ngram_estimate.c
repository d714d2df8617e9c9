/* Training, pruning and interpolation, on seeded random texts from one word up. */
#include "core/base/random.h"
#include "core/lm/estimate.h"
#include "core/lm/query.h"

/* Words are numbers, the small ones frequent, and often follow from the word before. */
static eg_sentences *random_text(uint64_t seed, size_t sentences, size_t words) {
    eg_random random = {seed};
    eg_sentences *text = eg_sentences_new();
    for (size_t i = 0; i < sentences; i++) {
        g_autoptr(GString) line = g_string_new("");
        for (size_t left = 1 + eg_random_below(&random, 8), word = 0; left > 0; left--) {
            const size_t fresh = eg_random_below(&random, 1 + eg_random_below(&random, words));
            word = eg_random_below(&random, 2) ? fresh : (word * 7 + words / 2) % words;
            g_string_append_printf(line, "%zu ", word);
        }
        g_assert_true(eg_sentences_add(text, line->str, nullptr));
    }
    return text;
}

static eg_ngram *train(const eg_sentences *text, int order, size_t cutoff) {
    eg_ngram_training how = {order};
    for (int n = 2; n <= order; n++) how.cutoffs[n] = cutoff * (n % 3); /* they both rise and fall */
    return eg_ngram_train(text, &how, nullptr, nullptr);
}

static double perplexity(const eg_ngram *ngram, const eg_sentences *text) {
    eg_perplexity report;
    g_assert_true(eg_ngram_perplexity(ngram, text, &report, nullptr, nullptr));
    return report.perplexity;
}

static size_t size_of(const eg_ngram *ngram) { return eg_trie_nodes(eg_ngram_trie(ngram)) - 1; }

static void check_sums(const eg_ngram *ngram) {
    g_assert_nonnull(ngram);
    const eg_trie *trie = eg_ngram_trie(ngram);
    for (uint32_t context = 0, node = 0; context < eg_trie_contexts(trie); context++) {
        double sum = 0;
        for (int32_t word = 0; word < (int32_t)eg_symbols_count(trie->vocabulary); word++)
            sum += exp(-eg_trie_cost(trie, context, word, &node));
        g_assert_cmpfloat_with_epsilon(sum, 1, 1e-5);
    }
}

static void test_sums_to_one(void) {
    for (uint64_t seed = 0; seed < 120; seed++) {
        const int order = 1 + (int)(seed % 5);
        const size_t sentences = (size_t[]){1, 3, 30, 300}[seed % 4], words = (size_t[]){1, 4, 40}[seed % 3];
        eg_auto eg_sentences *text = random_text(seed, sentences, words);
        eg_auto eg_sentences *other_text = random_text(seed + 1000, 50, 20);
        eg_auto eg_ngram *whole = train(text, order, 0);
        eg_auto eg_ngram *cut = train(text, order, 1);
        eg_auto eg_ngram *other = train(other_text, 3, 1);
        eg_auto eg_ngram *pruned = eg_ngram_prune(whole, 1e-3, 0, nullptr, nullptr);
        eg_auto eg_ngram *mixed =
            eg_ngram_mix((const eg_ngram *[]){pruned, other}, (double[]){seed % 7 ? 3 : 0, 1}, 2, nullptr, nullptr);
        eg_auto eg_ngram *small = eg_ngram_prune(mixed, 0, 80, nullptr, nullptr);
        const eg_ngram *const all[] = {whole, cut, pruned, mixed, small};
        for (size_t i = 0; i < G_N_ELEMENTS(all); i++) check_sums(all[i]);
        g_assert_cmpuint(size_of(small), ==, MIN(size_of(mixed), 80));
    }
}

/* The published formulas, on a full table of counts. */
static void test_bigram_formula(void) {
    enum { WORDS = 203 };
    eg_auto eg_sentences *text = random_text(1, 400, WORDS - 3);
    eg_auto eg_ngram *ngram = train(text, 2, 0);
    const eg_trie *trie = eg_ngram_trie(ngram);
    g_autofree int32_t *words = eg_sentences_look_up(text, ngram);
    g_autofree int (*counts)[WORDS] = g_malloc0(WORDS * sizeof *counts);
    int32_t last = EG_START_WORD;
    for (size_t at = 0; at < text->phrases.size; at++) {
        const int32_t word = text->phrases.words[at] == EG_STOP ? EG_END_WORD : words[text->phrases.words[at]];
        counts[last][word]++;
        last = word == EG_END_WORD ? EG_START_WORD : word;
    }
    double n[6] = {};
    for (size_t i = 0; i < WORDS * WORDS; i++) n[MIN(counts[i / WORDS][i % WORDS], 5)]++;
    const double y = n[1] / (n[1] + 2 * n[2]);
    const double discounts[] = {0, 1 - 2 * y * n[2] / n[1], 2 - 3 * y * n[3] / n[2], 3 - 4 * y * n[4] / n[3]};
    const int32_t word_count = (int32_t)eg_symbols_count(trie->vocabulary);
    for (int32_t history = EG_UNK_WORD + 1; history < word_count; history++) {
        double total = 0, freed = 0;
        for (int32_t word = 0; word < word_count; word++) {
            total += counts[history][word];
            freed += discounts[MIN(counts[history][word], 3)];
        }
        for (int32_t word = EG_END_WORD; word < word_count; word++) {
            const int count = counts[history][word];
            const double expected = (count - discounts[MIN(count, 3)] + freed * expf(-trie->costs[1 + word])) / total;
            g_assert_cmpfloat_with_epsilon(eg_trie_cost(trie, 1 + history, word, &(uint32_t){}), -log(expected), 1e-5);
        }
    }
}

static void test_pruning_keeps_the_useful(void) {
    eg_auto eg_sentences *text = random_text(1, 3000, 100);
    eg_auto eg_sentences *held_out = random_text(2, 500, 100);
    eg_auto eg_ngram *whole = train(text, 3, 0);
    eg_auto eg_ngram *unigrams = eg_ngram_prune(whole, 1, 0, nullptr, nullptr);
    eg_auto eg_ngram *small = eg_ngram_prune(whole, 0, 400, nullptr, nullptr);
    eg_auto eg_ngram *same = eg_ngram_prune(whole, 0, 0, nullptr, nullptr);
    g_assert_cmpuint(size_of(unigrams), ==, 103);
    g_assert_cmpuint(size_of(whole), >, 20 * size_of(small));
    g_assert_cmpfloat(perplexity(small, held_out), <, 1.15 * perplexity(whole, held_out));
    g_assert_cmpfloat(perplexity(unigrams, held_out), >, 2 * perplexity(whole, held_out));
    g_assert_cmpfloat_with_epsilon(perplexity(same, held_out), perplexity(whole, held_out), 1e-3);
}

/* For unigram models the mixture is exact, so no other weight can do better than the tuned one. */
static void test_tuned_weights_are_best(void) {
    eg_auto eg_sentences *narrow_text = random_text(1, 300, 10);
    eg_auto eg_sentences *wide_text = random_text(2, 300, 60);
    eg_auto eg_sentences *held_out = random_text(3, 300, 25);
    eg_auto eg_ngram *narrow = train(narrow_text, 1, 0);
    eg_auto eg_ngram *wide = train(wide_text, 1, 0);
    const eg_ngram *const models[] = {narrow, wide};
    double weights[2], perplexities[3];
    g_assert_true(eg_ngram_tune_weights(models, 2, held_out, weights, nullptr, nullptr));
    for (int i = 0; i < 3; i++) {
        const double shift = 0.01 * (i - 1);
        eg_auto eg_ngram *mixed =
            eg_ngram_mix(models, (double[]){weights[0] + shift, weights[1] - shift}, 2, nullptr, nullptr);
        perplexities[i] = perplexity(mixed, held_out);
    }
    g_assert_cmpfloat(perplexities[1], <, MIN(perplexities[0], perplexities[2]));
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, nullptr);
    g_test_add_func("/estimate/sums-to-one", test_sums_to_one);
    g_test_add_func("/estimate/bigram-formula", test_bigram_formula);
    g_test_add_func("/estimate/pruning", test_pruning_keeps_the_useful);
    g_test_add_func("/estimate/tuning", test_tuned_weights_are_best);
    return g_test_run();
}
