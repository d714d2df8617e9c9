/* egret::measureSNR. */
#include "tcl/bind/types.h"

#include "core/pass/microphones.h"

typedef struct {
    bool best;
    Tcl_Obj *speech;
    const char *out;
} snr_opts;

static const eg_opt snr_spec[] = {
    {"-best", EG_BOOL, offsetof(snr_opts, best), .doc = "choose each utterance's channel with the highest SNR"},
    {"-speech", EG_VALUE, offsetof(snr_opts, speech),
     .doc = "known boundaries: a dict by id of {start end}, in seconds from the utterance's start"},
    {"-out", EG_FILE, offsetof(snr_opts, out),
     .doc = "a folder in which to write the corpus, with the chosen channels and utt2snr; no audio is copied"},
    {}};

static bool take_span(eg_call *c, Tcl_Obj *pair, eg_measured_utterance *into) {
    static const eg_arg time_arg = {"a time of -speech", EG_REAL, .highest = 1e9};
    Tcl_Obj **times = nullptr;
    size_t count = 0;
    eg_value start = {}, end = {};
    if (!eg_tcl_elements(pair, "a span of -speech", &times, &count, c->err)) return false;
    if (count == 2 &&
        (!eg_call_convert(c, &time_arg, times[0], &start) || !eg_call_convert(c, &time_arg, times[1], &end)))
        return false;
    into->start = start.real, into->end = end.real;
    return end.real > start.real || eg_fail(c->err, EG_EARG, "-speech needs a start and a later end, as {0.3 1.5}");
}

static bool take_spans(eg_call *c, Tcl_Obj *dict, const eg_corpus *corpus, eg_measured_corpus *measured) {
    Tcl_Obj **words = nullptr;
    size_t count = 0;
    if (dict && !eg_tcl_elements(dict, "-speech", &words, &count, c->err)) return false;
    if (count % 2 != 0) return eg_fail(c->err, EG_EARG, "-speech must be a dict by id, as {u1 {0.3 1.5}}");
    for (size_t i = 0; i < count; i += 2) {
        g_autofree char *id = eg_tcl_to_utf8(words[i]);
        const int32_t number = eg_symbols_need(corpus->ids, id, "utterance", c->err);
        if (number < 0) return false;
        if (!take_span(c, words[i + 1], &measured->utterances[number])) return eg_fail_within(c->err, "%s: ", id);
    }
    return true;
}

static Tcl_Obj *utterance_value(const eg_measured_utterance *result) {
    static const eg_opt fields[] = {{"snr", EG_REAL, offsetof(eg_measured_utterance, snr)},
                                    {"channel", EG_INT, offsetof(eg_measured_utterance, channel)},
                                    {"start", EG_REAL, offsetof(eg_measured_utterance, start)},
                                    {"end", EG_REAL, offsetof(eg_measured_utterance, end)},
                                    {}};
    Tcl_Obj *row = eg_tcl_report(fields, result), *snrs = eg_tcl_list();
    for (size_t i = 0; i < result->snrs->len; i++)
        eg_tcl_append(snrs, Tcl_NewDoubleObj(g_array_index(result->snrs, double, i)));
    eg_tcl_put(row, "channels", snrs);
    return row;
}

typedef struct {
    Tcl_Obj *utterances, *skipped;
} report;

static const eg_opt report_fields[] = {
    {"utterances", EG_VALUE, offsetof(report, utterances),
     .doc = "a dict by id of: snr, of the chosen channel; start and end of the speech; and channels, the SNR of each"},
    {"skipped", EG_VALUE, offsetof(report, skipped), .doc = "a dict from each unusable utterance's id to the reason"},
    {}};

static bool measure_snr(eg_call *c) {
    const snr_opts *opts = c->opts;
    const eg_corpus *corpus = c->arg[0].object;
    eg_auto eg_measured_corpus *measured = eg_measured_corpus_new(corpus);
    if (!take_spans(c, opts->speech, corpus, measured) ||
        !eg_measure_corpus(measured, corpus, opts->best, c->run, c->err))
        return false;
    eg_auto eg_corpus *chosen = opts->out ? eg_chosen_microphones(measured, corpus, c->err) : nullptr;
    if (opts->out && (!chosen || !eg_corpus_write(chosen, opts->out, c->err))) return false;
    const report all = {Tcl_NewDictObj(), Tcl_NewDictObj()};
    for (size_t i = 0; i < corpus->count; i++) {
        const eg_measured_utterance *each = &measured->utterances[i];
        eg_tcl_put(each->problem ? all.skipped : all.utterances, corpus->utterances[i].id,
                   each->problem ? eg_tcl_text(each->problem) : utterance_value(each));
    }
    return eg_return_report(c, &all);
}

const eg_method eg_snr_commands[] = {
    {"egret::measureSNR",
     measure_snr,
     "The signal-to-noise ratio in dB of each utterance, in each channel of its file: 10 log10((Ps - Pn) / Pn), from "
     "the powers of the speech and of the background before and after it.",
     {{"corpus", EG_OBJECT, "Corpus", "the utterances"}},
     {snr_spec, nullptr, sizeof(snr_opts)},
     report_fields,
     "dict get [egret::measureSNR car -best] utterances utt1 channel"},
    {}};
