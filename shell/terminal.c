/* Signals that come while Readline holds the terminal: a new size, Ctrl-Z, or the end of the process. Readline's own
 * handlers would wait for the next key, so these wake Tcl's event loop through a pipe. */
#include "shell/shell.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include <readline/readline.h>

static const int watched[] = {SIGWINCH, SIGTSTP, SIGTERM, SIGQUIT};
static struct sigaction previous[G_N_ELEMENTS(watched)];
static int ends[2];

static void on_signal(int number) {
    const int saved = errno;
    [[maybe_unused]] const ssize_t written = write(ends[1], &number, sizeof number);
    errno = saved;
}

static void answer_signal([[maybe_unused]] void *data, [[maybe_unused]] int mask) {
    int number = 0;
    if (read(ends[0], &number, sizeof number) != sizeof number) return;
    if (number == SIGWINCH) {
        rl_resize_terminal();
        return;
    }
    rl_cleanup_after_signal();
    terminal_release();
    (void)raise(number);
    terminal_watch();
    rl_reset_after_signal();
    rl_forced_update_display();
}

static void restore([[maybe_unused]] void *data) { rl_deprep_terminal(); }

void terminal_init(void) {
    rl_catch_signals = rl_catch_sigwinch = 0;
    if (pipe2(ends, O_CLOEXEC | O_NONBLOCK) != 0) ends[0] = ends[1] = -1;
    Tcl_CreateExitHandler(restore, nullptr); /* a timer may call `exit` */
}

void terminal_watch(void) {
    if (ends[0] < 0) return;
    rl_reset_screen_size();
    Tcl_CreateFileHandler(ends[0], TCL_READABLE, answer_signal, nullptr);
    for (size_t i = 0; i < G_N_ELEMENTS(watched); i++)
        sigaction(watched[i], &(struct sigaction){.sa_handler = on_signal, .sa_flags = SA_RESTART}, &previous[i]);
}

void terminal_release(void) {
    if (ends[0] < 0) return;
    Tcl_DeleteFileHandler(ends[0]);
    for (size_t i = 0; i < G_N_ELEMENTS(watched); i++) sigaction(watched[i], &previous[i], nullptr);
}
