/* Incremental adaptation (incremental.h) to one speaker whose utterances come one at a time, in bounded memory.
 * It starts afresh if the system's features or states change. It leaves in use the Gaussians that it last needed. */
#pragma once

#include "core/pass/incremental.h"

typedef struct eg_follower eg_follower;

/* Starts from the values that the FeatureSet has for `speaker`, who may be null. */
eg_follower *eg_follower_new(eg_decoder *decoder, const eg_incremental_opts *opts, const char *speaker);

/* Two steps, so that the words need not wait for the learning. */
eg_hypothesis *eg_follower_recognise(eg_follower *follower, const eg_recording *recording, const eg_run *run,
                                     GError **err);
bool eg_follower_learn(eg_follower *follower, const eg_recording *recording, eg_hypothesis *hypothesis,
                       const eg_run *run, GError **err);
