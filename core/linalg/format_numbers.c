/* Numbers as files hold them. */
#include "core/base/text.h"
#include "core/linalg/formats_internal.h"
#include "core/linalg/matrices.h"

#include <math.h>

static float from_half(uint64_t bits) {
    const int exponent = (int)(bits >> 10 & 31), fraction = (int)(bits & 1023);
    const float magnitude = exponent == 31  ? (fraction ? NAN : INFINITY)
                            : exponent == 0 ? (float)fraction * 0x1p-24F
                                            : (float)(fraction + 1024) * 0x1p-25F * (float)(1 << exponent);
    return bits >> 15 ? -magnitude : magnitude;
}

static inline float convert(const char *from, eg_number_type type, size_t size) {
    union {
        uint64_t bits;
        double wide;
        float narrow;
    } number = {};
    const size_t unused = 64 - 8 * size;
    memcpy(&number.bits, from, size);
    if (type.big_endian) number.bits = GUINT64_SWAP_LE_BE(number.bits) >> unused;
    if (type.kind == 'f') return size == 8 ? (float)number.wide : size == 4 ? number.narrow : from_half(number.bits);
    return type.kind == 'i' ? (float)((int64_t)(number.bits << unused) >> unused) : (float)number.bits;
}

static inline void convert_all(const char *from, eg_number_type type, size_t size, size_t count, float *to) {
    for (size_t i = 0; i < count; i++) to[i] = convert(from + i * size, type, size);
}

void eg_convert_numbers(const char *from, eg_number_type type, size_t count, float *to) {
    if (count > 0 && type.kind == 'f' && type.size == sizeof *to && !type.big_endian) {
        memcpy(to, from, count * sizeof *to);
        return;
    }
    /* A loop is compiled for each size. */
    switch (type.size) {
    case 1: convert_all(from, type, 1, count, to); break;
    case 2: convert_all(from, type, 2, count, to); break;
    case 4: convert_all(from, type, 4, count, to); break;
    default: convert_all(from, type, 8, count, to); break;
    }
}

eg_matrix *eg_take_matrix(eg_cursor *in, eg_number_type type, size_t rows, size_t cols, GError **err) {
    const char *data = MAX(rows, cols) <= INT_MAX ? eg_take(in, rows * cols, type.size) : nullptr;
    if (!data) return eg_fail_null(err, EG_EFORMAT, "it is cut short: there should be %zux%zu values", rows, cols);
    eg_matrix *matrix = eg_matrix_new(cols ? rows : 0, cols, err);
    if (matrix) eg_convert_numbers(data, type, rows * cols, matrix->data);
    return matrix;
}

/* The digits that eg_format_float gives, many times faster, for numbers that need no exponent; else null. Dividing by a
 * power of ten that a double holds exactly rounds as reading the digits would. */
static const char *format_plainly(char digits[G_ASCII_DTOSTR_BUF_SIZE], float value) {
    const float size = fabsf(value);
    if (!(size >= 1e-3F && size < 1e6F)) return nullptr;
    int decimals = 0;
    double scale = 1;
    for (; size * scale < 1e6 || (float)(rint(size * scale) / scale) != size; decimals++) scale *= 10;
    uint64_t number = (uint64_t)rint(size * scale);
    for (; decimals > 0 && number % 10 == 0; decimals--) number /= 10;
    char *at = digits + G_ASCII_DTOSTR_BUF_SIZE;
    *--at = '\0';
    for (; number > 0 || decimals >= 0; number /= 10) {
        *--at = (char)('0' + number % 10);
        if (--decimals == 0) *--at = '.';
    }
    if (value < 0) *--at = '-';
    return at;
}

bool eg_append_rows(GString *bytes, const eg_matrix *matrix, const eg_run *run, GError **err) {
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    for (size_t i = 0; i < matrix->rows * matrix->cols; i++) {
        if (i % 65536 == 0 && !eg_poll(run, (double)i / (double)(matrix->rows * matrix->cols), err)) return false;
        const char *plain = format_plainly(digits, matrix->data[i]);
        g_string_append(bytes, plain ? plain : eg_format_float(digits, matrix->data[i]));
        g_string_append_c(bytes, (i + 1) % matrix->cols == 0 ? '\n' : ' ');
    }
    return true;
}

bool eg_parse_float(const char *field, float *value, GError **err) {
    double real = 0;
    if (eg_parse_real(field, &real)) return eg_to_float(real, value, err);
    /* The logarithm of a probability of 0. */
    if (g_ascii_strcasecmp(field, "-inf") == 0) return *value = -INFINITY, true;
    g_autofree char *shown = g_utf8_make_valid(field, (gssize)MIN(strlen(field), 40));
    return eg_fail(err, EG_EFORMAT, "\"%s\" is not a finite number%s", shown,
                   strpbrk(field, ",;") ? "; use a decimal point, and spaces between numbers" : "");
}

bool eg_matrix_check_finite(const eg_matrix *matrix, GError **err) {
    if (eg_all_finite(matrix->data, matrix->rows * matrix->cols)) return true;
    size_t i = 0;
    while (isfinite(matrix->data[i])) i++;
    return eg_fail(err, EG_EFORMAT, "row %zu, column %zu (from 0) is %s, not a finite number", i / matrix->cols,
                   i % matrix->cols, isnan(matrix->data[i]) ? "NaN" : "infinite");
}
