/* Tables as spreadsheets save them: CSV after RFC 4180, with any separator. */
#pragma once

#include "core/base/text.h"

typedef struct {
    const char *next;
    char separator;
    size_t line, next_line; /* where the last row started, and where the next does */
    GPtrArray *cells;       /* of that row, each with single spaces for its white space and none at its ends */
} eg_sheet;

/* Reads `text`, which must outlast it, and does not change it. */
eg_sheet *eg_sheet_new(const eg_text *text, char separator);

/* Moves to the next row that is not empty, and drops the empty cells at its end. False at the end of the text. */
bool eg_sheet_next(eg_sheet *sheet);

/* Empty if the column is negative, or beyond the row. */
static inline const char *eg_sheet_cell(const eg_sheet *sheet, int column) {
    return column >= 0 && (guint)column < sheet->cells->len ? sheet->cells->pdata[column] : "";
}
