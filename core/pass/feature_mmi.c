#include "core/pass/feature_mmi.h"

static constexpr double MOMENTUM = 0.9;
static constexpr double SQUARES_MEMORY = 0.99;

const eg_feature_mmi_shape eg_feature_mmi_shape_defaults = {.units = 256, .layers = 2};
const eg_opt eg_feature_mmi_shape_spec[] = {
    {"-unitN", EG_INT, offsetof(eg_feature_mmi_shape, units), 1, 2048, "in each layer; rounded up to a multiple of 16"},
    {"-layerN", EG_INT, offsetof(eg_feature_mmi_shape, layers), 1, EG_MOST_LAYERS, "how many layers"},
    {}};

const eg_feature_mmi_opts eg_feature_mmi_defaults = {.rate = 1e-3, .last_rate = 1e-3, .fraction = 1, .batch = 4000};
#define FIELD(name) offsetof(eg_feature_mmi_opts, name)
const eg_opt eg_feature_mmi_spec[] = {
    {"-rate", EG_REAL, FIELD(rate), 0, 0.1, "the size of the first step; 0 with -lastRate 0 only measures the score"},
    {"-lastRate", EG_REAL, FIELD(last_rate), 0, 0.1, "that of the last"},
    {"-decay", EG_REAL, FIELD(decay), 0, 10, "each step shrinks the weights by this much, times its size"},
    {"-jitter", EG_REAL, FIELD(jitter), 0, 10,
     "pass each utterance through a random affine map, this far from the identity, as if its FSA matrix were off"},
    {"-noise", EG_REAL, FIELD(noise), 0, 10, "the deviation of noise added to the frames"},
    {"-penalty", EG_REAL, FIELD(penalty), 0, 10, "on the squares of the offsets"},
    {"-fraction", EG_REAL, FIELD(fraction), 1e-6, 1, "use only this share of the utterances, drawn anew for each pass"},
    {"-batch", EG_INT, FIELD(batch), 1, 100000000, "the frames for each step, at least"},
    {}};

static void clear_trainer(void *object) {
    eg_feature_mmi *self = object;
    eg_unref(self->weights);
    eg_unref(self->momentum);
    eg_unref(self->squares);
}

/* Of the one feature that all the codebooks model; 0 on error. */
static size_t dimension_of(const eg_system *system, GError **err) {
    eg_auto eg_mixtures *mixtures = eg_mixtures_of(eg_system_distribs(system), err);
    if (!mixtures) return 0;
    if (mixtures->feature_count != 1)
        return eg_fail(err, EG_ESTATE, "feature-space MMI needs codebooks that all model one feature");
    return mixtures->largest_dim;
}

eg_feature_mmi *eg_feature_mmi_new(const eg_system *system, const eg_feature_mmi_shape *shape, GError **err) {
    eg_auto eg_feature_mmi *self = eg_object_new(sizeof *self, clear_trainer);
    const size_t units = eg_padded((size_t)shape->units);
    const bool ok = (self->dim = dimension_of(system, err)) &&
                    (self->weights = eg_offsets_start(self->dim, units, (size_t)shape->layers, &self->random, err)) &&
                    (self->momentum = eg_matrix_new(self->weights->rows, units, err)) &&
                    (self->squares = eg_matrix_new(self->weights->rows, units, err));
    return ok ? eg_ref(self) : nullptr;
}

typedef struct {
    const eg_mixtures *mixtures;
    const eg_matrix *frames;
    eg_matrix *slopes;
    float *scratch;
} sloper;

/* A Gaussian's parameters are [mean / variance, -1 / (2 variance), ...]. */
static bool add_slopes(void *context, const eg_batch *batch, [[maybe_unused]] GError **err) {
    const sloper *work = context;
    const eg_kernels *kernels = work->mixtures->kernels;
    const eg_packed_book *book = &work->mixtures->books[batch->book];
    const eg_matrix *transform = work->mixtures->spaces[book->space].transform;
    const size_t dim = batch->dim, stride = eg_padded(2 * dim);
    float *sums = work->scratch, *shares = sums + EG_BATCH * stride;
    kernels->transpose(book->count, batch->count, batch->shares, batch->lanes, shares, book->count);
    kernels->product(batch->count, book->count, stride, shares, book->count, book->parameters, eg_terms(dim), sums,
                     stride);
    for (size_t i = 0; i < batch->count; i++, sums += stride) {
        float *slope = work->slopes->data + (batch->visits[i].frame - work->frames->data);
        if (!transform) {
#pragma omp simd
            for (size_t d = 0; d < dim; d++) slope[d] += sums[d] + 2 * sums[dim + d] * batch->visits[i].frame[d];
        }
        for (size_t k = 0; transform && k < dim; k++) {
            const float inner = sums[k] + 2 * sums[dim + k] * batch->terms[k * batch->lanes + i];
#pragma omp simd
            for (size_t d = 0; d < dim; d++) slope[d] += inner * eg_row(transform, k)[d];
        }
    }
    return true;
}

eg_matrix *eg_frame_slopes(const eg_posteriors *posteriors, const eg_matrix *frames, const eg_run *run, GError **err) {
    const eg_mixtures *mixtures = posteriors->mixtures;
    eg_auto eg_matrix *slopes = eg_matrix_new(frames->rows, frames->cols, err);
    g_autofree float *scratch =
        slopes ? eg_alloc(eg_padded(2 * frames->cols) + mixtures->largest_book, EG_BATCH * sizeof(float), err) : nullptr;
    return scratch && eg_posteriors_batches(posteriors, true, add_slopes, &(sloper){mixtures, frames, slopes, scratch},
                                            run, err)
               ? eg_ref(slopes)
               : nullptr;
}

typedef struct {
    eg_denominator *denominator;
    const eg_feature_mmi_opts *opts;
    const eg_source *source;
    const eg_offsets *offsets;
    const size_t *utterances; /* of the batch */
    uint64_t seed;
    double *losses; /* by utterance */
} batch_pass;

/* The frames through a random affine map, with the first and the last repeated as far as the offsets reach. */
static eg_matrix *jittered(const eg_matrix *frames, double jitter, double noise, eg_random *random, GError **err) {
    const size_t dim = frames->cols, stride = eg_padded(dim);
    eg_auto eg_matrix *padded = eg_matrix_new(frames->rows + 2 * (size_t)EG_OFFSET_REACH, dim, err);
    g_autofree float *map = padded ? eg_alloc(dim + 1 + frames->rows, stride * sizeof *map, err) : nullptr;
    if (!map) return nullptr;
    float *bias = map + dim * stride, *moved = bias + stride;
    for (size_t i = 0; i <= dim; i++)
        for (size_t d = 0; d < dim; d++)
            map[i * stride + d] = (float)((i == d) + jitter * eg_random_normal(random) / (i < dim ? sqrt((double)dim) : 2));
    eg_kernels_best()->product(frames->rows, dim, stride, frames->data, dim, map, stride, moved, stride);
    for (size_t t = 0; t < padded->rows; t++) {
        const float *row = moved + (CLAMP(t, EG_OFFSET_REACH, frames->rows + EG_OFFSET_REACH - 1) - EG_OFFSET_REACH) * stride;
        for (size_t d = 0; d < dim; d++) eg_row(padded, t)[d] = row[d] + bias[d];
        for (size_t d = 0; noise > 0 && d < dim; d++) eg_row(padded, t)[d] += (float)(noise * 3.46 * (eg_random_uniform(random) - 0.5));
    }
    return eg_ref(padded);
}

static bool find_gradient(void *context, eg_task *task, GError **err) {
    const batch_pass *work = context;
    const eg_offsets *offsets = work->offsets;
    const size_t utterance = work->utterances[task->index];
    eg_worker *worker = eg_source_worker(work->source, task, err);
    g_autoptr(GPtrArray) features = worker ? eg_source_features(work->source, utterance, nullptr, task->run, err) : nullptr;
    if (!features) return false;
    const eg_matrix *plain = features->pdata[0];
    eg_auto eg_matrix *in = jittered(plain, work->opts->jitter, work->opts->noise, &(eg_random){work->seed + utterance}, err);
    eg_auto eg_matrix *moved = in ? eg_matrix_new(plain->rows, plain->cols, err) : nullptr;
    g_autofree float *activities =
        moved ? eg_alloc(plain->rows, eg_offsets_width(offsets) * sizeof *activities, err) : nullptr;
    if (!activities) return false;
    eg_offsets_apply(offsets, eg_row(in, EG_OFFSET_REACH), moved->rows, activities, moved->data);

    eg_auto eg_posteriors *posteriors = eg_posteriors_new(work->source->mixtures, work->source->system);
    eg_posteriors_begin(posteriors, (const eg_matrix *[]){moved});
    if (!eg_denominator_posteriors(work->denominator, worker->table, utterance, posteriors, &work->losses[utterance],
                                   task->run, err))
        return false;
    eg_auto eg_matrix *slopes = eg_frame_slopes(posteriors, moved, task->run, err);
    for (size_t i = 0; slopes && i < slopes->rows * slopes->cols; i++)
        slopes->data[i] -= (float)work->opts->penalty * (moved->data[i] - eg_row(in, EG_OFFSET_REACH)[i]);
    return slopes && (task->result = eg_matrix_new(offsets->weights->rows, offsets->weights->cols, err)) &&
           eg_offsets_gradient(offsets, activities, slopes, task->result, err);
}

static bool add_gradients(void *into, const void *from, [[maybe_unused]] GError **err) {
    const eg_matrix *sum = into, *more = from;
#pragma omp simd
    for (size_t i = 0; i < sum->rows * sum->cols; i++) sum->data[i] += more->data[i];
    return true;
}

/* The gradient's memory becomes that of the new weights. */
static bool take_step(eg_feature_mmi *self, eg_matrix *gradient, double rate, double decay, GError **err) {
    const size_t count = gradient->rows * gradient->cols;
    if (!eg_all_finite(gradient->data, count))
        return eg_fail(err, EG_EDATA, "the offsets have grown out of bounds; start again with a lower -rate");
    const double steps = (double)++self->steps;
    const float size = (float)(rate * sqrt(1 - pow(SQUARES_MEMORY, steps)) / (1 - pow(MOMENTUM, steps)));
    const float kept = (float)(1 - rate * decay), *weights = self->weights->data;
    float *momentum = self->momentum->data, *squares = self->squares->data, *values = gradient->data;
#pragma omp simd
    for (size_t i = 0; i < count; i++) {
        /* The constants keep the means of a unit that never fires from becoming subnormal, and slow. */
        momentum[i] += (float)(1 - MOMENTUM) * (values[i] + 1e-20F - momentum[i]);
        squares[i] += (float)(1 - SQUARES_MEMORY) * (values[i] * values[i] + 1e-8F - squares[i]);
        values[i] = kept * weights[i] + size * momentum[i] / sqrtf(squares[i]);
    }
    eg_assign(&self->weights, gradient);
    return true;
}

/* A random share of the utterances that have labels, in a random order. */
static GArray *draw_utterances(const eg_labels *labels, double fraction, eg_random *random) {
    GArray *drawn = g_array_new(false, false, sizeof(size_t));
    for (size_t i = 0; i < labels->corpus->count; i++) {
        if (!labels->alignments[i]) continue;
        size_t *order = (size_t *)g_array_append_val(drawn, i)->data;
        const size_t place = eg_random_below(random, drawn->len);
        order[drawn->len - 1] = order[place];
        order[place] = i;
    }
    return g_array_set_size(drawn, (guint)ceil(fraction * drawn->len));
}

typedef struct {
    const eg_run *run;
    double fraction;
} progress;

static bool poll_pass(void *context, [[maybe_unused]] double fraction) {
    return eg_poll(((const progress *)context)->run, ((const progress *)context)->fraction, nullptr);
}

bool eg_feature_mmi_train(eg_feature_mmi *self, eg_denominator *denominator, const eg_feature_mmi_opts *opts,
                          eg_pass_report *report, const eg_run *run, GError **err) {
    const eg_labels *labels = denominator->labels;
    const size_t dim = eg_denominator_check(denominator, err) ? dimension_of(denominator->system, err) : 0;
    if (dim && dim != self->dim)
        return eg_fail(err, EG_ESHAPE, "the offsets have %zu dimensions, but the codebooks have %zu", self->dim, dim);
    eg_auto eg_source *source = dim ? eg_source_open(denominator->system, labels->corpus, run, err) : nullptr;
    if (!source) return false;
    g_autoptr(GArray) drawn = draw_utterances(labels, opts->fraction, &self->random);
    g_autofree double *losses = g_new0(double, labels->corpus->count);
    const size_t *order = (const size_t *)drawn->data;
    batch_pass work = {denominator, opts, source, .seed = eg_random_bits(&self->random), .losses = losses};
    *report = (eg_pass_report){drawn->len};
    for (size_t first = 0, end = 0; first < drawn->len; first = end) {
        size_t frames = 0;
        while (end < drawn->len && frames < (size_t)opts->batch) frames += labels->alignments[order[end++]]->frames;
        report->frames += (double)frames;
        progress done = {run, (double)first / drawn->len};
        eg_auto eg_offsets *offsets = eg_offsets_new(self->weights, dim, err);
        work.offsets = offsets, work.utterances = order + first;
        eg_auto eg_matrix *gradient =
            offsets ? eg_parallel_sum(&(eg_loop){end - first, &work, find_gradient}, add_gradients,
                                      &(eg_run){(int)eg_workers(run), poll_pass, &done}, err)
                    : nullptr;
        const double rate = opts->rate + (opts->last_rate - opts->rate) * done.fraction;
        if (!gradient || (rate > 0 && !take_step(self, gradient, rate, opts->decay, err))) return false;
    }
    for (size_t i = 0; i < labels->corpus->count; i++) report->cost_per_frame += losses[i] / report->frames;
    return true;
}
