/* Endpointer. */
#include "core/pass/long_recordings.h"
#include "tcl/bind/types.h"

static bool create(eg_call *c) {
    eg_endpoint_opts *opts = c->created = eg_object_new(sizeof *opts, nullptr);
    *opts = eg_endpoint_defaults;
    return true;
}

static Tcl_Obj *segment_list(const GArray *times) {
    Tcl_Obj *list = eg_tcl_list();
    for (size_t i = 0; i < times->len; i += 2) {
        Tcl_Obj *pair[] = {Tcl_NewDoubleObj(g_array_index(times, double, i)),
                           Tcl_NewDoubleObj(g_array_index(times, double, i + 1))};
        eg_tcl_append(list, Tcl_NewListObj(2, pair));
    }
    return list;
}

static bool in_file(eg_call *c) {
    eg_auto eg_audio *audio = eg_audio_open(c->arg[0].text, c->opts, c->err);
    g_autoptr(GArray) times = audio ? eg_audio_segments(audio, c->self, c->run, c->err) : nullptr;
    return times && eg_return(c, segment_list(times));
}

static bool in_corpus(eg_call *c) {
    const eg_corpus *corpus = c->arg[0].object;
    g_autoptr(GPtrArray) cuts = eg_corpus_segments(corpus, *(const double *)c->opts, c->self, c->run, c->err);
    if (!cuts) return false;
    Tcl_Obj *dict = Tcl_NewDictObj();
    for (size_t i = 0; i < corpus->count; i++)
        if (cuts->pdata[i]) eg_tcl_put(dict, corpus->utterances[i].id, segment_list(cuts->pdata[i]));
    return eg_return(c, dict);
}

static const eg_opt corpus_spec[] = {
    {"-longerThan", EG_REAL, 0, 0, 1e9, "leave out utterances of at most this many seconds"}, {}};

static const eg_method methods[] = {
    {"file",
     in_file,
     "The segments of speech in an audio file: a list of {start end}, in seconds from the first sample read.",
     {{"file", EG_FILE, nullptr, "any audio file"}},
     {eg_audio_spec, &eg_audio_defaults, sizeof eg_audio_defaults},
     .example = "ends file talk.wav"},
    {"corpus",
     in_corpus,
     "A dict of such lists by id, in seconds from the start of each utterance. Those that cannot be read, or come from "
     "pipes, are left out.",
     {{"corpus", EG_OBJECT, "Corpus", "whose utterances run in parallel"}},
     {corpus_spec, nullptr, sizeof(double)},
     .example = "Corpus parts -from talks -cut [ends corpus talks]"},
    {}};

static void get_settings(const eg_target *self, void *settings) {
    *(eg_endpoint_opts *)settings = *(const eg_endpoint_opts *)self->object;
}

static bool set_settings(const eg_target *self, const void *settings, [[maybe_unused]] GError **err) {
    *(eg_endpoint_opts *)self->object = *(const eg_endpoint_opts *)settings;
    eg_touch(self->object);
    return true;
}

const eg_type eg_endpointer_type = {
    "Endpointer",
    "Finds where speech starts and ends in noise. It needs no model.",
    {.run = create, .doc = "Make one.", .example = "Endpointer ends -pause 0.8"},
    {methods},
    .settings = {eg_endpoint_spec, sizeof(eg_endpoint_opts), get_settings, set_settings, &eg_endpoint_defaults}};
