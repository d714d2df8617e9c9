/* The Decoder's rescore method. */
#include "core/pass/sweep.h"
#include "core/search/consensus.h"
#include "tcl/bind/decoder.h"

typedef struct {
    const char *const *lm_weights, *const *word_penalties;
    const eg_language *language;
    bool consensus;
    double scale;
} sweep_opts;

static const sweep_opts sweep_defaults = {.scale = EG_CONSENSUS_SCALE};
static const eg_opt sweep_spec[] = {
    {"-lmWeights", EG_WORDS, offsetof(sweep_opts, lm_weights), .doc = "a list; without it, the one used in decoding"},
    {"-wordPenalties", EG_WORDS, offsetof(sweep_opts, word_penalties), .doc = "the same"},
    {"-lm", EG_OBJECT, offsetof(sweep_opts, language), 0, 0, "a language model to apply first", "NGramLM"},
    {"-consensus", EG_BOOL, offsetof(sweep_opts, consensus), .doc = "take the consensus, not the best path"},
    {"-consensusScale", EG_REAL, offsetof(sweep_opts, scale), 1e-3, 1e3, "as for a Lattice"},
    {}};

/* The numbers in a list of words or, if it has none, `otherwise`. */
static GArray *numbers_of(eg_call *c, const eg_arg *as, const char *const *words, double otherwise) {
    g_autoptr(GArray) numbers = g_array_new(false, false, sizeof(double));
    for (eg_value number; words && *words; words++) {
        if (!eg_call_convert_text(c, as, *words, &number)) return nullptr;
        g_array_append_val(numbers, number.real);
    }
    if (numbers->len == 0) g_array_append_val(numbers, otherwise);
    return g_steal_pointer(&numbers);
}

static GArray *grid_around(eg_call *c, const eg_weights *decoded, size_t utterances) {
    enum { BYTES_PER_RESULT = 2048 };
    const sweep_opts *opts = c->opts;
    const eg_arg weight = {"-lmWeights", EG_REAL, .highest = EG_MOST_LM_WEIGHT};
    const eg_arg penalty = {"-wordPenalties", EG_REAL, .lowest = -EG_MOST_PENALTY, .highest = EG_MOST_PENALTY};
    g_autoptr(GArray) weights = numbers_of(c, &weight, opts->lm_weights, decoded->lm_weight);
    g_autoptr(GArray) penalties =
        weights ? numbers_of(c, &penalty, opts->word_penalties, decoded->word_penalty) : nullptr;
    if (!penalties || !eg_check_size((size_t)weights->len * penalties->len, utterances * BYTES_PER_RESULT, c->err))
        return nullptr;
    GArray *grid = g_array_new(false, false, sizeof(eg_lattice_opts));
    for (size_t i = 0; i < weights->len; i++)
        for (size_t k = 0; k < penalties->len; k++) {
            eg_lattice_opts point = {*decoded, opts->scale};
            point.weights.lm_weight = g_array_index(weights, double, i);
            point.weights.word_penalty = g_array_index(penalties, double, k);
            g_array_append_val(grid, point);
        }
    return grid;
}

static const eg_hypothesis *any_hypothesis(const eg_transcripts *transcripts, GError **err) {
    if (!transcripts)
        return eg_fail_null(err, EG_ESTATE, "no corpus has been decoded; for one utterance, make a Lattice");
    for (size_t i = 0; i < transcripts->corpus->count; i++)
        if (transcripts->hypotheses[i]) return transcripts->hypotheses[i];
    return eg_fail_null(err, EG_EDATA, "no utterance could be decoded");
}

static Tcl_Obj *words_by_id(const eg_transcripts *transcripts, const GPtrArray *results, size_t point) {
    Tcl_Obj *dict = Tcl_NewDictObj();
    for (size_t i = 0; i < results->len; i++) {
        const GPtrArray *found = results->pdata[i];
        eg_tcl_put(dict, transcripts->corpus->utterances[i].id,
                   found ? eg_tcl_spellings(transcripts->hypotheses[i]->lattice->strings, found->pdata[point])
                         : eg_tcl_list());
    }
    return dict;
}

static bool rescore(eg_call *c) {
    const sweep_opts *opts = c->opts;
    const eg_transcripts *transcripts = ((const eg_recogniser *)c->self)->transcripts;
    const eg_hypothesis *sample = any_hypothesis(transcripts, c->err);
    if (!sample || !eg_need_lattice(sample, c->err)) return false;
    g_autoptr(GArray) grid = grid_around(c, &sample->weights, transcripts->corpus->count);
    if (!grid) return false;
    const eg_sweep sweep = {(const eg_lattice_opts *)grid->data, grid->len, opts->language, opts->consensus};
    g_autoptr(GPtrArray) results = eg_sweep_lattices(transcripts, &sweep, c->run, c->err);
    if (!results) return false;
    Tcl_Obj *points = eg_tcl_list();
    for (size_t i = 0; i < sweep.count; i++) {
        Tcl_Obj *point = Tcl_NewDictObj();
        eg_tcl_put(point, "lmWeight", Tcl_NewDoubleObj(sweep.settings[i].weights.lm_weight));
        eg_tcl_put(point, "wordPenalty", Tcl_NewDoubleObj(sweep.settings[i].weights.word_penalty));
        eg_tcl_put(point, "words", words_by_id(transcripts, results, i));
        eg_tcl_append(points, point);
    }
    return eg_return(c, points);
}

const eg_method eg_sweep_methods[] = {
    {"rescore", rescore,
     "Search the last corpus's lattices again, in parallel, with each pair of an LM weight and a word penalty. Returns "
     "a dict for each pair: lmWeight, wordPenalty, and words as decode gives them. The decoder's results stay as they "
     "are.",
     .opts = {sweep_spec, &sweep_defaults, sizeof sweep_defaults},
     .example = "dec rescore -lmWeights {10 12 14} -wordPenalties {-5 0 5}"},
    {}};
