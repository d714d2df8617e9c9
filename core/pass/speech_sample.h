/* Aligned utterances of one speaker. It holds no features or scores, so no change of the system makes it stale. */
#pragma once

#include "core/feat/pipeline.h"
#include "core/graph/alignment.h"

typedef struct {
    eg_recording recording;
    eg_alignment *alignment; /* may be null */
} eg_aligned_recording;

typedef struct {
    GArray *utterances; /* of eg_aligned_recording */
    size_t speech;      /* frames of words */
} eg_speech_sample;

eg_speech_sample *eg_speech_sample_new(void);
void eg_speech_sample_add(eg_speech_sample *sample, const eg_recording *recording, const eg_alignment *alignment);
