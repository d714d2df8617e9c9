/* All is big-endian: times are doubles, and counts have 32 bits. A class's name follows its length in one byte, and any
 * other text its length in two. If that length is all ones, another follows, and so many characters in UTF-16. */
#include "core/corpus/textgrid_internal.h"

#include <string.h>

typedef struct {
    const uint8_t *at, *end;
    GString *out;
    bool is_short; /* it has read past the end, where all is zero */
} copier;

static uint64_t take(copier *c, int size) {
    uint64_t value = 0;
    c->is_short |= c->end - c->at < size;
    for (int i = 0; i < size && !c->is_short; i++) value = value << 8 | *c->at++;
    return value;
}

static void copy_times(copier *c, int count) {
    for (int i = 0; i < count; i++) {
        const union {
            uint64_t bits;
            double seconds;
        } time = {take(c, 8)};
        char digits[G_ASCII_DTOSTR_BUF_SIZE];
        g_string_append_printf(c->out, "%s ", g_ascii_dtostr(digits, sizeof digits, time.seconds));
    }
}

static uint64_t copy_count(copier *c) {
    const uint64_t count = take(c, 4);
    g_string_append_printf(c->out, "%" G_GUINT64_FORMAT " ", count);
    return count;
}

static void copy_text(copier *c, int length_size) {
    uint64_t length = take(c, length_size);
    const bool is_wide = length == (UINT64_C(1) << 8 * length_size) - 1;
    if (is_wide) length = take(c, length_size);
    g_string_append_c(c->out, '"');
    for (uint64_t i = 0; i < length && !c->is_short; i++) {
        gunichar character = (gunichar)take(c, is_wide ? 2 : 1);
        if (character >> 10 == 0xd800 >> 10)
            character = 0x10000 + ((character & 0x3ff) << 10 | (gunichar)(take(c, 2) & 0x3ff));
        if (character == '"') g_string_append_c(c->out, '"');
        g_string_append_unichar(c->out, character);
    }
    g_string_append(c->out, "\"\n");
}

static void copy_tier(copier *c) {
    copy_text(c, 1);
    const int time_count = strcmp(c->out->str + c->out->len - strlen("TextTier\"\n"), "TextTier\"\n") == 0 ? 1 : 2;
    copy_text(c, 2);
    copy_times(c, 2);
    for (uint64_t left = copy_count(c); left > 0 && !c->is_short; left--) {
        copy_times(c, time_count);
        copy_text(c, 2);
    }
}

GBytes *eg_textgrid_as_text(GBytes *bytes, const char *path, GError **err) {
    static const char mark[] = "ooBinaryFile\10TextGrid";
    size_t size = 0;
    const uint8_t *data = g_bytes_get_data(bytes, &size);
    if (size < strlen(mark) || memcmp(data, mark, strlen(mark)) != 0) return g_bytes_ref(bytes);
    /* The byte-order mark overrules any encoding that was named for text files. */
    g_autoptr(GString) out = g_string_new("\xef\xbb\xbf\"ooTextFile\" \"TextGrid\" ");
    copier c = {data + strlen(mark), data + size, out};
    copy_times(&c, 2);
    if (take(&c, 1))
        for (uint64_t left = copy_count(&c); left > 0 && !c.is_short; left--) copy_tier(&c);
    else
        g_string_append(out, "<absent>");
    if (c.is_short) return eg_fail_null(err, EG_EFORMAT, "%s is a binary TextGrid that is cut short", path);
    return g_string_free_to_bytes(g_steal_pointer(&out));
}
