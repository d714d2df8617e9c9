/* Alignment with a transcript that may be wrong, and a confidence for each word and phone.
 *
 * A frame's gain is how much less its state costs than the background does (background.h). The transcript is first
 * aligned as it stands, and divided into phrases at pauses between words that fit well. A phrase in which some stretch
 * does much worse than the background is aligned again, with a state for "any sound" between all its words, from which
 * a path may also leave words out. Runs of those states become the alignment's unmatched stretches.
 * The alignment's cost is that of its frames alone, without transitions. */
#pragma once

#include "core/search/trellis.h"

/* That second search can visit every state in every frame. So it is not tried beyond this product of frames and words,
 * which takes about 300 MB at worst. */
enum { EG_MOST_WORD_FRAMES = 500000 };
static inline bool eg_is_searchable(size_t frames, size_t words) { return frames * (words + 4) <= EG_MOST_WORD_FRAMES; }

typedef struct {
    eg_hmm_table *table;
    eg_trellis *trellis;
    eg_scorer *scorer; /* a selective block scorer for that table */
    const eg_matrix *const *features;
    const float *background; /* by frame */
} eg_hearing;

/* `words` ends in null. Fails with EG_EDATA if there is no way to align them. */
eg_alignment *eg_align_tolerantly(const eg_hearing *hearing, const char *const *words, const eg_graph_opts *opts,
                                  double beam, const eg_run *run, GError **err);
