#include "core/adapt/acoustic_map.h"

#include "core/adapt/book_classes.h"

/* Small beside any variance of log energies; it keeps the densities of constant data finite. */
static constexpr double VARIANCE_FLOOR = 1e-2;

static const eg_tally_kind kind = {"AcousticMap statistics", {"on another feature", "for other phones or states"}};

const eg_map_opts eg_map_defaults = {.min_frames = 20, .scale = 0};
const eg_opt eg_map_spec[] = {
    {"-minFrames", EG_REAL, offsetof(eg_map_opts, min_frames), 1, 1e9, "a state with fewer on either side is left out"},
    {"-scale", EG_REAL, offsetof(eg_map_opts, scale), 0, 1,
     "0 only shifts each prototype's frames; 1 also gives them the other side's variance"},
    {}};

static void clear_layout(void *object) {
    eg_unref(((eg_map_layout *)object)->states);
    g_free(((eg_map_layout *)object)->state_of);
}

static void find_states(eg_map_layout *layout, const eg_system *system) {
    const eg_tree *tree = eg_system_senones(system)->trees[0];
    const eg_symbols *roots = eg_system_topologies(system)->root_names, *phones = system->dictionary->phones;
    const size_t count = eg_system_distribs(system)->distribs->len;
    layout->state_of = g_new(int32_t, count + 1);
    for (size_t i = 0; i < count; i++) layout->state_of[i] = -1;
    for (int32_t phone = 0; phone < (int32_t)eg_symbols_count(phones); phone++)
        for (int32_t r = 0; r < (int32_t)eg_symbols_count(roots); r++) {
            const int32_t root = eg_symbols_find(tree->names, eg_symbols_name(roots, r));
            if (root < 0) continue;
            g_autofree char *name = g_strjoin(" ", eg_symbols_name(phones, phone), eg_symbols_name(roots, r), nullptr);
            g_autoptr(GArray) distribs = eg_reachable_distribs(tree, root, phone);
            for (size_t i = 0; i < distribs->len; i++) {
                int32_t *state = &layout->state_of[g_array_index(distribs, int32_t, i)];
                if (*state < 0) *state = eg_symbols_add(layout->states, name);
            }
        }
}

static size_t row_size(const eg_map_layout *layout) { return 2 * layout->dim + 1; }

static double *sums_of(const eg_map_layout *layout, const eg_tally *tally, eg_map_side side, size_t state) {
    return tally->sums + (2 * state + side) * row_size(layout);
}

eg_map_layout *eg_map_layout_new(const eg_system *system, const char *feature, GError **err) {
    const eg_node *node = eg_pipeline_need(eg_system_features(system)->pipeline, feature, err);
    if (!node) return nullptr;
    eg_map_layout *layout = eg_object_new(sizeof *layout, clear_layout);
    *layout = (eg_map_layout){
        {&kind, {eg_fingerprint(0, node->space, strlen(node->space))}}, node->form.cols, eg_symbols_new()};
    find_states(layout, system);
    for (int32_t i = 0; i < (int32_t)eg_symbols_count(layout->states); i++) {
        const char *name = eg_symbols_name(layout->states, i);
        layout->shape.marks[1] = eg_fingerprint(layout->shape.marks[1], name, strlen(name) + 1);
    }
    layout->shape.size = 2 * eg_symbols_count(layout->states) * row_size(layout);
    return layout;
}

void *eg_map_gather(void *context, const eg_posteriors *posteriors, [[maybe_unused]] const eg_run *run, GError **err) {
    const eg_map_layout *layout = context;
    const size_t dim = layout->dim, cols = posteriors->count ? eg_matrices(posteriors->features)[0]->cols : dim;
    if (cols != dim)
        return eg_fail_null(err, EG_ESHAPE, "the feature has %zu coefficients, but its description gives %zu", cols,
                            dim);
    eg_tally *tally = eg_tally_new(&layout->shape, err);
    for (size_t v = 0; tally && v < posteriors->count; v++) {
        const eg_visit *visit = &posteriors->visits[v];
        if (layout->state_of[visit->distrib] < 0) continue;
        double *sums = sums_of(layout, tally, layout->side, (size_t)layout->state_of[visit->distrib]);
        *sums++ += visit->weight;
#pragma omp simd
        for (size_t i = 0; i < dim; i++) {
            const double x = visit->frame[i], weighted = visit->weight * x;
            sums[i] += weighted, sums[dim + i] += weighted * x;
        }
    }
    return tally;
}

eg_matrix *eg_map_prototypes(const eg_map_layout *layout, const eg_tally *tally, eg_map_side side, GError **err) {
    if (tally && !eg_tally_check(tally, &layout->shape, err)) return nullptr;
    eg_matrix *prototypes = eg_matrix_new(eg_symbols_count(layout->states), row_size(layout), err);
    for (size_t state = 0; tally && prototypes && state < prototypes->rows; state++) {
        const double *sums = sums_of(layout, tally, side, state);
        float *row = eg_row(prototypes, state);
        row[0] = (float)sums[0];
        for (size_t i = 1; sums[0] > 0 && i <= layout->dim; i++) {
            const double mean = sums[i] / sums[0];
            row[i] = (float)mean;
            row[layout->dim + i] = (float)MAX(sums[layout->dim + i] / sums[0] - mean * mean, 0);
        }
    }
    return prototypes;
}

eg_tally *eg_map_with_prototypes(const eg_map_layout *layout, const eg_tally *tally, eg_map_side side,
                                 const eg_matrix *prototypes, GError **err) {
    if (prototypes->rows != eg_symbols_count(layout->states) || prototypes->cols != row_size(layout))
        return eg_fail_null(err, EG_ESHAPE, "the prototypes must be %zux%zu, not %zux%zu",
                            eg_symbols_count(layout->states), row_size(layout), prototypes->rows, prototypes->cols);
    eg_auto eg_tally *copy = eg_tally_new(&layout->shape, err);
    if (!copy || (tally && !eg_tally_merge(copy, tally, err))) return nullptr;
    for (size_t state = 0; state < prototypes->rows; state++) {
        const float *row = eg_row(prototypes, state);
        double *sums = sums_of(layout, copy, side, state);
        sums[0] = row[0];
        for (size_t i = 1; i <= layout->dim; i++) {
            if (row[0] < 0 || row[layout->dim + i] < 0)
                return eg_fail_null(err, EG_EARG, "row %zu has a negative count or variance", state);
            sums[i] = sums[0] * row[i];
            sums[layout->dim + i] = sums[0] * (row[layout->dim + i] + (double)row[i] * row[i]);
        }
    }
    return g_steal_pointer(&copy);
}

static void fill_row(const float *from, const float *to, size_t dim, double scale, float *row) {
    row[0] = from[0];
    for (size_t i = 1; i <= dim; i++) {
        const double variance = MAX(from[dim + i], VARIANCE_FLOOR);
        const double factor = pow(MAX(to[dim + i], VARIANCE_FLOOR) / variance, scale / 2);
        row[i] = from[i];
        row[dim + i] = (float)variance;
        row[2 * dim + i] = (float)factor;
        row[3 * dim + i] = (float)(to[i] - factor * from[i]);
    }
}

eg_matrix *eg_map_compute(const eg_map_layout *layout, const eg_tally *tally, eg_map_side from, const eg_map_opts *opts,
                          GError **err) {
    if (!eg_check_options(eg_map_spec, opts, err) || !eg_tally_check(tally, &layout->shape, err)) return nullptr;
    eg_auto eg_matrix *source = eg_map_prototypes(layout, tally, from, err);
    eg_auto eg_matrix *target = source ? eg_map_prototypes(layout, tally, !from, err) : nullptr;
    eg_auto eg_matrix *map = target ? eg_matrix_new(source->rows, 4 * layout->dim + 1, err) : nullptr;
    if (!map) return nullptr;
    double frames[2] = {};
    map->rows = 0;
    for (size_t state = 0; state < source->rows; state++) {
        const float *own = eg_row(source, state), *other = eg_row(target, state);
        frames[from] += own[0], frames[!from] += other[0];
        if (MIN(own[0], other[0]) >= opts->min_frames)
            fill_row(own, other, layout->dim, opts->scale, eg_row(map, map->rows++));
    }
    if (map->rows > 0) return g_steal_pointer(&map);
    return eg_fail_null(err, EG_EDATA,
                        "no state has %g frames on both sides (there are %.0f clean frames and %.0f of the channel); "
                        "accumulate more",
                        opts->min_frames, frames[EG_MAP_CLEAN], frames[EG_MAP_CHANNEL]);
}
