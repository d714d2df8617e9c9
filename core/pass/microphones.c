#include "core/pass/microphones.h"

#include "core/channel/snr.h"
#include "core/pass/feature_store.h"

#include <math.h>

typedef struct {
    eg_measured_corpus *measured;
    const eg_corpus *corpus;
    bool best;
} meter;

static void clear_measured(void *object) {
    eg_measured_corpus *measured = object;
    for (eg_measured_utterance *each = measured->utterances; each < measured->utterances + measured->count; each++) {
        g_free(each->problem);
        g_clear_pointer(&each->snrs, g_array_unref);
    }
}

eg_measured_corpus *eg_measured_corpus_new(const eg_corpus *corpus) {
    eg_measured_corpus *measured =
        eg_object_new(sizeof *measured + corpus->count * sizeof *measured->utterances, clear_measured);
    measured->count = corpus->count;
    return measured;
}

typedef struct {
    GPtrArray *samples; /* of each channel, and then of their mean if the utterance uses that */
    int count;
    double rate;
} channels;

static bool read_channel(const eg_utterance *utterance, int channel, channels *all, const eg_run *run, GError **err) {
    if (all->count > 0 && !g_file_test(utterance->audio, G_FILE_TEST_IS_REGULAR))
        return eg_fail(err, EG_EIO, "%s is a pipe, and only one of its channels can be read; save it in a file",
                       utterance->audio);
    const eg_recording recording = eg_recording_of(utterance);
    eg_audio_opts opts = eg_audio_defaults;
    opts.from = recording.from, opts.to = recording.to, opts.channel = channel;
    eg_auto eg_audio *audio = eg_audio_open(utterance->audio, &opts, err);
    eg_matrix *samples = audio ? eg_audio_rest(audio, run, err) : nullptr;
    if (!samples) return false;
    g_ptr_array_add(all->samples, samples);
    all->count = eg_audio_channels(audio), all->rate = eg_audio_rate(audio);
    return samples->rows == ((const eg_matrix *)all->samples->pdata[0])->rows ||
           eg_fail(err, EG_EIO, "%s changed while it was read", utterance->audio);
}

static bool read_channels(const eg_utterance *utterance, channels *all, const eg_run *run, GError **err) {
    for (int c = 0; c == 0 || c < all->count; c++)
        if (!read_channel(utterance, c, all, run, err)) return false;
    /* Reading a channel that the file lacks gives the usual error. */
    const bool has_own = utterance->channel >= 0 && utterance->channel < all->count;
    return has_own || read_channel(utterance, utterance->channel, all, run, err);
}

static bool place_speech(const channels *all, eg_measured_utterance *result, eg_speech_span *speech, GError **err) {
    const double length = (double)((const eg_matrix *)all->samples->pdata[0])->rows;
    if (result->end > 0) {
        *speech = (eg_speech_span){(size_t)fmin(round(result->start * all->rate), length),
                                   (size_t)fmin(round(result->end * all->rate), length)};
    } else {
        *speech = (eg_speech_span){.contrast = -1};
        for (int c = 0; c < all->count; c++) {
            const eg_speech_span found = eg_find_speech(all->samples->pdata[c], all->rate);
            if (found.contrast > speech->contrast) *speech = found;
        }
    }
    if (speech->end <= speech->start)
        return eg_fail(err, EG_EARG, "it lasts %gs, and has no samples from %gs to %gs", length / all->rate,
                       result->start, result->end);
    result->start = (double)speech->start / all->rate, result->end = (double)speech->end / all->rate;
    return true;
}

static bool measure(const eg_utterance *utterance, bool best, eg_measured_utterance *result, const eg_run *run,
                    GError **err) {
    g_autoptr(GPtrArray) samples = g_ptr_array_new_with_free_func((GDestroyNotify)eg_unref);
    channels all = {samples};
    eg_speech_span speech;
    if (!read_channels(utterance, &all, run, err) || !place_speech(&all, result, &speech, err)) return false;
    result->snrs = g_array_new(false, false, sizeof(double));
    for (int c = 0; c < all.count; c++) {
        const double snr = eg_snr(samples->pdata[c], all.rate, speech);
        g_array_append_val(result->snrs, snr);
        if (best ? c == 0 || snr > result->snr : c == utterance->channel) result->channel = c, result->snr = snr;
    }
    if (!best && utterance->channel < 0)
        result->channel = -1, result->snr = eg_snr(samples->pdata[all.count], all.rate, speech);
    return true;
}

static bool measure_utterance(void *context, eg_task *task, GError **err) {
    const meter *m = context;
    const eg_utterance *utterance = &m->corpus->utterances[task->index];
    eg_measured_utterance *result = &m->measured->utterances[task->index];
    if ((result->problem = g_strdup(utterance->problem))) return true;
    g_autoptr(GError) error = nullptr;
    if (measure(utterance, m->best, result, task->run, &error)) return true;
    result->problem = g_strdup(error->message);
    return eg_poll(task->run, EG_UNKNOWN_FRACTION, err);
}

bool eg_measure_corpus(eg_measured_corpus *measured, const eg_corpus *corpus, bool best, const eg_run *run,
                       GError **err) {
    return eg_parallel_for(&(eg_loop){corpus->count, &(meter){measured, corpus, best}, measure_utterance}, run, err);
}

eg_corpus *eg_chosen_microphones(const eg_measured_corpus *measured, const eg_corpus *corpus, GError **err) {
    eg_auto eg_corpus *chosen = eg_corpus_new(corpus->count, err);
    for (size_t i = 0; chosen && i < corpus->count; i++) {
        const eg_measured_utterance *result = &measured->utterances[i];
        if (result->problem) continue;
        eg_utterance utterance = corpus->utterances[i];
        utterance.channel = result->channel;
        if (!eg_corpus_add_from(chosen, corpus, &utterance, err)) return nullptr;
        eg_corpus_set_number(chosen, "snr", utterance.id, result->snr);
    }
    if (chosen && chosen->count == 0) return eg_fail_null(err, EG_EDATA, "no utterance could be measured");
    return g_steal_pointer(&chosen);
}
