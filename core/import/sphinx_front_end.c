/* Sphinx's front end as a feature description. All streams are parts of FEAT, so that one FSA step serves them. */
#include "core/import/internal.h"

#include "core/base/text.h"

static double to_mel(double hertz) { return 2595 * log10(1 + hertz / 700); }
static double from_mel(double mel) { return 700 * (pow(10, mel / 2595) - 1); }

/* Triangles whose corners are evenly spaced in mel, and whose sides are straight in Hz. */
static eg_matrix *mel_bands(const eg_sphinx_settings *is, GError **err) {
    if (is->lowerf >= is->upperf || is->upperf > is->samprate / 2 + 1)
        return eg_fail_null(err, EG_EFORMAT, "-lowerf and -upperf must rise within 0 to %g Hz, not go from %g to %g",
                            is->samprate / 2, is->lowerf, is->upperf);
    const double spacing = (to_mel(is->upperf) - to_mel(is->lowerf)) / (is->nfilt + 1), bin = is->samprate / is->nfft;
    eg_auto eg_matrix *bands = eg_matrix_new((size_t)is->nfilt, (size_t)is->nfft / 2 + 1, err);
    for (int i = 0; bands && i < is->nfilt; i++) {
        double corners[3];
        for (int k = 0; k < 3; k++) {
            corners[k] = from_mel(to_mel(is->lowerf) + spacing * (i + 1 + (k - 1) * (is->doublebw ? 2 : 1)));
            if (is->round_filters) corners[k] = round(corners[k] / bin) * bin;
        }
        const double left = corners[0], peak = corners[1], right = corners[2];
        if (left >= peak || peak >= right)
            return eg_fail_null(err, EG_EFORMAT, "-nfilt %d is too many bands for -nfft %d", is->nfilt, is->nfft);
        for (size_t k = 0; k + 1 < bands->cols; k++) {
            const double hertz = (double)k * bin,
                         height = MIN((hertz - left) / (peak - left), (right - hertz) / (right - peak));
            eg_row(bands, (size_t)i)[k] = (float)(MAX(height, 0) * (is->unit_area ? 2 / (right - left) : 1));
        }
    }
    return eg_ref(bands);
}

static double cosine_scale(const eg_sphinx_settings *is, int coefficient, int band) {
    if (is->transform == EG_LEGACY_DCT) return (band == 0 ? 0.5 : 1) / is->nfilt;
    return sqrt((coefficient == 0 && is->transform == EG_ORTHONORMAL_DCT ? 1.0 : 2.0) / is->nfilt);
}

static eg_matrix *cosines(const eg_sphinx_settings *is, GError **err) {
    eg_matrix *basis = eg_matrix_new((size_t)is->ncep, (size_t)is->nfilt, err);
    const int half_lifter = is->lifter / 2; /* rounded down, as Sphinx has it */
    for (int k = 0; basis && k < is->ncep; k++) {
        const double lift = is->lifter > 0 ? 1 + half_lifter * sin(G_PI * k / is->lifter) : 1;
        for (int n = 0; n < is->nfilt; n++)
            eg_row(basis, (size_t)k)[n] =
                (float)(lift * cosine_scale(is, k, n) * cos(G_PI * k * (n + 0.5) / is->nfilt));
    }
    return basis;
}

static void describe_cepstra(const eg_sphinx_settings *is, size_t window, GString *text) {
    char alpha[G_ASCII_DTOSTR_BUF_SIZE];
    g_string_append_printf(text,
                           "$fes readADC ADC $arg(ADC) -rate %ld\n"
                           "$fes preemphasis BRIGHT ADC -a %s\n"
                           "$fes spectrum FFT BRIGHT %zu -shift %ld -removeDC %d -fftN %d\n"
                           "$fes VTLN WARPED FFT speaker\n"
                           "$fes matmul MEL WARPED BANDS\n"
                           "%s"
                           "$fes log LOGMEL MEL 1 1e-4\n"
                           "$fes matmul CEP LOGMEL DCT\n",
                           lround(is->samprate), eg_format_float(alpha, (float)is->alpha), window,
                           lround(is->samprate / is->frate), is->remove_dc, is->nfft,
                           is->remove_noise ? "$fes suppress MEL MEL\n" : "");
    if (is->cmn == EG_NO_CMN)
        g_string_append(text, "$fes lin CMS CEP 1 0\n");
    else
        g_string_append_printf(text, "$fes meansub CMS CEP -over speaker -skipRepeats 1%s\n",
                               is->varnorm ? " -a 1" : "");
    if (is->agc != EG_NO_AGC)
        g_string_append_printf(text,
                               "$fes split ENERGY CMS 0 0\n$fes maxsub ENERGY ENERGY\n"
                               "$fes split SHAPE CMS 1 %d\n$fes merge CMS ENERGY SHAPE\n",
                               is->ncep - 1);
}

/* Each -feat, in the order of EG_SPHINX_FEATURES, is its streams' pieces. A letter is the cepstra (c), their
 * differences over 2 frames either way (d) or 4 (l), or the second differences (a); 0 after it takes coefficient 0, and
 * + the rest. A digit alone stacks so many frames on either side. */
static const char *const layouts[] = {"c d a",
                                      "c d l a",
                                      "c d",
                                      "c d",
                                      "c",
                                      "c",
                                      "3",
                                      "4",
                                      "c+ d+ c0 d0 a0 a+",
                                      "c+ d+ c0 d0 a0 a+",
                                      "c+ / d+ l+ / c0 d0 a0 / a+"};

static const char *source_of(char letter) {
    return letter == 'c'   ? "CMS"
           : letter == 'd' ? "DELTA"
           : letter == 'l' ? "LONG"
           : letter == 'a' ? "ACCEL"
                           : "STACKED";
}

static void describe_layout(eg_sphinx_front_end *front, const char *layout, size_t cepstra) {
    GString *text = front->description;
    if (strchr(layout, 'd')) g_string_append(text, "$fes delta DELTA CMS -delta 2\n");
    if (strchr(layout, 'l')) g_string_append(text, "$fes delta LONG CMS -delta 4\n");
    if (strchr(layout, 'a')) g_string_append(text, "$fes delta ACCEL DELTA -delta 1\n");
    const size_t reach = g_ascii_isdigit(*layout) ? (size_t)(*layout - '0') : 0;
    if (reach) g_string_append_printf(text, "$fes adjacent STACKED CMS -delta %zu\n", reach);
    g_autoptr(GString) merge = g_string_new("$fes merge FEAT");
    g_auto(GStrv) pieces = g_strsplit(layout, " ", -1);
    front->stream_count = 1;
    for (char **piece = pieces; *piece; piece++) {
        front->stream_count += **piece == '/';
        if (**piece == '/') continue;
        const char *source = source_of(**piece), part = (*piece)[1], *suffix = !part ? "" : part == '0' ? "0" : "1";
        const size_t first = part == '+', last = part == '0' ? 0 : cepstra - 1;
        if (part) g_string_append_printf(text, "$fes split %s%s %s %zu %zu\n", source, suffix, source, first, last);
        g_string_append_printf(merge, " %s%s", source, suffix);
        front->lengths[front->stream_count - 1] += (last - first + 1) * (2 * reach + 1);
    }
    g_string_append_printf(text, "%s\n", merge->str);
}

static bool describe_transform(eg_sphinx_front_end *front, const eg_sphinx_array *transform, size_t wanted,
                               GError **err) {
    const size_t rows = wanted > 0 ? MIN(wanted, transform->shape[1]) : transform->shape[1];
    if (front->stream_count > 1 || transform->shape[2] != front->lengths[0])
        return eg_fail(err, EG_EFORMAT, "%s is for one stream of %zu coefficients, which -feat does not give",
                       transform->path, transform->shape[2]);
    g_string_append(front->description, "$fes matmul FEAT FEAT LDA\n");
    front->lengths[0] = rows;
    return (front->transform = eg_matrix_from(transform->values, rows, transform->shape[2], err));
}

/* "3" or "0-12", within `dim`. */
static bool parse_range(const char *range, size_t dim, int *first, int *last) {
    g_auto(GStrv) ends = g_strsplit(range, "-", 2);
    return ends[0] && eg_parse_int(ends[0], first) && eg_parse_int(ends[ends[1] != nullptr], last) && *first >= 0 &&
           *first <= *last && (size_t)*last < dim;
}

/* Makes streams of lists of ranges, as in 1-12/14-25/0,13,26, and puts the coefficients in their order. */
static bool describe_subvectors(eg_sphinx_front_end *front, const char *svspec, GError **err) {
    enum { MOST_RANGES = 100 };
    const size_t dim = front->lengths[0];
    g_auto(GStrv) streams = g_strsplit(svspec, "/", -1);
    bool fits = front->stream_count == 1 && *streams && g_strv_length(streams) <= EG_MAX_STREAMS, is_in_order = true;
    g_autoptr(GString) splits = g_string_new("");
    g_autoptr(GString) merge = g_string_new("$fes merge FEAT");
    size_t total = 0, pieces = 0;
    for (front->stream_count = 0; fits && streams[front->stream_count]; front->stream_count++) {
        g_auto(GStrv) ranges = g_strsplit(streams[front->stream_count], ",", -1);
        const size_t start = total;
        int first = 0, last = 0;
        for (char **range = ranges; *range && (fits = parse_range(*range, dim, &first, &last)); range++) {
            is_in_order &= (size_t)first == total;
            total += (size_t)(last - first) + 1;
            g_string_append_printf(splits, "$fes split PIECE%zu FEAT %d %d\n", ++pieces, first, last);
            g_string_append_printf(merge, " PIECE%zu", pieces);
        }
        fits &= (front->lengths[front->stream_count] = total - start) > 0 && pieces <= MOST_RANGES;
    }
    if (!is_in_order || total < dim) g_string_append_printf(front->description, "%s%s\n", splits->str, merge->str);
    return fits || eg_fail(err, EG_EFORMAT,
                           "-svspec must cut one stream of %zu coefficients into at most %d, as 0-12/13-25/26-38 does; "
                           "\"%.60s\" does not",
                           dim, EG_MAX_STREAMS, svspec);
}

char *eg_sphinx_stream_name(size_t stream, size_t stream_count) {
    return stream_count == 1 ? g_strdup("FEAT") : g_strdup_printf("FEAT%zu", stream + 1);
}

static void describe_streams(const eg_sphinx_front_end *front) {
    g_string_append(front->description, "$fes FSA FEAT FEAT\n");
    for (size_t stream = 0, first = 0; front->stream_count > 1 && stream < front->stream_count;
         first += front->lengths[stream++]) {
        g_autofree char *name = eg_sphinx_stream_name(stream, front->stream_count);
        g_string_append_printf(front->description, "$fes split %s FEAT %zu %zu\n", name, first,
                               first + front->lengths[stream] - 1);
    }
}

/* They give no variances, so they are no start for -varnorm. */
static bool parse_starting_means(eg_sphinx_front_end *front, const eg_sphinx_settings *is, GError **err) {
    if (!is->cmninit || is->cmn == EG_NO_CMN || is->varnorm) return true;
    eg_moments *moments = front->starting_means = eg_moments_new((size_t)is->ncep);
    moments->frames = 1;
    g_auto(GStrv) values = g_strsplit(is->cmninit, ",", -1);
    for (size_t i = 0; i < moments->cols && values[i]; i++) {
        if (!eg_parse_real(values[i], &moments->sums[i]) || fabs(moments->sums[i]) > 1e6)
            return eg_fail(err, EG_EFORMAT, "-cmninit must be numbers with commas between, not \"%.60s\"", is->cmninit);
        moments->squares[i] = moments->sums[i] * moments->sums[i];
    }
    return true;
}

static void clear_front_end(void *object) {
    eg_sphinx_front_end *front = object;
    g_string_free(front->description, true);
    eg_unref(front->bands);
    eg_unref(front->cosines);
    eg_unref(front->transform);
    eg_unref(front->starting_means);
}

eg_sphinx_front_end *eg_sphinx_front_end_new(const eg_sphinx_settings *settings, const eg_sphinx_array *transform,
                                             GError **err) {
    const size_t window = (size_t)lround(settings->wlen * settings->samprate), points = (size_t)settings->nfft;
    if (points < window || points & (points - 1))
        return eg_fail_null(err, EG_EFORMAT,
                            "-nfft must be a power of two that holds the window's %zu samples, not %zu", window,
                            points);
    eg_auto eg_sphinx_front_end *front = eg_object_new(sizeof *front, clear_front_end);
    front->description = g_string_new("");
    describe_cepstra(settings, window, front->description);
    describe_layout(front, layouts[settings->feat], (size_t)settings->ncep);
    if (!(front->bands = mel_bands(settings, err)) || !(front->cosines = cosines(settings, err)) ||
        (transform && !describe_transform(front, transform, (size_t)settings->ldadim, err)) ||
        (settings->svspec && !describe_subvectors(front, settings->svspec, err)) ||
        !parse_starting_means(front, settings, err))
        return nullptr;
    describe_streams(front);
    return eg_ref(front);
}
