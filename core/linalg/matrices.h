/* Operations on matrices of floats. Sums and factorisations are in double precision. Each result is a new reference,
 * and is finite: one that would not be is an error. */
#pragma once

#include "core/base/matrix.h"
#include "core/base/parallel.h"

/* A number as a float; fails if it is too large for one. */
bool eg_to_float(double value, float *result, GError **err);

/* Values keep their row and column; new ones are 0. */
eg_matrix *eg_matrix_resized(const eg_matrix *matrix, size_t rows, size_t cols, GError **err);
eg_matrix *eg_matrix_transposed(const eg_matrix *matrix, GError **err);

typedef enum { EG_ADD, EG_SUBTRACT, EG_MULTIPLY, EG_DIVIDE } eg_operation;

/* Element by element. b has the shape of a, or is one number, or is a vector that applies to every row. */
eg_matrix *eg_matrix_combine(const eg_matrix *a, eg_operation operation, const eg_matrix *b, GError **err);

eg_matrix *eg_matrix_product(const eg_matrix *a, const eg_matrix *b, const eg_run *run, GError **err);
eg_matrix *eg_matrix_inverse(const eg_matrix *matrix, GError **err);
bool eg_matrix_log_determinant(const eg_matrix *matrix, double *log_det, int *sign, GError **err);

/* As eg_eigen, after checking that the matrices are symmetric. The values are one row. */
bool eg_matrix_eigen(const eg_matrix *a, const eg_matrix *b, eg_matrix **values, eg_matrix **vectors, GError **err);

typedef enum { EG_MEAN, EG_VARIANCE, EG_COVARIANCE } eg_moment;

/* Over the rows: one row, or for the covariance a square matrix. All divide by the number of rows. */
eg_matrix *eg_matrix_moment(const eg_matrix *matrix, eg_moment moment, const eg_run *run, GError **err);

/* Egret's own binary form; formats.h has the others. */
bool eg_matrix_save(const eg_matrix *matrix, const char *path, GError **err);
eg_matrix *eg_matrix_load(const char *path, GError **err);
