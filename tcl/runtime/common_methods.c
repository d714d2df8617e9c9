/* The methods that every object has, and those that every set has. */
#include "tcl/runtime/internal.h"

static void *settings_of(const eg_target *target) {
    const eg_settings *settings = &target->type->settings;
    void *values = g_malloc0(settings->size + 1);
    if (settings->get) settings->get(target, values);
    return values;
}

static const eg_symbols *names_of(const eg_place *place) {
    return place->target.type->item_names(place->target.object);
}

Tcl_Obj *eg_configuration(Tcl_Interp *interp, const eg_target *target) {
    g_autofree void *values = settings_of(target);
    Tcl_Obj *dict = Tcl_NewDictObj();
    for (const eg_opt *row = target->type->settings.rows; row && row->name; row++)
        eg_tcl_put(dict, row->name, eg_tcl_field(interp, row, values));
    return dict;
}

bool eg_configure(eg_call *c, const eg_target *target, int count, Tcl_Obj *const *words) {
    if (count == 0) return eg_return(c, eg_configuration(c->interp, target));
    const eg_settings *settings = &target->type->settings;
    g_autofree void *values = settings_of(target);
    if (count > 1)
        return eg_parse_options(c, settings->rows, values, count, words, nullptr, nullptr) &&
               settings->set(target, values, c->err);
    const eg_opt *row = eg_find_option(settings->rows, nullptr, words[0], c->err);
    return row && eg_return(c, eg_tcl_field(c->interp, row, values));
}

static bool object_destroy(eg_call *c) {
    const eg_place *place = c->self;
    if (!place->handle)
        return eg_fail(c->err, EG_ESTATE, "this %s belongs to another object, and lives as long as that does",
                       place->target.type->name);
    Tcl_DeleteCommandFromToken(c->interp, place->handle->command);
    return true;
}

static bool object_type(eg_call *c) { return eg_return_text(c, ((const eg_place *)c->self)->target.type->name); }

static bool set_item(eg_call *c) {
    const eg_place *place = c->self;
    const int32_t item = eg_symbols_need(names_of(place), c->arg[0].text, place->target.type->item_type, c->err);
    return item >= 0 && eg_return(c, Tcl_ObjPrintf("%s.item(%d)", Tcl_GetString(place->path), item));
}

static bool set_index(eg_call *c) {
    return eg_return(c, Tcl_NewIntObj(eg_symbols_find(names_of(c->self), c->arg[0].text)));
}

static bool set_name(eg_call *c) {
    const eg_symbols *names = names_of(c->self);
    return eg_check_item(names, c->arg[0].integer, c->err) &&
           eg_return_text(c, eg_symbols_name(names, c->arg[0].integer));
}

static bool set_count(eg_call *c) { return eg_return_size(c, eg_symbols_count(names_of(c->self))); }

const eg_method eg_object_methods[] = {
    {"configure",
     nullptr,
     "List the settings, read one, or set several. A failure changes none.",
     {{"-option", EG_VALUE, nullptr, "a setting", EG_OPTIONAL},
      {"value", EG_VALUE, nullptr, "its new value", EG_OPTIONAL}},
     .data = eg_object_methods},
    {"destroy", object_destroy, "Remove the name. The object lives on while others depend on it.",
     .data = eg_object_methods},
    {"type", object_type, "The name of the object's type.", .data = eg_object_methods},
    {}};

const eg_method eg_set_methods[] = {
    {"item",
     set_item,
     "A path to the item, whatever its name holds. Further words call a method on it.",
     {{"name", EG_TEXT, nullptr, "an item's name"}},
     .data = eg_object_methods},
    {"index",
     set_index,
     "The number of an item, from 0; -1 if there is none.",
     {{"name", EG_TEXT, nullptr, "an item's name"}},
     .data = eg_object_methods},
    {"name", set_name, "The name of an item.", {{"itemX", EG_INT, nullptr, "its number"}}, .data = eg_object_methods},
    {"itemN", set_count, "How many items there are.", .data = eg_object_methods},
    {}};
