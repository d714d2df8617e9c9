#include "core/lm/rules.h"

#include "core/base/spelling.h"

static void clear_rules(void *object) {
    eg_rules *rules = object;
    g_free(rules->source);
    eg_unref(rules->words);
    eg_unref(rules->keys);
    eg_unref(rules->names);
    g_array_unref(rules->bodies);
    g_array_unref(rules->terms);
}

eg_rules *eg_rules_new(const char *source) {
    eg_rules *rules = eg_object_new(sizeof *rules, clear_rules);
    *rules = (eg_rules){g_strdup(source),
                        eg_symbols_new(),
                        eg_symbols_new(),
                        eg_symbols_new(),
                        g_array_new(false, false, sizeof(int32_t)),
                        g_array_new(false, false, sizeof(eg_rule_term))};
    rules->root = eg_rules_add(rules, EG_TERM_SEQUENCE, EG_NO_TERM, 0);
    return rules;
}

int32_t eg_rules_add(eg_rules *rules, eg_term_kind kind, int32_t value, size_t line) {
    const eg_rule_term term = {kind, value, EG_NO_TERM, line, 1};
    g_array_append_val(rules->terms, term);
    return (int32_t)rules->terms->len - 1;
}

int32_t eg_rules_add_word(eg_rules *rules, const char *word, size_t line) {
    g_autofree char *key = eg_spelling_key(word);
    const int32_t number = eg_symbols_add(rules->keys, key);
    if ((size_t)number == eg_symbols_count(rules->words)) eg_symbols_add(rules->words, word);
    return eg_rules_add(rules, EG_TERM_WORD, number, line);
}

void eg_rules_append(eg_rules *rules, int32_t whole, int32_t part) {
    eg_term_at(rules, part)->previous = eg_term_at(rules, whole)->value;
    eg_term_at(rules, whole)->value = part;
}

static void add_entry(eg_rules *rules, const char *entry) {
    g_autofree char *copy = g_strdup(entry);
    const int32_t phrase = eg_rules_add(rules, EG_TERM_SEQUENCE, EG_NO_TERM, 0);
    for (char *cursor = copy, *field = nullptr; (field = eg_next_field(&cursor));) {
        g_autofree char *word = eg_spelling_bare(field);
        if (*word) eg_rules_append(rules, phrase, eg_rules_add_word(rules, word, 0));
    }
    if (eg_term_at(rules, phrase)->value != EG_NO_TERM) eg_rules_append(rules, rules->root, phrase);
}

eg_rules *eg_rules_from_list(const char *const *entries, const char *source) {
    eg_rules *rules = eg_rules_new(source);
    rules->root = eg_rules_add(rules, EG_TERM_CHOICE, EG_NO_TERM, 0);
    for (; *entries; entries++) add_entry(rules, *entries);
    return rules;
}

eg_rules *eg_rules_from_lines(eg_text *text) {
    eg_rules *rules = eg_rules_from_list((const char *const[]){nullptr}, text->path);
    for (const char *line = nullptr; (line = eg_text_line(text));) add_entry(rules, line);
    return rules;
}
