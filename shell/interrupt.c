/* Ctrl-C. Tcl cannot be told from a signal handler, so the handler wakes a thread, which cancels the evaluation. */
#include "shell/shell.h"

#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>

#define NUDGE_SIGNAL SIGURG
#define ROUND (100 * G_TIME_SPAN_MILLISECOND)
enum { ROUNDS_BEFORE_KILLING = 6 };

static struct {
    Tcl_Interp *interp;
    pthread_t evaluator; /* the main thread */
    atomic_bool pressed; /* and not yet answered */
    sem_t wake;
    GMutex lock; /* over what follows */
    GCond changed;
    bool running, cancelled;
    gint64 began; /* programs that earlier commands left running are spared */
} state;

static void on_interrupt([[maybe_unused]] int number) {
    state.pressed = true;
    sem_post(&state.wake);
}

static void on_nudge([[maybe_unused]] int number) {}

static bool stops_within_round(void) {
    const gint64 deadline = g_get_monotonic_time() + ROUND;
    while (state.running)
        if (!g_cond_wait_until(&state.changed, &state.lock, deadline)) break;
    return !state.running;
}

static void cancel(void) {
    /* Without unwinding, `catch` would swallow it. */
    Tcl_CancelEval(state.interp, nullptr, nullptr, TCL_CANCEL_UNWIND);
    if (stops_within_round()) return;
    /* A terminal has signalled the command's programs already, but `kill` has not. */
    unblock_signal_children(state.began, SIGINT);
    g_autoptr(GArray) unblocked = unblock_reads();
    int round = 0;
    do {
        if (++round == ROUNDS_BEFORE_KILLING) unblock_signal_children(state.began, SIGKILL);
        pthread_kill(state.evaluator, NUDGE_SIGNAL);
    } while (!stops_within_round());
}

static void *watch([[maybe_unused]] void *unused) {
    for (;;) {
        if (sem_wait(&state.wake) != 0) continue;
        g_mutex_lock(&state.lock);
        while (!state.running) g_cond_wait(&state.changed, &state.lock);
        state.cancelled = state.pressed;
        if (state.cancelled) cancel();
        state.cancelled = false;
        g_cond_broadcast(&state.changed);
        g_mutex_unlock(&state.lock);
    }
    return nullptr;
}

void interrupt_init(Tcl_Interp *interp) {
    state.interp = interp;
    state.evaluator = pthread_self();
    sem_init(&state.wake, 0, 0);
    sigaction(NUDGE_SIGNAL, &(struct sigaction){.sa_handler = on_nudge}, nullptr);
    sigaction(SIGINT, &(struct sigaction){.sa_handler = on_interrupt, .sa_flags = SA_RESTART}, nullptr);
    g_thread_unref(g_thread_new("interrupt", watch, nullptr));
}

void interrupt_begin(void) {
    g_mutex_lock(&state.lock);
    state.began = unblock_clock();
    state.running = true;
    g_cond_broadcast(&state.changed);
    g_mutex_unlock(&state.lock);
}

bool interrupt_end(void) {
    g_mutex_lock(&state.lock);
    state.running = false;
    g_cond_broadcast(&state.changed);
    while (state.cancelled) g_cond_wait(&state.changed, &state.lock);
    const bool pressed = atomic_exchange(&state.pressed, false);
    g_mutex_unlock(&state.lock);
    if (!pressed) return false;
    /* A cancellation that came too late would strike the next command, so it is given one. */
    if (Tcl_AsyncReady()) Tcl_AsyncInvoke(state.interp, TCL_OK);
    shell_call(state.interp, "::list", nullptr);
    return true;
}
