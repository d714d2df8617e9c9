#include "core/am/system.h"
#include "tcl/bind/feature_description.h"
#include "tcl/bind/records.h"
#include "tcl/bind/shipped.h"

typedef struct {
    const char *folder;
    bool trust;
} load_opts;

static const eg_opt create_spec[] = {
    {"-load", EG_FILE, offsetof(load_opts, folder), .doc = "a model's folder, or the name of a shipped model"},
    {"-trust", EG_BOOL, offsetof(load_opts, trust),
     .doc = "allow steps written in Tcl in the model's feature description"},
    {}};

static eg_system *load_folder(eg_call *c, const char *name) {
    g_autofree char *folder = eg_model_folder(c, name);
    if (!eg_system_check_folder(folder, c->err)) return nullptr;
    eg_auto eg_feature_set *features = eg_feature_set_load(c, folder, ((const load_opts *)c->opts)->trust);
    return features ? eg_system_load(folder, features, c->run, c->err) : nullptr;
}

static bool create(eg_call *c) {
    const load_opts *opts = c->opts;
    eg_auto eg_feature_set *features = opts->folder ? nullptr : eg_feature_set_new();
    c->created = opts->folder ? load_folder(c, opts->folder) : eg_system_new_empty(features);
    return c->created != nullptr;
}

static bool load(eg_call *c) {
    eg_auto eg_system *loaded = load_folder(c, c->arg[0].text);
    return loaded && eg_system_assign(c->self, loaded, c->err);
}

static bool save(eg_call *c) { return eg_system_save(c->self, c->arg[0].text, c->err); }
static bool check_save(eg_call *c) { return eg_system_check_destination(c->arg[0].text, c->err); }

static const char *const set_names[] = {"independent", "adapted"};

static bool use_gaussians(eg_call *c) {
    const eg_gaussians former = ((const eg_system *)c->self)->gaussians.in_use;
    return eg_system_use_gaussians(c->self, c->arg[0].integer, c->err) && eg_return_text(c, set_names[former]);
}

static bool list_gaussians(eg_call *c) {
    Tcl_Obj *names = eg_tcl_list();
    for (eg_gaussians which = EG_INDEPENDENT; which <= EG_ADAPTED; which++)
        if (eg_system_gaussians(c->self, which, nullptr)) eg_tcl_append(names, eg_tcl_text(set_names[which]));
    return eg_return(c, names);
}

static bool keep_adapted(eg_call *c) { return eg_system_keep_adapted(c->self), true; }
static bool accept_features(eg_call *c) { return eg_system_accept_features(c->self), true; }

static const eg_method methods[] = {
    {"load",
     load,
     "Replace all its parts by those of a model.",
     {{"folder", EG_FILE, nullptr, "from save, or the name of a shipped model"}},
     {create_spec + 1, nullptr, sizeof(load_opts)}},
    {"save",
     save,
     "Save it as a model. The folder appears, or replaces an older model, in one step.",
     {{"folder", EG_FILE, nullptr, "anything there that is not a model is refused"}},
     .example = "sys save model"},
    {"checkSave",
     check_save,
     "Fail now if save could not write there, before a long job is spent on it.",
     {{"folder", EG_FILE, nullptr, "as for save"}}},
    {"gaussianSets", list_gaussians,
     "The sets of Gaussians that it has: independent, and after speaker-adaptive training, adapted."},
    {"useGaussians",
     use_gaussians,
     "Put one set of Gaussians in the codebooks. Returns the set that was in use.",
     {{"set", EG_CHOICE, "independent|adapted", "adapted is for speakers who have an FSA matrix"}},
     .example = "sys useGaussians adapted"},
    {"acceptFeatures", accept_features,
     "Keep the set of Gaussians that is not in use after a change of the description, such as frame repair, that "
     "leaves the features' meaning as it was."},
    {"keepAdapted", keep_adapted,
     "Keep a copy of the codebooks' Gaussians as the adapted set. Those in use become the independent set."},
    {}};

static const eg_opt rows[] = {
    {"-dictionary", EG_OBJECT, offsetof(eg_system, dictionary), 0, 0, "its words", "Dictionary"},
    {"-topoTree", EG_OBJECT, offsetof(eg_system, topology_tree), 0, 0,
     "leads from its node ROOT to a TopoSet, and through that to all the models", "Tree"},
    {"-lm", EG_OBJECT, offsetof(eg_system, lm), 0, 0, "its default language model", "NGramLM"},
    {"-pronouncer", EG_OBJECT, offsetof(eg_system, pronouncer), 0, 0, "for words that its dictionary lacks",
     "Pronouncer"},
    {"-silence", EG_TEXT, offsetof(eg_system, silence), 0, 0, "the phone of pauses"},
    {"-noise", EG_TEXT, offsetof(eg_system, noise), 0, 0, "the phone of words that have no pronunciation"},
    {"-lmWeight", EG_REAL, offsetof(eg_system, lm_weight), 0, EG_MOST_LM_WEIGHT,
     "the weight that its decoders start with"},
    {"-wordPenalty", EG_REAL, offsetof(eg_system, word_penalty), -EG_MOST_PENALTY, EG_MOST_PENALTY,
     "the penalty that its decoders start with"},
    {"-beamScale", EG_REAL, offsetof(eg_system, beam_scale), EG_LEAST_BEAM_SCALE, EG_MOST_BEAM_SCALE,
     "multiplies the beams that its decoders start with; their -maxActive gets its square"},
    {"-passN", EG_INT, offsetof(eg_system, passes), 1, EG_MOST_PASSES, "the passes that batch decoding makes"},
    {"-gaussians", EG_CHOICE, offsetof(eg_system, gaussians.in_use), 0, 0, "the set in use; useGaussians changes it",
     "independent|adapted", true},
    {}};

static void get_settings(const eg_target *self, void *settings) {
    *(eg_system *)settings = *(const eg_system *)self->object;
}
static bool set_settings(const eg_target *self, const void *settings, GError **err) {
    return eg_system_assign(self->object, settings, err);
}

#define GETTER(name, value)                                                                                            \
    static void *name(const eg_target *self, [[maybe_unused]] GError **err) {                                          \
        const eg_system *system = self->object;                                                                        \
        return eg_ref(value);                                                                                          \
    }
GETTER(get_features, eg_system_features(system))
GETTER(get_codebooks, eg_system_codebooks(system))
GETTER(get_distribs, eg_system_distribs(system))
GETTER(get_tree, eg_system_senones(system)->trees[0])
GETTER(get_senones, eg_system_senones(system))
GETTER(get_transitions, eg_system_transitions(system))
GETTER(get_topologies, eg_system_topologies(system))
GETTER(get_phones, system->dictionary->phones)
GETTER(get_classes, system->topology_tree->classes)
GETTER(get_tags, system->dictionary->tags)

static const eg_part parts[] = {
    {"features", "FeatureSet", "from audio to what the codebooks see", get_features},
    {"codebooks", "CodebookSet", "the Gaussians", get_codebooks},
    {"distribs", "DistribSet", "their mixtures", get_distribs},
    {"tree", "Tree", "from phones in context to distributions; the first stream's", get_tree},
    {"senones", "SenoneSet", "the streams", get_senones},
    {"transitions", "TmSet", "the transition models", get_transitions},
    {"topologies", "TopoSet", "the shapes of phone HMMs", get_topologies},
    {"topoTree", "Tree", "from phones to topologies", .offset = offsetof(eg_system, topology_tree)},
    {"phones", "Phones", "the phones", get_phones},
    {"phonesSet", "PhonesSet", "classes of phones", get_classes},
    {"tags", "Tags", "marks on phones", get_tags},
    {"dictionary", "Dictionary", "the words", .offset = offsetof(eg_system, dictionary)},
    {"lm", "NGramLM", "the default language model, set with configure -lm", .offset = offsetof(eg_system, lm)},
    {"pronouncer", "Pronouncer", "guesses how unknown words are said; set with configure -pronouncer",
     .offset = offsetof(eg_system, pronouncer)},
    {}};

const eg_type eg_system_type = {
    "System",
    "A whole recogniser: features, acoustic models, dictionary and a default language model.",
    {.run = create,
     .doc = "Load a model, or make a system of empty parts that are already joined to each other.",
     .opts = {create_spec, nullptr, sizeof(load_opts)},
     .example = "System sys -load model"},
    {methods},
    .settings = {rows, sizeof(eg_system), get_settings, set_settings},
    .parts = parts};
