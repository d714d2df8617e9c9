#include "core/pass/survey.h"

#include "core/audio/audio.h"
#include "core/base/spelling.h"

static constexpr float FULL_SCALE = 32100.0F; /* just below the largest sample of mu-law */
static constexpr double SHORTEST_SECONDS = 0.025;
static constexpr double PHONES_A_LETTER = 0.8;

static void clear_survey(void *object) {
    eg_survey *survey = object;
    for (size_t i = 0; i < survey->count; i++) g_free(survey->utterances[i].problem);
    g_free(survey->utterances);
    g_array_unref(survey->unknown_words);
    g_array_unref(survey->unknown_phones);
    g_string_chunk_free(survey->strings);
}

static int count_clipped(const float *samples, size_t count, float *peak) {
    int clipped = 0;
    float highest = *peak;
#pragma omp simd reduction(+ : clipped) reduction(max : highest)
    for (size_t i = 0; i < count; i++) {
        const float size = fabsf(samples[i]);
        clipped += size >= FULL_SCALE;
        highest = size > highest ? size : highest;
    }
    *peak = highest;
    return clipped;
}

static bool listen_to(const eg_utterance *utterance, eg_surveyed *result, const eg_run *run, GError **err) {
    eg_audio_opts opts = eg_audio_defaults;
    opts.from = (eg_time){utterance->start, true};
    opts.to = (eg_time){MAX(utterance->end, -1), true};
    opts.channel = utterance->channel;
    eg_auto eg_audio *audio = eg_audio_open(utterance->audio, &opts, err);
    if (!audio) return false;
    float samples[1 << 14], peak = 0;
    double clipped = 0;
    for (size_t count = 1; count > 0; clipped += count_clipped(samples, count, &peak))
        if (!eg_poll(run, EG_UNKNOWN_FRACTION, err) ||
            !eg_audio_next(audio, samples, G_N_ELEMENTS(samples), &count, err))
            return false;
    const double seconds = eg_audio_seconds(audio);
    if (seconds < SHORTEST_SECONDS)
        return eg_fail(err, EG_EDATA, "%s gives %g ms, which is less than one frame", utterance->audio, 1000 * seconds);
    const int rate = eg_audio_rate(audio);
    *result = (eg_surveyed){nullptr, rate, eg_audio_channels(audio), seconds, peak, clipped / (seconds * rate)};
    return true;
}

typedef struct {
    const eg_corpus *corpus;
    eg_survey *survey;
} listener;

static bool survey_audio(void *context, eg_task *task, GError **err) {
    const listener *l = context;
    const eg_utterance *utterance = &l->corpus->utterances[task->index];
    eg_surveyed *result = &l->survey->utterances[task->index];
    if (utterance->problem) return result->problem = g_strdup(utterance->problem), true;
    g_autoptr(GError) error = nullptr;
    if (listen_to(utterance, result, task->run, &error)) return true;
    if (error->code == EG_ECANCEL) return g_propagate_error(err, g_steal_pointer(&error)), false;
    return result->problem = g_strdup(error->message), true;
}

/* Returns the number of a name's entry, which is made if need be. `names` are numbered as the entries are. */
static int32_t entry_for(const eg_survey *survey, GArray *entries, eg_symbols *names, const char *name,
                         const char *example) {
    const int32_t number = eg_symbols_add(names, name);
    if ((size_t)number < entries->len) return number;
    const eg_unknown entry = {g_string_chunk_insert(survey->strings, name),
                              g_string_chunk_insert(survey->strings, example)};
    g_array_append_val(entries, entry);
    return number;
}

static int commonest_first(const void *a, const void *b) {
    const eg_unknown *x = a, *y = b;
    return x->count != y->count ? (x->count < y->count) - (x->count > y->count) : strcmp(x->name, y->name);
}

/* What is known of one spelling. */
typedef struct {
    double phones;   /* 0 if it is not spoken */
    int32_t unknown; /* its entry, or -1 */
} spelling;

static spelling look_up(const eg_survey *survey, const eg_dictionary *dictionary, eg_symbols *unknown,
                        const char *written, const char *id) {
    int32_t variant = dictionary ? eg_dictionary_find_written(dictionary, written) : -1;
    if (eg_is_unspoken(written) && (variant < 0 || *written == '<')) return (spelling){0, -1};
    if (variant < 0) {
        g_autofree char *bare = eg_spelling_bare(written);
        g_autofree char *key = eg_spelling_key(*bare ? bare : written);
        const double phones = strchr("[<+{", *key) ? 1 : MAX(PHONES_A_LETTER * (double)g_utf8_strlen(key, -1), 1);
        return (spelling){phones, dictionary ? entry_for(survey, survey->unknown_words, unknown, key, id) : -1};
    }
    int fewest = EG_LONGEST_PRONUNCIATION;
    for (; variant >= 0; variant = eg_dictionary_variant(dictionary, variant)->next)
        fewest = MIN(fewest, eg_dictionary_variant(dictionary, variant)->unit_count);
    return (spelling){fewest, -1};
}

static void survey_words(eg_survey *survey, const eg_corpus *corpus, const eg_dictionary *dictionary) {
    eg_auto eg_symbols *written = eg_symbols_new();
    eg_auto eg_symbols *unknown = eg_symbols_new();
    g_autoptr(GArray) spellings = g_array_new(false, false, sizeof(spelling));
    for (size_t i = 0; i < corpus->count; i++) {
        const eg_utterance *utterance = &corpus->utterances[i];
        for (size_t k = 0; k < utterance->word_count; k++) {
            const int32_t number = eg_symbols_add(written, utterance->words[k]);
            if ((size_t)number == spellings->len) {
                const spelling found = look_up(survey, dictionary, unknown, utterance->words[k], utterance->id);
                g_array_append_val(spellings, found);
            }
            const spelling word = g_array_index(spellings, spelling, number);
            survey->utterances[i].phones += word.phones;
            survey->words += word.phones > 0;
            if (word.unknown >= 0) g_array_index(survey->unknown_words, eg_unknown, word.unknown).count++;
        }
    }
    g_array_sort(survey->unknown_words, commonest_first);
}

static void survey_phones(const eg_survey *survey, const eg_dictionary *dictionary, const eg_symbols *phones) {
    eg_auto eg_symbols *unknown = eg_symbols_new();
    g_autofree bool *is_known = g_new(bool, eg_symbols_count(dictionary->phones));
    for (int32_t i = 0; i < (int32_t)eg_symbols_count(dictionary->phones); i++)
        is_known[i] = eg_phones_find_unstressed(phones, eg_symbols_name(dictionary->phones, i)) >= 0;
    for (int32_t i = 0; i < (int32_t)dictionary->variants->len; i++) {
        const eg_variant *variant = eg_dictionary_variant(dictionary, i);
        const eg_unit *units = eg_dictionary_units(dictionary, variant);
        for (const eg_unit *unit = units; unit < units + variant->unit_count; unit++) {
            if (is_known[unit->phone]) continue;
            const int32_t entry =
                entry_for(survey, survey->unknown_phones, unknown, eg_symbols_name(dictionary->phones, unit->phone),
                          eg_symbols_name(dictionary->names, i));
            g_array_index(survey->unknown_phones, eg_unknown, entry).count++;
        }
    }
    g_array_sort(survey->unknown_phones, commonest_first);
}

eg_survey *eg_survey_corpus(const eg_corpus *corpus, const eg_dictionary *dictionary, const eg_symbols *phones,
                            const eg_run *run, GError **err) {
    eg_auto eg_survey *survey = eg_object_new(sizeof *survey, clear_survey);
    *survey = (eg_survey){g_new0(eg_surveyed, corpus->count), corpus->count,
                          .unknown_words = g_array_new(false, false, sizeof(eg_unknown)),
                          .unknown_phones = g_array_new(false, false, sizeof(eg_unknown)),
                          .strings = g_string_chunk_new(4096)};
    if (!eg_parallel_for(&(eg_loop){corpus->count, &(listener){corpus, survey}, survey_audio}, run, err))
        return nullptr;
    survey_words(survey, corpus, dictionary);
    if (dictionary && phones) survey_phones(survey, dictionary, phones);
    return eg_ref(survey);
}
