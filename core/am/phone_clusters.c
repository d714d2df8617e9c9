#include "core/am/clustering.h"
#include "core/am/questions.h"
#include "core/am/update.h"

/* Adds each cluster but the last to `found`, as a byte for each phone. A negative root stands for all. */
static bool cluster_phones(const eg_polyphones *stats, int32_t root, const float *floors, eg_interner *found,
                           const eg_run *run, GError **err) {
    const size_t phones = eg_symbols_count(stats->phones), roots = root < 0 ? eg_symbols_count(stats->roots) : 1;
    eg_auto eg_clustering *work =
        eg_clustering_new(&(eg_clustering_shape){phones, roots, stats->dim, 0, stats->dim, floors}, err);
    if (!work) return false;
    for (size_t i = 0; i < eg_polyphones_count(stats); i++) {
        const eg_context *context = eg_context_at(stats, i);
        if (root < 0 || context->root == root)
            eg_clustering_add(work, (size_t)eg_polyphone_at(&context->polyphone, 0).phone,
                              root < 0 ? (size_t)context->root : 0, eg_context_spread(stats, i));
    }
    if (!eg_clustering_start(work, run, err)) return false;
    g_autofree bool *members = g_new(bool, phones);
    for (int32_t cluster = 0; work->cluster_count > 2 && (cluster = eg_clustering_join(work, INFINITY)) >= 0;) {
        if (!eg_poll(run, EG_UNKNOWN_FRACTION, err)) return false;
        for (size_t phone = 0; phone < phones; phone++) members[phone] = work->owners[phone] == cluster;
        eg_intern(found, members, phones);
    }
    return true;
}

static const char *class_with(const eg_phone_classes *classes, const bool *members) {
    const int32_t phones = (int32_t)eg_symbols_count(classes->phones);
    for (int32_t number = 0; number < (int32_t)classes->members->len; number++) {
        int32_t phone = 0;
        while (phone < phones && eg_phone_in_class(classes, number, phone) == members[phone]) phone++;
        if (phone == phones) return eg_symbols_name(classes->names, number);
    }
    return nullptr;
}

static bool add_class(const eg_tree *tree, const bool *members, GError **err) {
    eg_phone_classes *classes = tree->classes;
    char name[32];
    size_t number = 0;
    do g_snprintf(name, sizeof name, "CLUSTER%zu", ++number);
    while (eg_symbols_find(classes->names, name) >= 0 || eg_symbols_find(classes->phones, name) >= 0 ||
           eg_symbols_find(tree->tags, name) >= 0);
    g_autoptr(GPtrArray) fields = g_ptr_array_new();
    g_ptr_array_add(fields, name);
    for (int32_t phone = 0; phone < (int32_t)eg_symbols_count(classes->phones); phone++)
        if (members[phone]) g_ptr_array_add(fields, (void *)eg_symbols_name(classes->phones, phone));
    return eg_records_add(&eg_phone_class_records, classes, (const char *const *)fields->pdata, fields->len, err);
}

eg_symbols *eg_derive_classes(const eg_polyphones *stats, const eg_run *run, GError **err) {
    if (!eg_polyphones_check(stats, err)) return nullptr;
    g_autofree eg_spread *total = eg_polyphones_total(stats);
    g_autofree float *floors = eg_spread_floors(total, stats->dim, eg_update_defaults.variance_floor);
    eg_auto eg_interner *found = eg_interner_new();
    for (int32_t root = -1; root < (int32_t)eg_symbols_count(stats->roots); root++)
        if (!cluster_phones(stats, root, floors, found, run, err)) return nullptr;
    const eg_tree *tree = stats->system->topology_tree;
    eg_auto eg_symbols *names = eg_symbols_new();
    for (int32_t i = 0; i < (int32_t)eg_interner_count(found); i++) {
        const bool *members = eg_interner_key(found, i);
        if (!class_with(tree->classes, members) && !add_class(tree, members, err)) return nullptr;
        eg_symbols_add(names, class_with(tree->classes, members));
    }
    return eg_ref(names);
}
