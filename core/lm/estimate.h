/* Making models: from text, by pruning, and by interpolation. In every context, each result sums to one. */
#pragma once

#include "core/lm/vocabulary.h"

typedef struct {
    int order;
    eg_vocabulary_rules vocabulary;
    size_t cutoffs[EG_MAX_ORDER + 1]; /* for n > 1, n-grams that occur at most cutoffs[n] times are left out */
} eg_ngram_training;

/* Interpolated modified Kneser-Ney (Chen and Goodman 1998). */
eg_ngram *eg_ngram_train(const eg_sentences *text, const eg_ngram_training *how, const eg_run *run, GError **err);

/* The same from numbers. The vocabulary starts as a chosen one does, and keeps its order; each phrase runs from
 * EG_START_WORD to EG_END_WORD. how->vocabulary is not used. */
eg_ngram *eg_ngram_estimate(const eg_phrases *encoded, const eg_symbols *vocabulary, const eg_ngram_training *how,
                            const eg_run *run, GError **err);

/* Entropy pruning (Stolcke 1998). Drops the n-grams whose loss alone would raise perplexity by a fraction under
 * `threshold`, and then the least useful, until there are at most `most` (0: no limit). Unigrams always stay. */
eg_ngram *eg_ngram_prune(const eg_ngram *ngram, double threshold, size_t most, const eg_run *run, GError **err);

/* One back-off model with the words and n-grams of all, each n-gram having the weighted mean of their probabilities.
 * A model gives no probability to a word that it lacks. The weights are scaled to sum to one. */
eg_ngram *eg_ngram_mix(const eg_ngram *const *models, const double *weights, size_t count, const eg_run *run,
                       GError **err);

/* Sets the weights under which the mixture makes `text` most likely, by EM. Words that no model knows are left out. */
bool eg_ngram_tune_weights(const eg_ngram *const *models, size_t count, const eg_sentences *text, double *weights,
                           const eg_run *run, GError **err);
