#include "core/import/sphinx.h"
#include "tcl/bind/feature_description.h"

typedef struct {
    const char *const *settings;
    const char *encoding;
} import_opts;

static const eg_opt import_spec[] = {
    {"-settings", EG_WORDS, offsetof(import_opts, settings),
     .doc = "feature settings that override feat.params, as {-samprate 8000}"},
    {"-encoding", EG_TEXT, offsetof(import_opts, encoding), .doc = "of the dictionary, if it has no byte-order mark"},
    {}};

typedef struct {
    const char *kind;
    size_t left_out;
    Tcl_Obj *lacking;
} report;

static const eg_opt report_fields[] = {
    {"kind", EG_TEXT, offsetof(report, kind), .doc = "continuous, tied-mixture or semi-continuous"},
    {"leftOutN", EG_SIZE, offsetof(report, left_out), .doc = "pronunciations with phones that the model lacks"},
    {"lacking", EG_VALUE, offsetof(report, lacking), .doc = "those phones"},
    {}};

static eg_feature_set *features_of(eg_call *c, const eg_sphinx_model *model) {
    eg_auto eg_feature_set *features = eg_feature_set_new();
    if (!eg_sphinx_put_matrices(model, features, c->err)) return nullptr;
    eg_auto eg_pipeline *pipeline = eg_record_description(
        c, eg_sphinx_description(model), "the description made from feat.params", false, nullptr, features->matrices);
    if (!pipeline) return nullptr;
    eg_feature_set_describe(features, pipeline);
    return eg_ref(features);
}

static bool read_sphinx(eg_call *c) {
    const import_opts *opts = c->opts;
    const char *dictionary = c->arg[2].text;
    eg_auto eg_sphinx_model *model = eg_sphinx_open(c->arg[1].text, opts->settings, c->err);
    eg_auto eg_feature_set *features = model ? features_of(c, model) : nullptr;
    eg_auto eg_system *system = features ? eg_sphinx_system(model, features, c->run, c->err) : nullptr;
    if (!system) return false;
    const size_t fillers = system->dictionary->variants->len;
    eg_auto eg_symbols *lacking = eg_symbols_new();
    size_t left_out = 0;
    if (!eg_sphinx_add_words(system, dictionary, opts->encoding, &left_out, lacking, c->err)) return false;
    if (system->dictionary->variants->len == fillers)
        return eg_fail(c->err, EG_EDATA, "%s has no word whose phones are those of the model", dictionary);
    return eg_system_assign(c->arg[0].object, system, c->err) &&
           eg_return_report(c, &(report){eg_sphinx_kind(model), left_out, eg_tcl_names(lacking)});
}

const eg_method eg_import_commands[] = {
    {"egret::readSphinx",
     read_sphinx,
     "Replace all of a system's parts by those of a CMU Sphinx acoustic model and its dictionary.",
     {{"system", EG_OBJECT, "System", "what gets them"},
      {"folder", EG_FILE, nullptr, "with mdef, means and the model's other files"},
      {"dictionary", EG_FILE, nullptr, "the pronunciations"}},
     {import_spec, nullptr, sizeof(import_opts)},
     report_fields,
     "egret::readSphinx [System sys] en-us/en-us en-us/cmudict-en-us.dict"},
    {}};
