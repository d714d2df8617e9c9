/* Where to cut a long recording and its transcript together. What a decoder heard is matched with the transcript by
 * edit distance. A place with several matching words on both sides is an anchor, and cuts go to anchors, at best in
 * pauses. Where there is none for too long, the cut goes wherever the edits suggest. */
#pragma once

#include "core/search/hypothesis.h"

typedef struct {
    size_t frame, word; /* the first of each after the cut */
} eg_cut;

typedef struct {
    const eg_hypothesis *hypothesis; /* null if nothing was heard */
    size_t first;                    /* its first frame in the recording */
} eg_heard_chunk;

/* An array of eg_cut, from {0, 0} to the end of both, with rising frames. `words` ends in null. */
GArray *eg_find_cuts(const eg_dictionary *dictionary, const char *const *words, const eg_heard_chunk *chunks,
                     size_t chunk_count, size_t frames, double shift, const eg_run *run, GError **err);
