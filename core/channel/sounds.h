/* Recordings of noise or of impulse responses. They are read once, and resampled once for each rate that is asked
 * for. Any number of threads may share them. */
#pragma once

#include "core/audio/audio.h"

typedef struct eg_sounds eg_sounds;

/* The first channel of each of `paths`, which ends in null. A silent file is an error. */
eg_sounds *eg_sounds_read(const char *const *paths, GError **err);

const char *const *eg_sounds_paths(const eg_sounds *sounds);
size_t eg_sounds_count(const eg_sounds *sounds); /* 0 for null */

/* At least one sample, which lives as long as `sounds`. */
const eg_matrix *eg_sound_at(eg_sounds *sounds, size_t index, double rate, const eg_run *run, GError **err);
