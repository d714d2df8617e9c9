#include "core/adapt/semi_tied.h"

#include "core/adapt/book_classes.h"
#include "tcl/bind/estimator.h"
#include "tcl/bind/numbers.h"

typedef struct {
    eg_estimator base;
    GArray *classes;    /* null for a global transform */
    eg_symbols *names;  /* of the codebooks that they were chosen for */
    GPtrArray *applied; /* by codebook: its matrix in the last update, or null */
} transformer;

static void forget_classes(transformer *self) {
    g_clear_pointer(&self->classes, g_array_unref);
    eg_assign(&self->names, nullptr);
}

static void clear_transformer(void *object) {
    eg_estimator_clear(object);
    forget_classes(object);
    g_ptr_array_unref(((transformer *)object)->applied);
}

static eg_semi_tied *plan(const eg_estimator *base, GError **err) {
    const transformer *self = (const transformer *)base;
    if (self->classes && self->names != eg_system_codebooks(base->system)->names)
        return eg_fail_null(err, EG_ESTATE, "the classes were chosen for other codebooks; choose them again");
    eg_auto eg_semi_tied *semi_tied = eg_semi_tied_new(base->system, base->feature, self->classes, err);
    return semi_tied && (!semi_tied->global || eg_semi_tied_step(semi_tied, err)) ? eg_ref(semi_tied) : nullptr;
}

static bool describe(const eg_estimator *self, eg_tally_shape *shape, GError **err) {
    eg_auto eg_semi_tied *semi_tied = plan(self, err);
    if (semi_tied) *shape = semi_tied->shape;
    return semi_tied != nullptr;
}

static bool create(eg_call *c) {
    transformer *self = c->created = eg_object_new(sizeof *self, clear_transformer);
    self->base = (eg_estimator){eg_ref(c->arg[0].object), .describe = describe};
    self->applied = g_ptr_array_new();
    return true;
}

/* Takes over `classes`, unless it is null, and returns their number. */
static bool use_classes(eg_call *c, GArray *classes) {
    transformer *self = c->self;
    if (!classes) return false;
    forget_classes(self);
    self->classes = classes;
    self->names = eg_ref(eg_system_codebooks(self->base.system)->names);
    int32_t last = -1;
    for (size_t i = 0; i < classes->len; i++) last = MAX(last, g_array_index(classes, int32_t, i));
    return eg_return_size(c, (size_t)last + 1);
}

typedef enum { BY_PHONE, BY_CLUSTERING, AS_PRESENT } grouping;

static bool group(eg_call *c) {
    const eg_estimator *self = c->self;
    const eg_codebook_set *set = eg_system_codebooks(self->system);
    const int32_t feature = eg_semi_tied_feature(set, self->feature, c->err);
    if (feature < 0) return false;
    switch (*(const grouping *)c->method->data) {
    case BY_PHONE: return use_classes(c, eg_classes_by_phone(self->system, feature));
    case AS_PRESENT: return use_classes(c, eg_classes_present(set, feature));
    default: return use_classes(c, eg_classes_by_clustering(self->system, feature, c->arg[0].size, c->run, c->err));
    }
}

static bool add_class(eg_call *c, Tcl_Obj *list, int32_t class, GArray *classes) {
    const eg_estimator *self = c->self;
    const eg_codebook_set *set = eg_system_codebooks(self->system);
    const int32_t feature = eg_semi_tied_feature(set, self->feature, c->err);
    eg_value names = {};
    if (feature < 0 || !eg_call_convert(c, &(eg_arg){"class", EG_WORDS}, list, &names)) return false;
    if (names.count == 0) return eg_fail(c->err, EG_EARG, "class %d has no codebooks", class);
    for (const char *const *name = names.words; *name; name++) {
        const int32_t book = eg_symbols_need(set->names, *name, "codebook", c->err);
        if (book < 0) return false;
        if (eg_codebook_at(set, book)->feature != feature)
            return eg_fail(c->err, EG_EARG, "the codebook %s is not over the feature %s", *name, self->feature);
        if (g_array_index(classes, int32_t, book) >= 0)
            return eg_fail(c->err, EG_EARG, "the codebook %s is listed twice", *name);
        g_array_index(classes, int32_t, book) = class;
    }
    return true;
}

static bool list_classes(eg_call *c) {
    const transformer *self = c->self;
    g_autoptr(GPtrArray) lists = g_ptr_array_new();
    for (int32_t book = 0; self->classes && book < (int32_t)self->classes->len; book++) {
        const int32_t class = g_array_index(self->classes, int32_t, book);
        while ((int32_t)lists->len <= class) g_ptr_array_add(lists, eg_tcl_list());
        if (class >= 0) eg_tcl_append(lists->pdata[class], eg_tcl_text(eg_symbols_name(self->names, book)));
    }
    return eg_return(c, Tcl_NewListObj((int)lists->len, (Tcl_Obj **)lists->pdata));
}

static bool set_classes(eg_call *c) {
    if (!c->arg[0].given) return list_classes(c);
    Tcl_Obj **lists = nullptr;
    size_t count = 0;
    if (!eg_tcl_elements(c->arg[0].value, "the classes", &lists, &count, c->err)) return false;
    if (count == 0) return forget_classes(c->self), eg_return_size(c, 0);
    g_autoptr(GArray) classes = eg_classes_new(eg_system_codebooks(((const eg_estimator *)c->self)->system));
    for (size_t i = 0; i < count; i++)
        if (!add_class(c, lists[i], (int32_t)i, classes)) return false;
    return use_classes(c, g_steal_pointer(&classes));
}

typedef struct {
    eg_accu_opts common;
    double prune;
} accu_opts;

static bool accu(eg_call *c) {
    eg_auto eg_semi_tied *semi_tied = plan(c->self, c->err);
    if (!semi_tied) return false;
    semi_tied->prune = ((const accu_opts *)c->opts)->prune;
    return eg_estimator_accu(c, &semi_tied->shape, &(eg_pass){.gather = eg_semi_tied_gather, .context = semi_tied});
}

static bool update(eg_call *c) {
    transformer *self = c->self;
    eg_auto eg_semi_tied *semi_tied = plan(&self->base, c->err);
    eg_semi_tied_report report;
    g_autoptr(GPtrArray) applied = g_ptr_array_new_with_free_func((GDestroyNotify)eg_unref);
    if (!semi_tied || !eg_semi_tied_update(semi_tied, self->base.tally, c->opts, &report, applied, c->run, c->err))
        return false;
    if (report.transforms > 0) eg_assign(&self->base.tally, nullptr);
    g_ptr_array_unref(self->applied);
    self->applied = g_steal_pointer(&applied);
    return eg_return_report(c, &report);
}

static bool applied_matrix(eg_call *c) {
    const transformer *self = c->self;
    const eg_symbols *names = eg_system_codebooks(self->base.system)->names;
    const int32_t book = eg_symbols_need(names, c->arg[0].text, "codebook", c->err);
    if (book < 0) return false;
    if (self->applied->len != eg_symbols_count(names))
        return eg_fail(c->err, EG_ESTATE, "there are no transforms for these codebooks; accu and update first");
    return !self->applied->pdata[book] || eg_numbers_return(c, self->applied->pdata[book], false);
}

static const accu_opts accu_defaults = {{.silence_weight = 1, .fraction = 1}, .prune = 0.5};
static const eg_opt accu_spec[] = {EG_ACCU_ROWS,
                                   {"-prune", EG_REAL, offsetof(accu_opts, prune), 0, 1,
                                    "smaller posteriors of Gaussians are pooled into a few of this size; 0 is exact"},
                                   {}};

static const eg_method methods[] = {
    {"classes",
     set_classes,
     "List the classes, or set them and return their number. With none, the transform is global.",
     {{"classes", EG_VALUE, nullptr, "a list of lists of codebooks; those left out stay as they are", EG_OPTIONAL}},
     .example = "st classes {{SIL-b SIL-m SIL-e} {AH-b AH-m AH-e}}"},
    {"byPhone", group, "Make a class of each phone's codebooks, and return the number of classes.",
     .data = &(const grouping){BY_PHONE}},
    {"cluster",
     group,
     "Make classes of codebooks that lie near each other, and return their number.",
     {{"classN", EG_SIZE, nullptr, "the most that are wanted", .lowest = 1, .highest = EG_MAX_GAUSSIANS}},
     .example = "st cluster 16",
     .data = &(const grouping){BY_CLUSTERING}},
    {"keepClasses", group, "Take the semi-tied classes that the codebooks have now, and return their number.",
     .data = &(const grouping){AS_PRESENT}},
    {"accu",
     accu,
     "Add the frames of an alignment, in parallel.",
     {EG_ALIGNED_ARG},
     {accu_spec, &accu_defaults, sizeof accu_defaults},
     eg_pass_fields,
     "st accu labels -fraction 0.5"},
    {"update", update,
     "Estimate the transforms, and move the system's features and means under them. That uses up the statistics.",
     .opts = {eg_semi_tied_spec, &eg_semi_tied_defaults, sizeof eg_semi_tied_defaults}, .returns = eg_semi_tied_fields,
     .example = "st accu labels; st update; egret::reestimate sys labels"},
    {"matrix",
     applied_matrix,
     "The matrix by which the last update transformed what a codebook sees, as a list of rows; empty if there was "
     "none.",
     {{"codebook", EG_TEXT, nullptr, "its name"}}},
    EG_ESTIMATOR_METHODS("SemiTied"),
    {}};

typedef struct {
    const char *feature;
} settings;

static void get_settings(const eg_target *self, void *shown) {
    const eg_estimator *base = self->object;
    *(settings *)shown = (settings){base->feature ? base->feature : ""};
}

static bool set_settings(const eg_target *self, const void *edited, [[maybe_unused]] GError **err) {
    eg_estimator *base = self->object;
    const char *name = ((const settings *)edited)->feature;
    char *feature = *name ? g_strdup(name) : nullptr;
    g_free(base->feature);
    base->feature = feature;
    return true;
}

static const eg_opt rows[] = {{"-feature", EG_TEXT, offsetof(settings, feature),
                               .doc = "whose codebooks are transformed; needed only if they have several features"},
                              {}};

const eg_type eg_semi_tied_type = {
    "SemiTied",
    "Semi-tied covariances: a matrix under which diagonal Gaussians fit better, for all codebooks or for each class.",
    {.run = create,
     .doc = "Make one for a global transform, with empty statistics.",
     .args = {{"system", EG_OBJECT, "System", "what is transformed"}},
     .example = "SemiTied st sys"},
    {methods},
    .settings = {rows, sizeof(settings), get_settings, set_settings},
    .parts = (const eg_part[]){EG_ESTIMATOR_SYSTEM, {}}};
