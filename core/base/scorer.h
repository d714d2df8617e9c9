/* All that a search knows of acoustics: the cost (negative log likelihood) of each senone at each frame of one
 * utterance. A scorer is an object that starts with this struct, and belongs to one thread. */
#pragma once

#include "core/base/object.h"

typedef struct eg_scorer eg_scorer;

struct eg_scorer {
    size_t frames, senones;
    /* Whether `active` saves work. If not, a search need not collect it and may pass null. */
    bool selective;
    /* Costs by senone, valid until the next call for the senones in `active`, which has no repeats; for all senones
     * if it is null. Any order of frames works, and rising order is fast. */
    const float *(*score)(eg_scorer *scorer, size_t frame, const int32_t *active, size_t active_count);
    /* Gaussians evaluated so far, each counted once a frame. */
    size_t evaluated;
};
