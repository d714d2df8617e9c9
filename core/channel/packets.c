/* The packets' way: first each gets its fate from the sender's gate and from the network, then the receiver plays. */
#include "core/channel/stages.h"

typedef struct {
    bool gated, lost, late;
} fate;

typedef struct {
    const eg_stage_context *context;
    const eg_transmission *signal;
    size_t size, count; /* samples in a packet, of which the last may be short; packets */
    fate *fates;
} packets;

static size_t length_of(const packets *p, size_t i) { return MIN(p->size, p->signal->samples->rows - i * p->size); }

static double power_of(const packets *p, size_t i) {
    const float *x = p->signal->samples->data + i * p->size;
    const size_t length = length_of(p, i);
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t k = 0; k < length; k++) sum += (double)x[k] * x[k];
    return sum / (double)length;
}

/* It opens after -attack of loud packets in a row, and closes after -hangover of quiet ones. */
static void gate(const packets *p) {
    const eg_channel *channel = p->context->channel;
    const double attack = round(channel->attack.value / channel->packet.value);
    const double hangover = round(channel->hangover.value / channel->packet.value);
    double loudest = 0;
    for (size_t i = 0; i < p->count; i++) loudest = fmax(loudest, power_of(p, i));
    const double threshold = loudest * pow(10, -channel->gate / 10);
    bool open = false;
    for (size_t i = 0, against = 0; i < p->count; i++) {
        against = (power_of(p, i) > threshold) != open ? against + 1 : 0;
        if ((double)against > (open ? hangover : attack)) open = !open, against = 0;
        p->fates[i].gated = !open;
    }
}

/* Gilbert's model: a burst ends with probability 1 / burst, and starts as often as gives the share `loss`. The chain
 * starts in its steady state. Bursts are made longer where the share could not be reached otherwise. */
static void lose(const packets *p) {
    const eg_channel *channel = p->context->channel;
    const double loss = channel->loss, ends = loss > 0 ? MIN(1 / channel->burst, (1 - loss) / loss) : 1;
    const double starts = loss < 1 ? ends * loss / (1 - loss) : 1;
    eg_random losses = eg_stage_random(p->context, "loss"), delays = eg_stage_random(p->context, "delay");
    double chance = loss;
    for (fate *f = p->fates; f < p->fates + p->count; f++) {
        const bool in_burst = eg_random_uniform(&losses) < chance, slow = eg_random_uniform(&delays) < channel->late;
        chance = in_burst ? 1 - ends : starts;
        f->lost = in_burst && !f->gated;
        f->late = slow && !f->gated && !f->lost;
    }
}

typedef struct {
    const packets *p;
    eg_matrix *out;
    size_t played;
    eg_random noise;
} receiver;

static void play_silence(receiver *r, size_t length) {
    const double level = r->p->context->channel->comfort;
    for (size_t k = 0; level > 0 && k < length; k++)
        r->out->data[r->played + k] = (float)(level * eg_random_normal(&r->noise));
    r->played += length;
}

static void play(receiver *r, const float *samples, size_t length) {
    memcpy(r->out->data + r->played, samples, length * sizeof *samples);
    r->played += length;
}

/* Records what was played from `start` on for packet i, as a part of the last event if that `continues`. */
static void report(const receiver *r, eg_event_kind kind, size_t i, size_t start, bool continues) {
    GArray *events = r->p->signal->events;
    const double rate = r->p->signal->rate;
    if (!continues)
        g_array_append_vals(events, &(eg_channel_event){kind, (double)start / rate, 0, (double)(i * r->p->size) / rate},
                            1);
    eg_channel_event *event = &g_array_index(events, eg_channel_event, events->len - 1);
    event->end = (double)r->played / rate;
    const double samples = kind == EG_PACKETS_LATE ? (double)(r->played - start) : (double)length_of(r->p, i);
    event->duration = (round(event->duration * rate) + samples) / rate;
}

static void receive(receiver *r, size_t i, size_t delay) {
    const packets *p = r->p;
    const fate now = p->fates[i], before = i > 0 ? p->fates[i - 1] : (fate){};
    const eg_concealment concealment = p->context->channel->concealment;
    const size_t start = r->played, length = length_of(p, i);
    if (now.late && delay > 0) {
        play_silence(r, delay);
        report(r, EG_PACKETS_LATE, i, start, false);
    }
    if (!now.gated && !now.lost)
        play(r, p->signal->samples->data + i * p->size, length);
    else if (now.lost && concealment == EG_LOST_REPEAT && i > 0)
        play(r, r->out->data + start - p->size, length);
    else if (now.gated || concealment != EG_LOST_DROP)
        play_silence(r, length);
    if (now.gated) report(r, EG_PACKETS_GATED, i, start, before.gated);
    if (now.lost) report(r, EG_PACKETS_LOST, i, start, before.lost);
}

bool eg_send_packets(const eg_stage_context *context, eg_transmission *signal, GError **err) {
    const eg_channel *channel = context->channel;
    if (channel->gate == 0 && channel->loss == 0 && channel->late == 0) return true;
    const size_t size = (size_t)MAX(round(channel->packet.value * signal->rate), 1);
    const size_t delay = (size_t)round(channel->delay.value * signal->rate);
    const size_t count = (signal->samples->rows + size - 1) / size;
    g_autofree fate *fates = g_new0(fate, count + 1);
    const packets p = {context, signal, size, count, fates};
    if (channel->gate > 0) gate(&p);
    lose(&p);
    size_t late = 0;
    for (size_t i = 0; i < count; i++) late += fates[i].late;
    eg_auto eg_matrix *out =
        eg_check_size(late, delay, err) ? eg_matrix_new(signal->samples->rows + late * delay, 1, err) : nullptr;
    if (!out) return false;
    receiver r = {&p, out, 0, eg_stage_random(context, "comfort")};
    for (size_t i = 0; i < count; i++) {
        if (i % 1024 == 0 && !eg_poll(context->run, EG_UNKNOWN_FRACTION, err)) return false;
        receive(&r, i, delay);
    }
    out->rows = r.played;
    return eg_replace_samples(signal, g_steal_pointer(&out));
}
