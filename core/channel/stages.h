/* The stages of a channel. Each replaces the signal's samples, and never edits them. */
#pragma once

#include "core/base/random.h"
#include "core/channel/channel.h"

typedef struct {
    const eg_channel *channel;
    const char *id;
    const eg_run *run;
} eg_stage_context;

typedef bool eg_stage(const eg_stage_context *context, eg_transmission *signal, GError **err);

eg_stage eg_contaminate, eg_limit_band, eg_send_packets;

bool eg_check_contamination(const eg_channel *channel, GError **err);

/* The numbers of one named process in this utterance. */
eg_random eg_stage_random(const eg_stage_context *context, const char *process);

/* Takes over the reference to `samples`, which is null, and then so is the result, if an error is set. */
bool eg_replace_samples(eg_transmission *signal, eg_matrix *samples);
