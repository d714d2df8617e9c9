#include "core/adapt/book_classes.h"
#include "core/adapt/fsa.h"
#include "core/adapt/outer_sums.h"
#include "core/adapt/semi_tied.h"
#include "core/linalg/linalg.h"

/* A smaller posterior adds nothing that floats would keep. */
static constexpr float SMALLEST_POSTERIOR = 1e-6F;

static const eg_tally_kind kind = {"FSA statistics", {"in another feature space", "with other Gaussians"}};

static void clear_fsa(void *object) {
    eg_fsa *fsa = object;
    if (fsa->parts) return g_ptr_array_unref(fsa->parts);
    g_array_unref(fsa->classes);
    g_ptr_array_unref(fsa->transforms);
}

static eg_fsa *new_of_codebooks(const eg_system *system, const char *feature, GError **err) {
    const eg_codebook_set *set = eg_system_codebooks(system);
    const int32_t number = eg_semi_tied_feature(set, feature, err);
    if (number < 0) return nullptr;
    g_autoptr(GArray) classes = eg_classes_present(set, number);
    eg_auto eg_semi_tied *tied = eg_semi_tied_new(system, feature, classes, err);
    if (!tied) return nullptr;
    const size_t dim = tied->dim, size = 2 + tied->class_count * dim * (eg_padded(dim + 1) + eg_triangle_size(dim + 1));
    eg_fsa *fsa = eg_object_new(sizeof *fsa, clear_fsa);
    *fsa =
        (eg_fsa){dim, tied->class_count, g_array_ref(classes), g_ptr_array_new_with_free_func((GDestroyNotify)eg_unref),
                 .shape = {&kind, {tied->shape.marks[0], tied->shape.marks[1]}, size}};
    g_ptr_array_set_size(fsa->transforms, (int)fsa->class_count);
    for (int32_t i = 0; i < (int32_t)classes->len; i++) {
        const int32_t class = g_array_index(classes, int32_t, i), tied_class = eg_codebook_at(set, i)->tied_class;
        if (class >= 0 && tied_class >= 0)
            eg_assign(&fsa->transforms->pdata[class],
                      g_array_index(set->tied_classes, eg_tied_class, tied_class).transform);
    }
    return fsa;
}

static bool add_part(eg_fsa *whole, const eg_system *system, const eg_node *range, GError **err) {
    eg_fsa *part = new_of_codebooks(system, range->name, err);
    if (!part) return false;
    part->first = (size_t)range->params.first;
    part->first_sum = whole->shape.size;
    g_ptr_array_add(whole->parts, part);
    whole->shape.size += part->shape.size;
    for (size_t i = 0; i < 2; i++)
        whole->shape.marks[i] = eg_fingerprint(whole->shape.marks[i], &part->shape.marks[i], sizeof(uint64_t));
    bool fits = part->dim == range->form.cols;
    for (size_t i = 0; i + 1 < whole->parts->len; i++) {
        const eg_fsa *other = whole->parts->pdata[i];
        fits &= other->first + other->dim <= part->first || part->first + part->dim <= other->first;
    }
    return fits || eg_fail(err, EG_ESHAPE,
                           "%s overlaps another range of the FSA step's result, or is not as wide as its "
                           "codebooks",
                           range->name);
}

eg_fsa *eg_fsa_new(const eg_system *system, const char *feature, GError **err) {
    const eg_pipeline *pipeline = eg_system_features(system)->pipeline;
    const eg_symbols *used = eg_system_codebooks(system)->feature_names;
    const eg_node *source =
        feature && eg_symbols_find(used, feature) < 0 ? eg_pipeline_find(pipeline, feature) : nullptr;
    if (!source) return new_of_codebooks(system, feature, err);
    eg_auto eg_fsa *whole = eg_object_new(sizeof *whole, clear_fsa);
    *whole = (eg_fsa){source->form.cols, .shape = {&kind}, g_ptr_array_new_with_free_func((GDestroyNotify)eg_unref)};
    for (int32_t i = 0; i < (int32_t)eg_symbols_count(used); i++) {
        const eg_node *node = eg_pipeline_find(pipeline, eg_symbols_name(used, i));
        if (node && node->step && strcmp(node->type->name, "split") == 0 &&
            &pipeline->nodes[*node->sources] == source && !add_part(whole, system, node, err))
            return nullptr;
    }
    if (whole->parts->len > 0) return eg_ref(whole);
    return eg_fail_null(err, EG_ESTATE,
                        "no codebook models the result of the FSA step, %s; make FSA the last step to their feature",
                        feature);
}

static bool check_shape(const eg_fsa *fsa, const eg_matrix *matrix, GError **err) {
    return !matrix || (matrix->rows == fsa->dim && matrix->cols == fsa->dim + 1) ||
           eg_fail(err, EG_ESHAPE, "the FSA matrix is %zux%zu, but the codebooks need %zux%zu", matrix->rows,
                   matrix->cols, fsa->dim, fsa->dim + 1);
}

bool eg_fsa_block(const eg_fsa *whole, const eg_fsa *part, const eg_matrix *matrix, eg_matrix **block, GError **err) {
    if (!matrix) return true;
    if (!check_shape(whole, matrix, err) || !(*block = eg_matrix_new(part->dim, part->dim + 1, err))) return false;
    for (size_t i = 0; i < part->dim; i++) {
        const float *row = eg_row(matrix, part->first + i);
        for (size_t j = 0; j < whole->dim; j++)
            if (row[j] != 0 && j - part->first >= part->dim)
                return eg_fail(err, EG_ESTATE, "an FSA matrix that mixes streams cannot be refined; clear it first");
        memcpy(eg_row(*block, i), row + part->first, part->dim * sizeof *row);
        eg_row(*block, i)[part->dim] = row[whole->dim];
    }
    return true;
}

double *eg_fsa_square(const eg_fsa *fsa, const eg_matrix *matrix, GError **err) {
    const size_t cols = fsa->dim + 1;
    if (!check_shape(fsa, matrix, err)) return nullptr;
    double *square = eg_alloc(cols, cols * sizeof *square, err);
    for (size_t i = 0; square && i < cols * cols; i++)
        square[i] = matrix && i < fsa->dim * cols ? matrix->data[i] : (float)(i % (cols + 1) == 0);
    return square;
}

typedef struct {
    const eg_fsa *fsa;
    const eg_mixtures *mixtures;
    eg_tally tally; /* borrows its sums */
    eg_outer_sums *outer;
    size_t stride; /* of a vector e */
    /* Rows of `stride`: the transposed inverse of the present matrix, if there is one; then room for a batch's e. */
    float *undo, *adapted, *vectors, *linear;
    /* The first 2 dim parameters of each Gaussian in a column; and in lanes, their expectation for each frame. */
    float *parameters, *expected;
    float *memory; /* of all those */
} gatherer;

static void find_vectors(const gatherer *work, const eg_batch *batch) {
    float *rows = work->undo ? work->adapted : work->vectors;
    for (size_t t = 0; t < batch->count; t++) {
        memcpy(rows + t * work->stride, batch->frames + t * batch->stride, batch->dim * sizeof *rows);
        rows[t * work->stride + batch->dim] = 1;
    }
    if (work->undo)
        work->mixtures->kernels->product(batch->count, batch->dim + 1, work->stride, rows, work->stride, work->undo,
                                         work->stride, work->vectors, work->stride);
}

static void add_by_frame(const gatherer *work, const eg_batch *batch, size_t class) {
    for (size_t t = 0; t < batch->count; t++) {
        memcpy(eg_outer_sums_begin(work->outer, class), work->vectors + t * work->stride, work->stride * sizeof(float));
        float *precisions = eg_outer_sums_end(work->outer, class, 1);
        for (size_t d = 0; d < batch->dim; d++) precisions[d] = -2 * work->expected[(batch->dim + d) * EG_BATCH + t];
    }
}

static void add_by_gaussian(const gatherer *work, const eg_batch *batch, const eg_packed_book *book, size_t class) {
    for (size_t g = 0; g < book->count; g++) {
        const float *shares = batch->shares + g * batch->lanes;
        float *vectors = eg_outer_sums_begin(work->outer, class);
        size_t count = 0;
        for (size_t t = 0; t < batch->count; t++)
            if (shares[t] > SMALLEST_POSTERIOR * batch->weights[t])
                work->mixtures->kernels->filter(work->stride, 1, &(float){sqrtf(shares[t])},
                                                work->vectors + t * work->stride, 0, vectors + count++ * work->stride);
        if (count == 0) continue;
        float *precisions = eg_outer_sums_end(work->outer, class, count);
        const float *halves = book->parameters + g * eg_terms(batch->dim) + batch->dim;
        for (size_t d = 0; d < batch->dim; d++) precisions[d] = -2 * halves[d];
    }
}

/* The part of the batch's expected log density that depends on the frames. */
static double varying_part(const gatherer *work, const eg_batch *batch) {
    double sum = 0;
    for (size_t i = 0; i < 2 * batch->dim; i++) {
        const float *expected = work->expected + i * EG_BATCH, *terms = batch->terms + i * batch->lanes;
        float part = 0;
#pragma omp simd reduction(+ : part)
        for (size_t t = 0; t < batch->count; t++) part += expected[t] * terms[t];
        sum += part;
    }
    return sum;
}

static void add_batch(const gatherer *work, const eg_batch *batch) {
    const int32_t class = g_array_index(work->fsa->classes, int32_t, batch->book);
    if (class < 0) return;
    const eg_kernels *kernels = work->mixtures->kernels;
    const eg_packed_book *book = &work->mixtures->books[batch->book];
    const size_t dim = batch->dim, stride = work->stride;
    find_vectors(work, batch);
    kernels->transpose(book->count, 2 * dim, book->parameters, eg_terms(dim), work->parameters, book->count);
    kernels->product(2 * dim, book->count, batch->lanes, work->parameters, book->count, batch->shares, batch->lanes,
                     work->expected, EG_BATCH);
    kernels->product(dim, batch->count, stride, work->expected, EG_BATCH, work->vectors, stride, work->linear, stride);
    kernels->add_to_doubles(dim * stride, work->linear, eg_fsa_linear(work->fsa, &work->tally, (size_t)class));
    /* A group of vectors costs as much as `dim` vectors within one. */
    if (book->count * (dim + batch->count) < batch->count * dim)
        add_by_gaussian(work, batch, book, (size_t)class);
    else
        add_by_frame(work, batch, (size_t)class);
    for (size_t t = 0; t < batch->count; t++) work->tally.sums[0] += batch->weights[t];
    *eg_fsa_constant(&work->tally) -= batch->cost + varying_part(work, batch);
}

static bool add_to_parts(void *gatherers, const eg_batch *batch, [[maybe_unused]] GError **err) {
    for (const gatherer *work = gatherers; work->fsa; work++) add_batch(work, batch);
    return true;
}

static bool find_undo(const gatherer *work, const eg_matrix *present, GError **err) {
    const size_t dim = work->fsa->dim, cols = dim + 1;
    g_autofree double *inverse = eg_fsa_square(work->fsa, present, err);
    if (!inverse) return false;
    if (!eg_invert(cols, inverse, nullptr, err)) return eg_fail_within(err, "the FSA matrix cannot be refined: ");
    for (size_t i = 0; i < cols * cols; i++) work->undo[i % cols * work->stride + i / cols] = (float)inverse[i];
    return true;
}

static bool start_gatherer(gatherer *work, const eg_matrix *present, GError **err) {
    const eg_fsa *fsa = work->fsa;
    const size_t dim = fsa->dim, stride = eg_padded(dim + 1), batch = EG_BATCH * stride, square = (dim + 1) * stride;
    const size_t floats = 2 * (batch + square + dim * (EG_BATCH + work->mixtures->largest_book));
    work->outer = eg_outer_sums_new(dim + 1, dim, fsa->class_count, eg_fsa_triangles(fsa, &work->tally), err);
    if (!work->outer || !(work->memory = eg_alloc(floats, sizeof(float), err))) return false;
    work->stride = stride;
    work->undo = present ? work->memory : nullptr;
    work->adapted = work->memory + square;
    work->vectors = work->adapted + batch;
    work->linear = work->vectors + batch;
    work->expected = work->linear + square;
    work->parameters = work->expected + 2 * dim * EG_BATCH;
    return !present || find_undo(work, present, err);
}

eg_tally *eg_fsa_gather(const eg_fsa *fsa, const eg_posteriors *posteriors, const eg_matrix *present, const eg_run *run,
                        GError **err) {
    eg_auto eg_tally *tally = eg_tally_new(&fsa->shape, err);
    const size_t count = fsa->parts ? fsa->parts->len : 1;
    g_autofree gatherer *gatherers = g_new0(gatherer, count + 1);
    bool ok = tally != nullptr;
    for (size_t i = 0; ok && i < count; i++) {
        const eg_fsa *part = fsa->parts ? fsa->parts->pdata[i] : fsa;
        gatherers[i] = (gatherer){part, posteriors->mixtures, eg_fsa_part_tally(part, tally)};
        eg_auto eg_matrix *block = nullptr;
        ok = eg_fsa_block(fsa, part, present, &block, err) && start_gatherer(&gatherers[i], block, err);
    }
    ok = ok && eg_posteriors_batches(posteriors, true, add_to_parts, gatherers, run, err);
    for (gatherer *work = gatherers; work->fsa; work++) {
        if (ok) eg_outer_sums_finish(work->outer);
        eg_unref(work->outer);
        g_free(work->memory);
    }
    return ok ? eg_ref(tally) : nullptr;
}
