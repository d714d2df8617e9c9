/* The words that a dictionary lacks: finding them, giving them pronunciations, and measuring how good those are. */
#pragma once

#include "core/lex/joint_model.h"

typedef struct {
    char *spelling; /* the commonest, without the punctuation around it */
    size_t count;
} eg_missing_word;

/* An array of eg_missing_word, the commonest first, for the words of a text, which end in null. */
GArray *eg_dictionary_missing(const eg_dictionary *dictionary, const char *const *written);

typedef struct {
    int variants;
    double least; /* a variant's probability, as a share of the best one's */
} eg_guess_opts;

/* Adds pronunciations for those of `words` that the dictionary lacks, and sets added[i] for each that got any.
 * A dictionary with no phones yet gets the model's. Noises get none. The parts of a compound such as egret-like are
 * looked up, or else guessed, one by one. */
bool eg_dictionary_add_guesses(eg_dictionary *dictionary, const eg_joint_model *model, const char *const *words,
                               const eg_guess_opts *opts, bool *added, const eg_run *run, GError **err);

typedef struct {
    size_t words, wrong_words, phones, errors;
    double phone_error_rate, word_error_rate; /* in per cent */
} eg_guess_score;

/* Compares the best guess for each word with its closest variant, by Levenshtein's distance. Takes one tenth of the
 * dictionary, or all for 0; and of that, at most `most` words, evenly spread, or all for 0. Noises are left out. */
bool eg_joint_model_test(const eg_joint_model *model, const eg_dictionary *dictionary, int tenth, size_t most,
                         eg_guess_score *score, const eg_run *run, GError **err);
