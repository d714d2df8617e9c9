/* A description may come with a model from a stranger. So its interpreter has only the commands listed here, none of
 * which can wait, reach outside, or make a value much longer than its words; and words, commands, depth and time are
 * all limited. */
#include "tcl/bind/feature_description.h"

#include "core/base/text.h"
#include "tcl/bind/feature_steps.h"

enum { LONGEST_SCRIPT = 1 << 16, LONGEST_COMMAND = 1 << 13, MOST_COMMANDS = 10000, DEEPEST = 40, MOST_SECONDS = 2 };

#define ALLOWED                                                                                                        \
    "^::(set|unset|incr|if|for|foreach|while|break|continue|return|error|proc|global|upvar|expr|list|lindex|llength|"  \
    "lrange|lassign|concat|info|tcl::info::exists|tcl::mathfunc::(?!s?rand$).*)$"

static const char prelude[] =
    "set fes fes; array set arg {ADC audio FROM 0 TO -1}\n"
    "proc every {space} {\n"
    "    concat [info commands ${space}::*] {*}[lmap child [namespace children ${space}::] {every $child}]\n"
    "}\n"
    "every {}";

/* Tcl's own lappend could grow a value past the limit on words. */
static const char lappend[] =
    "proc lappend {name args} {upvar 1 $name v; if {![info exists v]} {set v {}}; set v [concat $v $args]}";

typedef struct {
    eg_call *call;
    eg_pipeline *pipeline;
    eg_named_matrices *matrices;
    size_t commands;
} recorder;

static bool record_step(eg_call *c) {
    const recorder *r = c->self;
    const eg_step_call call = eg_step_call_of(c);
    if (call.type == &eg_apply_step && !r->pipeline->trusted)
        return eg_fail(c->err, EG_ESTATE,
                       "the step %s runs Tcl code, which could do anything; if you trust its "
                       "author, give -trust",
                       call.name);
    return eg_pipeline_add(r->pipeline, call.type, &call.params, call.name, call.sources, r->matrices, c->err);
}

static bool record_call(recorder *r, int count, Tcl_Obj *const *words) {
    if (count < 2) return eg_fail(r->call->err, EG_EUSAGE, "usage: $fes step feature ...");
    eg_auto eg_symbols *names = eg_symbols_new();
    for (const eg_method *method = eg_step_methods(); method->name; method++) eg_symbols_add(names, method->name);
    g_autofree char *name = eg_tcl_to_utf8(words[1]);
    const int32_t number = eg_symbols_need(names, name, "step", r->call->err);
    if (number < 0) return false;
    eg_method method = eg_step_methods()[number];
    method.run = record_step;
    if (method.data == &eg_audio_step) method.args[1] = (eg_arg){"file", EG_TEXT, .arity = EG_OPTIONAL};
    return eg_call_nested(r->call, &method, r, count, words);
}

/* No command can catch an error, so the first one in the caller's GError ends the script. */
static int fes_command(void *context, [[maybe_unused]] Tcl_Interp *interp, int count, Tcl_Obj *const *words) {
    return record_call(context, count, words) ? TCL_OK : TCL_ERROR;
}

static bool check_words(int count, Tcl_Obj *const *words, GError **err) {
    size_t length = 0;
    for (int i = 0; i < count; i++) {
        const char *word = Tcl_GetString(words[i]);
        if ((length += strlen(word) + 1) > LONGEST_COMMAND)
            return eg_fail(err, EG_EARG, "a command is longer than %d bytes", LONGEST_COMMAND);
        if (strstr(word, "**") || strstr(word, "<<"))
            return eg_fail(err, EG_EARG, "** and << could make huge numbers, and are not allowed; use pow()");
    }
    return true;
}

static int check_command(void *context, [[maybe_unused]] Tcl_Interp *interp, [[maybe_unused]] int level,
                         [[maybe_unused]] const char *text, Tcl_Command command, int count, Tcl_Obj *const *words) {
    recorder *r = context;
    Tcl_CmdInfo info;
    const bool is_step = Tcl_GetCommandInfoFromToken(command, &info) && info.objProc == fes_command;
    const bool ok =
        ++r->commands > MOST_COMMANDS
            ? eg_fail(r->call->err, EG_EARG, "it runs more than %d commands; is there an endless loop?", MOST_COMMANDS)
            : is_step || check_words(count, words, r->call->err);
    return ok ? TCL_OK : TCL_ERROR;
}

static void set_args(Tcl_Interp *interp, const char *const *pairs) {
    for (; pairs && *pairs; pairs += 2) {
        Tcl_Obj *key = eg_tcl_text(pairs[0]);
        Tcl_IncrRefCount(key);
        Tcl_SetVar2Ex(interp, "arg", Tcl_GetString(key), eg_tcl_text(pairs[1]), TCL_GLOBAL_ONLY);
        Tcl_DecrRefCount(key);
    }
}

static Tcl_Interp *new_safe_interp(recorder *r) {
    Tcl_Interp *interp = Tcl_CreateInterp();
    Tcl_MakeSafe(interp);
    Tcl_EvalEx(interp, prelude, -1, 0);
    g_auto(GStrv) commands = g_strsplit(Tcl_GetStringResult(interp), " ", 0);
    g_autoptr(GRegex) allowed = g_regex_new(ALLOWED, 0, 0, nullptr);
    for (char **name = commands; *name; name++)
        if (!g_regex_match(allowed, *name, 0, nullptr)) Tcl_DeleteCommand(interp, *name);
    Tcl_EvalEx(interp, lappend, -1, 0);
    Tcl_CreateObjCommand(interp, "fes", fes_command, r, nullptr);
    Tcl_CreateObjTrace(interp, 0, 0, check_command, r, nullptr);
    Tcl_SetRecursionLimit(interp, DEEPEST);
    return interp;
}

static bool run_script(recorder *r, const char *origin, const char *const *pairs) {
    GError **err = r->call->err;
    Tcl_Interp *interp = new_safe_interp(r);
    set_args(interp, pairs);
    eg_watch watch = {r->call->run, g_get_monotonic_time() + MOST_SECONDS * G_TIME_SPAN_SECOND};
    eg_watch_interp(interp, &watch);
    const bool ok =
        Tcl_EvalObjEx(interp, eg_tcl_text(r->pipeline->script), TCL_EVAL_GLOBAL | TCL_EVAL_DIRECT) == TCL_OK;
    g_autofree char *message = eg_tcl_to_utf8(Tcl_GetObjResult(interp));
    const int line = Tcl_GetErrorLine(interp);
    Tcl_DeleteInterp(interp);
    if (ok && !*err && !watch.error) return true;
    if (watch.error) g_clear_error(err), g_propagate_error(err, watch.error);
    if (!*err && !pairs && g_str_has_prefix(message, "can't read \"arg(")) {
        g_set_error(&r->pipeline->problem, EG_ERROR, EG_ESTATE,
                    "the description reads $%.*s, so it can run only in an eval that gives that key",
                    (int)strcspn(strchr(message, '"') + 1, "\""), strchr(message, '"') + 1);
        return true;
    }
    const bool is_unknown = g_str_has_prefix(message, "invalid command name");
    if (!*err)
        g_set_error(err, EG_ERROR, EG_EARG, "%.300s%s", message,
                    is_unknown ? "; a description has only $fes, variables, lists, loops, expr and its own procs" : "");
    if ((*err)->code == EG_EUSAGE) (*err)->code = EG_EARG; /* the fault is not in the caller's own words */
    return eg_fail_within(err, "%s:%d: ", origin, line);
}

eg_pipeline *eg_record_description(eg_call *c, const char *script, const char *origin, bool trust,
                                   const char *const *pairs, eg_named_matrices *matrices) {
    if (strlen(script) > LONGEST_SCRIPT)
        return eg_fail_null(c->err, EG_EARG, "%s is longer than %d bytes", origin, LONGEST_SCRIPT);
    /* Other line ends would break comments and continued lines, and pasted text has no-break spaces. */
    g_autoptr(GString) plain = g_string_new(script);
    g_string_replace(plain, "\r\n", "\n", 0);
    g_string_replace(plain, "\r", "\n", 0);
    g_string_replace(plain, "\u00a0", " ", 0);
    eg_auto eg_pipeline *pipeline = eg_pipeline_new(plain->str, trust);
    return run_script(&(recorder){c, pipeline, matrices}, origin, pairs) ? g_steal_pointer(&pipeline) : nullptr;
}

bool eg_feature_set_read(eg_call *c, eg_feature_set *set, const char *path, bool trust) {
    eg_auto eg_text *text = eg_text_open(path, nullptr, c->err);
    eg_auto eg_pipeline *pipeline =
        text ? eg_record_description(c, text->contents, path, trust, nullptr, set->matrices) : nullptr;
    if (pipeline) eg_feature_set_describe(set, pipeline);
    return pipeline != nullptr;
}

eg_feature_set *eg_feature_set_load(eg_call *c, const char *folder, bool trust) {
    eg_auto eg_feature_set *set = eg_feature_set_new();
    g_autofree char *path = g_build_filename(folder, "features.tcl", nullptr);
    if (!eg_feature_set_load_matrices(set, folder, c->err) || !eg_feature_set_read(c, set, path, trust)) return nullptr;
    return g_steal_pointer(&set);
}
