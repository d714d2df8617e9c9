/* NumPy's .npy: the magic, two bytes of version, the length of a header that is a Python dict, and the values. */
#include "core/linalg/formats_internal.h"
#include "core/linalg/matrices.h"

/* What follows a key of the header; "" if it has none. */
static const char *value_of(const char *header, const char *key) {
    const char *at = strstr(header, key);
    return at ? at + strlen(key) + strspn(at + strlen(key), "'\": ") : "";
}

static bool read_type(const char *descr, eg_number_type *type, GError **err) {
    if (strlen(descr) > 3 && strchr("<>|=", descr[0]) && strchr("fiub", descr[1]) && strchr("1248", descr[2]) &&
        !g_ascii_isdigit(descr[3]) && !g_str_has_prefix(descr + 1, "f1")) {
        *type = (eg_number_type){descr[1], (size_t)(descr[2] - '0'), descr[0] == '>'};
        return true;
    }
    return eg_fail(err, EG_EFORMAT, "the array is not of real or whole numbers; save it as float32");
}

/* Leading dimensions of 1, as of a batch of one, do not count. */
static bool read_shape(const char *shape, size_t *rows, size_t *cols, GError **err) {
    if (*shape != '(') return eg_fail(err, EG_EFORMAT, "the header gives no shape");
    *rows = *cols = 1;
    char *end = nullptr;
    for (const char *at = shape + 1; g_ascii_isdigit(*at); at = end + strspn(end, "L, ")) {
        if (*rows != 1) return eg_fail(err, EG_ESHAPE, "the array has more than two dimensions; save one matrix");
        *rows = *cols;
        *cols = g_ascii_strtoull(at, &end, 10);
    }
    return true;
}

eg_matrix *eg_npy_decode(eg_cursor in, GError **err) {
    const char *version = eg_take(&in, 2, 1);
    const size_t width = version && *version == 1 ? 2 : 4;
    const char *length = version ? eg_take(&in, width, 1) : nullptr;
    uint32_t size = 0;
    if (length) memcpy(&size, length, width);
    const char *text = length ? eg_take(&in, size, 1) : nullptr;
    if (!text) return eg_fail_null(err, EG_EFORMAT, "it is cut short within its header");
    g_autofree char *header = g_strndup(text, size);
    eg_number_type type;
    size_t rows = 0, cols = 0;
    if (!read_type(value_of(header, "descr"), &type, err) || !read_shape(value_of(header, "shape"), &rows, &cols, err))
        return nullptr;
    if (!g_str_has_prefix(value_of(header, "fortran_order"), "True")) return eg_take_matrix(&in, type, rows, cols, err);
    const size_t stored_rows = cols, stored_cols = rows;
    eg_auto eg_matrix *columns = eg_take_matrix(&in, type, stored_rows, stored_cols, err);
    return columns ? eg_matrix_transposed(columns, err) : nullptr;
}

/* The header is padded to 128 bytes. */
void eg_npy_encode(GString *bytes, const eg_matrix *matrix, eg_shape shape) {
    g_autofree char *sizes = shape == EG_AS_MATRIX ? g_strdup_printf("%zu, %zu", matrix->rows, matrix->cols)
                                                   : g_strdup_printf("%zu,", matrix->cols);
    g_autofree char *header = g_strdup_printf("{'descr': '<%c4', 'fortran_order': False, 'shape': (%s), }",
                                              shape == EG_AS_LABELS ? 'i' : 'f', sizes);
    eg_append(bytes, EG_NPY_MAGIC "\1\0\x76\0", 10);
    g_string_append_printf(bytes, "%-117s\n", header);
    if (shape != EG_AS_LABELS) eg_append(bytes, matrix->data, matrix->rows * matrix->cols * sizeof(float));
    for (size_t i = 0; shape == EG_AS_LABELS && i < matrix->cols; i++)
        eg_append(bytes, &(int32_t){(int32_t)matrix->data[i]}, sizeof(int32_t));
}
