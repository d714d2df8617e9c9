#include "core/adapt/semi_tied.h"

#include "core/adapt/outer_sums.h"
#include "core/adapt/row_update.h"
#include "core/linalg/linalg.h"
#include "core/linalg/matrices.h"

/* A dimension whose frames have less than this share of their Gaussians' variance is held up by the variance floor.
 * Stretching it would gain likelihood without end, so its row stays. */
static constexpr double SMALLEST_SPREAD = 0.01;
/* So does one that the others predict to within this share: A would leave only rounding errors in it. */
static constexpr double SMALLEST_RESIDUE = 1e-3;

const eg_semi_tied_opts eg_semi_tied_defaults = {.min_frames = 1000, .smoothing = 10, .sweeps = 40};
const eg_opt eg_semi_tied_spec[] = {
    {"-minFrames", EG_REAL, offsetof(eg_semi_tied_opts, min_frames), 1, 1e12, "the frames that a transform needs"},
    {"-smoothing", EG_REAL, offsetof(eg_semi_tied_opts, smoothing), 1e-3, 1e9,
     "how many frames' worth of evidence there is for changing nothing"},
    {"-iterationN", EG_INT, offsetof(eg_semi_tied_opts, sweeps), 1, 100000, "the most sweeps over the rows"},
    {}};

#define FIELD(name) offsetof(eg_semi_tied_report, name)
const eg_opt eg_semi_tied_fields[] = {
    {"frameN", EG_REAL, FIELD(frames), 0, 0, "frames in the statistics"},
    {"gain", EG_REAL, FIELD(gain), 0, 0, "a lower bound on the rise in log likelihood for a frame, with the Jacobian"},
    {"logDet", EG_REAL, FIELD(log_det), 0, 0, "the Jacobian's part of that; scores leave out a global transform's"},
    {"transformN", EG_SIZE, FIELD(transforms), 0, 0, "transforms estimated"},
    {"starvedN", EG_SIZE, FIELD(starved), 0, 0, "classes with too few frames for one of their own"},
    {}};

const eg_node *eg_semi_tied_step(const eg_semi_tied *self, GError **err) {
    const eg_symbols *features = self->codebooks->feature_names;
    const eg_pipeline *pipeline = self->codebooks->features->pipeline;
    const char *name = eg_symbols_name(features, self->feature);
    const eg_node *own = eg_pipeline_need(pipeline, name, err), *last = own;
    if (!own) return nullptr;
    if (eg_node_reads(last, EG_READS_FSA)) last = &pipeline->nodes[*last->sources]; /* its matrices follow */
    if (strcmp(last->type->name, "matmul") != 0)
        return eg_fail_null(err, EG_ESTATE,
                            "a global transform needs matmul as the last step to %s, not %s; add one with an identity "
                            "matrix, or use classes",
                            name, last->type->name);
    if (last->form.cols != self->dim)
        return eg_fail_null(err, EG_ESHAPE, "%s has %zu coefficients, but its codebooks have %zu", name,
                            last->form.cols, self->dim);
    g_autofree bool *moves = g_new0(bool, pipeline->count);
    for (size_t i = 0; i < pipeline->count; i++) {
        const eg_node *node = &pipeline->nodes[i];
        for (size_t k = 0; k < node->source_count; k++) moves[i] |= moves[node->sources[k]];
        if (node != last) moves[i] |= node->type->takes_matrix && strcmp(node->params.text, last->params.text) == 0;
        if (moves[i] && (node != own || own == last) && eg_symbols_find(features, node->name) >= 0 &&
            eg_pipeline_find(pipeline, node->name) == node)
            return eg_fail_null(err, EG_ESTATE,
                                "the matrix %s also shapes %s, so a global transform cannot join it; use classes",
                                last->params.text, node == last ? pipeline->nodes[*node->sources].name : node->name);
        moves[i] |= node == last;
    }
    return last;
}

typedef struct {
    double frames, gain, log_det;
    eg_matrix *matrix; /* null: no change */
} estimate;

typedef struct {
    const eg_semi_tied *self;
    const eg_tally *tally;
    const eg_semi_tied_opts *opts;
    size_t *owners;      /* by class: the class whose estimate it uses */
    estimate *estimates; /* by class */
} estimator;

static void sum_squares(const estimator *work, size_t owner, double *squares) {
    const size_t dim = work->self->dim, classes = work->self->class_count, triangle = eg_triangle_size(dim);
    g_autofree double *square = g_malloc_n(dim * dim, sizeof *square);
    for (size_t class = 0; class < classes; class++)
        for (size_t i = 0; work->owners[class] == owner && i < dim; i++) {
            eg_triangle_unpack(dim, work->tally->sums + classes + (class * dim + i) * triangle, square);
            for (size_t k = 0; k < dim * dim; k++) squares[i * dim * dim + k] += square[k];
        }
}

/* Adds the sums of frames that the Gaussians fit as they are. The identity is their best A, so whatever improves on it
 * with them does so without them. */
static void add_prior(const estimator *work, size_t owner, double *squares) {
    const eg_semi_tied *self = work->self;
    const size_t dim = self->dim;
    g_autofree double *spread = g_new0(double, dim);
    for (int32_t i = 0; i < (int32_t)self->codebooks->books->len; i++) {
        if (self->classes[i] < 0 || work->owners[self->classes[i]] != owner) continue;
        const eg_matrix *variances = eg_codebook_at(self->codebooks, i)->variances;
        for (size_t g = 0; g < variances->rows; g++)
            for (size_t d = 0; d < dim; d++) spread[d] += eg_row(variances, g)[d];
    }
    for (size_t i = 0; i < dim; i++)
        for (size_t j = 0; j < dim; j++)
            squares[(i * dim + j) * dim + j] += work->opts->smoothing * spread[j] / spread[i];
}

/* From a row's G, without and with the prior. A trace of the diagonal keeps constant dimensions from making G singular.
 */
static bool is_degenerate(size_t dim, size_t i, double frames, const double *square, const double *smoothed) {
    if (square[i * dim + i] < SMALLEST_SPREAD * frames) return true;
    g_autofree double *inverse = g_memdup2(square, dim * dim * sizeof *square);
    for (size_t j = 0; j < dim; j++) inverse[j * dim + j] += 1e-5 * smoothed[j * dim + j];
    return !eg_invert(dim, inverse, nullptr, nullptr) ||
           1 / inverse[i * dim + i] < SMALLEST_RESIDUE * square[i * dim + i];
}

static bool estimate_class(void *context, eg_task *task, GError **err) {
    const estimator *work = context;
    estimate *result = &work->estimates[task->index];
    if (result->frames < work->opts->min_frames) return true;
    const size_t dim = work->self->dim, volume = dim * dim * dim;
    g_autofree double *squares = eg_alloc(2 * volume + dim * dim, sizeof *squares, err);
    if (!squares) return false;
    double *smoothed = squares + volume, *a = smoothed + volume, before = 0, after = 0;
    sum_squares(work, task->index, squares);
    add_prior(work, task->index, memcpy(smoothed, squares, volume * sizeof *squares));
    g_autofree bool *fixed = g_new(bool, dim *dim);
    for (size_t i = 0; i < dim; i++) {
        a[i * dim + i] = 1;
        memset(fixed + i * dim,
               is_degenerate(dim, i, result->frames, squares + i * dim * dim, smoothed + i * dim * dim), dim);
    }
    const eg_row_problem data = {dim, result->frames, squares},
                         with_prior = {dim, result->frames + work->opts->smoothing, smoothed};
    if (!eg_row_objective(&data, a, &before, err) ||
        !eg_row_update(&with_prior, fixed, work->opts->sweeps, a, task->run, err) ||
        !eg_row_objective(&data, a, &after, err) || !eg_log_determinant(dim, a, &result->log_det, &(int){}, err))
        return false;
    result->gain = after - before;
    return (result->matrix = eg_matrix_from_doubles(a, dim, dim, err)) != nullptr;
}

/* The number, in `moved`, of the semi-tied class that a codebook belongs to after `a`, which may be null. Codebooks
 * share a class if they did before, and get the same transform. */
static bool move_class(const eg_semi_tied *self, const eg_matrix *a, eg_interner *pairs, eg_codebook_set *moved,
                       int32_t *tied_class, GError **err) {
    const eg_tied_class *old =
        *tied_class < 0 ? nullptr : &g_array_index(self->codebooks->tied_classes, eg_tied_class, *tied_class);
    if (!old && (!a || self->global)) return true;
    const void *const pair[] = {old, a};
    *tied_class = eg_intern(pairs, (const void *)pair, sizeof pair);
    if ((size_t)*tied_class < moved->tied_classes->len) return true;
    eg_auto eg_matrix *product = !old ? eg_ref(a)
                                 : !a ? eg_ref(old->transform)
                                      : eg_matrix_product(a, old->transform, nullptr, err);
    if (product && a && self->global) {
        eg_auto eg_matrix *inverse = eg_matrix_inverse(a, err);
        eg_auto eg_matrix *conjugate = inverse ? eg_matrix_product(product, inverse, nullptr, err) : nullptr;
        eg_assign(&product, conjugate);
    }
    double log_det = 0;
    if (!product || !eg_matrix_log_determinant(product, &log_det, &(int){}, err)) return false;
    g_array_append_vals(moved->tied_classes, &(eg_tied_class){eg_ref(product), log_det}, 1);
    return true;
}

/* Fills `moved`, a copy of the codebooks, with their new means and classes. */
static bool move_books(const estimator *work, eg_codebook_set *moved, GError **err) {
    const eg_semi_tied *self = work->self;
    eg_auto eg_interner *pairs = eg_interner_new();
    for (int32_t i = 0; i < (int32_t)moved->books->len; i++) {
        eg_codebook *book = eg_codebook_at(moved, i);
        const eg_matrix *a = self->classes[i] < 0 ? nullptr : work->estimates[work->owners[self->classes[i]]].matrix;
        if (!move_class(self, a, pairs, moved, &book->tied_class, err)) return false;
        if (!a) continue;
        eg_auto eg_matrix *transposed = eg_matrix_transposed(a, err);
        eg_auto eg_matrix *means = transposed ? eg_matrix_product(book->means, transposed, nullptr, err) : nullptr;
        if (!means || !eg_codebook_set_gaussians(moved, i, means, book->variances, err)) return false;
    }
    return true;
}

/* Rows that the step's -cut leaves out stay as they are. */
static bool move_feature(const eg_semi_tied *self, const eg_matrix *a, GError **err) {
    const eg_node *node = eg_semi_tied_step(self, err);
    if (!node) return false;
    const eg_matrix *old = node->step->matrix;
    eg_auto eg_matrix *used = eg_matrix_product(a, &(eg_matrix){self->dim, old->cols, old->data}, nullptr, err);
    eg_auto eg_matrix *whole = used ? eg_matrix_from(old->data, old->rows, old->cols, err) : nullptr;
    if (!whole) return false;
    memcpy(whole->data, used->data, used->rows * used->cols * sizeof *used->data);
    g_autofree char *name = g_strdup(node->params.text);
    return eg_feature_set_put_matrix(self->codebooks->features, name, whole, err);
}

static bool apply(const estimator *work, GError **err) {
    const eg_semi_tied *self = work->self;
    eg_auto eg_codebook_set *moved = eg_codebook_set_draft(self->codebooks);
    g_array_set_size(moved->tied_classes, 0);
    if (!move_books(work, moved, err) || (self->global && !move_feature(self, work->estimates->matrix, err)))
        return false;
    eg_codebook_set_adopt(self->codebooks, moved);
    return true;
}

bool eg_semi_tied_update(const eg_semi_tied *self, const eg_tally *tally, const eg_semi_tied_opts *opts,
                         eg_semi_tied_report *report, GPtrArray *applied, const eg_run *run, GError **err) {
    if (!eg_check_options(eg_semi_tied_spec, opts, err) || !eg_tally_check(tally, &self->shape, err)) return false;
    g_autofree size_t *owners = g_new(size_t, self->class_count);
    g_autofree estimate *estimates = g_new0(estimate, self->class_count);
    *report = (eg_semi_tied_report){};
    for (size_t class = 0, first_starved = 0; class < self->class_count; class++) {
        const bool starves = tally->sums[class] < opts->min_frames;
        if (starves && report->starved++ == 0) first_starved = class;
        owners[class] = starves ? first_starved : class;
        estimates[owners[class]].frames += tally->sums[class];
        report->frames += tally->sums[class];
    }
    estimator work = {self, tally, opts, owners, estimates};
    bool ok = eg_parallel_for(&(eg_loop){self->class_count, &work, estimate_class}, run, err);
    for (const estimate *of = estimates; of < estimates + self->class_count; of++) {
        if (!of->matrix) continue;
        report->transforms++;
        report->gain += of->gain / report->frames;
        report->log_det += of->log_det * of->frames / report->frames;
    }
    ok = ok && (report->transforms == 0 || apply(&work, err));
    for (size_t book = 0; ok && book < self->codebooks->books->len; book++)
        g_ptr_array_add(applied,
                        self->classes[book] < 0 ? nullptr : eg_ref(estimates[owners[self->classes[book]]].matrix));
    for (size_t class = 0; class < self->class_count; class++) eg_unref(estimates[class].matrix);
    return ok;
}
