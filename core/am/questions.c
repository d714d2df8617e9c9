#include "core/am/questions.h"

static void clear_set(void *object) {
    eg_question_set *set = object;
    eg_unref(set->classes);
    eg_unref(set->tags);
    eg_unref(set->names);
}

eg_question_set *eg_question_set_new(eg_phone_classes *classes, eg_symbols *tags) {
    eg_question_set *set = eg_object_new(sizeof *set, clear_set);
    *set = (eg_question_set){eg_ref(classes), eg_ref(tags), eg_symbols_new()};
    return set;
}

static void add_question(eg_question_set *set, const eg_question *question) {
    g_autoptr(GString) text = g_string_new("");
    eg_question_format(set->classes, set->tags, question, text);
    eg_symbols_add(set->names, text->str);
}

static bool add_record(void *object, char **fields, [[maybe_unused]] size_t count, bool commit, GError **err) {
    eg_question_set *set = object;
    eg_question question;
    if (!eg_question_parse(set->classes, set->tags, fields[0], &question, err)) return false;
    if (question.count == 0) return eg_fail(err, EG_EFORMAT, "a question needs a term, as +1=VOWEL");
    if (commit) add_question(set, &question);
    return true;
}

static const eg_symbols *question_names(const void *set) { return ((const eg_question_set *)set)->names; }

static void format_record(const void *set, int32_t item, GString *record) {
    eg_list_append(record, eg_symbols_name(question_names(set), item));
}

const eg_records eg_question_records = {"{position=name...}", 1, 1, add_record, question_names, format_record};

eg_question eg_question_at(const eg_question_set *set, int32_t question) {
    g_autofree char *text = g_strdup(eg_symbols_name(set->names, question));
    eg_question parsed = {};
    eg_question_parse(set->classes, set->tags, text, &parsed, nullptr); /* names are never removed */
    return parsed;
}

void eg_question_set_fill(eg_question_set *set, int width) {
    const eg_symbols *names[] = {
        [EG_ASKS_CLASS] = set->classes->names, [EG_ASKS_PHONE] = set->classes->phones, [EG_ASKS_TAG] = set->tags};
    /* Nearest first, because the first of equally good questions is chosen: 0, -1, +1, -2, +2. */
    for (int position = 0; position >= -width; position = position < 0 ? -position : -position - 1)
        for (eg_term term = {position, position == 0 ? EG_ASKS_TAG : EG_ASKS_CLASS}; term.asks <= EG_ASKS_TAG;
             term.asks++)
            for (term.number = 0; term.number < (int32_t)eg_symbols_count(names[term.asks]); term.number++)
                add_question(set, &(eg_question){1, {term}});
    eg_touch(set);
}
