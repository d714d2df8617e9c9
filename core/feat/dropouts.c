#include "core/feat/dropouts.h"

#include <math.h>

/* Windows start at every block, and are this many long. */
enum { BLOCKS = 4, POLL_BLOCKS = 1 << 16 };

/* Speech hardly ever falls by this factor, 30 dB, from one window to the next. */
static constexpr float CLIFF = 1000.0F;

typedef struct {
    double sum, squares;
    float power; /* the variance of the window that starts here */
    int crossings;
} block;

typedef struct {
    block *blocks;
    size_t length;  /* of a block, in samples */
    size_t windows; /* at least one */
    double zone;    /* as a power */
    double most_crossings;
} survey;

static void measure_powers(const survey *s, const float *x) {
    for (block *b = s->blocks; b < s->blocks + s->windows + BLOCKS - 1; b++, x += s->length) {
        double sum = 0, squares = 0;
#pragma omp simd reduction(+ : sum, squares)
        for (size_t i = 0; i < s->length; i++) sum += x[i], squares += (double)x[i] * x[i];
        *b = (block){sum, squares};
    }
    const double count = (double)(BLOCKS * s->length);
    for (block *b = s->blocks; b < s->blocks + s->windows; b++) {
        double sum = 0, squares = 0;
        for (size_t k = 0; k < BLOCKS; k++) sum += b[k].sum, squares += b[k].squares;
        b->power = (float)MAX((squares - sum * sum / count) / count, 0);
    }
}

/* The power of what fills the gaps. That can be louder than the speaker's own background, so where there are cliffs it
 * is that of the quietest window at the foot of one. Digital silence has the power of 16-bit rounding. */
static double find_floor(const survey *s) {
    float quietest = INFINITY, at_cliff = INFINITY;
    for (size_t i = 0; i < s->windows; i++) {
        const float power = MAX(s->blocks[i].power, 1.0F / 12);
        quietest = MIN(quietest, power);
        if (i >= BLOCKS && s->blocks[i - BLOCKS].power >= CLIFF * power) at_cliff = MIN(at_cliff, power);
    }
    return isinf(at_cliff) ? quietest : at_cliff;
}

static bool count_crossings(survey *s, const float *x, double threshold, const eg_run *run, GError **err) {
    const float edge = (float)sqrt(s->zone);
    const size_t count = s->windows + BLOCKS - 1;
    double total = 0;
    unsigned above = 0;
    for (size_t b = 0; b < count; b++, x += s->length) {
        if (b % POLL_BLOCKS == 0 && !eg_poll(run, EG_UNKNOWN_FRACTION, err)) return false;
        unsigned crossings = 0;
        for (size_t i = 0; i < s->length; i++) {
            const unsigned now = (above | (x[i] > edge)) & (x[i] >= -edge);
            crossings += now ^ above;
            above = now;
        }
        total += s->blocks[b].crossings = (int)crossings;
    }
    s->most_crossings = threshold * BLOCKS * total / (double)count;
    return true;
}

static bool is_dead(const survey *s, size_t window) {
    int crossings = 0;
    for (size_t k = 0; k < BLOCKS; k++) crossings += s->blocks[window + k].crossings;
    return crossings <= s->most_crossings && s->blocks[window].power <= s->zone;
}

GArray *eg_find_dropouts(const eg_matrix *samples, const eg_dropout_opts *opts, const eg_run *run, GError **err) {
    g_autoptr(GArray) found = g_array_new(false, false, sizeof(eg_dropout));
    const size_t length = MAX(opts->window / BLOCKS, 1), count = samples->rows / length;
    if (count < BLOCKS) return g_steal_pointer(&found);
    g_autofree block *blocks = eg_alloc(count, sizeof *blocks, err);
    if (!blocks) return nullptr;
    survey s = {blocks, length, count - BLOCKS + 1};
    measure_powers(&s, samples->data);
    s.zone = opts->zone * opts->zone * find_floor(&s);
    if (!count_crossings(&s, samples->data, opts->threshold, run, err)) return nullptr;
    const double loud = s.zone * pow(10, opts->drop / 10);
    for (size_t first = 0; first < s.windows; first++) {
        if (!is_dead(&s, first)) continue;
        size_t end = first + BLOCKS;
        for (size_t next = first + 1; next <= end && next < s.windows; next++)
            if (is_dead(&s, next)) end = next + BLOCKS;
        if (first >= BLOCKS && blocks[first - BLOCKS].power >= loud && (end - first) * length <= opts->longest)
            g_array_append_vals(found, &(eg_dropout){first * length, end * length}, 1);
        first = end;
    }
    return g_steal_pointer(&found);
}
