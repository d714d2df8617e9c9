/* Matrices as NumPy, HTK and Kaldi store them. A vector, or a row of frame labels, is a matrix of one row. */
#pragma once

#include "core/base/matrix.h"
#include "core/base/parallel.h"

typedef enum {
    EG_FORMAT_NPY,
    EG_FORMAT_TEXT,
    EG_FORMAT_HTK,
    EG_FORMAT_KALDI,
    EG_FORMAT_KALDI_TEXT,
    EG_FORMAT_KALDI_COMPRESSED
} eg_format;

typedef enum { EG_AS_MATRIX, EG_AS_VECTOR, EG_AS_LABELS /* whole numbers */ } eg_shape;

typedef struct {
    eg_format format;
    eg_shape shape;
    double shift; /* seconds between rows, which HTK files record */
} eg_layout;

bool eg_matrix_encode(GString *bytes, const eg_matrix *matrix, const eg_layout *layout, const eg_run *run,
                      GError **err);
bool eg_matrix_write(const eg_matrix *matrix, const char *path, const eg_layout *layout, const eg_run *run,
                     GError **err);

/* The format is told from the contents. `encoding` is for text. What eg_matrix_decode gives may not be finite. */
eg_matrix *eg_matrix_decode(GBytes *bytes, const char *path, const char *encoding, const eg_run *run, GError **err);
eg_matrix *eg_matrix_read(const char *path, const char *encoding, const eg_run *run, GError **err);

/* Names the first value that is not finite. */
bool eg_matrix_check_finite(const eg_matrix *matrix, GError **err);
