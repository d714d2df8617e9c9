#include "core/adapt/outer_sums.h"
#include "core/adapt/semi_tied.h"

static_assert((size_t)EG_BATCH <= (size_t)EG_GROUP_VECTORS);

static const eg_tally_kind kind = {"semi-tied statistics",
                                   {"in another feature space", "with other Gaussians", "for other classes"}};

static void clear_semi_tied(void *object) {
    eg_unref(((eg_semi_tied *)object)->codebooks);
    g_free(((eg_semi_tied *)object)->classes);
}

int32_t eg_semi_tied_feature(const eg_codebook_set *set, const char *name, GError **err) {
    const size_t count = eg_symbols_count(set->feature_names);
    if (count == 0) return (void)eg_fail(err, EG_ESTATE, "there are no codebooks yet; load a model or train one"), -1;
    if (name) return eg_symbols_need(set->feature_names, name, "feature of the codebooks", err);
    if (count == 1) return 0;
    return (void)eg_fail(err, EG_EARG, "the codebooks have %zu features; choose one with -feature", count), -1;
}

static uint64_t add_matrix(uint64_t mark, const eg_matrix *matrix) {
    return eg_fingerprint(mark, matrix->data, matrix->rows * matrix->cols * sizeof *matrix->data);
}

eg_semi_tied *eg_semi_tied_new(const eg_system *system, const char *feature, const GArray *classes, GError **err) {
    eg_codebook_set *set = eg_system_codebooks(system);
    eg_auto eg_semi_tied *self = eg_object_new(sizeof *self, clear_semi_tied);
    *self = (eg_semi_tied){eg_ref(set), eg_semi_tied_feature(set, feature, err), .global = !classes,
                           .classes = g_new(int32_t, set->books->len), .shape = {&kind, {eg_codebook_space(set)}}};
    if (self->feature < 0) return nullptr;
    if (classes && classes->len != set->books->len)
        return eg_fail_null(err, EG_ESTATE, "the classes were chosen for other codebooks; choose them again");
    for (int32_t i = 0; i < (int32_t)set->books->len; i++) {
        const eg_codebook *book = eg_codebook_at(set, i);
        self->classes[i] = book->feature != self->feature ? -1 : classes ? g_array_index(classes, int32_t, i) : 0;
        if (self->classes[i] < 0) continue;
        if (self->dim && book->means->cols != self->dim)
            return eg_fail_null(err, EG_ESHAPE, "codebook %s has %zu dimensions, but others of its feature have %zu",
                                eg_symbols_name(set->names, i), book->means->cols, self->dim);
        self->dim = book->means->cols;
        self->class_count = MAX(self->class_count, (size_t)self->classes[i] + 1);
        self->shape.marks[1] = add_matrix(add_matrix(self->shape.marks[1], book->means), book->variances);
    }
    if (self->class_count == 0) return eg_fail_null(err, EG_EARG, "no class has a codebook of that feature");
    self->shape.marks[2] = eg_fingerprint(0, self->classes, set->books->len * sizeof *self->classes);
    self->shape.size = self->class_count * (1 + self->dim * eg_triangle_size(self->dim));
    return eg_ref(self);
}

enum { POOL_BITS = 24, FULL_POOL = 1 << POOL_BITS };

typedef struct {
    const eg_semi_tied *self;
    const eg_kernels *kernels;
    eg_outer_sums *outer;
    double *frames;   /* by class */
    float *projected; /* room for a batch's frames */
    uint32_t pool;    /* of small posteriors that no frame has been given yet, in units of prune / FULL_POOL */
} gatherer;

/* Picks the frames of one Gaussian. Whenever the small posteriors add up to `prune`, the frame at hand stands for them
 * all, which leaves the sums unbiased. */
static size_t pick_frames(gatherer *work, const float *shares, size_t count, size_t *picked) {
    const float scale = (float)(FULL_POOL / MAX(work->self->prune, 1e-10));
    int32_t steps[EG_BATCH];
#pragma omp simd
    for (size_t t = 0; t < count; t++) steps[t] = (int32_t)MIN(shares[t] * scale, (float)FULL_POOL);
    size_t kept = 0;
    uint32_t pool = work->pool;
    for (size_t t = 0; t < count; t++) {
        pool += (uint32_t)steps[t];
        picked[kept] = t;
        kept += pool >> POOL_BITS;
        pool %= FULL_POOL;
    }
    work->pool = pool;
    return kept;
}

static bool add_batch(void *context, const eg_batch *batch, GError **err) {
    gatherer *work = context;
    if (work->self->classes[batch->book] < 0) return true;
    if (!isfinite(batch->cost))
        return eg_fail(err, EG_EDATA, "the feature is too large to model; take its logarithm or scale it");
    const size_t class = (size_t)work->self->classes[batch->book], dim = batch->dim, stride = batch->stride;
    const eg_codebook *book = eg_codebook_at(work->self->codebooks, batch->book);
    const float *frames = book->tied_class < 0 ? batch->frames : work->projected;
    if (book->tied_class >= 0)
        work->kernels->transpose(dim, batch->lanes, batch->terms, batch->lanes, work->projected, stride);
    for (size_t g = 0; g < book->means->rows; g++) {
        size_t picked[EG_BATCH];
        const float *shares = batch->shares + g * batch->lanes;
        const size_t count = pick_frames(work, shares, batch->count, picked);
        if (count == 0) continue;
        float *vectors = eg_outer_sums_begin(work->outer, class);
        for (size_t i = 0; i < count; i++) {
            const float weight = MAX(shares[picked[i]], (float)work->self->prune);
            work->kernels->scaled_difference(dim, frames + picked[i] * stride, eg_row(book->means, g), sqrtf(weight),
                                             vectors + i * stride);
            work->frames[class] += weight;
        }
        float *precisions = eg_outer_sums_end(work->outer, class, count);
        const float *variances = eg_row(book->variances, g);
#pragma omp simd
        for (size_t d = 0; d < dim; d++) precisions[d] = 1 / variances[d];
    }
    return true;
}

void *eg_semi_tied_gather(void *semi_tied, const eg_posteriors *posteriors, const eg_run *run, GError **err) {
    const eg_semi_tied *self = semi_tied;
    eg_auto eg_tally *tally = eg_tally_new(&self->shape, err);
    eg_auto eg_outer_sums *outer =
        tally ? eg_outer_sums_new(self->dim, self->dim, self->class_count, tally->sums + self->class_count, err)
              : nullptr;
    if (!outer) return nullptr;
    g_autofree float *projected = g_new(float, eg_padded(self->dim) * EG_BATCH);
    gatherer work = {self, posteriors->mixtures->kernels, outer, tally->sums, projected, FULL_POOL / 2};
    if (!eg_posteriors_batches(posteriors, true, add_batch, &work, run, err)) return nullptr;
    eg_outer_sums_finish(outer);
    return eg_ref(tally);
}
