/* NGramLM's constructor: opening, training, mixing and pruning. */
#include "tcl/bind/ngram_make.h"

#include "core/base/text.h"
#include "core/corpus/corpus.h"
#include "core/lm/estimate.h"
#include "tcl/bind/types.h"

#define FIELD(name) offsetof(eg_ngram_lm_opts, name)
const eg_ngram_lm_opts eg_ngram_lm_defaults = {.text.encoding = "utf-8", .order = 3};
const eg_opt eg_ngram_lm_spec[] = {
    {"-text", EG_VALUE, FIELD(text.source), 0, 0, "train on a text file, one sentence a line, or on a Corpus"},
    {"-sentences", EG_WORDS, FIELD(text.sentences), 0, 0, "train on a list of sentences, each plain text"},
    {"-order", EG_INT, FIELD(order), 1, EG_MAX_ORDER, "training: the longest n-gram"},
    {"-vocabulary", EG_FILE, FIELD(vocabulary), 0, 0, "training: a word list or dictionary; other words become <unk>"},
    {"-words", EG_WORDS, FIELD(words), 0, 0, "training: the same, as a list"},
    {"-wordN", EG_SIZE, FIELD(most_words), 0, 0, "training: keep only the text's most frequent words; 0 keeps all"},
    {"-cutoffs", EG_VALUE, FIELD(cutoffs), 0, 0,
     "training: for each order from 1, leave out what occurs at most so often; the last value repeats"},
    {"-verbatim", EG_BOOL, FIELD(verbatim), 0, 0, "training: let case and punctuation tell words apart"},
    {"-models", EG_OBJECTS, FIELD(models), 0, 0, "start from these models, and interpolate several", "NGramLM"},
    {"-weights", EG_VALUE, FIELD(weights), 0, 0, "one for each model, a trained or opened one first; else equal"},
    {"-tune", EG_VALUE, FIELD(tune), 0, 0, "choose the weights on this held-out text file or Corpus"},
    {"-prune", EG_REAL, FIELD(threshold), 0, 1, "drop n-grams that lower perplexity by a smaller fraction, as 1e-7"},
    {"-ngramN", EG_SIZE, FIELD(most_ngrams), 0, 0, "prune to this many n-grams, of all orders; 0 keeps all"},
    {"-encoding", EG_TEXT, FIELD(text.encoding), 0, 0, "of files with no byte-order mark, as latin1"},
    {}};

static bool add_transcripts(eg_sentences *text, const eg_corpus *corpus, GError **err) {
    for (size_t i = 0; i < corpus->count; i++) {
        if (!corpus->utterances[i].words) continue;
        g_autofree char *line = g_strjoinv(" ", (char **)corpus->utterances[i].words);
        if (!eg_sentences_add(text, line, err)) return false;
    }
    return true;
}

/* The corpus that `path` names, or null. A Kaldi folder's file `text` does too: there each line starts with an id. */
static char *corpus_path(const char *path) {
    if (eg_names_corpus(path)) return g_strdup(path);
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *audio_list = g_build_filename(folder, "wav.scp", nullptr);
    return strcmp(name, "text") == 0 && g_file_test(audio_list, G_FILE_TEST_EXISTS) ? g_steal_pointer(&folder)
                                                                                    : nullptr;
}

static bool add_source(eg_call *c, const eg_text_source *from, eg_sentences *text) {
    eg_value value = {};
    if (eg_call_convert(c, &(eg_arg){"text", EG_OBJECT, "Corpus"}, from->source, &value))
        return add_transcripts(text, value.object, c->err);
    g_clear_error(c->err);
    if (!eg_call_convert(c, &(eg_arg){"text", EG_FILE}, from->source, &value)) return false;
    g_autofree char *path = corpus_path(value.text);
    if (!path) return eg_sentences_read(text, value.text, from->encoding, c->run, c->err);
    eg_auto eg_corpus *corpus = eg_corpus_read(path, &(eg_corpus_opts){.encoding = from->encoding}, c->run, c->err);
    return corpus && add_transcripts(text, corpus, c->err);
}

const eg_sentences *eg_sentences_of(eg_call *c, const eg_text_source *from) {
    eg_sentences *text = eg_call_keep(c, eg_sentences_new());
    for (const char *const *sentence = from->sentences; sentence && *sentence; sentence++) {
        g_autofree char *line = g_strdup(*sentence);
        if (!eg_sentences_add(text, line, c->err)) return nullptr;
    }
    return !from->source || add_source(c, from, text) ? text : nullptr;
}

static bool read_cutoffs(eg_call *c, Tcl_Obj *list, eg_ngram_training *how) {
    Tcl_Obj **elements = nullptr;
    size_t count = 0;
    if (!eg_tcl_elements(list, "-cutoffs", &elements, &count, c->err)) return false;
    if (count > (size_t)how->order)
        return eg_fail(c->err, EG_EARG, "-cutoffs has %zu values, but the order is %d", count, how->order);
    for (size_t n = 1; count > 0 && n <= (size_t)how->order; n++) {
        eg_value value = {};
        if (!eg_call_convert(c, &(eg_arg){"a cut-off", EG_SIZE}, elements[MIN(n, count) - 1], &value)) return false;
        how->cutoffs[n] = value.size;
    }
    how->vocabulary.cutoff = how->cutoffs[1];
    return true;
}

static eg_ngram *train(eg_call *c, const eg_ngram_lm_opts *opts) {
    eg_auto eg_symbols *allowed = opts->vocabulary || opts->words ? eg_symbols_new() : nullptr;
    eg_ngram_training how = {opts->order, {allowed, opts->most_words, .verbatim = opts->verbatim}};
    for (const char *const *word = opts->words; word && *word; word++) eg_vocabulary_allow(allowed, *word);
    if (opts->vocabulary && !eg_vocabulary_read(allowed, opts->vocabulary, opts->text.encoding, c->err)) return nullptr;
    if (opts->cutoffs && !read_cutoffs(c, opts->cutoffs, &how)) return nullptr;
    const eg_sentences *text = eg_sentences_of(c, &opts->text);
    return text ? eg_ngram_train(text, &how, c->run, c->err) : nullptr;
}

static bool read_weights(eg_call *c, Tcl_Obj *list, size_t wanted, double *weights) {
    Tcl_Obj **elements = nullptr;
    size_t count = 0;
    if (!eg_tcl_elements(list, "-weights", &elements, &count, c->err)) return false;
    if (count != wanted)
        return eg_fail(c->err, EG_ESHAPE, "-weights needs a value for each of %zu models, not %zu", wanted, count);
    for (size_t i = 0; i < count; i++) {
        eg_value value = {};
        if (!eg_call_convert(c, &(eg_arg){"a weight", EG_REAL}, elements[i], &value)) return false;
        weights[i] = value.real;
    }
    return true;
}

static bool tune(eg_call *c, void *const *models, size_t count, const eg_text_source *held_out, double *weights) {
    const eg_sentences *text = eg_sentences_of(c, held_out);
    return text && eg_ngram_tune_weights((const eg_ngram *const *)models, count, text, weights, c->run, c->err);
}

static eg_ngram *mix(eg_call *c, const eg_ngram_lm_opts *opts, const GPtrArray *models) {
    g_autofree double *weights = g_new(double, models->len);
    for (size_t i = 0; i < models->len; i++) weights[i] = 1;
    const eg_text_source held_out = {opts->tune, nullptr, opts->text.encoding};
    if (opts->weights && !read_weights(c, opts->weights, models->len, weights)) return nullptr;
    if (opts->tune && !tune(c, models->pdata, models->len, &held_out, weights)) return nullptr;
    return eg_ngram_mix((const eg_ngram *const *)models->pdata, weights, models->len, c->run, c->err);
}

static bool check_usage(const eg_ngram_lm_opts *opts, bool opens, bool trains, size_t others, GError **err) {
    const size_t count = others + (opens || trains);
    if (count == 0)
        return eg_fail(
            err, EG_EUSAGE,
            "a model never changes, so it is made whole: use NGramLM NAME FILE, or -text, -sentences or -models");
    if (opens && trains) return eg_fail(err, EG_EUSAGE, "give a model's file or a text to train on, not both");
    if (!trains && (opts->order != eg_ngram_lm_defaults.order || opts->vocabulary || opts->words || opts->most_words ||
                    opts->cutoffs || opts->verbatim))
        return eg_fail(err, EG_EUSAGE, "the order, vocabulary and cut-offs can be chosen only when training on text");
    if (opts->weights && opts->tune) return eg_fail(err, EG_EUSAGE, "give -weights or -tune, not both");
    return count > 1 || !(opts->weights || opts->tune) ||
           eg_fail(err, EG_EUSAGE, "-weights and -tune need two models or more");
}

bool eg_ngram_lm_create(eg_call *c) {
    const eg_ngram_lm_opts *opts = c->opts;
    const bool opens = c->arg[0].given, trains = opts->text.source || opts->text.sentences;
    g_autoptr(GPtrArray) models = g_ptr_array_new();
    for (void *const *model = opts->models; model && *model; model++) g_ptr_array_add(models, *model);
    if (!check_usage(opts, opens, trains, models->len, c->err)) return false;
    if (opens || trains) {
        eg_ngram *first = trains ? train(c, opts) : eg_ngram_open(c->arg[0].text, opts->text.encoding, c->run, c->err);
        if (!first) return false;
        g_ptr_array_insert(models, 0, eg_call_keep(c, first));
    }
    /* A new object even from one model, so that each name has its own. */
    eg_auto eg_ngram *whole = models->len > 1   ? mix(c, opts, models)
                              : opens || trains ? eg_ref(models->pdata[0])
                                                : eg_ngram_new(eg_ngram_trie(models->pdata[0]), c->err);
    if (!whole) return false;
    const bool prunes = opts->threshold > 0 || opts->most_ngrams > 0;
    c->created = prunes ? eg_ngram_prune(whole, opts->threshold, opts->most_ngrams, c->run, c->err) : eg_ref(whole);
    return c->created != nullptr;
}

static bool mix_weights(eg_call *c) {
    const size_t count = c->arg[0].count;
    if (count == 0) return eg_fail(c->err, EG_EARG, "there are no models to weigh");
    g_autofree double *weights = g_new(double, count);
    const eg_text_source held_out = {c->arg[1].value, nullptr, ((const eg_text_opts *)c->opts)->encoding};
    if (!tune(c, c->arg[0].objects, count, &held_out, weights)) return false;
    Tcl_Obj *list = eg_tcl_list();
    for (size_t i = 0; i < count; i++) eg_tcl_append(list, Tcl_NewDoubleObj(weights[i]));
    return eg_return(c, list);
}

const eg_method eg_ngram_commands[] = {
    {"egret::mixWeights",
     mix_weights,
     "The interpolation weights that make a held-out text most likely, as NGramLM's -tune chooses them.",
     {{"models", EG_OBJECTS, "NGramLM", "a list of models"}, {"text", EG_VALUE, nullptr, "a text file or a Corpus"}},
     {eg_text_spec, &eg_text_defaults, sizeof eg_text_defaults},
     .example = "egret::mixWeights {novels news} heldout.txt"},
    {}};
