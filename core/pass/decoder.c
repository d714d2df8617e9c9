#include "core/pass/decoder.h"

#include "core/base/spelling.h"
#include "core/lm/grammar.h"

enum { MOST_WORDS_NAMED = 20 };

const eg_decoder_opts eg_decoder_defaults = {
    .weights = {.filler_penalty = 60}, .beams = {195, 140, 6000}, .lookahead = 0.5, .keep_lattices = true};
#define FIELD(name) offsetof(eg_decoder_opts, name)
const eg_opt eg_decoder_spec[] = {
    {"-lm", EG_OBJECT, FIELD(language), 0, 0, "the language model or grammar; empty for the system's own",
     "NGramLM|Grammar"},
    {"-lmWeight", EG_REAL, FIELD(weights.lm_weight), 0, EG_MOST_LM_WEIGHT,
     "multiplies its costs; at first the system's"},
    {"-wordPenalty", EG_REAL, FIELD(weights.word_penalty), -EG_MOST_PENALTY, EG_MOST_PENALTY,
     "added for each word; at first the system's"},
    {"-pausePenalty", EG_REAL, FIELD(weights.pause_penalty), -EG_MOST_PENALTY, EG_MOST_PENALTY, "added for each pause"},
    {"-fillerPenalty", EG_REAL, FIELD(weights.filler_penalty), -EG_MOST_PENALTY, EG_MOST_PENALTY,
     "added for each noise"},
    {"-reject", EG_REAL, FIELD(reject), 0, EG_MOST_PENALTY,
     "give no words if a loop of phones, each at this cost, fits better; 0 switches it off"},
    {"-beam", EG_REAL, FIELD(beams.beam), 1, EG_WIDEST_BEAM, "how far behind the frame's best a path may fall"},
    {"-wordBeam", EG_REAL, FIELD(beams.word_beam), 1, EG_WIDEST_BEAM, "the same, where a path leaves a word"},
    {"-lookahead", EG_REAL, FIELD(lookahead), 0, 1, "the weight of phone look-ahead in pruning; 0 switches it off"},
    {"-latticeBeam", EG_REAL, FIELD(beams.lattice_beam), 0, EG_WIDEST_BEAM,
     "keep a lattice of the paths this close to the best; 0 for none"},
    {"-keepLattices", EG_BOOL, FIELD(keep_lattices), 0, 0,
     "if not, a lattice only gives the words their confidences, and a corpus takes far less memory"},
    {"-maxActive", EG_INT, FIELD(beams.max_active), 1, EG_MOST_ACTIVE,
     "the beam narrows to keep about this many phone HMMs"},
    {"-scoring", EG_CHOICE, FIELD(scoring), 0, 0, "which senones are scored", "all|active"},
    {"-bbi", EG_OBJECT, FIELD(bbi), 0, 0,
     "score active senones from only the Gaussians that this selects; empty for none", "BBITree"},
    {}};

static void clear_alias(void *element) {
    g_free(((eg_alias *)element)->word);
    g_free(((eg_alias *)element)->like);
}

static void clear_decoder(void *object) {
    eg_decoder *decoder = object;
    eg_unref(decoder->phone_models);
    eg_unref(decoder->system);
    eg_unref(decoder->opts.language);
    eg_unref(decoder->opts.bbi);
    eg_unref(decoder->lexicon);
    eg_unref(decoder->phone_loop);
    eg_unref(decoder->forest);
    g_array_unref(decoder->aliases);
    g_ptr_array_unref(decoder->searches);
    g_ptr_array_unref(decoder->loop_searches);
}

static void keep_searches(eg_decoder *decoder, size_t count) {
    g_ptr_array_set_size(decoder->searches, (int)count);
    g_ptr_array_set_size(decoder->loop_searches, (int)count);
}

eg_decoder *eg_decoder_new(eg_system *system) {
    eg_decoder *decoder = eg_object_new(sizeof *decoder, clear_decoder);
    *decoder = (eg_decoder){eg_ref(system), eg_decoder_defaults, .aliases = g_array_new(false, false, sizeof(eg_alias)),
                            .searches = g_ptr_array_new_with_free_func((GDestroyNotify)eg_unref),
                            .loop_searches = g_ptr_array_new_with_free_func((GDestroyNotify)eg_unref)};
    g_array_set_clear_func(decoder->aliases, clear_alias);
    decoder->opts.weights.lm_weight = system->lm_weight;
    decoder->opts.weights.word_penalty = system->word_penalty;
    eg_beams *beams = &decoder->opts.beams;
    beams->beam *= system->beam_scale;
    beams->word_beam *= system->beam_scale;
    beams->max_active = (int)(beams->max_active * system->beam_scale * system->beam_scale);
    return decoder;
}

static bool check_bbi(const eg_decoder *decoder, const eg_bbi *bbi, GError **err) {
    return !bbi || bbi->codebooks == eg_system_codebooks(decoder->system) ||
           eg_fail(
               err, EG_ESTATE,
               "the BBI tree is for another CodebookSet than the system has now; make one for the system's codebooks");
}

bool eg_decoder_configure(eg_decoder *decoder, const eg_decoder_opts *opts, GError **err) {
    if (!eg_check_options(eg_decoder_spec, opts, err) ||
        (opts->bbi != decoder->opts.bbi && !check_bbi(decoder, opts->bbi, err)))
        return false;
    if (!eg_same_weights(&decoder->opts.weights, &opts->weights) || decoder->opts.reject != opts->reject)
        keep_searches(decoder, 0);
    eg_assign(&decoder->opts.language, opts->language);
    eg_assign(&decoder->opts.bbi, opts->bbi);
    decoder->opts = *opts;
    return true;
}

static const eg_language *language_of(const eg_decoder *decoder, GError **err) {
    if (decoder->opts.language) return decoder->opts.language;
    if (decoder->system->lm) return (const eg_language *)decoder->system->lm;
    return eg_fail_null(err, EG_ESTATE,
                        "there is no language model; give the decoder or its system one with configure -lm");
}

bool eg_decoder_add_word(eg_decoder *decoder, const char *word, const char *like, GError **err) {
    const eg_language *language = language_of(decoder, err);
    if (!language) return false;
    if (eg_dictionary_find(decoder->system->dictionary, word) < 0)
        return eg_fail(err, EG_ENAME, "the dictionary has no word \"%s\"; add its pronunciation there first", word);
    eg_auto eg_speller *speller = eg_speller_new(language->words);
    if (eg_speller_find_folded(speller, word) >= 0) return true;
    if (eg_speller_find_folded(speller, like) < 0)
        return eg_fail(
            err, EG_ENAME,
            "the language model has no word \"%s\"; name with -like one of its words that \"%s\" is used like", like,
            word);
    g_array_append_vals(decoder->aliases, &(eg_alias){g_strdup(word), g_strdup(like)}, 1);
    g_clear_pointer(&decoder->lexicon, eg_unref);
    return true;
}

static bool prepare_lookahead(eg_decoder *decoder, GError **err) {
    if (decoder->opts.lookahead == 0) return true;
    eg_auto eg_mixtures *mixtures = eg_mixtures_of(eg_system_distribs(decoder->system), err);
    if (!mixtures) return false;
    if (eg_version(decoder->phone_models) > MAX(eg_version(mixtures), eg_version(decoder->lexicon))) return true;
    eg_unref(decoder->phone_models);
    return (decoder->phone_models = eg_phone_models_new(decoder->lexicon, err)) != nullptr;
}

static bool prepare_selection(eg_decoder *decoder, const eg_run *run, GError **err) {
    eg_bbi *bbi = decoder->opts.bbi;
    g_clear_pointer(&decoder->forest, eg_unref);
    return !bbi || (check_bbi(decoder, bbi, err) && (decoder->forest = eg_bbi_current(bbi, run, err)));
}

static bool is_spoken(const eg_system *system, const char *word) {
    const eg_dictionary *dictionary = system->dictionary;
    for (int32_t number = eg_dictionary_find(dictionary, word); number >= 0;) {
        const eg_variant *variant = eg_dictionary_variant(dictionary, number);
        if (!eg_system_is_filler(system, eg_dictionary_units(dictionary, variant), variant->unit_count)) return true;
        number = variant->next;
    }
    return false;
}

static bool check_words(const eg_system *system, const eg_symbols *words, GError **err) {
    g_autoptr(GString) names = g_string_new(nullptr);
    size_t count = 0;
    for (int32_t number = 0; number < (int32_t)eg_symbols_count(words); number++) {
        const char *word = eg_symbols_name(words, number);
        if (is_spoken(system, word)) continue;
        if (eg_dictionary_find(system->dictionary, word) >= 0)
            return eg_fail(err, EG_ENAME,
                           "\"%s\" is a pause or a noise, which may come anywhere; take it out of the grammar", word);
        if (++count <= MOST_WORDS_NAMED) g_string_append_printf(names, "%s\"%s\"", count > 1 ? ", " : "", word);
    }
    if (count > MOST_WORDS_NAMED) g_string_append_printf(names, " and %zu more", count - MOST_WORDS_NAMED);
    return count == 0 || eg_fail(err, EG_ENAME, "the dictionary lacks the grammar's %s; add %s", names->str,
                                 count > 1 ? "their pronunciations" : "its pronunciation");
}

static eg_lexicon *make_phone_loop(eg_hmm_table *table, const eg_run *run, GError **err) {
    eg_auto eg_rules *no_words = eg_rules_new("the loop of phones");
    eg_auto eg_grammar *language = eg_grammar_new(no_words, run, err);
    return language ? eg_lexicon_of_phones(table, (const eg_language *)language, run, err) : nullptr;
}

/* Both trees add to one table of HMMs, so they are made together, before anything that counts those. */
static bool prepare_trees(eg_decoder *decoder, const eg_language *language, const eg_run *run, GError **err) {
    const eg_lexicon *old = decoder->lexicon;
    const bool rejects = decoder->opts.reject > 0;
    if (old && old->language == language && old->table->version == eg_system_structure_version(decoder->system) &&
        (decoder->phone_loop || !rejects))
        return true;
    keep_searches(decoder, 0);
    g_clear_pointer(&decoder->lexicon, eg_unref);
    g_clear_pointer(&decoder->phone_loop, eg_unref);
    if (language->is_strict && !check_words(decoder->system, language->words, err)) return false;
    eg_auto eg_lexicon *lexicon = eg_lexicon_new(decoder->system, language, (const eg_alias *)decoder->aliases->data,
                                                 decoder->aliases->len, run, err);
    if (!lexicon || (rejects && !(decoder->phone_loop = make_phone_loop(lexicon->table, run, err)))) return false;
    decoder->lexicon = eg_ref(lexicon);
    return true;
}

bool eg_decoder_prepare(eg_decoder *decoder, const eg_run *run, GError **err) {
    const eg_language *language = language_of(decoder, err);
    if (!language || !prepare_selection(decoder, run, err) || !prepare_trees(decoder, language, run, err)) return false;
    keep_searches(decoder, eg_workers(run));
    return prepare_lookahead(decoder, err);
}

static void clear_transcripts(void *object) {
    eg_transcripts *transcripts = object;
    for (size_t i = 0; i < transcripts->corpus->count; i++) {
        eg_unref(transcripts->hypotheses[i]);
        g_free(transcripts->problems[i]);
    }
    g_free(transcripts->hypotheses);
    g_free(transcripts->problems);
    eg_unref(transcripts->corpus);
}

eg_transcripts *eg_transcripts_new(eg_corpus *corpus) {
    eg_transcripts *transcripts = eg_object_new(sizeof *transcripts, clear_transcripts);
    *transcripts =
        (eg_transcripts){eg_ref(corpus), g_new0(eg_hypothesis *, corpus->count), g_new0(char *, corpus->count)};
    return transcripts;
}

typedef struct {
    const eg_decoder *decoder;
    const eg_source *source;
    const eg_outside_scores *scores;
    eg_transcripts *transcripts;
} corpus_decoder;

static eg_hypothesis *decode_utterance(const corpus_decoder *work, const eg_task *task, GError **err) {
    const eg_source *source = work->source;
    if (work->scores) {
        eg_auto eg_scorer *scorer =
            eg_outside_scorer_for(work->scores, source, task, work->decoder->lexicon->table, err);
        return scorer ? eg_decode_scorer(work->decoder, task->worker, scorer, task->run, err) : nullptr;
    }
    g_autoptr(GPtrArray) features = eg_source_features(source, task->index, nullptr, task->run, err);
    return features ? eg_decode_on_worker(work->decoder, task->worker, source->mixtures,
                                          &source->workers[task->worker].scorer, eg_matrices(features), task->run, err)
                    : nullptr;
}

static bool decode_task(void *context, eg_task *task, GError **err) {
    const corpus_decoder *work = context;
    const eg_source *source = work->source;
    GError *error = nullptr;
    eg_hypothesis *hypothesis = decode_utterance(work, task, &error);
    if (!hypothesis) return eg_excuse(error, &work->transcripts->problems[task->index], err);
    hypothesis->shift = eg_corpus_features_shift(source->features, source->mixtures->features[0]);
    work->transcripts->hypotheses[task->index] = hypothesis;
    return true;
}

eg_transcripts *eg_decode_corpus(eg_decoder *decoder, eg_corpus *corpus, const eg_run *run, GError **err) {
    return eg_decode_scores(decoder, corpus, nullptr, run, err);
}

eg_transcripts *eg_decode_scores(eg_decoder *decoder, eg_corpus *corpus, const eg_outside_scores *scores,
                                 const eg_run *run, GError **err) {
    eg_auto eg_source *source =
        eg_decoder_prepare(decoder, run, err) ? eg_source_open(decoder->system, corpus, run, err) : nullptr;
    if (!source) return nullptr;
    eg_auto eg_transcripts *transcripts = eg_transcripts_new(corpus);
    corpus_decoder work = {decoder, source, scores, transcripts};
    return eg_parallel_for(&(eg_loop){corpus->count, &work, decode_task}, run, err) ? eg_ref(transcripts) : nullptr;
}
