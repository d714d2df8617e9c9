/* Tcl restarts a system call that a signal interrupts, so `gets` and `exec` outlast Ctrl-C unless the call fails. */
#include "shell/shell.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { DESCRIPTORS_SEARCHED = 256 };

/* Fields of /proc/N/stat, counted from the one after the program's name. */
enum { PARENT_FIELD = 1, START_FIELD = 19 };

gint64 unblock_clock(void) {
    struct timespec now;
    clock_gettime(CLOCK_BOOTTIME, &now);
    const gint64 rate = sysconf(_SC_CLK_TCK);
    return now.tv_sec * rate + now.tv_nsec * rate / 1000000000;
}

static bool is_child_since(const char *process, gint64 since) {
    g_autofree char *path = g_build_filename("/proc", process, "stat", nullptr);
    g_autofree char *line = nullptr;
    const char *name_end = g_file_get_contents(path, &line, nullptr, nullptr) ? strrchr(line, ')') : nullptr;
    if (!name_end) return false;
    g_auto(GStrv) fields = g_strsplit(name_end + strlen(") "), " ", 0);
    return g_strv_length(fields) > START_FIELD && strtol(fields[PARENT_FIELD], nullptr, 10) == getpid() &&
           strtoll(fields[START_FIELD], nullptr, 10) >= since;
}

void unblock_signal_children(gint64 since, int signal) {
    g_autoptr(GDir) processes = g_dir_open("/proc", 0, nullptr);
    for (const char *name = nullptr; processes && (name = g_dir_read_name(processes));) {
        const pid_t number = (pid_t)strtol(name, nullptr, 10);
        if (number > 0 && is_child_since(name, since)) kill(number, signal);
    }
}

static void block_again(void *element) {
    const int copy = *(const int *)element;
    fcntl(copy, F_SETFL, fcntl(copy, F_GETFL) & ~O_NONBLOCK);
    close(copy);
}

GArray *unblock_reads(void) {
    /* Copies, because Tcl may close the originals. They lie above the search. */
    GArray *copies = g_array_new(false, false, sizeof(int));
    g_array_set_clear_func(copies, block_again);
    for (int descriptor = 0; descriptor < DESCRIPTORS_SEARCHED; descriptor++) {
        struct stat file;
        const int flags = fcntl(descriptor, F_GETFL);
        if (flags < 0 || (flags & O_NONBLOCK) || fstat(descriptor, &file) != 0) continue;
        if (descriptor != STDIN_FILENO && !(S_ISFIFO(file.st_mode) && (flags & O_ACCMODE) == O_RDONLY)) continue;
        const int copy = fcntl(descriptor, F_DUPFD_CLOEXEC, DESCRIPTORS_SEARCHED);
        if (copy < 0) continue;
        fcntl(copy, F_SETFL, flags | O_NONBLOCK);
        g_array_append_val(copies, copy);
    }
    return copies;
}
