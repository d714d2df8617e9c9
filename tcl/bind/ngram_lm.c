/* NGramLM, a back-off n-gram model, and its words. */
#include "core/lm/query.h"
#include "tcl/bind/ngram_make.h"
#include "tcl/bind/types.h"

#include <math.h>

static const eg_symbols *words_of(const void *self) { return eg_ngram_trie(self)->vocabulary; }

static Tcl_Obj *score_value(const eg_ngram *ngram, eg_word_score score) {
    Tcl_Obj *dict = Tcl_NewDictObj();
    eg_tcl_put(dict, "word",
               eg_tcl_text(score.word < 0 ? EG_UNKNOWN_WORD : eg_symbols_name(words_of(ngram), score.word)));
    eg_tcl_put(dict, "score", eg_tcl_float((float)score.cost));
    eg_tcl_put(dict, "probability", eg_tcl_float((float)exp(-MAX(score.cost, -80))));
    eg_tcl_put(dict, "order", Tcl_NewIntObj(score.order));
    return dict;
}

static Tcl_Obj *scores_value(const eg_ngram *ngram, const GArray *scores) {
    Tcl_Obj *list = eg_tcl_list();
    for (size_t i = 0; i < scores->len; i++)
        eg_tcl_append(list, score_value(ngram, g_array_index(scores, eg_word_score, i)));
    return list;
}

static bool score_word(eg_call *c) {
    const char *written = c->arg[1].text;
    if (!*written || strpbrk(written, " \t\n"))
        return eg_fail(c->err, EG_EARG, "\"%.60s\" is not one word; the history comes first, then the word", written);
    uint32_t context = eg_ngram_context_after(c->self, c->arg[0].text);
    return eg_return(c, score_value(c->self, eg_ngram_step(c->self, &context, eg_ngram_find(c->self, written))));
}

static bool score_sentence(eg_call *c) {
    g_autoptr(GArray) scores = eg_ngram_score_sentence(c->self, c->arg[0].text);
    double total = 0;
    for (size_t i = 0; i < scores->len; i++) total += g_array_index(scores, eg_word_score, i).cost;
    Tcl_Obj *dict = Tcl_NewDictObj();
    eg_tcl_put(dict, "score", eg_tcl_float((float)total));
    eg_tcl_put(dict, "words", scores_value(c->self, scores));
    return eg_return(c, dict);
}

static const size_t next_default = 10;
static const eg_opt next_spec[] = {{"-wordN", EG_SIZE, 0, 0, 0, "how many"}, {}};

static bool next_words(eg_call *c) {
    const uint32_t context = eg_ngram_context_after(c->self, c->arg[0].text);
    g_autoptr(GArray) scores = eg_ngram_likeliest(c->self, context, *(const size_t *)c->opts);
    return eg_return(c, scores_value(c->self, scores));
}

static const eg_text_source perplexity_defaults = {.encoding = "utf-8"};
static const eg_opt perplexity_spec[] = {
    {"-sentences", EG_WORDS, offsetof(eg_text_source, sentences), 0, 0, "a list of sentences, each plain text"},
    {"-encoding", EG_TEXT, offsetof(eg_text_source, encoding), 0, 0, "of a file with no byte-order mark, as latin1"},
    {}};

static bool perplexity(eg_call *c) {
    eg_text_source from = *(const eg_text_source *)c->opts;
    from.source = c->arg[0].given ? c->arg[0].value : nullptr;
    if (!from.source && !from.sentences) return eg_fail(c->err, EG_EUSAGE, "give a text, or -sentences");
    const eg_sentences *text = eg_sentences_of(c, &from);
    eg_perplexity report;
    return text && eg_ngram_perplexity(c->self, text, &report, c->run, c->err) && eg_return_report(c, &report);
}

static bool counts(eg_call *c) {
    const eg_trie *trie = eg_ngram_trie(c->self);
    Tcl_Obj *list = eg_tcl_list();
    for (int n = 1; n <= trie->order; n++) eg_tcl_append(list, eg_tcl_size(trie->levels[n + 1] - trie->levels[n]));
    return eg_return(c, list);
}

static bool write_arpa(eg_call *c) { return eg_ngram_write(c->self, c->arg[0].text, c->run, c->err); }
static bool save(eg_call *c) { return eg_ngram_save(c->self, c->arg[0].text, c->err); }

#define HISTORY                                                                                                        \
    {"history", EG_TEXT, nullptr, "the words before, as plain text; begin with <s> for the start of a sentence"}

static const eg_method methods[] = {
    {"score",
     score_word,
     "A word after a history, as a dict: word, score (-ln probability), probability, and the order of the n-gram used. "
     "An unknown word counts as <unk>.",
     {HISTORY, {"word", EG_TEXT, nullptr, "a word, or </s>"}},
     .example = "lm score {<s> the old} man"},
    {"sentence",
     score_sentence,
     "A whole sentence, as a dict: its score, and words, which lists each word and </s> as the method score does.",
     {{"text", EG_TEXT, nullptr, "plain text"}},
     .example = "lm sentence {the old man smiled}"},
    {"next",
     next_words,
     "The likeliest words after a history, best first, each as the method score gives it.",
     {HISTORY},
     {next_spec, &next_default, sizeof next_default},
     .example = "lm next {the old} -wordN 3"},
    {"perplexity",
     perplexity,
     "How well the model predicts a text, and how much of it is outside the vocabulary.",
     {{"text", EG_VALUE, nullptr, "a text file, one sentence a line, or a Corpus", EG_OPTIONAL}},
     {perplexity_spec, &perplexity_defaults, sizeof perplexity_defaults},
     eg_perplexity_fields,
     "lm perplexity heldout.txt"},
    {"counts", counts, "How many n-grams there are of each order, from 1."},
    {"write",
     write_arpa,
     "Write the model as an ARPA file.",
     {{"file", EG_FILE, nullptr, "compressed if it ends in .gz"}}},
    {"save", save, "Save the binary form, which opens without parsing.", {{"file", EG_FILE, nullptr, "any name"}}},
    {}};

typedef struct {
    int order;
    size_t words, ngrams, states;
} model_settings;

static const eg_opt model_rows[] = {
    {"-order", EG_INT, offsetof(model_settings, order), .doc = "the longest n-gram", .read_only = true},
    {"-wordN", EG_SIZE, offsetof(model_settings, words), .doc = "words, with <s>, </s> and <unk>", .read_only = true},
    {"-ngramN", EG_SIZE, offsetof(model_settings, ngrams), .doc = "n-grams of all orders", .read_only = true},
    {"-stateN", EG_SIZE, offsetof(model_settings, states), .doc = "histories that a search tells apart",
     .read_only = true},
    {}};

static void get_model(const eg_target *self, void *settings) {
    const eg_trie *trie = eg_ngram_trie(self->object);
    *(model_settings *)settings =
        (model_settings){trie->order, eg_symbols_count(trie->vocabulary), eg_trie_nodes(trie) - 1,
                         ((const eg_language *)self->object)->state_count};
}

const eg_type eg_ngram_lm_type = {
    .name = "NGramLM",
    .doc = "A back-off n-gram language model. It never changes: its constructor opens, trains, mixes and prunes.",
    .create = {.run = eg_ngram_lm_create,
               .doc = "Open a model or train one; then interpolate it with any -models; then prune.",
               .args = {{"file", EG_FILE, nullptr, "ARPA, plain or gzipped, or the binary form", EG_OPTIONAL}},
               .opts = {eg_ngram_lm_spec, &eg_ngram_lm_defaults, sizeof eg_ngram_lm_defaults},
               .example = "NGramLM lm trigram.arpa\n"
                          "NGramLM novels -text novels.txt -wordN 20000\n"
                          "NGramLM both -models {lm novels} -tune heldout.txt -ngramN 500000"},
    .methods = {methods},
    .settings = {model_rows, sizeof(model_settings), get_model},
    .item_type = "NGramWord",
    .item_names = words_of};

typedef struct {
    const char *name;
    double score, backoff;
    size_t successors;
} word_settings;

static const eg_opt word_rows[] = {
    {"-name", EG_TEXT, offsetof(word_settings, name), .doc = "its spelling", .read_only = true},
    {"-score", EG_REAL, offsetof(word_settings, score), .doc = "-ln of its unigram probability", .read_only = true},
    {"-backoff", EG_REAL, offsetof(word_settings, backoff), .doc = "-ln of its back-off weight", .read_only = true},
    {"-successorN", EG_SIZE, offsetof(word_settings, successors), .doc = "bigrams that it begins", .read_only = true},
    {}};

static void get_word(const eg_target *self, void *values) {
    const eg_trie *trie = eg_ngram_trie(self->object);
    const uint32_t node = 1 + self->item;
    word_settings *settings = values;
    *settings = (word_settings){eg_symbols_name(trie->vocabulary, self->item), trie->costs[node]};
    if (trie->order == 1) return;
    settings->backoff = trie->backoffs[node];
    settings->successors = trie->children[node + 1] - trie->children[node];
}

const eg_type eg_ngram_word_type = {.name = "NGramWord",
                                    .doc = "A word of an NGramLM, as lm:hello.",
                                    .settings = {word_rows, sizeof(word_settings), get_word}};
