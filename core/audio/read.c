#include "core/audio/internal.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PIECE = 1 << 14 }; /* samples of all channels together */

const eg_audio_opts eg_audio_defaults = {.to = {-1}, .raw_channels = 1};
const eg_opt eg_audio_spec[] = {
    {"-from", EG_TIME, offsetof(eg_audio_opts, from), 0, 1e12,
     "where to start; a bare number counts the file's samples"},
    {"-to", EG_TIME, offsetof(eg_audio_opts, to), -1, 1e12, "where to stop; -1 is the end"},
    {"-channel", EG_INT, offsetof(eg_audio_opts, channel), -1, 1023, "which channel, from 0; -1 is the mean of all"},
    {"-rate", EG_INT, offsetof(eg_audio_opts, rate), 0, EG_HIGHEST_RATE,
     "resample to this many Hz; 0 is the file's rate, or 16000 in a description"},
    {"-rawRate", EG_INT, offsetof(eg_audio_opts, raw_rate), 0, EG_HIGHEST_RATE,
     "the file has no header, and this sample rate"},
    {"-rawChannels", EG_INT, offsetof(eg_audio_opts, raw_channels), 1, 1024, "channels of a file with no header"},
    {"-rawCoding", EG_CHOICE, offsetof(eg_audio_opts, raw_coding), 0, 0, "samples of a file with no header",
     EG_CODINGS},
    {}};

struct eg_audio {
    char *path;
    int descriptor;
    SNDFILE *file;
    SF_INFO info;
    int channel, rate;
    bool is_part;
    size_t left, frames_read; /* from here to -to, and from -from to here */
    void *interleaved;
    eg_resampler *resampler;
    float *unresampled;
    const float *waiting; /* the part of `unresampled` not yet taken; null after the file's end */
    size_t waiting_count;
};

int eg_sndfile_coding(eg_coding coding) {
    static const int formats[] = {SF_FORMAT_PCM_16, SF_FORMAT_PCM_16 | SF_ENDIAN_BIG,
                                  SF_FORMAT_PCM_24, SF_FORMAT_FLOAT,
                                  SF_FORMAT_ULAW,   SF_FORMAT_ALAW,
                                  SF_FORMAT_GSM610};
    return formats[coding];
}

SNDFILE *eg_sndfile_open(int descriptor, SF_VIRTUAL_IO *io, void *context, int mode, SF_INFO *info, char **reason) {
    /* libsndfile keeps the reason for a failure in a global. It also closes a descriptor that it fails to open. */
    static GMutex lock;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    SNDFILE *file = io ? sf_open_virtual(io, mode, info, context)
                       : sf_open_fd(fcntl(descriptor, F_DUPFD_CLOEXEC, 0), mode, info, true);
    if (!file) *reason = g_strdup(sf_strerror(nullptr));
    return file;
}

static void clear_audio(void *object) {
    eg_audio *audio = object;
    if (audio->file) sf_close(audio->file);
    if (audio->descriptor >= 0) close(audio->descriptor);
    g_free(audio->path);
    g_free(audio->interleaved);
    g_free(audio->unresampled);
    eg_unref(audio->resampler);
}

static bool explain_refusal(const eg_audio *audio, const char *reason, GError **err) {
    char head[1024];
    const ssize_t size = pread(audio->descriptor, head, sizeof head - 1, 0);
    if (size < 0 && errno == EISDIR) return eg_fail_errno(err, "read", audio->path);
    if (size == 0) return eg_fail(err, EG_EFORMAT, "%s is empty", audio->path);
    head[MAX(size, 0)] = '\0';
    if (g_str_has_prefix(head, "NIST_1A") && strstr(head, "shorten"))
        return eg_fail(err, EG_EFORMAT,
                       "%s is a SPHERE file compressed with shorten; convert it with \"sph2pipe -f wav\" or ffmpeg",
                       audio->path);
    /* The marks of MP4 (M4A too), Matroska (WebM) and ASF (WMA). */
    if (size >= 8 && (memcmp(head + 4, "ftyp", 4) == 0 || memcmp(head, "\x1a\x45\xdf\xa3", 4) == 0 ||
                      memcmp(head, "\x30\x26\xb2\x75", 4) == 0))
        return eg_fail(err, EG_EFORMAT, "%s is MP4, WebM or WMA, which cannot be read; convert it to WAV with ffmpeg",
                       audio->path);
    return eg_fail(err, EG_EFORMAT,
                   "%s is not audio that can be read (%.*s); for a file with no header, give readADC -rawRate",
                   audio->path, (int)strlen(reason) - g_str_has_suffix(reason, "."), reason);
}

static bool open_file(eg_audio *audio, GError **err) {
    g_autofree char *reason = nullptr;
    audio->file = eg_sndfile_open(audio->descriptor, nullptr, nullptr, SFM_READ, &audio->info, &reason);
    return audio->file || explain_refusal(audio, reason, err);
}

/* A WAV file that was written to a pipe may claim no samples. What follows its header is then read as raw data. */
static bool ignore_length(eg_audio *audio, GError **err) {
    const int kind = audio->info.format & SF_FORMAT_TYPEMASK;
    if (audio->info.frames > 0 || (kind != SF_FORMAT_WAV && kind != SF_FORMAT_WAVEX)) return true;
    sf_count_t start = lseek(audio->descriptor, 0, SEEK_CUR);
    g_clear_pointer(&audio->file, sf_close);
    audio->info.format = SF_FORMAT_RAW | (audio->info.format & (SF_FORMAT_SUBMASK | SF_FORMAT_ENDMASK));
    if (start > 0) lseek(audio->descriptor, 0, SEEK_SET);
    if (!open_file(audio, err)) return false;
    if (start <= 0) return true;
    sf_command(audio->file, SFC_SET_RAW_START_OFFSET, &start, sizeof start);
    sf_seek(audio->file, 0, SEEK_SET);
    return true;
}

static void widen(size_t count, const short *from, float *to) {
#pragma omp simd
    for (size_t i = 0; i < count; i++) to[i] = from[i];
}

static void mix(const eg_audio *audio, const float *from, size_t count, float *to) {
    const size_t channels = (size_t)audio->info.channels;
    const size_t first = (size_t)MAX(audio->channel, 0), used = audio->channel < 0 ? channels : 1;
    const float scale = EG_FULL_SCALE / (float)used;
    for (size_t i = 0; i < count; i++, from += channels) {
        float sum = 0;
        for (size_t c = first; c < first + used; c++) sum += from[c];
        to[i] = scale * sum;
    }
}

/* Samples at the file's own rate. */
static bool read_piece(eg_audio *audio, float *samples, size_t room, size_t *count, GError **err) {
    const sf_count_t wanted = (sf_count_t)MIN(MIN(room, audio->left), PIECE / (size_t)audio->info.channels);
    const bool is_plain = audio->info.channels == 1 && (audio->info.format & SF_FORMAT_SUBMASK) == SF_FORMAT_PCM_16;
    *count = (size_t)(is_plain ? sf_readf_short(audio->file, audio->interleaved, wanted)
                               : sf_readf_float(audio->file, audio->interleaved, wanted));
    if (sf_error(audio->file))
        return eg_fail(err, EG_EFORMAT, "%s is damaged or cut short: %s", audio->path, sf_strerror(audio->file));
    audio->left -= *count;
    audio->frames_read += *count;
    if (is_plain) return widen(*count, audio->interleaved, samples), true;
    mix(audio, audio->interleaved, *count, samples);
    return eg_all_finite(samples, *count) ||
           eg_fail(err, EG_EFORMAT, "%s holds samples that are not finite numbers", audio->path);
}

static bool skip_to(eg_audio *audio, size_t first, GError **err) {
    size_t at = 0;
    if (audio->info.seekable) {
        at = MIN(first, (size_t)audio->info.frames);
        if (sf_seek(audio->file, (sf_count_t)at, SEEK_SET) < 0)
            return eg_fail(err, EG_EFORMAT, "%s is damaged or cut short: %s", audio->path, sf_strerror(audio->file));
    }
    float unwanted[1024];
    for (size_t count = 1; at < first && count > 0; at += count)
        if (!read_piece(audio, unwanted, MIN(first - at, G_N_ELEMENTS(unwanted)), &count, err)) return false;
    const double rate = audio->info.samplerate;
    return at == first || eg_fail(err, EG_EARG, "cannot start at %gs: %s ends at %gs", (double)first / rate,
                                  audio->path, (double)at / rate);
}

static bool select_samples(eg_audio *audio, const eg_audio_opts *opts, GError **err) {
    const double rate = audio->info.samplerate;
    if (rate < EG_LOWEST_RATE || rate > EG_HIGHEST_RATE)
        return eg_fail(err, EG_EFORMAT, "%s has a sample rate of %g Hz; audio has from %d to %d", audio->path, rate,
                       EG_LOWEST_RATE, EG_HIGHEST_RATE);
    if (opts->channel >= audio->info.channels)
        return eg_fail(err, EG_EARG, "%s has no channel %d: it has %d, numbered from 0", audio->path, opts->channel,
                       audio->info.channels);
    const double first = round(eg_time_units(opts->from, rate)), end = round(eg_time_units(opts->to, rate));
    if (opts->to.value >= 0 && end < first)
        return eg_fail(err, EG_EARG, "cannot read %s from %gs to %gs: the end is before the start", audio->path,
                       first / rate, end / rate);
    if (first > 0 && !skip_to(audio, (size_t)first, err)) return false;
    audio->frames_read = 0;
    audio->is_part = first > 0 || opts->to.value >= 0;
    audio->left = opts->to.value < 0 ? SIZE_MAX : (size_t)(end - first);
    return true;
}

eg_audio *eg_audio_open(const char *path, const eg_audio_opts *opts, GError **err) {
    if (!eg_check_options(eg_audio_spec, opts, err)) return nullptr;
    eg_auto eg_audio *audio = eg_object_new(sizeof *audio, clear_audio);
    *audio = (eg_audio){.path = g_strdup(path),
                        .channel = opts->channel,
                        .left = SIZE_MAX,

                        .interleaved = g_new(float, PIECE)};
    audio->descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (audio->descriptor < 0) return (void)eg_fail_errno(err, "read", path), nullptr;
    if (opts->raw_rate)
        audio->info = (SF_INFO){.samplerate = opts->raw_rate,
                                .channels = opts->raw_channels,
                                .format = SF_FORMAT_RAW | eg_sndfile_coding(opts->raw_coding)};
    if (!open_file(audio, err) || !ignore_length(audio, err) || !select_samples(audio, opts, err)) return nullptr;
    audio->rate = opts->rate ? opts->rate : audio->info.samplerate;
    if (audio->rate != audio->info.samplerate) {
        if (!(audio->resampler = eg_resampler_new(audio->info.samplerate, audio->rate, err))) return nullptr;
        audio->waiting = audio->unresampled = g_new(float, PIECE);
    }
    return g_steal_pointer(&audio);
}

int eg_audio_rate(const eg_audio *audio) { return audio->rate; }

int eg_audio_file_rate(const eg_audio *audio) { return audio->info.samplerate; }

int eg_audio_channels(const eg_audio *audio) { return audio->info.channels; }

double eg_audio_seconds(const eg_audio *audio) { return (double)audio->frames_read / audio->info.samplerate; }

double eg_audio_most_seconds(const eg_audio *audio) {
    return audio->info.frames > 0 ? (double)audio->info.frames / audio->info.samplerate : HUGE_VAL;
}

static bool resample_piece(eg_audio *audio, float *samples, size_t room, size_t *count, GError **err) {
    do {
        if (audio->waiting && audio->waiting_count == 0) {
            if (!read_piece(audio, audio->unresampled, PIECE, &audio->waiting_count, err)) return false;
            audio->waiting = audio->waiting_count > 0 ? audio->unresampled : nullptr;
        }
        *count = eg_resampler_run(audio->resampler, &audio->waiting, &audio->waiting_count, samples, room);
    } while (*count == 0 && audio->waiting);
    return true;
}

bool eg_audio_next(eg_audio *audio, float *samples, size_t room, size_t *count, GError **err) {
    if (!(audio->resampler ? resample_piece : read_piece)(audio, samples, room, count, err)) return false;
    return audio->frames_read > 0 ||
           eg_fail(err, EG_EDATA, "%s has no samples%s", audio->path, audio->is_part ? " between those times" : "");
}

eg_matrix *eg_audio_rest(eg_audio *audio, const eg_run *run, GError **err) {
    eg_auto eg_matrix *all = eg_matrix_new(0, 1, err);
    for (size_t count = 1, capacity = 0; count > 0; all->rows += count)
        if (!eg_poll(run, EG_UNKNOWN_FRACTION, err) ||
            !eg_reserve(&all->data, &capacity, all->rows + PIECE, sizeof(float), err) ||
            !eg_audio_next(audio, all->data + all->rows, PIECE, &count, err))
            return nullptr;
    all->data = g_renew(float, all->data, all->rows + 1);
    return g_steal_pointer(&all);
}
