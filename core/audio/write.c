/* Audio is coded in memory, and then written as any other file is: in one step. */
#include "core/audio/internal.h"

#include "core/base/file.h"

#include <math.h>

enum { PIECE = 1 << 14 };

const eg_opt eg_audio_write_spec[] = {
    {"-coding", EG_CHOICE, offsetof(eg_audio_write_opts, coding), 0, 0, "how samples are stored", EG_CODINGS},
    {"-raw", EG_BOOL, offsetof(eg_audio_write_opts, raw), 0, 0, "write no header, whatever the file's name"},
    {}};

static sf_count_t memory_length(void *file) { return (sf_count_t)((eg_memory_file *)file)->bytes->len; }

static sf_count_t memory_tell(void *file) { return (sf_count_t)((eg_memory_file *)file)->at; }

static sf_count_t memory_seek(sf_count_t offset, int whence, void *file) {
    offset += whence == SEEK_CUR ? memory_tell(file) : whence == SEEK_END ? memory_length(file) : 0;
    ((eg_memory_file *)file)->at = (size_t)CLAMP(offset, 0, memory_length(file));
    return memory_tell(file);
}

static sf_count_t memory_write(const void *data, sf_count_t size, void *context) {
    eg_memory_file *file = context;
    g_string_overwrite_len(file->bytes, file->at, data, size);
    file->at += (size_t)size;
    return size;
}

static sf_count_t memory_read(void *data, sf_count_t size, void *context) {
    eg_memory_file *file = context;
    size = MIN(size, memory_length(file) - memory_tell(file));
    memcpy(data, file->bytes->str + file->at, (size_t)size);
    file->at += (size_t)size;
    return size;
}

SNDFILE *eg_open_memory(eg_memory_file *memory, int mode, SF_INFO info, GError **err) {
    SF_VIRTUAL_IO io = {memory_length, memory_seek, memory_read, memory_write, memory_tell};
    g_autofree char *reason = nullptr;
    memory->at = 0;
    SNDFILE *file = eg_sndfile_open(-1, &io, memory, mode, &info, &reason);
    return file ? file : eg_fail_null(err, EG_EIO, "%s", reason);
}

static int kind_of_file(const char *path) {
    static const struct {
        const char *suffix;
        int format;
    } kinds[] = {{".flac", SF_FORMAT_FLAC}, {".sph", SF_FORMAT_NIST}, {".aiff", SF_FORMAT_AIFF},
                 {".au", SF_FORMAT_AU},     {".raw", SF_FORMAT_RAW},  {".pcm", SF_FORMAT_RAW}};
    const char *suffix = strrchr(path, '.');
    for (size_t i = 0; suffix && i < G_N_ELEMENTS(kinds); i++)
        if (g_ascii_strcasecmp(suffix, kinds[i].suffix) == 0) return kinds[i].format;
    return SF_FORMAT_WAV;
}

/* Rounds here, and passes whole numbers: libsndfile would scale floats by 32767, and truncate. */
static size_t write_piece(SNDFILE *file, eg_coding coding, const float *samples, size_t count, void *scratch) {
    if (coding == EG_FLOAT32) {
        for (size_t i = 0; i < count; i++) ((float *)scratch)[i] = samples[i] / EG_FULL_SCALE;
        sf_write_float(file, scratch, (sf_count_t)count);
        return 0;
    }
    const double steps = coding == EG_PCM24 ? 256 : 1, limit = EG_FULL_SCALE * steps;
    size_t clipped = 0;
    for (size_t i = 0; i < count; i++) {
        const double rounded = rint(samples[i] * steps), kept = CLAMP(rounded, -limit, limit - 1);
        clipped += kept != rounded;
        if (coding == EG_PCM24)
            ((int *)scratch)[i] = (int)kept * 256;
        else
            ((short *)scratch)[i] = (short)kept;
    }
    if (coding == EG_PCM24)
        sf_write_int(file, scratch, (sf_count_t)count);
    else
        sf_write_short(file, scratch, (sf_count_t)count);
    return clipped;
}

static bool encode(const eg_matrix *samples, SF_INFO info, eg_coding coding, eg_memory_file *memory, size_t *clipped,
                   const eg_run *run, GError **err) {
    const size_t total = samples->rows * samples->cols, piece = PIECE / samples->cols * samples->cols;
    SNDFILE *file =
        eg_check_size(total, 2 * sizeof(float), err) ? eg_open_memory(memory, SFM_WRITE, info, err) : nullptr;
    if (!file) return false;
    /* That chunk holds the time of day. */
    sf_command(file, SFC_SET_ADD_PEAK_CHUNK, nullptr, SF_FALSE);
    g_autofree float *scratch = g_new(float, PIECE);
    bool ok = true;
    *clipped = 0;
    for (size_t at = 0; at < total && (ok = eg_poll(run, EG_UNKNOWN_FRACTION, err)); at += piece)
        *clipped += write_piece(file, coding, samples->data + at, MIN(piece, total - at), scratch);
    sf_close(file);
    return ok;
}

bool eg_audio_write(const char *path, const eg_matrix *samples, int rate, const eg_audio_write_opts *opts,
                    size_t *clipped, GError **err) {
    SF_INFO info = {.samplerate = rate,
                    .channels = (int)MIN(samples->cols, INT_MAX),
                    .format = (opts->raw ? SF_FORMAT_RAW : kind_of_file(path)) | eg_sndfile_coding(opts->coding)};
    if (!sf_format_check(&info))
        return eg_fail(err, EG_EARG, "cannot write %s: that kind of file does not take this -coding with %zu channels",
                       path, samples->cols);
    g_autoptr(GString) bytes = g_string_new(nullptr);
    if (!encode(samples, info, opts->coding, &(eg_memory_file){bytes}, clipped, nullptr, err))
        return eg_fail_within(err, "cannot write %s: ", path);
    return eg_file_write(path, bytes->str, bytes->len, err);
}

eg_matrix *eg_audio_recode(const eg_matrix *samples, eg_coding coding, const eg_run *run, GError **err) {
    /* With no header, the rate is not used. */
    const SF_INFO info = {.samplerate = 8000, .channels = 1, .format = SF_FORMAT_RAW | eg_sndfile_coding(coding)};
    eg_auto eg_matrix *out = eg_matrix_new(samples->rows, 1, err);
    if (!out || out->rows == 0) return g_steal_pointer(&out);
    g_autoptr(GString) bytes = g_string_new(nullptr);
    eg_memory_file memory = {bytes};
    SNDFILE *file = encode(samples, info, coding, &memory, &(size_t){}, run, err)
                        ? eg_open_memory(&memory, SFM_READ, info, err)
                        : nullptr;
    if (!file) return nullptr;
    bool ok = true;
    for (size_t at = 0; at < out->rows && (ok = eg_poll(run, EG_UNKNOWN_FRACTION, err)); at += PIECE)
        sf_read_float(file, out->data + at, (sf_count_t)MIN(PIECE, out->rows - at));
    sf_close(file);
#pragma omp simd
    for (size_t i = 0; i < out->rows; i++) out->data[i] *= EG_FULL_SCALE;
    return ok ? g_steal_pointer(&out) : nullptr;
}
