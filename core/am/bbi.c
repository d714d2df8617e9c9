#include "core/am/bbi_build.h"
#include "core/base/random.h"

const eg_bbi_opts eg_bbi_defaults = {.depth = 10, .gamma = 0.02};
const eg_opt eg_bbi_spec[] = {
    {"-depth", EG_INT, offsetof(eg_bbi_opts, depth), 0, EG_BBI_DEEPEST, "a tree has 2 to this power buckets"},
    {"-gamma", EG_REAL, offsetof(eg_bbi_opts, gamma), 0, 1,
     "a box ends where the density falls to this part of its peak; 0 keeps every Gaussian"},
    {}};

const eg_bbi_optimise_opts eg_bbi_optimise_defaults = {.coverage = 0.995, .bucket_frames = 256};
const eg_opt eg_bbi_optimise_spec[] = {{"-coverage", EG_REAL, offsetof(eg_bbi_optimise_opts, coverage), 0, 1,
                                        "a bucket keeps the Gaussians that get this part of its frames' votes"},
                                       {"-bucketFrames", EG_INT, offsetof(eg_bbi_optimise_opts, bucket_frames), 32,
                                        32768,
                                        "frames to use for each bucket; the Gaussians supply what the data lacks"},
                                       {}};

#define REPORTED(name, kind, field, text) {(name), (kind), offsetof(eg_bbi_report, field), .doc = (text)}
const eg_opt eg_bbi_fields[] = {
    REPORTED("treeN", EG_SIZE, trees, "one for each feature and semi-tied class"),
    REPORTED("bucketN", EG_SIZE, buckets, "in each tree"),
    REPORTED("gaussianN", EG_SIZE, gaussians, "in all codebooks"),
    REPORTED("listed", EG_REAL, listed, "how many of them the buckets list, on average"),
    REPORTED("saved", EG_REAL, saved, "the part that they leave out"),
    REPORTED("optimized", EG_BOOL, optimised, "whether the lists come from frames, not from boxes"),
    REPORTED("frameN", EG_SIZE, frames, "how many of those frames were given, not drawn from the Gaussians"),
    REPORTED("byteN", EG_SIZE, bytes, "the size of the planes and lists"),
    {}};

static void clear_bbi(void *object) {
    eg_unref(((eg_bbi *)object)->codebooks);
    eg_unref(((eg_bbi *)object)->forest);
}

eg_bbi *eg_bbi_new(eg_codebook_set *codebooks) {
    eg_bbi *bbi = eg_object_new(sizeof *bbi, clear_bbi);
    *bbi = (eg_bbi){eg_ref(codebooks), eg_bbi_defaults};
    return bbi;
}

bool eg_bbi_configure(eg_bbi *bbi, const eg_bbi_opts *opts, GError **err) {
    if (!eg_check_options(eg_bbi_spec, opts, err)) return false;
    if (opts->depth != bbi->opts.depth || opts->gamma != bbi->opts.gamma) eg_assign(&bbi->forest, nullptr);
    bbi->opts = *opts;
    eg_touch(bbi);
    return true;
}

/* For gamma 0, wider than any model but still finite when multiplied by a deviation. */
float eg_bbi_radius(double gamma) { return gamma > 0 ? (float)sqrt(2 * fabs(log(gamma))) : 1e17F; }

/* Trees depend on no mixture weights, but packing needs a distribution. */
static eg_mixtures *pack_codebooks(eg_codebook_set *codebooks, GError **err) {
    if (codebooks->books->len == 0)
        return eg_fail_null(err, EG_ESTATE, "there are no codebooks yet; load a model or train one");
    eg_auto eg_distrib_set *set = eg_distrib_set_new(codebooks);
    const char *name = eg_symbols_name(codebooks->names, 0);
    return eg_records_add(&eg_distrib_records, set, (const char *[]){name, name}, 2, err) ? eg_mixtures_of(set, err)
                                                                                          : nullptr;
}

static bool adopt(eg_bbi *bbi, const eg_bbi_forest *forest) {
    eg_assign(&bbi->forest, forest);
    bbi->opts = (eg_bbi_opts){forest->depth, forest->gamma};
    bbi->checked = eg_version(bbi->codebooks);
    eg_touch(bbi);
    return true;
}

static void clear_builder(void *object) {
    const eg_bbi_builder *builder = object;
    eg_unref(builder->means);
    eg_unref(builder->deviations);
    eg_unref(builder->frames);
    g_free(builder->order);
    g_free(builder->spans);
}

static eg_bbi_builder *builder_new(const eg_codebook_set *codebooks, const eg_mixtures *mixtures, eg_bbi_forest *forest,
                                   size_t space, GError **err) {
    const size_t dim = mixtures->spaces[space].dim, count = forest->trees[space].gaussians;
    eg_auto eg_bbi_builder *builder = eg_object_new(sizeof *builder, clear_builder);
    *builder = (eg_bbi_builder){mixtures, forest, space, dim, count, .radius = eg_bbi_radius(forest->gamma)};
    if (!(builder->means = eg_matrix_new(dim, count, err)) || !(builder->deviations = eg_matrix_new(dim, count, err)))
        return nullptr;
    float *deviations = builder->deviations->data;
    for (size_t i = 0, first = 0; i < forest->book_count; i++) {
        if (forest->books[i].tree != space) continue;
        const eg_codebook *book = eg_codebook_at(codebooks, (int32_t)i);
        mixtures->kernels->transpose(book->means->rows, dim, book->means->data, dim, builder->means->data + first,
                                     count);
        mixtures->kernels->transpose(book->means->rows, dim, book->variances->data, dim, deviations + first, count);
        first += book->means->rows;
    }
    for (size_t i = 0; i < dim * count; i++) deviations[i] = sqrtf(deviations[i]);
    return eg_ref(builder);
}

enum { FRAME_CHUNK = 1024 };

typedef struct {
    const eg_bbi_builder *builder;
    const eg_matrix *feature;
    size_t given;
} frame_maker;

/* The given frames go through the space's transform. The rest are drawn from all the Gaussians in turn. */
static bool make_frames(void *context, eg_task *task, [[maybe_unused]] GError **err) {
    const frame_maker *work = context;
    const eg_bbi_builder *builder = work->builder;
    const eg_space *space = &builder->mixtures->spaces[builder->space];
    const size_t dim = builder->dim, total = builder->frames->rows, first = task->index * FRAME_CHUNK;
    eg_random random = {task->index};
    for (size_t i = first; i < MIN(first + FRAME_CHUNK, total); i++) {
        float *frame = eg_row(builder->frames, i);
        builder->order[i] = (uint32_t)i;
        if (i < work->given) {
            eg_frame_in_space(space, eg_row(work->feature, i * work->feature->rows / work->given), frame);
            continue;
        }
        const size_t g = (i - work->given) * builder->count / (total - work->given);
        for (size_t d = 0; d < dim; d++)
            frame[d] =
                eg_row(builder->means, d)[g] + eg_row(builder->deviations, d)[g] * (float)eg_random_normal(&random);
    }
    return true;
}

static bool add_frames(eg_bbi_builder *builder, const eg_matrix *const *features, size_t total, const eg_run *run,
                       GError **err) {
    if (!(builder->frames = eg_matrix_new(total, builder->dim, err)) ||
        !(builder->order = eg_alloc(total, sizeof *builder->order, err)))
        return false;
    builder->spans = g_new(eg_span, 2 * builder->forest->bucket_count);
    builder->spans[1] = (eg_span){0, (uint32_t)total};
    frame_maker work = {builder, features ? features[builder->mixtures->spaces[builder->space].feature] : nullptr,
                        builder->forest->frames};
    return eg_parallel_for(&(eg_loop){(total + FRAME_CHUNK - 1) / FRAME_CHUNK, &work, make_frames}, run, err) &&
           (eg_all_finite(builder->frames->data, total * builder->dim) ||
            eg_fail(err, EG_EARG, "the frames are too large for the codebooks' semi-tied transform"));
}

/* Plain trees if `optimise` is null. */
static bool build(eg_bbi *bbi, const eg_matrix *const *features, const eg_bbi_optimise_opts *optimise,
                  const eg_run *run, GError **err) {
    eg_auto eg_mixtures *mixtures = pack_codebooks(bbi->codebooks, err);
    if (!mixtures || (features && !eg_mixtures_check_features(mixtures, features, err))) return false;
    eg_auto eg_bbi_forest *forest = eg_bbi_forest_new(bbi->codebooks, mixtures, bbi->opts.depth, bbi->opts.gamma, err);
    if (!forest) return false;
    const size_t frames = optimise ? eg_bbi_frames_wanted(bbi, optimise) : 0;
    forest->optimised = optimise != nullptr;
    forest->frames = features ? MIN(features[0]->rows, frames) : 0;
    for (size_t space = 0; space < forest->tree_count; space++) {
        eg_auto eg_bbi_builder *builder = builder_new(bbi->codebooks, mixtures, forest, space, err);
        if (!builder || (optimise && !add_frames(builder, features, frames, run, err))) return false;
        builder->coverage = optimise ? optimise->coverage : 1;
        if (!eg_bbi_place_planes(builder, run, err) || !eg_bbi_fill_buckets(builder, run, err)) return false;
    }
    return adopt(bbi, forest);
}

bool eg_bbi_make(eg_bbi *bbi, const eg_run *run, GError **err) { return build(bbi, nullptr, nullptr, run, err); }

bool eg_bbi_optimise(eg_bbi *bbi, const eg_matrix *const *features, const eg_bbi_optimise_opts *opts, const eg_run *run,
                     GError **err) {
    return eg_check_options(eg_bbi_optimise_spec, opts, err) && build(bbi, features, opts, run, err);
}

eg_bbi_forest *eg_bbi_current(eg_bbi *bbi, const eg_run *run, GError **err) {
    const eg_bbi_forest *forest = bbi->forest;
    g_autoptr(GError) stale = nullptr;
    /* The features can change without the codebooks' version. */
    if (forest && ((bbi->checked == eg_version(bbi->codebooks) && forest->space == eg_codebook_space(bbi->codebooks)) ||
                   eg_bbi_forest_check(forest, bbi->codebooks, &stale))) {
        bbi->checked = eg_version(bbi->codebooks);
        return eg_ref(forest);
    }
    if (forest && forest->optimised)
        return eg_fail_null(err, EG_ESTATE, "the optimised BBI tree is out of date: %s; optimize or make it again",
                            stale->message);
    return eg_bbi_make(bbi, run, err) ? eg_ref(bbi->forest) : nullptr;
}

bool eg_bbi_load(eg_bbi *bbi, const char *path, GError **err) {
    eg_auto eg_mixtures *mixtures = pack_codebooks(bbi->codebooks, err);
    eg_auto eg_bbi_forest *forest = mixtures ? eg_bbi_forest_load(bbi->codebooks, mixtures, path, err) : nullptr;
    return forest && adopt(bbi, forest);
}

eg_bbi_report eg_bbi_summary(const eg_bbi_forest *forest) {
    eg_bbi_report report = {forest->tree_count, forest->bucket_count, .frames = forest->frames,
                            .optimised = forest->optimised};
    for (const eg_kd_tree *tree = forest->trees; tree < forest->trees + forest->tree_count; tree++) {
        report.gaussians += tree->gaussians;
        report.bytes += forest->bucket_count * (sizeof *tree->planes + tree->words * sizeof *tree->lists);
    }
    for (size_t bucket = 0; bucket < forest->bucket_count; bucket++)
        for (size_t book = 0; book < forest->book_count; book++)
            report.listed += (double)eg_bbi_list_size(forest, book, bucket);
    report.listed /= (double)forest->bucket_count;
    report.saved = 1 - report.listed / (double)report.gaussians;
    return report;
}
