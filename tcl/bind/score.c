/* The scoring commands. */
#include "tcl/bind/types.h"

#include "core/corpus/corpus.h"
#include "core/corpus/table.h"
#include "core/eval/groups.h"

typedef struct {
    eg_transcript_form form;
    const char *encoding;
} read_opts;

static const read_opts read_defaults = {EG_EITHER_FORM, "utf-8"};
static const eg_opt read_spec[] = {
    {"-format", EG_CHOICE, offsetof(read_opts, form), 0, 0, "trn is WORDS... (ID), and text is ID WORDS...",
     "auto|trn|text"},
    {"-encoding", EG_TEXT, offsetof(read_opts, encoding), 0, 0, "of a file with no byte-order mark, as latin1"},
    {}};

/* One Tcl value serves every use of a word. */
static Tcl_Obj *shared_word(GHashTable *known, const char *word) {
    Tcl_Obj *value = g_hash_table_lookup(known, word);
    if (!value) g_hash_table_insert(known, (char *)word, value = eg_tcl_text(word));
    return value;
}

static bool read_transcripts(eg_call *c) {
    const read_opts *opts = c->opts;
    eg_auto eg_table *table = eg_transcripts_read(c->arg[0].text, opts->encoding, opts->form, c->err);
    if (!table) return false;
    g_autoptr(GHashTable) known = g_hash_table_new(g_str_hash, g_str_equal);
    Tcl_Obj *dict = Tcl_NewDictObj();
    for (eg_entry *entry = table->entries; entry < table->entries + table->count; entry++) {
        Tcl_Obj *words = eg_tcl_list();
        for (const char *word = nullptr; (word = eg_next_field(&entry->value));)
            eg_tcl_append(words, shared_word(known, word));
        eg_tcl_put(dict, entry->key, words);
    }
    return eg_return(c, dict);
}

static eg_transcript *new_transcripts(eg_call *c, size_t count) {
    return eg_call_keep(c, eg_object_new(count * sizeof(eg_transcript), nullptr));
}

static bool from_corpus(eg_call *c, const char *what, Tcl_Obj *path, eg_transcript_list *transcripts) {
    eg_value value = {};
    if (!eg_call_convert(c, &(eg_arg){what, EG_OBJECT, "Corpus"}, path, &value))
        return eg_fail_within(c->err, "%s must be a Corpus, or a dict such as egret::readTranscripts returns: ", what);
    const eg_corpus *corpus = value.object;
    eg_transcript *each = new_transcripts(c, corpus->count);
    *transcripts = (eg_transcript_list){each};
    for (const eg_utterance *from = corpus->utterances; from < corpus->utterances + corpus->count; from++)
        if (from->words)
            each[transcripts->count++] = (eg_transcript){from->id, from->words, eg_speaker_of(corpus, from)};
    return true;
}

/* Large references have millions of words, so those in ASCII are borrowed from Tcl rather than converted. */
static const char *const *words_of(eg_call *c, Tcl_Obj *list) {
    Tcl_Obj **elements = nullptr;
    size_t count = 0;
    if (!eg_tcl_elements(list, "a transcript", &elements, &count, c->err)) return nullptr;
    const char **words = eg_call_keep(c, eg_object_new((count + 1) * sizeof *words, nullptr));
    for (size_t i = 0; i < count; i++) {
        eg_value word = {.text = Tcl_GetString(elements[i])};
        if (!g_str_is_ascii(word.text) && !eg_call_convert(c, &(eg_arg){"a word", EG_TEXT}, elements[i], &word))
            return nullptr;
        words[i] = word.text;
    }
    return words;
}

/* Argument number `position`: a Corpus, or a dict of words by id. */
static bool get_transcripts(eg_call *c, size_t position, eg_transcript_list *transcripts) {
    const char *what = c->method->args[position].name;
    Tcl_Obj **elements = nullptr;
    size_t count = 0;
    if (!eg_tcl_elements(c->arg[position].value, what, &elements, &count, c->err)) return false;
    if (count == 1) return from_corpus(c, what, elements[0], transcripts);
    if (count % 2 != 0) return eg_fail(c->err, EG_EARG, "%s must be a dict of words by id, as {u1 {yes please}}", what);
    eg_transcript *each = new_transcripts(c, count / 2);
    for (size_t i = 0; i < count / 2; i++) {
        eg_value id = {};
        if (!eg_call_convert(c, &(eg_arg){"an id", EG_TEXT}, elements[2 * i], &id)) return false;
        each[i] = (eg_transcript){id.text, words_of(c, elements[2 * i + 1])};
        if (!each[i].words) return eg_fail_within(c->err, "%s of \"%s\": ", what, id.text);
        if (i % 1024 == 0 && !eg_poll(c->run, EG_UNKNOWN_FRACTION, c->err)) return false;
    }
    *transcripts = (eg_transcript_list){each, count / 2};
    return true;
}

typedef struct {
    eg_word_opts words;
    eg_bootstrap_opts bootstrap;
    int confusions;
    bool alignments;
    const char *const *by;
} score_opts;

static const score_opts score_defaults = {.bootstrap = {.seed = 1}, .confusions = 10};
/* The first three rows are not for compare. */
static const eg_opt score_spec[] = {
    {"-by", EG_WORDS, offsetof(score_opts, by), 0, 0,
     "attributes of the reference Corpus to break the counts down by; snr:5:15 makes bands of a number"},
    {"-alignments", EG_BOOL, offsetof(score_opts, alignments), 0, 0,
     "also return each utterance's counts and alignment"},
    {"-confusions", EG_INT, offsetof(score_opts, confusions), 0, INT_MAX,
     "how many of the most frequent errors to list"},
    {"-map", EG_WORDS, offsetof(score_opts, words.map), 0, 0,
     "pairs of a word and the words, or none, that replace it on both sides"},
    {"-ignorePunctuation", EG_BOOL, offsetof(score_opts, words.ignore_punctuation), 0, 0, "at either end of a word"},
    {"-only", EG_CHOICE, offsetof(score_opts, words.only), 0, 0,
     "score just the utterances whose reference is one word, or the first and last word of each side", EG_SELECTIONS},
    {"-replicates", EG_INT, offsetof(score_opts, bootstrap.replicates), 0, 1e6,
     "how often the bootstrap resamples; 0 chooses"},
    {"-seed", EG_INT, offsetof(score_opts, bootstrap.seed), 0, INT_MAX, "of the bootstrap's random numbers"},
    {}};

static const eg_opt count_fields[] = {
    {"wer", EG_REAL, offsetof(eg_error_counts, wer), .doc = "errors for every 100 words of the reference"},
    {"errorN", EG_SIZE, offsetof(eg_error_counts, errors), .doc = "substitutions, deletions and insertions"},
    {"wordN", EG_SIZE, offsetof(eg_error_counts, words), .doc = "words of the reference"},
    {"correctN", EG_SIZE, offsetof(eg_error_counts, correct), .doc = "those that were recognised"},
    {"substitutionN", EG_SIZE, offsetof(eg_error_counts, substitutions), .doc = "those taken for another"},
    {"deletionN", EG_SIZE, offsetof(eg_error_counts, deletions), .doc = "those left out"},
    {"insertionN", EG_SIZE, offsetof(eg_error_counts, insertions), .doc = "words added"},
    {"utteranceN", EG_SIZE, offsetof(eg_error_counts, utterances), .doc = "utterances of the reference"},
    {"wrongN", EG_SIZE, offsetof(eg_error_counts, wrong_utterances), .doc = "those with an error"},
    {}};

static const eg_wer *score_argument(eg_call *c, eg_transcript_list reference, size_t position) {
    const score_opts *opts = c->opts;
    eg_transcript_list hypothesis = {};
    if (!get_transcripts(c, position, &hypothesis)) return nullptr;
    return eg_call_keep(c, eg_wer_new(reference, hypothesis, &opts->words, c->run, c->err));
}

static Tcl_Obj *interval_value(eg_interval interval) {
    return Tcl_NewListObj(2, (Tcl_Obj *[]){Tcl_NewDoubleObj(interval.low), Tcl_NewDoubleObj(interval.high)});
}

/* A list of {edit reference hypothesis}, each with its count in front if `counted`. */
static Tcl_Obj *pairs_value(const GArray *pairs, size_t most, bool counted) {
    Tcl_Obj *list = eg_tcl_list();
    for (size_t i = 0; i < MIN(pairs->len, most); i++) {
        const eg_word_pair *pair = &g_array_index(pairs, eg_word_pair, i);
        Tcl_Obj *row = eg_tcl_list();
        if (counted) eg_tcl_append(row, eg_tcl_size(pair->count));
        eg_tcl_append(row, Tcl_ObjPrintf("%c", pair->edit));
        eg_tcl_append(row, eg_tcl_text(pair->reference));
        eg_tcl_append(row, eg_tcl_text(pair->hypothesis));
        eg_tcl_append(list, row);
    }
    return list;
}

static Tcl_Obj *utterances_value(const eg_wer *wer) {
    Tcl_Obj *dict = Tcl_NewDictObj();
    for (const eg_scored *utterance = wer->utterances; utterance < wer->utterances + wer->count; utterance++) {
        g_autoptr(GArray) pairs = eg_wer_alignment(wer, utterance);
        Tcl_Obj *row = eg_tcl_report(count_fields, &utterance->counts);
        eg_tcl_put(row, "alignment", pairs_value(pairs, SIZE_MAX, false));
        eg_tcl_put(dict, utterance->id, row);
    }
    return dict;
}

static void put_details(Tcl_Obj *result, const eg_wer *wer, const score_opts *opts) {
    Tcl_Obj *missing = eg_tcl_list(), *speakers = Tcl_NewDictObj();
    for (size_t i = 0; i < wer->count; i++)
        if (wer->utterances[i].missing) eg_tcl_append(missing, eg_tcl_text(wer->utterances[i].id));
    for (int32_t i = 0; i < (int32_t)eg_symbols_count(wer->speakers); i++)
        eg_tcl_put(speakers, eg_symbols_name(wer->speakers, i), eg_tcl_report(count_fields, &wer->by_speaker[i]));
    g_autoptr(GArray) confusions = opts->confusions > 0 ? eg_wer_confusions(wer) : g_array_new(false, false, 1);
    eg_tcl_put(result, "missing", missing);
    eg_tcl_put(result, "extra", eg_tcl_names(wer->extra));
    eg_tcl_put(result, "confusions", pairs_value(confusions, (size_t)opts->confusions, true));
    eg_tcl_put(result, "speakers", speakers);
    if (opts->alignments) eg_tcl_put(result, "utterances", utterances_value(wer));
}

/* For NAME or NAME:EDGE:EDGE... */
static GArray *groups_by(const eg_wer *wer, const eg_corpus *corpus, const char *by, GError **err) {
    g_auto(GStrv) parts = g_strsplit(by, ":", 0);
    eg_auto eg_symbols *names = eg_corpus_attribute_names(corpus);
    if (eg_symbols_need(names, *by ? parts[0] : "", "attribute", err) < 0) return nullptr;
    g_autofree const char **values = g_new(const char *, wer->count);
    for (size_t i = 0; i < wer->count; i++)
        values[i] = eg_corpus_attribute(
            corpus, &corpus->utterances[eg_symbols_find(corpus->ids, wer->utterances[i].id)], parts[0]);
    return eg_wer_groups(wer, values, (const char *const *)parts + 1, err);
}

static bool put_groups(eg_call *c, Tcl_Obj *result, const eg_wer *wer) {
    const char *const *by = ((const score_opts *)c->opts)->by;
    if (!by || !*by) return true;
    Tcl_Obj **words = nullptr;
    size_t count = 0;
    eg_value corpus = {};
    if (!eg_tcl_elements(c->arg[0].value, "reference", &words, &count, c->err)) return false;
    if (count != 1) return eg_fail(c->err, EG_EUSAGE, "-by needs a corpus as the reference, for its attributes");
    if (!eg_call_convert(c, &(eg_arg){"reference", EG_OBJECT, "Corpus"}, words[0], &corpus)) return false;
    Tcl_Obj *tables = Tcl_NewDictObj();
    for (eg_tcl_put(result, "by", tables); *by; by++) {
        g_autoptr(GArray) groups = groups_by(wer, corpus.object, *by, c->err);
        if (!groups) return eg_fail_within(c->err, "-by %.60s: ", *by);
        Tcl_Obj *table = Tcl_NewDictObj();
        for (size_t i = 0; i < groups->len; i++) {
            const eg_group *group = &g_array_index(groups, eg_group, i);
            eg_tcl_put(table, group->name, eg_tcl_report(count_fields, &group->counts));
        }
        eg_tcl_put(tables, *by, table);
    }
    return true;
}

static bool score(eg_call *c) {
    const score_opts *opts = c->opts;
    eg_transcript_list reference = {};
    const eg_wer *wer = get_transcripts(c, 0, &reference) ? score_argument(c, reference, 1) : nullptr;
    eg_interval interval = {};
    /* Resampling cannot vary a single utterance. */
    if (!wer || (wer->count > 1 && !eg_wer_interval(wer, nullptr, &opts->bootstrap, &interval, c->run, c->err)))
        return false;
    Tcl_Obj *result = eg_tcl_report(count_fields, &wer->total);
    eg_tcl_put(result, "interval", wer->count > 1 ? interval_value(interval) : eg_tcl_list());
    put_details(result, wer, opts);
    return eg_return(c, result) && put_groups(c, result, wer);
}

static bool compare(eg_call *c) {
    const score_opts *opts = c->opts;
    eg_transcript_list reference = {};
    const eg_wer *baseline = get_transcripts(c, 0, &reference) ? score_argument(c, reference, 1) : nullptr;
    const eg_wer *wer = baseline ? score_argument(c, reference, 2) : nullptr;
    eg_interval interval = {};
    if (!wer || !eg_wer_interval(wer, baseline, &opts->bootstrap, &interval, c->run, c->err)) return false;
    const double more_errors = (double)wer->total.errors - (double)baseline->total.errors;
    Tcl_Obj *result = Tcl_NewDictObj();
    eg_tcl_put(result, "baseline", Tcl_NewDoubleObj(baseline->total.wer));
    eg_tcl_put(result, "wer", Tcl_NewDoubleObj(wer->total.wer));
    eg_tcl_put(result, "difference", Tcl_NewDoubleObj(eg_error_rate(more_errors, (double)wer->total.words)));
    eg_tcl_put(result, "interval", interval_value(interval));
    const char *direction = interval.high < 0 ? "helps" : interval.low > 0 ? "hurts" : "unclear";
    eg_tcl_put(result, "verdict", eg_tcl_text(interval.p <= 0.05 ? direction : "unclear"));
    eg_tcl_put(result, "p", Tcl_NewDoubleObj(interval.p));
    return eg_return(c, result);
}

const eg_method eg_score_commands[] = {
    {"egret::readTranscripts",
     read_transcripts,
     "Read a trn file or a Kaldi text file, as a dict of words by id.",
     {{"file", EG_FILE, nullptr, "- is standard input"}},
     {read_spec, &read_defaults, sizeof read_defaults},
     .example = "set hypothesis [egret::readTranscripts test.trn]"},
    {"egret::score",
     score,
     "Count word errors as sclite does. Besides the counts, the dict has interval (the 95% bootstrap interval of wer), "
     "missing and extra (ids that only the reference or only the hypothesis has), confusions, speakers (counts for "
     "each) and, with -by, by (for each attribute, the counts for each of its values).",
     {{"reference", EG_VALUE, nullptr, "a Corpus, or a dict of words by id"},
      {"hypothesis", EG_VALUE, nullptr, "the same, for what was recognised"}},
     {score_spec, &score_defaults, sizeof score_defaults},
     count_fields,
     "dict get [egret::score {u1 {oh five}} {u1 {o nine}} -map {oh o}] wer"},
    {"egret::compare",
     compare,
     "Test whether a hypothesis is better than a baseline. The dict has both rates (baseline, wer), their difference, "
     "its paired 95% bootstrap interval, a verdict (helps, hurts or unclear) and the two-sided p.",
     {{"reference", EG_VALUE, nullptr, "a Corpus, or a dict of words by id"},
      {"baseline", EG_VALUE, nullptr, "what one system recognised"},
      {"hypothesis", EG_VALUE, nullptr, "what the other did"}},
     {score_spec + 3, &score_defaults, sizeof score_defaults},
     .example = "dict get [egret::compare test $plain $adapted] verdict"},
    {}};
