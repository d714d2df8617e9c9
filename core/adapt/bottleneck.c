/* Frames lie in the vector lanes: a layer's activities have a row for each unit, and then a row of ones. */
#include "core/adapt/bottleneck.h"

#include "core/simd/simd.h"

/* The frames of one task. The stride is odd in cache lines, which spreads the rows over the cache. */
enum { BLOCK = 256, STRIDE = BLOCK + EG_LANES };

static constexpr double MOMENTUM = 0.9;
static constexpr double SQUARES_MEMORY = 0.99;

const eg_bottleneck_shape eg_bottleneck_defaults = {.units = 256, .layers = 3, .dim = 40};
const eg_opt eg_bottleneck_spec[] = {
    {"-unitN", EG_INT, offsetof(eg_bottleneck_shape, units), 1, 4096, "the rectified units in a layer"},
    {"-layerN", EG_INT, offsetof(eg_bottleneck_shape, layers), 1, EG_MOST_LAYERS, "how many such layers"},
    {"-dimN", EG_INT, offsetof(eg_bottleneck_shape, dim), 1, 4096, "the dimensions of the result"},
    {}};

static void clear_net(void *object) {
    g_free(((eg_bottleneck *)object)->weights);
    g_ptr_array_unref(((eg_bottleneck *)object)->scratch);
}

static void add_layer(eg_bottleneck *net, size_t inputs, size_t outputs, bool has_bias, bool rectifies) {
    const size_t cols = inputs + has_bias;
    net->layers[net->layer_count++] = (eg_layer){inputs, outputs, cols, eg_padded(cols), net->size, rectifies};
    net->size += outputs * eg_padded(cols);
}

eg_bottleneck *eg_bottleneck_new(size_t inputs, size_t classes, const eg_bottleneck_shape *shape, GError **err) {
    if (!eg_check_options(eg_bottleneck_spec, shape, err)) return nullptr;
    eg_auto eg_bottleneck *net = eg_object_new(sizeof *net, clear_net);
    net->scratch = g_ptr_array_new_with_free_func((GDestroyNotify)eg_unref);
    const size_t units = (size_t)shape->units, dim = (size_t)shape->dim;
    for (int i = 0; i < shape->layers; i++) add_layer(net, i ? units : inputs, units, true, true);
    add_layer(net, units, dim, false, false);
    add_layer(net, dim, classes, true, false);
    if (!(net->weights = eg_alloc(net->size, 4 * sizeof(float), err))) return nullptr;
    net->transposed = net->weights + net->size;
    net->momentum = net->transposed + net->size;
    net->squares = net->momentum + net->size;
    for (const eg_layer *layer = net->layers; layer < net->layers + net->layer_count; layer++)
        for (size_t i = 0; i < layer->outputs; i++)
            for (size_t j = 0; j < layer->inputs; j++)
                net->weights[layer->first + i * layer->stride + j] =
                    (float)(eg_random_normal(&net->random) / sqrt((double)layer->inputs));
    return eg_ref(net);
}

eg_matrix *eg_bottleneck_matrix(const eg_bottleneck *net, size_t layer, GError **err) {
    const eg_layer *is = &net->layers[layer];
    eg_matrix *matrix = eg_matrix_new(is->outputs, is->cols, err);
    for (size_t i = 0; matrix && i < is->outputs; i++)
        memcpy(eg_row(matrix, i), net->weights + is->first + i * is->stride, is->cols * sizeof(float));
    return matrix;
}

/* A worker's memory. */
typedef struct {
    float *inputs[EG_MOST_LAYERS + 2]; /* of each layer */
    float *slopes, *earlier_slopes;    /* by a layer's outputs, and by its inputs */
    float *by_frame;                   /* a layer's inputs, with a row for each frame */
    float *ones;
    float *memory;
} scratch;

static void clear_scratch(void *object) { g_free(((scratch *)object)->memory); }

static scratch *scratch_new(const eg_bottleneck *net, GError **err) {
    size_t rows = 0, widest = BLOCK;
    for (const eg_layer *layer = net->layers; layer < net->layers + net->layer_count; layer++) {
        rows += layer->inputs + 1;
        widest = MAX(widest, MAX(layer->outputs, layer->stride));
    }
    eg_auto scratch *own = eg_object_new(sizeof *own, clear_scratch);
    float *next = own->memory = eg_alloc(rows + 3 * widest + widest / STRIDE + 1, STRIDE * sizeof(float), err);
    if (!next) return nullptr;
    for (size_t i = 0; i < net->layer_count; i++) {
        own->inputs[i] = next;
        next += (net->layers[i].inputs + 1) * STRIDE;
        for (float *one = next - STRIDE; one < next; one++) *one = 1;
    }
    own->slopes = next;
    own->earlier_slopes = own->slopes + widest * STRIDE;
    own->by_frame = own->earlier_slopes + widest * STRIDE;
    own->ones = own->by_frame + widest * STRIDE;
    for (size_t i = 0; i < widest; i++) own->ones[i] = 1;
    return eg_ref(own);
}

typedef struct {
    const eg_bottleneck *net;
    const eg_kernels *kernels;
    const eg_example *examples;
    size_t count;
} batch;

/* Leaves the classes' scores in own->slopes, in rows of BLOCK. */
static void go_forward(const batch *work, const scratch *own, const eg_example *examples, size_t count) {
    const eg_bottleneck *net = work->net;
    const size_t inputs = net->layers[0].inputs;
    for (size_t t = 0; t < BLOCK; t++)
        memcpy(own->by_frame + t * inputs, examples[MIN(t, count - 1)].frame, inputs * sizeof(float));
    work->kernels->transpose(BLOCK, inputs, own->by_frame, inputs, own->inputs[0], STRIDE);
    for (size_t i = 0; i < net->layer_count; i++) {
        const eg_layer *layer = &net->layers[i];
        const bool is_last = i + 1 == net->layer_count;
        float *out = is_last ? own->slopes : own->inputs[i + 1];
        work->kernels->product(layer->outputs, layer->cols, BLOCK, net->weights + layer->first, layer->stride,
                               own->inputs[i], STRIDE, out, is_last ? BLOCK : STRIDE);
        const size_t rectified = layer->rectifies ? layer->outputs * STRIDE : 0;
#pragma omp simd
        for (size_t k = 0; k < rectified; k++) out[k] = MAX(out[k], 0);
    }
}

/* Turns the scores into the loss's derivatives by them, which are zero past `count`, and returns the loss. */
static double compare(const batch *work, const scratch *own, const eg_example *examples, size_t count) {
    const size_t classes = work->net->layers[work->net->layer_count - 1].outputs;
    float peaks[BLOCK], used[BLOCK] = {};
    for (size_t t = 0; t < count; t++) used[t] = 1;
    work->kernels->exp_from_peak(classes, BLOCK, own->slopes, peaks);
    work->kernels->mixture_shares(classes, BLOCK, own->ones, own->slopes, used);
    /* Products of smaller posteriors would be subnormal, and slow. */
#pragma omp simd
    for (size_t k = 0; k < classes * BLOCK; k++) own->slopes[k] = own->slopes[k] > 1e-12F ? own->slopes[k] : 0;
    double loss = 0;
    for (size_t t = 0; t < count; t++) {
        float *posterior = own->slopes + (size_t)examples[t].class * BLOCK + t;
        loss -= logf(MAX(*posterior, 1e-12F));
        *posterior -= 1;
    }
    return loss;
}

static void go_back(const batch *work, const scratch *own, eg_gradient *gradient) {
    const eg_bottleneck *net = work->net;
    float *slopes = own->slopes, *earlier = own->earlier_slopes;
    for (size_t i = net->layer_count, stride = BLOCK; i-- > 0; stride = STRIDE) {
        const eg_layer *layer = &net->layers[i];
        for (size_t t = 1; t <= BLOCK; t++)
            memset(own->by_frame + t * layer->stride - EG_LANES, 0, EG_LANES * sizeof(float));
        work->kernels->transpose(layer->cols, BLOCK, own->inputs[i], STRIDE, own->by_frame, layer->stride);
        work->kernels->product(layer->outputs, BLOCK, layer->stride, slopes, stride, own->by_frame, layer->stride,
                               gradient->slopes + layer->first, layer->stride);
        if (i == 0) return;
        work->kernels->product(layer->inputs, layer->outputs, BLOCK, net->transposed + layer->first, layer->outputs,
                               slopes, stride, earlier, STRIDE);
        const size_t rectified = layer[-1].rectifies ? layer->inputs * STRIDE : 0;
        const float *activities = own->inputs[i];
#pragma omp simd
        for (size_t k = 0; k < rectified; k++) earlier[k] *= activities[k] > 0 ? 1.0F : 0.0F;
        float *spent = slopes;
        slopes = earlier;
        earlier = spent;
    }
}

static bool sum_block(void *context, eg_task *task, GError **err) {
    const batch *work = context;
    const eg_bottleneck *net = work->net;
    void **own = &net->scratch->pdata[task->worker];
    if ((!*own && !(*own = scratch_new(net, err))) || !eg_check_size(net->size, sizeof(float), err)) return false;
    eg_gradient *gradient = task->result = eg_object_new(sizeof *gradient + net->size * sizeof(float), nullptr);
    const eg_example *examples = work->examples + task->index * BLOCK;
    const size_t count = MIN(BLOCK, work->count - task->index * BLOCK);
    go_forward(work, *own, examples, count);
    gradient->size = net->size;
    gradient->loss = compare(work, *own, examples, count);
    go_back(work, *own, gradient);
    return true;
}

static bool add_gradients(void *into, const void *from, [[maybe_unused]] GError **err) {
    eg_gradient *sum = into;
    const eg_gradient *more = from;
    const size_t size = sum->size;
    sum->loss += more->loss;
#pragma omp simd
    for (size_t i = 0; i < size; i++) sum->slopes[i] += more->slopes[i];
    return true;
}

eg_gradient *eg_bottleneck_gradient(eg_bottleneck *net, const eg_example *examples, size_t count, const eg_run *run,
                                    GError **err) {
    batch work = {net, eg_kernels_best(), examples, count};
    for (const eg_layer *layer = net->layers + 1; layer < net->layers + net->layer_count; layer++)
        work.kernels->transpose(layer->outputs, layer->inputs, net->weights + layer->first, layer->stride,
                                net->transposed + layer->first, layer->outputs);
    g_ptr_array_set_size(net->scratch, (int)eg_workers(run));
    return eg_parallel_sum(&(eg_loop){(count + BLOCK - 1) / BLOCK, &work, sum_block}, add_gradients, run, err);
}

bool eg_bottleneck_step(eg_bottleneck *net, const eg_gradient *gradient, double rate, double decay, GError **err) {
    if (!eg_all_finite(gradient->slopes, net->size))
        return eg_fail(err, EG_EDATA, "the layers' sums overflow; scale the feature down, or lower -rate");
    const double steps = (double)++net->steps;
    const float size = (float)(rate * sqrt(1 - pow(SQUARES_MEMORY, steps)) / (1 - pow(MOMENTUM, steps)));
    const float kept = (float)(1 - rate * decay), *slopes = gradient->slopes;
    float *weights = net->weights, *momentum = net->momentum, *squares = net->squares;
    const size_t count = net->size;
#pragma omp simd
    for (size_t i = 0; i < count; i++) {
        /* The small terms keep the numbers of a unit that never fires from becoming subnormal, and slow. */
        momentum[i] += (float)(1 - MOMENTUM) * (slopes[i] + 1e-12F - momentum[i]);
        squares[i] += (float)(1 - SQUARES_MEMORY) * (slopes[i] * slopes[i] + 1e-8F - squares[i]);
        weights[i] = kept * weights[i] - size * momentum[i] / sqrtf(squares[i]);
    }
    return true;
}
