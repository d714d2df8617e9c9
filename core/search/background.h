/* What a frame costs if nothing is known of what is said: the yardstick for how well a transcript fits.
 * With N small context-independent states (phone_models.h), it is the least of their costs, plus log N. A state's
 * cost falls below that, on average, where it is the right one, and rises above it elsewhere.
 * Threads may share it; each needs scorers of its own. */
#pragma once

#include "core/am/scorers.h"

typedef struct eg_background eg_background;

eg_background *eg_background_new(const eg_system *system, GError **err);

/* Fills in a cost for each frame. `scorers` is EG_MAX_STREAMS references, null at first, that the caller keeps for the
 * thread's next utterance. */
bool eg_background_costs(const eg_background *background, eg_scorer **scorers, const eg_matrix *const *features,
                         float *costs, const eg_run *run, GError **err);
