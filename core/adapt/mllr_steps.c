#include "core/adapt/mllr.h"

#include "core/adapt/tally.h"
#include "core/am/update.h"

#include <math.h>

#define FILE_KIND "MLLR transforms"
enum { FILE_VERSION = 1 };

static void clear_step(void *object) {
    eg_mllr_step *step = object;
    for (size_t i = 0; i < step->tree->nodes->len; i++) {
        eg_unref(step->transforms[i].matrix);
        eg_unref(step->transforms[i].scales);
    }
    g_free(step->transforms);
    eg_unref(step->tree);
    eg_unref(step->before);
}

eg_mllr_step *eg_mllr_step_new(eg_regression_tree *tree) {
    eg_mllr_step *step = eg_object_new(sizeof *step, clear_step);
    *step = (eg_mllr_step){eg_ref(tree), g_new(eg_mllr_transform, tree->nodes->len)};
    for (size_t i = 0; i < tree->nodes->len; i++) step->transforms[i] = (eg_mllr_transform){.form = EG_MLLR_NONE};
    return step;
}

int32_t eg_mllr_node_of(const eg_mllr_step *step, size_t gaussian) {
    int32_t node = eg_regression_leaf(step->tree, gaussian);
    while (node >= 0 && !step->transforms[node].matrix) node = eg_regression_node_at(step->tree, node)->parent;
    return node;
}

/* to = matrix from, with the columns that `from` has. */
static void multiply(const eg_matrix *matrix, const float *from, double *to) {
    for (size_t i = 0; i < matrix->rows; i++) {
        const float *row = eg_row(matrix, i);
        double sum = 0;
#pragma omp simd reduction(+ : sum)
        for (size_t j = 0; j < matrix->rows; j++) sum += (double)row[j] * from[j];
        to[i] = sum;
    }
}

/* The mean moves by its shift in the feature's space, so the identity leaves it exactly as it is. */
static void move_gaussian(const eg_codebook_set *set, const eg_regressor *gaussian, const eg_mllr_transform *by,
                          float *mean, float *variances) {
    const size_t dim = by->matrix->rows;
    double *moved = g_newa(double, dim);
    float *shift = g_newa0(float, dim);
    multiply(by->matrix, gaussian->mean, moved);
    for (size_t d = 0; d < dim; d++)
        shift[d] = (float)(moved[d] += (double)eg_row(by->matrix, d)[dim] - gaussian->mean[d]);
    if (gaussian->book->tied_class >= 0)
        multiply(g_array_index(set->tied_classes, eg_tied_class, gaussian->book->tied_class).transform, shift, moved);
    for (size_t d = 0; d < dim; d++) {
        mean[d] += (float)moved[d];
        const double floor = MIN(variances[d], eg_variance_floor(mean[d], 0, 0));
        variances[d] = (float)MAX(variances[d] * by->scales->data[d], floor);
    }
}

static bool misfit(GError **err) { return eg_fail(err, EG_ESHAPE, "the transforms do not fit these Gaussians"); }

static bool move_book(const eg_mllr_step *step, const eg_regressors *all, size_t first, eg_codebook_set *moved,
                      GError **err) {
    const eg_regressor *gaussians = eg_regressor_at(all, first);
    const eg_codebook *book = gaussians->book;
    const size_t count = book->means->rows, dim = book->means->cols;
    eg_auto eg_matrix *means = eg_matrix_from(book->means->data, count, dim, err);
    eg_auto eg_matrix *variances = means ? eg_matrix_from(book->variances->data, count, dim, err) : nullptr;
    if (!variances) return false;
    for (size_t g = 0; g < count; g++) {
        const int32_t node = eg_mllr_node_of(step, first + g);
        if (node < 0) continue;
        if (step->transforms[node].matrix->rows != dim) return misfit(err);
        move_gaussian(all->set, &gaussians[g], &step->transforms[node], eg_row(means, g), eg_row(variances, g));
    }
    return eg_codebook_set_gaussians(moved, gaussians->book_number, means, variances, err);
}

bool eg_mllr_apply(eg_mllr_step *step, const eg_regressors *all, eg_codebook_set *set, GError **err) {
    if (step->tree->leaves->len != all->gaussians->len) return misfit(err);
    eg_auto eg_codebook_set *moved = eg_codebook_set_draft(set);
    for (size_t first = 0; first < all->gaussians->len; first += eg_regressor_at(all, first)->book->means->rows)
        if (!move_book(step, all, first, moved, err)) return false;
    eg_codebook_set_adopt(set, moved);
    eg_assign(&step->before, moved);
    return true;
}

static void clear_mllr(void *object) {
    eg_mllr *mllr = object;
    eg_unref(mllr->system);
    eg_unref(mllr->tree);
    g_ptr_array_unref(mllr->steps);
}

eg_mllr *eg_mllr_new(eg_system *system) {
    eg_mllr *mllr = eg_object_new(sizeof *mllr, clear_mllr);
    *mllr = (eg_mllr){eg_ref(system), g_ptr_array_new_with_free_func((GDestroyNotify)eg_unref)};
    return mllr;
}

uint64_t eg_gaussians_fingerprint(const eg_codebook_set *set) {
    uint64_t mark = eg_codebook_space(set);
    for (int32_t i = 0; i < (int32_t)set->books->len; i++) {
        const eg_codebook *book = eg_codebook_at(set, i);
        const size_t shape[] = {book->means->rows, book->means->cols, (size_t)book->feature, (size_t)book->tied_class};
        mark = eg_fingerprint(mark, shape, sizeof shape);
        mark = eg_fingerprint(mark, book->means->data, shape[0] * shape[1] * sizeof(float));
        mark = eg_fingerprint(mark, book->variances->data, shape[0] * shape[1] * sizeof(float));
    }
    return mark;
}

static const eg_mllr_step *step_at(const eg_mllr *mllr, size_t index) { return mllr->steps->pdata[index]; }

const eg_codebook_set *eg_mllr_unadapted(const eg_mllr *mllr) {
    const eg_codebook_set *set = eg_system_codebooks(mllr->system);
    const bool ours = mllr->steps->len > 0 && step_at(mllr, 0)->before->names == set->names &&
                      eg_gaussians_fingerprint(set) == mllr->after;
    return ours ? step_at(mllr, 0)->before : set;
}

static bool check_unchanged(const eg_mllr *mllr, const char *verb, GError **err) {
    return eg_mllr_unadapted(mllr) != eg_system_codebooks(mllr->system) ||
           eg_fail(err, EG_ESTATE, "cannot %s: something else has changed the Gaussians since the last update", verb);
}

bool eg_mllr_undo(eg_mllr *mllr, size_t count, GError **err) {
    if (count == 0 || mllr->steps->len == 0) return true;
    if (!check_unchanged(mllr, "undo", err)) return false;
    eg_codebook_set *set = eg_system_codebooks(mllr->system);
    const size_t left = mllr->steps->len - MIN(count, mllr->steps->len);
    eg_codebook_set_adopt(set, step_at(mllr, left)->before);
    g_ptr_array_set_size(mllr->steps, (int)left);
    mllr->after = eg_gaussians_fingerprint(set);
    return true;
}

static void write_step(const eg_mllr_step *step, eg_writer *writer) {
    eg_regression_tree_write(step->tree, writer);
    for (const eg_mllr_transform *at = step->transforms; at < step->transforms + step->tree->nodes->len; at++) {
        eg_write_array(writer, &at->frames, 1, sizeof at->frames);
        eg_write_size(writer, at->form);
        if (!at->matrix) continue;
        eg_write_size(writer, at->matrix->rows);
        eg_write_array(writer, at->matrix->data, at->matrix->rows * at->matrix->cols, sizeof(float));
        eg_write_array(writer, at->scales->data, at->scales->cols, sizeof(float));
    }
}

bool eg_mllr_save(const eg_mllr *mllr, const char *path, GError **err) {
    if (mllr->steps->len == 0) return eg_fail(err, EG_ESTATE, "there are no transforms to save; update first");
    if (!check_unchanged(mllr, "save the transforms", err)) return false;
    eg_auto eg_writer *writer = eg_writer_new(FILE_KIND, FILE_VERSION);
    eg_write_size(writer, eg_gaussians_fingerprint(step_at(mllr, 0)->before));
    eg_write_size(writer, mllr->steps->len);
    for (size_t i = 0; i < mllr->steps->len; i++) write_step(step_at(mllr, i), writer);
    return eg_writer_save(writer, path, err);
}

static bool read_transform(eg_reader *reader, eg_mllr_transform *transform, GError **err) {
    const double *frames = eg_read_array(reader, 1, sizeof *frames);
    const size_t form = eg_read_size(reader);
    if (!frames || !isfinite(*frames) || form > EG_MLLR_NONE) return eg_reader_check(reader, false, err);
    *transform = (eg_mllr_transform){*frames, (eg_mllr_form)form};
    if (form == EG_MLLR_NONE) return true;
    const size_t dim = eg_read_size(reader);
    if (dim > EG_MAX_DIMENSIONS) return eg_reader_check(reader, false, err);
    const float *matrix = eg_read_array(reader, dim * (dim + 1), sizeof *matrix);
    const float *scales = eg_read_array(reader, dim, sizeof *scales);
    return eg_reader_check(reader, scales && eg_all_finite(matrix, dim * (dim + 1)) && eg_all_finite(scales, dim),
                           err) &&
           (transform->scales = eg_matrix_from(scales, 1, dim, err)) &&
           (transform->matrix = eg_matrix_from(matrix, dim, dim + 1, err));
}

/* Reads a step, and applies it to `set`. */
static eg_mllr_step *replay_step(eg_reader *reader, eg_codebook_set *set, GError **err) {
    eg_auto eg_regression_tree *tree = eg_regression_tree_read(reader, err);
    if (!tree) return nullptr;
    eg_auto eg_mllr_step *step = eg_mllr_step_new(tree);
    for (size_t i = 0; i < tree->nodes->len; i++)
        if (!read_transform(reader, &step->transforms[i], err)) return nullptr;
    eg_auto eg_regressors *all = eg_regressors_new(set, err);
    return all && eg_mllr_apply(step, all, set, err) ? eg_ref(step) : nullptr;
}

bool eg_mllr_load(eg_mllr *mllr, const char *path, GError **err) {
    eg_auto eg_reader *reader = eg_reader_open(path, FILE_KIND, FILE_VERSION, err);
    if (!reader) return false;
    eg_auto eg_codebook_set *moved = eg_codebook_set_draft(eg_mllr_unadapted(mllr));
    if (eg_read_size(reader) != eg_gaussians_fingerprint(moved))
        return eg_fail(err, EG_ESTATE, "%s was estimated for other Gaussians; load the model that it started from",
                       path);
    g_autoptr(GPtrArray) steps = g_ptr_array_new_with_free_func((GDestroyNotify)eg_unref);
    for (size_t count = eg_read_size(reader); count > 0; count--) {
        eg_mllr_step *step = replay_step(reader, moved, err);
        if (!step) return false;
        g_ptr_array_add(steps, step);
    }
    mllr->after = eg_gaussians_fingerprint(moved);
    eg_codebook_set_adopt(eg_system_codebooks(mllr->system), moved);
    g_ptr_array_unref(mllr->steps);
    mllr->steps = g_steal_pointer(&steps);
    return true;
}
