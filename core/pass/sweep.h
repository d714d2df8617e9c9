/* Rescores the lattices of a decoded corpus under many weights, with utterances in parallel. */
#pragma once

#include "core/pass/decoder.h"

typedef struct {
    const eg_lattice_opts *settings;
    size_t count;
    const eg_language *language; /* null keeps the lattices' own costs */
    bool consensus;              /* in place of the best path */
} eg_sweep;

/* An array with an element for each utterance: null if it has no lattice, and else a GPtrArray that has, for each
 * setting, a GArray of spellings (int32_t) in the strings of its lattice. */
GPtrArray *eg_sweep_lattices(const eg_transcripts *transcripts, const eg_sweep *sweep, const eg_run *run, GError **err);
