/* The one parallel loop: ordered, cancellable, and with the same results for any number of threads. */
#pragma once

#include "core/base/object.h"

/* How a caller wants long work done. null stands for one thread and no interruptions. */
typedef struct {
    int threads;
    /* Called often, on the caller's thread, with the fraction done or EG_UNKNOWN_FRACTION. False cancels. */
    bool (*poll)(void *context, double fraction);
    void *context;
} eg_run;

#define EG_UNKNOWN_FRACTION (-1.0)

/* False, with EG_ECANCEL, if the work should stop. Any loop that can take a second must ask. */
bool eg_poll(const eg_run *run, double fraction, GError **err);

typedef struct {
    size_t index;
    size_t worker;     /* below eg_workers: picks scratch memory that no other running task has */
    const eg_run *run; /* for eg_poll within a long task */
    void *result;      /* optional: an object for `finish`; the loop drops this reference afterwards */
} eg_task;

typedef struct {
    size_t count;
    void *context;
    bool (*work)(void *context, eg_task *task, GError **err);
    /* Optional. Called on the caller's thread, in order of index. */
    bool (*finish)(void *context, size_t index, void *result, GError **err);
    /* Set when results are large: then only a few for each thread ever wait for `finish`. */
    bool bounded;
} eg_loop;

size_t eg_workers(const eg_run *run);

/* Stops at the first error, which is that of the lowest failing index. */
bool eg_parallel_for(const eg_loop *loop, const eg_run *run, GError **err);

/* Runs `loop`, which has no `finish` and at least one task, and returns a reference to the sum of its results.
 * They are merged along a binary tree that depends on the count alone. */
typedef bool (*eg_merge)(void *into, const void *from, GError **err);
void *eg_parallel_sum(const eg_loop *loop, eg_merge merge, const eg_run *run, GError **err);
