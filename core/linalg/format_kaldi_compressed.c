/* Kaldi's compressed matrices. After the header, kinds 2 and 3 have a 16-bit or 8-bit code for each value, by rows,
 * which spans the header's range evenly. Kind 1 has four 16-bit codes for each column: its least value, lower and upper
 * quartile and greatest value. Then comes a byte for each value, by columns, which runs linearly between those knots.
 */
#include "core/linalg/formats_internal.h"

#include <math.h>

typedef struct {
    float least, range;
    int32_t rows, cols;
} header;

enum { KNOTS = 4, SAMPLED = 32 };
static const int knot_bytes[KNOTS] = {0, 64, 192, 255};

static void knot_values(const header *head, const void *codes, float values[KNOTS]) {
    eg_convert_numbers(codes, (eg_number_type){'u', 2}, KNOTS, values);
    for (size_t k = 0; k < KNOTS; k++) values[k] = head->least + head->range / UINT16_MAX * values[k];
}

static void expand_column(const float knots[KNOTS], const uint8_t *bytes, eg_matrix *matrix, size_t col) {
    float slopes[KNOTS - 1];
    for (size_t k = 0; k < KNOTS - 1; k++)
        slopes[k] = (knots[k + 1] - knots[k]) / (float)(knot_bytes[k + 1] - knot_bytes[k]);
    for (size_t i = 0; i < matrix->rows; i++) {
        const int k = (bytes[i] > knot_bytes[1]) + (bytes[i] > knot_bytes[2]);
        eg_row(matrix, i)[col] = knots[k] + slopes[k] * (float)(bytes[i] - knot_bytes[k]);
    }
}

bool eg_kaldi_expand(eg_cursor *in, int kind, eg_matrix **matrix, GError **err) {
    header head = {.rows = -1};
    const char *start = eg_take(in, 1, sizeof head);
    if (start) memcpy(&head, start, sizeof head);
    /* An empty matrix is written with the four bytes that the token otherwise stands for. */
    if (head.rows == 0 && head.cols == 0) (void)EG_TAKE(in, "\0\0\0\0");
    const size_t rows = (size_t)head.rows, cols = (size_t)head.cols, code_size = kind == 2 ? 2 : 1;
    const char *knots =
        head.rows >= 0 && head.cols >= 0 ? eg_take(in, kind == 1 ? cols : 0, KNOTS * sizeof(uint16_t)) : nullptr;
    const char *codes = knots ? eg_take(in, rows * cols, code_size) : nullptr;
    if (!codes) return eg_fail(err, EG_EFORMAT, "the compressed matrix is cut short or damaged");
    if (!matrix) return true;
    if (!(*matrix = eg_matrix_new(cols ? rows : 0, cols, err))) return false;
    for (size_t j = 0; kind == 1 && j < cols; j++) {
        float values[KNOTS];
        knot_values(&head, knots + j * KNOTS * sizeof(uint16_t), values);
        expand_column(values, (const uint8_t *)codes + j * rows, *matrix, j);
    }
    if (kind == 1) return true;
    float *data = (*matrix)->data;
    const float step = head.range / (kind == 2 ? UINT16_MAX : UINT8_MAX);
    eg_convert_numbers(codes, (eg_number_type){'u', code_size}, rows * cols, data);
    for (size_t i = 0; i < rows * cols; i++) data[i] = head.least + step * data[i];
    return true;
}

/* The place of a value between two others, in so many steps. */
static inline int quantise(float value, float low, float high, int steps) {
    const float place = (value - low) / (high - low) * (float)steps + 0.5F, above = place > 0 ? place : 0;
    return (int)(above < (float)steps ? above : (float)steps);
}

/* The least value that has at least so many at or below it. Counting has no branches, and so beats sorting. */
static float of_rank(const float sample[SAMPLED], const int ranks[SAMPLED], int rank) {
    float least = INFINITY;
    for (size_t i = 0; i < SAMPLED; i++) least = MIN(least, ranks[i] >= rank ? sample[i] : INFINITY);
    return least;
}

static void widen(const float *values, size_t count, float *least, float *greatest) {
    float low = *least, high = *greatest;
#pragma omp simd reduction(min : low) reduction(max : high)
    for (size_t i = 0; i < count; i++) {
        low = MIN(low, values[i]);
        high = MAX(high, values[i]);
    }
    *least = low;
    *greatest = high;
}

/* The quartiles are those of a sample: any will do, so long as the ends are right. */
static void choose_knots(const header *head, const float *column, uint16_t codes[KNOTS]) {
    const size_t rows = (size_t)head->rows;
    float sample[SAMPLED], least = column[0], greatest = column[0];
    int ranks[SAMPLED] = {};
    for (size_t i = 0; i < SAMPLED; i++) sample[i] = column[i * rows / SAMPLED];
    for (size_t j = 0; j < SAMPLED; j++)
#pragma omp simd
        for (size_t i = 0; i < SAMPLED; i++) ranks[i] += sample[j] <= sample[i];
    widen(column, rows, &least, &greatest);
    const float knots[KNOTS] = {least, of_rank(sample, ranks, SAMPLED / 4), of_rank(sample, ranks, SAMPLED * 3 / 4),
                                greatest};
    for (size_t k = 0; k < KNOTS; k++)
        codes[k] = (uint16_t)quantise(knots[k], head->least, head->least + head->range, UINT16_MAX);
}

/* Stretches below a value's own count in full, and those above it not at all. */
static void compress_column(const float knots[KNOTS], const float *column, size_t rows, uint8_t *bytes) {
    const float least = knots[0], lower = knots[1], upper = knots[2], greatest = knots[3];
#pragma omp simd
    for (size_t i = 0; i < rows; i++)
        bytes[i] = (uint8_t)(quantise(column[i], least, lower, knot_bytes[1]) +
                             quantise(column[i], lower, upper, knot_bytes[2] - knot_bytes[1]) +
                             quantise(column[i], upper, greatest, knot_bytes[3] - knot_bytes[2]));
}

void eg_kaldi_compress(GString *bytes, const eg_matrix *matrix) {
    float least = matrix->data[0], greatest = least;
    widen(matrix->data, matrix->rows * matrix->cols, &least, &greatest);
    const header head = {least, MIN(greatest - least, G_MAXFLOAT), (int32_t)matrix->rows, (int32_t)matrix->cols};
    eg_append(bytes, &head, sizeof head);
    g_autofree uint8_t *body = g_malloc(matrix->rows * matrix->cols);
    g_autofree float *column = g_new0(float, matrix->rows + 1);
    for (size_t j = 0; j < matrix->cols; j++) {
        for (size_t i = 0; i < matrix->rows; i++) column[i] = eg_row(matrix, i)[j];
        uint16_t codes[KNOTS];
        float knots[KNOTS];
        choose_knots(&head, column, codes);
        knot_values(&head, codes, knots);
        eg_append(bytes, codes, sizeof codes);
        compress_column(knots, column, matrix->rows, body + j * matrix->rows);
    }
    eg_append(bytes, body, matrix->rows * matrix->cols);
}
