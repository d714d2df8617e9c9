/* HTK's Standard Lattice Format. Its scores are log probabilities, the negatives of costs. It has no fillers, so they
 * are written as !null, with their penalties in the acoustic score: every path keeps its words and its cost. */
#pragma once

#include "core/search/lattice.h"

#define EG_USUAL_SHIFT 0.01

/* What a file says besides the graph. */
typedef struct {
    eg_weights weights;
    double shift; /* seconds between frames */
} eg_slf_header;

/* `id` may be null. */
bool eg_slf_write(const eg_lattice *lattice, const eg_slf_header *header, const char *id, const char *path,
                  GError **err);

/* Words may be on links or on the nodes where they end. `encoding` is as for eg_text_open. */
eg_lattice *eg_slf_read(const char *path, const char *encoding, eg_slf_header *header, GError **err);

/* Whether a word as written stands for no speech, as !null and <s> do. */
bool eg_slf_is_silent(const char *written);
