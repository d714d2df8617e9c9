/* Estimating a step. mllr_steps.c applies, undoes, saves and loads them. */
#include "core/adapt/mllr.h"

#include "core/adapt/regression.h"

#include <math.h>

static constexpr double FEWEST_FRAMES = 1e-6; /* for a Gaussian to take part */

const eg_mllr_opts eg_mllr_defaults = {.blocks = 3,
                                       .depth = 8,
                                       .min_count = 8000,
                                       .frames_per_column = 25,
                                       .smoothing = 100,
                                       .means = true,
                                       .variances = true};
#define OPTION(name) offsetof(eg_mllr_opts, name)
const eg_opt eg_mllr_spec[] = {
    {"-form", EG_CHOICE, OPTION(form), 0, 0, "of the matrices, unless frames are short", "full|block|diagonal|bias"},
    {"-blockN", EG_INT, OPTION(blocks), 1, EG_MAX_DIMENSIONS, "blocks of equal size in the form block"},
    {"-depth", EG_INT, OPTION(depth), 0, EG_DEEPEST_REGRESSION, "of the regression tree; 0 for one global matrix"},
    {"-minCount", EG_REAL, OPTION(min_count), 1, 1e12, "the frames that a node below the root needs for a matrix"},
    {"-backOff", EG_REAL, OPTION(frames_per_column), 0, 1e9,
     "the frames that a form needs for each free number in a row of its matrix"},
    {"-smoothing", EG_REAL, OPTION(smoothing), 1e-3, 1e9,
     "how many frames' worth of evidence there is for changing nothing"},
    {"-means", EG_BOOL, OPTION(means), 0, 0, "transform the means"},
    {"-variances", EG_BOOL, OPTION(variances), 0, 0, "scale the variances, unless frames are too short for a diagonal"},
    {}};

#define FIELD(name) offsetof(eg_mllr_report, name)
const eg_opt eg_mllr_fields[] = {
    {"frameN", EG_REAL, FIELD(frames), 0, 0, "frames in the statistics"},
    {"gain", EG_REAL, FIELD(gain), 0, 0, "a lower bound on the rise in log likelihood for a frame"},
    {"matrixN", EG_SIZE, FIELD(matrices), 0, 0, "matrices used"},
    {"form", EG_TEXT, FIELD(form), 0, 0, "the richest form among them, or none"},
    {"problem", EG_TEXT, FIELD(problem), 0, 0, "why there is none; otherwise empty"},
    {}};

const char *eg_mllr_form_name(eg_mllr_form form) {
    return (const char *const[]){"full", "block", "diagonal", "bias", "none"}[form];
}

static size_t blocks_of(eg_mllr_form form, size_t dim, const eg_mllr_opts *opts) {
    return (const size_t[]){1, MIN((size_t)opts->blocks, dim), dim, 0}[form];
}

static bool supports(double frames, eg_mllr_form form, size_t dim, const eg_mllr_opts *opts) {
    const size_t blocks = blocks_of(form, dim, opts), columns = 1 + (blocks ? (dim + blocks - 1) / blocks : 0);
    return frames > FEWEST_FRAMES && frames >= opts->frames_per_column * (double)columns;
}

typedef struct {
    eg_mllr_step *step;
    const eg_regressors *all;
    const eg_stats *stats;
    const eg_mllr_opts *opts;
    GArray *seen; /* size_t: the Gaussians that have frames, by semi-tied class */
} estimator;

static int by_class(const void *a, const void *b, void *all) {
    return eg_regressor_at(all, *(const size_t *)a)->book->tied_class -
           eg_regressor_at(all, *(const size_t *)b)->book->tied_class;
}

static void count_frames(const estimator *work) {
    const eg_regression_tree *tree = work->step->tree;
    for (size_t i = 0; i < tree->leaves->len; i++) {
        const eg_regressor *each = eg_regressor_at(work->all, i);
        const double frames = eg_regressor_sums(each, work->stats)[2 * each->book->means->cols];
        if (!(frames > FEWEST_FRAMES)) continue;
        g_array_append_val(work->seen, i);
        for (int32_t node = eg_regression_leaf(tree, i); node >= 0; node = eg_regression_node_at(tree, node)->parent)
            work->step->transforms[node].frames += frames;
    }
    g_array_sort_with_data(work->seen, by_class, (void *)work->all);
}

/* Gives a form to each node that some Gaussian will use. Below a root, a node needs frames for the form asked for. */
static void choose_forms(const estimator *work) {
    const eg_regression_tree *tree = work->step->tree;
    const eg_mllr_opts *opts = work->opts;
    eg_mllr_transform *transforms = work->step->transforms;
    for (size_t i = 0; i < tree->leaves->len; i++) {
        const size_t dim = eg_regressor_at(work->all, i)->book->means->cols;
        eg_mllr_form form = (eg_mllr_form)opts->form;
        int32_t node = eg_regression_leaf(tree, i);
        while (eg_regression_node_at(tree, node)->parent >= 0 &&
               !(transforms[node].frames >= opts->min_count && supports(transforms[node].frames, form, dim, opts)))
            node = eg_regression_node_at(tree, node)->parent;
        while (form < EG_MLLR_NONE && !supports(transforms[node].frames, form, dim, opts)) form++;
        transforms[node].form = form;
    }
}

static bool estimate_node(void *context, eg_task *task, GError **err) {
    const estimator *work = context;
    const int32_t node = (int32_t)task->index, end = eg_regression_node_at(work->step->tree, node)->end;
    eg_mllr_transform *result = &work->step->transforms[node];
    if (result->form == EG_MLLR_NONE) return true;
    g_autoptr(GArray) members = g_array_new(false, false, sizeof(eg_regressor));
    for (size_t i = 0; i < work->seen->len; i++) {
        const size_t gaussian = g_array_index(work->seen, size_t, i);
        const int32_t leaf = eg_regression_leaf(work->step->tree, gaussian);
        if (leaf >= node && leaf < end) g_array_append_vals(members, eg_regressor_at(work->all, gaussian), 1);
    }
    const eg_regressor *gaussians = (const eg_regressor *)members->data;
    const size_t dim = gaussians->book->means->cols;
    const eg_mllr_opts *opts = work->opts;
    const eg_regression problem = {work->all->set, work->stats, gaussians,
                                   members->len,   opts->means, blocks_of(result->form, dim, opts),
                                   opts->smoothing};
    result->scales = eg_matrix_new(1, dim, err);
    result->matrix = result->scales ? eg_regress(&problem, result->scales->data, task->run, err) : nullptr;
    if (!result->matrix) return false;
    if (!opts->variances || !supports(result->frames, EG_MLLR_DIAGONAL, dim, opts))
        for (size_t d = 0; d < dim; d++) result->scales->data[d] = 1;
    return true;
}

/* The rise in the expected log likelihood of the statistics' frames. */
static double measure_gain(const eg_codebook_set *before, const eg_codebook_set *after, const eg_stats *stats) {
    double gain = 0;
    for (int32_t i = 0; i < (int32_t)before->books->len; i++) {
        const eg_codebook *old = eg_codebook_at(before, i), *new = eg_codebook_at(after, i);
        const size_t dim = old->means->cols;
        const double *sums = eg_stats_book(stats, i);
        for (size_t at = 0; at < old->means->rows * dim; at += dim, sums += eg_terms(dim))
            for (size_t d = 0; sums[2 * dim] > 0 && d < dim; d++) {
                const float was = old->variances->data[at + d], is = new->variances->data[at + d];
                gain += sums[2 * dim] * logf(was / is) +
                        eg_scatter_about(sums, dim, d, old->means->data[at + d]) / was -
                        eg_scatter_about(sums, dim, d, new->means->data[at + d]) / is;
            }
    }
    return gain / 2;
}

static bool update_tree(eg_mllr *mllr, const eg_codebook_set *unadapted, int depth, const eg_run *run, GError **err) {
    const uint64_t mark = eg_gaussians_fingerprint(unadapted) + (uint64_t)depth;
    if (mllr->tree && mllr->tree_mark == mark) return true;
    eg_auto eg_regressors *all = eg_regressors_new(unadapted, err);
    eg_auto eg_regression_tree *tree = all ? eg_regression_tree_new(all, depth, run, err) : nullptr;
    if (!tree) return false;
    eg_assign(&mllr->tree, tree);
    mllr->tree_mark = mark;
    return true;
}

static void count_matrices(const eg_mllr_step *step, eg_mllr_report *report) {
    eg_mllr_form richest = EG_MLLR_NONE;
    for (size_t i = 0; i < step->tree->nodes->len; i++) {
        report->matrices += step->transforms[i].matrix != nullptr;
        richest = MIN(richest, step->transforms[i].form);
    }
    report->form = eg_mllr_form_name(richest);
    report->problem = report->matrices ? "" : "there are too few frames even for a bias";
}

bool eg_mllr_update(eg_mllr *mllr, const eg_stats *stats, const eg_mllr_opts *opts, eg_mllr_report *report,
                    const eg_run *run, GError **err) {
    if (!eg_check_options(eg_mllr_spec, opts, err) || (stats && !eg_stats_check(stats, mllr->system, err)))
        return false;
    eg_codebook_set *set = eg_system_codebooks(mllr->system);
    *report = (eg_mllr_report){stats ? stats->frames : 0, .form = eg_mllr_form_name(EG_MLLR_NONE),
                               .problem = eg_stats_problem(stats, set)};
    if (!stats || report->problem) return true;
    const eg_codebook_set *unadapted = eg_mllr_unadapted(mllr);
    eg_auto eg_regressors *all = eg_regressors_new(set, err);
    if (!all || !update_tree(mllr, unadapted, opts->depth, run, err)) return false;
    eg_auto eg_mllr_step *step = eg_mllr_step_new(mllr->tree);
    g_autoptr(GArray) seen = g_array_new(false, false, sizeof(size_t));
    estimator work = {step, all, stats, opts, seen};
    count_frames(&work);
    choose_forms(&work);
    if (!eg_parallel_for(&(eg_loop){step->tree->nodes->len, &work, estimate_node}, run, err)) return false;
    count_matrices(step, report);
    if (report->matrices == 0) return true;
    if (!eg_mllr_apply(step, all, set, err)) return false;
    if (unadapted == set) g_ptr_array_set_size(mllr->steps, 0);
    g_ptr_array_add(mllr->steps, eg_ref(step));
    mllr->after = eg_gaussians_fingerprint(set);
    report->gain = measure_gain(step->before, set, stats) / stats->frames;
    return true;
}
