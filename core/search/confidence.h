/* Confidences from 0 to 1, from how much better than the background (background.h) an alignment's states fit their
 * frames. */
#pragma once

#include "core/graph/alignment.h"

/* Gives a new alignment its weights and confidences, from that gain in each frame. A phone's confidence is a logistic
 * function of its frames' mean gain, and a word's is the same function of the mean over its phones. */
void eg_rate(eg_alignment *alignment, const float *gains);

/* Lowers the confidence of the words on both sides of each unmatched stretch: it leaves their edges uncertain. */
void eg_doubt_neighbours(eg_alignment *alignment);
