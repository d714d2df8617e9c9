/* Keeping, adding and storing speakers' FSA statistics. */
#include "core/pass/speaker_fsa.h"

#define FILE_KIND "FSA statistics"
enum { FILE_VERSION = 1 };

static void clear_speaker(void *object) {
    eg_fsa_speaker *speaker = object;
    g_free(speaker->name);
    g_free(speaker->gender);
    eg_unref(speaker->tally);
    eg_unref(speaker->matrix);
}

eg_fsa_speaker *eg_fsa_speaker_new(const char *name, const char *gender, double warp, const eg_tally *tally) {
    eg_fsa_speaker *speaker = eg_object_new(sizeof *speaker, clear_speaker);
    *speaker = (eg_fsa_speaker){g_strdup(name), g_strdup(gender), warp, eg_ref(tally)};
    return speaker;
}

GPtrArray *eg_fsa_speakers_new(void) { return g_ptr_array_new_with_free_func((GDestroyNotify)eg_unref); }

static bool add_sums(eg_fsa_speaker *into, const eg_fsa_speaker *from, GError **err) {
    if (into->warp != from->warp)
        return eg_fail(err, EG_ESTATE,
                       "the statistics of %s were made under another warp; clear them and accumulate again",
                       into->name);
    eg_auto eg_tally *sum = eg_tally_new(&from->tally->shape, err);
    if (!sum || !eg_tally_merge(sum, into->tally, err) || !eg_tally_merge(sum, from->tally, err)) return false;
    eg_assign(&into->tally, sum);
    return true;
}

GPtrArray *eg_fsa_add(const GPtrArray *a, const GPtrArray *b, GError **err) {
    g_autoptr(GPtrArray) sum = eg_fsa_speakers_new();
    eg_auto eg_symbols *names = eg_symbols_new();
    for (size_t i = 0; i < a->len + (b ? b->len : 0); i++) {
        const eg_fsa_speaker *speaker = i < a->len ? a->pdata[i] : b->pdata[i - a->len];
        if (!speaker->tally) continue;
        if (sum->len > 0 &&
            !eg_tally_check(((const eg_fsa_speaker *)sum->pdata[0])->tally, &speaker->tally->shape, err))
            return nullptr;
        const size_t place = (size_t)eg_symbols_add(names, speaker->name);
        if (place == sum->len)
            g_ptr_array_add(sum, eg_fsa_speaker_new(speaker->name, speaker->gender, speaker->warp, speaker->tally));
        else if (!add_sums(sum->pdata[place], speaker, err))
            return nullptr;
    }
    return g_steal_pointer(&sum);
}

bool eg_fsa_save(const GPtrArray *speakers, const char *path, GError **err) {
    eg_auto eg_writer *writer = eg_writer_new(FILE_KIND, FILE_VERSION);
    eg_write_size(writer, speakers->len);
    for (size_t i = 0; i < speakers->len; i++) {
        const eg_fsa_speaker *speaker = speakers->pdata[i];
        eg_write_string(writer, speaker->name);
        eg_write_string(writer, speaker->gender ? speaker->gender : "");
        eg_write_array(writer, &speaker->warp, 1, sizeof speaker->warp);
        eg_tally_write(speaker->tally, writer);
    }
    return eg_writer_save(writer, path, err);
}

GPtrArray *eg_fsa_load(const eg_system *system, const char *path, GError **err) {
    eg_auto eg_fsa *fsa = eg_fsa_of(system, err);
    eg_auto eg_reader *reader = fsa ? eg_reader_open(path, FILE_KIND, FILE_VERSION, err) : nullptr;
    if (!reader) return nullptr;
    g_autoptr(GPtrArray) speakers = eg_fsa_speakers_new();
    for (size_t count = eg_read_size(reader); count > 0; count--) {
        const char *name = eg_read_string(reader), *gender = eg_read_string(reader);
        const double *warp = eg_read_array(reader, 1, sizeof *warp);
        if (!warp || !*name) return eg_reader_check(reader, false, err), nullptr;
        eg_auto eg_tally *tally = eg_tally_read(fsa->shape.kind, reader, err);
        if (!tally) return nullptr;
        if (!eg_tally_check(tally, &fsa->shape, err)) return (void)eg_fail_within(err, "%s: ", path), nullptr;
        g_ptr_array_add(speakers, eg_fsa_speaker_new(name, *gender ? gender : nullptr, *warp, tally));
    }
    return eg_reader_check(reader, true, err) ? eg_fsa_add(speakers, nullptr, err) : nullptr;
}
