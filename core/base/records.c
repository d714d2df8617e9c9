#include "core/base/records.h"

#include "core/base/file.h"
#include "core/base/text.h"

static bool add_record(const eg_records *kind, void *set, char **fields, size_t count, bool commit, GError **err) {
    if (count < kind->fewest || (kind->most && count > kind->most))
        return eg_fail(err, EG_EFORMAT, "expected \"%s\", found %zu field%s", kind->form, count, count == 1 ? "" : "s");
    if (!*fields[0]) return eg_fail(err, EG_EFORMAT, "a name cannot be empty");
    if (!kind->add(set, fields, count, commit, err)) return false;
    if (commit) eg_touch(set);
    return true;
}

bool eg_records_add(const eg_records *kind, void *set, const char *const *fields, size_t count, GError **err) {
    for (int commit = 0; commit < 2; commit++) {
        g_autoptr(GPtrArray) copies = g_ptr_array_new_with_free_func(g_free);
        for (size_t i = 0; i < count; i++) g_ptr_array_add(copies, g_strdup(fields[i]));
        if (!add_record(kind, set, (char **)copies->pdata, count, commit, err)) return false;
    }
    return true;
}

static bool read_pass(const eg_records *kind, void *set, eg_text *text, bool commit, GError **err) {
    g_autoptr(GPtrArray) fields = g_ptr_array_new();
    eg_auto eg_symbols *seen = eg_symbols_new();
    for (char *line = nullptr; (line = eg_text_line(text));) {
        if (*line == ';') continue;
        if (!eg_list_split(line, fields, err)) return eg_text_blame(text, err);
        const size_t earlier = eg_symbols_count(seen);
        if ((size_t)eg_symbols_add(seen, fields->pdata[0]) < earlier)
            return eg_text_fail(text, err, "\"%s\" is defined twice", (const char *)fields->pdata[0]);
        if (!add_record(kind, set, (char **)fields->pdata, fields->len, commit, err)) return eg_text_blame(text, err);
    }
    for (int32_t i = 0; !commit && kind->declare && i < (int32_t)eg_symbols_count(seen); i++)
        kind->declare(set, eg_symbols_name(seen, i));
    return true;
}

bool eg_records_read(const eg_records *kind, void *set, const char *path, const char *encoding, GError **err) {
    eg_auto eg_text *text = eg_text_open(path, encoding, err);
    if (!text) return false;
    g_autofree char *copy = g_strdup(text->contents);
    return read_pass(kind, set, &(eg_text){text->path, copy, copy}, false, err) &&
           read_pass(kind, set, text, true, err);
}

bool eg_records_write(const eg_records *kind, const void *set, const char *path, GError **err) {
    g_autoptr(GString) text = g_string_new("");
    for (int32_t item = 0; item < (int32_t)eg_symbols_count(kind->names(set)); item++) {
        const size_t before = text->len;
        kind->format(set, item, text);
        if (text->len > before) g_string_append_c(text, '\n');
    }
    return eg_file_write(path, text->str, text->len, err);
}
