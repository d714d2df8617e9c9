#include "tcl/bind/estimator.h"

void eg_estimator_clear(void *object) {
    eg_estimator *self = object;
    eg_unref(self->system);
    g_free(self->feature);
    eg_unref(self->tally);
}

/* Adds the estimator's sums to `more`, which takes their place. */
static bool absorb(eg_estimator *self, eg_tally *more, GError **err) {
    if (self->tally && !eg_tally_merge(more, self->tally, err)) return false;
    eg_assign(&self->tally, more);
    return true;
}

eg_pass eg_accu_pass(const eg_call *c, const eg_system *system) {
    const eg_accu_opts *opts = c->opts;
    eg_pass pass = eg_pass_along(system, &c->arg[0]);
    pass.filler_weight = (float)opts->silence_weight;
    pass.left_out = 1 - opts->fraction;
    return pass;
}

bool eg_estimator_accu(eg_call *c, const eg_tally_shape *shape, const eg_pass *how) {
    eg_estimator *self = c->self;
    if (self->tally && !eg_tally_check(self->tally, shape, c->err)) return false;
    eg_pass pass = eg_accu_pass(c, self->system);
    pass.feature = how->feature;
    pass.gather = how->gather;
    pass.merge = eg_tally_merge;
    pass.context = how->context;
    eg_pass_report report;
    eg_auto eg_tally *sum = eg_pass_sum(&pass, &report, c->run, c->err);
    return sum && absorb(self, sum, c->err) && eg_return_report(c, &report);
}

bool eg_estimator_empty(eg_call *c) {
    eg_assign(&((eg_estimator *)c->self)->tally, nullptr);
    return true;
}

bool eg_estimator_add(eg_call *c) {
    eg_estimator *self = c->self;
    const eg_estimator *other = c->arg[0].object;
    if (!other->tally) return true;
    eg_tally_shape shape;
    eg_auto eg_tally *sum = self->describe(self, &shape, c->err) ? eg_tally_new(&shape, c->err) : nullptr;
    return sum && eg_tally_merge(sum, other->tally, c->err) && absorb(self, sum, c->err);
}

bool eg_estimator_save(eg_call *c) {
    const eg_tally *tally = ((const eg_estimator *)c->self)->tally;
    return tally ? eg_tally_save(tally, c->arg[0].text, c->err) : eg_tally_check(nullptr, nullptr, c->err);
}

bool eg_estimator_load(eg_call *c) {
    eg_estimator *self = c->self;
    eg_tally_shape shape;
    eg_auto eg_tally *loaded =
        self->describe(self, &shape, c->err) ? eg_tally_load(&shape, c->arg[0].text, c->err) : nullptr;
    if (loaded) eg_assign(&self->tally, loaded);
    return loaded != nullptr;
}
