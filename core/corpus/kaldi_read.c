/* Reading a Kaldi-style folder. */
#include "core/corpus/internal.h"

#include "core/corpus/table.h"

typedef struct {
    const char *folder;
    const eg_corpus_opts *opts;
    eg_table *recordings, *segments, *transcripts, *speakers; /* all but the first may be null */
    eg_corpus *corpus;
} reader;

static void clear_reader(void *object) {
    reader *r = object;
    eg_unref(r->recordings);
    eg_unref(r->segments);
    eg_unref(r->transcripts);
    eg_unref(r->speakers);
    eg_unref(r->corpus);
}

/* Leaves *table null if there is no such file. */
static bool read_table(const reader *r, const char *name, eg_table **table, GError **err) {
    g_autofree char *path = g_build_filename(r->folder, name, nullptr);
    const bool exists = g_file_test(path, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK);
    return !exists || (*table = eg_table_read(path, r->opts->encoding, err));
}

/* utt2spk, or else spk2utt turned round. */
static bool read_speakers(reader *r, GError **err) {
    if (!read_table(r, "utt2spk", &r->speakers, err)) return false;
    g_autofree char *path = g_build_filename(r->folder, "spk2utt", nullptr);
    if (r->speakers || !g_file_test(path, G_FILE_TEST_EXISTS)) return true;
    eg_auto eg_text *text = eg_text_open(path, r->opts->encoding, err);
    if (!text) return false;
    r->speakers = eg_table_new(text);
    for (char *line = nullptr; (line = eg_text_line(text));) {
        const eg_entry speaker = {.value = eg_next_field(&line), .line = text->line};
        for (const char *id = nullptr; (id = eg_next_field(&line));)
            if (!eg_table_add(r->speakers, id, &speaker, err)) return false;
    }
    return true;
}

static char *without_quotes(const char *value) {
    const size_t length = strlen(value);
    const bool quoted = length > 2 && strchr("\"'", value[0]) && value[length - 1] == value[0];
    return quoted ? g_strndup(value + 1, length - 2) : g_strdup(value);
}

/* For g_free: the command of an entry that ends in |, or null. */
static char *command_of(const eg_entry *entry) {
    return g_str_has_suffix(entry->value, "|") ? g_strchomp(g_strndup(entry->value, strlen(entry->value) - 1))
                                               : nullptr;
}

/* For g_free: the file that a command only decodes, as in Kaldi's recipe for LibriSpeech; or null. */
static char *flac_file_of(const char *command) {
    static const char decoder[] = "flac -c -d -s ";
    const char *file = g_str_has_prefix(command, decoder) ? command + strlen(decoder) : nullptr;
    return file && *file != '-' && !strpbrk(file, " \t|&;<>()$`\\\"'*?[#~") ? g_strdup(file) : nullptr;
}

static bool run_commands(const reader *r, const eg_run *run, GError **err) {
    g_autoptr(GPtrArray) commands = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; r->opts->allow_commands && i < r->recordings->count; i++) {
        g_autofree char *command = command_of(&r->recordings->entries[i]);
        g_autofree char *file = command ? flac_file_of(command) : nullptr;
        if (command && !file) g_ptr_array_add(commands, g_steal_pointer(&command));
    }
    return commands->len == 0 || (r->corpus->store->spool = eg_spool_run(commands, run, err));
}

static bool find_output(const reader *r, const eg_entry *entry, const char *command, char **audio, GError **problem) {
    if (!r->opts->allow_commands)
        return eg_entry_fail(r->recordings, entry, problem,
                             "this is a command; if you trust the corpus, -allowCommands runs it");
    *audio = g_strdup(eg_spool_file(r->corpus->store->spool, command, problem));
    return *audio || eg_fail_within(problem, "%s:%zu: ", r->recordings->text->path, entry->line);
}

static bool find_audio(const reader *r, const eg_entry *entry, char **audio, GError **problem) {
    const eg_table *table = r->recordings;
    if (!eg_entry_check(table, entry, problem)) return false;
    if (!*entry->value) return eg_entry_fail(table, entry, problem, "no audio file follows \"%s\"", entry->key);
    g_autofree char *command = command_of(entry);
    g_autofree char *path = command ? flac_file_of(command) : without_quotes(entry->value);
    if (!path) return find_output(r, entry, command, audio, problem);
    if (g_path_is_absolute(path) || g_file_test(path, G_FILE_TEST_EXISTS)) return *audio = g_steal_pointer(&path), true;
    g_autofree char *beside = g_build_filename(r->folder, path, nullptr);
    if (g_file_test(beside, G_FILE_TEST_EXISTS)) return *audio = g_steal_pointer(&beside), true;
    return eg_entry_fail(table, entry, problem, "%s is neither in the working folder nor in %s", path, r->folder);
}

/* RECORDING START END ?CHANNEL? */
static bool read_segment(const reader *r, eg_entry *segment, eg_utterance *utterance, char **audio, GError **problem) {
    const eg_table *table = r->segments;
    if (!eg_entry_check(table, segment, problem)) return false;
    g_autoptr(GPtrArray) fields = g_ptr_array_new();
    eg_split_fields(segment->value, fields);
    char **field = (char **)fields->pdata;
    double start = 0, end = 0;
    int channel = utterance->channel;
    if (fields->len < 3 || fields->len > 4 || !eg_parse_real(field[1], &start) || !eg_parse_real(field[2], &end) ||
        (fields->len == 4 && (!eg_parse_int(field[3], &channel) || channel < -1)))
        return eg_entry_fail(table, segment, problem,
                             "expected UTTERANCE RECORDING START END, in seconds such as 1.25");
    if (start < 0 || (end <= start && end != -1))
        return eg_entry_fail(table, segment, problem, "a segment cannot run from %s to %s", field[1], field[2]);
    utterance->start = start;
    utterance->end = end;
    utterance->channel = channel;
    g_autofree char *name = eg_normalise(field[0]);
    const eg_entry *recording = eg_table_find(r->recordings, name);
    if (!recording) return eg_entry_fail(table, segment, problem, "wav.scp has no recording \"%s\"", name);
    eg_corpus_set_attribute(r->corpus, "recording", false, utterance->id, name);
    return find_audio(r, recording, audio, problem);
}

static bool find_source(const reader *r, eg_utterance *utterance, char **audio, GError **problem) {
    eg_entry *entry = eg_table_find(r->segments ? r->segments : r->recordings, utterance->id);
    if (entry)
        return r->segments ? read_segment(r, entry, utterance, audio, problem) : find_audio(r, entry, audio, problem);
    return eg_entry_fail(r->transcripts, eg_table_find(r->transcripts, utterance->id), problem,
                         "\"%s\" has a transcript but is not in %s", utterance->id,
                         r->segments ? "segments" : "wav.scp");
}

static bool find_speaker(const reader *r, const char *id, const char **speaker, GError **problem) {
    eg_entry *entry = eg_table_find(r->speakers, id);
    if (!entry && r->speakers && !r->opts->speaker)
        eg_corpus_warn(r->corpus, "%s: \"%s\" is missing, so it is its own speaker", r->speakers->text->path, id);
    if (!entry) return true;
    if (!eg_entry_check(r->speakers, entry, problem)) return false;
    const char *name = eg_next_field(&entry->value);
    if (!name || *entry->value)
        return eg_entry_fail(r->speakers, entry, problem, "expected UTTERANCE SPEAKER, with no space in either");
    *speaker = name;
    return true;
}

static bool find_words(const reader *r, eg_utterance *utterance, GPtrArray *words, GError **problem) {
    eg_entry *entry = eg_table_find(r->transcripts, utterance->id);
    if (!entry && r->transcripts)
        eg_corpus_warn(r->corpus, "%s: \"%s\" has no transcript", r->transcripts->text->path, utterance->id);
    if (!entry) return true;
    if (!eg_entry_check(r->transcripts, entry, problem)) return false;
    eg_split_fields(entry->value, words);
    g_ptr_array_add(words, nullptr);
    utterance->words = (const char *const *)words->pdata;
    return true;
}

/* Keeps all that can be known of a bad utterance, and its first problem: it can still be scored. */
static bool add_utterance(const reader *r, const char *id, GPtrArray *words, GError **err) {
    eg_utterance utterance = {id, .channel = r->opts->channel, .end = -1};
    g_autofree char *audio = nullptr;
    g_autoptr(GError) problem = nullptr;
    const char *speaker = r->opts->speaker;
    find_words(r, &utterance, words, &problem);
    find_source(r, &utterance, &audio, problem ? nullptr : &problem);
    find_speaker(r, id, &speaker, problem ? nullptr : &problem);
    utterance.audio = audio ? audio : "";
    utterance.problem = problem ? problem->message : nullptr;
    return eg_corpus_add(r->corpus, &utterance, speaker, err);
}

/* Every id that has audio or a transcript, sorted. */
static GPtrArray *list_ids(const reader *r) {
    const eg_table *sources = r->segments ? r->segments : r->recordings;
    GPtrArray *ids = g_ptr_array_new();
    for (size_t i = 0; i < sources->count; i++) g_ptr_array_add(ids, (char *)sources->entries[i].key);
    for (size_t i = 0; r->transcripts && i < r->transcripts->count; i++) {
        const char *id = r->transcripts->entries[i].key;
        if (!eg_table_find(sources, id)) g_ptr_array_add(ids, (char *)id);
    }
    g_ptr_array_sort(ids, eg_compare_names);
    return ids;
}

/* Whether the entry is about one of `owners`; a warning if not. */
static bool is_known(const reader *r, const eg_table *table, const eg_entry *entry, const eg_symbols *owners) {
    if (eg_symbols_find(owners, entry->key) >= 0) return true;
    eg_corpus_warn(r->corpus, "%s:%zu: there is no %s \"%s\"", table->text->path, entry->line,
                   owners == r->corpus->ids ? "utterance" : "speaker", entry->key);
    return false;
}

/* No utterance depends on an attribute, so every fault in one is a warning. */
static void read_attribute(const reader *r, const char *file) {
    eg_auto eg_table *table = nullptr;
    g_autoptr(GError) error = nullptr;
    if (!read_table(r, file, &table, &error)) eg_corpus_warn(r->corpus, "%s", error->message);
    const bool of_speaker = g_str_has_prefix(file, "spk2");
    for (size_t i = 0; table && i < table->count; i++) {
        const eg_entry *entry = &table->entries[i];
        if (!eg_entry_check(table, entry, &error))
            eg_corpus_warn(r->corpus, "%s", error->message);
        else if (is_known(r, table, entry, of_speaker ? r->corpus->speakers : r->corpus->ids))
            eg_corpus_set_attribute(r->corpus, file + strlen("spk2"), of_speaker, entry->key, entry->value);
        g_clear_error(&error);
    }
}

GPtrArray *eg_kaldi_files(const char *folder, GError **err) {
    GPtrArray *names = eg_folder_names(folder, err);
    g_autoptr(GRegex) pattern =
        g_regex_new("^(wav\\.scp|text|segments|(spk|utt)2[\\w\\x80-\\xff-]+)$", G_REGEX_RAW, 0, nullptr);
    for (guint i = names ? names->len : 0; i-- > 0;)
        if (!g_regex_match(pattern, names->pdata[i], 0, nullptr)) g_ptr_array_remove_index(names, i);
    return names;
}

static bool read_tables(reader *r, GError **err) {
    g_autofree char *path = g_build_filename(r->folder, "wav.scp", nullptr);
    if (!(r->recordings = eg_table_read(path, r->opts->encoding, err))) return false;
    return read_table(r, "segments", &r->segments, err) && read_table(r, "text", &r->transcripts, err) &&
           read_speakers(r, err);
}

eg_corpus *eg_kaldi_read(const char *folder, const eg_corpus_opts *opts, const eg_run *run, GError **err) {
    eg_auto reader *r = eg_object_new(sizeof *r, clear_reader);
    *r = (reader){folder, opts};
    g_autoptr(GPtrArray) files = eg_kaldi_files(folder, err);
    if (!files || !read_tables(r, err)) return nullptr;
    g_autoptr(GPtrArray) ids = list_ids(r);
    if (!(r->corpus = eg_corpus_new(ids->len, err)) || !run_commands(r, run, err)) return nullptr;
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    for (size_t i = 0; i < ids->len; i++)
        if ((i % 1024 == 0 && !eg_poll(run, (double)i / ids->len, err)) || !add_utterance(r, ids->pdata[i], words, err))
            return nullptr;
    for (size_t i = 0; r->speakers && i < r->speakers->count; i++)
        is_known(r, r->speakers, &r->speakers->entries[i], r->corpus->ids);
    for (size_t i = 0; i < files->len; i++) {
        const char *file = files->pdata[i];
        if (file[3] == '2' && strcmp(file, "utt2spk") != 0 && strcmp(file, "spk2utt") != 0) read_attribute(r, file);
    }
    return eg_ref(r->corpus);
}
