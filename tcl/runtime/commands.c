/* Commands for looking around. */
#include "tcl/runtime/internal.h"

static bool list_types(eg_call *c) {
    Tcl_Obj *names = eg_tcl_list();
    for (const eg_type *const *type = eg_runtime_of(c->interp)->types; *type; type++)
        eg_tcl_append(names, eg_tcl_text((*type)->name));
    return eg_return(c, names);
}

static bool list_objects(eg_call *c) {
    const eg_runtime *runtime = eg_runtime_of(c->interp);
    const eg_type *wanted = nullptr;
    if (c->arg[0].given && !(wanted = eg_find_type(runtime, c->arg[0].text, c->err))) return false;
    Tcl_Obj *names = eg_tcl_list();
    for (size_t i = 0; i < runtime->handles->len; i++) {
        const eg_handle *handle = runtime->handles->pdata[i];
        if (!wanted || handle->target.type == wanted) eg_tcl_append(names, eg_handle_name(handle));
    }
    return eg_return(c, names);
}

static bool set_threads(eg_call *c) {
    eg_run *run = &eg_runtime_of(c->interp)->run;
    if (c->arg[0].given) run->threads = c->arg[0].integer;
    return eg_return_size(c, (size_t)run->threads);
}

static bool type_of(eg_call *c) {
    g_auto(eg_place) place = {};
    g_autoptr(GError) error = nullptr;
    const bool found = eg_resolve(c->interp, c->arg[0].text, &place, &error) && !place.listing;
    return eg_return_text(c, found ? place.target.type->name : "");
}

static bool closest(eg_call *c) {
    eg_auto eg_symbols *names = eg_symbols_new();
    for (size_t i = 0; i < c->arg[1].count; i++) eg_symbols_add(names, c->arg[1].words[i]);
    return eg_return_text(c, eg_symbols_closest(names, c->arg[0].text));
}

const eg_method eg_runtime_commands[] = {
    {"types", list_types, "The names of all types."},
    {"objects",
     list_objects,
     "The names of the live objects, oldest first.",
     {{"type", EG_TEXT, nullptr, "only those of this type", EG_OPTIONAL}}},
    {"threads",
     set_threads,
     "Read or set how many threads work on a corpus. Results never depend on it.",
     {{"count", EG_INT, nullptr, "at first, the number of cores", EG_OPTIONAL, 1, 1024}}},
    {"egret::typeOf",
     type_of,
     "The type of what a path names; empty if it names nothing.",
     {{"path", EG_TEXT, nullptr, "any word"}}},
    {"egret::closest",
     closest,
     "The name that a word is most likely a slip for; empty if none is close.",
     {{"word", EG_TEXT, nullptr, "what was typed"}, {"names", EG_WORDS, nullptr, "what could have been meant"}}},
    {}};
