/* Which layout a path has. */
#include "core/corpus/internal.h"

static bool is_fileids(const char *path) { return g_str_has_suffix(path, "fileids") || g_str_has_suffix(path, ".ctl"); }

static bool is_table(const char *path) { return eg_extension_rank(path, (const char *[]){"csv", "tsv", nullptr}) >= 0; }

static bool is_kaldi_list(const char *path) {
    return strcmp(path, "wav.scp") == 0 || g_str_has_suffix(path, "/wav.scp");
}

bool eg_names_corpus(const char *path) {
    return g_file_test(path, G_FILE_TEST_IS_DIR) || is_fileids(path) || is_table(path) || is_kaldi_list(path);
}

/* Adds a folder's Sphinx lists and manifests to `lists`, and says whether some audio there has its own transcript. */
static bool find_lists(const char *folder, const eg_corpus_opts *opts, GPtrArray *lists) {
    g_autoptr(GPtrArray) names = eg_folder_names(folder, nullptr);
    bool has_pair = false;
    for (size_t i = 0; names && i < names->len && !has_pair; i++) {
        const char *name = names->pdata[i];
        g_autofree char *path = g_build_filename(folder, name, nullptr);
        if (is_fileids(name) || (is_table(name) && eg_is_manifest(path, opts))) {
            g_ptr_array_add(lists, g_steal_pointer(&path));
        } else if (eg_extension_rank(name, eg_transcript_extensions) >= 0) {
            g_autofree char *stem = g_strndup(name, strrchr(name, '.') - name);
            g_autofree char *audio = eg_find_audio(stem, (const char *[]){folder, nullptr});
            has_pair = audio && eg_extension_rank(audio, eg_audio_extensions) >= 0;
        }
    }
    return has_pair;
}

static eg_corpus *read_file(const char *path, const eg_corpus_opts *opts, const eg_run *run, GError **err) {
    g_autofree char *folder = g_path_get_dirname(path);
    if (is_kaldi_list(path)) return eg_kaldi_read(folder, opts, run, err);
    if (is_fileids(path)) return eg_sphinx_corpus_read(path, opts, run, err);
    /* Spreadsheets save tables with tabs as .txt. */
    if (is_table(path) || eg_extension_rank(path, (const char *[]){"txt", nullptr}) == 0)
        return eg_manifest_read(path, opts, run, err);
    return eg_corpus_from_audio((const char *[]){path, nullptr}, opts, err);
}

static eg_corpus *read_folder(const char *folder, const eg_corpus_opts *opts, const eg_run *run, GError **err) {
    g_autofree char *recordings = g_build_filename(folder, "wav.scp", nullptr);
    if (g_file_test(recordings, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK))
        return eg_kaldi_read(folder, opts, run, err);
    g_autoptr(GPtrArray) lists = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *etc = g_build_filename(folder, "etc", nullptr);
    if (find_lists(folder, opts, lists) || find_lists(etc, opts, lists) || lists->len == 0)
        return eg_audio_folder_read(folder, opts, run, err);
    if (lists->len == 1) return read_file(lists->pdata[0], opts, run, err);
    g_ptr_array_add(lists, nullptr);
    g_autofree char *names = g_strjoinv(", ", (char **)lists->pdata);
    return eg_fail_null(err, EG_EARG, "%s has several lists of utterances; name one of %s", folder, names);
}

eg_corpus *eg_corpus_read(const char *path, const eg_corpus_opts *opts, const eg_run *run, GError **err) {
    if (!g_file_test(path, G_FILE_TEST_EXISTS)) return (void)eg_fail_errno(err, "read the corpus", path), nullptr;
    return (g_file_test(path, G_FILE_TEST_IS_DIR) ? read_folder : read_file)(path, opts, run, err);
}

static char *free_id(const eg_corpus *corpus, const char *wanted) {
    char *id = eg_as_field(wanted);
    g_autofree char *stem = g_strdup(id);
    for (size_t number = 2; eg_symbols_find(corpus->ids, id) >= 0; number++) {
        g_free(id);
        id = g_strdup_printf("%s-%zu", stem, number);
    }
    return id;
}

/* The size of the dash, ellipsis, comma or semicolon at `at`, if it can stand between two words without a space. */
static size_t divider_size(const char *at) {
    static const char *const dividers[] = {"\u2014", "\u2026", "...", "---", "--"};
    if (*at == ',' || *at == ';') return !g_ascii_isdigit(at[1]);
    for (size_t i = 0; strchr("\xe2.-", *at) && i < G_N_ELEMENTS(dividers); i++)
        if (g_str_has_prefix(at, dividers[i])) return strlen(dividers[i]);
    return 0;
}

static bool starts_word(const char *at) {
    if (g_str_has_prefix(at, "\u201c") || g_str_has_prefix(at, "\u2018") || *at == '"' || *at == '\'')
        at = g_utf8_next_char(at);
    return g_unichar_isalnum(g_utf8_get_char(at));
}

/* For g_free: prose with a space after each of those marks that has a word on either side. */
static char *with_words_apart(const char *text) {
    GString *apart = g_string_sized_new(strlen(text));
    for (const char *at = text; *at;) {
        const size_t size = divider_size(at);
        const bool divides = size && at > text && !g_ascii_isspace(at[-1]) && starts_word(at + size);
        for (const char *end = at + MAX(size, 1); at < end; at++) g_string_append_c(apart, *at);
        if (divides) g_string_append_c(apart, ' ');
    }
    return g_string_free(apart, false);
}

bool eg_corpus_add_row(eg_corpus *corpus, const eg_listing *row, const eg_corpus_opts *opts, GError **err) {
    g_autofree char *id = free_id(corpus, row->id);
    g_autofree char *speaker = eg_as_field(row->speaker ? row->speaker : opts->speaker ? opts->speaker : "");
    g_autofree char *text = row->text ? with_words_apart(row->text) : nullptr;
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    if (text) eg_split_fields(text, words), g_ptr_array_add(words, nullptr);
    const eg_utterance utterance = {id,
                                    row->audio,
                                    row->channel,
                                    row->start,
                                    row->end,
                                    .words = text ? (const char *const *)words->pdata : nullptr,
                                    .problem = row->problem ? row->problem->message : nullptr};
    return eg_corpus_add(corpus, &utterance, *speaker ? speaker : nullptr, err);
}
