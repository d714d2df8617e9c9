#include "core/am/polyphones.h"

#include "core/am/update.h"

#include <stdlib.h>

void eg_spread_add(eg_spread *into, const eg_spread *from, size_t dim) {
    if (from->frames == 0) return;
    const float share = (float)(from->frames / (into->frames + from->frames)), weight = share * (float)into->frames;
    into->frames += from->frames;
#pragma omp simd
    for (size_t d = 0; d < dim; d++) {
        const float step = from->values[d] - into->values[d];
        into->values[d] += share * step;
        into->values[dim + d] += from->values[dim + d] + weight * step * step;
    }
}

static void clear_stats(void *object) {
    eg_polyphones *stats = object;
    eg_unref(stats->system);
    g_strfreev(stats->features);
    g_free(stats->origin);
    eg_unref(stats->phones);
    eg_unref(stats->tags);
    eg_unref(stats->roots);
    eg_unref(stats->contexts);
    g_free(stats->spreads);
}

eg_polyphones *eg_polyphones_like(const eg_polyphones *other) {
    eg_polyphones *stats = eg_object_new(sizeof *stats, clear_stats);
    *stats =
        (eg_polyphones){eg_ref(other->system), other->width, g_strdupv(other->features), .contexts = eg_interner_new()};
    return stats;
}

eg_polyphones *eg_polyphones_new(const eg_system *system, const char *const *features, int width, GError **err) {
    const size_t count = g_strv_length((char **)features);
    if (count < 1 || count > EG_MAX_STREAMS)
        return eg_fail_null(err, EG_EARG, "there must be 1 to %d features, one for each stream", EG_MAX_STREAMS);
    for (size_t i = 0; i < count; i++)
        if (g_strv_contains(features + i + 1, features[i]))
            return eg_fail_null(err, EG_EARG, "the feature %s is named twice", features[i]);
    if (!eg_check_range("the width", width, 0, EG_MAX_CONTEXT, err)) return nullptr;
    return eg_polyphones_like(&(eg_polyphones){(eg_system *)system, width, (char **)features});
}

void eg_polyphones_swap(eg_polyphones *a, eg_polyphones *b) {
    const eg_polyphones old = *a;
    *a = *b;
    *b = old;
    eg_touch(a);
    eg_touch(b);
}

static char *origin_now(const eg_polyphones *stats) {
    const eg_pipeline *pipeline = eg_system_features(stats->system)->pipeline;
    GString *origin = g_string_new("");
    for (char **name = stats->features; *name; name++) {
        const eg_node *node = pipeline ? eg_pipeline_find(pipeline, *name) : nullptr;
        eg_list_append(origin, node && node->key ? node->key : *name);
    }
    return g_string_free(origin, false);
}

bool eg_polyphones_shape(eg_polyphones *stats, const size_t *dims, GError **err) {
    for (size_t i = 0; stats->features[i]; i++) {
        if (dims[i] < 1 || dims[i] > EG_MAX_DIMENSIONS)
            return eg_fail(err, EG_ESHAPE, "the feature %s has %zu dimensions; Gaussians can have 1 to %d",
                           stats->features[i], dims[i], EG_MAX_DIMENSIONS);
        stats->dim = stats->starts[i + 1] = stats->starts[i] + dims[i];
    }
    stats->origin = origin_now(stats);
    stats->phones = eg_ref(stats->system->dictionary->phones);
    stats->tags = eg_ref(stats->system->dictionary->tags);
    stats->roots = eg_ref(eg_system_topologies(stats->system)->root_names);
    return true;
}

static bool make_room(eg_polyphones *stats, size_t more, GError **err) {
    return eg_reserve(&stats->spreads, &stats->capacity, eg_polyphones_count(stats) + more, eg_spread_size(stats->dim),
                      err);
}

static void add_context(eg_polyphones *stats, const eg_context *context, const eg_spread *spread) {
    const size_t count = eg_polyphones_count(stats);
    const size_t item = (size_t)eg_intern(stats->contexts, context, sizeof *context);
    eg_spread *sum = eg_spread_at(stats->spreads, item, stats->dim);
    if (item == count)
        memcpy(sum, spread, eg_spread_size(stats->dim));
    else
        eg_spread_add(sum, spread, stats->dim);
}

bool eg_polyphones_add(eg_polyphones *stats, eg_context context, const eg_spread *spread, GError **err) {
    for (int position = -EG_MAX_CONTEXT; position <= EG_MAX_CONTEXT; position++)
        if (abs(position) > stats->width) context.polyphone.at[EG_MAX_CONTEXT + position] = (eg_unit){EG_NO_PHONE};
    if (!make_room(stats, 1, err)) return false;
    add_context(stats, &context, spread);
    return true;
}

bool eg_polyphones_check(const eg_polyphones *stats, GError **err) {
    if (eg_polyphones_count(stats) == 0)
        return eg_fail(err, EG_ESTATE, "the polyphone statistics are empty; accumulate or load some first");
    g_autofree char *origin = origin_now(stats);
    const char *changed = strcmp(origin, stats->origin) != 0                                ? "features"
                          : stats->phones != stats->system->dictionary->phones              ? "phones"
                          : stats->tags != stats->system->dictionary->tags                  ? "tags"
                          : stats->roots != eg_system_topologies(stats->system)->root_names ? "topologies"
                                                                                            : nullptr;
    return !changed ||
           eg_fail(err, EG_ESTATE,
                   "the system's %s have changed since the polyphone statistics were made; clear and accumulate again",
                   changed);
}

bool eg_polyphones_merge(eg_polyphones *into, const eg_polyphones *from, GError **err) {
    const size_t count = eg_polyphones_count(from);
    if (into->system != from->system || into->width != from->width ||
        !g_strv_equal((const char *const *)into->features, (const char *const *)from->features))
        return eg_fail(err, EG_ESHAPE,
                       "polyphone statistics can be added only to those of the same system, features "
                       "and width");
    if (count == 0) return true;
    if (!eg_polyphones_check(from, err)) return false;
    size_t dims[EG_MAX_STREAMS] = {};
    for (size_t i = 0; from->features[i]; i++) dims[i] = from->starts[i + 1] - from->starts[i];
    if (!(into->origin ? eg_polyphones_check(into, err) : eg_polyphones_shape(into, dims, err))) return false;
    if (memcmp(into->starts, from->starts, sizeof into->starts) != 0)
        return eg_fail(err, EG_ESHAPE,
                       "the polyphone statistics are of features of other dimensions; clear them first");
    if (!make_room(into, count, err)) return false;
    for (size_t i = 0; i < count; i++) add_context(into, eg_context_at(from, i), eg_context_spread(from, i));
    eg_touch(into);
    return true;
}

eg_spread *eg_polyphones_total(const eg_polyphones *stats) {
    eg_spread *total = g_malloc0(eg_spread_size(stats->dim));
    for (size_t i = 0; i < eg_polyphones_count(stats); i++)
        eg_spread_add(total, eg_context_spread(stats, i), stats->dim);
    return total;
}

float *eg_spread_floors(const eg_spread *total, size_t dim, double fraction) {
    float *floors = g_new(float, dim);
    for (size_t d = 0; d < dim; d++)
        floors[d] = (float)eg_variance_floor(total->values[d], total->values[dim + d] / total->frames, fraction);
    return floors;
}
