/* What the Tcl library needs from C: the dispatcher's checks, errors, atomic files and local objects. */
#include "tcl/runtime/internal.h"

#include "core/base/file.h"

static Tcl_Obj *entry_of(Tcl_Obj *dict, const char *key) {
    g_autoptr(Tcl_Obj) name = eg_tcl_hold(eg_tcl_text(key));
    Tcl_Obj *value = nullptr;
    Tcl_DictObjGet(nullptr, dict, name, &value);
    return value;
}

/* The reverse of describe.c, but for the choices. */
static bool read_row(Tcl_Obj *row, eg_arg *as, GError **err) {
    Tcl_Obj *kind = entry_of(row, "kind"), *range = entry_of(row, "range"), **limits = nullptr;
    int position = 0;
    size_t count = 0;
    if (!kind || !range || Tcl_GetIndexFromObj(nullptr, kind, eg_kind_names, "kind", TCL_EXACT, &position) != TCL_OK)
        return eg_fail(err, EG_EFORMAT, "%s is declared with an unknown kind", as->name);
    as->kind = (eg_kind)position;
    if (!eg_tcl_elements(range, "range", &limits, &count, err)) return false;
    return count == 0 ||
           (count == 2 && Tcl_GetDoubleFromObj(nullptr, limits[0], &as->lowest) == TCL_OK &&
            Tcl_GetDoubleFromObj(nullptr, limits[1], &as->highest) == TCL_OK) ||
           eg_fail(err, EG_EFORMAT, "%s is declared with a range that is not two numbers", as->name);
}

static bool convert(eg_call *c) {
    eg_arg as = {c->arg[0].text};
    eg_value choices, value;
    if (!read_row(c->arg[1].value, &as, c->err)) return false;
    Tcl_Obj *listed = entry_of(c->arg[1].value, "choices");
    if (!listed) return eg_fail(c->err, EG_EFORMAT, "%s is declared without choices", as.name);
    if (!eg_call_convert(c, &(eg_arg){"choices", EG_WORDS}, listed, &choices)) return false;
    g_autofree char *detail = g_strjoinv("|", (char **)choices.words);
    as.detail = detail;
    if (!eg_call_convert(c, &as, c->arg[2].value, &value)) return false;
    switch (as.kind) {
    case EG_INT: return eg_return(c, Tcl_NewIntObj(value.integer));
    case EG_REAL: return eg_return_real(c, value.real);
    case EG_BOOL: return eg_return_size(c, value.flag);
    case EG_FILE:
    case EG_SCRIPT: return eg_return_text(c, value.text);
    default: return eg_return(c, c->arg[2].value);
    }
}

static bool find_option(eg_call *c) {
    g_autofree eg_opt *rows = g_new0(eg_opt, c->arg[1].count + 1);
    for (size_t i = 0; i < c->arg[1].count; i++) rows[i].name = c->arg[1].words[i];
    const eg_opt *row = eg_find_option(rows, nullptr, c->arg[0].value, c->err);
    return row && eg_return_text(c, row->name);
}

static bool fail(eg_call *c) { return eg_fail(c->err, c->arg[0].integer, "%s", c->arg[1].text); }

static bool output(eg_call *c) { return eg_file_write(c->arg[0].text, c->arg[1].text, strlen(c->arg[1].text), c->err); }

static bool file_name(eg_call *c) {
    g_autofree char *stem = eg_file_stem(c->arg[0].text);
    return eg_return_text(c, stem);
}

/* Whether Ctrl-C is unwinding the stack past a clean-up of egret::protect, which may need the local objects. */
static bool is_awaited(Tcl_Interp *interp) {
    const char *cleanups = Tcl_Canceled(interp, TCL_CANCEL_UNWIND) == TCL_OK
                               ? nullptr
                               : Tcl_GetVar(interp, "::egret::cleanups", TCL_GLOBAL_ONLY);
    return cleanups && *cleanups;
}

static char *destroy_local(void *name, Tcl_Interp *interp, [[maybe_unused]] const char *variable,
                           [[maybe_unused]] const char *element, [[maybe_unused]] int flags) {
    const eg_handle *handle = Tcl_InterpDeleted(interp) ? nullptr : eg_find_handle(interp, name);
    if (handle && is_awaited(interp))
        Tcl_SetVar2(interp, "::egret::orphans", nullptr, name, TCL_GLOBAL_ONLY | TCL_APPEND_VALUE | TCL_LIST_ELEMENT);
    else if (handle)
        Tcl_DeleteCommandFromToken(interp, handle->command);
    g_free(name);
    return nullptr;
}

/* A trace in C, because one in Tcl would not run while Ctrl-C unwinds the stack. */
static bool destroy_on_return(eg_call *c) {
    g_autofree char *variable = g_strconcat("egret local ", c->arg[0].text, nullptr);
    Tcl_TraceVar2(c->interp, variable, nullptr, TCL_TRACE_UNSETS, destroy_local, g_strdup(c->arg[0].text));
    return true;
}

const eg_method eg_library_commands[] = {
    {"egret::fail",
     fail,
     "Raise an error whose -errorcode is {EGRET code}.",
     {{"code", EG_CHOICE, "MEMORY|IO|FORMAT|ARGUMENT|SHAPE|NAME|TYPE|STATE|DATA|USAGE|CANCEL", "the kind of error"},
      {"message", EG_TEXT, nullptr, "what was found, what was expected, and the cure"}},
     .example = "egret::fail DATA \"no utterance has a transcript\""},
    {"egret::output",
     output,
     "Write text to a file as UTF-8. The old file is replaced in one step, or not at all.",
     {{"path", EG_FILE, nullptr, "a name that ends in .gz is compressed"},
      {"text", EG_TEXT, nullptr, "the whole contents; no newline is added"}}},
    {"egret::fileName",
     file_name,
     "A safe name for a file of any text: odd characters, and a / above all, become %2F and the like.",
     {{"text", EG_TEXT, nullptr, "as an utterance's id"}}},
    {"egret::Convert",
     convert,
     "Check a word as the dispatcher would, and return its value.",
     {{"name", EG_TEXT, nullptr, "what messages call it"},
      {"row", EG_VALUE, nullptr, "a dict with kind, choices and range"},
      {"word", EG_VALUE, nullptr, "what was given"}}},
    {"egret::FindOption",
     find_option,
     "The option that a word names.",
     {{"word", EG_VALUE, nullptr, "what was given"}, {"names", EG_WORDS, nullptr, "the options"}}},
    {"egret::DestroyOnReturn",
     destroy_on_return,
     "Destroy an object when the calling procedure ends.",
     {{"name", EG_TEXT, nullptr, "the object's name"}}},
    {}};
