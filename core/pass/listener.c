#include "core/pass/listener.h"

#include "core/audio/live.h"
#include "core/pass/follower.h"

struct eg_listener {
    eg_decoder *decoder;
    eg_live *live;
    eg_endpointer *endpointer;
    eg_follower *follower;
    GArray *samples;     /* of the stream, from number `base` on */
    size_t base, pushed; /* the end-pointer has had those before `pushed` */
    GArray *segments;    /* found, and not yet recognised */
    bool has_ended;
    eg_heard last;
    eg_matrix *unlearnt; /* the last utterance's samples, or null */
};

static void forget_last(eg_listener *listener) {
    g_clear_pointer(&listener->last.hypothesis, eg_unref);
    g_clear_pointer(&listener->last.problem, g_free);
    g_clear_pointer(&listener->unlearnt, eg_unref);
}

static void clear_listener(void *object) {
    eg_listener *listener = object;
    forget_last(listener);
    eg_unref(listener->decoder);
    eg_unref(listener->live);
    eg_unref(listener->endpointer);
    eg_unref(listener->follower);
    g_array_unref(listener->samples);
    g_array_unref(listener->segments);
}

eg_listener *eg_listener_new(eg_decoder *decoder, const char *path, const eg_listener_opts *opts,
                             const eg_endpoint_opts *endpoints, const eg_run *run, GError **err) {
    const eg_pipeline *pipeline = eg_system_features(decoder->system)->pipeline;
    if (!eg_pipeline_check(pipeline, err)) return nullptr;
    eg_incremental_opts adaptation = eg_incremental_defaults;
    adaptation.forget = opts->forget;
    adaptation.vtln = opts->adapts && eg_pipeline_reader(pipeline, EG_READS_WARP, nullptr);
    adaptation.fsa = opts->adapts && eg_pipeline_reader(pipeline, EG_READS_FSA, nullptr);
    eg_auto eg_listener *listener = eg_object_new(sizeof *listener, clear_listener);
    *listener = (eg_listener){eg_ref(decoder), .follower = eg_follower_new(decoder, &adaptation, opts->speaker),
                              g_array_new(false, false, sizeof(float)),
                              .segments = g_array_new(false, false, sizeof(eg_segment))};
    listener->live = eg_live_open(path, opts->rate ? opts->rate : eg_pipeline_rate(pipeline), opts->channel, run, err);
    if (listener->live) listener->endpointer = eg_endpointer_new(eg_live_rate(listener->live), endpoints, err);
    return listener->endpointer ? eg_ref(listener) : nullptr;
}

char *eg_listener_warning(const eg_listener *listener) {
    const eg_pipeline *pipeline = eg_system_features(listener->decoder->system)->pipeline;
    const int rate = eg_live_rate(listener->live);
    g_autofree char *subject = g_strconcat(eg_live_name(listener->live), " is", nullptr);
    return rate < eg_pipeline_rate(pipeline) ? eg_narrow_band_warning(pipeline, subject, rate) : nullptr;
}

static const float *sample_at(const eg_listener *listener, size_t number) {
    return &g_array_index(listener->samples, float, number - listener->base);
}

/* Drops the samples that no segment can need, and waits for more. */
static bool read_more(eg_listener *listener, const eg_run *run, GError **err) {
    const size_t earliest = eg_endpointer_earliest(listener->endpointer);
    if (earliest > listener->base) {
        g_array_remove_range(listener->samples, 0, (guint)(earliest - listener->base));
        listener->base = earliest;
    }
    eg_auto eg_matrix *more = eg_live_next(listener->live, run, err);
    if (!more) return false;
    g_array_append_vals(listener->samples, more->data, (guint)more->rows);
    listener->has_ended = more->rows == 0;
    if (listener->has_ended) eg_endpointer_finish(listener->endpointer, listener->segments);
    return true;
}

/* In steps of 10 ms, so that `pushed` tells when the end was found. */
static bool await_segment(eg_listener *listener, const eg_run *run, GError **err) {
    const size_t step = (size_t)eg_live_rate(listener->live) / 100;
    while (listener->segments->len == 0 && !listener->has_ended) {
        const size_t waiting = listener->base + listener->samples->len - listener->pushed;
        const size_t count = MIN(waiting, step - listener->pushed % step);
        if (count == 0 && !read_more(listener, run, err)) return false;
        if (count == 0) continue;
        eg_endpointer_push(listener->endpointer, sample_at(listener, listener->pushed), count, listener->segments);
        listener->pushed += count;
    }
    return true;
}

static eg_recording recording_of(const eg_listener *listener, const eg_matrix *samples) {
    return (eg_recording){eg_live_name(listener->live), .samples = samples, .rate = eg_live_rate(listener->live)};
}

static bool recognise(eg_listener *listener, eg_segment segment, const eg_run *run, GError **err) {
    eg_auto eg_matrix *samples =
        eg_matrix_from(sample_at(listener, segment.start), segment.end - segment.start, 1, err);
    if (!samples) return false;
    const eg_recording recording = recording_of(listener, samples);
    const double rate = recording.rate;
    GError *error = nullptr;
    listener->last =
        (eg_heard){(double)segment.start / rate, (double)segment.end / rate, (double)listener->pushed / rate,
                   eg_follower_recognise(listener->follower, &recording, run, &error)};
    if (!listener->last.hypothesis) return eg_excuse(error, &listener->last.problem, err);
    /* A sound with no words says nothing of the speaker. */
    g_autofree const char **words = eg_hypothesis_words(listener->last.hypothesis);
    if (*words) listener->unlearnt = eg_ref(samples);
    return true;
}

bool eg_listener_next(eg_listener *listener, const eg_heard **heard, const eg_run *run, GError **err) {
    const eg_recording last = recording_of(listener, listener->unlearnt);
    const bool ok = !last.samples || eg_follower_learn(listener->follower, &last, listener->last.hypothesis, run, err);
    forget_last(listener);
    *heard = nullptr;
    if (!ok || !await_segment(listener, run, err)) return false;
    if (listener->segments->len == 0) return true;
    if (!recognise(listener, g_array_index(listener->segments, eg_segment, 0), run, err)) return false;
    g_array_remove_index(listener->segments, 0);
    *heard = &listener->last;
    return true;
}
