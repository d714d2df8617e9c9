/* What FMatrix and FVector share. Both are an eg_matrix; a vector is one row. */
#pragma once

#include "core/linalg/formats.h"
#include "core/linalg/matrices.h"
#include "tcl/bind/types.h"

/* Converts the elements of a list, of which there must be `count`. */
bool eg_tcl_to_floats(Tcl_Obj *list, float *values, size_t count, GError **err);

/* Makes the result a list of rows or, if `flat`, the first row alone. */
bool eg_numbers_return(eg_call *c, const eg_matrix *matrix, bool flat);

/* Makes self equal to `result`, and drops that reference. null is a failure whose error is already set. */
bool eg_numbers_become(eg_call *c, eg_matrix *result);

/* Sets element `index` of self's data. */
bool eg_numbers_set(eg_call *c, size_t index, double value);

/* `what` is "row", "column" or "element". */
bool eg_numbers_check_index(const char *what, size_t index, size_t count, GError **err);

/* The methods that are the same for both types. */
extern const eg_method eg_number_methods[];
extern const eg_method eg_matrix_write_method[], eg_vector_write_method[];
