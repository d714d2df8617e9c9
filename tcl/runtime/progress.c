/* What happens while C code works: noticing Ctrl-C, and drawing the progress bar. */
#include "tcl/runtime/internal.h"

#include <stdio.h>
#include <unistd.h>

#define QUIET_START (300 * G_TIME_SPAN_MILLISECOND)
#define REDRAW_INTERVAL (100 * G_TIME_SPAN_MILLISECOND)
enum { BAR_WIDTH = 24, LABEL_WIDTH = 36 };

static void erase(eg_progress *bar) {
    if (bar->visible) (void)fputs("\r\033[K", stderr);
    bar->visible = false;
}

static void draw(eg_progress *bar, double fraction) {
    const gint64 now = g_get_monotonic_time();
    if (now - bar->started < QUIET_START || now - bar->drawn < REDRAW_INTERVAL) return;
    const double done = bar->from + fraction * (bar->to - bar->from);
    const int seconds_left = (int)MIN((double)(now - bar->started) / 1e6 * (1 - done) / MAX(done, 1e-3), 1e6);
    char cells[BAR_WIDTH + 1] = {};
    for (int i = 0; i < BAR_WIDTH; i++) cells[i] = i < done * BAR_WIDTH ? '#' : '-';
    /* Wrapping is off meanwhile, so that a narrow terminal shows one line too. */
    (void)fprintf(stderr, "\r\033[?7l%s [%s] %2.0f%%  %d:%02d left\033[K\033[?7h", bar->label, cells, 100 * done,
                  seconds_left / 60, seconds_left % 60);
    bar->drawn = now;
    bar->visible = true;
}

bool eg_runtime_poll(void *context, double fraction) {
    eg_runtime *runtime = context;
    /* Tcl_CancelEval reaches this thread as an asynchronous handler. Asking clears a one-off cancellation, so
     * the answer is kept for the rest of the call. */
    if (Tcl_AsyncReady()) Tcl_AsyncInvoke(runtime->interp, TCL_OK);
    runtime->interrupted |= Tcl_Canceled(runtime->interp, 0) != TCL_OK;
    if (runtime->interrupted)
        eg_progress_end(&runtime->progress);
    else if (runtime->progress.label && fraction >= 0)
        draw(&runtime->progress, fraction);
    return !runtime->interrupted;
}

void eg_progress_end(eg_progress *bar) {
    erase(bar);
    g_clear_pointer(&bar->label, g_free);
}

static int erase_then_put(void *data, Tcl_Interp *interp, int count, Tcl_Obj *const *words) {
    eg_progress *bar = data;
    if (bar->visible && count > 1) {
        const char *channel = Tcl_GetString(words[count - 2]);
        const bool is_stdout = count == 2 || strcmp(channel, "-nonewline") == 0 || strcmp(channel, "stdout") == 0;
        if (is_stdout ? isatty(STDOUT_FILENO) : strcmp(channel, "stderr") == 0) erase(bar);
    }
    return bar->puts.objProc(bar->puts.objClientData, interp, count, words);
}

/* Makes `puts` take the bar off the terminal before it writes there. */
static void intercept_puts(Tcl_Interp *interp, eg_progress *bar) {
    if (bar->puts.objProc || !Tcl_GetCommandInfo(interp, "::puts", &bar->puts)) return;
    Tcl_CmdInfo info = bar->puts;
    info.objProc = erase_then_put;
    info.objClientData = bar;
    Tcl_SetCommandInfo(interp, "::puts", &info);
}

static bool set_progress(eg_call *c) {
    eg_progress *bar = &eg_runtime_of(c->interp)->progress;
    eg_progress_end(bar);
    if (!c->arg[0].given || !isatty(STDERR_FILENO) || g_strcmp0(g_getenv("TERM"), "dumb") == 0) return true;
    intercept_puts(c->interp, bar);
    bar->label = g_utf8_substring(c->arg[0].text, 0, MIN(g_utf8_strlen(c->arg[0].text, -1), LABEL_WIDTH));
    bar->from = c->arg[1].real;
    bar->to = c->arg[2].given ? c->arg[2].real : 1;
    if (bar->from == 0 || !bar->started) bar->started = g_get_monotonic_time();
    bar->drawn = 0;
    draw(bar, 0);
    return true;
}

const eg_method eg_progress_commands[] = {
    {"egret::progress",
     set_progress,
     "Show a bar with the time left while the next commands work, if standard error is a terminal.",
     {{"label", EG_TEXT, nullptr, "what is being done; without it, the bar is removed", EG_OPTIONAL},
      {"from", EG_REAL, nullptr, "the part of the whole job done so far; 0 starts the clock", EG_OPTIONAL, 0, 1},
      {"to", EG_REAL, nullptr, "the part done when the next command ends", EG_OPTIONAL, 0, 1}},
     .example = "egret::progress aligning 0.25 0.5"},
    {}};
