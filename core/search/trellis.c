#include "core/search/trellis.h"

enum { WIDENINGS = 2, WIDENING_FACTOR = 4, POLL_CELLS = 1 << 18 };
static constexpr float FAINTEST_POSTERIOR = 1e-4F;

static void clear_trellis(void *object) {
    eg_trellis *trellis = object;
    eg_unref(trellis->graph);
    g_free(trellis->best);
    g_free(trellis->cells);
    g_free(trellis->by_frame);
}

eg_trellis *eg_trellis_new(void) { return eg_object_new(sizeof(eg_trellis), clear_trellis); }

/* -log(exp(-a) + exp(-b)); past a gap of 16 a float cannot tell that from the lesser. */
static inline float add_costs(float a, float b) {
    const float gap = fabsf(a - b), least = MIN(a, b);
    return gap < 16 ? least - log1pf(expf(-gap)) : least;
}

/* What reaches a state: a cost above the cell that it came from. Viterbi's costs are never negative, and such floats
 * order as their bits do, so one integer minimum picks both. */
typedef union {
    uint64_t order;
    struct {
        uint32_t from;
        float cost;
    };
} arrival;

#define NO_ARRIVAL ((arrival){.cost = INFINITY})

typedef struct {
    eg_trellis *trellis;
    const eg_state *states;
    const eg_arc *arcs;
    arrival *arrivals;       /* by state */
    int32_t lowest, highest; /* the states that may have arrivals */
    int32_t *senones;
    uint32_t *senone_frames; /* by senone: 1 + the last frame in which it was listed */
} sweep;

static inline void arrive(arrival *at, float cost, uint32_t from, bool sums_paths) {
    const arrival offer = {.from = from, .cost = cost};
    if (sums_paths)
        at->cost = add_costs(at->cost, cost);
    else
        at->order = MIN(at->order, offer.order);
}

static inline void leave(sweep *s, const eg_state *state, float cost, uint32_t from, bool sums_paths) {
    for (const eg_arc *arc = s->arcs + state->first_arc, *end = arc + state->arc_count; arc < end; arc++) {
        arrive(&s->arrivals[arc->to], cost + arc->cost, from, sums_paths);
        s->highest = MAX(s->highest, arc->to);
    }
}

/* Turns arrivals into cells, if they can still reach the end within `frames_left`. Returns their number. */
static size_t collect(sweep *s, eg_cell *cells, uint32_t frames_left) {
    const int32_t end = (int32_t)s->trellis->graph->state_count, last = MIN(s->highest, end - 1);
    size_t count = 0;
    for (int32_t state = s->lowest; state <= last; state++) {
        const arrival got = s->arrivals[state];
        s->arrivals[state] = NO_ARRIVAL;
        cells[count] = (eg_cell){state, {got.from}, got.cost};
        count += (got.cost < INFINITY) & (s->states[state].frames_to_end <= frames_left);
    }
    s->arrivals[end] = NO_ARRIVAL;
    return count;
}

/* Returns the best cost. */
static float emit(sweep *s, eg_scorer *scorer, size_t frame, eg_cell *cells, size_t count) {
    size_t listed = 0;
    for (size_t i = 0; scorer->selective && i < count; i++) {
        const int32_t senone = s->senones[listed] = s->states[cells[i].state].senone;
        listed += s->senone_frames[senone] != frame + 1;
        s->senone_frames[senone] = (uint32_t)frame + 1;
    }
    const float *costs = scorer->score(scorer, frame, scorer->selective ? s->senones : nullptr, listed);
    float best = INFINITY;
    for (eg_cell *cell = cells; cell < cells + count; cell++) {
        cell->emission = costs[s->states[cell->state].senone];
        cell->alpha += cell->emission;
        best = MIN(cell->alpha, best);
    }
    return best;
}

static size_t prune(eg_cell *cells, size_t count, float best, float beam) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        cells[kept] = cells[i];
        cells[kept].alpha -= best;
        kept += cells[kept].alpha <= beam;
    }
    return kept;
}

static inline void spread(sweep *s, const eg_cell *cells, size_t count, bool sums_paths) {
    s->lowest = cells[0].state;
    s->highest = cells[count - 1].state;
    for (uint32_t i = 0; i < count; i++) {
        const eg_state *state = &s->states[cells[i].state];
        arrive(&s->arrivals[cells[i].state], cells[i].alpha + state->loop_cost, i, sums_paths);
        leave(s, state, cells[i].alpha, i, sums_paths);
    }
}

/* One attempt. It leaves what reached the end in *final, which is NO_ARRIVAL if nothing did. */
static bool sweep_forward(sweep *s, eg_scorer *scorer, bool must_finish, arrival *final, const eg_run *run,
                          GError **err) {
    eg_trellis *trellis = s->trellis;
    const size_t end = trellis->graph->state_count;
    for (size_t state = 0; state <= end; state++) s->arrivals[state] = NO_ARRIVAL;
    memset(s->senone_frames, 0, scorer->senones * sizeof *s->senone_frames);
    s->lowest = s->highest = 0;
    leave(s, eg_graph_start(trellis->graph), 0, 0, trellis->sums_paths);
    *final = NO_ARRIVAL;
    eg_trellis_frame at = {};
    for (size_t frame = 0, polled = 0; frame < scorer->frames; frame++) {
        if (!eg_reserve(&trellis->cells, &trellis->cell_capacity, at.first_cell + (size_t)(s->highest - s->lowest) + 2,
                        sizeof(eg_cell), err))
            return false;
        eg_cell *cells = trellis->cells + at.first_cell;
        size_t count = collect(s, cells, must_finish ? (uint32_t)(scorer->frames - 1 - frame) : UINT32_MAX);
        const float best = emit(s, scorer, frame, cells, count);
        if ((count = prune(cells, count, best, (float)trellis->beam)) == 0) return true;
        at.base += best;
        trellis->by_frame[frame] = at;
        at.first_cell += count;
        if (trellis->sums_paths)
            spread(s, cells, count, true);
        else
            spread(s, cells, count, false);
        if (at.first_cell - polled < POLL_CELLS) continue;
        polled = at.first_cell;
        if (!eg_poll(run, (double)frame / (double)scorer->frames, err)) return false;
    }
    trellis->by_frame[scorer->frames] = at;
    *final = s->arrivals[end];
    trellis->cost = at.base + final->cost;
    return true;
}

static bool check_length(const eg_graph *graph, size_t frames, GError **err) {
    const uint32_t needed = eg_graph_start(graph)->frames_to_end;
    return frames >= MAX(needed, 1) ||
           eg_fail(err, EG_EDATA, "the transcript is too long for the audio: it needs %u frames, and there are %zu",
                   needed, frames);
}

static bool forward(eg_trellis *trellis, const eg_graph *graph, eg_scorer *scorer, double beam, arrival *final,
                    const eg_run *run, GError **err) {
    eg_assign(&trellis->graph, graph);
    trellis->frames = 0;
    for (size_t state = 0; state < graph->state_count; state++)
        if ((size_t)graph->states[state].senone >= scorer->senones)
            return eg_fail(err, EG_ESHAPE, "there are scores for %zu senones, but the HMM uses senone %d",
                           scorer->senones, graph->states[state].senone);
    if (!check_length(graph, scorer->frames, err) ||
        !eg_reserve(&trellis->by_frame, &trellis->frame_capacity, scorer->frames + 1, sizeof(eg_trellis_frame), err))
        return false;
    g_autofree arrival *arrivals = g_new(arrival, graph->state_count + 1);
    g_autofree int32_t *senones = g_new(int32_t, scorer->senones + 1);
    g_autofree uint32_t *senone_frames = g_new(uint32_t, scorer->senones);
    sweep s = {trellis, graph->states, graph->arcs, arrivals, .senones = senones, .senone_frames = senone_frames};
    trellis->beam = beam;
    for (int widenings = 0; widenings <= WIDENINGS; widenings++, trellis->beam *= WIDENING_FACTOR) {
        if (!sweep_forward(&s, scorer, widenings == WIDENINGS, final, run, err)) return false;
        if (final->cost < INFINITY) return trellis->frames = scorer->frames, true;
    }
    return eg_fail(err, EG_EDATA, "no path through the transcript fits its %zu frames", scorer->frames);
}

eg_alignment *eg_viterbi(eg_trellis *trellis, const eg_graph *graph, eg_scorer *scorer, double beam, const eg_run *run,
                         GError **err) {
    arrival final;
    trellis->sums_paths = false;
    if (!forward(trellis, graph, scorer, beam, &final, run, err)) return nullptr;
    int32_t *states = trellis->best = g_renew(int32_t, trellis->best, trellis->frames);
    uint32_t from = trellis->last = final.from;
    for (size_t frame = trellis->frames; frame-- > 0;) {
        const eg_cell *cell = &trellis->cells[trellis->by_frame[frame].first_cell + from];
        states[frame] = cell->state;
        from = cell->from;
    }
    return eg_alignment_new(graph, states, trellis->frames, trellis->cost, err);
}

void eg_trellis_emissions(const eg_trellis *trellis, float *costs) {
    uint32_t from = trellis->last;
    for (size_t frame = trellis->frames; frame-- > 0;) {
        const eg_cell *cell = &trellis->cells[trellis->by_frame[frame].first_cell + from];
        costs[frame] = cell->emission;
        from = cell->from;
    }
}

eg_alignment *eg_align_evenly(const eg_graph *graph, size_t frames, GError **err) {
    if (!check_length(graph, frames, err)) return nullptr;
    if (frames < graph->state_count)
        return eg_fail_null(err, EG_EDATA, "%zu frames cannot be shared among %zu states", frames, graph->state_count);
    g_autofree int32_t *states = g_new(int32_t, frames);
    for (size_t frame = 0; frame < frames; frame++) states[frame] = (int32_t)(frame * graph->state_count / frames);
    return eg_alignment_new(graph, states, frames, 0, err);
}

/* Backward passes keep, by state, the cost of being there in the frame after and of everything from then on. */
static float *new_onward_costs(const eg_trellis *trellis) {
    const size_t end = trellis->graph->state_count;
    float *onward = g_new(float, end + 1);
    for (size_t state = 0; state < end; state++) onward[state] = INFINITY;
    onward[end] = (float)(trellis->by_frame[trellis->frames - 1].base - trellis->cost);
    return onward;
}

static void step_back(const eg_trellis *trellis, size_t frame, float *onward) {
    const eg_trellis_frame *at = &trellis->by_frame[frame];
    const float gained = frame ? (float)(at->base - at[-1].base) : 0;
    onward[trellis->graph->state_count] = INFINITY;
    for (size_t i = at[1].first_cell; frame + 1 < trellis->frames && i < at[2].first_cell; i++)
        onward[trellis->cells[i].state] = INFINITY;
    for (const eg_cell *cell = trellis->cells + at->first_cell; cell < trellis->cells + at[1].first_cell; cell++)
        onward[cell->state] = cell->emission - gained + cell->beta;
}

bool eg_forward_backward(eg_trellis *trellis, const eg_graph *graph, eg_scorer *scorer, double beam, const eg_run *run,
                         GError **err) {
    arrival final;
    trellis->sums_paths = true;
    if (!forward(trellis, graph, scorer, beam, &final, run, err)) return false;
    g_autofree float *onward = new_onward_costs(trellis);
    for (size_t frame = trellis->frames; frame-- > 0;) {
        for (size_t i = trellis->by_frame[frame].first_cell; i < trellis->by_frame[frame + 1].first_cell; i++) {
            eg_cell *cell = &trellis->cells[i];
            const eg_state *state = &graph->states[cell->state];
            cell->beta = state->loop_cost + onward[cell->state];
            for (const eg_arc *arc = graph->arcs + state->first_arc, *end = arc + state->arc_count; arc < end; arc++)
                cell->beta = add_costs(cell->beta, arc->cost + onward[arc->to]);
        }
        step_back(trellis, frame, onward);
        if (frame % 1024 == 0 && !eg_poll(run, EG_UNKNOWN_FRACTION, err)) return trellis->frames = 0, false;
    }
    return true;
}

bool eg_trellis_posteriors(const eg_trellis *trellis, float filler_weight, eg_posteriors *posteriors, GError **err) {
    const eg_graph *graph = trellis->graph;
    const float faintest = -logf(FAINTEST_POSTERIOR);
    g_autofree float *onward = new_onward_costs(trellis);
    for (size_t frame = trellis->frames; frame-- > 0;) {
        for (size_t i = trellis->by_frame[frame].first_cell; i < trellis->by_frame[frame + 1].first_cell; i++) {
            const eg_cell *cell = &trellis->cells[i];
            if (!(cell->alpha + cell->beta < faintest)) continue;
            const eg_state *state = &graph->states[cell->state];
            const float weight =
                filler_weight == 1 || eg_graph_word_of(graph, cell->state)->kind == EG_WORD ? 1 : filler_weight;
            double *moves = posteriors->moves + EG_OFFSETS * (size_t)state->transition;
            moves[EG_LOOP] += weight * expf(-(cell->alpha + state->loop_cost + onward[cell->state]));
            for (const eg_arc *arc = graph->arcs + state->first_arc, *end = arc + state->arc_count; arc < end; arc++)
                moves[arc->offset] += weight * expf(-(cell->alpha + arc->cost + onward[arc->to]));
            if (!eg_posteriors_add(posteriors, graph->table, state->senone, frame, 1,
                                   weight * expf(-(cell->alpha + cell->beta)), err))
                return false;
        }
        step_back(trellis, frame, onward);
    }
    return true;
}

static float quantity_of(const eg_trellis *trellis, const eg_cell *cell, double base, eg_trellis_quantity quantity) {
    if (quantity == EG_GAMMA) return expf(-(cell->alpha + cell->beta));
    return (float)fmin(quantity == EG_ALPHA ? base + cell->alpha : trellis->cost - base + cell->beta, EG_PRUNED);
}

eg_matrix *eg_trellis_matrix(const eg_trellis *trellis, eg_trellis_quantity quantity, GError **err) {
    if (quantity != EG_ALPHA && !trellis->sums_paths)
        return eg_fail_null(err, EG_ESTATE, "Viterbi gives only alpha; run fwdBwd for beta and gamma");
    eg_matrix *matrix = eg_matrix_new(trellis->frames, trellis->graph->state_count, err);
    for (size_t frame = 0; matrix && frame < trellis->frames; frame++) {
        float *row = eg_row(matrix, frame);
        const eg_trellis_frame *at = &trellis->by_frame[frame];
        for (size_t state = 0; quantity != EG_GAMMA && state < matrix->cols; state++) row[state] = EG_PRUNED;
        for (const eg_cell *cell = trellis->cells + at->first_cell; cell < trellis->cells + at[1].first_cell; cell++)
            row[cell->state] = quantity_of(trellis, cell, at->base, quantity);
    }
    return matrix;
}

bool eg_trellis_set_gamma(eg_trellis *trellis, const eg_matrix *gamma, GError **err) {
    if (gamma->rows != trellis->frames || gamma->cols != trellis->graph->state_count)
        return eg_fail(err, EG_ESHAPE, "gamma is %zux%zu, not %zux%zu", trellis->frames, trellis->graph->state_count,
                       gamma->rows, gamma->cols);
    for (size_t frame = 0; frame < trellis->frames; frame++) {
        size_t cell = trellis->by_frame[frame].first_cell;
        for (int32_t state = 0; state < (int32_t)gamma->cols; state++) {
            const bool is_kept = cell < trellis->by_frame[frame + 1].first_cell && trellis->cells[cell].state == state;
            const float value = eg_row(gamma, frame)[state];
            if (value < 0 || value > (is_kept ? 1.001F : 0))
                return eg_fail(err, EG_EARG,
                               "gamma must be from 0 to 1, and 0 outside the beam; it is %g in frame %zu, state %d",
                               value, frame, state);
            cell += is_kept;
        }
    }
    for (size_t frame = 0; frame < trellis->frames; frame++)
        for (size_t i = trellis->by_frame[frame].first_cell; i < trellis->by_frame[frame + 1].first_cell; i++)
            trellis->cells[i].beta = -logf(eg_row(gamma, frame)[trellis->cells[i].state]) - trellis->cells[i].alpha;
    return true;
}
