#include "tcl/bind/decoder.h"
#include "core/pass/incremental.h"
#include "tcl/bind/alignment.h"
#include "tcl/bind/records.h"

static void forget_results(eg_recogniser *self) {
    g_clear_pointer(&self->transcripts, eg_unref);
    g_clear_pointer(&self->hypothesis, eg_unref);
    g_clear_pointer(&self->path, eg_unref);
    g_clear_pointer(&self->features, g_ptr_array_unref);
}

static void clear_recogniser(void *object) {
    forget_results(object);
    eg_unref(((eg_recogniser *)object)->decoder);
}

static bool create(eg_call *c) {
    eg_recogniser *self = c->created = eg_object_new(sizeof *self, clear_recogniser);
    self->decoder = eg_decoder_new(c->arg[0].object);
    return true;
}

Tcl_Obj *eg_tcl_spoken_words(const eg_hypothesis *hypothesis) {
    Tcl_Obj *words = eg_tcl_list();
    for (size_t i = 0; hypothesis && i < hypothesis->count; i++)
        if (!hypothesis->words[i].is_filler) eg_tcl_append(words, eg_tcl_text(hypothesis->words[i].spelling));
    return words;
}

Tcl_Obj *eg_recogniser_keep(eg_recogniser *self, const eg_hypothesis *hypothesis) {
    forget_results(self);
    self->hypothesis = eg_ref(hypothesis);
    return eg_tcl_spoken_words(hypothesis);
}

static Tcl_Obj *words_by_id(const eg_transcripts *transcripts) {
    Tcl_Obj *dict = Tcl_NewDictObj();
    for (size_t i = 0; i < transcripts->corpus->count; i++)
        eg_tcl_put(dict, transcripts->corpus->utterances[i].id, eg_tcl_spoken_words(transcripts->hypotheses[i]));
    return dict;
}

/* Takes over `transcripts`, unless it is null. */
static bool return_transcripts(eg_call *c, eg_transcripts *transcripts) {
    eg_recogniser *self = c->self;
    if (!transcripts) return false;
    forget_results(self);
    self->transcripts = transcripts;
    return eg_return(c, words_by_id(transcripts));
}

static const eg_opt decode_spec[] = {
    {"-scores", EG_OBJECT, 0, 0, 0, "for a Corpus: scores to use in place of the Gaussians'", "StateScores"}, {}};
static const eg_outside_scores *outside_scores(const eg_call *c) { return *(const eg_outside_scores *const *)c->opts; }

static bool decode_corpus(eg_call *c, eg_corpus *corpus) {
    eg_decoder *decoder = ((eg_recogniser *)c->self)->decoder;
    return return_transcripts(c, eg_decode_scores(decoder, corpus, outside_scores(c), c->run, c->err));
}

static bool decode_incrementally(eg_call *c) {
    eg_decoder *decoder = ((eg_recogniser *)c->self)->decoder;
    return return_transcripts(c, eg_decode_incrementally(decoder, c->arg[0].object, c->opts, c->run, c->err));
}

int32_t *eg_recogniser_places(const eg_recogniser *self, const eg_corpus *part, GError **err) {
    if (!self->transcripts)
        return eg_fail_null(err, EG_ESTATE, "the decoder's last result is not of a corpus; decode one first");
    const eg_corpus *whole = self->transcripts->corpus;
    g_autofree int32_t *places = g_new0(int32_t, part->count + 1);
    for (size_t i = 0; i < part->count; i++) {
        places[i] = eg_symbols_find(whole->ids, part->utterances[i].id);
        if (places[i] < 0 || strcmp(whole->utterances[places[i]].audio, part->utterances[i].audio) != 0)
            return eg_fail_null(err, EG_ESTATE, "%s is not in the corpus that was last decoded",
                                part->utterances[i].id);
    }
    return g_steal_pointer(&places);
}

static bool redecode(eg_call *c) {
    eg_recogniser *self = c->self;
    eg_corpus *part = c->arg[0].object;
    g_autofree int32_t *places = eg_recogniser_places(self, part, c->err);
    eg_auto eg_transcripts *fresh = places ? eg_decode_corpus(self->decoder, part, c->run, c->err) : nullptr;
    if (!fresh) return false;
    for (size_t i = 0; i < part->count; i++) {
        eg_assign(&self->transcripts->hypotheses[places[i]], fresh->hypotheses[i]);
        g_free(self->transcripts->problems[places[i]]);
        self->transcripts->problems[places[i]] = g_steal_pointer(&fresh->problems[i]);
    }
    return eg_return(c, words_by_id(fresh));
}

/* From given costs, or else from the system's current features. */
static bool decode_one(eg_call *c, const eg_matrix *costs) {
    eg_recogniser *self = c->self;
    const eg_system *system = self->decoder->system;
    if (outside_scores(c)) return eg_fail(c->err, EG_EUSAGE, "-scores are found by id, so they need a whole Corpus");
    g_autoptr(GPtrArray) features = costs ? nullptr : eg_codebook_features(eg_system_codebooks(system), c->err);
    eg_hypothesis *hypothesis = costs      ? eg_decode_costs(self->decoder, costs, c->run, c->err)
                                : features ? eg_decode_features(self->decoder, eg_matrices(features), c->run, c->err)
                                           : nullptr;
    if (!hypothesis) return false;
    hypothesis->shift = eg_system_shift(system);
    forget_results(self);
    self->hypothesis = hypothesis;
    self->features = g_steal_pointer(&features);
    self->space = eg_codebook_space(eg_system_codebooks(system));
    return eg_return(c, eg_tcl_spoken_words(hypothesis));
}

bool eg_take_speech(eg_call *c, const eg_system *system, const char *types, eg_value *input) {
    eg_feature_set *features = eg_system_features(system);
    *input = (eg_value){};
    if (!c->arg[0].given) return true;
    eg_value named;
    if (!eg_call_convert(c, &(eg_arg){"input", EG_OBJECT, types}, c->arg[0].value, &named)) {
        g_autofree char *word = eg_tcl_to_utf8(c->arg[0].value);
        const bool meant_object = g_error_matches(*c->err, EG_ERROR, EG_ETYPE) || strchr(word, ':');
        if (meant_object && !g_file_test(word, G_FILE_TEST_IS_REGULAR)) return false;
        g_clear_error(c->err);
        return eg_call_convert(c, &(eg_arg){"input", EG_FILE}, c->arg[0].value, &named) &&
               eg_feature_set_eval_file(features, named.text, c->run, c->err);
    }
    if (named.target.type != &eg_utterance_type) return *input = named, true;
    eg_auto eg_corpus_features *of_corpus = eg_corpus_features_open(named.object, features, c->run, c->err);
    return of_corpus && eg_corpus_features_eval(of_corpus, (size_t)named.target.item, features, c->run, c->err);
}

static bool decode(eg_call *c) {
    eg_decoder *decoder = ((eg_recogniser *)c->self)->decoder;
    eg_value input;
    return eg_decoder_prepare(decoder, c->run, c->err) &&
           eg_take_speech(c, decoder->system, "Corpus|Utterance|FMatrix", &input) &&
           (input.target.type == &eg_corpus_type ? decode_corpus(c, input.object) : decode_one(c, input.object));
}

const eg_hypothesis *eg_recogniser_hypothesis(const eg_recogniser *self, const eg_value *id, GError **err) {
    if (!id->given && self->hypothesis) return self->hypothesis;
    if (!self->transcripts)
        return eg_fail_null(err, EG_ESTATE,
                            id->given ? "no corpus has been decoded, so there are no ids"
                                      : "nothing has been decoded yet");
    if (!id->given) return eg_fail_null(err, EG_EUSAGE, "a corpus was decoded; say which utterance");
    const int32_t utterance = eg_symbols_need(self->transcripts->corpus->ids, id->text, "utterance", err);
    if (utterance < 0) return nullptr;
    const eg_hypothesis *hypothesis = self->transcripts->hypotheses[utterance];
    return hypothesis
               ? hypothesis
               : eg_fail_null(err, EG_EDATA, "%s was skipped: %s", id->text, self->transcripts->problems[utterance]);
}

bool eg_need_lattice(const eg_hypothesis *hypothesis, GError **err) {
    if (!hypothesis->lattice && hypothesis->lattice_beam > 0)
        return eg_fail(err, EG_ESTATE,
                       "no lattice was kept; configure the decoder with -keepLattices 1, and decode again");
    return hypothesis->lattice ||
           eg_fail(err, EG_ESTATE,
                   "no lattice was kept; configure the decoder's -latticeBeam, as 100, and decode again");
}

Tcl_Obj *eg_tcl_spellings(const eg_symbols *strings, const GArray *numbers) {
    Tcl_Obj *words = eg_tcl_list();
    for (size_t i = 0; i < numbers->len; i++)
        eg_tcl_append(words, eg_tcl_text(eg_symbols_name(strings, g_array_index(numbers, int32_t, i))));
    return words;
}

Tcl_Obj *eg_tcl_timed_words(const eg_hypothesis *hypothesis) {
    Tcl_Obj *words = eg_tcl_list();
    for (const eg_timed_word *word = hypothesis->words; word < hypothesis->words + hypothesis->count; word++) {
        Tcl_Obj *dict = Tcl_NewDictObj();
        eg_tcl_put(dict, "word", eg_tcl_text(word->spelling));
        eg_tcl_put(dict, "variant", eg_tcl_text(word->variant));
        eg_tcl_put(dict, "kind", eg_tcl_text(word->is_filler ? "filler" : "word"));
        eg_tcl_put_span(dict, word->start, word->end, hypothesis->shift, hypothesis->offset);
        eg_tcl_put(dict, "score", Tcl_NewDoubleObj(word->cost));
        if (eg_has_confidences(hypothesis)) eg_tcl_put(dict, "confidence", eg_tcl_float((float)word->confidence));
        eg_tcl_append(words, dict);
    }
    return words;
}

static bool timed_words(eg_call *c) {
    const eg_hypothesis *hypothesis = eg_recogniser_hypothesis(c->self, &c->arg[0], c->err);
    return hypothesis && eg_return(c, eg_tcl_timed_words(hypothesis));
}

typedef struct {
    size_t frames, incomplete, rejected;
    double cost, hmms, word_ends, refused, gaussians;
} work_report;

static const eg_opt work_fields[] = {
    {"frameN", EG_SIZE, offsetof(work_report, frames), .doc = "frames decoded"},
    {"score", EG_REAL, offsetof(work_report, cost), .doc = "the cost of the best paths"},
    {"incompleteN", EG_SIZE, offsetof(work_report, incomplete),
     .doc = "utterances in which no path within the beam reached the end of a sentence"},
    {"rejectedN", EG_SIZE, offsetof(work_report, rejected), .doc = "utterances to which -reject gave no words"},
    {"hmms", EG_REAL, offsetof(work_report, hmms), .doc = "active phone HMMs, for each frame"},
    {"wordEnds", EG_REAL, offsetof(work_report, word_ends), .doc = "paths leaving a word, for each frame"},
    {"refused", EG_REAL, offsetof(work_report, refused),
     .doc = "phones that look-ahead kept a path from entering, for each frame"},
    {"gaussians", EG_REAL, offsetof(work_report, gaussians), .doc = "Gaussians evaluated, for each frame"},
    {}};

static void add_work(work_report *total, const eg_hypothesis *hypothesis) {
    if (!hypothesis) return;
    total->frames += hypothesis->work.frames;
    total->incomplete += !hypothesis->complete && !hypothesis->rejected;
    total->rejected += hypothesis->rejected;
    total->cost += hypothesis->cost;
    total->hmms += (double)hypothesis->work.hmms;
    total->word_ends += (double)hypothesis->work.word_ends;
    total->refused += (double)hypothesis->work.refused;
    total->gaussians += (double)hypothesis->gaussians;
}

static bool report(eg_call *c) {
    const eg_recogniser *self = c->self;
    work_report total = {};
    if (self->transcripts && !c->arg[0].given) {
        for (size_t i = 0; i < self->transcripts->corpus->count; i++)
            add_work(&total, self->transcripts->hypotheses[i]);
    } else {
        const eg_hypothesis *hypothesis = eg_recogniser_hypothesis(self, &c->arg[0], c->err);
        if (!hypothesis) return false;
        add_work(&total, hypothesis);
    }
    const double frames = (double)MAX(total.frames, 1);
    total.hmms /= frames;
    total.word_ends /= frames;
    total.refused /= frames;
    total.gaussians /= frames;
    return eg_return_report(c, &total);
}

static bool problems(eg_call *c) {
    const eg_transcripts *transcripts = ((const eg_recogniser *)c->self)->transcripts;
    return !transcripts || eg_return(c, eg_tcl_problems(transcripts->corpus, transcripts->problems));
}

typedef struct {
    size_t words, unpronounced, nodes;
    bool is_grammar;
} tree_report;

static const eg_opt tree_fields[] = {
    {"wordN", EG_SIZE, offsetof(tree_report, words), .doc = "words that can be recognised"},
    {"unpronouncedN", EG_SIZE, offsetof(tree_report, unpronounced),
     .doc = "words of the language model that the dictionary lacks"},
    {"nodeN", EG_SIZE, offsetof(tree_report, nodes), .doc = "nodes of the prefix tree"},
    {"grammar", EG_BOOL, offsetof(tree_report, is_grammar), .doc = "whether the language is a grammar"},
    {}};

static bool prepare(eg_call *c) {
    eg_decoder *decoder = ((eg_recogniser *)c->self)->decoder;
    return eg_decoder_prepare(decoder, c->run, c->err) &&
           eg_return_report(c, &(tree_report){decoder->lexicon->word_count, decoder->lexicon->unpronounced,
                                              decoder->lexicon->node_count, decoder->lexicon->language->is_strict});
}

static const char *const like_default = "<unk>";
static const eg_opt add_spec[] = {
    {"-like", EG_TEXT, 0, .doc = "the word of the language model whose probabilities it takes"}, {}};

static bool add_word(eg_call *c) {
    return eg_decoder_add_word(((eg_recogniser *)c->self)->decoder, c->arg[0].text, *(const char *const *)c->opts,
                               c->err);
}

static const eg_method methods[] = {
    {"decode",
     decode,
     "Recognise speech, and return the words. For a corpus, whose utterances run in parallel, it is a dict by id.",
     {{"input", EG_VALUE, nullptr,
       "an audio file, a Corpus or one of its utterances, or an FMatrix of costs by frame and distribution; if left "
       "out, the system's current features",
       EG_OPTIONAL}},
     {decode_spec, nullptr, sizeof(void *)},
     .example = "dec decode hello.wav"},
    {"incremental",
     decode_incrementally,
     "Decode a corpus, each utterance with the means, warp and FSA matrix that its speaker's earlier ones gave. "
     "Speakers "
     "run in parallel. Returns a dict of the words, by id.",
     {{"corpus", EG_OBJECT, "Corpus", "in the order in which it was spoken"}},
     {eg_incremental_spec, &eg_incremental_defaults, sizeof eg_incremental_defaults},
     .example = "dec incremental corpus -fsa 0"},
    {"redecode",
     redecode,
     "Decode a part of the last corpus again, keeping the results of the rest. Returns a dict of the part's words, by "
     "id.",
     {{"part", EG_OBJECT, "Corpus", "a subset of that corpus"}},
     .example = "dec redecode [Corpus anna -from corpus -speakers anna]"},
    {"words",
     timed_words,
     "A dict for each word and filler of the last result: word, variant, kind, from and to in frames, start and end in "
     "seconds, score and, with a -latticeBeam, confidence.",
     {EG_RESULT_ARG}},
    {"report",
     report,
     "The score of the last result, and the work that it took.",
     {EG_RESULT_ARG},
     .returns = work_fields},
    {"problems", problems, "A dict of the reason why each skipped utterance of the last corpus was skipped, by id."},
    {"prepare", prepare,
     "Build the prefix tree now, if anything has changed, and describe it. Decoding does this itself.",
     .returns = tree_fields},
    {"addWord",
     add_word,
     "Let a word of the dictionary be recognised, though the language model lacks it.",
     {{"word", EG_TEXT, nullptr, "a word of the dictionary"}},
     {add_spec, &like_default, sizeof like_default},
     .example = "sys.dictionary add egret {IY G R AH T}; dec addWord egret -like bird"},
    {}};

static void get_settings(const eg_target *self, void *settings) {
    *(eg_decoder_opts *)settings = ((const eg_recogniser *)self->object)->decoder->opts;
}

static bool set_settings(const eg_target *self, const void *settings, GError **err) {
    return eg_decoder_configure(((eg_recogniser *)self->object)->decoder, settings, err);
}

static void *get_system(const eg_target *self, [[maybe_unused]] GError **err) {
    return eg_ref(((const eg_recogniser *)self->object)->decoder->system);
}

static void *get_path(const eg_target *target, GError **err) {
    eg_recogniser *self = target->object;
    const eg_system *system = self->decoder->system;
    if (self->path || !self->features) return eg_ref(self->path);
    if (self->space != eg_codebook_space(eg_system_codebooks(system)) ||
        self->features->len != eg_symbols_count(eg_system_codebooks(system)->feature_names))
        return eg_fail_null(err, EG_ESTATE,
                            "the features have changed since the utterance was decoded; decode it again");
    g_autofree const char **words = eg_hypothesis_words(self->hypothesis);
    eg_auto eg_hmm_table *table = eg_hmm_table_new(system, err);
    eg_auto eg_graph *graph = table ? eg_graph_new(table, words, &(eg_graph_opts)EG_GRAPH_DEFAULTS, err) : nullptr;
    eg_auto eg_path *path = eg_path_new();
    if (graph &&
        eg_path_align(path, graph, &(eg_path_opts){EG_ALIGNMENT_BEAM, .features = self->features}, false, nullptr, err))
        self->path = eg_ref(path);
    return eg_ref(self->path);
}

static const eg_part parts[] = {
    {"system", "System", "the models and the dictionary", get_system},
    {"path", "Path", "the words of the last single utterance, aligned with its features", get_path},
    {}};

const eg_type eg_decoder_type = {"Decoder",
                                 "A single-pass beam search over a pronunciation prefix tree. Changes to the system or "
                                 "the language model take effect at once.",
                                 {.run = create,
                                  .doc = "Make a decoder.",
                                  .args = {{"system", EG_OBJECT, "System", "the models and the dictionary"}},
                                  .example = "Decoder dec sys -lm lm"},
                                 {methods, eg_sweep_methods},
                                 .settings = {eg_decoder_spec, sizeof(eg_decoder_opts), get_settings, set_settings},
                                 .parts = parts};
