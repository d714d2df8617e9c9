/* Finds where a channel lost its signal, from the samples alone.
 *
 * A window is dead if its zero-crossing rate is far below the utterance's average. Receivers fill gaps with faint
 * noise, which crosses zero as often as a vowel does, so a crossing counts only if it passes through a zone around
 * zero, which is a few times as wide as the deviation of that noise; a dead window's own deviation lies within that
 * zone too. Pauses and stop closures are dead as well, but sound fades into them: a run of dead windows is a dropout
 * only if it starts abruptly, and is short. */
#pragma once

#include "core/feat/pipeline.h"

typedef struct {
    size_t window, longest; /* samples */
    double threshold;       /* of the average zero-crossing rate */
    double zone;            /* in deviations of what fills the gaps */
    double drop;            /* dB by which the window before a dropout must exceed the zone */
} eg_dropout_opts;

typedef struct {
    size_t first, end; /* samples */
} eg_dropout;

/* An array of eg_dropout, in order and apart. */
GArray *eg_find_dropouts(const eg_matrix *samples, const eg_dropout_opts *opts, const eg_run *run, GError **err);

/* What a user should hear if the pipeline cuts frames out, or else null. */
const char *eg_cutting_warning(const eg_pipeline *pipeline);
