/* Words as scoring sees them: each spelling has a key, and two words match if their keys do. */
#pragma once

#include "core/base/symbols.h"

typedef enum { EG_ALL_WORDS, EG_ONE_WORD_UTTERANCES, EG_FIRST_AND_LAST } eg_selection;
#define EG_SELECTIONS "all|oneWord|firstLast"

typedef struct {
    /* Pairs of a word and what stands for it: other words with spaces between, or none. Ends in null; may be null. */
    const char *const *map;
    bool ignore_punctuation; /* at either end of a word; a word that is nothing else is dropped */
    int only;                /* an eg_selection: which of the resulting words are scored */
} eg_word_opts;

typedef struct {
    eg_symbols *spellings, *keys; /* a key is the folded form */
    GArray *key_of;               /* int32_t, by spelling */
    GPtrArray *replacements;      /* by key, for the first few: a GArray of spellings, or null */
    bool ignore_punctuation;
} eg_word_keys;

eg_word_keys *eg_word_keys_new(const eg_word_opts *opts, GError **err);

/* Appends the numbers (int32_t) of the spellings of `words`, which ends in null, after one round of the map. */
void eg_word_keys_append(eg_word_keys *keys, const char *const *words, GArray *spellings);

static inline int32_t eg_key_of(const eg_word_keys *keys, int32_t spelling) {
    return g_array_index(keys->key_of, int32_t, spelling);
}
