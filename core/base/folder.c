#include "core/base/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* Absolute, and through any link, so that the link stays and its target is replaced. */
static char *resolve(const char *path) {
    char *real = realpath(path, nullptr);
    return real ? real : g_canonicalize_filename(path, nullptr);
}

bool eg_folder_check(const eg_folder_kind *kind, const char *path, GError **err) {
    g_autofree char *target = resolve(path);
    if (g_file_test(target, G_FILE_TEST_EXISTS)) {
        g_autofree char *marker = g_build_filename(target, kind->marker, nullptr);
        g_autoptr(GDir) folder = g_dir_open(target, 0, nullptr);
        if (!folder || (g_dir_read_name(folder) && !g_file_test(marker, G_FILE_TEST_EXISTS)))
            return eg_fail(err, EG_EIO, "%s exists and is not %s, so it will not be replaced; choose another name",
                           path, kind->name);
        if (access(target, W_OK) != 0) return eg_fail_errno(err, "write", path);
    }
    for (;;) {
        g_autofree char *child = target;
        target = g_path_get_dirname(child);
        g_autofree char *inside = g_build_filename(target, ".", nullptr);
        if (access(inside, W_OK) == 0) return true;
        if (errno != ENOENT || strcmp(target, child) == 0) return eg_fail_errno(err, "write", path);
    }
}

static bool is_own(const eg_folder_kind *kind, const char *name) {
    for (const char *const *pattern = kind->files; *pattern; pattern++)
        if (fnmatch(*pattern, name, 0) == 0) return true;
    return false;
}

/* Deletes a folder's own files and moves the rest to `heir`. If any cannot be moved, the folder stays. */
static void dissolve(const eg_folder_kind *kind, const char *path, const char *heir) {
    g_autoptr(GDir) folder = g_dir_open(path, 0, nullptr);
    for (const char *name = nullptr; folder && (name = g_dir_read_name(folder));) {
        g_autofree char *from = g_build_filename(path, name, nullptr);
        g_autofree char *to = heir ? g_build_filename(heir, name, nullptr) : nullptr;
        (void)(to && !is_own(kind, name) ? rename(from, to) : unlink(from));
    }
    rmdir(path);
}

static bool flush_files(const char *path) {
    g_autoptr(GDir) folder = g_dir_open(path, 0, nullptr);
    bool flushed = folder != nullptr;
    for (const char *name = "."; flushed && name; name = g_dir_read_name(folder)) {
        g_autofree char *file = g_build_filename(path, name, nullptr);
        const int descriptor = open(file, O_RDONLY | O_CLOEXEC);
        flushed = descriptor >= 0 && fsync(descriptor) == 0;
        if (descriptor >= 0) close(descriptor);
    }
    return flushed;
}

static bool exchange(const char *draft, const char *target) {
    if (renameat2(AT_FDCWD, draft, AT_FDCWD, target, RENAME_EXCHANGE) == 0) return true;
    if (errno != EINVAL) return false;
    /* NFS cannot exchange. Between these renames the old folder is whole, under a name that says what it is. */
    g_autofree char *aside = g_strconcat(draft, ".old", nullptr);
    if (rename(target, aside) != 0) return false;
    const bool placed = rename(draft, target) == 0;
    return rename(aside, placed ? draft : target) == 0 && placed;
}

bool eg_folder_replace(const eg_folder_kind *kind, const char *path, eg_folder_writer fill, const void *context,
                       GError **err) {
    if (!eg_folder_check(kind, path, err)) return false;
    g_autofree char *target = resolve(path);
    g_autofree char *parent = g_path_get_dirname(target);
    g_autofree char *draft = g_strconcat(target, ".saving-XXXXXX", nullptr);
    g_autofree char *working_folder = realpath(".", nullptr);
    struct stat old;
    const bool exists = stat(target, &old) == 0;
    if (g_mkdir_with_parents(parent, 0777) != 0 || !g_mkdtemp_full(draft, 0777))
        return eg_fail_errno(err, "write", path);
    const bool saved =
        fill(context, draft, err) &&
        ((exists ? chmod(draft, old.st_mode & 07777) == 0 && flush_files(draft) && exchange(draft, target)
                 : rename(draft, target) == 0) ||
         eg_fail_errno(err, "write", path));
    dissolve(kind, draft, saved ? target : nullptr);
    if (saved && g_strcmp0(working_folder, target) == 0 && chdir(target) != 0) return eg_fail_errno(err, "enter", path);
    return saved;
}
