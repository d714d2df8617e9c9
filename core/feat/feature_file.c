/* A FeatureSet's files in a model's folder. features.bin holds a count, then each matrix's name, shape and values;
 * then the starting values of speakers. */
#include "core/feat/speaker_table.h"

#include "core/base/binary.h"
#include "core/base/file.h"

#define KIND "feature matrices"
enum { FORMAT_VERSION = 1 };

bool eg_feature_set_save(const eg_feature_set *set, const char *folder, GError **err) {
    g_autoptr(GPtrArray) names = eg_feature_set_matrix_names(set);
    eg_auto eg_writer *writer = eg_writer_new(KIND, FORMAT_VERSION);
    eg_write_size(writer, names->len);
    for (size_t i = 0; i < names->len; i++) {
        const eg_matrix *matrix = g_hash_table_lookup(set->matrices, names->pdata[i]);
        eg_write_string(writer, names->pdata[i]);
        eg_write_size(writer, matrix->rows);
        eg_write_size(writer, matrix->cols);
        eg_write_array(writer, matrix->data, matrix->rows * matrix->cols, sizeof(float));
    }
    eg_speakers_write(set, EG_STARTING_VALUES, writer);
    g_autofree char *binary = g_build_filename(folder, "features.bin", nullptr);
    g_autofree char *text = g_build_filename(folder, "features.tcl", nullptr);
    const char *script = set->pipeline->script;
    return eg_writer_save(writer, binary, err) && eg_file_write(text, script, strlen(script), err);
}

bool eg_feature_set_load_matrices(eg_feature_set *set, const char *folder, GError **err) {
    g_autofree char *path = g_build_filename(folder, "features.bin", nullptr);
    if (!g_file_test(path, G_FILE_TEST_EXISTS)) return true;
    eg_auto eg_reader *reader = eg_reader_open(path, KIND, FORMAT_VERSION, err);
    if (!reader) return false;
    const size_t count = eg_read_size(reader);
    for (size_t i = 0; i < count; i++) {
        const char *name = eg_read_string(reader);
        const size_t rows = eg_read_size(reader), cols = eg_read_size(reader);
        if (!eg_reader_check(reader, count <= 1000 && rows <= INT_MAX && cols <= INT_MAX, err)) return false;
        const eg_matrix matrix = {rows, cols, (float *)eg_read_array(reader, rows * cols, sizeof(float))};
        if (!eg_reader_check(reader, true, err)) return false;
        if (!eg_feature_set_put_matrix(set, name, &matrix, err)) return eg_fail_within(err, "%s: ", path);
    }
    eg_auto eg_speaker_table *starting = eg_speakers_read(reader, EG_STARTING_VALUES, err);
    if (starting) eg_assign(&set->speakers, starting);
    return starting != nullptr;
}
