/* Phone look-ahead, as a scorer. A senone's cost at a frame is how badly the frames after it fit, if its phone state
 * is followed by any phones at all: a backward pass over a loop of the small models, less that of the best state.
 * A search adds it to a path's cost for pruning only. */
#pragma once

#include "core/base/scorer.h"
#include "core/search/phone_models.h"

/* It sees at least this far ahead. */
enum { EG_LOOKAHEAD_FRAMES = 16 };

eg_scorer *eg_phone_lookahead_new(const eg_phone_models *models, double weight, GError **err);

/* As eg_block_scorer_start. */
bool eg_phone_lookahead_start(eg_scorer *base, const eg_matrix *const *features, GError **err);
