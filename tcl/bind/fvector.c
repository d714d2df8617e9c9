/* FVector. */
#include "tcl/bind/numbers.h"

#include "core/base/text.h"

static void *vector_from_value(Tcl_Obj *value, GError **err) {
    Tcl_Obj **words = nullptr;
    size_t count = 0;
    if (!eg_tcl_elements(value, "a vector", &words, &count, err)) return nullptr;
    eg_auto eg_matrix *vector = eg_matrix_new(1, count, err);
    return vector && eg_tcl_to_floats(value, vector->data, count, err) ? eg_ref(vector) : nullptr;
}

static bool vector_create(eg_call *c) { return (c->created = eg_matrix_new(1, c->arg[0].size, c->err)) != nullptr; }

static eg_matrix as_column(const eg_matrix *vector) { return (eg_matrix){vector->cols, 1, vector->data}; }

/* Takes the values of one row or one column. null is a failure whose error is already set. */
static bool take_values(eg_call *c, const eg_matrix *from) {
    if (!from) return false;
    if (MIN(from->rows, from->cols) > 1)
        return eg_fail(c->err, EG_ESHAPE, "a vector needs one row or one column, not %zux%zu values", from->rows,
                       from->cols);
    return eg_matrix_assign(c->self, &(eg_matrix){1, from->rows * from->cols, from->data}, c->err);
}

static bool vector_assign(eg_call *c) { return take_values(c, c->arg[0].object); }

static bool vector_puts(eg_call *c) { return eg_numbers_return(c, c->self, true); }

static bool vector_get(eg_call *c) {
    const eg_matrix *self = c->self;
    return eg_numbers_check_index("element", c->arg[0].size, self->cols, c->err) &&
           eg_return(c, eg_tcl_float(self->data[c->arg[0].size]));
}

static bool vector_set(eg_call *c) {
    return eg_numbers_check_index("element", c->arg[0].size, ((const eg_matrix *)c->self)->cols, c->err) &&
           eg_numbers_set(c, c->arg[0].size, c->arg[1].real);
}

static bool vector_resize(eg_call *c) {
    return eg_numbers_become(c, eg_matrix_resized(c->self, 1, c->arg[0].size, c->err));
}

static bool vector_mul(eg_call *c) {
    const eg_matrix column = as_column(c->arg[1].object);
    return take_values(c, eg_call_keep(c, eg_matrix_product(c->arg[0].object, &column, c->run, c->err)));
}

static bool vector_dot(eg_call *c) {
    const eg_matrix *self = c->self, *other = c->arg[0].object;
    if (other->cols != self->cols)
        return eg_fail(c->err, EG_ESHAPE, "the vectors have %zu and %zu elements", self->cols, other->cols);
    double sum = 0;
    for (size_t i = 0; i < self->cols; i++) sum += (double)self->data[i] * other->data[i];
    return eg_return_real(c, sum);
}

static bool vector_moment(eg_call *c) {
    const eg_matrix column = as_column(c->self);
    eg_auto eg_matrix *result = eg_matrix_moment(&column, *(const eg_moment *)c->method->data, c->run, c->err);
    return result && eg_return(c, eg_tcl_float(result->data[0]));
}

static bool vector_load(eg_call *c) { return take_values(c, eg_call_keep(c, eg_matrix_load(c->arg[0].text, c->err))); }

static bool vector_read(eg_call *c) {
    const eg_text_opts *opts = c->opts;
    return take_values(c, eg_call_keep(c, eg_matrix_read(c->arg[0].text, opts->encoding, c->run, c->err)));
}

static const eg_method vector_methods[] = {
    {"puts", vector_puts, "The values, as a list."},
    {":=",
     vector_assign,
     "Take the length and values of another.",
     {{"source", EG_OBJECT, "FVector|FMatrix", "a list of numbers, a vector, or a matrix of one row or column"}},
     .example = "v := [m row 0]",
     .edits = true},
    {"get", vector_get, "One element.", {{"elementX", EG_SIZE, nullptr, "its position, from 0"}}},
    {"set",
     vector_set,
     "Change one element.",
     {{"elementX", EG_SIZE, nullptr, "its position, from 0"}, {"value", EG_REAL, nullptr, "its new value"}},
     .edits = true},
    {"resize",
     vector_resize,
     "Change the length. New elements are 0.",
     {{"dimN", EG_SIZE, nullptr, "elements"}},
     .edits = true},
    {"mul",
     vector_mul,
     "Become the product of a matrix and a vector, which may be this one.",
     {{"matrix", EG_OBJECT, "FMatrix", "m x n"}, {"vector", EG_OBJECT, "FVector", "n elements"}},
     .example = "y mul a x",
     .edits = true},
    {"dot",
     vector_dot,
     "The inner product with another vector.",
     {{"other", EG_OBJECT, "FVector", "of the same length"}}},
    {"mean", vector_moment, "The mean of the elements.", .data = &(const eg_moment){EG_MEAN}},
    {"variance", vector_moment, "The variance of the elements, dividing by their number.",
     .data = &(const eg_moment){EG_VARIANCE}},
    {"load", vector_load, "Read a binary file.", {{"file", EG_FILE, nullptr, "written by save"}}, .edits = true},
    {"read",
     vector_read,
     "Read a NumPy, HTK, Kaldi or text file.",
     {{"file", EG_FILE, nullptr, "all the numbers on one line, or one on each"}},
     {eg_text_spec, &eg_text_defaults, sizeof eg_text_defaults},
     .edits = true},
    {}};

static void get_settings(const eg_target *self, void *settings) {
    *(size_t *)settings = ((eg_matrix *)self->object)->cols;
}

static const eg_opt settings_spec[] = {{"-dimN", EG_SIZE, .doc = "elements; resize changes it", .read_only = true}, {}};

const eg_type eg_fvector_type = {"FVector",
                                 "A vector of finite single-precision numbers. Wherever one is wanted, a list will do.",
                                 {.run = vector_create,
                                  .doc = "Make a vector of zeros.",
                                  .args = {{"dimN", EG_SIZE, nullptr, "elements; none if not given", EG_OPTIONAL}},
                                  .example = "[FVector v] := {1 2 3}"},
                                 {vector_methods, eg_number_methods, eg_vector_write_method},
                                 .settings = {settings_spec, sizeof(size_t), get_settings},
                                 .from_value = vector_from_value};
