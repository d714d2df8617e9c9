/* Noise suppression in the energies of bands, as Sphinx's front end does it, after power-normalised cepstra (Kim and
 * Stern 2016). In each band, with P the smoothed energy:
 *     the noise N follows P, slowly upward and quickly downward, and a floor F follows S = P - N in the same way;
 *     S is masked where it falls quickly from a peak, and raised to F;
 *     the gain S / P is limited, and averaged over the neighbouring bands. */
#pragma once

#include <stddef.h>

enum { EG_SUPPRESS_STATE = 5 }; /* floats for each band */

/* Takes an utterance's frames in order. `state` needs no values before the first. */
void eg_suppress_frame(size_t bands, const float *in, bool is_first, float *state, float *out);
