#include "core/channel/sounds.h"

#include "core/channel/snr.h"

typedef struct {
    size_t index;
    double rate;
    eg_matrix *samples;
} version;

struct eg_sounds {
    char **paths;
    size_t count;
    GMutex lock;
    GArray *versions; /* first each file as it is, then what has been resampled */
};

static void clear_sounds(void *object) {
    eg_sounds *sounds = object;
    for (size_t i = 0; i < sounds->versions->len; i++) eg_unref(g_array_index(sounds->versions, version, i).samples);
    g_array_unref(sounds->versions);
    g_mutex_clear(&sounds->lock);
    g_strfreev(sounds->paths);
}

eg_sounds *eg_sounds_read(const char *const *paths, GError **err) {
    eg_auto eg_sounds *sounds = eg_object_new(sizeof *sounds, clear_sounds);
    sounds->paths = g_strdupv((char **)paths);
    sounds->versions = g_array_new(false, false, sizeof(version));
    g_mutex_init(&sounds->lock);
    for (; *paths; paths++) {
        eg_auto eg_audio *audio = eg_audio_open(*paths, &eg_audio_defaults, err);
        eg_matrix *samples = audio ? eg_audio_rest(audio, nullptr, err) : nullptr;
        if (!samples) return nullptr;
        g_array_append_vals(sounds->versions, &(version){sounds->count++, eg_audio_rate(audio), samples}, 1);
        if (eg_level_of(samples->data, samples->rows).peak == 0)
            return eg_fail_null(err, EG_EDATA, "%s is silent", *paths);
    }
    return g_steal_pointer(&sounds);
}

const char *const *eg_sounds_paths(const eg_sounds *sounds) {
    return sounds ? (const char *const *)sounds->paths : nullptr;
}

size_t eg_sounds_count(const eg_sounds *sounds) { return sounds ? sounds->count : 0; }

const eg_matrix *eg_sound_at(eg_sounds *sounds, size_t index, double rate, const eg_run *run, GError **err) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&sounds->lock);
    for (size_t i = index; i < sounds->versions->len; i++) {
        const version *each = &g_array_index(sounds->versions, version, i);
        if (each->index == index && each->rate == rate) return each->samples;
    }
    const version original = g_array_index(sounds->versions, version, index);
    eg_auto eg_matrix *samples = eg_resample(original.samples, original.rate, rate, run, err);
    if (!samples) return nullptr;
    if (samples->rows == 0)
        return eg_fail_null(err, EG_EDATA, "%s is shorter than a sample at %g Hz", sounds->paths[index], rate);
    g_array_append_vals(sounds->versions, &(version){index, rate, samples}, 1);
    return g_steal_pointer(&samples);
}
