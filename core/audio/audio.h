/* Audio files and sample rates. Samples are floats in 16-bit scale (full scale is 32768), whatever the file holds. */
#pragma once

#include "core/base/matrix.h"
#include "core/base/options.h"
#include "core/base/parallel.h"

enum { EG_LOWEST_RATE = 100, EG_HIGHEST_RATE = 768000 };

/* How samples are coded, in the order of EG_CODINGS. */
typedef enum { EG_PCM16, EG_PCM16_BIG, EG_PCM24, EG_FLOAT32, EG_MULAW, EG_ALAW, EG_GSM } eg_coding;
#define EG_CODINGS "pcm16|pcm16be|pcm24|float|mulaw|alaw|gsm"

typedef struct {
    eg_time from, to; /* `to` is the first sample left out; negative means the end */
    int channel;      /* from 0; -1 is the mean of all */
    int rate;         /* to resample to; 0 keeps the file's */
    int raw_rate;     /* not 0: the file has no header, and the next two describe it */
    int raw_channels;
    int raw_coding;
} eg_audio_opts;
extern const eg_audio_opts eg_audio_defaults;
extern const eg_opt eg_audio_spec[];

/* Reads a file or pipe piece by piece, to its real end, whatever length its header claims. */
typedef struct eg_audio eg_audio;

eg_audio *eg_audio_open(const char *path, const eg_audio_opts *opts, GError **err);
int eg_audio_rate(const eg_audio *audio); /* of the samples that it gives */
int eg_audio_file_rate(const eg_audio *audio);
int eg_audio_channels(const eg_audio *audio);   /* of the file */
double eg_audio_seconds(const eg_audio *audio); /* read so far */

/* How long the whole file can be, going by its header; infinite if that does not say. */
double eg_audio_most_seconds(const eg_audio *audio);

/* Gives up to `room` samples; *count is 0 only at the end. To have none at all is an error. */
bool eg_audio_next(eg_audio *audio, float *samples, size_t room, size_t *count, GError **err);

/* All the remaining samples, one to a row. */
eg_matrix *eg_audio_rest(eg_audio *audio, const eg_run *run, GError **err);

typedef struct {
    int coding;
    bool raw;
} eg_audio_write_opts;
extern const eg_opt eg_audio_write_spec[];

/* Each column is a channel. The name's extension picks the kind of file, and WAV if it is unknown. Samples beyond
 * full scale are clipped, and counted in *clipped. */
bool eg_audio_write(const char *path, const eg_matrix *samples, int rate, const eg_audio_write_opts *opts,
                    size_t *clipped, GError **err);

/* One column of samples as they are after being coded and decoded again. */
eg_matrix *eg_audio_recode(const eg_matrix *samples, eg_coding coding, const eg_run *run, GError **err);

/* Changes the rate of one channel, without delay or drift: n samples become n to / from, rounded. */
typedef struct eg_resampler eg_resampler;

eg_resampler *eg_resampler_new(double from, double to, GError **err);

/* Takes some of the *count samples at *in, and moves both on; a null *in marks the end. Returns how many it gave. */
size_t eg_resampler_run(eg_resampler *resampler, const float **in, size_t *count, float *out, size_t room);

eg_matrix *eg_resample(const eg_matrix *samples, double from, double to, const eg_run *run, GError **err);
