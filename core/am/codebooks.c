#include "core/am/codebooks.h"

#include "core/base/binary.h"
#include "core/base/text.h"

#include <math.h>

#define FILE_KIND "codebooks"
enum { FILE_VERSION = 1 };

static void clear_codebook(void *element) {
    eg_unref(((eg_codebook *)element)->means);
    eg_unref(((eg_codebook *)element)->variances);
}

static void clear_tied_class(void *element) { eg_unref(((eg_tied_class *)element)->transform); }

static void clear_set(void *object) {
    eg_codebook_set *set = object;
    eg_unref(set->features);
    eg_unref(set->names);
    eg_unref(set->feature_names);
    g_array_unref(set->books);
    g_array_unref(set->tied_classes);
}

eg_codebook_set *eg_codebook_set_new(eg_feature_set *features) {
    eg_codebook_set *set = eg_object_new(sizeof *set, clear_set);
    *set = (eg_codebook_set){eg_ref(features), eg_symbols_new(), eg_symbols_new(),
                             g_array_new(false, true, sizeof(eg_codebook)),
                             g_array_new(false, true, sizeof(eg_tied_class))};
    g_array_set_clear_func(set->books, clear_codebook);
    g_array_set_clear_func(set->tied_classes, clear_tied_class);
    return set;
}

static bool parse_count(const char *name, const char *field, int most, int *count, GError **err) {
    return (eg_parse_int(field, count) && *count >= 1 && *count <= most) ||
           eg_fail(err, EG_EFORMAT, "%s must be a whole number from 1 to %d, not \"%s\"", name, most, field);
}

static bool add_codebook(void *object, char **fields, size_t count, bool commit, GError **err) {
    eg_codebook_set *set = object;
    int gaussians = 0, dim = 0;
    if (!parse_count("refN", fields[2], EG_MAX_GAUSSIANS, &gaussians, err) ||
        !parse_count("dimN", fields[3], EG_MAX_DIMENSIONS, &dim, err))
        return false;
    if (count == 5 && strcmp(fields[4], "DIAGONAL") != 0)
        return eg_fail(err, EG_EFORMAT,
                       "covariances must be DIAGONAL, not %s; semi-tied covariances model correlations", fields[4]);
    const int32_t existing = eg_symbols_find(set->names, fields[0]);
    if (existing >= 0) {
        const eg_codebook *book = eg_codebook_at(set, existing);
        return (book->feature == eg_symbols_find(set->feature_names, fields[1]) && book->means->cols == (size_t)dim) ||
               eg_fail(err, EG_ENAME, "the codebook %s exists, over another feature or dimension", fields[0]);
    }
    if (!commit) return true;
    eg_auto eg_matrix *means = eg_matrix_new((size_t)gaussians, (size_t)dim, err);
    eg_matrix *variances = means ? eg_matrix_new((size_t)gaussians, (size_t)dim, err) : nullptr;
    if (!variances) return false;
    for (size_t i = 0; i < variances->rows * variances->cols; i++) variances->data[i] = 1;
    const eg_codebook book = {eg_symbols_add(set->feature_names, fields[1]), -1, eg_ref(means), variances};
    eg_symbols_add(set->names, fields[0]);
    g_array_append_val(set->books, book);
    return true;
}

static const eg_symbols *codebook_names(const void *set) { return ((const eg_codebook_set *)set)->names; }

static void format_codebook(const void *object, int32_t item, GString *record) {
    const eg_codebook_set *set = object;
    const eg_codebook *book = eg_codebook_at(set, item);
    eg_list_append(record, eg_symbols_name(set->names, item));
    eg_list_append(record, eg_symbols_name(set->feature_names, book->feature));
    g_string_append_printf(record, " %zu %zu DIAGONAL", book->means->rows, book->means->cols);
}

const eg_records eg_codebook_records = {
    "name feature refN dimN DIAGONAL", 4, 5, add_codebook, codebook_names, format_codebook};

static bool check_gaussians(const eg_codebook_set *set, int32_t book, const eg_matrix *means,
                            const eg_matrix *variances, GError **err) {
    const char *name = eg_symbols_name(set->names, book);
    const size_t dim = eg_codebook_at(set, book)->means->cols, count = means->rows * dim;
    if (means->cols != dim || variances->cols != dim || variances->rows != means->rows)
        return eg_fail(err, EG_ESHAPE,
                       "codebook %s has %zu dimensions, and cannot take %zux%zu means with %zux%zu variances", name,
                       dim, means->rows, means->cols, variances->rows, variances->cols);
    if (means->rows < 1 || means->rows > EG_MAX_GAUSSIANS)
        return eg_fail(err, EG_ESHAPE, "codebook %s must have 1 to %d Gaussians", name, EG_MAX_GAUSSIANS);
    /* Within these bounds mean^2 / variance is a finite float. */
    bool usable = true;
    for (size_t i = 0; i < count; i++)
        usable &= fabsf(means->data[i]) <= 1e10F && variances->data[i] >= 1e-12F && variances->data[i] <= 1e30F;
    return usable ||
           eg_fail(err, EG_EARG, "codebook %s needs variances from 1e-12 to 1e30, and means within 1e10 of zero", name);
}

bool eg_codebook_set_gaussians(eg_codebook_set *set, int32_t book, eg_matrix *means, eg_matrix *variances,
                               GError **err) {
    if (!check_gaussians(set, book, means, variances, err)) return false;
    eg_assign(&eg_codebook_at(set, book)->means, means);
    eg_assign(&eg_codebook_at(set, book)->variances, variances);
    eg_touch(set);
    return true;
}

uint64_t eg_codebook_space(const eg_codebook_set *set) {
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_MD5);
    for (int32_t i = 0; i < (int32_t)eg_symbols_count(set->feature_names); i++) {
        const char *name = eg_symbols_name(set->feature_names, i);
        const eg_node *node = set->features->pipeline ? eg_pipeline_find(set->features->pipeline, name) : nullptr;
        g_checksum_update(checksum, (const guchar *)(node ? node->space : name), -1);
    }
    for (size_t i = 0; i < set->tied_classes->len; i++) {
        const eg_matrix *transform = g_array_index(set->tied_classes, eg_tied_class, i).transform;
        g_checksum_update(checksum, (const guchar *)transform->data,
                          (gssize)(transform->rows * transform->cols * sizeof(float)));
    }
    uint64_t digest[2] = {};
    g_checksum_get_digest(checksum, (guint8 *)digest, &(gsize){sizeof digest});
    return digest[0];
}

GPtrArray *eg_codebook_features(const eg_codebook_set *set, GError **err) {
    g_autoptr(GPtrArray) copies = g_ptr_array_new_with_free_func((GDestroyNotify)eg_unref);
    for (int32_t i = 0; i < (int32_t)eg_symbols_count(set->feature_names); i++) {
        const eg_matrix *feature = eg_feature_set_need(set->features, eg_symbols_name(set->feature_names, i), err);
        eg_matrix *copy = feature ? eg_matrix_from(feature->data, feature->rows, feature->cols, err) : nullptr;
        if (!copy) return nullptr;
        g_ptr_array_add(copies, copy);
    }
    return g_steal_pointer(&copies);
}

static void write_matrix(eg_writer *writer, const eg_matrix *matrix) {
    eg_write_size(writer, matrix->rows);
    eg_write_size(writer, matrix->cols);
    eg_write_array(writer, matrix->data, matrix->rows * matrix->cols, sizeof(float));
}

bool eg_codebook_set_save(const eg_codebook_set *set, const char *path, GError **err) {
    eg_auto eg_writer *writer = eg_writer_new(FILE_KIND, FILE_VERSION);
    eg_write_size(writer, set->tied_classes->len);
    for (size_t i = 0; i < set->tied_classes->len; i++) {
        const eg_tied_class *tied = &g_array_index(set->tied_classes, eg_tied_class, i);
        write_matrix(writer, tied->transform);
        eg_write_array(writer, &tied->log_det, 1, sizeof(double));
    }
    eg_write_size(writer, set->books->len);
    for (int32_t i = 0; i < (int32_t)set->books->len; i++) {
        const eg_codebook *book = eg_codebook_at(set, i);
        eg_write_string(writer, eg_symbols_name(set->names, i));
        eg_write_size(writer, (size_t)book->tied_class + 1);
        write_matrix(writer, book->means);
        write_matrix(writer, book->variances);
    }
    return eg_writer_save(writer, path, err);
}

static eg_matrix *read_matrix(eg_reader *reader, GError **err) {
    const size_t rows = eg_read_size(reader), cols = eg_read_size(reader);
    const bool plausible = rows <= EG_MAX_GAUSSIANS && cols <= EG_MAX_DIMENSIONS;
    const float *data = plausible ? eg_read_array(reader, rows * cols, sizeof *data) : nullptr;
    return eg_reader_check(reader, data && eg_all_finite(data, rows * cols), err)
               ? eg_matrix_from(data, rows, cols, err)
               : nullptr;
}

static bool read_tied_classes(eg_reader *reader, GArray *classes, GError **err) {
    for (size_t count = eg_read_size(reader); count > 0; count--) {
        eg_auto eg_matrix *transform = read_matrix(reader, err);
        if (!transform) return false;
        const double *log_det = eg_read_array(reader, 1, sizeof *log_det);
        if (!log_det || transform->rows != transform->cols || !(fabs(*log_det) < 1e6))
            return eg_reader_check(reader, false, err);
        g_array_append_vals(classes, &(eg_tied_class){eg_ref(transform), *log_det}, 1);
    }
    return true;
}

static bool read_codebook(eg_reader *reader, const eg_codebook_set *set, eg_codebook_set *loaded, const char *path,
                          GError **err) {
    const int32_t item = eg_symbols_find(set->names, eg_read_string(reader));
    const size_t tied = eg_read_size(reader);
    eg_auto eg_matrix *means = read_matrix(reader, err);
    eg_auto eg_matrix *variances = means ? read_matrix(reader, err) : nullptr;
    if (!variances) return false;
    const bool fits =
        tied == 0 || (tied <= loaded->tied_classes->len &&
                      g_array_index(loaded->tied_classes, eg_tied_class, tied - 1).transform->cols == means->cols);
    if (!eg_reader_check(reader, fits, err)) return false;
    if (item < 0) return true;
    if (!check_gaussians(set, item, means, variances, err)) return eg_fail_within(err, "%s: ", path);
    eg_codebook *book = eg_codebook_at(loaded, item);
    clear_codebook(book);
    *book = (eg_codebook){eg_codebook_at(set, item)->feature, (int32_t)tied - 1, eg_ref(means), eg_ref(variances)};
    return true;
}

static void swap_arrays(GArray **a, GArray **b) {
    GArray *old = *a;
    *a = *b;
    *b = old;
}

eg_codebook_set *eg_codebook_set_draft(const eg_codebook_set *set) {
    eg_codebook_set *draft = eg_codebook_set_new(set->features);
    eg_assign(&draft->names, set->names);
    eg_assign(&draft->feature_names, set->feature_names);
    g_array_append_vals(draft->books, set->books->data, set->books->len);
    g_array_append_vals(draft->tied_classes, set->tied_classes->data, set->tied_classes->len);
    for (int32_t i = 0; i < (int32_t)set->books->len; i++) {
        eg_ref(eg_codebook_at(set, i)->means);
        eg_ref(eg_codebook_at(set, i)->variances);
    }
    for (size_t i = 0; i < set->tied_classes->len; i++)
        eg_ref(g_array_index(set->tied_classes, eg_tied_class, i).transform);
    return draft;
}

void eg_codebook_set_adopt(eg_codebook_set *set, eg_codebook_set *draft) {
    swap_arrays(&set->books, &draft->books);
    swap_arrays(&set->tied_classes, &draft->tied_classes);
    eg_touch(set);
}

bool eg_codebook_set_load(eg_codebook_set *set, const char *path, GError **err) {
    eg_auto eg_reader *reader = eg_reader_open(path, FILE_KIND, FILE_VERSION, err);
    eg_auto eg_codebook_set *loaded = eg_codebook_set_new(nullptr);
    if (!reader || !read_tied_classes(reader, loaded->tied_classes, err)) return false;
    if (set->books->len == 0)
        return eg_fail(err, EG_ESTATE, "there are no codebooks to load into; read their description first");
    g_array_set_size(loaded->books, set->books->len);
    for (size_t count = eg_read_size(reader); count > 0; count--)
        if (!read_codebook(reader, set, loaded, path, err)) return false;
    for (int32_t i = 0; i < (int32_t)set->books->len; i++)
        if (!eg_codebook_at(loaded, i)->means)
            return eg_fail(err, EG_ENAME, "%s has no codebook named %s", path, eg_symbols_name(set->names, i));
    eg_codebook_set_adopt(set, loaded);
    return true;
}
