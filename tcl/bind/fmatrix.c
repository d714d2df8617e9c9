/* FMatrix. */
#include "tcl/bind/numbers.h"

#include "core/base/text.h"

#include <math.h>

static void *matrix_from_value(Tcl_Obj *value, GError **err) {
    Tcl_Obj **rows = nullptr, **first = nullptr;
    size_t count = 0, cols = 0;
    if (!eg_tcl_elements(value, "a matrix", &rows, &count, err) ||
        (count > 0 && !eg_tcl_elements(rows[0], "a row", &first, &cols, err)))
        return nullptr;
    eg_auto eg_matrix *matrix = eg_matrix_new(count, cols, err);
    for (size_t i = 0; matrix && i < count; i++)
        if (!eg_tcl_to_floats(rows[i], eg_row(matrix, i), cols, err))
            return (void)eg_fail_within(err, "row %zu: ", i), nullptr;
    return eg_ref(matrix);
}

static bool matrix_create(eg_call *c) {
    const size_t rows = c->arg[0].size;
    return (c->created = eg_matrix_new(rows, c->arg[1].given ? c->arg[1].size : rows, c->err)) != nullptr;
}

static bool matrix_puts(eg_call *c) { return eg_numbers_return(c, c->self, false); }
static bool matrix_assign(eg_call *c) { return eg_matrix_assign(c->self, c->arg[0].object, c->err); }

static bool find_element(eg_call *c, size_t *index) {
    const eg_matrix *self = c->self;
    *index = c->arg[0].size * self->cols + c->arg[1].size;
    return eg_numbers_check_index("row", c->arg[0].size, self->rows, c->err) &&
           eg_numbers_check_index("column", c->arg[1].size, self->cols, c->err);
}

static bool matrix_get(eg_call *c) {
    size_t index = 0;
    return find_element(c, &index) && eg_return(c, eg_tcl_float(((const eg_matrix *)c->self)->data[index]));
}

static bool matrix_set(eg_call *c) {
    size_t index = 0;
    return find_element(c, &index) && eg_numbers_set(c, index, c->arg[2].real);
}

static bool matrix_row(eg_call *c) {
    const eg_matrix *self = c->self;
    return eg_numbers_check_index("row", c->arg[0].size, self->rows, c->err) &&
           eg_return(c, eg_tcl_floats(eg_row(self, c->arg[0].size), self->cols));
}

static bool matrix_column(eg_call *c) {
    const eg_matrix *self = c->self;
    if (!eg_numbers_check_index("column", c->arg[0].size, self->cols, c->err)) return false;
    Tcl_Obj *column = eg_tcl_list();
    for (size_t i = 0; i < self->rows; i++) eg_tcl_append(column, eg_tcl_float(eg_row(self, i)[c->arg[0].size]));
    return eg_return(c, column);
}

static bool matrix_set_row(eg_call *c) {
    eg_matrix *self = c->self;
    const eg_matrix *values = c->arg[1].object;
    if (!eg_numbers_check_index("row", c->arg[0].size, self->rows, c->err)) return false;
    if (values->cols != self->cols)
        return eg_fail(c->err, EG_ESHAPE, "a row needs %zu numbers, not %zu", self->cols, values->cols);
    memcpy(eg_row(self, c->arg[0].size), values->data, self->cols * sizeof(float));
    eg_touch(self);
    return true;
}

static bool matrix_resize(eg_call *c) {
    return eg_numbers_become(c, eg_matrix_resized(c->self, c->arg[0].size, c->arg[1].size, c->err));
}

static bool matrix_identity(eg_call *c) {
    const eg_matrix *self = c->self;
    const eg_value *size = &c->arg[0];
    eg_matrix *result =
        eg_matrix_new(size->given ? size->size : self->rows, size->given ? size->size : self->cols, c->err);
    for (size_t i = 0; result && i < MIN(result->rows, result->cols); i++) eg_row(result, i)[i] = 1;
    return eg_numbers_become(c, result);
}

static const eg_matrix *source_of(const eg_call *c) { return c->arg[0].given ? c->arg[0].object : c->self; }
static bool matrix_transpose(eg_call *c) { return eg_numbers_become(c, eg_matrix_transposed(source_of(c), c->err)); }
static bool matrix_inverse(eg_call *c) { return eg_numbers_become(c, eg_matrix_inverse(source_of(c), c->err)); }

static bool matrix_mul(eg_call *c) {
    return eg_numbers_become(c, eg_matrix_product(c->arg[0].object, c->arg[1].object, c->run, c->err));
}

static bool matrix_moment(eg_call *c) {
    const eg_moment moment = *(const eg_moment *)c->method->data;
    const eg_matrix *result = eg_call_keep(c, eg_matrix_moment(c->self, moment, c->run, c->err));
    return result && eg_numbers_return(c, result, moment != EG_COVARIANCE);
}

static bool matrix_det(eg_call *c) {
    double log_det = 0;
    int sign = 0;
    if (!eg_matrix_log_determinant(c->self, &log_det, &sign, c->err)) return false;
    if (sign != 0 && !isnormal(exp(log_det)))
        return eg_fail(c->err, EG_EARG, "the determinant, exp(%g), is beyond double precision; use logDet", log_det);
    return eg_return_real(c, sign * exp(log_det));
}

static bool matrix_log_det(eg_call *c) {
    double log_det = 0;
    int sign = 0;
    if (!eg_matrix_log_determinant(c->self, &log_det, &sign, c->err)) return false;
    if (sign == 0) return eg_fail(c->err, EG_EDATA, "the matrix is singular, so its determinant has no logarithm");
    return eg_return_real(c, log_det);
}

static bool matrix_eigen(eg_call *c) {
    eg_auto eg_matrix *values = nullptr;
    eg_auto eg_matrix *vectors = nullptr;
    if (!eg_matrix_eigen(c->self, c->arg[0].object, &values, &vectors, c->err) || !eg_numbers_return(c, vectors, false))
        return false;
    Tcl_Obj *dict = Tcl_NewDictObj();
    eg_tcl_put(dict, "values", eg_tcl_floats(values->data, values->cols));
    eg_tcl_put(dict, "vectors", Tcl_GetObjResult(c->interp));
    return eg_return(c, dict);
}

static bool matrix_load(eg_call *c) { return eg_numbers_become(c, eg_matrix_load(c->arg[0].text, c->err)); }

static bool matrix_read(eg_call *c) {
    const eg_text_opts *opts = c->opts;
    return eg_numbers_become(c, eg_matrix_read(c->arg[0].text, opts->encoding, c->run, c->err));
}

/* clang-format off */
#define ROW {"rowX", EG_SIZE, nullptr, "a row, from 0"}
#define COLUMN {"colX", EG_SIZE, nullptr, "a column, from 0"}
#define COUNT(name, doc, arity) {name, EG_SIZE, nullptr, doc, arity, 0, 1e8}
#define SOURCE {"source", EG_OBJECT, "FMatrix|FVector", "if not given, this matrix", EG_OPTIONAL}
/* clang-format on */

static const eg_method matrix_methods[] = {
    {"puts", matrix_puts, "The values, as a list of rows."},
    {":=",
     matrix_assign,
     "Take the shape and values of another.",
     {{"source", EG_OBJECT, "FMatrix|FVector", "an object, or a list of rows"}},
     .example = "m := {{1 2} {3 4}}",
     .edits = true},
    {"get", matrix_get, "One element.", {ROW, COLUMN}},
    {"set",
     matrix_set,
     "Change one element.",
     {ROW, COLUMN, {"value", EG_REAL, nullptr, "its new value"}},
     .edits = true},
    {"row", matrix_row, "One row, as a list.", {ROW}},
    {"column", matrix_column, "One column, as a list.", {COLUMN}},
    {"setRow",
     matrix_set_row,
     "Change one row.",
     {ROW, {"values", EG_OBJECT, "FVector", "one for each column"}},
     .edits = true},
    {"resize",
     matrix_resize,
     "Change the shape. Values keep their row and column, and new ones are 0.",
     {COUNT("rowN", "rows", EG_REQUIRED), COUNT("colN", "columns", EG_REQUIRED)},
     .edits = true},
    {"identity",
     matrix_identity,
     "Become 1 on the diagonal and 0 elsewhere.",
     {COUNT("rowN", "rows and columns; if not given, the shape stays", EG_OPTIONAL)},
     .edits = true},
    {"transpose", matrix_transpose, "Become the transpose of a matrix.", {SOURCE}, .edits = true},
    {"inverse",
     matrix_inverse,
     "Become the inverse of a square matrix.",
     {SOURCE},
     .example = "b inverse a",
     .edits = true},
    {"mul",
     matrix_mul,
     "Become the product of two matrices, either of which may be this one.",
     {{"left", EG_OBJECT, "FMatrix|FVector", "m x k; a vector is a row"},
      {"right", EG_OBJECT, "FMatrix|FVector", "k x n"}},
     .example = "c mul a b",
     .edits = true},
    {"mean", matrix_moment, "The mean of each column.", .data = &(const eg_moment){EG_MEAN}},
    {"variance", matrix_moment, "The variance of each column, dividing by the number of rows.",
     .data = &(const eg_moment){EG_VARIANCE}},
    {"covariance", matrix_moment, "The covariance matrix of the columns, dividing by the number of rows.",
     .example = "c := [fs:MEL.data covariance]", .data = &(const eg_moment){EG_COVARIANCE}},
    {"det", matrix_det, "The determinant."},
    {"logDet", matrix_log_det, "The natural logarithm of the determinant's magnitude."},
    {"eigen",
     matrix_eigen,
     "For a symmetric matrix, a dict of its eigenvalues (values), falling, and a row for each (vectors).",
     {{"metric", EG_OBJECT, "FMatrix", "a positive definite B, to solve A v = value B v", EG_OPTIONAL}},
     .example = "pca := [dict get [c eigen] vectors]"},
    {"load", matrix_load, "Read a binary file.", {{"file", EG_FILE, nullptr, "written by save"}}, .edits = true},
    {"read",
     matrix_read,
     "Read a NumPy, HTK, Kaldi or text file.",
     {{"file", EG_FILE, nullptr, "told by its contents; text has one row a line, with spaces between numbers"}},
     {eg_text_spec, &eg_text_defaults, sizeof eg_text_defaults},
     .edits = true},
    {}};

static void get_settings(const eg_target *self, void *settings) { *(eg_matrix *)settings = *(eg_matrix *)self->object; }

static const eg_opt settings_spec[] = {
    {"-rowN", EG_SIZE, offsetof(eg_matrix, rows), .doc = "rows; resize changes it", .read_only = true},
    {"-colN", EG_SIZE, offsetof(eg_matrix, cols), .doc = "columns; resize changes it", .read_only = true},
    {}};

const eg_type eg_fmatrix_type = {
    "FMatrix",
    "A matrix of finite single-precision numbers. Wherever one is wanted, a list of rows will do.",
    {.run = matrix_create,
     .doc = "Make a matrix of zeros.",
     .args = {COUNT("rowN", "rows; none if not given", EG_OPTIONAL),
              COUNT("colN", "columns; as many as rows if not given", EG_OPTIONAL)},
     .example = "[FMatrix m] := {{1 2} {3 4}}"},
    {matrix_methods, eg_number_methods, eg_matrix_write_method},
    .settings = {settings_spec, sizeof(eg_matrix), get_settings},
    .from_value = matrix_from_value};
