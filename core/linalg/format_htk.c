/* HTK's parameter files: frames and the shift in units of 100 ns (32 bits each), the bytes in a frame and the kind
 * (16 bits each), and then the values. They are big-endian, unless HTK was told to use the machine's order.
 * A compressed file has 16-bit values v, after two rows of floats A and B that count as four frames: x = (v + B) / A.
 */
#include "core/linalg/formats_internal.h"

#include <math.h>

enum { HEADER_SIZE = 12, CHECKSUM_SIZE = 2, FRAMES_OF_SCALES = 4 };
enum { WAVEFORM = 0, USER = 9, DISCRETE = 10, BASIC_KIND = 077, COMPRESSED = 02000, HAS_CHECKSUM = 010000 };

typedef struct {
    size_t frames, cols;
    bool is_compressed;
    eg_number_type type;
} header;

static size_t field(const char *at, size_t size, bool big_endian) {
    size_t value = 0;
    for (size_t i = 0; i < size; i++) value = value << 8 | (uint8_t)at[big_endian ? i : size - 1 - i];
    return value;
}

/* There is no magic number: a header is one that accounts for the file's size. */
static bool header_fits(eg_cursor in, bool big_endian, header *head) {
    if (eg_left(&in) < HEADER_SIZE) return false;
    const size_t frames = field(in.at, 4, big_endian), frame_size = field(in.at + 8, 2, big_endian);
    const size_t kind = field(in.at + 10, 2, big_endian), size = HEADER_SIZE + frames * frame_size;
    const bool is_short = kind & COMPRESSED || (kind & BASIC_KIND) == WAVEFORM || (kind & BASIC_KIND) == DISCRETE;
    const eg_number_type type = {is_short ? 'i' : 'f', is_short ? 2 : 4, big_endian};
    *head = (header){frames, frame_size / type.size, (kind & COMPRESSED) != 0, type};
    return frame_size > 0 && frame_size % type.size == 0 && (!head->is_compressed || frames >= FRAMES_OF_SCALES) &&
           (eg_left(&in) == size || (kind & HAS_CHECKSUM && eg_left(&in) == size + CHECKSUM_SIZE));
}

static bool read_header(eg_cursor in, header *head) {
    return header_fits(in, true, head) || header_fits(in, false, head);
}

bool eg_is_htk(eg_cursor in) { return read_header(in, &(header){}); }

eg_matrix *eg_htk_decode(eg_cursor in, GError **err) {
    header head;
    if (!read_header(in, &head)) return eg_fail_null(err, EG_EFORMAT, "its HTK header does not fit its size");
    in.at += HEADER_SIZE;
    if (!head.is_compressed) return eg_take_matrix(&in, head.type, head.frames, head.cols, err);
    eg_auto eg_matrix *scales = eg_take_matrix(&in, (eg_number_type){'f', 4, head.type.big_endian}, 2, head.cols, err);
    eg_matrix *matrix =
        scales ? eg_take_matrix(&in, head.type, head.frames - FRAMES_OF_SCALES, head.cols, err) : nullptr;
    for (size_t i = 0; matrix && i < matrix->rows; i++)
        for (size_t j = 0; j < matrix->cols; j++)
            eg_row(matrix, i)[j] = (eg_row(matrix, i)[j] + eg_row(scales, 1)[j]) / eg_row(scales, 0)[j];
    return matrix;
}

bool eg_htk_encode(GString *bytes, const eg_matrix *matrix, double shift, GError **err) {
    if (matrix->cols == 0 || matrix->cols * sizeof(float) > INT16_MAX)
        return eg_fail(err, EG_ESHAPE, "an HTK file cannot hold frames of %zu coefficients", matrix->cols);
    const size_t start = bytes->len;
    const uint32_t head[] = {(uint32_t)matrix->rows, (uint32_t)MIN(round(shift * 1e7), INT32_MAX),
                             (uint32_t)(matrix->cols * sizeof(float)) << 16 | USER};
    eg_append(bytes, head, sizeof head);
    eg_append(bytes, matrix->data, matrix->rows * matrix->cols * sizeof(float));
    for (char *at = bytes->str + start; at < bytes->str + bytes->len; at += sizeof(uint32_t)) {
        uint32_t word = 0;
        memcpy(&word, at, sizeof word);
        memcpy(at, &(uint32_t){GUINT32_TO_BE(word)}, sizeof word);
    }
    return true;
}
