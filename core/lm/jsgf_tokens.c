#include "core/lm/jsgf_tokens.h"

#define OPERATORS ";=|*+()[]"

/* Where `closer` next stands in a line, or null. Except in comments, a backslash protects the next character. */
static char *find_closer(char *at, const char *closer) {
    for (; *at; at++) {
        if (g_str_has_prefix(at, closer)) return at;
        at += *at == '\\' && at[1] && *closer != '*';
    }
    return nullptr;
}

/* Passes over a comment or a tag, which may have many lines. */
static bool skip_enclosed(eg_jsgf_tokens *tokens, const char *what, const char *closer, GError **err) {
    const size_t line = tokens->text->line;
    for (char *at = tokens->rest + strlen(closer); at; at = eg_text_line(tokens->text))
        if ((at = find_closer(at, closer))) {
            tokens->rest = at + strlen(closer);
            return true;
        }
    tokens->text->line = line;
    return eg_text_fail(tokens->text, err, "this %s has no closing %s", what, closer);
}

static bool skip_to_token(eg_jsgf_tokens *tokens, GError **err) {
    while (tokens->rest || (tokens->rest = eg_text_line(tokens->text))) {
        const char *at = tokens->rest = eg_skip_spaces(tokens->rest);
        if (!*at || g_str_has_prefix(at, "//")) {
            tokens->rest = nullptr;
        } else if (g_str_has_prefix(at, "/*")) {
            if (!skip_enclosed(tokens, "comment", "*/", err)) return false;
        } else if (*at == '{') {
            if (!skip_enclosed(tokens, "tag", "}", err)) return false;
        } else {
            break;
        }
    }
    return true;
}

static bool take_enclosed(eg_jsgf_tokens *tokens, const char *what, const char *closer, GError **err) {
    char *end = find_closer(tokens->rest + 1, closer);
    if (!end) return eg_text_fail(tokens->text, err, "this %s has no closing %s on its line", what, closer);
    for (const char *at = eg_skip_spaces(tokens->rest + 1); at < end; at++) {
        at += *at == '\\';
        g_string_append_c(tokens->token, *at);
    }
    g_string_truncate(tokens->token, strlen(g_strchomp(tokens->token->str)));
    tokens->rest = end + 1;
    return true;
}

static bool take_word(eg_jsgf_tokens *tokens, GError **err) {
    char *end = tokens->rest;
    while (!strchr(OPERATORS "<>{}/\"", *end) && eg_skip_spaces(end) == end) end = g_utf8_next_char(end);
    if (end == tokens->rest) return eg_text_fail(tokens->text, err, "this %c closes nothing", *end);
    g_string_append_len(tokens->token, tokens->rest, end - tokens->rest);
    tokens->kind = EG_JSGF_WORD;
    tokens->rest = end;
    return true;
}

bool eg_jsgf_advance(eg_jsgf_tokens *tokens, GError **err) {
    if (!skip_to_token(tokens, err)) return false;
    g_string_truncate(tokens->token, 0);
    switch (tokens->kind = tokens->rest ? *tokens->rest : EG_JSGF_END) {
    case EG_JSGF_END: return true;
    case EG_JSGF_QUOTED: return take_enclosed(tokens, "quoted token", "\"", err);
    case EG_JSGF_RULE: return take_enclosed(tokens, "rule name", ">", err);
    case EG_JSGF_WEIGHT: return take_enclosed(tokens, "weight", "/", err);
    default: break;
    }
    if (!strchr(OPERATORS, tokens->kind)) return take_word(tokens, err);
    g_string_append_c(tokens->token, *tokens->rest++);
    return true;
}
