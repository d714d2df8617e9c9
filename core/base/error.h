/* Errors. A function that can fail returns false or null, changes nothing, and sets a GError that says what was
 * found, what was expected and, where there is one, the cure. */
#pragma once

#include <glib.h>
#include <stddef.h>
#include <stdint.h>

#define EG_ERROR (eg_error_quark())

typedef enum {
    EG_ENOMEM,  /* a request larger than memory */
    EG_EIO,     /* a file cannot be read or written */
    EG_EFORMAT, /* a file's contents are malformed */
    EG_EARG,    /* a value is of the wrong kind or out of range */
    EG_ESHAPE,  /* dimensions disagree */
    EG_ENAME,   /* nothing has that name, or something already does */
    EG_ETYPE,   /* an object is of the wrong type */
    EG_ESTATE,  /* an earlier step is missing, or its result is out of date */
    EG_EDATA,   /* too little usable data */
    EG_EUSAGE,  /* wrong words in a call */
    EG_ECANCEL, /* interrupted */
} eg_error_code;

GQuark eg_error_quark(void);

/* Sets *err and is false. A macro, so that compilers and analysers see the value. */
#define eg_fail(err, code, ...) (g_set_error((err), EG_ERROR, (code), __VA_ARGS__), false)

/* The same, for functions that return a pointer. */
#define eg_fail_null(err, code, ...) (g_set_error((err), EG_ERROR, (code), __VA_ARGS__), nullptr)

/* Puts context in front of an error that is already set, and is false. */
#define eg_fail_within(err, ...) (g_prefix_error((err), __VA_ARGS__), false)

/* "cannot VERB PATH: " and the text of errno. */
#define eg_fail_errno(err, verb, path) (eg_set_errno_error((err), (verb), (path)), false)
void eg_set_errno_error(GError **err, const char *verb, const char *path);

/* The code in capitals, as "SHAPE". */
const char *eg_error_name(const GError *error);
