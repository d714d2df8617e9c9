/* The vector type of the instruction set being compiled for, and arithmetic on it. Private to the kernels. */
#pragma once

#include "core/simd/simd.h"

#if defined(__AVX512F__)
#define WIDTH 16
#define LOW_HALVES 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23
#define HIGH_HALVES 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31
#define EVENS 0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30
#define ODDS 1, 3, 5, 7, 9, 11, 13, 15, 17, 19, 21, 23, 25, 27, 29, 31
#define BACKWARDS 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0
#elif defined(__AVX2__)
#define WIDTH 8
#define LOW_HALVES 0, 8, 1, 9, 2, 10, 3, 11
#define HIGH_HALVES 4, 12, 5, 13, 6, 14, 7, 15
#define EVENS 0, 2, 4, 6, 8, 10, 12, 14
#define ODDS 1, 3, 5, 7, 9, 11, 13, 15
#define BACKWARDS 7, 6, 5, 4, 3, 2, 1, 0
#else
#define WIDTH 4
#define LOW_HALVES 0, 4, 1, 5
#define HIGH_HALVES 2, 6, 3, 7
#define EVENS 0, 2, 4, 6
#define ODDS 1, 3, 5, 7
#define BACKWARDS 3, 2, 1, 0
#endif

/* Loop bounds passed to such a function are constants inside it, so its arrays become registers. */
#define INLINE static inline __attribute__((always_inline))
#define UNROLL _Pragma("GCC unroll 16")

typedef float floats __attribute__((vector_size(4 * WIDTH)));
typedef int32_t ints __attribute__((vector_size(4 * WIDTH)));
typedef uint32_t bits __attribute__((vector_size(4 * WIDTH)));
typedef float unaligned_floats __attribute__((vector_size(4 * WIDTH), aligned(4), may_alias));

INLINE floats load(const float *from) { return *(const unaligned_floats *)from; }
INLINE void store(float *to, floats values) { *(unaligned_floats *)to = values; }
INLINE floats broadcast(float value) { return value - (floats){}; }
INLINE floats reversed(floats values) { return __builtin_shufflevector(values, values, BACKWARDS); }

/* b where either is NaN. */
INLINE floats maximum(floats a, floats b) {
    const ints greater = a > b;
    return (floats)(((ints)a & greater) | ((ints)b & ~greater));
}

/* exp(x) for x <= 0, to 4e-6 relative. Results stop at exp(-60), which no weight makes subnormal and slow. */
INLINE floats exp_negative(floats x) {
    const float round_to_integer = 0x1.8p23F;
    x = maximum(x, broadcast(-60));
    const floats shifted = x * 1.44269504F + round_to_integer;
    const floats r = x - (shifted - round_to_integer) * 0.693147181F;
    const floats series = (((0.0415138460F * r + 0.167874760F) * r + 0.500030137F) * r + 0.999966833F) * r + 1;
    return (floats)((bits)series + ((bits)shifted << 23));
}

/* log(x) for normal x > 0: x = 2^e m with m near 1, and log m = 2 atanh((m - 1) / (m + 1)). */
INLINE floats logarithm(floats x) {
    const int32_t root_half = 0x3f3504f3;
    const ints exponent = ((ints)x - root_half) >> 23;
    const floats m = (floats)((bits)x - ((bits)exponent << 23));
    const floats s = (m - 1) / (m + 1), s2 = s * s;
    const floats series = ((0.297F * s2 + 0.39985F) * s2 + 0.6666672F) * s2 + 2;
    return __builtin_convertvector(exponent, floats) * 0.693147181F + s * series;
}
