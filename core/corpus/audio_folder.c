/* A tree of audio files, with a transcript for each or, as in LibriSpeech, one list of them for each folder. */
#include "core/corpus/internal.h"

#include "core/corpus/table.h"

#include <sys/stat.h>

typedef struct {
    char *path;
    int rank; /* of its extension */
    bool used;
} file;

typedef struct {
    const char *root;
    const eg_corpus_opts *opts;
    const eg_run *run;
    eg_corpus *corpus;
    GHashTable *visited;             /* folders, by device and inode: links can make loops */
    GHashTable *audio, *transcripts; /* of file, by path under NFC without the extension */
    GPtrArray *stems;                /* the keys of `audio`, in order */
    GHashTable *listed;              /* of eg_entry from *.trans.txt, by the same keys */
    GPtrArray *lists;                /* the tables that hold those */
    GHashTable *strays; /* transcripts with no audio beside them, by name alone; null for a name that several have */
} reader;

static void clear_reader(void *object) {
    reader *r = object;
    eg_unref(r->corpus);
    g_hash_table_unref(r->visited);
    g_hash_table_unref(r->audio);
    g_hash_table_unref(r->transcripts);
    g_ptr_array_unref(r->stems);
    g_hash_table_unref(r->listed);
    g_ptr_array_unref(r->lists);
    g_hash_table_unref(r->strays);
}

static void free_file(void *each) {
    g_free(((file *)each)->path);
    g_free(each);
}

GPtrArray *eg_folder_names(const char *folder, GError **err) {
    g_autoptr(GDir) listing = g_dir_open(folder, 0, nullptr);
    if (!listing) return (void)eg_fail_errno(err, "read the corpus folder", folder), nullptr;
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    for (const char *name = nullptr; (name = g_dir_read_name(listing));)
        if (*name != '.') g_ptr_array_add(names, g_strdup(name));
    g_ptr_array_sort(names, eg_compare_names);
    return names;
}

/* Of files that differ only in their extensions, the best is kept. */
static void note_file(GHashTable *files, GPtrArray *order, const char *path, int rank) {
    /* Bytes that are not UTF-8 are kept, or two such names could become one. */
    g_autofree char *stem = g_utf8_validate(path, -1, nullptr) ? eg_normalise(path) : g_strdup(path);
    *strrchr(stem, '.') = '\0';
    const file *rival = g_hash_table_lookup(files, stem);
    if (rival && rival->rank <= rank) return;
    if (order && !rival) g_ptr_array_add(order, stem);
    g_hash_table_insert(files, g_steal_pointer(&stem), g_memdup2(&(file){g_strdup(path), rank}, sizeof(file)));
}

static void note_list(const reader *r, const char *folder, const char *path) {
    g_autoptr(GError) error = nullptr;
    eg_table *list = eg_table_read(path, r->opts->encoding, &error);
    if (!list) return eg_corpus_warn(r->corpus, "%s", error->message);
    g_ptr_array_add(r->lists, list);
    for (eg_entry *entry = list->entries; entry < list->entries + list->count; entry++) {
        g_autofree char *stem = g_build_filename(folder, entry->key, nullptr);
        if (eg_entry_check(list, entry, &error))
            g_hash_table_insert(r->listed, eg_normalise(stem), entry);
        else
            eg_corpus_warn(r->corpus, "%s", error->message);
        g_clear_error(&error);
    }
}

static bool is_new_folder(const reader *r, const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode) &&
           g_hash_table_add(r->visited, g_strdup_printf("%ju %ju", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino));
}

/* Notes a folder's files, and appends its own folders to `folders`. */
static bool scan(const reader *r, const char *folder, GPtrArray *folders, GError **err) {
    g_autoptr(GPtrArray) names = eg_folder_names(folder, err);
    for (size_t i = 0; names && i < names->len; i++) {
        const char *name = names->pdata[i];
        g_autofree char *path = g_build_filename(folder, name, nullptr);
        int rank = eg_extension_rank(name, eg_audio_extensions);
        if (rank >= 0)
            note_file(r->audio, r->stems, path, rank);
        else if (g_str_has_suffix(name, ".trans.txt"))
            note_list(r, folder, path);
        else if ((rank = eg_extension_rank(name, eg_transcript_extensions)) >= 0)
            note_file(r->transcripts, nullptr, path, rank);
        else if (strcmp(name, "wav.scp") == 0)
            eg_corpus_warn(r->corpus, "%s is a Kaldi-style corpus, whose files are read only if you name it", folder);
        else if (strcmp(name, "__MACOSX") != 0 && is_new_folder(r, path))
            g_ptr_array_add(folders, g_steal_pointer(&path));
    }
    return names != nullptr;
}

static bool scan_tree(const reader *r, GError **err) {
    g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);
    is_new_folder(r, r->root);
    if (!scan(r, r->root, folders, err)) return false;
    for (size_t i = 0; i < folders->len; i++) {
        g_autoptr(GError) error = nullptr;
        if (!eg_poll(r->run, EG_UNKNOWN_FRACTION, err)) return false;
        if (!scan(r, folders->pdata[i], folders, &error)) eg_corpus_warn(r->corpus, "%s", error->message);
    }
    g_ptr_array_sort(r->stems, eg_compare_names);
    return true;
}

static const char *name_in(const char *stem) { return strrchr(stem, '/') + 1; }

/* Some corpora keep transcripts in a tree of their own, as txt/ beside wav/. A name must then leave no doubt. */
static void find_strays(const reader *r) {
    GHashTableIter each;
    g_hash_table_iter_init(&each, r->transcripts);
    for (void *stem = nullptr, *transcript = nullptr; g_hash_table_iter_next(&each, &stem, &transcript);) {
        char *name = (char *)name_in(stem);
        if (!g_hash_table_contains(r->audio, stem))
            g_hash_table_insert(r->strays, name, g_hash_table_contains(r->strays, name) ? nullptr : transcript);
    }
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; g_hash_table_size(r->strays) > 0 && i < r->stems->len; i++) {
        char *name = (char *)name_in(r->stems->pdata[i]);
        if (!g_hash_table_add(names, name)) g_hash_table_remove(r->strays, name);
    }
}

/* For g_free: the folders between the root and a file, but for those that only say "audio"; null if there are none. */
static char *speaker_of(const reader *r, const char *path) {
    static const char *const plain[] = {"", "wav", "wavs", "wav48", "flac", "audio", "clips", "recordings", nullptr};
    g_auto(GStrv) parts = g_strsplit(path + strlen(r->root), "/", -1);
    g_autoptr(GString) speaker = g_string_new("");
    for (char **part = parts; *part && part[1]; part++) {
        g_autofree char *folded = eg_fold(*part);
        if (!g_strv_contains(plain, folded)) g_string_append_printf(speaker, "%s%s", speaker->len ? "-" : "", *part);
    }
    return speaker->len ? g_strdup(speaker->str) : nullptr;
}

/* LibriSpeech's ids are SPEAKER-CHAPTER-NUMBER. */
static bool add_listed(const reader *r, eg_listing row, eg_entry *entry, GError **err) {
    g_auto(GStrv) parts = g_strsplit(entry->key, "-", -1);
    const bool is_usual = g_strv_length(parts) == 3;
    if (is_usual) row.speaker = parts[0];
    row.text = g_steal_pointer(&entry->value);
    if (!eg_corpus_add_row(r->corpus, &row, r->opts, err)) return false;
    if (is_usual) eg_corpus_tag(r->corpus, "chapter", parts[1]);
    return true;
}

static bool add_recording(const reader *r, const char *stem, const char *id, GError **err) {
    const file *audio = g_hash_table_lookup(r->audio, stem);
    g_autofree char *speaker = speaker_of(r, audio->path);
    const eg_listing row = {id, audio->path, speaker, .end = -1, .channel = r->opts->channel};
    eg_entry *entry = g_hash_table_lookup(r->listed, stem);
    if (entry) return add_listed(r, row, entry, err);
    file *transcript = g_hash_table_lookup(r->transcripts, stem);
    if (!transcript) transcript = g_hash_table_lookup(r->strays, name_in(stem));
    if (!transcript) return eg_corpus_add_row(r->corpus, &row, r->opts, err);
    transcript->used = true;
    return eg_corpus_add_transcribed(r->corpus, &row, transcript->path, r->opts, err);
}

static void warn_of_unused(const reader *r) {
    const char *first = nullptr;
    size_t count = 0;
    GHashTableIter each;
    g_hash_table_iter_init(&each, r->transcripts);
    for (void *value = nullptr; g_hash_table_iter_next(&each, nullptr, &value);) {
        const file *transcript = value;
        g_autofree char *name = g_ascii_strdown(name_in(transcript->path), -1);
        if (transcript->used || g_str_has_prefix(name, "readme") || g_str_has_prefix(name, "licen")) continue;
        count++;
        if (!first || strcmp(transcript->path, first) < 0) first = transcript->path;
    }
    if (count == 1) eg_corpus_warn(r->corpus, "%s has no audio file of the same name", first);
    if (count > 1) eg_corpus_warn(r->corpus, "%s (like %zu more) has no audio file of the same name", first, count - 1);
}

static void warn_of_unused_lines(const reader *r, const eg_table *list) {
    for (const eg_entry *entry = list->entries; entry < list->entries + list->count; entry++)
        if (entry->value && !entry->clash)
            eg_corpus_warn(r->corpus, "%s:%zu: \"%s\" has no audio file", list->text->path, entry->line, entry->key);
}

/* LibriSpeech's SPEAKERS.TXT, up to three folders above, has lines of ID | SEX | SUBSET | MINUTES | NAME. */
static void read_genders(const reader *r) {
    static const char *const places[] = {".", "..", "../..", "../../.."};
    eg_auto eg_text *text = nullptr;
    for (size_t i = 0; !text && i < G_N_ELEMENTS(places); i++) {
        g_autofree char *path = g_build_filename(r->root, places[i], "SPEAKERS.TXT", nullptr);
        text = eg_text_open(path, r->opts->encoding, nullptr);
    }
    for (char *line = nullptr; text && (line = eg_text_line(text));) {
        const char *speaker = eg_next_field((g_strdelimit(line, "|", ' '), &line)), *sex = eg_next_field(&line);
        if (sex && eg_symbols_find(r->corpus->speakers, speaker) >= 0)
            eg_corpus_set_attribute(r->corpus, "gender", true, speaker, (char[]){g_ascii_tolower(*sex), '\0'});
    }
}

static bool add_recordings(const reader *r, GError **err) {
    const size_t count = r->stems->len;
    g_autofree const char **paths = g_new(const char *, count);
    for (size_t i = 0; i < count; i++) paths[i] = ((file *)g_hash_table_lookup(r->audio, r->stems->pdata[i]))->path;
    eg_auto eg_symbols *ids = eg_ids_of_files(paths, count);
    for (size_t i = 0; i < count; i++)
        if ((i % 256 == 0 && !eg_poll(r->run, (double)i / (double)count, err)) ||
            !add_recording(r, r->stems->pdata[i], eg_symbols_name(ids, (int32_t)i), err))
            return false;
    return true;
}

eg_corpus *eg_audio_folder_read(const char *folder, const eg_corpus_opts *opts, const eg_run *run, GError **err) {
    g_autofree char *root = g_build_filename(folder, "/", nullptr);
    eg_auto reader *r = eg_object_new(sizeof *r, clear_reader);
    *r = (reader){root,
                  opts,
                  run,
                  eg_corpus_new(0, nullptr),
                  g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr),
                  g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_file),
                  g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_file),
                  g_ptr_array_new(),
                  g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr),
                  g_ptr_array_new_with_free_func((GDestroyNotify)eg_unref),
                  g_hash_table_new(g_str_hash, g_str_equal)};
    if (!scan_tree(r, err)) return nullptr;
    const GPtrArray *warnings = r->corpus->store->warnings;
    if (r->stems->len == 0)
        return eg_fail_null(err, EG_EFORMAT, "%s is not a corpus: it has no wav.scp, manifest or audio files%s%s",
                            folder, warnings->len ? "; " : "", warnings->len ? (const char *)warnings->pdata[0] : "");
    find_strays(r);
    if (!add_recordings(r, err)) return nullptr;
    for (size_t i = 0; i < r->lists->len; i++) warn_of_unused_lines(r, r->lists->pdata[i]);
    if (r->lists->len > 0)
        read_genders(r);
    else
        warn_of_unused(r);
    return eg_ref(r->corpus);
}
