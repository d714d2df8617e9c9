/* The methods that every estimator of a transform has. Its object starts with an eg_estimator. */
#pragma once

#include "core/adapt/tally.h"
#include "tcl/bind/alignment.h"
#include "tcl/bind/records.h"

typedef struct eg_estimator eg_estimator;

struct eg_estimator {
    eg_system *system;
    char *feature;   /* may be null */
    eg_tally *tally; /* null while empty */
    /* The shape that its sums would have if they were made now. */
    bool (*describe)(const eg_estimator *self, eg_tally_shape *shape, GError **err);
};

void eg_estimator_clear(void *object);

/* The options of accu start with these. */
typedef struct {
    double silence_weight, fraction;
} eg_accu_opts;
#define EG_ACCU_ROWS                                                                                                   \
    {"-silenceWeight",                                                                                                 \
     EG_REAL,                                                                                                          \
     offsetof(eg_accu_opts, silence_weight),                                                                           \
     0,                                                                                                                \
     1,                                                                                                                \
     "the weight of frames of pauses, fillers and unknown words"},                                                     \
        {"-fraction", EG_REAL, offsetof(eg_accu_opts, fraction),                                                       \
         1e-6,        1,       "use only this share of the labels' utterances, evenly spread"}

/* The pass that the argument and options of accu ask for. */
eg_pass eg_accu_pass(const eg_call *c, const eg_system *system);

/* Runs accu, with the `feature`, `gather` and `context` of `how`. */
bool eg_estimator_accu(eg_call *c, const eg_tally_shape *shape, const eg_pass *how);

bool eg_estimator_empty(eg_call *c);
bool eg_estimator_add(eg_call *c);
bool eg_estimator_save(eg_call *c);
bool eg_estimator_load(eg_call *c);

#define EG_ESTIMATOR_METHODS(type)                                                                                     \
    {"clear", eg_estimator_empty, "Empty the statistics."},                                                            \
        {"+=", eg_estimator_add, "Add another's statistics.", {{"other", EG_OBJECT, (type), "of the same models"}}},   \
        {"save", eg_estimator_save, "Save the statistics.", EG_FILE_ARG("any name")}, {                                \
        "load", eg_estimator_load, "Replace the statistics by saved ones.",                                            \
            EG_FILE_ARG("from save, for the same models")                                                              \
    }

#define EG_ESTIMATOR_SYSTEM {"system", "System", "what it is for", .offset = offsetof(eg_estimator, system)}
