/* What is wrong with a corpus, found before any time is spent on it. */
#pragma once

#include "core/corpus/corpus.h"
#include "core/lex/dictionary.h"

typedef struct {
    char *problem; /* why its audio is unusable, or null; the numbers below are then 0 */
    int rate, channels;
    double seconds;
    double peak;    /* in 16-bit scale */
    double clipped; /* the fraction of samples at full scale */
    double phones;  /* that its transcript needs, by the shortest variants; estimated from letters for unknown words */
} eg_surveyed;

typedef struct {
    const char *name, *example; /* a word and the first utterance with it; or a phone and the first word with it */
    size_t count;
} eg_unknown;

typedef struct {
    eg_surveyed *utterances;
    size_t count;
    size_t words;           /* that are spoken */
    GArray *unknown_words;  /* of eg_unknown, the commonest first; without case or punctuation */
    GArray *unknown_phones; /* likewise, counting uses in the dictionary */
    GStringChunk *strings;
} eg_survey;

/* Reads all the audio, in bounded memory. Words are unknown only if there is a `dictionary`, and its phones only if
 * there are `phones`. */
eg_survey *eg_survey_corpus(const eg_corpus *corpus, const eg_dictionary *dictionary, const eg_symbols *phones,
                            const eg_run *run, GError **err);
