#include "core/pass/speaker_fsa.h"
#include "tcl/bind/alignment.h"
#include "tcl/bind/records.h"

typedef struct {
    eg_system *system;
    eg_fsa_opts opts;
    GPtrArray *speakers;
} adapter;

static void clear_adapter(void *object) {
    eg_unref(((adapter *)object)->system);
    g_ptr_array_unref(((adapter *)object)->speakers);
}

static bool create(eg_call *c) {
    adapter *self = c->created = eg_object_new(sizeof *self, clear_adapter);
    *self = (adapter){eg_ref(c->arg[0].object), eg_fsa_defaults, eg_fsa_speakers_new()};
    return true;
}

/* Takes over the statistics, unless they are null. */
static bool replace(adapter *self, GPtrArray *speakers) {
    if (!speakers) return false;
    g_ptr_array_unref(self->speakers);
    self->speakers = speakers;
    return true;
}

static Tcl_Obj *frames_by_speaker(const GPtrArray *speakers) {
    Tcl_Obj *dict = Tcl_NewDictObj();
    for (size_t i = 0; i < speakers->len; i++) {
        const eg_fsa_speaker *speaker = speakers->pdata[i];
        eg_tcl_put(dict, speaker->name, Tcl_NewDoubleObj(eg_fsa_frames(speaker->tally)));
    }
    return dict;
}

static GPtrArray *accumulate(const eg_call *c, const eg_fsa_opts *update) {
    const eg_pass along = eg_pass_along(((const adapter *)c->self)->system, &c->arg[0]);
    return eg_fsa_accumulate(&along, c->opts, update, c->run, c->err);
}

static bool accu(eg_call *c) {
    adapter *self = c->self;
    g_autoptr(GPtrArray) more = accumulate(c, nullptr);
    return more && replace(self, eg_fsa_add(self->speakers, more, c->err)) && eg_return(c, frames_by_speaker(more));
}

typedef struct {
    double frames, before, after, log_det;
    size_t speakers, adapted;
    Tcl_Obj *notes;
} summary;

static const eg_opt summary_fields[] = {
    {"frameN", EG_REAL, offsetof(summary, frames), .doc = "the weight of all frames"},
    {"before", EG_REAL, offsetof(summary, before),
     .doc = "the log likelihood of a frame under the old matrices, with log|det A|"},
    {"after", EG_REAL, offsetof(summary, after), .doc = "a lower bound on that under the new ones"},
    {"logDet", EG_REAL, offsetof(summary, log_det), .doc = "the part of it that is log|det A|, which scores leave out"},
    {"speakerN", EG_SIZE, offsetof(summary, speakers), .doc = "speakers, or groups of them"},
    {"adaptedN", EG_SIZE, offsetof(summary, adapted), .doc = "those that have a new matrix"},
    {"notes", EG_VALUE, offsetof(summary, notes),
     .doc = "a dict, for those that got a simpler form or none, of the form and the reason"},
    {}};

static bool install(eg_call *c, const GPtrArray *estimates, eg_fsa_grouping grouping) {
    static const char *const forms[] = {"full", "block", "diagonal", "bias", "none"};
    if (!estimates || !eg_fsa_install(((const adapter *)c->self)->system, estimates, grouping, c->err)) return false;
    summary all = {.speakers = estimates->len, .notes = Tcl_NewDictObj()};
    for (size_t i = 0; i < estimates->len; i++) {
        const eg_fsa_speaker *speaker = estimates->pdata[i];
        const eg_fsa_report *report = &speaker->report;
        all.frames += report->frames;
        const double share = all.frames > 0 ? report->frames / all.frames : 0;
        all.before += share * (report->before - all.before);
        all.after += share * (report->after - all.after);
        all.log_det += share * (report->log_det - all.log_det);
        all.adapted += report->form != EG_FSA_NONE;
        if (!*report->note) continue;
        Tcl_Obj *note = Tcl_NewDictObj();
        eg_tcl_put(note, "form", eg_tcl_text(forms[report->form]));
        eg_tcl_put(note, "reason", eg_tcl_text(report->note));
        eg_tcl_put(all.notes, speaker->name, note);
    }
    return eg_return_report(c, &all);
}

static bool check_filled(const adapter *self, GError **err) {
    return self->speakers->len > 0 || eg_tally_check(nullptr, nullptr, err);
}

static bool compute(eg_call *c) {
    const adapter *self = c->self;
    const eg_fsa_grouping grouping = *(const eg_fsa_grouping *)c->opts;
    g_autoptr(GPtrArray) estimates = check_filled(self, c->err) ? eg_fsa_estimate(self->system, self->speakers,
                                                                                  grouping, &self->opts, c->run, c->err)
                                                                : nullptr;
    return install(c, estimates, grouping);
}

static bool adapt(eg_call *c) {
    g_autoptr(GPtrArray) estimates = accumulate(c, &((const adapter *)c->self)->opts);
    return install(c, estimates, EG_BY_SPEAKER);
}

static bool list_speakers(eg_call *c) { return eg_return(c, frames_by_speaker(((const adapter *)c->self)->speakers)); }
static bool clear(eg_call *c) { return replace(c->self, eg_fsa_speakers_new()); }

static bool add(eg_call *c) {
    adapter *self = c->self;
    return replace(self, eg_fsa_add(self->speakers, ((const adapter *)c->arg[0].object)->speakers, c->err));
}

static bool save(eg_call *c) {
    const adapter *self = c->self;
    return check_filled(self, c->err) && eg_fsa_save(self->speakers, c->arg[0].text, c->err);
}

static bool load(eg_call *c) {
    adapter *self = c->self;
    return replace(self, eg_fsa_load(self->system, c->arg[0].text, c->err));
}

static const eg_fsa_accu_opts accu_defaults = {.silence_weight = 0.1, .limit = {300, true}};
static const eg_opt accu_spec[] = {{"-silenceWeight", EG_REAL, offsetof(eg_fsa_accu_opts, silence_weight), 0, 1,
                                    "the weight of frames of pauses, fillers and unknown words"},
                                   {"-limit", EG_TIME, offsetof(eg_fsa_accu_opts, limit), 0, 1e12,
                                    "use about this much of each speaker's labels, evenly spread; 0 for all"},
                                   {}};

static const eg_opt compute_spec[] = {
    {"-by", EG_CHOICE, 0, 0, 0, "gender and all pool the speakers, and give starting matrices", "speaker|gender|all"},
    {}};

static const eg_method methods[] = {
    {"accu",
     accu,
     "Add the frames of an alignment to their speakers' statistics, in parallel. A path is of the current speaker. "
     "Returns a dict of the frames added, by speaker.",
     {EG_ALIGNED_ARG},
     {accu_spec, &accu_defaults, sizeof accu_defaults},
     .example = "dec decode hello.wav; fsa accu dec.path"},
    {"compute", compute,
     "Estimate each speaker's matrix, and give it to the system's features if it is better than the one in force. The "
     "statistics stay, and more can be added.",
     .opts = {compute_spec, nullptr, sizeof(eg_fsa_grouping)}, .returns = summary_fields,
     .example = "fsa accu labels; fsa compute"},
    {"adapt",
     adapt,
     "Do accu and compute on this alignment alone, a speaker at a time, keeping no statistics.",
     {EG_ALIGNED_ARG},
     {accu_spec, &accu_defaults, sizeof accu_defaults},
     summary_fields,
     "fsa adapt labels"},
    {"speakers", list_speakers, "A dict of the frames in the statistics, by speaker."},
    {"clear", clear, "Empty the statistics. The speakers keep their matrices."},
    {"+=",
     add,
     "Add another's statistics, speaker by speaker.",
     {{"other", EG_OBJECT, "SignalAdapt", "of the same models"}}},
    {"save", save, "Save the statistics. The FeatureSet's saveSpeakers saves matrices.", EG_FILE_ARG("any name")},
    {"load", load, "Replace the statistics by saved ones.", EG_FILE_ARG("from save, for the same models")},
    {}};

static void get_settings(const eg_target *self, void *settings) {
    *(eg_fsa_opts *)settings = ((const adapter *)self->object)->opts;
}

static bool set_settings(const eg_target *self, const void *settings, [[maybe_unused]] GError **err) {
    ((adapter *)self->object)->opts = *(const eg_fsa_opts *)settings;
    return true;
}

const eg_type eg_signal_adapt_type = {
    "SignalAdapt",
    "Feature-space adaptation (FSA, or constrained MLLR): for each speaker, the affine map of the features under which "
    "the Gaussians in use fit best.",
    {.run = create,
     .doc = "Make one with empty statistics.",
     .args = {{"system", EG_OBJECT, "System", "whose description ends with an FSA step, as egret::addFSA makes it"}},
     .example = "SignalAdapt fsa sys -form diagonal"},
    {methods},
    .settings = {eg_fsa_spec, sizeof(eg_fsa_opts), get_settings, set_settings, &eg_fsa_defaults},
    .parts = (const eg_part[]){{"system", "System", "what it is for", .offset = offsetof(adapter, system)}, {}}};
