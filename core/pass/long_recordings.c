#include "core/pass/long_recordings.h"

typedef struct {
    const eg_corpus *corpus;
    double seconds;
    const eg_endpoint_opts *opts;
    GPtrArray *cuts;
} speech_finder;

static eg_audio *open_if_long(const eg_utterance *utterance, double seconds) {
    if (utterance->problem || (utterance->end >= 0 && utterance->end - utterance->start <= seconds) ||
        !g_file_test(utterance->audio, G_FILE_TEST_IS_REGULAR))
        return nullptr;
    eg_audio_opts opts = eg_audio_defaults;
    opts.from = (eg_time){utterance->start, true};
    opts.to = (eg_time){MAX(utterance->end, -1), true};
    opts.channel = utterance->channel;
    eg_auto eg_audio *audio = eg_audio_open(utterance->audio, &opts, nullptr);
    return audio && eg_audio_most_seconds(audio) - utterance->start > seconds ? eg_ref(audio) : nullptr;
}

static bool find_in_utterance(void *context, eg_task *task, GError **err) {
    const speech_finder *finder = context;
    eg_auto eg_audio *audio = open_if_long(&finder->corpus->utterances[task->index], finder->seconds);
    if (!audio) return true;
    g_autoptr(GError) error = nullptr;
    g_autoptr(GArray) times = eg_audio_segments(audio, finder->opts, task->run, &error);
    if (g_error_matches(error, EG_ERROR, EG_ECANCEL)) return g_propagate_error(err, g_steal_pointer(&error)), false;
    if (eg_audio_seconds(audio) > finder->seconds) finder->cuts->pdata[task->index] = g_steal_pointer(&times);
    return true;
}

GPtrArray *eg_corpus_segments(const eg_corpus *corpus, double seconds, const eg_endpoint_opts *opts, const eg_run *run,
                              GError **err) {
    if (!eg_check_options(eg_endpoint_spec, opts, err)) return nullptr;
    g_autoptr(GPtrArray) cuts = eg_corpus_cuts_new(corpus);
    speech_finder finder = {corpus, seconds, opts, cuts};
    return eg_parallel_for(&(eg_loop){corpus->count, &finder, find_in_utterance}, run, err) ? g_steal_pointer(&cuts)
                                                                                            : nullptr;
}
