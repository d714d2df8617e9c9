#include "core/am/update.h"

const eg_split_opts eg_split_defaults = {.power = 0.25, .min_frames = 20, .distance = 0.2, .largest = 1024};
const eg_opt eg_split_spec[] = {
    {"-power", EG_REAL, offsetof(eg_split_opts, power), 0, 1, "Gaussians are shared out as occupancy to this power"},
    {"-minFrames", EG_REAL, offsetof(eg_split_opts, min_frames), 1e-3, 1e9, "the fewest frames for each Gaussian"},
    {"-distance", EG_REAL, offsetof(eg_split_opts, distance), 1e-3, 2,
     "how far the halves move, in standard deviations"},
    {"-refN", EG_INT, offsetof(eg_split_opts, largest), 1, EG_MAX_GAUSSIANS, "the most Gaussians in one codebook"},
    {}};

/* Sets the counts to `scale` times the claims, within their bounds, and returns their sum. */
static size_t share(eg_demand *demands, const double *claims, size_t count, double scale, const eg_split_opts *opts) {
    size_t total = 0;
    for (size_t i = 0; i < count; i++) {
        const double supported = MIN(demands[i].frames / opts->min_frames, opts->largest);
        total += demands[i].count = MAX(demands[i].fewest, (size_t)MIN(scale * claims[i] + 0.5, supported));
    }
    return total;
}

/* Finds the largest scale at which the shares add up to no more than `wanted`. */
void eg_share_gaussians(eg_demand *demands, size_t count, size_t wanted, const eg_split_opts *opts) {
    g_autofree double *claims = g_new(double, count);
    for (size_t i = 0; i < count; i++) claims[i] = pow(demands[i].frames, opts->power);
    double low = 0, high = 1e6;
    for (int step = 0; step < 50; step++) {
        const double middle = (low + high) / 2;
        *(share(demands, claims, count, middle, opts) <= wanted ? &low : &high) = middle;
    }
    share(demands, claims, count, low, opts);
}

void eg_split_gaussian(const eg_codebook *book, size_t original, size_t twin, double distance, eg_random *random) {
    for (size_t d = 0; d < book->means->cols; d++) {
        const float variance = eg_row(book->variances, twin)[d] = eg_row(book->variances, original)[d];
        const float step = (float)(eg_random_bits(random) & 1 ? distance : -distance) * sqrtf(variance);
        eg_row(book->means, twin)[d] = eg_row(book->means, original)[d] + step;
        eg_row(book->means, original)[d] -= step;
    }
}

static eg_matrix *with_room(const eg_matrix *matrix, size_t rows, GError **err) {
    eg_matrix *larger = eg_matrix_new(rows, matrix->cols, err);
    if (larger) memcpy(larger->data, matrix->data, matrix->rows * matrix->cols * sizeof(float));
    return larger;
}

/* A row for each of the codebook's distributions, with its weights, and a last one with the Gaussians' frames. */
static eg_matrix *gather_weights(const eg_distrib_set *set, const eg_packed_book *book, size_t count, GError **err) {
    eg_matrix *weights = eg_matrix_new(book->distrib_count + 1, count, err);
    for (size_t i = 0; weights && i < book->distrib_count; i++) {
        const eg_distrib *distrib = eg_distrib_at(set, book->distribs[i]);
        for (size_t g = 0; g < book->count; g++) {
            eg_row(weights, i)[g] = distrib->weights->data[g];
            eg_row(weights, book->distrib_count)[g] += (float)distrib->frames * distrib->weights->data[g];
        }
    }
    return weights;
}

static bool split_book(eg_distrib_set *set, const eg_packed_book *packed, int32_t number, size_t count, double distance,
                       GError **err) {
    const eg_codebook *book = eg_codebook_at(set->codebooks, number);
    eg_auto eg_matrix *means = with_room(book->means, count, err);
    eg_auto eg_matrix *variances = means ? with_room(book->variances, count, err) : nullptr;
    eg_auto eg_matrix *weights = variances ? gather_weights(set, packed, count, err) : nullptr;
    if (!weights) return false;
    const float *frames = eg_row(weights, packed->distrib_count);
    eg_random random = {(uint64_t)number << 32 | packed->count};
    for (size_t twin = packed->count; twin < count; twin++) {
        size_t heaviest = 0;
        for (size_t g = 1; g < twin; g++)
            if (frames[g] > frames[heaviest]) heaviest = g;
        for (size_t i = 0; i < weights->rows; i++) eg_row(weights, i)[twin] = eg_row(weights, i)[heaviest] /= 2;
        eg_split_gaussian(&(eg_codebook){.means = means, .variances = variances}, heaviest, twin, distance, &random);
    }
    if (!eg_codebook_set_gaussians(set->codebooks, number, means, variances, err)) return false;
    for (size_t i = 0; i < packed->distrib_count; i++)
        if (!eg_distrib_set_weights(set, packed->distribs[i], eg_row(weights, i), count, err)) return false;
    return true;
}

bool eg_split(eg_distrib_set *distribs, size_t wanted, const eg_split_opts *opts, size_t *total, GError **err) {
    eg_auto eg_mixtures *mixtures =
        eg_check_options(eg_split_spec, opts, err) ? eg_mixtures_of(distribs, err) : nullptr;
    if (!mixtures) return false;
    g_autofree eg_demand *demands = g_new(eg_demand, mixtures->book_count);
    double all_frames = 0;
    for (size_t i = 0; i < mixtures->book_count; i++) {
        const eg_packed_book *book = &mixtures->books[i];
        double frames = 0;
        for (size_t k = 0; k < book->distrib_count; k++) frames += eg_distrib_at(distribs, book->distribs[k])->frames;
        demands[i] = (eg_demand){frames, book->count};
        all_frames += frames;
    }
    if (all_frames == 0)
        return eg_fail(err, EG_ESTATE, "no distribution has any frames yet; accumulate and update before splitting");
    eg_share_gaussians(demands, mixtures->book_count, wanted, opts);
    *total = 0;
    for (int32_t i = 0; i < (int32_t)mixtures->book_count; i++) {
        const size_t count = demands[i].count;
        if (count > demands[i].fewest && !split_book(distribs, &mixtures->books[i], i, count, opts->distance, err))
            return false;
        *total += count;
    }
    return true;
}
