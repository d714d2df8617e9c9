#include "core/feat/endpoints.h"

#include "core/feat/speech_meter.h"

enum { PIECE = 4096 };

const eg_endpoint_opts eg_endpoint_defaults = {
    .threshold = 2.5, .pause = 0.5, .padding = 0.3, .shortest = 0.12, .longest = 20};
#define FIELD(name) offsetof(eg_endpoint_opts, name)
const eg_opt eg_endpoint_spec[] = {
    {"-threshold", EG_REAL, FIELD(threshold), 0.1, 1e4, "how far speech stands out from the noise; lower finds more"},
    {"-pause", EG_REAL, FIELD(pause), 0.05, 60, "the seconds without speech that end a segment"},
    {"-padding", EG_REAL, FIELD(padding), 0, 1, "the seconds that are kept before and after the speech"},
    {"-shortest", EG_REAL, FIELD(shortest), 0.01, 1, "a segment with fewer seconds above the threshold is dropped"},
    {"-longest", EG_REAL, FIELD(longest), 3, 3600, "unbroken speech is cut before it has this many seconds"},
    {}};

struct eg_endpointer {
    eg_speech_meter *meter;
    float threshold;
    size_t pause, shortest;  /* frames */
    size_t padding, longest; /* samples */
    size_t heard, judged;    /* samples and frames so far */
    size_t start;            /* of the open segment; else the end of the one before */

    bool is_open;
    bool is_loud;       /* it has reached the threshold */
    bool is_sequel;     /* it is the rest of speech that was cut */
    size_t first, last; /* its frames of speech */
};

static void clear_endpointer(void *object) { eg_unref(((eg_endpointer *)object)->meter); }

eg_endpointer *eg_endpointer_new(int rate, const eg_endpoint_opts *opts, GError **err) {
    eg_speech_meter *meter =
        eg_check_options(eg_endpoint_spec, opts, err) ? eg_speech_meter_new(rate, opts->longest, err) : nullptr;
    if (!meter) return nullptr;
    const double frame_rate = rate / (double)eg_speech_meter_hop(meter);
    eg_endpointer *e = eg_object_new(sizeof *e, clear_endpointer);
    *e = (eg_endpointer){meter,
                         (float)opts->threshold,
                         (size_t)(opts->pause * frame_rate + 0.5),
                         (size_t)(opts->shortest * frame_rate + 0.5),
                         (size_t)(opts->padding * rate),
                         (size_t)(opts->longest * rate)};
    return e;
}

static size_t centre(const eg_endpointer *e, size_t frame) { return eg_speech_meter_centre(e->meter, frame); }

static size_t padded_start(const eg_endpointer *e, size_t frame) {
    return MAX(centre(e, frame), e->start + e->padding) - e->padding;
}

/* Gives the open segment up to a frame and a sample, unless it is noise. */
static bool give(eg_endpointer *e, size_t last, size_t end, GArray *found) {
    size_t loud = e->is_sequel ? e->shortest : 0;
    for (size_t frame = e->first; e->is_loud && frame <= last && loud < e->shortest; frame++)
        loud += eg_speech_meter_hindsight(e->meter, frame) > e->threshold;
    if (loud < e->shortest || end <= e->start) return false;
    g_array_append_vals(found, &(eg_segment){e->start, end}, 1);
    e->start = end;
    return true;
}

static void close_by(eg_endpointer *e, size_t latest, GArray *found) {
    give(e, e->last, MIN(centre(e, e->last) + e->padding, latest), found);
    e->is_open = e->is_loud = e->is_sequel = false;
}

/* At the quietest frame of the second half. */
static void cut(eg_endpointer *e, size_t now, GArray *found) {
    size_t quietest = now;
    for (size_t frame = now; centre(e, frame) > e->start + e->longest / 2; frame--)
        if (eg_speech_meter_loudness(e->meter, frame) < eg_speech_meter_loudness(e->meter, quietest)) quietest = frame;
    if (quietest >= e->last) {
        close_by(e, centre(e, quietest), found);
        return;
    }
    e->is_sequel = give(e, quietest, centre(e, quietest), found);
    e->start = centre(e, e->first = quietest);
}

static void judge(eg_endpointer *e, size_t frame, GArray *found) {
    const float score = eg_speech_meter_score(e->meter, frame);
    if (score > e->threshold / 2) {
        if (!e->is_open) e->start = padded_start(e, e->first = frame);
        e->is_open = true;
        e->is_loud |= score > e->threshold;
        e->last = frame;
    }
    if (e->is_loud)
        eg_speech_meter_doubt(e->meter);
    else
        eg_speech_meter_learn(e->meter, frame);
    if (e->is_open && frame >= e->last + e->pause)
        close_by(e, centre(e, frame), found);
    else if (e->is_open && centre(e, frame + 1) > e->start + e->longest)
        cut(e, frame, found);
}

void eg_endpointer_push(eg_endpointer *e, const float *samples, size_t count, GArray *found) {
    e->heard += count;
    for (size_t done = 0; done < count;) {
        done += eg_speech_meter_take(e->meter, samples + done, count - done);
        while (e->judged < eg_speech_meter_frames(e->meter, false)) judge(e, e->judged++, found);
    }
}

void eg_endpointer_finish(eg_endpointer *e, GArray *found) {
    while (e->judged < eg_speech_meter_frames(e->meter, true)) judge(e, e->judged++, found);
    if (e->is_open) close_by(e, MIN(e->heard, e->start + e->longest), found);
}

size_t eg_endpointer_earliest(const eg_endpointer *e) {
    const size_t earliest = e->is_open ? e->start : padded_start(e, e->judged);
    return MIN(earliest, e->heard);
}

GArray *eg_audio_segments(eg_audio *audio, const eg_endpoint_opts *opts, const eg_run *run, GError **err) {
    eg_auto eg_endpointer *endpointer = eg_endpointer_new(eg_audio_rate(audio), opts, err);
    if (!endpointer) return nullptr;
    g_autoptr(GArray) found = g_array_new(false, false, sizeof(eg_segment));
    float samples[PIECE];
    for (size_t count = 1; count > 0;) {
        if (!eg_poll(run, EG_UNKNOWN_FRACTION, err) || !eg_audio_next(audio, samples, PIECE, &count, err))
            return nullptr;
        eg_endpointer_push(endpointer, samples, count, found);
    }
    eg_endpointer_finish(endpointer, found);
    GArray *times = g_array_new(false, false, sizeof(double));
    const double rate = eg_audio_rate(audio);
    for (size_t i = 0; i < found->len; i++) {
        const eg_segment segment = g_array_index(found, eg_segment, i);
        const double pair[] = {(double)segment.start / rate, (double)segment.end / rate};
        g_array_append_vals(times, pair, 2);
    }
    return times;
}
