#include "core/pass/path.h"

#include "core/graph/times.h"

static constexpr double USUAL_SHIFT = 0.01;

static void clear_path(void *object) {
    eg_path *path = object;
    eg_unref(path->trellis);
    eg_unref(path->alignment);
    if (path->features) g_ptr_array_unref(path->features);
}

eg_path *eg_path_new(void) { return eg_object_new(sizeof(eg_path), clear_path); }

static eg_scorer *score_features(eg_path *path, const eg_hmm_table *table, GPtrArray *given, GError **err) {
    eg_auto eg_mixtures *mixtures = eg_mixtures_of(eg_system_distribs(table->system), err);
    if (!mixtures) return nullptr;
    path->features = given ? g_ptr_array_ref(given) : eg_codebook_features(eg_system_codebooks(table->system), err);
    eg_auto eg_scorer *scorer =
        path->features ? eg_block_scorer_new(mixtures, table, EG_SELECTIVE_BLOCK, true, err) : nullptr;
    return scorer && eg_block_scorer_start(scorer, eg_matrices(path->features), err) ? eg_ref(scorer) : nullptr;
}

bool eg_path_align(eg_path *path, const eg_graph *graph, const eg_path_opts *opts, bool sums_paths, const eg_run *run,
                   GError **err) {
    const eg_system *system = graph->table->system;
    eg_auto eg_path *fresh = eg_path_new();
    const double shift = eg_system_shift(system);
    *fresh = (eg_path){eg_trellis_new(), .space = eg_codebook_space(eg_system_codebooks(system)),
                       .shift = shift > 0 ? shift : USUAL_SHIFT, .offset = eg_system_offset(system)};
    eg_auto eg_scorer *scorer = opts->costs ? eg_costs_scorer_new(opts->costs, graph->table, err)
                                            : score_features(fresh, graph->table, opts->features, err);
    if (!scorer || !(fresh->alignment = eg_viterbi(fresh->trellis, graph, scorer, opts->beam, run, err)) ||
        (sums_paths && !eg_forward_backward(fresh->trellis, graph, scorer, opts->beam, run, err)))
        return false;
    const eg_path old = *path;
    *path = *fresh;
    *fresh = old;
    return true;
}

static bool begin_frames(const eg_path *path, const eg_system *system, const char *name, eg_posteriors *posteriors,
                         GError **err) {
    const size_t count = posteriors->mixtures->feature_count;
    if (name) {
        const eg_matrix *feature = eg_feature_set_need(eg_system_features(system), name, err);
        if (!feature) return false;
        if (feature->rows != path->alignment->frames)
            return eg_fail(err, EG_ESHAPE, "the path has %zu frames, but %s has %zu; align again",
                           path->alignment->frames, name, feature->rows);
        g_autofree const eg_matrix **same = g_new(const eg_matrix *, count);
        for (size_t i = 0; i < count; i++) same[i] = feature;
        eg_posteriors_begin(posteriors, same);
        return true;
    }
    if (!path->features)
        return eg_fail(err, EG_ESTATE, "the path was aligned to given scores, and has no features to learn from");
    if (path->features->len != count || path->space != eg_codebook_space(eg_system_codebooks(system)))
        return eg_fail(err, EG_ESTATE,
                       "the path was aligned in another feature space; compute the features and align again");
    if (!eg_mixtures_check_features(posteriors->mixtures, eg_matrices(path->features), err)) return false;
    eg_posteriors_begin(posteriors, eg_matrices(path->features));
    return true;
}

eg_posteriors *eg_path_posteriors(const eg_path *path, const eg_system *system, const char *feature,
                                  float filler_weight, GError **err) {
    if (!path->alignment) return eg_fail_null(err, EG_ESTATE, "the path is empty; run viterbi or fwdBwd first");
    eg_auto eg_mixtures *mixtures = eg_mixtures_of(eg_system_distribs(system), err);
    eg_auto eg_hmm_table *table = mixtures ? eg_hmm_table_new(system, err) : nullptr;
    if (!table) return nullptr;
    eg_auto eg_posteriors *posteriors = eg_posteriors_new(mixtures, system);
    if (!begin_frames(path, system, feature, posteriors, err)) return nullptr;
    if (!path->trellis->sums_paths)
        return eg_alignment_posteriors(path->alignment, table, filler_weight, posteriors, err) ? eg_ref(posteriors)
                                                                                               : nullptr;
    const eg_hmm_table *own = path->trellis->graph->table;
    if (own->system != system || own->version != table->version)
        return eg_fail_null(
            err, EG_ESTATE,
            "the path's posteriors are those of another system, or of this one before a change; run fwdBwd again");
    return eg_trellis_posteriors(path->trellis, filler_weight, posteriors, err) ? eg_ref(posteriors) : nullptr;
}
