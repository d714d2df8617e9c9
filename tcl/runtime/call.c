/* The dispatcher: finds a method's declaration, converts the words, runs the handler and reports its error. */
#include "tcl/runtime/internal.h"

int eg_tcl_error(Tcl_Interp *interp, GError *error) {
    /* After Ctrl-C, Tcl's own message and code are what callers expect, whichever loop was running. */
    if (error->code != EG_ECANCEL || Tcl_Canceled(interp, TCL_LEAVE_ERR_MSG) == TCL_OK) {
        g_autofree char *message = g_utf8_make_valid(error->message, -1);
        Tcl_SetObjResult(interp, eg_tcl_text(message));
        Tcl_SetErrorCode(interp, "EGRET", eg_error_name(error), nullptr);
    }
    g_error_free(error);
    return TCL_ERROR;
}

bool eg_is_help(Tcl_Obj *word) {
    return word->bytes && (strcmp(word->bytes, "-help") == 0 || strcmp(word->bytes, "--help") == 0);
}

int eg_call_help(Tcl_Interp *interp, const char *topic, const char *method) {
    g_autoptr(Tcl_Obj) call = eg_tcl_hold(eg_tcl_list());
    eg_tcl_append(call, eg_tcl_text("::egret::help"));
    eg_tcl_append(call, eg_tcl_text(topic));
    if (method) eg_tcl_append(call, eg_tcl_text(method));
    return Tcl_EvalObjEx(interp, call, 0);
}

/* Whether the call ends in -help, other than as the value of an option. */
static bool asks_for_help(int count, Tcl_Obj *const *words) {
    return count > 0 && eg_is_help(words[count - 1]) && (count == 1 || Tcl_GetString(words[count - 2])[0] != '-');
}

static void append_usage(GError *error, Tcl_Obj *const *head, int head_count, const eg_method *method) {
    GString *message = g_string_new(error->message);
    g_string_append(message, "; usage:");
    for (int i = 0; i < head_count; i++) {
        g_autofree char *word = eg_tcl_to_utf8(head[i]);
        g_string_append_printf(message, " %s", word);
    }
    for (const eg_arg *arg = method->args; arg < method->args + EG_MAX_ARGS && arg->name; arg++) {
        const char *mark = arg->arity == EG_OPTIONAL ? "?" : "";
        g_string_append_printf(message, " %s%s%s", mark, arg->name, arg->arity == EG_REPEATED ? "..." : mark);
    }
    if (method->opts.rows) g_string_append(message, " ?-option value ...?");
    g_free(error->message);
    error->message = g_string_free(message, false);
}

/* The first `head` words name the method. Options that `others` has are left in `rest`. */
static bool run_method(eg_call *c, int head, int count, Tcl_Obj *const *words, const eg_opt *others, Tcl_Obj *rest) {
    const eg_options *options = &c->method->opts;
    void *values = eg_call_keep(c, eg_object_new(options->size, nullptr));
    if (options->defaults) memcpy(values, options->defaults, options->size);
    c->opts = values;
    Tcl_Obj *const *next = words + head;
    count -= head;
    if (eg_parse_arguments(c, &count, &next) && eg_parse_options(c, options->rows, values, count, next, others, rest))
        return c->method->run(c);
    if ((*c->err)->code == EG_EUSAGE) append_usage(*c->err, words, head, c->method);
    return false;
}

bool eg_call_nested(eg_call *c, const eg_method *method, void *self, int count, Tcl_Obj *const *words) {
    eg_call nested = {c->interp, method, self, .item = -1, .run = c->run, .err = c->err, .scratch = c->scratch};
    return run_method(&nested, 2, count, words, nullptr, nullptr);
}

static eg_call begin_call(Tcl_Interp *interp, const eg_method *method, GError **err) {
    eg_runtime *runtime = eg_runtime_of(interp);
    runtime->interrupted = false;
    return (eg_call){interp,     method,
                     .item = -1, .run = &runtime->run,
                     .err = err, .scratch = g_ptr_array_new_with_free_func((GDestroyNotify)eg_unref)};
}

static int end_call(eg_call *c, bool ok) {
    g_ptr_array_unref(c->scratch);
    g_assert(ok == !*c->err);
    return ok ? TCL_OK : eg_tcl_error(c->interp, *c->err);
}

int eg_call_command(Tcl_Interp *interp, const eg_method *command, int count, Tcl_Obj *const *words) {
    /* The library's private commands, which have capitals, take any word as data. */
    const bool is_private =
        g_str_has_prefix(command->name, "egret::") && g_ascii_isupper(command->name[strlen("egret::")]);
    if (!is_private && asks_for_help(count - 1, words + 1)) return eg_call_help(interp, command->name, nullptr);
    GError *error = nullptr;
    eg_call c = begin_call(interp, command, &error);
    return end_call(&c, run_method(&c, 1, count, words, nullptr, nullptr));
}

int eg_create_object(eg_runtime *runtime, const eg_type *type, int count, Tcl_Obj *const *words, eg_target *created) {
    GError *error = nullptr;
    eg_call c = begin_call(runtime->interp, &type->create, &error);
    g_autoptr(Tcl_Obj) settings = eg_tcl_hold(eg_tcl_list());
    bool ok = run_method(&c, 2, count, words, type->settings.rows, settings);
    *created = (eg_target){type, eg_call_keep(&c, c.created), -1};
    Tcl_Obj **pairs = nullptr;
    Tcl_ListObjGetElements(nullptr, settings, &count, &pairs);
    ok = ok && (count == 0 || eg_configure(&c, created, count, pairs));
    if (ok) eg_ref(created->object);
    return end_call(&c, ok);
}

GPtrArray *eg_methods_of(const eg_type *type) {
    const eg_method *tables[EG_MAX_TABLES + 3] = {[EG_MAX_TABLES] =
                                                      type->generated_methods ? type->generated_methods() : nullptr,
                                                  type->item_names ? eg_set_methods : nullptr,
                                                  eg_object_methods};
    memcpy(tables, type->methods, sizeof type->methods);
    GPtrArray *methods = g_ptr_array_sized_new(64);
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        for (const eg_method *method = tables[i]; method && method->name; method++)
            g_ptr_array_add(methods, (void *)method);
    return methods;
}

static const eg_method *find_method(const eg_type *type, const char *name) {
    g_autoptr(GPtrArray) methods = eg_methods_of(type);
    for (size_t i = 0; i < methods->len; i++)
        if (strcmp(((const eg_method *)methods->pdata[i])->name, name) == 0) return methods->pdata[i];
    return nullptr;
}

static int no_such_method(Tcl_Interp *interp, const eg_type *type, Tcl_Obj *word) {
    g_autoptr(GPtrArray) methods = eg_methods_of(type);
    eg_auto eg_symbols *names = eg_symbols_new();
    for (size_t i = 0; i < methods->len; i++) eg_symbols_add(names, ((const eg_method *)methods->pdata[i])->name);
    Tcl_Obj **added = nullptr;
    int added_count = 0;
    Tcl_ListObjGetElements(nullptr, eg_tcl_methods(eg_runtime_of(interp), type), &added_count, &added);
    for (int i = 0; i < added_count; i += 2) {
        g_autofree char *added_name = eg_tcl_to_utf8(added[i]);
        eg_symbols_add(names, added_name);
    }
    g_autofree char *name = eg_tcl_to_utf8(word);
    const char *closest = eg_symbols_closest(names, name);
    g_autofree char *hint = closest ? g_strdup_printf("did you mean \"%s\"?", closest)
                                    : g_strdup_printf("\"help %s\" lists its methods", type->name);
    return eg_tcl_error(interp,
                        g_error_new(EG_ERROR, EG_ENAME, "%s has no method \"%.60s\"; %s", type->name, name, hint));
}

/* A method written in Tcl gets the object's path, then the arguments. */
static int call_tcl_method(Tcl_Interp *interp, Tcl_Obj *prefix, int count, Tcl_Obj *const *words) {
    g_autoptr(Tcl_Obj) call = eg_tcl_hold(Tcl_DuplicateObj(prefix));
    eg_tcl_append(call, words[0]);
    for (int i = 2; i < count; i++) eg_tcl_append(call, words[i]);
    return Tcl_EvalObjEx(interp, call, 0);
}

static bool is_common(const eg_method *method) { return method->data == eg_object_methods; }

static int call_method(Tcl_Interp *interp, eg_place *place, const eg_method *method, int count, Tcl_Obj *const *words) {
    GError *error = nullptr;
    eg_call c = begin_call(interp, method, &error);
    c.self = is_common(method) ? place : place->target.object;
    c.item = place->target.item;
    const eg_part *edited = method->edits ? place->part : nullptr;
    if (edited && edited->read_only)
        return end_call(
            &c, eg_fail(&error, EG_ESTATE, "%s can be read but not changed; copy it with := first", edited->name));
    if (strcmp(method->name, "configure") == 0)
        return end_call(&c, eg_configure(&c, &place->target, count - 2, words + 2));
    return end_call(&c, run_method(&c, MIN(count, 2), count, words, nullptr, nullptr) &&
                            (!edited || !edited->put || edited->put(&place->owner, place->target.object, &error)));
}

/* set item NAME method args...: the rest of the call goes to the item. */
static int call_item(Tcl_Interp *interp, eg_place *place, int count, Tcl_Obj *const *words) {
    const int status = call_method(interp, place, find_method(place->target.type, "item"), 3, words);
    if (status != TCL_OK) return status;
    g_autoptr(Tcl_Obj) call = eg_tcl_hold(Tcl_NewListObj(count - 3, words + 3));
    Tcl_Obj *path = Tcl_GetObjResult(interp);
    Tcl_ListObjReplace(nullptr, call, 0, 0, 1, &path);
    return Tcl_EvalObjEx(interp, call, 0);
}

static int list_contents(Tcl_Interp *interp, const eg_place *place, int count) {
    if (count > 1)
        return eg_tcl_error(interp, g_error_new(EG_ERROR, EG_EUSAGE,
                                                "a path that ends in \"%c\" lists names and takes no "
                                                "method; put one of the names after it",
                                                place->listing));
    const eg_type *type = place->target.type;
    Tcl_Obj *names = place->listing == ':' ? eg_tcl_names(type->item_names(place->target.object)) : eg_tcl_list();
    for (const eg_part *part = type->parts; place->listing == '.' && part && part->name; part++)
        eg_tcl_append(names, eg_tcl_text(part->name));
    Tcl_SetObjResult(interp, names);
    return TCL_OK;
}

int eg_call_place(Tcl_Interp *interp, eg_place *place, int count, Tcl_Obj *const *words) {
    if (place->listing) return list_contents(interp, place, count);
    const eg_type *type = place->target.type;
    if (count > 1 && eg_is_help(words[1])) return eg_call_help(interp, type->name, nullptr);
    /* A bare path shows the object: its contents if it can print them, else its settings. */
    const char *name = count > 1 ? Tcl_GetString(words[1]) : "puts";
    const eg_method *method = find_method(type, name);
    if (!method && count == 1) return Tcl_SetObjResult(interp, eg_configuration(interp, &place->target)), TCL_OK;
    place->path = words[0];
    if (method && strcmp(name, "item") == 0 && count > 3) return call_item(interp, place, count, words);
    Tcl_Obj *prefix = nullptr;
    if (!method) Tcl_DictObjGet(nullptr, eg_tcl_methods(eg_runtime_of(interp), type), words[1], &prefix);
    if (!method && !prefix) return no_such_method(interp, type, words[1]);
    if (asks_for_help(count - 2, words + 2)) return eg_call_help(interp, type->name, Tcl_GetString(words[1]));
    return method ? call_method(interp, place, method, count, words) : call_tcl_method(interp, prefix, count, words);
}
