#include "core/base/matrix.h"

#include <float.h>
#include <math.h>

static void clear_matrix(void *object) { g_free(((eg_matrix *)object)->data); }

eg_matrix *eg_matrix_new(size_t rows, size_t cols, GError **err) {
    if (!eg_check_size(cols, sizeof(float), err)) return nullptr;
    float *data = eg_alloc(rows, cols * sizeof *data, err);
    if (!data) return nullptr;
    eg_matrix *matrix = eg_object_new(sizeof *matrix, clear_matrix);
    *matrix = (eg_matrix){rows, cols, data};
    return matrix;
}

eg_matrix *eg_matrix_from(const float *data, size_t rows, size_t cols, GError **err) {
    eg_matrix *matrix = eg_matrix_new(rows, cols, err);
    if (matrix && rows > 0 && cols > 0) memcpy(matrix->data, data, rows * cols * sizeof *data);
    return matrix;
}

bool eg_matrix_assign(eg_matrix *into, const eg_matrix *from, GError **err) {
    eg_auto eg_matrix *copy = eg_matrix_from(from->data, from->rows, from->cols, err);
    if (!copy) return false;
    const eg_matrix old = *into;
    *into = *copy;
    *copy = old;
    eg_touch(into);
    return true;
}

bool eg_all_finite(const float *values, size_t count) {
    int bad = 0;
#pragma omp simd reduction(| : bad)
    for (size_t i = 0; i < count; i++) bad |= !(fabsf(values[i]) <= FLT_MAX);
    return !bad;
}
