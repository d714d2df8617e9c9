/* Reads the files of a Sphinx model, and checks that they belong together. */
#include "core/import/internal.h"

static void clear_model(void *object) {
    eg_sphinx_model *model = object;
    g_free(model->folder);
    g_free(model->phone_of);
    const void *parts[] = {model->mdef,    model->means,       model->variances,
                           model->weights, model->transitions, model->front_end};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) eg_unref(parts[i]);
}

static bool read_array(const eg_sphinx_model *model, const char *name, bool has_lengths, eg_sphinx_array **array,
                       GError **err) {
    g_autofree char *path = g_build_filename(model->folder, name, nullptr);
    return (*array = eg_sphinx_read_array(path, has_lengths, err));
}

static bool has_file(const eg_sphinx_model *model, const char *name) {
    g_autofree char *path = g_build_filename(model->folder, name, nullptr);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

static bool check_shape(const eg_sphinx_array *array, const size_t shape[3], const char *meaning, GError **err) {
    return memcmp(array->shape, shape, sizeof array->shape) == 0 ||
           eg_fail(err, EG_EFORMAT,
                   "%s: it has %zu x %zu x %zu %s, but the model's other files call for %zu x %zu x %zu", array->path,
                   array->shape[0], array->shape[1], array->shape[2], meaning, shape[0], shape[1], shape[2]);
}

static bool check_not_negative(const eg_sphinx_array *array, GError **err) {
    for (size_t i = 0; i < array->count; i++)
        if (array->values[i] < 0) return eg_fail(err, EG_EFORMAT, "%s: value %zu is negative", array->path, i);
    return true;
}

static bool read_gaussians(eg_sphinx_model *model, GError **err) {
    if (!read_array(model, "means", true, &model->means, err) ||
        !read_array(model, "variances", true, &model->variances, err) ||
        !check_shape(model->variances, model->means->shape, "codebooks, streams and Gaussians", err))
        return false;
    const eg_sphinx_array *means = model->means;
    if (memcmp(means->lengths, model->variances->lengths, sizeof means->lengths) != 0)
        return eg_fail(err, EG_EFORMAT, "%s: its streams are not as long as those of the means",
                       model->variances->path);
    const size_t books = means->shape[0], phones = eg_symbols_count(model->mdef->phones);
    return books == 1 || books == phones || books == model->mdef->senone_count ||
           eg_fail(err, EG_EFORMAT,
                   "%s: it has %zu codebooks, which is not one, nor one for each of the %zu phones or %zu senones",
                   means->path, books, phones, model->mdef->senone_count);
}

/* Exact weights come before quantised ones. */
static bool read_weights(eg_sphinx_model *model, GError **err) {
    const size_t shape[] = {model->mdef->senone_count, model->means->shape[1], model->means->shape[2]};
    if (has_file(model, "mixture_weights"))
        return read_array(model, "mixture_weights", false, &model->weights, err) &&
               check_shape(model->weights, shape, "senones, streams and Gaussians", err);
    if (!has_file(model, "sendump"))
        return eg_fail(err, EG_EIO, "%s has neither mixture_weights nor sendump", model->folder);
    g_autofree char *path = g_build_filename(model->folder, "sendump", nullptr);
    return (model->weights = eg_sphinx_read_sendump(path, shape, err));
}

static bool read_transitions(eg_sphinx_model *model, GError **err) {
    const eg_mdef *mdef = model->mdef;
    return read_array(model, "transition_matrices", false, &model->transitions, err) &&
           check_shape(model->transitions, (size_t[]){mdef->matrix_count, mdef->state_count, mdef->state_count + 1},
                       "matrices, rows and columns", err) &&
           check_not_negative(model->transitions, err);
}

/* As "13 + 13 + 13". For g_free. */
static char *format_lengths(const size_t *lengths, size_t count) {
    GString *text = g_string_new("");
    for (size_t i = 0; i < count; i++) g_string_append_printf(text, "%s%zu", i > 0 ? " + " : "", lengths[i]);
    return g_string_free(text, false);
}

static bool read_front_end(eg_sphinx_model *model, const char *const *overrides, GError **err) {
    g_autofree char *path = g_build_filename(model->folder, "feat.params", nullptr);
    eg_auto eg_sphinx_settings *settings = eg_sphinx_read_settings(path, overrides, err);
    eg_auto eg_sphinx_array *transform = nullptr;
    if (!settings ||
        (has_file(model, "feature_transform") && !read_array(model, "feature_transform", false, &transform, err)))
        return false;
    const eg_sphinx_array *means = model->means;
    if (settings->ldadim == 0 && !settings->svspec) settings->ldadim = (int)MIN(means->lengths[0], EG_MAX_DIMENSIONS);
    const eg_sphinx_front_end *front = model->front_end = eg_sphinx_front_end_new(settings, transform, err);
    if (!front) return eg_fail_within(err, "%s: ", path);
    g_autofree char *made = format_lengths(front->lengths, front->stream_count),
                    *needed = format_lengths(means->lengths, means->shape[1]);
    return strcmp(made, needed) == 0 || eg_fail(err, EG_EFORMAT, "%s: the settings give %s coefficients, but %s has %s",
                                                path, made, means->path, needed);
}

static bool is_tied_by_phone(const eg_sphinx_model *model) {
    return model->means->shape[0] > 1 && model->means->shape[0] != model->mdef->senone_count;
}

static bool find_phones(eg_sphinx_model *model, GError **err) {
    const eg_mdef *mdef = model->mdef;
    model->phone_of = memset(g_new(int32_t, mdef->senone_count), -1, mdef->senone_count * sizeof(int32_t));
    for (size_t i = 0; i < mdef->hmms->len; i++) {
        const eg_sphinx_hmm *hmm = eg_mdef_hmm(mdef, i);
        for (const uint32_t *senone = hmm->senones; senone < hmm->senones + mdef->state_count; senone++) {
            int32_t *phone = &model->phone_of[*senone];
            if (*phone < 0) *phone = hmm->base;
            if (*phone != hmm->base && is_tied_by_phone(model))
                return eg_fail(err, EG_EFORMAT,
                               "%s: the phones %s and %s have codebooks of their own, but share senone %u", mdef->path,
                               eg_symbols_name(mdef->phones, *phone), eg_symbols_name(mdef->phones, hmm->base),
                               *senone);
        }
    }
    return true;
}

eg_sphinx_model *eg_sphinx_open(const char *folder, const char *const *settings, GError **err) {
    eg_auto eg_sphinx_model *model = eg_object_new(sizeof *model, clear_model);
    model->folder = g_strdup(folder);
    if (!has_file(model, "mdef"))
        return eg_fail_null(err, EG_EIO, "%s is not a Sphinx model, which is a folder with a file named mdef", folder);
    g_autofree char *path = g_build_filename(folder, "mdef", nullptr);
    const bool ok = (model->mdef = eg_mdef_read(path, err)) && read_gaussians(model, err) && read_weights(model, err) &&
                    check_not_negative(model->weights, err) && read_transitions(model, err) &&
                    read_front_end(model, settings, err) && find_phones(model, err);
    return ok ? eg_ref(model) : nullptr;
}

const char *eg_sphinx_description(const eg_sphinx_model *model) { return model->front_end->description->str; }

bool eg_sphinx_put_matrices(const eg_sphinx_model *model, eg_feature_set *features, GError **err) {
    const eg_sphinx_front_end *front = model->front_end;
    return eg_feature_set_put_matrix(features, "BANDS", front->bands, err) &&
           eg_feature_set_put_matrix(features, "DCT", front->cosines, err) &&
           (!front->transform || eg_feature_set_put_matrix(features, "LDA", front->transform, err));
}

const char *eg_sphinx_kind(const eg_sphinx_model *model) {
    return model->means->shape[0] == 1 ? "semi-continuous" : is_tied_by_phone(model) ? "tied-mixture" : "continuous";
}
