#include "core/pass/vtln.h"

#include "tcl/bind/alignment.h"

static bool create(eg_call *c) { return (c->created = eg_vtln_new(c->arg[0].object)); }

static bool accu(eg_call *c) {
    if (c->arg[0].target.type == &eg_path_type) return eg_vtln_add_path(c->self, c->arg[0].object, c->err);
    return eg_vtln_add_labels(c->self, c->arg[0].object), true;
}

static bool clear(eg_call *c) { return eg_vtln_clear(c->self), true; }

static bool speakers(eg_call *c) {
    const eg_vtln *vtln = c->self;
    Tcl_Obj *dict = Tcl_NewDictObj();
    for (size_t i = 0; i < vtln->speakers->len; i++)
        eg_tcl_put(dict, eg_symbols_name(vtln->names, (int32_t)i),
                   eg_tcl_size(eg_vtln_speaker_at(vtln, i)->sample->speech));
    return eg_return(c, dict);
}

static bool need_speakers(const eg_vtln *vtln, GError **err) {
    return vtln->speakers->len > 0 || eg_fail(err, EG_ESTATE, "no speech has been collected; run accu first");
}

static bool scores(eg_call *c) {
    const eg_vtln *vtln = c->self;
    const char *name = c->arg[0].given ? c->arg[0].text : eg_system_features(vtln->system)->speaker;
    if (!need_speakers(vtln, c->err)) return false;
    if (!name) return eg_fail(c->err, EG_EUSAGE, "there is no current speaker; name one");
    const int32_t speaker = eg_symbols_need(vtln->names, name, "speaker", c->err);
    g_autofree double *likelihoods = g_new(double, eg_warp_count(&vtln->opts));
    if (speaker < 0 || !eg_vtln_scores(vtln, (size_t)speaker, likelihoods, c->run, c->err)) return false;
    Tcl_Obj *dict = Tcl_NewDictObj();
    for (size_t i = 0; i < eg_warp_count(&vtln->opts); i++)
        Tcl_DictObjPut(nullptr, dict, Tcl_NewDoubleObj(eg_warp_at(&vtln->opts, i)), Tcl_NewDoubleObj(likelihoods[i]));
    return eg_return(c, dict);
}

static const eg_opt report_fields[] = {{"warp", EG_REAL, offsetof(eg_warp_report, warp)},
                                       {"gain", EG_REAL, offsetof(eg_warp_report, gain)},
                                       {"frameN", EG_SIZE, offsetof(eg_warp_report, frames)},
                                       {"note", EG_TEXT, offsetof(eg_warp_report, note)},
                                       {}};

static bool update(eg_call *c) {
    const eg_vtln *vtln = c->self;
    g_autofree eg_warp_report *reports = g_new(eg_warp_report, vtln->speakers->len);
    if (!need_speakers(vtln, c->err) || !eg_vtln_update(vtln, reports, c->run, c->err)) return false;
    Tcl_Obj *dict = Tcl_NewDictObj();
    for (size_t i = 0; i < vtln->speakers->len; i++)
        eg_tcl_put(dict, eg_symbols_name(vtln->names, (int32_t)i), eg_tcl_report(report_fields, &reports[i]));
    return eg_return(c, dict);
}

static const eg_method methods[] = {
    {"accu",
     accu,
     "Collect aligned speech: of each speaker of the labels, or of the current speaker. The audio is read when it is "
     "scored.",
     {EG_ALIGNED_ARG},
     .example = "vtln accu labels\ndec decode hello.wav; vtln accu dec.path"},
    {"speakers", speakers, "A dict of the frames of words that have been collected, by speaker."},
    {"scores",
     scores,
     "A dict from each factor to the log likelihood of a frame of a speaker's speech under it.",
     {{"speaker", EG_TEXT, nullptr, "the name; without it, the current speaker", EG_OPTIONAL}},
     .example = "vtln scores anna"},
    {"update", update,
     "Give each speaker the best factor, in parallel. Returns a dict by speaker of warp, gain (in log likelihood for "
     "a frame), frameN, and a note if the factor is not simply the best.",
     .example = "vtln accu labels; vtln update"},
    {"clear", clear, "Forget the speech that has been collected. The speakers keep their factors."},
    {}};

static void get_settings(const eg_target *self, void *settings) {
    *(eg_warp_opts *)settings = ((const eg_vtln *)self->object)->opts;
}

static bool set_settings(const eg_target *self, const void *settings, GError **err) {
    if (!eg_warp_opts_check(settings, err)) return false;
    ((eg_vtln *)self->object)->opts = *(const eg_warp_opts *)settings;
    return true;
}

const eg_type eg_vtln_type = {
    "VTLN",
    "Vocal tract length normalisation: finds the warp factor under which each speaker fits the models best.",
    {.run = create,
     .doc = "Make one, with no speech.",
     .args = {{"system", EG_OBJECT, "System", "whose FeatureSet gets the factors"}},
     .example = "VTLN vtln sys -maxStep 0.04"},
    {methods},
    .settings = {eg_warp_spec, sizeof(eg_warp_opts), get_settings, set_settings, &eg_warp_defaults},
    .parts = (const eg_part[]){{"system", "System", "what it is for", .offset = offsetof(eg_vtln, system)}, {}}};
