/* The readers and writers of each format. Readers' errors do not name the file. */
#pragma once

#include "core/linalg/formats.h"

/* Bytes that are still to be read. Nothing in them is aligned. */
typedef struct {
    const char *at, *end;
} eg_cursor;

static inline eg_cursor eg_cursor_over(GBytes *bytes) {
    size_t size = 0;
    const char *data = g_bytes_get_data(bytes, &size);
    if (!data) data = "";
    return (eg_cursor){data, data + size};
}

static inline size_t eg_left(const eg_cursor *in) { return (size_t)(in->end - in->at); }

/* Passes over `count` items and returns the first; null if there are fewer. */
static inline const char *eg_take(eg_cursor *in, size_t count, size_t size) {
    return count > eg_left(in) / size ? nullptr : (in->at += count * size) - count * size;
}

/* Passes over these bytes, if they come next. */
static inline bool eg_take_bytes(eg_cursor *in, const char *bytes, size_t size) {
    return eg_left(in) >= size && memcmp(in->at, bytes, size) == 0 && eg_take(in, size, 1);
}
#define EG_TAKE(in, literal) eg_take_bytes((in), (literal), sizeof(literal) - 1)

static inline void eg_append(GString *bytes, const void *data, size_t size) {
    g_string_append_len(bytes, size ? data : "", (gssize)size);
}

/* `kind` is NumPy's letter: f for floating point, i for signed, and any other for unsigned. */
typedef struct {
    char kind;
    size_t size;
    bool big_endian;
} eg_number_type;

/* Values beyond a float's range become infinite. */
void eg_convert_numbers(const char *from, eg_number_type type, size_t count, float *to);
eg_matrix *eg_take_matrix(eg_cursor *in, eg_number_type type, size_t rows, size_t cols, GError **err);

/* Rows of text, each ending in a line break. */
bool eg_append_rows(GString *bytes, const eg_matrix *matrix, const eg_run *run, GError **err);

/* A number in a text file: a finite one, or -inf. */
bool eg_parse_float(const char *field, float *value, GError **err);

#define EG_NPY_MAGIC "\x93NUMPY"
eg_matrix *eg_npy_decode(eg_cursor in, GError **err); /* after the magic */
void eg_npy_encode(GString *bytes, const eg_matrix *matrix, eg_shape shape);

bool eg_is_htk(eg_cursor in);
eg_matrix *eg_htk_decode(eg_cursor in, GError **err);
bool eg_htk_encode(GString *bytes, const eg_matrix *matrix, double shift, GError **err);

/* Passes over one matrix or vector, binary or text. Unless `matrix` is null, it gets a reference to the values. */
bool eg_kaldi_decode(eg_cursor *in, eg_matrix **matrix, GError **err);
bool eg_kaldi_encode(GString *bytes, const eg_matrix *matrix, const eg_layout *layout, const eg_run *run, GError **err);

/* The same for what follows the token CM, CM2 or CM3, which are kinds 1 to 3; and for writing kind 1. */
bool eg_kaldi_expand(eg_cursor *in, int kind, eg_matrix **matrix, GError **err);
void eg_kaldi_compress(GString *bytes, const eg_matrix *matrix);
