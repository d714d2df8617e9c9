#include "core/lm/formats.h"
#include "core/lm/phrases.h"

#include <math.h>

/* A positive unigram gives away a file of plain probabilities. Longer n-grams get there by rounding or boosting. */
static constexpr double HIGHEST_UNIGRAM = 0.01;
#define HIGHEST_VALUE 99

typedef struct {
    uint32_t position, line; /* in the phrases, and in the file */
    float cost, backoff;
} entry;

typedef struct {
    eg_text *text;
    eg_symbols *vocabulary;
    eg_phrases phrases;
    entry *entries;
    size_t count, capacity;
    size_t promised; /* by the header, which is believed only when \end\ is missing */
    int order, section;
    /* The words of the line before, most of which the next line repeats. */
    const char *last_fields[EG_MAX_ORDER];
    int32_t last_words[EG_MAX_ORDER];
} parser;

static void clear_parser(parser *p) {
    eg_unref(p->vocabulary);
    eg_phrases_clear(&p->phrases);
    g_free(p->entries);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(parser, clear_parser)

/* Short plain decimals, exactly as strtod gives them, which would take half the time of reading a model. */
static bool parse_plain_decimal(const char *field, double *value) {
    static const double powers[] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14};
    const char *start = field + (*field == '-'), *at = start;
    uint64_t digits = 0;
    for (; *at >= '0' && *at <= '9'; at++) digits = 10 * digits + (*at - '0');
    if (at == start) return false;
    const char *fraction = at += *at == '.';
    for (; *at >= '0' && *at <= '9'; at++) digits = 10 * digits + (*at - '0');
    if (*at || at - start > 15) return false;
    *value = (*field == '-' ? -1 : 1) * (double)digits / powers[at - fraction];
    return true;
}

static bool parse_cost(const parser *p, const char *field, const char *what, double highest, float *cost,
                       GError **err) {
    double value = 0;
    if (!parse_plain_decimal(field, &value) && !eg_parse_real(field, &value) && value != -INFINITY)
        return eg_text_fail(p->text, err, "expected the %s of a %d-gram, found \"%.40s\"", what, p->section, field);
    if (value > highest)
        return eg_text_fail(p->text, err, "%.40s is too high for a %s; ARPA files hold logarithms to base 10", field,
                            what);
    *cost = (float)(-G_LN10 * MAX(value, -99));
    return true;
}

static bool parse_ngram(parser *p, char *line, GError **err) {
    entry ngram = {(uint32_t)p->phrases.size, (uint32_t)p->text->line};
    const double highest = p->section == 1 ? HIGHEST_UNIGRAM : HIGHEST_VALUE;
    if (!parse_cost(p, eg_next_field(&line), "log probability", highest, &ngram.cost, err)) return false;
    for (int i = 0; i < p->section; i++) {
        const char *field = eg_next_field(&line);
        if (!field) return eg_text_fail(p->text, err, "a %d-gram needs %d words, not %d", p->section, p->section, i);
        if (i == p->section - 1 || !p->last_fields[i] || strcmp(field, p->last_fields[i]) != 0)
            p->last_words[i] = eg_symbols_add(p->vocabulary, field);
        p->last_fields[i] = field;
    }
    if (*line && !parse_cost(p, eg_next_field(&line), "back-off weight", HIGHEST_VALUE, &ngram.backoff, err))
        return false;
    if (*line)
        return eg_text_fail(p->text, err, "\"%.40s\" follows the back-off weight of a %d-gram", line, p->section);
    if (!eg_reserve(&p->entries, &p->capacity, p->count + 1, sizeof ngram, err)) return false;
    p->entries[p->count++] = ngram;
    return eg_phrases_append(&p->phrases, p->last_words, p->section, err);
}

/* Reads the order at `digits`, which must be followed by `after`, and returns what comes next. */
static const char *parse_order(parser *p, const char *digits, const char *after, int *order) {
    char *end = nullptr;
    const gint64 number = g_ascii_strtoll(digits, &end, 10);
    end += strspn(end, " \t");
    if (number < 1 || number > EG_MAX_ORDER || g_ascii_strncasecmp(end, after, strlen(after)) != 0) return nullptr;
    *order = (int)number;
    p->order = MAX(p->order, *order);
    return end + strlen(after);
}

static bool parse_count(parser *p, char *line, GError **err) {
    int order = 0;
    const bool named = g_ascii_strcasecmp(eg_next_field(&line), "ngram") == 0;
    const char *count = named ? parse_order(p, line, "=", &order) : nullptr;
    if (!count) return eg_text_fail(p->text, err, "expected a count, as \"ngram 1=100\", or \\1-grams:");
    p->promised += g_ascii_strtoull(count, nullptr, 10);
    return true;
}

static bool parse_line(parser *p, char *line, GError **err) {
    if (*line == '#') return true;
    if (*line != '\\') return p->section ? parse_ngram(p, line, err) : parse_count(p, line, err);
    return parse_order(p, line + 1, "-grams:", &p->section) ||
           eg_text_fail(p->text, err, "expected \\N-grams: with N from 1 to %d, or \\end\\, found \"%.40s\"",
                        EG_MAX_ORDER, line);
}

static bool parse_file(parser *p, const eg_run *run, GError **err) {
    const char *path = p->text->path;
    char *line = nullptr;
    while ((line = eg_text_line(p->text)) && g_ascii_strcasecmp(line, "\\data\\") != 0) continue;
    if (!line)
        return eg_fail(err, EG_EFORMAT,
                       "%s is not an ARPA language model: it has no \\data\\ line; egret lm makes one from text", path);
    while ((line = eg_text_line(p->text)) && (*line != '\\' || g_ascii_strcasecmp(line, "\\end\\") != 0))
        if (!parse_line(p, line, err) || !eg_poll_seldom(run, p->text->line, err)) return false;
    if (!line && p->count < p->promised)
        return eg_fail(err, EG_EFORMAT, "%s is cut short: it has %zu of its %zu n-grams, and no \\end\\; copy it again",
                       path, p->count, p->promised);
    return p->count > 0 || eg_fail(err, EG_EFORMAT, "%s holds no n-grams", path);
}

/* Leaves NaN as the cost of the nodes that the file does not list. */
static bool store_entries(parser *p, const eg_phrase_index *index, eg_trie *trie, GError **err) {
    int32_t *node_at = p->phrases.words; /* the words have served their purpose */
    for (size_t i = 0; i < index->count; i++) node_at[index->positions[i]] = (int32_t)index->nodes[i];
    for (uint32_t node = 1; node < eg_trie_nodes(trie); node++) trie->costs[node] = NAN;
    for (const entry *ngram = p->entries; ngram < p->entries + p->count; ngram++) {
        const uint32_t node = node_at[ngram->position];
        const bool is_context = node < eg_trie_contexts(trie);
        if (!isnan(trie->costs[node]) &&
            (trie->costs[node] != ngram->cost || (is_context && trie->backoffs[node] != ngram->backoff))) {
            p->text->line = ngram->line;
            return eg_text_fail(p->text, err, "this n-gram was listed before with other values; keep one of the two");
        }
        trie->costs[node] = ngram->cost;
        if (is_context) trie->backoffs[node] = ngram->backoff;
    }
    return true;
}

static void fill_missing_prefixes(eg_trie *trie) {
    for (uint32_t parent = 0; parent < eg_trie_contexts(trie); parent++)
        for (uint32_t node = trie->children[parent], found = 0; node < trie->children[parent + 1]; node++) {
            if (!isnan(trie->costs[node])) continue;
            const double shorter =
                parent ? eg_trie_cost(trie, trie->suffixes[parent], trie->words[node], &found) : EG_NEVER_COST;
            trie->costs[node] = (float)(trie->backoffs[parent] + shorter);
        }
}

eg_trie *eg_arpa_read(eg_text *text, const eg_run *run, GError **err) {
    g_auto(parser) p = {.text = text, .vocabulary = eg_symbols_new()};
    if (!parse_file(&p, run, err)) return nullptr;
    g_auto(eg_phrase_index) index = {};
    eg_auto eg_trie *trie =
        eg_trie_of_phrases(&p.phrases, EG_FROM_PHRASE_STARTS, p.vocabulary, p.order, &index, run, err);
    if (!trie || !store_entries(&p, &index, trie, err)) return nullptr;
    fill_missing_prefixes(trie);
    return eg_ref(trie);
}
