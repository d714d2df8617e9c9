#include "core/am/posteriors.h"

static void clear_posteriors(void *object) {
    eg_posteriors *posteriors = object;
    eg_unref(posteriors->mixtures);
    g_free(posteriors->visits);
    g_free(posteriors->moves);
    g_ptr_array_unref(posteriors->features);
}

eg_posteriors *eg_posteriors_new(const eg_mixtures *mixtures, const eg_system *system) {
    const size_t move_count = EG_OFFSETS * (size_t)eg_system_transitions(system)->models->len;
    eg_posteriors *posteriors = eg_object_new(sizeof *posteriors, clear_posteriors);
    *posteriors =
        (eg_posteriors){eg_ref(mixtures), .features = g_ptr_array_new_with_free_func((GDestroyNotify)eg_unref),
                        .moves = g_new0(double, move_count), .move_count = move_count};
    return posteriors;
}

void eg_posteriors_begin(eg_posteriors *posteriors, const eg_matrix *const *features) {
    for (size_t i = 0; i < posteriors->mixtures->feature_count; i++)
        g_ptr_array_add(posteriors->features, eg_ref(features[i]));
}

/* The present utterance's matrix for a codebook. */
static const eg_matrix *feature_of(const eg_posteriors *posteriors, int32_t book) {
    const eg_mixtures *mixtures = posteriors->mixtures;
    const size_t first = posteriors->features->len - mixtures->feature_count;
    return posteriors->features->pdata[first + (size_t)mixtures->spaces[mixtures->books[book].space].feature];
}

bool eg_posteriors_add(eg_posteriors *posteriors, const eg_hmm_table *table, int32_t senone, size_t first, size_t count,
                       float weight, GError **err) {
    if (!eg_reserve(&posteriors->visits, &posteriors->capacity, posteriors->count + count * table->stream_count,
                    sizeof(eg_visit), err))
        return false;
    for (size_t stream = 0; stream < table->stream_count; stream++) {
        const int32_t distrib = eg_senone_distrib(table, senone, stream);
        const eg_matrix *feature = feature_of(posteriors, posteriors->mixtures->distribs[distrib].book);
        for (size_t frame = first; frame < first + count; frame++)
            posteriors->visits[posteriors->count++] = (eg_visit){eg_row(feature, frame), distrib, weight};
    }
    posteriors->frames += (double)count * weight;
    return true;
}

/* A stable counting sort by distribution. Those of d then run from ends[d - 1] to ends[d]. */
static eg_visit *sort_visits(const eg_posteriors *posteriors, size_t *ends, GError **err) {
    eg_visit *sorted = eg_alloc(posteriors->count, sizeof *sorted, err);
    if (!sorted) return nullptr;
    for (size_t i = 0; i < posteriors->count; i++) ends[posteriors->visits[i].distrib + 1]++;
    for (size_t d = 0; d < posteriors->mixtures->distrib_count; d++) ends[d + 1] += ends[d];
    for (size_t i = 0; i < posteriors->count; i++)
        sorted[ends[posteriors->visits[i].distrib]++] = posteriors->visits[i];
    return sorted;
}

typedef struct {
    const eg_mixtures *mixtures;
    float *frames, *terms, *shares; /* shares is null without Gaussians */
    eg_batch_visitor visit;
    void *context;
    const eg_visit *end; /* of all the sorted visits */
} batcher;

static void find_shares(const batcher *work, eg_batch *batch) {
    const eg_mixtures *mixtures = work->mixtures;
    const eg_packed_book *book = &mixtures->books[batch->book];
    const float *mixture = mixtures->distribs[batch->distrib].weights;
    float peak[EG_BATCH], costs[EG_BATCH];
    eg_expand_frames(mixtures->kernels, &mixtures->spaces[book->space], batch->frames, batch->count, batch->stride,
                     batch->lanes, work->terms);
    eg_book_densities(mixtures, book, work->terms, batch->lanes, work->shares, peak);
    mixtures->kernels->mixture_cost(book->count, batch->lanes, mixture, work->shares, peak, costs);
    mixtures->kernels->mixture_shares(book->count, batch->lanes, mixture, work->shares, batch->weights);
    for (size_t i = 0; i < batch->count; i++) batch->cost += (double)costs[i] * batch->weights[i];
    batch->terms = work->terms;
    batch->shares = work->shares;
}

/* Sorted frames lie far apart, so each would wait for memory unless it were asked for ahead. */
static void prefetch_frame(const batcher *work, const eg_visit *visit, size_t dim) {
    enum { AHEAD = 24, LINE = 64 / sizeof(float) };
    if (work->end - visit <= AHEAD) return;
    for (size_t d = 0; d < dim + LINE; d += LINE) __builtin_prefetch(visit[AHEAD].frame + MIN(d, dim - 1));
}

static bool visit_batch(const batcher *work, const eg_visit *visits, size_t count, size_t dim, GError **err) {
    float weights[EG_BATCH] = {};
    eg_batch batch = {visits->distrib,
                      work->mixtures->distribs[visits->distrib].book,
                      count,
                      eg_padded(count),
                      visits,
                      weights,
                      dim,
                      eg_padded(dim),
                      work->frames};
    for (size_t i = 0; i < count; i++) {
        prefetch_frame(work, visits + i, dim);
        float *row = work->frames + i * batch.stride;
        memset(row + batch.stride - EG_LANES, 0, EG_LANES * sizeof *row);
        memcpy(row, visits[i].frame, dim * sizeof *row);
        weights[i] = visits[i].weight;
    }
    if (work->shares) find_shares(work, &batch);
    return work->visit(work->context, &batch, err);
}

bool eg_posteriors_batches(const eg_posteriors *posteriors, bool with_gaussians, eg_batch_visitor visit, void *context,
                           const eg_run *run, GError **err) {
    if (posteriors->count == 0) return true;
    const eg_mixtures *mixtures = posteriors->mixtures;
    size_t widest = 0;
    for (int32_t book = 0; book < (int32_t)mixtures->book_count; book++)
        widest = MAX(widest, feature_of(posteriors, book)->cols);
    g_autofree size_t *ends = g_new0(size_t, mixtures->distrib_count + 1);
    g_autofree eg_visit *sorted = sort_visits(posteriors, ends, err);
    const size_t rows = eg_padded(widest) + eg_terms(widest) + mixtures->largest_book;
    g_autofree float *memory = sorted ? eg_alloc(rows, EG_BATCH * sizeof *memory, err) : nullptr;
    if (!memory) return false;
    float *terms = memory + eg_padded(widest) * EG_BATCH;
    const batcher work = {mixtures,
                          memory,
                          terms,
                          with_gaussians ? terms + eg_terms(widest) * EG_BATCH : nullptr,
                          visit,
                          context,
                          sorted + posteriors->count};
    for (size_t i = 0; i < mixtures->distrib_count; i++) {
        const int32_t distrib = mixtures->distribs_by_book[i];
        const size_t dim = feature_of(posteriors, mixtures->distribs[distrib].book)->cols;
        for (size_t next = distrib ? ends[distrib - 1] : 0; next < ends[distrib]; next += EG_BATCH)
            if (!visit_batch(&work, sorted + next, MIN(ends[distrib] - next, EG_BATCH), dim, err)) return false;
        if (i % 64 == 0 && !eg_poll(run, EG_UNKNOWN_FRACTION, err)) return false;
    }
    return true;
}
