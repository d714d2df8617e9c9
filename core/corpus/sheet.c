#include "core/corpus/sheet.h"

static void clear_sheet(void *sheet) { g_ptr_array_unref(((eg_sheet *)sheet)->cells); }

eg_sheet *eg_sheet_new(const eg_text *text, char separator) {
    eg_sheet *sheet = eg_object_new(sizeof *sheet, clear_sheet);
    *sheet = (eg_sheet){text->contents, separator, 0, 1, g_ptr_array_new_with_free_func(g_free)};
    return sheet;
}

static bool ends_cell(const eg_sheet *sheet, char c) { return !c || c == '\n' || c == '\r' || c == sheet->separator; }

/* The closing quote of a quoted cell; null if the quote at `open` is just text. Many programs write tabs between
 * cells and quote nothing, so there a quote that would swallow both a tab and a line break is text too. */
static const char *closing_quote(const eg_sheet *sheet, const char *open) {
    const char *close = open + 1;
    while ((close = strchr(close, '"')) && close[1] == '"') close += 2;
    if (!close || !ends_cell(sheet, close[1 + strspn(close + 1, " ")])) return nullptr;
    const size_t size = (size_t)(close - open);
    const bool swallows_row = memchr(open, sheet->separator, size) && memchr(open, '\n', size);
    return swallows_row && strchr("\t|", sheet->separator) ? nullptr : close;
}

static char *tidy(GString *cell) {
    GString *words = g_string_sized_new(cell->len);
    for (char *rest = cell->str, *word = nullptr; (word = eg_next_field(&rest));)
        g_string_append(words->len ? g_string_append_c(words, ' ') : words, word);
    return g_string_free(words, false);
}

static void take_cell(eg_sheet *sheet, GString *cell) {
    g_string_truncate(cell, 0);
    const char *at = sheet->next + strspn(sheet->next, " ");
    const char *close = *at == '"' ? closing_quote(sheet, at) : nullptr;
    if (close) {
        for (at++; at < close; at += 1 + (*at == '"')) {
            sheet->next_line += *at == '\n' || (*at == '\r' && at[1] != '\n');
            g_string_append_c(cell, *at);
        }
        at = close + 1;
    }
    for (; !ends_cell(sheet, *at); at++) g_string_append_c(cell, *at);
    sheet->next = at;
    g_ptr_array_add(sheet->cells, tidy(cell));
}

bool eg_sheet_next(eg_sheet *sheet) {
    g_autoptr(GString) cell = g_string_new("");
    GPtrArray *cells = sheet->cells;
    g_ptr_array_set_size(cells, 0);
    while (cells->len == 0 && *sheet->next) {
        sheet->line = sheet->next_line;
        for (take_cell(sheet, cell); *sheet->next == sheet->separator; take_cell(sheet, cell)) sheet->next++;
        sheet->next += (*sheet->next != '\0') + (sheet->next[0] == '\r' && sheet->next[1] == '\n');
        sheet->next_line++;
        while (cells->len > 0 && !*(char *)cells->pdata[cells->len - 1])
            g_ptr_array_remove_index(cells, cells->len - 1);
    }
    return cells->len > 0;
}
