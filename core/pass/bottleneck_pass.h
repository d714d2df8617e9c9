/* A pass that trains a bottleneck along labels, whose classes are the distributions of the first stream. Utterances are
 * taken in a random order, as many at a time as fit a buffer, whose frames are then shuffled. */
#pragma once

#include "core/adapt/bottleneck.h"
#include "core/pass/accumulate.h"

typedef struct {
    double rate, last_rate, decay, noise;
    int batch;
} eg_bottleneck_opts;
extern const eg_bottleneck_opts eg_bottleneck_pass_defaults;
extern const eg_opt eg_bottleneck_pass_spec[];

/* The report's cost is the loss that each frame had when it was used. After an error, the steps that were made remain.
 */
bool eg_bottleneck_pass(eg_bottleneck *net, const eg_system *system, const char *feature, const eg_labels *labels,
                        const eg_bottleneck_opts *opts, eg_pass_report *report, const eg_run *run, GError **err);
