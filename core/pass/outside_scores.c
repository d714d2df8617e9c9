#include "core/pass/outside_scores.h"

#include <math.h>

enum { SPARE_FRAMES = 3, LARGEST_SCORE = 50000 };

/* The cost of a probability of 0, counted from the frame's best. It is finite, so that some path always exists. */
static constexpr float WORST_COST = 1e4F;

static void clear_scores(void *object) {
    eg_unref(((eg_outside_scores *)object)->archive);
    eg_unref(((eg_outside_scores *)object)->priors);
}

eg_outside_scores *eg_outside_scores_new(eg_archive *archive) {
    eg_outside_scores *scores = eg_object_new(sizeof *scores, clear_scores);
    *scores = (eg_outside_scores){eg_ref(archive), .scale = 1, .step = 1};
    return scores;
}

static eg_matrix *copy_priors(const eg_matrix *priors, GError **err) {
    if (MIN(priors->rows, priors->cols) != 1)
        return eg_fail_null(err, EG_ESHAPE, "priors are one row or column, not %zux%zu", priors->rows, priors->cols);
    const size_t count = priors->rows * priors->cols;
    bool is_any_seen = false;
    for (size_t j = 0; j < count; j++) {
        if (priors->data[j] < 0)
            return eg_fail_null(err, EG_EARG, "prior %zu is negative; give counts or probabilities, not logarithms", j);
        is_any_seen |= priors->data[j] > 0;
    }
    return is_any_seen ? eg_matrix_from(priors->data, 1, count, err) : eg_fail_null(err, EG_EARG, "all priors are 0");
}

bool eg_outside_scores_configure(eg_outside_scores *scores, const eg_outside_scores *settings, GError **err) {
    eg_auto eg_matrix *priors = nullptr;
    if (settings->priors && !(priors = copy_priors(settings->priors, err))) return false;
    eg_assign(&scores->priors, priors);
    scores->scale = settings->scale;
    scores->step = settings->step;
    eg_touch(scores);
    return true;
}

/* For g_free. A prior of 0 would make its state always win, so it counts as the least of the others. */
static float *log_priors(const eg_matrix *priors, size_t count) {
    float *logs = g_new0(float, count);
    float sum = 0, least = INFINITY;
    for (size_t j = 0; priors && j < count; j++) {
        sum += priors->data[j];
        if (priors->data[j] > 0) least = MIN(least, priors->data[j]);
    }
    for (size_t j = 0; priors && j < count; j++) logs[j] = logf(MAX(priors->data[j], least)) - logf(sum);
    return logs;
}

static bool is_distribution(const float *row, size_t count) {
    double sum = 0;
    for (size_t j = 0; j < count; j++) sum += row[j] >= 0 ? row[j] : INFINITY;
    return fabs(sum - 1) < 0.01;
}

static bool check_shape(const eg_outside_scores *scores, const eg_matrix *values, size_t frames, size_t distribs,
                        GError **err) {
    const size_t step = (size_t)scores->step, covered = values->rows * step;
    if (values->rows > 0 && values->cols != distribs)
        return eg_fail(err, EG_ESHAPE, "%s has scores in %zu columns, but the system has %zu distributions",
                       scores->archive->name, values->cols, distribs);
    if (scores->priors && scores->priors->cols != distribs)
        return eg_fail(err, EG_ESHAPE, "there are %zu priors, but the system has %zu distributions",
                       scores->priors->cols, distribs);
    if (values->rows == 0 || MAX(covered, frames) - MIN(covered, frames) >= SPARE_FRAMES + step)
        return eg_fail(err, EG_EDATA, "it has %zu frames, but its scores have %zu rows, at a step of %zu", frames,
                       values->rows, step);
    return !is_distribution(values->data, distribs) || !is_distribution(eg_row(values, values->rows - 1), distribs) ||
           eg_fail(err, EG_EFORMAT, "the rows of %s sum to 1, as probabilities do; give their logarithms",
                   scores->archive->name);
}

static bool make_costs(const eg_outside_scores *scores, eg_matrix *values, GError **err) {
    g_autofree float *priors = log_priors(scores->priors, values->cols);
    const float scale = (float)scores->scale;
    for (size_t i = 0; i < values->rows; i++) {
        float *row = eg_row(values, i), least = INFINITY;
        int unordered = 0;
#pragma omp simd reduction(min : least) reduction(| : unordered)
        for (size_t j = 0; j < values->cols; j++) {
            const float cost = row[j] = scale * (priors[j] - row[j]);
            unordered |= cost != cost;
            least = cost < least ? cost : least;
        }
        if (unordered || !(fabsf(least) < LARGEST_SCORE))
            return eg_fail(err, EG_EDATA, "row %zu (from 0) of its scores has %s", i,
                           unordered ? "NaN" : "a best value that is infinite or far out of range");
        const float worst = least + WORST_COST;
#pragma omp simd
        for (size_t j = 0; j < values->cols; j++) row[j] = row[j] < worst ? row[j] : worst;
    }
    return true;
}

typedef struct {
    eg_scorer base;
    eg_scorer *rows;
    size_t step;
} stretched_scorer;

static void clear_stretched(void *object) { eg_unref(((stretched_scorer *)object)->rows); }

static const float *score_row(eg_scorer *base, size_t frame, const int32_t *active, size_t active_count) {
    const stretched_scorer *scorer = (const stretched_scorer *)base;
    return scorer->rows->score(scorer->rows, MIN(frame / scorer->step, scorer->rows->frames - 1), active, active_count);
}

eg_scorer *eg_outside_scorer_new(const eg_outside_scores *scores, const char *id, size_t frames,
                                 const eg_hmm_table *table, const eg_run *run, GError **err) {
    const int32_t number = eg_symbols_find(scores->archive->ids, id);
    if (number < 0) return eg_fail_null(err, EG_EDATA, "%s has no scores for it", scores->archive->name);
    g_autoptr(GError) error = nullptr;
    eg_auto eg_matrix *values = eg_archive_get_any(scores->archive, number, run, &error);
    /* One unreadable matrix costs only its own utterance. */
    if (!values) return eg_fail_null(err, error->code == EG_ECANCEL ? EG_ECANCEL : EG_EDATA, "%s", error->message);
    if (!check_shape(scores, values, frames, eg_system_distribs(table->system)->distribs->len, err) ||
        !make_costs(scores, values, err))
        return nullptr;
    eg_scorer *rows = eg_costs_scorer_new(values, table, err);
    if (!rows) return nullptr;
    stretched_scorer *scorer = eg_object_new(sizeof *scorer, clear_stretched);
    *scorer = (stretched_scorer){{frames, rows->senones, rows->selective, score_row}, rows, (size_t)scores->step};
    return &scorer->base;
}

eg_scorer *eg_outside_scorer_for(const eg_outside_scores *scores, const eg_source *source, const eg_task *task,
                                 const eg_hmm_table *table, GError **err) {
    g_autoptr(GPtrArray) features = eg_source_features(source, task->index, nullptr, task->run, err);
    return features ? eg_outside_scorer_new(scores, source->corpus->utterances[task->index].id,
                                            eg_matrices(features)[0]->rows, table, task->run, err)
                    : nullptr;
}
