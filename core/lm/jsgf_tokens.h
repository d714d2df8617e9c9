/* The tokens of the Java Speech Grammar Format. Comments and tags are passed over. */
#pragma once

#include "core/base/text.h"

/* Any other kind is one of the characters ; = | * + ( ) [ ] */
enum { EG_JSGF_END = 0, EG_JSGF_WORD = 'w', EG_JSGF_QUOTED = '"', EG_JSGF_RULE = '<', EG_JSGF_WEIGHT = '/' };

typedef struct {
    eg_text *text;
    char *rest; /* of the present line; null before the first and after the last */
    char kind;
    GString *token; /* without its quotes, brackets or slashes */
} eg_jsgf_tokens;

/* Moves on to the next token. */
bool eg_jsgf_advance(eg_jsgf_tokens *tokens, GError **err);
