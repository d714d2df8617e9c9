/* Shared by the files of the egret program. */
#pragma once

#include <glib.h>
#include <tcl.h>

enum { STATUS_FAILED = 1, STATUS_INTERRUPTED = 130, STATUS_CLOSED_PIPE = 141 };

/* call.c. The system encoding is UTF-8. */
Tcl_Obj *shell_text(const char *utf8);
char *shell_utf8(Tcl_Obj *value); /* for g_free */
/* Calls a command at the global level, with one argument or, for null, none. */
int shell_call(Tcl_Interp *interp, const char *command, Tcl_Obj *argument);

/* interrupt.c. Ctrl-C cancels what Tcl does between `begin` and `end`; at other times it waits for the next `begin`. */
void interrupt_init(Tcl_Interp *interp);
void interrupt_begin(void);
bool interrupt_end(void); /* whether there was one */

/* unblock.c: for a thread that does not notice Ctrl-C because it waits in the kernel */
gint64 unblock_clock(void);
void unblock_signal_children(gint64 since, int signal); /* those started since that time on the clock */
GArray *unblock_reads(void); /* makes reads from pipes and standard input fail, until the array is released */

/* terminal.c. Between `watch` and `release`, signals leave the terminal and the line being edited in order. */
void terminal_init(void);
void terminal_watch(void);
void terminal_release(void);

/* prompt.c. Returns at the end of input. */
void prompt_run(Tcl_Interp *interp);
