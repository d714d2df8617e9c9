/* Utterance: an item of a Corpus. */
#include "tcl/bind/types.h"

#include "core/corpus/corpus.h"

typedef struct {
    eg_utterance is;
    const char *speaker;
    bool transcribed;
} utterance_settings;

static void get_settings(const eg_target *self, void *settings) {
    const eg_corpus *corpus = self->object;
    const eg_utterance *utterance = &corpus->utterances[self->item];
    *(utterance_settings *)settings =
        (utterance_settings){*utterance, eg_speaker_of(corpus, utterance), utterance->words != nullptr};
}

#define FIELD(name) offsetof(utterance_settings, name), .read_only = true
static const eg_opt settings_spec[] = {
    {"-id", EG_TEXT, FIELD(is.id), .doc = "its name in the corpus"},
    {"-audio", EG_TEXT, FIELD(is.audio), .doc = "the absolute path of its audio file"},
    {"-channel", EG_INT, FIELD(is.channel), .doc = "the channel of that file, from 0; -1 is the mean of all"},
    {"-start", EG_REAL, FIELD(is.start), .doc = "seconds into the file"},
    {"-end", EG_REAL, FIELD(is.end), .doc = "seconds into the file; -1 for its end"},
    {"-speaker", EG_TEXT, FIELD(speaker), .doc = "who speaks"},
    {"-words", EG_WORDS, FIELD(is.words), .doc = "the transcript"},
    {"-transcribed", EG_BOOL, FIELD(transcribed), .doc = "whether it has a transcript, even an empty one"},
    {"-problem", EG_TEXT, FIELD(is.problem), .doc = "why it is skipped; empty if it is usable"},
    {}};

static bool utterance_attributes(eg_call *c) {
    const eg_corpus *corpus = c->self;
    Tcl_Obj *dict = Tcl_NewDictObj();
    for (size_t i = 0; i < corpus->store->attributes->len; i++) {
        const char *name = g_array_index(corpus->store->attributes, eg_attribute, i).name;
        const char *value = eg_corpus_attribute(corpus, &corpus->utterances[c->item], name);
        if (value) eg_tcl_put(dict, name, eg_tcl_text(value));
    }
    return eg_return(c, dict);
}

static const eg_method utterance_methods[] = {
    {"attributes", utterance_attributes, "A dict of its attributes and those of its speaker."}, {}};

const eg_type eg_utterance_type = {"Utterance", "One stretch of audio in a Corpus, with its speaker and transcript.",
                                   .methods = {utterance_methods},
                                   .settings = {settings_spec, sizeof(utterance_settings), get_settings}};
