/* Writing a Kaldi-style folder, sorted as Kaldi's own tools require. */
#include "core/corpus/internal.h"

#include "core/base/file.h"

#include <unistd.h>

/* A draft of the folder is a tree of files by name, and each of them a tree of lines by key. */

static int compare_keys(const void *a, const void *b, [[maybe_unused]] void *context) { return strcmp(a, b); }
static void free_line(void *line) { g_string_free(line, true); }

static GTree *file_in(GTree *draft, const char *name) {
    GTree *lines = g_tree_lookup(draft, name);
    if (!lines)
        g_tree_insert(draft, g_strdup(name), lines = g_tree_new_full(compare_keys, nullptr, nullptr, free_line));
    return lines;
}

/* The line that `key` starts, made if need be. */
static GString *line_in(GTree *draft, const char *file, const char *key) {
    GTree *lines = file_in(draft, file);
    GString *line = g_tree_lookup(lines, key);
    if (!line) g_tree_insert(lines, (char *)key, line = g_string_new(key));
    return line;
}

static void add_field(GString *line, const char *field) { g_string_append(g_string_append_c(line, ' '), field); }

static void add_seconds(GString *line, double seconds) {
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    add_field(line, g_ascii_formatd(digits, sizeof digits, "%.15g", seconds));
}

static void add_audio(GTree *draft, const char *id, const eg_corpus *corpus, const eg_utterance *utterance) {
    const char *command = eg_spool_command(corpus->store->spool, utterance->audio);
    GString *line = line_in(draft, "wav.scp", id);
    add_field(line, command ? command : utterance->audio);
    if (command) add_field(line, "|");
}

/* A recording is named after its first utterance. */
static void add_segment(GTree *draft, const eg_corpus *corpus, const eg_utterance *utterance, GHashTable *recordings) {
    const char *recording = g_hash_table_lookup(recordings, utterance->audio);
    if (!recording) {
        recording = utterance->id;
        g_hash_table_insert(recordings, (char *)utterance->audio, (char *)recording);
        add_audio(draft, recording, corpus, utterance);
    }
    GString *line = line_in(draft, "segments", utterance->id);
    add_field(line, recording);
    add_seconds(line, utterance->start);
    add_seconds(line, utterance->end < 0 ? -1 : utterance->end);
    if (utterance->channel != 0) g_string_append_printf(line, " %d", utterance->channel);
}

static void add_labels(GTree *draft, const eg_corpus *corpus, const eg_utterance *utterance) {
    const char *speaker = eg_speaker_of(corpus, utterance);
    add_field(line_in(draft, "utt2spk", utterance->id), speaker);
    add_field(line_in(draft, "spk2utt", speaker), utterance->id);
    GString *transcript = utterance->words ? line_in(draft, "text", utterance->id) : nullptr;
    for (size_t i = 0; i < utterance->word_count; i++) add_field(transcript, utterance->words[i]);
    for (size_t i = 0; i < corpus->store->attributes->len; i++) {
        const eg_attribute *attribute = &g_array_index(corpus->store->attributes, eg_attribute, i);
        const char *owner = attribute->of_speaker ? speaker : utterance->id;
        const char *value = g_hash_table_lookup(attribute->values, owner);
        g_autofree char *file = g_strconcat(attribute->of_speaker ? "spk2" : "utt2", attribute->name, nullptr);
        if (value) g_string_printf(line_in(draft, file, owner), "%s %s", owner, value);
    }
}

static bool fill_draft(GTree *draft, const eg_corpus *corpus, GError **err) {
    g_autoptr(GPtrArray) ids = g_ptr_array_new();
    bool segmented = false;
    for (const eg_utterance *each = corpus->utterances; each < corpus->utterances + corpus->count; each++) {
        if (each->problem) continue;
        if (strpbrk(each->audio, "\r\n"))
            return eg_fail(err, EG_EARG, "wav.scp cannot name the audio of \"%s\": its path has a line break",
                           each->id);
        g_ptr_array_add(ids, (char *)each->id);
        segmented |= each->start > 0 || each->end >= 0 || each->channel != 0;
    }
    g_ptr_array_sort(ids, eg_compare_names);
    file_in(draft, "wav.scp");
    g_autoptr(GHashTable) recordings = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < ids->len; i++) {
        const eg_utterance *utterance = &corpus->utterances[eg_symbols_find(corpus->ids, ids->pdata[i])];
        if (segmented)
            add_segment(draft, corpus, utterance, recordings);
        else
            add_audio(draft, utterance->id, corpus, utterance);
        add_labels(draft, corpus, utterance);
    }
    return true;
}

static bool write_lines(const char *path, GTree *lines, GError **err) {
    g_autoptr(GString) contents = g_string_new("");
    for (GTreeNode *node = g_tree_node_first(lines); node; node = g_tree_node_next(node))
        g_string_append_c(g_string_append(contents, ((GString *)g_tree_node_value(node))->str), '\n');
    return eg_file_write(path, contents->str, contents->len, err);
}

/* wav.scp sorts last, so a folder that a crash left unfinished is not taken for a corpus. */
static bool write_draft(GTree *draft, const char *folder, GError **err) {
    g_autoptr(GPtrArray) written = g_ptr_array_new_with_free_func(g_free);
    for (GTreeNode *node = g_tree_node_first(draft); node; node = g_tree_node_next(node)) {
        char *path = g_build_filename(folder, g_tree_node_key(node), nullptr);
        g_ptr_array_add(written, path);
        if (write_lines(path, g_tree_node_value(node), err)) continue;
        for (size_t i = 0; i + 1 < written->len; i++) unlink(written->pdata[i]);
        return false;
    }
    return true;
}

bool eg_corpus_write(const eg_corpus *corpus, const char *folder, GError **err) {
    g_autoptr(GTree) draft = g_tree_new_full(compare_keys, nullptr, g_free, (GDestroyNotify)g_tree_unref);
    if (!fill_draft(draft, corpus, err)) return false;
    if (g_mkdir_with_parents(folder, 0777) != 0) return eg_fail_errno(err, "make the folder", folder);
    g_autoptr(GPtrArray) old = eg_kaldi_files(folder, err);
    if (!old) return false;
    if (old->len > 0)
        return eg_fail(err, EG_EIO, "%s already holds a corpus's %s; write to a new folder", folder,
                       (const char *)old->pdata[0]);
    return write_draft(draft, folder, err);
}
