/* What steps know about the speaker. It is always passed in, never looked up, so the caller decides whether it comes
 * from a whole corpus, from the speaker's earlier utterances, or from somewhere else. */
#pragma once

#include "core/base/matrix.h"

/* The count, sum and sum of squares of frames, in double. */
typedef struct {
    size_t cols;
    double frames;
    double *sums, *squares; /* one array, in this order */
} eg_moments;

eg_moments *eg_moments_new(size_t cols);

void eg_moments_merge(eg_moments *into, const eg_moments *from);
void eg_moments_scale(eg_moments *moments, double factor);

/* Adds `from`, which is not empty, as if it held that many frames. */
void eg_moments_add_as(eg_moments *into, const eg_moments *from, double frames);

/* The parts of the state, as bits of eg_step_type.reads. */
typedef enum { EG_READS_MOMENTS = 1, EG_READS_WARP = 2, EG_READS_FSA = 4, EG_READS_ALL = 7 } eg_speaker_part;

#define EG_LEAST_WARP 0.5
#define EG_MOST_WARP 2.0
enum { EG_WIDEST_FSA = 4096 };

/* Borrowed. A part that is absent is neutral, and a null state has no parts: the utterance is its own speaker. */
typedef struct {
    /* By step number: the moments of that step's source over the speaker's speech, under this warp. */
    const eg_moments *const *moments;
    double warp;          /* 0 is absent */
    const eg_matrix *fsa; /* [A b], for y = A x + b */
} eg_speaker_state;

static inline double eg_warp_of(const eg_speaker_state *state) { return state && state->warp != 0 ? state->warp : 1; }

/* Fails unless the matrix is finite and fits frames of `dim` coefficients. */
bool eg_check_fsa(const eg_matrix *fsa, size_t dim, GError **err);
