/* CMU Sphinx's layout: a list of files, NAME.fileids, and a transcription of WORDS... (ID) lines beside it. */
#include "core/corpus/internal.h"

enum { FRAMES_A_SECOND = 100 };

typedef struct {
    char *text;
    const char *id; /* null if the line has none */
    size_t line;
} transcript;

typedef struct {
    const char *file, *name; /* as the list has them; the name may be null */
    double start, end;
    size_t line;
    bool is_valid;
} item;

typedef struct {
    eg_text *list, *transcription;
    GArray *items, *transcripts;
    GHashTable *by_id; /* of transcript, by folded id; null for an id that several have */
} reader;

static void clear_reader(void *object) {
    reader *r = object;
    eg_unref(r->list);
    eg_unref(r->transcription);
    g_array_unref(r->items);
    g_array_unref(r->transcripts);
    g_hash_table_unref(r->by_id);
}

/* FILE ?START END ?ID??, with the times in frames. Any other line is a file's name with spaces. */
static item parse_item(char *line, size_t number) {
    item it = {g_strdelimit(line, "\\", '/'), .end = -1, .line = number, .is_valid = true};
    g_autofree char *copy = g_strdup(line);
    g_autoptr(GPtrArray) fields = g_ptr_array_new();
    eg_split_fields(copy, fields);
    int start = 0, end = 0;
    if (fields->len < 3 || fields->len > 4 || !eg_parse_int(fields->pdata[1], &start) ||
        !eg_parse_int(fields->pdata[2], &end))
        return it;
    eg_split_fields(line, fields);
    it.name = fields->len == 4 ? fields->pdata[3] : nullptr;
    it.is_valid = start >= 0 && (end > start || end == -1);
    if (it.is_valid) it.start = (double)start / FRAMES_A_SECOND, it.end = end < 0 ? -1 : (double)end / FRAMES_A_SECOND;
    return it;
}

static bool read_transcription(reader *r, const char *encoding, GError **err) {
    static const char *const endings[] = {"transcription", "transcripts", "trans", "lsn", "trn"};
    const char *list = r->list->path;
    const int stem = (int)(strlen(list) - strlen(g_str_has_suffix(list, "ctl") ? "ctl" : "fileids"));
    for (size_t i = 0; !r->transcription && i < G_N_ELEMENTS(endings); i++) {
        g_autofree char *path = g_strdup_printf("%.*s%s", stem, list, endings[i]);
        if (g_file_test(path, G_FILE_TEST_EXISTS) && !(r->transcription = eg_text_open(path, encoding, err)))
            return false;
    }
    for (char *line = nullptr; r->transcription && (line = eg_text_line(r->transcription));)
        g_array_append_vals(r->transcripts, &((transcript){line, eg_cut_trn_id(line), r->transcription->line}), 1);
    for (size_t i = 0; i < r->transcripts->len; i++) {
        transcript *each = &g_array_index(r->transcripts, transcript, i);
        char *key = each->id ? eg_fold(each->id) : nullptr;
        if (key) g_hash_table_insert(r->by_id, key, g_hash_table_contains(r->by_id, key) ? nullptr : each);
    }
    return true;
}

/* Sphinx pairs the two files line by line. Ids come first here, so that a missing line shifts nothing. */
static const transcript *transcript_of(const reader *r, size_t number) {
    const item *it = &g_array_index(r->items, item, number);
    g_autofree char *whole = eg_fold(it->name ? it->name : it->file);
    const char *last = strrchr(whole, '/') ? strrchr(whole, '/') + 1 : whole;
    const transcript *found = g_hash_table_lookup(r->by_id, whole);
    if (found || (found = g_hash_table_lookup(r->by_id, last)) || r->items->len != r->transcripts->len) return found;
    found = &g_array_index(r->transcripts, transcript, number);
    g_autofree char *key = found->id ? eg_fold(found->id) : nullptr;
    return !key || strcmp(key, last) == 0 || strcmp(key, whole) == 0 ? found : nullptr;
}

/* For g_free: the words without the marks of sentences and silence. */
static char *spoken_words(const char *line) {
    g_autofree char *copy = g_strdup(line);
    GString *words = g_string_new("");
    for (char *rest = copy, *word = nullptr; (word = eg_next_field(&rest));)
        if (g_ascii_strcasecmp(word, "<s>") != 0 && g_ascii_strcasecmp(word, "</s>") != 0 &&
            g_ascii_strcasecmp(word, "<sil>") != 0)
            g_string_append(g_string_append_c(words, ' '), word);
    return g_string_free(words, false);
}

static bool add_item(const reader *r, eg_corpus *corpus, size_t number, const char *id, const eg_corpus_opts *opts,
                     GError **err) {
    const item *it = &g_array_index(r->items, item, number);
    g_autofree char *home = g_path_get_dirname(r->list->path);
    g_autofree char *below = g_build_filename(home, "wav", nullptr),
                    *beside = g_build_filename(home, "../wav", nullptr);
    g_autofree char *audio = eg_find_audio(it->file, (const char *[]){beside, home, below, ".", nullptr});
    g_autoptr(GError) problem = nullptr;
    r->list->line = it->line;
    if (!it->is_valid)
        (void)eg_text_fail(r->list, &problem, "expected FILE START END, in frames, with the end after the start");
    else if (!audio)
        (void)eg_text_fail(r->list, &problem, "there is no audio file for %s in %s, %s or %s", it->file, home, below,
                           beside);
    const transcript *said = transcript_of(r, number);
    if (!said && r->transcription)
        eg_corpus_warn(corpus, "%s: \"%s\" has no transcript", r->transcription->path, it->name ? it->name : it->file);
    g_autofree char *words = said ? spoken_words(said->text) : nullptr;
    g_autofree char *folder = g_path_get_dirname(it->file), *speaker = g_path_get_basename(folder);
    const eg_listing row = {it->name ? it->name : id,
                            audio ? audio : "",
                            strcmp(speaker, ".") == 0 ? nullptr : speaker,
                            words,
                            it->start,
                            it->end,
                            opts->channel,
                            problem};
    return eg_corpus_add_row(corpus, &row, opts, err);
}

/* The files are listed without extensions, so that a dot in one is part of its name. */
static eg_symbols *ids_of(const GArray *items) {
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < items->len; i++) {
        const char *file = g_array_index(items, item, i).file;
        g_ptr_array_add(paths, g_strconcat(file, eg_extension_rank(file, eg_audio_extensions) < 0 ? "." : "", nullptr));
    }
    return eg_ids_of_files((const char *const *)paths->pdata, paths->len);
}

eg_corpus *eg_sphinx_corpus_read(const char *fileids, const eg_corpus_opts *opts, const eg_run *run, GError **err) {
    eg_auto reader *r = eg_object_new(sizeof *r, clear_reader);
    *r = (reader){eg_text_open(fileids, opts->encoding, err), nullptr, g_array_new(false, false, sizeof(item)),
                  g_array_new(false, false, sizeof(transcript)),
                  g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr)};
    if (!r->list || !read_transcription(r, opts->encoding, err)) return nullptr;
    for (char *line = nullptr; (line = eg_text_line(r->list));) {
        const item it = parse_item(line, r->list->line);
        g_array_append_val(r->items, it);
    }
    eg_auto eg_symbols *ids = ids_of(r->items);
    eg_auto eg_corpus *corpus = eg_corpus_new(r->items->len, err);
    for (size_t i = 0; corpus && i < r->items->len; i++)
        if ((i % 256 == 0 && !eg_poll(run, (double)i / r->items->len, err)) ||
            !add_item(r, corpus, i, eg_symbols_name(ids, (int32_t)i), opts, err))
            return nullptr;
    return eg_ref(corpus);
}
