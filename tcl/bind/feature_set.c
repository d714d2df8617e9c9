/* FeatureSet. The methods that run steps are in feature_steps.c, and those on audio and corpora in feature_eval.c. */
#include "tcl/bind/feature_description.h"
#include "tcl/bind/feature_steps.h"
#include "tcl/bind/numbers.h"
#include "tcl/bind/shipped.h"

#include "core/base/file.h"
#include "core/feat/speaker_table.h"

typedef struct {
    bool trust;
} trust_opts;
static const eg_opt trust_spec[] = {
    {"-trust", EG_BOOL, offsetof(trust_opts, trust), .doc = "allow steps that run the description's own Tcl code"}, {}};
#define TRUST {trust_spec, nullptr, sizeof(trust_opts)}

static bool trust_of(const eg_call *c) { return ((const trust_opts *)c->opts)->trust; }

static bool set_create(eg_call *c) { return (c->created = eg_feature_set_new()); }

/* A script that replaces an untrusted one may well be that one with more lines, so it is not trusted either. */
static bool set_description(eg_call *c) {
    eg_feature_set *set = c->self;
    const bool trust = trust_of(c) || set->pipeline->trusted;
    eg_auto eg_pipeline *pipeline =
        eg_record_description(c, c->arg[0].text, "description", trust, nullptr, set->matrices);
    if (pipeline) eg_feature_set_describe(set, pipeline);
    return pipeline != nullptr;
}

static const eg_pipeline *pipeline_of(const eg_call *c) { return ((const eg_feature_set *)c->self)->pipeline; }

static bool get_description(eg_call *c) { return eg_return_text(c, pipeline_of(c)->script); }

static bool set_read(eg_call *c) { return eg_feature_set_read(c, c->self, c->arg[0].text, trust_of(c)); }

static bool set_write(eg_call *c) {
    const char *script = pipeline_of(c)->script;
    return eg_file_write(c->arg[0].text, script, strlen(script), c->err);
}

static bool set_load(eg_call *c) {
    g_autofree char *folder = eg_model_folder(c, c->arg[0].text);
    eg_auto eg_feature_set *loaded = eg_feature_set_load(c, folder, trust_of(c));
    if (loaded) eg_feature_set_assign(c->self, loaded);
    return loaded != nullptr;
}

static bool set_save(eg_call *c) {
    const char *folder = c->arg[0].text;
    if (g_mkdir_with_parents(folder, 0777) != 0) return eg_fail_errno(c->err, "make the folder", folder);
    return eg_feature_set_save(c->self, folder, c->err);
}

static bool set_assign(eg_call *c) { return eg_feature_set_assign(c->self, c->arg[0].object), true; }

static bool set_steps(eg_call *c) {
    const eg_pipeline *pipeline = pipeline_of(c);
    Tcl_Obj *steps = eg_tcl_list();
    for (const eg_node *node = pipeline->nodes; node < pipeline->nodes + pipeline->count; node++) {
        Tcl_Obj *dict = Tcl_NewDictObj(), *sources = eg_tcl_list();
        for (size_t k = 0; k < node->source_count; k++)
            eg_tcl_append(sources, eg_tcl_text(pipeline->nodes[node->sources[k]].name));
        eg_tcl_put(dict, "feature", eg_tcl_text(node->name));
        eg_tcl_put(dict, "step", eg_tcl_text(node->type->name));
        eg_tcl_put(dict, "sources", sources);
        eg_tcl_put(dict, "coeffN", eg_tcl_size(node->form.cols));
        eg_tcl_put(dict, "shift", Tcl_NewDoubleObj(node->form.shift));
        eg_tcl_put(dict, "rate", Tcl_NewDoubleObj(node->form.rate));
        eg_tcl_put(dict, "problem", eg_tcl_text(node->problem ? node->problem->message : ""));
        eg_tcl_append(steps, dict);
    }
    return eg_return(c, steps);
}

static bool set_response(eg_call *c) {
    const eg_pipeline *pipeline = pipeline_of(c);
    const eg_node *node = eg_pipeline_need(pipeline, c->arg[0].text, c->err);
    if (!node) return false;
    const eg_form *form = node->source_count == 1 ? &pipeline->nodes[*node->sources].form : nullptr;
    if (!form || form->kind != EG_SPECTRUM)
        return eg_fail(c->err, EG_ETYPE, "%s is not computed from a spectrum", node->name);
    eg_auto eg_matrix *lines = eg_matrix_new(form->cols, form->cols, c->err);
    if (!lines) return false;
    for (size_t bin = 0; bin < form->cols; bin++) eg_row(lines, bin)[bin] = 1;
    eg_auto eg_feature_set *probe = eg_feature_set_new();
    return eg_feature_set_put(probe, "lines", lines, form, c->err) &&
           eg_feature_set_step(probe, node->type, &node->params, "response", (const char *const[]){"lines", nullptr},
                               node->step->matrix, c->run, c->err) &&
           eg_numbers_return(c, eg_feature_set_need(probe, "response", nullptr), false);
}

static bool set_matrix(eg_call *c) {
    if (c->arg[1].given) return eg_feature_set_put_matrix(c->self, c->arg[0].text, c->arg[1].object, c->err);
    if (c->arg[0].given) {
        const eg_matrix *matrix = eg_feature_set_matrix(c->self, c->arg[0].text, c->err);
        return matrix && eg_numbers_return(c, matrix, false);
    }
    g_autoptr(GPtrArray) names = eg_feature_set_matrix_names(c->self);
    Tcl_Obj *list = eg_tcl_list();
    for (size_t i = 0; i < names->len; i++) eg_tcl_append(list, eg_tcl_text(names->pdata[i]));
    return eg_return(c, list);
}

typedef struct {
    int kind, rate;
    eg_time shift;
} form_opts;
static const form_opts form_defaults = {EG_FRAMES, 16000, {0.01, true}};
static const eg_opt form_spec[] = {
    {"-kind", EG_CHOICE, offsetof(form_opts, kind), 0, 0, "what the rows are", EG_FEATURE_KINDS},
    {"-rate", EG_INT, offsetof(form_opts, rate), EG_LOWEST_RATE, EG_HIGHEST_RATE, "the audio's sample rate"},
    {"-shift", EG_TIME, offsetof(form_opts, shift), 1e-6, 1e6, "between rows, unless they are samples"},
    {}};

static bool set_feature(eg_call *c) {
    const form_opts *opts = c->opts;
    const eg_matrix *from = c->arg[1].object;
    const double shift = (opts->kind == EG_SAMPLES ? 1 : eg_time_units(opts->shift, opts->rate)) / opts->rate;
    eg_auto eg_matrix *data = eg_matrix_from(from->data, from->rows, from->cols, c->err);
    return data && eg_feature_set_put(c->self, c->arg[0].text, data,
                                      &(eg_form){opts->kind, from->cols, opts->rate, shift}, c->err);
}

static bool set_write_audio(eg_call *c) {
    const eg_feature *feature = eg_feature_set_feature(c->self, c->arg[0].text, c->err);
    if (!feature) return false;
    if (feature->form.kind != EG_SAMPLES)
        return eg_fail(c->err, EG_ETYPE, "%s does not hold samples, so it cannot be written as audio", c->arg[0].text);
    size_t clipped = 0;
    return eg_audio_write(c->arg[1].text, feature->data, (int)feature->form.rate, c->opts, &clipped, c->err) &&
           eg_return_report(c, &clipped);
}

static const eg_opt written_fields[] = {{"clippedN", EG_SIZE, 0, .doc = "samples beyond full scale"}, {}};

static const eg_method set_methods[] = {
    {"setDesc",
     set_description,
     "Set the description: a script whose calls of $fes record the steps from an utterance's audio to its features.",
     {{"script", EG_SCRIPT, nullptr, "the description, or @file"}},
     TRUST,
     .example = "fs setDesc {$fes readADC ADC $arg(ADC); $fes adc2mel MEL ADC 25ms}"},
    {"desc", get_description, "The description's script."},
    {"steps", set_steps,
     "The description's steps: a dict for each, with feature, step, sources, coeffN, shift, rate and problem."},
    {"response",
     set_response,
     "What a step of the description makes of power 1 at one frequency: a row for each bin of its spectrum.",
     {{"feature", EG_TEXT, nullptr, "the result of a step such as melscale"}},
     .example = "fs response MEL"},
    {"read", set_read, "Read the description from a file.", {{"file", EG_FILE, nullptr, "a script"}}, TRUST},
    {"write", set_write, "Write the description to a file.", {{"file", EG_FILE, nullptr, "where"}}},
    {"load",
     set_load,
     "Load a description with its matrices.",
     {{"folder", EG_FILE, nullptr, "one that save wrote, or a model"}},
     TRUST},
    {"save",
     set_save,
     "Save the description as features.tcl, and its matrices and starting values as features.bin.",
     {{"folder", EG_FILE, nullptr, "made if it is missing"}}},
    {":=",
     set_assign,
     "Copy the description, matrices and starting values of another set, and forget the speakers.",
     {{"other", EG_OBJECT, "FeatureSet", "the source"}}},
    {"matrix",
     set_matrix,
     "List, read or set the named matrices that matmul uses. They are saved with the description.",
     {{"name", EG_TEXT, nullptr, "without it, the names are listed", EG_OPTIONAL},
      {"value", EG_OBJECT, "FMatrix", "copied; without it, the matrix is returned", EG_OPTIONAL}},
     .example = "fs matrix LDA {{1 0 0} {0 1 1}}"},
    {"set",
     set_feature,
     "Make a feature from a copy of a matrix.",
     {{"feature", EG_TEXT, nullptr, "its name"}, {"data", EG_OBJECT, "FMatrix", "a row for each frame or sample"}},
     {form_spec, &form_defaults, sizeof form_defaults},
     .example = "fs set X {{1 2} {3 4} {5 6}} -shift 20ms"},
    {"writeADC",
     set_write_audio,
     "Write samples as an audio file, with a channel for each column.",
     {{"feature", EG_TEXT, nullptr, "the samples"},
      {"file", EG_FILE, nullptr, "a WAV file, unless it ends in .flac, .sph, .aiff, .au, .raw or .pcm"}},
     {eg_audio_write_spec, nullptr, sizeof(eg_audio_write_opts)},
     written_fields,
     "fs writeADC ADC phone.wav -coding mulaw"},
    {}};

typedef struct {
    int rate, cache_mb;
    const char *speaker, *current;
} set_settings;

static const eg_opt settings_spec[] = {
    {"-rate", EG_INT, offsetof(set_settings, rate), .doc = "at which the description reads audio; 0 if there is none",
     .read_only = true},
    {"-cacheMB", EG_INT, offsetof(set_settings, cache_mb), 0, 1e9,
     "how much of a corpus's features stays in memory; the rest goes to a temporary file"},
    {"-speaker", EG_TEXT, offsetof(set_settings, speaker),
     .doc = "who speaks in audio files; if empty, each is its own speaker, named as the file is"},
    {"-currentSpeaker", EG_TEXT, offsetof(set_settings, current), .doc = "that of the last eval, or of -speaker",
     .read_only = true},
    {}};

static void get_settings(const eg_target *self, void *settings) {
    const eg_feature_set *set = self->object;
    *(set_settings *)settings =
        (set_settings){eg_pipeline_rate(set->pipeline), (int)(set->cache_bytes >> 20),
                       set->file_speaker ? set->file_speaker : "", set->speaker ? set->speaker : ""};
}

static bool put_settings(const eg_target *self, const void *settings, [[maybe_unused]] GError **err) {
    eg_feature_set *set = self->object;
    const set_settings *wanted = settings;
    set->cache_bytes = (size_t)wanted->cache_mb << 20;
    g_autofree char *old = set->file_speaker;
    set->file_speaker = *wanted->speaker ? g_strdup(wanted->speaker) : nullptr;
    if (set->file_speaker && wanted->speaker != old) eg_speaker_select(set, set->file_speaker, nullptr);
    return true;
}

static const eg_symbols *feature_names(const void *self) { return ((const eg_feature_set *)self)->names; }

const eg_type eg_feature_set_type = {
    "FeatureSet",
    "The features of one utterance, by name, and the description that computes them. A step takes the name of its "
    "result first, then that of its source.",
    {.run = set_create, .doc = "An empty set.", .example = "FeatureSet fs"},
    {set_methods, eg_feature_eval_methods, eg_feature_speaker_methods},
    eg_step_methods,
    {settings_spec, sizeof(set_settings), get_settings, put_settings,
     &(const set_settings){0, EG_DEFAULT_CACHE_MB, "", ""}},
    .item_type = "Feature",
    .item_names = feature_names};
