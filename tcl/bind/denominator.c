#include "core/pass/denominator.h"

#include "core/am/discriminate.h"
#include "tcl/bind/statistics.h"

static bool create(eg_call *c) {
    c->created = eg_denominator_new(c->arg[0].object, c->arg[1].object, c->run, c->err);
    return c->created != nullptr;
}

static bool check_statistics(const eg_call *c, GError **err) {
    const eg_denominator *self = c->self;
    if (c->arg[0].object == c->arg[1].object)
        return eg_fail(err, EG_EARG, "the numerator and the denominator need a Statistics each");
    for (size_t i = 0; i < 2; i++) {
        const eg_statistics *given = c->arg[i].object;
        if (given->system != self->system) return eg_fail(err, EG_EARG, "those Statistics are of another system");
        if (given->stats && !eg_stats_check(given->stats, self->system, err)) return false;
    }
    return true;
}

static bool accu(eg_call *c) {
    if (!check_statistics(c, c->err)) return false;
    eg_pass_report report;
    eg_auto eg_mmi_stats *sums = eg_denominator_stats(c->self, 1 - *(const double *)c->opts, &report, c->run, c->err);
    if (!sums) return false;
    eg_stats *const parts[] = {sums->numerator, sums->denominator};
    for (size_t i = 0; i < 2; i++) {
        eg_statistics *into = c->arg[i].object;
        if (into->stats && !eg_stats_merge(parts[i], into->stats, c->err)) return false;
        eg_assign(&into->stats, parts[i]);
    }
    return eg_return_report(c, &report);
}

static bool update(eg_call *c) {
    const eg_statistics *numerator = c->arg[0].object, *denominator = c->arg[1].object;
    if (!check_statistics(c, c->err)) return false;
    if (!numerator->stats || !denominator->stats)
        return eg_fail(c->err, EG_ESTATE, "the statistics are empty; accumulate or load some first");
    return eg_discriminate(numerator->system, numerator->stats, denominator->stats, c->opts, c->err);
}

static bool count_rivals(eg_call *c) {
    const eg_denominator *self = c->self;
    size_t frames = 0, cells = 0;
    for (eg_rivals **each = self->lattices; each < self->lattices + self->labels->corpus->count; each++)
        if (*each) frames += (*each)->frames, cells += (*each)->starts[(*each)->frames];
    return eg_return_real(c, (double)cells / (double)MAX(frames, 1));
}

static bool clear(eg_call *c) {
    const eg_denominator *self = c->self;
    for (size_t i = 0; i < self->labels->corpus->count; i++) eg_assign((void *)&self->lattices[i], nullptr);
    return true;
}

static const double all_utterances = 1;
static const eg_opt accu_spec[] = {
    {"-fraction", EG_REAL, 0, 1e-6, 1, "use only this share of the labels' utterances, evenly spread"}, {}};

#define BOTH_STATISTICS                                                                                                \
    {{"numerator", EG_OBJECT, "Statistics", "where the labels' senones have too little of the posterior"},             \
     {"denominator", EG_OBJECT, "Statistics", "where their rivals have it"}}

static const eg_method methods[] = {
    {"accu",
     accu,
     "Add the statistics of boosted MMI, in parallel. The score is minus the log posterior of the labels, for a frame.",
     BOTH_STATISTICS,
     {accu_spec, &all_utterances, sizeof all_utterances},
     eg_pass_fields,
     "den accu [Statistics own sys] [Statistics rivals sys]; den update own rivals"},
    {"update",
     update,
     "Move the Gaussians in use by extended Baum-Welch. The statistics stay until they are cleared.",
     BOTH_STATISTICS,
     {eg_discriminate_spec, &eg_discriminate_defaults, sizeof eg_discriminate_defaults}},
    {"density", count_rivals, "How many senones the lattices have in a frame, on average."},
    {"clear", clear, "Forget the lattices, so that the next pass makes them anew."},
    {}};

static void get_settings(const eg_target *self, void *settings) {
    *(eg_denominator_opts *)settings = ((const eg_denominator *)self->object)->opts;
}

static bool set_settings(const eg_target *self, const void *settings, [[maybe_unused]] GError **err) {
    ((eg_denominator *)self->object)->opts = *(const eg_denominator_opts *)settings;
    return true;
}

const eg_type eg_denominator_type = {
    "Denominator",
    "What discriminative training sets against a corpus's labels: a bigram of senones, and a lattice of them for each "
    "utterance.",
    {.run = create,
     .doc = "Count the bigram along labels, which it keeps as they are now. The first pass makes the lattices.",
     .args = {{"system", EG_OBJECT, "System", "what is trained"}, {"labels", EG_OBJECT, "Labels", "what was said"}},
     .example = "Denominator den sys labels -boost 0.1"},
    {methods},
    .settings = {eg_denominator_spec, sizeof(eg_denominator_opts), get_settings, set_settings,
                 &eg_denominator_defaults},
    .parts =
        (const eg_part[]){{"system", "System", "what is trained", .offset = offsetof(eg_denominator, system)}, {}}};
