#include "core/am/codebooks.h"
#include "tcl/bind/records.h"

static bool create(eg_call *c) {
    c->created = eg_codebook_set_new(c->arg[0].object);
    return true;
}

static bool save(eg_call *c) { return eg_codebook_set_save(c->self, c->arg[0].text, c->err); }
static bool load(eg_call *c) { return eg_codebook_set_load(c->self, c->arg[0].text, c->err); }

static const eg_method methods[] = {
    {"add",
     eg_bind_add,
     "Add a codebook, with means 0 and variances 1.",
     {{"name", EG_TEXT, nullptr, "any name"},
      {"feature", EG_TEXT, nullptr, "what it models"},
      {"refN", EG_TEXT, nullptr, "how many Gaussians it has"},
      {"dimN", EG_TEXT, nullptr, "the feature's dimension"},
      {"type", EG_TEXT, nullptr, "DIAGONAL", EG_OPTIONAL}},
     .example = "cbs add AH-m FEAT 1 39",
     .data = &eg_codebook_records},
    EG_FILE_METHODS(&eg_codebook_records),
    {"save", save, "Save the means and variances.", EG_FILE_ARG("any name")},
    {"load", load, "Load the means and variances of all its codebooks.", EG_FILE_ARG("from save")},
    {}};

typedef struct {
    size_t gaussians, classes;
} sizes;

static void get_sizes(const eg_target *self, void *settings) {
    const eg_codebook_set *set = self->object;
    sizes *size = settings;
    size->classes = set->tied_classes->len;
    for (int32_t i = 0; i < (int32_t)set->books->len; i++) size->gaussians += eg_codebook_at(set, i)->means->rows;
}

static const eg_opt size_rows[] = {EG_SHOWN("-gaussianN", EG_SIZE, sizes, gaussians, "Gaussians in all codebooks"),
                                   EG_SHOWN("-classN", EG_SIZE, sizes, classes, "semi-tied classes"),
                                   {}};

static const eg_symbols *codebook_names(const void *self) { return ((const eg_codebook_set *)self)->names; }

const eg_type eg_codebook_set_type = {
    "CodebookSet",
    "Codebooks: sets of Gaussians with diagonal covariances. Distributions weigh them into mixtures.",
    {.run = create,
     .doc = "Make an empty set.",
     .args = {{"features", EG_OBJECT, "FeatureSet", "where the codebooks' features are computed"}}},
    {methods},
    .settings = {size_rows, sizeof(sizes), get_sizes},
    .parts = (const eg_part[]){{"features", "FeatureSet", "where the codebooks' features are computed",
                                .offset = offsetof(eg_codebook_set, features)},
                               {}},
    .item_type = "Codebook",
    .item_names = codebook_names};

static eg_matrix *copy_of(const eg_matrix *matrix, GError **err) {
    return eg_matrix_from(matrix->data, matrix->rows, matrix->cols, err);
}

static void *get_means(const eg_target *self, GError **err) {
    return copy_of(eg_codebook_at(self->object, self->item)->means, err);
}
static void *get_variances(const eg_target *self, GError **err) {
    return copy_of(eg_codebook_at(self->object, self->item)->variances, err);
}

static bool put_means(const eg_target *self, void *means, GError **err) {
    return eg_codebook_set_gaussians(self->object, self->item, means,
                                     eg_codebook_at(self->object, self->item)->variances, err);
}

static bool put_variances(const eg_target *self, void *variances, GError **err) {
    return eg_codebook_set_gaussians(self->object, self->item, eg_codebook_at(self->object, self->item)->means,
                                     variances, err);
}

static bool set_gaussians(eg_call *c, const eg_matrix *means, const eg_matrix *variances) {
    eg_auto eg_matrix *own_means = copy_of(means, c->err);
    eg_auto eg_matrix *own_variances = own_means ? copy_of(variances, c->err) : nullptr;
    return own_variances && eg_codebook_set_gaussians(c->self, c->item, own_means, own_variances, c->err);
}

static bool codebook_set(eg_call *c) { return set_gaussians(c, c->arg[0].object, c->arg[1].object); }

static bool codebook_assign(eg_call *c) {
    const eg_codebook *other = eg_codebook_at(c->arg[0].object, c->arg[0].target.item);
    return set_gaussians(c, other->means, other->variances);
}

static const eg_method codebook_methods[] = {
    EG_RECORD_METHOD(&eg_codebook_records),
    {"set",
     codebook_set,
     "Replace its Gaussians. If their number changes, its distributions need new weights.",
     {{"means", EG_OBJECT, "FMatrix", "a row for each Gaussian"}, {"variances", EG_OBJECT, "FMatrix", "likewise"}},
     .example = "cbs:AH-m set {{0 0} {1 1}} {{1 1} {2 2}}"},
    {":=",
     codebook_assign,
     "Copy another codebook's Gaussians.",
     {{"codebook", EG_OBJECT, "Codebook", "of the same dimension"}}},
    {}};

typedef struct {
    const char *name, *feature;
    size_t gaussians, dim;
    int tied_class;
} codebook_settings;

static void get_codebook(const eg_target *self, void *settings) {
    const eg_codebook_set *set = self->object;
    const eg_codebook *book = eg_codebook_at(set, self->item);
    *(codebook_settings *)settings =
        (codebook_settings){eg_symbols_name(set->names, self->item), eg_symbols_name(set->feature_names, book->feature),
                            book->means->rows, book->means->cols, book->tied_class};
}

static const eg_opt codebook_rows[] = {
    EG_SHOWN("-name", EG_TEXT, codebook_settings, name, "its name"),
    EG_SHOWN("-feature", EG_TEXT, codebook_settings, feature, "what it models"),
    EG_SHOWN("-refN", EG_SIZE, codebook_settings, gaussians, "its Gaussians"),
    EG_SHOWN("-dimN", EG_SIZE, codebook_settings, dim, "their dimension"),
    EG_SHOWN("-classX", EG_INT, codebook_settings, tied_class, "its semi-tied class, or -1"),
    {}};

static void *get_transform(const eg_target *self, [[maybe_unused]] GError **err) {
    const eg_codebook_set *set = self->object;
    const int32_t tied = eg_codebook_at(set, self->item)->tied_class;
    return tied < 0 ? nullptr : eg_ref(g_array_index(set->tied_classes, eg_tied_class, tied).transform);
}

static const eg_part codebook_parts[] = {
    {"means", "FMatrix", "a row for each Gaussian", get_means, .put = put_means},
    {"variances", "FMatrix", "a row for each Gaussian", get_variances, .put = put_variances},
    {"transform", "FMatrix", "the matrix of its semi-tied class, if it has one", get_transform, .read_only = true},
    {}};

const eg_type eg_codebook_type = {"Codebook", "One codebook of a CodebookSet.", .methods = {codebook_methods},
                                  .settings = {codebook_rows, sizeof(codebook_settings), get_codebook},
                                  .parts = codebook_parts};
