/* Puts a rated alignment together from the words of others, one after another. Pauses that meet become one, and so do
 * unmatched stretches. */
#pragma once

#include "core/graph/alignment.h"

typedef struct eg_splice eg_splice;

eg_splice *eg_splice_new(const eg_system *system);

size_t eg_splice_frames(const eg_splice *splice);

/* Adds words `first` up to `end` of a rated alignment, whose transcript starts `position` words into the whole one. */
void eg_splice_words(eg_splice *splice, const eg_alignment *from, size_t first, size_t end, size_t position);

/* Adds one frame or more that match nothing, and stand for the words `first` up to `end` of a transcript. */
void eg_splice_unmatched(eg_splice *splice, const char *const *transcript, size_t first, size_t end, size_t frames);

/* Needs at least one word. The last phone is lengthened, if need be, to reach `frames`. */
void eg_splice_reach(eg_splice *splice, size_t frames);

eg_alignment *eg_splice_finish(const eg_splice *splice, double cost);
