/* The parts of a Sphinx model, as its files have them. Each reader gives an object, or names the file and the fault. */
#pragma once

#include "core/import/sphinx.h"

/* A binary file of either byte order. After a read past its end, `is_short` is set and reads give zeroes or null. */
typedef struct {
    char *path;
    GBytes *bytes;
    const uint8_t *start, *next, *end;
    bool swapped, is_short;
} eg_cursor;

eg_cursor *eg_cursor_open(const char *path, GError **err);
const uint8_t *eg_cursor_take(eg_cursor *file, size_t count, size_t size);
uint32_t eg_cursor_word(eg_cursor *file);
uint16_t eg_cursor_half(eg_cursor *file);

#define eg_cursor_fail(file, err, ...)                                                                                 \
    ((void)eg_fail((err), EG_EFORMAT, __VA_ARGS__), eg_fail_within((err), "%s: ", (file)->path))
bool eg_cursor_check(const eg_cursor *file, GError **err);  /* that it is not short */
bool eg_cursor_finish(const eg_cursor *file, GError **err); /* and that nothing is left */

/* Three dimensions of floats. In means and variances they are codebooks, streams and Gaussians, and each Gaussian has
 * as many as its stream's length. */
typedef struct {
    char *path;
    size_t shape[3], lengths[EG_MAX_STREAMS], count;
    float *values;
} eg_sphinx_array;

eg_sphinx_array *eg_sphinx_array_new(const char *path, const size_t shape[3], size_t count, GError **err);
eg_sphinx_array *eg_sphinx_read_array(const char *path, bool has_lengths, GError **err);

/* Quantised mixture weights, in this shape: senones, streams, Gaussians. */
eg_sphinx_array *eg_sphinx_read_sendump(const char *path, const size_t shape[3], GError **err);

/* The model definition: which senones and transitions each phone has in each context. */
enum { EG_MOST_SPHINX_PHONES = 255 };
typedef enum { EG_INTERNAL, EG_BEGINNING, EG_ENDING, EG_SINGLE, EG_POSITIONS } eg_word_position;

typedef struct {
    uint8_t base, left, right, position;
    uint32_t transitions;
    uint32_t senones[]; /* one for each state */
} eg_sphinx_hmm;

typedef struct {
    char *path;
    eg_symbols *phones;
    bool is_filler[EG_MOST_SPHINX_PHONES];
    int32_t silence;
    size_t state_count, senone_count, matrix_count;
    GArray *hmms; /* eg_sphinx_hmm: one without context for each phone, and then the triphones */
} eg_mdef;

eg_mdef *eg_mdef_read(const char *path, GError **err);

static inline eg_sphinx_hmm *eg_mdef_hmm(const eg_mdef *mdef, size_t number) {
    return (void *)(mdef->hmms->data + number * (sizeof(eg_sphinx_hmm) + mdef->state_count * sizeof(uint32_t)));
}

/* A table for one phone has a cell for each context. */
static inline size_t eg_context_cell(size_t phones, size_t left, size_t right, size_t position) {
    return (left * phones + right) * EG_POSITIONS + position;
}

/* For g_free: the table of the HMMs that Sphinx gives a phone, with its back-off where the definition has none. */
uint32_t *eg_mdef_contexts(const eg_mdef *mdef, int32_t base);

/* A decision tree that gives exactly a table's values. Its root is the last node. */
typedef struct {
    eg_term question;
    int32_t no, yes; /* earlier nodes; -1 in a leaf */
    uint32_t value;  /* of a leaf */
} eg_table_node;

/* A GArray of eg_table_node. The classes that it asks about are added to `classes`, and `known` numbers those of all
 * calls. The tag `word_end` marks a word's last phone. */
GArray *eg_tree_of_table(const uint32_t *table, eg_phone_classes *classes, eg_interner *known, int32_t word_end);

/* The front end's settings, under the names that Sphinx has for them. */
typedef struct {
    double samprate, wlen, alpha, lowerf, upperf;
    int frate, nfft, nfilt, ncep, lifter, ldadim;
    bool remove_dc, remove_noise, round_filters, unit_area, doublebw, varnorm;
    enum { EG_LEGACY_DCT, EG_ORTHONORMAL_DCT, EG_HTK_DCT } transform;
    enum { EG_NO_CMN } cmn; /* or one of the names for subtracting it */
    enum { EG_NO_AGC } agc;
    int feat; /* among EG_SPHINX_FEATURES */
    const char *svspec, *cmninit;
    GStringChunk *texts;
} eg_sphinx_settings;

#define EG_SPHINX_FEATURES                                                                                             \
    "1s_c_d_dd|1s_c_d_ld_dd|1s_c_d|cep_dcep|1s_c|cep|1s_3c|1s_4c|s3_1x39|1s_12c_12d_3p_12dd|s2_4x"

/* The file need not exist. */
eg_sphinx_settings *eg_sphinx_read_settings(const char *path, const char *const *overrides, GError **err);

typedef struct {
    GString *description;
    eg_matrix *bands, *cosines, *transform; /* the last may be null */
    eg_moments *starting_means;             /* may be null */
    size_t stream_count, lengths[EG_MAX_STREAMS];
} eg_sphinx_front_end;

/* `transform` may be null. */
eg_sphinx_front_end *eg_sphinx_front_end_new(const eg_sphinx_settings *settings, const eg_sphinx_array *transform,
                                             GError **err);

/* For g_free: the feature that a stream's codebooks see. */
char *eg_sphinx_stream_name(size_t stream, size_t stream_count);

struct eg_sphinx_model {
    char *folder;
    eg_mdef *mdef;
    eg_sphinx_array *means, *variances, *weights, *transitions;
    eg_sphinx_front_end *front_end;
    int32_t *phone_of; /* by senone: the first phone that has it, or -1 */
};
