/* One utterance aligned on its own, with everything kept for inspection: its trellis and a copy of its features. */
#pragma once

#include "core/am/scorers.h"
#include "core/search/trellis.h"

typedef struct {
    eg_trellis *trellis; /* these are null until it has aligned something */
    eg_alignment *alignment;
    GPtrArray *features;  /* one for each of the codebooks' features; null if it was aligned to given costs */
    uint64_t space;       /* eg_codebook_space */
    double shift, offset; /* core/graph/times.h */
} eg_path;

eg_path *eg_path_new(void);

typedef struct {
    double beam;
    const eg_matrix *costs; /* by frame and distribution; null to score features */
    GPtrArray *features;    /* null for those that the system's FeatureSet has now */
} eg_path_opts;

/* Viterbi, and then forward-backward if `sums_paths`. */
bool eg_path_align(eg_path *path, const eg_graph *graph, const eg_path_opts *opts, bool sums_paths, const eg_run *run,
                   GError **err);

/* If `feature` is not null, the frames are those of that current feature of the system. */
eg_posteriors *eg_path_posteriors(const eg_path *path, const eg_system *system, const char *feature,
                                  float filler_weight, GError **err);
