/* What a search recognised. It holds its own copies of the words, and never changes. */
#pragma once

#include "core/search/lattice.h"
#include "core/search/search.h"

typedef struct {
    const char *spelling, *variant;
    bool is_filler;
    size_t start, end; /* frames */
    double cost;       /* of this stretch: acoustics, language and penalties */
    double language;   /* the share of language and penalties in it; 0 for a path of a lattice */
    double confidence; /* from 0 to 1, if eg_has_confidences */
} eg_timed_word;

typedef struct {
    eg_symbols *strings;
    eg_timed_word *words;
    size_t count;
    bool complete;
    double cost;
    double shift, offset; /* core/graph/times.h */
    eg_search_work work;
    size_t gaussians;    /* evaluated */
    eg_lattice *lattice; /* null unless the search had a lattice beam, and it was kept */
    eg_weights weights;
    double lattice_beam;
    bool rejected; /* a loop of phones fitted better than the language, so there are no words */
} eg_hypothesis;

static inline bool eg_has_confidences(const eg_hypothesis *hypothesis) {
    return hypothesis->lattice || hypothesis->lattice_beam > 0;
}

/* A word's confidence is the highest probability, at any of its frames, that the lattice has that spelling there. */
eg_hypothesis *eg_hypothesis_new(const eg_lexicon *lexicon, const eg_search_result *result, const eg_run *run,
                                 GError **err);

/* The same for a path of a lattice, as core/search/paths.h gives them. */
eg_hypothesis *eg_hypothesis_along(const eg_lattice *lattice, const eg_lattice_opts *opts, const GArray *path,
                                   GError **err);

/* A leaf's word, with its strings in `strings`, and no times. */
eg_timed_word eg_word_at(const eg_lexicon *lexicon, eg_node_key key, eg_symbols *strings);

/* The spellings of the words that are not fillers, ending in null; for g_free. */
const char **eg_hypothesis_words(const eg_hypothesis *hypothesis);
