/* What each bucket lists. Without frames, the Gaussians whose boxes touch it. With them, each frame x gives
 * Gaussian g the vote  (N_g(x) / the highest density at x)^(1 / TEMPERATURE),  and those with the most votes are
 * listed. The root lets codebooks count that are behind in this frame but could be on the best path. Either way, a
 * codebook that would have none gets its nearest, or its most voted. */
#include "core/am/bbi_build.h"

#include <math.h>

enum { LANES = 32, FEWEST_FRAMES = 16, BIN_SHIFT = 19, BINS = 1 << (31 - BIN_SHIFT) };
static constexpr float TEMPERATURE = 3.0F;

static void list_merited(const eg_bbi_builder *builder, size_t bucket, const float *merits, float threshold) {
    const eg_bbi_forest *forest = builder->forest;
    for (size_t book = 0; book < forest->book_count; book++) {
        if (forest->books[book].tree != builder->space) continue;
        uint16_t *list = eg_bbi_list(forest, book, bucket);
        size_t best = 0;
        for (size_t g = 0; g < forest->books[book].count; g++) {
            list[g / EG_LANES] |= (uint16_t)((merits[g] >= threshold) << g % EG_LANES);
            if (merits[g] > merits[best]) best = g;
        }
        list[best / EG_LANES] |= (uint16_t)(1U << best % EG_LANES);
        merits += forest->books[book].count;
    }
}

/* One worker's scratch. */
typedef struct {
    float *merits;
    float *frames, *terms; /* of one block */
    float *densities;      /* a row of LANES for each Gaussian */
} ballot;

static void clear_ballot(void *object) {
    const ballot *box = object;
    void *arrays[] = {box->merits, box->frames, box->terms, box->densities};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++) g_free(arrays[i]);
}

static ballot *ballot_new(const eg_bbi_builder *builder, GError **err) {
    eg_auto ballot *box = eg_object_new(sizeof *box, clear_ballot);
    box->merits = g_new(float, eg_padded(builder->count));
    if (!builder->frames) return eg_ref(box);
    box->frames = g_new(float, LANES * builder->dim);
    const size_t row_size = LANES * sizeof(float);
    const bool ok = (box->terms = eg_alloc(eg_terms(builder->dim), row_size, err)) &&
                    (box->densities = eg_alloc(eg_padded(builder->count), row_size, err));
    return ok ? eg_ref(box) : nullptr;
}

static void vote(const eg_bbi_builder *builder, ballot *box, const uint32_t *frames, size_t count) {
    const eg_mixtures *mixtures = builder->mixtures;
    const eg_kernels *kernels = mixtures->kernels;
    const size_t dim = builder->dim, inner = eg_terms(dim);
    for (size_t i = 0; i < count; i++)
        memcpy(box->frames + i * dim, eg_row(builder->frames, frames[i]), dim * sizeof(float));
    eg_expand_frames(kernels, &(eg_space){.dim = dim}, box->frames, count, dim, LANES, box->terms);
    for (size_t i = 0; i < inner * LANES; i++) box->terms[i] /= TEMPERATURE;
    float *row = box->densities, peaks[LANES], is_frame[LANES], votes[EG_LANES];
    for (const eg_packed_book *book = mixtures->books; book < mixtures->books + mixtures->book_count; book++) {
        if (book->space != builder->space) continue;
        kernels->product(book->count, inner, LANES, book->parameters, inner, box->terms, LANES, row, LANES);
        row += book->count * LANES;
    }
    kernels->exp_from_peak(builder->count, LANES, box->densities, peaks);
    uint32_t offsets[EG_LANES];
    for (uint32_t i = 0; i < EG_LANES; i++) offsets[i] = i * LANES;
    for (size_t lane = 0; lane < LANES; lane++) is_frame[lane] = (float)(lane < count);
    for (size_t first = 0; first < builder->count; first += EG_LANES) {
        kernels->row_products(EG_LANES, LANES, box->densities + first * LANES, offsets, is_frame, votes);
        for (size_t i = 0; i < EG_LANES; i++) box->merits[first + i] += votes[i];
    }
}

typedef union {
    float value;
    uint32_t bits;
} float_bits;

/* The highest threshold that keeps this share of the votes, to 1 part in 16. Positive floats sort as their bits do. */
static float vote_threshold(const float *votes, size_t count, double coverage) {
    double bins[BINS] = {}, total = 0;
    for (size_t i = 0; i < count; i++) {
        bins[(float_bits){votes[i]}.bits >> BIN_SHIFT & (BINS - 1)] += votes[i];
        total += votes[i];
    }
    uint32_t bin = 0;
    for (double dropped = bins[0]; bin + 1 < BINS && dropped < (1 - coverage) * total;) dropped += bins[++bin];
    return (float_bits){.bits = bin << BIN_SHIFT}.value;
}

typedef struct {
    const eg_bbi_builder *builder;
    GPtrArray *ballots; /* by worker */
} bucket_filler;

static bool fill_bucket(void *context, eg_task *task, GError **err) {
    const bucket_filler *work = context;
    const eg_bbi_builder *builder = work->builder;
    void **slot = &work->ballots->pdata[task->worker];
    ballot *box = *slot ? *slot : (*slot = ballot_new(builder, err));
    if (!box) return false;
    const size_t node = builder->forest->bucket_count + task->index;
    if (!builder->frames || builder->spans[node].count < FEWEST_FRAMES) {
        eg_bbi_box_distances(builder, node, builder->radius, 1, box->merits);
        for (size_t i = 0; i < builder->count; i++) box->merits[i] = -box->merits[i];
        list_merited(builder, task->index, box->merits, 0);
        return true;
    }
    const eg_span span = builder->spans[node];
    memset(box->merits, 0, eg_padded(builder->count) * sizeof *box->merits);
    for (size_t done = 0; done < span.count; done += LANES) {
        if (!eg_poll(task->run, EG_UNKNOWN_FRACTION, err)) return false;
        vote(builder, box, builder->order + span.first + done, MIN(span.count - done, LANES));
    }
    list_merited(builder, task->index, box->merits, vote_threshold(box->merits, builder->count, builder->coverage));
    return true;
}

bool eg_bbi_fill_buckets(const eg_bbi_builder *builder, const eg_run *run, GError **err) {
    g_autoptr(GPtrArray) ballots = g_ptr_array_new_with_free_func((GDestroyNotify)eg_unref);
    g_ptr_array_set_size(ballots, (int)eg_workers(run));
    bucket_filler work = {builder, ballots};
    return eg_parallel_for(&(eg_loop){builder->forest->bucket_count, &work, fill_bucket}, run, err);
}
