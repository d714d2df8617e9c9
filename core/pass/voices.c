#include "core/pass/voices.h"

#include <math.h>

static constexpr double ENOUGH_SECONDS = 40.0;
/* Pieces farther apart than this are not compared, which keeps the work in proportion to the length. */
enum { REACH = 64 };

/* Between the means, in units of the variances. */
static double distance(const eg_moments *a, const eg_moments *b) {
    const double frames_a = MAX(a->frames, 1), frames_b = MAX(b->frames, 1);
    double sum = 0;
    for (size_t i = 0; i < a->cols; i++) {
        const double mean_a = a->sums[i] / frames_a, mean_b = b->sums[i] / frames_b;
        const double variance_a = MAX(a->squares[i] / frames_a - mean_a * mean_a, 1e-6),
                     variance_b = MAX(b->squares[i] / frames_b - mean_b * mean_b, 1e-6);
        sum += (mean_a - mean_b) * (mean_a - mean_b) / (variance_a + variance_b);
    }
    return sum;
}

typedef struct {
    eg_moments *const *groups; /* by the number of a group's first piece */
    const size_t *voices;      /* by piece: that number */
    size_t count;
    double enough; /* frames */
} grouping;

/* The group with the fewest frames, or `count` if that has enough. */
static size_t find_smallest(const grouping *g) {
    size_t smallest = 0;
    for (size_t i = 1; i < g->count; i++)
        if (g->voices[i] == i && g->groups[i]->frames < g->groups[smallest]->frames) smallest = i;
    return g->groups[smallest]->frames < g->enough ? smallest : g->count;
}

/* The other group within reach that is most like this one, or `count`. */
static size_t find_closest(const grouping *g, size_t group) {
    size_t closest = g->count;
    double least = INFINITY;
    for (size_t i = group - MIN(group, REACH); i < MIN(group + REACH, g->count); i++) {
        const double apart = g->voices[i] == group ? INFINITY : distance(g->groups[group], g->groups[g->voices[i]]);
        if (apart < least) least = apart, closest = g->voices[i];
    }
    return closest;
}

size_t eg_group_voices(eg_moments *const *moments, size_t count, double shift, size_t *voices) {
    for (size_t i = 0; i < count; i++) voices[i] = i;
    const grouping g = {moments, voices, count, ENOUGH_SECONDS / shift};
    size_t left = count;
    for (; left > 1; left--) {
        const size_t small = find_smallest(&g), close = small < count ? find_closest(&g, small) : count;
        if (close == count) break;
        const size_t into = MIN(small, close), from = MAX(small, close);
        eg_moments_merge(moments[into], moments[from]);
        for (size_t i = from; i < count; i++)
            if (voices[i] == from) voices[i] = into;
    }
    return left;
}
