#include "core/am/samples.h"

#include "core/base/random.h"

/* The frames from one chunk of a corpus. Those of codebook b are from starts[b] to starts[b + 1]. */
typedef struct {
    size_t *starts;
    eg_visit *visits;
    float *frames;
} piece;

typedef struct {
    GPtrArray *pieces;
} pile;

static void clear_piece(void *object) {
    const piece *self = object;
    g_free(self->starts);
    g_free(self->visits);
    g_free(self->frames);
}

static void clear_pile(void *object) { g_ptr_array_unref(((pile *)object)->pieces); }

static void clear_samples(void *object) {
    eg_samples *samples = object;
    eg_unref(samples->distribs);
    eg_unref(samples->mixtures);
    eg_unref(samples->stats);
    g_free(samples->rates);
    g_clear_pointer(&samples->pieces, g_ptr_array_unref);
}

static size_t dim_of(const eg_mixtures *mixtures, size_t book) {
    return mixtures->spaces[mixtures->books[book].space].dim;
}

double eg_samples_distrib_frames(const eg_samples *samples, int32_t distrib) {
    const eg_mixtures *mixtures = samples->mixtures;
    const double *counts = eg_stats_distrib(samples->stats, distrib);
    double frames = 0;
    for (size_t g = 0; g < mixtures->books[mixtures->distribs[distrib].book].count; g++) frames += counts[g];
    return frames;
}

double eg_samples_book_frames(const eg_samples *samples, int32_t book) {
    const eg_packed_book *packed = &samples->mixtures->books[book];
    double frames = 0;
    for (size_t i = 0; i < packed->distrib_count; i++)
        frames += eg_samples_distrib_frames(samples, packed->distribs[i]);
    return frames;
}

/* Finds the most frames that any codebook can keep. */
static void set_rates(const eg_samples *samples, size_t bytes) {
    const eg_mixtures *mixtures = samples->mixtures;
    double *frames = samples->rates, low = 1, high = 1e12;
    for (size_t i = 0; i < mixtures->book_count; i++) frames[i] = eg_samples_book_frames(samples, (int32_t)i);
    while (high > low * 1.001) {
        const double middle = sqrt(low * high);
        double needed = 0;
        for (size_t i = 0; i < mixtures->book_count; i++)
            needed += MIN(frames[i], middle) * (double)(dim_of(mixtures, i) * sizeof(float) + sizeof(eg_visit));
        *(needed <= (double)bytes ? &low : &high) = middle;
    }
    for (size_t i = 0; i < mixtures->book_count; i++) samples->rates[i] = low / MAX(frames[i], low);
}

eg_samples *eg_samples_new(const eg_system *system, const eg_stats *stats, size_t bytes, uint64_t seed, GError **err) {
    eg_distrib_set *distribs = eg_system_distribs(system);
    eg_mixtures *mixtures = eg_stats_check(stats, system, err) ? eg_mixtures_of(distribs, err) : nullptr;
    if (!mixtures) return nullptr;
    eg_samples *samples = eg_object_new(sizeof *samples, clear_samples);
    *samples = (eg_samples){eg_ref(distribs), mixtures, eg_ref(stats), g_new0(double, mixtures->book_count), seed};
    set_rates(samples, bytes);
    return samples;
}

/* The codebook of a visit that is kept, or -1. */
static int32_t choose(const eg_samples *samples, const eg_posteriors *posteriors, size_t index) {
    const eg_visit *visit = &posteriors->visits[index];
    const int32_t book = samples->mixtures->distribs[visit->distrib].book;
    eg_random random = {(samples->seed << 40) + (posteriors->count << 20) + index};
    return visit->weight > 0 && eg_random_uniform(&random) < samples->rates[book] ? book : -1;
}

static bool fill_piece(const eg_samples *samples, const eg_posteriors *posteriors, piece *self, GError **err) {
    const eg_mixtures *mixtures = samples->mixtures;
    size_t *next = self->starts + 1, count = 0, floats = 0;
    for (size_t i = 0; i < posteriors->count; i++) {
        const int32_t book = choose(samples, posteriors, i);
        if (book < 0) continue;
        next[book]++;
        floats += dim_of(mixtures, (size_t)book);
    }
    for (size_t book = 0; book < mixtures->book_count; book++) {
        count += next[book];
        next[book] = count - next[book];
    }
    if (!(self->visits = eg_alloc(count, sizeof(eg_visit), err)) ||
        !(self->frames = eg_alloc(floats, sizeof(float), err)))
        return false;
    float *frame = self->frames;
    for (size_t i = 0; i < posteriors->count; i++) {
        const int32_t book = choose(samples, posteriors, i);
        if (book < 0) continue;
        const eg_visit *visit = &posteriors->visits[i];
        const size_t dim = dim_of(mixtures, (size_t)book);
        self->visits[next[book]++] =
            (eg_visit){memcpy(frame, visit->frame, dim * sizeof *frame), visit->distrib, visit->weight};
        frame += dim;
    }
    return true;
}

void *eg_samples_gather(void *context, const eg_posteriors *posteriors, [[maybe_unused]] const eg_run *run,
                        GError **err) {
    const eg_samples *samples = context;
    eg_auto pile *result = eg_object_new(sizeof *result, clear_pile);
    result->pieces = g_ptr_array_new_with_free_func((GDestroyNotify)eg_unref);
    piece *self = eg_object_new(sizeof *self, clear_piece);
    g_ptr_array_add(result->pieces, self);
    self->starts = g_new0(size_t, samples->mixtures->book_count + 1);
    return fill_piece(samples, posteriors, self, err) ? eg_ref(result) : nullptr;
}

bool eg_samples_merge(void *into, const void *from, [[maybe_unused]] GError **err) {
    const GPtrArray *more = ((const pile *)from)->pieces;
    for (size_t i = 0; i < more->len; i++) g_ptr_array_add(((pile *)into)->pieces, eg_ref(more->pdata[i]));
    return true;
}

void eg_samples_fill(eg_samples *samples, const void *sum) {
    samples->pieces = g_ptr_array_ref(((const pile *)sum)->pieces);
}

bool eg_samples_check(const eg_samples *samples, const eg_system *system, GError **err) {
    if (!samples) return eg_fail(err, EG_ESTATE, "there are no samples yet; gather some first");
    const eg_distrib_set *distribs = eg_system_distribs(system);
    if (distribs != samples->distribs || distribs->distribs->len != samples->mixtures->distrib_count ||
        distribs->codebooks->books->len != samples->mixtures->book_count)
        return eg_fail(err, EG_ESTATE, "the samples were gathered for other models; gather again");
    return samples->stats->space == eg_codebook_space(distribs->codebooks) ||
           eg_fail(err, EG_ESTATE, "the samples were gathered in another feature space; gather again");
}

size_t eg_samples_count(const eg_samples *samples, int32_t book) {
    size_t count = 0;
    for (size_t i = 0; i < samples->pieces->len; i++) {
        const piece *each = samples->pieces->pdata[i];
        count += each->starts[book + 1] - each->starts[book];
    }
    return count;
}

eg_visit *eg_samples_visits(const eg_samples *samples, int32_t book, GError **err) {
    eg_visit *visits = eg_alloc(eg_samples_count(samples, book), sizeof *visits, err), *next = visits;
    for (size_t i = 0; visits && i < samples->pieces->len; i++) {
        const piece *each = samples->pieces->pdata[i];
        for (size_t k = each->starts[book]; k < each->starts[book + 1]; k++) *next++ = each->visits[k];
    }
    return visits;
}
