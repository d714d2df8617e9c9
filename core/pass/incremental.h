/* Incremental, delayed adaptation. Each utterance is decoded with the means, warp and FSA matrix that the speaker's
 * earlier utterances gave, and its hypothesis then updates them.
 *
 * FSA sums are valid only for the warp and means that they were gathered under. So while a speaker is new, all three
 * are estimated afresh from the speaker's whole past, each time that it has grown by a share. Once it has enough
 * speech, the warp and means stay, and the matrix, whose bias does the means' work, goes on alone. Without FSA, the
 * means go on.
 * With `forget`, both go on, and their sums fall to 1/e over that many seconds of audio.
 * The first utterance has no past: it has the starting values and, with `own_means`, its own frames in the means. */
#pragma once

#include "core/adapt/fsa.h"
#include "core/pass/decoder.h"
#include "core/pass/warp_search.h"

typedef struct {
    bool cms, vtln, fsa, own_means;
    double mean_prior, silence_weight;
    eg_warp_opts warp;
    eg_fsa_form form;
    double fsa_prior, forget;
} eg_incremental_opts;
extern const eg_incremental_opts eg_incremental_defaults;
extern const eg_opt eg_incremental_spec[];

/* Speakers run in parallel, each from the values that the FeatureSet has for it. That is not changed. If the system
 * has adapted Gaussians they are used, except for the first utterance of a speaker who has no warp or matrix. */
eg_transcripts *eg_decode_incrementally(eg_decoder *decoder, eg_corpus *corpus, const eg_incremental_opts *opts,
                                        const eg_run *run, GError **err);
