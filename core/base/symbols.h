/* A table of names, numbered in order of arrival. Names are never removed, so numbers and name pointers stay valid
 * for as long as the table lives. */
#pragma once

#include "core/base/intern.h"

typedef eg_interner eg_symbols;

static inline eg_symbols *eg_symbols_new(void) { return eg_interner_new(); }
static inline size_t eg_symbols_count(const eg_symbols *symbols) { return eg_interner_count(symbols); }
static inline const char *eg_symbols_name(const eg_symbols *symbols, int32_t number) {
    return eg_interner_key(symbols, number);
}

/* The name's number, added if it is new. */
static inline int32_t eg_symbols_add(eg_symbols *symbols, const char *name) {
    return eg_intern(symbols, name, strlen(name));
}

/* -1 if absent. */
static inline int32_t eg_symbols_find(const eg_symbols *symbols, const char *name) {
    return eg_interner_find(symbols, name, strlen(name));
}

/* As find, but absence is an EG_ENAME error:  no WHAT named "NAME"; did you mean "OTHER"? */
int32_t eg_symbols_need(const eg_symbols *symbols, const char *name, const char *what, GError **err);

/* The name that `name` is most likely a slip for, or null if none is close. */
const char *eg_symbols_closest(const eg_symbols *symbols, const char *name);
