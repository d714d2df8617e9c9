#include "tcl/bind/statistics.h"

#include "core/am/map.h"

static void clear_statistics(void *object) {
    eg_unref(((eg_statistics *)object)->system);
    eg_unref(((eg_statistics *)object)->stats);
}

eg_statistics *eg_statistics_new(eg_system *system) {
    eg_statistics *self = eg_object_new(sizeof *self, clear_statistics);
    self->system = eg_ref(system);
    return self;
}

static bool create(eg_call *c) {
    c->created = eg_statistics_new(c->arg[0].object);
    return true;
}

static bool check_current(const eg_statistics *self, GError **err) {
    return !self->stats || eg_stats_check(self->stats, self->system, err);
}

static eg_stats *need_stats(const eg_statistics *self, GError **err) {
    if (!self->stats) return eg_fail_null(err, EG_ESTATE, "the statistics are empty; accumulate or load some first");
    return self->stats;
}

static bool accumulate(eg_call *c, eg_statistics *self, const eg_pass *pass) {
    eg_pass_report report;
    eg_auto eg_stats *sum = check_current(self, c->err) ? eg_pass_stats(pass, &report, c->run, c->err) : nullptr;
    if (!sum || (self->stats && !eg_stats_merge(sum, self->stats, c->err))) return false;
    eg_assign(&self->stats, sum);
    return eg_return_report(c, &report);
}

const eg_accu_opts eg_statistics_accu_defaults = {.silence_weight = 1, .fraction = 1};
const eg_opt eg_statistics_accu_spec[] = {EG_ACCU_ROWS, {}};

bool eg_statistics_accu(eg_call *c, eg_statistics *self) {
    const eg_pass pass = eg_accu_pass(c, self->system);
    return accumulate(c, self, &pass);
}

static bool accu(eg_call *c) { return eg_statistics_accu(c, c->self); }

static bool accu_warped(eg_call *c) {
    const eg_statistics *self = c->self;
    return accumulate(c, c->self,
                      &(eg_pass){self->system, .labels = c->arg[0].object, .filler_weight = 1, .warp = c->arg[1].real});
}

static bool baum_welch(eg_call *c) {
    return accumulate(c, c->self,
                      &(eg_pass){((eg_statistics *)c->self)->system, .corpus = c->arg[0].object, .baum_welch = c->opts,
                                 .filler_weight = 1});
}

static bool update(eg_call *c) {
    const eg_statistics *self = c->self;
    const eg_stats *stats = need_stats(self, c->err);
    eg_update_report report;
    return stats && eg_update(self->system, stats, c->opts, &report, c->err) && eg_return_report(c, &report);
}

static bool map(eg_call *c) {
    const eg_statistics *self = c->self;
    const eg_stats *stats = need_stats(self, c->err);
    eg_update_report report;
    return stats && eg_map_adapt(self->system, stats, c->opts, &report, c->err) && eg_return_report(c, &report);
}

static bool clear(eg_call *c) {
    eg_assign(&((eg_statistics *)c->self)->stats, nullptr);
    return true;
}

/* self = own_weight self + other_weight other. */
static bool combine(eg_call *c, double own_weight, const eg_statistics *other, double other_weight) {
    eg_statistics *self = c->self;
    eg_auto eg_stats *sum = eg_stats_new(self->system, c->err);
    if (!sum || (self->stats && own_weight > 0 && !eg_stats_add(sum, self->stats, own_weight, c->err)) ||
        (other && other->stats && !eg_stats_add(sum, other->stats, other_weight, c->err)))
        return false;
    eg_assign(&self->stats, sum->frames > 0 ? sum : nullptr);
    return true;
}

static bool assign(eg_call *c) { return combine(c, 0, c->arg[0].object, 1); }
static bool add(eg_call *c) { return combine(c, 1, c->arg[0].object, 1); }
static bool scale(eg_call *c) { return combine(c, c->arg[0].real, nullptr, 0); }

static bool save(eg_call *c) {
    const eg_stats *stats = need_stats(c->self, c->err);
    return stats && eg_stats_save(stats, c->arg[0].text, c->err);
}

static bool load(eg_call *c) {
    eg_statistics *self = c->self;
    eg_auto eg_stats *loaded = eg_stats_load(self->system, c->arg[0].text, c->err);
    if (loaded) eg_assign(&self->stats, loaded);
    return loaded != nullptr;
}

static const eg_baum_welch_opts baum_welch_defaults = {EG_GRAPH_DEFAULTS, EG_ALIGNMENT_BEAM};
static const eg_opt baum_welch_spec[] = {
    EG_GRAPH_ROWS(offsetof(eg_baum_welch_opts, graph)), EG_BEAM_ROW(offsetof(eg_baum_welch_opts, beam)), {}};

static const eg_method methods[] = {
    EG_STATISTICS_ACCU(accu, "labels align sys; stats accu labels; stats update; stats clear"),
    {"accuWarped",
     accu_warped,
     "Add the frames of labels as speakers with longer or shorter vocal tracts would have said them.",
     {{"labels", EG_OBJECT, "Labels", "of a corpus"},
      {"warp", EG_REAL, nullptr, "the factor for all speakers, in place of their own warps and FSA matrices",
       .lowest = EG_LEAST_WARP, .highest = EG_MOST_WARP}},
     .returns = eg_pass_fields,
     .example = "foreach warp {0.9 1 1.1} {stats accuWarped labels $warp}"},
    {"baumWelch",
     baum_welch,
     "Add the frames of a corpus, weighted by forward-backward, in parallel.",
     {{"corpus", EG_OBJECT, "Corpus", "with transcripts"}},
     {baum_welch_spec, &baum_welch_defaults, sizeof baum_welch_defaults},
     eg_pass_fields},
    {"update", update, "Re-estimate the system by maximum likelihood. The statistics stay until they are cleared.",
     .opts = {eg_update_spec, &eg_update_defaults, sizeof eg_update_defaults}, .returns = eg_update_fields},
    {"map", map, "Adapt the system: a maximum a posteriori update, whose prior is the system as it is.",
     .opts = {eg_map_adapt_spec, &eg_map_adapt_defaults, sizeof eg_map_adapt_defaults}, .returns = eg_update_fields,
     .example = "stats accu labels; stats map -weight 0.6"},
    {"clear", clear, "Empty them."},
    {":=", assign, "Copy other statistics.", {{"other", EG_OBJECT, "Statistics", "of the same models"}}},
    {"+=", add, "Add other statistics.", {{"other", EG_OBJECT, "Statistics", "of the same models"}}},
    {"scale",
     scale,
     "Multiply all sums by a factor.",
     {{"factor", EG_REAL, nullptr, "how much each frame counts", .highest = 1e6}}},
    {"save", save, "Save them.", EG_FILE_ARG("any name")},
    {"load", load, "Replace them by saved ones.", EG_FILE_ARG("from save, for the same models")},
    {}};

typedef struct {
    double frames, cost;
} totals;

static void get_totals(const eg_target *self, void *settings) {
    const eg_stats *stats = ((const eg_statistics *)self->object)->stats;
    if (stats && stats->frames > 0) *(totals *)settings = (totals){stats->frames, stats->cost / stats->frames};
}

static const eg_opt rows[] = {EG_SHOWN("-frameN", EG_REAL, totals, frames, "frames accumulated"),
                              EG_SHOWN("-score", EG_REAL, totals, cost, "their average cost under their distributions"),
                              {}};

static const eg_symbols *codebook_names(const void *self) {
    return eg_system_codebooks(((const eg_statistics *)self)->system)->names;
}

const eg_type eg_statistics_type = {
    "Statistics",
    "Sums over frames, from which a system's Gaussians, weights and transitions are estimated. Its items are named as "
    "the codebooks are.",
    {.run = create, .doc = "Make empty statistics.", .args = {{"system", EG_OBJECT, "System", "what they are for"}}},
    {methods},
    .settings = {rows, sizeof(totals), get_totals},
    .parts =
        (const eg_part[]){{"system", "System", "what they are for", .offset = offsetof(eg_statistics, system)}, {}},
    .item_type = "Accumulator",
    .item_names = codebook_names};

/* A codebook's sums as doubles, and the shape of its means. */
static double *sums_of(const eg_target *item, const eg_matrix **means, GError **err) {
    const eg_statistics *self = item->object;
    if (!need_stats(self, err) || !check_current(self, err)) return nullptr;
    *means = eg_codebook_at(eg_system_codebooks(self->system), item->item)->means;
    return eg_stats_book(self->stats, item->item);
}

static void *get_sums(const eg_target *item, GError **err) {
    const eg_matrix *means = nullptr;
    const double *sums = sums_of(item, &means, err);
    eg_matrix *matrix = sums ? eg_matrix_new(means->rows, eg_terms(means->cols), err) : nullptr;
    for (size_t i = 0; matrix && i < matrix->rows * matrix->cols; i++)
        matrix->data[i] = (float)CLAMP(sums[i], -G_MAXFLOAT, G_MAXFLOAT);
    return matrix;
}

static bool put_sums(const eg_target *item, void *copy, GError **err) {
    const eg_matrix *means = nullptr, *matrix = copy;
    double *sums = sums_of(item, &means, err);
    if (!sums) return false;
    if (matrix->rows != means->rows || matrix->cols != eg_terms(means->cols))
        return eg_fail(err, EG_ESHAPE, "these sums are %zux%zu, not %zux%zu", means->rows, eg_terms(means->cols),
                       matrix->rows, matrix->cols);
    /* What was not edited keeps its double precision. */
    for (size_t i = 0; i < matrix->rows * matrix->cols; i++)
        if ((float)sums[i] != matrix->data[i]) sums[i] = matrix->data[i];
    return true;
}

const eg_type eg_accumulator_type = {
    "Accumulator", "The statistics of one codebook.",
    .parts =
        (const eg_part[]){{"sums", "FMatrix", "for each Gaussian, the weighted sums of x, of its squares, and of 1",
                           get_sums, .put = put_sums},
                          {}}};
