/* Declarations as Tcl dicts, from which tcl/lib makes help, completion and the reference manual. */
#include "tcl/runtime/internal.h"

const char *const eg_kind_names[] = {[EG_INT] = "integer",   [EG_SIZE] = "integer",
                                     [EG_REAL] = "real",     [EG_BOOL] = "boolean",
                                     [EG_CHOICE] = "choice", [EG_TIME] = "time",
                                     [EG_TEXT] = "text",     [EG_FILE] = "file",
                                     [EG_SCRIPT] = "script", [EG_WORDS] = "words",
                                     [EG_OBJECT] = "object", [EG_OBJECTS] = "objects",
                                     [EG_VALUE] = "value",   nullptr};

static Tcl_Obj *describe_value(eg_kind kind, const char *detail, double lowest, double highest, const char *doc) {
    Tcl_Obj *dict = Tcl_NewDictObj(), *choices = eg_tcl_list();
    g_auto(GStrv) names = g_strsplit(detail ? detail : "", "|", 0);
    for (char **name = names; *name; name++) eg_tcl_append(choices, eg_tcl_text(*name));
    eg_tcl_put(dict, "kind", eg_tcl_text(eg_kind_names[kind]));
    eg_tcl_put(dict, "doc", eg_tcl_text(doc));
    eg_tcl_put(dict, "choices", choices);
    eg_tcl_put(dict, "range", lowest || highest ? Tcl_ObjPrintf("%.10g %.10g", lowest, highest) : Tcl_NewObj());
    return dict;
}

static Tcl_Obj *describe_rows(const eg_opt *rows, const void *defaults) {
    Tcl_Obj *all = Tcl_NewDictObj();
    for (const eg_opt *row = rows; row && row->name; row++) {
        Tcl_Obj *dict = describe_value(row->kind, row->detail, row->lowest, row->highest, row->doc);
        eg_tcl_put(dict, "readOnly", Tcl_NewIntObj(row->read_only));
        if (defaults) eg_tcl_put(dict, "default", eg_tcl_field(nullptr, row, defaults));
        eg_tcl_put(all, row->name, dict);
    }
    return all;
}

static Tcl_Obj *describe_method(const eg_method *method) {
    static const char *const arities[] = {"required", "optional", "repeated"};
    Tcl_Obj *args = Tcl_NewDictObj(), *dict = Tcl_NewDictObj();
    for (const eg_arg *arg = method->args; arg < method->args + EG_MAX_ARGS && arg->name; arg++) {
        Tcl_Obj *value = describe_value(arg->kind, arg->detail, arg->lowest, arg->highest, arg->doc);
        eg_tcl_put(value, "arity", eg_tcl_text(arities[arg->arity]));
        eg_tcl_put(args, arg->name, value);
    }
    eg_tcl_put(dict, "doc", eg_tcl_text(method->doc));
    eg_tcl_put(dict, "args", args);
    eg_tcl_put(dict, "options", describe_rows(method->opts.rows, method->opts.defaults));
    eg_tcl_put(dict, "returns", describe_rows(method->returns, nullptr));
    eg_tcl_put(dict, "example", eg_tcl_text(method->example));
    eg_tcl_put(dict, "common", Tcl_NewIntObj(method->data == eg_object_methods));
    return dict;
}

static Tcl_Obj *describe_parts(const eg_part *parts) {
    Tcl_Obj *all = Tcl_NewDictObj();
    for (const eg_part *part = parts; part && part->name; part++) {
        Tcl_Obj *dict = Tcl_NewDictObj();
        eg_tcl_put(dict, "type", eg_tcl_text(part->type));
        eg_tcl_put(dict, "doc", eg_tcl_text(part->doc));
        eg_tcl_put(dict, "readOnly", Tcl_NewIntObj(part->read_only));
        eg_tcl_put(all, part->name, dict);
    }
    return all;
}

static bool describe_type(eg_call *c) {
    const eg_runtime *runtime = eg_runtime_of(c->interp);
    const eg_type *type = eg_find_type(runtime, c->arg[0].text, c->err);
    if (!type) return false;
    Tcl_Obj *dict = Tcl_NewDictObj(), *described = Tcl_NewDictObj();
    g_autoptr(GPtrArray) methods = eg_methods_of(type);
    for (size_t i = 0; i < methods->len; i++)
        eg_tcl_put(described, ((const eg_method *)methods->pdata[i])->name, describe_method(methods->pdata[i]));
    eg_tcl_put(dict, "doc", eg_tcl_text(type->doc));
    eg_tcl_put(dict, "create", type->create.run ? describe_method(&type->create) : Tcl_NewObj());
    eg_tcl_put(dict, "methods", described);
    eg_tcl_put(dict, "tclMethods", eg_tcl_methods(runtime, type));
    eg_tcl_put(dict, "settings", describe_rows(type->settings.rows, type->settings.defaults));
    eg_tcl_put(dict, "parts", describe_parts(type->parts));
    eg_tcl_put(dict, "itemType", eg_tcl_text(type->item_type));
    return eg_return(c, dict);
}

static bool describe_commands(eg_call *c) {
    Tcl_Obj *dict = Tcl_NewDictObj();
    for (const eg_method *const *table = eg_runtime_of(c->interp)->command_tables; *table; table++)
        for (const eg_method *command = *table; command->name; command++)
            eg_tcl_put(dict, command->name, describe_method(command));
    return eg_return(c, dict);
}

const eg_method eg_describe_commands[] = {
    {"egret::describeType",
     describe_type,
     "A type's declaration, as a dict.",
     {{"type", EG_TEXT, nullptr, "its name"}}},
    {"egret::describeCommands", describe_commands, "The declarations of the commands written in C, as a dict."},
    {}};
