/* The commands that stand for types, objects and paths, and the lifetime of what they hold. */
#include "tcl/runtime/internal.h"

#define ASSOCIATION "egret"

eg_runtime *eg_runtime_of(Tcl_Interp *interp) { return Tcl_GetAssocData(interp, ASSOCIATION, nullptr); }

const eg_type *eg_find_type(const eg_runtime *runtime, const char *name, GError **err) {
    for (const eg_type *const *type = runtime->types; *type; type++)
        if (strcmp((*type)->name, name) == 0) return *type;
    eg_auto eg_symbols *names = eg_symbols_new();
    for (const eg_type *const *type = runtime->types; *type; type++) eg_symbols_add(names, (*type)->name);
    eg_symbols_need(names, name, "type", err);
    return nullptr;
}

Tcl_Obj *eg_tcl_methods(const eg_runtime *runtime, const eg_type *type) {
    return g_hash_table_lookup(runtime->tcl_methods, type);
}

static int object_command(void *data, Tcl_Interp *interp, int count, Tcl_Obj *const *words) {
    eg_handle *handle = data;
    g_auto(eg_place) place = {.target = handle->target, .handle = handle};
    eg_ref(place.target.object);
    return eg_call_place(interp, &place, count, words);
}

static void delete_handle(void *data) {
    eg_handle *handle = data;
    g_ptr_array_remove(handle->runtime->handles, handle);
    eg_unref(handle->target.object);
    eg_unref(handle->runtime);
    g_free(handle);
}

static Tcl_Command find_command(Tcl_Interp *interp, const char *name) {
    g_autoptr(Tcl_Obj) word = eg_tcl_hold(eg_tcl_text(name));
    return Tcl_FindCommand(interp, Tcl_GetString(word), nullptr, TCL_GLOBAL_ONLY);
}

eg_handle *eg_find_handle(Tcl_Interp *interp, const char *name) {
    Tcl_CmdInfo info;
    const bool exists = Tcl_GetCommandInfoFromToken(find_command(interp, name), &info);
    return exists && info.objProc == object_command ? info.objClientData : nullptr;
}

Tcl_Obj *eg_handle_name(const eg_handle *handle) {
    g_autoptr(Tcl_Obj) full = eg_tcl_hold(Tcl_NewObj());
    Tcl_GetCommandFullName(handle->runtime->interp, handle->command, full);
    const char *name = Tcl_GetString(full);
    return Tcl_NewStringObj(name + strspn(name, ":"), -1);
}

static bool check_new_name(Tcl_Interp *interp, const char *name, GError **err) {
    if (!*name || *name == '-' || strpbrk(name, ".:"))
        return eg_fail(err, EG_ENAME,
                       "\"%.60s\" cannot name an object: a name holds no . or : and does not start with -", name);
    if (find_command(interp, name) && !eg_find_handle(interp, name))
        return eg_fail(err, EG_ENAME, "\"%s\" is already a command; choose another name for the object", name);
    return true;
}

/* Type method NAME COMMAND */
static bool add_tcl_method(eg_runtime *runtime, const eg_type *type, int count, Tcl_Obj *const *words, GError **err) {
    Tcl_Obj **prefix = nullptr;
    size_t length = 0;
    if (count != 4) return eg_fail(err, EG_EUSAGE, "usage: %s method name command", type->name);
    if (!eg_tcl_elements(words[3], "command", &prefix, &length, err)) return false;
    if (length == 0) return eg_fail(err, EG_EARG, "command must name a procedure");
    g_autoptr(GPtrArray) methods = eg_methods_of(type);
    for (size_t i = 0; i < methods->len; i++) {
        const char *name = ((const eg_method *)methods->pdata[i])->name;
        if (strcmp(name, Tcl_GetString(words[2])) == 0)
            return eg_fail(err, EG_ENAME, "%s already has a built-in method %s; choose another name", type->name, name);
    }
    Tcl_Obj *added = eg_tcl_hold(Tcl_DuplicateObj(eg_tcl_methods(runtime, type)));
    Tcl_DictObjPut(nullptr, added, words[2], words[3]);
    g_hash_table_insert(runtime->tcl_methods, (void *)type, added);
    return true;
}

static int type_command(void *data, Tcl_Interp *interp, int count, Tcl_Obj *const *words) {
    const eg_type *type = data;
    eg_runtime *runtime = eg_runtime_of(interp);
    if (count == 1 || eg_is_help(words[count - 1])) return eg_call_help(interp, type->name, nullptr);
    GError *error = nullptr;
    g_autofree char *name = eg_tcl_to_utf8(words[1]);
    if (strcmp(name, "method") == 0)
        return add_tcl_method(runtime, type, count, words, &error) ? TCL_OK : eg_tcl_error(interp, error);
    if (!type->create.run)
        return eg_tcl_error(interp, g_error_new(EG_ERROR, EG_ETYPE,
                                                "objects of type %s exist only inside others; see "
                                                "\"help %s\"",
                                                type->name, type->name));
    if (!check_new_name(interp, name, &error)) return eg_tcl_error(interp, error);
    eg_target created;
    if (eg_create_object(runtime, type, count, words, &created) != TCL_OK) return TCL_ERROR;

    g_autoptr(Tcl_Obj) word = eg_tcl_hold(eg_tcl_text(name));
    eg_handle *handle = g_new(eg_handle, 1);
    *handle = (eg_handle){eg_ref(runtime), created};
    handle->command = Tcl_CreateObjCommand(interp, Tcl_GetString(word), object_command, handle, delete_handle);
    g_ptr_array_add(runtime->handles, handle);
    Tcl_SetObjResult(interp, word);
    return TCL_OK;
}

static int plain_command(void *data, Tcl_Interp *interp, int count, Tcl_Obj *const *words) {
    return eg_call_command(interp, data, count, words);
}

/* The handler of unknown commands: runs paths, and hands anything else to the handler that it replaced. */
static int unknown_command(void *data, Tcl_Interp *interp, int count, Tcl_Obj *const *words) {
    g_autofree char *path = count > 1 ? eg_tcl_to_utf8(words[1]) : nullptr;
    if (!path || !eg_is_path(interp, path)) {
        g_autoptr(Tcl_Obj) call = eg_tcl_hold(Tcl_DuplicateObj(data));
        for (int i = 1; i < count; i++) eg_tcl_append(call, words[i]);
        return Tcl_EvalObjEx(interp, call, 0);
    }
    GError *error = nullptr;
    g_auto(eg_place) place = {};
    if (!eg_resolve(interp, path, &place, &error)) return eg_tcl_error(interp, error);
    return eg_call_place(interp, &place, count - 1, words + 1);
}

static void clear_runtime(void *object) {
    eg_runtime *runtime = object;
    g_ptr_array_unref(runtime->handles);
    g_hash_table_unref(runtime->tcl_methods);
    g_free(runtime->progress.label);
}

static void release_runtime(void *runtime, [[maybe_unused]] Tcl_Interp *interp) { eg_unref(runtime); }

static void create_commands(Tcl_Interp *interp, const eg_method *table) {
    for (const eg_method *command = table; command->name; command++) {
        g_autofree char *name = g_strconcat("::", command->name, nullptr);
        Tcl_CreateObjCommand(interp, name, plain_command, (void *)command, nullptr);
    }
}

void eg_runtime_init(Tcl_Interp *interp, const eg_type *const *types, const eg_method *const *command_tables) {
    eg_runtime *runtime = eg_object_new(sizeof *runtime, clear_runtime);
    *runtime = (eg_runtime){interp,
                            types,
                            command_tables,
                            g_ptr_array_new(),
                            g_hash_table_new_full(nullptr, nullptr, nullptr, (GDestroyNotify)eg_tcl_release),
                            .run = {(int)g_get_num_processors(), eg_runtime_poll, runtime}};
    Tcl_SetAssocData(interp, ASSOCIATION, release_runtime, runtime);
    for (const eg_type *const *type = types; *type; type++) {
        g_hash_table_insert(runtime->tcl_methods, (void *)*type, eg_tcl_hold(Tcl_NewDictObj()));
        Tcl_CreateObjCommand(interp, (*type)->name, type_command, (void *)*type, nullptr);
    }
    for (const eg_method *const *table = command_tables; *table; table++) create_commands(interp, *table);

    Tcl_Namespace *global = Tcl_GetGlobalNamespace(interp);
    Tcl_CreateObjCommand(interp, "::egret::unknown", unknown_command,
                         eg_tcl_hold(Tcl_GetNamespaceUnknownHandler(interp, global)),
                         (Tcl_CmdDeleteProc *)eg_tcl_release);
    Tcl_SetNamespaceUnknownHandler(interp, global, eg_tcl_text("::egret::unknown"));
}
