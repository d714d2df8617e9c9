#include "core/pass/transmit.h"

#include "core/base/file.h"
#include "core/pass/feature_store.h"

#include <glib/gstdio.h>

typedef struct {
    const eg_channel *channel;
    const eg_corpus *corpus;
    const char *audio_folder;
    eg_sent_corpus *sent;
} sender;

static void clear_sent(void *object) {
    eg_sent_corpus *sent = object;
    for (eg_sent_utterance *each = sent->utterances; each < sent->utterances + sent->count; each++) {
        g_free(each->problem);
        g_free(each->path);
        g_clear_pointer(&each->events, g_array_unref);
    }
}

static bool send_utterance(void *context, eg_task *task, GError **err) {
    const sender *s = context;
    const eg_utterance *utterance = &s->corpus->utterances[task->index];
    eg_sent_utterance *result = &s->sent->utterances[task->index];
    if ((result->problem = g_strdup(utterance->problem))) return true;
    const eg_recording recording = eg_recording_of(utterance);
    eg_audio_opts opts = eg_audio_defaults;
    opts.from = recording.from, opts.to = recording.to, opts.channel = recording.channel;
    g_autoptr(GError) error = nullptr;
    eg_auto eg_transmission *arrived =
        eg_channel_read(s->channel, utterance->audio, &opts, utterance->id, task->run, &error);
    if (!arrived) return result->problem = g_strdup(error->message), eg_poll(task->run, EG_UNKNOWN_FRACTION, err);
    g_autofree char *stem = eg_file_stem(utterance->id);
    result->path = g_strdup_printf("%s/%s.wav", s->audio_folder, stem);
    result->events = g_array_ref(arrived->events);
    result->noise = arrived->noise, result->snr = arrived->snr;
    result->seconds = (double)arrived->samples->rows / arrived->rate;
    return eg_transmission_write(arrived, result->path, &result->clipped, err);
}

static bool add_utterance(eg_corpus *copy, const eg_corpus *corpus, eg_utterance utterance,
                          const eg_sent_utterance *sent, GError **err) {
    utterance.audio = sent->path, utterance.channel = 0, utterance.start = 0, utterance.end = -1;
    if (!eg_corpus_add_from(copy, corpus, &utterance, err)) return false;
    if (!sent->noise) return true;
    g_autofree char *name = g_filename_display_basename(sent->noise);
    eg_corpus_set_attribute(copy, "noise", false, utterance.id, g_strdelimit(name, "\r\n", ' '));
    eg_corpus_set_number(copy, "snr", utterance.id, sent->snr);
    return true;
}

static bool write_tables(const sender *s, const char *folder, GError **err) {
    const eg_corpus *corpus = s->corpus;
    eg_auto eg_corpus *copy = eg_corpus_new(corpus->count, err);
    if (!copy) return false;
    for (size_t i = 0; i < corpus->count; i++) {
        const eg_sent_utterance *sent = &s->sent->utterances[i];
        if (sent->path && !add_utterance(copy, corpus, corpus->utterances[i], sent, err)) return false;
    }
    if (copy->count > 0) return eg_corpus_write(copy, folder, err);
    return eg_fail(err, EG_EDATA, "no utterance can be used; %s, for one: %s", corpus->utterances[0].id,
                   s->sent->utterances[0].problem);
}

static bool check_vacant(const char *folder, GError **err) {
    g_autoptr(GDir) listing = g_dir_open(folder, 0, nullptr);
    if (!*folder) return eg_fail(err, EG_EARG, "the folder's name is empty");
    return !listing || !g_dir_read_name(listing) ||
           eg_fail(err, EG_EIO, "%s is not empty; write to a new folder", folder);
}

eg_sent_corpus *eg_transmit_corpus(const eg_channel *channel, const eg_corpus *corpus, const char *folder,
                                   const eg_run *run, GError **err) {
    if (corpus->count == 0) return eg_fail_null(err, EG_EDATA, "the corpus is empty");
    if (!eg_channel_check(channel, err) || !check_vacant(folder, err)) return nullptr;
    if (g_mkdir_with_parents(folder, 0777) != 0) return (void)eg_fail_errno(err, "make the folder", folder), nullptr;
    g_autofree char *resolved = realpath(folder, nullptr);
    g_autofree char *audio_folder = resolved ? g_build_filename(resolved, "wav", nullptr) : nullptr;
    if (!audio_folder || g_mkdir(audio_folder, 0777) != 0) return (void)eg_fail_errno(err, "write in", folder), nullptr;
    eg_auto eg_sent_corpus *sent = eg_object_new(sizeof *sent + corpus->count * sizeof *sent->utterances, clear_sent);
    sent->count = corpus->count;
    sender s = {channel, corpus, audio_folder, sent};
    if (eg_parallel_for(&(eg_loop){corpus->count, &s, send_utterance}, run, err) && write_tables(&s, folder, err))
        return g_steal_pointer(&sent);
    for (size_t i = 0; i < sent->count; i++)
        if (sent->utterances[i].path) g_unlink(sent->utterances[i].path);
    g_rmdir(audio_folder);
    return nullptr;
}
