#include "core/pass/bottleneck_pass.h"

#include "tcl/bind/records.h"

typedef struct {
    eg_system *system;
    char *feature;
    eg_bottleneck *net;
} bottleneck;

static void clear_bottleneck(void *object) {
    bottleneck *self = object;
    eg_unref(self->system);
    g_free(self->feature);
    eg_unref(self->net);
}

static bool create(eg_call *c) {
    const eg_system *system = c->arg[0].object;
    const eg_pipeline *pipeline = eg_system_features(system)->pipeline;
    eg_auto eg_mixtures *mixtures = eg_mixtures_of(eg_system_distribs(system), c->err);
    const eg_node *node =
        mixtures && eg_pipeline_check(pipeline, c->err) ? eg_pipeline_need(pipeline, c->arg[1].text, c->err) : nullptr;
    eg_bottleneck *net = node ? eg_bottleneck_new(node->form.cols, mixtures->distrib_count, c->opts, c->err) : nullptr;
    if (!net) return false;
    bottleneck *self = c->created = eg_object_new(sizeof *self, clear_bottleneck);
    *self = (bottleneck){eg_ref(system), g_strdup(c->arg[1].text), net};
    return true;
}

static bool train(eg_call *c) {
    const bottleneck *self = c->self;
    eg_pass_report report;
    return eg_bottleneck_pass(self->net, self->system, self->feature, c->arg[0].object, c->opts, &report, c->run,
                              c->err) &&
           eg_return_report(c, &report);
}

static bool store(eg_call *c) {
    const bottleneck *self = c->self;
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i + 1 < self->net->layer_count; i++) {
        g_ptr_array_add(names, g_strdup_printf("%s%zu", c->arg[0].text, i + 1));
        eg_auto eg_matrix *matrix = eg_bottleneck_matrix(self->net, i, c->err);
        if (!matrix || !eg_feature_set_put_matrix(eg_system_features(self->system), names->pdata[i], matrix, c->err))
            return false;
    }
    Tcl_Obj *list = eg_tcl_list();
    for (size_t i = 0; i < names->len; i++) eg_tcl_append(list, eg_tcl_text(names->pdata[i]));
    return eg_return(c, list);
}

static const eg_method methods[] = {
    {"train",
     train,
     "Make one pass along labels. The system does not change. The score is minus the log posterior of a frame's class.",
     {{"labels", EG_OBJECT, "Labels", "of a corpus"}},
     {eg_bottleneck_pass_spec, &eg_bottleneck_pass_defaults, sizeof eg_bottleneck_pass_defaults},
     eg_pass_fields,
     "net train labels -rate 0.002 -lastRate 0"},
    {"store",
     store,
     "Give the system's features the matrices, and return their names: one for each step layer, and the last for a "
     "matmul.",
     {{"prefix", EG_TEXT, nullptr, "of the names, which end in 1, 2 and so on"}},
     .example = "net store LAYER"},
    {}};

const eg_type eg_bottleneck_type = {
    "Bottleneck",
    "A non-linear counterpart of LDA: layers of rectified units that end in a narrow feature, which is trained to tell "
    "a system's distributions apart.",
    {.run = create,
     .doc = "Make one with seeded random weights.",
     .args = {{"system", EG_OBJECT, "System", "whose distributions are the classes"},
              {"feature", EG_TEXT, nullptr, "what the first layer sees, with variances of about 1"}},
     .opts = {eg_bottleneck_spec, &eg_bottleneck_defaults, sizeof eg_bottleneck_defaults},
     .example = "Bottleneck net sys AROUND -unitN 256"},
    {methods},
    .parts = (const eg_part[]){{"system", "System", "what it is for", .offset = offsetof(bottleneck, system)}, {}}};
