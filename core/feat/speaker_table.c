#include "core/feat/speaker_table.h"

#include "core/linalg/linalg.h"

#include <math.h>

static void free_values(void *values) {
    eg_unref(((eg_speaker_values *)values)->fsa);
    g_free(values);
}

static void clear_table(void *object) {
    eg_speaker_table *table = object;
    g_hash_table_unref(table->values[EG_OWN_VALUES]);
    g_hash_table_unref(table->values[EG_STARTING_VALUES]);
    g_hash_table_unref(table->means);
    g_free(table->fsa_space);
}

eg_speaker_table *eg_speaker_table_new(void) {
    eg_speaker_table *table = eg_object_new(sizeof *table, clear_table);
    for (size_t scope = 0; scope < G_N_ELEMENTS(table->values); scope++)
        table->values[scope] = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_values);
    table->means = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)eg_unref);
    return table;
}

eg_speaker_values *eg_speaker_table_entry(eg_speaker_table *table, eg_speaker_scope scope, const char *name) {
    eg_speaker_values *values = g_hash_table_lookup(table->values[scope], name);
    if (!values) g_hash_table_insert(table->values[scope], g_strdup(name), values = g_new0(eg_speaker_values, 1));
    return values;
}

static gboolean remove_parts([[maybe_unused]] void *name, void *entry, void *parts) {
    eg_speaker_values *values = entry;
    if (*(const unsigned *)parts & EG_READS_WARP) values->warp = 0;
    if (*(const unsigned *)parts & EG_READS_FSA) eg_assign(&values->fsa, nullptr);
    return values->warp == 0 && !values->fsa;
}

/* Drops the matrices, unless they are for that space already. */
static void enter_space(eg_speaker_table *table, const char *space) {
    if (g_strcmp0(table->fsa_space, space) == 0) return;
    for (size_t scope = 0; scope < G_N_ELEMENTS(table->values); scope++)
        g_hash_table_foreach_remove(table->values[scope], remove_parts, &(unsigned){EG_READS_FSA});
    g_free(table->fsa_space);
    table->fsa_space = g_strdup(space);
}

void eg_speaker_table_add(eg_speaker_table *into, const eg_speaker_table *from, eg_speaker_scope scope) {
    GHashTableIter each;
    g_hash_table_iter_init(&each, from->values[scope]);
    for (void *name = nullptr, *entry = nullptr; g_hash_table_iter_next(&each, &name, &entry);) {
        const eg_speaker_values *values = entry;
        if (values->fsa) enter_space(into, from->fsa_space);
        eg_speaker_values *copy = eg_speaker_table_entry(into, scope, name);
        copy->warp = values->warp;
        eg_assign(&copy->fsa, values->fsa);
    }
    if (scope != EG_STARTING_VALUES) return;
    g_hash_table_iter_init(&each, from->means);
    for (void *space = nullptr, *moments = nullptr; g_hash_table_iter_next(&each, &space, &moments);)
        g_hash_table_insert(into->means, g_strdup(space), eg_ref(moments));
}

eg_speaker_values eg_speaker_get(const eg_feature_set *set, eg_speaker_scope scope, const char *name) {
    const eg_speaker_values *values = name ? g_hash_table_lookup(set->speakers->values[scope], name) : nullptr;
    return values ? *values : (eg_speaker_values){};
}

GPtrArray *eg_speaker_names(const eg_feature_set *set, eg_speaker_scope scope) {
    return eg_sorted_names(set->speakers->values[scope]);
}

eg_speaker_state eg_speaker_resolve(const eg_feature_set *set, const char *name, const char *gender) {
    const eg_speaker_values choices[] = {eg_speaker_get(set, EG_OWN_VALUES, name),
                                         eg_speaker_get(set, EG_STARTING_VALUES, gender),
                                         eg_speaker_get(set, EG_STARTING_VALUES, EG_ALL_SPEAKERS)};
    eg_speaker_state state = {.warp = 1};
    for (size_t i = G_N_ELEMENTS(choices); i-- > 0;) {
        if (choices[i].warp != 0) state.warp = choices[i].warp;
        if (choices[i].fsa) state.fsa = choices[i].fsa;
    }
    return state;
}

eg_speaker_state eg_speaker_current(const eg_feature_set *set) {
    return eg_speaker_resolve(set, set->speaker, set->gender);
}

void eg_speaker_select(eg_feature_set *set, const char *name, const char *gender) {
    g_autofree char *old_name = set->speaker, *old_gender = set->gender;
    set->speaker = g_strdup(name);
    set->gender = g_strdup(gender);
    eg_feature_set_check_speaker(set);
}

void eg_speaker_clear(eg_feature_set *set, eg_speaker_scope scope, const char *name, unsigned parts) {
    GHashTable *all = set->speakers->values[scope];
    void *values = name ? g_hash_table_lookup(all, name) : nullptr;
    if (!name) g_hash_table_foreach_remove(all, remove_parts, &parts);
    if (values && remove_parts(nullptr, values, &parts)) g_hash_table_remove(all, name);
    if (!name && scope == EG_STARTING_VALUES && parts & EG_READS_MOMENTS) g_hash_table_remove_all(set->speakers->means);
    eg_feature_set_check_speaker(set);
}

static bool check_name(const char *name, GError **err) {
    return (name && *name) || eg_fail(err, EG_ENAME, "a speaker's name cannot be empty");
}

bool eg_speaker_put_warp(eg_feature_set *set, eg_speaker_scope scope, const char *name, double warp, GError **err) {
    if (!check_name(name, err)) return false;
    if (warp == 0) return eg_speaker_clear(set, scope, name, EG_READS_WARP), true;
    if (!eg_check_range("a warp factor", warp, EG_LEAST_WARP, EG_MOST_WARP, err) ||
        !eg_pipeline_reader(set->pipeline, EG_READS_WARP, err))
        return false;
    eg_speaker_table_entry(set->speakers, scope, name)->warp = warp;
    eg_feature_set_check_speaker(set);
    return true;
}

bool eg_speaker_put_fsa(eg_feature_set *set, eg_speaker_scope scope, const char *name, const eg_matrix *fsa,
                        GError **err) {
    if (!check_name(name, err)) return false;
    if (!fsa) return eg_speaker_clear(set, scope, name, EG_READS_FSA), true;
    const eg_node *source = eg_pipeline_before_fsa(set->pipeline, err);
    if (!source || !eg_check_fsa(fsa, source->form.cols, err)) return false;
    eg_auto eg_matrix *copy = eg_matrix_from(fsa->data, fsa->rows, fsa->cols, err);
    if (!copy) return false;
    enter_space(set->speakers, source->space);
    eg_assign(&eg_speaker_table_entry(set->speakers, scope, name)->fsa, copy);
    eg_feature_set_check_speaker(set);
    return true;
}

const eg_moments *eg_speaker_starting_means(const eg_feature_set *set, const eg_node *node) {
    const eg_moments *moments = g_hash_table_lookup(set->speakers->means, set->pipeline->nodes[*node->sources].space);
    return moments && moments->cols == node->form.cols ? moments : nullptr;
}

void eg_speaker_put_starting_means(eg_feature_set *set, const eg_node *node, const eg_moments *moments) {
    g_hash_table_insert(set->speakers->means, g_strdup(set->pipeline->nodes[*node->sources].space), eg_ref(moments));
}

/* The T for which `to` = T `from`, if both are products with the same feature and there is one: by least squares,
 * T' = inv(M M') M N', where M and N are their matrices. For g_free. */
static double *change_between(const eg_pipeline *old, const eg_node *from, const eg_pipeline *next, const eg_node *to) {
    const size_t dim = to->form.cols;
    if (!from->step->matrix || from->type != to->type || from->form.cols != dim ||
        strcmp(old->nodes[*from->sources].space, next->nodes[*to->sources].space) != 0)
        return nullptr;
    const size_t cols = to->step->matrix->cols;
    g_autofree double *m = eg_matrix_to_doubles(from->step->matrix, nullptr);
    g_autofree double *n = eg_matrix_to_doubles(to->step->matrix, nullptr);
    g_autofree double *gram = g_new(double, dim *dim), *cross = g_new(double, dim *dim);
    g_autofree double *change = g_new(double, dim *dim), *fitted = eg_alloc(dim, cols * sizeof *fitted, nullptr);
    if (!m || !n || !fitted) return nullptr;
    eg_product(dim, cols, dim, m, EG_AS_IS, m, EG_TRANSPOSED, gram);
    eg_product(dim, cols, dim, n, EG_AS_IS, m, EG_TRANSPOSED, cross);
    if (!eg_invert(dim, gram, nullptr, nullptr)) return nullptr;
    eg_product(dim, dim, dim, cross, EG_AS_IS, gram, EG_AS_IS, change);
    eg_product(dim, dim, cols, change, EG_AS_IS, m, EG_AS_IS, fitted);
    for (size_t row = 0; row < dim; row++) {
        double miss = 0, size = 0;
        for (size_t i = row * cols; i < (row + 1) * cols; i++) miss += pow(fitted[i] - n[i], 2), size += n[i] * n[i];
        if (!(miss <= 1e-9 * size)) return nullptr;
    }
    return g_steal_pointer(&change);
}

/* [T A inv(T), T b] = T [A b] `back`, where that is inv(T) with a 1 added on the diagonal. null if it overflows. */
static eg_matrix *converted(const eg_matrix *fsa, const double *change, const double *back) {
    const size_t dim = fsa->rows;
    g_autofree double *values = eg_matrix_to_doubles(fsa, nullptr), *half = g_new(double, dim *(dim + 1));
    if (!values) return nullptr;
    eg_product(dim, dim, dim + 1, change, EG_AS_IS, values, EG_AS_IS, half);
    eg_product(dim, dim + 1, dim + 1, half, EG_AS_IS, back, EG_AS_IS, values);
    return eg_matrix_from_doubles(values, dim, dim + 1, nullptr);
}

static bool convert_all(eg_speaker_table *table, size_t dim, const double *change) {
    g_autofree double *back = g_new0(double, (dim + 1) * (dim + 1));
    for (size_t row = 0; row < dim; row++) memcpy(back + row * (dim + 1), change + row * dim, dim * sizeof *back);
    back[dim * (dim + 2)] = 1;
    if (!eg_invert(dim + 1, back, nullptr, nullptr)) return false;
    for (size_t scope = 0; scope < G_N_ELEMENTS(table->values); scope++) {
        g_autoptr(GList) entries = g_hash_table_get_values(table->values[scope]);
        for (const GList *each = entries; each; each = each->next) {
            eg_speaker_values *values = each->data;
            if (!values->fsa) continue;
            eg_auto eg_matrix *moved = values->fsa->rows == dim ? converted(values->fsa, change, back) : nullptr;
            if (!moved) return false;
            eg_assign(&values->fsa, moved);
        }
    }
    return true;
}

void eg_speaker_follow(eg_feature_set *set, const eg_pipeline *next) {
    eg_speaker_table *table = set->speakers;
    const eg_node *from = eg_pipeline_before_fsa(set->pipeline, nullptr), *to = eg_pipeline_before_fsa(next, nullptr);
    if (!to || !table->fsa_space || strcmp(table->fsa_space, to->space) == 0) return;
    g_autofree double *change =
        from && strcmp(table->fsa_space, from->space) == 0 ? change_between(set->pipeline, from, next, to) : nullptr;
    if (change && convert_all(table, to->form.cols, change)) {
        g_free(table->fsa_space);
        table->fsa_space = g_strdup(to->space);
    }
    enter_space(table, to->space);
}
