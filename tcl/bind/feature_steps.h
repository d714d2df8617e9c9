/* The methods of a FeatureSet that run a step, which are made from the steps' own declarations. */
#pragma once

#include "core/feat/feature_set.h"
#include "tcl/bind/types.h"

/* Each has an eg_step_type as its `data`. */
const eg_method *eg_step_methods(void);

/* What a call of such a method asks for. It is borrowed from the call. */
typedef struct {
    const eg_step_type *type;
    const char *name;
    const char *const *sources; /* ends in null */
    eg_step_params params;
} eg_step_call;

eg_step_call eg_step_call_of(eg_call *c);

/* The step that runs a researcher's Tcl. */
extern const eg_step_type eg_apply_step;

/* Stops the scripts of another interpreter when `run` is interrupted, or at a deadline. */
typedef struct {
    const eg_run *run;
    gint64 deadline; /* of g_get_monotonic_time; 0: none */
    GError *error;   /* why it was stopped */
} eg_watch;
void eg_watch_interp(Tcl_Interp *interp, eg_watch *watch);

/* The methods that run the description. */
extern const eg_method eg_feature_eval_methods[];

/* Those for speakers' values. */
extern const eg_method eg_feature_speaker_methods[];
