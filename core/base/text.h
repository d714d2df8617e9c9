/* Text files as people save them, read line by line. Everything that comes out is valid UTF-8. */
#pragma once

#include "core/base/object.h"
#include "core/base/options.h"

typedef struct {
    char *path;
    char *contents; /* the whole text; taking lines cuts it up in place */
    char *next;
    size_t line; /* the number of the line last taken, from 1 */
} eg_text;

/* The options of every method that reads text. */
typedef struct {
    const char *encoding;
} eg_text_opts;
extern const eg_text_opts eg_text_defaults;
extern const eg_opt eg_text_spec[];

/* Reads a plain or gzipped file. A byte-order mark decides the encoding; else `encoding` does; null means UTF-8. */
eg_text *eg_text_open(const char *path, const char *encoding, GError **err);
eg_text *eg_text_from_bytes(GBytes *bytes, const char *path, const char *encoding, GError **err);

/* The next line that is not blank, without white space at either end; null at the end. Lines end in LF, CRLF or CR.
 * The caller may change it in place, and it lives as long as `text`. */
char *eg_text_line(eg_text *text);

/* The first character at or after `at` that is not white space. */
char *eg_skip_spaces(char *at);

/* Cuts the next field off *cursor, in place; null if none is left. Any Unicode white space separates fields, and
 * *cursor is left at the start of the following one. */
char *eg_next_field(char **cursor);

/* Empties `fields`, and fills it with all the fields of `line`. */
void eg_split_fields(char *line, GPtrArray *fields);

/* Whole-field numbers, whatever the locale. NaN and infinities are not numbers. */
bool eg_parse_real(const char *field, double *value);
bool eg_parse_int(const char *field, int *value);

/* Writes the fewest digits that read back as the same float, and returns them. */
const char *eg_format_float(char digits[G_ASCII_DTOSTR_BUF_SIZE], float value);

/* eg_fail with "PATH:LINE: " in front; and the same in front of an error that is already set. */
#define eg_text_fail(text, err, ...) ((void)eg_fail((err), EG_EFORMAT, __VA_ARGS__), eg_text_blame((text), (err)))
#define eg_text_blame(text, err) eg_fail_within((err), "%s:%zu: ", (text)->path, (text)->line)

/* Newly allocated: the text under NFC; and case-folded too, the form in which words are compared. */
char *eg_normalise(const char *text);
char *eg_fold(const char *text);
