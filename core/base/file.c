#include "core/base/file.h"

#include "core/base/object.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

enum { READ_STEP = 1 << 20 };

G_DEFINE_AUTO_CLEANUP_FREE_FUNC(gzFile, gzclose, nullptr)

GBytes *eg_file_read(const char *path, GError **err) {
    g_auto(gzFile) file = gzopen(path, "rbe");
    if (!file) return (void)eg_fail_errno(err, "read", path), nullptr;
    g_autofree char *data = nullptr;
    size_t size = 0, capacity = 0;
    for (int got = READ_STEP; got == READ_STEP; size += (size_t)MAX(got, 0)) {
        if (!eg_reserve(&data, &capacity, size + READ_STEP, 1, err))
            return (void)eg_fail_within(err, "cannot read %s: ", path), nullptr;
        got = gzread(file, data + size, READ_STEP);
    }
    int status = Z_OK;
    gzerror(file, &status);
    if (status == Z_ERRNO) return (void)eg_fail_errno(err, "read", path), nullptr;
    if (status != Z_OK) return eg_fail_null(err, EG_EFORMAT, "%s: the gzip data is damaged or cut short", path);
    return g_bytes_new_take(g_realloc(g_steal_pointer(&data), size + 1), size);
}

GBytes *eg_file_map(const char *path, GError **err) {
    g_autoptr(GMappedFile) file = g_str_has_suffix(path, ".gz") ? nullptr : g_mapped_file_new(path, false, nullptr);
    return file ? g_mapped_file_get_bytes(file) : eg_file_read(path, err);
}

/* Writes through `descriptor`, which stays open. zlib's mode T means no compression. */
static bool write_all(int descriptor, bool compressed, const void *data, size_t size) {
    gzFile file = gzdopen(dup(descriptor), compressed ? "wb" : "wbT");
    if (!file) return false;
    const bool written = size == 0 || gzfwrite(data, 1, size, file) == size;
    return gzclose(file) == Z_OK && written;
}

static bool write_directly(const char *path, bool compressed, const void *data, size_t size, GError **err) {
    /* Opening standard output again would give it a second position, and later output would overwrite this. */
    const int descriptor =
        strcmp(path, "/dev/stdout") == 0 ? dup(STDOUT_FILENO) : open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
    if (descriptor < 0) return eg_fail_errno(err, "write", path);
    const bool written = write_all(descriptor, compressed, data, size) || eg_fail_errno(err, "write", path);
    close(descriptor);
    return written;
}

bool eg_file_write(const char *path, const void *data, size_t size, GError **err) {
    const bool compressed = g_str_has_suffix(path, ".gz");
    struct stat old;
    const bool exists = stat(path, &old) == 0;
    const bool is_open_stream = g_str_has_prefix(path, "/dev/std") || g_str_has_prefix(path, "/dev/fd/");
    if (is_open_stream || (exists && !S_ISREG(old.st_mode))) return write_directly(path, compressed, data, size, err);
    if (exists && access(path, W_OK) != 0) return eg_fail_errno(err, "write", path);

    g_autofree char *resolved = realpath(path, nullptr);
    const char *target = resolved ? resolved : path;
    g_autofree char *draft = g_strconcat(target, ".XXXXXX", nullptr);
    const int descriptor = g_mkstemp_full(draft, O_WRONLY | O_CLOEXEC, 0666);
    if (descriptor < 0) return eg_fail_errno(err, "write", path);
    /* Only a file that replaces another is flushed to disk: until the rename, a crash loses nothing. */
    const bool written = (write_all(descriptor, compressed, data, size) &&
                          (!exists || (fchmod(descriptor, old.st_mode & 0777) == 0 && fsync(descriptor) == 0)) &&
                          rename(draft, target) == 0) ||
                         eg_fail_errno(err, "write", path);
    close(descriptor);
    if (!written) unlink(draft);
    return written;
}

char *eg_file_stem(const char *text) {
    enum { LONGEST_NAME = 200 };
    g_autofree char *stem = g_uri_escape_string(text, nullptr, true);
    if (strlen(stem) > LONGEST_NAME) return g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
    return *stem == '.' ? g_strconcat("%2E", stem + 1, nullptr) : g_steal_pointer(&stem);
}
