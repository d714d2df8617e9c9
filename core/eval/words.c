#include "core/eval/words.h"

#include "core/base/text.h"

static void clear_keys(void *object) {
    eg_word_keys *keys = object;
    eg_unref(keys->spellings);
    eg_unref(keys->keys);
    g_array_unref(keys->key_of);
    g_ptr_array_unref(keys->replacements);
}

static void free_replacement(void *spellings) {
    if (spellings) g_array_unref(spellings);
}

/* Unlike g_unichar_ispunct, this leaves symbols such as $ and + alone. */
static bool is_punctuation(const char *at) {
    const GUnicodeType type = g_unichar_type(g_utf8_get_char(at));
    return type >= G_UNICODE_CONNECT_PUNCTUATION && type <= G_UNICODE_OPEN_PUNCTUATION;
}

static char *trim_punctuation(char *word) {
    while (*word && is_punctuation(word)) word = g_utf8_next_char(word);
    char *end = word + strlen(word);
    while (end > word && is_punctuation(g_utf8_prev_char(end))) end = g_utf8_prev_char(end);
    *end = '\0';
    return word;
}

static int32_t add_spelling(eg_word_keys *keys, const char *word) {
    const int32_t spelling = eg_symbols_add(keys->spellings, word);
    if ((size_t)spelling == keys->key_of->len) {
        g_autofree char *folded = eg_fold(word);
        const int32_t key = eg_symbols_add(keys->keys, keys->ignore_punctuation ? trim_punctuation(folded) : folded);
        g_array_append_val(keys->key_of, key);
    }
    return spelling;
}

static void add_replacement(eg_word_keys *keys, const char *word, const char *others) {
    const int32_t key = eg_key_of(keys, add_spelling(keys, word));
    GArray *spellings = g_array_new(false, false, sizeof(int32_t));
    g_autofree char *fields = g_strdup(others);
    for (char *rest = fields, *field = nullptr; (field = eg_next_field(&rest));)
        g_array_append_vals(spellings, &(int32_t){add_spelling(keys, field)}, 1);
    g_ptr_array_set_size(keys->replacements, (int)eg_symbols_count(keys->keys));
    free_replacement(keys->replacements->pdata[key]);
    keys->replacements->pdata[key] = spellings;
}

eg_word_keys *eg_word_keys_new(const eg_word_opts *opts, GError **err) {
    eg_auto eg_word_keys *keys = eg_object_new(sizeof *keys, clear_keys);
    *keys = (eg_word_keys){eg_symbols_new(), eg_symbols_new(), g_array_new(false, false, sizeof(int32_t)),
                           g_ptr_array_new_with_free_func(free_replacement), opts->ignore_punctuation};
    add_replacement(keys, "", "");
    for (const char *const *pair = opts->map; pair && *pair; pair += 2) {
        if (!pair[1])
            return eg_fail_null(err, EG_EARG, "the map must be pairs, as {oh o}, but nothing follows \"%.60s\"", *pair);
        g_autofree char *word = g_strdup(*pair);
        char *rest = word;
        if (eg_next_field(&rest) && *rest)
            return eg_fail_null(err, EG_EARG, "the map replaces single words, not \"%.60s\"", *pair);
        add_replacement(keys, pair[0], pair[1]);
    }
    return eg_ref(keys);
}

void eg_word_keys_append(eg_word_keys *keys, const char *const *words, GArray *spellings) {
    for (; *words; words++) {
        const int32_t spelling = add_spelling(keys, *words);
        const size_t key = (size_t)eg_key_of(keys, spelling);
        const GArray *others = key < keys->replacements->len ? keys->replacements->pdata[key] : nullptr;
        g_array_append_vals(spellings, others ? (void *)others->data : &spelling, others ? others->len : 1);
    }
}
