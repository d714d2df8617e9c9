#include "core/am/scorers.h"
#include "core/am/update.h"
#include "tcl/bind/records.h"

static bool create(eg_call *c) {
    c->created = eg_distrib_set_new(c->arg[0].object);
    return true;
}

static bool save(eg_call *c) { return eg_distrib_set_save(c->self, c->arg[0].text, c->err); }
static bool load(eg_call *c) { return eg_distrib_set_load(c->self, c->arg[0].text, c->err); }

static bool split(eg_call *c) {
    size_t total = 0;
    return eg_split(c->self, c->arg[0].size, c->opts, &total, c->err) && eg_return_size(c, total);
}

/* Of the current features; it lasts until the call ends. */
static eg_scorer *start_scorer(eg_call *c, bool selective) {
    eg_distrib_set *set = c->self;
    const eg_mixtures *mixtures = eg_call_keep(c, eg_mixtures_of(set, c->err));
    if (!mixtures) return nullptr;
    g_autofree const eg_matrix **features = g_new(const eg_matrix *, mixtures->feature_count);
    for (size_t i = 0; i < mixtures->feature_count; i++)
        if (!(features[i] = eg_feature_set_need(set->codebooks->features, mixtures->features[i], c->err)))
            return nullptr;
    eg_scorer *scorer = eg_call_keep(c, eg_block_scorer_new(mixtures, nullptr, EG_DENSE_BLOCK, selective, c->err));
    return scorer && eg_block_scorer_start(scorer, features, c->err) ? scorer : nullptr;
}

static bool score_all(eg_call *c) {
    eg_scorer *scorer = start_scorer(c, false);
    eg_auto eg_matrix *costs = scorer ? eg_scorer_costs(scorer, c->run, c->err) : nullptr;
    return costs && eg_matrix_assign(c->arg[0].object, costs, c->err);
}

static const eg_method methods[] = {
    {"add",
     eg_bind_add,
     "Add a distribution, with equal weights.",
     {{"name", EG_TEXT, nullptr, "any name"}, {"codebook", EG_TEXT, nullptr, "the name of its codebook"}},
     .example = "dss add AH-m AH-m",
     .data = &eg_distrib_records},
    EG_FILE_METHODS(&eg_distrib_records),
    {"save", save, "Save the weights.", EG_FILE_ARG("any name")},
    {"load", load, "Load the weights of all its distributions. Load the codebooks first.", EG_FILE_ARG("from save")},
    {"split",
     split,
     "Grow the codebooks by splitting their heaviest Gaussians, and return how many there are then.",
     {{"gaussianN", EG_SIZE, nullptr, "how many are wanted in all; there are fewer if the data cannot support them",
       .lowest = 1, .highest = 1e8}},
     {eg_split_spec, &eg_split_defaults, sizeof eg_split_defaults},
     .example = "sys.distribs split 2000"},
    {"scores",
     score_all,
     "Score the current features with every distribution.",
     {{"matrix", EG_OBJECT, "FMatrix", "gets a row for each frame, and a column for each distribution"}},
     .example = "sys.features eval hello.wav; sys.distribs scores [FMatrix m]"},
    {}};

static const eg_symbols *distrib_names(const void *self) { return ((const eg_distrib_set *)self)->names; }

const eg_type eg_distrib_set_type = {
    "DistribSet",
    "Distributions: mixture weights over a codebook. Any number may share one.",
    {.run = create, .doc = "Make an empty set.", .args = {{"codebooks", EG_OBJECT, "CodebookSet", "the Gaussians"}}},
    {methods},
    .parts =
        (const eg_part[]){{"codebooks", "CodebookSet", "the Gaussians", .offset = offsetof(eg_distrib_set, codebooks)},
                          {}},
    .item_type = "Distrib",
    .item_names = distrib_names};

static void *get_weights(const eg_target *self, GError **err) {
    const eg_matrix *weights = eg_distrib_at(self->object, self->item)->weights;
    return eg_matrix_from(weights->data, 1, weights->cols, err);
}

static bool put_weights(const eg_target *self, void *copy, GError **err) {
    const eg_matrix *weights = copy;
    return eg_distrib_set_weights(self->object, self->item, weights->data, weights->cols, err);
}

static bool distrib_assign(eg_call *c) {
    return put_weights(&(eg_target){nullptr, c->self, c->item},
                       eg_distrib_at(c->arg[0].object, c->arg[0].target.item)->weights, c->err);
}

static bool distrib_scores(eg_call *c) {
    eg_scorer *scorer = start_scorer(c, true);
    if (!scorer) return false;
    g_autofree float *costs = g_new(float, scorer->frames + 1);
    for (size_t frame = 0; frame < scorer->frames; frame++)
        costs[frame] = scorer->score(scorer, frame, &c->item, 1)[c->item];
    return eg_return(c, eg_tcl_floats(costs, scorer->frames));
}

static const eg_method distrib_methods[] = {
    EG_RECORD_METHOD(&eg_distrib_records),
    {":=",
     distrib_assign,
     "Copy another distribution's weights.",
     {{"distrib", EG_OBJECT, "Distrib", "with equally many"}}},
    {"scores", distrib_scores, "Its cost for each frame of the current features, as a list."},
    {}};

typedef struct {
    const char *name, *codebook;
    double frames;
} distrib_settings;

static void get_distrib(const eg_target *self, void *settings) {
    const eg_distrib_set *set = self->object;
    const eg_distrib *distrib = eg_distrib_at(set, self->item);
    *(distrib_settings *)settings =
        (distrib_settings){eg_symbols_name(set->names, self->item),
                           eg_symbols_name(set->codebooks->names, distrib->book), distrib->frames};
}

static const eg_opt distrib_rows[] = {
    EG_SHOWN("-name", EG_TEXT, distrib_settings, name, "its name"),
    EG_SHOWN("-codebook", EG_TEXT, distrib_settings, codebook, "the name of its codebook"),
    EG_SHOWN("-frameN", EG_REAL, distrib_settings, frames, "its occupancy at the last update"),
    {}};

const eg_type eg_distrib_type = {
    "Distrib", "One distribution of a DistribSet.", .methods = {distrib_methods},
    .settings = {distrib_rows, sizeof(distrib_settings), get_distrib},
    .parts = (const eg_part[]){{"weights", "FVector", "one for each Gaussian; when set, they are scaled to sum to 1",
                                get_weights, .put = put_weights},
                               {}}};
