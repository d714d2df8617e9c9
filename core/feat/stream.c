/* Runs a pipeline in rounds. In each, the inputs yield one more piece, every step computes the rows that its sources
 * now allow, and rows that no step can reach again are dropped. So all that is not wanted stays in the cache. */
#include "core/feat/pipeline.h"

#include <math.h>

enum { PIECE_SAMPLES = 8192, PIECE_FRAMES = 192, SMALL_FLOATS = 1 << 24 };

/* A node's progress. `data` holds its rows from `base` to before `end`. */
typedef struct {
    bool active, ended;
    size_t base, end, capacity, cols;
    size_t expected; /* about how many rows it will have; 0 if unknown */
    size_t needed;   /* the first row that another step can still reach */
    float *data;
    const eg_matrix *complete; /* all its rows, which `data` points to and `end` reveals piece by piece */
    eg_audio *audio;
    float *scratch;
} flow;

typedef struct {
    const eg_pipeline *pipeline;
    eg_job *job;
    const eg_run *run;
    const eg_kernels *kernels;
    flow *flows;
    const float **in;
    size_t *lengths;
    float *padded;
    size_t padded_capacity;
} stream;

static void clear_job(void *object) {
    eg_job *job = object;
    for (size_t i = 0; i < job->count; i++) eg_unref(job->slots[i].result);
}

eg_job *eg_job_new(const eg_pipeline *pipeline) {
    eg_job *job = eg_object_new(sizeof *job + pipeline->count * sizeof(eg_slot), clear_job);
    job->count = pipeline->count;
    return job;
}

bool eg_job_want(eg_job *job, const eg_pipeline *pipeline, const char *const *names, GError **err) {
    for (; *names; names++) {
        const eg_node *node = eg_pipeline_need(pipeline, *names, err);
        if (!node) return false;
        job->slots[node - pipeline->nodes].want = EG_WANTED;
    }
    return true;
}

eg_matrix *eg_job_result(const eg_job *job, const eg_pipeline *pipeline, const char *name) {
    return job->slots[eg_pipeline_find(pipeline, name) - pipeline->nodes].result;
}

static void clear_stream(stream *s) {
    for (flow *f = s->flows; f < s->flows + s->pipeline->count; f++) {
        if (!f->complete) g_free(f->data);
        eg_unref(f->audio);
        g_free(f->scratch);
    }
    g_free(s->flows);
    g_free(s->in);
    g_free(s->lengths);
    g_free(s->padded);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(stream, clear_stream)

static float *row_of(const flow *f, size_t row) { return f->data + (row - f->base) * f->cols; }

static const eg_moments *moments_for(const stream *s, size_t i) {
    const eg_speaker_state *speaker = s->job->speaker;
    return speaker && speaker->moments ? speaker->moments[i] : nullptr;
}

static bool runs_whole(const stream *s, size_t i) {
    return s->pipeline->nodes[i].type->run_whole && !moments_for(s, i);
}

static bool take_samples(stream *s, size_t i, GError **err) {
    const eg_recording *recording = &s->job->recording;
    const eg_matrix *own = s->job->slots[i].result =
        eg_resample(recording->samples, recording->rate, s->pipeline->nodes[i].form.rate, s->run, err);
    if (!own) return false;
    s->flows[i].complete = own;
    s->flows[i].data = own->data;
    s->job->seconds = (double)recording->samples->rows / recording->rate;
    if (recording->rate < s->pipeline->nodes[i].form.rate) s->job->narrow_rate = recording->rate;
    return true;
}

static bool open_audio(stream *s, size_t i, GError **err) {
    const eg_recording *recording = &s->job->recording;
    if (recording->samples) return take_samples(s, i, err);
    eg_audio_opts opts = s->pipeline->nodes[i].step->params.audio;
    if (recording->from.value > 0 || recording->to.value >= 0) opts.from = recording->from, opts.to = recording->to;
    if (recording->channel) opts.channel = recording->channel;
    const eg_audio *audio = s->flows[i].audio = eg_audio_open(recording->path, &opts, err);
    if (audio && eg_audio_file_rate(audio) < opts.rate) s->job->narrow_rate = eg_audio_file_rate(audio);
    return audio != nullptr;
}

/* Goes backward, so that a node is active before its sources are looked at. */
static bool start(stream *s, GError **err) {
    for (size_t i = s->pipeline->count; i-- > 0;) {
        const eg_node *node = &s->pipeline->nodes[i];
        const eg_slot *slot = &s->job->slots[i];
        flow *f = &s->flows[i];
        f->active |= slot->want != EG_UNWANTED;
        f->ended = !f->active;
        f->cols = node->form.cols;
        if (!f->active) continue;
        if (slot->given.data) {
            f->complete = &slot->given;
            f->data = slot->given.data;
            continue;
        }
        if (node->problem) return g_propagate_error(err, g_error_copy(node->problem)), false;
        const eg_matrix *fsa = s->job->speaker && eg_node_reads(node, EG_READS_FSA) ? s->job->speaker->fsa : nullptr;
        if (fsa && !eg_check_fsa(fsa, f->cols, err)) return false;
        if (node->type == &eg_audio_step && !open_audio(s, i, err)) return false;
        if (node->step->scratch && !(f->scratch = eg_alloc(node->step->scratch, sizeof(float), err))) return false;
        for (size_t k = 0; k < node->source_count; k++) s->flows[node->sources[k]].active = true;
    }
    return true;
}

static bool make_room(flow *f, size_t rows, GError **err) {
    return eg_reserve(&f->data, &f->capacity, f->end - f->base + rows, f->cols * sizeof(float), err);
}

/* Where a result's length follows from what is given, its memory is taken in one piece. */
static bool reserve_results(stream *s, GError **err) {
    for (size_t i = 0; i < s->pipeline->count; i++) {
        const eg_node *node = &s->pipeline->nodes[i];
        flow *f = &s->flows[i];
        if (f->complete) f->expected = f->complete->rows;
        if (!f->active || f->complete || f->audio || runs_whole(s, i)) continue;
        f->expected = MIN((size_t)((double)s->flows[node->sources[0]].expected / node->step->hop), node->step->limit);
        if (s->job->slots[i].want == EG_WANTED && !make_room(f, f->expected, err)) return false;
    }
    return true;
}

static bool read_audio(stream *s, flow *f, GError **err) {
    size_t count = 0;
    if (!make_room(f, PIECE_SAMPLES, err) || !eg_audio_next(f->audio, row_of(f, f->end), PIECE_SAMPLES, &count, err))
        return false;
    f->end += count;
    s->job->seconds = eg_audio_seconds(f->audio);
    f->ended = count == 0 || (s->job->enough > 0 && (double)f->end >= s->job->enough * eg_audio_rate(f->audio));
    return true;
}

static bool check_finite(const eg_node *node, const float *values, size_t count, GError **err) {
    return eg_all_finite(values, count) ||
           eg_fail(err, EG_EARG, "%s %s: some results are too large or are not numbers", node->type->name, node->name);
}

static bool run_whole(stream *s, size_t i, GError **err) {
    const eg_node *node = &s->pipeline->nodes[i];
    const flow *source = &s->flows[node->sources[0]];
    if (!source->ended) return true;
    const eg_matrix in = {source->end, source->cols, source->data};
    const eg_matrix *out = s->job->slots[i].result = node->type->run_whole(node->step, &in, s->run, err);
    if (!out) return eg_fail_within(err, "%s %s: ", node->type->name, node->name);
    s->flows[i].complete = out;
    s->flows[i].data = out->data;
    return check_finite(node, out->data, out->rows * out->cols, err);
}

/* How many rows have their whole reach among the first `available` of the sources. */
static size_t rows_within(const eg_step *step, size_t available) {
    if (available <= step->offset + step->ahead) return 0;
    size_t rows = (size_t)((double)(available - step->offset - step->ahead) / step->hop) + 1;
    while (rows > 0 && eg_step_origin(step, rows - 1) + step->ahead >= available) rows--;
    return MIN(rows, step->limit);
}

/* How many rows node i can have by now, and whether those are all. */
static bool count_rows(stream *s, size_t i, size_t *rows, GError **err) {
    const eg_node *node = &s->pipeline->nodes[i];
    const eg_step *step = node->step;
    size_t available = SIZE_MAX;
    bool ended = true;
    for (size_t k = 0; k < node->source_count; k++) {
        const flow *source = &s->flows[node->sources[k]];
        s->lengths[k] = source->end;
        available = MIN(available, source->end);
        ended &= source->ended;
    }
    s->flows[i].ended = ended;
    *rows = ended && !step->windowed ? available : rows_within(step, available);
    if (ended && step->windowed && *rows == 0)
        return eg_fail(err, EG_EDATA, "the audio is too short: %gms, and one window takes %gms",
                       1000 * (double)available / step->in->rate, 1000 * step->out.window);
    return !ended || !node->type->length || node->type->length(step, s->lengths, rows, err) ||
           eg_fail_within(err, "%s %s: ", node->type->name, node->name);
}

/* Row `first` of a source, with all rows up to `last` and the step's reach around them. */
static const float *reach_into(stream *s, const eg_step *step, const flow *source, size_t first, size_t last,
                               GError **err) {
    if (first >= step->behind && last + step->ahead < source->end) return row_of(source, first);
    const size_t total = step->behind + last - first + 1 + step->ahead, size = source->cols * sizeof(float);
    if (!eg_reserve(&s->padded, &s->padded_capacity, total * source->cols, sizeof(float), err)) return nullptr;
    for (size_t k = 0, rows = 1; k < total; k += rows) {
        const size_t row = MAX(first + k, step->behind) - step->behind;
        rows = first + k < step->behind || row >= source->end ? 1 : MIN(total - k, source->end - row);
        memcpy(s->padded + k * source->cols, row_of(source, MIN(row, source->end - 1)), rows * size);
    }
    return s->padded + step->behind * source->cols;
}

static bool run_block(stream *s, size_t i, GError **err) {
    const eg_node *node = &s->pipeline->nodes[i];
    const eg_step *step = node->step;
    flow *f = &s->flows[i];
    size_t rows = 0;
    if (!count_rows(s, i, &rows, err)) return false;
    if (rows <= f->end) return true;
    for (size_t k = 0; k < node->source_count; k++)
        if (!(s->in[k] = reach_into(s, step, &s->flows[node->sources[k]], eg_step_origin(step, f->end),
                                    eg_step_origin(step, rows - 1), err)))
            return false;
    if (!make_room(f, rows - f->end, err)) return false;
    const eg_block block = {f->end,     rows - f->end,     s->in,      row_of(f, f->end),
                            f->scratch, moments_for(s, i), s->kernels, s->job->speaker};
    node->type->run(step, &block);
    f->end = rows;
    const bool is_checked = node->type->may_overflow || s->job->slots[i].want != EG_UNWANTED;
    return !is_checked || check_finite(node, block.out, block.count * f->cols, err);
}

static bool advance(stream *s, size_t i, GError **err) {
    flow *f = &s->flows[i];
    if (f->audio) return read_audio(s, f, err);
    if (!f->complete) return runs_whole(s, i) ? run_whole(s, i, err) : run_block(s, i, err);
    const size_t piece = s->pipeline->nodes[i].form.kind == EG_SAMPLES ? PIECE_SAMPLES : PIECE_FRAMES;
    f->end = MIN(f->end + piece, f->complete->rows);
    f->ended = f->end == f->complete->rows;
    return true;
}

static void drop_used_rows(stream *s) {
    for (size_t i = 0; i < s->pipeline->count; i++) s->flows[i].needed = s->flows[i].end;
    for (size_t i = s->pipeline->count; i-- > 0;) {
        const eg_node *node = &s->pipeline->nodes[i];
        eg_want *want = &s->job->slots[i].want;
        flow *f = &s->flows[i];
        if (!f->active || f->complete) continue;
        const eg_step *step = node->step;
        const size_t next = MAX(eg_step_origin(step, f->end), step->behind) - step->behind;
        for (size_t k = 0; k < node->source_count && f->end < step->limit; k++)
            s->flows[node->sources[k]].needed = MIN(s->flows[node->sources[k]].needed, next);
        if (*want == EG_WANTED_IF_SMALL && f->end * f->cols > SMALL_FLOATS) *want = EG_UNWANTED;
        if (*want != EG_UNWANTED || f->needed <= f->base) continue;
        memmove(f->data, row_of(f, f->needed), (f->end - f->needed) * f->cols * sizeof(float));
        f->base = f->needed;
    }
}

static bool hand_over(flow *f, eg_slot *slot, GError **err) {
    if (slot->want == EG_UNWANTED) return eg_assign(&slot->result, nullptr), true;
    if (slot->result) return true;
    if (f->complete) return (slot->result = eg_matrix_from(f->data, f->end, f->cols, err));
    slot->result = eg_matrix_new(0, f->cols, err);
    g_free(slot->result->data);
    *slot->result = (eg_matrix){f->end, f->cols, g_renew(float, g_steal_pointer(&f->data), f->end * f->cols)};
    return true;
}

bool eg_pipeline_run(const eg_pipeline *pipeline, eg_job *job, const eg_run *run, GError **err) {
    size_t widest = 1;
    for (size_t i = 0; i < pipeline->count; i++) widest = MAX(widest, pipeline->nodes[i].source_count);
    g_auto(stream) s = {pipeline,
                        job,
                        run,
                        eg_kernels_best(),
                        g_new0(flow, pipeline->count),
                        g_new(const float *, widest),
                        g_new(size_t, widest)};
    if (!start(&s, err) || !reserve_results(&s, err)) return false;
    for (bool ended = false; !ended;) {
        if (!eg_poll(run, EG_UNKNOWN_FRACTION, err)) return false;
        ended = true;
        for (size_t i = 0; i < pipeline->count; i++) {
            if (!s.flows[i].ended && !advance(&s, i, err)) return false;
            ended &= s.flows[i].ended;
        }
        if (!ended) drop_used_rows(&s);
    }
    for (size_t i = 0; i < pipeline->count; i++)
        if (!hand_over(&s.flows[i], &job->slots[i], err)) return false;
    return true;
}
