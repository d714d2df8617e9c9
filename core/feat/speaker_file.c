/* One scope of a speaker table in a binary file: the matrices' space; a count, then each name with its warp, the rows
 * of its matrix (0 for none) and their values; a count, then each space with its starting moments. */
#include "core/feat/speaker_table.h"

#define KIND "speaker values"
enum { FORMAT_VERSION = 1 };

void eg_speakers_write(const eg_feature_set *set, eg_speaker_scope scope, eg_writer *writer) {
    const eg_speaker_table *table = set->speakers;
    g_autoptr(GPtrArray) names = eg_speaker_names(set, scope);
    bool has_matrices = false;
    for (size_t i = 0; i < names->len; i++) has_matrices |= eg_speaker_get(set, scope, names->pdata[i]).fsa != nullptr;
    eg_write_string(writer, has_matrices ? table->fsa_space : "");
    eg_write_size(writer, names->len);
    for (size_t i = 0; i < names->len; i++) {
        const eg_speaker_values values = eg_speaker_get(set, scope, names->pdata[i]);
        eg_write_string(writer, names->pdata[i]);
        eg_write_array(writer, &values.warp, 1, sizeof values.warp);
        eg_write_size(writer, values.fsa ? values.fsa->rows : 0);
        if (values.fsa) eg_write_array(writer, values.fsa->data, values.fsa->rows * values.fsa->cols, sizeof(float));
    }
    g_autoptr(GPtrArray) spaces = eg_sorted_names(table->means);
    if (scope != EG_STARTING_VALUES) g_ptr_array_set_size(spaces, 0);
    eg_write_size(writer, spaces->len);
    for (size_t i = 0; i < spaces->len; i++) {
        const eg_moments *moments = g_hash_table_lookup(table->means, spaces->pdata[i]);
        eg_write_string(writer, spaces->pdata[i]);
        eg_write_size(writer, moments->cols);
        eg_write_array(writer, &moments->frames, 1, sizeof(double));
        eg_write_array(writer, moments->sums, 2 * moments->cols, sizeof(double));
    }
}

static bool read_values(eg_reader *reader, eg_speaker_table *table, eg_speaker_scope scope, GError **err) {
    eg_speaker_values *values = eg_speaker_table_entry(table, scope, eg_read_string(reader));
    const double *warp = eg_read_array(reader, 1, sizeof *warp);
    const size_t dim = eg_read_size(reader);
    const bool usable = warp && (*warp == 0 || (*warp >= EG_LEAST_WARP && *warp <= EG_MOST_WARP));
    if (!eg_reader_check(reader, usable && dim <= EG_WIDEST_FSA && !values->fsa, err) || !warp) return false;
    values->warp = *warp;
    if (dim == 0) return true;
    const float *data = eg_read_array(reader, dim * (dim + 1), sizeof *data);
    return eg_reader_check(reader, data && eg_all_finite(data, dim * (dim + 1)), err) &&
           (values->fsa = eg_matrix_from(data, dim, dim + 1, err));
}

static bool read_means(eg_reader *reader, eg_speaker_table *table, GError **err) {
    const char *space = eg_read_string(reader);
    const size_t cols = eg_read_size(reader);
    const double *frames = eg_read_array(reader, 1, sizeof *frames);
    const double *sums = eg_read_array(reader, cols, 2 * sizeof *sums);
    if (!eg_reader_check(reader, frames && *frames > 0, err) || !frames) return false;
    eg_moments *moments = eg_moments_new(cols);
    moments->frames = *frames;
    memcpy(moments->sums, sums, 2 * cols * sizeof *sums);
    g_hash_table_insert(table->means, g_strdup(space), moments);
    return true;
}

eg_speaker_table *eg_speakers_read(eg_reader *reader, eg_speaker_scope scope, GError **err) {
    eg_auto eg_speaker_table *table = eg_speaker_table_new();
    const char *space = eg_read_string(reader);
    if (*space) table->fsa_space = g_strdup(space);
    for (size_t left = eg_read_size(reader); left > 0; left--)
        if (!read_values(reader, table, scope, err)) return nullptr;
    for (size_t left = eg_read_size(reader); left > 0; left--)
        if (!read_means(reader, table, err)) return nullptr;
    return eg_reader_check(reader, true, err) ? g_steal_pointer(&table) : nullptr;
}

bool eg_speakers_save(const eg_feature_set *set, eg_speaker_scope scope, const char *path, GError **err) {
    eg_auto eg_writer *writer = eg_writer_new(KIND, FORMAT_VERSION);
    eg_speakers_write(set, scope, writer);
    return eg_writer_save(writer, path, err);
}

bool eg_speakers_load(eg_feature_set *set, eg_speaker_scope scope, const char *path, GError **err) {
    eg_auto eg_reader *reader = eg_reader_open(path, KIND, FORMAT_VERSION, err);
    eg_auto eg_speaker_table *loaded = reader ? eg_speakers_read(reader, scope, err) : nullptr;
    if (!loaded) return false;
    if (loaded->fsa_space) {
        const eg_node *source = eg_pipeline_before_fsa(set->pipeline, err);
        if (!source) return eg_fail_within(err, "%s has FSA matrices, but ", path);
        if (strcmp(source->space, loaded->fsa_space) != 0)
            return eg_fail(err, EG_ESTATE,
                           "the FSA matrices in %s were estimated on another feature than the present %s; estimate "
                           "them again",
                           path, source->name);
    }
    eg_speaker_table_add(set->speakers, loaded, scope);
    eg_feature_set_check_speaker(set);
    return true;
}
