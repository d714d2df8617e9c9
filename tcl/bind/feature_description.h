/* Feature descriptions: Tcl scripts that record a pipeline. Errors are in c->err. */
#pragma once

#include "core/feat/feature_set.h"
#include "tcl/bind/types.h"

/* Runs `script` once, in a safe interpreter. `pairs` holds keys and values for $arg in turn, and ends in null. If it is
 * null itself, a script that needs other keys than the usual ones gives a pipeline with a problem that says so.
 * `origin` names the script in errors. */
eg_pipeline *eg_record_description(eg_call *c, const char *script, const char *origin, bool trust,
                                   const char *const *pairs, eg_named_matrices *matrices);

/* Gives `set` the description in a file. */
bool eg_feature_set_read(eg_call *c, eg_feature_set *set, const char *path, bool trust);

/* A new set from the files that eg_feature_set_save wrote. Without trust, steps that run Tcl are refused. */
eg_feature_set *eg_feature_set_load(eg_call *c, const char *folder, bool trust);
