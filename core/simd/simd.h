/* Vector kernels, one table for each instruction set. Pointers need no alignment; strides count floats.
 * Variants differ from each other by rounding. Within one, an output never depends on where it lies in a call. */
#pragma once

#include "core/base/error.h"

/* Lengths marked "padded" are multiples of this: the widest vector. */
enum { EG_LANES = 16 };

static inline size_t eg_padded(size_t length) { return (length + EG_LANES - 1) / EG_LANES * EG_LANES; }

/* A stretch of a list; never empty. */
typedef struct {
    uint32_t first, count;
} eg_span;

typedef struct {
    eg_span span;
    const float *weights;
} eg_weighted_span;

typedef struct {
    const char *name;

    /* c = a b, where a is rows x inner and b is inner x cols (padded). Elements of a are broadcast against rows
     * of b, so to score Gaussians a holds their parameters, and b has a frame in each column. */
    void (*product)(size_t rows, size_t inner, size_t cols, const float *a, size_t a_stride, const float *b,
                    size_t b_stride, float *c, size_t c_stride);

    /* to[j][i] = from[i][j], for any rows x cols. */
    void (*transpose)(size_t rows, size_t cols, const float *from, size_t from_stride, float *to, size_t to_stride);

    /* The first half of log-sum-exp down the columns (padded) of a dense matrix:
     * peak[j] = max over i of values[i][j], then values[i][j] = exp(values[i][j] - peak[j]). */
    void (*exp_from_peak)(size_t rows, size_t cols, float *values, float *peak);

    /* The second half: cost[j] = -(peak[j] + log of the sum over i of weights[i] values[i][j]). */
    void (*mixture_cost)(size_t rows, size_t cols, const float *weights, const float *values, const float *peak,
                         float *cost);

    /* The same for `count` mixtures of the same values, as one product. Each has a row of weights, and one of costs. */
    void (*shared_costs)(size_t count, size_t rows, size_t cols, const float *weights, const float *values,
                         const float *peak, float *costs);

    /* Or posteriors: values[i][j] becomes column j's share of weights[i] values[i][j], times scale[j]. */
    void (*mixture_shares)(size_t rows, size_t cols, const float *weights, float *values, const float *scale);

    /* The next four score chosen Gaussians for one frame. Those of all codebooks join one list, so that the lanes
     * stay full. Each array but `chosen`, `spans`, `peaks` and `sums` needs EG_LANES spare elements, with finite
     * values.
     *
     * Lists in order each row r < count whose bit is set in `chosen` (16 to a word; null for all): r in `members`, and
     * first + r stride in `offsets`. Returns how many. */
    size_t (*list_rows)(size_t count, const uint16_t *chosen, uint32_t first, uint32_t stride, uint32_t *members,
                        uint32_t *offsets);

    /* out[i] = the sum over k < length of base[offsets[i] + k] x[k]. The count is padded,
     * and x is padded with zeroes. */
    void (*row_products)(size_t count, size_t length, const float *base, const uint32_t *offsets, const float *x,
                         float *out);

    /* Within each span, exps[i] = exp(values[i] - peak), where peak is its highest value. Spans are in rising order. */
    void (*span_exps)(size_t count, const eg_span *spans, const float *values, float *exps, float *peaks);

    /* For each span, the sum of weights[members[i]] values[i]. Members rise within a span. */
    void (*span_sums)(size_t count, const eg_weighted_span *spans, const uint32_t *members, const float *values,
                      float *sums);

    /* out[i] = the sum over k < count of weights[k] rows[k][i], for a padded length. */
    void (*weighted_sum)(size_t length, size_t count, const float *weights, const float *const *rows, float *out);

    /* squares[i] = values[i]^2, for a padded count. */
    void (*square)(size_t count, const float *values, float *squares);

    /* out[i] = scale (a[i] - b[i]), for any count; out overlaps neither. */
    void (*scaled_difference)(size_t count, const float *a, const float *b, float scale, float *out);

    /* values[i] = log(max(values[i], floor)), for any count; floor is at least FLT_MIN. */
    void (*log)(size_t count, float *values, float floor);

    /* sums[i] += values[i], for any count. */
    void (*add_to_doubles)(size_t count, const float *values, double *sums);

    /* out[i] = the sum over k of weights[k] in[i + k stride], for any count. */
    void (*filter)(size_t count, size_t taps, const float *weights, const float *in, size_t stride, float *out);

    /* out[i] = window[i] (y[i] - emphasis y[i - 1]), where y is x less its mean if `centred`, and y[-1] = y[0]. */
    void (*taper)(size_t count, const float *x, bool centred, float emphasis, const float *window, float *out);

    /* The half + 1 powers in the spectrum of 2 half real numbers, from the transform z of the same numbers taken as
     * `half` complex ones. z ends with a copy of its first value. The tables hold cos and sin of pi k / half. */
    void (*real_power)(size_t half, const float *z, const float *cosines, const float *sines, float *power);

    /* Does nothing but independent multiply-adds, and returns how many floating-point operations that made. */
    double (*peak_load)(size_t rounds);
} eg_kernels;

/* The best table that this CPU runs, or the slower one that EGRET_ISA names (avx2, portable).
 * Look it up once for a job, not once for a frame. */
const eg_kernels *eg_kernels_best(void);

/* The tables that this CPU runs, best first; null past the last. */
const eg_kernels *eg_kernels_variant(size_t index);
