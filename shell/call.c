/* From the program to the interpreter and back. The package is loaded at run time, so its C functions are not here. */
#include "shell/shell.h"

Tcl_Obj *shell_text(const char *utf8) {
    Tcl_DString converted;
    Tcl_ExternalToUtfDString(nullptr, utf8, -1, &converted);
    Tcl_Obj *value = Tcl_NewStringObj(Tcl_DStringValue(&converted), Tcl_DStringLength(&converted));
    Tcl_DStringFree(&converted);
    return value;
}

char *shell_utf8(Tcl_Obj *value) {
    Tcl_DString converted;
    char *text = g_strdup(Tcl_UtfToExternalDString(nullptr, Tcl_GetString(value), -1, &converted));
    Tcl_DStringFree(&converted);
    return text;
}

int shell_call(Tcl_Interp *interp, const char *command, Tcl_Obj *argument) {
    Tcl_Obj *words[] = {Tcl_NewStringObj(command, -1), argument};
    return Tcl_EvalObjEx(interp, Tcl_NewListObj(argument ? 2 : 1, words), TCL_EVAL_GLOBAL);
}
