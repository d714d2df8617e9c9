/* The methods of a FeatureSet for speakers' values. */
#include "tcl/bind/feature_steps.h"
#include "tcl/bind/numbers.h"

#include "core/feat/speaker_table.h"
#include "core/pass/corpus_features.h"

typedef struct {
    bool start;
    int only;
} speaker_opts;

/* clang-format off */
#define START_ROW {"-start", EG_BOOL, offsetof(speaker_opts, start), \
                   .doc = "the starting values instead, whose names are a gender or the word all"}
#define NAME_ARG {"speaker", EG_TEXT, nullptr, "the name; without it, the current speaker", EG_OPTIONAL}
#define SCOPE {(const eg_opt[]){START_ROW, {}}, nullptr, sizeof(speaker_opts)}
/* clang-format on */

static eg_speaker_scope scope_of(const eg_call *c) {
    return ((const speaker_opts *)c->opts)->start ? EG_STARTING_VALUES : EG_OWN_VALUES;
}

/* What is in force for the speaker, or gender, that the call names. */
static eg_speaker_state state_of(const eg_call *c) {
    const eg_feature_set *set = c->self;
    const char *name = c->arg[0].given ? c->arg[0].text : nullptr;
    if (scope_of(c) == EG_STARTING_VALUES) return eg_speaker_resolve(set, nullptr, name);
    return !name || g_strcmp0(name, set->speaker) == 0 ? eg_speaker_current(set)
                                                       : eg_speaker_resolve(set, name, nullptr);
}

static bool list_speakers(eg_call *c) {
    g_autoptr(GPtrArray) names = eg_speaker_names(c->self, scope_of(c));
    Tcl_Obj *all = Tcl_NewDictObj();
    for (size_t i = 0; i < names->len; i++) {
        const eg_speaker_values values = eg_speaker_get(c->self, scope_of(c), names->pdata[i]);
        Tcl_Obj *dict = Tcl_NewDictObj();
        eg_tcl_put(dict, "warp", values.warp == 0 ? Tcl_NewObj() : Tcl_NewDoubleObj(values.warp));
        eg_tcl_put(dict, "fsa", Tcl_NewBooleanObj(values.fsa != nullptr));
        eg_tcl_put(all, names->pdata[i], dict);
    }
    return eg_return(c, all);
}

static bool speaker_warp(eg_call *c) {
    if (c->arg[1].given) return eg_speaker_put_warp(c->self, scope_of(c), c->arg[0].text, c->arg[1].real, c->err);
    return eg_return_real(c, state_of(c).warp);
}

static bool speaker_matrix(eg_call *c) {
    if (c->arg[1].given) return eg_speaker_put_fsa(c->self, scope_of(c), c->arg[0].text, c->arg[1].object, c->err);
    const eg_matrix *matrix = state_of(c).fsa;
    return matrix ? eg_numbers_return(c, matrix, false) : eg_return(c, eg_tcl_list());
}

static bool clear_speakers(eg_call *c) {
    static const unsigned parts[] = {EG_READS_ALL, EG_READS_WARP, EG_READS_FSA, EG_READS_MOMENTS};
    const char *name = c->arg[0].given ? c->arg[0].text : nullptr;
    eg_speaker_clear(c->self, scope_of(c), name, parts[((const speaker_opts *)c->opts)->only]);
    return true;
}

static bool save_speakers(eg_call *c) { return eg_speakers_save(c->self, scope_of(c), c->arg[0].text, c->err); }
static bool load_speakers(eg_call *c) { return eg_speakers_load(c->self, scope_of(c), c->arg[0].text, c->err); }

static bool starting_means(eg_call *c) {
    eg_feature_set *set = c->self;
    if (c->arg[0].given) {
        eg_auto eg_corpus_features *features = eg_corpus_features_open(c->arg[0].object, set, c->run, c->err);
        if (!features || !eg_corpus_features_store_means(features, set, c->err)) return false;
    }
    Tcl_Obj *all = Tcl_NewDictObj();
    for (const eg_node *node = set->pipeline->nodes; node < set->pipeline->nodes + set->pipeline->count; node++) {
        const eg_moments *moments =
            eg_node_reads(node, EG_READS_MOMENTS) ? eg_speaker_starting_means(set, node) : nullptr;
        if (!moments) continue;
        Tcl_Obj *means = eg_tcl_list();
        for (size_t i = 0; i < moments->cols; i++)
            eg_tcl_append(means, eg_tcl_float((float)(moments->sums[i] / moments->frames)));
        eg_tcl_put(all, node->name, means);
    }
    return eg_return(c, all);
}

const eg_method eg_feature_speaker_methods[] = {
    {"speakers", list_speakers,
     "The speakers that have values: a dict from each name to its warp (empty for none) and whether it has an fsa "
     "matrix.",
     .opts = SCOPE},
    {"warp",
     speaker_warp,
     "Read the warp factor that is in force for a speaker, or set it.",
     {NAME_ARG, {"factor", EG_REAL, nullptr, "the new one", EG_OPTIONAL, EG_LEAST_WARP, EG_MOST_WARP}},
     SCOPE,
     .example = "fs warp anna 0.92\nfs warp f 0.94 -start"},
    {"fsaMatrix",
     speaker_matrix,
     "Read the FSA matrix that is in force for a speaker, which is empty if there is none, or set it.",
     {NAME_ARG, {"matrix", EG_OBJECT, "FMatrix", "A, with b as one more column; copied", EG_OPTIONAL}},
     SCOPE,
     .example = "fs fsaMatrix all [fs fsaMatrix anna] -start"},
    {"startingMeans",
     starting_means,
     "The means that incremental decoding starts from: a dict by the result of each step \"meansub -over speaker\".",
     {{"corpus", EG_OBJECT, "Corpus", "first store the average of its speakers' means", EG_OPTIONAL}},
     .example = "fs startingMeans corpus"},
    {"clearSpeakers",
     clear_speakers,
     "Forget speakers' values.",
     {{"speaker", EG_TEXT, nullptr, "only this one's", EG_OPTIONAL}},
     {(const eg_opt[]){START_ROW,
                       {"-only", EG_CHOICE, offsetof(speaker_opts, only), 0, 0, "which", "everything|warp|fsa|means"},
                       {}},
      nullptr, sizeof(speaker_opts)},
     .example = "fs clearSpeakers -only fsa"},
    {"saveSpeakers", save_speakers, "Save speakers' values.", {{"file", EG_FILE, nullptr, "any name"}}, SCOPE},
    {"loadSpeakers",
     load_speakers,
     "Load speakers' values, which replace those of the same names.",
     {{"file", EG_FILE, nullptr, "from saveSpeakers"}},
     SCOPE},
    {}};
