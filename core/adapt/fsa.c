/* The estimate is made in the space of  z = start x - centre,  where the prior is a ridge: the element (i, j) of the
 * matrix is Gaussian about the identity's, with variance  variance[i] / (variance[j] prior). */
#include "core/adapt/fsa.h"

#include "core/adapt/outer_sums.h"
#include "core/adapt/row_update.h"
#include "core/linalg/linalg.h"

/* A dimension whose frames have less than this share of their Gaussians' variance is constant. */
static constexpr double SMALLEST_SPREAD = 0.01;

/* Speakers differ more in the diagonal and the bias than elsewhere, so these get only a share of the prior. */
static constexpr double DIAGONAL_PRIOR = 0.25;
static constexpr double BIAS_PRIOR = 0.1;

const eg_fsa_opts eg_fsa_defaults = {.blocks = 3, .sweeps = 40, .min_frames = 10, .prior = 1000};
const eg_opt eg_fsa_spec[] = {
    {"-form", EG_CHOICE, offsetof(eg_fsa_opts, form), 0, 0, "which elements are estimated", "full|block|diagonal|bias"},
    {"-blockN", EG_INT, offsetof(eg_fsa_opts, blocks), 1, EG_MAX_DIMENSIONS, "the equal blocks of the block form"},
    {"-minFrames", EG_REAL, offsetof(eg_fsa_opts, min_frames), 0, 1e12,
     "the frames needed for each element of a row, and for two more; with fewer, the form is simpler"},
    {"-prior", EG_REAL, offsetof(eg_fsa_opts, prior), 1e-3, 1e9,
     "how many frames' worth of evidence there is for the starting matrix"},
    {"-iterationN", EG_INT, offsetof(eg_fsa_opts, sweeps), 1, 100000, "the most sweeps over the rows"},
    {}};

typedef struct {
    const eg_fsa *fsa;
    const eg_tally *tally;
    const eg_fsa_opts *opts;
    size_t dim, cols, area;
    double *to_z, *from_z;    /* square matrices between [x 1] and [z 1] */
    double *neutral, *matrix; /* over z: the starting matrix, and the estimate */
    double *squares, *linear, *cross;
    eg_row_problem problem;
} estimator;

static void clear_estimator(estimator *work) {
    g_free(work->to_z);
    g_free(work->from_z);
    g_free(work->neutral);
    g_free(work->matrix);
    g_free(work->squares);
    g_free(work->linear);
    g_free(work->cross);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(estimator, clear_estimator)

/* Every G of every class, over x. For g_free. */
static double *unpack_squares(const estimator *work, GError **err) {
    const size_t count = work->fsa->class_count * work->dim, triangle = eg_triangle_size(work->cols);
    double *squares = eg_alloc(count, work->area * sizeof *squares, err);
    for (size_t i = 0; squares && i < count; i++)
        eg_triangle_unpack(work->cols, eg_fsa_triangles(work->fsa, work->tally) + i * triangle,
                           squares + i * work->area);
    return squares;
}

/* Element (k, i) of the classes' semi-tied matrices, stacked. */
static double tied_element(const estimator *work, size_t k, size_t i) {
    const eg_matrix *transform = work->fsa->transforms->pdata[k / work->dim];
    return transform ? eg_row(transform, k % work->dim)[i] : (float)(k % work->dim == i);
}

/* Semi-tied matrices T give full precisions, which join the rows:  G[i][j] = the sum over k of T[k][i] T[k][j] G[k]. */
static bool join_rows(estimator *work, GError **err) {
    const size_t dim = work->dim, count = work->fsa->class_count * dim, pairs = eg_row_pair(dim, 0);
    g_autofree double *by_class = work->squares, *weights = eg_alloc(pairs + dim, count * sizeof *weights, err);
    work->squares = weights ? eg_alloc(dim, work->area * sizeof *work->squares, err) : nullptr;
    work->cross = work->squares ? eg_alloc(pairs + 1, work->area * sizeof *work->cross, err) : nullptr;
    if (!work->cross) return false;
    for (size_t i = 0; i < dim; i++)
        for (size_t j = 0; j <= i; j++)
            for (size_t k = 0; k < count; k++)
                weights[(j == i ? i : dim + eg_row_pair(i, j)) * count + k] =
                    tied_element(work, k, i) * tied_element(work, k, j);
    eg_product(dim, count, work->area, weights, EG_AS_IS, by_class, EG_AS_IS, work->squares);
    if (pairs) eg_product(pairs, count, work->area, weights + dim * count, EG_AS_IS, by_class, EG_AS_IS, work->cross);
    return true;
}

/* Makes to_z, which is the starting matrix, also take away the mean of the frames. */
static void centre(const estimator *work) {
    const size_t dim = work->dim, cols = work->cols;
    g_autofree double *sums = g_new0(double, 2 * cols);
    for (size_t k = 0; k < work->fsa->class_count * dim; k++)
        for (size_t j = 0; j < cols; j++) sums[j] += work->squares[k * work->area + dim * cols + j];
    eg_product(cols, cols, 1, work->to_z, EG_AS_IS, sums, EG_AS_IS, sums + cols);
    for (size_t i = 0; i < dim; i++) {
        work->neutral[i * cols + dim] = sums[cols + i] / sums[dim];
        work->to_z[i * cols + dim] -= work->neutral[i * cols + dim];
    }
}

static void move_sums(const estimator *work) {
    const size_t dim = work->dim, cols = work->cols;
    g_autofree double *half = g_new(double, work->area), *linear = g_new0(double, work->area);
    for (size_t k = 0; k < work->fsa->class_count * dim; k++) {
        double *square = work->squares + k * work->area;
        eg_product(cols, cols, cols, work->to_z, EG_AS_IS, square, EG_AS_IS, half);
        eg_product(cols, cols, cols, half, EG_AS_IS, work->to_z, EG_TRANSPOSED, square);
        const double *row = eg_fsa_linear(work->fsa, work->tally, 0) + k * eg_padded(cols);
        for (size_t i = 0; i < dim; i++) {
            const double weight = tied_element(work, k, i);
            for (size_t j = 0; j < cols; j++) linear[i * cols + j] += weight * row[j];
        }
    }
    eg_product(dim, cols, cols, linear, EG_AS_IS, work->to_z, EG_TRANSPOSED, work->linear);
}

/* Sets up the problem over z, with the present matrix as the estimate. */
static bool pose(estimator *work, const eg_matrix *start, const eg_matrix *present, double *log_det, GError **err) {
    const eg_fsa *fsa = work->fsa;
    g_autofree double *over_x = eg_fsa_square(fsa, present, err);
    if (!over_x || !(work->to_z = eg_fsa_square(fsa, start, err)) ||
        !(work->neutral = eg_fsa_square(fsa, nullptr, err)) || !(work->squares = unpack_squares(work, err)))
        return false;
    centre(work);
    work->from_z = g_memdup2(work->to_z, work->area * sizeof *work->to_z);
    if (!eg_invert(work->cols, work->from_z, log_det, err)) return eg_fail_within(err, "the starting FSA matrix: ");
    work->matrix = g_new(double, work->area);
    work->linear = g_new(double, work->area);
    eg_product(work->cols, work->cols, work->cols, over_x, EG_AS_IS, work->from_z, EG_AS_IS, work->matrix);
    move_sums(work);
    if ((fsa->class_count > 1 || fsa->transforms->pdata[0]) && !join_rows(work, err)) return false;
    work->problem = (eg_row_problem){work->dim, eg_fsa_frames(work->tally), work->squares, work->linear, work->cross};
    return true;
}

static bool is_constant(const estimator *work, size_t i) {
    const double *square = work->squares + i * work->area, *row = square + i * work->cols;
    return !(row[i] - row[work->dim] * row[work->dim] / square[work->area - 1] >
             SMALLEST_SPREAD * work->problem.frames);
}

static size_t block_of(const estimator *work, eg_fsa_form form, size_t i) {
    return form == EG_FSA_FULL ? 0 : form == EG_FSA_BLOCK ? i * (size_t)work->opts->blocks / work->dim : i;
}

static eg_fsa_form choose_form(const estimator *work, const char **note) {
    const double dim = (double)work->dim,
                 elements[] = {dim + 1, ceil(dim / work->opts->blocks) + 1, 2, 1}; /* of a row, by form */
    eg_fsa_form form = work->opts->form;
    while (form < EG_FSA_NONE && work->problem.frames < work->opts->min_frames * (elements[form] + 2))
        form = MAX(form + 1, EG_FSA_DIAGONAL);
    if (form != work->opts->form) *note = "too few frames";
    size_t constant = 0;
    for (size_t i = 0; i < work->dim; i++) constant += is_constant(work, i);
    if (form == EG_FSA_NONE || 2 * constant <= work->dim) return form;
    *note = "the frames hardly vary";
    return EG_FSA_NONE;
}

static void add_prior(const estimator *work, double *squares, double *linear) {
    const size_t dim = work->dim, cols = work->cols;
    const double *precisions = work->squares + work->area - 1; /* `area` apart, times the frames */
    for (size_t i = 0; i < dim; i++)
        for (size_t j = 0; j < cols; j++) {
            const double share = j == dim ? BIAS_PRIOR
                                 : j == i ? DIAGONAL_PRIOR
                                          : 1,
                         ridge = work->opts->prior * share * precisions[i * work->area] /
                                 (j == dim ? work->problem.frames : precisions[j * work->area]);
            squares[i * work->area + j * cols + j] += ridge;
            linear[i * cols + j] += ridge * work->neutral[i * cols + j];
        }
}

/* The search goes on from the present matrix if that has the form. */
static bool solve(const estimator *work, eg_fsa_form form, const eg_run *run, GError **err) {
    const size_t dim = work->dim, cols = work->cols;
    g_autofree bool *fixed = g_new(bool, work->area);
    bool has_form = true;
    for (size_t i = 0; i < dim; i++)
        for (size_t j = 0; j < cols; j++) {
            const size_t at = i * cols + j;
            fixed[at] = is_constant(work, i) ||
                        (j < dim && (form == EG_FSA_BIAS || block_of(work, form, i) != block_of(work, form, j)));
            has_form &= !fixed[at];
        }
    if (!has_form) memcpy(work->matrix, work->neutral, work->area * sizeof *work->matrix);
    g_autofree double *squares = g_memdup2(work->squares, dim * work->area * sizeof *squares),
                      *linear = g_memdup2(work->linear, work->area * sizeof *linear);
    add_prior(work, squares, linear);
    const eg_row_problem with_prior = {dim, work->problem.frames, squares, linear, work->cross};
    return eg_row_update(&with_prior, fixed, work->opts->sweeps, work->matrix, run, err);
}

/* Of a frame, under the estimate; `start_log_det` is the part of the Jacobian that lies before z. */
static bool find_likelihood(const estimator *work, double start_log_det, double *likelihood, double *log_det,
                            GError **err) {
    if (!eg_row_objective(&work->problem, work->matrix, likelihood, err) ||
        !eg_log_determinant(work->cols, work->matrix, log_det, &(int){}, err))
        return false;
    *likelihood = (*likelihood + *eg_fsa_constant(work->tally)) / work->problem.frames + start_log_det;
    *log_det += start_log_det;
    return true;
}

static bool keep_estimate(const estimator *work, eg_matrix **matrix, GError **err) {
    g_autofree double *over_x = g_new(double, work->area);
    eg_product(work->dim, work->cols, work->cols, work->matrix, EG_AS_IS, work->to_z, EG_AS_IS, over_x);
    eg_auto eg_matrix *better = eg_matrix_from_doubles(over_x, work->dim, work->cols, err);
    if (better) eg_assign(matrix, better);
    return better != nullptr;
}

/* Updates a part's block of `whole`, and adds its report. The form reported is the simplest that any part took. */
static bool update_part(const eg_fsa *fsa, const eg_fsa *part, const eg_tally *tally, const eg_fsa_opts *opts,
                        const eg_matrix *start, eg_matrix *whole, eg_fsa_report *report, const eg_run *run,
                        GError **err) {
    eg_auto eg_matrix *first = nullptr;
    eg_auto eg_matrix *block = nullptr;
    const eg_tally own = eg_fsa_part_tally(part, tally);
    eg_fsa_report made;
    if (!eg_fsa_block(fsa, part, start, &first, err) || !eg_fsa_block(fsa, part, whole, &block, err) ||
        !eg_fsa_update(part, &own, opts, first, &block, &made, run, err))
        return false;
    for (size_t i = 0; i < part->dim; i++) {
        memcpy(eg_row(whole, part->first + i) + part->first, eg_row(block, i), part->dim * sizeof(float));
        eg_row(whole, part->first + i)[fsa->dim] = eg_row(block, i)[part->dim];
    }
    report->before += made.before;
    report->after += made.after;
    report->log_det += made.log_det;
    if (report->form == EG_FSA_NONE || (made.form != EG_FSA_NONE && made.form > report->form))
        report->form = made.form, report->note = made.note;
    return true;
}

static bool update_parts(const eg_fsa *fsa, const eg_tally *tally, const eg_fsa_opts *opts, const eg_matrix *start,
                         eg_matrix **matrix, eg_fsa_report *report, const eg_run *run, GError **err) {
    g_autofree double *present = eg_fsa_square(fsa, *matrix, err);
    eg_auto eg_matrix *whole = present ? eg_matrix_from_doubles(present, fsa->dim, fsa->dim + 1, err) : nullptr;
    for (size_t i = 0; whole && i < fsa->parts->len; i++)
        if (!update_part(fsa, fsa->parts->pdata[i], tally, opts, start, whole, report, run, err)) return false;
    if (whole && report->form != EG_FSA_NONE) eg_assign(matrix, whole);
    return whole != nullptr;
}

bool eg_fsa_update(const eg_fsa *fsa, const eg_tally *tally, const eg_fsa_opts *opts, const eg_matrix *start,
                   eg_matrix **matrix, eg_fsa_report *report, const eg_run *run, GError **err) {
    if (!eg_check_options(eg_fsa_spec, opts, err) || (tally && !eg_tally_check(tally, &fsa->shape, err))) return false;
    *report = (eg_fsa_report){eg_fsa_frames(tally), .form = EG_FSA_NONE, .note = "no frames"};
    if (!tally || !(report->frames > 0)) return true;
    if (fsa->parts) return update_parts(fsa, tally, opts, start, matrix, report, run, err);
    g_auto(estimator) work = {fsa, tally, opts, fsa->dim, fsa->dim + 1, (fsa->dim + 1) * (fsa->dim + 1)};
    double start_log_det = 0, after = 0, log_det = 0;
    if (!pose(&work, start, *matrix, &start_log_det, err) ||
        !find_likelihood(&work, start_log_det, &report->before, &report->log_det, err))
        return false;
    report->after = report->before;
    report->note = "";
    const eg_fsa_form form = choose_form(&work, &report->note);
    if (form == EG_FSA_NONE) return true;
    g_autoptr(GError) error = nullptr;
    const bool solved =
        solve(&work, form, run, &error) && find_likelihood(&work, start_log_det, &after, &log_det, &error);
    if (!solved && !g_error_matches(error, EG_ERROR, EG_EDATA))
        return g_propagate_error(err, g_steal_pointer(&error)), false;
    if (!solved || !(after > report->before)) return report->note = "the estimate is no better", true;
    *report = (eg_fsa_report){report->frames, report->before, after, log_det, form, report->note};
    return keep_estimate(&work, matrix, err);
}
