#include "core/adapt/mllr.h"
#include "tcl/bind/numbers.h"
#include "tcl/bind/statistics.h"

typedef struct {
    eg_mllr *mllr;
    eg_statistics *statistics;
} adapter;

static void clear_adapter(void *object) {
    eg_unref(((adapter *)object)->mllr);
    eg_unref(((adapter *)object)->statistics);
}

static bool create(eg_call *c) {
    adapter *self = c->created = eg_object_new(sizeof *self, clear_adapter);
    *self = (adapter){eg_mllr_new(c->arg[0].object), eg_statistics_new(c->arg[0].object)};
    return true;
}

static eg_mllr *mllr_of(const eg_call *c) { return ((const adapter *)c->self)->mllr; }

static bool accu(eg_call *c) { return eg_statistics_accu(c, ((adapter *)c->self)->statistics); }

static bool clear(eg_call *c) {
    eg_assign(&((adapter *)c->self)->statistics->stats, nullptr);
    return true;
}

static bool update(eg_call *c) {
    const adapter *self = c->self;
    const eg_statistics *from = c->arg[0].given ? c->arg[0].object : self->statistics;
    eg_mllr_report report;
    if (!eg_mllr_update(self->mllr, from->stats, c->opts, &report, c->run, c->err)) return false;
    if (report.matrices > 0 && !c->arg[0].given) clear(c);
    return eg_return_report(c, &report);
}

static bool count_steps(eg_call *c) { return eg_return_size(c, mllr_of(c)->steps->len); }

static bool undo(eg_call *c) {
    return eg_mllr_undo(mllr_of(c), *(const bool *)c->opts ? SIZE_MAX : 1, c->err) && count_steps(c);
}
static bool save(eg_call *c) { return eg_mllr_save(mllr_of(c), c->arg[0].text, c->err); }
static bool load(eg_call *c) { return eg_mllr_load(mllr_of(c), c->arg[0].text, c->err) && count_steps(c); }

static const eg_mllr_step *need_step(const eg_call *c) {
    const GPtrArray *steps = mllr_of(c)->steps;
    const int index = *(const int *)c->opts;
    if (steps->len == 0) return eg_fail_null(c->err, EG_ESTATE, "there are no transforms; update or load first");
    if (index < 0) return steps->pdata[steps->len - 1];
    return eg_numbers_check_index("step", (size_t)index, steps->len, c->err) ? steps->pdata[index] : nullptr;
}

static bool list_tree(eg_call *c) {
    const eg_mllr_step *step = need_step(c);
    if (!step) return false;
    Tcl_Obj *nodes = eg_tcl_list();
    for (int32_t i = 0; i < (int32_t)step->tree->nodes->len; i++) {
        Tcl_Obj *node = Tcl_NewDictObj();
        eg_tcl_put(node, "nodeX", Tcl_NewIntObj(i));
        eg_tcl_put(node, "parentX", Tcl_NewIntObj(eg_regression_node_at(step->tree, i)->parent));
        eg_tcl_put(node, "gaussianN", Tcl_NewIntObj(eg_regression_node_at(step->tree, i)->gaussians));
        eg_tcl_put(node, "frameN", Tcl_NewDoubleObj(step->transforms[i].frames));
        eg_tcl_put(node, "form", eg_tcl_text(eg_mllr_form_name(step->transforms[i].form)));
        eg_tcl_append(nodes, node);
    }
    return eg_return(c, nodes);
}

static bool list_nodes(eg_call *c) {
    const eg_mllr_step *step = need_step(c);
    const int32_t book = step ? eg_symbols_need(step->before->names, c->arg[0].text, "codebook", c->err) : -1;
    if (book < 0) return false;
    if (book >= (int32_t)step->before->books->len)
        return eg_fail(c->err, EG_ESTATE, "the codebook %s is newer than the transforms", c->arg[0].text);
    size_t first = 0;
    for (int32_t i = 0; i < book; i++) first += eg_codebook_at(step->before, i)->means->rows;
    Tcl_Obj *nodes = eg_tcl_list();
    for (size_t g = 0; g < eg_codebook_at(step->before, book)->means->rows; g++)
        eg_tcl_append(nodes, Tcl_NewIntObj(eg_mllr_node_of(step, first + g)));
    return eg_return(c, nodes);
}

static const eg_mllr_transform *need_transform(const eg_call *c) {
    const eg_mllr_step *step = need_step(c);
    const size_t node = c->arg[0].size;
    if (!step || !eg_numbers_check_index("node", node, step->tree->nodes->len, c->err)) return nullptr;
    if (step->transforms[node].matrix) return &step->transforms[node];
    return eg_fail_null(c->err, EG_EARG, "node %zu has no transform; tree lists those that do", node);
}

static bool get_matrix(eg_call *c) {
    const eg_mllr_transform *transform = need_transform(c);
    return transform && eg_numbers_return(c, transform->matrix, false);
}

static bool get_scales(eg_call *c) {
    const eg_mllr_transform *transform = need_transform(c);
    return transform && eg_numbers_return(c, transform->scales, true);
}

static const eg_opt undo_spec[] = {{"-all", EG_BOOL, 0, .doc = "take back every step"}, {}};
static const int last_step = -1;
static const eg_opt step_spec[] = {{"-stepX", EG_INT, 0, -1, G_MAXINT, "which step, from 0; -1 for the last"}, {}};
#define STEP_OPTS {step_spec, &last_step, sizeof last_step}
#define NODE_ARG {{"nodeX", EG_SIZE, nullptr, "a node of the tree; 0 is the root"}}

static const eg_method methods[] = {
    EG_STATISTICS_ACCU(accu, "dec decode hello.wav; mllr accu dec.path"),
    {"update",
     update,
     "Estimate a step, and transform the system's Gaussians by it. That uses up its own statistics.",
     {{"statistics", EG_OBJECT, "Statistics", "to use in place of its own; they are kept", EG_OPTIONAL}},
     {eg_mllr_spec, &eg_mllr_defaults, sizeof eg_mllr_defaults},
     eg_mllr_fields,
     "mllr accu labels; mllr update -minCount 8000"},
    {"clear", clear, "Empty the statistics."},
    {"undo", undo, "Restore the Gaussians exactly as they were before the last step. Returns the steps that are left.",
     .opts = {undo_spec, nullptr, sizeof(bool)}, .example = "mllr undo -all"},
    {"tree", list_tree, "A dict for each node of the regression tree: nodeX, parentX, gaussianN, frameN and form.",
     .opts = STEP_OPTS},
    {"nodes",
     list_nodes,
     "For each Gaussian of a codebook, the node whose transform it took; -1 for none.",
     {{"codebook", EG_TEXT, nullptr, "its name"}},
     STEP_OPTS},
    {"matrix", get_matrix, "A node's matrix, as a list of rows. The last column is the bias.", NODE_ARG, STEP_OPTS,
     .example = "[FMatrix m] := [mllr matrix 0]"},
    {"scales", get_scales, "A node's factor for the variances of each dimension.", NODE_ARG, STEP_OPTS},
    {"save", save, "Save the trees and transforms of all steps.", EG_FILE_ARG("any name")},
    {"load", load, "Undo all steps, and apply saved ones. Returns their number.",
     EG_FILE_ARG("from save, for the same unadapted Gaussians")},
    {}};

typedef struct {
    size_t steps;
} settings;

static void get_settings(const eg_target *self, void *shown) {
    *(settings *)shown = (settings){((const adapter *)self->object)->mllr->steps->len};
}

static void *get_system(const eg_target *self, [[maybe_unused]] GError **err) {
    return eg_ref(((const adapter *)self->object)->mllr->system);
}

static const eg_opt rows[] = {EG_SHOWN("-stepN", EG_SIZE, settings, steps, "updates that have not been undone"), {}};

const eg_type eg_ml_adapt_type = {
    "MLAdapt",
    "Maximum-likelihood linear regression (MLLR) of a system's means and variances, on a regression tree.",
    {.run = create,
     .doc = "Make one with empty statistics.",
     .args = {{"system", EG_OBJECT, "System", "whose Gaussians are transformed"}},
     .example = "MLAdapt mllr sys"},
    {methods},
    .settings = {rows, sizeof(settings), get_settings},
    .parts = (const eg_part[]){
        {"system", "System", "whose Gaussians are transformed", get_system},
        {"statistics", "Statistics", "what accu has gathered", .offset = offsetof(adapter, statistics)},
        {}}};
