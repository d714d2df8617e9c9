/* The file is little-endian. After its title come the order (a byte), the count of each order's n-grams, one unused
 * word, the tables of quantised values, the n-grams of each order, and the words. Logarithms are to base 1.0001.
 *
 * N-grams form a tree that starts from their last word. Each order has one more record than its count, to end the last
 * one's children. A unigram is two floats and its first child. The others are packed bits: a word, a back-off weight,
 * a probability, and a first child; the top order has only the first and the third. */
#include "core/lm/sphinx_lm.h"

#include <math.h>

#define TITLE "Trie Language Model"
#define DMP_TITLE "Darpa Trigram LM"
enum { HIGHEST_ORDER = 10, CODE_BITS = 16, TABLE_BYTES = sizeof(float) << CODE_BITS, UNIGRAM_BITS = 96 };

typedef struct {
    size_t count, listed;
    const uint8_t *records, *table; /* of probabilities, and then of back-off weights */
    unsigned record_bits, child_bits;
    GString *lines;
} level;

typedef struct {
    int order;
    unsigned word_bits;
    level levels[HIGHEST_ORDER + 1];
    GPtrArray *vocabulary; /* borrowed strings */
    const char *words[HIGHEST_ORDER];
} reader;

static void clear_reader(reader *work) {
    for (level *each = work->levels; each->lines; each++) g_string_free(each->lines, true);
    g_ptr_array_unref(work->vocabulary);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(reader, clear_reader)

static bool has_title(GBytes *bytes, size_t offset, const char *title) {
    size_t size = 0;
    const char *data = g_bytes_get_data(bytes, &size);
    return size > offset + strlen(title) && memcmp(data + offset, title, strlen(title)) == 0;
}

bool eg_is_sphinx_lm(GBytes *bytes) { return has_title(bytes, 0, TITLE) || has_title(bytes, 4, DMP_TITLE); }

static uint32_t bits_at(const uint8_t *data, size_t first, unsigned count) {
    uint64_t bits = 0;
    memcpy(&bits, data + first / 8, (first % 8 + count + 7) / 8);
    return (uint32_t)(GUINT64_FROM_LE(bits) >> first % 8 & ((UINT64_C(1) << count) - 1));
}

static float float_at(const uint8_t *data, size_t index) {
    float value = 0;
    memcpy(&value, &(uint32_t){bits_at(data, 32 * index, 32)}, sizeof value);
    return value;
}

/* Finds the parts, and is false if the file is not as long as they are together. */
static bool lay_out(reader *work, const uint8_t *data, size_t size) {
    size_t at = strlen(TITLE);
    const int order = work->order = data[at++];
    if (order < 1 || order > HIGHEST_ORDER || size < at + 4 * ((size_t)order + 1)) return false;
    for (int n = 0; n < order; n++, at += 4)
        work->levels[n] = (level){bits_at(data + at, 0, 32), .lines = g_string_new("")};
    at += order > 1 ? 4 : 0;
    work->word_bits = g_bit_storage(work->levels[0].count);
    for (int n = 1; n < order; at += (++n < order ? 2 : 1) * TABLE_BYTES) work->levels[n].table = data + MIN(at, size);
    for (int n = 0; n < order; n++) {
        level *each = &work->levels[n];
        each->child_bits = n == 0 ? 32 : n + 1 < order ? g_bit_storage(each[1].count) : 0;
        each->record_bits =
            n == 0 ? UNIGRAM_BITS : work->word_bits + (n + 1 < order ? 2 : 1) * CODE_BITS + each->child_bits;
        each->records = data + MIN(at, size);
        at += ((each->count + 1) * each->record_bits + 7) / 8 + (n > 0 ? 8 : 0);
    }
    if (size <= at + 4 || size - at - 4 != bits_at(data + at, 0, 32) || data[size - 1] != '\0') return false;
    for (const char *word = (const char *)data + at + 4; word < (const char *)data + size; word += strlen(word) + 1)
        g_ptr_array_add(work->vocabulary, (void *)word);
    return work->vocabulary->len == work->levels[0].count;
}

/* To base 10, with five decimals; printf would take most of the time. */
static void append_logarithm(GString *line, float value) {
    const double decimal = value * 4.342727686e-5;
    char text[] = "-00.00000";
    long digits = lround(fmin(fabs(decimal), 99) * 1e5);
    for (char *at = text + strlen(text) - 1; at > text; at--)
        if (*at != '.') *at = (char)('0' + digits % 10), digits /= 10;
    g_string_append(line, text + (decimal > 0));
}

static size_t first_child(const level *of, size_t record) {
    return bits_at(of->records, (record + 1) * of->record_bits - of->child_bits, of->child_bits);
}

/* Lists a record of level n, and all below it. False if the tree is damaged. */
static bool list_ngrams(reader *work, int n, size_t record) {
    level *own = &work->levels[n];
    const bool is_top = n + 1 == work->order;
    const size_t start = record * own->record_bits, codes = start + work->word_bits;
    const size_t word = n == 0 ? record : bits_at(own->records, start, work->word_bits);
    if (word >= work->vocabulary->len || ++own->listed > own->count) return false;
    work->words[n] = work->vocabulary->pdata[word];
    append_logarithm(own->lines,
                     n == 0 ? float_at(own->records, 3 * record)
                            : float_at(own->table, bits_at(own->records, codes + (is_top ? 0 : CODE_BITS), CODE_BITS)));
    for (int i = n; i >= 0; i--) g_string_append(g_string_append_c(own->lines, ' '), work->words[i]);
    if (!is_top)
        append_logarithm(g_string_append_c(own->lines, ' '),
                         n == 0 ? float_at(own->records, 3 * record + 1)
                                : float_at(own->table + TABLE_BYTES, bits_at(own->records, codes, CODE_BITS)));
    g_string_append_c(own->lines, '\n');
    for (size_t child = is_top ? 0 : first_child(own, record); !is_top && child < first_child(own, record + 1); child++)
        if (child >= own[1].count || !list_ngrams(work, n + 1, child)) return false;
    return true;
}

GBytes *eg_sphinx_lm_to_arpa(GBytes *bytes, const char *path, const eg_run *run, GError **err) {
    if (!has_title(bytes, 0, TITLE))
        return eg_fail_null(err, EG_EFORMAT,
                            "%s is in Sphinx's older DMP form; convert it with sphinx_lm_convert -i FILE -ofmt arpa -o "
                            "FILE.arpa",
                            path);
    g_auto(reader) work = {.vocabulary = g_ptr_array_new()};
    if (!lay_out(&work, g_bytes_get_data(bytes, nullptr), g_bytes_get_size(bytes)))
        return eg_fail_null(err, EG_EFORMAT, "%s is cut short or damaged: its size does not fit its header", path);
    size_t longest = 0, lines = 0;
    for (size_t word = 0; word < work.vocabulary->len; word++)
        longest = MAX(longest, strlen(work.vocabulary->pdata[word]));
    for (int n = 0; n < work.order; n++) lines += work.levels[n].count;
    if (!eg_check_size(lines, longest + 1, err)) return nullptr;
    for (size_t word = 0; word < work.levels[0].count; word++) {
        if (word % 256 == 0 && !eg_poll(run, EG_UNKNOWN_FRACTION, err)) return nullptr;
        if (!list_ngrams(&work, 0, word))
            return eg_fail_null(err, EG_EFORMAT, "%s is damaged among the n-grams that end in word %zu", path, word);
    }
    GString *text = g_string_new("\\data\\\n");
    for (int n = 0; n < work.order; n++) {
        g_string_append_printf(text, "\\%d-grams:\n", n + 1);
        g_string_append_len(text, work.levels[n].lines->str, (gssize)work.levels[n].lines->len);
    }
    return g_string_free_to_bytes(g_string_append(text, "\\end\\\n"));
}
