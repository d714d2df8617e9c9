#include "core/base/file.h"
#include "core/base/text.h"
#include "core/linalg/archive.h"
#include "core/linalg/formats_internal.h"

typedef struct {
    size_t first, end; /* an end of 0 stands for all */
} range;

typedef struct {
    const char *path;
    enum { WHOLE_FILE, AT_OFFSET, AFTER_ID } place;
    size_t offset;
    range rows, cols;
    eg_matrix *held; /* in place of all those */
} entry;

static void clear_entry(void *element) { eg_unref(((entry *)element)->held); }

static void clear_archive(void *object) {
    eg_archive *archive = object;
    g_free(archive->name);
    eg_unref(archive->ids);
    g_array_unref(archive->entries);
    g_string_chunk_free(archive->paths);
    g_bytes_unref(archive->contents);
}

eg_archive *eg_archive_new(void) {
    eg_archive *archive = eg_object_new(sizeof *archive, clear_archive);
    *archive = (eg_archive){g_strdup("the archive"), eg_symbols_new(), g_array_new(false, true, sizeof(entry)),
                            g_string_chunk_new(4096)};
    g_array_set_clear_func(archive->entries, clear_entry);
    return archive;
}

static bool check_id(const char *id, GError **err) {
    bool is_word = *id && g_utf8_validate(id, -1, nullptr);
    for (const char *at = id; *at; at++) is_word &= *at != ' ' && !g_ascii_iscntrl(*at);
    return is_word || eg_fail(err, EG_EFORMAT, "an id must be one word of UTF-8 text");
}

bool eg_archive_put(eg_archive *archive, const char *id, const eg_matrix *matrix, GError **err) {
    eg_matrix *copy = check_id(id, err) ? eg_matrix_from(matrix->data, matrix->rows, matrix->cols, err) : nullptr;
    if (!copy) return false;
    const int32_t number = eg_symbols_add(archive->ids, id);
    g_array_set_size(archive->entries, (guint)eg_symbols_count(archive->ids));
    entry *place = &g_array_index(archive->entries, entry, number);
    clear_entry(place);
    *place = (entry){.held = copy};
    eg_touch(archive);
    return true;
}

static bool add_entry(eg_archive *archive, const char *id, entry added, GError **err) {
    if (!check_id(id, err)) return false;
    if ((size_t)eg_symbols_add(archive->ids, id) < archive->entries->len)
        return eg_fail(err, EG_EFORMAT, "the id %s comes twice", id);
    g_autofree char *path = g_canonicalize_filename(added.path, nullptr);
    added.path = g_string_chunk_insert_const(archive->paths, path);
    g_array_append_val(archive->entries, added);
    return true;
}

static bool add_file(eg_archive *archive, const char *path, GError **err) {
    g_autofree char *stem = g_path_get_basename(path);
    char *dot = strrchr(stem, '.');
    if (dot) *dot = '\0';
    g_autofree char *id = g_uri_unescape_string(stem, nullptr);
    return add_entry(archive, g_strdelimit(id ? id : stem, " ", '_'), (entry){path}, err);
}

static bool name_matches(const char *pattern, const char *name) {
    return g_regex_match_simple(pattern, name, G_REGEX_RAW | G_REGEX_CASELESS, 0);
}

#define BINARY_EXTENSIONS "npy|htk|mfc|fbk|plp"

static int by_name(const void *a, const void *b) { return strcmp(*(const char *const *)a, *(const char *const *)b); }

static bool index_folder(eg_archive *archive, const char *folder, GError **err) {
    g_autoptr(GDir) listing = g_dir_open(folder, 0, nullptr);
    if (!listing) return eg_fail_errno(err, "read", folder);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    for (const char *name = nullptr; (name = g_dir_read_name(listing));)
        if (name_matches("^[^.].*\\.(txt|mat|" BINARY_EXTENSIONS ")$", name))
            g_ptr_array_add(paths, g_build_filename(folder, name, nullptr));
    g_ptr_array_sort(paths, by_name);
    for (size_t i = 0; i < paths->len; i++)
        if (!add_file(archive, paths->pdata[i], err)) return eg_fail_within(err, "%s: ", (char *)paths->pdata[i]);
    return paths->len > 0 ||
           eg_fail(err, EG_EDATA, "%s has no .npy, .txt or HTK files; for a Kaldi archive, name its .scp or .ark",
                   folder);
}

static size_t group_number(const GMatchInfo *match, int group, size_t added) {
    g_autofree char *digits = g_match_info_fetch(match, group);
    return digits && *digits ? g_ascii_strtoull(digits, nullptr, 10) + added : 0;
}

/* PATH, then perhaps :OFFSET, then perhaps [FIRST:LAST] of the rows or [FIRST:LAST,FIRST:LAST] of both. */
#define RANGE "(?:(\\d{1,9}):(\\d{1,9})|:)"
#define LOCATION "^(.+?)(?::(\\d{1,18}))?(?:\\[" RANGE "(?:," RANGE ")?\\])?$"

static bool index_line(eg_archive *archive, char *line, const GRegex *location, const char *folder, GError **err) {
    const char *id = eg_next_field(&line);
    if (g_str_has_suffix(*line ? line : id, "|"))
        return eg_fail(err, EG_EFORMAT, "this is a command, and commands are never run; write its output to a file");
    g_autoptr(GMatchInfo) match = nullptr;
    if (!g_regex_match(location, *line ? line : id, 0, &match)) return eg_fail(err, EG_EFORMAT, "expected a path");
    g_autofree char *written = g_match_info_fetch(match, 1), *offset = g_match_info_fetch(match, 2);
    /* As in Kaldi, a path counts from the working folder; failing that, from the script's. */
    const bool is_found = g_path_is_absolute(written) || g_file_test(written, G_FILE_TEST_EXISTS);
    g_autofree char *path = is_found ? g_strdup(written) : g_build_filename(folder, written, nullptr);
    if (!*line && !g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return eg_fail(err, EG_EFORMAT, "expected an id and a path, or the path of a file");
    if (!*line) return add_file(archive, path, err);
    return add_entry(archive, id,
                     (entry){path, offset && *offset ? AT_OFFSET : WHOLE_FILE, group_number(match, 2, 0),
                             .rows = {group_number(match, 3, 0), group_number(match, 4, 1)},
                             .cols = {group_number(match, 5, 0), group_number(match, 6, 1)}},
                     err);
}

static bool index_script(eg_archive *archive, const char *path, const eg_run *run, GError **err) {
    eg_auto eg_text *text = eg_text_open(path, nullptr, err);
    if (!text) return false;
    g_autoptr(GRegex) location = g_regex_new(LOCATION, G_REGEX_OPTIMIZE, 0, nullptr);
    g_autofree char *folder = g_path_get_dirname(path);
    for (char *line = nullptr; (line = eg_text_line(text));) {
        if (!eg_poll(run, EG_UNKNOWN_FRACTION, err)) return false;
        if (!index_line(archive, line, location, folder, err)) return eg_text_blame(text, err);
    }
    return true;
}

/* A file is mapped only during a call: one that another program rewrites between calls cannot crash this one. */
static bool index_archive(eg_archive *archive, const char *path, const eg_run *run, GError **err) {
    const bool is_mapped = g_file_test(path, G_FILE_TEST_IS_REGULAR) && !g_str_has_suffix(path, ".gz");
    g_autoptr(GBytes) bytes = (is_mapped ? eg_file_map : eg_file_read)(path, err);
    if (!bytes) return false;
    if (!is_mapped) archive->contents = g_bytes_ref(bytes);
    eg_cursor in = eg_cursor_over(bytes);
    const char *start = in.at;
    if (EG_TAKE(&in, "PK\3\4")) return eg_fail(err, EG_EFORMAT, "%s is a zip file, as .npz is; unzip it", path);
    (void)EG_TAKE(&in, "\xef\xbb\xbf");
    while (eg_poll(run, EG_UNKNOWN_FRACTION, err)) {
        while (in.at < in.end && g_ascii_isspace(*in.at)) in.at++;
        if (in.at == in.end) return true;
        const char *first = in.at;
        while (in.at < in.end && *in.at && !g_ascii_isspace(*in.at)) in.at++;
        g_autofree char *id = g_strndup(first, (size_t)(in.at - first));
        const size_t offset = (size_t)(in.at - start) + 1;
        if (!check_id(id, nullptr) || !(EG_TAKE(&in, " ") || EG_TAKE(&in, "\t")))
            return eg_fail(err, EG_EFORMAT, "%s is not a Kaldi archive, or is damaged: expected an id at byte %td",
                           path, first - start);
        if (!add_entry(archive, id, (entry){path, AFTER_ID, offset}, err)) return eg_fail_within(err, "%s: ", path);
        if (!eg_kaldi_decode(&in, nullptr, err)) return eg_fail_within(err, "%s: %s: ", path, id);
    }
    return false;
}

eg_archive *eg_archive_open(const char *source, const eg_run *run, GError **err) {
    const bool has_kind = g_regex_match_simple("^(ark|scp)(,[a-z]+)*:", source, G_REGEX_RAW, 0);
    const char *path = has_kind ? strchr(source, ':') + 1 : source;
    if (g_str_has_suffix(path, "|"))
        return eg_fail_null(err, EG_EARG, "commands are never run; pipe the output in, and name ark:-");
    if (strcmp(path, "-") == 0) path = "/dev/stdin";
    eg_auto eg_archive *archive = eg_archive_new();
    g_free(archive->name);
    archive->name = g_strdup(path);
    const bool is_script = has_kind ? *source == 's' : name_matches("\\.scp(\\.gz)?$", path);
    const bool is_one = name_matches("\\.(" BINARY_EXTENSIONS ")$", path) && g_file_test(path, G_FILE_TEST_IS_REGULAR);
    if (!(g_file_test(path, G_FILE_TEST_IS_DIR) ? index_folder(archive, path, err)
          : is_one                              ? add_file(archive, path, err)
                                                : (is_script ? index_script : index_archive)(archive, path, run, err)))
        return nullptr;
    return archive->entries->len > 0 ? eg_ref(archive) : eg_fail_null(err, EG_EDATA, "%s holds no matrices", path);
}

/* Kaldi's own scripts may ask for up to three rows too many. */
static eg_matrix *cut(const eg_matrix *whole, range rows, range cols, GError **err) {
    if (!rows.end && !cols.end) return eg_ref(whole);
    if (!rows.end || (rows.end > whole->rows && rows.end <= whole->rows + 3)) rows.end = whole->rows;
    if (!cols.end) cols.end = whole->cols;
    if (rows.first >= rows.end || rows.end > whole->rows || cols.first >= cols.end || cols.end > whole->cols)
        return eg_fail_null(err, EG_ESHAPE, "the range does not lie within its %zux%zu matrix", whole->rows,
                            whole->cols);
    eg_matrix *part = eg_matrix_new(rows.end - rows.first, cols.end - cols.first, err);
    for (size_t i = 0; part && i < part->rows; i++)
        memcpy(eg_row(part, i), eg_row(whole, rows.first + i) + cols.first, part->cols * sizeof(float));
    return part;
}

static eg_matrix *read_entry(const eg_archive *archive, const entry *from, const char *id, const eg_run *run,
                             GError **err) {
    if (!archive->contents && g_file_test(from->path, G_FILE_TEST_EXISTS) &&
        !g_file_test(from->path, G_FILE_TEST_IS_REGULAR))
        return eg_fail_null(err, EG_EIO, "cannot read %s: it is not a regular file", from->path);
    g_autoptr(GBytes) bytes = archive->contents ? g_bytes_ref(archive->contents) : eg_file_map(from->path, err);
    if (!bytes) return nullptr;
    if (from->place == WHOLE_FILE) return eg_matrix_decode(bytes, from->path, nullptr, run, err);
    eg_cursor in = eg_cursor_over(bytes);
    if (!eg_take(&in, from->offset, 1) || (from->place == AT_OFFSET && in.at == in.end))
        return eg_fail_null(err, EG_EFORMAT, "%s ends before byte %zu", from->path, from->offset);
    if (from->place == AFTER_ID && memcmp(in.at - 1 - strlen(id), id, strlen(id)) != 0)
        return eg_fail_null(err, EG_ESTATE, "the file has changed; open it again");
    eg_matrix *matrix = nullptr;
    if (!eg_kaldi_decode(&in, &matrix, err) && from->place == AT_OFFSET)
        g_prefix_error(err, "%s, at byte %zu: ", from->path, from->offset);
    return matrix;
}

static eg_matrix *of_id(eg_matrix *matrix, const eg_archive *archive, int32_t number, GError **err) {
    if (!matrix) g_prefix_error(err, "%s: %s: ", archive->name, eg_symbols_name(archive->ids, number));
    return matrix;
}

eg_matrix *eg_archive_get_any(const eg_archive *archive, int32_t number, const eg_run *run, GError **err) {
    const entry *from = &g_array_index(archive->entries, entry, number);
    if (from->held) return eg_matrix_from(from->held->data, from->held->rows, from->held->cols, err);
    eg_auto eg_matrix *whole = read_entry(archive, from, eg_symbols_name(archive->ids, number), run, err);
    return of_id(whole ? cut(whole, from->rows, from->cols, err) : nullptr, archive, number, err);
}

eg_matrix *eg_archive_get(const eg_archive *archive, int32_t number, const eg_run *run, GError **err) {
    eg_auto eg_matrix *matrix = eg_archive_get_any(archive, number, run, err);
    return matrix ? of_id(eg_matrix_check_finite(matrix, err) ? eg_ref(matrix) : nullptr, archive, number, err)
                  : nullptr;
}
