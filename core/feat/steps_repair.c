/* Steps that mark the frames which dropouts touch, and repair them. */
#include "core/feat/dropouts.h"
#include "core/feat/internal.h"

#include <math.h>

enum { CUT, INTERPOLATE, MARKS };

static size_t samples_in(const eg_step *step, eg_time time) {
    return (size_t)(eg_time_units(time, step->in->rate) + 1e-6);
}

static bool prepare_dropouts(eg_step *step, GError **err) {
    if (!eg_prepare_windows(step, err)) return false;
    step->out.cols = MARKS;
    return eg_check_range("-span, in samples,", (double)samples_in(step, step->params.delta), 8, 1e6, err);
}

/* A frame is cut if its centre is lost, so that a dropout takes away as much time as it lasts. */
static void mark(const eg_step *step, const GArray *dropouts, eg_matrix *marks) {
    const eg_dropout *next = (const void *)dropouts->data;
    const size_t window = step->ahead + 1;
    for (size_t t = 0, passed = 0; t < marks->rows; t++) {
        const size_t first = eg_step_origin(step, t), end = first + window, centre = first + window / 2;
        while (passed < dropouts->len && next[passed].end <= first) passed++;
        size_t lost = 0;
        bool is_cut = false;
        for (size_t i = passed; i < dropouts->len && next[i].first < end; i++) {
            lost += MIN(end, next[i].end) - MAX(first, next[i].first);
            is_cut |= step->params.centred && next[i].first <= centre && centre < next[i].end;
        }
        eg_row(marks, t)[CUT] = is_cut;
        eg_row(marks, t)[INTERPOLATE] = (float)(!is_cut && (double)lost > step->params.edge * (double)window);
    }
}

static eg_matrix *dropouts(const eg_step *step, const eg_matrix *in, const eg_run *run, GError **err) {
    const eg_step_params *params = &step->params;
    if (in->rows <= step->ahead)
        return eg_fail_null(err, EG_EDATA, "the audio is too short: %gms, and one window takes %gms",
                            1000 * (double)in->rows / step->in->rate, 1000 * step->out.window);
    size_t frames = (size_t)((double)(in->rows - step->ahead) / step->hop) + 1;
    while (eg_step_origin(step, frames - 1) + step->ahead >= in->rows) frames--;
    const eg_dropout_opts opts = {samples_in(step, params->delta), samples_in(step, params->to), params->ratio,
                                  params->a, params->m};
    g_autoptr(GArray) found = eg_find_dropouts(in, &opts, run, err);
    eg_matrix *marks = found ? eg_matrix_new(frames, MARKS, err) : nullptr;
    if (marks) mark(step, found, marks);
    return marks;
}

const char *eg_cutting_warning(const eg_pipeline *pipeline) {
    for (const eg_node *node = pipeline->nodes; node < pipeline->nodes + pipeline->count; node++)
        if (node->type && node->type->run_whole == dropouts && node->params.centred)
            return "lost frames are cut out, so times after a dropout are earlier than in the audio; "
                   "frame repair without -cut keeps them true";
    return nullptr;
}

static bool prepare_repair(eg_step *step, GError **err) {
    if (step->in->cols <= MARKS)
        return eg_fail(err, EG_ESHAPE, "the source must be frames merged with the two marks that dropouts makes");
    step->out.cols -= MARKS;
    return true;
}

/* Fills rows `first` to before `end` along the line between their neighbours; with only one, it is repeated. */
static void interpolate(eg_matrix *frames, size_t first, size_t end) {
    if (first == end || (first == 0 && end == frames->rows)) return;
    const float *before = eg_row(frames, first > 0 ? first - 1 : end);
    const float *after = end < frames->rows ? eg_row(frames, end) : before;
    for (size_t t = first; t < end; t++) {
        const float share = (float)(t - first + 1) / (float)(end - first + 1);
        for (size_t i = 0; i < frames->cols; i++) eg_row(frames, t)[i] = before[i] + share * (after[i] - before[i]);
    }
}

static eg_matrix *repair(const eg_step *step, const eg_matrix *in, [[maybe_unused]] const eg_run *run, GError **err) {
    const size_t cols = step->out.cols;
    size_t kept = 0;
    for (size_t t = 0; t < in->rows; t++) {
        const float *marks = eg_row(in, t) + cols;
        if ((marks[CUT] != 0 && marks[CUT] != 1) || (marks[INTERPOLATE] != 0 && marks[INTERPOLATE] != 1))
            return eg_fail_null(err, EG_EARG, "frame %zu does not end in two marks of 0 or 1, as dropouts makes", t);
        kept += marks[CUT] == 0;
    }
    if (kept == 0) return eg_fail_null(err, EG_EDATA, "every frame would be cut");
    eg_matrix *out = eg_matrix_new(kept, cols, err);
    size_t row = 0, damaged = 0;
    for (size_t t = 0; out && t < in->rows; t++) {
        const float *marks = eg_row(in, t) + cols;
        if (marks[CUT] != 0) continue;
        memcpy(eg_row(out, row++), eg_row(in, t), cols * sizeof(float));
        if (marks[INTERPOLATE] != 0) continue;
        interpolate(out, damaged, row - 1);
        damaged = row;
    }
    if (out) interpolate(out, damaged, kept);
    return out;
}

const eg_step_type eg_repair_steps[] = {
    {"dropouts",
     "Find lost packets by their zero-crossing rate. Each frame gets two marks of 0 or 1: to be cut, and to be "
     "interpolated.",
     "fs dropouts DROPOUTS ADC 25ms",
     1,
     ROWS({"window", EG_TIME, PARAM(window), .doc = "that of the frames to be repaired, as 25ms"}),
     ROWS({"-shift", EG_TIME, PARAM(shift), .doc = "that of the frames to be repaired"},
          {"-span", EG_TIME, PARAM(delta), 0, 1e6, "over which crossings are counted: the shortest dropout"},
          {"-threshold", EG_REAL, PARAM(ratio), 0, 1, "a dropout has at most this share of the average rate"},
          {"-zone", EG_REAL, PARAM(a), 1, 1000, "a crossing must pass this many deviations of the gaps' noise"},
          {"-drop", EG_REAL, PARAM(m), -100, 100, "the span before a dropout is this many dB above the zone"},
          {"-longest", EG_TIME, PARAM(to), 0, 1e9, "anything longer is a pause"},
          {"-share", EG_REAL, PARAM(edge), 0, 1, "interpolate frames that lost more than this share of their window"},
          {"-cut", EG_BOOL, PARAM(centred),
           .doc = "cut frames whose centre is lost; later frames' times are then earlier than the audio's"}),
     {.shift = {0.01, true}, .delta = {0.01, true}, .to = {0.25, true}, .ratio = 0.1, .a = 4, .m = 10, .edge = 0.25},
     .prepare = prepare_dropouts,
     .run_whole = dropouts},
    {"repair", "Cut and interpolate frames as their last two coefficients, the marks from dropouts, say.",
     "fs merge MARKED LOGMEL DROPOUTS; fs repair WHOLE MARKED", 1, .prepare = prepare_repair, .run_whole = repair},
    {}};
