/* Shared by incremental.c, which follows the speakers of a corpus, and follower.c, which follows a live one. */
#pragma once

#include "core/pass/incremental.h"

typedef struct {
    eg_decoder *decoder;
    const eg_incremental_opts *opts;
    const eg_feature_set *set;
    eg_source *source;
    eg_fsa *fsa;         /* null if it is off */
    GPtrArray *scorers;  /* the decoder's, by worker */
    const size_t *first; /* by speaker: an utterance */
    const size_t *next;  /* by utterance: the speaker's next, or 0 */
    eg_transcripts *transcripts;
    bool opens; /* decode only the first utterances of speakers who start from nothing */
} incremental_pass;

/* What is known of one speaker so far. */
typedef struct {
    const incremental_pass *pass;
    const eg_pipeline *pipeline;
    const eg_task *task;
    eg_worker *worker;
    const eg_matrix *start;

    double warp;
    bool is_held_back; /* from a better warp, by the limit on one move */
    bool is_narrow;    /* the first utterance lacked the upper band */
    GPtrArray *moments;
    eg_matrix *matrix;
    eg_tally *tally;        /* under that warp and those means */
    eg_speech_sample *past; /* null once they have settled */
    size_t frames;          /* decoded */
    size_t reviewed;        /* `frames` when the past was last gone through */
    double fitted;          /* the tally's frames when the matrix was last estimated */
} listener;

/* Whether first utterances and later ones take different Gaussians. */
bool eg_follow_uses_both(const incremental_pass *pass);

/* Fills in `source`, `fsa` and `scorers`, for the Gaussians in use. Close it even if that fails. */
bool eg_follow_open(incremental_pass *pass, const eg_run *run, GError **err);
void eg_follow_close(incremental_pass *pass);

/* A speaker who has said nothing. The caller gives it its `task` and `worker`. */
listener eg_follow_from(const incremental_pass *pass, const eg_speaker_state *start);
void eg_follow_clear(listener *l);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(listener, eg_follow_clear)

/* Recognises the recording if *hypothesis is null; else learns from the two. */
bool eg_follow_step(listener *l, const eg_recording *recording, eg_hypothesis **hypothesis, GError **err);
