/* Model definitions, as text and in PocketSphinx's binary form. */
#include "core/import/internal.h"

#include "core/base/text.h"

#define BINARY_MARK 0x46444d42U /* "BMDF", if little-endian */
#define POSITION_LETTERS "ibes"
enum { MOST_SENONES = 1 << 20 };

static void clear_mdef(void *object) {
    eg_mdef *mdef = object;
    g_free(mdef->path);
    eg_unref(mdef->phones);
    if (mdef->hmms) g_array_unref(mdef->hmms);
}

static bool set_sizes(eg_mdef *mdef, size_t phones, size_t states, size_t senones, size_t matrices, GError **err) {
    if (states == 0 || states > EG_MAX_STATES)
        return eg_fail(err, EG_EFORMAT, "all phones must have the same number of states, from 1 to %d", EG_MAX_STATES);
    if (!eg_check_range("the number of phones", (double)phones, 1, EG_MOST_SPHINX_PHONES, err) ||
        !eg_check_range("the number of senones", (double)senones, 1, MOST_SENONES, err))
        return false;
    mdef->state_count = states;
    mdef->senone_count = senones;
    mdef->matrix_count = matrices;
    mdef->hmms = g_array_new(false, true, (guint)(sizeof(eg_sphinx_hmm) + states * sizeof(uint32_t)));
    return true;
}

static bool add_phone(eg_mdef *mdef, const char *name, GError **err) {
    if (!*name || !g_utf8_validate(name, -1, nullptr) || strpbrk(name, " \t\r\n"))
        return eg_fail(err, EG_EFORMAT, "the name of phone %zu is not one word of UTF-8",
                       eg_symbols_count(mdef->phones));
    if (eg_phones_find(mdef->phones, name) >= 0) return eg_fail(err, EG_EFORMAT, "the phone %s comes twice", name);
    return eg_records_add(&eg_phone_records, mdef->phones, &name, 1, err);
}

static eg_sphinx_hmm *new_hmm(const eg_mdef *mdef) {
    return eg_mdef_hmm(mdef, g_array_set_size(mdef->hmms, mdef->hmms->len + 1)->len - 1);
}

static bool check_hmm(const eg_mdef *mdef, const eg_sphinx_hmm *hmm, GError **err) {
    if (hmm->transitions >= mdef->matrix_count)
        return eg_fail(err, EG_EFORMAT, "there is no transition matrix %u: the header counts %zu", hmm->transitions,
                       mdef->matrix_count);
    for (size_t i = 0; i < mdef->state_count; i++)
        if (hmm->senones[i] >= mdef->senone_count)
            return eg_fail(err, EG_EFORMAT, "there is no senone %u: the header counts %zu", hmm->senones[i],
                           mdef->senone_count);
    return true;
}

static char *next_record(eg_text *text) {
    char *line = eg_text_line(text);
    while (line && *line == '#') line = eg_text_line(text);
    return line;
}

static bool parse_number(const char *field, uint32_t *number, GError **err) {
    int value = 0;
    if (!eg_parse_int(field, &value) || value < 0)
        return eg_fail(err, EG_EFORMAT, "\"%.60s\" is not a whole number from 0 up", field);
    *number = (uint32_t)value;
    return true;
}

enum { BASES, TRIPHONES, STATE_MAP, SENONES, BASE_SENONES, MATRICES, COUNTS };

static bool parse_counts(eg_text *text, uint32_t counts[COUNTS], GError **err) {
    static const char *const names[] = {"n_base",       "n_tri",           "n_state_map",
                                        "n_tied_state", "n_tied_ci_state", "n_tied_tmat"};
    const char *version = next_record(text);
    if (!version || strcmp(version, "0.3") != 0)
        return eg_fail(err, EG_EFORMAT, "this is not a model definition, which starts with the version 0.3");
    for (size_t i = 0; i < COUNTS; i++) {
        char *rest = next_record(text);
        const char *count = rest ? eg_next_field(&rest) : nullptr;
        if (!count || strcmp(rest, names[i]) != 0)
            return eg_fail(err, EG_EFORMAT, "expected a count, and then %s", names[i]);
        if (!parse_number(count, &counts[i], err)) return false;
    }
    return true;
}

/* base left right position attribute matrix senone... N */
static bool parse_hmm(eg_mdef *mdef, char **fields, size_t count, bool is_base, GError **err) {
    if (count != mdef->state_count + 7 || strcmp(fields[count - 1], "N") != 0)
        return eg_fail(err, EG_EFORMAT, "expected three phones, a position, an attribute, a matrix, %zu senones and N",
                       mdef->state_count);
    if (is_base != (strcmp(fields[3], "-") == 0))
        return eg_fail(err, EG_EFORMAT, "the n_base phones without a context must come first, and no others");
    if (is_base && !add_phone(mdef, fields[0], err)) return false;
    if (is_base) mdef->is_filler[mdef->hmms->len] = strcmp(fields[4], "filler") == 0;
    int32_t phones[3] = {};
    for (size_t i = 0; i < (is_base ? 1 : 3); i++)
        if ((phones[i] = eg_phones_need(mdef->phones, fields[i], err)) < 0) return false;
    const char *position = is_base ? nullptr : strchr(POSITION_LETTERS, *fields[3]);
    if (!is_base && (!position || fields[3][1]))
        return eg_fail(err, EG_EFORMAT, "a position must be i, b, e or s, not \"%.60s\"", fields[3]);
    eg_sphinx_hmm *hmm = new_hmm(mdef);
    *hmm = (eg_sphinx_hmm){(uint8_t)phones[0], (uint8_t)phones[1], (uint8_t)phones[2],
                           (uint8_t)(is_base ? 0 : strlen(POSITION_LETTERS) - strlen(position))};
    for (size_t i = 0; i < mdef->state_count; i++)
        if (!parse_number(fields[6 + i], &hmm->senones[i], err)) return false;
    return parse_number(fields[5], &hmm->transitions, err) && check_hmm(mdef, hmm, err);
}

static bool parse_text(eg_mdef *mdef, eg_text *text, GError **err) {
    uint32_t counts[COUNTS] = {};
    if (!parse_counts(text, counts, err)) return false;
    const size_t total = (size_t)counts[BASES] + counts[TRIPHONES];
    /* The map counts each HMM's exit as a state. */
    const size_t states = total > 0 && counts[STATE_MAP] % total == 0 ? counts[STATE_MAP] / total - 1 : 0;
    if (!set_sizes(mdef, counts[BASES], states, counts[SENONES], counts[MATRICES], err)) return false;
    g_autoptr(GPtrArray) fields = g_ptr_array_new();
    for (char *line = nullptr; (line = next_record(text));) {
        eg_split_fields(line, fields);
        if (!parse_hmm(mdef, (char **)fields->pdata, fields->len, mdef->hmms->len < counts[BASES], err)) return false;
    }
    return mdef->hmms->len == total ||
           eg_fail(err, EG_EFORMAT, "the file has %u phones and triphones, but its header counts %zu", mdef->hmms->len,
                   total);
}

static bool read_text(eg_mdef *mdef, const eg_cursor *file, GError **err) {
    eg_auto eg_text *text = eg_text_from_bytes(file->bytes, file->path, nullptr, err);
    return text && (parse_text(mdef, text, err) || eg_text_blame(text, err));
}

typedef struct {
    uint32_t phones, hmms, states, base_senones, senones, matrices, sequences, contexts, tree_nodes, silence;
} binary_header;

static bool read_names(eg_mdef *mdef, eg_cursor *file, size_t count, GError **err) {
    const uint8_t *first = file->next;
    for (size_t i = 0; i < count; i++) {
        const size_t length = strnlen((const char *)file->next, (size_t)(file->end - file->next));
        const char *name = (const char *)eg_cursor_take(file, length + 1, 1);
        if (name && !add_phone(mdef, name, err)) return false;
    }
    eg_cursor_take(file, (size_t)(first - file->next) % 4, 1);
    return true;
}

/* A record has a sequence of senones, a matrix, and four bytes: whether it is a filler, or its position and phones. */
static bool read_hmm(eg_mdef *mdef, const binary_header *sizes, eg_cursor *records, eg_cursor sequences, GError **err) {
    const size_t number = mdef->hmms->len, sequence = eg_cursor_word(records);
    const uint32_t matrix = eg_cursor_word(records);
    const uint8_t *bytes = eg_cursor_take(records, 4, 1);
    const bool is_base = number < sizes->phones;
    if (sequence >= sizes->sequences ||
        (!is_base && (bytes[0] >= EG_POSITIONS || MAX(bytes[1], MAX(bytes[2], bytes[3])) >= sizes->phones)))
        return eg_fail(err, EG_EFORMAT, "the record of HMM %zu is damaged", number);
    eg_sphinx_hmm *hmm = new_hmm(mdef);
    *hmm = is_base ? (eg_sphinx_hmm){(uint8_t)number, .transitions = matrix}
                   : (eg_sphinx_hmm){bytes[1], bytes[2], bytes[3], bytes[0], matrix};
    if (is_base) mdef->is_filler[number] = bytes[0];
    eg_cursor_take(&sequences, sequence * mdef->state_count, sizeof(uint16_t));
    for (size_t i = 0; i < mdef->state_count; i++) hmm->senones[i] = eg_cursor_half(&sequences);
    return check_hmm(mdef, hmm, err);
}

static bool read_binary(eg_mdef *mdef, eg_cursor *file, GError **err) {
    const uint32_t version = eg_cursor_word(file);
    if (version > 1) return eg_cursor_fail(file, err, "it has version %u of the binary form, not 1", version);
    eg_cursor_take(file, eg_cursor_word(file), 1); /* a description of the format */
    uint32_t words[sizeof(binary_header) / sizeof(uint32_t)];
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++) words[i] = eg_cursor_word(file);
    binary_header sizes;
    memcpy(&sizes, words, sizeof sizes);
    if (!eg_cursor_check(file, err)) return false;
    if (!set_sizes(mdef, sizes.phones, sizes.states, sizes.senones, sizes.matrices, err) ||
        !read_names(mdef, file, sizes.phones, err))
        return eg_fail_within(err, "%s: ", file->path);
    eg_cursor_take(file, sizes.tree_nodes, 8); /* an index of the triphones */
    eg_cursor records = *file;
    eg_cursor_take(file, sizes.hmms, 12);
    const size_t senones = eg_cursor_word(file);
    const eg_cursor sequences = *file;
    eg_cursor_take(file, senones, sizeof(uint16_t));
    if (!eg_cursor_finish(file, err)) return false;
    if (sizes.hmms < sizes.phones || senones != (size_t)sizes.sequences * sizes.states)
        return eg_cursor_fail(file, err, "the counts in its header do not fit each other");
    while (mdef->hmms->len < sizes.hmms)
        if (!read_hmm(mdef, &sizes, &records, sequences, err)) return eg_fail_within(err, "%s: ", file->path);
    return true;
}

eg_mdef *eg_mdef_read(const char *path, GError **err) {
    eg_auto eg_cursor *file = eg_cursor_open(path, err);
    if (!file) return nullptr;
    eg_auto eg_mdef *mdef = eg_object_new(sizeof *mdef, clear_mdef);
    *mdef = (eg_mdef){g_strdup(path), eg_symbols_new()};
    const uint32_t mark = eg_cursor_word(file);
    file->swapped = GUINT32_SWAP_LE_BE(mark) == BINARY_MARK;
    if (!(mark == BINARY_MARK || file->swapped ? read_binary(mdef, file, err) : read_text(mdef, file, err)))
        return nullptr;
    if ((mdef->silence = eg_phones_find(mdef->phones, "SIL")) < 0)
        return eg_fail_null(err, EG_EFORMAT, "%s: there is no phone SIL, for pauses", path);
    return eg_ref(mdef);
}

/* The HMM for a context, or else for its phones at another position; 0 if there is none. */
static uint32_t find_triphone(const uint32_t *listed, size_t phones, size_t left, size_t right, size_t position) {
    const uint32_t *by_position = listed + eg_context_cell(phones, left, right, 0);
    uint32_t found = by_position[position];
    for (size_t other = 0; !found && other < EG_POSITIONS; other++) found = by_position[other];
    return found;
}

uint32_t *eg_mdef_contexts(const eg_mdef *mdef, int32_t base) {
    const size_t phones = eg_symbols_count(mdef->phones), cells = phones * phones * EG_POSITIONS,
                 silence = (size_t)mdef->silence;
    g_autofree uint32_t *listed = g_new0(uint32_t, cells);
    for (size_t i = phones; i < mdef->hmms->len; i++) {
        const eg_sphinx_hmm *hmm = eg_mdef_hmm(mdef, i);
        if (hmm->base == base) listed[eg_context_cell(phones, hmm->left, hmm->right, hmm->position)] = (uint32_t)i;
    }
    uint32_t *table = g_new(uint32_t, cells);
    for (size_t cell = 0; cell < cells; cell++) {
        const size_t position = cell % EG_POSITIONS, after = cell / EG_POSITIONS % phones,
                     before = cell / EG_POSITIONS / phones;
        /* As a neighbour a filler counts as a pause. So, failing that, does whatever lies beyond the word. */
        const size_t left = mdef->is_filler[before] ? silence : before,
                     right = mdef->is_filler[after] ? silence : after;
        uint32_t found = find_triphone(listed, phones, left, right, position);
        if (!found)
            found = find_triphone(listed, phones, position & EG_BEGINNING ? silence : left,
                                  position & EG_ENDING ? silence : right, position);
        table[cell] = found ? found : (uint32_t)base;
    }
    return table;
}
