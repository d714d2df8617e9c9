/* Choosing utterances by their attributes, and naming speakers after ids. */
#include "core/corpus/internal.h"

typedef struct {
    char *name, *relation;
    char **values;
    double limit; /* for < and > */
} condition;

static void clear_condition(condition *c) {
    g_free(c->name);
    g_free(c->relation);
    g_strfreev(c->values);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(condition, clear_condition)

static bool parse(const eg_corpus *corpus, const char *text, condition *c, GError **err) {
    static const char *const relations[] = {"=", "==", "!=", "<", "<=", ">", ">=", nullptr};
    g_autofree char *composed = eg_normalise(text);
    const char *relation = composed + strcspn(composed, "=!<>"), *value = relation + strspn(relation, "=!<>");
    *c = (condition){g_strstrip(g_strndup(composed, relation - composed)), g_strndup(relation, value - relation),
                     g_strsplit(eg_skip_spaces((char *)value), ",", -1)};
    if (!g_strv_contains(relations, c->relation) || !*c->name || !*value)
        return eg_fail(err, EG_EARG, "\"%s\" is not a condition such as gender=f, speaker!=ann,bob or age>=30", text);
    if (strchr("<>", *c->relation) && !eg_parse_real(value, &c->limit))
        return eg_fail(err, EG_EARG, "%s needs a number after %s, not \"%s\"", c->name, c->relation, value);
    eg_auto eg_symbols *names = eg_corpus_attribute_names(corpus);
    eg_symbols_add(names, "id");
    return eg_symbols_need(names, c->name, "attribute", err) >= 0;
}

static bool holds(const condition *c, const char *value) {
    if (strchr("<>", *c->relation)) {
        double number = 0;
        g_autofree char *pointed = g_strdelimit(g_strdup(value ? value : ""), ",", '.');
        if (!eg_parse_real(pointed, &number)) return false;
        return number == c->limit ? c->relation[1] == '=' : (number < c->limit) == (*c->relation == '<');
    }
    g_autofree char *composed = value ? eg_normalise(value) : nullptr;
    bool matches = false;
    for (char **pattern = c->values; composed && *pattern; pattern++)
        matches |= g_pattern_match_simple(*pattern, composed);
    return matches != (*c->relation == '!');
}

eg_corpus *eg_corpus_where(const eg_corpus *corpus, const char *const *conditions, GError **err) {
    g_autofree bool *chosen = memset(g_new(bool, corpus->count + 1), true, corpus->count);
    for (; *conditions; conditions++) {
        g_auto(condition) c = {};
        if (!parse(corpus, *conditions, &c, err)) return nullptr;
        const bool is_id = strcmp(c.name, "id") == 0;
        for (size_t i = 0; i < corpus->count; i++) {
            const eg_utterance *each = &corpus->utterances[i];
            chosen[i] = chosen[i] && holds(&c, is_id ? each->id : eg_corpus_attribute(corpus, each, c.name));
        }
    }
    return eg_corpus_subset(corpus, chosen);
}

eg_corpus *eg_corpus_name_speakers(const eg_corpus *corpus, const char *pattern, GError **err) {
    g_autoptr(GError) error = nullptr;
    g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, &error);
    if (!regex) return eg_fail_null(err, EG_EARG, "%s", error->message);
    eg_auto eg_corpus *named = eg_corpus_new(corpus->count, err);
    if (!named) return nullptr;
    const GPtrArray *warnings = corpus->store->warnings;
    for (size_t i = 0; i < warnings->len; i++) eg_corpus_warn(named, "%s", (const char *)warnings->pdata[i]);
    for (const eg_utterance *each = corpus->utterances; each < corpus->utterances + corpus->count; each++) {
        g_autoptr(GMatchInfo) match = nullptr;
        g_regex_match(regex, each->id, 0, &match);
        g_autofree char *speaker =
            g_match_info_matches(match) ? g_match_info_fetch(match, g_regex_get_capture_count(regex) > 0) : nullptr;
        const bool found = speaker && *speaker;
        if (!found) eg_corpus_warn(named, "%s finds no speaker in \"%s\"", pattern, each->id);
        if (!eg_corpus_add_like(named, each, found ? speaker : eg_speaker_of(corpus, each), corpus, each, err))
            return nullptr;
    }
    return eg_ref(named);
}
