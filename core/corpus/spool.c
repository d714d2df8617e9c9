/* Each command of a wav.scp runs once, into a file: passes read audio many times, and segments need to seek. */
#include "core/corpus/internal.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

struct eg_spool {
    char *folder;
    eg_symbols *commands, *files; /* numbered alike */
    char **failures;              /* likewise; null for a success */
};

static void clear_spool(void *object) {
    eg_spool *spool = object;
    for (int32_t i = 0; i < (int32_t)eg_symbols_count(spool->files); i++) {
        unlink(eg_symbols_name(spool->files, i));
        g_free(spool->failures[i]);
    }
    rmdir(spool->folder);
    g_free(spool->folder);
    g_free(spool->failures);
    eg_unref(spool->commands);
    eg_unref(spool->files);
}

static void close_descriptor(const int *descriptor) {
    if (*descriptor >= 0) close(*descriptor);
}
#define closed __attribute__((cleanup(close_descriptor)))

/* A group of its own lets a whole pipeline be ended at once. */
static void prepare_child([[maybe_unused]] void *context) {
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, nullptr);
    setpgid(0, 0);
}

static bool wait_for(GPid child, int *status, const eg_run *run, GError **err) {
    for (gulong pause = 200; waitpid(child, status, WNOHANG) == 0; pause = MIN(pause + pause / 4, 20000)) {
        if (!eg_poll(run, EG_UNKNOWN_FRACTION, err)) return kill(-child, SIGKILL), waitpid(child, status, 0), false;
        g_usleep(pause);
    }
    return true;
}

static char *explain_failure(int status, int log) {
    char said[256] = "";
    const ssize_t size = pread(log, said, sizeof said - 1, 0);
    said[MAX(size, 0)] = '\0';
    said[strcspn(said, "\n")] = '\0';
    g_autofree char *line = g_utf8_make_valid(said, -1);
    return g_strdup_printf("the command failed with %s %d%s%s", WIFEXITED(status) ? "status" : "signal",
                           WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status), *line ? ": " : "", line);
}

static bool run_command(void *context, eg_task *task, GError **err) {
    const eg_spool *spool = context;
    const char *file = eg_symbols_name(spool->files, (int32_t)task->index);
    const char *words[] = {"/bin/sh", "-c", eg_symbols_name(spool->commands, (int32_t)task->index), nullptr};
    g_autofree char *log_file = g_strconcat(file, ".log", nullptr);
    closed const int output = open(file, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    closed const int log = open(log_file, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (output < 0 || log < 0 || unlink(log_file) != 0) return eg_fail_errno(err, "write", file);
    GPid child = 0;
    if (!g_spawn_async_with_fds(nullptr, (char **)words, nullptr, G_SPAWN_DO_NOT_REAP_CHILD, prepare_child, nullptr,
                                &child, -1, output, log, nullptr))
        return eg_fail(err, EG_EIO, "cannot start the shell for \"%s\"", words[2]);
    int status = 0;
    if (!wait_for(child, &status, task->run, err)) return false;
    if (status != 0) spool->failures[task->index] = explain_failure(status, log);
    return true;
}

eg_spool *eg_spool_run(const GPtrArray *commands, const eg_run *run, GError **err) {
    g_autofree char *folder = g_build_filename(g_get_tmp_dir(), "egret-audio-XXXXXX", nullptr);
    if (!g_mkdtemp(folder))
        return (void)eg_fail_errno(err, "keep audio in the temporary folder (TMPDIR)", g_get_tmp_dir()), nullptr;
    eg_auto eg_spool *spool = eg_object_new(sizeof *spool, clear_spool);
    *spool = (eg_spool){g_canonicalize_filename(folder, nullptr), eg_symbols_new(), eg_symbols_new(),
                        g_new0(char *, commands->len)};
    for (size_t i = 0; i < commands->len; i++) {
        g_autofree char *file =
            g_strdup_printf("%s/%d.wav", spool->folder, eg_symbols_add(spool->commands, commands->pdata[i]));
        eg_symbols_add(spool->files, file);
    }
    return eg_parallel_for(&(eg_loop){eg_symbols_count(spool->files), spool, run_command}, run, err) ? eg_ref(spool)
                                                                                                     : nullptr;
}

const char *eg_spool_file(const eg_spool *spool, const char *command, GError **err) {
    const int32_t number = eg_symbols_find(spool->commands, command);
    if (spool->failures[number]) return eg_fail_null(err, EG_EIO, "%s", spool->failures[number]);
    return eg_symbols_name(spool->files, number);
}

const char *eg_spool_command(const eg_spool *spool, const char *file) {
    const int32_t number = spool ? eg_symbols_find(spool->files, file) : -1;
    return number < 0 ? nullptr : eg_symbols_name(spool->commands, number);
}

const char *eg_corpus_spool_folder(const eg_corpus *corpus) {
    return corpus->store->spool ? corpus->store->spool->folder : nullptr;
}
