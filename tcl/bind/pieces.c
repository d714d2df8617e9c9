/* Pieces. */
#include "core/pass/pieces.h"
#include "tcl/bind/decoder.h"

static const double usual_seconds = 40;
static const eg_opt create_spec[] = {
    {"-longerThan", EG_REAL, 0, 1, 1e9, "utterances of at most this many seconds stay whole"}, {}};

static bool create(eg_call *c) {
    return (c->created = eg_pieces_new(c->arg[0].object, c->arg[1].object, *(const double *)c->opts, c->run, c->err)) !=
           nullptr;
}

static bool cut(eg_call *c) {
    eg_pieces *pieces = c->self;
    const eg_recogniser *recogniser = c->arg[0].given ? c->arg[0].object : nullptr;
    if (recogniser && !recogniser->transcripts)
        return eg_fail(c->err, EG_ESTATE, "the decoder has decoded no corpus; give it the part chunks first");
    return eg_pieces_cut(pieces, recogniser ? recogniser->transcripts : nullptr, c->run, c->err) &&
           eg_return_size(c, pieces->corpus->count);
}

static bool join(eg_call *c) { return eg_pieces_join(c->self, c->arg[0].object, c->arg[1].object, c->err); }

static const eg_method methods[] = {
    {"cut",
     cut,
     "Make the part corpus, by cutting where the transcripts agree with what was recognised. Returns its size.",
     {{"decoder", EG_OBJECT, "Decoder", "which has last decoded the part chunks; without it, cuts are blind",
       EG_OPTIONAL}},
     .example = "Decoder dec sys -lm [NGramLM lm -text pieces.long]; dec decode pieces.chunks; pieces cut dec"},
    {"join",
     join,
     "Put the pieces' alignments together, replacing the labels of the corpus that was cut.",
     {{"parts", EG_OBJECT, "Labels", "of the part corpus, aligned with -tolerant 1"},
      {"whole", EG_OBJECT, "Labels", "of the corpus that was cut"}},
     .example = "[Labels parts pieces.corpus] align sys -tolerant 1; pieces join parts labels"},
    {}};

static void get_settings(const eg_target *self, void *settings) {
    const eg_pieces *pieces = self->object;
    size_t count = 0;
    for (size_t i = 0; i < pieces->long_ones->count; i++)
        for (const char *const *word = pieces->long_ones->utterances[i].words; *word; word++)
            count += eg_dictionary_find_written(pieces->system->dictionary, *word) >= 0;
    *(size_t *)settings = count;
}

static const eg_opt rows[] = {
    {"-knownN", EG_SIZE, 0, .doc = "words of the long utterances that the dictionary has", .read_only = true}, {}};

static const eg_part parts[] = {
    {"long", "Corpus", "the utterances to be cut", .offset = offsetof(eg_pieces, long_ones)},
    {"chunks", "Corpus", "those, in equal lengths for a decoder", .offset = offsetof(eg_pieces, chunks)},
    {"corpus", "Corpus", "after cut: the pieces with their words, and the other utterances",
     .offset = offsetof(eg_pieces, corpus)},
    {}};

const eg_type eg_pieces_type = {
    "Pieces",
    "A corpus whose long utterances are cut, with their transcripts, into pieces that are easy to align.",
    {.run = create,
     .doc = "Find the long utterances.",
     .args = {{"system", EG_OBJECT, "System", "whose frames the cuts fall between"},
              {"corpus", EG_OBJECT, "Corpus", "with transcripts"}},
     .opts = {create_spec, &usual_seconds, sizeof usual_seconds}},
    {methods},
    .settings = {rows, sizeof(size_t), get_settings},
    .parts = parts};
