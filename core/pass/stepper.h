/* A decoder's search of one utterance, a frame at a time, with a record of each frame. */
#pragma once

#include "core/pass/decoder.h"
#include "core/search/inspect.h"

typedef struct {
    eg_census census;
    double behind, word_behind; /* of the reference, as in eg_tracker */
} eg_step_record;

typedef struct {
    eg_decoder *decoder;
    /* The rest is of the utterance, under the decoder's settings when it was started; `scorer` is null until then. */
    eg_lexicon *lexicon;
    eg_search *search;
    eg_weights weights;
    eg_beams beams;
    GPtrArray *features;
    eg_scorer *scorer, *lookahead;
    double shift;
    GArray *records;         /* eg_step_record, for each frame so far */
    eg_hypothesis *result;   /* after the last frame */
    eg_reference *reference; /* may be null */
    eg_tracker tracker;
} eg_stepper;

eg_stepper *eg_stepper_new(eg_decoder *decoder);

/* Begins an utterance: that of `costs`, a frame in each row, or if that is null the system's current features. */
bool eg_stepper_start(eg_stepper *stepper, const eg_matrix *costs, const eg_run *run, GError **err);

/* Fails unless it has been started, and the system's words and states are still the same. */
bool eg_stepper_check(const eg_stepper *stepper, GError **err);

/* Goes back to before the first frame, to track these words from there. */
bool eg_stepper_follow(eg_stepper *stepper, const char *const *words, const eg_run *run, GError **err);

/* Takes `count` frames, or as many as are left. */
bool eg_stepper_step(eg_stepper *stepper, size_t count, const eg_run *run, GError **err);

/* Takes all that are left. As the decoder does, it starts again with wider beams until a strict language fits. */
bool eg_stepper_finish(eg_stepper *stepper, const eg_run *run, GError **err);

/* A reference to the result, or before that to the words that the best path has finished. */
eg_hypothesis *eg_stepper_best(const eg_stepper *stepper, GError **err);
