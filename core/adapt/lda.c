#include "core/adapt/lda.h"

#include "core/adapt/outer_sums.h"
#include "core/linalg/linalg.h"

/* This much of each total variance always joins W: more than the rounding of the sums, so W is positive definite. */
static constexpr double RIDGE = 1e-5;

static const eg_tally_kind kind = {"LDA statistics", {"on another feature", "for other distributions"}};

const eg_lda_opts eg_lda_defaults = {.smoothing = 1};
const eg_opt eg_lda_spec[] = {
    {"-dimN", EG_INT, offsetof(eg_lda_opts, dim), 0, EG_MAX_DIMENSIONS, "the rows to keep; 0 for all"},
    {"-smoothing", EG_REAL, offsetof(eg_lda_opts, smoothing), 0, 1e9,
     "how many frames' worth of the total variances joins the scatter within classes"},
    {}};

const eg_opt eg_lda_fields[] = {
    {"frameN", EG_REAL, offsetof(eg_lda_report, frames), 0, 0, "the weight of all frames"},
    {"classN", EG_SIZE, offsetof(eg_lda_report, classes), 0, 0, "distributions that had frames"},
    {"dimN", EG_SIZE, offsetof(eg_lda_report, dim), 0, 0, "rows kept"},
    {"kept", EG_REAL, offsetof(eg_lda_report, kept), 0, 0, "their share of the sum of the eigenvalues"},
    {"constantN", EG_SIZE, offsetof(eg_lda_report, constant), 0, 0, "coefficients of the feature that never vary"},
    {}};

/* The sums are a row [1, x] for all frames, one for each class, and then the square of  x x'. */
static double *class_row(const eg_lda *lda, const eg_tally *tally, size_t class) {
    return tally->sums + (class + 1) * (lda->dim + 1);
}
static double *squares_of(const eg_lda *lda, const eg_tally *tally) { return class_row(lda, tally, lda->classes); }
double eg_lda_frames(const eg_tally *tally) { return tally ? tally->sums[0] : 0; }

bool eg_lda_describe(const eg_system *system, const char *feature, eg_lda *lda, GError **err) {
    const eg_feature_set *set = eg_system_features(system);
    const eg_matrix *own =
        eg_pipeline_find(set->pipeline, feature) ? nullptr : eg_feature_set_need(set, feature, nullptr);
    const eg_node *node = own ? nullptr : eg_pipeline_need(set->pipeline, feature, err);
    if (!own && !node) return false;
    const size_t dim = own ? own->cols : node->form.cols;
    if (dim < 1 || dim > EG_MAX_DIMENSIONS)
        return eg_fail(err, EG_ESHAPE, "LDA needs 1 to %d coefficients, and %s has %zu", EG_MAX_DIMENSIONS, feature,
                       dim);
    const eg_symbols *names = eg_system_distribs(system)->names;
    const char *key = own ? feature : node->key;
    *lda = (eg_lda){{&kind, {eg_fingerprint(dim, key, strlen(key))}}, dim, eg_symbols_count(names)};
    lda->shape.size = (lda->classes + 1) * (dim + 1) + dim * dim;
    for (int32_t i = 0; i < (int32_t)lda->classes; i++)
        lda->shape.marks[1] =
            eg_fingerprint(lda->shape.marks[1], eg_symbols_name(names, i), strlen(eg_symbols_name(names, i)) + 1);
    return true;
}

/* Adds a group of frames, less the origin. Class sums are added a run of frames at a time. */
static void add_group(const eg_lda *lda, const eg_tally *tally, eg_outer_sums *outer, const eg_visit *visits,
                      size_t count, const float *origin, float *run_sum) {
    const eg_kernels *kernels = eg_kernels_best();
    const size_t dim = lda->dim, stride = eg_padded(dim);
    float *vectors = eg_outer_sums_begin(outer, 0), roots[EG_GROUP_VECTORS];
    for (size_t t = 0, first = 0; t < count; t++) {
        double *row = class_row(lda, tally, (size_t)visits[t].distrib);
        roots[t] = sqrtf(visits[t].weight);
        kernels->scaled_difference(dim, visits[t].frame, origin, roots[t], vectors + t * stride);
        row[0] += (double)roots[t] * roots[t];
        if (t + 1 < count && visits[t + 1].distrib == visits[t].distrib) continue;
        kernels->product(1, t + 1 - first, stride, roots + first, 0, vectors + first * stride, stride, run_sum, 0);
        kernels->add_to_doubles(dim, run_sum, row + 1);
        first = t + 1;
    }
    *eg_outer_sums_end(outer, 0, count) = 1;
}

/* Turns sums of x - origin into sums of x, and fills in the row for all frames. */
static void restore_origin(const eg_lda *lda, const eg_tally *tally, const float *origin) {
    const size_t dim = lda->dim;
    double *all = tally->sums, *squares = squares_of(lda, tally);
    for (size_t class = 0; class < lda->classes; class++) {
        double *row = class_row(lda, tally, class);
        for (size_t i = 0; i <= dim; i++) all[i] += row[i];
        for (size_t i = 0; i < dim; i++) row[i + 1] += row[0] * origin[i];
    }
    for (size_t i = 0; i < dim; i++)
        for (size_t j = 0; j < dim; j++)
            squares[i * dim + j] +=
                all[i + 1] * origin[j] + all[j + 1] * origin[i] + all[0] * ((double)origin[i] * origin[j]);
    for (size_t i = 0; i < dim; i++) all[i + 1] += all[0] * origin[i];
}

void *eg_lda_gather(void *context, const eg_posteriors *posteriors, const eg_run *run, GError **err) {
    const eg_lda *lda = context;
    eg_auto eg_tally *tally = eg_tally_new(&lda->shape, err);
    if (!tally || posteriors->count == 0) return eg_ref(tally);
    const size_t cols = ((const eg_matrix *)posteriors->features->pdata[0])->cols;
    if (cols != lda->dim)
        return eg_fail_null(err, EG_ESHAPE, "the feature has %zu coefficients, but its description gives %zu", cols,
                            lda->dim);
    g_autofree double *triangle = eg_alloc(eg_triangle_size(lda->dim), sizeof *triangle, err);
    eg_auto eg_outer_sums *outer = triangle ? eg_outer_sums_new(lda->dim, 1, 1, triangle, err) : nullptr;
    if (!outer) return nullptr;
    /* Measuring from one of the frames keeps a large mean from costing the floats their precision. */
    const float *origin = posteriors->visits[posteriors->count / 2].frame;
    g_autofree float *run_sum = g_new(float, eg_padded(lda->dim));
    for (size_t first = 0; first < posteriors->count; first += EG_GROUP_VECTORS) {
        add_group(lda, tally, outer, posteriors->visits + first, MIN(posteriors->count - first, EG_GROUP_VECTORS),
                  origin, run_sum);
        if (first % 4096 == 0 && !eg_poll(run, EG_UNKNOWN_FRACTION, err)) return nullptr;
    }
    eg_outer_sums_finish(outer);
    eg_triangle_unpack(lda->dim, triangle, squares_of(lda, tally));
    restore_origin(lda, tally, origin);
    return eg_ref(tally);
}

/* For g_free: the three matrices in the order of eg_scatter. */
static double *find_scatters(const eg_lda *lda, const eg_tally *tally, GError **err) {
    if (!eg_tally_check(tally, &lda->shape, err)) return nullptr;
    const size_t dim = lda->dim, area = dim * dim;
    const double *all = tally->sums, frames = all[0];
    if (!(frames > 0)) return eg_fail_null(err, EG_EDATA, "no frame has any weight; accumulate some speech");
    g_autofree double *offsets = eg_alloc(lda->classes, dim * sizeof *offsets, err);
    g_autofree double *within = offsets ? eg_alloc(3 * area, sizeof *within, err) : nullptr;
    if (!within) return nullptr;
    for (size_t class = 0; class < lda->classes; class++) {
        const double *row = class_row(lda, tally, class);
        for (size_t i = 0; row[0] > 0 && i < dim; i++)
            offsets[class * dim + i] = sqrt(row[0] / frames) * (row[i + 1] / row[0] - all[i + 1] / frames);
    }
    double *between = within + area, *total = between + area;
    eg_product(dim, lda->classes, dim, offsets, EG_TRANSPOSED, offsets, EG_AS_IS, between);
    for (size_t i = 0; i < area; i++) {
        total[i] = (squares_of(lda, tally)[i] - all[i / dim + 1] * all[i % dim + 1] / frames) / frames;
        within[i] = total[i] - between[i];
        if (!isfinite(within[i]))
            return eg_fail_null(err, EG_EDATA, "the feature is too large to model; take its logarithm or scale it");
    }
    return g_steal_pointer(&within);
}

eg_matrix *eg_lda_scatter(const eg_lda *lda, const eg_tally *tally, eg_scatter which, GError **err) {
    g_autofree double *scatters = find_scatters(lda, tally, err);
    return scatters ? eg_matrix_from_doubles(scatters + which * lda->dim * lda->dim, lda->dim, lda->dim, err) : nullptr;
}

/* Returns how many coefficients are constant. Each is cut off from the others, and gets the eigenvalue 0. */
static size_t regularise(size_t dim, const double *all, double smoothing, double *within) {
    double *between = within + dim * dim;
    const double *total = between + dim * dim;
    size_t constant = 0;
    for (size_t i = 0; i < dim; i++) {
        const double mean = all[i + 1] / all[0], variance = total[i * dim + i];
        within[i * dim + i] += (RIDGE + smoothing / all[0]) * variance;
        if (variance > MAX(1e-12 * mean * mean, 1e-30)) continue;
        for (size_t j = 0; j < dim; j++)
            within[i * dim + j] = within[j * dim + i] = between[i * dim + j] = between[j * dim + i] = 0;
        within[i * dim + i] = MAX(mean * mean, 1);
        constant++;
    }
    return constant;
}

static void clear_result(void *object) {
    eg_unref(((eg_lda_result *)object)->matrix);
    eg_unref(((eg_lda_result *)object)->values);
}

eg_lda_result *eg_lda_compute(const eg_lda *lda, const eg_tally *tally, const eg_lda_opts *opts, GError **err) {
    g_autofree double *within = eg_check_options(eg_lda_spec, opts, err) ? find_scatters(lda, tally, err) : nullptr;
    if (!within) return nullptr;
    const size_t dim = lda->dim;
    eg_lda_report report = {eg_lda_frames(tally), .dim = opts->dim ? (size_t)opts->dim : dim};
    if (report.dim > dim)
        return eg_fail_null(err, EG_ESHAPE, "-dimN is %zu, but the feature has only %zu coefficients", report.dim, dim);
    for (size_t class = 0; class < lda->classes; class++) report.classes += *class_row(lda, tally, class) > 0;
    if (report.classes < 2)
        return eg_fail_null(err, EG_EDATA, "LDA needs frames of two distributions or more, and only one has any");
    report.constant = regularise(dim, tally->sums, opts->smoothing, within);
    if (report.constant == dim) return eg_fail_null(err, EG_EDATA, "the feature is the same in every frame");

    g_autofree double *values = g_new(double, dim);
    double *vectors = within + 2 * dim * dim, sum = 0;
    if (!eg_eigen(dim, within + dim * dim, within, values, vectors, err)) return nullptr;
    for (size_t i = 0; i < dim; i++) {
        sum += values[i] = MAX(values[i], 0);
        if (i < report.dim) report.kept = sum;
    }
    report.kept = sum > 0 ? report.kept / sum : 1;
    eg_auto eg_lda_result *result = eg_object_new(sizeof *result, clear_result);
    result->report = report;
    const bool ok = (result->matrix = eg_matrix_from_doubles(vectors, report.dim, dim, err)) &&
                    (result->values = eg_matrix_from_doubles(values, 1, dim, err));
    return ok ? eg_ref(result) : nullptr;
}
