#include "core/base/text.h"

#include "core/base/file.h"

#include <math.h>
#include <unicode/ucnv.h>

const eg_text_opts eg_text_defaults = {.encoding = "utf-8"};
const eg_opt eg_text_spec[] = {
    {"-encoding", EG_TEXT, offsetof(eg_text_opts, encoding), 0, 0, "of a file with no byte-order mark, as latin1"}, {}};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(UConverter, ucnv_close)

static void clear_text(void *object) {
    eg_text *text = object;
    g_free(text->path);
    g_free(text->contents);
}

static bool ends_line(const char *at) { return *at == '\n' || (*at == '\r' && at[1] != '\n'); }

/* The number of the line in which `contents` ends. */
static size_t last_line(const char *contents) {
    size_t line = 1;
    for (const char *at = contents; *at; at++) line += ends_line(at);
    return line;
}

static bool decode(eg_text *text, const char *source, size_t size, const char *encoding, GError **err) {
    UErrorCode status = U_ZERO_ERROR;
    int32_t mark_size = 0;
    const char *marked = ucnv_detectUnicodeSignature(source, (int32_t)MIN(size, 4), &mark_size, &status);
    if (marked) encoding = marked;
    g_autoptr(UConverter) from = ucnv_open(encoding, &status);
    g_autoptr(UConverter) to = ucnv_open("utf-8", &status);
    ucnv_setToUCallBack(from, UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr, &status);
    if (U_FAILURE(status))
        return eg_fail(err, EG_EARG, "no encoding named \"%s\"; try utf-8, latin1 or windows-1252", encoding);

    /* ICU converts at most 2 GB in one call, and no byte becomes more than three. */
    const size_t room = (ucnv_getType(from) == UCNV_UTF8 ? 1 : 3) * size + 1;
    if (room > INT32_MAX) return eg_fail(err, EG_ENOMEM, "%s: a text file can hold at most 2 GB", text->path);
    if (!(text->contents = eg_alloc(room + 1, 1, err))) return false;
    char *end = text->contents;
    const char *next = source + mark_size;
    ucnv_convertEx(to, from, &end, end + room, &next, source + size, nullptr, nullptr, nullptr, nullptr, true, true,
                   &status);
    text->next = text->contents;
    if (U_SUCCESS(status) && text->contents + strlen(text->contents) == end) return true;
    text->line = last_line(text->contents);
    return eg_text_fail(text, err, "this is not %s text; save it as UTF-8, or name its encoding with -encoding",
                        encoding);
}

eg_text *eg_text_from_bytes(GBytes *bytes, const char *path, const char *encoding, GError **err) {
    eg_auto eg_text *text = eg_object_new(sizeof *text, clear_text);
    text->path = g_strdup(path);
    size_t size = 0;
    const char *source = g_bytes_get_data(bytes, &size);
    return decode(text, size ? source : "", size, encoding ? encoding : "utf-8", err) ? eg_ref(text) : nullptr;
}

eg_text *eg_text_open(const char *path, const char *encoding, GError **err) {
    g_autoptr(GBytes) bytes = eg_file_read(path, err);
    return bytes ? eg_text_from_bytes(bytes, path, encoding, err) : nullptr;
}

/* The length in bytes of the white space character at `at`, or 0. Zero-width spaces count, as do the byte-order
 * marks and end-of-file marks that joining files leaves behind. */
static inline size_t space_size(const char *at) {
    const unsigned char byte = (unsigned char)*at;
    if (byte < 0xc2) return byte == ' ' || (byte >= '\t' && byte <= '\r') || byte == 0x1a;
    const gunichar character = g_utf8_get_char(at);
    const bool is_space = g_unichar_isspace(character) || character == 0xfeff || character == 0x200b;
    return is_space ? (size_t)g_utf8_skip[byte] : 0;
}

char *eg_skip_spaces(char *at) {
    for (size_t size = 0; (size = space_size(at));) at += size;
    return at;
}

char *eg_text_line(eg_text *text) {
    while (*text->next) {
        char *start = text->next;
        char *end = start + strcspn(start, "\r\n");
        text->next = end + (*end != '\0') + (end[0] == '\r' && end[1] == '\n');
        text->line++;
        *end = '\0';
        start = eg_skip_spaces(start);
        if (!*start) continue;
        while (space_size(g_utf8_prev_char(end))) end = g_utf8_prev_char(end);
        *end = '\0';
        return start;
    }
    return nullptr;
}

char *eg_next_field(char **cursor) {
    char *start = eg_skip_spaces(*cursor);
    if (!*start) return nullptr;
    char *end = start;
    while (*end && !space_size(end)) end++;
    *cursor = eg_skip_spaces(end);
    *end = '\0';
    return start;
}

void eg_split_fields(char *line, GPtrArray *fields) {
    g_ptr_array_set_size(fields, 0);
    for (char *field = nullptr; (field = eg_next_field(&line));) g_ptr_array_add(fields, field);
}

bool eg_parse_real(const char *field, double *value) {
    char *end = nullptr;
    *value = g_ascii_strtod(field, &end);
    return end != field && !*end && isfinite(*value);
}

bool eg_parse_int(const char *field, int *value) {
    gint64 number = 0;
    if (!g_ascii_string_to_signed(field, 10, INT_MIN, INT_MAX, &number, nullptr)) return false;
    *value = (int)number;
    return true;
}

const char *eg_format_float(char digits[G_ASCII_DTOSTR_BUF_SIZE], float value) {
    static const char *const formats[] = {"%.7g", "%.8g", "%.9g"};
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        if ((float)g_ascii_strtod(g_ascii_formatd(digits, G_ASCII_DTOSTR_BUF_SIZE, formats[i], value), nullptr) ==
            value)
            break;
    return digits;
}

char *eg_normalise(const char *text) {
    if (g_str_is_ascii(text)) return g_strdup(text);
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return g_utf8_normalize(valid, -1, G_NORMALIZE_NFC);
}

char *eg_fold(const char *text) {
    if (g_str_is_ascii(text)) return g_ascii_strdown(text, -1);
    g_autofree char *composed = eg_normalise(text);
    g_autofree char *folded = g_utf8_casefold(composed, -1);
    return eg_normalise(folded);
}
