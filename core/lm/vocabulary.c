#include "core/lm/vocabulary.h"

#include "core/base/text.h"

typedef struct {
    size_t count;
    int32_t number;
} frequency;

static int by_falling_count(const void *left, const void *right) {
    const frequency *a = left, *b = right;
    return a->count != b->count ? (a->count < b->count ? 1 : -1) : a->number - b->number;
}

static frequency *zero_frequencies(size_t count) {
    frequency *frequencies = g_new0(frequency, count + 1);
    for (size_t i = 0; i < count; i++) frequencies[i].number = (int32_t)i;
    return frequencies;
}

/* Spellings that differ only in case and punctuation are one word, which is named after the most frequent. */
static eg_symbols *merge_spellings(const eg_symbols *spellings, const frequency *ranked, int32_t *words) {
    eg_auto eg_symbols *keys = eg_symbols_new();
    eg_symbols *candidates = eg_symbols_new();
    for (size_t i = 0; i < eg_symbols_count(spellings); i++) {
        g_autofree char *bare = eg_spelling_bare(eg_symbols_name(spellings, ranked[i].number));
        g_autofree char *key = eg_spelling_key(bare);
        const int32_t word = words[ranked[i].number] = *bare ? eg_symbols_add(keys, key) : EG_PUNCTUATION;
        if (word == (int32_t)eg_symbols_count(candidates)) eg_symbols_add(candidates, bare);
    }
    return candidates;
}

/* Returns the words that could be chosen, and numbers the spellings by them. */
static eg_symbols *find_candidates(const eg_symbols *spellings, const frequency *ranked,
                                   const eg_vocabulary_rules *rules, int32_t *words) {
    if (!rules->allowed && !rules->verbatim) return merge_spellings(spellings, ranked, words);
    const eg_symbols *candidates = rules->allowed ? rules->allowed : spellings;
    eg_auto eg_speller *speller = eg_speller_new(candidates);
    for (int32_t i = 0; i < (int32_t)eg_symbols_count(spellings); i++) {
        const char *spelling = eg_symbols_name(spellings, i);
        words[i] = rules->verbatim ? eg_symbols_find(candidates, spelling) : eg_speller_find(speller, spelling);
    }
    return eg_ref(candidates);
}

static bool is_marker(const char *word) {
    return g_ascii_strcasecmp(word, EG_SENTENCE_START) == 0 || g_ascii_strcasecmp(word, EG_SENTENCE_END) == 0 ||
           g_ascii_strcasecmp(word, EG_UNKNOWN_WORD) == 0;
}

/* Sets chosen[candidate] to its word, which may be <unk>. */
static eg_symbols *keep_frequent(const eg_symbols *candidates, const frequency *ranked,
                                 const eg_vocabulary_rules *rules, int32_t *chosen) {
    eg_symbols *vocabulary = eg_symbols_new();
    eg_symbols_add(vocabulary, EG_SENTENCE_START);
    eg_symbols_add(vocabulary, EG_SENTENCE_END);
    eg_symbols_add(vocabulary, EG_UNKNOWN_WORD);
    const bool keep_all = rules->most == 0 && rules->cutoff == 0;
    size_t room = rules->most ? rules->most : SIZE_MAX;
    for (size_t i = 0; i < eg_symbols_count(candidates); i++) {
        const char *name = eg_symbols_name(candidates, ranked[i].number);
        const bool kept = !is_marker(name) && room > 0 && (keep_all || ranked[i].count > rules->cutoff);
        chosen[ranked[i].number] = kept ? eg_symbols_add(vocabulary, name) : EG_UNK_WORD;
        room -= kept;
    }
    return vocabulary;
}

eg_symbols *eg_vocabulary_choose(const eg_sentences *text, const eg_vocabulary_rules *rules, int32_t *words) {
    const size_t spelling_count = eg_symbols_count(text->spellings);
    g_autofree frequency *spellings = zero_frequencies(spelling_count);
    for (size_t at = 0; at < text->phrases.size; at++)
        if (text->phrases.words[at] != EG_STOP) spellings[text->phrases.words[at]].count++;
    qsort(spellings, spelling_count, sizeof *spellings, by_falling_count);

    eg_auto eg_symbols *candidates = find_candidates(text->spellings, spellings, rules, words);
    const size_t candidate_count = eg_symbols_count(candidates);
    g_autofree frequency *ranked = zero_frequencies(candidate_count);
    for (size_t i = 0; i < spelling_count; i++)
        if (words[spellings[i].number] >= 0) ranked[words[spellings[i].number]].count += spellings[i].count;
    qsort(ranked, candidate_count, sizeof *ranked, by_falling_count);

    g_autofree int32_t *chosen = g_new(int32_t, candidate_count + 1);
    eg_symbols *vocabulary = keep_frequent(candidates, ranked, rules, chosen);
    for (size_t i = 0; i < spelling_count; i++)
        if (words[i] != EG_PUNCTUATION) words[i] = words[i] == EG_NO_WORD ? EG_UNK_WORD : chosen[words[i]];
    return vocabulary;
}

void eg_vocabulary_allow(eg_symbols *allowed, const char *word) {
    g_autofree char *copy = g_strndup(word, eg_spelling_size(word));
    for (char *rest = copy, *field = nullptr; (field = eg_next_field(&rest));) eg_symbols_add(allowed, field);
}

bool eg_vocabulary_read(eg_symbols *allowed, const char *path, const char *encoding, GError **err) {
    eg_auto eg_text *text = eg_text_open(path, encoding, err);
    if (!text) return false;
    for (char *line = nullptr; (line = eg_text_line(text));) {
        char *word = eg_next_field(&line), *last = word + strlen(word) - 1;
        const bool is_braced = *word == '{' && *last == '}'; /* as in JANUS's dictionaries */
        if (is_braced) *last = '\0';
        if (*word != ';' && strcmp(word, "#") != 0) eg_vocabulary_allow(allowed, word + is_braced);
    }
    return eg_symbols_count(allowed) > 0 || eg_fail(err, EG_EDATA, "%s lists no words", path);
}
