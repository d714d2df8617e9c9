#include "core/lex/dictionary.h"

#include "core/base/spelling.h"

static void clear_dictionary(void *object) {
    eg_dictionary *dictionary = object;
    eg_unref(dictionary->phones);
    eg_unref(dictionary->tags);
    eg_unref(dictionary->names);
    eg_unref(dictionary->words);
    g_array_unref(dictionary->variants);
    g_array_unref(dictionary->units);
    g_array_unref(dictionary->first_variants);
}

eg_dictionary *eg_dictionary_new(eg_symbols *phones, eg_symbols *tags) {
    eg_dictionary *dictionary = eg_object_new(sizeof *dictionary, clear_dictionary);
    *dictionary = (eg_dictionary){eg_ref(phones),
                                  eg_ref(tags),
                                  eg_symbols_new(),
                                  eg_symbols_new(),
                                  g_array_new(false, false, sizeof(eg_variant)),
                                  g_array_new(false, false, sizeof(eg_unit)),
                                  g_array_new(false, false, sizeof(int32_t))};
    return dictionary;
}

char *eg_dictionary_spelling(const eg_dictionary *dictionary, int32_t variant) {
    return g_strndup(eg_symbols_name(dictionary->names, variant),
                     eg_dictionary_variant(dictionary, variant)->spelling_size);
}

int32_t eg_dictionary_find(const eg_dictionary *dictionary, const char *word) {
    g_autofree char *key = eg_spelling_key(word);
    const int32_t number = eg_symbols_find(dictionary->words, key);
    return number < 0 ? -1 : g_array_index(dictionary->first_variants, int32_t, number);
}

static int32_t find_word(void *dictionary, const char *word) { return eg_dictionary_find(dictionary, word); }

int32_t eg_dictionary_find_written(const eg_dictionary *dictionary, const char *written) {
    const int32_t variant = eg_spelling_search(written, find_word, (void *)dictionary);
    return MAX(variant, -1);
}

bool eg_is_unspoken(const char *written) {
    return g_ascii_strcasecmp(written, "<s>") == 0 || g_ascii_strcasecmp(written, "</s>") == 0 ||
           eg_is_punctuation(written);
}

static int32_t add_unused_name(eg_symbols *names, const char *name, size_t spelling) {
    const int32_t next = (int32_t)eg_symbols_count(names);
    for (int number = 2, got = eg_symbols_add(names, name); got != next; number++) {
        g_autofree char *numbered = g_strdup_printf("%.*s(%d)", (int)spelling, name, number);
        got = eg_symbols_add(names, numbered);
    }
    return next;
}

int32_t eg_dictionary_add(eg_dictionary *dictionary, const char *name, const eg_unit *units, size_t count,
                          float probability) {
    const size_t spelling = eg_spelling_size(name);
    g_autofree char *bare = name[spelling] ? g_strndup(name, spelling) : nullptr;
    g_autofree char *key = eg_spelling_key(bare ? bare : name);
    const int32_t word = eg_symbols_add(dictionary->words, key), none = -1;
    if ((size_t)word == dictionary->first_variants->len) g_array_append_val(dictionary->first_variants, none);
    int32_t *link = &g_array_index(dictionary->first_variants, int32_t, word);
    while (*link >= 0) {
        eg_variant *other = eg_dictionary_variant(dictionary, *link);
        if (other->unit_count == count &&
            memcmp(eg_dictionary_units(dictionary, other), units, count * sizeof *units) == 0)
            return *link;
        link = &other->next;
    }
    const int32_t number = *link = add_unused_name(dictionary->names, name, spelling);
    const eg_variant variant = {dictionary->units->len, (uint16_t)count, (uint16_t)spelling, probability, word, -1};
    g_array_append_val(dictionary->variants, variant);
    g_array_append_vals(dictionary->units, units, (guint)count);
    eg_touch(dictionary);
    return number;
}

void eg_dictionary_add_all(eg_dictionary *into, const eg_dictionary *from, const bool *wanted) {
    for (int32_t i = 0; i < (int32_t)from->variants->len; i++) {
        const eg_variant *variant = eg_dictionary_variant(from, i);
        if (wanted && !wanted[i]) continue;
        eg_dictionary_add(into, eg_symbols_name(from->names, i), eg_dictionary_units(from, variant),
                          variant->unit_count, variant->probability);
    }
}

void eg_dictionary_swap(eg_dictionary *a, eg_dictionary *b) {
    const eg_dictionary old_a = *a, old_b = *b;
    *a = old_b;
    *b = old_a;
    a->phones = old_a.phones;
    a->tags = old_a.tags;
    b->phones = old_b.phones;
    b->tags = old_b.tags;
    eg_touch(a);
    eg_touch(b);
}

bool eg_dictionary_remove(eg_dictionary *dictionary, const char *name, GError **err) {
    const bool whole_word = eg_spelling_size(name) == strlen(name);
    int32_t variant = whole_word ? eg_dictionary_find(dictionary, name) : -1;
    if (variant < 0 && (variant = eg_symbols_need(dictionary->names, name, "word", err)) < 0) return false;
    g_autofree bool *kept = memset(g_new(bool, dictionary->variants->len), true, dictionary->variants->len);
    for (; variant >= 0; variant = whole_word ? eg_dictionary_variant(dictionary, variant)->next : -1)
        kept[variant] = false;
    eg_auto eg_dictionary *rest = eg_dictionary_new(dictionary->phones, dictionary->tags);
    eg_dictionary_add_all(rest, dictionary, kept);
    eg_dictionary_swap(dictionary, rest);
    return true;
}
