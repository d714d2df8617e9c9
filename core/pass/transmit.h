/* Sends a corpus through a channel, with utterances in parallel, and writes what arrives as a new corpus. */
#pragma once

#include "core/channel/channel.h"
#include "core/corpus/corpus.h"

typedef struct {
    char *problem;     /* why it was left out, or null */
    char *path;        /* of its audio, once that is written */
    GArray *events;    /* of eg_channel_event; null if it was left out */
    const char *noise; /* as in eg_transmission */
    double seconds, snr;
    size_t clipped;
} eg_sent_utterance;

typedef struct {
    size_t count;
    eg_sent_utterance utterances[];
} eg_sent_corpus;

/* The folder must be new or empty, and is left so after a failure. It gets wav/ID.wav for each usable utterance, and
 * their transcripts, speakers and attributes. Those that got noise have the attributes snr and noise (the file's name).
 * Having no usable utterance is an error. */
eg_sent_corpus *eg_transmit_corpus(const eg_channel *channel, const eg_corpus *corpus, const char *folder,
                                   const eg_run *run, GError **err);
