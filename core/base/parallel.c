#include "core/base/parallel.h"

#include <stdatomic.h>

#define POLL_INTERVAL (50 * G_TIME_SPAN_MILLISECOND)

typedef struct {
    void *result;
    GError *error;
    bool done;
} outcome;

typedef struct {
    const eg_loop *loop;
    outcome *outcomes;
    size_t window; /* how far `started` may run ahead of `finished` */
    GMutex lock;
    GCond task_done, room_made;
    size_t started, finished;
    atomic_bool stopping;
} schedule;

bool eg_poll(const eg_run *run, double fraction, GError **err) {
    return !run || !run->poll || run->poll(run->context, fraction) || eg_fail(err, EG_ECANCEL, "interrupted");
}

size_t eg_workers(const eg_run *run) { return run && run->threads > 1 ? (size_t)run->threads : 1; }

static bool poll_schedule(void *context, [[maybe_unused]] double fraction) { return !((schedule *)context)->stopping; }

static void run_worker(void *number_plus_one, void *context) {
    schedule *plan = context;
    const eg_run inner = {.threads = 1, .poll = poll_schedule, .context = plan};
    g_mutex_lock(&plan->lock);
    while (!plan->stopping && plan->started < plan->loop->count) {
        if (plan->started - plan->finished >= plan->window) {
            g_cond_wait(&plan->room_made, &plan->lock);
            continue;
        }
        eg_task task = {.index = plan->started++, .worker = GPOINTER_TO_SIZE(number_plus_one) - 1, .run = &inner};
        g_mutex_unlock(&plan->lock);
        GError *error = nullptr;
        plan->loop->work(plan->loop->context, &task, &error);
        g_mutex_lock(&plan->lock);
        plan->outcomes[task.index] = (outcome){task.result, error, true};
        /* Without `finish` the caller has nothing to do until the end, and waking it would cost more than a task. */
        if (plan->loop->finish || error || plan->started == plan->loop->count) g_cond_signal(&plan->task_done);
    }
    g_mutex_unlock(&plan->lock);
}

static bool await(schedule *plan, size_t index, const eg_run *run, GError **err) {
    for (bool done = false; !done;) {
        g_mutex_lock(&plan->lock);
        if (!plan->outcomes[index].done)
            g_cond_wait_until(&plan->task_done, &plan->lock, g_get_monotonic_time() + POLL_INTERVAL);
        done = plan->outcomes[index].done;
        g_mutex_unlock(&plan->lock);
        if (!eg_poll(run, (double)index / (double)plan->loop->count, err)) return false;
    }
    return true;
}

static bool finish_in_order(schedule *plan, const eg_run *run, GError **err) {
    const eg_loop *loop = plan->loop;
    for (size_t index = 0; index < loop->count; index++) {
        if (!await(plan, index, run, err)) return false;
        outcome *got = &plan->outcomes[index];
        if (got->error) return g_propagate_error(err, g_steal_pointer(&got->error)), false;
        eg_auto void *result = g_steal_pointer(&got->result);
        if (loop->finish && !loop->finish(loop->context, index, result, err)) return false;
        g_mutex_lock(&plan->lock);
        plan->finished++;
        g_cond_signal(&plan->room_made);
        g_mutex_unlock(&plan->lock);
    }
    return true;
}

static bool run_on_threads(const eg_loop *loop, size_t workers, const eg_run *run, GError **err) {
    g_autofree outcome *outcomes = eg_alloc(loop->count, sizeof *outcomes, err);
    if (!outcomes) return false;
    schedule plan = {.loop = loop, .outcomes = outcomes, .window = loop->bounded ? 2 * workers : loop->count};
    g_mutex_init(&plan.lock);
    g_cond_init(&plan.task_done);
    g_cond_init(&plan.room_made);
    GThreadPool *pool = g_thread_pool_new(run_worker, &plan, (int)workers, false, nullptr);
    bool ok = true;
    for (size_t worker = 0; ok && worker < workers; worker++)
        ok = g_thread_pool_push(pool, GSIZE_TO_POINTER(worker + 1), err);
    ok = ok && finish_in_order(&plan, run, err);

    g_mutex_lock(&plan.lock);
    plan.stopping = true;
    g_cond_broadcast(&plan.room_made);
    g_mutex_unlock(&plan.lock);
    g_thread_pool_free(pool, true, true);
    for (size_t index = plan.finished; index < plan.started; index++) {
        eg_unref(outcomes[index].result);
        g_clear_error(&outcomes[index].error);
    }
    g_cond_clear(&plan.room_made);
    g_cond_clear(&plan.task_done);
    g_mutex_clear(&plan.lock);
    return ok;
}

/* Lets a task on the caller's thread report its own fraction as a part of the whole loop's. */
typedef struct {
    const eg_run *run;
    size_t index, count;
} part;

static bool poll_part(void *context, double fraction) {
    const part *of = context;
    return eg_poll(of->run, ((double)of->index + MAX(fraction, 0)) / (double)of->count, nullptr);
}

bool eg_parallel_for(const eg_loop *loop, const eg_run *run, GError **err) {
    const size_t workers = MIN(eg_workers(run), loop->count);
    if (workers > 1) return run_on_threads(loop, workers, run, err);
    for (part at = {run, 0, loop->count}; at.index < loop->count; at.index++) {
        const eg_run inner = {.threads = 1, .poll = poll_part, .context = &at};
        eg_task task = {.index = at.index, .run = &inner};
        const bool ok = eg_poll(&inner, 0, err) && loop->work(loop->context, &task, err) &&
                        (!loop->finish || loop->finish(loop->context, at.index, task.result, err));
        eg_unref(task.result);
        if (!ok) return false;
    }
    return true;
}

/* A binary counter: the stack holds one partial sum for each set bit of the number of results so far. */
typedef struct {
    const eg_loop *loop;
    eg_merge merge;
    void *stack[65];
    size_t depth;
} summation;

static bool merge_top(summation *sum, GError **err) {
    eg_auto void *top = sum->stack[--sum->depth];
    return sum->merge(sum->stack[sum->depth - 1], top, err);
}

static bool sum_work(void *context, eg_task *task, GError **err) {
    const eg_loop *loop = ((const summation *)context)->loop;
    return loop->work(loop->context, task, err);
}

static bool sum_finish(void *context, size_t index, void *result, GError **err) {
    summation *sum = context;
    sum->stack[sum->depth++] = eg_ref(result);
    for (; index & 1; index >>= 1)
        if (!merge_top(sum, err)) return false;
    return true;
}

void *eg_parallel_sum(const eg_loop *loop, eg_merge merge, const eg_run *run, GError **err) {
    summation sum = {.loop = loop, .merge = merge};
    bool ok = eg_parallel_for(&(eg_loop){loop->count, &sum, sum_work, sum_finish, .bounded = true}, run, err);
    while (ok && sum.depth > 1) ok = merge_top(&sum, err);
    if (ok) return sum.stack[0];
    while (sum.depth > 0) eg_unref(sum.stack[--sum.depth]);
    return nullptr;
}
