#include "core/adapt/book_classes.h"

#include "core/am/initialise.h"
#include "core/linalg/matrices.h"

GArray *eg_classes_new(const eg_codebook_set *set) {
    GArray *classes = g_array_new(false, false, sizeof(int32_t));
    for (size_t i = 0; i < set->books->len; i++) g_array_append_vals(classes, &(int32_t){-1}, 1);
    return classes;
}

/* Numbers the distinct values that the feature's codebooks have in `classes`, and returns it. */
static GArray *renumber(const eg_codebook_set *set, int32_t feature, GArray *classes) {
    eg_auto eg_interner *numbers = eg_interner_new();
    for (int32_t i = 0; i < (int32_t)classes->len; i++) {
        int32_t *class = &g_array_index(classes, int32_t, i);
        *class = eg_codebook_at(set, i)->feature == feature ? eg_intern(numbers, class, sizeof *class) : -1;
    }
    return classes;
}

GArray *eg_classes_present(const eg_codebook_set *set, int32_t feature) {
    GArray *classes = eg_classes_new(set);
    for (int32_t i = 0; i < (int32_t)classes->len; i++)
        g_array_index(classes, int32_t, i) = eg_codebook_at(set, i)->tied_class;
    return renumber(set, feature, classes);
}

GArray *eg_reachable_distribs(const eg_tree *tree, int32_t root, int32_t phone) {
    GArray *distribs = g_array_new(false, false, sizeof(int32_t));
    g_autofree bool *seen = g_new0(bool, tree->nodes->len);
    g_autoptr(GArray) open = g_array_new(false, false, sizeof(int32_t));
    g_array_append_val(open, root);
    for (size_t i = 0; i < open->len; i++) {
        const int32_t at = eg_tree_enter(tree, g_array_index(open, int32_t, i), phone);
        if (seen[at]) continue;
        seen[at] = true;
        const eg_tree_node *node = eg_tree_node_at(tree, at);
        if (node->model >= 0) g_array_append_val(distribs, node->model);
        bool asks_more = false;
        for (const eg_term *term = node->question.terms; term < node->question.terms + node->question.count; term++)
            asks_more |= term->position != 0 || term->asks == EG_ASKS_TAG;
        for (size_t answer = 0; asks_more && answer < G_N_ELEMENTS(node->next); answer++)
            if (node->next[answer] >= 0) g_array_append_val(open, node->next[answer]);
    }
    return distribs;
}

static void mark_reachable(const eg_tree *tree, int32_t root, int32_t phone, bool *books) {
    g_autoptr(GArray) distribs = eg_reachable_distribs(tree, root, phone);
    for (size_t i = 0; i < distribs->len; i++)
        books[eg_distrib_at(tree->model_set, g_array_index(distribs, int32_t, i))->book] = true;
}

GArray *eg_classes_by_phone(const eg_system *system, int32_t feature) {
    const eg_codebook_set *set = eg_system_codebooks(system);
    const eg_symbols *roots = eg_system_topologies(system)->root_names;
    GArray *classes = eg_classes_new(set);
    eg_auto eg_interner *phone_lists = eg_interner_new(); /* each is an earlier list and one more phone */
    for (int32_t phone = 0; phone < (int32_t)eg_symbols_count(system->dictionary->phones); phone++) {
        g_autofree bool *books = g_new0(bool, classes->len);
        for (eg_tree *const *tree = eg_system_senones(system)->trees; *tree; tree++)
            for (int32_t i = 0; i < (int32_t)eg_symbols_count(roots); i++) {
                const int32_t root = eg_symbols_find((*tree)->names, eg_symbols_name(roots, i));
                if (root >= 0) mark_reachable(*tree, root, phone, books);
            }
        for (size_t i = 0; i < classes->len; i++) {
            const int32_t list[] = {g_array_index(classes, int32_t, i), phone};
            if (books[i]) g_array_index(classes, int32_t, i) = eg_intern(phone_lists, list, sizeof list);
        }
    }
    return renumber(set, feature, classes);
}

/* Fills in a codebook's mean, as it is before its semi-tied class. `inverses` caches those of the classes. */
static bool find_centre(const eg_codebook_set *set, const eg_codebook *book, GPtrArray *inverses, float *centre,
                        GError **err) {
    eg_auto eg_matrix *mean = eg_matrix_moment(book->means, EG_MEAN, nullptr, err);
    if (mean && book->tied_class >= 0) {
        void **inverse = &inverses->pdata[book->tied_class];
        if (!*inverse)
            *inverse =
                eg_matrix_inverse(g_array_index(set->tied_classes, eg_tied_class, book->tied_class).transform, err);
        eg_auto eg_matrix *plain =
            *inverse ? eg_matrix_product(*inverse, &(eg_matrix){mean->cols, 1, mean->data}, nullptr, err) : nullptr;
        eg_assign(&mean, plain);
    }
    if (mean) memcpy(centre, mean->data, book->means->cols * sizeof *centre);
    return mean != nullptr;
}

/* A visit to the centre of each of the feature's codebooks, whose number stands for the distribution. */
static GArray *visit_centres(const eg_distrib_set *distribs, int32_t feature, const eg_matrix *centres, GError **err) {
    const eg_codebook_set *set = distribs->codebooks;
    g_autofree double *frames = g_new0(double, set->books->len);
    for (int32_t i = 0; i < (int32_t)distribs->distribs->len; i++)
        frames[eg_distrib_at(distribs, i)->book] += eg_distrib_at(distribs, i)->frames;
    g_autoptr(GPtrArray) inverses = g_ptr_array_new_with_free_func((GDestroyNotify)eg_unref);
    g_ptr_array_set_size(inverses, (int)set->tied_classes->len);
    g_autoptr(GArray) visits = g_array_new(false, false, sizeof(eg_visit));
    for (int32_t i = 0; i < (int32_t)set->books->len; i++) {
        if (eg_codebook_at(set, i)->feature != feature) continue;
        float *centre = eg_row(centres, (size_t)i);
        if (!find_centre(set, eg_codebook_at(set, i), inverses, centre, err)) return nullptr;
        g_array_append_vals(visits, &(eg_visit){centre, i, (float)frames[i] + 1}, 1);
    }
    return g_steal_pointer(&visits);
}

GArray *eg_classes_by_clustering(const eg_system *system, int32_t feature, size_t count, const eg_run *run,
                                 GError **err) {
    const eg_codebook_set *set = eg_system_codebooks(system);
    eg_space space = {feature, 1};
    for (int32_t i = 0; i < (int32_t)set->books->len; i++)
        if (eg_codebook_at(set, i)->feature == feature) space.dim = MAX(space.dim, eg_codebook_at(set, i)->means->cols);
    eg_auto eg_matrix *centres = eg_matrix_new(set->books->len, space.dim, err);
    g_autoptr(GArray) visits = centres ? visit_centres(eg_system_distribs(system), feature, centres, err) : nullptr;
    if (!visits) return nullptr;
    g_autofree eg_dimension *dimensions = g_new(eg_dimension, space.dim);
    for (size_t d = 0; d < space.dim; d++) dimensions[d] = (eg_dimension){.floor = 1e-10};
    eg_fit_opts opts = eg_initialise_defaults.fit;
    opts.k_means = true;
    opts.min_frames = 0.5;
    opts.frames_per_gaussian = G_MAXINT;
    const eg_fit_problem problem = {&space,      dimensions,      (const void *)visits->data,
                                    visits->len, set->books->len, MIN(count, visits->len)};
    eg_auto eg_fitted *fitted = eg_fit(&problem, &opts, run, err);
    if (!fitted) return nullptr;
    GArray *classes = eg_classes_new(set);
    for (size_t i = 0; i < classes->len; i++) {
        const float *counts = eg_row(fitted->counts, i);
        int32_t nearest = 0;
        for (int32_t k = 1; k < (int32_t)fitted->counts->cols; k++)
            if (counts[k] > counts[nearest]) nearest = k;
        g_array_index(classes, int32_t, i) = nearest;
    }
    return renumber(set, feature, classes);
}
