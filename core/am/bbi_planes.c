/* A node's plane halves its frames or, without frames, leaves as many of its boxes wholly on one side as on the other.
 * Of the axes, it takes the one that leaves the fewest boxes on the side of an average frame. */
#include "core/am/bbi_build.h"

#include <math.h>

/* Planes are judged on a sample of the boxes and frames. */
enum { MOST_BOXES = 4096, MOST_FRAMES = 1024, HALVINGS = 14 };

/* Wider boxes would all be cut by any plane, and tell no axis from another. */
static constexpr float WIDEST_RADIUS = 1.2F;

size_t eg_bbi_box_distances(const eg_bbi_builder *builder, size_t node, float radius, size_t step, float *distances) {
    const eg_plane *planes = builder->forest->trees[builder->space].planes;
    const size_t count = (builder->count + step - 1) / step;
    memset(distances, 0, count * sizeof *distances);
    for (; node > 1; node /= 2) {
        const eg_plane plane = planes[node / 2];
        const float *means = eg_row(builder->means, plane.axis), *deviations = eg_row(builder->deviations, plane.axis);
        const float side = node % 2 ? 1 : -1;
#pragma omp simd
        for (size_t i = 0; i < count; i++) {
            const float deviation = deviations[i * step];
            const float gap = (side * plane.position - (side * means[i * step] + radius * deviation)) / deviation;
            const float outside = gap + fabsf(gap);
            distances[i] += 0.25F * outside * outside;
        }
    }
    return count;
}

static uint32_t count_below(const float *values, size_t count, float limit) {
    uint32_t below = 0;
#pragma omp simd reduction(+ : below)
    for (size_t i = 0; i < count; i++) below += values[i] < limit;
    return below;
}

/* By bisection, which needs no branches, to a small part of the values' range. */
static float median(const float *values, size_t count) {
    float low = values[0], high = values[0];
    for (size_t i = 1; i < count; i++) {
        low = MIN(low, values[i]);
        high = MAX(high, values[i]);
    }
    for (int i = 0; i < HALVINGS; i++) {
        const float middle = low / 2 + high / 2;
        const size_t below = count_below(values, count, middle);
        if (below == count / 2) break;
        *(below < count / 2 ? &low : &high) = middle;
    }
    return low / 2 + high / 2;
}

typedef struct {
    float radius;
    size_t box_count, frame_count;
    uint32_t boxes[MOST_BOXES];
    const float *frames[MOST_FRAMES];
} node_sample;

static void sample_node(const eg_bbi_builder *builder, size_t node, node_sample *sample) {
    float distances[MOST_BOXES];
    const size_t step = (builder->count + MOST_BOXES - 1) / MOST_BOXES;
    sample->radius = MIN(builder->radius, WIDEST_RADIUS);
    sample->box_count = 0;
    const size_t count = eg_bbi_box_distances(builder, node, sample->radius, step, distances);
    for (size_t i = 0; i < count; i++)
        if (distances[i] == 0) sample->boxes[sample->box_count++] = (uint32_t)(i * step);
    const eg_span span = builder->frames ? builder->spans[node] : (eg_span){};
    sample->frame_count = MIN(span.count, MOST_FRAMES);
    for (size_t i = 0; i < sample->frame_count; i++)
        sample->frames[i] = eg_row(builder->frames, builder->order[span.first + i * span.count / sample->frame_count]);
}

/* Places the plane on its axis, and returns how many boxes an average frame then has on its side. */
static double try_axis(const eg_bbi_builder *builder, const node_sample *sample, eg_plane *plane) {
    const size_t boxes = sample->box_count, frames = sample->frame_count;
    const float *means = eg_row(builder->means, plane->axis), *deviations = eg_row(builder->deviations, plane->axis);
    float edges[2 * MOST_BOXES], values[MOST_FRAMES];
    for (size_t i = 0; i < boxes; i++) {
        const float half = sample->radius * deviations[sample->boxes[i]];
        edges[i] = means[sample->boxes[i]] - half;
        edges[boxes + i] = means[sample->boxes[i]] + half;
    }
    for (size_t i = 0; i < frames; i++) values[i] = sample->frames[i][plane->axis];
    plane->position = frames > 0 ? median(values, frames) : boxes > 0 ? median(edges, 2 * boxes) : 0;
    const double share = frames > 0 ? count_below(values, frames, plane->position) / (double)frames : 0.5;
    return share * count_below(edges, boxes, plane->position) +
           (1 - share) * (double)(boxes - count_below(edges + boxes, boxes, plane->position));
}

static void share_frames(const eg_bbi_builder *builder, size_t node, eg_plane plane) {
    const eg_span span = builder->spans[node];
    uint32_t *order = builder->order + span.first, below = 0;
    for (uint32_t i = 0; i < span.count; i++) {
        const uint32_t frame = order[i];
        if (eg_row(builder->frames, frame)[plane.axis] >= plane.position) continue;
        order[i] = order[below];
        order[below++] = frame;
    }
    builder->spans[2 * node] = (eg_span){span.first, below};
    builder->spans[2 * node + 1] = (eg_span){span.first + below, span.count - below};
}

typedef struct {
    const eg_bbi_builder *builder;
    size_t first_node;
} tree_level;

static bool place_plane(void *context, eg_task *task, [[maybe_unused]] GError **err) {
    const tree_level *level = context;
    const eg_bbi_builder *builder = level->builder;
    const size_t node = level->first_node + task->index;
    node_sample sample;
    sample_node(builder, node, &sample);
    eg_plane *best = &builder->forest->trees[builder->space].planes[node];
    double fewest = INFINITY;
    for (eg_plane plane = {}; plane.axis < builder->dim; plane.axis++) {
        const double boxes = try_axis(builder, &sample, &plane);
        if (boxes >= fewest) continue;
        fewest = boxes;
        *best = plane;
    }
    if (builder->frames) share_frames(builder, node, *best);
    return true;
}

bool eg_bbi_place_planes(const eg_bbi_builder *builder, const eg_run *run, GError **err) {
    for (tree_level level = {builder, 1}; level.first_node < builder->forest->bucket_count; level.first_node *= 2)
        if (!eg_parallel_for(&(eg_loop){level.first_node, &level, place_plane}, run, err)) return false;
    return true;
}
