#include "core/pass/labels.h"
#include "tcl/bind/alignment.h"
#include "tcl/bind/decoder.h"
#include "tcl/bind/records.h"

static bool create(eg_call *c) {
    c->created = eg_labels_new(c->arg[0].object);
    return true;
}

static bool summary(eg_call *c) {
    const eg_labels_report report = eg_labels_summary(c->self);
    return eg_return_report(c, &report);
}

static bool align(eg_call *c) {
    return eg_labels_align(c->self, c->arg[0].object, c->opts, c->run, c->err) && summary(c);
}

typedef struct {
    eg_align_opts align;
    double power;
} result_opts;

static const result_opts result_defaults = {{EG_GRAPH_DEFAULTS, EG_ALIGNMENT_BEAM}, .power = 1};
static const eg_opt result_spec[] = {
    EG_GRAPH_ROWS(offsetof(result_opts, align.graph)),
    EG_BEAM_ROW(offsetof(result_opts, align.beam)),
    {"-power", EG_REAL, offsetof(result_opts, power), 0, 100, "a word's weight is its confidence to this power"},
    {}};

static bool align_result(eg_call *c) {
    const eg_recogniser *recogniser = c->arg[0].object;
    const result_opts *opts = c->opts;
    const eg_corpus *corpus = ((const eg_labels *)c->self)->corpus;
    g_autofree int32_t *places = eg_recogniser_places(recogniser, corpus, c->err);
    if (!places) return false;
    g_autofree eg_hypothesis **hypotheses = g_new(eg_hypothesis *, corpus->count + 1);
    for (size_t i = 0; i < corpus->count; i++) hypotheses[i] = recogniser->transcripts->hypotheses[places[i]];
    return eg_labels_align_hypotheses(c->self, recogniser->decoder->system, hypotheses, opts->power, &opts->align,
                                      c->run, c->err) &&
           summary(c);
}

static bool save(eg_call *c) { return eg_labels_save(c->self, c->arg[0].text, c->err); }
static bool load(eg_call *c) { return eg_labels_load(c->self, c->arg[0].text, c->err) && summary(c); }

static bool problems(eg_call *c) {
    const eg_labels *labels = c->self;
    return eg_return(c, eg_tcl_problems(labels->corpus, labels->problems));
}

static bool aligned_ids(eg_call *c) {
    const eg_labels *labels = c->self;
    Tcl_Obj *ids = eg_tcl_list();
    for (size_t i = 0; i < labels->corpus->count; i++)
        if (labels->alignments[i]) eg_tcl_append(ids, eg_tcl_text(labels->corpus->utterances[i].id));
    return eg_return(c, ids);
}

static bool word_frames(eg_call *c) {
    const eg_labels *labels = c->self;
    const eg_corpus *corpus = labels->corpus;
    g_autofree size_t *frames = g_new0(size_t, eg_symbols_count(corpus->speakers) + 1);
    for (size_t i = 0; i < corpus->count; i++) {
        const eg_alignment *alignment = labels->alignments[i];
        for (size_t k = 0; alignment && k < alignment->word_count; k++)
            if (alignment->words[k].word.kind == EG_WORD)
                frames[corpus->utterances[i].speaker] +=
                    eg_aligned_word_start(alignment, k + 1) - eg_aligned_word_start(alignment, k);
    }
    Tcl_Obj *dict = Tcl_NewDictObj();
    for (int32_t i = 0; i < (int32_t)eg_symbols_count(corpus->speakers); i++)
        eg_tcl_put(dict, eg_symbols_name(corpus->speakers, i), eg_tcl_size(frames[i]));
    return eg_return(c, dict);
}

static bool unknown_words(eg_call *c) {
    const eg_labels *labels = c->self;
    Tcl_Obj *words = eg_tcl_list();
    for (size_t i = 0; i < labels->corpus->count; i++) {
        const eg_alignment *alignment = labels->alignments[i];
        for (size_t k = 0; alignment && k < alignment->word_count; k++)
            if (alignment->words[k].word.kind == EG_UNKNOWN)
                eg_tcl_append(words,
                              eg_tcl_text(eg_symbols_name(alignment->strings, alignment->words[k].word.written)));
    }
    return eg_return(c, words);
}

static const eg_method methods[] = {
    {"align",
     align,
     "Align every utterance with its transcript by Viterbi, in parallel, replacing the old labels.",
     {{"system", EG_OBJECT, "System", "the models"}},
     {eg_align_spec, &eg_align_defaults, sizeof eg_align_defaults},
     eg_labels_fields,
     "labels align sys"},
    {"alignResult",
     align_result,
     "Align every utterance with what a decoder recognised in it, replacing the old labels. If it kept lattices, "
     "estimators weight each word's frames by its confidence.",
     {{"decoder", EG_OBJECT, "Decoder",
       "which last decoded the labels' corpus, or one that holds it; its system aligns"}},
     {result_spec, &result_defaults, sizeof result_defaults},
     eg_labels_fields,
     "dec decode corpus; labels alignResult dec"},
    {"summary", summary, "What align returned.", .returns = eg_labels_fields},
    {"ids", aligned_ids, "The utterances that have labels."},
    {"speakers", word_frames, "A dict of the labelled frames of words, by speaker."},
    {"problems", problems, "A dict of the reason why each skipped utterance could not be aligned, by id."},
    {"unknownWords", unknown_words, "Every occurrence of a word that has no pronunciation, and was aligned as noise."},
    {"save", save, "Save the labels.", EG_FILE_ARG("any name")},
    {"load", load, "Replace the labels by saved ones, matching utterances by id.", EG_FILE_ARG("from save"),
     .returns = eg_labels_fields},
    {}};

static const eg_symbols *utterance_ids(const void *self) { return ((const eg_labels *)self)->corpus->ids; }

const eg_type eg_labels_type = {
    "Labels",
    "The alignments of a corpus. They name phones and states, not distributions, so they outlast a change of tree or "
    "features.",
    {.run = create,
     .doc = "Make labels with no alignments yet.",
     .args = {{"corpus", EG_OBJECT, "Corpus", "the utterances"}}},
    {methods},
    .parts = (const eg_part[]){{"corpus", "Corpus", "the utterances", .offset = offsetof(eg_labels, corpus)}, {}},
    .item_type = "Label",
    .item_names = utterance_ids};

static eg_timed_alignment alignment_of(const eg_call *c) {
    const eg_labels *labels = c->self;
    const char *problem = labels->problems[c->item];
    if (!labels->alignments[c->item])
        (void)eg_fail(c->err, EG_ESTATE, "%s has no labels: %s", labels->corpus->utterances[c->item].id,
                      problem ? problem : "it has not been aligned");
    return (eg_timed_alignment){labels->alignments[c->item], labels->shift, labels->offset};
}

static const eg_alignment_access access_label = {alignment_of};

typedef struct {
    size_t frames;
    double cost, seconds, confidence;
} label_settings;

static double mean_confidence(const eg_alignment *alignment) {
    double sum = 0, count = 0;
    for (size_t i = 0; alignment->confidences && i < alignment->word_count; i++)
        if (alignment->words[i].word.kind != EG_PAUSE) sum += alignment->weights[i], count++;
    return count > 0 ? sum / count : 1;
}

static void get_label(const eg_target *self, void *settings) {
    const eg_labels *labels = self->object;
    const eg_alignment *alignment = labels->alignments[self->item];
    if (alignment)
        *(label_settings *)settings = (label_settings){alignment->frames, alignment->cost, labels->seconds[self->item],
                                                       mean_confidence(alignment)};
}

static const eg_opt label_rows[] = {
    EG_SHOWN("-frameN", EG_SIZE, label_settings, frames, "frames aligned; 0 if it has no labels"),
    EG_SHOWN("-score", EG_REAL, label_settings, cost, "the path's cost"),
    EG_SHOWN("-seconds", EG_REAL, label_settings, seconds, "the length of the utterance's audio"),
    EG_SHOWN("-confidence", EG_REAL, label_settings, confidence,
             "the mean over all but pauses; 1 unless it was aligned with -tolerant 1"),
    {}};

const eg_type eg_label_type = {"Label", "The alignment of one utterance.",
                               .methods = {(const eg_method[]){EG_ALIGNMENT_METHODS(&access_label), {}}},
                               .settings = {label_rows, sizeof(label_settings), get_label}};
