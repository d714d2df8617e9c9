/* The kernels that score chosen Gaussians for one frame. Private to kernels.c. */
#pragma once

#include "core/simd/vector.h"

#if WIDTH > 4
#include <immintrin.h>
#endif

INLINE ints lane_numbers(void) { return WIDTH - 1 - (ints){BACKWARDS}; }

/* The first `count` lanes of a, and the rest of b. */
INLINE floats first_lanes(uint32_t count, floats a, floats b) {
    const ints inside = lane_numbers() < (int32_t)count;
    return (floats)(((ints)a & inside) | ((ints)b & ~inside));
}

INLINE floats evens(floats a, floats b) { return __builtin_shufflevector(a, b, EVENS); }
INLINE floats odds(floats a, floats b) { return __builtin_shufflevector(a, b, ODDS); }

/* These two leave their result in every lane. */
INLINE floats highest_lane(floats values) {
    UNROLL for (size_t span = 1; span < WIDTH; span *= 2) values = maximum(evens(values, values), odds(values, values));
    return values;
}

INLINE floats lane_sum(floats values) {
    UNROLL for (size_t span = 1; span < WIDTH; span *= 2) values = evens(values, values) + odds(values, values);
    return values;
}

static size_t list_rows(size_t count, const uint16_t *chosen, uint32_t first, uint32_t stride, uint32_t *members,
                        uint32_t *offsets) {
    size_t listed = 0;
    for (uint32_t row = 0; row < count; row += EG_LANES) {
        uint32_t word = (chosen ? *chosen++ : UINT16_MAX) & ((1U << MIN(count - row, EG_LANES)) - 1);
#if WIDTH == 16
        const bits rows = (bits)_mm512_maskz_compress_epi32((__mmask16)word, (__m512i)((bits)lane_numbers() + row));
        _mm512_storeu_si512(members + listed, (__m512i)rows);
        _mm512_storeu_si512(offsets + listed, (__m512i)(first + rows * stride));
        listed += (size_t)__builtin_popcount(word);
#else
        for (; word; word &= word - 1, listed++) {
            members[listed] = row + (uint32_t)__builtin_ctz(word);
            offsets[listed] = first + members[listed] * stride;
        }
#endif
    }
    return listed;
}

/* Each row is summed in a vector of its own; adding neighbouring lanes then leaves one row in each lane. Rows are
 * scattered, so those `ahead` are fetched meanwhile. */
INLINE floats row_tile(size_t inner, bool affine, const float *base, const uint32_t *offsets, const uint32_t *ahead,
                       const float *x) {
    enum { GROUP = 4 };
    floats sums[WIDTH];
    UNROLL for (size_t first = 0; first < WIDTH; first += GROUP) {
        const float *rows[GROUP];
        UNROLL for (size_t i = 0; i < GROUP; i++) {
            rows[i] = base + offsets[first + i];
            sums[first + i] = (floats){affine ? rows[i][inner] : 0};
            __builtin_prefetch(base + ahead[first + i] + inner);
        }
        for (size_t k = 0; k < inner; k += WIDTH) {
            UNROLL for (size_t i = 0; i < GROUP; i++) {
                if (k % EG_LANES == 0) __builtin_prefetch(base + ahead[first + i] + k);
                sums[first + i] += load(rows[i] + k) * load(x + k);
            }
        }
    }
    UNROLL for (size_t left = WIDTH / 2; left > 0; left /= 2) {
        UNROLL for (size_t i = 0; i < left; i++) sums[i] =
            evens(sums[2 * i], sums[2 * i + 1]) + odds(sums[2 * i], sums[2 * i + 1]);
    }
    return sums[0];
}

static void row_products(size_t count, size_t length, const float *base, const uint32_t *offsets, const float *x,
                         float *out) {
    /* A Gaussian's constant, which x multiplies by 1, gets no vector to itself. */
    const bool affine = length % WIDTH == 1 && x[length - 1] == 1;
    for (size_t i = 0; i < count; i += WIDTH) {
        const uint32_t *ahead = offsets + MIN(i + EG_LANES, count - WIDTH);
        store(out + i, affine ? row_tile(length - 1, true, base, offsets + i, ahead, x)
                              : row_tile(length, false, base, offsets + i, ahead, x));
    }
}

static void span_exps(size_t count, const eg_span *spans, const float *values, float *exps, float *peaks) {
    for (size_t s = 0; s < count; s++) {
        const float *from = values + spans[s].first;
        floats highest = broadcast(-1e30F);
        for (uint32_t i = 0; i < spans[s].count; i += WIDTH)
            highest = maximum(first_lanes(spans[s].count - i, load(from + i), highest), highest);
        peaks[s] = highest_lane(highest)[0];
    }
    for (size_t s = 0; s < count; s++)
        for (uint32_t i = spans[s].first; i < spans[s].first + spans[s].count; i += WIDTH)
            store(exps + i, exp_negative(load(values + i) - peaks[s]));
}

/* table[members[lane]] in the first `count` lanes, and 0 in the rest. */
INLINE floats gathered(uint32_t count, const float *table, const uint32_t *members) {
#if WIDTH == 16
    return _mm512_mask_i32gather_ps(broadcast(0), (__mmask16)((1U << MIN(count, WIDTH)) - 1),
                                    _mm512_loadu_si512(members), table, sizeof *table);
#else
    floats values;
    UNROLL for (uint32_t lane = 0; lane < WIDTH; lane++) values[lane] = table[members[lane < count ? lane : 0]];
    return first_lanes(count, values, broadcast(0));
#endif
}

static void span_sums(size_t count, const eg_weighted_span *spans, const uint32_t *members, const float *values,
                      float *sums) {
    for (size_t s = 0; s < count; s++) {
        const uint32_t first = spans[s].span.first, length = spans[s].span.count;
        const bool is_run = members[first + length - 1] == length - 1;
        floats sum = {};
        for (uint32_t i = 0; i < length; i += WIDTH) {
            const floats weights =
                is_run ? load(spans[s].weights + i) : gathered(length - i, spans[s].weights, members + first + i);
            sum += weights * first_lanes(length - i, load(values + first + i), broadcast(0));
        }
        sums[s] = lane_sum(sum)[0];
    }
}
