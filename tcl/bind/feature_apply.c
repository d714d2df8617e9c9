/* A researcher's own step. An interpreter belongs to one thread, so each run makes its own. */
#include "tcl/bind/feature_steps.h"

enum { WATCH_MICROSECONDS = 20000, MOST_VALUES = 30000000 };

static void postpone_limit(Tcl_Interp *interp) {
    Tcl_Time next;
    Tcl_GetTime(&next);
    next.usec += WATCH_MICROSECONDS;
    next = (Tcl_Time){next.sec + next.usec / G_USEC_PER_SEC, next.usec % G_USEC_PER_SEC};
    Tcl_LimitSetTime(interp, &next);
}

static void check_watch(void *context, Tcl_Interp *interp) {
    eg_watch *watch = context;
    if (watch->error || !eg_poll(watch->run, EG_UNKNOWN_FRACTION, &watch->error)) return;
    if (watch->deadline && g_get_monotonic_time() > watch->deadline)
        g_set_error(&watch->error, EG_ERROR, EG_EARG, "it runs for too long; is there an endless loop?");
    else
        postpone_limit(interp);
}

void eg_watch_interp(Tcl_Interp *interp, eg_watch *watch) {
    Tcl_LimitAddHandler(interp, TCL_LIMIT_TIME, check_watch, watch, nullptr);
    postpone_limit(interp);
    Tcl_LimitTypeSet(interp, TCL_LIMIT_TIME);
}

/* The step remembers the shell's thread: any other has no further use for Tcl after a run. */
static bool prepare_apply(eg_step *step, [[maybe_unused]] GError **err) {
    Tcl_ThreadId *home = step->tables = eg_object_new(sizeof *home, nullptr);
    *home = Tcl_GetCurrentThread();
    if (step->params.count > 0 && (size_t)step->params.count != step->out.cols) {
        step->out.cols = (size_t)step->params.count;
        step->out.kind = EG_FRAMES;
    }
    return true;
}

/* Nobody reads these numbers, so finding the shortest digits of each, as eg_tcl_floats does, would be time wasted. */
static Tcl_Obj *frame_list(const eg_matrix *frames) {
    Tcl_Obj *list = eg_tcl_list();
    for (size_t t = 0; t < frames->rows; t++) {
        Tcl_Obj *frame = eg_tcl_list();
        for (size_t i = 0; i < frames->cols; i++) eg_tcl_append(frame, Tcl_NewDoubleObj(eg_row(frames, t)[i]));
        eg_tcl_append(list, frame);
    }
    return list;
}

static eg_matrix *call_function(Tcl_Interp *interp, const eg_step *step, const eg_matrix *in, GError **err) {
    Tcl_Obj *words[] = {eg_tcl_text("apply"), eg_tcl_text(step->params.text), frame_list(in)};
    if (Tcl_EvalObjEx(interp, Tcl_NewListObj(G_N_ELEMENTS(words), words), TCL_EVAL_GLOBAL) != TCL_OK) {
        g_autofree char *message = eg_tcl_to_utf8(Tcl_GetObjResult(interp));
        return eg_fail_null(err, EG_EARG, "%.500s", message);
    }
    eg_auto eg_matrix *out = eg_fmatrix_type.from_value(Tcl_GetObjResult(interp), err);
    if (!out) return (void)eg_fail_within(err, "its result is not a list of frames: "), nullptr;
    if (out->rows == 0) return eg_fail_null(err, EG_EDATA, "it returned no frames");
    if (out->cols != step->out.cols)
        return eg_fail_null(err, EG_ESHAPE, "its frames have %zu coefficients, not %zu; say so with -coeffN %zu",
                            out->cols, step->out.cols, out->cols);
    return g_steal_pointer(&out);
}

static eg_matrix *run_apply(const eg_step *step, const eg_matrix *in, const eg_run *run, GError **err) {
    if (in->rows * (in->cols + 1) > MOST_VALUES)
        return eg_fail_null(err, EG_ENOMEM, "%zux%zu values are too many for Tcl; cut the recording into parts",
                            in->rows, in->cols);
    Tcl_Interp *interp = Tcl_CreateInterp();
    Tcl_Init(interp);
    Tcl_DeleteCommand(interp, "exit");
    eg_watch watch = {run};
    eg_watch_interp(interp, &watch);
    eg_auto eg_matrix *out = call_function(interp, step, in, err);
    Tcl_DeleteInterp(interp);
    if (Tcl_GetCurrentThread() != *(const Tcl_ThreadId *)step->tables) Tcl_FinalizeThread();
    if (!watch.error) return g_steal_pointer(&out);
    g_clear_error(err);
    return g_propagate_error(err, watch.error), nullptr;
}

static const eg_opt apply_args[] = {
    {"function", EG_TEXT, offsetof(eg_step_params, text),
     .doc = "as for Tcl's apply: it takes a list of frames, each a list of numbers, and returns another"},
    {}};
static const eg_opt apply_opts[] = {
    {"-coeffN", EG_INT, offsetof(eg_step_params, count), 0, 1e5, "the width of its frames; 0 is the source's"}, {}};

const eg_step_type eg_apply_step = {
    "apply",
    "Run your own Tcl function on the whole utterance. It runs in a new interpreter, and sees nothing of this one.",
    "fs apply PEAK MEL {frames {lmap frame $frames {tcl::mathfunc::max {*}$frame}}} -coeffN 1",
    1,
    apply_args,
    apply_opts,
    .prepare = prepare_apply,
    .run_whole = run_apply};
