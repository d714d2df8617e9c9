/* Paths: name, set:item, set.item(i), obj.part, and any chain of those. They are resolved afresh at every use, so
 * none can go stale. */
#include "tcl/runtime/internal.h"

#include "core/base/text.h"

enum { DEEPEST_SEARCH = 2 };

void eg_place_clear(eg_place *place) {
    eg_unref(place->target.object);
    eg_unref(place->owner.object);
    *place = (eg_place){};
}

/* The object with which a path starts, and the end of its name. `rename` may have moved it into a namespace. */
static eg_handle *root_of(Tcl_Interp *interp, const char *path, const char **end) {
    for (*end = path;; *end += strlen("::")) {
        *end += strcspn(*end, ".:");
        g_autofree char *name = g_strndup(path, (size_t)(*end - path));
        eg_handle *root = eg_find_handle(interp, name);
        if (root || !g_str_has_prefix(*end, "::")) return root;
    }
}

bool eg_is_path(Tcl_Interp *interp, const char *word) {
    const char *end = nullptr;
    return root_of(interp, word, &end) != nullptr;
}

static bool no_such_object(Tcl_Interp *interp, const char *path, const char *end, GError **err) {
    const GPtrArray *handles = eg_runtime_of(interp)->handles;
    eg_auto eg_symbols *names = eg_symbols_new();
    for (size_t i = 0; i < handles->len; i++) {
        g_autoptr(Tcl_Obj) value = eg_tcl_hold(eg_handle_name(handles->pdata[i]));
        g_autofree char *name = eg_tcl_to_utf8(value);
        eg_symbols_add(names, name);
    }
    g_autofree char *name = g_strndup(path, (size_t)(end - path));
    return eg_symbols_need(names, name, "object", err) >= 0 &&
           eg_fail(err, EG_ENAME, "no path can reach \"%s\"; rename it", name);
}

static const eg_symbols *item_names(const eg_target *set, GError **err) {
    if (set->type->item_names) return set->type->item_names(set->object);
    return eg_fail_null(err, EG_ETYPE, "an object of type %s has no items", set->type->name);
}

bool eg_check_item(const eg_symbols *names, int32_t item, GError **err) {
    return (item >= 0 && (size_t)item < eg_symbols_count(names)) ||
           eg_fail(err, EG_ENAME, "no item %d: there are %zu, numbered from 0", item, eg_symbols_count(names));
}

static bool enter_item(eg_place *place, Tcl_Interp *interp, int32_t item, GError **err) {
    const eg_symbols *names = item_names(&place->target, err);
    if (!names || !eg_check_item(names, item, err)) return false;
    place->target.type = eg_find_type(eg_runtime_of(interp), place->target.type->item_type, nullptr);
    place->target.item = item;
    place->part = nullptr;
    place->handle = nullptr;
    return true;
}

/* Items may have . and : in their names, so the longest name that exists wins. Returns the rest of the path. */
static const char *enter_named_item(eg_place *place, Tcl_Interp *interp, const char *rest, GError **err) {
    const eg_symbols *names = item_names(&place->target, err);
    if (!names) return nullptr;
    for (size_t length = strlen(rest); length > 0; length--) {
        const int32_t item = strchr(".:", rest[length]) ? eg_interner_find(names, rest, length) : -1;
        if (item >= 0) return enter_item(place, interp, item, err) ? rest + length : nullptr;
    }
    g_autofree char *name = g_strndup(rest, 1 + strcspn(rest + 1, ".:"));
    eg_symbols_need(names, name, place->target.type->item_type, err);
    return nullptr;
}

static void *get_part(const eg_part *part, const eg_target *owner, GError **err) {
    return part->get ? part->get(owner, err) : eg_ref(*(void **)((char *)owner->object + part->offset));
}

static bool enter_part(eg_place *place, Tcl_Interp *interp, const char *name, GError **err) {
    int item = 0;
    g_autofree char *index = g_str_has_prefix(name, "item(") && g_str_has_suffix(name, ")")
                                 ? g_strndup(name + strlen("item("), strlen(name) - strlen("item()"))
                                 : nullptr;
    if (index && eg_parse_int(index, &item)) return enter_item(place, interp, item, err);

    const eg_type *type = place->target.type;
    if (!type->parts) return eg_fail(err, EG_ENAME, "an object of type %s has no sub-objects", type->name);
    const eg_part *part = type->parts;
    while (part->name && strcmp(part->name, name) != 0) part++;
    if (!part->name) {
        eg_auto eg_symbols *names = eg_symbols_new();
        for (part = type->parts; part->name; part++) eg_symbols_add(names, part->name);
        return eg_symbols_need(names, name, "sub-object", err), false;
    }
    void *object = get_part(part, &place->target, err);
    if (!object) return !*err && eg_fail(err, EG_ESTATE, "this %s has no %s yet (%s)", type->name, name, part->doc);
    eg_unref(place->owner.object);
    *place = (eg_place){{eg_find_type(eg_runtime_of(interp), part->type, nullptr), object, -1}, part, place->target};
    return true;
}

bool eg_resolve(Tcl_Interp *interp, const char *path, eg_place *place, GError **err) {
    const char *rest = nullptr;
    eg_handle *root = root_of(interp, path, &rest);
    if (!root) return no_such_object(interp, path, rest, err);
    *place = (eg_place){.target = root->target, .handle = root};
    eg_ref(root->target.object);
    while (*rest) {
        const char separator = *rest++;
        if (!*rest) {
            place->listing = separator;
            return separator == '.' || item_names(&place->target, err);
        }
        if (separator == ':') {
            if (!(rest = enter_named_item(place, interp, rest, err))) return false;
            continue;
        }
        g_autofree char *name = g_strndup(rest, strcspn(rest, ".:"));
        if (!enter_part(place, interp, name, err)) return false;
        rest += strlen(name);
    }
    return true;
}

/* Appends to `path` the steps from `from` to `object`, if there are exactly `depth`. */
static bool find_steps(const eg_runtime *runtime, const eg_target *from, const void *object, int depth, Tcl_Obj *path) {
    if (depth == 0) return from->object == object;
    for (const eg_part *part = from->type->parts; part && part->name; part++) {
        const eg_type *type = eg_find_type(runtime, part->type, nullptr);
        if (type->from_value) continue; /* numbers: costly to copy, and nothing depends on them */
        eg_auto void *inner = get_part(part, from, nullptr);
        int length = 0;
        Tcl_GetStringFromObj(path, &length);
        Tcl_AppendStringsToObj(path, ".", part->name, nullptr);
        if (inner && find_steps(runtime, &(eg_target){type, inner, -1}, object, depth - 1, path)) return true;
        Tcl_SetObjLength(path, length);
    }
    return false;
}

Tcl_Obj *eg_path_of(Tcl_Interp *interp, const void *object) {
    const eg_runtime *runtime = interp && object ? eg_runtime_of(interp) : nullptr;
    for (int depth = 0; runtime && depth <= DEEPEST_SEARCH; depth++)
        for (size_t i = 0; i < runtime->handles->len; i++) {
            const eg_handle *handle = runtime->handles->pdata[i];
            Tcl_Obj *path = eg_handle_name(handle);
            if (find_steps(runtime, &handle->target, object, depth, path)) return path;
            eg_tcl_release(eg_tcl_hold(path));
        }
    return Tcl_NewObj();
}
