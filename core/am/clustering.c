#include "core/am/clustering.h"

static void clear_clustering(void *object) {
    eg_clustering *work = object;
    g_free(work->owners);
    g_free(work->spreads);
    g_free(work->costs);
    g_free(work->losses);
}

eg_clustering *eg_clustering_new(const eg_clustering_shape *shape, GError **err) {
    eg_auto eg_clustering *work = eg_object_new(sizeof *work, clear_clustering);
    *work = (eg_clustering){*shape, .owners = g_new(int32_t, shape->count), .costs = g_new(double, shape->count)};
    for (size_t i = 0; i < shape->count; i++) work->owners[i] = -1;
    const bool ok = (work->spreads = eg_alloc(shape->count * shape->parts + 1, eg_spread_size(shape->dim), err)) &&
                    (work->losses = eg_alloc(shape->count, shape->count * sizeof(double), err));
    return ok ? eg_ref(work) : nullptr;
}

void eg_clustering_add(eg_clustering *work, size_t thing, size_t part, const eg_spread *spread) {
    work->cluster_count += work->owners[thing] < 0;
    work->owners[thing] = (int32_t)thing;
    eg_spread_add(eg_cluster_spread(work, thing, part), spread, work->shape.dim);
}

static double cost_of(const eg_clustering_shape *shape, const eg_spread *spread) {
    double sum = 0;
    for (size_t d = shape->first; spread->frames > 0 && d < shape->end; d++)
        sum += logf(spread->values[shape->dim + d] / (float)spread->frames + shape->floors[d]);
    return sum * spread->frames / 2;
}

static double joint_cost(const eg_clustering *work, size_t a, size_t b) {
    eg_spread *joined = eg_cluster_spread(work, work->shape.count, 0);
    double cost = 0;
    for (size_t part = 0; part < work->shape.parts; part++) {
        memcpy(joined, eg_cluster_spread(work, a, part), eg_spread_size(work->shape.dim));
        eg_spread_add(joined, eg_cluster_spread(work, b, part), work->shape.dim);
        cost += cost_of(&work->shape, joined);
    }
    return cost;
}

static bool is_cluster(const eg_clustering *work, size_t thing) { return work->owners[thing] == (int32_t)thing; }

/* Brings up to date a cluster's cost, and its losses with the clusters below `end`. */
static void measure(eg_clustering *work, size_t a, size_t end) {
    work->costs[a] = 0;
    for (size_t part = 0; part < work->shape.parts; part++)
        work->costs[a] += cost_of(&work->shape, eg_cluster_spread(work, a, part));
    for (size_t b = 0; b < end; b++)
        if (b != a && is_cluster(work, b))
            work->losses[MAX(a, b) * work->shape.count + MIN(a, b)] =
                joint_cost(work, a, b) - work->costs[a] - work->costs[b];
}

bool eg_clustering_start(eg_clustering *work, const eg_run *run, GError **err) {
    for (size_t thing = 0; thing < work->shape.count; thing++) {
        if (!eg_poll(run, EG_UNKNOWN_FRACTION, err)) return false;
        if (is_cluster(work, thing)) measure(work, thing, thing);
    }
    return true;
}

int32_t eg_clustering_join(eg_clustering *work, double limit) {
    const size_t count = work->shape.count;
    size_t from = 0, into = 0;
    double least = limit;
    for (size_t a = 1; a < count; a++)
        for (size_t b = 0; is_cluster(work, a) && b < a; b++)
            if (is_cluster(work, b) && work->losses[a * count + b] < least)
                least = work->losses[a * count + b], from = a, into = b;
    if (from == 0) return -1;
    for (size_t part = 0; part < work->shape.parts; part++)
        eg_spread_add(eg_cluster_spread(work, into, part), eg_cluster_spread(work, from, part), work->shape.dim);
    for (size_t thing = 0; thing < count; thing++)
        if (work->owners[thing] == (int32_t)from) work->owners[thing] = (int32_t)into;
    work->cluster_count--;
    work->loss += least;
    measure(work, into, count);
    return (int32_t)into;
}
