#include "core/simd/selected.h"
#include "core/simd/vector.h"

/* A tile of sums, one row of b and one broadcast fill the registers: 32 with AVX-512 or on Arm, else 16. */
#if defined(__AVX512F__) || defined(__aarch64__)
#define TILE_VECTORS 4
#else
#define TILE_VECTORS 2
#endif
#define TILE_ROWS 6
#define SUM_VECTORS 8 /* enough independent sums to hide the latency of each */

typedef struct {
    size_t inner, a_stride, b_stride, c_stride;
} shape;

INLINE void product_tile(size_t rows, size_t vectors, shape is, const float *a, const float *b, float *c) {
    floats sums[TILE_ROWS][TILE_VECTORS] = {};
    for (size_t k = 0; k < is.inner; k++, b += is.b_stride) {
        UNROLL for (size_t i = 0; i < rows; i++) {
            const floats factor = broadcast(a[i * is.a_stride + k]);
            UNROLL for (size_t v = 0; v < vectors; v++) sums[i][v] += factor * load(b + v * WIDTH);
        }
    }
    UNROLL for (size_t i = 0; i < rows; i++) {
        UNROLL for (size_t v = 0; v < vectors; v++) store(c + i * is.c_stride + v * WIDTH, sums[i][v]);
    }
}

INLINE void product_strip(size_t rows, size_t vectors, shape is, const float *a, const float *b, float *c) {
    while (rows > 0) {
        /* Seven or eight rows run faster as two middling tiles than as a full one and a thin one. */
        const size_t step = rows > TILE_ROWS && rows < TILE_ROWS + 3 ? 4 : MIN(rows, TILE_ROWS);
        switch (step) {
        case 1: product_tile(1, vectors, is, a, b, c); break;
        case 2: product_tile(2, vectors, is, a, b, c); break;
        case 3: product_tile(3, vectors, is, a, b, c); break;
        case 4: product_tile(4, vectors, is, a, b, c); break;
        case 5: product_tile(5, vectors, is, a, b, c); break;
        default: product_tile(6, vectors, is, a, b, c); break;
        }
        rows -= step;
        a += step * is.a_stride;
        c += step * is.c_stride;
    }
}

static void product(size_t rows, size_t inner, size_t cols, const float *a, size_t a_stride, const float *b,
                    size_t b_stride, float *c, size_t c_stride) {
    const shape is = {inner, a_stride, b_stride, c_stride};
    for (size_t j = 0; j < cols; j += TILE_VECTORS * WIDTH) {
        switch (MIN((cols - j) / WIDTH, TILE_VECTORS)) {
#if WIDTH == 16
        case 1: product_strip(rows, 1, is, a, b + j, c + j); break;
        case 2: product_strip(rows, 2, is, a, b + j, c + j); break;
        case 3: product_strip(rows, 3, is, a, b + j, c + j); break;
#endif
        default: product_strip(rows, TILE_VECTORS, is, a, b + j, c + j); break;
        }
    }
}

/* Interleaving the two halves of the rows log2(WIDTH) times transposes a square. */
INLINE void transpose_square(const float *from, size_t from_stride, float *to, size_t to_stride) {
    floats rows[WIDTH], mixed[WIDTH];
    UNROLL for (size_t i = 0; i < WIDTH; i++) rows[i] = load(from + i * from_stride);
    UNROLL for (size_t span = 1; span < WIDTH; span *= 2) {
        UNROLL for (size_t i = 0; i < WIDTH / 2; i++) {
            mixed[2 * i] = __builtin_shufflevector(rows[i], rows[i + WIDTH / 2], LOW_HALVES);
            mixed[2 * i + 1] = __builtin_shufflevector(rows[i], rows[i + WIDTH / 2], HIGH_HALVES);
        }
        UNROLL for (size_t i = 0; i < WIDTH; i++) rows[i] = mixed[i];
    }
    UNROLL for (size_t i = 0; i < WIDTH; i++) store(to + i * to_stride, rows[i]);
}

static void transpose(size_t rows, size_t cols, const float *from, size_t from_stride, float *to, size_t to_stride) {
    if (rows < WIDTH || cols < WIDTH) {
        for (size_t i = 0; i < rows; i++)
            for (size_t j = 0; j < cols; j++) to[j * to_stride + i] = from[i * from_stride + j];
        return;
    }
    /* The last square of a ragged edge overlaps the one before. */
    for (size_t row = 0; row < rows; row += WIDTH)
        for (size_t col = 0; col < cols; col += WIDTH) {
            const size_t i = MIN(row, rows - WIDTH), j = MIN(col, cols - WIDTH);
            transpose_square(from + i * from_stride + j, from_stride, to + j * to_stride + i, to_stride);
        }
}

static void exp_from_peak(size_t rows, size_t cols, float *values, float *peak) {
    for (size_t j = 0; j < cols; j += WIDTH) {
        /* Starting from a finite peak keeps costs finite on frames so wild that densities overflow. */
        floats highest = broadcast(-1e30F);
        for (size_t i = 0; i < rows; i++) highest = maximum(load(values + i * cols + j), highest);
        store(peak + j, highest);
    }
    for (size_t i = 0; i < rows; i++, values += cols)
        for (size_t j = 0; j < cols; j += WIDTH) store(values + j, exp_negative(load(values + j) - load(peak + j)));
}

static void mixture_cost(size_t rows, size_t cols, const float *weights, const float *values, const float *peak,
                         float *cost) {
    for (size_t j = 0; j < cols; j += WIDTH) {
        floats sum = broadcast(1e-37F);
        for (size_t i = 0; i < rows; i++) sum += broadcast(weights[i]) * load(values + i * cols + j);
        store(cost + j, -load(peak + j) - logarithm(sum));
    }
}

static void shared_costs(size_t count, size_t rows, size_t cols, const float *weights, const float *values,
                         const float *peak, float *costs) {
    enum { BATCH = 4 * TILE_ROWS }; /* whose sums stay in the nearest cache */
    for (size_t first = 0; first < count; first += BATCH) {
        const size_t batch = MIN(BATCH, count - first);
        product(batch, rows, cols, weights + first * rows, rows, values, cols, costs, cols);
        for (size_t i = 0; i < batch; i++, costs += cols)
            for (size_t j = 0; j < cols; j += WIDTH)
                store(costs + j, -load(peak + j) - logarithm(load(costs + j) + 1e-37F));
    }
}

static void mixture_shares(size_t rows, size_t cols, const float *weights, float *values, const float *scale) {
    for (size_t j = 0; j < cols; j += WIDTH) {
        floats sum = broadcast(1e-37F);
        for (size_t i = 0; i < rows; i++) sum += broadcast(weights[i]) * load(values + i * cols + j);
        const floats factor = load(scale + j) / sum, negligible = sum * 1e-9F;
        for (size_t i = 0; i < rows; i++) {
            /* Negligible shares become zero, so that no later product is subnormal. */
            const floats share = broadcast(weights[i]) * load(values + i * cols + j);
            store(values + i * cols + j, (floats)((ints)share & (share > negligible)) * factor);
        }
    }
}

INLINE void weighted_tile(size_t vectors, size_t first, size_t count, const float *weights, const float *const *rows,
                          float *out) {
    floats sums[SUM_VECTORS] = {};
    for (size_t k = 0; k < count; k++) {
        const floats weight = broadcast(weights[k]);
        UNROLL for (size_t v = 0; v < vectors; v++) sums[v] += weight * load(rows[k] + first + v * WIDTH);
    }
    UNROLL for (size_t v = 0; v < vectors; v++) store(out + first + v * WIDTH, sums[v]);
}

static void weighted_sum(size_t length, size_t count, const float *weights, const float *const *rows, float *out) {
    size_t i = 0;
    UNROLL for (size_t vectors = SUM_VECTORS; vectors > 0; vectors /= 2) {
        for (; i + vectors * WIDTH <= length; i += vectors * WIDTH)
            weighted_tile(vectors, i, count, weights, rows, out);
    }
}

static void square(size_t count, const float *values, float *squares) {
    for (size_t i = 0; i < count; i += WIDTH) store(squares + i, load(values + i) * load(values + i));
}

static void scaled_difference(size_t count, const float *a, const float *b, float scale, float *out) {
    if (count < WIDTH) {
        for (size_t i = 0; i < count; i++) out[i] = scale * (a[i] - b[i]);
        return;
    }
    for (size_t next = 0; next < count; next += WIDTH) {
        const size_t i = MIN(next, count - WIDTH);
        store(out + i, scale * (load(a + i) - load(b + i)));
    }
}

static void log_floored(size_t count, float *values, float floor) {
    size_t i = 0;
    for (; i + WIDTH <= count; i += WIDTH) store(values + i, logarithm(maximum(load(values + i), broadcast(floor))));
    if (i == count) return;
    float rest[WIDTH] = {};
    memcpy(rest, values + i, (count - i) * sizeof *rest);
    log_floored(WIDTH, rest, floor);
    memcpy(values + i, rest, (count - i) * sizeof *rest);
}

static void add_to_doubles(size_t count, const float *values, double *sums) {
#pragma omp simd
    for (size_t i = 0; i < count; i++) sums[i] += values[i];
}

static void filter(size_t count, size_t taps, const float *weights, const float *in, size_t stride, float *out) {
    size_t i = 0;
    for (; i + WIDTH <= count; i += WIDTH) {
        floats sum = {};
        for (size_t k = 0; k < taps; k++) sum += weights[k] * load(in + i + k * stride);
        store(out + i, sum);
    }
    if (i == count) return;
    floats sum = {};
    for (size_t k = 0; k < taps; k++) {
        floats rest = {};
        memcpy(&rest, in + i + k * stride, (count - i) * sizeof *in);
        sum += weights[k] * rest;
    }
    memcpy(out + i, &sum, (count - i) * sizeof *out);
}

/* Two chains of sums, and then a tree across the lanes: nothing else can start until this is known. */
INLINE float mean_of(size_t count, const float *x) {
    floats sums = {}, others = {};
    size_t i = 0;
    for (; i + 2 * WIDTH <= count; i += 2 * WIDTH) sums += load(x + i), others += load(x + i + WIDTH);
    if (i + WIDTH <= count) sums += load(x + i), i += WIDTH;
    sums += others;
    UNROLL for (size_t span = 1; span < WIDTH; span *= 2) {
        sums = __builtin_shufflevector(sums, sums, EVENS) + __builtin_shufflevector(sums, sums, ODDS);
    }
    float sum = sums[0];
    for (; i < count; i++) sum += x[i];
    return sum / (float)count;
}

INLINE void taper_vector(size_t i, const float *x, float mean, float emphasis, const float *window, float *out) {
    store(out + i, load(window + i) * (load(x + i) - mean - emphasis * (load(x + i - 1) - mean)));
}

static void taper(size_t count, const float *x, bool centred, float emphasis, const float *window, float *out) {
    const float mean = centred ? mean_of(count, x) : 0;
    out[0] = window[0] * (1 - emphasis) * (x[0] - mean);
    if (count <= WIDTH) {
        for (size_t i = 1; i < count; i++) out[i] = window[i] * (x[i] - mean - emphasis * (x[i - 1] - mean));
        return;
    }
    /* The first and last vectors overlap their neighbours, so that the others are aligned. */
    taper_vector(1, x, mean, emphasis, window, out);
    for (size_t i = WIDTH; i + WIDTH < count; i += WIDTH) taper_vector(i, x, mean, emphasis, window, out);
    taper_vector(count - WIDTH, x, mean, emphasis, window, out);
}

/* With a = z[k] and b = conj z[half - k], the even samples' transform is (a + b) / 2 and the odd ones' (a - b) / 2i.
 * Turning the latter by -pi k / half, their sum is bin k, and their difference mirrors bin half - k. */
INLINE void power_pair(const floats a[2], const floats b[2], floats cosine, floats sine, floats power[2]) {
    const floats even_re = a[0] + b[0], even_im = a[1] - b[1], odd_re = a[1] + b[1], odd_im = b[0] - a[0];
    const floats re = cosine * odd_re + sine * odd_im, im = cosine * odd_im - sine * odd_re;
    power[0] = 0.25F * ((even_re + re) * (even_re + re) + (even_im + im) * (even_im + im));
    power[1] = 0.25F * ((even_re - re) * (even_re - re) + (even_im - im) * (even_im - im));
}

static void real_power(size_t half, const float *z, const float *cosines, const float *sines, float *power) {
    size_t k = 0;
    floats pair[2];
    for (; k + WIDTH <= half / 2; k += WIDTH) {
        const size_t mirror = half - k - (WIDTH - 1);
        const floats a0 = load(z + 2 * k), a1 = load(z + 2 * k + WIDTH);
        const floats b0 = load(z + 2 * mirror), b1 = load(z + 2 * mirror + WIDTH);
        const floats a[] = {__builtin_shufflevector(a0, a1, EVENS), __builtin_shufflevector(a0, a1, ODDS)};
        const floats b[] = {reversed(__builtin_shufflevector(b0, b1, EVENS)),
                            reversed(__builtin_shufflevector(b0, b1, ODDS))};
        power_pair(a, b, load(cosines + k), load(sines + k), pair);
        store(power + k, pair[0]);
        store(power + mirror, reversed(pair[1]));
    }
    for (; k <= half / 2; k++) {
        const floats a[] = {broadcast(z[2 * k]), broadcast(z[2 * k + 1])};
        const floats b[] = {broadcast(z[2 * (half - k)]), broadcast(z[2 * (half - k) + 1])};
        power_pair(a, b, broadcast(cosines[k]), broadcast(sines[k]), pair);
        power[k] = pair[0][0];
        power[half - k] = pair[1][0];
    }
}

static double peak_load(size_t rounds) {
    enum { CHAINS = 14 };
    volatile float unknown = 0.5F;
    const floats factor = broadcast(unknown);
    floats chains[CHAINS];
    UNROLL for (size_t i = 0; i < CHAINS; i++) chains[i] = broadcast(unknown);
    for (size_t round = 0; round < rounds; round++) {
        UNROLL for (size_t i = 0; i < CHAINS; i++) chains[i] = chains[i] * factor + factor;
    }
    UNROLL for (size_t i = 1; i < CHAINS; i++) chains[0] += chains[i];
    UNROLL for (size_t lane = 0; lane < WIDTH; lane++) unknown = chains[0][lane];
    return 2.0 * CHAINS * WIDTH * (double)rounds;
}

const eg_kernels G_PASTE(eg_kernels_, EG_ISA) = {.name = G_STRINGIFY(EG_ISA),
                                                 .product = product,
                                                 .transpose = transpose,
                                                 .exp_from_peak = exp_from_peak,
                                                 .mixture_cost = mixture_cost,
                                                 .shared_costs = shared_costs,
                                                 .weighted_sum = weighted_sum,
                                                 .mixture_shares = mixture_shares,
                                                 .square = square,
                                                 .scaled_difference = scaled_difference,
                                                 .list_rows = list_rows,
                                                 .row_products = row_products,
                                                 .span_exps = span_exps,
                                                 .span_sums = span_sums,
                                                 .log = log_floored,
                                                 .add_to_doubles = add_to_doubles,
                                                 .filter = filter,
                                                 .taper = taper,
                                                 .real_power = real_power,
                                                 .peak_load = peak_load};
