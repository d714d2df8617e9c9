/* The unknown is the change C = W - [I, 0], acting on means less their centre: so the prior is diagonal in it, and the
 * bias is nearly independent of the rest. */
#include "core/adapt/regression.h"

#include "core/adapt/outer_sums.h"
#include "core/linalg/linalg.h"

#include <math.h>

enum { MOST_STEPS = 200 };

static constexpr double SMALLEST_GAIN = 1e-8; /* for a frame: a step that promises less is not taken */
static constexpr double RIDGE = 1e-5;         /* keeps sums of floats positive definite */
static constexpr double LARGEST_SCALE = 10.0; /* of a variance, either way */

typedef struct {
    const eg_regression *problem;
    size_t dim, width, size; /* C is dim x width, which is size */
    double frames;
    double *centre;
    double *points;  /* for each Gaussian: its mean less the centre, and 1 */
    double *weights; /* for each Gaussian: frames / variances */
    double *values;  /* for each Gaussian: dim numbers in the space of its class */
    double *prior;   /* the precision of each element of C; 0 where it must stay 0 */
    double *inverses;
    double *tied, *in_class, *back; /* scratch: a class's matrix, and two of C's shape */
} solver;

static const float *variances_of(const eg_regressor *gaussian) {
    return eg_row(gaussian->book->variances, (size_t)gaussian->row);
}

/* The end of the run of Gaussians that share the class of `first`. *tied is that class's matrix, or null. */
static size_t enter_class(const solver *s, size_t first, const double **tied) {
    const eg_regression *problem = s->problem;
    const int32_t class = problem->gaussians[first].book->tied_class;
    *tied = class < 0 ? nullptr : s->tied;
    for (size_t i = 0; class >= 0 && i < s->dim * s->dim; i++)
        s->tied[i] = g_array_index(problem->set->tied_classes, eg_tied_class, class).transform->data[i];
    while (first < problem->count && problem->gaussians[first].book->tied_class == class) first++;
    return first;
}

/* values = how far the change moves each mean. */
static void find_shifts(const solver *s, const double *change) {
    const double *tied = nullptr;
    for (size_t first = 0, end = 0; first < s->problem->count; first = end) {
        end = enter_class(s, first, &tied);
        if (tied) eg_product(s->dim, s->dim, s->width, tied, EG_AS_IS, change, EG_AS_IS, s->in_class);
        eg_product(end - first, s->width, s->dim, s->points + first * s->width, EG_AS_IS, tied ? s->in_class : change,
                   EG_TRANSPOSED, s->values + first * s->dim);
    }
}

/* The transpose of that: sum = the sum of B' value point', where C is free. */
static void sum_values(const solver *s, double *sum) {
    memset(sum, 0, s->size * sizeof *sum);
    const double *tied = nullptr;
    for (size_t first = 0, end = 0; first < s->problem->count; first = end) {
        end = enter_class(s, first, &tied);
        eg_product(s->dim, end - first, s->width, s->values + first * s->dim, EG_TRANSPOSED,
                   s->points + first * s->width, EG_AS_IS, tied ? s->in_class : s->back);
        if (tied) eg_product(s->dim, s->dim, s->width, tied, EG_TRANSPOSED, s->in_class, EG_AS_IS, s->back);
        for (size_t i = 0; i < s->size; i++) sum[i] += s->prior[i] > 0 ? s->back[i] : 0;
    }
}

/* Fills in frames, centre, points and weights. Values become (sum of x - frames mean) / variance. */
static void gather(solver *s) {
    const eg_regression *problem = s->problem;
    const size_t dim = s->dim;
    for (const eg_regressor *each = problem->gaussians; each < problem->gaussians + problem->count; each++) {
        const double frames = eg_regressor_sums(each, problem->stats)[2 * dim];
        s->frames += frames;
        for (size_t d = 0; d < dim; d++) s->centre[d] += frames * each->mean[d];
    }
    for (size_t d = 0; d < dim; d++) s->centre[d] /= s->frames;
    for (size_t g = 0; g < problem->count; g++) {
        const eg_regressor *each = &problem->gaussians[g];
        const double *sums = eg_regressor_sums(each, problem->stats);
        const float *mean = eg_row(each->book->means, (size_t)each->row), *variances = variances_of(each);
        for (size_t d = 0; d < dim; d++) {
            s->points[g * s->width + d] = each->mean[d] - s->centre[d];
            s->weights[g * dim + d] = sums[2 * dim] / variances[d];
            s->values[g * dim + d] = (sums[d] - sums[2 * dim] * mean[d]) / variances[d];
        }
        s->points[g * s->width + dim] = 1;
    }
}

/* A Gaussian's frames times the diagonal of its precision, in the space of the feature. */
static void weigh_rows(size_t dim, const double *tied, const double *weights, float *factors) {
    for (size_t i = 0; i < dim; i++) factors[i] = tied ? 0 : (float)weights[i];
    for (size_t k = 0; tied && k < dim; k++)
#pragma omp simd
        for (size_t i = 0; i < dim; i++) factors[i] += (float)(tied[k * dim + i] * tied[k * dim + i] * weights[k]);
}

/* Leaves in `inverses`, for each row of C, the weighted sum of point point'. */
static bool sum_squares(const solver *s, GError **err) {
    const size_t triangle = eg_triangle_size(s->width);
    g_autofree double *sums = eg_alloc(s->dim, triangle * sizeof *sums, err);
    eg_auto eg_outer_sums *outer = sums ? eg_outer_sums_new(s->width, s->dim, 1, sums, err) : nullptr;
    if (!outer) return false;
    const double *tied = nullptr;
    for (size_t g = 0, end = 0; g < s->problem->count; g++) {
        if (g == end) end = enter_class(s, g, &tied);
        float *point = eg_outer_sums_begin(outer, 0);
        for (size_t j = 0; j < s->width; j++) point[j] = (float)s->points[g * s->width + j];
        weigh_rows(s->dim, tied, s->weights + g * s->dim, eg_outer_sums_end(outer, 0, 1));
    }
    eg_outer_sums_finish(outer);
    for (size_t i = 0; i < s->dim; i++)
        eg_triangle_unpack(s->width, sums + i * triangle, s->inverses + i * s->width * s->width);
    return true;
}

/* As if `smoothing` frames of average precision, spread as the class's frames are, sat on their means. */
static void set_prior(const solver *s) {
    const size_t dim = s->dim, width = s->width, blocks = s->problem->blocks;
    for (size_t i = 0; i < dim; i++) {
        const double *square = s->inverses + i * width * width, weight = square[width * width - 1];
        for (size_t j = 0; j < width; j++) {
            if (j < dim && (blocks == 0 || i * blocks / dim != j * blocks / dim)) continue;
            const double within = j < dim ? s->frames / s->inverses[(j + 1) * width * width - 1] : 0;
            s->prior[i * width + j] = s->problem->smoothing * (square[j * width + j] + weight * within) / s->frames;
        }
    }
}

/* Each square is scaled to a unit diagonal for this, since dimensions may differ in size by any factor. */
static bool invert_squares(const solver *s, const eg_run *run, GError **err) {
    const size_t width = s->width;
    g_autofree double *units = g_new(double, width);
    for (size_t i = 0; i < s->dim; i++) {
        double *square = s->inverses + i * width * width;
        const double *prior = s->prior + i * width;
        for (size_t j = 0; j < width; j++) units[j] = prior[j] > 0 ? 1 / sqrt(square[j * width + j] + prior[j]) : 0;
        for (size_t j = 0; j < width; j++)
            for (size_t k = 0; k < width; k++)
                square[j * width + k] = j == k ? 1 + RIDGE : square[j * width + k] * units[j] * units[k];
        if (!eg_invert(width, square, nullptr, err) || !eg_poll(run, EG_UNKNOWN_FRACTION, err)) return false;
        for (size_t j = 0; j < width; j++)
            for (size_t k = 0; k < width; k++) square[j * width + k] *= units[j] * units[k];
    }
    return true;
}

/* `change` is zero, and is followed by room for three more of its size. */
static bool solve(const solver *s, double *change, const eg_run *run, GError **err) {
    double *residual = change + s->size, *direction = residual + s->size, *image = direction + s->size, before = 1;
    sum_values(s, residual);
    for (int step = 0; step < MOST_STEPS; step++) {
        for (size_t i = 0; i < s->size; i++)
            image[i] = eg_dot(s->width, s->inverses + i * s->width, residual + i / s->width * s->width);
        const double promise = eg_dot(s->size, residual, image);
        if (!(promise > SMALLEST_GAIN * s->frames)) break;
        for (size_t i = 0; i < s->size; i++) direction[i] = image[i] + promise / before * direction[i];
        before = promise;
        find_shifts(s, direction);
        for (size_t i = 0; i < s->problem->count * s->dim; i++) s->values[i] *= s->weights[i];
        sum_values(s, image);
        for (size_t i = 0; i < s->size; i++) image[i] += s->prior[i] * direction[i];
        const double length = promise / eg_dot(s->size, direction, image);
        for (size_t i = 0; i < s->size; i++) {
            change[i] += length * direction[i];
            residual[i] -= length * image[i];
        }
        if (!eg_poll(run, EG_UNKNOWN_FRACTION, err)) return false;
    }
    return true;
}

static void find_scales(const solver *s, const double *change, float *scales) {
    const eg_regression *problem = s->problem;
    const size_t dim = s->dim;
    g_autofree double *spread = g_new0(double, dim);
    find_shifts(s, change);
    for (size_t g = 0; g < problem->count; g++) {
        const eg_regressor *each = &problem->gaussians[g];
        const double *sums = eg_regressor_sums(each, problem->stats);
        const float *means = eg_row(each->book->means, (size_t)each->row), *variances = variances_of(each);
        for (size_t d = 0; d < dim; d++)
            spread[d] += eg_scatter_about(sums, dim, d, means[d] + s->values[g * dim + d]) / variances[d];
    }
    for (size_t d = 0; d < dim; d++) {
        const double scale = (spread[d] + problem->smoothing) / (s->frames + problem->smoothing);
        scales[d] = (float)CLAMP(scale, 1 / LARGEST_SCALE, LARGEST_SCALE);
    }
}

static double *take(double **next, size_t count) { return (*next += count) - count; }

eg_matrix *eg_regress(const eg_regression *problem, float *scales, const eg_run *run, GError **err) {
    const size_t dim = problem->gaussians->book->means->cols, width = dim + 1, size = dim * width;
    g_autofree double *memory = eg_alloc(3 * problem->count + size + 8 * width, width * sizeof *memory, err);
    if (!memory) return nullptr;
    solver s = {problem, dim, width, size};
    double *next = memory, *change = take(&next, 4 * size);
    s.centre = take(&next, dim);
    s.inverses = take(&next, size * width);
    double **const by_gaussian[] = {&s.points, &s.weights, &s.values};
    double **const like_change[] = {&s.prior, &s.tied, &s.in_class, &s.back};
    for (size_t i = 0; i < G_N_ELEMENTS(by_gaussian); i++) *by_gaussian[i] = take(&next, problem->count * width);
    for (size_t i = 0; i < G_N_ELEMENTS(like_change); i++) *like_change[i] = take(&next, size);
    gather(&s);
    if (problem->means) {
        if (!sum_squares(&s, err)) return nullptr;
        set_prior(&s);
        if (!invert_squares(&s, run, err) || !solve(&s, change, run, err)) return nullptr;
    }
    find_scales(&s, change, scales);
    for (size_t i = 0; i < dim; i++) {
        change[i * width + dim] -= eg_dot(dim, change + i * width, s.centre);
        change[i * width + i] += 1;
    }
    return eg_matrix_from_doubles(change, dim, width, err);
}
