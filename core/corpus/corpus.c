#include "core/corpus/internal.h"

static void clear_attribute(void *attribute) { g_hash_table_unref(((eg_attribute *)attribute)->values); }

static void clear_store(void *object) {
    eg_corpus_store *store = object;
    eg_unref(store->strings);
    g_ptr_array_unref(store->word_lists);
    g_array_unref(store->attributes);
    g_ptr_array_unref(store->warnings);
    eg_unref(store->spool);
}

static eg_corpus_store *new_store(void) {
    eg_corpus_store *store = eg_object_new(sizeof *store, clear_store);
    *store = (eg_corpus_store){eg_symbols_new(), g_ptr_array_new_with_free_func(g_free),
                               g_array_new(false, false, sizeof(eg_attribute)), g_ptr_array_new_with_free_func(g_free)};
    g_array_set_clear_func(store->attributes, clear_attribute);
    return store;
}

static const char *stored(eg_corpus_store *store, const char *text) {
    return text ? eg_symbols_name(store->strings, eg_symbols_add(store->strings, text)) : nullptr;
}

static void clear_corpus(void *object) {
    eg_corpus *corpus = object;
    eg_unref(corpus->feature_cache);
    eg_unref(corpus->ids);
    eg_unref(corpus->speakers);
    g_free(corpus->utterances);
    eg_unref(corpus->store);
    eg_unref(corpus->whole);
}

/* Takes over the reference to `store`. */
static eg_corpus *new_corpus(size_t capacity, eg_corpus_store *store) {
    eg_corpus *corpus = eg_object_new(sizeof *corpus, clear_corpus);
    *corpus = (eg_corpus){eg_symbols_new(), eg_symbols_new(), g_new(eg_utterance, capacity + 1),
                          .capacity = capacity + 1, .store = store};
    return corpus;
}

eg_corpus *eg_corpus_new(size_t capacity, GError **err) {
    return eg_check_size(capacity, sizeof(eg_utterance), err) ? new_corpus(capacity, new_store()) : nullptr;
}

static void append(eg_corpus *corpus, eg_utterance utterance, const char *speaker) {
    utterance.id = eg_symbols_name(corpus->ids, eg_symbols_add(corpus->ids, utterance.id));
    utterance.speaker = eg_symbols_add(corpus->speakers, speaker);
    corpus->utterances[corpus->count++] = utterance;
}

static bool check_field(const char *what, const char *text, GError **err) {
    const char *at = text;
    while (g_ascii_isgraph(*at)) at++;
    if (at > text && !*at) return true;
    g_autofree char *copy = g_strdup(text);
    const char *field = eg_next_field(&(char *){copy});
    return (field && strcmp(field, text) == 0) ||
           eg_fail(err, EG_EARG, "%s cannot be empty or hold white space, as \"%.60s\" does", what, text);
}

static bool store_words(eg_corpus_store *store, eg_utterance *utterance, GError **err) {
    const size_t count = g_strv_length((char **)utterance->words);
    const char **words = g_new0(const char *, count + 1);
    g_ptr_array_add(store->word_lists, words);
    for (size_t i = 0; i < count; i++) {
        if (!check_field("a word", utterance->words[i], err)) return false;
        words[i] = stored(store, utterance->words[i]);
    }
    utterance->words = words;
    utterance->word_count = count;
    return true;
}

/* Not g_canonicalize_filename: dropping ".." is wrong after a link. */
static char *absolute(const char *path) {
    if (!*path || g_path_is_absolute(path)) return g_strdup(path);
    g_autofree char *here = g_get_current_dir();
    return g_build_filename(here, path, nullptr);
}

bool eg_corpus_add(eg_corpus *corpus, const eg_utterance *utterance, const char *speaker, GError **err) {
    g_autofree char *id = eg_normalise(utterance->id);
    g_autofree char *name = eg_normalise(speaker ? speaker : id);
    if (!check_field("an id", id, err) || !check_field("a speaker's name", name, err)) return false;
    if (eg_symbols_find(corpus->ids, id) >= 0)
        return eg_fail(err, EG_ENAME, "there is already an utterance named \"%s\"", id);
    if (!eg_reserve(&corpus->utterances, &corpus->capacity, corpus->count + 1, sizeof *utterance, err)) return false;
    g_autofree char *audio = absolute(utterance->audio);
    eg_utterance copy = *utterance;
    copy.id = id;
    copy.audio = stored(corpus->store, audio);
    copy.problem = stored(corpus->store, utterance->problem);
    copy.word_count = 0;
    if (copy.words && !store_words(corpus->store, &copy, err)) return false;
    append(corpus, copy, name);
    return true;
}

eg_corpus *eg_corpus_subset(const eg_corpus *corpus, const bool *chosen) {
    size_t count = 0;
    for (size_t i = 0; i < corpus->count; i++) count += chosen[i];
    eg_corpus *subset = new_corpus(count, eg_ref(corpus->store));
    subset->whole = eg_ref(corpus->whole && !corpus->feature_cache ? corpus->whole : corpus);
    for (size_t i = 0; i < corpus->count; i++)
        if (chosen[i]) append(subset, corpus->utterances[i], eg_speaker_of(corpus, &corpus->utterances[i]));
    return subset;
}

size_t eg_corpus_usable(const eg_corpus *corpus) {
    size_t count = 0;
    for (size_t i = 0; i < corpus->count; i++) count += !corpus->utterances[i].problem;
    return count;
}

static GHashTable *values_of(const eg_corpus_store *store, const char *name, bool of_speaker) {
    for (size_t i = 0; i < store->attributes->len; i++) {
        const eg_attribute *attribute = &g_array_index(store->attributes, eg_attribute, i);
        if (attribute->of_speaker == of_speaker && strcmp(attribute->name, name) == 0) return attribute->values;
    }
    return nullptr;
}

eg_symbols *eg_corpus_attribute_names(const eg_corpus *corpus) {
    eg_symbols *names = eg_symbols_new();
    eg_symbols_add(names, "speaker");
    const GArray *attributes = corpus->store->attributes;
    for (size_t i = 0; i < attributes->len; i++) eg_symbols_add(names, g_array_index(attributes, eg_attribute, i).name);
    return names;
}

const char *eg_corpus_attribute(const eg_corpus *corpus, const eg_utterance *utterance, const char *name) {
    if (strcmp(name, "speaker") == 0) return eg_speaker_of(corpus, utterance);
    GHashTable *own = values_of(corpus->store, name, false), *shared = values_of(corpus->store, name, true);
    const char *value = own ? g_hash_table_lookup(own, utterance->id) : nullptr;
    return value || !shared ? value : g_hash_table_lookup(shared, eg_speaker_of(corpus, utterance));
}

void eg_corpus_set_attribute(eg_corpus *corpus, const char *name, bool of_speaker, const char *owner,
                             const char *value) {
    eg_corpus_store *store = corpus->store;
    GHashTable *values = values_of(store, name, of_speaker);
    if (!values) {
        values = g_hash_table_new(g_str_hash, g_str_equal);
        const eg_attribute attribute = {stored(store, name), of_speaker, values};
        g_array_append_val(store->attributes, attribute);
    }
    g_hash_table_insert(values, (char *)stored(store, owner), (char *)stored(store, value));
}

void eg_corpus_set_number(eg_corpus *corpus, const char *name, const char *id, double value) {
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    eg_corpus_set_attribute(corpus, name, false, id, g_ascii_formatd(digits, sizeof digits, "%.2f", value));
}

bool eg_corpus_add_like(eg_corpus *corpus, const eg_utterance *utterance, const char *speaker, const eg_corpus *from,
                        const eg_utterance *model, GError **err) {
    if (!eg_corpus_add(corpus, utterance, speaker, err)) return false;
    if (from->store->spool) eg_assign(&corpus->store->spool, from->store->spool);
    for (size_t i = 0; i < from->store->attributes->len; i++) {
        const eg_attribute *attribute = &g_array_index(from->store->attributes, eg_attribute, i);
        const bool of_speaker = attribute->of_speaker;
        const char *value = g_hash_table_lookup(attribute->values, of_speaker ? eg_speaker_of(from, model) : model->id);
        if (value)
            eg_corpus_set_attribute(corpus, attribute->name, of_speaker, of_speaker ? speaker : utterance->id, value);
    }
    return true;
}

bool eg_corpus_add_from(eg_corpus *corpus, const eg_corpus *from, const eg_utterance *utterance, GError **err) {
    return eg_corpus_add_like(corpus, utterance, eg_speaker_of(from, utterance), from, utterance, err);
}

void eg_corpus_warn(eg_corpus *corpus, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(corpus->store->warnings, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}
