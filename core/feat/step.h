/* Feature steps. Each kind is declared once, as an eg_step_type; the commands, their help and the pipeline's
 * bookkeeping all come from that. */
#pragma once

#include "core/audio/audio.h"
#include "core/feat/speaker.h"
#include "core/simd/simd.h"

typedef enum { EG_FRAMES, EG_SAMPLES, EG_SPECTRUM } eg_feature_kind;
#define EG_FEATURE_KINDS "frames|samples|spectrum"

/* All that is known of a feature before it is computed. */
typedef struct {
    eg_feature_kind kind; /* a spectrum's columns are powers at even steps from 0 Hz to half the rate */
    size_t cols;
    double rate;   /* of the audio behind it */
    double shift;  /* seconds between rows */
    double window; /* seconds of audio in a row */
} eg_form;

/* The arguments and options of every kind of step; its rows say which it has. */
typedef struct {
    eg_audio_opts audio; /* first, so that eg_audio_spec describes these too */
    eg_time window, shift, delta, from, to;
    double m, a, floor, emphasis, ratio, edge, low, high, lifter;
    int count, bands, order, first, last, shape, over;
    size_t points; /* of a Fourier transform; 0 for the fewest that hold the window */
    bool centred, skip_repeats;
    const char *text; /* a matrix's name, a list or a script */
} eg_step_params;

typedef struct eg_step eg_step;

/* Some rows to compute. */
typedef struct {
    size_t first, count;
    /* For each source, the row that output row `first` is centred on or starts at. Rows within the step's reach can be
     * read on both sides; beyond the utterance they repeat its first or last. */
    const float *const *in;
    float *out;
    float *scratch;
    const eg_moments *moments; /* the speaker's, if the step reads them and they are known */
    const eg_kernels *kernels;
    const eg_speaker_state *speaker; /* may be null */
} eg_block;

enum { EG_ANY_SOURCES = -1 };

typedef struct {
    const char *name; /* null ends a table */
    const char *doc, *example;
    int sources;
    const eg_opt *args; /* those after the destination and the source */
    const eg_opt *opts;
    eg_step_params defaults;
    unsigned reads;    /* the speaker's state that it may use */
    bool may_overflow; /* on ordinary input */
    bool takes_matrix; /* named by `text` */

    /* Checks the parameters against the sources, and fills in the second half of the step. */
    bool (*prepare)(eg_step *step, GError **err);
    void (*run)(const eg_step *step, const eg_block *block);
    /* For a step that needs the whole utterance at once. With both, `run` is used when the speaker is known. */
    eg_matrix *(*run_whole)(const eg_step *step, const eg_matrix *in, const eg_run *run, GError **err);
    /* Optional: the result's length, once those of the sources are known. */
    bool (*length)(const eg_step *step, const size_t *source_rows, size_t *rows, GError **err);
} eg_step_type;

/* A step that is ready to run, on any number of threads at once. */
struct eg_step {
    const eg_step_type *type;
    eg_step_params params;
    const eg_matrix *matrix;
    size_t source_count;
    eg_form *in;

    eg_form out; /* at first, that of the first source */
    /* Row t of the result needs the sources' rows from eg_step_origin(t) - behind to eg_step_origin(t) + ahead. */
    double hop;
    size_t offset, behind, ahead;
    size_t limit;   /* the most rows that it gives */
    bool windowed;  /* there is no row whose reach would pass the source's end */
    unsigned reads; /* at first, the type's */
    size_t scratch; /* floats */
    void *tables;   /* an object */
};

/* The built-in kinds, in the order of the manual; null past the last. */
const eg_step_type *eg_step_type_at(size_t index);

/* The utterance's audio: the one kind with no source. */
extern const eg_step_type eg_audio_step;

eg_step *eg_step_new(const eg_step_type *type, const eg_step_params *params, const eg_form *sources, size_t count,
                     const eg_matrix *matrix, GError **err);

/* Adds one utterance's frames, weighted as the options of a meansub step say. */
void eg_moments_accumulate(eg_moments *moments, const eg_matrix *frames, const eg_step_params *params);

/* Rounded from the exact time, so that a shift of 220.5 samples does not drift. */
static inline size_t eg_step_origin(const eg_step *step, size_t row) {
    return step->offset + (size_t)((double)row * step->hop + 1e-6);
}
