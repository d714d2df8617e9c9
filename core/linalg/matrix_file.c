#include "core/linalg/matrices.h"

#include "core/base/binary.h"
#include "core/base/file.h"
#include "core/base/text.h"
#include "core/linalg/formats_internal.h"

static const char kind[] = "matrix";
enum { FORMAT_VERSION = 1 };

bool eg_matrix_save(const eg_matrix *matrix, const char *path, GError **err) {
    eg_auto eg_writer *writer = eg_writer_new(kind, FORMAT_VERSION);
    eg_write_size(writer, matrix->rows);
    eg_write_size(writer, matrix->cols);
    eg_write_array(writer, matrix->data, matrix->rows * matrix->cols, sizeof(float));
    return eg_writer_save(writer, path, err);
}

eg_matrix *eg_matrix_load(const char *path, GError **err) {
    eg_auto eg_reader *reader = eg_reader_open(path, kind, FORMAT_VERSION, err);
    if (!reader) return nullptr;
    const size_t rows = eg_read_size(reader);
    const size_t cols = eg_read_size(reader);
    const float *data = MAX(rows, cols) <= INT_MAX ? eg_read_array(reader, rows * cols, sizeof *data) : nullptr;
    if (!eg_reader_check(reader, data && eg_all_finite(data, rows * cols), err)) return nullptr;
    return eg_matrix_from(data, rows, cols, err);
}

bool eg_matrix_encode(GString *bytes, const eg_matrix *matrix, const eg_layout *layout, const eg_run *run,
                      GError **err) {
    const bool is_text = layout->format == EG_FORMAT_TEXT || layout->format == EG_FORMAT_KALDI_TEXT;
    if (!eg_check_size(matrix->rows * matrix->cols, is_text ? 32 : 10, err)) return false;
    switch (layout->format) {
    case EG_FORMAT_NPY: return eg_npy_encode(bytes, matrix, layout->shape), true;
    case EG_FORMAT_TEXT: return eg_append_rows(bytes, matrix, run, err);
    case EG_FORMAT_HTK: return eg_htk_encode(bytes, matrix, layout->shift, err);
    default: return eg_kaldi_encode(bytes, matrix, layout, run, err);
    }
}

bool eg_matrix_write(const eg_matrix *matrix, const char *path, const eg_layout *layout, const eg_run *run,
                     GError **err) {
    g_autoptr(GString) bytes = g_string_new(nullptr);
    return eg_matrix_encode(bytes, matrix, layout, run, err) && eg_file_write(path, bytes->str, bytes->len, err);
}

static eg_matrix *read_kaldi(eg_cursor in, GError **err) {
    eg_auto eg_matrix *matrix = nullptr;
    if (!eg_kaldi_decode(&in, &matrix, err)) return nullptr;
    while (in.at < in.end && g_ascii_isspace(*in.at)) in.at++;
    return in.at == in.end ? eg_ref(matrix) : eg_fail_null(err, EG_EFORMAT, "something follows the end of the matrix");
}

static eg_matrix *read_rows(eg_text *text, const eg_run *run, GError **err) {
    g_autoptr(GPtrArray) fields = g_ptr_array_new();
    g_autofree float *data = nullptr;
    size_t rows = 0, cols = 0, capacity = 0;
    for (char *line = nullptr; (line = eg_text_line(text));) {
        if (*line == ';' || *line == '#') continue;
        eg_split_fields(line, fields);
        if (rows == 0) cols = fields->len;
        if (fields->len != cols)
            return (void)eg_text_fail(text, err, "this row has %u numbers, but the first has %zu", fields->len, cols),
                   nullptr;
        if (!eg_poll(run, EG_UNKNOWN_FRACTION, err) ||
            !eg_reserve(&data, &capacity, (rows + 1) * cols, sizeof *data, err))
            return nullptr;
        for (size_t j = 0; j < cols; j++)
            if (!eg_parse_float(fields->pdata[j], &data[rows * cols + j], err))
                return (void)eg_text_blame(text, err), nullptr;
        rows++;
    }
    if (rows == 0) return eg_fail_null(err, EG_EFORMAT, "%s holds no numbers", text->path);
    return eg_matrix_from(data, rows, cols, err);
}

static eg_matrix *in_file(eg_matrix *matrix, const char *path, GError **err) {
    if (!matrix) g_prefix_error(err, "%s: ", path);
    return matrix;
}

/* Why bytes that start as no text does are not a matrix either; null if they may be text. */
static const char *binary_problem(eg_cursor in) {
    const char *zero = memchr(in.at, 0, MIN(eg_left(&in), 256));
    if (!zero || EG_TAKE(&in, "\xff\xfe") || EG_TAKE(&in, "\xfe\xff")) return nullptr;
    if (EG_TAKE(&in, "PK")) return "it is a zip file, as .npz is; unzip it";
    if (zero > in.at && zero + 1 < in.end && zero[-1] == ' ' && zero[1] == 'B')
        return "it is a Kaldi archive; open it as an Archive";
    return "it is not a NumPy, Kaldi, HTK or text matrix, or it is cut short";
}

eg_matrix *eg_matrix_decode(GBytes *bytes, const char *path, const char *encoding, const eg_run *run, GError **err) {
    eg_cursor in = eg_cursor_over(bytes), ahead = in;
    if (EG_TAKE(&in, EG_NPY_MAGIC)) return in_file(eg_npy_decode(in, err), path, err);
    if (eg_is_htk(in)) return in_file(eg_htk_decode(in, err), path, err);
    if (EG_TAKE(&ahead, "\0B")) return in_file(read_kaldi(in, err), path, err);
    const char *problem = encoding && g_ascii_strcasecmp(encoding, "utf-8") != 0 ? nullptr : binary_problem(in);
    if (problem) return eg_fail_null(err, EG_EFORMAT, "%s: %s", path, problem);
    eg_auto eg_text *text = eg_text_from_bytes(bytes, path, encoding, err);
    if (!text) return nullptr;
    const char *first = eg_skip_spaces(text->next);
    return *first == '[' ? in_file(read_kaldi((eg_cursor){first, first + strlen(first)}, err), path, err)
                         : read_rows(text, run, err);
}

eg_matrix *eg_matrix_read(const char *path, const char *encoding, const eg_run *run, GError **err) {
    g_autoptr(GBytes) bytes = eg_file_read(path, err);
    eg_auto eg_matrix *matrix = bytes ? eg_matrix_decode(bytes, path, encoding, run, err) : nullptr;
    if (!matrix) return nullptr;
    return in_file(eg_matrix_check_finite(matrix, err) ? eg_ref(matrix) : nullptr, path, err);
}
