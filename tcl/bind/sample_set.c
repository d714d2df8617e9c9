#include "core/am/initialise.h"
#include "core/pass/sampling.h"
#include "tcl/bind/alignment.h"

typedef struct {
    eg_system *system;
    eg_samples *samples; /* null until gathered */
} sample_set;

static void clear_set(void *object) {
    eg_unref(((sample_set *)object)->system);
    eg_unref(((sample_set *)object)->samples);
}

static bool create(eg_call *c) {
    sample_set *self = c->created = eg_object_new(sizeof *self, clear_set);
    self->system = eg_ref(c->arg[0].object);
    return true;
}

static bool gather(eg_call *c) {
    sample_set *self = c->self;
    const eg_pass pass = eg_pass_along(self->system, &c->arg[0]);
    eg_pass_report report;
    eg_auto eg_samples *samples = eg_pass_samples(&pass, c->opts, &report, c->run, c->err);
    if (!samples) return false;
    eg_assign(&self->samples, samples);
    return eg_return_report(c, &report);
}

static bool initialise(eg_call *c, bool k_means) {
    const sample_set *self = c->self;
    eg_initialise_opts opts = *(const eg_initialise_opts *)c->opts;
    opts.fit.k_means = k_means;
    eg_initialise_report report;
    return eg_initialise(self->system, self->samples, &opts, &report, c->run, c->err) && eg_return_report(c, &report);
}

static bool k_means(eg_call *c) { return initialise(c, true); }
static bool merge_and_split(eg_call *c) { return initialise(c, false); }

static bool clear(eg_call *c) {
    eg_assign(&((sample_set *)c->self)->samples, nullptr);
    return true;
}

static const eg_method methods[] = {
    {"gather",
     gather,
     "Replace the samples by frames of an alignment, in parallel.",
     {EG_ALIGNED_ARG},
     {eg_sampling_spec, &eg_sampling_defaults, sizeof eg_sampling_defaults},
     eg_pass_fields},
    {"kmeans", k_means, "Give each codebook the Gaussians of its frames' clusters, and its distributions new weights.",
     .opts = {eg_initialise_spec, &eg_initialise_defaults, sizeof eg_initialise_defaults},
     .returns = eg_initialise_fields, .example = "samples gather labels; samples kmeans -refN 16"},
    {"mergeAndSplit", merge_and_split,
     "Grow each codebook by EM, splitting heavy Gaussians and merging light ones, and give its distributions new "
     "weights.",
     .opts = {eg_initialise_spec, &eg_initialise_defaults, sizeof eg_initialise_defaults},
     .returns = eg_initialise_fields, .example = "samples mergeAndSplit -refN 48 -minFrames 100"},
    {"clear", clear, "Free the samples."},
    {}};

static const eg_symbols *codebook_names(const void *self) {
    return eg_system_codebooks(((const sample_set *)self)->system)->names;
}

const eg_type eg_sample_set_type = {
    "SampleSet",
    "A sample of each codebook's frames, from which its Gaussians are made. Its items are named as the codebooks are.",
    {.run = create, .doc = "Make an empty set.", .args = {{"system", EG_OBJECT, "System", "whose codebooks they are"}}},
    {methods},
    .parts = (const eg_part[]){{"system", "System", "what they are for", .offset = offsetof(sample_set, system)}, {}},
    .item_type = "Sample",
    .item_names = codebook_names};

static void *get_frames(const eg_target *item, GError **err) {
    const sample_set *self = item->object;
    if (!eg_samples_check(self->samples, self->system, err)) return nullptr;
    const size_t dim = eg_codebook_at(eg_system_codebooks(self->system), item->item)->means->cols;
    g_autofree eg_visit *visits = eg_samples_visits(self->samples, item->item, err);
    eg_matrix *frames = visits ? eg_matrix_new(eg_samples_count(self->samples, item->item), dim, err) : nullptr;
    for (size_t i = 0; frames && i < frames->rows; i++) memcpy(eg_row(frames, i), visits[i].frame, dim * sizeof(float));
    return frames;
}

const eg_type eg_sample_type = {
    "Sample", "The sample of one codebook.",
    .parts = (const eg_part[]){
        {"frames", "FMatrix", "a row for each frame, before any semi-tied class", get_frames, .read_only = true}, {}}};
