#include "core/corpus/internal.h"

static void free_times(void *times) {
    if (times) g_array_unref(times);
}

GPtrArray *eg_corpus_cuts_new(const eg_corpus *corpus) {
    GPtrArray *cuts = g_ptr_array_new_with_free_func(free_times);
    g_ptr_array_set_size(cuts, (int)corpus->count);
    return cuts;
}

static bool add_segments(eg_corpus *parts, const eg_corpus *corpus, const eg_utterance *whole, const GArray *times,
                         GError **err) {
    g_autoptr(GString) id = g_string_new(nullptr);
    for (size_t i = 0; i < times->len / 2; i++) {
        const double start = g_array_index(times, double, 2 * i), end = g_array_index(times, double, 2 * i + 1);
        if (!(start >= 0 && end > start) || (whole->end >= 0 && whole->start + start >= whole->end))
            return eg_fail(err, EG_EARG, "a segment of %s cannot run from %g to %g", whole->id, start, end);
        g_string_printf(id, "%s-%04zu", whole->id, i + 1);
        while (eg_symbols_find(corpus->ids, id->str) >= 0) g_string_append_c(id, '_');
        eg_utterance part = {id->str, whole->audio, whole->channel, whole->start + start, whole->start + end};
        if (whole->end >= 0) part.end = MIN(part.end, whole->end);
        part.problem = whole->problem;
        if (!eg_corpus_add_like(parts, &part, eg_speaker_of(corpus, whole), corpus, whole, err)) return false;
        eg_corpus_set_attribute(parts, "whole", false, id->str, whole->id);
    }
    return true;
}

eg_corpus *eg_corpus_cut(const eg_corpus *corpus, const GPtrArray *cuts, GError **err) {
    const GArray *const *times = (const GArray *const *)cuts->pdata;
    size_t count = 0;
    for (size_t i = 0; i < corpus->count; i++) count += times[i] ? times[i]->len / 2 : 1;
    eg_auto eg_corpus *parts = eg_corpus_new(count, err);
    for (size_t i = 0; parts && i < corpus->count; i++) {
        const eg_utterance *whole = &corpus->utterances[i];
        if (times[i] ? !add_segments(parts, corpus, whole, times[i], err)
                     : !eg_corpus_add_from(parts, corpus, whole, err))
            return nullptr;
        if (!times[i]) eg_corpus_set_attribute(parts, "whole", false, whole->id, whole->id);
    }
    return eg_ref(parts);
}
