/* Maximum-likelihood VTLN. A sample of a speaker's aligned speech is rescored under each warp
 * factor w, with the means that the sample has under it:
 *     L(w) = the mean log likelihood of the frames of words  +  1/2 log det of their covariance.
 * The second term stands for the Jacobian: without it, a factor wins by merely shrinking the features. */
#pragma once

#include "core/feat/stage.h"
#include "core/pass/source.h"
#include "core/pass/speech_sample.h"

typedef struct {
    double lowest, highest, step;
    int frames;
    double jacobian;
    int min_frames;
    double min_gain, max_step;
    bool exhaustive;
} eg_warp_opts;

/* clang-format off */
#define EG_WARP_DEFAULTS(move) {.lowest = 0.8, .highest = 1.2, .step = 0.02, .frames = 1500, .jacobian = 1, .min_frames = 100, \
                          .max_step = (move)}
/* clang-format on */
extern const eg_warp_opts eg_warp_defaults;
extern const eg_opt eg_warp_spec[];
bool eg_warp_opts_check(const eg_warp_opts *opts, GError **err);

size_t eg_warp_count(const eg_warp_opts *opts);
double eg_warp_at(const eg_warp_opts *opts, size_t index);

/* The start of a sample, up to opts->frames of speech, with its spectra. It borrows all that it is made from. */
typedef struct eg_warp_search eg_warp_search;

/* Frames pass through `fsa`, unless that is null. The table grows. */
eg_warp_search *eg_warp_search_new(const eg_speech_sample *sample, const eg_mixtures *mixtures, eg_hmm_table *table,
                                   const eg_matrix *fsa, const eg_warp_opts *opts, const eg_run *run, GError **err);

/* L(warp); 0 with no speech. */
bool eg_warp_likelihood(eg_warp_search *search, double warp, double *likelihood, GError **err);

typedef struct {
    double warp, gain; /* over the present factor, for one frame */
    size_t frames;
    const char *note; /* static: why the factor is not simply the best one; else "" */
    bool is_limited;  /* it moved as far as max_step allows */
} eg_warp_report;

/* The factor that should follow `present`. Too little data is no error: then it stays. */
bool eg_warp_choose(eg_warp_search *search, double present, eg_warp_report *report, GError **err);
