#include "core/base/list.h"

#include "core/base/text.h"

/* Each returns the position after the element that starts at `at`, and writes the element's text from `at` on. */
static char *take_braced(char *at, GError **err) {
    char *out = at++;
    for (size_t depth = 1; *at; *out++ = *at++) {
        if (*at == '\\' && at[1]) {
            *out++ = *at++;
        } else if (*at == '{') {
            depth++;
        } else if (*at == '}' && --depth == 0) {
            *out = '\0';
            if (!at[1] || eg_skip_spaces(at + 1) > at + 1) return at + 1;
            return eg_fail_null(err, EG_EFORMAT, "a space must follow a closing brace");
        }
    }
    return eg_fail_null(err, EG_EFORMAT, "an opening brace is never closed");
}

/* Most bytes are neither space nor syntax, and need no closer look. */
static inline bool is_ordinary(char byte) { return (signed char)byte > '"' && byte != '\\'; }

static char *take_plain(char *at, GError **err) {
    char *stop = at;
    while (is_ordinary(*stop)) stop++;
    if (!*stop) return stop;
    if (*stop == ' ') return *stop = '\0', stop + 1;
    char *out = at;
    const bool quoted = *at == '"';
    for (at += quoted; *at && (quoted ? *at != '"' : eg_skip_spaces(at) == at); *out++ = *at++) {
        if (*at != '\\' || !at[1]) continue;
        if (*++at == 'n') *at = '\n';
    }
    if (quoted && !*at)
        return eg_fail_null(err, EG_EFORMAT, "an opening quote is never closed; put the name in braces");
    char *after = quoted ? at + 1 : eg_skip_spaces(at);
    *out = '\0';
    return after;
}

bool eg_list_split(char *list, GPtrArray *elements, GError **err) {
    g_ptr_array_set_size(elements, 0);
    for (;;) {
        if (!is_ordinary(*list)) list = eg_skip_spaces(list);
        if (!*list) return true;
        g_ptr_array_add(elements, list);
        if (!(list = *list == '{' ? take_braced(list, err) : take_plain(list, err))) return false;
    }
}

static void separate(GString *list) {
    const char *end = list->str + list->len;
    const bool opened = list->len > 0 && end[-1] == '{' && !(list->len > 1 && end[-2] == '\\');
    if (list->len > 0 && end[-1] != '\n' && !opened) g_string_append_c(list, ' ');
}

static bool has_wide_space(const char *text) {
    for (char *at = (char *)text; *at; at++)
        if (*at & 0x80 && eg_skip_spaces(at) > at) return true;
    return false;
}

void eg_list_append(GString *list, const char *element) {
    static const char special[] = " \t\n\v\f\r{}\"\\;[]$";
    separate(list);
    if (*element && !strpbrk(element, special) && !has_wide_space(element)) {
        g_string_append(list, element);
    } else if (!strpbrk(element, "{}\\\n")) {
        g_string_append_printf(list, "{%s}", element);
    } else {
        for (const char *at = element; *at; at++) {
            if (strchr(special, *at)) g_string_append_c(list, '\\');
            g_string_append_c(list, *at == '\n' ? 'n' : *at);
        }
    }
}

void eg_list_open(GString *list) {
    separate(list);
    g_string_append_c(list, '{');
}

void eg_list_close(GString *list) { g_string_append_c(list, '}'); }

void eg_list_append_float(GString *list, float value) {
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    eg_list_append(list, eg_format_float(digits, value));
}

void eg_list_append_int(GString *list, long value) {
    separate(list);
    g_string_append_printf(list, "%ld", value);
}
