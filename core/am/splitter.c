#include "core/am/splitter.h"

#include "core/simd/simd.h"

#include <stdlib.h>

enum { SEES_PHONE = 1, SEES_TAGS = 2, POSITIONS = 2 * EG_MAX_CONTEXT + 1 };
enum { BATCH = 48 }; /* candidates that are judged together */

typedef struct {
    GArray *questions; /* int32_t */
    size_t sights;     /* the different things that it sees */
    int32_t *sight_of; /* by context */
    uint8_t *answers;  /* by question, then sight */
    /* For the task at hand, the sights that occur, each with a row of sums: of x - mean, then of its square. */
    size_t count;
    int32_t *row_of, *sight_in; /* by sight, -1 if absent; and by row */
    float *frames, *sums;       /* by row */
} view;

struct eg_splitter {
    const eg_polyphones *stats;
    const float *floors;
    double min_frames;
    const eg_kernels *kernels;
    GArray *views;
    /* The task at hand. */
    const eg_split_task *task;
    size_t dim, stride;
    float *row, *total; /* a row each */
    float *logs;        /* the whole's log variances */
    eg_choice best;
    /* The candidates that wait to be judged. */
    size_t waiting;
    eg_choice candidates[BATCH];
    float yes_frames[BATCH];
    float *members; /* for each, whether each row of the view is on its yes side */
    float *sides;   /* for each, a row */
};

static void clear_view(void *element) {
    view *of = element;
    g_array_unref(of->questions);
    g_free(of->sight_of);
    g_free(of->answers);
    g_free(of->row_of);
    g_free(of->sight_in);
    g_free(of->frames);
    g_free(of->sums);
}

static void clear_splitter(void *object) {
    eg_splitter *splitter = object;
    g_array_unref(splitter->views);
    g_free(splitter->row);
    g_free(splitter->members);
}

/* Returns, for each view, what it sees at each position. */
static eg_interner *sort_into_views(eg_splitter *splitter, const eg_question_set *questions) {
    eg_interner *masks = eg_interner_new();
    for (int32_t number = 0; number < (int32_t)eg_symbols_count(questions->names); number++) {
        const eg_question question = eg_question_at(questions, number);
        uint8_t mask[POSITIONS] = {};
        int reach = 0;
        for (const eg_term *term = question.terms; term < question.terms + question.count; term++) {
            mask[EG_MAX_CONTEXT + term->position] |= term->asks == EG_ASKS_TAG ? SEES_TAGS : SEES_PHONE;
            reach = MAX(reach, abs(term->position));
        }
        if (reach > splitter->stats->width) continue;
        const size_t index = (size_t)eg_intern(masks, mask, sizeof mask);
        if (index == splitter->views->len)
            g_array_append_vals(splitter->views, &(view){g_array_new(false, false, sizeof number)}, 1);
        g_array_append_val(g_array_index(splitter->views, view, index).questions, number);
    }
    return masks;
}

static eg_polyphone sight_through(const uint8_t *mask, const eg_polyphone *polyphone) {
    eg_polyphone sight = {};
    for (size_t i = 0; i < POSITIONS; i++) {
        const eg_unit unit = polyphone->at[i];
        if (mask[i] & SEES_PHONE || (mask[i] && unit.phone == EG_NO_PHONE)) sight.at[i].phone = unit.phone;
        if (mask[i] & SEES_TAGS) sight.at[i].tags = unit.tags;
    }
    return sight;
}

static bool prepare_view(const eg_splitter *splitter, view *of, const uint8_t *mask, const eg_question_set *questions,
                         GError **err) {
    const eg_polyphones *stats = splitter->stats;
    eg_auto eg_interner *sights = eg_interner_new();
    of->sight_of = g_new(int32_t, eg_polyphones_count(stats));
    for (size_t i = 0; i < eg_polyphones_count(stats); i++) {
        const eg_polyphone sight = sight_through(mask, &eg_context_at(stats, i)->polyphone);
        of->sight_of[i] = eg_intern(sights, &sight, sizeof sight);
    }
    of->sights = eg_interner_count(sights);
    of->row_of = memset(g_new(int32_t, of->sights), -1, of->sights * sizeof(int32_t));
    of->sight_in = g_new(int32_t, of->sights);
    of->frames = g_new(float, of->sights);
    if (!(of->sums = eg_alloc(of->sights, eg_padded(2 * stats->dim) * sizeof(float), err)) ||
        !(of->answers = eg_alloc(of->questions->len, of->sights, err)))
        return false;
    for (size_t i = 0; i < of->questions->len; i++) {
        const eg_question question = eg_question_at(questions, g_array_index(of->questions, int32_t, i));
        for (size_t sight = 0; sight < of->sights; sight++)
            of->answers[i * of->sights + sight] =
                (uint8_t)eg_question_ask(questions->classes, &question, eg_interner_key(sights, (int32_t)sight));
    }
    return true;
}

eg_splitter *eg_splitter_new(const eg_polyphones *stats, const eg_question_set *questions, const float *floors,
                             double min_frames, const eg_run *run, GError **err) {
    eg_auto eg_splitter *splitter = eg_object_new(sizeof *splitter, clear_splitter);
    const size_t stride = eg_padded(2 * stats->dim);
    *splitter = (eg_splitter){stats, floors, min_frames, eg_kernels_best(), g_array_new(false, true, sizeof(view))};
    g_array_set_clear_func(splitter->views, clear_view);
    eg_auto eg_interner *masks = sort_into_views(splitter, questions);
    size_t most_sights = 1;
    for (int32_t i = 0; i < (int32_t)splitter->views->len; i++) {
        view *of = &g_array_index(splitter->views, view, i);
        if (!eg_poll(run, EG_UNKNOWN_FRACTION, err) ||
            !prepare_view(splitter, of, eg_interner_key(masks, i), questions, err))
            return nullptr;
        most_sights = MAX(most_sights, of->sights);
    }
    if (!(splitter->members = eg_alloc(most_sights, BATCH * sizeof(float), err)) ||
        !(splitter->row = eg_alloc(3 + BATCH, stride * sizeof(float), err)))
        return nullptr;
    splitter->total = splitter->row + stride;
    splitter->logs = splitter->total + stride;
    splitter->sides = splitter->logs + stride;
    return eg_ref(splitter);
}

static void add_row(size_t count, const float *restrict row, float *restrict sums) {
#pragma omp simd
    for (size_t i = 0; i < count; i++) sums[i] += row[i];
}

static void add_to_view(const eg_splitter *splitter, view *of, uint32_t item, float frames) {
    const int32_t sight = of->sight_of[item];
    if (of->row_of[sight] < 0) {
        of->row_of[sight] = (int32_t)of->count;
        of->sight_in[of->count] = sight;
        of->frames[of->count] = 0;
        memset(of->sums + of->count++ * splitter->stride, 0, splitter->stride * sizeof(float));
    }
    const size_t row = (size_t)of->row_of[sight];
    of->frames[row] += frames;
    add_row(splitter->stride, splitter->row, of->sums + row * splitter->stride);
}

static void sum_by_sight(const eg_splitter *splitter) {
    const eg_split_task *task = splitter->task;
    const size_t dim = splitter->dim;
    const float *centre = task->whole->values + task->first;
    float *row = memset(splitter->row, 0, splitter->stride * sizeof *row);
    memset(splitter->total, 0, splitter->stride * sizeof *row);
    for (const uint32_t *item = task->items; item < task->items + task->count; item++) {
        const eg_spread *spread = eg_context_spread(splitter->stats, *item);
        const float frames = (float)spread->frames, *mean = spread->values + task->first,
                    *scatter = mean + splitter->stats->dim;
#pragma omp simd
        for (size_t d = 0; d < dim; d++) {
            row[d] = frames * (mean[d] - centre[d]);
            row[dim + d] = scatter[d] + row[d] * (mean[d] - centre[d]);
        }
        add_row(splitter->stride, row, splitter->total);
        for (size_t i = 0; i < splitter->views->len; i++)
            add_to_view(splitter, &g_array_index(splitter->views, view, i), *item, frames);
    }
}

/* Turns the sums of a yes side into its variances, and then those of the no side. */
static void side_variances(const eg_splitter *splitter, float *side, float yes_frames) {
    const size_t dim = splitter->dim;
    const float per_yes = 1 / yes_frames, per_no = 1 / (float)(splitter->task->whole->frames - yes_frames);
    const float *floors = splitter->floors + splitter->task->first, *total = splitter->total;
#pragma omp simd
    for (size_t d = 0; d < dim; d++) {
        const float yes_mean = side[d] * per_yes, no_mean = (total[d] - side[d]) * per_no, squares = side[dim + d];
        side[d] = squares * per_yes - yes_mean * yes_mean + floors[d];
        side[dim + d] = (total[dim + d] - squares) * per_no - no_mean * no_mean + floors[d];
    }
}

static void judge_waiting(eg_splitter *splitter, const view *of) {
    const size_t dim = splitter->dim, stride = splitter->stride, count = splitter->waiting;
    if (count == 0) return;
    splitter->waiting = 0;
    splitter->kernels->product(count, of->count, stride, splitter->members, of->count, of->sums, stride,
                               splitter->sides, stride);
    for (size_t i = 0; i < count; i++) side_variances(splitter, splitter->sides + i * stride, splitter->yes_frames[i]);
    splitter->kernels->log(count * stride, splitter->sides, 1e-30F);
    for (size_t i = 0; i < count; i++) {
        const float *side = splitter->sides + i * stride, *whole = splitter->logs;
        float yes = 0, no = 0;
#pragma omp simd reduction(+ : yes, no)
        for (size_t d = 0; d < dim; d++) yes += whole[d] - side[d], no += whole[d] - side[dim + d];
        const double yes_frames = splitter->yes_frames[i];
        splitter->candidates[i].gain = (yes_frames * yes + (splitter->task->whole->frames - yes_frames) * no) / 2;
        /* Rounding must not choose between questions that split alike. */
        if (splitter->candidates[i].gain > splitter->best.gain * (1 + 1e-4)) splitter->best = splitter->candidates[i];
    }
}

static void propose(eg_splitter *splitter, const view *of, size_t index, bool undefined_is_yes, float yes_frames) {
    if (MIN(yes_frames, splitter->task->whole->frames - yes_frames) < splitter->min_frames) return;
    const uint8_t *answers = of->answers + index * of->sights;
    const float is_yes[] = {[EG_YES] = 1, [EG_UNDEFINED] = undefined_is_yes};
    float *members = splitter->members + splitter->waiting * of->count;
    for (size_t row = 0; row < of->count; row++) members[row] = is_yes[answers[of->sight_in[row]]];
    splitter->yes_frames[splitter->waiting] = yes_frames;
    splitter->candidates[splitter->waiting++] =
        (eg_choice){0, g_array_index(of->questions, int32_t, index), undefined_is_yes};
    if (splitter->waiting == BATCH) judge_waiting(splitter, of);
}

static void try_view(eg_splitter *splitter, view *of) {
    for (size_t index = 0; of->count > 1 && index < of->questions->len; index++) {
        const uint8_t *answers = of->answers + index * of->sights;
        float frames[3] = {};
        for (size_t row = 0; row < of->count; row++) frames[answers[of->sight_in[row]]] += of->frames[row];
        /* If no frames say which way is better for the undefined answer, it goes with the majority. */
        const bool is_open = frames[EG_UNDEFINED] > 0;
        propose(splitter, of, index, !is_open && frames[EG_YES] > frames[EG_NO], frames[EG_YES]);
        if (is_open) propose(splitter, of, index, true, frames[EG_YES] + frames[EG_UNDEFINED]);
    }
    judge_waiting(splitter, of);
    while (of->count > 0) of->row_of[of->sight_in[--of->count]] = -1;
}

eg_choice eg_splitter_choose(eg_splitter *splitter, const eg_split_task *task) {
    splitter->best = (eg_choice){.question = -1};
    if (task->count < 2 || task->whole->frames < 2 * splitter->min_frames) return splitter->best;
    splitter->task = task;
    splitter->dim = task->end - task->first;
    splitter->stride = eg_padded(2 * splitter->dim);
    sum_by_sight(splitter);
    for (size_t d = 0; d < splitter->dim; d++)
        splitter->logs[d] =
            logf(splitter->total[splitter->dim + d] / (float)task->whole->frames + splitter->floors[task->first + d]);
    for (size_t i = 0; i < splitter->views->len; i++) try_view(splitter, &g_array_index(splitter->views, view, i));
    return splitter->best;
}
