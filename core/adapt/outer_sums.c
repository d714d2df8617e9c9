#include "core/adapt/outer_sums.h"

enum { MOST_GROUPS = 64, MOST_VECTORS = 400 };

/* Narrow strips waste less above the diagonal, and wide ones use the registers better. */
static size_t strip_width(size_t dim, size_t first) {
    return MIN(dim > 64 ? 2 * EG_LANES : EG_LANES, eg_padded(dim - first));
}

size_t eg_triangle_size(size_t dim) {
    size_t size = 0;
    for (size_t first = 0; first < dim; first += strip_width(dim, first))
        size += (dim - first) * strip_width(dim, first);
    return size;
}

void eg_triangle_unpack(size_t dim, const double *triangle, double *square) {
    for (size_t first = 0; first < dim; first += strip_width(dim, first))
        for (size_t i = first; i < dim; i++, triangle += strip_width(dim, first))
            for (size_t j = first; j <= i && j < first + strip_width(dim, first); j++)
                square[i * dim + j] = square[j * dim + i] = triangle[j - first];
}

/* What waits for one target. */
typedef struct {
    size_t groups, starts[MOST_GROUPS + 1];
    float *vectors, *factors;
} queue;

struct eg_outer_sums {
    const eg_kernels *kernels;
    size_t dim, factors, targets, triangle;
    double *sums;
    queue *queues;
    float *memory, *columns, *scatters, *factor_rows, *folded;
};

static void clear_sums(void *object) {
    g_free(((eg_outer_sums *)object)->queues);
    g_free(((eg_outer_sums *)object)->memory);
}

eg_outer_sums *eg_outer_sums_new(size_t dim, size_t factors, size_t targets, double *sums, GError **err) {
    const size_t triangle = eg_triangle_size(dim), vectors = MOST_VECTORS * eg_padded(dim),
                 queued = vectors + MOST_GROUPS * factors;
    float *next = eg_alloc((targets + 1) * queued + (MOST_GROUPS + factors) * triangle, sizeof *next, err);
    if (!next) return nullptr;
    eg_outer_sums *outer = eg_object_new(sizeof *outer, clear_sums);
    *outer = (eg_outer_sums){eg_kernels_best(), dim, factors, targets, triangle, .queues = g_new0(queue, targets),
                             .memory = next};
    outer->sums = sums;
    for (size_t i = 0; i < targets; i++, next += queued)
        outer->queues[i] = (queue){.vectors = next, .factors = next + vectors};
    outer->columns = next;
    outer->factor_rows = next + vectors;
    outer->scatters = next + queued;
    outer->folded = outer->scatters + MOST_GROUPS * triangle;
    return outer;
}

static void flush(eg_outer_sums *outer, size_t target) {
    const eg_kernels *kernels = outer->kernels;
    queue *waiting = &outer->queues[target];
    const size_t dim = outer->dim, stride = eg_padded(dim), size = outer->factors * outer->triangle;
    kernels->transpose(waiting->starts[waiting->groups], dim, waiting->vectors, stride, outer->columns, MOST_VECTORS);
    float *strip = outer->scatters;
    for (const size_t *start = waiting->starts; start < waiting->starts + waiting->groups; start++)
        for (size_t first = 0; first < dim;) {
            const size_t width = strip_width(dim, first);
            kernels->product(dim - first, start[1] - *start, width, outer->columns + first * MOST_VECTORS + *start,
                             MOST_VECTORS, waiting->vectors + *start * stride + first, stride, strip, width);
            strip += (dim - first) * width;
            first += width;
        }
    kernels->transpose(waiting->groups, outer->factors, waiting->factors, outer->factors, outer->factor_rows,
                       MOST_GROUPS);
    kernels->product(outer->factors, waiting->groups, outer->triangle, outer->factor_rows, MOST_GROUPS, outer->scatters,
                     outer->triangle, outer->folded, outer->triangle);
    kernels->add_to_doubles(size, outer->folded, outer->sums + target * size);
    waiting->groups = 0;
}

float *eg_outer_sums_begin(eg_outer_sums *outer, size_t target) {
    const queue *waiting = &outer->queues[target];
    if (waiting->groups == MOST_GROUPS || waiting->starts[waiting->groups] + EG_GROUP_VECTORS > MOST_VECTORS)
        flush(outer, target);
    return waiting->vectors + waiting->starts[waiting->groups] * eg_padded(outer->dim);
}

float *eg_outer_sums_end(eg_outer_sums *outer, size_t target, size_t count) {
    queue *waiting = &outer->queues[target];
    waiting->starts[waiting->groups + 1] = waiting->starts[waiting->groups] + count;
    return waiting->factors + waiting->groups++ * outer->factors;
}

void eg_outer_sums_finish(eg_outer_sums *outer) {
    for (size_t target = 0; target < outer->targets; target++)
        if (outer->queues[target].groups > 0) flush(outer, target);
}
