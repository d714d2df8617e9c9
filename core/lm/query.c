#include "core/lm/query.h"

#include "core/base/text.h"

#include <math.h>

#define FIELD(name) offsetof(eg_perplexity, name), 0, 0
const eg_opt eg_perplexity_fields[] = {
    {"perplexity", EG_REAL, FIELD(perplexity), "over the known words and the ends of sentences"},
    {"perplexityWithOov", EG_REAL, FIELD(perplexity_with_oov), "with unknown words too, as <unk>; Inf without <unk>"},
    {"oovRate", EG_REAL, FIELD(oov_rate), "the percentage of words that are unknown"},
    {"score", EG_REAL, FIELD(cost), "-ln probability of the known words and the ends of sentences"},
    {"sentenceN", EG_SIZE, FIELD(sentences), "sentences"},
    {"wordN", EG_SIZE, FIELD(words), "words, known or not"},
    {"oovN", EG_SIZE, FIELD(oovs), "unknown words"},
    {}};

eg_word_score eg_ngram_step(const eg_ngram *ngram, uint32_t *context, int32_t word) {
    const eg_trie *trie = eg_ngram_trie(ngram);
    if (word < 0) word = eg_ngram_markers(ngram).unknown;
    uint32_t node = 0;
    const double cost = word < 0 ? INFINITY : eg_trie_cost(trie, *context, word, &node);
    *context = eg_trie_context(trie, node);
    return (eg_word_score){word, cost, eg_trie_order_of(trie, node)};
}

uint32_t eg_ngram_context_after(const eg_ngram *ngram, const char *history) {
    g_autofree char *copy = g_strdup(history);
    uint32_t context = 0;
    for (char *rest = copy, *written = nullptr; (written = eg_next_field(&rest));) {
        const int32_t word = eg_ngram_find(ngram, written);
        if (g_ascii_strcasecmp(written, EG_SENTENCE_START) == 0)
            context = eg_ngram_start_context(ngram);
        else if (word != EG_PUNCTUATION)
            eg_ngram_step(ngram, &context, word);
    }
    return context;
}

static void append_score(void *scores, size_t position [[maybe_unused]], eg_word_score score,
                         bool is_known [[maybe_unused]]) {
    if (score.word != EG_NO_WORD || !is_known) g_array_append_val(scores, score);
}

GArray *eg_ngram_score_sentence(const eg_ngram *ngram, const char *sentence) {
    g_autofree char *copy = g_strdup(sentence);
    eg_auto eg_sentences *text = eg_sentences_new();
    GArray *scores = g_array_new(false, false, sizeof(eg_word_score));
    if (eg_sentences_add(text, copy, nullptr)) eg_ngram_score_text(ngram, text, append_score, scores, nullptr, nullptr);
    const int32_t end = eg_ngram_markers(ngram).end;
    if (scores->len == 0 && end >= 0)
        append_score(scores, 0, eg_ngram_step(ngram, &(uint32_t){eg_ngram_start_context(ngram)}, end), true);
    return scores;
}

static int by_cost(const void *left, const void *right) {
    const eg_word_score *a = left, *b = right;
    return (a->cost > b->cost) - (a->cost < b->cost);
}

GArray *eg_ngram_likeliest(const eg_ngram *ngram, uint32_t context, size_t count) {
    GArray *scores = g_array_new(false, false, sizeof(eg_word_score));
    for (int32_t word = 0; word < (int32_t)eg_symbols_count(eg_ngram_trie(ngram)->vocabulary); word++) {
        const eg_word_score score = eg_ngram_step(ngram, &(uint32_t){context}, word);
        if (word != eg_ngram_markers(ngram).start) g_array_append_val(scores, score);
    }
    g_array_sort(scores, by_cost);
    return g_array_set_size(scores, (guint)MIN(count, scores->len));
}

bool eg_ngram_score_text(const eg_ngram *ngram, const eg_sentences *text, eg_score_visitor visit, void *context,
                         const eg_run *run, GError **err) {
    g_autofree int32_t *words = eg_sentences_look_up(text, ngram);
    const eg_markers markers = eg_ngram_markers(ngram);
    uint32_t history = eg_ngram_start_context(ngram);
    bool has_words = false;
    for (size_t at = 0; at < text->phrases.size; at++) {
        const int32_t spelling = text->phrases.words[at];
        if (spelling == EG_STOP && has_words) {
            const eg_word_score unmarked = {EG_NO_WORD, 0, 0};
            visit(context, at, markers.end < 0 ? unmarked : eg_ngram_step(ngram, &history, markers.end), true);
            history = eg_ngram_start_context(ngram);
            has_words = false;
        } else if (spelling != EG_STOP && words[spelling] != EG_PUNCTUATION) {
            const eg_word_score score = eg_ngram_step(ngram, &history, words[spelling]);
            visit(context, at, score, score.word != markers.unknown);
            has_words = true;
        }
        if (!eg_poll_seldom(run, at, err)) return false;
    }
    return true;
}

typedef struct {
    const eg_sentences *text;
    eg_perplexity report;
    size_t known; /* words and ends that have a probability */
    double oov_cost;
} tally;

static void add_score(void *context, size_t position, eg_word_score score, bool is_known) {
    tally *sums = context;
    ++*(sums->text->phrases.words[position] == EG_STOP ? &sums->report.sentences : &sums->report.words);
    *(is_known ? &sums->report.cost : &sums->oov_cost) += score.cost;
    sums->report.oovs += !is_known;
    sums->known += is_known && score.word != EG_NO_WORD;
}

bool eg_ngram_perplexity(const eg_ngram *ngram, const eg_sentences *text, eg_perplexity *report, const eg_run *run,
                         GError **err) {
    tally sums = {text};
    if (!eg_ngram_score_text(ngram, text, add_score, &sums, run, err)) return false;
    if (sums.report.words == sums.report.oovs)
        return eg_fail(err, EG_EDATA, "the text has no words%s", sums.report.words ? " that the model knows" : "");
    *report = sums.report;
    report->perplexity = exp(report->cost / (double)sums.known);
    report->perplexity_with_oov = exp((report->cost + sums.oov_cost) / (double)(sums.known + report->oovs));
    report->oov_rate = 100 * (double)report->oovs / (double)report->words;
    return true;
}
