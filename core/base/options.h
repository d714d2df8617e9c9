/* Rows that describe the fields of a struct: an algorithm's options, an object's settings, or a report.
 * Range checks, argument parsing, help, completion and the reference manual all come from them. */
#pragma once

#include "core/base/error.h"

/* What a user types, and the C type that holds it. */
typedef enum {
    EG_INT,     /* int */
    EG_SIZE,    /* size_t */
    EG_REAL,    /* double, never NaN or infinite */
    EG_BOOL,    /* bool */
    EG_CHOICE,  /* int or enum: the position among `detail`, as "none|incremental|batch" */
    EG_TIME,    /* eg_time */
    EG_TEXT,    /* const char *, UTF-8 */
    EG_FILE,    /* const char *, a file or folder */
    EG_SCRIPT,  /* const char *; @file stands for the file's contents */
    EG_WORDS,   /* const char *const *, ending in null */
    EG_OBJECT,  /* a pointer to an object of a type in `detail`, as "Path|Labels"; in an option, "" gives null */
    EG_OBJECTS, /* void *const *, ending in null: a list of such objects */
    EG_VALUE,   /* the scripting language's own value, unconverted */
} eg_kind;

/* 16ms or 2.1s; a bare number counts samples or frames. */
typedef struct {
    double value;
    bool in_seconds;
} eg_time;

typedef struct {
    const char *name; /* "-beam" for an option, "frameN" in a report; null ends a table */
    eg_kind kind;
    size_t offset;
    double lowest, highest; /* both 0: any value */
    const char *doc;
    const char *detail;
    bool read_only;
} eg_opt;

bool eg_check_range(const char *name, double value, double lowest, double highest, GError **err);

/* Checks every number in `values` against its row. */
bool eg_check_options(const eg_opt *rows, const void *values, GError **err);

/* A time as a number of samples or frames, of which there are `rate` a second. */
static inline double eg_time_units(eg_time time, double rate) {
    return time.in_seconds ? time.value * rate : time.value;
}
