#include "core/am/statistics.h"

#include "core/base/binary.h"

#include <math.h>

#define FILE_KIND "statistics"
enum { FILE_VERSION = 1 };

/* Frames are constant if in every dimension they have less than this share of their Gaussians' variance. */
static constexpr double SMALLEST_SPREAD = 0.01;

static void clear_stats(void *object) {
    g_free(((eg_stats *)object)->starts);
    g_free(((eg_stats *)object)->sums);
}

/* Everything but the sums. */
static eg_stats *new_shape(const eg_system *system) {
    const eg_distrib_set *distribs = eg_system_distribs(system);
    const eg_codebook_set *books = distribs->codebooks;
    eg_stats *stats = eg_object_new(sizeof *stats, clear_stats);
    *stats = (eg_stats){eg_codebook_space(books), books->books->len, distribs->distribs->len,
                        EG_OFFSETS * (size_t)eg_system_transitions(system)->models->len,
                        g_new0(size_t, (size_t)books->books->len + distribs->distribs->len + 1)};
    size_t *start = stats->starts;
    for (int32_t i = 0; i < (int32_t)stats->book_count; i++, start++) {
        const eg_matrix *means = eg_codebook_at(books, i)->means;
        start[1] = start[0] + means->rows * eg_terms(means->cols);
    }
    for (int32_t i = 0; i < (int32_t)stats->distrib_count; i++, start++)
        start[1] = start[0] + eg_codebook_at(books, eg_distrib_at(distribs, i)->book)->means->rows;
    return stats;
}

eg_stats *eg_stats_new(const eg_system *system, GError **err) {
    eg_auto eg_stats *stats = new_shape(system);
    stats->sums = eg_alloc(eg_stats_size(stats), sizeof(double), err);
    return stats->sums ? eg_ref(stats) : nullptr;
}

static bool check_same_shape(const eg_stats *a, const eg_stats *b, GError **err) {
    if (a->book_count != b->book_count || a->distrib_count != b->distrib_count || a->move_count != b->move_count ||
        memcmp(a->starts, b->starts, (a->book_count + a->distrib_count + 1) * sizeof *a->starts) != 0)
        return eg_fail(err, EG_ESTATE,
                       "these statistics were gathered for other models, or before Gaussians were split or removed; "
                       "clear them and accumulate again");
    return a->space == b->space ||
           eg_fail(err, EG_ESTATE,
                   "these statistics were gathered in another feature space: the description, a matrix of it or a "
                   "semi-tied class differs; clear them and accumulate again");
}

bool eg_stats_check(const eg_stats *stats, const eg_system *system, GError **err) {
    eg_auto eg_stats *shape = new_shape(system);
    return check_same_shape(stats, shape, err);
}

/* Whether the frames of the codebooks that have the feature, class and dimension of book `first` differ among
 * themselves. Marks those codebooks as done. */
static bool space_varies(const eg_stats *stats, const eg_codebook_set *set, int32_t first, bool *done) {
    const eg_codebook *like = eg_codebook_at(set, first);
    const size_t dim = like->means->cols, terms = eg_terms(dim);
    g_autofree double *total = g_new0(double, terms + dim);
    double *expected = total + terms;
    for (int32_t i = first; i < (int32_t)stats->book_count; i++) {
        const eg_codebook *book = eg_codebook_at(set, i);
        if (book->feature != like->feature || book->tied_class != like->tied_class || book->means->cols != dim)
            continue;
        done[i] = true;
        const double *row = eg_stats_book(stats, i);
        for (size_t g = 0; g < book->means->rows; g++, row += terms) {
            for (size_t k = 0; k < terms; k++) total[k] += row[k];
            for (size_t d = 0; d < dim; d++) expected[d] += row[2 * dim] * eg_row(book->variances, g)[d];
        }
    }
    for (size_t d = 0; total[2 * dim] > 0 && d < dim; d++)
        if (eg_scatter_about(total, dim, d, total[d] / total[2 * dim]) > SMALLEST_SPREAD * expected[d]) return true;
    return false;
}

const char *eg_stats_problem(const eg_stats *stats, const eg_codebook_set *set) {
    if (!stats || !(stats->frames > 0)) return "there are no frames";
    g_autofree bool *done = g_new0(bool, stats->book_count);
    for (int32_t i = 0; i < (int32_t)stats->book_count; i++)
        if (!done[i] && space_varies(stats, set, i, done)) return nullptr;
    return "the frames are all alike, as in digital silence";
}

typedef struct {
    eg_stats *stats;
    const eg_mixtures *mixtures;
    float *rows, *products;
} accumulator;

static bool add_batch(void *context, const eg_batch *batch, [[maybe_unused]] GError **err) {
    const accumulator *work = context;
    const eg_kernels *kernels = work->mixtures->kernels;
    const size_t gaussians = work->mixtures->books[batch->book].count, terms = eg_terms(batch->dim),
                 stride = eg_padded(terms);
    kernels->transpose(terms, batch->lanes, batch->terms, batch->lanes, work->rows, stride);
    kernels->product(gaussians, batch->count, stride, batch->shares, batch->lanes, work->rows, stride, work->products,
                     stride);
    double *sums = eg_stats_book(work->stats, batch->book), *counts = eg_stats_distrib(work->stats, batch->distrib);
    for (size_t g = 0; g < gaussians; g++) {
        const float *product = work->products + g * stride;
        if (product[terms - 1] == 0) continue;
        kernels->add_to_doubles(terms, product, sums + g * terms);
        counts[g] += product[terms - 1];
    }
    work->stats->cost += batch->cost;
    return true;
}

bool eg_stats_accumulate(eg_stats *stats, const eg_posteriors *posteriors, const eg_run *run, GError **err) {
    const eg_mixtures *mixtures = posteriors->mixtures;
    const size_t stride = eg_padded(eg_terms(mixtures->largest_dim));
    g_autofree float *memory = eg_alloc(EG_BATCH + mixtures->largest_book, stride * sizeof *memory, err);
    if (!memory) return false;
    accumulator work = {stats, mixtures, memory, memory + EG_BATCH * stride};
    if (!eg_posteriors_batches(posteriors, true, add_batch, &work, run, err)) return false;
    for (size_t i = 0; i < stats->move_count; i++) eg_stats_moves(stats)[i] += posteriors->moves[i];
    stats->frames += posteriors->frames;
    return true;
}

bool eg_stats_add(eg_stats *into, const eg_stats *from, double weight, GError **err) {
    if (!check_same_shape(into, from, err)) return false;
    const size_t size = eg_stats_size(into);
#pragma omp simd
    for (size_t i = 0; i < size; i++) into->sums[i] += weight * from->sums[i];
    into->frames += weight * from->frames;
    into->cost += weight * from->cost;
    return true;
}

bool eg_stats_merge(void *into, const void *from, GError **err) { return eg_stats_add(into, from, 1, err); }

bool eg_stats_save(const eg_stats *stats, const char *path, GError **err) {
    eg_auto eg_writer *writer = eg_writer_new(FILE_KIND, FILE_VERSION);
    const size_t sizes[] = {stats->space, stats->book_count, stats->distrib_count, stats->move_count};
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) eg_write_size(writer, sizes[i]);
    eg_write_array(writer, stats->starts, stats->book_count + stats->distrib_count + 1, sizeof(uint64_t));
    eg_write_array(writer, (const double[]){stats->frames, stats->cost}, 2, sizeof(double));
    eg_write_array(writer, stats->sums, eg_stats_size(stats), sizeof(double));
    return eg_writer_save(writer, path, err);
}

eg_stats *eg_stats_load(const eg_system *system, const char *path, GError **err) {
    eg_auto eg_reader *reader = eg_reader_open(path, FILE_KIND, FILE_VERSION, err);
    eg_auto eg_stats *stats = reader ? eg_stats_new(system, err) : nullptr;
    if (!stats) return nullptr;
    eg_stats saved = {.space = eg_read_size(reader)};
    saved.book_count = eg_read_size(reader);
    saved.distrib_count = eg_read_size(reader);
    saved.move_count = eg_read_size(reader);
    saved.starts = (size_t *)eg_read_array(reader, saved.book_count + saved.distrib_count + 1, sizeof(uint64_t));
    if (!eg_reader_check(reader, true, err)) return nullptr;
    if (!check_same_shape(stats, &saved, err)) return (void)eg_fail_within(err, "%s: ", path), nullptr;
    const double *totals = eg_read_array(reader, 2, sizeof *totals);
    saved.sums = (double *)eg_read_array(reader, eg_stats_size(stats), sizeof(double));
    bool finite = saved.sums && isfinite(totals[0] + totals[1]);
    for (size_t i = 0; finite && i < eg_stats_size(stats); i++) finite = isfinite(saved.sums[i]);
    if (!finite) return eg_reader_check(reader, false, err), nullptr;
    saved.frames = totals[0];
    saved.cost = totals[1];
    return eg_stats_add(stats, &saved, 1, err) ? eg_ref(stats) : nullptr;
}
