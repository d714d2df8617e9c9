/* Search: a decoder's search, stepped by hand. */
#include "core/pass/stepper.h"
#include "tcl/bind/decoder.h"
#include "tcl/bind/records.h"

static bool create(eg_call *c) {
    c->created = eg_stepper_new(((const eg_recogniser *)c->arg[0].object)->decoder);
    return true;
}

static bool start(eg_call *c) {
    eg_stepper *self = c->self;
    eg_value input;
    return eg_take_speech(c, self->decoder->system, "Utterance|FMatrix", &input) &&
           eg_stepper_start(self, input.object, c->run, c->err) && eg_return_size(c, self->scorer->frames);
}

typedef struct {
    size_t frame;
    eg_step_record is;
} frame_report;

#define CENSUS(name) offsetof(frame_report, is.census.name)
static const eg_opt frame_fields[] = {
    {"frameX", EG_SIZE, offsetof(frame_report, frame), .doc = "the frame, from 0"},
    {"hmmN", EG_SIZE, CENSUS(hmms), .doc = "active phone HMMs"},
    {"stateN", EG_SIZE, CENSUS(states), .doc = "their states that hold a path"},
    {"wordEndN", EG_SIZE, CENSUS(word_ends), .doc = "paths that left a word just before it"},
    {"best", EG_REAL, CENSUS(best), .doc = "the best path's cost, with look-ahead"},
    {"beam", EG_REAL, CENSUS(width), .doc = "the beam, as -maxActive may have narrowed it"},
    {"behind", EG_REAL, offsetof(frame_report, is.behind), .doc = "the beam that the followed words need here; else 0"},
    {"wordBehind", EG_REAL, offsetof(frame_report, is.word_behind),
     .doc = "the word beam that they need, if they have just left a word; else 0"},
    {}};

static Tcl_Obj *frame_value(const eg_stepper *self, size_t frame) {
    const eg_step_record *record = &g_array_index(self->records, eg_step_record, frame);
    frame_report report = {frame, *record};
    if (frame > 0) report.is.census.word_ends -= record[-1].census.word_ends;
    return eg_tcl_report(frame_fields, &report);
}

static bool step(eg_call *c) {
    eg_stepper *self = c->self;
    if (!eg_stepper_check(self, c->err)) return false;
    if (self->result) return eg_fail(c->err, EG_ESTATE, "all %zu frames have been searched", self->scorer->frames);
    return eg_stepper_step(self, c->arg[0].given ? c->arg[0].size : 1, c->run, c->err) &&
           eg_return(c, frame_value(self, self->records->len - 1));
}

static bool finish(eg_call *c) {
    eg_stepper *self = c->self;
    return eg_stepper_finish(self, c->run, c->err) && eg_return(c, eg_tcl_spoken_words(self->result));
}

static bool history(eg_call *c) {
    const eg_stepper *self = c->self;
    Tcl_Obj *frames = eg_tcl_list();
    for (size_t frame = 0; frame < self->records->len; frame++) eg_tcl_append(frames, frame_value(self, frame));
    return eg_return(c, frames);
}

static bool return_path(eg_call *c, const eg_hypothesis *path) {
    Tcl_Obj *words = eg_tcl_timed_words(path), *dict = Tcl_NewDictObj();
    double sum = 0;
    for (size_t i = 0; i < path->count; i++) {
        const eg_timed_word *is = &path->words[i];
        Tcl_Obj *word = nullptr;
        Tcl_ListObjIndex(nullptr, words, (int)i, &word);
        eg_tcl_put(word, "acoustic", Tcl_NewDoubleObj(is->cost - is->language));
        eg_tcl_put(word, "language", Tcl_NewDoubleObj(is->language));
        sum += is->cost;
    }
    eg_tcl_put(dict, "score", Tcl_NewDoubleObj(path->cost));
    eg_tcl_put(dict, "complete", Tcl_NewIntObj(path->complete));
    eg_tcl_put(dict, "end", Tcl_NewDoubleObj(path->complete ? path->cost - sum : 0));
    eg_tcl_put(dict, "words", words);
    return eg_return(c, dict);
}

static bool best(eg_call *c) {
    const eg_hypothesis *path = eg_call_keep(c, eg_stepper_best(c->self, c->err));
    return path && return_path(c, path);
}

static bool follow(eg_call *c) {
    eg_stepper *self = c->self;
    return eg_stepper_follow(self, c->arg[0].words, c->run, c->err) && return_path(c, self->reference->words);
}

static bool unknown_words(eg_call *c) {
    const eg_stepper *self = c->self;
    if (!eg_stepper_check(self, c->err)) return false;
    Tcl_Obj *dict = Tcl_NewDictObj();
    for (const char *const *word = c->arg[0].words; *word; word++) {
        const eg_word_gap gap = eg_word_gap_of(self->lexicon, *word);
        if (gap != EG_KNOWN)
            eg_tcl_put(dict, *word, eg_tcl_text(gap == EG_NOT_IN_DICTIONARY ? "dictionary" : "language"));
    }
    return eg_return(c, dict);
}

static const eg_opt loss_fields[] = {
    {"cause", EG_CHOICE, offsetof(eg_tracker, loss), 0, 0, "the decoder's setting that dropped them",
     "none|beam|wordBeam|maxActive|lookahead"},
    {"frameX", EG_SIZE, offsetof(eg_tracker, lost_frame), .doc = "the first frame without them"},
    {"behind", EG_REAL, offsetof(eg_tracker, lost_behind), .doc = "how far behind the best path they were"},
    {"limit", EG_REAL, offsetof(eg_tracker, lost_limit), .doc = "how far was allowed"},
    {}};

static bool loss(eg_call *c) {
    const eg_stepper *self = c->self;
    if (!self->reference) return eg_fail(c->err, EG_ESTATE, "no words are being followed; name them with follow");
    return !self->tracker.loss || eg_return_report(c, &self->tracker);
}

static Tcl_Obj *alive_value(const eg_stepper *self, const eg_alive *path, const eg_hypothesis *before) {
    const eg_lexicon *lexicon = self->lexicon;
    const eg_lexicon_node *node = &lexicon->nodes[path->key.place];
    g_autoptr(GArray) phones = eg_phones_to(lexicon, path->key.place);
    g_autofree char *senone = eg_senone_name(lexicon->table, path->senone);
    eg_auto eg_symbols *strings = eg_symbols_new();
    Tcl_Obj *dict = Tcl_NewDictObj();
    eg_tcl_put(dict, "behind", Tcl_NewDoubleObj(path->behind));
    eg_tcl_put(dict, "history", eg_tcl_spoken_words(before));
    eg_tcl_put(dict, "phones", eg_tcl_spellings(lexicon->table->system->dictionary->phones, phones));
    eg_tcl_put(dict, "stateX", Tcl_NewIntObj(path->state));
    eg_tcl_put(dict, "senone", eg_tcl_text(senone));
    eg_tcl_put(dict, "wordN", eg_tcl_size(node->end_leaf - node->first_leaf));
    eg_tcl_put(
        dict, "word",
        eg_tcl_text(node->end_leaf - node->first_leaf == 1 ? eg_word_at(lexicon, path->key, strings).spelling : ""));
    return dict;
}

static bool alive(eg_call *c) {
    const eg_stepper *self = c->self;
    if (!eg_stepper_check(self, c->err)) return false;
    g_autoptr(GArray) paths = eg_search_alive(self->search);
    Tcl_Obj *list = eg_tcl_list();
    eg_return(c, list);
    for (size_t i = 0; i < MIN(paths->len, c->arg[0].given ? c->arg[0].size : SIZE_MAX); i++) {
        const eg_alive *path = &g_array_index(paths, eg_alive, i);
        eg_auto eg_hypothesis *before =
            eg_poll(c->run, (double)i / paths->len, c->err) ? eg_search_history(self->search, path, c->err) : nullptr;
        if (!before) return false;
        eg_tcl_append(list, alive_value(self, path, before));
    }
    return true;
}

static const eg_method methods[] = {
    {"start",
     start,
     "Begin an utterance, under the decoder's present settings, and return its number of frames.",
     {{"input", EG_VALUE, nullptr,
       "an audio file, an Utterance, or an FMatrix of costs by frame and distribution; if left out, the system's "
       "current features",
       EG_OPTIONAL}},
     .example = "s start hello.wav"},
    {"step",
     step,
     "Search some more frames, and describe the last of them.",
     {{"frameN", EG_SIZE, nullptr, "how many, at most; 1 if not given", EG_OPTIONAL, 1, 1e12}},
     .returns = frame_fields,
     .example = "s step 50"},
    {"finish", finish,
     "Search the remaining frames, and return the words. Under a grammar it may start again with wider beams, as the "
     "decoder does."},
    {"alive",
     alive,
     "A dict for each active phone HMM, the best first: behind (the frame's best), history (the words that its path "
     "has "
     "finished), phones (of the present word so far), stateX and senone (of its best state), wordN (pronunciations "
     "that it can still become) and word (if that is one).",
     {{"count", EG_SIZE, nullptr, "at most this many", EG_OPTIONAL}},
     .example = "join [s alive 5] \\n"},
    {"best", best,
     "The result or, before the last frame, the words that the best path has finished. The dict has score, complete, "
     "end (the cost of ending the sentence) and words: those of a Decoder, with each score split into acoustic and "
     "language."},
    {"history", history, "For each frame so far, the dict that step returns."},
    {"follow",
     follow,
     "Go back to the first frame, and from there track the best path of some words. Returns that path, as best does.",
     {{"words", EG_WORDS, nullptr, "what was said"}},
     .example = "s follow {hello world}; s finish; s loss"},
    {"loss", loss, "Where pruning dropped the words that are followed; empty while they are alive.",
     .returns = loss_fields},
    {"unknownWords",
     unknown_words,
     "A dict of those words that can never be recognised, each with what lacks it: dictionary or language.",
     {{"words", EG_WORDS, nullptr, "as in a transcript"}}},
    {}};

typedef struct {
    size_t next, frames;
    double shift;
} search_settings;

static void get_settings(const eg_target *target, void *settings) {
    const eg_stepper *self = target->object;
    *(search_settings *)settings =
        (search_settings){self->records->len, self->scorer ? self->scorer->frames : 0, self->shift};
}

static const eg_opt rows[] = {EG_SHOWN("-frameX", EG_SIZE, search_settings, next, "the next frame to search"),
                              EG_SHOWN("-frameN", EG_SIZE, search_settings, frames, "the utterance's frames"),
                              EG_SHOWN("-shift", EG_REAL, search_settings, shift, "seconds between them; 0 if unknown"),
                              {}};

const eg_type eg_search_type = {
    "Search",
    "A decoder's search of one utterance, which can be stepped a frame at a time and looked into.",
    {.run = create,
     .doc = "Make a search with no utterance yet.",
     .args = {{"decoder", EG_OBJECT, "Decoder", "whose models, language and beams it uses"}},
     .example = "Search s dec; s start hello.wav; s step 50; s alive 5"},
    {methods},
    .settings = {rows, sizeof(search_settings), get_settings}};
