/* The transform of feature-space MMI: each frame x gets an offset, from layers of rectified units that see EG_TAPS
 * frames around it, EG_TAP_STEP apart.
 *     h[0] = those frames,    h[l] = max(0, [h[l - 1] 1] W[l]),    y = x + h[last] V'
 * One matrix holds the rows of each W in turn, and then those of V. It has a column for each unit of a layer. */
#pragma once

#include "core/base/random.h"
#include "core/feat/step.h"

enum { EG_TAPS = 5, EG_TAP_STEP = 3, EG_OFFSET_REACH = EG_TAPS / 2 * EG_TAP_STEP, EG_MOST_LAYERS = 8 };

/* The matrix, ready for use by any number of threads. */
typedef struct {
    const eg_kernels *kernels;
    eg_matrix *weights, *transposed;
    size_t dim, layers;
} eg_offsets;

/* Random layers and V = 0, so that frames stay as they are. `units` is a multiple of EG_LANES. */
eg_matrix *eg_offsets_start(size_t dim, size_t units, size_t layers, eg_random *random, GError **err);

eg_offsets *eg_offsets_new(const eg_matrix *weights, size_t dim, GError **err);

/* The floats that a frame's activities take: all its h, and then its offset. */
size_t eg_offsets_width(const eg_offsets *offsets);

/* Moves `count` frames. EG_OFFSET_REACH more can be read on either side of `in`. */
void eg_offsets_apply(const eg_offsets *offsets, const float *in, size_t count, float *activities, float *out);

/* Adds to `gradient`, which is shaped as the weights, the derivative of a function of those frames. `slopes` has its
 * derivative by each y. */
bool eg_offsets_gradient(const eg_offsets *offsets, const float *activities, const eg_matrix *slopes,
                         eg_matrix *gradient, GError **err);

extern const eg_step_type eg_offset_steps[];
