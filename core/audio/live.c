/* libsndfile cannot look ahead in a pipe, or stop waiting for one. So it is given each piece as a file in memory. */
#include "core/audio/live.h"

#include "core/audio/internal.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

enum { PIECE_BYTES = 1 << 16, LONGEST_HEADER = 1 << 24, WAIT_MS = 100, RIFF_BYTES = 12, CHUNK_BYTES = 8 };
enum { UNKNOWN_LENGTH = 0x7f000000 }; /* programs that write to a pipe claim 0 bytes, or more than this */

struct eg_live {
    char *name;
    int descriptor, channel;
    SF_INFO info;   /* of the samples, as a raw file */
    GString *bytes; /* read, and not yet used */
    size_t frame_bytes;
    size_t left; /* bytes of samples that the header still promises */
    bool has_ended, has_given;
};

static void clear_live(void *object) {
    eg_live *live = object;
    if (live->descriptor >= 0) close(live->descriptor);
    g_free(live->name);
    g_string_free(live->bytes, true);
}

/* Until there are `count` bytes, or no more to come. */
static bool wait_for(eg_live *live, size_t count, const eg_run *run, GError **err) {
    char piece[PIECE_BYTES];
    while (live->bytes->len < count && !live->has_ended) {
        if (!eg_poll(run, EG_UNKNOWN_FRACTION, err)) return false;
        if (poll(&(struct pollfd){live->descriptor, POLLIN}, 1, WAIT_MS) <= 0) continue;
        const ssize_t size = read(live->descriptor, piece, sizeof piece);
        if (size < 0 && errno != EINTR && errno != EAGAIN) return eg_fail_errno(err, "read", live->name);
        if (size > 0) g_string_append_len(live->bytes, piece, size);
        live->has_ended = size == 0;
    }
    return true;
}

/* Drops the header, up to the start of the chunk of samples. */
static bool read_header(eg_live *live, const eg_run *run, GError **err) {
    size_t at = RIFF_BYTES;
    uint32_t size = 0;
    for (bool is_data = false; !is_data;) {
        if (at < LONGEST_HEADER && !wait_for(live, at + CHUNK_BYTES, run, err)) return false;
        if (live->bytes->len < at + CHUNK_BYTES)
            return eg_fail(err, EG_EFORMAT, "%s has a WAV header that is damaged or cut short", live->name);
        is_data = memcmp(live->bytes->str + at, "data", 4) == 0;
        memcpy(&size, live->bytes->str + at + 4, sizeof size);
        size = GUINT32_FROM_LE(size);
        at += CHUNK_BYTES + (is_data ? 0 : (size_t)size + size % 2);
    }
    if (size > 0 && size < UNKNOWN_LENGTH) live->left = size;
    g_autoptr(GString) header = g_string_new_len(live->bytes->str, (gssize)at);
    g_string_erase(live->bytes, 0, (gssize)at);
    eg_memory_file memory = {header};
    SNDFILE *file = eg_open_memory(&memory, SFM_READ, (SF_INFO){}, err);
    if (!file) return eg_fail_within(err, "%s is not audio that can be read: ", live->name);
    sf_command(file, SFC_GET_CURRENT_SF_INFO, &live->info, sizeof live->info);
    sf_close(file);
    live->info.format = SF_FORMAT_RAW | SF_ENDIAN_LITTLE | (live->info.format & SF_FORMAT_SUBMASK);
    return true;
}

/* 0 for a coding whose samples cannot be read one by one. */
static size_t sample_bytes(int format) {
    static const size_t sizes[] = {[SF_FORMAT_PCM_U8] = 1, [SF_FORMAT_ULAW] = 1,   [SF_FORMAT_ALAW] = 1,
                                   [SF_FORMAT_PCM_16] = 2, [SF_FORMAT_PCM_24] = 3, [SF_FORMAT_PCM_32] = 4,
                                   [SF_FORMAT_FLOAT] = 4,  [SF_FORMAT_DOUBLE] = 8};
    const size_t coding = (size_t)format & SF_FORMAT_SUBMASK;
    return coding < G_N_ELEMENTS(sizes) ? sizes[coding] : 0;
}

static bool is_other_format(const char *head) {
    static const char *const marks[] = {"fLaC", "OggS", "NIST", "FORM", ".snd", "RIFX", "RF64", "ID3\3", "ID3\4"};
    for (size_t i = 0; i < G_N_ELEMENTS(marks); i++)
        if (g_str_has_prefix(head, marks[i])) return true;
    return false;
}

static bool find_format(eg_live *live, const eg_run *run, GError **err) {
    if (isatty(live->descriptor))
        return eg_fail(err, EG_EUSAGE, "%s is a terminal; pipe audio to it, as from \"arecord -f S16_LE -r 16000\"",
                       live->name);
    if (!wait_for(live, 4, run, err)) return false;
    const bool is_other = is_other_format(live->bytes->str);
    if (g_str_has_prefix(live->bytes->str, "RIFF") && !read_header(live, run, err)) return false;
    live->frame_bytes = sample_bytes(live->info.format) * (size_t)live->info.channels;
    if (is_other || live->frame_bytes == 0)
        return eg_fail(err, EG_EFORMAT,
                       "%s is neither plain WAV nor raw samples; convert it, as with \"sox FILE -b 16 -t wav -\"",
                       live->name);
    return (live->channel >= 0 && live->channel < live->info.channels) ||
           eg_fail(err, EG_EARG, "%s has no channel %d: it has %d, numbered from 0", live->name, live->channel,
                   live->info.channels);
}

eg_live *eg_live_open(const char *path, int raw_rate, int channel, const eg_run *run, GError **err) {
    eg_auto eg_live *live = eg_object_new(sizeof *live, clear_live);
    *live = (eg_live){
        g_strdup(path ? path : "standard input"),
        .channel = channel,
        {.samplerate = raw_rate, .channels = 1, .format = SF_FORMAT_RAW | SF_ENDIAN_LITTLE | SF_FORMAT_PCM_16},
        g_string_new(nullptr),
        .left = SIZE_MAX};
    live->descriptor = path ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0);
    if (live->descriptor < 0) return (void)eg_fail_errno(err, "read", live->name), nullptr;
    return find_format(live, run, err) ? eg_ref(live) : nullptr;
}

int eg_live_rate(const eg_live *live) { return live->info.samplerate; }

const char *eg_live_name(const eg_live *live) { return live->name; }

/* From the first bytes that wait. */
static bool decode(const eg_live *live, eg_matrix *samples, GError **err) {
    const size_t channels = (size_t)live->info.channels;
    eg_memory_file memory = {live->bytes};
    SNDFILE *file = eg_open_memory(&memory, SFM_READ, live->info, err);
    if (!file) return eg_fail_within(err, "cannot read %s: ", live->name);
    g_autofree float *all = g_new0(float, samples->rows *channels);
    sf_readf_float(file, all, (sf_count_t)samples->rows);
    sf_close(file);
    for (size_t i = 0; i < samples->rows; i++) samples->data[i] = EG_FULL_SCALE * all[i * channels + live->channel];
    return eg_all_finite(samples->data, samples->rows) ||
           eg_fail(err, EG_EFORMAT, "%s holds samples that are not finite numbers", live->name);
}

eg_matrix *eg_live_next(eg_live *live, const eg_run *run, GError **err) {
    if (!wait_for(live, MIN(live->frame_bytes, live->left), run, err)) return nullptr;
    const size_t count = MIN(live->bytes->len, live->left) / live->frame_bytes;
    if (count == 0 && !live->has_given) return eg_fail_null(err, EG_EDATA, "%s has no samples", live->name);
    eg_auto eg_matrix *samples = eg_matrix_new(count, 1, err);
    if (!samples || (count > 0 && !decode(live, samples, err))) return nullptr;
    g_string_erase(live->bytes, 0, (gssize)(count * live->frame_bytes));
    live->left -= count * live->frame_bytes;
    live->has_given = true;
    return eg_ref(samples);
}
