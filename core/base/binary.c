#include "core/base/binary.h"

#include "core/base/file.h"

#include <zlib.h>

#define MAGIC "EGRETBIN"

static_assert(G_BYTE_ORDER == G_LITTLE_ENDIAN, "files are little-endian, and are used where they are mapped");

typedef struct {
    char magic[8], kind[24];
    uint32_t version, checksum;
    uint64_t size;
} header;

struct eg_writer {
    GString *bytes;
};

struct eg_reader {
    GBytes *bytes;
    char *path;
    const char *next, *end;
    bool failed;
};

static size_t padding(size_t size) { return -size % 8; }

static uint32_t checksum(const header *head) { return (uint32_t)crc32_z(0, (const Bytef *)(head + 1), head->size); }

static void clear_writer(void *object) { g_string_free(((eg_writer *)object)->bytes, true); }

eg_writer *eg_writer_new(const char *kind, uint32_t version) {
    header head = {.version = version};
    memcpy(head.magic, MAGIC, sizeof head.magic);
    g_strlcpy(head.kind, kind, sizeof head.kind);
    eg_writer *writer = eg_object_new(sizeof *writer, clear_writer);
    writer->bytes = g_string_new_len((const char *)&head, sizeof head);
    return writer;
}

void eg_write_array(eg_writer *writer, const void *values, size_t count, size_t size) {
    static const char zeros[8];
    g_string_append_len(writer->bytes, values, (gssize)(count * size));
    g_string_append_len(writer->bytes, zeros, (gssize)padding(count * size));
}

void eg_write_size(eg_writer *writer, size_t value) { eg_write_array(writer, &(uint64_t){value}, 1, sizeof(uint64_t)); }

void eg_write_string(eg_writer *writer, const char *text) {
    eg_write_size(writer, strlen(text) + 1);
    eg_write_array(writer, text, strlen(text) + 1, 1);
}

void eg_write_symbols(eg_writer *writer, const eg_symbols *symbols) {
    eg_write_size(writer, eg_symbols_count(symbols));
    for (int32_t i = 0; i < (int32_t)eg_symbols_count(symbols); i++)
        eg_write_string(writer, eg_symbols_name(symbols, i));
}

static const header *seal(eg_writer *writer) {
    header *head = (header *)writer->bytes->str;
    head->size = writer->bytes->len - sizeof *head;
    head->checksum = checksum(head);
    return head;
}

GBytes *eg_writer_bytes(eg_writer *writer) { return g_bytes_new(seal(writer), writer->bytes->len); }

bool eg_writer_save(eg_writer *writer, const char *path, GError **err) {
    return eg_file_write(path, seal(writer), writer->bytes->len, err);
}

bool eg_is_binary(GBytes *bytes) {
    return g_bytes_get_size(bytes) >= strlen(MAGIC) &&
           memcmp(g_bytes_get_data(bytes, nullptr), MAGIC, strlen(MAGIC)) == 0;
}

static bool check_header(GBytes *bytes, const char *path, const char *kind, uint32_t version, GError **err) {
    size_t size = 0;
    const header *head = g_bytes_get_data(bytes, &size);
    if (!eg_is_binary(bytes)) return eg_fail(err, EG_EFORMAT, "%s is not a file of %s that Egret saved", path, kind);
    if (size < sizeof *head || size - sizeof *head < head->size)
        return eg_fail(err, EG_EFORMAT, "%s is cut short; copy or save it again", path);
    if (size - sizeof *head != head->size || checksum(head) != head->checksum || head->version == 0 ||
        !g_utf8_validate(head->kind, (gssize)strnlen(head->kind, sizeof head->kind), nullptr))
        return eg_fail(err, EG_EFORMAT, "%s was altered after it was saved; copy or save it again", path);
    if (strncmp(head->kind, kind, sizeof head->kind) != 0)
        return eg_fail(err, EG_EFORMAT, "%s holds %.24s, not %s", path, head->kind, kind);
    if (head->version > version)
        return eg_fail(err, EG_EFORMAT, "%s has format version %u, and this Egret reads up to %u; upgrade Egret", path,
                       head->version, version);
    return true;
}

static void clear_reader(void *object) {
    eg_reader *reader = object;
    g_bytes_unref(reader->bytes);
    g_free(reader->path);
}

eg_reader *eg_reader_open(const char *path, const char *kind, uint32_t version, GError **err) {
    g_autoptr(GBytes) bytes = eg_file_map(path, err);
    return bytes ? eg_reader_of_bytes(bytes, path, kind, version, err) : nullptr;
}

eg_reader *eg_reader_of_bytes(GBytes *bytes, const char *path, const char *kind, uint32_t version, GError **err) {
    if (!check_header(bytes, path, kind, version, err)) return nullptr;
    const header *head = g_bytes_get_data(bytes, nullptr);
    const char *start = (const char *)(head + 1);
    eg_reader *reader = eg_object_new(sizeof *reader, clear_reader);
    *reader = (eg_reader){g_bytes_ref(bytes), g_strdup(path), start, start + head->size};
    return reader;
}

const void *eg_read_array(eg_reader *reader, size_t count, size_t size) {
    const size_t left = (size_t)(reader->end - reader->next) / 8 * 8;
    reader->failed |= size > 0 && count > left / size;
    if (reader->failed) return nullptr;
    const void *values = reader->next;
    reader->next += count * size + padding(count * size);
    return values;
}

size_t eg_read_size(eg_reader *reader) {
    const uint64_t *value = eg_read_array(reader, 1, sizeof *value);
    return value ? *value : 0;
}

const char *eg_read_string(eg_reader *reader) {
    const size_t size = eg_read_size(reader);
    const char *text = eg_read_array(reader, size, 1);
    reader->failed |= !text || size == 0 || text[size - 1] != '\0' || !g_utf8_validate_len(text, size - 1, nullptr);
    return reader->failed ? "" : text;
}

eg_symbols *eg_read_symbols(eg_reader *reader) {
    eg_symbols *symbols = eg_symbols_new();
    const size_t count = eg_read_size(reader);
    for (size_t i = 0; i < count && !reader->failed; i++) eg_symbols_add(symbols, eg_read_string(reader));
    reader->failed |= eg_symbols_count(symbols) != count;
    return symbols;
}

bool eg_reader_check(const eg_reader *reader, bool plausible, GError **err) {
    return (plausible && !reader->failed) ||
           eg_fail(err, EG_EFORMAT, "%s is damaged: its contents do not fit together", reader->path);
}
