/* A simulated transmission channel: a fixed chain of stages, each of which does nothing until its options ask for it.
 *
 *   speed, impulse response, noise,
 *   resampling to the codec's rate, band limit, codec, packets (gate, loss, delay), resampling back
 *
 * Each random process has its own numbers, seeded by the channel's seed and the utterance's id. So a result depends on
 * neither threads nor other utterances, and switching one process on leaves the others' draws as they were. */
#pragma once

#include "core/channel/sounds.h"

typedef enum { EG_CODEC_NONE, EG_CODEC_MULAW, EG_CODEC_ALAW, EG_CODEC_GSM } eg_codec;
typedef enum { EG_LOST_SILENCE, EG_LOST_DROP, EG_LOST_REPEAT } eg_concealment;

typedef struct {
    const char *speed, *snr; /* a number, or LOW:HIGH */
    const char *const *response_files, *const *noise_files;
    eg_sounds *responses, *noises; /* what eg_channel_configure read from those */
    double low, high;              /* Hz */
    int codec;
    eg_time packet;
    double loss, burst;
    int concealment;
    double late;
    eg_time delay;
    double gate; /* dB */
    eg_time attack, hangover;
    double comfort;
    int seed;
} eg_channel;
extern const eg_channel eg_channel_defaults;
extern const eg_opt eg_channel_spec[];

eg_channel *eg_channel_new(void); /* with the defaults */

/* Takes a copy of edited settings, and reads the files of any list that is not the channel's own. */
bool eg_channel_configure(eg_channel *channel, const eg_channel *settings, GError **err);

bool eg_channel_check(const eg_channel *channel, GError **err);

typedef enum { EG_PACKETS_LOST, EG_PACKETS_LATE, EG_PACKETS_GATED } eg_event_kind;

/* A run of packets that did not arrive as they were spoken. All are seconds. */
typedef struct {
    eg_event_kind kind;
    double start, end;       /* in the output; equal for packets that were dropped */
    double source, duration; /* where it starts in the input; how much was lost or inserted */
} eg_channel_event;

typedef struct {
    eg_matrix *samples; /* one column */
    double rate;
    GArray *events;    /* of eg_channel_event, in order */
    double speed, snr; /* as drawn */
    const char *noise; /* the channel's own name of the file; null if none was added, as to digital silence */
} eg_transmission;

/* The result has the input's rate and, unless the speed changes or packets are dropped or late, its length. */
eg_transmission *eg_channel_apply(const eg_channel *channel, const eg_matrix *samples, double rate, const char *id,
                                  const eg_run *run, GError **err);

/* The same for the samples of a file. */
eg_transmission *eg_channel_read(const eg_channel *channel, const char *path, const eg_audio_opts *opts, const char *id,
                                 const eg_run *run, GError **err);

/* As 16-bit samples; see eg_audio_write. */
bool eg_transmission_write(const eg_transmission *sent, const char *path, size_t *clipped, GError **err);
