/* Questions for the terminal on standard output. */
#include "tcl/bind/types.h"

#include <poll.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

enum { PATIENCE_MS = 300, LONGEST_ANSWER = 128 };

static bool terminal_size(eg_call *c) {
    struct winsize size;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0) return true;
    return eg_return(c, Tcl_ObjPrintf("%d %d %d %d", size.ws_col, size.ws_row, size.ws_xpixel, size.ws_ypixel));
}

static bool has_input(int milliseconds) { return poll(&(struct pollfd){STDIN_FILENO, POLLIN, 0}, 1, milliseconds) > 0; }

/* It asks nothing if that would swallow what the user has typed ahead, or stop a job in the background. */
static bool terminal_attributes(eg_call *c) {
    struct termios saved;
    if (tcgetpgrp(STDIN_FILENO) != getpgrp() || tcgetpgrp(STDOUT_FILENO) != getpgrp() ||
        tcgetattr(STDIN_FILENO, &saved) != 0)
        return true;
    struct termios raw = saved;
    raw.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
    raw.c_cc[VMIN] = 1, raw.c_cc[VTIME] = 0;
    tcsetattr(STDIN_FILENO, TCSANOW, &raw);
    char answer[LONGEST_ANSWER] = "";
    const bool asked = !has_input(0) && write(STDOUT_FILENO, "\033[c", 3) == 3;
    for (size_t n = 0; asked && n + 1 < sizeof answer; n++)
        if (!has_input(PATIENCE_MS) || read(STDIN_FILENO, answer + n, 1) != 1 || answer[n] == 'c') break;
    tcsetattr(STDIN_FILENO, TCSANOW, &saved);
    return !asked || eg_return_text(c, *answer ? g_strcanon(answer, "0123456789", ' ') : "0");
}

const eg_method eg_terminal_commands[] = {
    {"egret::TerminalSize", terminal_size,
     "Columns, lines, and width and height in pixels, each 0 if unknown; nothing if output is not a terminal."},
    {"egret::TerminalAttributes", terminal_attributes,
     "The numbers that the terminal gives for its class and abilities; 0 if it is silent, and nothing if it cannot be "
     "asked now."},
    {}};
