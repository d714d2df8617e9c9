#include "core/am/mixtures.h"

#include <math.h>

/* A smaller weight times the smallest density would be subnormal, and slow. */
static constexpr float SMALLEST_WEIGHT = 1e-10F;

static void clear_mixtures(void *object) {
    eg_mixtures *mixtures = object;
    for (size_t i = 0; i < mixtures->space_count; i++) eg_unref(mixtures->spaces[i].transform);
    g_strfreev(mixtures->features);
    g_free(mixtures->spaces);
    g_free(mixtures->books);
    g_free(mixtures->distribs);
    g_free(mixtures->numbers);
    g_free(mixtures->distribs_by_book);
}

static size_t space_of(eg_mixtures *mixtures, const eg_codebook_set *codebooks, const eg_codebook *book) {
    for (size_t i = 0; i < mixtures->space_count; i++) {
        const eg_space *space = &mixtures->spaces[i];
        if (space->feature == book->feature && space->tied_class == book->tied_class && space->dim == book->means->cols)
            return i;
    }
    const eg_matrix *transform =
        book->tied_class < 0 ? nullptr
                             : g_array_index(codebooks->tied_classes, eg_tied_class, book->tied_class).transform;
    mixtures->spaces[mixtures->space_count] =
        (eg_space){book->feature, book->means->cols, eg_ref(transform), book->tied_class};
    return mixtures->space_count++;
}

void eg_pack_gaussians(const eg_kernels *kernels, const eg_codebook *book, double log_det, float *row) {
    const size_t dim = book->means->cols;
    for (size_t g = 0; g < book->means->rows; g++, row += eg_terms(dim)) {
        const float *mean = eg_row(book->means, g), *variance = eg_row(book->variances, g);
        kernels->log(dim, memcpy(row, variance, dim * sizeof *row), 1e-30F);
        double constant = (double)dim * log(2 * G_PI);
        for (size_t d = 0; d < dim; d++) {
            const float precision = 1 / variance[d];
            constant += (double)row[d] + (double)mean[d] * mean[d] * precision;
            row[d] = mean[d] * precision;
            row[dim + d] = -0.5F * precision;
        }
        row[2 * dim] = (float)(log_det - constant / 2);
    }
}

static float *pack_books(eg_mixtures *mixtures, const eg_codebook_set *codebooks, float *next) {
    for (int32_t i = 0; i < (int32_t)mixtures->book_count; i++) {
        const eg_codebook *book = eg_codebook_at(codebooks, i);
        const size_t count = book->means->rows, dim = book->means->cols;
        mixtures->books[i] =
            (eg_packed_book){space_of(mixtures, codebooks, book), count, mixtures->gaussian_count, next};
        const double log_det =
            book->tied_class < 0 ? 0 : g_array_index(codebooks->tied_classes, eg_tied_class, book->tied_class).log_det;
        eg_pack_gaussians(mixtures->kernels, book, log_det, next);
        next += count * eg_terms(dim);
        mixtures->gaussian_count += count;
        mixtures->largest_book = MAX(mixtures->largest_book, count);
        mixtures->largest_dim = MAX(mixtures->largest_dim, dim);
    }
    return next;
}

static void pack_distribs(eg_mixtures *mixtures, const eg_distrib_set *set, float *next) {
    for (int32_t i = 0; i < (int32_t)mixtures->distrib_count; i++) {
        mixtures->distribs[i].book = eg_distrib_at(set, i)->book;
        mixtures->books[mixtures->distribs[i].book].distrib_count++;
    }
    int32_t *end = mixtures->distribs_by_book;
    for (size_t i = 0; i < mixtures->book_count; i++)
        mixtures->books[i].distribs = end += mixtures->books[i].distrib_count;
    for (size_t i = mixtures->distrib_count; i-- > 0;)
        *(int32_t *)--mixtures->books[mixtures->distribs[i].book].distribs = (int32_t)i;
    for (size_t i = 0; i < mixtures->distrib_count; i++) {
        const int32_t distrib = mixtures->distribs_by_book[i];
        const eg_matrix *weights = eg_distrib_at(set, distrib)->weights;
        mixtures->distribs[distrib].weights = next;
#pragma omp simd
        for (size_t g = 0; g < weights->cols; g++) next[g] = MAX(weights->data[g], SMALLEST_WEIGHT);
        next += weights->cols;
    }
}

/* How many floats the packed set needs; 0 on error. */
static size_t measure(const eg_distrib_set *set, GError **err) {
    if (set->distribs->len == 0)
        return eg_fail(err, EG_ESTATE, "there are no distributions yet; load a model or train one");
    size_t count = 0;
    for (int32_t i = 0; i < (int32_t)set->codebooks->books->len; i++) {
        const eg_matrix *means = eg_codebook_at(set->codebooks, i)->means;
        count += means->rows * eg_terms(means->cols);
    }
    for (int32_t i = 0; i < (int32_t)set->distribs->len; i++) {
        const eg_distrib *distrib = eg_distrib_at(set, i);
        const size_t gaussians = eg_codebook_at(set->codebooks, distrib->book)->means->rows;
        if (distrib->weights->cols != gaussians)
            return eg_fail(
                err, EG_ESHAPE,
                "distribution %s has %zu weights, but its codebook now has %zu Gaussians; load or set its weights",
                eg_symbols_name(set->names, i), distrib->weights->cols, gaussians);
        count += gaussians;
    }
    return count;
}

static eg_mixtures *pack(const eg_distrib_set *set, GError **err) {
    const size_t number_count = measure(set, err);
    float *numbers = number_count ? eg_alloc(number_count + EG_LANES, sizeof *numbers, err) : nullptr;
    if (!numbers) return nullptr;
    const eg_codebook_set *codebooks = set->codebooks;
    const size_t features = eg_symbols_count(codebooks->feature_names), books = codebooks->books->len,
                 distribs = set->distribs->len;
    eg_mixtures *mixtures = eg_object_new(sizeof *mixtures, clear_mixtures);
    *mixtures = (eg_mixtures){eg_kernels_best(),
                              g_new0(char *, features + 1),
                              .feature_count = features,
                              .book_count = books,
                              .distrib_count = distribs,
                              .spaces = g_new(eg_space, books),
                              .books = g_new0(eg_packed_book, books),
                              .distribs = g_new(eg_packed_distrib, distribs),
                              .numbers = numbers,
                              .distribs_by_book = g_new0(int32_t, distribs)};
    for (size_t i = 0; i < features; i++)
        mixtures->features[i] = g_strdup(eg_symbols_name(codebooks->feature_names, (int32_t)i));
    pack_distribs(mixtures, set, pack_books(mixtures, codebooks, numbers));
    return mixtures;
}

eg_mixtures *eg_mixtures_of(eg_distrib_set *set, GError **err) {
    if (eg_version(set->packed) < MAX(eg_version(set), eg_version(set->codebooks))) {
        eg_unref(set->packed);
        set->packed = pack(set, err);
    }
    return eg_ref(set->packed);
}

bool eg_mixtures_check_features(const eg_mixtures *mixtures, const eg_matrix *const *features, GError **err) {
    for (const eg_space *space = mixtures->spaces; space < mixtures->spaces + mixtures->space_count; space++) {
        const eg_matrix *feature = features[space->feature];
        const char *name = mixtures->features[space->feature];
        if (feature->cols != space->dim)
            return eg_fail(err, EG_ESHAPE, "the feature %s has %zu dimensions, but its codebooks have %zu", name,
                           feature->cols, space->dim);
        if (feature->rows != features[0]->rows)
            return eg_fail(err, EG_ESHAPE, "the feature %s has %zu frames, but %s has %zu", name, feature->rows,
                           mixtures->features[0], features[0]->rows);
    }
    return true;
}

void eg_expand_frames(const eg_kernels *kernels, const eg_space *space, const float *frames, size_t count,
                      size_t stride, size_t lanes, float *terms) {
    const size_t size = space->dim * lanes;
    float *squares = terms + size, *plain = space->transform ? squares : terms;
    if (count < lanes) memset(plain, 0, size * sizeof *plain);
    kernels->transpose(count, space->dim, frames, stride, plain, lanes);
    if (space->transform)
        kernels->product(space->dim, space->dim, lanes, space->transform->data, space->dim, plain, lanes, terms, lanes);
    kernels->square(size, terms, squares);
    for (size_t lane = 0; lane < lanes; lane++) squares[size + lane] = 1;
}

void eg_book_densities(const eg_mixtures *mixtures, const eg_packed_book *book, const float *terms, size_t lanes,
                       float *densities, float *peak) {
    const size_t inner = eg_terms(mixtures->spaces[book->space].dim);
    mixtures->kernels->product(book->count, inner, lanes, book->parameters, inner, terms, lanes, densities, lanes);
    mixtures->kernels->exp_from_peak(book->count, lanes, densities, peak);
}
