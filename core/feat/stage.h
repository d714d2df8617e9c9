/* One utterance's features in stages, so that trying other values of the speaker's state repeats only the steps that
 * they reach. A stage is a finished job that holds the results from which the remaining steps go on. */
#pragma once

#include "core/feat/pipeline.h"

/* All that comes before the warp, for about the first `seconds` of the recording, whose path is borrowed; or for all of
 * it, if some step needs the whole. */
eg_job *eg_stage_spectra(const eg_pipeline *pipeline, const eg_recording *recording, double seconds, const eg_run *run,
                         GError **err);

/* All that comes before the means and FSA: from the first stage, or from a whole recording. */
eg_job *eg_stage_warp(const eg_pipeline *pipeline, const eg_job *spectra, double warp, const eg_run *run, GError **err);
eg_job *eg_stage_cepstra(const eg_pipeline *pipeline, const eg_recording *recording, double warp, const eg_run *run,
                         GError **err);

/* A speaker's moments by step number, as eg_speaker_state takes them. Each is null until it has frames. */
GPtrArray *eg_speaker_moments_new(const eg_pipeline *pipeline);
void eg_speaker_moments_add(GPtrArray *moments, size_t step, const eg_moments *more, double as_frames);

/* Adds an utterance's second stage to them. */
bool eg_stage_measure(const eg_pipeline *pipeline, const eg_job *cepstra, GPtrArray *moments, const eg_run *run,
                      GError **err);

/* A matrix for each of `names`, which ends in null, from the second stage. `fsa` may be null. */
GPtrArray *eg_stage_finish(const eg_pipeline *pipeline, const eg_job *cepstra, const GPtrArray *moments,
                           const eg_matrix *fsa, const char *const *names, const eg_run *run, GError **err);
