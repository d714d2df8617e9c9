/* Steps on a power spectrum. */
#include "core/feat/internal.h"

#include "core/base/text.h"
#include "core/feat/suppress.h"

#include <math.h>

enum { HIGHEST_ORDER = 64, PLP_BATCH = 24 };

static double to_mel(double hertz) { return 1127 * log1p(hertz / 700); }
static double from_mel(double mel) { return 700 * expm1(mel / 1127); }
static double unscaled(double hertz) { return hertz; }

/* Filter i rises from edges[i] to 1 at edges[i + 1], and falls to edges[i + 2], in straight lines on `scale`. */
static eg_matrix *triangles(const eg_form *spectrum, const double *edges, size_t count, double (*scale)(double),
                            GError **err) {
    eg_auto eg_matrix *filters = eg_weights_new(count, spectrum->cols, err);
    if (!filters) return nullptr;
    g_autofree double *bins = g_new(double, spectrum->cols);
    for (size_t k = 0; k < spectrum->cols; k++)
        bins[k] = scale(spectrum->rate / 2 * (double)k / (double)(spectrum->cols - 1));
    for (size_t i = 0; i < count; i++) {
        const double left = edges[i], peak = edges[i + 1], right = edges[i + 2];
        double total = 0;
        for (size_t k = 0; k < spectrum->cols; k++) {
            const double height = MIN((bins[k] - left) / (peak - left), (right - bins[k]) / (right - peak));
            total += eg_row(filters, i)[k] = (float)MAX(height, 0);
        }
        if (!(total > 0))
            return eg_fail_null(
                err, EG_EARG,
                "band %zu lies between two of the spectrum's %zu bins; use fewer bands or a longer window", i,
                spectrum->cols);
    }
    return g_steal_pointer(&filters);
}

static double top_frequency(const eg_form *spectrum, const eg_step_params *params) {
    return params->high > 0 ? params->high : spectrum->rate / 2 + params->high;
}

static double mel_edge(const eg_form *spectrum, const eg_step_params *params, size_t i) {
    const double low = to_mel(params->low), high = to_mel(top_frequency(spectrum, params));
    return low + (high - low) * (double)i / (params->bands + 1);
}

eg_matrix *eg_mel_filters(const eg_form *spectrum, const eg_step_params *params, GError **err) {
    const double high = top_frequency(spectrum, params);
    if (params->low >= high || high > spectrum->rate / 2)
        return eg_fail_null(err, EG_EARG, "-low and -high must rise within 0 to %g Hz, not go from %g to %g",
                            spectrum->rate / 2, params->low, high);
    const size_t count = (size_t)params->bands;
    g_autofree double *edges = g_new(double, count + 2);
    for (size_t i = 0; i < count + 2; i++) edges[i] = mel_edge(spectrum, params, i);
    return triangles(spectrum, edges, count, to_mel, err);
}

static bool prepare_melscale(eg_step *step, GError **err) {
    return eg_need_kind(step, EG_SPECTRUM, err) &&
           eg_prepare_linear(step, eg_mel_filters(step->in, &step->params, err), err);
}

static bool prepare_filterbank(eg_step *step, GError **err) {
    if (!eg_need_kind(step, EG_SPECTRUM, err)) return false;
    g_autofree char *text = g_strdelimit(g_strdup(step->params.text), "\n", ' ');
    g_autoptr(GPtrArray) fields = g_ptr_array_new();
    eg_split_fields(text, fields);
    if (fields->len < 3 || fields->len > 1002)
        return eg_fail(err, EG_EARG, "edges must list from 3 to 1002 frequencies, not %u", fields->len);
    g_autofree double *edges = g_new(double, fields->len);
    for (size_t i = 0; i < fields->len; i++)
        if (!eg_parse_real(fields->pdata[i], &edges[i]) || (i > 0 ? edges[i] <= edges[i - 1] : edges[i] < 0) ||
            edges[i] > step->in->rate / 2)
            return eg_fail(err, EG_EARG, "edges must be frequencies that rise within 0 to %g Hz, and \"%.60s\" is not",
                           step->in->rate / 2, (const char *)fields->pdata[i]);
    return eg_prepare_linear(step, triangles(step->in, edges, fields->len - 2, unscaled, err), err);
}

typedef struct {
    eg_linear_map *filters; /* mel bands, weighted for equal loudness */
    double *cosines;        /* from loudness in each band to the autocorrelation at each lag */
} plp_tables;

static void clear_plp_tables(void *object) {
    eg_unref(((plp_tables *)object)->filters);
    g_free(((plp_tables *)object)->cosines);
}

static double equal_loudness(double hertz) {
    const double square = hertz * hertz, rise = square / (square + 1.6e5);
    return rise * rise * (square + 1.44e6) / (square + 9.61e6);
}

static bool prepare_plp(eg_step *step, GError **err) {
    const eg_step_params *params = &step->params;
    if (params->order > params->bands)
        return eg_fail(err, EG_EARG, "-order %d needs at least as many bands, and -melN is %d", params->order,
                       params->bands);
    eg_auto eg_matrix *filters = eg_need_kind(step, EG_SPECTRUM, err) ? eg_mel_filters(step->in, params, err) : nullptr;
    if (!filters) return false;
    const size_t bands = filters->rows, lags = (size_t)params->order + 1;
    plp_tables *tables = step->tables = eg_object_new(sizeof *tables, clear_plp_tables);
    tables->cosines = g_new0(double, lags *bands);
    for (size_t i = 0; i < bands; i++) {
        const float weight = (float)equal_loudness(from_mel(mel_edge(step->in, params, i + 1)));
        for (size_t k = 0; k < filters->cols; k++) eg_row(filters, i)[k] *= weight;
    }
    /* The inverse transform of an even spectrum, whose two ends copy the bands next to them. */
    for (size_t lag = 0; lag < lags; lag++)
        for (size_t point = 0; point <= bands + 1; point++) {
            const double share = (point == 0 || point > bands ? 0.5 : 1) / (double)(bands + 1);
            tables->cosines[lag * bands + CLAMP(point, 1, bands) - 1] +=
                share * cos(G_PI * (double)(lag * point) / (double)(bands + 1));
        }
    step->scratch = PLP_BATCH * bands;
    step->out.kind = EG_FRAMES;
    step->out.cols = (size_t)params->count;
    return (tables->filters = eg_linear_map_new(filters, err));
}

/* Levinson and Durbin: x(t) is predicted as the sum of a[k] x(t - k). Returns the power of what is left. */
static double predictor(const double *r, size_t order, double *a) {
    double error = r[0];
    for (size_t i = 1; i <= order; i++) {
        double reflection = r[i];
        for (size_t k = 1; k < i; k++) reflection -= a[k] * r[i - k];
        reflection /= error;
        for (size_t k = 1; k <= i / 2; k++) {
            const double low = a[k], high = a[i - k];
            a[k] = low - reflection * high;
            a[i - k] = high - reflection * low;
        }
        a[i] = reflection;
        error *= 1 - reflection * reflection;
    }
    return error;
}

static void plp_frame(const eg_step *step, const float *loudness, float *cepstra) {
    const plp_tables *tables = step->tables;
    const size_t bands = (size_t)step->params.bands, order = (size_t)step->params.order;
    double r[HIGHEST_ORDER + 1] = {}, a[HIGHEST_ORDER + 1] = {}, c[HIGHEST_ORDER + 1];
    for (size_t lag = 0; lag <= order; lag++)
        for (size_t i = 0; i < bands; i++) r[lag] += tables->cosines[lag * bands + i] * loudness[i];
    cepstra[0] = (float)log(predictor(r, order, a));
    for (size_t n = 1; n < step->out.cols; n++) {
        c[n] = a[n];
        for (size_t k = 1; k < n; k++) c[n] += (double)k / (double)n * c[k] * a[n - k];
        cepstra[n] = (float)c[n];
    }
}

static void plp(const eg_step *step, const eg_block *block) {
    const plp_tables *tables = step->tables;
    const size_t bands = (size_t)step->params.bands;
    for (size_t first = 0; first < block->count; first += PLP_BATCH) {
        const size_t count = MIN(PLP_BATCH, block->count - first);
        eg_linear_map_apply(tables->filters, block->kernels, block->in[0] + first * step->in->cols, count,
                            block->scratch);
        for (size_t i = 0; i < count * bands; i++) block->scratch[i] = powf(MAX(block->scratch[i], 1e-3F), 0.33F);
        for (size_t t = 0; t < count; t++)
            plp_frame(step, block->scratch + t * bands, block->out + (first + t) * step->out.cols);
    }
}

static bool prepare_suppress(eg_step *step, GError **err) {
    step->scratch = EG_SUPPRESS_STATE * step->out.cols;
    return step->in->kind != EG_SAMPLES ||
           eg_fail(err, EG_ETYPE, "the source must hold energies, as melscale makes, but it holds samples");
}

static void suppress(const eg_step *step, const eg_block *block) {
    const size_t bands = step->out.cols;
    for (size_t t = 0; t < block->count; t++)
        eg_suppress_frame(bands, block->in[0] + t * bands, block->first + t == 0, block->scratch,
                          block->out + t * bands);
}

const eg_step_type eg_spectrum_steps[] = {
    {"melscale",
     "The energies in triangular bands, evenly spaced on the mel scale.",
     "fs melscale MEL FFT -melN 30",
     1,
     .opts = ROWS(EG_MEL_ROWS),
     {EG_MEL_DEFAULTS},
     .prepare = prepare_melscale,
     eg_run_linear},
    {"filterbank", "The energies in triangular bands of your choice. For other shapes, use matmul.",
     "fs filterbank BANDS FFT {0 500 1000 2000 4000}", 1,
     ROWS({"edges", EG_TEXT, PARAM(text), .doc = "frequencies in Hz; each band spans three in a row"}),
     .prepare = prepare_filterbank, eg_run_linear},
    {"plp",
     "Cepstra by perceptual linear prediction. The first is the log of the prediction error.",
     "fs plp PLP FFT",
     1,
     .opts = ROWS({"-order", EG_INT, PARAM(order), 1, HIGHEST_ORDER, "poles of the predictor"},
                  {"-coeffN", EG_INT, PARAM(count), 1, HIGHEST_ORDER, "how many cepstra"}, EG_MEL_ROWS),
     {EG_MEL_DEFAULTS, .order = 12, .count = 13},
     .prepare = prepare_plp,
     plp},
    {"suppress", "Suppress slowly changing noise in the energies of bands, as CMU Sphinx does. It comes before log.",
     "fs suppress CLEAN MEL", 1, .prepare = prepare_suppress, suppress},
    {}};
