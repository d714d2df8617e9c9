#include "core/pass/stepper.h"

static void clear_stepper(void *object) {
    eg_stepper *stepper = object;
    const void *held[] = {stepper->decoder,   stepper->lexicon, stepper->search,   stepper->scorer,
                          stepper->lookahead, stepper->result,  stepper->reference};
    for (size_t i = 0; i < G_N_ELEMENTS(held); i++) eg_unref(held[i]);
    if (stepper->features) g_ptr_array_unref(stepper->features);
    g_array_unref(stepper->records);
}

eg_stepper *eg_stepper_new(eg_decoder *decoder) {
    eg_stepper *stepper = eg_object_new(sizeof *stepper, clear_stepper);
    *stepper = (eg_stepper){eg_ref(decoder), .records = g_array_new(false, false, sizeof(eg_step_record))};
    return stepper;
}

/* A search that fails half way through a frame cannot go on. */
static bool abandon(eg_stepper *stepper) {
    g_clear_pointer(&stepper->scorer, eg_unref);
    g_clear_pointer(&stepper->lexicon, eg_unref);
    return false;
}

static bool go_back(eg_stepper *stepper, GError **err) {
    g_array_set_size(stepper->records, 0);
    g_clear_pointer(&stepper->result, eg_unref);
    stepper->tracker = (eg_tracker){};
    return eg_search_start(stepper->search, &stepper->beams, err) || abandon(stepper);
}

static bool open_acoustics(eg_stepper *fresh, const eg_matrix *costs, GError **err) {
    const eg_decoder *decoder = fresh->decoder;
    if (costs) {
        eg_auto eg_matrix *copy = eg_matrix_from(costs->data, costs->rows, costs->cols, err);
        return copy && (fresh->scorer = eg_costs_scorer_new(copy, decoder->lexicon->table, err));
    }
    eg_auto eg_mixtures *mixtures = eg_mixtures_of(eg_system_distribs(decoder->system), err);
    return mixtures && (fresh->features = eg_codebook_features(eg_system_codebooks(decoder->system), err)) &&
           eg_decoder_start_scorer(decoder, mixtures, &fresh->scorer, eg_matrices(fresh->features), err) &&
           eg_decoder_start_lookahead(decoder, &fresh->lookahead, eg_matrices(fresh->features), err);
}

bool eg_stepper_start(eg_stepper *stepper, const eg_matrix *costs, const eg_run *run, GError **err) {
    eg_decoder *decoder = stepper->decoder;
    eg_auto eg_stepper *fresh = eg_stepper_new(decoder);
    if (!eg_decoder_prepare(decoder, run, err) || !open_acoustics(fresh, costs, err)) return false;
    if (fresh->scorer->frames == 0) return eg_fail(err, EG_EDATA, "there are no frames to search");
    fresh->lexicon = eg_ref(decoder->lexicon);
    fresh->weights = decoder->opts.weights;
    fresh->beams = decoder->opts.beams;
    fresh->beams.lattice_beam = 0;
    fresh->shift = eg_system_shift(decoder->system);
    /* The last utterance's network saves making its arcs again. */
    fresh->search = stepper->lexicon == fresh->lexicon && eg_same_weights(&stepper->weights, &fresh->weights)
                        ? eg_ref(stepper->search)
                        : eg_search_new(fresh->lexicon, &fresh->weights, err);
    if (!fresh->search) return false;
    const eg_stepper old = *stepper;
    *stepper = *fresh;
    *fresh = old;
    return go_back(stepper, err);
}

bool eg_stepper_check(const eg_stepper *stepper, GError **err) {
    if (!stepper->scorer) return eg_fail(err, EG_ESTATE, "the search has no utterance; give it one with start");
    return stepper->lexicon->table->version == eg_system_structure_version(stepper->decoder->system) ||
           eg_fail(err, EG_ESTATE, "the system's words or states have changed; start the search again");
}

bool eg_stepper_follow(eg_stepper *stepper, const char *const *words, const eg_run *run, GError **err) {
    eg_auto eg_reference *reference =
        eg_stepper_check(stepper, err) ? eg_reference_new(stepper->search, words, stepper->scorer, run, err) : nullptr;
    if (!reference) return false;
    reference->words->shift = stepper->shift;
    eg_assign(&stepper->reference, reference);
    return go_back(stepper, err);
}

static bool take_frame(eg_stepper *stepper, GError **err) {
    eg_search *search = stepper->search;
    const size_t frame = stepper->records->len;
    if (!(stepper->reference ? eg_search_step_along(search, stepper->scorer, stepper->lookahead, frame,
                                                    stepper->reference, &stepper->tracker, err)
                             : eg_search_step(search, stepper->scorer, stepper->lookahead, frame, err)))
        return false;
    const eg_step_record record = {eg_search_census(search), stepper->tracker.behind, stepper->tracker.word_behind};
    g_array_append_val(stepper->records, record);
    if (frame + 1 < stepper->scorer->frames) return true;
    eg_search_result result;
    if (!eg_search_finish(search, &result, err) ||
        !(stepper->result = eg_hypothesis_new(stepper->lexicon, &result, nullptr, err)))
        return false;
    stepper->result->shift = stepper->shift;
    return true;
}

bool eg_stepper_step(eg_stepper *stepper, size_t count, const eg_run *run, GError **err) {
    if (!eg_stepper_check(stepper, err)) return false;
    for (; count > 0 && !stepper->result; count--) {
        if (!eg_poll(run, stepper->records->len / (double)stepper->scorer->frames, err)) return false;
        if (!take_frame(stepper, err)) return abandon(stepper);
    }
    return true;
}

bool eg_stepper_finish(eg_stepper *stepper, const eg_run *run, GError **err) {
    bool ok = eg_stepper_step(stepper, SIZE_MAX, run, err);
    while (ok && !stepper->result->complete && stepper->lexicon->language->is_strict && eg_widen_beams(&stepper->beams))
        ok = go_back(stepper, err) && eg_stepper_step(stepper, SIZE_MAX, run, err);
    return ok;
}

eg_hypothesis *eg_stepper_best(const eg_stepper *stepper, GError **err) {
    if (!eg_stepper_check(stepper, err)) return nullptr;
    if (stepper->result) return eg_ref(stepper->result);
    g_autoptr(GArray) alive = eg_search_alive(stepper->search);
    eg_hypothesis *words =
        eg_search_history(stepper->search, alive->len ? &g_array_index(alive, eg_alive, 0) : &(eg_alive){}, err);
    if (words) words->shift = stepper->shift;
    return words;
}
