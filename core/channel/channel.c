#include "core/channel/stages.h"
#include "core/linalg/matrices.h"

enum { CODEC_RATE = 8000 };

#define FIELD(name) offsetof(eg_channel, name)

const eg_channel eg_channel_defaults = {.speed = "1",
                                        .snr = "0:12",
                                        .packet = {0.02, true},
                                        .burst = 2,
                                        .delay = {0.04, true},
                                        .attack = {0.04, true},
                                        .hangover = {0.2, true},
                                        .seed = 1};
const eg_opt eg_channel_spec[] = {
    {"-speed", EG_TEXT, FIELD(speed), .doc = "play faster by this factor, or by one drawn from a range, as 0.9:1.1"},
    {"-response", EG_WORDS, FIELD(response_files), .doc = "audio files of impulse responses; each utterance gets one"},
    {"-noise", EG_WORDS, FIELD(noise_files), .doc = "audio files of noise; each utterance gets a stretch of one"},
    {"-snr", EG_TEXT, FIELD(snr), .doc = "dB of speech above that noise: a number, or a range to draw from"},
    {"-low", EG_REAL, FIELD(low), 0, 1e6, "the lower edge of the band, in Hz"},
    {"-high", EG_REAL, FIELD(high), 0, 1e6, "its upper edge; 0 for none"},
    {"-codec", EG_CHOICE, FIELD(codec), 0, 0, "G.711 or GSM 06.10, which work at 8 kHz", "none|mulaw|alaw|gsm"},
    {"-packet", EG_TIME, FIELD(packet), 0, 1e6, "the audio in one packet"},
    {"-loss", EG_REAL, FIELD(loss), 0, 1, "the share of packets that are lost"},
    {"-burst", EG_REAL, FIELD(burst), 1, 1e6, "how many are lost in a row, on average"},
    {"-lost", EG_CHOICE, FIELD(concealment), 0, 0, "what becomes of a lost packet; repeat plays the one before again",
     "silence|drop|repeat"},
    {"-late", EG_REAL, FIELD(late), 0, 1, "the share of packets that come late, so that silence is inserted"},
    {"-delay", EG_TIME, FIELD(delay), 0, 1e6, "the length of that silence"},
    {"-gate", EG_REAL, FIELD(gate), 0, 200, "packets this many dB below the loudest are not sent; 0 sends all"},
    {"-attack", EG_TIME, FIELD(attack), 0, 1e6, "how much of an onset is clipped before the gate opens"},
    {"-hangover", EG_TIME, FIELD(hangover), 0, 1e6, "how long the gate stays open after speech"},
    {"-comfort", EG_REAL, FIELD(comfort), 0, 32768, "the deviation of the white noise that stands for silence"},
    {"-seed", EG_INT, FIELD(seed), 0, INT_MAX, "with the utterance's id, decides all that is random"},
    {}};

bool eg_channel_check(const eg_channel *channel, GError **err) {
    if (!eg_check_options(eg_channel_spec, channel, err) || !eg_check_contamination(channel, err)) return false;
    if (channel->high > 0 && channel->high <= channel->low)
        return eg_fail(err, EG_EARG, "-high must be above -low, and they are %g and %g Hz", channel->high,
                       channel->low);
    if (channel->codec != EG_CODEC_NONE && 2 * channel->low >= CODEC_RATE)
        return eg_fail(err, EG_EARG, "-low is %g Hz, but a codec passes nothing above %d", channel->low,
                       CODEC_RATE / 2);
    /* Part of the way runs at another rate, so a count of samples would be ambiguous. */
    for (const eg_opt *row = eg_channel_spec; row->name; row++) {
        const eg_time *time = row->kind == EG_TIME ? (const void *)((const char *)channel + row->offset) : nullptr;
        if (time && time->value != 0 && !time->in_seconds)
            return eg_fail(err, EG_EARG, "%s takes a unit, as in 20ms", row->name);
    }
    return eg_check_range("-packet, in seconds,", channel->packet.value, 0.001, 10, err);
}

static void clear_channel(void *object) {
    eg_channel *channel = object;
    g_free((char *)channel->speed);
    g_free((char *)channel->snr);
    eg_unref(channel->responses);
    eg_unref(channel->noises);
}

static void copy_settings(eg_channel *into, const eg_channel *from) {
    *into = *from;
    into->speed = g_strdup(from->speed);
    into->snr = g_strdup(from->snr);
}

eg_channel *eg_channel_new(void) {
    eg_channel *channel = eg_object_new(sizeof *channel, clear_channel);
    copy_settings(channel, &eg_channel_defaults);
    return channel;
}

static eg_sounds *sounds_for(const char *const *paths, const eg_sounds *old, GError **err) {
    if (!paths) return eg_sounds_read((const char *[]){nullptr}, err);
    return paths == eg_sounds_paths(old) ? eg_ref(old) : eg_sounds_read(paths, err);
}

bool eg_channel_configure(eg_channel *channel, const eg_channel *settings, GError **err) {
    if (!eg_channel_check(settings, err)) return false;
    eg_auto eg_sounds *responses = sounds_for(settings->response_files, channel->responses, err);
    eg_sounds *noises = responses ? sounds_for(settings->noise_files, channel->noises, err) : nullptr;
    if (!noises) return false;
    eg_channel old = *channel;
    copy_settings(channel, settings);
    channel->responses = eg_ref(responses), channel->response_files = eg_sounds_paths(responses);
    channel->noises = noises, channel->noise_files = eg_sounds_paths(noises);
    clear_channel(&old);
    eg_touch(channel);
    return true;
}

eg_random eg_stage_random(const eg_stage_context *context, const char *process) {
    eg_random random = {(uint64_t)context->channel->seed};
    g_autofree char *name = g_strjoin(" ", process, context->id, nullptr);
    for (const char *at = name; *at; at++) random.state = eg_random_bits(&random) ^ (unsigned char)*at;
    return (eg_random){eg_random_bits(&random)};
}

bool eg_replace_samples(eg_transmission *signal, eg_matrix *samples) {
    if (!samples) return false;
    eg_unref(signal->samples);
    signal->samples = samples;
    return true;
}

static bool change_rate(eg_transmission *signal, double rate, const eg_run *run, GError **err) {
    const double old = signal->rate;
    signal->rate = rate;
    return rate == old || eg_replace_samples(signal, eg_resample(signal->samples, old, rate, run, err));
}

static bool narrow(const eg_stage_context *context, eg_transmission *signal, GError **err) {
    return context->channel->codec == EG_CODEC_NONE || change_rate(signal, CODEC_RATE, context->run, err);
}

static bool code(const eg_stage_context *context, eg_transmission *signal, GError **err) {
    static const eg_coding codings[] = {
        [EG_CODEC_MULAW] = EG_MULAW, [EG_CODEC_ALAW] = EG_ALAW, [EG_CODEC_GSM] = EG_GSM};
    const eg_codec codec = context->channel->codec;
    return codec == EG_CODEC_NONE ||
           eg_replace_samples(signal, eg_audio_recode(signal->samples, codings[codec], context->run, err));
}

static void clear_transmission(void *object) {
    eg_unref(((eg_transmission *)object)->samples);
    g_array_unref(((eg_transmission *)object)->events);
}

/* Resampling rounds the length twice. This takes back what that added or removed. */
static bool restore_length(eg_transmission *signal, size_t input, GError **err) {
    double seconds = 0;
    for (size_t i = 0; i < signal->events->len; i++) {
        const eg_channel_event *event = &g_array_index(signal->events, eg_channel_event, i);
        seconds += event->end - event->start - (event->kind == EG_PACKETS_LATE ? 0 : event->duration);
    }
    const size_t length = (size_t)MAX(round((double)input + seconds * signal->rate), 0);
    if (length == 0) return eg_fail(err, EG_EDATA, "no samples come through the channel");
    return length == signal->samples->rows ||
           eg_replace_samples(signal, eg_matrix_resized(signal->samples, length, 1, err));
}

eg_transmission *eg_channel_apply(const eg_channel *channel, const eg_matrix *samples, double rate, const char *id,
                                  const eg_run *run, GError **err) {
    static eg_stage *const stages[] = {narrow, eg_limit_band, code, eg_send_packets};
    if (!eg_channel_check(channel, err)) return nullptr;
    if (samples->cols != 1)
        return eg_fail_null(err, EG_ESHAPE, "the samples must have one column, not %zu; take a channel with split",
                            samples->cols);
    eg_auto eg_transmission *signal = eg_object_new(sizeof *signal, clear_transmission);
    *signal = (eg_transmission){eg_matrix_from(samples->data, samples->rows, 1, err), rate,
                                g_array_new(false, false, sizeof(eg_channel_event))};
    if (!signal->samples) return nullptr;
    const eg_stage_context context = {channel, id, run};
    if (!eg_contaminate(&context, signal, err)) return nullptr;
    const size_t spoken = signal->samples->rows;
    for (size_t i = 0; i < G_N_ELEMENTS(stages); i++)
        if (!stages[i](&context, signal, err)) return nullptr;
    if (!change_rate(signal, rate, run, err) || !restore_length(signal, spoken, err)) return nullptr;
    if (!eg_all_finite(signal->samples->data, signal->samples->rows))
        return eg_fail_null(err, EG_EDATA, "the samples are too large to go through the channel");
    return g_steal_pointer(&signal);
}

eg_transmission *eg_channel_read(const eg_channel *channel, const char *path, const eg_audio_opts *opts, const char *id,
                                 const eg_run *run, GError **err) {
    eg_auto eg_audio *audio = eg_audio_open(path, opts, err);
    eg_auto eg_matrix *samples = audio ? eg_audio_rest(audio, run, err) : nullptr;
    return samples ? eg_channel_apply(channel, samples, eg_audio_rate(audio), id, run, err) : nullptr;
}

bool eg_transmission_write(const eg_transmission *sent, const char *path, size_t *clipped, GError **err) {
    return eg_audio_write(path, sent->samples, (int)sent->rate, &(eg_audio_write_opts){EG_PCM16}, clipped, err);
}
