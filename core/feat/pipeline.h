/* A pipeline: steps in order, each naming its result. It is recorded once and then never changes, so any number of
 * threads may run it. Running passes the utterance through all the steps a piece at a time, each step keeping only
 * the rows that a later one can still reach. */
#pragma once

#include "core/base/symbols.h"
#include "core/feat/step.h"

typedef struct {
    char *name;
    const eg_step_type *type; /* null: an input that the caller gives */
    eg_step_params params;
    size_t *sources, source_count; /* numbers of earlier nodes */
    char *key;                     /* equal in any two nodes, of any pipelines, that compute the same thing */
    eg_step *step;                 /* null while a matrix is missing or does not fit, here or in a source */
    GError *problem;               /* and then this says so */
    eg_form form;
    char *space;      /* the key that it would have without the steps of a speaker's warp and FSA matrix */
    unsigned depends; /* the eg_speaker_part bits that it reads, itself or through its sources */
} eg_node;

static inline bool eg_node_reads(const eg_node *node, unsigned parts) {
    return node->step && node->step->reads & parts;
}

typedef struct {
    eg_node *nodes;
    size_t count;
    char *script;    /* that recorded it */
    bool trusted;    /* the script may use steps that run Tcl */
    GError *problem; /* why the script could not be recorded in advance, or null */
} eg_pipeline;

/* Named matrices: a GHashTable from names to eg_matrix objects that are never edited. */
typedef GHashTable eg_named_matrices;

eg_pipeline *eg_pipeline_new(const char *script, bool trusted);
void eg_pipeline_add_input(eg_pipeline *pipeline, const char *name, const eg_form *form);

/* `sources` ends in null. A name may be used again; it then means the latest node. */
bool eg_pipeline_add(eg_pipeline *pipeline, const eg_step_type *type, const eg_step_params *params, const char *name,
                     const char *const *sources, eg_named_matrices *matrices, GError **err);

/* The same steps with other matrices. */
eg_pipeline *eg_pipeline_with(const eg_pipeline *pipeline, eg_named_matrices *matrices);

const eg_node *eg_pipeline_find(const eg_pipeline *pipeline, const char *name);               /* null if absent */
const eg_node *eg_pipeline_need(const eg_pipeline *pipeline, const char *name, GError **err); /* one that can run */

/* The first step that reads the speaker's warp or FSA matrix. If there is none, the error says how to add it. */
const eg_node *eg_pipeline_reader(const eg_pipeline *pipeline, eg_speaker_part part, GError **err);

/* The source of the one FSA step. Its name is its own: "FSA X X" renames it X_RAW. */
const eg_node *eg_pipeline_before_fsa(const eg_pipeline *pipeline, GError **err);

/* Fails unless there are steps. */
bool eg_pipeline_check(const eg_pipeline *pipeline, GError **err);

/* An utterance's audio. Fields that are 0, or negative for `to`, leave the pipeline's own options in force. */
typedef struct {
    const char *path;
    eg_time from, to;
    int channel;
    const eg_matrix *samples; /* if not null, all of the audio, which `path` only names */
    int rate;                 /* of those */
} eg_recording;

typedef enum { EG_UNWANTED, EG_WANTED, EG_WANTED_IF_SMALL } eg_want;

typedef struct {
    eg_matrix given; /* borrowed rows that stand for the node's result, unless `data` is null */
    eg_want want;
    eg_matrix *result; /* owned by the job, and shared with nothing */
} eg_slot;

/* One run of a pipeline. Only the steps that the wanted results need are run. */
typedef struct {
    eg_recording recording;
    const eg_speaker_state *speaker;
    double enough;   /* if not 0, the audio may end after this many seconds */
    double warp;     /* for stage.h: that of the results */
    double seconds;  /* afterwards: of audio read */
    int narrow_rate; /* afterwards: the file's rate, if the pipeline's is higher; else 0 */
    size_t count;
    eg_slot slots[]; /* one for each node */
} eg_job;

eg_job *eg_job_new(const eg_pipeline *pipeline);

/* Asks for the features `names`, which ends in null; and borrows one of them afterwards. */
bool eg_job_want(eg_job *job, const eg_pipeline *pipeline, const char *const *names, GError **err);
eg_matrix *eg_job_result(const eg_job *job, const eg_pipeline *pipeline, const char *name);

bool eg_pipeline_run(const eg_pipeline *pipeline, eg_job *job, const eg_run *run, GError **err);

/* The highest rate at which it reads audio; 0 if it reads none. */
int eg_pipeline_rate(const eg_pipeline *pipeline);

/* For g_free: says that `subject`, as "a.wav is", lacks the upper part of the pipeline's band. */
char *eg_narrow_band_warning(const eg_pipeline *pipeline, const char *subject, int file_rate);
