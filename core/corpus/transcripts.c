/* Files of transcripts, in sclite's trn form or Kaldi's text form. */
#include "core/corpus/table.h"

#include "core/corpus/internal.h"

#include <unistd.h>

/* The bracket that the one at the end of the line closes, or null. An id may have brackets of its own. */
static char *opening_bracket(char *line) {
    char *at = line + strlen(line) - 1;
    if (*at != ')') return nullptr;
    for (int depth = 0;; at--) {
        depth += (*at == ')') - (*at == '(');
        if (depth == 0) return at;
        if (at == line) return strrchr(line, '(');
    }
}

const char *eg_cut_trn_id(char *line) {
    char *rest = opening_bracket(line);
    if (!rest) return nullptr;
    line[strlen(line) - 1] = '\0';
    *rest++ = '\0';
    g_strchomp(line);
    const char *id = eg_next_field(&rest);
    return id && (!*rest || eg_parse_real(g_strchomp(rest), &(double){})) ? id : nullptr;
}

/* Some lines of a text file may end in (laughs) or word(2), but hardly half of them. */
static bool is_trn(const GArray *lines) {
    size_t bracketed = 0;
    for (size_t i = 0; i < lines->len; i++)
        bracketed += opening_bracket(g_array_index(lines, eg_entry, i).value) != nullptr;
    return 2 * bracketed >= lines->len;
}

static eg_text *open_text(const char *path, const char *encoding, GError **err) {
    if (strcmp(path, "-") != 0) return eg_text_open(path, encoding, err);
    /* Not /dev/stdin, which cannot be opened if it is a socket. */
    g_autoptr(GIOChannel) input = g_io_channel_unix_new(STDIN_FILENO);
    g_io_channel_set_encoding(input, nullptr, nullptr);
    char *data = nullptr;
    size_t size = 0;
    if (g_io_channel_read_to_end(input, &data, &size, nullptr) != G_IO_STATUS_NORMAL)
        return (void)eg_fail_errno(err, "read", "standard input"), nullptr;
    g_autoptr(GBytes) bytes = g_bytes_new_take(data, size);
    return eg_text_from_bytes(bytes, "standard input", encoding, err);
}

eg_table *eg_transcripts_read(const char *path, const char *encoding, eg_transcript_form form, GError **err) {
    eg_auto eg_text *text = open_text(path, encoding, err);
    if (!text) return nullptr;
    g_autoptr(GArray) lines = g_array_new(false, false, sizeof(eg_entry));
    for (char *line = nullptr; (line = eg_text_line(text));)
        if (!g_str_has_prefix(line, ";;"))
            g_array_append_vals(lines, &((eg_entry){.value = line, .line = text->line}), 1);
    const bool trn = form == EG_TRN_FORM || (form == EG_EITHER_FORM && is_trn(lines));
    eg_auto eg_table *table = eg_table_new(text);
    for (size_t i = 0; i < lines->len; i++) {
        eg_entry *entry = &g_array_index(lines, eg_entry, i);
        const char *id = trn ? eg_cut_trn_id(entry->value) : eg_next_field(&entry->value);
        if (!id)
            return (void)eg_entry_fail(
                       table, entry, err, "expected WORDS... (ID)%s",
                       form == EG_TRN_FORM ? "" : ", as on other lines; if ids come first, give the format as text"),
                   nullptr;
        if (!eg_table_add(table, id, entry, err)) return nullptr;
    }
    for (size_t i = 0; i < table->count; i++)
        if (!eg_entry_check(table, &table->entries[i], err)) return nullptr;
    return eg_ref(table);
}
