#include "core/search/confidence.h"

static constexpr float EVEN_GAIN = 1.0F; /* gives a confidence of one half */
static constexpr float SLOPE = 1.0F;
static constexpr float NEIGHBOUR_FACTOR = 0.5F;
enum { SHORTEST_UNKNOWN = 6 }; /* frames */

static float confidence_of(float gain) { return 1 / (1 + expf(CLAMP(SLOPE * (EVEN_GAIN - gain), -30, 30))); }

void eg_rate(eg_alignment *alignment, const float *gains) {
    alignment->weights = g_new(float, alignment->word_count);
    alignment->confidences = g_new(float, alignment->phone_count);
    for (size_t word = 0; word < alignment->word_count; word++) {
        const size_t first = alignment->words[word].first_phone, end = alignment->words[word + 1].first_phone;
        float sum = 0;
        for (size_t phone = first; phone < end; phone++) {
            float gain = 0;
            for (size_t frame = alignment->starts[phone]; frame < alignment->starts[phone + 1]; frame++)
                gain += gains[frame];
            gain /= (float)(alignment->starts[phone + 1] - alignment->starts[phone]);
            alignment->confidences[phone] = confidence_of(gain);
            sum += gain;
        }
        /* An unknown word is any sound, so only its length can tell that it is not there. */
        const bool is_squeezed = alignment->words[word].word.kind == EG_UNKNOWN &&
                                 alignment->starts[end] - alignment->starts[first] < SHORTEST_UNKNOWN;
        alignment->weights[word] = is_squeezed ? 0 : confidence_of(sum / (float)(end - first));
    }
}

static void doubt(eg_alignment *alignment, size_t word, ptrdiff_t step) {
    do word += (size_t)step;
    while (word < alignment->word_count && alignment->words[word].word.kind == EG_PAUSE);
    if (word < alignment->word_count) alignment->weights[word] *= NEIGHBOUR_FACTOR;
}

void eg_doubt_neighbours(eg_alignment *alignment) {
    for (size_t word = 0; word < alignment->word_count; word++)
        if (alignment->words[word].word.kind == EG_UNMATCHED) {
            doubt(alignment, word, -1);
            doubt(alignment, word, 1);
        }
}
