/* Dropping h w gives it the probability b' q, where q = p(w | shorter h) and b' is h's new back-off weight. With
 * `left` the probability of the words that backed off already, the entropy of the model rises by
 *     P(h) (p ln(p / (b' q)) + left ln(b / b')). */
#include "core/lm/estimate.h"

#include <math.h>

enum { SETTLING_STEPS = 2 }; /* more change no perplexity in its first three digits */

/* For each node h w: p(w | h), and p(w | shorter h). */
typedef struct {
    float own, shorter;
} probabilities;

static probabilities *find_probabilities(const eg_trie *trie, GError **err) {
    probabilities *p = eg_alloc(eg_trie_nodes(trie), sizeof *p, err);
    for (uint32_t parent = 0; p && parent < eg_trie_contexts(trie); parent++)
        for (uint32_t node = trie->children[parent]; node < trie->children[parent + 1]; node++)
            p[node] = (probabilities){expf(-MAX(trie->costs[node], 0)),
                                      parent ? expf(-MAX(eg_trie_shorter_cost(trie, parent, node), 0)) : 0};
    return p;
}

static double backoff_weight(const eg_trie *trie, uint32_t context) { return expf(-MAX(trie->backoffs[context], -20)); }

/* Turns how often each context is the longest into how often it is consulted, directly or by backing off. */
static void add_backing_off(const eg_trie *trie, double *mass) {
    for (uint32_t context = eg_trie_contexts(trie) - 1; context > 0; context--)
        mass[trie->suffixes[context]] += mass[context] * backoff_weight(trie, context);
}

/* Lets the model say one more word. What a context predicts itself is taken back from the one it backs off to. */
static void advance(const eg_ngram *ngram, const probabilities *p, const double *consulted, double *next) {
    const eg_trie *trie = eg_ngram_trie(ngram);
    const uint32_t contexts = eg_trie_contexts(trie), start = eg_ngram_start_context(ngram);
    const int32_t end = eg_ngram_markers(ngram).end;
    memset(next, 0, contexts * sizeof *next);
    for (uint32_t parent = 0; parent < contexts; parent++) {
        const double passed_on = consulted[parent] * backoff_weight(trie, parent);
        for (uint32_t node = trie->children[parent]; node < trie->children[parent + 1]; node++) {
            const bool ends = trie->words[node] == end;
            next[ends ? start : eg_trie_context(trie, node)] += consulted[parent] * p[node].own;
            next[ends ? start : trie->suffixes[node]] -= passed_on * p[node].shorter;
        }
    }
    double total = 1e-300;
    for (uint32_t context = 0; context < contexts; context++) total += next[context] = MAX(next[context], 0);
    for (uint32_t context = 0; context < contexts; context++) next[context] /= total;
}

/* P(h), as the model's own stationary distribution. The usual product p(h1) p(h2 | h1)... is wrong for Kneser-Ney,
 * whose lower orders are not frequencies. */
static double *history_probabilities(const eg_ngram *ngram, const probabilities *p, const eg_run *run, GError **err) {
    const eg_trie *trie = eg_ngram_trie(ngram);
    g_autofree double *mass = eg_alloc(eg_trie_contexts(trie), sizeof *mass, err);
    g_autofree double *next = mass ? eg_alloc(eg_trie_contexts(trie), sizeof *next, err) : nullptr;
    if (!next) return nullptr;
    mass[0] = 1;
    for (int step = 0; step < trie->order + SETTLING_STEPS; step++) {
        add_backing_off(trie, mass);
        advance(ngram, p, mass, next);
        memcpy(mass, next, eg_trie_contexts(trie) * sizeof *mass);
        if (!eg_poll(run, EG_UNKNOWN_FRACTION, err)) return nullptr;
    }
    for (uint32_t context = eg_trie_contexts(trie) - 1; context > 0; context--)
        mass[trie->suffixes[context]] += mass[context];
    return g_steal_pointer(&mass);
}

static void rate_children(const eg_trie *trie, uint32_t parent, double history, const probabilities *p, float *worth) {
    const double tiny = 1e-30;
    double left = 1, shorter_left = 1;
    for (uint32_t node = trie->children[parent]; node < trie->children[parent + 1]; node++) {
        left -= p[node].own;
        shorter_left -= p[node].shorter;
    }
    left = MAX(left, tiny);
    shorter_left = MAX(shorter_left, tiny);
    for (uint32_t node = trie->children[parent]; node < trie->children[parent + 1]; node++) {
        const double own = p[node].own + tiny, shorter = p[node].shorter + tiny;
        const double backoff = (left + own) / (shorter_left + shorter);
        const double rise =
            history * (own * log(own / (backoff * shorter)) + left * log(left / shorter_left / backoff));
        worth[node] = fmaxf(worth[node], (float)rise);
        worth[parent] = MAX(worth[parent], worth[node]);
    }
}

/* The rise in entropy for each n-gram, or that for a longer one that needs it as its prefix. Never negative. */
static float *rate_ngrams(const eg_ngram *ngram, const eg_run *run, GError **err) {
    const eg_trie *trie = eg_ngram_trie(ngram);
    g_autofree probabilities *p = find_probabilities(trie, err);
    g_autofree double *histories = p ? history_probabilities(ngram, p, run, err) : nullptr;
    g_autofree float *worth = histories ? eg_alloc(eg_trie_nodes(trie), sizeof *worth, err) : nullptr;
    if (!worth) return nullptr;
    for (uint32_t parent = eg_trie_contexts(trie) - 1; parent > 0; parent--) {
        rate_children(trie, parent, histories[parent], p, worth);
        if (!eg_poll_seldom(run, parent, err)) return nullptr;
    }
    return g_steal_pointer(&worth);
}

static size_t count_above(const float *values, size_t count, float level) {
    uint32_t above = 0;
#pragma omp simd reduction(+ : above)
    for (size_t i = 0; i < count; i++) above += values[i] > level;
    return above;
}

/* The lowest level that at most `most` values exceed, by bisection: floats from 0 up are ordered as their bits. */
static float level_for(const float *values, size_t count, size_t most) {
    union {
        uint32_t bits;
        float value;
    } low = {.value = 0}, high = {.value = INFINITY}, middle;
    while (low.bits < high.bits) {
        middle.bits = low.bits + (high.bits - low.bits) / 2;
        if (count_above(values, count, middle.value) <= most)
            high = middle;
        else
            low.bits = middle.bits + 1;
    }
    return low.value;
}

/* Ties go to the earlier node, so no n-gram outlives its prefix. */
static void choose(const float *worth, size_t count, double least, size_t most, bool *kept) {
    const float level = most < count ? level_for(worth, count, most) : 0;
    size_t ties = most - count_above(worth, count, level);
    for (size_t i = 0; i < count; i++) {
        const bool wins_tie = worth[i] == level && ties > 0;
        ties -= wins_tie;
        kept[i] = worth[i] >= least && (worth[i] > level || wins_tie);
    }
}

eg_ngram *eg_ngram_prune(const eg_ngram *ngram, double threshold, size_t most, const eg_run *run, GError **err) {
    const eg_trie *trie = eg_ngram_trie(ngram);
    const uint32_t nodes = eg_trie_nodes(trie), first = trie->levels[2], unigrams = first - 1;
    if (most > 0 && most < unigrams)
        return eg_fail_null(err, EG_EARG, "cannot prune to %zu n-grams: the %u words are always kept", most, unigrams);
    g_autofree float *worth = rate_ngrams(ngram, run, err);
    g_autofree bool *kept = worth ? eg_alloc(nodes, sizeof *kept, err) : nullptr;
    if (!kept) return nullptr;
    memset(kept, true, first);
    choose(worth + first, nodes - first, log1p(threshold), most ? most - unigrams : SIZE_MAX, kept + first);
    eg_auto eg_trie *pruned = eg_trie_subset(trie, kept, run, err);
    return pruned && eg_trie_normalise(pruned, run, err) ? eg_ngram_new(pruned, err) : nullptr;
}
