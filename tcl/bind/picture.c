/* What drawing needs from C: matrices resampled to pixels, the widths of characters, and binary files. */
#include "tcl/bind/numbers.h"

#include "core/base/file.h"
#include "core/search/trellis.h"

#include <math.h>

enum { MAX_PIXELS = 1 << 13 };
typedef enum { POOL_MEAN, POOL_LOWEST, POOL_HIGHEST, POOL_DECIBELS, POOL_MARGIN } pooling;

typedef struct {
    size_t first, end; /* the rows or columns that one pixel covers; none if it lies outside the matrix */
} cover;

/* A view is {from to pixelN}, where all the rows or columns lie from 0 to 1. It may run backwards. */
static cover *covers_of(Tcl_Obj *view, size_t size, size_t *count, GError **err) {
    Tcl_Obj **words = nullptr;
    double from = 0, to = 0;
    int pixels = 0;
    if (!eg_tcl_elements(view, "a view", &words, count, err)) return nullptr;
    if (*count != 3 || Tcl_GetDoubleFromObj(nullptr, words[0], &from) != TCL_OK ||
        Tcl_GetDoubleFromObj(nullptr, words[1], &to) != TCL_OK ||
        Tcl_GetIntFromObj(nullptr, words[2], &pixels) != TCL_OK || !isfinite(to - from) || pixels < 1 ||
        pixels > MAX_PIXELS)
        return eg_fail_null(err, EG_EARG, "a view is {from to pixelN}, with 1 to %d pixels", MAX_PIXELS);
    *count = (size_t)pixels;
    cover *covers = g_new0(cover, *count);
    from *= (double)size, to *= (double)size;
    const double step = (to - from) / pixels, half = fabs(step) / 2;
    for (int i = 0; i < pixels; i++) {
        const double middle = from + step * (i + 0.5);
        if (!(middle >= 0 && middle < (double)size)) continue;
        covers[i] = half <= 0.5 ? (cover){(size_t)middle, (size_t)middle + 1}
                                : (cover){(size_t)fmax(0, round(middle - half)),
                                          (size_t)fmin((double)size, round(middle + half))};
    }
    return covers;
}

/* `floors` has a number to subtract from each row. */
static float pool(const eg_matrix *matrix, const float *floors, cover rows, cover cols, pooling how) {
    if (rows.first >= rows.end || cols.first >= cols.end) return NAN;
    float lowest = G_MAXFLOAT, highest = -G_MAXFLOAT;
    double sum = 0;
    for (size_t r = rows.first; r < rows.end; r++) {
        const float *x = eg_row(matrix, r), least = floors[r];
#pragma omp simd reduction(min : lowest) reduction(max : highest) reduction(+ : sum)
        for (size_t k = cols.first; k < cols.end; k++)
            lowest = MIN(lowest, x[k] - least), highest = MAX(highest, x[k]), sum += x[k];
    }
    const double mean = sum / (double)((rows.end - rows.first) * (cols.end - cols.first));
    if (how == POOL_DECIBELS) return 10 * log10f(fmaxf((float)mean, 1e-10F));
    if (how == POOL_MARGIN) return lowest == 0 ? 0 : -lowest;
    return how == POOL_LOWEST ? lowest : how == POOL_HIGHEST ? highest : (float)mean;
}

static float *floors_of(const eg_matrix *matrix, pooling how) {
    float *floors = g_new0(float, matrix->rows + 1);
    for (size_t r = 0; how == POOL_MARGIN && r < matrix->rows; r++) {
        float lowest = G_MAXFLOAT;
#pragma omp simd reduction(min : lowest)
        for (size_t k = 0; k < matrix->cols; k++) lowest = MIN(lowest, eg_row(matrix, r)[k]);
        floors[r] = lowest;
    }
    return floors;
}

static bool raster(eg_call *c) {
    const eg_matrix *matrix = c->arg[0].object;
    const bool by_columns = c->arg[4].flag;
    size_t width = 0, height = 0;
    g_autofree cover *across = covers_of(c->arg[1].value, by_columns ? matrix->cols : matrix->rows, &width, c->err);
    if (!across) return false;
    g_autofree cover *up = covers_of(c->arg[2].value, by_columns ? matrix->rows : matrix->cols, &height, c->err);
    if (!up) return false;
    g_autofree float *pixels = g_new(float, width *height);
    const pooling how = c->arg[3].integer;
    g_autofree float *floors = floors_of(matrix, how);
    float low = INFINITY, high = -INFINITY;
    for (size_t x = 0; x < width; x++)
        for (size_t y = 0; y < height; y++) {
            float value = pool(matrix, floors, by_columns ? up[y] : across[x], by_columns ? across[x] : up[y], how);
            if (!(fabsf(value) < EG_PRUNED / 2)) value = NAN;
            pixels[y * width + x] = value, low = fminf(low, value), high = fmaxf(high, value);
        }
    Tcl_Obj *result = eg_tcl_list();
    eg_tcl_append(result, Tcl_NewByteArrayObj((const unsigned char *)pixels, (int)(width * height * sizeof *pixels)));
    eg_tcl_append(result, Tcl_NewDoubleObj(low <= high ? low : 0));
    eg_tcl_append(result, Tcl_NewDoubleObj(low <= high ? high : 0));
    return eg_return(c, result);
}

static bool cells(eg_call *c) {
    g_autofree char *text = g_utf8_make_valid(c->arg[0].text, -1);
    Tcl_Obj *list = eg_tcl_list();
    for (const char *start = text, *end = nullptr; *start; start = end) {
        const gunichar first = g_utf8_get_char(start);
        for (end = g_utf8_next_char(start); *end && g_unichar_iszerowidth(g_utf8_get_char(end));)
            end = g_utf8_next_char(end);
        g_autofree char *cell = g_strndup(start, (gsize)(end - start));
        eg_tcl_append(list, eg_tcl_text(g_unichar_isspace(first) ? " " : g_unichar_isprint(first) ? cell : "?"));
        if (g_unichar_iswide(first)) eg_tcl_append(list, Tcl_NewObj());
    }
    return eg_return(c, list);
}

static bool output_bytes(eg_call *c) {
    int size = 0;
    const unsigned char *bytes = Tcl_GetByteArrayFromObj(c->arg[1].value, &size);
    return eg_file_write(c->arg[0].text, bytes, (size_t)size, c->err);
}

const eg_method eg_picture_commands[] = {
    {"egret::Raster",
     raster,
     "Resample a matrix. Returns the pixels as binary floats, line by line, then their lowest and highest value. Those "
     "outside the matrix, or on pruned costs, are NaN.",
     {{"matrix", EG_OBJECT, "FMatrix", "the numbers"},
      {"across", EG_VALUE, nullptr, "{from to pixelN}: the rows that a line of pixels shows"},
      {"up", EG_VALUE, nullptr, "the same for columns and lines"},
      {"pooling", EG_CHOICE, "mean|lowest|highest|decibels|margin",
       "what a pixel makes of its numbers; margin is the lowest of a row less the lowest of the pixel"},
      {"transposed", EG_BOOL, nullptr, "whether columns run across instead"}}},
    {"egret::Cells",
     cells,
     "Split text into a terminal's cells. An empty cell follows a wide character, and control characters become ?.",
     {{"text", EG_TEXT, nullptr, "any text"}}},
    {"egret::OutputBytes",
     output_bytes,
     "Write a binary file. The old file is replaced in one step, or not at all.",
     {{"path", EG_FILE, nullptr, "its name"}, {"bytes", EG_VALUE, nullptr, "the whole contents"}}},
    {}};
