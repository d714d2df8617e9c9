/* Choosing the words of a model that is to be trained. */
#pragma once

#include "core/lm/sentences.h"

typedef struct {
    const eg_symbols *allowed; /* null: any word of the text */
    size_t most;               /* keep only so many of the words in the text, the most frequent; 0: no limit */
    size_t cutoff;             /* drop words that occur at most this often; 0: none */
    bool verbatim;             /* take every spelling as a word of its own */
} eg_vocabulary_rules;

/* A chosen vocabulary starts with these, and goes on by falling frequency. */
enum { EG_START_WORD, EG_END_WORD, EG_UNK_WORD };

/* Returns the vocabulary, and sets words[spelling] to a word of it or to EG_PUNCTUATION. */
eg_symbols *eg_vocabulary_choose(const eg_sentences *text, const eg_vocabulary_rules *rules, int32_t *words);

/* Adds a word of a list or dictionary, without any variant's number. */
void eg_vocabulary_allow(eg_symbols *allowed, const char *word);

/* Adds the first field of each line, so that a dictionary can serve as a word list. */
bool eg_vocabulary_read(eg_symbols *allowed, const char *path, const char *encoding, GError **err);
