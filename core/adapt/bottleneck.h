/* A non-linear counterpart of LDA: layers of rectified units, and then a narrow linear one, trained so that its
 * result y tells classes of frames apart.
 *     h[0] = x,    h[l] = max(0, W[l] [h[l - 1] 1]),    y = P h[last],    p(class | x) = softmax(C [y 1])
 * The loss is -log p of each frame's own class: MMI, frame by frame, for Gaussians over y that share one variance.
 * Training is by Adam (Kingma and Ba 2015). Afterwards C is of no use, and mixtures of Gaussians model y. */
#pragma once

#include "core/base/matrix.h"
#include "core/base/options.h"
#include "core/base/parallel.h"
#include "core/base/random.h"

enum { EG_MOST_LAYERS = 8 };

typedef struct {
    int units, layers, dim;
} eg_bottleneck_shape;
extern const eg_bottleneck_shape eg_bottleneck_defaults;
extern const eg_opt eg_bottleneck_spec[];

/* A matrix within the weights, with a row for each output. */
typedef struct {
    size_t inputs, outputs;
    size_t cols, stride; /* the inputs and any bias; that number padded */
    size_t first;
    bool rectifies;
} eg_layer;

typedef struct {
    eg_layer layers[EG_MOST_LAYERS + 2]; /* each W, then P, then C */
    size_t layer_count, size, steps;
    float *weights, *transposed;
    float *momentum, *squares; /* running means of the gradient, and of its square */
    eg_random random;
    GPtrArray *scratch; /* by worker */
} eg_bottleneck;

/* With seeded random weights. */
eg_bottleneck *eg_bottleneck_new(size_t inputs, size_t classes, const eg_bottleneck_shape *shape, GError **err);

/* A copy of one layer's matrix. */
eg_matrix *eg_bottleneck_matrix(const eg_bottleneck *net, size_t layer, GError **err);

typedef struct {
    const float *frame;
    int32_t class;
} eg_example;

/* Sums over frames: the loss, and its derivative by each of the weights. */
typedef struct {
    double loss;
    size_t size;
    float slopes[];
} eg_gradient;

/* In parallel, with the same bytes for any number of threads. There must be an example. */
eg_gradient *eg_bottleneck_gradient(eg_bottleneck *net, const eg_example *examples, size_t count, const eg_run *run,
                                    GError **err);

/* One step of size `rate`, which also shrinks the weights by rate x decay. */
bool eg_bottleneck_step(eg_bottleneck *net, const eg_gradient *gradient, double rate, double decay, GError **err);
