/* The methods of a FeatureSet that run its description: on a file, an utterance, or a whole corpus. */
#include "tcl/bind/feature_description.h"
#include "tcl/bind/feature_steps.h"

#include "core/base/list.h"
#include "core/feat/dropouts.h"
#include "core/pass/feature_export.h"

static Tcl_Obj *warning_list(const eg_feature_set *set, const char *warning) {
    Tcl_Obj *list = eg_tcl_list();
    if (warning) eg_tcl_append(list, eg_tcl_text(warning));
    const char *about_times = eg_cutting_warning(set->pipeline);
    if (about_times) eg_tcl_append(list, eg_tcl_text(about_times));
    return list;
}

static bool eval_utterance(eg_call *c, const eg_target *utterance) {
    eg_auto eg_corpus_features *features = eg_corpus_features_open(utterance->object, c->self, c->run, c->err);
    return features && eg_corpus_features_eval(features, (size_t)utterance->item, c->self, c->run, c->err);
}

/* Fills `pairs` with keys and values in turn, which point into `list`. False if it is not such a list. */
static bool split_pairs(char *list, GPtrArray *pairs) {
    g_autoptr(GPtrArray) elements = g_ptr_array_new();
    g_autoptr(GPtrArray) pair = g_ptr_array_new();
    if (list[strspn(list, " \t\n")] != '{' || !eg_list_split(list, elements, nullptr)) return false;
    for (size_t i = 0; i < elements->len; i++) {
        if (!eg_list_split(elements->pdata[i], pair, nullptr) || pair->len != 2) return false;
        g_ptr_array_extend(pairs, pair, nullptr, nullptr);
    }
    g_ptr_array_add(pairs, nullptr);
    return true;
}

static bool eval_pairs(eg_call *c, const char *const *pairs) {
    static const eg_arg keys[] = {{"ADC", EG_FILE}, {"FROM", EG_TIME}, {"TO", EG_TIME}};
    eg_value values[] = {{.text = nullptr}, {.time = {}}, {.time = {-1}}};
    bool has_others = false;
    for (const char *const *pair = pairs; *pair; pair += 2) {
        size_t k = 0;
        while (k < G_N_ELEMENTS(keys) && strcmp(keys[k].name, pair[0]) != 0) k++;
        has_others |= k == G_N_ELEMENTS(keys);
        if (k < G_N_ELEMENTS(keys) && !eg_call_convert_text(c, &keys[k], pair[1], &values[k])) return false;
    }
    if (!values[0].given) return eg_fail(c->err, EG_EARG, "the key ADC must name the audio file, as in {{ADC a.wav}}");
    eg_feature_set *set = c->self;
    const eg_pipeline *own = set->pipeline;
    eg_auto eg_pipeline *pipeline =
        has_others ? eg_record_description(c, own->script, "description", own->trusted, pairs, set->matrices)
                   : eg_ref(own);
    const eg_recording recording = {values[0].text, values[1].time, values[2].time};
    return pipeline && eg_feature_set_eval_recording(set, pipeline, &recording, c->run, c->err);
}

/* Whether the word is a corpus's path, followed by : or .item( */
static bool is_in_corpus(eg_call *c, const char *word) {
    const char *item = strstr(word, ".item(");
    g_autofree char *head = g_strndup(word, MIN(strcspn(word, ":"), item ? (size_t)(item - word) : SIZE_MAX));
    const bool found = eg_call_convert_text(c, &(eg_arg){"input", EG_OBJECT, "Corpus"}, head, &(eg_value){});
    g_clear_error(c->err);
    return found && word[strlen(head)];
}

static bool eval_input(eg_call *c, const char *input) {
    eg_value value = {};
    if (is_in_corpus(c, input))
        return eg_call_convert_text(c, &(eg_arg){"input", EG_OBJECT, "Utterance"}, input, &value) &&
               eval_utterance(c, &value.target);
    g_autofree char *list = g_strdup(input);
    g_autoptr(GPtrArray) pairs = g_ptr_array_new();
    if (split_pairs(list, pairs)) return eval_pairs(c, (const char *const *)pairs->pdata);
    return eg_feature_set_eval_file(c->self, input, c->run, c->err);
}

typedef struct {
    double seconds;
    Tcl_Obj *warnings, *skipped;
    size_t utterances, frames;
} report;

/* clang-format off */
#define SECONDS {"seconds", EG_REAL, offsetof(report, seconds), .doc = "of audio"}
#define WARNINGS {"warnings", EG_VALUE, offsetof(report, warnings), .doc = "a list of what a user should hear once"}
/* clang-format on */
static const eg_opt eval_fields[] = {SECONDS, WARNINGS, {}};
static const eg_opt corpus_fields[] = {
    {"utteranceN", EG_SIZE, offsetof(report, utterances), .doc = "usable utterances"},
    {"frameN", EG_SIZE, offsetof(report, frames), .doc = "their frames"},
    SECONDS,
    {"skipped", EG_VALUE, offsetof(report, skipped), .doc = "a dict from each unusable utterance's id to the reason"},
    WARNINGS,
    {}};

static bool set_eval(eg_call *c) {
    const eg_feature_set *set = c->self;
    return eval_input(c, c->arg[0].text) &&
           eg_return_report(c, &(report){set->seconds, warning_list(set, set->warning)});
}

/* `written` is null, or tells how each utterance's export went. */
static bool return_summary(eg_call *c, const eg_corpus_features *features, const eg_exported *written) {
    const eg_corpus *corpus = c->arg[0].object;
    g_autofree char *warning = eg_corpus_features_warning(features);
    report sum = {.warnings = warning_list(c->self, warning), .skipped = Tcl_NewDictObj()};
    for (size_t i = 0; i < corpus->count; i++) {
        const char *problem = written ? written->utterances[i].problem : eg_corpus_features_problem(features, i);
        if (problem) {
            eg_tcl_put(sum.skipped, corpus->utterances[i].id, eg_tcl_text(problem));
            continue;
        }
        sum.utterances++;
        sum.frames += written ? written->utterances[i].frames : eg_corpus_features_frames(features, i);
        sum.seconds += eg_corpus_features_seconds(features, i);
    }
    return eg_return_report(c, &sum);
}

static bool set_prepare(eg_call *c) {
    eg_auto eg_corpus_features *features = eg_corpus_features_open(c->arg[0].object, c->self, c->run, c->err);
    return features && return_summary(c, features, nullptr);
}

static bool set_export(eg_call *c) {
    const eg_feature_set *set = c->self;
    if (!eg_pipeline_need(set->pipeline, c->arg[1].text, c->err)) return false;
    eg_auto eg_corpus_features *features = eg_corpus_features_open(c->arg[0].object, set, c->run, c->err);
    if (!features) return false;
    eg_auto eg_exported *written =
        eg_export_features(c->arg[0].object, features, c->arg[1].text, c->arg[2].text, c->opts, c->run, c->err);
    return written && return_summary(c, features, written);
}

const eg_method eg_feature_eval_methods[] = {
    {"eval",
     set_eval,
     "Run the description on one utterance, and make its features the current ones.",
     {{"input", EG_FILE, nullptr,
       "an audio file, which has its own means; an Utterance, which has its speaker's means and selects that speaker; "
       "or {{key value}...} "
       "for $arg, with the keys ADC and perhaps FROM and TO"}},
     .returns = eval_fields,
     .example = "fs eval hello.wav\nfs eval {{ADC talk.wav} {FROM 2s} {TO 5s}}\nfs eval corpus:utt1"},
    {"prepare",
     set_prepare,
     "Compute the description's first steps for a whole corpus, which keeps them for later passes, and summarise it.",
     {{"corpus", EG_OBJECT, "Corpus", "the utterances"}},
     .returns = corpus_fields,
     .example = "fs prepare corpus"},
    {"export",
     set_export,
     "Write one feature of every usable utterance into a folder, with the index feats.scp.",
     {{"corpus", EG_OBJECT, "Corpus", "the utterances"},
      {"feature", EG_TEXT, nullptr, "one in the description"},
      {"folder", EG_FILE, nullptr, "made if it is missing"}},
     {eg_export_spec, nullptr, sizeof(eg_export_opts)},
     corpus_fields,
     "fs export corpus CMS feats/ -format ark"},
    {}};
