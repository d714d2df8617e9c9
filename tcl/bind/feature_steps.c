#include "tcl/bind/feature_steps.h"

static size_t first_parameter(const eg_step_type *type) { return type->sources == 0 ? 1 : 2; }

eg_step_call eg_step_call_of(eg_call *c) {
    const eg_step_type *type = c->method->data;
    const char **one = eg_call_keep(c, eg_object_new(2 * sizeof *one, nullptr));
    if (type->sources == 1) one[0] = c->arg[1].text;
    eg_step_call call = {type, c->arg[0].text, type->sources == EG_ANY_SOURCES ? c->arg[1].words : one,
                         *(const eg_step_params *)c->opts};
    const eg_value *value = &c->arg[first_parameter(type)];
    for (const eg_opt *row = type->args; row && row->name; row++, value++) {
        void *field = (char *)&call.params + row->offset;
        switch (row->kind) {
        case EG_INT: *(int *)field = value->integer; break;
        case EG_REAL: *(double *)field = value->real; break;
        case EG_TIME: *(eg_time *)field = value->time; break;
        default: *(const char **)field = value->text; break;
        }
    }
    return call;
}

static bool read_audio(eg_call *c) {
    const eg_step_call call = eg_step_call_of(c);
    eg_auto eg_audio *audio = eg_audio_open(call.params.text, &call.params.audio, c->err);
    eg_auto eg_matrix *samples = audio ? eg_audio_rest(audio, c->run, c->err) : nullptr;
    if (!samples) return false;
    const double rate = eg_audio_rate(audio);
    return eg_feature_set_put(c->self, call.name, samples, &(eg_form){EG_SAMPLES, 1, rate, 1 / rate}, c->err);
}

/* The set's own matrix of that name, or else an FMatrix or a list of rows. */
static const eg_matrix *find_matrix(eg_call *c, const char *word) {
    const eg_matrix *own = eg_feature_set_matrix(c->self, word, nullptr);
    eg_value value = {};
    if (own) return own;
    if (eg_call_convert_text(c, &(eg_arg){"matrix", EG_OBJECT, "FMatrix"}, word, &value)) return value.object;
    if ((*c->err)->code != EG_ENAME || strpbrk(word, ".:")) return nullptr;
    g_clear_error(c->err);
    return eg_feature_set_matrix(c->self, word, c->err);
}

static bool run_step(eg_call *c) {
    const eg_step_call call = eg_step_call_of(c);
    const eg_matrix *matrix = nullptr;
    if (call.type->takes_matrix && !(matrix = find_matrix(c, call.params.text))) return false;
    return eg_feature_set_step(c->self, call.type, &call.params, call.name, call.sources, matrix, c->run, c->err);
}

static void add_method(GArray *methods, const eg_step_type *type) {
    eg_method method = {type->name,
                        type == &eg_audio_step ? read_audio : run_step,
                        type->doc,
                        {{"feature", EG_TEXT, nullptr, "the name of the result"}},
                        {type->opts, &type->defaults, sizeof type->defaults},
                        .example = type->example,
                        .data = type};
    if (type->sources == 1) method.args[1] = (eg_arg){"source", EG_TEXT, nullptr, "the feature to work on"};
    if (type->sources == EG_ANY_SOURCES)
        method.args[1] = (eg_arg){"source", EG_WORDS, nullptr, "the features to work on", EG_REPEATED};
    eg_arg *arg = &method.args[first_parameter(type)];
    for (const eg_opt *row = type->args; row && row->name; row++)
        *arg++ = (eg_arg){row->name, row->kind, row->detail, row->doc, EG_REQUIRED, row->lowest, row->highest};
    g_array_append_val(methods, method);
}

static void *make_methods([[maybe_unused]] void *unused) {
    GArray *methods = g_array_new(true, true, sizeof(eg_method));
    add_method(methods, &eg_audio_step);
    for (size_t i = 0; eg_step_type_at(i); i++) add_method(methods, eg_step_type_at(i));
    add_method(methods, &eg_apply_step);
    return g_array_free(methods, false);
}

const eg_method *eg_step_methods(void) {
    static GOnce once = G_ONCE_INIT;
    return g_once(&once, make_methods, nullptr);
}
