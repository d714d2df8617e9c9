#include "core/search/background.h"

#include "core/search/phone_models.h"

enum { CONTEXTS = 40, POLL_FRAMES = 1 << 14 };

struct eg_background {
    size_t stream_count;
    float weights[EG_MAX_STREAMS];
    eg_phone_models *models[EG_MAX_STREAMS];
};

static void clear_background(void *object) {
    eg_background *background = object;
    for (size_t stream = 0; stream < background->stream_count; stream++) eg_unref(background->models[stream]);
}

/* Lets the table see each phone between a spread of neighbours. A phone that has no models is in no transcript that
 * can be aligned, and is passed over. */
static void visit_contexts(eg_hmm_table *table) {
    const size_t count = eg_symbols_count(table->system->dictionary->phones), contexts = MIN(count, CONTEXTS);
    for (size_t phone = 0; phone < count; phone++)
        for (size_t i = 0; i < contexts; i++) {
            const size_t left = i * count / contexts, right = (7 * left + phone) % count;
            const eg_unit units[] = {{(int16_t)left}, {(int16_t)phone}, {(int16_t)right}};
            (void)eg_hmm_table_find_once(table, units, G_N_ELEMENTS(units), 1, table->silence, table->silence, nullptr);
        }
}

eg_background *eg_background_new(const eg_system *system, GError **err) {
    eg_auto eg_hmm_table *table = eg_hmm_table_new(system, err);
    const eg_unit silence = {(int16_t)(table ? table->silence : 0)};
    if (!table || eg_hmm_table_find_once(table, &silence, 1, 0, silence.phone, silence.phone, err) < 0) return nullptr;
    visit_contexts(table);
    eg_auto eg_background *background = eg_object_new(sizeof *background, clear_background);
    background->stream_count = table->stream_count;
    for (size_t stream = 0; stream < table->stream_count; stream++) {
        background->weights[stream] = table->stream_weights[stream];
        if (!(background->models[stream] = eg_phone_models_of_stream(table, stream, err))) return nullptr;
    }
    return eg_ref(background);
}

static float least_cost(const eg_background *background, eg_scorer *const *scorers, size_t frame, float *sums) {
    const size_t states = background->models[0]->state_count;
    memset(sums, 0, states * sizeof *sums);
    for (size_t stream = 0; stream < background->stream_count; stream++) {
        const float *own = scorers[stream]->score(scorers[stream], frame, nullptr, 0);
        const float weight = background->weights[stream];
#pragma omp simd
        for (size_t i = 0; i < states; i++) sums[i] += weight * own[i];
    }
    float least = INFINITY;
#pragma omp simd reduction(min : least)
    for (size_t i = 0; i < states; i++) least = sums[i] < least ? sums[i] : least;
    return least;
}

bool eg_background_costs(const eg_background *background, eg_scorer **scorers, const eg_matrix *const *features,
                         float *costs, const eg_run *run, GError **err) {
    for (size_t stream = 0; stream < background->stream_count; stream++) {
        if (!scorers[stream])
            scorers[stream] =
                eg_block_scorer_new(background->models[stream]->mixtures, nullptr, EG_DENSE_BLOCK, false, err);
        if (!scorers[stream] || !eg_block_scorer_start(scorers[stream], features, err)) return false;
    }
    const size_t states = background->models[0]->state_count;
    const float choice = logf((float)states);
    g_autofree float *sums = g_new(float, states);
    for (size_t frame = 0; frame < features[0]->rows; frame++) {
        if ((frame + 1) % POLL_FRAMES == 0 && !eg_poll(run, EG_UNKNOWN_FRACTION, err)) return false;
        costs[frame] = least_cost(background, scorers, frame, sums) + choice;
    }
    return true;
}
