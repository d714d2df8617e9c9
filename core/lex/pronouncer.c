#include "core/lex/pronouncer.h"

#include "core/base/file.h"
#include "core/base/text.h"
#include "core/lex/letters.h"
#include "core/lm/estimate.h"
#include "core/lm/trie_packed.h"

#define KIND "spelling rules"
enum { FORMAT_VERSION = 1 };

struct eg_pronouncer {
    GBytes *bytes;
    char *path;
    eg_joint_model *model;
};

static void clear_pronouncer(void *object) {
    eg_pronouncer *pronouncer = object;
    g_bytes_unref(pronouncer->bytes);
    g_free(pronouncer->path);
    eg_unref(pronouncer->model);
}

static eg_pronouncer *take_bytes(GBytes *bytes, const char *path) {
    eg_pronouncer *pronouncer = eg_object_new(sizeof *pronouncer, clear_pronouncer);
    *pronouncer = (eg_pronouncer){bytes, g_strdup(path)};
    return pronouncer;
}

eg_pronouncer *eg_pronouncer_map(const char *path, GError **err) {
    GBytes *bytes = eg_file_map(path, err);
    return bytes ? take_bytes(bytes, path) : nullptr;
}

size_t eg_pronouncer_size(const eg_pronouncer *pronouncer) { return g_bytes_get_size(pronouncer->bytes); }

bool eg_pronouncer_save(const eg_pronouncer *pronouncer, const char *path, GError **err) {
    return eg_file_write(path, g_bytes_get_data(pronouncer->bytes, nullptr), eg_pronouncer_size(pronouncer), err);
}

const eg_joint_model *eg_pronouncer_model(eg_pronouncer *pronouncer, GError **err) {
    if (pronouncer->model) return pronouncer->model;
    eg_auto eg_reader *reader = eg_reader_of_bytes(pronouncer->bytes, pronouncer->path, KIND, FORMAT_VERSION, err);
    return pronouncer->model = reader ? eg_joint_model_read(reader, err) : nullptr;
}

static eg_pronouncer *estimate(const eg_graphone_text *text, const eg_symbols *phones, int order, size_t most_ngrams,
                               const eg_run *run, GError **err) {
    const size_t word_count = EG_FIRST_GRAPHONE + text->graphones->len;
    if (text->graphones->len == 0) return eg_fail_null(err, EG_EDATA, "there is no word with letters to learn from");
    if (word_count > EG_MOST_PACKED_WORDS || eg_symbols_count(phones) > EG_MAX_PHONES)
        return eg_fail_null(err, EG_EDATA, "the words have too many different letters and sounds to learn from");
    eg_auto eg_symbols *vocabulary = eg_symbols_new();
    eg_symbols_add(vocabulary, EG_SENTENCE_START);
    eg_symbols_add(vocabulary, EG_SENTENCE_END);
    eg_symbols_add(vocabulary, EG_UNKNOWN_WORD);
    for (char name[24]; eg_symbols_count(vocabulary) < word_count; eg_symbols_add(vocabulary, name))
        g_snprintf(name, sizeof name, "%zu", eg_symbols_count(vocabulary));

    eg_auto eg_ngram *full = eg_ngram_estimate(&text->rows, vocabulary, &(eg_ngram_training){order}, run, err);
    if (!full) return nullptr;
    const size_t most = MAX(most_ngrams, word_count);
    eg_auto eg_ngram *ngram =
        eg_trie_nodes(eg_ngram_trie(full)) > most ? eg_ngram_prune(full, 0, most, run, err) : eg_ref(full);
    if (!ngram) return nullptr;
    eg_auto eg_writer *writer = eg_writer_new(KIND, FORMAT_VERSION);
    eg_joint_model_write(writer, text, phones, eg_ngram_trie(ngram));
    return take_bytes(eg_writer_bytes(writer), "the pronouncer");
}

eg_pronouncer *eg_pronouncer_train(const eg_dictionary *dictionary, const eg_pronouncer_opts *opts, const eg_run *run,
                                   GError **err) {
    g_autofree bool *wanted = g_new(bool, dictionary->variants->len + 1);
    for (int32_t i = 0; i < (int32_t)dictionary->variants->len; i++)
        wanted[i] = eg_tenth_of(eg_dictionary_variant(dictionary, i)->word) != opts->held_out;
    eg_auto eg_graphone_text *text = eg_graphones_align(dictionary, wanted, opts->iterations, run, err);
    return text ? estimate(text, dictionary->phones, opts->order, opts->most_ngrams, run, err) : nullptr;
}

/* How often each sounded letter occurs in words without digits or symbols, as a GArray of size_t. */
static GArray *count_letters(const char *const *words, eg_symbols *alphabet) {
    GArray *uses = g_array_new(false, true, sizeof(size_t));
    for (; *words; words++) {
        int32_t letters[EG_MOST_LETTERS];
        size_t count = eg_letters_add(alphabet, *words, letters);
        g_array_set_size(uses, (guint)eg_symbols_count(alphabet));
        for (size_t i = 0; i < count; i++) {
            const char *letter = eg_symbols_name(alphabet, letters[i]);
            if (*letter != '/' && eg_letter_kind_of(letter) == EG_SYMBOL) count = 0;
        }
        for (size_t i = 0; i < count; i++)
            g_array_index(uses, size_t, letters[i]) +=
                eg_letter_kind_of(eg_symbols_name(alphabet, letters[i])) == EG_SOUNDED;
    }
    return uses;
}

eg_pronouncer *eg_pronouncer_of_letters(const char *const *words, size_t fewest_accented, GError **err) {
    eg_auto eg_symbols *alphabet = eg_symbols_new(), *phones = eg_symbols_new();
    g_autoptr(GArray) uses = count_letters(words, alphabet);
    eg_auto eg_graphone_text *text = eg_graphone_text_new();
    for (int32_t i = 0; i < (int32_t)uses->len; i++) {
        const char *letter = eg_symbols_name(alphabet, i);
        const size_t count = g_array_index(uses, size_t, i);
        if (count > 0)
            eg_intern(text->letters, letter, count < fewest_accented ? eg_letter_base_size(letter) : strlen(letter));
    }
    for (int32_t letter = 0; letter < (int32_t)eg_symbols_count(text->letters); letter++) {
        g_autofree char *phone = eg_normalise(eg_symbols_name(text->letters, letter));
        const eg_graphone itself = {(uint16_t)letter, 1, {(int16_t)eg_symbols_add(phones, phone)}};
        g_array_append_val(text->graphones, itself);
        if (!eg_phrases_append(&text->rows, (int32_t[]){EG_START_WORD, EG_FIRST_GRAPHONE + letter, EG_END_WORD}, 3,
                               err))
            return nullptr;
    }
    return estimate(text, phones, 1, SIZE_MAX, nullptr, err);
}
