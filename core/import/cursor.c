#include "core/base/file.h"
#include "core/import/internal.h"

static void clear_cursor(void *object) {
    g_free(((eg_cursor *)object)->path);
    g_bytes_unref(((eg_cursor *)object)->bytes);
}

eg_cursor *eg_cursor_open(const char *path, GError **err) {
    g_autoptr(GBytes) bytes = eg_file_read(path, err);
    if (!bytes) return nullptr;
    size_t size = 0;
    const uint8_t *data = g_bytes_get_data(bytes, &size);
    if (size == 0) return eg_fail_null(err, EG_EFORMAT, "%s: the file is empty", path);
    eg_cursor *file = eg_object_new(sizeof *file, clear_cursor);
    *file = (eg_cursor){g_strdup(path), g_bytes_ref(bytes), data, data, data + size};
    return file;
}

const uint8_t *eg_cursor_take(eg_cursor *file, size_t count, size_t size) {
    file->is_short |= size > 0 && count > (size_t)(file->end - file->next) / size;
    if (file->is_short) return nullptr;
    file->next += count * size;
    return file->next - count * size;
}

uint32_t eg_cursor_word(eg_cursor *file) {
    uint32_t word = 0;
    const uint8_t *bytes = eg_cursor_take(file, 1, sizeof word);
    if (bytes) memcpy(&word, bytes, sizeof word);
    return file->swapped ? GUINT32_SWAP_LE_BE(word) : word;
}

uint16_t eg_cursor_half(eg_cursor *file) {
    uint16_t half = 0;
    const uint8_t *bytes = eg_cursor_take(file, 1, sizeof half);
    if (bytes) memcpy(&half, bytes, sizeof half);
    return file->swapped ? __builtin_bswap16(half) : half;
}

bool eg_cursor_check(const eg_cursor *file, GError **err) {
    return !file->is_short ||
           eg_cursor_fail(file, err, "the file is cut short: its %td bytes are fewer than its header calls for",
                          file->end - file->start);
}

bool eg_cursor_finish(const eg_cursor *file, GError **err) {
    return eg_cursor_check(file, err) &&
           (file->next == file->end ||
            eg_cursor_fail(file, err, "the file has %td bytes more than its header calls for", file->end - file->next));
}
