/* The SNR (core/channel/snr.h) of every channel of every utterance in a corpus, in parallel. All the channels of an
 * utterance are measured over one span of speech. */
#pragma once

#include "core/corpus/corpus.h"

typedef struct {
    char *problem;     /* why it was not measured, or null */
    double start, end; /* of the speech, in seconds from the utterance's start */
    GArray *snrs;      /* of double, by channel */
    int channel;       /* the one chosen; -1 is the mean of all */
    double snr;        /* of that */
} eg_measured_utterance;

typedef struct {
    size_t count;
    eg_measured_utterance utterances[];
} eg_measured_corpus;

/* Nothing is measured yet. Where the caller then sets an utterance's start and end, those are used. Otherwise the
 * speech is found in the channel in which it stands out most. */
eg_measured_corpus *eg_measured_corpus_new(const eg_corpus *corpus);

/* Chooses each utterance's own channel or, if `best`, the first with the highest SNR. */
bool eg_measure_corpus(eg_measured_corpus *measured, const eg_corpus *corpus, bool best, const eg_run *run,
                       GError **err);

/* A reference to a corpus of the measured utterances, each with its chosen channel and the attribute snr. */
eg_corpus *eg_chosen_microphones(const eg_measured_corpus *measured, const eg_corpus *corpus, GError **err);
