/* A set of distributions packed for the vector kernels: an immutable copy, which threads share.
 *
 * A Gaussian's log density is a dot product,  [mean/var, -1/(2 var), constant] . [x, x^2, 1],  so a block of frames
 * is expanded once into those terms, one frame to a lane, and every codebook is one matrix product with it. */
#pragma once

#include "core/am/distribs.h"
#include "core/simd/simd.h"

/* What codebooks see: a feature, through the transform of their semi-tied class if they have one. */
typedef struct {
    int32_t feature;
    size_t dim;
    eg_matrix *transform; /* may be null */
    int32_t tied_class;
} eg_space;

typedef struct {
    size_t space, count;
    size_t first_gaussian;   /* in the whole set */
    const float *parameters; /* count rows of eg_terms(dim) */
    const int32_t *distribs; /* those over this codebook; their weights follow each other */
    size_t distrib_count;
} eg_packed_book;

typedef struct {
    int32_t book;
    const float *weights;
} eg_packed_distrib;

typedef struct {
    const eg_kernels *kernels;
    char **features; /* the names of the features used; ends in null */
    size_t feature_count, space_count, book_count, distrib_count, gaussian_count;
    size_t largest_book, largest_dim;
    eg_space *spaces;
    eg_packed_book *books;
    eg_packed_distrib *distribs;
    float *numbers; /* all parameters and weights, and EG_LANES zeroes */
    int32_t *distribs_by_book;
} eg_mixtures;

static inline size_t eg_terms(size_t dim) { return 2 * dim + 1; }

/* Writes a row of eg_terms(dim) parameters for each Gaussian. */
void eg_pack_gaussians(const eg_kernels *kernels, const eg_codebook *book, double log_det, float *row);

/* A reference to the packed form of the set as it is now. It is cached in the set, so ask before starting threads. */
eg_mixtures *eg_mixtures_of(eg_distrib_set *set, GError **err);

/* Checks one matrix for each of mixtures->features: their dimensions, and that they have equally many frames. */
bool eg_mixtures_check_features(const eg_mixtures *mixtures, const eg_matrix *const *features, GError **err);

/* Expands `count` frames, `stride` floats apart, into eg_terms(dim) rows of `lanes` (padded) floats. */
void eg_expand_frames(const eg_kernels *kernels, const eg_space *space, const float *frames, size_t count,
                      size_t stride, size_t lanes, float *terms);

/* Fills a row of `densities` for each Gaussian, relative to the best in that lane, whose logarithm goes to `peak`. */
void eg_book_densities(const eg_mixtures *mixtures, const eg_packed_book *book, const float *terms, size_t lanes,
                       float *densities, float *peak);
