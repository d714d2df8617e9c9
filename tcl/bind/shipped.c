#include "tcl/bind/shipped.h"

char *eg_model_folder(eg_call *c, const char *name) {
    Tcl_Obj *variable = Tcl_GetVar2Ex(c->interp, "::egret::library", nullptr, TCL_GLOBAL_ONLY);
    if (!variable || strchr(name, '/') || g_file_test(name, G_FILE_TEST_IS_DIR)) return g_strdup(name);
    g_autofree char *library = eg_tcl_to_utf8(variable);
    g_autofree char *relative = g_build_filename("../../models", name, nullptr);
    g_autofree char *shipped = g_canonicalize_filename(relative, library);
    return g_strdup(g_file_test(shipped, G_FILE_TEST_IS_DIR) ? shipped : name);
}

static bool model_folder(eg_call *c) {
    g_autofree char *folder = eg_model_folder(c, c->arg[0].text);
    return eg_return_text(c, folder);
}

const eg_method eg_shipped_commands[] = {
    {"egret::modelFolder",
     model_folder,
     "The folder that a model is loaded from: that of the name, if there is one, or else a shipped model's.",
     {{"model", EG_FILE, nullptr, "a folder, or the name of a shipped model"}},
     .example = "egret::modelFolder en"},
    {}};
