#include "core/am/tied_scorer.h"

enum { BLOCK = 64, MASK_BITS = 32, LINE = 64 / sizeof(float) };

typedef struct {
    eg_scorer base;
    const eg_mixtures *mixtures;
    const eg_hmm_table *table; /* may be null */
    const eg_matrix **features;
    size_t first, count; /* the block holds `count` frames from `first` on */
    size_t terms_size;   /* floats for each space */
    float *terms, *densities;
    /* Each codebook has a padded range of columns, one for each of its distributions. */
    size_t width;
    uint32_t *columns; /* by distribution */
    float *weights;    /* for each codebook in turn: a row for each Gaussian, and then a row of ones */
    float *logs;       /* a row of log likelihoods for each frame of the block */
    /* One codebook's Gaussians that are not faint: bits by frame, and then one frame's list. */
    uint32_t *masks;
    float *factors;
    const float **rows;
    uint32_t *parts; /* by stream and then senone: its column */
    float *frame;    /* by senone */
} tied_scorer;

static void clear_tied_scorer(void *object) {
    tied_scorer *scorer = object;
    eg_unref(scorer->mixtures);
    eg_unref(scorer->table);
    void *arrays[] = {scorer->features, scorer->terms, scorer->densities, scorer->columns,
                      scorer->weights,  scorer->logs,  scorer->masks,     scorer->factors,
                      scorer->rows,     scorer->parts, scorer->frame};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++) g_free(arrays[i]);
}

/* Marks the Gaussians that are not faint, and sums the densities of the others. */
static void mark_gaussians(const tied_scorer *scorer, size_t count, float faint[restrict BLOCK]) {
    memset(scorer->masks, 0, (count + MASK_BITS - 1) / MASK_BITS * BLOCK * sizeof *scorer->masks);
    for (size_t g = 0; g < count; g++) {
        const float *densities = scorer->densities + g * BLOCK;
        uint32_t *masks = scorer->masks + g / MASK_BITS * BLOCK;
        const uint32_t bit = 1U << g % MASK_BITS;
#pragma GCC ivdep
        for (size_t lane = 0; lane < BLOCK; lane++) {
            /* As masks, since a choice between floats would not be vectorised. */
            union {
                float value;
                uint32_t bits;
            } density = {densities[lane]};
            const uint32_t if_faint = -(uint32_t)(density.value < EG_FAINT_DENSITY);
            masks[lane] |= bit & ~if_faint;
            density.bits &= if_faint;
            faint[lane] += density.value;
        }
    }
}

/* Lists the rows of weights that one frame's mixtures add up, with their factors. Returns how many. */
static size_t list_rows(const tied_scorer *scorer, const eg_packed_book *book, const float *weights, size_t lane,
                        float faint) {
    const size_t width = eg_padded(book->distrib_count);
    size_t count = 0;
    for (size_t first = 0; first < book->count; first += MASK_BITS)
        for (uint32_t mask = scorer->masks[first / MASK_BITS * BLOCK + lane]; mask; mask &= mask - 1, count++) {
            const size_t g = first + (size_t)__builtin_ctz(mask);
            scorer->rows[count] = weights + g * width;
            scorer->factors[count] = scorer->densities[g * BLOCK + lane];
        }
    const float mean = count < book->count ? faint / (float)(book->count - count) : 0;
    for (size_t i = 0; i < count; i++) scorer->factors[i] -= mean;
    scorer->rows[count] = weights + book->count * width;
    scorer->factors[count] = mean;
    return count + 1;
}

static size_t weight_count(const eg_packed_book *book) { return (book->count + 1) * eg_padded(book->distrib_count); }

/* Weights and log likelihoods outgrow the nearer caches, and are then read out of order. */
static void prefetch(const float *values, size_t count) {
    for (size_t i = 0; i < count; i += LINE) __builtin_prefetch(values + i, 0, 2);
}

static void score_book(tied_scorer *scorer, const eg_packed_book *book, const float *weights) {
    const eg_kernels *kernels = scorer->mixtures->kernels;
    const size_t width = eg_padded(book->distrib_count);
    float peak[BLOCK], faint[BLOCK] = {};
    prefetch(weights, weight_count(book));
    eg_book_densities(scorer->mixtures, book, scorer->terms + book->space * scorer->terms_size, BLOCK,
                      scorer->densities, peak);
    scorer->base.evaluated += book->count * scorer->count;
    mark_gaussians(scorer, book->count, faint);
    float *logs = scorer->logs + scorer->columns[*book->distribs];
    for (size_t lane = 0; lane < scorer->count; lane++, logs += scorer->width) {
        const size_t count = list_rows(scorer, book, weights, lane, faint[lane]);
        kernels->weighted_sum(width, count, scorer->factors, scorer->rows, logs);
        kernels->log(width, logs, 1e-37F);
        const float best = peak[lane];
#pragma omp simd
        for (size_t i = 0; i < width; i++) logs[i] += best;
    }
}

static void enter_block(tied_scorer *scorer, size_t frame) {
    const eg_mixtures *mixtures = scorer->mixtures;
    scorer->first = frame - frame % BLOCK;
    scorer->count = MIN(BLOCK, scorer->base.frames - scorer->first);
    for (size_t i = 0; i < mixtures->space_count; i++) {
        const eg_matrix *feature = scorer->features[mixtures->spaces[i].feature];
        eg_expand_frames(mixtures->kernels, &mixtures->spaces[i], eg_row(feature, scorer->first), scorer->count,
                         feature->cols, BLOCK, scorer->terms + i * scorer->terms_size);
    }
    const float *weights = scorer->weights;
    for (const eg_packed_book *book = mixtures->books; book < mixtures->books + mixtures->book_count; book++) {
        if (book->distrib_count > 0) score_book(scorer, book, weights);
        weights += weight_count(book);
    }
}

static size_t stream_count(const tied_scorer *scorer) { return scorer->table ? scorer->table->stream_count : 1; }

static const float *score_frame(eg_scorer *base, size_t frame, [[maybe_unused]] const int32_t *active,
                                [[maybe_unused]] size_t active_count) {
    tied_scorer *scorer = (tied_scorer *)base;
    if (frame - scorer->first >= scorer->count) enter_block(scorer, frame);
    const float *logs = scorer->logs + (frame - scorer->first) * scorer->width;
    const size_t senones = base->senones;
    prefetch(logs, scorer->width);
    float *costs = memset(scorer->frame, 0, senones * sizeof *costs);
    for (size_t stream = 0; stream < stream_count(scorer); stream++) {
        const float weight = scorer->table ? scorer->table->stream_weights[stream] : 1;
        const uint32_t *parts = scorer->parts + stream * senones;
#pragma omp simd
        for (size_t senone = 0; senone < senones; senone++) costs[senone] -= weight * logs[parts[senone]];
    }
    return costs;
}

static bool pack_weights(tied_scorer *scorer, GError **err) {
    const eg_mixtures *mixtures = scorer->mixtures;
    size_t total = 0;
    for (size_t i = 0; i < mixtures->book_count; i++) total += weight_count(&mixtures->books[i]);
    float *weights = scorer->weights = eg_alloc(total, sizeof *weights, err);
    if (!weights) return false;
    for (const eg_packed_book *book = mixtures->books; book < mixtures->books + mixtures->book_count; book++) {
        if (book->distrib_count == 0) continue;
        const size_t width = eg_padded(book->distrib_count);
        mixtures->kernels->transpose(book->distrib_count, book->count, mixtures->distribs[*book->distribs].weights,
                                     book->count, weights, width);
        for (size_t i = 0; i < book->distrib_count; i++) {
            weights[book->count * width + i] = 1;
            scorer->columns[book->distribs[i]] = (uint32_t)(scorer->width + i);
        }
        scorer->width += width;
        weights += weight_count(book);
    }
    return true;
}

eg_scorer *eg_tied_scorer_new(const eg_mixtures *mixtures, const eg_hmm_table *senones, GError **err) {
    const size_t largest = mixtures->largest_book;
    eg_auto tied_scorer *scorer = eg_object_new(sizeof *scorer, clear_tied_scorer);
    *scorer = (tied_scorer){{.score = score_frame},
                            eg_ref(mixtures),
                            !senones || eg_senones_are_distribs(senones) ? nullptr : eg_ref(senones),
                            g_new0(const eg_matrix *, mixtures->feature_count),
                            .terms_size = eg_terms(mixtures->largest_dim) * BLOCK,
                            .columns = g_new(uint32_t, mixtures->distrib_count),
                            .masks = g_new(uint32_t, (largest / MASK_BITS + 1) * BLOCK),
                            .factors = g_new(float, largest + 1),
                            .rows = g_new(const float *, largest + 1)};
    const bool ok = pack_weights(scorer, err) &&
                    (scorer->terms = eg_alloc(mixtures->space_count, scorer->terms_size * sizeof(float), err)) &&
                    (scorer->densities = eg_alloc(largest, BLOCK * sizeof(float), err)) &&
                    (scorer->logs = eg_alloc(scorer->width, BLOCK * sizeof(float), err));
    return ok ? eg_ref(scorer) : nullptr;
}

/* A table only grows, so this holds until there are more senones. */
static void find_parts(tied_scorer *scorer, size_t senones) {
    const size_t count = senones * stream_count(scorer);
    scorer->parts = g_renew(uint32_t, scorer->parts, count);
    scorer->frame = g_renew(float, scorer->frame, senones);
    for (size_t i = 0; i < count; i++) {
        const int32_t senone = (int32_t)(i % senones);
        scorer->parts[i] =
            scorer->columns[scorer->table ? eg_senone_distrib(scorer->table, senone, i / senones) : senone];
    }
    scorer->base.senones = senones;
}

bool eg_tied_scorer_start(eg_scorer *base, const eg_matrix *const *features, GError **err) {
    tied_scorer *scorer = (tied_scorer *)base;
    if (!eg_mixtures_check_features(scorer->mixtures, features, err)) return false;
    const size_t senones = scorer->table ? eg_senone_count(scorer->table) : scorer->mixtures->distrib_count;
    if (senones != base->senones) find_parts(scorer, senones);
    memcpy(scorer->features, features, scorer->mixtures->feature_count * sizeof *features);
    base->frames = features[0]->rows;
    scorer->first = scorer->count = 0;
    return true;
}
