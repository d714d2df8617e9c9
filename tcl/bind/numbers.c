#include "tcl/bind/numbers.h"

#include "core/base/text.h"

#include <math.h>

/* Text is always decimal: Tcl would read 010 as eight. */
static bool to_real(Tcl_Obj *word, double *real) {
    if (word->bytes) return eg_parse_real(word->bytes, real);
    return Tcl_GetDoubleFromObj(nullptr, word, real) == TCL_OK && isfinite(*real);
}

bool eg_tcl_to_floats(Tcl_Obj *list, float *values, size_t count, GError **err) {
    Tcl_Obj **words = nullptr;
    size_t length = 0;
    if (!eg_tcl_elements(list, "a row", &words, &length, err)) return false;
    if (length != count) return eg_fail(err, EG_ESHAPE, "expected %zu numbers, not %zu", count, length);
    for (size_t i = 0; i < count; i++) {
        double real = 0;
        if (!to_real(words[i], &real)) {
            g_autofree char *word = eg_tcl_to_utf8(words[i]);
            return eg_fail(err, EG_EARG, "\"%.40s\" is not a finite number", word);
        }
        if (!eg_to_float(real, &values[i], err)) return false;
    }
    return true;
}

bool eg_numbers_return(eg_call *c, const eg_matrix *matrix, bool flat) {
    /* Tcl aborts when the text of a value passes 2 GB, which this many numbers could. */
    if (matrix->rows * (matrix->cols + 1) > 50000000)
        return eg_fail(c->err, EG_ENOMEM, "%zux%zu values are too many for a Tcl list; take part of them, or use write",
                       matrix->rows, matrix->cols);
    if (flat) return eg_return(c, eg_tcl_floats(matrix->data, matrix->cols));
    Tcl_Obj *rows = eg_tcl_list();
    for (size_t i = 0; i < matrix->rows; i++) {
        if (!eg_poll(c->run, (double)i / (double)matrix->rows, c->err))
            return eg_return(c, rows), false; /* the interpreter frees it */
        eg_tcl_append(rows, eg_tcl_floats(eg_row(matrix, i), matrix->cols));
    }
    return eg_return(c, rows);
}

bool eg_numbers_become(eg_call *c, eg_matrix *result) {
    if (!result) return false;
    eg_matrix *self = c->self;
    const eg_matrix old = *self;
    *self = *result;
    *result = old;
    eg_unref(result);
    eg_touch(self);
    return true;
}

bool eg_numbers_set(eg_call *c, size_t index, double value) {
    eg_matrix *self = c->self;
    if (!eg_to_float(value, &self->data[index], c->err)) return false;
    eg_touch(self);
    return true;
}

bool eg_numbers_check_index(const char *what, size_t index, size_t count, GError **err) {
    return index < count || eg_fail(err, EG_ESHAPE, "no %s %zu: there are %zu, numbered from 0", what, index, count);
}

static bool combine(eg_call *c) {
    const eg_operation operation = *(const eg_operation *)c->method->data;
    return eg_numbers_become(c, eg_matrix_combine(c->self, operation, c->arg[0].object, c->err));
}

static bool extreme(eg_call *c) {
    const eg_matrix *self = c->self;
    const float direction = *(const float *)c->method->data;
    if (self->rows * self->cols == 0) return eg_fail(c->err, EG_EDATA, "there are no values to compare");
    float found = self->data[0];
    for (size_t i = 1; i < self->rows * self->cols; i++)
        if (direction * self->data[i] > direction * found) found = self->data[i];
    return eg_return(c, eg_tcl_float(found));
}

static bool sum(eg_call *c) {
    const eg_matrix *self = c->self;
    double total = 0;
    for (size_t i = 0; i < self->rows * self->cols; i++) total += self->data[i];
    return eg_return_real(c, total);
}

static bool clear(eg_call *c) {
    const eg_matrix *self = c->self;
    return eg_numbers_become(c, eg_matrix_new(self->rows, self->cols, c->err));
}

static bool save(eg_call *c) { return eg_matrix_save(c->self, c->arg[0].text, c->err); }

typedef struct {
    int format; /* 0 for auto, or one more than an eg_format */
    double shift;
} write_opts;

static const write_opts write_defaults = {.shift = 0.01};
static const eg_opt write_spec[] = {
    {"-format", EG_CHOICE, offsetof(write_opts, format), 0, 0, "auto is npy or htk if the name ends so, and else txt",
     "auto|npy|txt|htk|kaldi|kaldiText|kaldiCompressed"},
    {"-shift", EG_REAL, offsetof(write_opts, shift), 1e-7, 100, "seconds between rows, which HTK files record"},
    {}};

static bool write_file(eg_call *c) {
    const write_opts *opts = c->opts;
    const char *path = c->arg[0].text;
    const eg_format format = opts->format                     ? (eg_format)(opts->format - 1)
                             : g_str_has_suffix(path, ".npy") ? EG_FORMAT_NPY
                             : g_str_has_suffix(path, ".htk") ? EG_FORMAT_HTK
                                                              : EG_FORMAT_TEXT;
    const eg_layout layout = {format, *(const eg_shape *)c->method->data, opts->shift};
    return eg_matrix_write(c->self, path, &layout, c->run, c->err);
}

#define WRITE_METHOD(shape)                                                                                            \
    {                                                                                                                  \
        "write", write_file, "Write a NumPy, HTK or Kaldi file, or text with one row a line.",                         \
            {{"file", EG_FILE, nullptr, "replaced in one step"}},                                                      \
            {write_spec, &write_defaults, sizeof write_defaults}, .example = "m write m.npy",                          \
            .data = &(const eg_shape) {                                                                                \
            shape                                                                                                      \
        }                                                                                                              \
    }

const eg_method eg_matrix_write_method[] = {WRITE_METHOD(EG_AS_MATRIX), {}};
const eg_method eg_vector_write_method[] = {WRITE_METHOD(EG_AS_VECTOR), {}};

#define OPERATOR(operation)                                                                                            \
    {{"other", EG_OBJECT, "FMatrix|FVector", "values of the same shape, a vector for every row, or one number"}},      \
        .edits = true, .data = &(const eg_operation) {                                                                 \
        operation                                                                                                      \
    }

const eg_method eg_number_methods[] = {
    {"+=", combine, "Add, element by element.", OPERATOR(EG_ADD)},
    {"-=", combine, "Subtract, element by element.", OPERATOR(EG_SUBTRACT), .example = "m -= [m mean]"},
    {"*=", combine, "Scale, or multiply element by element.", OPERATOR(EG_MULTIPLY), .example = "m *= 0.5"},
    {"/=", combine, "Divide, element by element.", OPERATOR(EG_DIVIDE)},
    {"clear", clear, "Set every element to 0.", .edits = true},
    {"min", extreme, "The smallest element.", .data = &(const float){-1}},
    {"max", extreme, "The largest element.", .data = &(const float){1}},
    {"sum", sum, "The sum of all elements."},
    {"save", save, "Write a binary file, for load.", {{"file", EG_FILE, nullptr, "replaced in one step"}}},
    {}};
