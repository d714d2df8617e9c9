/* Shared by the files of the runtime, and by nothing else. */
#pragma once

#include "tcl/runtime/runtime.h"

typedef struct {
    char *label; /* null: no bar */
    double from, to;
    gint64 started, drawn;
    bool visible;
    Tcl_CmdInfo puts; /* Tcl's own, once a bar has been asked for */
} eg_progress;

/* One for each interpreter. */
typedef struct {
    Tcl_Interp *interp;
    const eg_type *const *types;
    const eg_method *const *command_tables;
    GPtrArray *handles;      /* oldest first */
    GHashTable *tcl_methods; /* eg_type * -> a Tcl dict from method name to command prefix */
    eg_run run;
    eg_progress progress;
    bool interrupted; /* during the present call */
} eg_runtime;

/* An object's name. The command owns the handle, and the handle one reference to the object. */
typedef struct {
    eg_runtime *runtime;
    eg_target target;
    Tcl_Command command;
} eg_handle;

/* Where a path leads. It holds references to the objects of `target` and `owner`. */
typedef struct {
    eg_target target;
    const eg_part *part; /* if the last step was to a part, and then `owner` has it */
    eg_target owner;
    eg_handle *handle; /* if the path is just a name */
    char listing;      /* ':' or '.' if the path ends in one */
    Tcl_Obj *path;     /* as typed; borrowed during a call */
} eg_place;

/* runtime.c */
eg_runtime *eg_runtime_of(Tcl_Interp *interp);
const eg_type *eg_find_type(const eg_runtime *runtime, const char *name, GError **err);
eg_handle *eg_find_handle(Tcl_Interp *interp, const char *name);
Tcl_Obj *eg_handle_name(const eg_handle *handle);
Tcl_Obj *eg_tcl_methods(const eg_runtime *runtime, const eg_type *type);

/* path.c */
bool eg_is_path(Tcl_Interp *interp, const char *word); /* whether it starts with an object's name */
bool eg_resolve(Tcl_Interp *interp, const char *path, eg_place *place, GError **err);
bool eg_check_item(const eg_symbols *names, int32_t item, GError **err);
void eg_place_clear(eg_place *place);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(eg_place, eg_place_clear)
Tcl_Obj *eg_path_of(Tcl_Interp *interp, const void *object); /* "" if no path leads to it */

/* arguments.c */
bool eg_parse_arguments(eg_call *c, int *count, Tcl_Obj *const **words);
/* Stores options that `rows` has in `values`. Others go to `rest` if `others` has them, and are errors otherwise. */
bool eg_parse_options(eg_call *c, const eg_opt *rows, void *values, int count, Tcl_Obj *const *words,
                      const eg_opt *others, Tcl_Obj *rest);
const eg_opt *eg_find_option(const eg_opt *rows, const eg_opt *others, Tcl_Obj *word, GError **err);

/* values.c */
Tcl_Obj *eg_tcl_field(Tcl_Interp *interp, const eg_opt *row, const void *values);

/* call.c */
int eg_tcl_error(Tcl_Interp *interp, GError *error); /* frees it */
int eg_create_object(eg_runtime *runtime, const eg_type *type, int count, Tcl_Obj *const *words, eg_target *created);
int eg_call_command(Tcl_Interp *interp, const eg_method *command, int count, Tcl_Obj *const *words);
int eg_call_place(Tcl_Interp *interp, eg_place *place, int count, Tcl_Obj *const *words);
int eg_call_help(Tcl_Interp *interp, const char *topic, const char *method);
bool eg_is_help(Tcl_Obj *word);
GPtrArray *eg_methods_of(const eg_type *type); /* of const eg_method *, the common ones last */

/* common_methods.c: their `data` is eg_object_methods, and their handlers get an eg_place as self */
extern const eg_method eg_object_methods[], eg_set_methods[];
bool eg_configure(eg_call *c, const eg_target *target, int count, Tcl_Obj *const *words);
Tcl_Obj *eg_configuration(Tcl_Interp *interp, const eg_target *target);

/* describe.c */
extern const char *const eg_kind_names[]; /* by eg_kind, ending in null */

/* The runtime's own commands, which the package lists with those of the bindings. */
extern const eg_method eg_runtime_commands[], eg_describe_commands[], eg_library_commands[], eg_progress_commands[];

/* progress.c */
bool eg_runtime_poll(void *context, double fraction); /* the context is an eg_runtime */
void eg_progress_end(eg_progress *bar);

static inline void eg_tcl_release(Tcl_Obj *value) { Tcl_DecrRefCount(value); }
static inline Tcl_Obj *eg_tcl_hold(Tcl_Obj *value) { return Tcl_IncrRefCount(value), value; }
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tcl_Obj, eg_tcl_release)
