/* The prompt: Readline inside Tcl's event loop. What to complete and what to print is decided in tcl/lib. */
#include "shell/shell.h"

#include <fcntl.h>
#include <langinfo.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <readline/history.h>
#include <readline/readline.h>

enum { HISTORY_KEPT = 5000 };

/* Readline's callbacks carry no context. */
static struct {
    Tcl_Interp *interp;
    GString *command; /* the lines of an unfinished command */
    char *line;       /* null at the end of input */
    bool has_line, readable;
    char *history_path;
} prompt;

static void load_history(void) {
    prompt.history_path = g_build_filename(g_get_home_dir(), ".egret_history", nullptr);
    const int descriptor = open(prompt.history_path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    if (descriptor >= 0) close(descriptor);
    /* Time stamps separate the entries, so that one can have several lines. */
    history_comment_char = '#';
    history_write_timestamps = 1;
    read_history(prompt.history_path);
    if (history_length <= 2 * HISTORY_KEPT) return;
    stifle_history(HISTORY_KEPT);
    write_history(prompt.history_path);
}

/* Appending at once lets several shells share the file, and loses nothing in a crash. */
static void remember(const char *command) {
    g_autofree char *entry = g_strchomp(g_strdup(command));
    const HIST_ENTRY *last = history_get(history_base + history_length - 1);
    if (!*entry || (last && strcmp(last->line, entry) == 0)) return;
    add_history(entry);
    append_history(1, prompt.history_path);
}

static void list_choices(Tcl_Obj *const *choices, int count) {
    g_auto(GStrv) names = g_new0(char *, count + 2);
    names[0] = g_strdup("");
    size_t widest = 0;
    for (int i = 0; i < count; i++) {
        names[i + 1] = shell_utf8(choices[i]);
        widest = MAX(widest, (size_t)g_utf8_strlen(names[i + 1], -1));
    }
    rl_display_match_list(names, count, (int)widest);
    rl_forced_update_display();
}

/* Whether a Tab here indents, in a paste or a command's later lines. */
static bool is_indentation(void) {
    int waiting = 0;
    ioctl(STDIN_FILENO, FIONREAD, &waiting);
    return strspn(rl_line_buffer, " \t") >= (size_t)rl_point && (waiting > 0 || prompt.command->len > 0);
}

static int complete([[maybe_unused]] int repeats, [[maybe_unused]] int key) {
    if (is_indentation()) return rl_insert_text("\t"), 0;
    g_autofree char *typed = g_strdup_printf("%s%.*s", prompt.command->str, rl_point, rl_line_buffer);
    Tcl_Obj **answer = nullptr;
    int count = 0;
    if (shell_call(prompt.interp, "::egret::Complete", shell_text(typed)) != TCL_OK ||
        Tcl_ListObjGetElements(nullptr, Tcl_GetObjResult(prompt.interp), &count, &answer) != TCL_OK || count == 0)
        return rl_ding(), 0;
    g_autofree char *addition = shell_utf8(answer[0]);
    if (*addition)
        rl_insert_text(addition);
    else if (count > 1)
        list_choices(answer + 1, count - 1);
    return 0;
}

static void on_line(char *line) {
    rl_callback_handler_remove();
    prompt.line = line;
    prompt.has_line = true;
}

static void on_readable([[maybe_unused]] void *data, [[maybe_unused]] int mask) {
    Tcl_DeleteFileHandler(STDIN_FILENO);
    prompt.readable = true;
}

/* Serves Tcl's timers and file events until a key comes. False after Ctrl-C. */
static bool read_key(void) {
    prompt.readable = false;
    Tcl_CreateFileHandler(STDIN_FILENO, TCL_READABLE, on_readable, nullptr);
    interrupt_begin();
    Tcl_DoOneEvent(TCL_ALL_EVENTS);
    Tcl_DeleteFileHandler(STDIN_FILENO);
    if (interrupt_end()) return false;
    if (prompt.readable) rl_callback_read_char();
    return true;
}

static void abandon_line(void) {
    rl_free_line_state();
    rl_callback_sigcleanup();
    rl_point = rl_end;
    rl_redisplay();
    (void)fputs("^C\n", rl_outstream);
    rl_callback_handler_remove();
}

/* False after Ctrl-C. */
static bool read_line(void) {
    prompt.has_line = false;
    terminal_watch();
    rl_callback_handler_install(prompt.command->len ? "     > " : "egret% ", on_line);
    while (!prompt.has_line && read_key()) continue;
    if (!prompt.has_line) abandon_line();
    terminal_release();
    return prompt.has_line;
}

static void run(const char *procedure, const char *argument) {
    interrupt_begin();
    shell_call(prompt.interp, procedure, argument ? shell_text(argument) : nullptr);
    const bool interrupted = interrupt_end();
    shell_call(prompt.interp, "::egret::progress", nullptr);
    if (interrupted) shell_call(prompt.interp, "::egret::FinishInterrupted", nullptr);
    if (interrupted) (void)fputs("\ninterrupted\n", stderr);
}

static void set_up_readline(void) {
    /* LANG=C still means UTF-8. Readline sets the character set, and only that, from the environment. */
    if (!setlocale(LC_CTYPE, "") || strcmp(nl_langinfo(CODESET), "ANSI_X3.4-1968") == 0)
        g_setenv(g_getenv("LC_ALL") ? "LC_ALL" : "LC_CTYPE", "C.UTF-8", true);
    rl_readline_name = "egret";
    rl_outstream = isatty(STDOUT_FILENO) ? stdout : stderr;
    terminal_init();
    rl_change_environment = 0;
    rl_initialize();
    rl_bind_key('\t', complete);
}

void prompt_run(Tcl_Interp *interp) {
    prompt.interp = interp;
    prompt.command = g_string_new("");
    set_up_readline();
    load_history();
    run("::egret::StartPrompt", nullptr);
    for (;;) {
        if (read_line()) {
            if (!prompt.line) break;
            g_string_append_printf(prompt.command, "%s\n", prompt.line);
            free(prompt.line);
            if (!Tcl_CommandComplete(prompt.command->str)) continue;
            remember(prompt.command->str);
            run("::egret::RunTyped", prompt.command->str);
        }
        g_string_truncate(prompt.command, 0);
    }
}
