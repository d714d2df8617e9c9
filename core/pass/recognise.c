/* The decoder's searches of one utterance. */
#include "core/am/frame_scorer.h"
#include "core/am/tied_scorer.h"
#include "core/pass/decoder.h"

enum { POLL_FRAMES = 16, WIDENING = 4, FEW_WORDS = 300 };

typedef struct {
    eg_scorer *scorer, *lookahead; /* the latter may be null */
    const eg_run *run;
} acoustics;

static bool search_once(eg_search *search, const eg_beams *beams, acoustics of, eg_search_result *result,
                        GError **err) {
    if (!eg_search_start(search, beams, err)) return false;
    for (size_t frame = 0; frame < of.scorer->frames; frame++)
        if ((frame % POLL_FRAMES == 0 && !eg_poll(of.run, (double)frame / (double)of.scorer->frames, err)) ||
            !eg_search_step(search, of.scorer, of.lookahead, frame, err))
            return false;
    return eg_search_finish(search, result, err);
}

bool eg_widen_beams(eg_beams *beams) {
    if (MIN(beams->beam, beams->word_beam) == EG_WIDEST_BEAM &&
        beams->max_active > eg_decoder_defaults.beams.max_active)
        return false;
    beams->word_beam = beams->beam = MIN(WIDENING * beams->beam, EG_WIDEST_BEAM);
    beams->max_active = MIN(2 * MAX(beams->max_active, eg_decoder_defaults.beams.max_active), EG_MOST_ACTIVE);
    return true;
}

/* A strict language is searched again, with ever wider beams, until a path ends a sentence. */
static bool search_language(const eg_decoder *decoder, size_t worker, acoustics of, eg_search_result *result,
                            GError **err) {
    void **search = &decoder->searches->pdata[worker];
    if (!*search && !(*search = eg_search_new(decoder->lexicon, &decoder->opts.weights, err))) return false;
    eg_beams beams = decoder->opts.beams;
    bool ok = search_once(*search, &beams, of, result, err);
    while (ok && !result->complete && decoder->lexicon->language->is_strict && eg_widen_beams(&beams))
        ok = search_once(*search, &beams, of, result, err);
    return ok;
}

/* The loop has a search of its own, so that it cannot push the language's paths out of the beam. */
static bool search_phone_loop(const eg_decoder *decoder, size_t worker, acoustics of, double *cost, GError **err) {
    void **search = &decoder->loop_searches->pdata[worker];
    eg_weights weights = decoder->opts.weights;
    /* Each phone is a pause whose pronunciation costs 1. */
    weights.lm_weight = decoder->opts.reject - weights.pause_penalty;
    if (!*search && !(*search = eg_search_new(decoder->phone_loop, &weights, err))) return false;
    eg_beams beams = decoder->opts.beams;
    /* Each phone is paid for as it is entered, so the beam must leave room for one. */
    beams.word_beam = beams.beam = decoder->opts.reject + beams.beam / 3;
    beams.lattice_beam = 0;
    /* The look-ahead knows only the phones of the language's words. */
    of.lookahead = nullptr;
    eg_search_result result;
    if (!search_once(*search, &beams, of, &result, err)) return false;
    *cost = result.cost;
    return true;
}

static eg_hypothesis *recognise(const eg_decoder *decoder, size_t worker, acoustics of, GError **err) {
    eg_search_result result;
    double loop_cost = INFINITY;
    if (!search_language(decoder, worker, of, &result, err) ||
        (decoder->opts.reject > 0 && !search_phone_loop(decoder, worker, of, &loop_cost, err)))
        return nullptr;
    const bool fits = result.complete || !decoder->lexicon->language->is_strict;
    if (!fits && decoder->opts.reject == 0)
        return eg_fail_null(err, EG_EDATA, "no sentence of the grammar fits its %zu frames, even with the widest beam",
                            of.scorer->frames);
    const bool rejected = !fits || loop_cost < result.cost;
    if (rejected)
        result =
            (eg_search_result){result.ends, 1, 0, false, loop_cost, result.work, result.weights, result.lattice_beam};
    eg_hypothesis *hypothesis = eg_hypothesis_new(decoder->lexicon, &result, of.run, err);
    if (!hypothesis) return nullptr;
    hypothesis->rejected = rejected;
    if (!decoder->opts.keep_lattices) g_clear_pointer(&hypothesis->lattice, eg_unref);
    return hypothesis;
}

/* A few words reach few of the senones. Those are scored as alignment scores them, and look-ahead would cost more
 * than it saves. */
static bool is_small(const eg_decoder *decoder) {
    return decoder->lexicon->language->is_strict && decoder->lexicon->word_count <= FEW_WORDS;
}

bool eg_decoder_start_lookahead(const eg_decoder *decoder, eg_scorer **lookahead, const eg_matrix *const *features,
                                GError **err) {
    return decoder->opts.lookahead == 0 || is_small(decoder) ||
           ((*lookahead = eg_phone_lookahead_new(decoder->phone_models, decoder->opts.lookahead, err)) &&
            eg_phone_lookahead_start(*lookahead, features, err));
}

static eg_hypothesis *search_frames(const eg_decoder *decoder, size_t worker, eg_scorer *scorer,
                                    const eg_matrix *const *features, const eg_run *run, GError **err) {
    eg_auto eg_scorer *lookahead = nullptr;
    if (features && !eg_decoder_start_lookahead(decoder, &lookahead, features, err)) return nullptr;
    const size_t evaluated = scorer->evaluated;
    eg_hypothesis *hypothesis = recognise(decoder, worker, (acoustics){scorer, lookahead, run}, err);
    if (hypothesis) hypothesis->gaussians = scorer->evaluated - evaluated + (lookahead ? lookahead->evaluated : 0);
    return hypothesis;
}

bool eg_decoder_start_scorer(const eg_decoder *decoder, const eg_mixtures *mixtures, eg_scorer **scorer,
                             const eg_matrix *const *features, GError **err) {
    const bool on_demand = decoder->forest || decoder->opts.scoring == EG_SCORE_ACTIVE;
    const bool selective = is_small(decoder);
    const eg_hmm_table *senones = decoder->lexicon->table;
    if (!on_demand && !selective && eg_mixtures_are_tied(mixtures)) {
        if (!*scorer) *scorer = eg_tied_scorer_new(mixtures, senones, err);
        return *scorer && eg_tied_scorer_start(*scorer, features, err);
    }
    if (!*scorer)
        *scorer = on_demand ? eg_frame_scorer_new(mixtures, senones, decoder->forest, err)
                            : eg_block_scorer_new(mixtures, senones, selective ? EG_SELECTIVE_BLOCK : EG_DENSE_BLOCK,
                                                  selective, err);
    return *scorer && (on_demand ? eg_frame_scorer_start : eg_block_scorer_start)(*scorer, features, err);
}

eg_hypothesis *eg_decode_on_worker(const eg_decoder *decoder, size_t worker, const eg_mixtures *mixtures,
                                   eg_scorer **scorer, const eg_matrix *const *features, const eg_run *run,
                                   GError **err) {
    return eg_decoder_start_scorer(decoder, mixtures, scorer, features, err)
               ? search_frames(decoder, worker, *scorer, features, run, err)
               : nullptr;
}

eg_hypothesis *eg_decode_features(eg_decoder *decoder, const eg_matrix *const *features, const eg_run *run,
                                  GError **err) {
    eg_auto eg_mixtures *mixtures =
        eg_decoder_prepare(decoder, run, err) ? eg_mixtures_of(eg_system_distribs(decoder->system), err) : nullptr;
    eg_auto eg_scorer *scorer = nullptr;
    return mixtures ? eg_decode_on_worker(decoder, 0, mixtures, &scorer, features, run, err) : nullptr;
}

eg_hypothesis *eg_decode_scorer(const eg_decoder *decoder, size_t worker, eg_scorer *scorer, const eg_run *run,
                                GError **err) {
    return search_frames(decoder, worker, scorer, nullptr, run, err);
}

eg_hypothesis *eg_decode_costs(eg_decoder *decoder, const eg_matrix *costs, const eg_run *run, GError **err) {
    if (!eg_decoder_prepare(decoder, run, err)) return nullptr;
    eg_auto eg_scorer *scorer = eg_costs_scorer_new(costs, decoder->lexicon->table, err);
    return scorer ? eg_decode_scorer(decoder, 0, scorer, run, err) : nullptr;
}
