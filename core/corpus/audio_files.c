/* Audio files: which they are, what their utterances are called, and a corpus of loose ones. */
#include "core/corpus/internal.h"

const char *const eg_audio_extensions[] = {"wav", "flac", "sph", "nist", "aiff", "aif",  "aifc",
                                           "au",  "caf",  "w64", "ogg",  "oga",  "opus", "mp3",
                                           "gsm", "m4a",  "aac", "wma",  "webm", nullptr};

int eg_extension_rank(const char *name, const char *const *extensions) {
    const char *dot = strrchr(name, '.');
    for (int i = 0; dot && extensions[i]; i++)
        if (g_ascii_strcasecmp(dot + 1, extensions[i]) == 0) return i;
    return -1;
}

static bool is_there(const char *path) {
    return g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_DIR);
}

static char *with_extension(const char *path) {
    if (is_there(path)) return g_strdup(path);
    for (const char *const *extension = eg_audio_extensions; *extension; extension++) {
        g_autofree char *lower = g_strconcat(path, ".", *extension, nullptr);
        if (is_there(lower)) return g_steal_pointer(&lower);
        for (char *at = lower + strlen(path); *at; at++) *at = g_ascii_toupper(*at);
        if (is_there(lower)) return g_steal_pointer(&lower);
    }
    return nullptr;
}

char *eg_find_audio(const char *name, const char *const *folders) {
    if (g_path_is_absolute(name)) return with_extension(name);
    for (; *folders; folders++) {
        if (!g_file_test(*folders, G_FILE_TEST_IS_DIR)) continue;
        g_autofree char *path = g_build_filename(*folders, name, nullptr);
        char *found = with_extension(path);
        if (found) return found;
    }
    return nullptr;
}

char *eg_as_field(const char *text) {
    g_autofree char *composed = eg_normalise(text);
    g_autoptr(GPtrArray) fields = g_ptr_array_new();
    eg_split_fields(composed, fields);
    g_ptr_array_add(fields, nullptr);
    return g_strjoinv("_", (char **)fields->pdata);
}

/* The last part of a path as one field. */
static char *field_from(const char *path, bool drop_extension) {
    g_autofree char *name = g_path_get_basename(path);
    char *dot = strrchr(name, '.');
    if (drop_extension && dot && dot != name) *dot = '\0';
    g_autofree char *field = eg_as_field(name);
    return g_strdup(*field ? field : "_");
}

/* For a file whose name another has too: FOLDER-NAME, or else that with the first free number from 2. */
static const char *longer_id(const char *path, const char *name, eg_symbols *taken, GHashTable *last_numbers) {
    g_autofree char *whole = g_canonicalize_filename(path, nullptr);
    g_autofree char *parent = g_path_get_dirname(whole);
    g_autofree char *folder = field_from(parent, false);
    char *stem = g_strconcat(folder, "-", name, nullptr);
    int number = MAX(GPOINTER_TO_INT(g_hash_table_lookup(last_numbers, stem)), 1);
    g_autoptr(GString) id = g_string_new(stem);
    while (eg_symbols_find(taken, id->str) >= 0) g_string_printf(id, "%s-%d", stem, ++number);
    g_hash_table_insert(last_numbers, stem, GINT_TO_POINTER(number));
    return eg_symbols_name(taken, eg_symbols_add(taken, id->str));
}

eg_symbols *eg_ids_of_files(const char *const *paths, size_t count) {
    eg_auto eg_symbols *taken = eg_symbols_new();
    g_autofree int32_t *names = g_new(int32_t, count);
    g_autofree size_t *uses = g_new0(size_t, count);
    for (size_t i = 0; i < count; i++) {
        g_autofree char *name = field_from(paths[i], true);
        names[i] = eg_symbols_add(taken, name);
        uses[names[i]]++;
    }
    eg_symbols *ids = eg_symbols_new();
    g_autoptr(GHashTable) last_numbers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    for (size_t i = 0; i < count; i++) {
        const char *name = eg_symbols_name(taken, names[i]);
        eg_symbols_add(ids, uses[names[i]] == 1 ? name : longer_id(paths[i], name, taken, last_numbers));
    }
    return ids;
}

/* For g_free: the best transcript that has the name of the audio and lies beside it, or null. */
static char *transcript_beside(const char *audio) {
    static const char *const spellings[] = {"txt", "TXT", "lab", "LAB", "TextGrid", "textgrid", "Textgrid", "TEXTGRID"};
    if (eg_extension_rank(audio, eg_audio_extensions) < 0) return nullptr;
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++) {
        g_autofree char *path = g_strdup_printf("%.*s.%s", (int)(strrchr(audio, '.') - audio), audio, spellings[i]);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR)) return g_steal_pointer(&path);
    }
    return nullptr;
}

eg_corpus *eg_corpus_from_audio(const char *const *paths, const eg_corpus_opts *opts, GError **err) {
    const size_t count = g_strv_length((char **)paths);
    eg_auto eg_corpus *corpus = eg_corpus_new(count, err);
    if (!corpus) return nullptr;
    eg_auto eg_symbols *ids = eg_ids_of_files(paths, count);
    for (size_t i = 0; i < count; i++) {
        if (!*paths[i]) return eg_fail_null(err, EG_EARG, "the name of audio file %zu is empty", i + 1);
        const eg_listing row = {eg_symbols_name(ids, (int32_t)i), paths[i], .end = -1, .channel = opts->channel};
        g_autofree char *transcript = opts->audio_only ? nullptr : transcript_beside(paths[i]);
        if (transcript ? !eg_corpus_add_transcribed(corpus, &row, transcript, opts, err)
                       : !eg_corpus_add_row(corpus, &row, opts, err))
            return nullptr;
    }
    return eg_ref(corpus);
}
