#include "core/am/bbi.h"
#include "core/pass/frame_sample.h"
#include "tcl/bind/records.h"

#include <math.h>

static bool create(eg_call *c) {
    c->created = eg_bbi_new(c->arg[0].object);
    return true;
}

static const eg_bbi_forest *forest_of(eg_call *c) {
    eg_bbi_forest *forest = eg_bbi_current(c->self, c->run, c->err);
    return forest ? eg_call_keep(c, forest) : nullptr;
}

static bool report(eg_call *c) {
    const eg_bbi_forest *forest = forest_of(c);
    if (!forest) return false;
    const eg_bbi_report summary = eg_bbi_summary(forest);
    return eg_return_report(c, &summary);
}

static bool make(eg_call *c) { return eg_bbi_make(c->self, c->run, c->err) && report(c); }
static bool load(eg_call *c) { return eg_bbi_load(c->self, c->arg[0].text, c->err) && report(c); }

static bool save(eg_call *c) {
    const eg_bbi_forest *forest = forest_of(c);
    return forest && eg_bbi_forest_save(forest, c->arg[0].text, c->err);
}

static bool optimise_on(eg_call *c, const eg_matrix *const *features) {
    return eg_bbi_optimise(c->self, features, c->opts, c->run, c->err) && report(c);
}

static bool optimise(eg_call *c) {
    const eg_bbi *bbi = c->self;
    const eg_value *data = &c->arg[0];
    if (!data->given) return optimise_on(c, nullptr);
    if (data->target.type == &eg_fmatrix_type)
        return eg_symbols_count(bbi->codebooks->feature_names) > 1
                   ? eg_fail(c->err, EG_ESHAPE, "the codebooks use several features; give a Corpus, not one matrix")
                   : optimise_on(c, (const eg_matrix *[]){data->object});
    const eg_labels *labels = data->target.type == &eg_labels_type ? data->object : nullptr;
    g_autoptr(GPtrArray) sample = eg_sample_frames(bbi->codebooks, labels ? labels->corpus : data->object, labels,
                                                   eg_bbi_frames_wanted(bbi, c->opts), c->run, c->err);
    return sample && optimise_on(c, eg_matrices(sample));
}

/* The number of the codebook that the first argument names, or -1. */
static int32_t named_book(const eg_call *c) {
    return eg_symbols_need(((const eg_bbi *)c->self)->codebooks->names, c->arg[0].text, "codebook", c->err);
}

static bool boxes(eg_call *c) {
    const eg_bbi *bbi = c->self;
    const int32_t number = named_book(c);
    if (number < 0) return false;
    const eg_codebook *book = eg_codebook_at(bbi->codebooks, number);
    const float radius = eg_bbi_radius(bbi->opts.gamma);
    Tcl_Obj *list = eg_tcl_list();
    for (size_t g = 0; g < book->means->rows; g++) {
        Tcl_Obj *low = eg_tcl_list(), *high = eg_tcl_list();
        for (size_t d = 0; d < book->means->cols; d++) {
            const float mean = eg_row(book->means, g)[d], half = radius * sqrtf(eg_row(book->variances, g)[d]);
            eg_tcl_append(low, eg_tcl_float(mean - half));
            eg_tcl_append(high, eg_tcl_float(mean + half));
        }
        eg_tcl_append(list, Tcl_NewListObj(2, (Tcl_Obj *[]){low, high}));
    }
    return eg_return(c, list);
}

static bool planes(eg_call *c) {
    const int32_t book = named_book(c);
    const eg_bbi_forest *forest = book < 0 ? nullptr : forest_of(c);
    if (!forest) return false;
    const eg_plane *all = forest->trees[forest->books[book].tree].planes;
    Tcl_Obj *list = eg_tcl_list();
    for (const eg_plane *plane = all + 1; plane < all + forest->bucket_count; plane++)
        eg_tcl_append(list, Tcl_NewListObj(2, (Tcl_Obj *[]){eg_tcl_size(plane->axis), eg_tcl_float(plane->position)}));
    return eg_return(c, list);
}

static bool find_buckets(eg_call *c) {
    const eg_codebook_set *codebooks = ((const eg_bbi *)c->self)->codebooks;
    const int32_t number = named_book(c);
    const eg_bbi_forest *forest = number < 0 ? nullptr : forest_of(c);
    if (!forest) return false;
    const eg_codebook *book = eg_codebook_at(codebooks, number);
    const eg_matrix *frames = c->arg[1].object;
    eg_space space = {.dim = book->means->cols};
    if (frames->cols != space.dim)
        return eg_fail(c->err, EG_ESHAPE, "the frames have %zu dimensions, but codebook %s has %zu", frames->cols,
                       c->arg[0].text, space.dim);
    if (book->tied_class >= 0)
        space.transform = g_array_index(codebooks->tied_classes, eg_tied_class, book->tied_class).transform;
    g_autofree float *x = g_new(float, space.dim);
    Tcl_Obj *list = eg_tcl_list();
    for (size_t i = 0; i < frames->rows; i++) {
        eg_frame_in_space(&space, eg_row(frames, i), x);
        eg_tcl_append(list, eg_tcl_size(eg_bbi_bucket(forest, forest->books[number].tree, x)));
    }
    return eg_return(c, list);
}

static bool bucket(eg_call *c) {
    const int32_t book = named_book(c);
    const eg_bbi_forest *forest = book < 0 ? nullptr : forest_of(c);
    if (!forest) return false;
    if (c->arg[1].size >= forest->bucket_count)
        return eg_fail(c->err, EG_EARG, "there is no bucket %zu; they are numbered 0 to %zu", c->arg[1].size,
                       forest->bucket_count - 1);
    const uint16_t *chosen = eg_bbi_list(forest, (size_t)book, c->arg[1].size);
    Tcl_Obj *list = eg_tcl_list();
    for (size_t g = 0; g < forest->books[book].count; g++)
        if (eg_bbi_listed(chosen, g)) eg_tcl_append(list, eg_tcl_size(g));
    return eg_return(c, list);
}

#define CODEBOOK_ARG {"codebook", EG_TEXT, nullptr, "its name"}

static const eg_method methods[] = {
    {"optimize",
     optimise,
     "Place the planes by frames, and list in each bucket the Gaussians that matter to the frames in it.",
     {{"data", EG_OBJECT, "Corpus|Labels|FMatrix",
       "speech, which needs no transcripts, or frames; if left out, frames are drawn from the Gaussians", EG_OPTIONAL}},
     {eg_bbi_optimise_spec, &eg_bbi_optimise_defaults, sizeof eg_bbi_optimise_defaults},
     eg_bbi_fields,
     "bbi optimize corpus"},
    {"make", make, "Build plain trees from the boxes now, in place of any others. Their first use does this itself.",
     .returns = eg_bbi_fields},
    {"report", report, "The size of the trees, and the work that they save.", .returns = eg_bbi_fields},
    {"boxes", boxes, "The lowest and the highest corner of the box of each Gaussian of a codebook.", {CODEBOOK_ARG}},
    {"planes",
     planes,
     "The axis and position of each plane in a codebook's tree, level by level. Lower values go to the first child.",
     {CODEBOOK_ARG}},
    {"find",
     find_buckets,
     "The bucket of each frame, in a codebook's tree.",
     {CODEBOOK_ARG, {"frames", EG_OBJECT, "FMatrix", "of the codebook's feature"}},
     .example = "bbi find AH-m sys.features:FEAT.data"},
    {"bucket",
     bucket,
     "The numbers of a codebook's Gaussians that a bucket lists.",
     {CODEBOOK_ARG, {"bucketX", EG_SIZE, nullptr, "from 0"}},
     .example = "bbi bucket AH-m 17"},
    {"save", save, "Save the trees.", EG_FILE_ARG("any name")},
    {"load", load, "Replace the trees, and the settings, by saved ones.",
     EG_FILE_ARG("from save, for the same Gaussians"), .returns = eg_bbi_fields},
    {}};

static void get_settings(const eg_target *self, void *settings) {
    *(eg_bbi_opts *)settings = ((const eg_bbi *)self->object)->opts;
}

static bool set_settings(const eg_target *self, const void *settings, GError **err) {
    return eg_bbi_configure(self->object, settings, err);
}

const eg_type eg_bbi_tree_type = {
    "BBITree",
    "Gaussian selection by Bucket Box Intersection, for a Decoder's -bbi. When the Gaussians change, plain trees are "
    "built again and optimised ones are refused. Changing a setting makes them plain.",
    {.run = create,
     .doc = "Make plain trees, which are built when first needed.",
     .args = {{"codebooks", EG_OBJECT, "CodebookSet", "the Gaussians"}},
     .example = "BBITree bbi sys.codebooks -depth 10 -gamma 0.02"},
    {methods},
    .settings = {eg_bbi_spec, sizeof(eg_bbi_opts), get_settings, set_settings, &eg_bbi_defaults},
    .parts =
        (const eg_part[]){{"codebooks", "CodebookSet", "the Gaussians", .offset = offsetof(eg_bbi, codebooks)}, {}}};
