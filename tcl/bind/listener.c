/* Listener. */
#include "core/pass/listener.h"
#include "tcl/bind/decoder.h"

typedef struct {
    eg_recogniser *recogniser;
    eg_listener *listener;
} holder;

static void clear_holder(void *object) {
    eg_unref(((holder *)object)->recogniser);
    eg_unref(((holder *)object)->listener);
}

typedef struct {
    eg_listener_opts listener;
    const eg_endpoint_opts *endpoints;
} create_opts;

static const create_opts create_defaults = {.listener = {.adapts = true, .forget = 60}};
#define FIELD(name) offsetof(create_opts, name)
static const eg_opt create_spec[] = {
    {"-rate", EG_INT, FIELD(listener.rate), 0, EG_HIGHEST_RATE, "of raw samples, in Hz; 0 is the system's"},
    {"-channel", EG_INT, FIELD(listener.channel), 0, 1023, "of a WAV stream with several, from 0"},
    {"-speaker", EG_TEXT, FIELD(listener.speaker), .doc = "whose warp and FSA matrix to start from"},
    {"-adapt", EG_BOOL, FIELD(listener.adapts),
     .doc = "besides the means, update the warp and FSA matrix, if the description applies them"},
    {"-forget", EG_REAL, FIELD(listener.forget), 0, 1e9,
     "the seconds of utterances over which the past fades from the means and the matrix; 0 for never"},
    {"-endpointer", EG_OBJECT, FIELD(endpoints), 0, 0, "whose settings to take; without it, the defaults",
     "Endpointer"},
    {}};

static bool create(eg_call *c) {
    const create_opts *opts = c->opts;
    eg_recogniser *recogniser = c->arg[0].object;
    eg_listener *listener =
        eg_listener_new(recogniser->decoder, c->arg[1].given ? c->arg[1].text : nullptr, &opts->listener,
                        opts->endpoints ? opts->endpoints : &eg_endpoint_defaults, c->run, c->err);
    if (!listener) return false;
    holder *self = c->created = eg_object_new(sizeof *self, clear_holder);
    *self = (holder){eg_ref(recogniser), listener};
    return true;
}

typedef struct {
    Tcl_Obj *words;
    double start, end, heard;
    const char *problem;
} report;

static const eg_opt next_fields[] = {
    {"words", EG_VALUE, offsetof(report, words), .doc = "what was recognised"},
    {"start", EG_REAL, offsetof(report, start), .doc = "of the segment, in seconds from the start of the stream"},
    {"end", EG_REAL, offsetof(report, end), .doc = "the same"},
    {"heard", EG_REAL, offsetof(report, heard), .doc = "the seconds of the stream that it took to find that end"},
    {"problem", EG_TEXT, offsetof(report, problem), .doc = "why it could not be decoded; else empty"},
    {}};

static bool next_utterance(eg_call *c) {
    const holder *self = c->self;
    const eg_heard *heard = nullptr;
    if (!eg_listener_next(self->listener, &heard, c->run, c->err)) return false;
    return !heard ||
           eg_return_report(c, &(report){eg_recogniser_keep(self->recogniser, heard->hypothesis), heard->start,
                                         heard->end, heard->heard, heard->problem ? heard->problem : ""});
}

static bool warnings(eg_call *c) {
    g_autofree char *warning = eg_listener_warning(((const holder *)c->self)->listener);
    Tcl_Obj *list = eg_tcl_list();
    if (warning) eg_tcl_append(list, eg_tcl_text(warning));
    return eg_return(c, list);
}

static const eg_method methods[] = {
    {"next", next_utterance,
     "Wait for the next utterance to end, and recognise it; the decoder has it as its last result. Returns nothing at "
     "the end of the stream.",
     .returns = next_fields, .example = "while {[set heard [ear next]] ne {}} {puts [dict get $heard words]}"},
    {"warnings", warnings, "A list of what a user should hear once about the audio."},
    {}};

const eg_type eg_listener_type = {
    "Listener",
    "Recognises live audio an utterance at a time, and adapts to its speaker.",
    {.run = create,
     .doc = "Start on a stream of WAV audio, or of raw 16-bit little-endian samples.",
     .args = {{"decoder", EG_OBJECT, "Decoder", "what recognises"},
              {"input", EG_FILE, nullptr, "a named pipe or a file; if left out, standard input", EG_OPTIONAL}},
     .opts = {create_spec, &create_defaults, sizeof create_defaults},
     .example = "Listener ear dec microphone.fifo -rate 48000"},
    {methods}};
