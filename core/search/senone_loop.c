#include "core/search/senone_loop.h"

#include <math.h>

/* A frame's weights stop this far below its best, in nats, so that no product with the leak underflows. */
static constexpr float DEEPEST = 30;

static void clear_loop(void *object) {
    eg_senone_loop *loop = object;
    g_free(loop->phones);
    g_free(loop->first_arcs);
    g_free(loop->arcs);
    g_clear_pointer(&loop->moves, g_array_unref);
}

eg_senone_loop *eg_senone_loop_new(size_t count) {
    eg_senone_loop *loop = eg_object_new(sizeof *loop, clear_loop);
    *loop = (eg_senone_loop){count, g_new(int32_t, count), g_new0(uint32_t, count + 1),
                             .moves = g_array_new(false, false, sizeof(uint32_t))};
    for (size_t i = 0; i < count; i++) loop->phones[i] = -1;
    return loop;
}

void eg_senone_loop_count(eg_senone_loop *loop, int32_t from, int32_t to) {
    if (from != to) g_array_append_vals(loop->moves, &(uint32_t){(uint32_t)from << 16 | (uint32_t)to}, 1);
}

static int compare_moves(const void *a, const void *b) {
    return (*(const uint32_t *)a > *(const uint32_t *)b) - (*(const uint32_t *)a < *(const uint32_t *)b);
}

void eg_senone_loop_finish(eg_senone_loop *loop) {
    g_autoptr(GArray) sorted = g_steal_pointer(&loop->moves);
    g_array_sort(sorted, compare_moves);
    const uint32_t *moves = (const uint32_t *)sorted->data;
    GArray *arcs = g_array_new(false, false, sizeof(eg_loop_arc));
    for (uint32_t from = 0, next = 0; from < loop->count; from++) {
        g_array_append_vals(arcs, &(eg_loop_arc){from, 1}, 1);
        uint32_t end = next;
        while (end < sorted->len && moves[end] >> 16 == from) end++;
        const float share = 1 / (float)MAX(end - next, 1);
        for (uint32_t first = next; first < end; first = next) {
            while (next < end && moves[next] == moves[first]) next++;
            g_array_append_vals(arcs, &(eg_loop_arc){moves[first] & UINT16_MAX, (float)(next - first) * share}, 1);
        }
        loop->first_arcs[from + 1] = arcs->len;
    }
    loop->arcs = (eg_loop_arc *)g_array_free(arcs, false);
}

static void clear_rivals(void *object) {
    g_free(((eg_rivals *)object)->starts);
    g_free(((eg_rivals *)object)->senones);
}

static eg_rivals *rivals_new(size_t frames) {
    eg_rivals *rivals = eg_object_new(sizeof *rivals, clear_rivals);
    *rivals = (eg_rivals){frames, g_new0(uint32_t, frames + 1)};
    return rivals;
}

static void clear_sums(void *object) {
    eg_unref(((eg_loop_sums *)object)->rivals);
    g_free(((eg_loop_sums *)object)->posteriors);
}

/* The forward pass leaves each frame's alphas, which sum to 1, in sums->posteriors. */
typedef struct {
    const eg_senone_loop *loop;
    const int32_t *reference;
    const eg_loop_opts *opts;
    eg_loop_sums *sums;
    float *emissions; /* by cell, divided by the sum that its frame's alphas had */
    size_t senone_capacity, alpha_capacity, emission_capacity;
    float *by_senone;
    int32_t *active;
} summer;

static float step_weight(const eg_senone_loop *loop, int32_t from, int32_t to) {
    for (uint32_t arc = loop->first_arcs[from]; arc < loop->first_arcs[from + 1]; arc++)
        if (loop->arcs[arc].to == (uint32_t)to) return loop->arcs[arc].weight + EG_LEAK;
    return EG_LEAK;
}

/* Fills by_senone with the weight that arrives from the frame before. */
static void spread(const summer *work, size_t frame) {
    const eg_senone_loop *loop = work->loop;
    const eg_rivals *rivals = work->sums->rivals;
    float *arriving = work->by_senone;
    const float least = frame ? EG_LEAK : 1;
#pragma omp simd
    for (size_t i = 0; i < loop->count; i++) arriving[i] = least;
    for (size_t cell = frame ? rivals->starts[frame - 1] : 0; cell < rivals->starts[frame]; cell++) {
        const float alpha = work->sums->posteriors[cell];
        const uint32_t *first = loop->first_arcs + rivals->senones[cell];
        for (const eg_loop_arc *arc = loop->arcs + first[0]; arc < loop->arcs + first[1]; arc++)
            arriving[arc->to] += alpha * arc->weight;
    }
}

static bool choose_rivals(summer *work, size_t frame, GError **err) {
    eg_rivals *rivals = work->sums->rivals;
    size_t end = rivals->starts[frame];
    if (end + work->loop->count >= UINT32_MAX) return eg_fail(err, EG_EDATA, "it is too long; cut it into pieces");
    if (!eg_reserve(&rivals->senones, &work->senone_capacity, end + work->loop->count, sizeof(uint16_t), err))
        return false;
    const float least = expf((float)-work->opts->beam);
    const size_t own = (size_t)work->reference[frame];
    for (size_t senone = 0; senone < work->loop->count; senone++) {
        rivals->senones[end] = (uint16_t)senone;
        end += (work->by_senone[senone] >= least) | (senone == own);
    }
    rivals->starts[frame + 1] = (uint32_t)end;
    return true;
}

static bool emit(summer *work, size_t frame, eg_scorer *scorer, GError **err) {
    eg_loop_sums *sums = work->sums;
    const size_t first = sums->rivals->starts[frame], count = sums->rivals->starts[frame + 1] - first;
    if (!eg_reserve(&sums->posteriors, &work->alpha_capacity, first + count, sizeof(float), err) ||
        !eg_reserve(&work->emissions, &work->emission_capacity, first + count, sizeof(float), err))
        return false;
    float *alphas = sums->posteriors + first, *emissions = work->emissions + first;
    int32_t *active = work->active;
    for (size_t i = 0; i < count; i++) active[i] = sums->rivals->senones[first + i];
    const float *costs = scorer->score(scorer, frame, active, count);
    const int32_t own = work->reference[frame], *phones = work->loop->phones;
    const float scale = (float)work->opts->scale, boost = (float)work->opts->boost;
    float peak = 0, total = 0;
    for (size_t i = 0; i < count; i++) {
        emissions[i] = scale * (costs[own] - costs[active[i]]) + (phones[active[i]] != phones[own] ? boost : 0);
        peak = MAX(peak, emissions[i]);
    }
    for (size_t i = 0; i < count; i++) {
        emissions[i] = expf(MAX(emissions[i] - peak, -DEEPEST));
        total += alphas[i] = work->by_senone[active[i]] * emissions[i];
    }
    for (size_t i = 0; i < count; i++) alphas[i] /= total, emissions[i] /= total;
    sums->loss += peak + logf(total / (frame ? step_weight(work->loop, work->reference[frame - 1], own) : 1));
    return true;
}

/* Turns alphas into posteriors. by_senone holds emission times beta for the frame after, and is zero elsewhere. */
static void go_back(const summer *work) {
    const eg_senone_loop *loop = work->loop;
    const eg_rivals *rivals = work->sums->rivals;
    float *ahead = memset(work->by_senone, 0, loop->count * sizeof *ahead), leaked = 1;
    for (size_t frame = rivals->frames; frame-- > 0;) {
        const size_t first = rivals->starts[frame], end = rivals->starts[frame + 1];
        for (size_t cell = first; cell < end; cell++) {
            const uint32_t *arcs = loop->first_arcs + rivals->senones[cell];
            float beta = leaked;
            for (const eg_loop_arc *arc = loop->arcs + arcs[0]; arc < loop->arcs + arcs[1]; arc++)
                beta += arc->weight * ahead[arc->to];
            work->sums->posteriors[cell] *= beta;
            work->emissions[cell] *= beta;
        }
        for (size_t cell = end; cell < rivals->starts[MIN(frame + 2, rivals->frames)]; cell++)
            ahead[rivals->senones[cell]] = 0;
        leaked = 0;
        for (size_t cell = first; cell < end; cell++) leaked += ahead[rivals->senones[cell]] = work->emissions[cell];
        leaked *= EG_LEAK;
    }
}

eg_loop_sums *eg_senone_loop_sum(const eg_senone_loop *loop, const eg_rivals *rivals, const int32_t *reference,
                                 eg_scorer *scorer, const eg_loop_opts *opts, const eg_run *run, GError **err) {
    eg_auto eg_loop_sums *sums = eg_object_new(sizeof *sums, clear_sums);
    sums->rivals = rivals ? eg_ref(rivals) : rivals_new(scorer->frames);
    g_autofree float *by_senone = g_new(float, loop->count);
    g_autofree int32_t *active = g_new(int32_t, loop->count);
    summer work = {loop, reference, opts, sums, .by_senone = by_senone, .active = active};
    bool ok = true;
    for (size_t frame = 0; ok && frame < scorer->frames; frame++) {
        spread(&work, frame);
        ok = (frame % 1024 || eg_poll(run, EG_UNKNOWN_FRACTION, err)) && (rivals || choose_rivals(&work, frame, err)) &&
             emit(&work, frame, scorer, err);
    }
    if (ok) go_back(&work);
    g_free(work.emissions);
    return ok ? eg_ref(sums) : nullptr;
}

eg_rivals *eg_rivals_above(const eg_loop_sums *sums, const int32_t *reference, float least) {
    const eg_rivals *all = sums->rivals;
    eg_rivals *kept = rivals_new(all->frames);
    g_autofree uint16_t *senones = g_new(uint16_t, all->starts[all->frames] + 1);
    uint32_t count = 0;
    for (size_t frame = 0; frame < all->frames; frame++) {
        for (size_t cell = all->starts[frame]; cell < all->starts[frame + 1]; cell++)
            if (sums->posteriors[cell] >= least || all->senones[cell] == reference[frame])
                senones[count++] = all->senones[cell];
        kept->starts[frame + 1] = count;
    }
    kept->senones = g_memdup2(senones, count * sizeof *senones);
    return kept;
}

eg_rivals *eg_rivals_near(const int32_t *reference, size_t frames, size_t tolerance) {
    eg_rivals *near = rivals_new(frames);
    uint16_t *senones = near->senones = g_new(uint16_t, frames * (2 * tolerance + 1));
    uint32_t count = 0;
    for (size_t frame = 0; frame < frames; frame++) {
        for (size_t t = frame - MIN(frame, tolerance); t <= MIN(frame + tolerance, frames - 1); t++) {
            uint32_t cell = near->starts[frame];
            while (cell < count && senones[cell] != reference[t]) cell++;
            if (cell == count) senones[count++] = (uint16_t)reference[t];
        }
        near->starts[frame + 1] = count;
    }
    return near;
}
