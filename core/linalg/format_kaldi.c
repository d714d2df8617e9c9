/* Kaldi's matrices and vectors. A binary one is "\0B", a token (FM, DM, FV or DV, for floats or doubles) and a space,
 * its sizes and its values. Each size has the byte 4 in front; so has each element of a vector of whole numbers, which
 * has no token. In text, rows are lines between [ and ], and whole numbers are one line with no brackets. */
#include "core/linalg/formats_internal.h"

enum { MARKED_SIZE = 5, LONGEST_NUMBER = 64 };

static bool take_size(eg_cursor *in, size_t *size, GError **err) {
    const char *at = EG_TAKE(in, "\4") ? eg_take(in, 1, sizeof(int32_t)) : nullptr;
    int32_t value = -1;
    if (at) memcpy(&value, at, sizeof value);
    *size = (size_t)value;
    return value >= 0 || eg_fail(err, EG_EFORMAT, "it is cut short or damaged: a size is missing");
}

static bool read_whole_numbers(eg_cursor *in, eg_matrix **matrix, GError **err) {
    size_t count = 0;
    if (!take_size(in, &count, err)) return false;
    const char *data = eg_take(in, count, MARKED_SIZE);
    if (!data) return eg_fail(err, EG_EFORMAT, "it is cut short: there should be %zu whole numbers", count);
    for (size_t i = 0; i < count; i++)
        if (data[i * MARKED_SIZE] != '\4') return eg_fail(err, EG_EFORMAT, "it is not a matrix or a vector");
    if (matrix && !(*matrix = eg_matrix_new(count > 0, count, err))) return false;
    for (size_t i = 0; matrix && i < count; i++)
        eg_convert_numbers(data + i * MARKED_SIZE + 1, (eg_number_type){'i', 4}, 1, &(*matrix)->data[i]);
    return true;
}

static bool read_binary(eg_cursor *in, eg_matrix **matrix, GError **err) {
    if (eg_left(in) > 0 && *in->at == '\4') return read_whole_numbers(in, matrix, err);
    const int compression = EG_TAKE(in, "CM ") ? 1 : EG_TAKE(in, "CM2 ") ? 2 : EG_TAKE(in, "CM3 ") ? 3 : 0;
    if (compression) return eg_kaldi_expand(in, compression, matrix, err);
    const char *token = in->at;
    if (!EG_TAKE(in, "FM ") && !EG_TAKE(in, "DM ") && !EG_TAKE(in, "FV ") && !EG_TAKE(in, "DV "))
        return eg_fail(err, EG_EFORMAT, "it is not a matrix or a vector");
    const eg_number_type type = {'f', token[0] == 'D' ? 8 : 4};
    size_t rows = 1, cols = 0;
    if ((token[1] == 'M' && !take_size(in, &rows, err)) || !take_size(in, &cols, err)) return false;
    if (!matrix && eg_take(in, rows * cols, type.size)) return true;
    eg_auto eg_matrix *values = eg_take_matrix(in, type, rows, cols, err);
    if (matrix) *matrix = eg_ref(values);
    return values != nullptr;
}

static bool ends_line(const eg_cursor *in) { return in->at == in->end || *in->at == '\n' || *in->at == '\r'; }

static bool read_line(eg_cursor *in, GArray *values, GError **err) {
    while (!ends_line(in)) {
        char field[LONGEST_NUMBER + 1] = "";
        size_t length = 0;
        while (in->at < in->end && !g_ascii_isspace(*in->at) && length < LONGEST_NUMBER) field[length++] = *in->at++;
        if (length == LONGEST_NUMBER || length != strlen(field))
            return eg_fail(err, EG_EFORMAT, "it holds something other than numbers");
        float value = 0;
        if (length > 0 && !eg_parse_float(field, &value, err)) return false;
        if (length > 0) g_array_append_val(values, value);
        in->at += length == 0;
    }
    in->at += in->at < in->end;
    return true;
}

static eg_matrix *read_rows(eg_cursor in, GError **err) {
    if (!eg_check_size(eg_left(&in), sizeof(float), err)) return nullptr;
    g_autoptr(GArray) values = g_array_new(false, false, sizeof(float));
    size_t rows = 0, cols = 0;
    while (in.at < in.end) {
        if (!read_line(&in, values, err)) return (void)eg_fail_within(err, "row %zu: ", rows), nullptr;
        const size_t count = values->len - rows * cols;
        if (count > 0 && rows > 0 && count != cols)
            return eg_fail_null(err, EG_EFORMAT, "row %zu has %zu numbers, but row 0 has %zu", rows, count, cols);
        if (count > 0 && rows++ == 0) cols = count;
    }
    return rows ? eg_matrix_from((const float *)values->data, rows, cols, err) : eg_matrix_new(0, 0, err);
}

bool eg_kaldi_decode(eg_cursor *in, eg_matrix **matrix, GError **err) {
    if (EG_TAKE(in, "\0B")) return read_binary(in, matrix, err);
    while (EG_TAKE(in, " ") || EG_TAKE(in, "\t")) continue;
    const bool has_brackets = EG_TAKE(in, "[");
    eg_cursor body = *in;
    while (!has_brackets && !ends_line(in)) in->at++;
    body.end = has_brackets ? memchr(in->at, ']', eg_left(in)) : in->at;
    if (!body.end) return eg_fail(err, EG_EFORMAT, "it is cut short: its [ has no ]");
    in->at = body.end + has_brackets;
    return !matrix || (*matrix = read_rows(body, err));
}

static void append_marked(GString *bytes, int32_t value) {
    g_string_append_c(bytes, '\4');
    eg_append(bytes, &value, sizeof value);
}

static bool write_text(GString *bytes, const eg_matrix *matrix, eg_shape shape, const eg_run *run, GError **err) {
    if (shape != EG_AS_LABELS) g_string_append(bytes, shape == EG_AS_MATRIX ? " [\n" : " [ ");
    if (!eg_append_rows(bytes, matrix, run, err)) return false;
    if (shape != EG_AS_LABELS) g_string_append(g_string_truncate(bytes, bytes->len - 1), " ]\n");
    return true;
}

bool eg_kaldi_encode(GString *bytes, const eg_matrix *matrix, const eg_layout *layout, const eg_run *run,
                     GError **err) {
    if (layout->format == EG_FORMAT_KALDI_TEXT) return write_text(bytes, matrix, layout->shape, run, err);
    const size_t count = matrix->rows * matrix->cols;
    eg_append(bytes, "\0B", 2);
    if (layout->shape == EG_AS_LABELS) {
        append_marked(bytes, (int32_t)count);
        for (size_t i = 0; i < count; i++) append_marked(bytes, (int32_t)matrix->data[i]);
    } else if (layout->shape == EG_AS_MATRIX && layout->format == EG_FORMAT_KALDI_COMPRESSED && count > 0) {
        eg_kaldi_compress(g_string_append(bytes, "CM "), matrix);
    } else {
        g_string_append(bytes, layout->shape == EG_AS_MATRIX ? "FM " : "FV ");
        /* Kaldi's only empty matrix is 0x0. */
        if (layout->shape == EG_AS_MATRIX) append_marked(bytes, count ? (int32_t)matrix->rows : 0);
        append_marked(bytes, count ? (int32_t)matrix->cols : 0);
        eg_append(bytes, matrix->data, count * sizeof(float));
    }
    return true;
}
