/* The entry point of Tcl's `load`. */
#include "tcl/bind/types.h"

#include <cblas.h>

#define TYPE_ADDRESS(name) &eg_##name##_type,
#define TABLE_ADDRESS(name) eg_##name##_commands,

int Egret_Init(Tcl_Interp *interp); /* NOLINT(misc-use-internal-linkage): Tcl finds it by name */

int Egret_Init(Tcl_Interp *interp) {
    static const eg_type *const types[] = {EG_TYPES(TYPE_ADDRESS) nullptr};
    static const eg_method *const command_tables[] = {EG_COMMAND_TABLES(TABLE_ADDRESS) nullptr};
    /* Our own threads fill the cores, and OpenBLAS's results vary with the number of its own. */
    openblas_set_num_threads(1);
    eg_runtime_init(interp, types, command_tables);
    return TCL_OK;
}
