#include "core/base/file.h"
#include "core/linalg/archive.h"

#include <fcntl.h>
#include <glib/gstdio.h>

typedef struct {
    const eg_archive_job *job;
    const char *folder; /* absolute */
    GString *script;
    FILE *archive; /* null if each id has a file */
    const char *archive_path;
} writer;

/* What a task hands on: the bytes for the archive, or the path of the file that it wrote. */
typedef struct {
    GString *text;
} piece;

static void clear_piece(void *object) { g_string_free(((piece *)object)->text, true); }

static bool encode(void *context, eg_task *task, GError **err) {
    static const char *const extensions[] = {
        [EG_FORMAT_NPY] = "npy", [EG_FORMAT_TEXT] = "txt", [EG_FORMAT_HTK] = "htk"};
    const writer *w = context;
    const eg_layout *layout = &w->job->layout;
    if (!w->job->make(w->job->context, task, err)) return false;
    eg_auto eg_matrix *matrix = g_steal_pointer(&task->result);
    if (!matrix) return true;
    piece *made = task->result = eg_object_new(sizeof *made, clear_piece);
    made->text = g_string_new(nullptr);
    if (w->archive) return eg_matrix_encode(made->text, matrix, layout, task->run, err);
    g_autofree char *stem = eg_file_stem(eg_symbols_name(w->job->ids, (int32_t)task->index));
    g_string_printf(made->text, "%s/%s.%s%s", w->folder, stem, layout->shape == EG_AS_LABELS ? "ali." : "",
                    extensions[layout->format]);
    return eg_matrix_write(matrix, made->text->str, layout, task->run, err);
}

static bool add_to_script(void *context, size_t index, void *result, GError **err) {
    const writer *w = context;
    if (!result) return true;
    const GString *text = ((const piece *)result)->text;
    const char *id = eg_symbols_name(w->job->ids, (int32_t)index);
    if (!w->archive) return g_string_append_printf(w->script, "%s %s\n", id, text->str), true;
    const bool has_id = fprintf(w->archive, "%s ", id) > 0;
    g_string_append_printf(w->script, "%s %s:%ld\n", id, w->archive_path, ftell(w->archive));
    return (has_id && fwrite(text->str, 1, text->len, w->archive) == text->len) ||
           eg_fail_errno(err, "write", w->archive_path);
}

static bool write_all(writer *w, const eg_run *run, GError **err) {
    const size_t count = eg_symbols_count(w->job->ids);
    return eg_parallel_for(&(eg_loop){count, w, encode, add_to_script, .bounded = true}, run, err);
}

/* An archive can be larger than memory. It takes the place of an old one only when it is whole. */
static bool write_archive(writer *w, const eg_run *run, GError **err) {
    const char *path = w->archive_path;
    g_autofree char *draft = g_strconcat(path, ".XXXXXX", nullptr);
    if (!(w->archive = fdopen(g_mkstemp_full(draft, O_WRONLY | O_CLOEXEC, 0666), "wb")))
        return eg_fail_errno(err, "write", path);
    const bool written = write_all(w, run, err), closed = fclose(w->archive) == 0;
    const bool ok = written && ((closed && g_rename(draft, path) == 0) || eg_fail_errno(err, "write", path));
    if (!ok) g_unlink(draft);
    return ok;
}

bool eg_archive_write(const eg_archive_job *job, const eg_run *run, GError **err) {
    if (g_mkdir_with_parents(job->folder, 0777) != 0) return eg_fail_errno(err, "make the folder", job->folder);
    g_autofree char *folder = realpath(job->folder, nullptr);
    if (!folder) return eg_fail_errno(err, "write in", job->folder);
    g_autofree char *stem = eg_file_stem(job->name);
    g_autofree char *archive_path = g_strdup_printf("%s/%s.ark", folder, stem);
    g_autofree char *script_path = g_strdup_printf("%s/%s.scp", folder, stem);
    g_autoptr(GString) script = g_string_new(nullptr);
    writer w = {job, folder, script, .archive_path = archive_path};
    return (job->layout.format >= EG_FORMAT_KALDI ? write_archive : write_all)(&w, run, err) &&
           eg_file_write(script_path, script->str, script->len, err);
}
