/* The warp factors of many speakers: their aligned speech is collected, and searched in parallel (warp_search.h). */
#pragma once

#include "core/pass/labels.h"
#include "core/pass/path.h"
#include "core/pass/warp_search.h"

typedef struct {
    eg_speech_sample *sample;
    char *gender; /* may be null */
} eg_vtln_speaker;

typedef struct {
    eg_system *system;
    eg_warp_opts opts;
    eg_symbols *names;
    GArray *speakers; /* of eg_vtln_speaker, numbered as the names are */
} eg_vtln;

eg_vtln *eg_vtln_new(eg_system *system);
void eg_vtln_clear(eg_vtln *vtln);

static inline const eg_vtln_speaker *eg_vtln_speaker_at(const eg_vtln *vtln, size_t number) {
    return &g_array_index(vtln->speakers, eg_vtln_speaker, number);
}

void eg_vtln_add_labels(eg_vtln *vtln, const eg_labels *labels);

/* For the current speaker. The path must be that of the utterance that the system's FeatureSet has now. */
bool eg_vtln_add_path(eg_vtln *vtln, const eg_path *path, GError **err);

/* Fills in a likelihood for each of the eg_warp_count factors. */
bool eg_vtln_scores(const eg_vtln *vtln, size_t speaker, double *likelihoods, const eg_run *run, GError **err);

/* Gives the speakers their new factors in the system's FeatureSet, and fills in a report for each. */
bool eg_vtln_update(const eg_vtln *vtln, eg_warp_report *reports, const eg_run *run, GError **err);
