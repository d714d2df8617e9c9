#include "core/pass/speech_sample.h"

static void clear_utterance(void *element) {
    eg_aligned_recording *spoken = element;
    g_free((char *)spoken->recording.path);
    eg_unref(spoken->recording.samples);
    eg_unref(spoken->alignment);
}

static void clear_sample(void *object) { g_array_unref(((eg_speech_sample *)object)->utterances); }

eg_speech_sample *eg_speech_sample_new(void) {
    eg_speech_sample *sample = eg_object_new(sizeof *sample, clear_sample);
    sample->utterances = g_array_new(false, false, sizeof(eg_aligned_recording));
    g_array_set_clear_func(sample->utterances, clear_utterance);
    return sample;
}

void eg_speech_sample_add(eg_speech_sample *sample, const eg_recording *recording, const eg_alignment *alignment) {
    eg_aligned_recording spoken = {*recording, eg_ref(alignment)};
    spoken.recording.path = g_canonicalize_filename(recording->path, nullptr);
    spoken.recording.samples = eg_ref(recording->samples);
    g_array_append_val(sample->utterances, spoken);
    for (size_t word = 0; alignment && word < alignment->word_count; word++)
        if (alignment->words[word].word.kind == EG_WORD)
            sample->speech += eg_aligned_word_start(alignment, word + 1) - eg_aligned_word_start(alignment, word);
}
