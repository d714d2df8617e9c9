#include "core/am/discriminate.h"

#include <math.h>

const eg_discriminate_opts eg_discriminate_defaults = {.damping = 2, .smoothing = 50, .variances = true};
#define FIELD(name) offsetof(eg_discriminate_opts, name)
const eg_opt eg_discriminate_spec[] = {
    {"-damping", EG_REAL, FIELD(damping), 1, 1e6, "how many frames hold a Gaussian back for each of the denominator's"},
    {"-smoothing", EG_REAL, FIELD(smoothing), 1e-3, 1e9, "and how many more"},
    {"-variances", EG_BOOL, FIELD(variances), 0, 0, "update the variances too"},
    {}};

static void move_gaussian(const eg_discriminate_opts *opts, const double *row, double rival_frames, size_t dim,
                          float *means, float *variances) {
    const double n = row[2 * dim];
    double held = opts->damping * rival_frames;
    for (size_t d = 0; d < dim; d++) {
        /* The variance is positive beyond the larger root of  v D^2 + (q + n v) D + n q - s^2. */
        const double s = row[d] - n * means[d], q = eg_scatter_about(row, dim, d, means[d]), v = variances[d];
        held = MAX(held, (sqrt((q - n * v) * (q - n * v) + 4 * v * s * s) - q - n * v) / v);
    }
    held += opts->smoothing;
    for (size_t d = 0; d < dim; d++) {
        const double step = (row[d] - n * means[d]) / (n + held), scatter = eg_scatter_about(row, dim, d, means[d]);
        if (opts->variances) variances[d] = (float)((scatter + held * variances[d]) / (n + held) - step * step);
        means[d] += (float)step;
    }
}

bool eg_discriminate(eg_system *system, const eg_stats *numerator, const eg_stats *denominator,
                     const eg_discriminate_opts *opts, GError **err) {
    if (!eg_check_options(eg_discriminate_spec, opts, err) || !eg_stats_check(numerator, system, err) ||
        !eg_stats_check(denominator, system, err))
        return false;
    eg_auto eg_codebook_set *draft = eg_codebook_set_draft(eg_system_codebooks(system));
    for (int32_t number = 0; number < (int32_t)draft->books->len; number++) {
        const eg_codebook *book = eg_codebook_at(draft, number);
        const size_t count = book->means->rows, dim = book->means->cols, terms = eg_terms(dim);
        eg_auto eg_matrix *means = eg_matrix_from(book->means->data, count, dim, err);
        eg_auto eg_matrix *variances = means ? eg_matrix_from(book->variances->data, count, dim, err) : nullptr;
        if (!variances) return false;
        const double *own = eg_stats_book(numerator, number), *rivals = eg_stats_book(denominator, number);
        g_autofree double *row = g_new0(double, terms);
        for (size_t g = 0; g < count; g++, own += terms, rivals += terms) {
            for (size_t k = 0; k < terms; k++) row[k] = own[k] - rivals[k];
            move_gaussian(opts, row, rivals[2 * dim], dim, eg_row(means, g), eg_row(variances, g));
        }
        if (!eg_codebook_set_gaussians(draft, number, means, variances, err)) return false;
    }
    eg_codebook_set_adopt(eg_system_codebooks(system), draft);
    return true;
}
