#include "core/search/phone_lookahead.h"

#include "core/am/scorers.h"

/* Each backward pass serves a stretch of frames, and starts EG_LOOKAHEAD_FRAMES beyond it. */
enum { STRETCH = 32, WINDOW = STRETCH + EG_LOOKAHEAD_FRAMES };

/* Keeps the loop from fitting anything with a string of very short phones. */
static constexpr float PHONE_COST = 8.0F;

typedef struct {
    eg_scorer base;
    const eg_phone_models *models;
    eg_scorer *states[EG_MAX_STREAMS]; /* by stream */
    float weight;
    size_t first, count; /* the stretch in `betas` */
    size_t scored;       /* `emissions` has the frames before this, each at its number modulo WINDOW */
    float *emissions, *betas, *onward, *by_senone;
} lookahead;

static void clear_lookahead(void *object) {
    lookahead *self = object;
    eg_unref(self->models);
    for (size_t i = 0; i < EG_MAX_STREAMS; i++) eg_unref(self->states[i]);
    g_free(self->emissions);
}

/* A row of betas has one more element, which stays zero, for senones with no state of their own. */
static float *betas_at(const lookahead *self, size_t frame) {
    return self->betas + (frame - self->first) * (self->models->state_count + 1);
}

static void step_back(const lookahead *self, size_t frame) {
    const eg_phone_models *models = self->models;
    const size_t states = models->state_count;
    const float *emissions = self->emissions + (frame + 1) % WINDOW * states, *after = betas_at(self, frame + 1);
    float *onward = self->onward, *betas = betas_at(self, frame), entry = INFINITY, least = INFINITY;
#pragma omp simd
    for (size_t s = 0; s < states; s++) onward[s] = emissions[s] + after[s];
#pragma omp simd
    for (size_t s = 0; s < states; s++) betas[s] = MIN(onward[s], onward[s + 1]);
    for (size_t phone = 0; phone < models->phone_count; phone++)
        entry = MIN(onward[models->first_states[phone]], entry);
    for (size_t phone = 1; phone <= models->phone_count; phone++) {
        const size_t last = models->first_states[phone] - 1;
        betas[last] = MIN(onward[last], entry + PHONE_COST);
    }
#pragma omp simd reduction(min : least)
    for (size_t s = 0; s < states; s++) least = MIN(betas[s], least);
#pragma omp simd
    for (size_t s = 0; s < states; s++) betas[s] -= least;
}

static void score_states(lookahead *self, size_t frame) {
    const size_t states = self->models->state_count;
    float *emissions = memset(self->emissions + frame % WINDOW * states, 0, states * sizeof *emissions);
    eg_scorer **scorer = self->states;
    self->base.evaluated = 0;
    for (const eg_phone_models *stream = self->models; stream; stream = stream->next_stream, scorer++) {
        const float *costs = (*scorer)->score(*scorer, frame, nullptr, 0), weight = stream->stream_weight;
#pragma omp simd
        for (size_t s = 0; s < states; s++) emissions[s] += weight * costs[s];
        self->base.evaluated += (*scorer)->evaluated;
    }
}

static void enter_stretch(lookahead *self, size_t frame) {
    const size_t states = self->models->state_count, first = frame - frame % STRETCH,
                 end = MIN(first + WINDOW, self->base.frames);
    if (first < self->first || self->scored < first) self->scored = first;
    for (; self->scored < end; self->scored++) score_states(self, self->scored);
    self->first = first;
    self->count = STRETCH;
    memset(betas_at(self, end - 1), 0, states * sizeof(float));
    for (size_t t = end - 1; t-- > first;) step_back(self, t);
}

static const float *score_ahead(eg_scorer *base, size_t frame, [[maybe_unused]] const int32_t *active,
                                [[maybe_unused]] size_t active_count) {
    lookahead *self = (lookahead *)base;
    if (frame - self->first >= self->count) enter_stretch(self, frame);
    const float *betas = betas_at(self, frame), weight = self->weight;
    const int32_t *state_of = self->models->state_of;
    for (size_t state = 0; state <= self->models->state_count; state++) self->onward[state] = weight * betas[state];
    for (size_t senone = 0; senone < base->senones; senone++) self->by_senone[senone] = self->onward[state_of[senone]];
    return self->by_senone;
}

eg_scorer *eg_phone_lookahead_new(const eg_phone_models *models, double weight, GError **err) {
    const size_t row = models->state_count + 1;
    eg_auto lookahead *self = eg_object_new(sizeof *self, clear_lookahead);
    *self =
        (lookahead){{.senones = models->senone_count, .score = score_ahead}, eg_ref(models), .weight = (float)weight};
    eg_scorer **scorer = self->states;
    for (const eg_phone_models *stream = models; stream; stream = stream->next_stream)
        if (!(*scorer++ = eg_block_scorer_new(stream->mixtures, nullptr, EG_DENSE_BLOCK, false, err))) return nullptr;
    if (!(self->emissions = eg_alloc((2 * WINDOW + 1) * row + models->senone_count, sizeof(float), err)))
        return nullptr;
    self->betas = self->emissions + WINDOW * row;
    self->onward = self->betas + WINDOW * row;
    self->by_senone = self->onward + row;
    return eg_ref(self);
}

bool eg_phone_lookahead_start(eg_scorer *base, const eg_matrix *const *features, GError **err) {
    lookahead *self = (lookahead *)base;
    for (size_t i = 0; i < EG_MAX_STREAMS && self->states[i]; i++)
        if (!eg_block_scorer_start(self->states[i], features, err)) return false;
    base->frames = features[0]->rows;
    self->first = self->count = self->scored = 0;
    return true;
}
