/* What discriminative training sets against a corpus's labels: the loop of senones that they give, and for each
 * utterance a lattice of its likely rivals. A lattice is made when its utterance is first used, by a beam search of the
 * whole loop; later passes score only the senones in it. It is good for as long as the system keeps its trees. */
#pragma once

#include "core/am/statistics.h"
#include "core/base/options.h"
#include "core/pass/accumulate.h"
#include "core/search/senone_loop.h"

typedef struct {
    eg_loop_opts loop;
    double least_rival, least_posterior;
    int tolerance;
} eg_denominator_opts;
extern const eg_denominator_opts eg_denominator_defaults;
extern const eg_opt eg_denominator_spec[];

typedef struct {
    eg_system *system;
    eg_labels *labels; /* its own copy */
    eg_denominator_opts opts;
    const eg_tree *tree; /* a reference; with its version, what the senones mean */
    uint64_t tree_version;
    eg_senone_loop *loop;
    eg_rivals **lattices; /* by utterance; null until used */
} eg_denominator;

eg_denominator *eg_denominator_new(eg_system *system, const eg_labels *labels, const eg_run *run, GError **err);

/* Fails if the system's senones are no longer those of the loop. */
bool eg_denominator_check(const eg_denominator *denominator, GError **err);

/* Adds to the posteriors' present utterance, which has labels, each senone's posterior under the labels less that
 * under the lattice: the derivative of the MMI objective by its scaled log likelihood. Frames of unknown words and
 * unmatched stretches are left out. Threads may work on different utterances at once. */
bool eg_denominator_posteriors(eg_denominator *denominator, eg_hmm_table *table, size_t utterance,
                               eg_posteriors *posteriors, double *loss, const eg_run *run, GError **err);

/* The statistics of the positive and of the negative ones among those posteriors. */
typedef struct {
    eg_stats *numerator, *denominator;
} eg_mmi_stats;

/* The report's cost is the loss: minus the log posterior of the labels. */
eg_mmi_stats *eg_denominator_stats(eg_denominator *denominator, double left_out, eg_pass_report *report,
                                   const eg_run *run, GError **err);
