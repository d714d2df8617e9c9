#include "core/am/system.h"

static void clear_system(void *object) {
    eg_system *system = object;
    eg_unref(system->dictionary);
    eg_unref(system->topology_tree);
    eg_unref(system->lm);
    eg_unref(system->pronouncer);
    eg_unref(system->gaussians.other);
    g_free(system->silence);
    g_free(system->noise);
}

eg_system *eg_system_new_empty(eg_feature_set *features) {
    eg_auto eg_symbols *phones = eg_symbols_new(), *tags = eg_symbols_new();
    eg_auto eg_phone_classes *classes = eg_phone_classes_new(phones);
    eg_auto eg_codebook_set *codebooks = eg_codebook_set_new(features);
    eg_auto eg_distrib_set *distribs = eg_distrib_set_new(codebooks);
    eg_auto eg_tree *tree = eg_tree_new(classes, tags, EG_DISTRIB_TREE, distribs, distribs->names);
    eg_auto eg_senone_set *senones = eg_senone_set_new(&tree, 1, nullptr, nullptr);
    eg_auto eg_transition_set *transitions = eg_transition_set_new();
    eg_auto eg_topology_set *topologies = eg_topology_set_new(senones, transitions);
    eg_system *system = eg_object_new(sizeof *system, clear_system);
    *system = (eg_system){.dictionary = eg_dictionary_new(phones, tags),
                          .topology_tree = eg_tree_new(classes, tags, EG_TOPOLOGY_TREE, topologies, topologies->names),
                          .silence = g_strdup("SIL"),
                          .noise = g_strdup("SPN"),
                          .lm_weight = 15,
                          .beam_scale = 1,
                          .passes = EG_USUAL_PASSES};
    return system;
}

bool eg_system_assign(eg_system *system, const eg_system *parts, GError **err) {
    const eg_tree *tree = parts->topology_tree;
    if (!parts->dictionary || !tree) return eg_fail(err, EG_EARG, "a system needs a dictionary and a topology tree");
    if (tree->kind != EG_TOPOLOGY_TREE)
        return eg_fail(err, EG_ETYPE, "a system's topology tree must lead to a TopoSet, not to a DistribSet");
    const eg_tree *stream = eg_system_senones(parts)->trees[0];
    if (tree->classes != stream->classes || tree->tags != stream->tags ||
        parts->dictionary->phones != tree->classes->phones || parts->dictionary->tags != tree->tags)
        return eg_fail(err, EG_ETYPE,
                       "a system's dictionary and trees must be made with the same Phones, PhonesSet and Tags");
    eg_system old = *system;
    *system = (eg_system){eg_ref(parts->dictionary), eg_ref(tree),      eg_ref(parts->lm),   g_strdup(parts->silence),
                          g_strdup(parts->noise),    parts->lm_weight,  parts->word_penalty, parts->gaussians,
                          eg_ref(parts->pronouncer), parts->beam_scale, parts->passes};
    eg_ref(system->gaussians.other);
    clear_system(&old);
    eg_touch(system);
    return true;
}

static bool other_fits(const eg_system *system) {
    const eg_codebook_set *set = eg_system_codebooks(system), *other = system->gaussians.other;
    if (other->names != set->names || other->books->len != set->books->len) return false;
    bool fits = eg_codebook_space(other) == system->gaussians.other_space;
    for (int32_t i = 0; i < (int32_t)set->books->len; i++)
        fits &= eg_codebook_at(set, i)->means->rows == eg_codebook_at(other, i)->means->rows;
    return fits;
}

const eg_codebook_set *eg_system_gaussians(const eg_system *system, eg_gaussians which, GError **err) {
    if (which == system->gaussians.in_use) return eg_system_codebooks(system);
    if (!system->gaussians.other)
        return eg_fail_null(err, EG_ESTATE, "the system has no adapted Gaussians; egret::trainSAT makes them");
    if (other_fits(system)) return system->gaussians.other;
    return eg_fail_null(
        err, EG_ESTATE, "the %s Gaussians are from before a change of features or codebooks; egret::%s makes new ones",
        which == EG_ADAPTED ? "adapted" : "independent", which == EG_ADAPTED ? "trainSAT" : "trainIndependent");
}

bool eg_system_use_gaussians(eg_system *system, eg_gaussians which, GError **err) {
    if (!eg_system_gaussians(system, which, err)) return false;
    if (which == system->gaussians.in_use) return true;
    system->gaussians.in_use = which;
    system->gaussians.other_space = eg_codebook_space(eg_system_codebooks(system));
    eg_codebook_set_adopt(eg_system_codebooks(system), system->gaussians.other);
    return true;
}

void eg_system_keep_adapted(eg_system *system) {
    const eg_codebook_set *set = eg_system_codebooks(system);
    eg_unref(system->gaussians.other);
    system->gaussians = (eg_gaussian_sets){EG_INDEPENDENT, eg_codebook_set_draft(set), eg_codebook_space(set)};
}

void eg_system_accept_features(eg_system *system) {
    if (system->gaussians.other) system->gaussians.other_space = eg_codebook_space(system->gaussians.other);
}

double eg_system_shift(const eg_system *system) {
    const eg_symbols *used = eg_system_codebooks(system)->feature_names;
    return eg_symbols_count(used) > 0 ? eg_feature_set_shift(eg_system_features(system), eg_symbols_name(used, 0)) : 0;
}

uint64_t eg_system_structure_version(const eg_system *system) {
    const eg_senone_set *senones = eg_system_senones(system);
    const void *parts[] = {system,
                           system->dictionary,
                           system->dictionary->phones,
                           system->dictionary->tags,
                           system->topology_tree,
                           system->topology_tree->classes,
                           eg_system_topologies(system),
                           eg_system_transitions(system),
                           senones};
    uint64_t newest = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) newest = MAX(newest, eg_version(parts[i]));
    for (size_t i = 0; i < senones->stream_count; i++) newest = MAX(newest, eg_version(senones->trees[i]));
    return newest;
}

static bool is_in_class(const eg_phone_classes *classes, const char *name, int32_t phone) {
    const int32_t number = eg_symbols_find(classes->names, name);
    return number >= 0 && eg_phone_in_class(classes, number, phone);
}

bool eg_system_is_filler(const eg_system *system, const eg_unit *units, size_t count) {
    const eg_phone_classes *classes = system->topology_tree->classes;
    for (const eg_unit *unit = units; unit < units + count; unit++) {
        const char *name = eg_symbols_name(classes->phones, unit->phone);
        if (strcmp(name, system->silence) != 0 && strcmp(name, system->noise) != 0 &&
            !is_in_class(classes, "SILENCES", unit->phone) && !is_in_class(classes, "NOISES", unit->phone))
            return false;
    }
    return true;
}
