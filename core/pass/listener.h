/* Recognises live audio an utterance at a time, as each ends, in constant memory. */
#pragma once

#include "core/feat/endpoints.h"
#include "core/pass/decoder.h"

typedef struct {
    int rate; /* of raw samples; 0 is the system's */
    int channel;
    const char *speaker;
    bool adapts;   /* the warp and FSA matrix, where the description has their steps; the means always do */
    double forget; /* as in eg_incremental_opts */
} eg_listener_opts;

typedef struct {
    double start, end;         /* seconds into the stream */
    double heard;              /* how much of the stream it took to find the end */
    eg_hypothesis *hypothesis; /* null if there is a problem */
    char *problem;
} eg_heard;

typedef struct eg_listener eg_listener;

/* A null path is standard input. */
eg_listener *eg_listener_new(eg_decoder *decoder, const char *path, const eg_listener_opts *opts,
                             const eg_endpoint_opts *endpoints, const eg_run *run, GError **err);

/* Learns from the last utterance, and waits for the next. *heard is borrowed until the next call, and null at the end.
 */
bool eg_listener_next(eg_listener *listener, const eg_heard **heard, const eg_run *run, GError **err);

/* For g_free: says that the audio lacks the upper part of the system's band; or null. */
char *eg_listener_warning(const eg_listener *listener);
