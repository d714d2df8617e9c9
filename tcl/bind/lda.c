#include "core/adapt/lda.h"

#include "tcl/bind/estimator.h"

typedef struct {
    eg_estimator base;
    eg_lda_result *result; /* null until computed */
} analysis;

static void clear_analysis(void *object) {
    eg_estimator_clear(object);
    eg_unref(((analysis *)object)->result);
}

static bool describe(const eg_estimator *self, eg_tally_shape *shape, GError **err) {
    eg_lda lda;
    if (!eg_lda_describe(self->system, self->feature, &lda, err)) return false;
    *shape = lda.shape;
    return true;
}

static bool create(eg_call *c) {
    analysis *self = c->created = eg_object_new(sizeof *self, clear_analysis);
    self->base = (eg_estimator){eg_ref(c->arg[0].object), g_strdup(c->arg[1].text), .describe = describe};
    return true;
}

static bool accu(eg_call *c) {
    const eg_estimator *self = c->self;
    eg_lda lda;
    return eg_lda_describe(self->system, self->feature, &lda, c->err) &&
           eg_estimator_accu(c, &lda.shape,
                             &(eg_pass){.feature = self->feature, .gather = eg_lda_gather, .context = &lda});
}

static bool compute(eg_call *c) {
    analysis *self = c->self;
    eg_lda lda;
    if (!eg_lda_describe(self->base.system, self->base.feature, &lda, c->err)) return false;
    eg_auto eg_lda_result *result = eg_lda_compute(&lda, self->base.tally, c->opts, c->err);
    if (!result) return false;
    eg_assign(&self->result, result);
    return eg_return_report(c, &result->report);
}

static const eg_accu_opts accu_defaults = {.silence_weight = 0, .fraction = 1};
static const eg_opt accu_spec[] = {EG_ACCU_ROWS, {}};

static const eg_method methods[] = {
    {"accu",
     accu,
     "Add the frames of an alignment, in parallel.",
     {EG_ALIGNED_ARG},
     {accu_spec, &accu_defaults, sizeof accu_defaults},
     eg_pass_fields,
     "lda accu labels -silenceWeight 0.1"},
    {"compute", compute, "Find the matrix and the eigenvalues. The system does not change.",
     .opts = {eg_lda_spec, &eg_lda_defaults, sizeof eg_lda_defaults}, .returns = eg_lda_fields,
     .example = "lda compute -dimN 40; sys.features matrix LDA lda.matrix"},
    EG_ESTIMATOR_METHODS("LDA"),
    {}};

static void *get_scatter(const eg_estimator *self, eg_scatter which, GError **err) {
    eg_lda lda;
    return self->tally && eg_lda_describe(self->system, self->feature, &lda, err)
               ? eg_lda_scatter(&lda, self->tally, which, err)
               : nullptr;
}

static void *get_within(const eg_target *self, GError **err) { return get_scatter(self->object, EG_WITHIN, err); }
static void *get_between(const eg_target *self, GError **err) { return get_scatter(self->object, EG_BETWEEN, err); }
static void *get_total(const eg_target *self, GError **err) { return get_scatter(self->object, EG_TOTAL, err); }

static void *get_matrix(const eg_target *self, [[maybe_unused]] GError **err) {
    const eg_lda_result *result = ((const analysis *)self->object)->result;
    return result ? eg_ref(result->matrix) : nullptr;
}

static void *get_values(const eg_target *self, [[maybe_unused]] GError **err) {
    const eg_lda_result *result = ((const analysis *)self->object)->result;
    return result ? eg_ref(result->values) : nullptr;
}

static const eg_part parts[] = {
    EG_ESTIMATOR_SYSTEM,
    {"within", "FMatrix", "the covariance of frames about their classes' means", get_within, .read_only = true},
    {"between", "FMatrix", "the covariance of those means", get_between, .read_only = true},
    {"total", "FMatrix", "the covariance of all frames", get_total, .read_only = true},
    {"matrix", "FMatrix", "from the last compute: a row for each dimension kept", get_matrix, .read_only = true},
    {"eigenvalues", "FVector", "from the last compute: all of them, falling", get_values, .read_only = true},
    {}};

typedef struct {
    const char *feature;
    double frames;
} settings;

static void get_settings(const eg_target *self, void *shown) {
    const eg_estimator *base = self->object;
    *(settings *)shown = (settings){base->feature, eg_lda_frames(base->tally)};
}

static const eg_opt rows[] = {EG_SHOWN("-feature", EG_TEXT, settings, feature, "what is analysed"),
                              EG_SHOWN("-frameN", EG_REAL, settings, frames, "the weight of the frames accumulated"),
                              {}};

const eg_type eg_lda_type = {
    "LDA",
    "Linear discriminant analysis: the directions of a feature that best tell a system's distributions apart.",
    {.run = create,
     .doc = "Make one with empty statistics.",
     .args = {{"system", EG_OBJECT, "System", "whose distributions are the classes"},
              {"feature", EG_TEXT, nullptr, "what is analysed, such as stacked cepstra"}},
     .example = "LDA lda sys STACKED"},
    {methods},
    .settings = {rows, sizeof(settings), get_settings},
    .parts = parts};
