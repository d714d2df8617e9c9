/* With a(h w) the adjusted count and D the discount for that count and order,
 *     p(w | h) = (a(h w) - D) / a(h *) + backoff(h) p(w | h without its first word),
 * where backoff(h) is the share that the discounts set free, and the uniform distribution lies below the unigrams.
 * An n-gram that is cut off has its whole count as its discount. */
#include "core/lm/estimate.h"

#include "core/base/options.h"

#include <math.h>

enum {
    USUAL_DISCOUNTS = 3,
    DISCOUNTS = 10,
    ENOUGH_FOR_A_DISCOUNT = 300, /* n-grams with the next higher count */
    RARE_COUNT = 3,
};

typedef struct {
    eg_trie *trie; /* its costs and back-offs are plain probabilities until the end */
    uint32_t *counts;
    bool *kept;
} estimator;

static void clear_estimator(estimator *e) {
    eg_unref(e->trie);
    g_free(e->counts);
    g_free(e->kept);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(estimator, clear_estimator)

/* The text as numbers of the vocabulary, each sentence between its markers. */
static bool encode(const eg_sentences *text, const int32_t *words, eg_phrases *encoded, GError **err) {
    bool is_open = false;
    for (size_t at = 0; at < text->phrases.size; at++) {
        const int32_t spelling = text->phrases.words[at];
        if (spelling == EG_STOP) {
            if (is_open && !eg_phrases_append(encoded, &(int32_t){EG_END_WORD}, 1, err)) return false;
            is_open = false;
        } else if (words[spelling] != EG_PUNCTUATION) {
            if (!is_open && !eg_phrases_add(encoded, EG_START_WORD, err)) return false;
            if (!eg_phrases_add(encoded, words[spelling], err)) return false;
            is_open = true;
        }
    }
    return encoded->size > 0 || eg_fail(err, EG_EDATA, "the text has no words to train on");
}

static bool has_known_word(const eg_phrases *encoded) {
    for (size_t at = 0; at < encoded->size; at++)
        if (encoded->words[at] > EG_UNK_WORD) return true;
    return false;
}

/* A text with no unknown word still tells how often new text will have one: about as often as it has rare words. */
static void imagine_unknown_words(const estimator *e) {
    uint32_t *unigrams = e->counts + 1, rare = 0;
    for (size_t word = EG_UNK_WORD + 1; word < eg_symbols_count(e->trie->vocabulary); word++)
        rare += unigrams[word] > 0 && unigrams[word] <= RARE_COUNT;
    if (unigrams[EG_UNK_WORD] == 0) unigrams[EG_UNK_WORD] = rare;
}

static bool count_ngrams(estimator *e, const eg_phrases *encoded, const eg_symbols *vocabulary, int order,
                         const eg_run *run, GError **err) {
    g_auto(eg_phrase_index) index = {};
    eg_trie *trie = e->trie = eg_trie_of_phrases(encoded, EG_FROM_EVERY_WORD, vocabulary, order, &index, run, err);
    if (!trie || !(e->counts = eg_alloc(eg_trie_nodes(trie), sizeof *e->counts, err))) return false;
    for (size_t i = 0; i < index.count; i++) e->counts[index.nodes[i]]++;
    for (uint32_t parent = eg_trie_contexts(trie) - 1; parent > 0; parent--)
        for (uint32_t node = trie->children[parent]; node < trie->children[parent + 1]; node++)
            e->counts[parent] += e->counts[node];
    imagine_unknown_words(e);
    return true;
}

static bool apply_cutoffs(estimator *e, const size_t *cutoffs, GError **err) {
    const eg_trie *trie = e->trie;
    if (!(e->kept = eg_alloc(eg_trie_nodes(trie), sizeof *e->kept, err))) return false;
    for (int n = 0; n <= trie->order; n++)
        for (uint32_t node = trie->levels[n]; node < trie->levels[n + 1]; node++)
            e->kept[node] = n < 2 || e->counts[node] > cutoffs[n];
    for (uint32_t parent = eg_trie_contexts(trie) - 1; parent > 0; parent--)
        for (uint32_t node = trie->children[parent]; !e->kept[parent] && node < trie->children[parent + 1]; node++)
            e->kept[parent] = e->kept[node];
    return true;
}

/* Below the top order, an n-gram counts the different words that precede it. One that was cut off hands down its
 * whole count, since the shorter one must now predict it. Nothing precedes <s>, so those keep their own counts. */
static bool adjust_counts(estimator *e, GError **err) {
    const eg_trie *trie = e->trie;
    g_autofree uint32_t *handed_down = eg_alloc(eg_trie_contexts(trie), sizeof *handed_down, err);
    if (!handed_down) return false;
    for (uint32_t node = eg_trie_nodes(trie) - 1; node > 0; node--) {
        if (node < eg_trie_contexts(trie) && handed_down[node] > 0) e->counts[node] = handed_down[node];
        handed_down[trie->suffixes[node]] += e->kept[node] ? 1 : e->counts[node];
    }
    e->counts[1 + EG_START_WORD] = 0;
    return true;
}

/* From the numbers n[k] of n-grams with count k:  D[k] = k - (k + 1) n[k + 1] / n[k] * n[1] / (n[1] + 2 n[2]).
 * Returns 0 if that is out of range. */
static double estimate_discount(const size_t *n, int k) {
    if (n[k] == 0 || n[1] == 0) return 0;
    const double discount = k - (k + 1) * (double)n[k + 1] / (double)n[k] * (double)n[1] / (double)(n[1] + 2 * n[2]);
    return discount > 0.05 && discount < k ? discount : 0;
}

/* A text that is too small or too regular for the usual three gets D[k] = k / 2. A large one can support more. */
static void find_discounts(const estimator *e, int order, double *discounts) {
    size_t n[DISCOUNTS + 3] = {};
    for (uint32_t node = e->trie->levels[order]; node < e->trie->levels[order + 1]; node++)
        n[MIN(e->counts[node], DISCOUNTS + 2)]++;
    bool usable = true;
    for (int k = 1; k <= USUAL_DISCOUNTS; k++) usable &= estimate_discount(n, k) > 0;
    for (int k = 1; k <= USUAL_DISCOUNTS; k++) discounts[k] = usable ? estimate_discount(n, k) : k / 2.0;
    for (int k = USUAL_DISCOUNTS + 1; k <= DISCOUNTS; k++) {
        usable &= n[k + 1] >= ENOUGH_FOR_A_DISCOUNT;
        discounts[k] = fmax(discounts[k - 1], usable ? estimate_discount(n, k) : 0);
    }
}

static inline double discount_of(const estimator *e, uint32_t node, const double *discounts) {
    return e->kept[node] ? discounts[MIN(e->counts[node], DISCOUNTS)] : e->counts[node];
}

static void estimate_context(const estimator *e, uint32_t context, const double *discounts) {
    eg_trie *trie = e->trie;
    const uint32_t first = trie->children[context], end = trie->children[context + 1];
    double total = 0, freed = 0;
    for (uint32_t node = first; node < end; node++) {
        total += e->counts[node];
        freed += discount_of(e, node, discounts);
    }
    trie->backoffs[context] = total > 0 ? (float)(freed / total) : 1;
    for (uint32_t node = first; node < end; node++) {
        const double shorter = context ? trie->costs[trie->suffixes[node]] : 1.0 / (end - first - 1);
        trie->costs[node] = (float)((e->counts[node] - discount_of(e, node, discounts) + freed * shorter) / total);
    }
}

static bool estimate(const estimator *e, const eg_run *run, GError **err) {
    eg_trie *trie = e->trie;
    for (int n = 1; n <= trie->order; n++) {
        double discounts[DISCOUNTS + 1] = {};
        find_discounts(e, n, discounts);
        for (uint32_t context = trie->levels[n - 1]; context < trie->levels[n]; context++)
            estimate_context(e, context, discounts);
        if (!eg_poll(run, EG_UNKNOWN_FRACTION, err)) return false;
    }
    for (uint32_t node = 1; node < eg_trie_nodes(trie); node++) trie->costs[node] = 0 - logf(trie->costs[node]);
    for (uint32_t node = 1; node < eg_trie_contexts(trie); node++)
        trie->backoffs[node] = 0 - logf(trie->backoffs[node]);
    trie->backoffs[0] = 0;
    trie->costs[1 + EG_START_WORD] = EG_NEVER_COST;
    return true;
}

eg_ngram *eg_ngram_estimate(const eg_phrases *encoded, const eg_symbols *vocabulary, const eg_ngram_training *how,
                            const eg_run *run, GError **err) {
    g_auto(estimator) e = {};
    if (!eg_check_range("the order", how->order, 1, EG_MAX_ORDER, err) ||
        !count_ngrams(&e, encoded, vocabulary, how->order, run, err) || !apply_cutoffs(&e, how->cutoffs, err) ||
        !adjust_counts(&e, err) || !estimate(&e, run, err))
        return nullptr;
    const bool has_cuts = memchr(e.kept, false, eg_trie_nodes(e.trie));
    eg_auto eg_trie *trie = has_cuts ? eg_trie_subset(e.trie, e.kept, run, err) : eg_ref(e.trie);
    return trie ? eg_ngram_new(trie, err) : nullptr;
}

eg_ngram *eg_ngram_train(const eg_sentences *text, const eg_ngram_training *how, const eg_run *run, GError **err) {
    g_autofree int32_t *words = g_new(int32_t, eg_symbols_count(text->spellings) + 1);
    eg_auto eg_symbols *vocabulary = eg_vocabulary_choose(text, &how->vocabulary, words);
    g_auto(eg_phrases) encoded = {};
    if (!encode(text, words, &encoded, err)) return nullptr;
    if (!has_known_word(&encoded))
        return eg_fail_null(err, EG_EDATA,
                            "no word of the text is in the vocabulary; check the word list and cut-offs");
    return eg_ngram_estimate(&encoded, vocabulary, how, run, err);
}
