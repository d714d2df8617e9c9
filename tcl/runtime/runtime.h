/* The object system, as a binding sees it. A type is one eg_type; a method is one eg_method, from which argument
 * parsing, -help, Tab completion and the reference manual all come. Handlers never parse. */
#pragma once

#include "core/base/matrix.h"
#include "core/base/options.h"
#include "core/base/parallel.h"
#include "core/base/symbols.h"

#include <tcl.h>

typedef struct eg_type eg_type;
typedef struct eg_method eg_method;

enum { EG_MAX_ARGS = 6, EG_MAX_TABLES = 4 };

/* What a path names: a core object, or item number `item` of one. */
typedef struct {
    const eg_type *type;
    void *object;
    int32_t item;
} eg_target;

typedef enum { EG_REQUIRED, EG_OPTIONAL, EG_REPEATED } eg_arity;

/* A positional argument. A repeated one comes last, takes one word or more, and is of kind EG_WORDS or EG_OBJECTS. */
typedef struct {
    const char *name;
    eg_kind kind;
    const char *detail; /* as in eg_opt */
    const char *doc;
    eg_arity arity;
    double lowest, highest;
} eg_arg;

/* A converted argument. What it points to is borrowed until the handler returns. */
typedef struct {
    union {
        int integer; /* EG_INT and EG_CHOICE */
        size_t size;
        double real;
        bool flag;
        eg_time time;
        const char *text;
        const char *const *words;
        void *object;
        void *const *objects;
        Tcl_Obj *value;
    };
    eg_target target; /* EG_OBJECT: its type and item too */
    size_t count;     /* EG_WORDS and EG_OBJECTS */
    bool given;
} eg_value;

typedef struct {
    Tcl_Interp *interp;
    const eg_method *method;
    void *self;   /* the object, or the set of which this is an item; null in a constructor or a plain command */
    int32_t item; /* its number in that set */
    eg_value arg[EG_MAX_ARGS];
    const void *opts;  /* the method's defaults with the caller's options applied */
    const eg_run *run; /* threads, Ctrl-C and the progress bar */
    void *created;     /* a constructor leaves its reference here */
    GError **err;
    GPtrArray *scratch; /* objects that are dropped after the call */
} eg_call;

typedef struct {
    const eg_opt *rows;
    const void *defaults; /* null: zeroes */
    size_t size;
} eg_options;

struct eg_method {
    const char *name; /* null ends a table */
    /* Sets a result with eg_return_*, or sets c->err. Never evaluates a script: it could destroy what is borrowed. */
    bool (*run)(eg_call *c);
    const char *doc;
    eg_arg args[EG_MAX_ARGS];
    eg_options opts;
    const eg_opt *returns; /* the fields of the dict that eg_return_report makes */
    const char *example;
    bool edits;       /* it changes self; needed only by types that parts hand out as copies (FMatrix, FVector) */
    const void *data; /* for handlers that serve several methods */
};

/* A sub-object, obj.name. */
typedef struct {
    const char *name; /* null ends a table */
    const char *type;
    const char *doc;
    void *(*get)(const eg_target *owner, GError **err); /* a reference; null with no error means "not there yet" */
    size_t offset;                                      /* without `get`: where the owner holds the pointer */
    /* For a `get` that returns a copy: after a method has edited the copy, this checks and stores it. */
    bool (*put)(const eg_target *owner, void *copy, GError **err);
    bool read_only; /* refuse methods that edit */
} eg_part;

/* What `configure` shows: `get` fills a struct that `rows` describe, and `set` takes an edited one. The pointers in
 * it are borrowed. Constructors accept the writable settings as options. */
typedef struct {
    const eg_opt *rows;
    size_t size;
    void (*get)(const eg_target *self, void *settings);
    bool (*set)(const eg_target *self, const void *settings, GError **err);
    const void *defaults; /* optional, for help */
} eg_settings;

struct eg_type {
    const char *name;
    const char *doc;
    eg_method create; /* needs no name; without `run`, the type exists only as an item or a part */
    const eg_method *methods[EG_MAX_TABLES];
    const eg_method *(*generated_methods)(void); /* one more table, which must last as long as the process */
    eg_settings settings;
    const eg_part *parts;
    const char *item_type;
    const eg_symbols *(*item_names)(const void *self);
    /* Lets a literal stand where an argument wants this type, as {{1 2} {3 4}} for a matrix. Returns a reference. */
    void *(*from_value)(Tcl_Obj *value, GError **err);
};

/* Makes the types and commands of the package. Both arrays end in null and are static. */
void eg_runtime_init(Tcl_Interp *interp, const eg_type *const *types, const eg_method *const *command_tables);

/* Keeps `object` until the call ends, taking over the reference, and returns it. */
void *eg_call_keep(eg_call *c, void *object);

/* Text crosses the boundary only through these two, because Tcl 8.6 does not hold it as UTF-8. */
char *eg_tcl_to_utf8(Tcl_Obj *value); /* for g_free */
Tcl_Obj *eg_tcl_text(const char *utf8);

Tcl_Obj *eg_tcl_float(float value); /* prints with the digits of a float, not of a double */
Tcl_Obj *eg_tcl_floats(const float *values, size_t count);
Tcl_Obj *eg_tcl_names(const eg_symbols *symbols);
Tcl_Obj *eg_tcl_report(const eg_opt *fields, const void *report); /* a dict */

static inline Tcl_Obj *eg_tcl_size(size_t value) { return Tcl_NewWideIntObj((Tcl_WideInt)value); }
static inline Tcl_Obj *eg_tcl_list(void) { return Tcl_NewListObj(0, nullptr); }
static inline void eg_tcl_append(Tcl_Obj *list, Tcl_Obj *value) { Tcl_ListObjAppendElement(nullptr, list, value); }
static inline void eg_tcl_put(Tcl_Obj *dict, const char *key, Tcl_Obj *value) {
    Tcl_DictObjPut(nullptr, dict, eg_tcl_text(key), value);
}

/* The elements of a list, or an error that calls it `what`. They are valid until `value` is converted again. */
bool eg_tcl_elements(Tcl_Obj *value, const char *what, Tcl_Obj ***elements, size_t *count, GError **err);

/* Converts one more word as the dispatcher would, for handlers that take a nested EG_VALUE. */
bool eg_call_convert(eg_call *c, const eg_arg *as, Tcl_Obj *word, eg_value *value);
bool eg_call_convert_text(eg_call *c, const eg_arg *as, const char *text, eg_value *value); /* not for EG_VALUE */

/* Parses words, of which the first two name `method`, and runs it on `self` as a part of the call `c`. For calls that
 * arrive from another interpreter. */
bool eg_call_nested(eg_call *c, const eg_method *method, void *self, int count, Tcl_Obj *const *words);

/* These are all true, so that a handler can end with  return step(...) && eg_return(...). */
static inline bool eg_return(eg_call *c, Tcl_Obj *value) { return Tcl_SetObjResult(c->interp, value), true; }
static inline bool eg_return_text(eg_call *c, const char *text) { return eg_return(c, eg_tcl_text(text)); }
static inline bool eg_return_size(eg_call *c, size_t value) { return eg_return(c, eg_tcl_size(value)); }
static inline bool eg_return_real(eg_call *c, double value) { return eg_return(c, Tcl_NewDoubleObj(value)); }
static inline bool eg_return_report(eg_call *c, const void *report) {
    return eg_return(c, eg_tcl_report(c->method->returns, report));
}
