/* Pronunciations from spelling. A pronouncer is the packed form of a joint-sequence model, which is checked and
 * unpacked when it is first used, so a system that meets no unknown word pays nothing for having one. */
#pragma once

#include "core/lex/joint_model.h"

typedef struct eg_pronouncer eg_pronouncer;

/* Word w of a dictionary, with all its variants, is in tenth number w mod 10 + 1. */
static inline int eg_tenth_of(int32_t word) { return word % 10 + 1; }

typedef struct {
    int order, iterations;
    size_t most_ngrams;
    int held_out; /* a tenth; 0 for none */
} eg_pronouncer_opts;

/* Aligns the dictionary's letters with its phones, estimates a Kneser-Ney model of the graphones, and prunes it. */
eg_pronouncer *eg_pronouncer_train(const eg_dictionary *dictionary, const eg_pronouncer_opts *opts, const eg_run *run,
                                   GError **err);

/* Each letter of the words of a text is a phone. An accented letter that occurs under `fewest_accented` times is
 * the plain one, and words that are to be noise do not count. */
eg_pronouncer *eg_pronouncer_of_letters(const char *const *words, size_t fewest_accented, GError **err);

eg_pronouncer *eg_pronouncer_map(const char *path, GError **err);
bool eg_pronouncer_save(const eg_pronouncer *pronouncer, const char *path, GError **err);
size_t eg_pronouncer_size(const eg_pronouncer *pronouncer); /* of its file */

/* Borrowed. The first call changes the pronouncer, and fails if its file was damaged. */
const eg_joint_model *eg_pronouncer_model(eg_pronouncer *pronouncer, GError **err);
