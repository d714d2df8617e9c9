/* Corpus. */
#include "tcl/bind/types.h"

#include "core/audio/audio.h"
#include "core/corpus/corpus.h"

typedef struct {
    eg_corpus_opts corpus;
    const char *const *audio;
    Tcl_Obj *utterances, *cut;
    const eg_corpus *from;
    const char *const *ids, *const *speakers, *const *where;
    const char *speaker_pattern;
} create_opts;

static const create_opts create_defaults = {.corpus.encoding = "utf-8"};
static const eg_opt create_spec[] = {
    {"-audio", EG_WORDS, offsetof(create_opts, audio), 0, 0,
     "audio files, each named after it, with any transcripts beside them"},
    {"-utterances", EG_VALUE, offsetof(create_opts, utterances), 0, 0,
     "dicts with the keys id and audio, and perhaps speaker, words, start, end and channel"},
    {"-from", EG_OBJECT, offsetof(create_opts, from), 0, 0, "a corpus to take a subset of", "Corpus"},
    {"-ids", EG_WORDS, offsetof(create_opts, ids), 0, 0, "with -from: only these utterances"},
    {"-speakers", EG_WORDS, offsetof(create_opts, speakers), 0, 0, "with -from: only these speakers"},
    {"-where", EG_WORDS, offsetof(create_opts, where), 0, 0,
     "only utterances that meet all these conditions, as {gender=f speaker!=ann,bob id=sa* age>=30}"},
    {"-cut", EG_VALUE, offsetof(create_opts, cut), 0, 0,
     "with -from: a dict by id of lists of {start end}, the segments that replace those utterances"},
    {"-speaker", EG_TEXT, offsetof(create_opts, corpus.speaker), 0, 0,
     "the speaker of utterances that name none; without it, each is its own"},
    {"-speakerPattern", EG_TEXT, offsetof(create_opts, speaker_pattern), 0, 0,
     "a regular expression that finds the speaker in an id, as {^[^_]+}; its first group, if it has one"},
    {"-channel", EG_INT, offsetof(create_opts, corpus.channel), -1, 1023,
     "the channel of those that name none, from 0; -1 is the mean of all"},
    {"-oneChannel", EG_BOOL, offsetof(create_opts, corpus.one_channel), 0, 0,
     "do not share the speakers' tiers of a TextGrid out between the channels of a stereo recording"},
    {"-tiers", EG_WORDS, offsetof(create_opts, corpus.tiers), 0, 0,
     "the tiers of TextGrids that hold speech; without it, all but those of phones, notes and the like"},
    {"-columns", EG_WORDS, offsetof(create_opts, corpus.columns), 0, 0,
     "pairs of a role and a manifest's heading for it, as {audio Take text Said}"},
    {"-audioOnly", EG_BOOL, offsetof(create_opts, corpus.audio_only), 0, 0,
     "for decoding: ignore transcripts beside loose files, and let a bad one in a folder be just a warning"},
    {"-allowCommands", EG_BOOL, offsetof(create_opts, corpus.allow_commands), 0, 0,
     "run the commands in wav.scp, which can do whatever you can"},
    {"-encoding", EG_TEXT, offsetof(create_opts, corpus.encoding), 0, 0, "of files with no byte-order mark, as latin1"},
    {}};

enum { ID, AUDIO, SPEAKER, WORDS, START, END, CHANNEL, KEY_COUNT };
static const eg_arg key_arg = {"a key", EG_CHOICE, "id|audio|speaker|words|start|end|channel"};
static const eg_arg value_args[KEY_COUNT] = {{"id", EG_TEXT},
                                             {"audio", EG_FILE},
                                             {"speaker", EG_TEXT},
                                             {"words", EG_WORDS},
                                             {"start", EG_REAL, .highest = 1e9},
                                             {"end", EG_REAL, .lowest = -1, .highest = 1e9},
                                             {"channel", EG_INT, .lowest = -1, .highest = 1023}};

static bool add_from_dict(eg_call *c, eg_corpus *corpus, Tcl_Obj *dict, const eg_corpus_opts *opts) {
    Tcl_Obj **words = nullptr;
    size_t count = 0;
    if (!eg_tcl_elements(dict, "it", &words, &count, c->err)) return false;
    eg_value v[KEY_COUNT] = {[SPEAKER].text = opts->speaker, [END].real = -1, [CHANNEL].integer = opts->channel};
    for (size_t i = 0; count % 2 == 0 && i < count; i += 2) {
        eg_value key = {};
        if (!eg_call_convert(c, &key_arg, words[i], &key) ||
            !eg_call_convert(c, &value_args[key.integer], words[i + 1], &v[key.integer]))
            return false;
    }
    if (!v[ID].given || !v[AUDIO].given)
        return eg_fail(c->err, EG_EARG, "expected a dict with an id and audio, as {id u1 audio u1.wav words {yes}}");
    const eg_utterance utterance = {v[ID].text,    v[AUDIO].text, v[CHANNEL].integer,
                                    v[START].real, v[END].real,   .words = v[WORDS].words};
    if (utterance.end <= utterance.start && utterance.end != -1)
        return eg_fail(c->err, EG_EARG, "a segment cannot run from %g to %g", utterance.start, utterance.end);
    return eg_corpus_add(corpus, &utterance, v[SPEAKER].text, c->err);
}

static eg_corpus *from_dicts(eg_call *c, Tcl_Obj *list, const eg_corpus_opts *opts) {
    Tcl_Obj **dicts = nullptr;
    size_t count = 0;
    if (list && !eg_tcl_elements(list, "-utterances", &dicts, &count, c->err)) return nullptr;
    eg_auto eg_corpus *corpus = eg_corpus_new(count, c->err);
    for (size_t i = 0; corpus && i < count; i++)
        if (!add_from_dict(c, corpus, dicts[i], opts))
            return (void)eg_fail_within(c->err, "utterance %zu: ", i), nullptr;
    return eg_ref(corpus);
}

/* A flag for each of `names`, set for those in `wanted`; for all, if that is null. */
static bool *flags_for(const eg_symbols *names, const char *const *wanted, const char *what, GError **err) {
    g_autofree bool *flags = g_new(bool, eg_symbols_count(names) + 1);
    memset(flags, !wanted, eg_symbols_count(names));
    for (; wanted && *wanted; wanted++) {
        const int32_t number = eg_symbols_need(names, *wanted, what, err);
        if (number < 0) return nullptr;
        flags[number] = true;
    }
    return g_steal_pointer(&flags);
}

static eg_corpus *subset(const create_opts *opts, GError **err) {
    const eg_corpus *from = opts->from;
    g_autofree bool *chosen = flags_for(from->ids, opts->ids, "utterance", err);
    g_autofree bool *speakers = chosen ? flags_for(from->speakers, opts->speakers, "speaker", err) : nullptr;
    if (!speakers) return nullptr;
    for (size_t i = 0; i < from->count; i++) chosen[i] &= speakers[from->utterances[i].speaker];
    return eg_corpus_subset(from, chosen);
}

static bool append_times(eg_call *c, Tcl_Obj *segment, GArray *times) {
    Tcl_Obj **pair = nullptr;
    size_t count = 0;
    if (!eg_tcl_elements(segment, "a segment", &pair, &count, c->err)) return false;
    if (count != 2) return eg_fail(c->err, EG_EARG, "a segment is a start and an end in seconds, as {1.5 4}");
    for (size_t i = 0; i < 2; i++) {
        eg_value time = {};
        if (!eg_call_convert(c, &value_args[START + i], pair[i], &time)) return false;
        g_array_append_val(times, time.real);
    }
    return true;
}

static eg_corpus *cut(eg_call *c, const eg_corpus *from, Tcl_Obj *dict) {
    Tcl_Obj **words = nullptr, **segments = nullptr;
    size_t count = 0, segment_count = 0;
    if (!eg_tcl_elements(dict, "-cut", &words, &count, c->err)) return nullptr;
    if (count % 2) return eg_fail_null(c->err, EG_EARG, "-cut needs a dict of segments by id, as {u1 {{0 2} {3 5}}}");
    g_autoptr(GPtrArray) cuts = eg_corpus_cuts_new(from);
    for (size_t i = 0; i < count; i += 2) {
        g_autofree char *id = eg_tcl_to_utf8(words[i]);
        const int32_t number = eg_symbols_need(from->ids, id, "utterance", c->err);
        if (number < 0 || !eg_tcl_elements(words[i + 1], "-cut", &segments, &segment_count, c->err)) return nullptr;
        if (!cuts->pdata[number]) cuts->pdata[number] = g_array_new(false, false, sizeof(double));
        for (size_t k = 0; k < segment_count; k++)
            if (!append_times(c, segments[k], cuts->pdata[number])) return nullptr;
    }
    return eg_corpus_cut(from, cuts, c->err);
}

/* Objects are not destroyed at exit. Takes over the reference to the folder's name. */
static void remove_spool(void *folder) {
    Tcl_Obj *culprit = nullptr;
    if (Tcl_FSRemoveDirectory(folder, true, &culprit) != TCL_OK && culprit) Tcl_DecrRefCount(culprit);
    Tcl_DecrRefCount((Tcl_Obj *)folder);
}

static eg_corpus *read_path(eg_call *c, const eg_corpus_opts *opts) {
    eg_corpus *corpus = eg_corpus_read(c->arg[0].text, opts, c->run, c->err);
    if (!corpus || !eg_corpus_spool_folder(corpus)) return corpus;
    Tcl_Obj *folder = eg_tcl_text(eg_corpus_spool_folder(corpus));
    Tcl_IncrRefCount(folder);
    Tcl_CreateExitHandler(remove_spool, folder);
    return corpus;
}

static bool corpus_create(eg_call *c) {
    const create_opts *opts = c->opts;
    if (c->arg[0].given + !!opts->audio + !!opts->utterances + !!opts->from > 1)
        return eg_fail(c->err, EG_EUSAGE, "give only one of a path, -audio, -utterances and -from");
    if (!opts->from && (opts->ids || opts->speakers))
        return eg_fail(c->err, EG_EUSAGE, "-ids and -speakers choose from another corpus; name it with -from");
    if (opts->from && (opts->corpus.speaker || opts->corpus.channel))
        return eg_fail(c->err, EG_EUSAGE, "a subset keeps its speakers and channels; to choose some, use -speakers");
    if (opts->cut && (!opts->from || opts->ids || opts->speakers))
        return eg_fail(c->err, EG_EUSAGE, "-cut needs -from, and takes all of that corpus");
    eg_corpus_opts given = opts->corpus;
    if (given.speaker && !*given.speaker) given.speaker = nullptr;
    if (given.tiers && !*given.tiers) given.tiers = nullptr;
    if (given.columns && !*given.columns) given.columns = nullptr;
    const eg_corpus *corpus = eg_call_keep(c, c->arg[0].given ? read_path(c, &given)
                                              : opts->audio   ? eg_corpus_from_audio(opts->audio, &given, c->err)
                                              : opts->cut     ? cut(c, opts->from, opts->cut)
                                              : opts->from    ? subset(opts, c->err)
                                                              : from_dicts(c, opts->utterances, &given));
    if (corpus && opts->speaker_pattern && *opts->speaker_pattern)
        corpus = eg_call_keep(c, eg_corpus_name_speakers(corpus, opts->speaker_pattern, c->err));
    if (corpus) c->created = opts->where ? eg_corpus_where(corpus, opts->where, c->err) : eg_ref(corpus);
    return c->created != nullptr;
}

static bool corpus_speakers(eg_call *c) { return eg_return(c, eg_tcl_names(((const eg_corpus *)c->self)->speakers)); }

static bool corpus_ids(eg_call *c) {
    const eg_corpus *corpus = c->self;
    if (!c->arg[0].given) return eg_return(c, eg_tcl_names(corpus->ids));
    const int32_t speaker = eg_symbols_need(corpus->speakers, c->arg[0].text, "speaker", c->err);
    if (speaker < 0) return false;
    Tcl_Obj *ids = eg_tcl_list();
    for (size_t i = 0; i < corpus->count; i++)
        if (corpus->utterances[i].speaker == speaker) eg_tcl_append(ids, eg_tcl_text(corpus->utterances[i].id));
    return eg_return(c, ids);
}

static bool corpus_transcripts(eg_call *c) {
    const eg_corpus *corpus = c->self;
    Tcl_Obj *dict = Tcl_NewDictObj();
    for (const eg_utterance *each = corpus->utterances; each < corpus->utterances + corpus->count; each++) {
        if (!each->words) continue;
        Tcl_Obj *words = eg_tcl_list();
        for (size_t i = 0; i < each->word_count; i++) eg_tcl_append(words, eg_tcl_text(each->words[i]));
        eg_tcl_put(dict, each->id, words);
    }
    return eg_return(c, dict);
}

static bool corpus_problems(eg_call *c) {
    const eg_corpus *corpus = c->self;
    Tcl_Obj *dict = Tcl_NewDictObj();
    for (const eg_utterance *each = corpus->utterances; each < corpus->utterances + corpus->count; each++)
        if (each->problem) eg_tcl_put(dict, each->id, eg_tcl_text(each->problem));
    return eg_return(c, dict);
}

static bool corpus_warnings(eg_call *c) {
    const GPtrArray *warnings = ((const eg_corpus *)c->self)->store->warnings;
    Tcl_Obj *list = eg_tcl_list();
    for (size_t i = 0; i < warnings->len; i++) eg_tcl_append(list, eg_tcl_text(warnings->pdata[i]));
    return eg_return(c, list);
}

static bool corpus_attributes(eg_call *c) {
    return eg_return(c, eg_tcl_names(eg_call_keep(c, eg_corpus_attribute_names(c->self))));
}

static bool corpus_attribute(eg_call *c) {
    const eg_corpus *corpus = c->self;
    const char *name = c->arg[0].text;
    if (eg_symbols_need(eg_call_keep(c, eg_corpus_attribute_names(corpus)), name, "attribute", c->err) < 0)
        return false;
    Tcl_Obj *dict = Tcl_NewDictObj();
    for (const eg_utterance *each = corpus->utterances; each < corpus->utterances + corpus->count; each++) {
        const char *value = eg_corpus_attribute(corpus, each, name);
        if (value) eg_tcl_put(dict, each->id, eg_tcl_text(value));
    }
    return eg_return(c, dict);
}

static bool corpus_write(eg_call *c) {
    return eg_corpus_write(c->self, c->arg[0].text, c->err) && eg_return_size(c, eg_corpus_usable(c->self));
}

static bool corpus_rates(eg_call *c) {
    const eg_corpus *corpus = c->self;
    Tcl_Obj *dict = Tcl_NewDictObj();
    eg_return(c, dict);
    for (const eg_utterance *each = corpus->utterances; each < corpus->utterances + corpus->count; each++) {
        if (!eg_poll(c->run, EG_UNKNOWN_FRACTION, c->err)) return false;
        /* A pipe can be read only once. */
        const bool is_file = !each->problem && g_file_test(each->audio, G_FILE_TEST_IS_REGULAR);
        eg_auto eg_audio *audio = is_file ? eg_audio_open(each->audio, &eg_audio_defaults, nullptr) : nullptr;
        if (audio) eg_tcl_put(dict, each->id, Tcl_NewIntObj(eg_audio_file_rate(audio)));
    }
    return true;
}

static const eg_method corpus_methods[] = {
    {"speakers", corpus_speakers, "The speakers' names, in the order of their first utterances."},
    {"ids",
     corpus_ids,
     "The ids of the utterances, in order.",
     {{"speaker", EG_TEXT, nullptr, "only this speaker's", EG_OPTIONAL}}},
    {"transcripts", corpus_transcripts, "A dict of the words of each utterance that has a transcript, by id.",
     .example = "dict for {id words} [c transcripts] {puts \"$id: [llength $words] words\"}"},
    {"rates", corpus_rates, "A dict of the sample rate of each utterance whose file can be opened, by id."},
    {"problems", corpus_problems, "A dict of the reason why each unusable utterance is skipped, by id."},
    {"warnings", corpus_warnings, "A list of oddities in the source that make no utterance unusable."},
    {"attributes", corpus_attributes,
     "The names of the attributes: speaker, X for each file spk2X or utt2X, a manifest's other columns, and what the "
     "layout adds."},
    {"attribute",
     corpus_attribute,
     "A dict of one attribute of each utterance, or else of its speaker, by id.",
     {{"name", EG_TEXT, nullptr, "one of the attributes"}},
     .example = "dict get [c attribute gender] utt1"},
    {"write",
     corpus_write,
     "Write the usable utterances as a Kaldi-style folder, and return their number.",
     {{"folder", EG_FILE, nullptr, "made if need be; it must not hold a corpus yet"}},
     .example = "c write data/held-out"},
    {}};

typedef struct {
    size_t utterances, speakers, words, problems;
} corpus_settings;

static void get_settings(const eg_target *self, void *settings) {
    const eg_corpus *corpus = self->object;
    size_t words = 0;
    for (size_t i = 0; i < corpus->count; i++) words += corpus->utterances[i].word_count;
    *(corpus_settings *)settings = (corpus_settings){corpus->count, eg_symbols_count(corpus->speakers), words,
                                                     corpus->count - eg_corpus_usable(corpus)};
}

static const eg_opt settings_spec[] = {
    {"-utteranceN", EG_SIZE, offsetof(corpus_settings, utterances), .doc = "usable or not", .read_only = true},
    {"-speakerN", EG_SIZE, offsetof(corpus_settings, speakers), .doc = "distinct speakers", .read_only = true},
    {"-wordN", EG_SIZE, offsetof(corpus_settings, words), .doc = "words in all transcripts", .read_only = true},
    {"-problemN", EG_SIZE, offsetof(corpus_settings, problems), .doc = "unusable utterances", .read_only = true},
    {}};

static const eg_symbols *corpus_names(const void *self) { return ((const eg_corpus *)self)->ids; }

static bool names_corpus(eg_call *c) { return eg_return(c, Tcl_NewBooleanObj(eg_names_corpus(c->arg[0].text))); }

const eg_method eg_corpus_commands[] = {
    {"egret::isCorpus",
     names_corpus,
     "Whether a path is a folder, or is named as a list of utterances is: wav.scp, *.fileids, *.ctl, *.csv or *.tsv.",
     {{"path", EG_FILE, nullptr, "a file or folder"}}},
    {}};

const eg_type eg_corpus_type = {
    "Corpus",
    "Utterances with their audio, speakers and transcripts. It never changes once it is made.",
    {.run = corpus_create,
     .doc = "Read a corpus in any layout, or make one from audio files, from dicts or from part of another.",
     .args = {{"path", EG_FILE, nullptr,
               "a folder of audio, a Kaldi or LibriSpeech folder, Sphinx fileids, or a CSV or TSV file", EG_OPTIONAL}},
     .opts = {create_spec, &create_defaults, sizeof create_defaults},
     .example = "Corpus c an4/train; Corpus women -from c -where gender=f"},
    {corpus_methods},
    .settings = {settings_spec, sizeof(corpus_settings), get_settings},
    .item_type = "Utterance",
    .item_names = corpus_names};
