/* The egret program. It loads the package as any tclsh would; tcl/lib/main.tcl reads the command line. */
#include "shell/shell.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

/* Results that could not be written turn success into failure. */
static G_NORETURN void leave(Tcl_Interp *interp, int status) {
    shell_call(interp, "::egret::progress", nullptr);
    Tcl_Channel output = Tcl_GetStdChannel(TCL_STDOUT);
    if (output && Tcl_Flush(output) != TCL_OK && status == 0) {
        const int cause = Tcl_GetErrno();
        status = cause == EPIPE ? STATUS_CLOSED_PIPE : STATUS_FAILED;
        if (cause != EPIPE) (void)fprintf(stderr, "egret: error writing \"stdout\": %s\n", Tcl_ErrnoMsg(cause));
    }
#ifdef __SANITIZE_ADDRESS__
    /* An object that outlives its last name then counts as a leak. */
    Tcl_Eval(interp, "foreach name [objects] {catch {$name destroy}}");
#endif
    Tcl_Exit(status);
}

static int exit_command([[maybe_unused]] void *data, Tcl_Interp *interp, int count, Tcl_Obj *const *words) {
    int status = 0;
    if (count > 2) return Tcl_WrongNumArgs(interp, 1, words, "?status?"), TCL_ERROR;
    if (count == 2 && Tcl_GetIntFromObj(interp, words[1], &status) != TCL_OK) return TCL_ERROR;
    leave(interp, status);
}

static bool load_package(Tcl_Interp *interp) {
    const char *folder = g_getenv("EGRET_PACKAGE");
    Tcl_SetVar2Ex(interp, "dir", nullptr, shell_text(folder ? folder : EG_PACKAGE_DIR), 0);
    return Tcl_Init(interp) == TCL_OK &&
           Tcl_Eval(interp, "source -encoding utf-8 $dir/pkgIndex.tcl; unset dir; package require egret\n"
                            "set argv0 egret; set argv {}; set argc 0; set tcl_interactive 0") == TCL_OK;
}

int main(int argc, char **argv) {
    Tcl_FindExecutable(argv[0]);
    Tcl_SetSystemEncoding(nullptr, "utf-8"); /* under LANG=C, Tcl would choose Latin-1 */
    Tcl_Interp *interp = Tcl_CreateInterp();
    if (!load_package(interp)) {
        (void)fprintf(stderr, "egret: cannot start: %s\n", Tcl_GetVar(interp, "errorInfo", TCL_GLOBAL_ONLY));
        return STATUS_FAILED;
    }
    Tcl_CreateObjCommand(interp, "exit", exit_command, nullptr, nullptr);
    interrupt_init(interp);

    Tcl_Obj *call = Tcl_ObjPrintf("::egret::Main %d", isatty(STDIN_FILENO));
    for (int i = 1; i < argc; i++) Tcl_ListObjAppendElement(nullptr, call, shell_text(argv[i]));
    interrupt_begin();
    const int code = Tcl_EvalObjEx(interp, call, TCL_EVAL_GLOBAL);
    if (interrupt_end()) {
        shell_call(interp, "::egret::FinishInterrupted", nullptr);
        leave(interp, STATUS_INTERRUPTED);
    }
    int status = STATUS_FAILED;
    if (code == TCL_OK && strcmp(Tcl_GetStringResult(interp), "prompt") == 0) {
        prompt_run(interp);
        status = 0;
    } else if (code == TCL_OK) {
        Tcl_GetIntFromObj(nullptr, Tcl_GetObjResult(interp), &status);
    }
    leave(interp, status);
}
