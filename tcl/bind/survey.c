/* egret::checkCorpus. */
#include "tcl/bind/types.h"

#include "core/am/system.h"
#include "core/pass/survey.h"

#define LOUDEST_SILENCE 8                      /* A-law has no smaller sample */
static constexpr double LONGEST_OVERRUN = 0.1; /* seconds; times are often rounded */

typedef struct {
    const eg_dictionary *dictionary;
    const eg_system *system;
    double clipping, phone_rate;
} check_opts;

static const check_opts check_defaults = {.clipping = 0.001, .phone_rate = 25};
static const eg_opt check_spec[] = {
    {"-dictionary", EG_OBJECT, offsetof(check_opts, dictionary), 0, 0,
     "in which to look the words up; without it, the system's", "Dictionary"},
    {"-system", EG_OBJECT, offsetof(check_opts, system), 0, 0, "whose phones and sample rate are needed", "System"},
    {"-clipping", EG_REAL, offsetof(check_opts, clipping), 0, 1, "the fraction of samples that may be at full scale"},
    {"-phoneRate", EG_REAL, offsetof(check_opts, phone_rate), 1, 1000, "the most phones that anyone says in a second"},
    {}};

typedef struct {
    size_t utterances, speakers, words;
    double seconds;
    Tcl_Obj *durations, *rates, *unusable, *narrow, *multichannel, *clipped, *silent, *overruns, *untranscribed, *empty,
        *crowded, *unknown_words, *unknown_phones, *warnings;
} report;

#define PART(name, field, text) {name, EG_VALUE, offsetof(report, field), .doc = (text)}
static const eg_opt report_fields[] = {
    {"utteranceN", EG_SIZE, offsetof(report, utterances), .doc = "usable or not"},
    {"speakerN", EG_SIZE, offsetof(report, speakers), .doc = "distinct speakers"},
    {"wordN", EG_SIZE, offsetof(report, words), .doc = "spoken words in all transcripts"},
    {"seconds", EG_REAL, offsetof(report, seconds), .doc = "of usable audio"},
    PART("durations", durations, "a dict by id of the seconds of each usable utterance"),
    PART("rates", rates, "a dict by id of their sample rates"),
    PART("unusable", unusable, "a dict by id of the reason why each of the others is skipped"),
    PART("narrow", narrow, "a dict by id of the rates that are below the system's, or else below the commonest"),
    PART("multichannel", multichannel, "a dict by id of the number of channels, where there are several"),
    PART("clipped", clipped, "a dict by id of the fraction of samples at full scale, where it is too high"),
    PART("silent", silent, "the ids of utterances that are digital silence"),
    PART("overruns", overruns, "a dict by id of the seconds by which a segment ends after its recording"),
    PART("untranscribed", untranscribed, "the ids of usable utterances with no transcript"),
    PART("empty", empty, "the ids of those whose transcript has no word"),
    PART("crowded", crowded, "a dict by id of the phones a second, where a transcript is too long for its audio"),
    PART("unknownWords", unknown_words,
         "a dict, the commonest first, of {count id} for each word the dictionary lacks"),
    PART("unknownPhones", unknown_phones, "likewise, of {count word} for each of its phones that the system lacks"),
    PART("warnings", warnings, "the corpus's own"),
    {}};

static int commonest_rate(const eg_survey *survey) {
    g_autoptr(GHashTable) counts = g_hash_table_new(nullptr, nullptr);
    int commonest = 0, most = 0;
    for (const eg_surveyed *each = survey->utterances; each < survey->utterances + survey->count; each++) {
        const int count = GPOINTER_TO_INT(g_hash_table_lookup(counts, GINT_TO_POINTER(each->rate))) + 1;
        g_hash_table_insert(counts, GINT_TO_POINTER(each->rate), GINT_TO_POINTER(count));
        if (!each->problem && count > most) most = count, commonest = each->rate;
    }
    return commonest;
}

static void report_usable(report *all, const eg_utterance *utterance, const eg_surveyed *found, int rate,
                          const check_opts *opts) {
    const char *id = utterance->id;
    const double overrun = utterance->end - utterance->start - found->seconds;
    const double phone_rate = found->phones / found->seconds;
    all->seconds += found->seconds;
    eg_tcl_put(all->durations, id, Tcl_NewDoubleObj(found->seconds));
    eg_tcl_put(all->rates, id, Tcl_NewIntObj(found->rate));
    if (found->rate < rate) eg_tcl_put(all->narrow, id, Tcl_NewIntObj(found->rate));
    if (found->channels > 1) eg_tcl_put(all->multichannel, id, Tcl_NewIntObj(found->channels));
    if (found->clipped > opts->clipping) eg_tcl_put(all->clipped, id, eg_tcl_float((float)found->clipped));
    if (found->peak <= LOUDEST_SILENCE) eg_tcl_append(all->silent, eg_tcl_text(id));
    if (overrun > LONGEST_OVERRUN) eg_tcl_put(all->overruns, id, eg_tcl_float((float)overrun));
    if (found->phones == 0) eg_tcl_append(utterance->words ? all->empty : all->untranscribed, eg_tcl_text(id));
    if (phone_rate > opts->phone_rate) eg_tcl_put(all->crowded, id, eg_tcl_float((float)phone_rate));
}

static void report_unknown(Tcl_Obj *dict, const GArray *entries) {
    for (size_t i = 0; i < entries->len; i++) {
        const eg_unknown *entry = &g_array_index(entries, eg_unknown, i);
        eg_tcl_put(dict, entry->name,
                   Tcl_NewListObj(2, (Tcl_Obj *[]){eg_tcl_size(entry->count), eg_tcl_text(entry->example)}));
    }
}

static bool check_corpus(eg_call *c) {
    const check_opts *opts = c->opts;
    const eg_corpus *corpus = c->arg[0].object;
    const eg_dictionary *own = opts->system ? opts->system->dictionary : nullptr;
    eg_auto eg_survey *survey = eg_survey_corpus(corpus, opts->dictionary ? opts->dictionary : own,
                                                 own ? own->phones : nullptr, c->run, c->err);
    if (!survey) return false;
    report all = {corpus->count, eg_symbols_count(corpus->speakers), survey->words};
    for (const eg_opt *field = report_fields; field->name; field++)
        if (field->kind == EG_VALUE) *(Tcl_Obj **)((char *)&all + field->offset) = eg_tcl_list();
    const eg_pipeline *pipeline = opts->system ? eg_system_features(opts->system)->pipeline : nullptr;
    const int rate = pipeline ? eg_pipeline_rate(pipeline) : commonest_rate(survey);
    for (size_t i = 0; i < corpus->count; i++) {
        const eg_surveyed *found = &survey->utterances[i];
        if (found->problem)
            eg_tcl_put(all.unusable, corpus->utterances[i].id, eg_tcl_text(found->problem));
        else
            report_usable(&all, &corpus->utterances[i], found, rate, opts);
    }
    report_unknown(all.unknown_words, survey->unknown_words);
    report_unknown(all.unknown_phones, survey->unknown_phones);
    const GPtrArray *warnings = corpus->store->warnings;
    for (size_t i = 0; i < warnings->len; i++) eg_tcl_append(all.warnings, eg_tcl_text(warnings->pdata[i]));
    return eg_return_report(c, &all);
}

const eg_method eg_survey_commands[] = {
    {"egret::checkCorpus",
     check_corpus,
     "Read all the audio and transcripts of a corpus, and return what is wrong with them.",
     {{"corpus", EG_OBJECT, "Corpus", "the utterances"}},
     {check_spec, &check_defaults, sizeof check_defaults},
     report_fields,
     "dict get [egret::checkCorpus c -system sys] unknownWords"},
    {}};
