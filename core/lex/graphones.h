/* Which letter makes which phones. A graphone is one letter with the phones that it stands for, perhaps none, so that
 * a word and its pronunciation are a row of graphones:  t:T  a:AE  x:K+S  e:IH  s:Z.
 * EM finds the p(phones | letter) under which a dictionary is likeliest, summing over all such rows for each entry.
 * Each entry then gets its likeliest row. */
#pragma once

#include "core/lex/dictionary.h"
#include "core/lm/phrases.h"

enum { EG_MOST_GRAPHONE_PHONES = 6 };

typedef struct {
    uint16_t letter, count;
    int16_t phones[EG_MOST_GRAPHONE_PHONES]; /* zero after `count` */
} eg_graphone;

/* Text for an n-gram model, in which graphone g is the word EG_FIRST_GRAPHONE + g. */
enum { EG_FIRST_GRAPHONE = 3 };
typedef struct {
    eg_symbols *letters; /* those that have a graphone */
    GArray *graphones;   /* eg_graphone, in order of letter */
    eg_phrases rows;     /* each between the sentence marks, from the word's last letter to its first */
    size_t row_count;
} eg_graphone_text;

eg_graphone_text *eg_graphone_text_new(void);

/* Aligns the variants that are `wanted`, but for noises, entries with far more phones than letters, and those with a
 * digit or symbol that few words have. Fails if that leaves none. */
eg_graphone_text *eg_graphones_align(const eg_dictionary *dictionary, const bool *wanted, int iterations,
                                     const eg_run *run, GError **err);
