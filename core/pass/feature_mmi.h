/* Feature-space MMI: trains the offsets of core/feat/offsets.h on the codebooks' feature, for Gaussians that stay as
 * they are. The objective's derivative by a frame y is
 *     scale  sum over Gaussians of  (posterior under the labels - under the lattice) (mean - y) / variance.
 * A pass takes the utterances in a seeded order, and makes an Adam step (Kingma and Ba 2015) after each small batch.
 * A batch's utterances run in parallel, and their gradients are added along a fixed tree. */
#pragma once

#include "core/feat/offsets.h"
#include "core/pass/denominator.h"

typedef struct {
    int units, layers;
} eg_feature_mmi_shape;
extern const eg_feature_mmi_shape eg_feature_mmi_shape_defaults;
extern const eg_opt eg_feature_mmi_shape_spec[];

typedef struct {
    eg_matrix *weights;            /* replaced at each step, never edited */
    eg_matrix *momentum, *squares; /* running means of the gradient, and of its square */
    size_t dim, steps;
    eg_random random;
} eg_feature_mmi;

eg_feature_mmi *eg_feature_mmi_new(const eg_system *system, const eg_feature_mmi_shape *shape, GError **err);

typedef struct {
    double rate, last_rate, decay, jitter, noise, penalty, fraction;
    int batch;
} eg_feature_mmi_opts;
extern const eg_feature_mmi_opts eg_feature_mmi_defaults;
extern const eg_opt eg_feature_mmi_spec[];

/* One pass. The report's cost is the loss that each utterance had when it was used. After an error, the steps that
 * were made remain. */
bool eg_feature_mmi_train(eg_feature_mmi *self, eg_denominator *denominator, const eg_feature_mmi_opts *opts,
                          eg_pass_report *report, const eg_run *run, GError **err);

/* The derivative by each frame of `frames`, which is the posteriors' one feature, without the scale. */
eg_matrix *eg_frame_slopes(const eg_posteriors *posteriors, const eg_matrix *frames, const eg_run *run, GError **err);
