#include "core/adapt/regression_tree.h"

#include "core/linalg/matrices.h"

enum { MOST_ROUNDS = 8 };

static void clear_regressors(void *object) {
    g_array_unref(((eg_regressors *)object)->gaussians);
    g_ptr_array_unref(((eg_regressors *)object)->means);
}

/* For each semi-tied class, the matrix that takes rows of its means back to the feature's space. */
static GPtrArray *invert_classes(const eg_codebook_set *set, GError **err) {
    g_autoptr(GPtrArray) inverses = g_ptr_array_new_with_free_func((GDestroyNotify)eg_unref);
    for (size_t i = 0; i < set->tied_classes->len; i++) {
        eg_auto eg_matrix *inverse =
            eg_matrix_inverse(g_array_index(set->tied_classes, eg_tied_class, i).transform, err);
        eg_matrix *transposed = inverse ? eg_matrix_transposed(inverse, err) : nullptr;
        if (!transposed) return nullptr;
        g_ptr_array_add(inverses, transposed);
    }
    return g_steal_pointer(&inverses);
}

eg_regressors *eg_regressors_new(const eg_codebook_set *set, GError **err) {
    g_autoptr(GPtrArray) inverses = invert_classes(set, err);
    if (!inverses) return nullptr;
    eg_auto eg_regressors *all = eg_object_new(sizeof *all, clear_regressors);
    *all = (eg_regressors){set, g_array_new(false, false, sizeof(eg_regressor)),
                           g_ptr_array_new_with_free_func((GDestroyNotify)eg_unref)};
    for (int32_t i = 0; i < (int32_t)set->books->len; i++) {
        const eg_codebook *book = eg_codebook_at(set, i);
        eg_matrix *means = book->tied_class < 0
                               ? eg_ref(book->means)
                               : eg_matrix_product(book->means, inverses->pdata[book->tied_class], nullptr, err);
        if (!means) return nullptr;
        g_ptr_array_add(all->means, means);
        for (size_t row = 0; row < means->rows; row++)
            g_array_append_vals(all->gaussians, &(eg_regressor){book, i, (int32_t)row, eg_row(means, row)}, 1);
    }
    return eg_ref(all);
}

static void clear_tree(void *object) {
    g_array_unref(((eg_regression_tree *)object)->nodes);
    g_array_unref(((eg_regression_tree *)object)->leaves);
}

static eg_regression_tree *new_tree(void) {
    eg_regression_tree *tree = eg_object_new(sizeof *tree, clear_tree);
    *tree = (eg_regression_tree){g_array_new(false, false, sizeof(eg_regression_node)),
                                 g_array_new(false, true, sizeof(int32_t))};
    return tree;
}

/* For the Gaussians of one root. */
typedef struct {
    eg_regression_tree *tree;
    const eg_regressors *all;
    size_t dim;
    double *precisions, *centres[2], *normal;
    const eg_run *run;
} grower;

static void find_centre(const grower *work, const size_t *members, size_t count, double *centre) {
    memset(centre, 0, work->dim * sizeof *centre);
    for (size_t i = 0; i < count; i++) {
        const float *mean = eg_regressor_at(work->all, members[i])->mean;
#pragma omp simd
        for (size_t d = 0; d < work->dim; d++) centre[d] += mean[d];
    }
    for (size_t d = 0; d < work->dim; d++) centre[d] /= (double)count;
}

/* Puts first the members whose product with the normal is below the threshold, and returns their number. */
static size_t partition(const grower *work, size_t *members, size_t count, double threshold) {
    size_t below = 0;
    for (size_t i = 0; i < count; i++) {
        const size_t member = members[i];
        const float *mean = eg_regressor_at(work->all, member)->mean;
        double product = 0;
#pragma omp simd reduction(+ : product)
        for (size_t d = 0; d < work->dim; d++) product += work->normal[d] * mean[d];
        if (product >= threshold) continue;
        members[i] = members[below];
        members[below++] = member;
    }
    return below;
}

static size_t cut_widest_dimension(const grower *work, size_t *members, size_t count) {
    double *centre = work->centres[0], *spread = memset(work->centres[1], 0, work->dim * sizeof(double));
    find_centre(work, members, count, centre);
    for (size_t i = 0; i < count; i++) {
        const float *mean = eg_regressor_at(work->all, members[i])->mean;
        for (size_t d = 0; d < work->dim; d++)
            spread[d] += (mean[d] - centre[d]) * (mean[d] - centre[d]) * work->precisions[d];
    }
    size_t widest = 0;
    for (size_t d = 1; d < work->dim; d++)
        if (spread[d] > spread[widest]) widest = d;
    for (size_t d = 0; d < work->dim; d++) work->normal[d] = d == widest;
    return partition(work, members, count, centre[widest]);
}

/* Orders the members as two clusters, and returns the size of the first: 0 or `count` if they are all alike. */
static size_t bisect(const grower *work, size_t *members, size_t count) {
    size_t first = cut_widest_dimension(work, members, count);
    for (size_t round = 0, before = 0; round < MOST_ROUNDS && first != before && first % count > 0; round++) {
        find_centre(work, members, first, work->centres[0]);
        find_centre(work, members + first, count - first, work->centres[1]);
        double threshold = 0;
        for (size_t d = 0; d < work->dim; d++) {
            work->normal[d] = (work->centres[1][d] - work->centres[0][d]) * work->precisions[d];
            threshold += work->normal[d] * (work->centres[1][d] + work->centres[0][d]) / 2;
        }
        before = first;
        first = partition(work, members, count, threshold);
    }
    return first;
}

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than EG_DEEPEST_REGRESSION */
static bool grow(const grower *work, int32_t parent, size_t *members, size_t count, int depth, GError **err) {
    GArray *nodes = work->tree->nodes;
    const int32_t node = (int32_t)nodes->len;
    g_array_append_vals(nodes, &(eg_regression_node){parent, 0, (int32_t)count}, 1);
    for (size_t i = 0; i < count; i++) g_array_index(work->tree->leaves, int32_t, members[i]) = node;
    const size_t first = depth > 0 && count > 1 ? bisect(work, members, count) : 0;
    if (first > 0 && first < count &&
        !(eg_poll(work->run, EG_UNKNOWN_FRACTION, err) && grow(work, node, members, first, depth - 1, err) &&
          grow(work, node, members + first, count - first, depth - 1, err)))
        return false;
    eg_regression_node_at(work->tree, node)->end = (int32_t)nodes->len;
    return true;
}

/* Adds the root of all Gaussians that have the feature and dimension of `like`. */
static bool add_root(eg_regression_tree *tree, const eg_regressors *all, const eg_codebook *like, int depth,
                     const eg_run *run, GError **err) {
    const size_t dim = like->means->cols;
    g_autofree double *memory = g_new0(double, 4 * dim);
    const grower work = {tree, all, dim, memory, {memory + dim, memory + 2 * dim}, memory + 3 * dim, run};
    g_autoptr(GArray) members = g_array_new(false, false, sizeof(size_t));
    for (size_t i = 0; i < all->gaussians->len; i++) {
        const eg_regressor *each = eg_regressor_at(all, i);
        if (each->book->feature != like->feature || each->book->means->cols != dim) continue;
        g_array_append_val(members, i);
        for (size_t d = 0; d < dim; d++) work.precisions[d] += eg_row(each->book->variances, (size_t)each->row)[d];
    }
    for (size_t d = 0; d < dim; d++) work.precisions[d] = members->len / work.precisions[d];
    return grow(&work, -1, (size_t *)members->data, members->len, depth, err);
}

eg_regression_tree *eg_regression_tree_new(const eg_regressors *all, int depth, const eg_run *run, GError **err) {
    eg_auto eg_regression_tree *tree = new_tree();
    for (size_t i = 0; i < all->gaussians->len; i++) g_array_append_vals(tree->leaves, &(int32_t){-1}, 1);
    for (size_t i = 0; i < all->gaussians->len; i++)
        if (eg_regression_leaf(tree, i) < 0 && !add_root(tree, all, eg_regressor_at(all, i)->book, depth, run, err))
            return nullptr;
    return eg_ref(tree);
}

void eg_regression_tree_write(const eg_regression_tree *tree, eg_writer *writer) {
    eg_write_size(writer, tree->nodes->len);
    eg_write_size(writer, tree->leaves->len);
    eg_write_array(writer, tree->nodes->data, tree->nodes->len, sizeof(eg_regression_node));
    eg_write_array(writer, tree->leaves->data, tree->leaves->len, sizeof(int32_t));
}

eg_regression_tree *eg_regression_tree_read(eg_reader *reader, GError **err) {
    const size_t node_count = eg_read_size(reader), leaf_count = eg_read_size(reader);
    const eg_regression_node *nodes = eg_read_array(reader, node_count, sizeof *nodes);
    const int32_t *leaves = eg_read_array(reader, leaf_count, sizeof *leaves);
    bool fits = nodes && leaves && MAX(node_count, leaf_count) < G_MAXINT32;
    for (int32_t i = 0; fits && i < (int32_t)node_count; i++) fits = nodes[i].parent >= -1 && nodes[i].parent < i;
    for (size_t i = 0; fits && i < leaf_count; i++) fits = (size_t)leaves[i] < node_count;
    if (!eg_reader_check(reader, fits, err)) return nullptr;
    eg_regression_tree *tree = new_tree();
    g_array_append_vals(tree->nodes, nodes, (guint)node_count);
    g_array_append_vals(tree->leaves, leaves, (guint)leaf_count);
    return tree;
}
