/* Words and their pronunciations. Words are looked up under NFC and without case. Each pronunciation is a variant
 * with a name of its own: read, read(2). */
#pragma once

#include "core/base/options.h"
#include "core/lex/phones.h"

#include <math.h>

enum { EG_LONGEST_PRONUNCIATION = 255 };

typedef struct {
    uint32_t first_unit;
    uint16_t unit_count;
    uint16_t spelling_size; /* the bytes of its name before any (2) */
    float probability;
    int32_t word; /* among the folded words */
    int32_t next; /* the word's next variant, or -1 */
} eg_variant;

typedef struct {
    eg_symbols *phones, *tags;
    eg_symbols *names;      /* of the variants */
    eg_symbols *words;      /* folded */
    GArray *variants;       /* eg_variant */
    GArray *units;          /* eg_unit */
    GArray *first_variants; /* int32_t, by word */
} eg_dictionary;

eg_dictionary *eg_dictionary_new(eg_symbols *phones, eg_symbols *tags);

static inline eg_variant *eg_dictionary_variant(const eg_dictionary *dictionary, int32_t variant) {
    return &g_array_index(dictionary->variants, eg_variant, variant);
}

static inline const eg_unit *eg_dictionary_units(const eg_dictionary *dictionary, const eg_variant *variant) {
    return &g_array_index(dictionary->units, eg_unit, variant->first_unit);
}

static inline float eg_variant_cost(const eg_variant *variant) { return 0 - logf(variant->probability); }

char *eg_dictionary_spelling(const eg_dictionary *dictionary, int32_t variant); /* for g_free */

/* The first variant of a word; -1 if it has none. */
int32_t eg_dictionary_find(const eg_dictionary *dictionary, const char *word);

/* The same for a word of a transcript, which may have punctuation around it or a variant's number after it. */
int32_t eg_dictionary_find_written(const eg_dictionary *dictionary, const char *written);

/* Whether a word of a transcript stands for no sound: punctuation alone, or a sentence mark. */
bool eg_is_unspoken(const char *written);

/* Whether a word is written as noises are: <unk>, [cough], ++UM++, !SIL. */
static inline bool eg_names_noise(const char *word) { return *word && strchr("<[+!", *word); }

/* Adds a variant, unless the word has these units already, and returns its number. If another variant has the name,
 * this one gets the next free number. The name has at most 1000 bytes; there are 1 to 255 units. */
int32_t eg_dictionary_add(eg_dictionary *dictionary, const char *name, const eg_unit *units, size_t count,
                          float probability);

/* Adds the variants of `from`, whose phones and tags are numbered as those of `into`, for which `wanted` is null
 * or true. */
void eg_dictionary_add_all(eg_dictionary *into, const eg_dictionary *from, const bool *wanted);

/* Removes one variant, as read(2), or a word with all its variants. The others are numbered afresh. */
bool eg_dictionary_remove(eg_dictionary *dictionary, const char *name, GError **err);

/* Exchanges the words of two dictionaries. */
void eg_dictionary_swap(eg_dictionary *a, eg_dictionary *b);

/* JANUS's form:  word {unit...} ?probability?,  a unit being  phone  or  {phone tag...}. */
extern const eg_records eg_dictionary_records;

typedef enum { EG_PHONES_IF_NONE, EG_PHONES_ADD, EG_PHONES_REFUSE } eg_new_phones;
typedef struct {
    const char *encoding;
    eg_new_phones new_phones;
    bool replace;
} eg_dictionary_opts;
extern const eg_dictionary_opts eg_dictionary_defaults;
extern const eg_opt eg_dictionary_spec[];

/* Reads JANUS's form or the plain one of CMUdict, Kaldi and HTK, whichever the file has. */
bool eg_dictionary_read(eg_dictionary *dictionary, const char *path, const eg_dictionary_opts *opts, GError **err);
