#include "core/am/scorers.h"

typedef struct {
    eg_scorer base;
    const eg_mixtures *mixtures;
    const eg_hmm_table *table; /* null if senones are distributions with weight 1 */
    const eg_matrix **features;
    size_t lanes, first, count; /* the block holds `count` frames from `first` on */
    size_t terms_size;          /* floats for each space */
    float *terms;
    float *costs;   /* a row of lanes for each distribution, in the order of their codebooks */
    uint32_t *rows; /* by distribution */
    float *frame;   /* by senone */
    size_t frame_capacity;
    /* Dense: the block's costs by lane, then senone. */
    float *by_frame;
    size_t by_frame_stride;
    bool *is_wanted;     /* by row: whether a senone has it */
    const float **parts; /* the rows of each senone's streams; null if each row is that senone's as it is */
    float *sums;         /* EG_LANES rows */
    /* Selective: what has been computed carries the number of this block. Shared codebooks keep their densities. */
    uint32_t stamp, *book_stamps, *distrib_stamps;
    float *densities, *free_densities, **book_densities;
} block_scorer;

static void clear_block_scorer(void *object) {
    block_scorer *scorer = object;
    eg_unref(scorer->mixtures);
    eg_unref(scorer->table);
    void *arrays[] = {
        scorer->features,    scorer->terms,          scorer->costs,     scorer->frame,          scorer->by_frame,
        scorer->book_stamps, scorer->distrib_stamps, scorer->densities, scorer->book_densities, scorer->rows,
        scorer->is_wanted,   scorer->parts,          scorer->sums};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++) g_free(arrays[i]);
}

/* The peak goes in the row before the densities. */
static void score_book(block_scorer *scorer, const eg_packed_book *book, float *peak) {
    eg_book_densities(scorer->mixtures, book, scorer->terms + book->space * scorer->terms_size, scorer->lanes,
                      peak + scorer->lanes, peak);
    scorer->base.evaluated += book->count * scorer->count;
}

static inline float *costs_of(const block_scorer *scorer, int32_t distrib) {
    return scorer->costs + scorer->rows[distrib] * scorer->lanes;
}

static void mix(block_scorer *scorer, int32_t distrib, size_t gaussians, const float *peak) {
    scorer->mixtures->kernels->mixture_cost(gaussians, scorer->lanes, scorer->mixtures->distribs[distrib].weights,
                                            peak + scorer->lanes, peak, costs_of(scorer, distrib));
}

/* A codebook's distributions have rows of costs that follow each other, so a run of wanted ones is one product. */
static void score_wanted(block_scorer *scorer, const eg_packed_book *book) {
    const eg_mixtures *mixtures = scorer->mixtures;
    const size_t lanes = scorer->lanes, first_row = (size_t)(book->distribs - mixtures->distribs_by_book);
    const bool *is_wanted = scorer->is_wanted + first_row;
    if (!memchr(is_wanted, true, book->distrib_count)) return;
    float *peak = scorer->densities;
    score_book(scorer, book, peak);
    if (book->distrib_count == 1) return mix(scorer, *book->distribs, book->count, peak);
    for (size_t first = 0, end = 0; first < book->distrib_count; first = ++end) {
        while (end < book->distrib_count && is_wanted[end]) end++;
        mixtures->kernels->shared_costs(end - first, book->count, lanes,
                                        mixtures->distribs[book->distribs[first]].weights, peak + lanes, peak,
                                        costs_of(scorer, book->distribs[first]));
    }
}

static void score_all(block_scorer *scorer) {
    const eg_mixtures *mixtures = scorer->mixtures;
    const eg_kernels *kernels = mixtures->kernels;
    const size_t lanes = scorer->lanes, senones = scorer->base.senones, stride = scorer->by_frame_stride;
    for (size_t i = 0; i < mixtures->book_count; i++) score_wanted(scorer, &mixtures->books[i]);
    if (!scorer->parts) return kernels->transpose(senones, lanes, scorer->costs, lanes, scorer->by_frame, stride);
    const size_t streams = scorer->table ? scorer->table->stream_count : 1;
    const float *weights = scorer->table ? scorer->table->stream_weights : &(const float){1};
    for (size_t first = 0; first < senones; first += EG_LANES) {
        for (size_t i = first; i < MIN(first + EG_LANES, senones); i++)
            kernels->weighted_sum(lanes, streams, weights, scorer->parts + i * streams,
                                  scorer->sums + (i - first) * lanes);
        kernels->transpose(EG_LANES, lanes, scorer->sums, lanes, scorer->by_frame + first, stride);
    }
}

static void enter_block(block_scorer *scorer, size_t frame) {
    const eg_mixtures *mixtures = scorer->mixtures;
    scorer->first = frame - frame % scorer->lanes;
    scorer->count = MIN(scorer->lanes, scorer->base.frames - scorer->first);
    for (size_t i = 0; i < mixtures->space_count; i++) {
        const eg_matrix *feature = scorer->features[mixtures->spaces[i].feature];
        eg_expand_frames(mixtures->kernels, &mixtures->spaces[i], eg_row(feature, scorer->first), scorer->count,
                         feature->cols, scorer->lanes, scorer->terms + i * scorer->terms_size);
    }
    scorer->stamp++;
    scorer->free_densities = scorer->densities;
    if (!scorer->base.selective) score_all(scorer);
}

static void score_distrib(block_scorer *scorer, int32_t distrib) {
    const int32_t number = scorer->mixtures->distribs[distrib].book;
    const eg_packed_book *book = &scorer->mixtures->books[number];
    if (scorer->book_stamps[number] != scorer->stamp) {
        scorer->book_stamps[number] = scorer->stamp;
        score_book(scorer, book, scorer->book_densities[number] = scorer->free_densities);
        if (book->distrib_count > 1) scorer->free_densities += (book->count + 1) * scorer->lanes;
    }
    mix(scorer, distrib, book->count, scorer->book_densities[number]);
    scorer->distrib_stamps[distrib] = scorer->stamp;
}

static inline float distrib_cost(block_scorer *scorer, int32_t distrib, size_t lane) {
    if (scorer->distrib_stamps[distrib] != scorer->stamp) score_distrib(scorer, distrib);
    return costs_of(scorer, distrib)[lane];
}

static const float *score_frame(eg_scorer *base, size_t frame, const int32_t *active, size_t active_count) {
    block_scorer *scorer = (block_scorer *)base;
    if (frame - scorer->first >= scorer->count) enter_block(scorer, frame);
    const size_t lane = frame - scorer->first;
    const eg_hmm_table *table = scorer->table;
    if (!base->selective) return scorer->by_frame + lane * scorer->by_frame_stride;
    for (size_t i = 0; i < (active ? active_count : base->senones); i++) {
        const int32_t senone = active ? active[i] : (int32_t)i;
        float cost = table ? 0 : distrib_cost(scorer, senone, lane);
        for (size_t stream = 0; table && stream < table->stream_count; stream++)
            cost +=
                table->stream_weights[stream] * distrib_cost(scorer, eg_senone_distrib(table, senone, stream), lane);
        scorer->frame[senone] = cost;
    }
    return scorer->frame;
}

static size_t density_rows(const eg_mixtures *mixtures, bool selective) {
    size_t rows = mixtures->largest_book + 1;
    for (size_t i = 0; selective && i < mixtures->book_count; i++)
        if (mixtures->books[i].distrib_count > 1) rows += mixtures->books[i].count + 1;
    return rows;
}

eg_scorer *eg_block_scorer_new(const eg_mixtures *mixtures, const eg_hmm_table *senones, size_t block, bool selective,
                               GError **err) {
    const bool is_plain = !senones || eg_senones_are_distribs(senones);
    const size_t lanes = eg_padded(block), lane_bytes = lanes * sizeof(float);
    eg_auto block_scorer *scorer = eg_object_new(sizeof *scorer, clear_block_scorer);
    *scorer = (block_scorer){{.selective = selective, .score = score_frame},
                             eg_ref(mixtures),
                             is_plain ? nullptr : eg_ref(senones),
                             g_new0(const eg_matrix *, mixtures->feature_count),
                             lanes,
                             .terms_size = eg_terms(mixtures->largest_dim) * lanes,
                             .rows = g_new(uint32_t, mixtures->distrib_count),
                             .is_wanted = g_new0(bool, mixtures->distrib_count),
                             .book_stamps = g_new0(uint32_t, mixtures->book_count),
                             .distrib_stamps = g_new0(uint32_t, mixtures->distrib_count),
                             .book_densities = g_new0(float *, mixtures->book_count)};
    for (size_t row = 0; row < mixtures->distrib_count; row++)
        scorer->rows[mixtures->distribs_by_book[row]] = (uint32_t)row;
    const bool ok = (scorer->terms = eg_alloc(mixtures->space_count, scorer->terms_size * sizeof(float), err)) &&
                    (scorer->costs = eg_alloc(mixtures->distrib_count, lane_bytes, err)) &&
                    (scorer->densities = eg_alloc(density_rows(mixtures, selective), lane_bytes, err)) &&
                    (scorer->sums = eg_alloc(EG_LANES, lane_bytes, err));
    return ok ? eg_ref(scorer) : nullptr;
}

/* Finds the distributions that the senones have. A table only grows, so this holds until there are more senones. */
static bool plan_dense(block_scorer *scorer, size_t senones, GError **err) {
    const eg_hmm_table *table = scorer->table;
    const size_t streams = table ? table->stream_count : 1;
    const size_t stride = eg_padded(senones) | EG_LANES; /* odd, to spread over the cache */
    float *by_frame = eg_alloc(stride, scorer->lanes * sizeof *by_frame, err);
    if (!by_frame) return false;
    g_free(scorer->by_frame);
    scorer->by_frame = by_frame;
    scorer->by_frame_stride = stride;
    scorer->parts = g_renew(const float *, scorer->parts, senones *streams);
    bool are_rows = !table;
    for (size_t i = 0; i < senones * streams; i++) {
        const int32_t senone = (int32_t)(i / streams);
        const int32_t distrib = table ? eg_senone_distrib(table, senone, i % streams) : senone;
        scorer->is_wanted[scorer->rows[distrib]] = true;
        scorer->parts[i] = costs_of(scorer, distrib);
        are_rows &= scorer->rows[distrib] == i;
    }
    if (are_rows) g_clear_pointer(&scorer->parts, g_free);
    return true;
}

bool eg_block_scorer_start(eg_scorer *base, const eg_matrix *const *features, GError **err) {
    block_scorer *scorer = (block_scorer *)base;
    const size_t senones = scorer->table ? eg_senone_count(scorer->table) : scorer->mixtures->distrib_count;
    if (!eg_mixtures_check_features(scorer->mixtures, features, err) ||
        !eg_reserve(&scorer->frame, &scorer->frame_capacity, senones, sizeof(float), err))
        return false;
    if (!base->selective && (!scorer->by_frame || senones != base->senones) && !plan_dense(scorer, senones, err))
        return false;
    memcpy(scorer->features, features, scorer->mixtures->feature_count * sizeof *features);
    base->frames = features[0]->rows;
    base->senones = senones;
    scorer->first = scorer->count = 0;
    return true;
}

typedef struct {
    eg_scorer base;
    const eg_matrix *costs;
    const eg_hmm_table *table;
    float frame[];
} costs_scorer;

static void clear_costs_scorer(void *object) {
    eg_unref(((costs_scorer *)object)->costs);
    eg_unref(((costs_scorer *)object)->table);
}

static const float *read_frame(eg_scorer *base, size_t frame, const int32_t *active, size_t active_count) {
    costs_scorer *scorer = (costs_scorer *)base;
    const float *row = eg_row(scorer->costs, frame);
    if (!base->selective) return row;
    for (size_t i = 0; i < (active ? active_count : base->senones); i++) {
        const int32_t senone = active ? active[i] : (int32_t)i;
        scorer->frame[senone] = eg_senone_cost(scorer->table, senone, row);
    }
    return scorer->frame;
}

eg_scorer *eg_costs_scorer_new(const eg_matrix *costs, const eg_hmm_table *senones, GError **err) {
    const size_t distribs = eg_system_distribs(senones->system)->distribs->len, count = eg_senone_count(senones);
    if (costs->cols != distribs)
        return eg_fail_null(err, EG_ESHAPE, "the scores have %zu columns, but the system has %zu distributions",
                            costs->cols, distribs);
    costs_scorer *scorer = eg_object_new(sizeof *scorer + count * sizeof(float), clear_costs_scorer);
    *scorer = (costs_scorer){
        {costs->rows, count, !eg_senones_are_distribs(senones), read_frame}, eg_ref(costs), eg_ref(senones)};
    return &scorer->base;
}

eg_matrix *eg_scorer_costs(eg_scorer *scorer, const eg_run *run, GError **err) {
    eg_auto eg_matrix *costs = eg_matrix_new(scorer->frames, scorer->senones, err);
    for (size_t frame = 0; costs && frame < scorer->frames; frame++) {
        if (frame % EG_DENSE_BLOCK == 0 && !eg_poll(run, (double)frame / (double)scorer->frames, err)) return nullptr;
        memcpy(eg_row(costs, frame), scorer->score(scorer, frame, nullptr, 0), scorer->senones * sizeof(float));
    }
    return eg_ref(costs);
}
