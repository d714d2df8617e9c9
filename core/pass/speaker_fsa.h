/* FSA for a system's speakers: statistics for each of them, and matrices for the FeatureSet's table of speakers.
 * Speakers run in parallel, each on one thread. Every function changes all that it should, or nothing. */
#pragma once

#include "core/adapt/fsa.h"
#include "core/pass/accumulate.h"

typedef struct {
    char *name, *gender; /* the gender may be null */
    double warp;         /* under which the sums were made */
    eg_tally *tally;
    eg_matrix *matrix; /* of an estimate, with its report */
    eg_fsa_report report;
} eg_fsa_speaker;

/* Statistics are an array of references to eg_fsa_speaker, whose names differ and whose sums never change. */
GPtrArray *eg_fsa_speakers_new(void);
eg_fsa_speaker *eg_fsa_speaker_new(const char *name, const char *gender, double warp, const eg_tally *tally);

/* For the feature that the description's FSA step makes. */
eg_fsa *eg_fsa_of(const eg_system *system, GError **err);

typedef struct {
    double silence_weight;
    eg_time limit;
} eg_fsa_accu_opts;

/* New statistics, from labels or from the path of the current speaker's current features. With `update`, each
 * speaker's sums give way at once to an estimate, which saves memory; eg_fsa_install takes those. */
GPtrArray *eg_fsa_accumulate(const eg_pass *along, const eg_fsa_accu_opts *opts, const eg_fsa_opts *update,
                             const eg_run *run, GError **err);

/* New statistics: the sum of both, in which speakers of one name are merged. `b` may be null. */
GPtrArray *eg_fsa_add(const GPtrArray *a, const GPtrArray *b, GError **err);

/* Each speaker's own matrix; or a starting matrix for each gender, or one for all. */
typedef enum { EG_BY_SPEAKER, EG_BY_GENDER, EG_BY_ALL } eg_fsa_grouping;

/* Estimates, as new speakers with no sums. */
GPtrArray *eg_fsa_estimate(const eg_system *system, const GPtrArray *speakers, eg_fsa_grouping grouping,
                           const eg_fsa_opts *opts, const eg_run *run, GError **err);
bool eg_fsa_install(const eg_system *system, const GPtrArray *estimates, eg_fsa_grouping grouping, GError **err);

bool eg_fsa_save(const GPtrArray *speakers, const char *path, GError **err);
GPtrArray *eg_fsa_load(const eg_system *system, const char *path, GError **err);
