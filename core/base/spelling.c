#include "core/base/spelling.h"

#include "core/base/text.h"

struct eg_speller {
    const eg_symbols *vocabulary;
    eg_symbols *keys; /* made when a word is first not found as written */
    int32_t *word_of_key;
};

static void clear_speller(void *object) {
    eg_speller *speller = object;
    eg_unref(speller->vocabulary);
    eg_unref(speller->keys);
    g_free(speller->word_of_key);
}

eg_speller *eg_speller_new(const eg_symbols *vocabulary) {
    eg_speller *speller = eg_object_new(sizeof *speller, clear_speller);
    speller->vocabulary = eg_ref(vocabulary);
    return speller;
}

static char *with_plain_apostrophes(const char *word, size_t size) {
    GString *plain = g_string_new_len(word, (gssize)size);
    g_string_replace(plain, "\u2019", "'", 0);
    return g_string_free(plain, false);
}

char *eg_spelling_key(const char *word) {
    if (g_str_is_ascii(word)) return eg_fold(word);
    g_autofree char *plain = with_plain_apostrophes(word, strlen(word));
    return eg_fold(plain);
}

static eg_symbols *make_keys(eg_speller *speller) {
    const size_t count = eg_symbols_count(speller->vocabulary);
    eg_symbols *keys = eg_symbols_new();
    speller->word_of_key = g_new(int32_t, count);
    for (int32_t word = (int32_t)count - 1; word >= 0; word--) {
        g_autofree char *key = eg_spelling_key(eg_symbols_name(speller->vocabulary, word));
        speller->word_of_key[eg_symbols_add(keys, key)] = word;
    }
    return keys;
}

int32_t eg_speller_find_folded(eg_speller *speller, const char *word) {
    const int32_t exact = eg_symbols_find(speller->vocabulary, word);
    if (exact >= 0) return exact;
    if (g_once_init_enter(&speller->keys)) g_once_init_leave(&speller->keys, make_keys(speller));
    g_autofree char *key = eg_spelling_key(word);
    const int32_t number = eg_symbols_find(speller->keys, key);
    return number < 0 ? EG_NO_WORD : speller->word_of_key[number];
}

/* Punctuation that is not read aloud, as & and % are, and does not mark a noise, as [ and < do. */
static bool is_mark(const char *at) {
    const gunichar character = g_utf8_get_char(at);
    return g_unichar_ispunct(character) && (character > 127 || strchr("!\"'(),-.:;?`_*", (int)character));
}

static const char *skip_marks(const char *at) {
    while (*at && is_mark(at)) at = g_utf8_next_char(at);
    return at;
}

size_t eg_spelling_size(const char *written) {
    const char *open = strrchr(written, '(');
    const size_t digits = open && open > written ? strspn(open + 1, "0123456789") : 0;
    return digits > 0 && strcmp(open + 1 + digits, ")") == 0 ? (size_t)(open - written) : strlen(written);
}

bool eg_is_punctuation(const char *written) { return !*skip_marks(written); }

int32_t eg_spelling_search(const char *written, eg_word_finder find, void *vocabulary) {
    enum { MOST_MARKS = 6 };
    int32_t word = find(vocabulary, written);
    if (word >= 0) return word;
    if (eg_is_punctuation(written)) return EG_PUNCTUATION;
    /* Marks come off one at a time, so that "'tis," and "(a.d.)" keep those that belong to them. */
    const char *start = written, *last = written + eg_spelling_size(written);
    for (int leading = 0; leading < MOST_MARKS && start < last; leading++, start = g_utf8_next_char(start)) {
        const char *end = last;
        for (int trailing = 0; trailing < MOST_MARKS && end > start; trailing++, end = g_utf8_prev_char(end)) {
            g_autofree char *part = g_strndup(start, end - start);
            if ((word = find(vocabulary, part)) >= 0) return word;
            if (!is_mark(g_utf8_prev_char(end))) break;
        }
        if (!is_mark(start)) break;
    }
    return EG_NO_WORD;
}

static int32_t find_folded(void *speller, const char *word) { return eg_speller_find_folded(speller, word); }

int32_t eg_speller_find(eg_speller *speller, const char *written) {
    return eg_spelling_search(written, find_folded, speller);
}

char *eg_spelling_bare(const char *written) {
    g_autofree char *word = with_plain_apostrophes(written, eg_spelling_size(written));
    const char *start = skip_marks(word), *end = start + strlen(start);
    while (end > start && is_mark(g_utf8_prev_char(end))) end = g_utf8_prev_char(end);
    const bool opens = *start && start > word && start[-1] == '\'', closes = strchr(end, '\'') != nullptr;
    const bool is_abbreviation = *end == '.' && memchr(start, '.', end - start);
    if (is_abbreviation || (*end == '\'' && !opens)) end++;
    if (opens && !closes) start--;
    g_autofree char *bare = g_strndup(start, end - start);
    return eg_normalise(bare);
}
