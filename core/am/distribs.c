#include "core/am/distribs.h"

#include "core/base/binary.h"

#define FILE_KIND "distributions"
enum { FILE_VERSION = 1 };

static void clear_distrib(void *element) { eg_unref(((eg_distrib *)element)->weights); }

static void clear_set(void *object) {
    eg_distrib_set *set = object;
    eg_unref(set->codebooks);
    eg_unref(set->names);
    eg_unref(set->packed);
    g_array_unref(set->distribs);
}

eg_distrib_set *eg_distrib_set_new(eg_codebook_set *codebooks) {
    eg_distrib_set *set = eg_object_new(sizeof *set, clear_set);
    *set = (eg_distrib_set){eg_ref(codebooks), eg_symbols_new(), g_array_new(false, true, sizeof(eg_distrib))};
    g_array_set_clear_func(set->distribs, clear_distrib);
    return set;
}

static bool add_distrib(void *object, char **fields, [[maybe_unused]] size_t count, bool commit, GError **err) {
    eg_distrib_set *set = object;
    if (strcmp(fields[0], "-") == 0) return eg_fail(err, EG_ENAME, "- cannot be a name: in trees it means none");
    const int32_t book = eg_symbols_need(set->codebooks->names, fields[1], "codebook", err);
    if (book < 0) return false;
    const int32_t existing = eg_symbols_find(set->names, fields[0]);
    if (existing >= 0)
        return eg_distrib_at(set, existing)->book == book ||
               eg_fail(err, EG_ENAME, "the distribution %s exists, over another codebook", fields[0]);
    if (!commit) return true;
    eg_matrix *weights = eg_matrix_new(1, eg_codebook_at(set->codebooks, book)->means->rows, err);
    if (!weights) return false;
    for (size_t i = 0; i < weights->cols; i++) weights->data[i] = 1 / (float)weights->cols;
    eg_symbols_add(set->names, fields[0]);
    g_array_append_vals(set->distribs, &(eg_distrib){book, weights}, 1);
    return true;
}

static const eg_symbols *distrib_names(const void *set) { return ((const eg_distrib_set *)set)->names; }

static void format_distrib(const void *object, int32_t item, GString *record) {
    const eg_distrib_set *set = object;
    eg_list_append(record, eg_symbols_name(set->names, item));
    eg_list_append(record, eg_symbols_name(set->codebooks->names, eg_distrib_at(set, item)->book));
}

const eg_records eg_distrib_records = {"name codebook", 2, 2, add_distrib, distrib_names, format_distrib};

static bool check_weights(const eg_distrib_set *set, int32_t distrib, const float *weights, size_t count, double *sum,
                          GError **err) {
    const char *name = eg_symbols_name(set->names, distrib);
    const size_t gaussians = eg_codebook_at(set->codebooks, eg_distrib_at(set, distrib)->book)->means->rows;
    if (count != gaussians)
        return eg_fail(err, EG_ESHAPE,
                       "distribution %s needs %zu weights, one for each Gaussian of its codebook, not %zu", name,
                       gaussians, count);
    bool usable = eg_all_finite(weights, count);
    *sum = 0;
    for (size_t i = 0; i < count; i++) {
        usable &= weights[i] >= 0;
        *sum += weights[i];
    }
    return (usable && *sum > 0) || eg_fail(err, EG_EARG, "the weights of %s must not be negative, nor all zero", name);
}

bool eg_distrib_set_weights(eg_distrib_set *set, int32_t distrib, const float *counts, size_t count, GError **err) {
    double sum = 0;
    if (!check_weights(set, distrib, counts, count, &sum, err)) return false;
    eg_auto eg_matrix *weights = eg_matrix_new(1, count, err);
    if (!weights) return false;
    for (size_t i = 0; i < count; i++) weights->data[i] = (float)(counts[i] / sum);
    eg_assign(&eg_distrib_at(set, distrib)->weights, weights);
    eg_touch(set);
    return true;
}

bool eg_distrib_set_save(const eg_distrib_set *set, const char *path, GError **err) {
    eg_auto eg_writer *writer = eg_writer_new(FILE_KIND, FILE_VERSION);
    eg_write_size(writer, set->distribs->len);
    for (int32_t i = 0; i < (int32_t)set->distribs->len; i++) {
        const eg_distrib *distrib = eg_distrib_at(set, i);
        eg_write_string(writer, eg_symbols_name(set->names, i));
        eg_write_array(writer, &distrib->frames, 1, sizeof(double));
        eg_write_size(writer, distrib->weights->cols);
        eg_write_array(writer, distrib->weights->data, distrib->weights->cols, sizeof(float));
    }
    return eg_writer_save(writer, path, err);
}

static bool read_distrib(eg_reader *reader, const eg_distrib_set *set, eg_distrib_set *loaded, const char *path,
                         GError **err) {
    const int32_t item = eg_symbols_find(set->names, eg_read_string(reader));
    const double *frames = eg_read_array(reader, 1, sizeof *frames);
    const size_t count = eg_read_size(reader);
    const float *weights = eg_read_array(reader, count, sizeof *weights);
    if (!frames || !weights || !(*frames >= 0 && *frames < 1e15)) return eg_reader_check(reader, false, err);
    if (item < 0) return true;
    double sum = 0;
    if (!check_weights(set, item, weights, count, &sum, err)) return eg_fail_within(err, "%s: ", path);
    eg_distrib *distrib = eg_distrib_at(loaded, item);
    clear_distrib(distrib);
    *distrib = (eg_distrib){eg_distrib_at(set, item)->book, eg_matrix_from(weights, 1, count, err), *frames};
    return distrib->weights != nullptr;
}

bool eg_distrib_set_load(eg_distrib_set *set, const char *path, GError **err) {
    eg_auto eg_reader *reader = eg_reader_open(path, FILE_KIND, FILE_VERSION, err);
    if (!reader) return false;
    if (set->distribs->len == 0)
        return eg_fail(err, EG_ESTATE, "there are no distributions to load into; read their description first");
    eg_auto eg_distrib_set *loaded = eg_distrib_set_new(nullptr);
    g_array_set_size(loaded->distribs, set->distribs->len);
    for (size_t count = eg_read_size(reader); count > 0; count--)
        if (!read_distrib(reader, set, loaded, path, err)) return false;
    for (int32_t i = 0; i < (int32_t)set->distribs->len; i++)
        if (!eg_distrib_at(loaded, i)->weights)
            return eg_fail(err, EG_ENAME, "%s has no distribution named %s", path, eg_symbols_name(set->names, i));
    GArray *old = set->distribs;
    set->distribs = loaded->distribs;
    loaded->distribs = old;
    eg_touch(set);
    return true;
}
