/* The object behind the type Statistics, for types that hold one. */
#pragma once

#include "core/am/statistics.h"
#include "tcl/bind/estimator.h"

typedef struct {
    eg_system *system;
    eg_stats *stats; /* null while empty, so that it takes the shape that the system has when it is next used */
} eg_statistics;

eg_statistics *eg_statistics_new(eg_system *system);

/* Runs the method that EG_STATISTICS_ACCU declares. */
bool eg_statistics_accu(eg_call *c, eg_statistics *self);

extern const eg_accu_opts eg_statistics_accu_defaults;
extern const eg_opt eg_statistics_accu_spec[];
#define EG_STATISTICS_ACCU(handler, example)                                                                           \
    {"accu",                                                                                                           \
     (handler),                                                                                                        \
     "Add the frames of an alignment, in parallel.",                                                                   \
     {EG_ALIGNED_ARG},                                                                                                 \
     {eg_statistics_accu_spec, &eg_statistics_accu_defaults, sizeof(eg_accu_opts)},                                    \
     eg_pass_fields,                                                                                                   \
     (example)}
