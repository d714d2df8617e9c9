#include "core/lex/letters.h"

#include "core/base/spelling.h"

eg_letter_kind eg_letter_kind_of(const char *letter) {
    const gunichar base = g_utf8_get_char(letter);
    if (g_unichar_isalpha(base) || g_unichar_ismark(base)) return EG_SOUNDED;
    char alone[8] = {};
    g_unichar_to_utf8(base, alone);
    const bool is_silent =
        eg_is_punctuation(alone) || g_unichar_isspace(base) || g_unichar_type(base) == G_UNICODE_FORMAT;
    return is_silent ? EG_SILENT : EG_SYMBOL;
}

static char *decomposed(const char *word) {
    g_autofree char *key = eg_spelling_key(word);
    char *apart = g_str_is_ascii(key) ? nullptr : g_utf8_normalize(key, -1, G_NORMALIZE_NFD);
    return apart ? apart : g_steal_pointer(&key);
}

static bool is_accent(const char *at) {
    const gunichar character = g_utf8_get_char(at);
    return character > 127 && g_unichar_ismark(character) &&
           g_unichar_get_script(character) == G_UNICODE_SCRIPT_INHERITED;
}

static size_t letter_size(const char *letter) {
    const char *end = g_utf8_next_char(letter);
    while (is_accent(end)) end = g_utf8_next_char(end);
    return (size_t)(end - letter);
}

size_t eg_letters_add(eg_symbols *alphabet, const char *word, int32_t letters[EG_MOST_LETTERS]) {
    g_autofree char *text = decomposed(word);
    size_t count = 0;
    for (const char *at = text; *at; at += letter_size(at)) {
        if (count == EG_MOST_LETTERS) return 0;
        letters[count++] = eg_intern(alphabet, at, letter_size(at));
    }
    return count;
}

static int32_t find_nearest(const eg_symbols *alphabet, const char *letter) {
    int32_t found = -1;
    for (const char *end = letter + letter_size(letter); found < 0 && end > letter; end = g_utf8_prev_char(end))
        found = eg_interner_find(alphabet, letter, (size_t)(end - letter));
    return found;
}

size_t eg_letters_find(const eg_symbols *alphabet, const char *word, int32_t letters[EG_MOST_LETTERS]) {
    g_autofree char *text = decomposed(word);
    size_t count = 0;
    bool has_sound = false;
    for (const char *at = text; *at; at += letter_size(at)) {
        const int32_t letter = find_nearest(alphabet, at);
        const bool is_silent = eg_letter_kind_of(at) == EG_SILENT;
        if (letter < 0 && is_silent) continue;
        if (letter < 0 || count == EG_MOST_LETTERS) return 0;
        letters[count++] = letter;
        has_sound |= !is_silent;
    }
    return has_sound ? count : 0;
}
