#include "core/feat/feature_set.h"
#include "core/pass/transmit.h"
#include "tcl/bind/types.h"

#include <sys/stat.h>

static bool create(eg_call *c) {
    c->created = eg_channel_new();
    return true;
}

static Tcl_Obj *events_value(const GArray *events) {
    static const eg_opt fields[] = {{"kind", EG_CHOICE, offsetof(eg_channel_event, kind), .detail = "lost|late|gated"},
                                    {"start", EG_REAL, offsetof(eg_channel_event, start)},
                                    {"end", EG_REAL, offsetof(eg_channel_event, end)},
                                    {"source", EG_REAL, offsetof(eg_channel_event, source)},
                                    {"duration", EG_REAL, offsetof(eg_channel_event, duration)},
                                    {}};
    Tcl_Obj *list = eg_tcl_list();
    for (size_t i = 0; i < events->len; i++)
        eg_tcl_append(list, eg_tcl_report(fields, &g_array_index(events, eg_channel_event, i)));
    return list;
}

typedef struct {
    double seconds;
    Tcl_Obj *events;
    size_t clipped, utterances;
    Tcl_Obj *skipped;
    double speed;
    const char *noise;
    Tcl_Obj *snr;
} report;

/* clang-format off */
#define SECONDS {"seconds", EG_REAL, offsetof(report, seconds), .doc = "of audio that came out"}
#define CLIPPED {"clippedN", EG_SIZE, offsetof(report, clipped), .doc = "samples written that were beyond full scale"}
#define EVENTS {"events", EG_VALUE, offsetof(report, events), \
    .doc = "a dict for each run of packets: kind (lost, late or gated), start and end in the output, source (its " \
           "start in the input) and duration, in seconds"}
#define DRAWN {"speed", EG_REAL, offsetof(report, speed), .doc = "the factor that was drawn"}, \
    {"noise", EG_TEXT, offsetof(report, noise), .doc = "the file that was drawn; empty if no noise was added"}, \
    {"snr", EG_VALUE, offsetof(report, snr), .doc = "the dB that were drawn for it; empty likewise"}
/* clang-format on */
static const eg_opt samples_fields[] = {SECONDS, EVENTS, DRAWN, {}};
static const eg_opt file_fields[] = {SECONDS, CLIPPED, EVENTS, DRAWN, {}};
static const eg_opt corpus_fields[] = {
    {"utteranceN", EG_SIZE, offsetof(report, utterances), .doc = "utterances written"},
    SECONDS,
    CLIPPED,
    {"skipped", EG_VALUE, offsetof(report, skipped), .doc = "a dict from each unusable utterance's id to the reason"},
    {"events", EG_VALUE, offsetof(report, events), .doc = "with -events: a dict by id of what apply calls events"},
    {}};

static bool return_transmission(eg_call *c, const eg_transmission *sent, size_t clipped) {
    return eg_return_report(c, &(report){(double)sent->samples->rows / sent->rate, events_value(sent->events), clipped,
                                         .speed = sent->speed, .noise = sent->noise ? sent->noise : "",
                                         .snr = sent->noise ? Tcl_NewDoubleObj(sent->snr) : nullptr});
}

typedef struct {
    const char *id;
    int channel;
    bool events;
} call_opts;

static bool apply(eg_call *c) {
    const call_opts *opts = c->opts;
    const eg_feature *source = eg_feature_set_feature(c->arg[0].object, c->arg[2].text, c->err);
    if (!source) return false;
    const eg_form form = source->form;
    if (form.kind != EG_SAMPLES)
        return eg_fail(c->err, EG_ETYPE, "%s does not hold samples, as readADC makes", c->arg[2].text);
    eg_auto eg_transmission *sent =
        eg_channel_apply(c->self, source->data, form.rate, opts->id ? opts->id : "", c->run, c->err);
    return sent && eg_feature_set_put(c->arg[0].object, c->arg[1].text, sent->samples, &form, c->err) &&
           return_transmission(c, sent, 0);
}

static bool is_same_file(const char *first, const char *second) {
    struct stat a, b;
    return stat(first, &a) == 0 && stat(second, &b) == 0 && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

static bool send_file(eg_call *c) {
    const call_opts *opts = c->opts;
    const char *from = c->arg[0].text, *to = c->arg[1].text;
    if (is_same_file(from, to)) return eg_fail(c->err, EG_EARG, "%s is the input; write to another file", to);
    g_autofree char *name = g_path_get_basename(from);
    char *extension = strrchr(name, '.');
    if (extension) *extension = '\0';
    eg_audio_opts audio = eg_audio_defaults;
    audio.channel = opts->channel;
    eg_auto eg_transmission *sent = eg_channel_read(c->self, from, &audio, opts->id ? opts->id : name, c->run, c->err);
    size_t clipped = 0;
    return sent && eg_transmission_write(sent, to, &clipped, c->err) && return_transmission(c, sent, clipped);
}

static bool send_corpus(eg_call *c) {
    const call_opts *opts = c->opts;
    const eg_corpus *corpus = c->arg[0].object;
    eg_auto eg_sent_corpus *sent = eg_transmit_corpus(c->self, corpus, c->arg[1].text, c->run, c->err);
    if (!sent) return false;
    report sum = {.events = Tcl_NewDictObj(), .skipped = Tcl_NewDictObj()};
    for (size_t i = 0; i < sent->count; i++) {
        const eg_sent_utterance *each = &sent->utterances[i];
        if (each->problem) eg_tcl_put(sum.skipped, corpus->utterances[i].id, eg_tcl_text(each->problem));
        if (each->events && opts->events) eg_tcl_put(sum.events, corpus->utterances[i].id, events_value(each->events));
        sum.utterances += !each->problem;
        sum.seconds += each->seconds;
        sum.clipped += each->clipped;
    }
    return eg_return_report(c, &sum);
}

static const eg_opt apply_spec[] = {
    {"-id", EG_TEXT, offsetof(call_opts, id), .doc = "the utterance's, which seeds the random numbers"}, {}};
static const eg_opt file_spec[] = {
    {"-id", EG_TEXT, offsetof(call_opts, id), .doc = "seeds the random numbers; without it, the input's bare name"},
    {"-channel", EG_INT, offsetof(call_opts, channel), -1, 1023, "of the input, from 0; -1 is the mean of all"},
    {}};
static const eg_opt corpus_spec[] = {
    {"-events", EG_BOOL, offsetof(call_opts, events), .doc = "report where packets were lost, late or gated"}, {}};

static const eg_method methods[] = {
    {"apply",
     apply,
     "Send a FeatureSet's samples through the channel.",
     {{"features", EG_OBJECT, "FeatureSet", "which holds the source and gets the result"},
      {"feature", EG_TEXT, nullptr, "the name of the result"},
      {"source", EG_TEXT, nullptr, "the samples"}},
     {apply_spec, nullptr, sizeof(call_opts)},
     samples_fields,
     "ch apply fs PHONE ADC -id utt1"},
    {"file",
     send_file,
     "Send an audio file through the channel.",
     {{"input", EG_FILE, nullptr, "any audio file"},
      {"output", EG_FILE, nullptr, "gets 16-bit samples at the input's rate"}},
     {file_spec, nullptr, sizeof(call_opts)},
     file_fields,
     "ch file hello.wav phone.wav"},
    {"corpus",
     send_corpus,
     "Send a corpus through the channel in parallel, and write it with its transcripts, speakers and attributes.",
     {{"corpus", EG_OBJECT, "Corpus", "the utterances"}, {"folder", EG_FILE, nullptr, "new or empty"}},
     {corpus_spec, nullptr, sizeof(call_opts)},
     corpus_fields,
     "ch corpus clean phone/; Corpus phone phone/"},
    {}};

static void get_settings(const eg_target *self, void *settings) {
    *(eg_channel *)settings = *(const eg_channel *)self->object;
}

static bool set_settings(const eg_target *self, const void *settings, GError **err) {
    return eg_channel_configure(self->object, settings, err);
}

const eg_type eg_channel_type = {
    "Channel",
    "A simulated room and connection: speed, impulse response, noise, band limit, codec, voice-activity gate, and lost "
    "and late packets.",
    {.run = create,
     .doc = "Make one. With no options it changes nothing.",
     .example = "Channel ch -low 300 -high 3400 -codec mulaw -loss 0.05 -late 0.01"},
    {methods},
    .settings = {eg_channel_spec, sizeof(eg_channel), get_settings, set_settings, &eg_channel_defaults}};
