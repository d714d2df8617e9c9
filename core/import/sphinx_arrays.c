/* Sphinx-3 parameter files: lines of text from "s3" to "endhdr", then 32-bit words. Those are a byte-order mark, the
 * shape, the count of floats, the floats and, if the header has the line "chksum0", a checksum of all after the mark.
 */
#include "core/import/internal.h"

#define BYTE_ORDER_MARK 0x11223344U

static void clear_array(void *object) {
    g_free(((eg_sphinx_array *)object)->path);
    g_free(((eg_sphinx_array *)object)->values);
}

eg_sphinx_array *eg_sphinx_array_new(const char *path, const size_t shape[3], size_t count, GError **err) {
    float *values = eg_alloc(count, sizeof *values, err);
    if (!values) return nullptr;
    eg_sphinx_array *array = eg_object_new(sizeof *array, clear_array);
    *array = (eg_sphinx_array){g_strdup(path), {shape[0], shape[1], shape[2]}, .count = count, values};
    return array;
}

static bool read_header(eg_cursor *file, bool *has_checksum, GError **err) {
    const char *text = (const char *)file->start;
    const gssize size = file->end - file->start;
    if (size < 3 || memcmp(text, "s3\n", 3) != 0)
        return eg_cursor_fail(file, err, "this is not a Sphinx parameter file, whose first line is \"s3\"");
    const char *end = g_strstr_len(text, size, "endhdr\n");
    if (!end) return eg_cursor_fail(file, err, "the header has no line \"endhdr\"");
    *has_checksum = g_strstr_len(text, end - text, "chksum0") != nullptr;
    file->next = (const uint8_t *)end + strlen("endhdr\n");
    const uint32_t mark = eg_cursor_word(file);
    file->swapped = mark != BYTE_ORDER_MARK;
    return eg_cursor_check(file, err) && (!file->swapped || GUINT32_SWAP_LE_BE(mark) == BYTE_ORDER_MARK ||
                                          eg_cursor_fail(file, err, "no byte-order mark follows the header"));
}

static uint32_t summed_word(eg_cursor *file, uint32_t *sum) {
    const uint32_t word = eg_cursor_word(file);
    *sum = (*sum << 20 | *sum >> 12) + word;
    return word;
}

/* Gives an array with no values yet, if the file is long enough for them. */
static eg_sphinx_array *read_shape(eg_cursor *file, bool has_lengths, uint32_t *sum, GError **err) {
    size_t shape[3], lengths[EG_MAX_STREAMS] = {};
    for (size_t i = 0; i < 3; i++) shape[i] = summed_word(file, sum);
    if (has_lengths && shape[1] > EG_MAX_STREAMS)
        return (void)eg_cursor_fail(file, err, "it has %zu streams, and there can be at most %d", shape[1],
                                    EG_MAX_STREAMS),
               nullptr;
    double middle = has_lengths ? 0 : (double)shape[1];
    for (size_t i = 0; has_lengths && i < shape[1]; i++) middle += (double)(lengths[i] = summed_word(file, sum));
    const size_t count = summed_word(file, sum);
    if (!file->is_short && (count == 0 || (double)count != (double)shape[0] * middle * (double)shape[2]))
        return (void)eg_cursor_fail(file, err, "the header is damaged: it counts %zu values for %zu x %.0f x %zu",
                                    count, shape[0], middle, shape[2]),
               nullptr;
    file->is_short |= count > (size_t)(file->end - file->next) / sizeof(float);
    eg_sphinx_array *array = eg_cursor_check(file, err) ? eg_sphinx_array_new(file->path, shape, count, err) : nullptr;
    if (array) memcpy(array->lengths, lengths, sizeof lengths);
    return array;
}

eg_sphinx_array *eg_sphinx_read_array(const char *path, bool has_lengths, GError **err) {
    eg_auto eg_cursor *file = eg_cursor_open(path, err);
    bool has_checksum = false;
    uint32_t sum = 0;
    eg_auto eg_sphinx_array *array =
        file && read_header(file, &has_checksum, err) ? read_shape(file, has_lengths, &sum, err) : nullptr;
    if (!array) return nullptr;
    for (size_t i = 0; i < array->count; i++)
        memcpy(&array->values[i], &(uint32_t){summed_word(file, &sum)}, sizeof(float));
    const bool is_intact = !has_checksum || eg_cursor_word(file) == sum;
    const bool ok = eg_cursor_finish(file, err) &&
                    (is_intact || eg_cursor_fail(file, err, "the file is damaged: its checksum is wrong")) &&
                    (eg_all_finite(array->values, array->count) ||
                     eg_cursor_fail(file, err, "some of its values are infinite or not numbers"));
    return ok ? eg_ref(array) : nullptr;
}
