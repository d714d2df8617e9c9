/* A grammar as it is written: named rules, whose bodies are trees of terms. */
#pragma once

#include "core/base/symbols.h"
#include "core/base/text.h"

enum { EG_NO_TERM = -1 };

typedef enum {
    EG_TERM_WORD,
    EG_TERM_RULE,
    EG_TERM_SEQUENCE, /* with no parts, <NULL> */
    EG_TERM_CHOICE,   /* with no parts, <VOID> */
    EG_TERM_OPTIONAL,
    EG_TERM_REPEATED, /* once or more */
} eg_term_kind;

typedef struct {
    eg_term_kind kind;
    int32_t value;    /* a word, a rule, or the term that is its last part */
    int32_t previous; /* the part before it in the term that holds it */
    size_t line;
    double weight; /* as a part of a choice */
} eg_rule_term;

typedef struct {
    char *source;             /* for messages */
    eg_symbols *words, *keys; /* as first written, and as compared */
    eg_symbols *names;        /* of the rules, without < > */
    GArray *bodies;           /* int32_t by rule: a term */
    GArray *terms;            /* eg_rule_term */
    int32_t root;             /* the term whose sentences are the grammar's */
} eg_rules;

/* At first its only sentence is the empty one. */
eg_rules *eg_rules_new(const char *source);

/* Reads JSGF. The root is the rule named `rule` or, if that is null, a choice of the public ones. */
eg_rules *eg_rules_from_jsgf(eg_text *text, const char *rule, GError **err);

/* A choice of entries, each a word or a phrase in plain text. `entries` ends in null. */
eg_rules *eg_rules_from_list(const char *const *entries, const char *source);
eg_rules *eg_rules_from_lines(eg_text *text);

static inline eg_rule_term *eg_term_at(const eg_rules *rules, int32_t term) {
    return &g_array_index(rules->terms, eg_rule_term, term);
}

/* These return the new term. */
int32_t eg_rules_add(eg_rules *rules, eg_term_kind kind, int32_t value, size_t line);
int32_t eg_rules_add_word(eg_rules *rules, const char *word, size_t line);

/* Makes `part` the last part of a sequence or a choice. */
void eg_rules_append(eg_rules *rules, int32_t whole, int32_t part);
