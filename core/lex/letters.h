/* Words as rows of letters. A letter is a character of the folded, decomposed word with the accents that follow it, so
 * é is one letter however it was typed, and a Hangul syllable is two or three. Vowel signs that belong to one script,
 * as in Devanagari, are letters of their own. */
#pragma once

#include "core/base/symbols.h"

enum { EG_MOST_LETTERS = 255 };

typedef enum {
    EG_SOUNDED, /* of an alphabet or a syllabary, or an ideograph */
    EG_SILENT,  /* apostrophes, hyphens, other marks that are not read aloud, and invisible characters */
    EG_SYMBOL,  /* digits, &, % and the like: read aloud, but not as they are spelt */
} eg_letter_kind;

eg_letter_kind eg_letter_kind_of(const char *letter);

/* Numbers the word's letters in `alphabet`, adding new ones. Returns how many; 0 if there are too many. */
size_t eg_letters_add(eg_symbols *alphabet, const char *word, int32_t letters[EG_MOST_LETTERS]);

/* The same in an alphabet that stays as it is. A letter that it lacks loses accents until it is found, or is left out
 * if it is silent. Failing that, and for a word with only silent letters, returns 0. */
size_t eg_letters_find(const eg_symbols *alphabet, const char *word, int32_t letters[EG_MOST_LETTERS]);

/* The bytes of a letter without its accents. */
static inline size_t eg_letter_base_size(const char *letter) { return (size_t)(g_utf8_next_char(letter) - letter); }
