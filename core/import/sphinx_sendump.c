/* A sendump starts with strings, each after its length, up to a length of 0. Some are settings: "cluster_bits 4".
 * Without clusters, the numbers of Gaussians and of columns follow; with them, a byte for each cluster.
 * Then for each stream and Gaussian comes a row with each senone's cost, -log(weight) >> shift, or its cluster. */
#include "core/import/internal.h"

#include "core/base/text.h"

#include <math.h>

enum { LONGEST_STRING = 999, NIBBLE_CLUSTERS = 16 };

typedef struct {
    double streams, gaussians, senones, clusters, bits, log_base, shift;
} header;

static bool read_setting(const eg_cursor *file, char *string, header *found, GError **err) {
    const struct {
        const char *name;
        double *value;
    } settings[] = {{"feature_count", &found->streams}, {"mixture_count", &found->gaussians},
                    {"model_count", &found->senones},   {"cluster_count", &found->clusters},
                    {"cluster_bits", &found->bits},     {"logbase", &found->log_base},
                    {"mixw_shift", &found->shift}};
    if (!g_str_is_ascii(string)) return true;
    const char *name = eg_next_field(&string);
    for (size_t i = 0; name && i < G_N_ELEMENTS(settings); i++)
        if (strcmp(name, settings[i].name) == 0 && strcmp(string, "centroids") != 0 && /* that one is a remark */
            !eg_parse_real(string, settings[i].value))
            return eg_cursor_fail(file, err, "%s must be a number, not \"%.60s\"", name, string);
    return true;
}

static bool read_header(eg_cursor *file, header *found, GError **err) {
    size_t length = eg_cursor_word(file);
    if ((file->swapped = length > LONGEST_STRING)) length = GUINT32_SWAP_LE_BE((uint32_t)length);
    if (length == 0 || length > LONGEST_STRING)
        return eg_cursor_fail(file, err, "this is not a sendump, which starts with a title");
    for (; length > 0; length = eg_cursor_word(file)) {
        g_autofree char *string = g_strndup((const char *)eg_cursor_take(file, length, 1), length);
        if (string && !read_setting(file, string, found, err)) return false;
    }
    const double most_clusters = found->bits == 4 ? NIBBLE_CLUSTERS : 256;
    return eg_cursor_check(file, err) &&
           (((found->bits == 8 || (found->bits == 4 && found->clusters > 0)) && found->clusters >= 0 &&
             found->clusters <= most_clusters && found->log_base > 1 && found->shift >= 0 && found->shift < 32) ||
            eg_cursor_fail(file, err, "the header is damaged: it has %g clusters of %g bits, logbase %g and shift %g",
                           found->clusters, found->bits, found->log_base, found->shift));
}

/* The weight that each code stands for; negative if there is no such cluster. */
static void read_codes(eg_cursor *file, const header *found, float weights[256]) {
    const size_t clusters = found->clusters == NIBBLE_CLUSTERS - 1 ? NIBBLE_CLUSTERS : (size_t)found->clusters;
    const uint8_t *costs = eg_cursor_take(file, clusters, 1);
    for (size_t code = 0; code < 256; code++) {
        const double cost = clusters == 0 ? (double)code : costs && code < clusters ? costs[code] : NAN;
        weights[code] = isnan(cost) ? -1 : (float)pow(found->log_base, -cost * exp2(found->shift));
    }
}

eg_sphinx_array *eg_sphinx_read_sendump(const char *path, const size_t shape[3], GError **err) {
    const size_t senones = shape[0], streams = shape[1], gaussians = shape[2];
    header found = {(double)streams, (double)gaussians, (double)senones, 0, 8, 1.0001, 10};
    eg_auto eg_cursor *file = eg_cursor_open(path, err);
    if (!file || !read_header(file, &found, err)) return nullptr;
    size_t columns = senones;
    if (found.clusters == 0) {
        found.gaussians = eg_cursor_word(file);
        columns = eg_cursor_word(file);
        if (columns != (senones + 3) / 4 * 4) found.senones = (double)columns; /* rows may be padded */
    }
    if (!eg_cursor_check(file, err)) return nullptr;
    if (found.senones != (double)senones || found.streams != (double)streams || found.gaussians != (double)gaussians)
        return (void)eg_cursor_fail(
                   file, err, "it is for %g senones, %g streams and %g Gaussians, but the model has %zu, %zu and %zu",
                   found.senones, found.streams, found.gaussians, senones, streams, gaussians),
               nullptr;
    float weights[256];
    read_codes(file, &found, weights);
    const bool has_nibbles = found.bits == 4;
    const size_t rows = streams * gaussians, width = has_nibbles ? (columns + 1) / 2 : columns;
    const uint8_t *row = eg_cursor_take(file, rows, width);
    eg_sphinx_array *array =
        eg_cursor_finish(file, err) ? eg_sphinx_array_new(path, shape, senones * rows, err) : nullptr;
    for (size_t i = 0; array && i < rows; i++, row += width)
        for (size_t senone = 0; senone < senones; senone++)
            array->values[senone * rows + i] =
                weights[has_nibbles ? row[senone / 2] >> senone % 2 * 4 & 15 : row[senone]];
    return array;
}
