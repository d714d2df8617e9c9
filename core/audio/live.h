/* Audio that is still being recorded: a WAV stream or, if it does not start as one, raw 16-bit little-endian samples
 * of one channel. It never seeks, and never waits for more than one sample. Waiting can be cancelled. */
#pragma once

#include "core/audio/audio.h"

typedef struct eg_live eg_live;

/* A null path is standard input. Waits for the header, if there is one. */
eg_live *eg_live_open(const char *path, int raw_rate, int channel, const eg_run *run, GError **err);
int eg_live_rate(const eg_live *live);
const char *eg_live_name(const eg_live *live); /* for messages */

/* The samples that have arrived, one to a row; none only at the end. To have had none at all is an error. */
eg_matrix *eg_live_next(eg_live *live, const eg_run *run, GError **err);
