#include "core/am/initialise.h"

/* How many frames' worth of its codebook's weights joins a distribution's own. */
static constexpr double WEIGHT_PRIOR = 1.0;

const eg_initialise_opts eg_initialise_defaults = {
    .power = 0.25,
    .fit = {.iterations = 3,
            .last_iterations = 4,
            .frames_per_gaussian = 400,
            .min_frames = 20,
            .distance = 0.2,
            .update = {EG_VARIANCE_DEFAULTS, .means = true, .variances = true}}};
#define FIELD(name) offsetof(eg_initialise_opts, name)
const eg_opt eg_initialise_spec[] = {
    {"-gaussianN", EG_SIZE, FIELD(total), 0, 1e8, "how many Gaussians are wanted in all; 0 for -refN in each codebook"},
    {"-refN", EG_INT, FIELD(largest), 0, EG_MAX_GAUSSIANS,
     "the most in one codebook; 0 for as many as it has now, or with -gaussianN for 1024"},
    {"-power", EG_REAL, FIELD(power), 0, 1, "Gaussians are shared out as occupancy to this power"},
    {"-continue", EG_BOOL, FIELD(continues), 0, 0, "go on from the present Gaussians"},
    {"-minFrames", EG_REAL, FIELD(fit.min_frames), 1e-3, 1e9, "a Gaussian with fewer frames is merged into another"},
    {"-maxFrames", EG_INT, FIELD(fit.frames_per_gaussian), 1, 1e9,
     "an iteration uses no more frames than this for each Gaussian, or than four times -minFrames"},
    {"-iterationN", EG_INT, FIELD(fit.iterations), 1, 1000, "iterations after each round of splits"},
    {"-finalN", EG_INT, FIELD(fit.last_iterations), 1, 1000, "further iterations at the end"},
    {"-distance", EG_REAL, FIELD(fit.distance), 1e-3, 2, "how far the halves of a split move, in standard deviations"},
    EG_VARIANCE_ROWS(FIELD(fit.update)),
    {}};

const eg_opt eg_initialise_fields[] = {
    {"frameN", EG_SIZE, offsetof(eg_initialise_report, frames), 0, 0, "frames in the sample"},
    {"gaussianN", EG_SIZE, offsetof(eg_initialise_report, gaussians), 0, 0, "Gaussians now"},
    {"mergedN", EG_SIZE, offsetof(eg_initialise_report, merged), 0, 0, "merges along the way"},
    {"starvedN", EG_SIZE, offsetof(eg_initialise_report, starved), 0, 0,
     "codebooks with too few frames, which stay as they were"},
    {}};

typedef struct {
    const eg_samples *samples;
    const eg_initialise_opts *opts;
    const eg_mixtures *mixtures; /* as they are now */
    GPtrArray *dimensions;       /* by the sample's spaces */
    eg_demand *demands;
    int32_t *places;        /* by distribution: its number among those of its codebook */
    eg_codebook_set *draft; /* these take the results */
    GPtrArray *fitted;
    eg_initialise_report *report;
} initialiser;

static bool starves(const initialiser *work, int32_t book) {
    return eg_samples_count(work->samples, book) == 0 || work->demands[book].frames < eg_update_defaults.min_frames;
}

static void share_out(const initialiser *work) {
    const eg_initialise_opts *opts = work->opts;
    eg_split_opts limits = {opts->power, opts->fit.min_frames};
    limits.largest = opts->largest ? opts->largest : eg_split_defaults.largest;
    for (int32_t i = 0; i < (int32_t)work->mixtures->book_count; i++) {
        const size_t present = work->mixtures->books[i].count;
        eg_demand *demand = &work->demands[i];
        *demand = (eg_demand){eg_samples_book_frames(work->samples, i), opts->continues ? present : 1};
        if (starves(work, i)) *demand = (eg_demand){0, present};
        demand->count = MAX(demand->fewest, opts->largest ? (size_t)opts->largest : present);
    }
    if (opts->total) eg_share_gaussians(work->demands, work->mixtures->book_count, opts->total, &limits);
}

/* For g_free: the present weights of a codebook's distributions, each counted by its frames. */
static float *pool_weights(const initialiser *work, const eg_packed_book *book) {
    float *pooled = g_new0(float, book->count);
    for (size_t i = 0; i < book->distrib_count; i++) {
        const float frames = (float)eg_samples_distrib_frames(work->samples, book->distribs[i]);
        for (size_t g = 0; g < book->count; g++)
            pooled[g] += frames * work->mixtures->distribs[book->distribs[i]].weights[g];
    }
    return pooled;
}

static bool fit_book(void *context, eg_task *task, GError **err) {
    const initialiser *work = context;
    const eg_samples *samples = work->samples;
    const int32_t book = (int32_t)task->index;
    if (starves(work, book)) return true;
    g_autofree eg_visit *visits = eg_samples_visits(samples, book, err);
    if (!visits) return false;
    const eg_packed_book *packed = &work->mixtures->books[book];
    const size_t space = samples->mixtures->books[book].space, count = eg_samples_count(samples, book);
    for (size_t i = 0; i < count; i++) visits[i].distrib = work->places[visits[i].distrib];
    g_autofree float *weights = pool_weights(work, packed);
    const eg_fit_problem problem = {&samples->mixtures->spaces[space],
                                    work->dimensions->pdata[space],
                                    visits,
                                    count,
                                    packed->distrib_count,
                                    work->demands[book].count,
                                    work->opts->continues ? eg_codebook_at(samples->distribs->codebooks, book)
                                                          : nullptr,
                                    weights,
                                    samples->seed << 32 | task->index};
    return (task->result = eg_fit(&problem, &work->opts->fit, task->run, err)) != nullptr;
}

static bool keep_book(void *context, size_t book, void *result, GError **err) {
    const initialiser *work = context;
    const eg_fitted *fitted = work->fitted->pdata[book] = eg_ref(result);
    work->report->frames += eg_samples_count(work->samples, (int32_t)book);
    work->report->gaussians += fitted ? fitted->means->rows : work->mixtures->books[book].count;
    work->report->merged += fitted ? fitted->merged : 0;
    work->report->starved += !fitted;
    return !fitted || eg_codebook_set_gaussians(work->draft, (int32_t)book, fitted->means, fitted->variances, err);
}

static bool set_weights(const initialiser *work, int32_t distrib, GError **err) {
    eg_distrib_set *set = work->samples->distribs;
    const eg_fitted *fitted = work->fitted->pdata[eg_distrib_at(set, distrib)->book];
    eg_distrib_at(set, distrib)->frames = eg_samples_distrib_frames(work->samples, distrib);
    if (!fitted) return true;
    const eg_matrix *counts = fitted->counts;
    const float *all = eg_row(counts, counts->rows - 1);
    float *own = eg_row(counts, (size_t)work->places[distrib]);
    double frames = 0;
    for (size_t g = 0; g < counts->cols; g++) frames += all[g];
    for (size_t g = 0; g < counts->cols; g++) own[g] += (float)(WEIGHT_PRIOR * all[g] / frames);
    return eg_distrib_set_weights(set, distrib, own, counts->cols, err);
}

bool eg_initialise(eg_system *system, const eg_samples *samples, const eg_initialise_opts *opts,
                   eg_initialise_report *report, const eg_run *run, GError **err) {
    if (!eg_check_options(eg_initialise_spec, opts, err) || !eg_samples_check(samples, system, err)) return false;
    eg_auto eg_mixtures *mixtures = eg_mixtures_of(samples->distribs, err);
    g_autoptr(GPtrArray) dimensions =
        mixtures ? eg_measure_spaces(samples->mixtures, samples->stats, opts->fit.update.variance_floor, err) : nullptr;
    if (!dimensions) return false;
    g_autofree eg_demand *demands = g_new(eg_demand, mixtures->book_count);
    g_autofree int32_t *places = g_new0(int32_t, mixtures->distrib_count);
    for (const eg_packed_book *book = mixtures->books; book < mixtures->books + mixtures->book_count; book++)
        for (size_t i = 0; i < book->distrib_count; i++) places[book->distribs[i]] = (int32_t)i;
    eg_auto eg_codebook_set *draft = eg_codebook_set_draft(eg_system_codebooks(system));
    g_autoptr(GPtrArray) fitted = g_ptr_array_new_with_free_func((GDestroyNotify)eg_unref);
    g_ptr_array_set_size(fitted, (int)mixtures->book_count);
    *report = (eg_initialise_report){};
    initialiser work = {samples, opts, mixtures, dimensions, demands, places, draft, fitted, report};
    share_out(&work);
    if (!eg_parallel_for(&(eg_loop){mixtures->book_count, &work, fit_book, keep_book}, run, err)) return false;
    eg_codebook_set_adopt(eg_system_codebooks(system), draft);
    for (int32_t i = 0; i < (int32_t)mixtures->distrib_count; i++)
        if (!set_weights(&work, i, err)) return false;
    return true;
}
