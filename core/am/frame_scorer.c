#include "core/am/frame_scorer.h"

/* The work of one call in one space. The Gaussians of all its codebooks form one list. */
typedef struct {
    const eg_matrix *feature;
    float *terms; /* x, x^2, 1, and zeroes */
    size_t bucket;
    size_t first, end;           /* of its Gaussians in the scorer's lists */
    size_t first_book, end_book; /* of its codebooks in spans and peaks */
} space_work;

typedef struct {
    uint32_t first_row, stride, count, space;
    int32_t slot; /* in spans and peaks; -1 if this call has not asked for it */
} book_work;

typedef struct {
    eg_scorer base;
    const eg_mixtures *mixtures;
    const eg_hmm_table *table; /* null if senones are distributions with weight 1 */
    const eg_bbi_forest *forest;
    space_work *spaces;
    book_work *books;
    /* For each listed Gaussian. */
    uint32_t *members, *offsets;
    float *logs, *densities;
    /* For each codebook that was asked for. */
    eg_span *spans;
    float *peaks;
    /* For each distribution that was asked for. */
    int32_t *distribs;
    eg_weighted_span *mixes;
    int32_t *slots;
    float *sums;
    bool *is_wanted; /* by distribution */
    float *costs;    /* likewise */
    float *frame;    /* by senone, if there is a table */
    size_t frame_capacity;
} frame_scorer;

static void clear_frame_scorer(void *object) {
    frame_scorer *scorer = object;
    for (size_t i = 0; i < scorer->mixtures->space_count; i++) g_free(scorer->spaces[i].terms);
    eg_unref(scorer->mixtures);
    eg_unref(scorer->table);
    eg_unref(scorer->forest);
    void *arrays[] = {scorer->spaces,    scorer->books, scorer->members,   scorer->offsets,  scorer->logs,
                      scorer->densities, scorer->spans, scorer->peaks,     scorer->distribs, scorer->mixes,
                      scorer->slots,     scorer->sums,  scorer->is_wanted, scorer->costs,    scorer->frame};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++) g_free(arrays[i]);
}

static void enter_frame(frame_scorer *scorer, size_t frame) {
    for (size_t i = 0; i < scorer->mixtures->space_count; i++) {
        const eg_space *space = &scorer->mixtures->spaces[i];
        space_work *work = &scorer->spaces[i];
        float *x = work->terms;
        eg_frame_in_space(space, eg_row(work->feature, frame), x);
        for (size_t d = 0; d < space->dim; d++) x[space->dim + d] = x[d] * x[d];
        x[2 * space->dim] = 1;
        if (scorer->forest) work->bucket = eg_bbi_bucket(scorer->forest, i, x);
        work->end = work->first;
        work->end_book = work->first_book;
    }
}

/* Puts the distributions of these senones in `distribs`, in rising order, so that their parameters are read in the
 * order of memory. Returns how many. */
static size_t list_distribs(frame_scorer *scorer, const int32_t *active, size_t count) {
    const eg_hmm_table *table = scorer->table;
    for (size_t i = 0; i < count; i++) {
        const int32_t senone = active ? active[i] : (int32_t)i;
        if (!table) scorer->is_wanted[senone] = true;
        for (size_t stream = 0; table && stream < table->stream_count; stream++)
            scorer->is_wanted[eg_senone_distrib(table, senone, stream)] = true;
    }
    size_t listed = 0;
    for (size_t distrib = 0; distrib < scorer->mixtures->distrib_count; distrib++) {
        scorer->distribs[listed] = (int32_t)distrib;
        listed += scorer->is_wanted[distrib];
    }
    memset(scorer->is_wanted, 0, scorer->mixtures->distrib_count * sizeof *scorer->is_wanted);
    return listed;
}

static int32_t list_gaussians(frame_scorer *scorer, int32_t number) {
    book_work *book = &scorer->books[number];
    if (book->slot >= 0) return book->slot;
    space_work *space = &scorer->spaces[book->space];
    const uint16_t *chosen = scorer->forest ? eg_bbi_list(scorer->forest, (size_t)number, space->bucket) : nullptr;
    const size_t count = scorer->mixtures->kernels->list_rows(
        book->count, chosen, book->first_row, book->stride, scorer->members + space->end, scorer->offsets + space->end);
    scorer->spans[space->end_book] = (eg_span){(uint32_t)space->end, (uint32_t)count};
    space->end += count;
    return book->slot = (int32_t)space->end_book++;
}

static void evaluate_gaussians(frame_scorer *scorer) {
    const eg_mixtures *mixtures = scorer->mixtures;
    for (size_t i = 0; i < mixtures->space_count; i++) {
        const space_work *space = &scorer->spaces[i];
        const size_t count = space->end - space->first, padded = eg_padded(count);
        for (size_t k = count; k < padded; k++) scorer->offsets[space->first + k] = scorer->offsets[space->first];
        mixtures->kernels->row_products(padded, eg_terms(mixtures->spaces[i].dim), mixtures->numbers,
                                        scorer->offsets + space->first, space->terms, scorer->logs + space->first);
        mixtures->kernels->span_exps(space->end_book - space->first_book, scorer->spans + space->first_book,
                                     scorer->logs, scorer->densities, scorer->peaks + space->first_book);
        scorer->base.evaluated += count;
    }
}

static void score_distribs(frame_scorer *scorer, size_t count) {
    const eg_mixtures *mixtures = scorer->mixtures;
    for (size_t i = 0; i < count; i++) {
        const eg_packed_distrib *distrib = &mixtures->distribs[scorer->distribs[i]];
        scorer->slots[i] = list_gaussians(scorer, distrib->book);
        scorer->mixes[i] = (eg_weighted_span){scorer->spans[scorer->slots[i]], distrib->weights};
    }
    evaluate_gaussians(scorer);
    mixtures->kernels->span_sums(count, scorer->mixes, scorer->members, scorer->densities, scorer->sums);
    mixtures->kernels->log(count, scorer->sums, 1e-37F);
    for (size_t i = 0; i < count; i++) {
        scorer->costs[scorer->distribs[i]] = -scorer->peaks[scorer->slots[i]] - scorer->sums[i];
        scorer->books[mixtures->distribs[scorer->distribs[i]].book].slot = -1;
    }
}

static const float *score_frame(eg_scorer *base, size_t frame, const int32_t *active, size_t active_count) {
    frame_scorer *scorer = (frame_scorer *)base;
    const size_t count = active ? active_count : base->senones;
    enter_frame(scorer, frame);
    score_distribs(scorer, list_distribs(scorer, active, count));
    if (!scorer->table) return scorer->costs;
    for (size_t i = 0; i < count; i++) {
        const int32_t senone = active ? active[i] : (int32_t)i;
        scorer->frame[senone] = eg_senone_cost(scorer->table, senone, scorer->costs);
    }
    return scorer->frame;
}

/* Gives each space its own stretch of the lists, and returns their length. */
static size_t lay_out(frame_scorer *scorer) {
    const eg_mixtures *mixtures = scorer->mixtures;
    for (size_t i = 0; i < mixtures->book_count; i++) {
        const eg_packed_book *book = &mixtures->books[i];
        scorer->books[i] = (book_work){(uint32_t)(book->parameters - mixtures->numbers),
                                       (uint32_t)eg_terms(mixtures->spaces[book->space].dim), (uint32_t)book->count,
                                       (uint32_t)book->space, -1};
        scorer->spaces[book->space].end += book->count;
        scorer->spaces[book->space].end_book++;
    }
    size_t length = 0, books = 0;
    for (space_work *space = scorer->spaces; space < scorer->spaces + mixtures->space_count; space++) {
        space->first = length;
        space->first_book = books;
        length += eg_padded(space->end) + EG_LANES;
        books += space->end_book;
    }
    return length;
}

eg_scorer *eg_frame_scorer_new(const eg_mixtures *mixtures, const eg_hmm_table *senones, const eg_bbi_forest *forest,
                               GError **err) {
    if (mixtures->gaussian_count > UINT32_MAX / eg_terms(mixtures->largest_dim))
        return eg_fail_null(err, EG_ENOMEM, "%zu Gaussians are too many to score on demand", mixtures->gaussian_count);
    const size_t books = mixtures->book_count, distribs = mixtures->distrib_count;
    eg_auto frame_scorer *scorer = eg_object_new(sizeof *scorer, clear_frame_scorer);
    *scorer = (frame_scorer){{.selective = true, .score = score_frame},
                             eg_ref(mixtures),
                             !senones || eg_senones_are_distribs(senones) ? nullptr : eg_ref(senones),
                             eg_ref(forest),
                             g_new0(space_work, mixtures->space_count),
                             g_new(book_work, books),
                             .spans = g_new(eg_span, books),
                             .peaks = g_new(float, books),
                             .distribs = g_new(int32_t, distribs),
                             .mixes = g_new(eg_weighted_span, distribs),
                             .slots = g_new(int32_t, distribs),
                             .sums = g_new(float, distribs),
                             .is_wanted = g_new0(bool, distribs),
                             .costs = g_new0(float, distribs)};
    for (size_t i = 0; i < mixtures->space_count; i++)
        if (!(scorer->spaces[i].terms = eg_alloc(eg_padded(eg_terms(mixtures->spaces[i].dim)), sizeof(float), err)))
            return nullptr;
    const size_t length = lay_out(scorer);
    const bool ok = (scorer->members = eg_alloc(length, sizeof *scorer->members, err)) &&
                    (scorer->offsets = eg_alloc(length, sizeof *scorer->offsets, err)) &&
                    (scorer->logs = eg_alloc(length, sizeof *scorer->logs, err)) &&
                    (scorer->densities = eg_alloc(length, sizeof *scorer->densities, err));
    return ok ? eg_ref(scorer) : nullptr;
}

bool eg_frame_scorer_start(eg_scorer *base, const eg_matrix *const *features, GError **err) {
    frame_scorer *scorer = (frame_scorer *)base;
    const eg_mixtures *mixtures = scorer->mixtures;
    const size_t senones = scorer->table ? eg_senone_count(scorer->table) : mixtures->distrib_count;
    if (!eg_mixtures_check_features(mixtures, features, err) ||
        (scorer->table && !eg_reserve(&scorer->frame, &scorer->frame_capacity, senones, sizeof *scorer->frame, err)))
        return false;
    for (size_t i = 0; i < mixtures->space_count; i++)
        scorer->spaces[i].feature = features[mixtures->spaces[i].feature];
    base->frames = features[0]->rows;
    base->senones = senones;
    return true;
}
