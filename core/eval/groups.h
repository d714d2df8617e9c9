/* Error counts broken down by a value that each utterance has, such as its speaker's gender or its SNR. */
#pragma once

#include "core/eval/wer.h"

typedef struct {
    char *name;
    eg_error_counts counts;
} eg_group;

/* `values` has a text for each of wer's utterances, or null, which puts it in a last group named "". The result is an
 * array of eg_group, of which none is empty.
 *
 * With no `edges`, each value is a group: numbers first, rising, then the others in byte order. Otherwise the values
 * must be numbers, and `edges`, which ends in null, has rising ones. Edges 5 and 15 make the groups "<5", "5..15" and
 * ">=15"; a number on an edge belongs to the band above it. */
GArray *eg_wer_groups(const eg_wer *wer, const char *const *values, const char *const *edges, GError **err);
