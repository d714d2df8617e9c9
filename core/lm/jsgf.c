/* Parses the Java Speech Grammar Format, by recursive descent:
 *     rule     = [public] <name> "=" choice ";"
 *     choice   = [/weight/] sequence {"|" [/weight/] sequence}
 *     sequence = item {item}
 *     item     = (word | "quoted" | <name> | "(" choice ")" | "[" choice "]") {"*" | "+"} */
#include "core/lm/jsgf_tokens.h"
#include "core/lm/rules.h"

enum { DEEPEST_GROUP = 100 };
static constexpr double HIGHEST_WEIGHT = 1e30;

typedef struct {
    eg_jsgf_tokens in;
    eg_rules *rules;
    char *name; /* the grammar's, after a dot; may be null */
    int depth;
    GError **err;
} parser;

static void clear_parser(parser *p) {
    g_string_free(p->in.token, true);
    eg_unref(p->rules);
    g_free(p->name);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(parser, clear_parser)

static bool advance(parser *p) { return eg_jsgf_advance(&p->in, p->err); }

static bool at_keyword(const parser *p, const char *keyword) {
    return p->in.kind == EG_JSGF_WORD && g_ascii_strcasecmp(p->in.token->str, keyword) == 0;
}

static bool unexpected(const parser *p, const char *wanted) {
    const char kind = p->in.kind;
    if (kind == EG_JSGF_END) return eg_text_fail(p->in.text, p->err, "expected %s, but the grammar ends", wanted);
    const char *ends = kind == EG_JSGF_RULE ? "<>" : kind == EG_JSGF_WEIGHT ? "//" : "\"\"";
    return eg_text_fail(p->in.text, p->err, "expected %s, not %c%s%c%s", wanted, ends[0], p->in.token->str, ends[1],
                        kind == '=' ? "; does the rule before lack its semicolon?" : "");
}

static bool expect(parser *p, char kind) {
    return p->in.kind == kind ? advance(p) : unexpected(p, (char[]){'"', kind, '"', '\0'});
}

static int32_t add(const parser *p, eg_term_kind kind, int32_t value) {
    return eg_rules_add(p->rules, kind, value, p->in.text->line);
}

static int32_t *body_of(const parser *p, int32_t rule) { return &g_array_index(p->rules->bodies, int32_t, rule); }

/* The rule that the token names. In the grammar a.b, <a.b.c> and <b.c> are <c>. */
static int32_t named_rule(const parser *p) {
    g_autofree char *name = eg_normalise(p->in.token->str);
    const char *dot = strrchr(name, '.');
    g_autofree char *qualifier = dot ? g_strdup_printf(".%.*s", (int)(dot - name), name) : nullptr;
    const bool is_own = qualifier && p->name && g_str_has_suffix(p->name, qualifier);
    const int32_t rule = eg_symbols_add(p->rules->names, is_own ? dot + 1 : name), none = EG_NO_TERM;
    if ((size_t)rule == p->rules->bodies->len) g_array_append_val(p->rules->bodies, none);
    return rule;
}

static int32_t add_reference(const parser *p) {
    if (strcmp(p->in.token->str, "NULL") == 0) return add(p, EG_TERM_SEQUENCE, EG_NO_TERM);
    if (strcmp(p->in.token->str, "VOID") == 0) return add(p, EG_TERM_CHOICE, EG_NO_TERM);
    return add(p, EG_TERM_RULE, named_rule(p));
}

static int32_t add_phrase(const parser *p) {
    const int32_t phrase = add(p, EG_TERM_SEQUENCE, EG_NO_TERM);
    for (char *cursor = p->in.token->str, *word = nullptr; (word = eg_next_field(&cursor));)
        eg_rules_append(p->rules, phrase, eg_rules_add_word(p->rules, word, p->in.text->line));
    return phrase;
}

static bool parse_choice(parser *p, int32_t *choice);

static bool parse_group(parser *p, char closer, int32_t *group) {
    if (++p->depth > DEEPEST_GROUP)
        return eg_text_fail(p->in.text, p->err, "groups are nested more than %d deep", DEEPEST_GROUP);
    if (!advance(p) || !parse_choice(p, group) || !expect(p, closer)) return false;
    if (closer == ']') *group = add(p, EG_TERM_OPTIONAL, *group);
    p->depth--;
    return true;
}

static bool parse_atom(parser *p, int32_t *atom) {
    switch (p->in.kind) {
    case '(': return parse_group(p, ')', atom);
    case '[': return parse_group(p, ']', atom);
    case EG_JSGF_WORD: *atom = eg_rules_add_word(p->rules, p->in.token->str, p->in.text->line); break;
    case EG_JSGF_QUOTED: *atom = add_phrase(p); break;
    case EG_JSGF_RULE: *atom = add_reference(p); break;
    default: return unexpected(p, "a word, a <rule> or a group");
    }
    return advance(p);
}

static bool parse_sequence(parser *p, int32_t *sequence) {
    static const char starters[] = {'(', '[', EG_JSGF_WORD, EG_JSGF_QUOTED, EG_JSGF_RULE};
    *sequence = add(p, EG_TERM_SEQUENCE, EG_NO_TERM);
    do {
        int32_t item = EG_NO_TERM;
        if (!parse_atom(p, &item)) return false;
        while (p->in.kind == '+' || p->in.kind == '*') {
            item = add(p, EG_TERM_REPEATED, item);
            if (p->in.kind == '*') item = add(p, EG_TERM_OPTIONAL, item);
            if (!advance(p)) return false;
        }
        eg_rules_append(p->rules, *sequence, item);
    } while (memchr(starters, p->in.kind, sizeof starters));
    return true;
}

static bool parse_weight(parser *p, double *weight) {
    const GString *token = p->in.token;
    /* As in Java, a float may end in f. */
    g_autofree char *number = g_strndup(token->str, token->len - g_str_has_suffix(token->str, "f"));
    if (eg_parse_real(number, weight) && *weight >= 0 && *weight <= HIGHEST_WEIGHT) return advance(p);
    return eg_text_fail(p->in.text, p->err, "a weight is a number from 0 to %g, as /0.5/, not /%s/", HIGHEST_WEIGHT,
                        token->str);
}

static bool parse_choice(parser *p, int32_t *choice) {
    const bool is_weighted = p->in.kind == EG_JSGF_WEIGHT;
    *choice = add(p, EG_TERM_CHOICE, EG_NO_TERM);
    for (;;) {
        double weight = 1;
        int32_t sequence = EG_NO_TERM;
        if (is_weighted != (p->in.kind == EG_JSGF_WEIGHT))
            return eg_text_fail(p->in.text, p->err, "give a weight to all of these alternatives, or to none");
        if ((is_weighted && !parse_weight(p, &weight)) || !parse_sequence(p, &sequence)) return false;
        eg_term_at(p->rules, sequence)->weight = weight;
        eg_rules_append(p->rules, *choice, sequence);
        if (p->in.kind != '|') return true;
        if (!advance(p)) return false;
    }
}

static bool parse_rule(parser *p) {
    if (at_keyword(p, "import"))
        return eg_text_fail(p->in.text, p->err, "import is not supported; copy the rules into this grammar");
    const bool is_public = at_keyword(p, "public");
    if (is_public && !advance(p)) return false;
    if (p->in.kind != EG_JSGF_RULE) return unexpected(p, "a rule, as in: public <answer> = yes | no;");
    const int32_t reference = add_reference(p);
    const eg_rule_term named = *eg_term_at(p->rules, reference);
    if (named.kind != EG_TERM_RULE || *body_of(p, named.value) != EG_NO_TERM)
        return eg_text_fail(p->in.text, p->err, "<%s> is already defined", p->in.token->str);
    if (is_public) eg_rules_append(p->rules, p->rules->root, reference);
    int32_t body = EG_NO_TERM;
    if (!advance(p) || !expect(p, '=') || !parse_choice(p, &body)) return false;
    *body_of(p, named.value) = body;
    return expect(p, ';');
}

/* #JSGF V1.0 encoding locale; grammar name;  Either may be left out. */
static bool parse_header(parser *p) {
    if (at_keyword(p, "#JSGF")) {
        for (const size_t line = p->in.text->line; p->in.kind == EG_JSGF_WORD && p->in.text->line == line;)
            if (!advance(p)) return false;
        if (!expect(p, ';')) return false;
    }
    if (!at_keyword(p, "grammar")) return true;
    if (!advance(p)) return false;
    if (p->in.kind != EG_JSGF_WORD) return unexpected(p, "the grammar's name");
    g_autofree char *name = eg_normalise(p->in.token->str);
    p->name = g_strconcat(".", name, nullptr);
    return advance(p) && expect(p, ';');
}

static bool check_references(const parser *p) {
    const eg_rules *rules = p->rules;
    for (int32_t i = 0; i < (int32_t)rules->terms->len; i++) {
        const eg_rule_term *term = eg_term_at(rules, i);
        if (term->kind == EG_TERM_RULE && *body_of(p, term->value) == EG_NO_TERM)
            return eg_fail(p->err, EG_EFORMAT, "%s:%zu: the rule <%s> is not defined", rules->source, term->line,
                           eg_symbols_name(rules->names, term->value));
    }
    return true;
}

static bool choose_root(const parser *p, const char *name) {
    eg_rules *rules = p->rules;
    if (!name)
        return eg_term_at(rules, rules->root)->value != EG_NO_TERM ||
               eg_fail(p->err, EG_EFORMAT, "%s: no rule is public; write public before one, or name one with -rule",
                       rules->source);
    const bool has_brackets = *name == '<' && g_str_has_suffix(name, ">");
    g_autofree char *bare = has_brackets ? g_strndup(name + 1, strlen(name) - 2) : g_strdup(name);
    g_autofree char *normal = eg_normalise(bare);
    const int32_t rule = eg_symbols_need(rules->names, normal, "rule", p->err);
    if (rule < 0) return eg_fail_within(p->err, "%s: ", rules->source);
    rules->root = add(p, EG_TERM_RULE, rule);
    return true;
}

eg_rules *eg_rules_from_jsgf(eg_text *text, const char *rule, GError **err) {
    g_auto(parser) p = {{text, .token = g_string_new(nullptr)}, eg_rules_new(text->path), .err = err};
    p.rules->root = add(&p, EG_TERM_CHOICE, EG_NO_TERM);
    bool ok = advance(&p) && parse_header(&p);
    while (ok && p.in.kind != EG_JSGF_END) ok = parse_rule(&p);
    return ok && check_references(&p) && choose_root(&p, rule) ? eg_ref(p.rules) : nullptr;
}
