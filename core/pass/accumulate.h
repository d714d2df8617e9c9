/* Passes that sum something over a corpus. The corpus is cut into chunks that depend on it alone; each chunk's
 * posteriors become one partial sum, and those are merged in a fixed order. */
#pragma once

#include "core/am/statistics.h"
#include "core/pass/labels.h"
#include "core/pass/path.h"

typedef struct {
    eg_graph_opts graph;
    double beam;
} eg_baum_welch_opts;

typedef struct {
    const eg_system *system;
    /* Where the posteriors come from: one of these three. */
    const eg_path *path;
    const eg_labels *labels;
    eg_corpus *corpus; /* by forward-backward, with `baum_welch` */
    const eg_baum_welch_opts *baum_welch;
    float filler_weight; /* of pauses, fillers and unknown words */
    const char *feature; /* the frames are of this feature, not the codebooks' own; not with `corpus` */
    double left_out;     /* the share of the labels that is passed over, evenly spread */
    double warp;         /* as in eg_source_open_warped; not with `path` */

    /* Makes a chunk's partial sum, an object, on any thread. There may be no visits. */
    void *(*gather)(void *context, const eg_posteriors *posteriors, const eg_run *run, GError **err);
    eg_merge merge;
    void *context;
} eg_pass;

typedef struct {
    size_t utterances, skipped;
    double frames, cost_per_frame;
} eg_pass_report;
extern const eg_opt eg_pass_fields[];

/* Returns a reference to the sum. Having no usable utterance is an error that gives the first one's reason. */
void *eg_pass_sum(const eg_pass *pass, eg_pass_report *report, const eg_run *run, GError **err);

/* The pass whose sum is the system's statistics; `gather`, `merge` and `context` need not be set. */
eg_stats *eg_pass_stats(const eg_pass *pass, eg_pass_report *report, const eg_run *run, GError **err);
