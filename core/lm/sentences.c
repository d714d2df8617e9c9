#include "core/lm/sentences.h"

#include "core/base/binary.h"
#include "core/base/file.h"
#include "core/base/text.h"

static void clear_sentences(void *object) {
    eg_sentences *sentences = object;
    eg_unref(sentences->spellings);
    eg_phrases_clear(&sentences->phrases);
}

eg_sentences *eg_sentences_new(void) {
    eg_sentences *sentences = eg_object_new(sizeof *sentences, clear_sentences);
    sentences->spellings = eg_symbols_new();
    return sentences;
}

static bool end_sentence(eg_phrases *phrases, GError **err) {
    return phrases->size == 0 || phrases->words[phrases->size - 1] == EG_STOP || eg_phrases_add(phrases, EG_STOP, err);
}

static bool is_sentence_mark(const char *word) {
    return *word == '<' &&
           (g_ascii_strcasecmp(word, EG_SENTENCE_START) == 0 || g_ascii_strcasecmp(word, EG_SENTENCE_END) == 0);
}

bool eg_sentences_add(eg_sentences *sentences, char *line, GError **err) {
    eg_phrases *phrases = &sentences->phrases;
    for (const char *word = nullptr; (word = eg_next_field(&line));)
        if (is_sentence_mark(word) ? !end_sentence(phrases, err)
                                   : !eg_phrases_add(phrases, eg_symbols_add(sentences->spellings, word), err))
            return false;
    return end_sentence(phrases, err);
}

static bool refuse_model(const char *path, GError **err) {
    return eg_fail(err, EG_ETYPE, "%s is a model, where plain text is needed, one sentence a line", path);
}

bool eg_sentences_read(eg_sentences *sentences, const char *path, const char *encoding, const eg_run *run,
                       GError **err) {
    g_autoptr(GBytes) bytes = eg_file_read(path, err);
    if (!bytes) return false;
    if (eg_is_binary(bytes)) return refuse_model(path, err);
    eg_auto eg_text *text = eg_text_from_bytes(bytes, path, encoding, err);
    if (!text) return false;
    g_clear_pointer(&bytes, g_bytes_unref);
    for (char *line = nullptr; (line = eg_text_line(text));) {
        if (*line == '\\' && g_ascii_strcasecmp(line, "\\data\\") == 0) return refuse_model(path, err);
        if (!eg_sentences_add(sentences, line, err) || !eg_poll_seldom(run, text->line, err)) return false;
    }
    return true;
}

int32_t *eg_sentences_look_up(const eg_sentences *sentences, const eg_ngram *ngram) {
    const size_t count = eg_symbols_count(sentences->spellings);
    int32_t *words = g_new(int32_t, count);
    for (size_t i = 0; i < count; i++)
        words[i] = eg_ngram_find(ngram, eg_symbols_name(sentences->spellings, (int32_t)i));
    return words;
}
