#include "core/pass/feature_mmi.h"

#include "tcl/bind/records.h"

static bool create(eg_call *c) {
    c->created = eg_feature_mmi_new(c->arg[0].object, c->opts, c->err);
    return c->created != nullptr;
}

static bool train(eg_call *c) {
    eg_pass_report report;
    return eg_feature_mmi_train(c->self, c->arg[0].object, c->opts, &report, c->run, c->err) &&
           eg_return_report(c, &report);
}

static const eg_method methods[] = {
    {"train",
     train,
     "Make one pass over a Denominator's utterances. The system does not change. The score is as for its accu.",
     {{"denominator", EG_OBJECT, "Denominator", "of a system whose description does not apply the offsets"}},
     {eg_feature_mmi_spec, &eg_feature_mmi_defaults, sizeof eg_feature_mmi_defaults},
     eg_pass_fields,
     "fmmi train den; sys.features matrix OFFSETS fmmi.matrix"},
    {}};

const eg_type eg_feature_mmi_type = {
    "FeatureMMI",
    "Feature-space MMI: learns an offset for each frame, from it and its neighbours, that makes the labels likelier "
    "than their rivals.",
    {.run = create,
     .doc = "Make one whose offsets are zero.",
     .args = {{"system", EG_OBJECT, "System", "whose codebooks' feature is moved"}},
     .opts = {eg_feature_mmi_shape_spec, &eg_feature_mmi_shape_defaults, sizeof eg_feature_mmi_shape_defaults},
     .example = "FeatureMMI fmmi sys -unitN 256"},
    {methods},
    .parts = (const eg_part[]){{"matrix", "FMatrix", "the weights, for the feature step offsets",
                                .offset = offsetof(eg_feature_mmi, weights), .read_only = true},
                               {}}};
