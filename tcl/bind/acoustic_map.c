#include "core/adapt/acoustic_map.h"

#include "tcl/bind/estimator.h"

typedef struct {
    eg_estimator base;
    eg_matrix *from[2]; /* by the side that they map from; null until computed */
} mapper;

static void clear_mapper(void *object) {
    eg_estimator_clear(object);
    eg_unref(((mapper *)object)->from[EG_MAP_CLEAN]);
    eg_unref(((mapper *)object)->from[EG_MAP_CHANNEL]);
}

static eg_map_layout *layout_of(const eg_estimator *self, GError **err) {
    return eg_map_layout_new(self->system, self->feature, err);
}

static bool describe(const eg_estimator *self, eg_tally_shape *shape, GError **err) {
    eg_auto eg_map_layout *layout = layout_of(self, err);
    if (layout) *shape = layout->shape;
    return layout != nullptr;
}

static bool create(eg_call *c) {
    mapper *self = c->created = eg_object_new(sizeof *self, clear_mapper);
    self->base = (eg_estimator){eg_ref(c->arg[0].object), g_strdup(c->arg[1].text), .describe = describe};
    return true;
}

static bool accu(eg_call *c) {
    const eg_estimator *self = c->self;
    eg_auto eg_map_layout *layout = layout_of(self, c->err);
    if (!layout) return false;
    layout->side = c->arg[1].integer;
    return eg_estimator_accu(c, &layout->shape,
                             &(eg_pass){.feature = self->feature, .gather = eg_map_gather, .context = layout});
}

typedef struct {
    size_t used, starved;
} report;
static const eg_opt report_fields[] = {
    {"prototypeN", EG_SIZE, offsetof(report, used), .doc = "states with enough frames on both sides"},
    {"starvedN", EG_SIZE, offsetof(report, starved), .doc = "those left out"},
    {}};

static bool compute(eg_call *c) {
    mapper *self = c->self;
    const eg_tally *tally = self->base.tally;
    eg_auto eg_map_layout *layout = layout_of(&self->base, c->err);
    eg_auto eg_matrix *forward = layout ? eg_map_compute(layout, tally, EG_MAP_CHANNEL, c->opts, c->err) : nullptr;
    eg_auto eg_matrix *reverse = forward ? eg_map_compute(layout, tally, EG_MAP_CLEAN, c->opts, c->err) : nullptr;
    if (!reverse) return false;
    eg_assign(&self->from[EG_MAP_CHANNEL], forward);
    eg_assign(&self->from[EG_MAP_CLEAN], reverse);
    return eg_return_report(c, &(report){forward->rows, eg_symbols_count(layout->states) - forward->rows});
}

static bool states(eg_call *c) {
    eg_auto eg_map_layout *layout = layout_of(c->self, c->err);
    return layout && eg_return(c, eg_tcl_names(layout->states));
}

static const eg_accu_opts accu_defaults = {.silence_weight = 1, .fraction = 1};
static const eg_opt accu_spec[] = {EG_ACCU_ROWS, {}};

static const eg_method methods[] = {
    {"accu",
     accu,
     "Add the frames of an alignment to one side's prototypes, in parallel.",
     {EG_ALIGNED_ARG, {"side", EG_CHOICE, EG_MAP_SIDES, "where the speech comes from"}},
     {accu_spec, &accu_defaults, sizeof accu_defaults},
     eg_pass_fields,
     "map accu trainLabels clean; map accu phoneLabels channel"},
    {"compute", compute, "Find the forward and the reverse matrix. The system does not change.",
     .opts = {eg_map_spec, &eg_map_defaults, sizeof eg_map_defaults}, .returns = report_fields,
     .example = "map compute; egret::addMapping sys map.forward"},
    {"states", states, "The phone and the root of each row of the prototypes."},
    EG_ESTIMATOR_METHODS("AcousticMap"),
    {}};

static void *get_side(const eg_estimator *self, eg_map_side side, GError **err) {
    eg_auto eg_map_layout *layout = layout_of(self, err);
    return layout ? eg_map_prototypes(layout, self->tally, side, err) : nullptr;
}

static bool put_side(eg_estimator *self, eg_map_side side, const eg_matrix *prototypes, GError **err) {
    eg_auto eg_map_layout *layout = layout_of(self, err);
    eg_auto eg_tally *tally = layout ? eg_map_with_prototypes(layout, self->tally, side, prototypes, err) : nullptr;
    if (tally) eg_assign(&self->tally, tally);
    return tally != nullptr;
}

static void *get_clean(const eg_target *self, GError **err) { return get_side(self->object, EG_MAP_CLEAN, err); }
static void *get_channel(const eg_target *self, GError **err) { return get_side(self->object, EG_MAP_CHANNEL, err); }

static bool put_clean(const eg_target *self, void *copy, GError **err) {
    return put_side(self->object, EG_MAP_CLEAN, copy, err);
}

static bool put_channel(const eg_target *self, void *copy, GError **err) {
    return put_side(self->object, EG_MAP_CHANNEL, copy, err);
}

static const eg_part parts[] = {
    EG_ESTIMATOR_SYSTEM,
    {"clean", "FMatrix", "a row for each state: its frames, means and variances", get_clean, .put = put_clean},
    {"channel", "FMatrix", "the same, for the channel", get_channel, .put = put_channel},
    {"forward", "FMatrix", "from the last compute: makes the step map take the channel's frames to clean ones",
     .offset = offsetof(mapper, from[EG_MAP_CHANNEL]), .read_only = true},
    {"reverse", "FMatrix", "the same, from clean frames to the channel's",
     .offset = offsetof(mapper, from[EG_MAP_CLEAN]), .read_only = true},
    {}};

static void get_settings(const eg_target *self, void *shown) {
    *(const char **)shown = ((const eg_estimator *)self->object)->feature;
}

static const eg_opt rows[] = {{"-feature", EG_TEXT, 0, .doc = "what is mapped", .read_only = true}, {}};

const eg_type eg_acoustic_map_type = {
    "AcousticMap",
    "A mapping of frames between clean speech and a channel, from a Gaussian for each context-independent state in "
    "each.",
    {.run = create,
     .doc = "Make one with empty statistics.",
     .args = {{"system", EG_OBJECT, "System", "whose phones' states get prototypes"},
              {"feature", EG_TEXT, nullptr, "what is mapped: one in the system's description"}},
     .example = "AcousticMap map sys [egret::mappingFeature sys]"},
    {methods},
    .settings = {rows, sizeof(const char *), get_settings},
    .parts = parts};
