#include "core/pass/denominator.h"

#include <math.h>

const eg_denominator_opts eg_denominator_defaults = {
    {.scale = 0.08, .boost = 0.1, .beam = 7}, .least_rival = 1e-4, .least_posterior = 0.02, .tolerance = 2};
#define FIELD(name) offsetof(eg_denominator_opts, name)
const eg_opt eg_denominator_spec[] = {
    {"-scale", EG_REAL, FIELD(loop.scale), 1e-4, 10, "multiplies acoustic costs; about 1 / the LM weight"},
    {"-boost", EG_REAL, FIELD(loop.boost), 0, 10, "added to a path's log weight for each frame in a wrong phone"},
    {"-tolerance", EG_INT, FIELD(tolerance), 0, 20, "how many frames the labels' boundaries may move"},
    {"-beam", EG_REAL, FIELD(loop.beam), 1, 100, "of the search that makes a lattice, in scaled costs"},
    {"-minRival", EG_REAL, FIELD(least_rival), 0, 1, "the posterior that a senone needs to be in a lattice's frame"},
    {"-minPosterior", EG_REAL, FIELD(least_posterior), 0, 1,
     "smaller ones are pooled: whenever they add up to this, one frame stands for them"},
    {}};

static void clear_denominator(void *object) {
    eg_denominator *self = object;
    for (size_t i = 0; i < self->labels->corpus->count; i++) eg_unref(self->lattices[i]);
    g_free(self->lattices);
    eg_unref(self->system);
    eg_unref(self->labels);
    eg_unref(self->tree);
    eg_unref(self->loop);
}

typedef struct {
    eg_senone_loop *loop;
    const eg_alignment *alignment;
    int32_t last;
} counter;

static bool count_stay(void *context, const eg_stay *stay, [[maybe_unused]] GError **err) {
    counter *work = context;
    work->loop->phones[stay->model.senone] = work->alignment->units[stay->phone].phone;
    if (stay->first > 0) eg_senone_loop_count(work->loop, work->last, stay->model.senone);
    work->last = stay->model.senone;
    return true;
}

eg_denominator *eg_denominator_new(eg_system *system, const eg_labels *labels, const eg_run *run, GError **err) {
    eg_auto eg_hmm_table *table = eg_hmm_table_new(system, err);
    if (!table) return nullptr;
    const size_t senones = eg_system_distribs(system)->distribs->len, utterances = labels->corpus->count;
    if (!eg_senones_are_distribs(table) || senones > EG_MOST_LOOP_SENONES)
        return eg_fail_null(err, EG_ESTATE,
                            "discriminative training needs one stream, of weight 1 and with at most %d distributions",
                            EG_MOST_LOOP_SENONES);
    if (eg_labels_summary(labels).aligned == 0)
        return eg_fail_null(err, EG_EDATA, "no utterance has labels; align first");
    const eg_tree *tree = eg_system_senones(system)->trees[0];
    eg_auto eg_denominator *self = eg_object_new(sizeof *self, clear_denominator);
    *self = (eg_denominator){eg_ref(system),   eg_labels_new(labels->corpus), eg_denominator_defaults,        eg_ref(tree),
                             eg_version(tree), eg_senone_loop_new(senones),   g_new0(eg_rivals *, utterances)};
    for (size_t i = 0; i < utterances; i++) {
        const eg_alignment *alignment = self->labels->alignments[i] = eg_ref(labels->alignments[i]);
        if (!eg_poll(run, (double)i / (double)utterances, err) ||
            (alignment && !eg_alignment_stays(alignment, table, count_stay, &(counter){self->loop, alignment}, err)))
            return nullptr;
    }
    eg_senone_loop_finish(self->loop);
    return eg_ref(self);
}

bool eg_denominator_check(const eg_denominator *denominator, GError **err) {
    const eg_senone_set *senones = eg_system_senones(denominator->system);
    return (senones->stream_count == 1 && senones->trees[0] == denominator->tree &&
            eg_version(denominator->tree) == denominator->tree_version &&
            eg_senone_distribs(senones)->distribs->len == denominator->loop->count) ||
           eg_fail(err, EG_ESTATE, "the system's trees have changed since this Denominator was made; make a new one");
}

typedef struct {
    const eg_alignment *alignment;
    int32_t *senones; /* by frame */
    bool *is_known;
} reference;

static bool note_stay(void *context, const eg_stay *stay, [[maybe_unused]] GError **err) {
    const reference *said = context;
    const eg_word_kind kind = said->alignment->words[stay->word].word.kind;
    for (size_t frame = stay->first; frame < stay->first + stay->count; frame++) {
        said->senones[frame] = stay->model.senone;
        said->is_known[frame] = kind != EG_UNKNOWN && kind != EG_UNMATCHED;
    }
    return true;
}

typedef struct {
    const eg_hmm_table *table;
    eg_posteriors *posteriors;
    float least, pools[2];
    float *differences; /* by senone; zero between frames */
} subtraction;

/* Small differences of each sign are pooled, which keeps the sums unbiased. */
static bool hand_over(subtraction *work, size_t frame, int32_t senone, GError **err) {
    const float difference = work->differences[senone];
    float size = fabsf(difference), *pool = &work->pools[difference > 0];
    work->differences[senone] = 0;
    if (size == 0 || (size < work->least && (*pool += size) < work->least)) return true;
    if (size < work->least) *pool -= size = work->least;
    return eg_posteriors_add(work->posteriors, work->table, senone, frame, 1, copysignf(size, difference), err);
}

/* Adds the posteriors of sums[0] less those of sums[1]. */
static bool add_frame(subtraction *work, const eg_loop_sums *const sums[2], size_t frame, GError **err) {
    for (size_t side = 0; side < 2; side++) {
        const eg_rivals *rivals = sums[side]->rivals;
        for (size_t cell = rivals->starts[frame]; cell < rivals->starts[frame + 1]; cell++)
            work->differences[rivals->senones[cell]] += (side ? -1.0F : 1.0F) * sums[side]->posteriors[cell];
    }
    for (size_t side = 0; side < 2; side++) {
        const eg_rivals *rivals = sums[side]->rivals;
        for (size_t cell = rivals->starts[frame]; cell < rivals->starts[frame + 1]; cell++)
            if (!hand_over(work, frame, rivals->senones[cell], err)) return false;
    }
    return true;
}

bool eg_denominator_posteriors(eg_denominator *denominator, eg_hmm_table *table, size_t utterance,
                               eg_posteriors *posteriors, double *loss, const eg_run *run, GError **err) {
    const eg_alignment *alignment = denominator->labels->alignments[utterance];
    const eg_mixtures *mixtures = posteriors->mixtures;
    eg_rivals **lattice = &denominator->lattices[utterance];
    eg_auto eg_scorer *scorer =
        eg_block_scorer_new(mixtures, nullptr, *lattice ? EG_LANES : EG_SELECTIVE_BLOCK, true, err);
    const eg_matrix *const *features =
        eg_matrices(posteriors->features) + posteriors->features->len - mixtures->feature_count;
    if (!scorer || !eg_block_scorer_start(scorer, features, err)) return false;
    if (scorer->frames != alignment->frames)
        return eg_fail(err, EG_ESHAPE, "the alignment has %zu frames, but the features now have %zu; align again",
                       alignment->frames, scorer->frames);
    g_autofree int32_t *senones = g_new0(int32_t, alignment->frames);
    g_autofree bool *is_known = g_new0(bool, alignment->frames);
    reference said = {alignment, senones, is_known};
    const eg_denominator_opts *opts = &denominator->opts;
    if (!eg_alignment_stays(alignment, table, note_stay, &said, err)) return false;
    eg_auto eg_rivals *near = eg_rivals_near(senones, alignment->frames, (size_t)opts->tolerance);
    eg_auto eg_loop_sums *own = eg_senone_loop_sum(denominator->loop, near, senones, scorer, &opts->loop, run, err);
    eg_auto eg_loop_sums *all =
        own ? eg_senone_loop_sum(denominator->loop, *lattice, senones, scorer, &opts->loop, run, err) : nullptr;
    if (!all) return false;
    if (!*lattice) *lattice = eg_rivals_above(all, senones, (float)opts->least_rival);
    *loss = all->loss - own->loss;
    g_autofree float *differences = g_new0(float, denominator->loop->count);
    subtraction work = {table, posteriors, (float)opts->least_posterior, .differences = differences};
    for (size_t frame = 0; frame < alignment->frames; frame++)
        if (is_known[frame] && !add_frame(&work, (const eg_loop_sums *[]){own, all}, frame, err)) return false;
    return true;
}

static void clear_mmi_stats(void *object) {
    eg_unref(((eg_mmi_stats *)object)->numerator);
    eg_unref(((eg_mmi_stats *)object)->denominator);
}

static eg_stats *gather_sign(const eg_system *system, const eg_posteriors *all, float sign, const eg_run *run,
                             GError **err) {
    g_autofree eg_visit *visits = eg_alloc(all->count + 1, sizeof *visits, err);
    eg_auto eg_stats *stats = visits ? eg_stats_new(system, err) : nullptr;
    if (!stats) return nullptr;
    eg_posteriors part = {all->mixtures, visits, .features = all->features, .moves = all->moves};
    for (const eg_visit *visit = all->visits; visit < all->visits + all->count; visit++) {
        visits[part.count] = (eg_visit){visit->frame, visit->distrib, sign * visit->weight};
        if (visits[part.count].weight > 0) part.frames += visits[part.count++].weight;
    }
    return eg_stats_accumulate(stats, &part, run, err) ? eg_ref(stats) : nullptr;
}

static void *gather(void *context, const eg_posteriors *posteriors, const eg_run *run, GError **err) {
    const eg_system *system = ((const eg_denominator *)context)->system;
    eg_auto eg_mmi_stats *stats = eg_object_new(sizeof *stats, clear_mmi_stats);
    return (stats->numerator = gather_sign(system, posteriors, 1, run, err)) &&
                   (stats->denominator = gather_sign(system, posteriors, -1, run, err))
               ? eg_ref(stats)
               : nullptr;
}

static bool merge(void *into, const void *from, GError **err) {
    const eg_mmi_stats *sum = into, *more = from;
    return eg_stats_merge(sum->numerator, more->numerator, err) &&
           eg_stats_merge(sum->denominator, more->denominator, err);
}

static bool weigh(void *context, eg_hmm_table *table, size_t utterance, eg_posteriors *posteriors, double *cost,
                  const eg_run *run, GError **err) {
    return eg_denominator_posteriors(context, table, utterance, posteriors, cost, run, err);
}

eg_mmi_stats *eg_denominator_stats(eg_denominator *denominator, double left_out, eg_pass_report *report,
                                   const eg_run *run, GError **err) {
    const eg_pass pass = {denominator->system, .labels = denominator->labels, .left_out = left_out, .weigh = weigh,
                          .gather = gather,    .merge = merge,                .context = denominator};
    return eg_denominator_check(denominator, err) ? eg_pass_sum(&pass, report, run, err) : nullptr;
}
